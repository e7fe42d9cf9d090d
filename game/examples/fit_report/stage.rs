//! A headless engine with the model on a character.

use crate::{
    files::{enter_copy_of, load_all},
    skinning, Outcome,
};
use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    engine::Engine,
    graph::SceneGraph,
    resource::model::ModelResourceExtension,
    scene::{
        animation::{Animation, AnimationContainer, AnimationPlayer, AnimationPlayerBuilder},
        base::BaseBuilder,
        collider::{Collider, ColliderBuilder, ColliderShape},
        graph::Graph,
        mesh::Mesh,
        node::Node,
        rigidbody::{RigidBodyBuilder, RigidBodyType},
        transform::Transform,
        Scene,
    },
};
use std::path::PathBuf;
use surefoot::{DynamicCapsule, FitPreview, SlopeMovement};
use tempfile::TempDir;

const TICK: f32 = 1.0 / 60.0;
/// A model taller than this many units is taken to be in centimetres.
const CENTIMETRE_HEIGHT: f32 = 20.0;

/// Heights are in metres over the body's origin.
pub struct Frame {
    pub skin: (f32, f32),
    pub capsule: (f32, f32),
    pub radius: f32,
    pub is_lying: bool,
}

pub struct Clip {
    pub name: String,
    pub seconds: f32,
    pub frames: Vec<Frame>,
    /// Metres.
    pub body_moved: f32,
    /// The bones whose skin was the highest at some time.
    pub top_bones: Vec<String>,
}

impl Clip {
    /// Metres between the two tops, at the 95th percentile.
    pub fn miss(&self) -> f32 {
        let misses = self
            .frames
            .iter()
            .map(|frame| (frame.capsule.1 - frame.skin.1).abs());
        let mut misses: Vec<_> = misses.collect();
        misses.sort_by(f32::total_cmp);
        misses[misses.len() * 95 / 100]
    }
}

pub struct Stage {
    engine: Engine,
    scene: Handle<Scene>,
    body: Handle<Node>,
    capsule: Handle<Collider>,
    model: Handle<Node>,
    player: Handle<AnimationPlayer>,
    used: Vec<Handle<Node>>,
    /// A clip leaves alone the bones that it has no track for.
    rest_pose: Vec<(Handle<Node>, Transform)>,
    pub scale: f32,
    pub standing_height: f32,
    _scratch: TempDir,
}

impl Stage {
    pub fn new(files: &[PathBuf], scale: Option<f32>) -> Outcome<Self> {
        let scratch = enter_copy_of(files)?;
        let mut engine = headless_engine::start(surefoot::register);
        let resources = load_all(&engine, files)?;
        let mut scene = Scene::new();
        let model = resources[0].instantiate(&mut scene);
        let graph = &mut scene.graph;
        let player = graph.find_handle(model, &mut |node| node.cast::<AnimationPlayer>().is_some());
        let player: Handle<AnimationPlayer> = match player.is_some() {
            true => player.transmute(),
            false => AnimationPlayerBuilder::new(BaseBuilder::new())
                .build(graph)
                .transmute(),
        };
        for (resource, file) in resources.iter().zip(files).skip(1) {
            for clip in resource.retarget_animations_to_player(model, player.to_base(), graph) {
                let name = file.file_stem().unwrap_or_default().to_string_lossy();
                graph[player].animations_mut().get_mut(clip).set_name(name);
            }
        }

        let collider = |shape| ColliderBuilder::new(BaseBuilder::new()).with_shape(shape);
        let capsule = collider(ColliderShape::capsule_y(0.1, 0.1)).build(graph);
        let base = BaseBuilder::new().with_name(graph[model].name());
        let base = base.with_child(capsule).with_child(model);
        let base = base
            .with_script(SlopeMovement::default())
            .with_script(DynamicCapsule::default());
        let body = RigidBodyBuilder::new(base).build(graph).to_base();
        let measure = |graph: &Graph| {
            let fit = FitPreview::default().fit(&Default::default(), graph, body);
            let fit = fit.ok_or("the model has no skeleton and no mesh")?;
            Outcome::Ok((fit.begin.y - fit.radius, fit.end.y + fit.radius, fit.used))
        };
        let (bottom, top, _) = measure(graph)?;
        let scale = scale.unwrap_or(if top - bottom > CENTIMETRE_HEIGHT {
            0.01
        } else {
            1.0
        });
        graph[model]
            .local_transform_mut()
            .set_scale(Vector3::repeat(scale));
        let (bottom, top, used) = measure(graph)?;
        let slab = collider(ColliderShape::cuboid(50.0, 0.5, 50.0)).build(graph);
        let floor = RigidBodyBuilder::new(BaseBuilder::new().with_child(slab));
        let floor = floor.with_body_type(RigidBodyType::Static).build(graph);
        graph[floor]
            .local_transform_mut()
            .set_position(Vector3::y() * (bottom - 0.5));

        let nodes = graph.traverse_iter(model).skip(1);
        let rest_pose = nodes
            .map(|(handle, node)| (handle, node.local_transform().clone()))
            .collect();
        let scene = headless_engine::play(&mut engine, scene);
        let mut stage = Self {
            engine,
            scene,
            body,
            capsule,
            model,
            player,
            used,
            rest_pose,
            scale,
            standing_height: top - bottom,
            _scratch: scratch,
        };
        stage.start(Handle::NONE, 0.5);
        Ok(stage)
    }

    fn graph(&self) -> &Graph {
        &self.engine.scenes[self.scene].graph
    }

    fn clips(&mut self) -> &mut AnimationContainer {
        self.engine.scenes[self.scene].graph[self.player].animations_mut()
    }

    /// The model's bones and rigid meshes, under what became of them.
    pub fn bones(&self) -> [(&'static str, Vec<&str>); 4] {
        let mut groups = [
            "Used",
            "With no skin of their own, but moving some that are used",
            "Left out, as no skin follows them",
            "Left out, as they are held or worn",
        ]
        .map(|heading| (heading, Vec::new()));
        for (handle, node) in self.graph().traverse_iter(self.model).skip(1) {
            let group = match node.cast::<Mesh>() {
                _ if self.used.contains(&handle) => 0,
                _ if self
                    .graph()
                    .traverse_handle_iter(handle)
                    .any(|below| self.used.contains(&below)) =>
                {
                    1
                }
                None if node.cast::<AnimationPlayer>().is_none() => 2,
                Some(mesh) if mesh.surfaces().iter().all(|s| s.bones().is_empty()) => 3,
                _ => continue,
            };
            groups[group].1.push(node.name());
        }
        groups
    }

    fn tick(&mut self) {
        headless_engine::step(&mut self.engine, TICK);
    }

    /// Holds the clip's first pose for some seconds, and leaves it ready to play once.
    fn start(&mut self, wanted: Handle<Animation>, seconds: f32) {
        for (node, transform) in &self.rest_pose {
            self.engine.scenes[self.scene].graph[*node].set_local_transform(transform.clone());
        }
        for (handle, clip) in self.clips().pair_iter_mut() {
            clip.set_enabled(handle == wanted)
                .set_loop(false)
                .set_speed(0.0)
                .rewind();
        }
        (0..(seconds / TICK) as usize).for_each(|_| self.tick());
        for clip in self.clips().iter_mut() {
            clip.set_speed(1.0);
        }
    }

    /// The frame, and the bone at its top.
    fn frame(&self) -> (Frame, Handle<Node>) {
        let (graph, origin) = (self.graph(), self.graph()[self.body].global_position().y);
        let (mut low, mut high, mut top_bone) = (f32::MAX, f32::MIN, Handle::NONE);
        let mut note = |node, point: Vector3<f32>| {
            if self.used.contains(&node) {
                low = low.min(point.y - origin);
                if point.y - origin > high {
                    (high, top_bone) = (point.y - origin, node);
                }
            }
        };
        for (handle, node) in graph.traverse_iter(self.model) {
            match node.cast::<Mesh>() {
                Some(mesh) => skinning::for_each_vertex(graph, mesh, &mut note),
                None if self.used.contains(&handle) && !self.has_meshes() => {
                    note(handle, node.global_position())
                }
                None => {}
            }
        }
        let ColliderShape::Capsule(shape) = graph[self.capsule].shape() else {
            unreachable!("the collider was made a capsule");
        };
        let (a, b, radius) = (shape.begin, shape.end, shape.radius);
        let frame = Frame {
            skin: (low, high),
            capsule: (a.y.min(b.y) - radius, a.y.max(b.y) + radius),
            radius,
            is_lying: (a - b).xz().norm() > (a.y - b.y).abs(),
        };
        (frame, top_bone)
    }

    fn has_meshes(&self) -> bool {
        self.graph().linear_iter().any(Node::is_mesh)
    }

    /// Each clip, or the rest pose if there is none.
    pub fn play_all(&mut self) -> Vec<Clip> {
        let clips = self.clips().pair_iter();
        let mut clips: Vec<_> = clips
            .map(|(handle, clip)| (handle, clip.name().to_owned(), clip.length()))
            .collect();
        if clips.is_empty() {
            clips.push((Handle::NONE, "(rest pose)".to_owned(), 1.0));
        }
        let play = |(handle, name, seconds): (_, String, f32)| {
            self.start(handle, 0.6);
            let start = self.graph()[self.body].global_position();
            let mut clip = Clip {
                name,
                seconds,
                frames: Vec::new(),
                body_moved: 0.0,
                top_bones: Vec::new(),
            };
            for _ in 0..=((seconds / TICK) as usize).max(1) {
                self.tick();
                let ((frame, bone), graph) = (self.frame(), self.graph());
                clip.frames.push(frame);
                clip.body_moved = clip
                    .body_moved
                    .max((graph[self.body].global_position() - start).norm());
                let bone = graph.try_get_node(bone).map(|bone| bone.name().to_owned());
                clip.top_bones
                    .extend(bone.ok().filter(|bone| !clip.top_bones.contains(bone)));
            }
            clip
        };
        clips.into_iter().map(play).collect()
    }
}
