//! The pieces' meshes. Each fills a cube of one metre, and its node's scale is its size.

use super::pieces::Piece;
use crate::scene::nodes::{named, Vec3};
use fyrox::{
    core::{algebra::Matrix4, color::Color, math::TriangleDefinition},
    material::{Material, MaterialResource},
    scene::{
        mesh::{
            buffer::{TriangleBuffer, VertexBuffer},
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            vertex::StaticVertex,
            Mesh, MeshBuilder, RenderPath,
        },
        node::Node,
    },
};

const WOOD: Color = Color::opaque(150, 105, 60);
const STEEL: Color = Color::opaque(225, 175, 50);
const WATER: Color = Color::from_rgba(30, 110, 190, 130);
const HAZE: Color = Color::from_rgba(190, 80, 230, 40);

/// Metres between two rungs, and their thickness.
const RUNG_SPACING: f32 = 0.28;
const RUNG: f32 = 0.04;
const MOST_RUNGS: f32 = 1000.0;
/// The share of a ladder's width that one rail takes, and of its depth that a rung does.
const RAIL_SHARE: f32 = 0.08;
const RUNG_SHARE: f32 = 0.6;
const TRIANGLES_IN_A_BOX: usize = 12;

/// Each box is a centre and a size.
fn boxes(all: impl Iterator<Item = (Vec3, Vec3)>) -> SurfaceData {
    let cube = SurfaceData::make_cube(Matrix4::identity());
    let corners = cube
        .vertex_buffer
        .cast_data_ref::<StaticVertex>()
        .unwrap_or_default();
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (centre, size) in all {
        let first = vertices.len() as u32;
        let shifted = |it: &TriangleDefinition| TriangleDefinition(it.0.map(|index| first + index));
        triangles.extend(cube.geometry_buffer.iter().map(shifted));
        vertices.extend(corners.iter().map(|corner| StaticVertex {
            position: centre + corner.position.component_mul(&size),
            ..*corner
        }));
    }
    match VertexBuffer::new(vertices.len(), vertices) {
        Ok(vertices) => SurfaceData::new(vertices, TriangleBuffer::new(triangles)),
        Err(_) => cube,
    }
}

fn rung_count(height: f32) -> usize {
    (height / RUNG_SPACING).round().clamp(1.0, MOST_RUNGS) as usize
}

/// Two rails, and rungs from the top down.
fn ladder(rungs: usize) -> SurfaceData {
    let rail = |side: f32| {
        let centre = Vec3::x() * side * (1.0 - RAIL_SHARE) / 2.0;
        (centre, Vec3::new(RAIL_SHARE, 1.0, 1.0))
    };
    let pitch = 1.0 / rungs as f32;
    let size = Vec3::new(
        1.0 - 2.0 * RAIL_SHARE,
        pitch * RUNG / RUNG_SPACING,
        RUNG_SHARE,
    );
    let rung = |index: usize| {
        (
            Vec3::y() * (0.5 - size.y / 2.0 - pitch * index as f32),
            size,
        )
    };
    boxes(
        [rail(-1.0), rail(1.0)]
            .into_iter()
            .chain((0..rungs).map(rung)),
    )
}

/// A gravity zone's is hidden, and only gives the zone its size.
pub fn mesh(piece: Piece, size: Vec3) -> Node {
    let cube = || SurfaceData::make_cube(Matrix4::identity());
    let (data, color) = match piece {
        Piece::Ladder => (ladder(rung_count(size.y)), WOOD),
        Piece::Water => (cube(), WATER),
        Piece::MovingPlatform => (cube(), STEEL),
        Piece::GravityZone => (cube(), HAZE),
    };
    let is_opaque = color.a == u8::MAX;
    // A camera may be inside what can be seen through, and only the forward path blends.
    let (mut material, path) = match is_opaque {
        true => (Material::standard(), RenderPath::Deferred),
        false => (Material::standard_two_sides(), RenderPath::Forward),
    };
    material.set_property("diffuseColor", color);
    let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(data))
        .with_material(MaterialResource::new_embedded(material));
    let base = named("Mesh")
        .with_cast_shadows(is_opaque)
        .with_visibility(piece != Piece::GravityZone);
    MeshBuilder::new(base)
        .with_surfaces(vec![surface.build()])
        .with_render_path(path)
        .build_node()
}

/// Gives a ladder the rungs that suit its `height`, in metres. A copy may share the old ones, so they
/// are replaced rather than changed. A model that the user has put in their place stays.
pub fn space_rungs(mesh: &mut Mesh, height: f32) {
    let [surface] = mesh.surfaces() else {
        return;
    };
    let (data, rungs) = (surface.data(), rung_count(height));
    if !data.is_ok() || !data.kind().is_embedded() {
        return;
    }
    if data.data_ref().geometry_buffer.len() != (rungs + 2) * TRIANGLES_IN_A_BOX {
        let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(ladder(rungs)))
            .with_material(surface.material().clone());
        mesh.set_surfaces(vec![surface.build()]);
    }
}
