//! Loads models and scenes through a scratch copy, since the engine writes beside what it reads.

use super::*;
use fyrox::{
    core::futures::executor::block_on,
    resource::model::{Model, ModelResource, ModelResourceExtension},
    scene::{animation::AnimationPlayer, mesh::Mesh},
};
use std::{
    fs,
    path::Path,
    sync::{LazyLock, Mutex},
};

/// The working directory is the process's, and so is the registry file in it.
static SCRATCH: LazyLock<Mutex<()>> = LazyLock::new(|| {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join("headless");
    let _ = fs::remove_dir_all(&scratch);
    let mut folders = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../data")];
    if let Some(assets) = std::env::var_os("SUREFOOT_ASSETS") {
        folders.extend(["rigs", "levels"].map(|folder| Path::new(&assets).join(folder)));
    }
    for folder in folders {
        copy_into(&folder, &scratch.join("data"));
    }
    std::env::set_current_dir(scratch).unwrap();
    Mutex::new(())
});

fn copy_into(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (path, copy) = (entry.path(), to.join(entry.file_name()));
        match fs::read(&path) {
            Ok(bytes) => fs::write(copy, bytes).unwrap(),
            Err(_) => copy_into(&path, &copy),
        }
    }
}

impl Lab {
    pub fn load(&self, file: &str) -> ModelResource {
        let _only_scanner = SCRATCH
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        let resources = &self.engine.resource_manager;
        resources.update_or_load_registry();
        block_on(resources.request::<Model>(format!("data/{file}"))).unwrap()
    }

    /// Writes the scene to a file that [`Self::load`] can read.
    pub fn save(&mut self, file: &str) {
        let _only_scanner = SCRATCH
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        let mut visitor = fyrox::core::visitor::Visitor::new();
        self.engine.scenes[self.scene]
            .save("Scene", &mut visitor)
            .unwrap();
        visitor.save_ascii_to_file(format!("data/{file}")).unwrap();
    }

    /// Goes on with a scene that [`Self::save`] has written, as a game that is loaded does.
    pub fn from_save(file: &str) -> Self {
        let mut lab = Self::default();
        let _only_scanner = SCRATCH
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner());
        let scene = headless_engine::load(&lab.engine, &format!("data/{file}"));
        lab.engine.scenes.remove(lab.scene);
        lab.scene = headless_engine::play(&mut lab.engine, scene);
        lab
    }

    pub fn instantiate(&mut self, file: &str) -> Handle<Node> {
        self.load(file)
            .instantiate(&mut self.engine.scenes[self.scene])
    }

    /// Puts a model under the character.
    pub fn wear(&mut self, file: &str, scale: f32) -> Handle<Node> {
        self.wear_model(&self.load(file), scale)
    }

    pub fn wear_model(&mut self, model: &ModelResource, scale: f32) -> Handle<Node> {
        let (model, body) = (
            model.instantiate(&mut self.engine.scenes[self.scene]),
            self.body,
        );
        self.graph().link_nodes(model, body);
        let transform = self.graph()[model].local_transform_mut();
        transform.set_scale(Vec3::repeat(scale));
        model
    }

    /// The names and lengths of the character's clips.
    pub fn clips(&self) -> Vec<(String, f32)> {
        let player: &AnimationPlayer = self.node(self.find::<AnimationPlayer>()).cast().unwrap();
        let clips = player.animations().iter();
        clips
            .map(|clip| (clip.name().to_owned(), clip.length()))
            .collect()
    }

    /// Makes the first character in the scene the one that is watched.
    pub fn watch_first_character(&mut self) {
        let graph = self.graph();
        let (body, node) = graph
            .pair_iter()
            .find(|(_, node)| node.has_script::<SlopeMovement>())
            .unwrap();
        let mut children = node.children().iter().copied();
        let capsule = children
            .find(|child| graph[*child].cast::<Collider>().is_some())
            .unwrap();
        (self.body, self.capsule) = (body, capsule);
    }

    /// The shipped player prefab, on a floor.
    pub fn with_player() -> Self {
        let mut lab = Self::default();
        lab.floor();
        lab.instantiate("player.rgs");
        lab.watch_first_character();
        lab.run(0.5);
        lab
    }

    /// Adds the shipped NPC prefab, which goes at a run, and lets it settle.
    pub fn add_npc(&mut self, feet: Vec3) {
        let body = self.instantiate("npc.rgs");
        self.pose(body, feet);
        self.watch_first_character();
        *self.movement().move_speed = SPEED;
        self.run(1.0);
    }

    /// The first node of a kind under the character.
    pub fn find<T: fyrox::scene::node::NodeTrait>(&self) -> Handle<Node> {
        let graph = &self.engine.scenes[self.scene].graph;
        graph.find_handle(self.body, &mut |node| node.cast::<T>().is_some())
    }

    pub fn play_clip(&mut self, name: &str) {
        let player = self.find::<AnimationPlayer>();
        let clips = self.graph()[player]
            .cast_mut::<AnimationPlayer>()
            .unwrap()
            .animations_mut();
        // Some exporters put the armature's name first.
        let is_it = |clip: &str| clip == name || clip.split('|').next_back() == Some(name);
        assert!(
            clips.iter().any(|clip| is_it(clip.name())),
            "no clip {name}"
        );
        for clip in clips.iter_mut() {
            clip.set_enabled(is_it(clip.name())).rewind();
        }
    }

    /// Stops every clip where it is.
    pub fn hold_pose(&mut self) {
        let player = self.find::<AnimationPlayer>();
        let player = self.graph()[player].cast_mut::<AnimationPlayer>().unwrap();
        for clip in player.animations_mut().iter_mut() {
            clip.set_speed(0.0);
        }
    }

    /// The heights of the skin's lowest and highest vertices as drawn, over the body's origin.
    pub fn skin_span(&self, counts: impl Fn(&Mesh) -> bool) -> (f32, f32) {
        let graph = &self.engine.scenes[self.scene].graph;
        let meshes = graph
            .traverse_iter(self.body)
            .filter_map(|(_, node)| node.cast::<Mesh>());
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        for mesh in meshes.filter(|mesh| counts(mesh)) {
            skinning::for_each_vertex(graph, mesh, |_, vertex| {
                (low, high) = (low.min(vertex.y), high.max(vertex.y));
            });
        }
        let origin = graph[self.body].global_position().y;
        (low - origin, high - origin)
    }
}
