//! What a game does to a whole running scene: it saves and loads it, clones it, or shifts its origin.

use super::*;
use fyrox::{
    asset::manager::ResourceManager,
    core::{futures::executor::block_on, visitor::Visitor},
    resource::model::{ModelResource, ModelResourceExtension},
    scene::SceneLoader,
};
use std::sync::{LazyLock, Mutex};

/// Read once, since that takes longer than a test's own play.
static PLAYER: LazyLock<(ResourceManager, Mutex<ModelResource>)> = LazyLock::new(|| {
    let lab = Lab::default();
    (
        lab.engine.resource_manager.clone(),
        lab.load("player.rgs").into(),
    )
});

/// How a game moves everything.
#[derive(Clone, Copy, Debug)]
pub enum Shift {
    RootNodes,
    OneParent,
}

impl Lab {
    /// Adds the shipped player, and makes it the one that is watched.
    pub fn add_player(&mut self, feet: Vec3) {
        let prefab = PLAYER.1.lock().unwrap().clone();
        let body = prefab.instantiate(&mut self.engine.scenes[self.scene]);
        self.pose(body, feet);
        self.watch_first_character();
    }

    /// Another engine that has `scene` in it, but runs none of its scripts yet.
    pub fn holding(&self, scene: Scene) -> Self {
        let mut lab = Self::new(self.setting);
        lab.engine.scenes.remove(lab.scene);
        lab.scene = lab.engine.scenes.add(scene);
        (lab.body, lab.capsule) = (self.body, self.capsule);
        lab
    }

    /// Saves the game, and loads it in another engine. Physics runs alone for `unscripted` seconds
    /// first, as it does in the executor for the rest of the frame in which a scene is added.
    pub fn reloaded_after(&mut self, unscripted: f32) -> Self {
        let mut visitor = Visitor::new();
        let scene = &mut self.engine.scenes[self.scene];
        scene.save("Scene", &mut visitor).unwrap();
        let bytes = visitor.save_binary_to_vec().unwrap();
        let loader = SceneLoader::load(
            "Scene",
            self.engine.serialization_context.clone(),
            Default::default(),
            PLAYER.0.clone(),
            &mut Visitor::load_from_memory(&bytes).unwrap(),
            None,
        );
        let mut lab = self.holding(block_on(loader.unwrap().finish()));
        if unscripted > 0.0 {
            step(&mut lab.engine, unscripted);
        }
        lab.engine.register_scripted_scene(lab.scene);
        lab
    }

    pub fn reloaded(&mut self) -> Self {
        self.reloaded_after(0.0)
    }

    /// Goes on in a clone of the scene, whose nodes have the same handles or new ones.
    pub fn cloned(&self, keeps_handles: bool) -> Self {
        let scene = &self.engine.scenes[self.scene];
        let (root, all) = (scene.graph.get_root(), &mut |_, _: &Node| true);
        let (scene, handles) =
            scene.clone_ex(root, keeps_handles, all, &mut |_, _| {}, &mut |_, _, _| {});
        let mut lab = self.holding(scene);
        handles.map(&mut lab.body).map(&mut lab.capsule);
        lab.engine.register_scripted_scene(lab.scene);
        lab
    }

    pub fn shift_origin(&mut self, how: Shift, by: Vec3) {
        shift_origin(self.graph(), how, by);
    }

    /// As [`Self::shift_origin`], from a script that runs after the characters' own.
    pub fn shift_origin_later(&mut self, how: Shift, by: Vec3) {
        self.later(move |graph| shift_origin(graph, how, by));
    }

    /// Where a node is now, whatever it hangs from.
    pub fn world_place(&self, node: Handle<Node>) -> Vec3 {
        let graph = &self.engine.scenes[self.scene].graph;
        let above = oracle::lineage(graph, node);
        above.fold(Vec3::zeros(), |place, node| {
            let matrix = node.local_transform().matrix();
            matrix.transform_point(&place.into()).coords
        })
    }
}

/// The parent is made at the first shift, which may be by nothing.
fn shift_origin(graph: &mut Graph, how: Shift, by: Vec3) {
    let mut moved = graph[graph.get_root()].children().to_vec();
    if let Shift::OneParent = how {
        let found = graph
            .find_by_name_from_root("World")
            .map(|(world, _)| world);
        let world = found.unwrap_or_else(|| {
            let world = PivotBuilder::new(BaseBuilder::new().with_name("World"));
            let world = world.build(graph).to_base();
            moved.iter().for_each(|node| graph.link_nodes(*node, world));
            world
        });
        moved = vec![world];
    }
    for node in moved {
        graph[node].local_transform_mut().offset(by);
    }
}
