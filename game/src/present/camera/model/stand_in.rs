//! Draws what a render mask has taken from a camera: the model's shadow, and in first person its body.
//!
//! The engine draws a camera's shadows by that camera's mask, so a mesh that is masked out casts none.
//! But it asks every node what to draw in every pass. So one node answers for the masked meshes, by
//! asking them again with a full mask. No mesh, material or bone is copied or changed.

use crate::engine::{find, nodes};
use fyrox::{
    core::{
        algebra::Matrix4, math::aabb::AxisAlignedBoundingBox, pool::Handle, reflect::prelude::*,
        type_traits::prelude::*, visitor::prelude::*,
    },
    graph::SceneGraph,
    material::MaterialResource,
    renderer::{
        bundle::{RenderContext, RenderDataBundleStorageTrait, SurfaceInstanceData},
        cache::DynamicSurfaceCache,
        is_shadow_pass,
    },
    scene::{
        base::Base,
        collider::BitMask,
        graph::Graph,
        mesh::{
            buffer::{TriangleBufferRefMut, VertexAttributeDescriptor, VertexBufferRefMut},
            surface::SurfaceResource,
            Mesh, RenderPath,
        },
        node::{Node, NodeTrait, RdcControlFlow},
        pivot::Pivot,
    },
};
use std::ops::{Deref, DerefMut};

/// The scale at which the skin of a bone that is left out is drawn. At zero it would have no normals.
const SHRUNK: f32 = 1.0e-3;

/// A body as its own eyes see it. The bones that are named are left out, with all that they carry.
#[derive(Clone, Copy, Debug)]
pub struct BodyView {
    pub neck: Handle<Node>,
    pub arms: Option<[Handle<Node>; 2]>,
}

/// A character that is hidden from one camera.
#[derive(Clone, Copy, Debug)]
pub struct HiddenModel {
    pub camera: Handle<Node>,
    pub body: Handle<Node>,
    /// The render mask that the hidden meshes have.
    pub mask: BitMask,
    /// `None` if the camera sees only the shadow.
    pub view: Option<BodyView>,
}

/// A pivot that draws for hidden models. It is saved as a plain pivot, so no file ever names it.
#[derive(Clone, Debug, Reflect, ComponentProvider)]
#[reflect(derived_type = "Node")]
pub struct StandIn {
    base: Base,
    /// Each with the node of the script that hides it.
    #[reflect(hidden)]
    models: Vec<(Handle<Node>, HiddenModel)>,
}

impl StandIn {
    pub fn node(base: Base) -> Node {
        let models = Vec::new();
        Node::new(Self { base, models })
    }

    /// Replaces what the script on `owner` hides.
    pub fn set(&mut self, owner: Handle<Node>, model: Option<HiddenModel>) {
        self.models.retain(|(other, _)| *other != owner);
        self.models.extend(model.map(|model| (owner, model)));
    }

    fn models(&self) -> impl Iterator<Item = &HiddenModel> {
        self.models.iter().map(|(_, model)| model)
    }
}

impl HiddenModel {
    /// A pass does not name its camera, so that is known by its place and its mask.
    fn is_observer(&self, ctx: &RenderContext) -> bool {
        ctx.graph.try_get_node(self.camera).is_ok_and(|camera| {
            camera.global_position() == ctx.observer_position.translation
                && *camera.render_mask == ctx.render_mask
        })
    }

    /// Draws the hidden meshes at and under `handle`, whole unless there is a `view`.
    fn draw(&self, handle: Handle<Node>, view: Option<BodyView>, ctx: &mut RenderContext) {
        let graph = ctx.graph;
        let Ok(node) = graph.try_get_node(handle) else {
            return;
        };
        if find::is_camera(node) || is_other_level_of_detail(handle, ctx) {
            return;
        }
        let mesh = node.cast::<Mesh>();
        if let Some(mesh) = mesh.filter(|mesh| *mesh.render_mask == self.mask) {
            if let RdcControlFlow::Break = draw_mesh(mesh, view, ctx) {
                return;
            }
        }
        for child in node.children() {
            self.draw(*child, view, ctx);
        }
    }
}

/// The engine's own rule, which it applies before it asks a node.
fn is_other_level_of_detail(node: Handle<Node>, ctx: &RenderContext) -> bool {
    let groups = nodes::ancestry(ctx.graph, node).filter_map(|(_, above)| above.lod_group());
    let levels = groups.flat_map(|group| &group.levels);
    let level = levels.filter(|level| level.objects.contains(&node)).last();
    level.is_some_and(|level| {
        let observer = ctx.observer_position;
        let distance = (ctx.graph[node].global_position() - observer.translation).norm();
        let share = (distance - observer.z_near) / (observer.z_far - observer.z_near);
        !(level.begin()..=level.end()).contains(&share)
    })
}

fn draw_mesh(mesh: &Mesh, view: Option<BodyView>, ctx: &mut RenderContext) -> RdcControlFlow {
    let is_rigid = mesh.surfaces().iter().all(|it| it.bones().is_empty());
    if is_rigid && view.is_some_and(|view| view.leaves_out(mesh, ctx)) {
        return RdcControlFlow::Continue;
    }
    let mut storage = Trimmed {
        storage: &mut *ctx.storage,
        graph: ctx.graph,
        mesh,
        view,
        next_surface: 0,
    };
    mesh.collect_render_data(&mut RenderContext {
        render_mask: BitMask::all(),
        elapsed_time: ctx.elapsed_time,
        observer_position: ctx.observer_position,
        frustum: ctx.frustum,
        storage: &mut storage,
        graph: ctx.graph,
        render_pass_name: ctx.render_pass_name,
        dynamic_surface_cache: ctx.dynamic_surface_cache,
    })
}

impl BodyView {
    /// The joint at which `node` is cut off, if it is.
    fn cut_above<'a>(&self, graph: &'a Graph, node: Handle<Node>) -> Option<&'a Node> {
        let is_cut = |bone| bone == self.neck || self.arms.is_some_and(|arms| arms.contains(&bone));
        let cut = nodes::ancestry(graph, node).find(|(bone, _)| is_cut(*bone));
        cut.map(|(_, joint)| joint)
    }

    /// For a mesh with no skin. A helmet or a hood that hangs from another bone than the head is
    /// known by being round the eye.
    fn leaves_out(&self, mesh: &Mesh, ctx: &RenderContext) -> bool {
        let is_round_eye = |to_mesh: Matrix4<f32>| {
            let eye = to_mesh.transform_point(&ctx.observer_position.translation.into());
            mesh.local_bounding_box().is_contains_point(eye.coords)
        };
        let to_mesh = mesh.global_transform().try_inverse();
        self.cut_above(ctx.graph, mesh.handle()).is_some() || to_mesh.is_some_and(is_round_eye)
    }
}

/// Passes one mesh's surfaces on, with the skin of each bone that is left out shrunk into the joint
/// where it is cut off. That closes the skin there, so the body has no hole to look into.
struct Trimmed<'a> {
    storage: &'a mut dyn RenderDataBundleStorageTrait,
    graph: &'a Graph,
    mesh: &'a Mesh,
    view: Option<BodyView>,
    /// Surfaces come in their order, and several may share their vertices.
    next_surface: usize,
}

impl Trimmed<'_> {
    fn trim(&mut self, data: &SurfaceResource, matrices: &mut [Matrix4<f32>]) {
        let mut surfaces = self
            .mesh
            .surfaces()
            .iter()
            .enumerate()
            .skip(self.next_surface);
        let surface = surfaces.find(|(_, surface)| surface.data_ref().key() == data.key());
        let (Some(view), Some((index, surface))) = (self.view, surface) else {
            return;
        };
        self.next_surface = index + 1;
        for (bone, matrix) in surface.bones().iter().zip(matrices) {
            if let Some(joint) = view.cut_above(self.graph, *bone) {
                let joint = joint.global_position();
                *matrix = matrix
                    .append_translation(&-joint)
                    .append_scaling(SHRUNK)
                    .append_translation(&joint);
            }
        }
    }
}

impl RenderDataBundleStorageTrait for Trimmed<'_> {
    fn push_triangles(
        &mut self,
        cache: &mut DynamicSurfaceCache,
        layout: &[VertexAttributeDescriptor],
        material: &MaterialResource,
        path: RenderPath,
        sort_index: u64,
        node: Handle<Node>,
        fill: &mut dyn FnMut(VertexBufferRefMut, TriangleBufferRefMut),
    ) {
        self.storage
            .push_triangles(cache, layout, material, path, sort_index, node, fill);
    }

    fn push(
        &mut self,
        data: &SurfaceResource,
        material: &MaterialResource,
        path: RenderPath,
        sort_index: u64,
        mut instance: SurfaceInstanceData,
    ) {
        self.trim(data, &mut instance.bone_matrices);
        self.storage
            .push(data, material, path, sort_index, instance);
    }
}

impl NodeTrait for StandIn {
    fn local_bounding_box(&self) -> AxisAlignedBoundingBox {
        self.base.local_bounding_box()
    }

    fn world_bounding_box(&self) -> AxisAlignedBoundingBox {
        self.base.world_bounding_box()
    }

    fn id(&self) -> Uuid {
        Pivot::type_uuid()
    }

    fn collect_render_data(&self, ctx: &mut RenderContext) -> RdcControlFlow {
        for (index, model) in self.models().enumerate() {
            let is_alike = |other: &&HiddenModel| other.body == model.body;
            let is_repeat = self.models().take(index).any(|other| is_alike(&other));
            let is_masked_out = ctx.render_mask & model.mask == BitMask::none();
            if is_repeat || !is_masked_out {
                continue;
            }
            let mut hiders = self.models().filter(is_alike);
            let own = hiders.find(|hider| hider.is_observer(ctx));
            match own.filter(|_| !is_shadow_pass(ctx.render_pass_name)) {
                Some(HiddenModel { view: None, .. }) => {}
                Some(own) => model.draw(model.body, own.view, ctx),
                // A shadow, or another camera whose mask happens to lack the bit.
                None => model.draw(model.body, None, ctx),
            }
        }
        RdcControlFlow::Continue
    }
}

impl Visit for StandIn {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        self.base.visit(name, visitor)
    }
}

impl Deref for StandIn {
    type Target = Base;

    fn deref(&self) -> &Base {
        &self.base
    }
}

impl DerefMut for StandIn {
    fn deref_mut(&mut self) -> &mut Base {
        &mut self.base
    }
}
