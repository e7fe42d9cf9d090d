//! Plays clips on a copy of a model, in a scene of its own that is drawn into a texture.

use crate::scene::{
    nodes::{self, Vec3},
    skin::Skin,
};
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion},
        color::Color,
        math::aabb::AxisAlignedBoundingBox,
        pool::Handle,
    },
    graph::{NodeHandleMap, SceneGraph},
    material::{Material, MaterialResource},
    resource::texture::{TextureResource, TextureResourceExtension},
    scene::{
        animation::{Animation, BoundValueCollectionExt},
        base::BaseBuilder,
        camera::{CameraBuilder, PerspectiveProjection, Projection},
        debug::Line,
        graph::Graph,
        light::{directional::DirectionalLightBuilder, BaseLightBuilder},
        mesh::{
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            Mesh, MeshBuilder,
        },
        node::Node,
        pivot::{Pivot, PivotBuilder},
        transform::{Transform, TransformBuilder},
        EnvironmentLightingSource, Scene, SceneContainer,
    },
};
use std::{collections::HashMap, time::Instant};
use surefoot::editor::HumanoidRig;

/// Pixels.
pub const WIDTH: f32 = 440.0;
pub const HEIGHT: f32 = 300.0;
/// Metres. Every model is scaled until it is this tall, or would be wider than `FRAMED_LENGTH`.
const FRAMED_HEIGHT: f32 = 1.8;
const FRAMED_LENGTH: f32 = 2.8;
/// The model stands at the origin and looks along +Z. From here both its stride and its sides show.
const EYE: Vec3 = Vec3::new(-3.7, 1.7, 2.9);
const LOOKED_AT: Vec3 = Vec3::new(0.0, 0.95, 0.0);
/// Degrees. It leaves room for raised arms and a small jump.
const FIELD_OF_VIEW: f32 = 32.0;
/// Metres between the floor's lines, and how many there are on each side of the middle.
const TILE: f32 = 0.5;
const TILES: i32 = 3;

pub struct Viewer {
    scene: Handle<Scene>,
    pub texture: TextureResource,
    /// The parent of the model's copy, which turns, scales and moves it into view.
    holder: Handle<Node>,
    /// From the model's nodes to their copies.
    copies: NodeHandleMap<Node>,
    rest_pose: Vec<(Handle<Node>, Transform)>,
    /// By name, since retargeting one takes longer than a frame. `None` if it cannot be played.
    clips: HashMap<String, Option<Animation>>,
    playing: Option<String>,
    started: Instant,
    is_framed: bool,
}

fn looking(from: Vec3, at: Vec3) -> BaseBuilder {
    let transform = TransformBuilder::new()
        .with_local_position(from)
        .with_local_rotation(UnitQuaternion::face_towards(&(at - from), &Vec3::y()));
    BaseBuilder::new().with_local_transform(transform.build())
}

fn add_floor(scene: &mut Scene) {
    const THICKNESS: f32 = 0.02;
    let reach = TILE * TILES as f32;
    // Its top is just under the lines, which would flicker in it.
    let slab = Matrix4::new_translation(&(-Vec3::y() * THICKNESS * 0.6))
        * Matrix4::new_nonuniform_scaling(&Vec3::new(2.0 * reach, THICKNESS, 2.0 * reach));
    let mut material = Material::standard();
    material.set_property("diffuseColor", Color::opaque(105, 110, 120));
    let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(SurfaceData::make_cube(slab)))
        .with_material(MaterialResource::new_embedded(material));
    MeshBuilder::new(BaseBuilder::new().with_cast_shadows(false))
        .with_surfaces(vec![surface.build()])
        .build(&mut scene.graph);
    for offset in (-TILES..=TILES).map(|tile| tile as f32 * TILE) {
        for (along, across) in [(Vec3::x(), Vec3::z()), (Vec3::z(), Vec3::x())] {
            scene.drawing_context.add_line(Line {
                begin: across * offset - along * reach,
                end: across * offset + along * reach,
                color: Color::opaque(70, 74, 82),
            });
        }
    }
}

/// A floor, a light and a camera.
fn empty_scene(texture: TextureResource) -> Scene {
    let mut scene = Scene::new();
    // A sky's reflections take long to work out.
    scene.set_skybox(None);
    let options = &mut *scene.rendering_options;
    options.render_target = Some(texture);
    options.clear_color = Some(Color::opaque(38, 41, 48));
    options.environment_lighting_source = EnvironmentLightingSource::AmbientColor;
    options.ambient_lighting_color = Color::repeat_opaque(170);
    add_floor(&mut scene);
    // The light shines down its own Y axis.
    let overhead = UnitQuaternion::rotation_between(&Vec3::y(), &Vec3::new(-0.3, 1.0, 0.7));
    let light = TransformBuilder::new().with_local_rotation(overhead.unwrap_or_default());
    let light = BaseLightBuilder::new(BaseBuilder::new().with_local_transform(light.build()));
    DirectionalLightBuilder::new(light.with_scatter_enabled(false)).build(&mut scene.graph);
    CameraBuilder::new(looking(EYE, LOOKED_AT))
        .with_projection(Projection::Perspective(PerspectiveProjection {
            fov: FIELD_OF_VIEW.to_radians(),
            z_near: 0.5,
            z_far: 20.0,
        }))
        .build(&mut scene.graph);
    scene
}

/// Leaves only what is drawn and the bones: the model's own players, cameras and lights are off.
fn quieten(node: &mut Node) {
    if node.cast::<Mesh>().is_some() {
        // A skin's bounds are those of its rest pose.
        node.set_frustum_culling(false);
    } else if node.cast::<Pivot>().is_none() {
        node.set_enabled(false);
    }
}

/// The turn that stands a model's copy upright and makes it look along +Z. Only a humanoid shows its
/// front, and any other model is taken to look along its own +Z.
fn turn_to_front(graph: &Graph, model: Handle<Node>) -> UnitQuaternion<f32> {
    let own_front = || nodes::world_rotation(graph, model) * Vec3::z();
    let front = HumanoidRig::of(graph, model).map_or_else(|_| own_front(), |rig| rig.front());
    let up = nodes::up(graph);
    UnitQuaternion::face_towards(&nodes::heading(front, up), &up).inverse()
}

impl Viewer {
    /// Copies `model` into a new scene, which stays among `scenes` until `remove`.
    pub fn new(graph: &Graph, model: Handle<Node>, scenes: &mut SceneContainer) -> Self {
        let texture = TextureResource::new_render_target(WIDTH as u32, HEIGHT as u32);
        let mut scene = empty_scene(texture.clone());
        let (copy, copies) = graph.copy_node(
            model,
            &mut scene.graph,
            false,
            &mut |_, _| true,
            &mut |_, node| quieten(node),
            &mut |_, _, _| {},
        );
        let parent = graph[model].parent();
        let placement = TransformBuilder::new()
            .with_local_rotation(turn_to_front(graph, model) * nodes::world_rotation(graph, parent))
            .with_local_scale(nodes::world_scale(graph, parent));
        let placed = BaseBuilder::new().with_local_transform(placement.build());
        let placed = PivotBuilder::new(placed.with_child(copy)).build(&mut scene.graph);
        let holder = PivotBuilder::new(BaseBuilder::new().with_child(placed));
        let holder = holder.build(&mut scene.graph).to_base();
        scene.graph[copy].set_enabled(true);
        scene.graph[copy].set_visibility(true);
        let rest_pose = scene.graph.traverse_iter(copy);
        let rest_pose = rest_pose.map(|(handle, node)| (handle, node.local_transform().clone()));
        Self {
            rest_pose: rest_pose.collect(),
            scene: scenes.add(scene),
            texture,
            holder,
            copies,
            clips: HashMap::new(),
            playing: None,
            started: Instant::now(),
            is_framed: false,
        }
    }

    pub fn remove(self, scenes: &mut SceneContainer) {
        scenes.remove(self.scene);
    }

    /// Call when a name may have come to mean another clip.
    pub fn forget_clips(&mut self) {
        self.clips.clear();
    }

    /// Poses the copy for this moment of a clip, or at rest. `fetch` gives a clip for the original
    /// model, and is asked once for each. False if the clip cannot be played.
    pub fn play(
        &mut self,
        name: Option<String>,
        fetch: impl FnOnce(&str) -> Option<Animation>,
        scenes: &mut SceneContainer,
    ) -> bool {
        let graph = &mut scenes[self.scene].graph;
        if let Some(name) = name.as_ref().filter(|name| !self.clips.contains_key(*name)) {
            self.clips.insert(name.clone(), fetch(name));
        }
        if self.playing != name {
            self.playing = name;
            self.started = Instant::now();
            for (handle, transform) in &self.rest_pose {
                if let Ok(node) = graph.try_get_node_mut(*handle) {
                    node.set_local_transform(transform.clone());
                }
            }
        }
        let can_play = self.playing.is_none() || self.pose(graph);
        // By the first clip, the idle: it may stand elsewhere than the rest pose.
        if !std::mem::replace(&mut self.is_framed, true) {
            self.frame(graph);
        }
        // The engine has done this for the frame already, and would draw the last pose.
        graph.update_hierarchical_data();
        can_play
    }

    /// By the clock, since the editor's own time slows down with its frames.
    fn pose(&mut self, graph: &mut Graph) -> bool {
        let clip = self
            .playing
            .as_ref()
            .and_then(|name| self.clips.get_mut(name));
        let Some(Some(clip)) = clip else {
            return false;
        };
        let played = self.started.elapsed().as_secs_f32() * clip.speed();
        let time = played.rem_euclid(clip.length().max(f32::EPSILON));
        clip.set_time_position(clip.time_slice().start + time)
            .tick(0.0);
        for (target, pose) in clip.pose().poses() {
            let copy = self.copies.inner().get(target);
            if let Some(node) = copy.and_then(|copy| graph.try_get_node_mut(*copy).ok()) {
                pose.values.apply(node);
            }
        }
        true
    }

    /// Stands the copy in the middle of the floor, at a size that fills the picture.
    fn frame(&self, graph: &mut Graph) {
        graph.update_hierarchical_data();
        let points = Skin::of(graph, self.holder).posed(graph);
        let bounds = AxisAlignedBoundingBox::from_points(&points);
        let size = bounds.max - bounds.min;
        let scale = (FRAMED_HEIGHT / size.y).min(FRAMED_LENGTH / size.x.max(size.z));
        let underfoot = Vec3::new(bounds.center().x, bounds.min.y, bounds.center().z);
        if scale.is_normal() && scale > 0.0 {
            graph[self.holder]
                .local_transform_mut()
                .set_scale(Vec3::repeat(scale))
                .set_position(-underfoot * scale);
        }
    }
}
