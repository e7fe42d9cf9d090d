//! Paints the preview over the editor's view. The engine's debug lines cannot fill a face, nor show
//! the probe, which is under the floor; and a mesh node would be in the scene and get clicked on.

use super::{navigation, Drawing};
use crate::scene::nodes::Vec3;
use fyrox::{
    core::{
        algebra::Vector2, color::Color, log::Log, math::TriangleDefinition, pool::Handle,
        sstorage::ImmutableString,
    },
    graphics::{
        buffer::BufferUsage,
        error::FrameworkError,
        geometry_buffer::{
            AttributeDefinition, AttributeKind, ElementsDescriptor, GpuGeometryBuffer,
            GpuGeometryBufferDescriptor, VertexBufferData, VertexBufferDescriptor,
        },
        server::GraphicsServer,
        BlendFactor, BlendFunc, BlendParameters, CompareFunc, CullFace, DrawParameters,
        ElementRange,
    },
    renderer::{
        cache::shader::{binding, property, PropertyGroup, RenderMaterial, RenderPassContainer},
        RenderPassStatistics, SceneRenderPass, SceneRenderPassContext,
    },
    scene::{debug::Line, node::Node, Scene},
};
use std::any::TypeId;

/// How strongly lines show through what hides them.
const HIDDEN_OPACITY: f32 = 0.4;
/// Pixels by which copies of a line are shifted, to make it two wide.
const THICKEN: [(f32, f32); 2] = [(1.0, 0.0), (0.0, 1.0)];

/// Metres. Shorter lines mark points, and stay thin or they would merge into a blot.
const SPECK: f32 = 0.02;

/// A position and a colour.
type Vertex = [f32; 7];

struct Gpu {
    shader: RenderPassContainer,
    lines: GpuGeometryBuffer,
    marks: GpuGeometryBuffer,
    navmesh: GpuGeometryBuffer,
    links: GpuGeometryBuffer,
}

#[derive(Default)]
pub struct Overlay {
    pub drawing: Drawing,
    pub has_new_marks: bool,
    pub has_new_navigation: bool,
    /// The scene being edited and the editor's camera in it. No other view is painted on.
    pub view: (Handle<Scene>, Handle<Node>),
    gpu: Option<Gpu>,
    has_failed: bool,
}

fn vertex(position: Vec3, color: Color) -> Vertex {
    let (p, c) = (position, color.as_frgba());
    [p.x, p.y, p.z, c.x, c.y, c.z, c.w]
}

fn buffer(
    server: &dyn GraphicsServer,
    elements: ElementsDescriptor,
) -> Result<GpuGeometryBuffer, FrameworkError> {
    let attribute = |location, component_count| AttributeDefinition {
        location,
        component_count,
        kind: AttributeKind::Float,
        normalized: false,
        divisor: 0,
    };
    server.create_geometry_buffer(GpuGeometryBufferDescriptor {
        name: "SurefootOverlay",
        elements,
        buffers: &[VertexBufferDescriptor {
            usage: BufferUsage::DynamicDraw,
            attributes: &[attribute(0, 3), attribute(1, 4)],
            data: VertexBufferData::new::<Vertex>(None),
        }],
        usage: BufferUsage::DynamicDraw,
    })
}

fn upload_faces(buffer: &GpuGeometryBuffer, faces: impl Iterator<Item = ([Vec3; 3], Color)>) {
    let corners = faces.flat_map(|(corners, color)| corners.map(|at| vertex(at, color)));
    let corners: Vec<_> = corners.collect();
    let count = corners.len() as u32 / 3;
    let indices = (0..count).map(|i| TriangleDefinition([0, 1, 2].map(|c| 3 * i + c)));
    buffer.set_buffer_data_of_type(0, &corners);
    buffer.set_triangles(&indices.collect::<Vec<_>>());
}

fn upload_lines<'a>(buffer: &GpuGeometryBuffer, lines: impl Iterator<Item = &'a Line>) {
    let ends = lines.flat_map(|line| [line.begin, line.end].map(|at| vertex(at, line.color)));
    let ends: Vec<_> = ends.collect();
    let indices = (0..ends.len() as u32 / 2).map(|i| [2 * i, 2 * i + 1]);
    buffer.set_buffer_data_of_type(0, &ends);
    buffer.set_lines(&indices.collect::<Vec<_>>());
}

impl Overlay {
    fn paint(
        &mut self,
        ctx: SceneRenderPassContext,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        let gpu = match &mut self.gpu {
            Some(gpu) => gpu,
            empty => empty.insert(Gpu {
                shader: RenderPassContainer::from_str(ctx.server, include_str!("overlay.shader"))?,
                lines: buffer(ctx.server, ElementsDescriptor::Lines(&[]))?,
                marks: buffer(ctx.server, ElementsDescriptor::Triangles(&[]))?,
                navmesh: buffer(ctx.server, ElementsDescriptor::Triangles(&[]))?,
                links: buffer(ctx.server, ElementsDescriptor::Lines(&[]))?,
            }),
        };
        let Drawing {
            lines,
            marks,
            outlines,
            navigation,
        } = &self.drawing;
        if std::mem::take(&mut self.has_new_marks) {
            let faces = marks
                .iter()
                .map(|mark| (mark.corners, mark.footing.color()));
            upload_faces(&gpu.marks, faces);
        }
        if std::mem::take(&mut self.has_new_navigation) {
            let faces = navigation.faces.iter();
            upload_faces(&gpu.navmesh, faces.map(|face| (*face, navigation::FACE)));
            upload_lines(
                &gpu.links,
                navigation.borders.iter().chain(&navigation.links),
            );
        }
        let is_speck = |line: &&Line| (line.end - line.begin).norm() < SPECK;
        let (specks, strokes): (Vec<_>, Vec<_>) = lines.iter().chain(outlines).partition(is_speck);
        upload_lines(&gpu.lines, specks.iter().chain(&strokes).copied());

        let (seen, hidden) = (CompareFunc::LessOrEqual, CompareFunc::Greater);
        let mut layers = Vec::new();
        if !marks.is_empty() {
            layers.push((&gpu.marks, ElementRange::Full, seen, 1.0, (0.0, 0.0)));
        }
        if !navigation.faces.is_empty() {
            layers.push((&gpu.navmesh, ElementRange::Full, seen, 1.0, (0.0, 0.0)));
            layers.push((&gpu.links, ElementRange::Full, seen, 1.0, (0.0, 0.0)));
        }
        if !lines.is_empty() || !outlines.is_empty() {
            let (offset, count) = (specks.len(), strokes.len());
            let strokes = ElementRange::Specific { offset, count };
            layers.push((&gpu.lines, strokes, hidden, HIDDEN_OPACITY, (0.0, 0.0)));
            layers.push((&gpu.lines, ElementRange::Full, seen, 1.0, (0.0, 0.0)));
            layers.extend(THICKEN.map(|shift| (&gpu.lines, strokes, seen, 1.0, shift)));
        }
        let (viewport, observer) = (ctx.observer.viewport, &ctx.observer.position);
        let mut statistics = RenderPassStatistics::default();
        for (geometry, range, depth_test, opacity, (x, y)) in layers {
            let shift = Vector2::new(x, y).component_div(&viewport.size.cast()) * 2.0;
            let properties = PropertyGroup::from([
                property("viewProjection", &observer.view_projection_matrix),
                property("eye", &observer.translation),
                property("shift", &shift),
                property("opacity", &opacity),
            ]);
            let (over, under) = (BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha);
            let parameters = DrawParameters {
                cull_face: Some(CullFace::Back),
                depth_write: false,
                depth_test: Some(depth_test),
                blend: Some(BlendParameters {
                    func: BlendFunc::new_separate(over, under, BlendFactor::One, under),
                    ..Default::default()
                }),
                ..Default::default()
            };
            statistics += gpu.shader.run_pass(
                1,
                &ImmutableString::new("Primary"),
                ctx.framebuffer,
                geometry,
                viewport,
                &RenderMaterial::from([binding("properties", &properties)]),
                ctx.uniform_buffer_cache,
                range,
                Some(&parameters),
            )?;
        }
        Ok(statistics)
    }
}

impl SceneRenderPass for Overlay {
    fn on_ldr_render(
        &mut self,
        ctx: SceneRenderPassContext,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        let drawing = &self.drawing;
        let is_blank = drawing.lines.is_empty()
            && drawing.marks.is_empty()
            && drawing.outlines.is_empty()
            && drawing.navigation.faces.is_empty();
        if self.has_failed || is_blank || self.view != (ctx.scene_handle, ctx.observer.handle) {
            return Ok(Default::default());
        }
        // The editor panics on a failed frame, and would take unsaved work with it.
        self.paint(ctx).or_else(|error| {
            self.has_failed = true;
            Log::err(format!("Surefoot: the preview cannot be drawn: {error}"));
            Ok(Default::default())
        })
    }

    fn source_type_id(&self) -> TypeId {
        TypeId::of::<Self>()
    }
}
