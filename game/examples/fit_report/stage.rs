//! A headless engine with the model on a character.

use crate::{
    clip::{Clip, Frame, Span, X, Y, Z},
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
/// The share of the body's height beyond which skin is no part of what was measured.
const FAR: f32 = 0.2;
/// A model taller than this many units is taken to be in centimetres.
const CENTIMETRE_HEIGHT: f32 = 20.0;

const EMPTY: Span = (f32::MAX, f32::MIN);

fn widen(span: &mut Span, at: f32, radius: f32) {
    *span = (span.0.min(at - radius), span.1.max(at + radius));
}

pub struct Stage {
    engine: Engine,
    scene: Handle<Scene>,
    body: Handle<Node>,
    model: Handle<Node>,
    player: Handle<AnimationPlayer>,
    used: Vec<Handle<Node>>,
    trunk: Vec<Handle<Node>>,
    /// Skinned meshes that are left out, though their bones may be used for other skin.
    weapons: Vec<Handle<Node>>,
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
            let top = fit.end.y + fit.stack.y + fit.radius;
            Outcome::Ok((fit.begin.y - fit.radius, top, fit))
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
        let (bottom, top, fit) = measure(graph)?;
        let slab = collider(ColliderShape::cuboid(50.0, 0.5, 50.0)).build(graph);
        let floor = RigidBodyBuilder::new(BaseBuilder::new().with_child(slab));
        let floor = floor.with_body_type(RigidBodyType::Static).build(graph);
        graph[floor]
            .local_transform_mut()
            .set_position(Vector3::y() * (bottom - 0.5));

        graph.update_hierarchical_data();
        let weapons = weapons(graph, &fit.points, top - bottom);
        let nodes = graph.traverse_iter(model).skip(1);
        let rest_pose = nodes
            .map(|(handle, node)| (handle, node.local_transform().clone()))
            .collect();
        let scene = headless_engine::play(&mut engine, scene);

        let mut stage = Self {
            engine,
            scene,
            body,
            model,
            player,
            weapons,
            // With no torso to be told, the sides are measured against all of it.
            trunk: if fit.trunk.is_empty() {
                fit.used.clone()
            } else {
                fit.trunk
            },
            used: fit.used,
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
    pub fn bones(&self) -> [(&'static str, Vec<&str>); 5] {
        let mut groups = [
            "Used, as the head and the trunk",
            "Used, as limbs and the like",
            "With no skin of their own, but moving some that are used",
            "Left out, as no skin follows them",
            "Left out, as they are held or worn",
        ]
        .map(|heading| (heading, Vec::new()));
        for (handle, node) in self.graph().traverse_iter(self.model).skip(1) {
            let group = match node.cast::<Mesh>() {
                _ if self.trunk.contains(&handle) => 0,
                _ if self.used.contains(&handle) => 1,
                _ if self
                    .graph()
                    .traverse_handle_iter(handle)
                    .any(|below| self.used.contains(&below)) =>
                {
                    2
                }
                _ if self.weapons.contains(&handle) => 4,
                None if node.cast::<AnimationPlayer>().is_none() => 3,
                Some(mesh) if mesh.surfaces().iter().all(|s| s.bones().is_empty()) => 4,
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
        let (graph, origin) = (self.graph(), self.graph()[self.body].global_position());
        let (mut skin, mut whole, mut top_bone) = ([EMPTY; 3], [EMPTY; 3], Handle::NONE);
        let mut note = |node, point: Vector3<f32>| {
            let point = point - origin;
            if self.used.contains(&node) {
                if point.y > skin[Y].1 {
                    top_bone = node;
                }
                widen(&mut skin[Y], point.y, 0.0);
                for axis in [X, Z] {
                    widen(&mut whole[axis], point[axis], 0.0);
                }
            }
            for axis in [X, Z].into_iter().filter(|_| self.trunk.contains(&node)) {
                widen(&mut skin[axis], point[axis], 0.0);
            }
        };
        for (handle, node) in graph.traverse_iter(self.model) {
            match node.cast::<Mesh>() {
                Some(_) if self.weapons.contains(&handle) => {}
                Some(mesh) => skinning::for_each_vertex(graph, mesh, &mut note),
                None if self.used.contains(&handle) && !self.has_meshes() => {
                    note(handle, node.global_position())
                }
                None => {}
            }
        }
        let mut frame = Frame {
            skin,
            whole,
            shape: [EMPTY; 3],
            radius: 0.0,
            is_lying: false,
        };
        let children = graph[self.body].children().iter();
        for collider in children.filter_map(|child| graph[*child].cast::<Collider>()) {
            let ColliderShape::Capsule(capsule) = collider.shape() else {
                continue;
            };
            let spine = capsule.end - capsule.begin;
            (frame.radius, frame.is_lying) = (capsule.radius, spine.xz().norm() > spine.y.abs());
            for (axis, span) in frame.shape.iter_mut().enumerate() {
                widen(span, capsule.begin[axis], capsule.radius);
                widen(span, capsule.end[axis], capsule.radius);
            }
        }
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

/// The meshes that follow one bone, and reach far beyond the `measured` points of a body of this height.
fn weapons(graph: &Graph, measured: &[Vector3<f32>], height: f32) -> Vec<Handle<Node>> {
    let is_weapon = |mesh: &&Mesh| {
        let (mut first_bone, mut has_one_bone, mut is_far) = (None, true, false);
        skinning::for_each_vertex(graph, mesh, |bone, point| {
            has_one_bone &= *first_bone.get_or_insert(bone) == bone;
            is_far |= has_one_bone
                && measured
                    .iter()
                    .all(|other| (other - point).norm() > FAR * height);
        });
        has_one_bone && is_far
    };
    let meshes = graph.linear_iter().filter_map(|node| node.cast::<Mesh>());
    meshes.filter(is_weapon).map(|mesh| mesh.handle()).collect()
}
