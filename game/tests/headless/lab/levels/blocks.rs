//! Builds level geometry out of each kind of collider.

use super::*;
use fyrox::{
    core::{algebra::Vector2, math::TriangleDefinition},
    scene::{
        collider::{ConvexPolyhedronShape, GeometrySource},
        mesh::{
            buffer::{TriangleBuffer, VertexBuffer},
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            vertex::StaticVertex,
            MeshBuilder,
        },
        terrain::TerrainBuilder,
    },
};

/// Half the size of the ground along X, and of a terrain along Z, in metres.
const HALF_WIDTH: f32 = 32.0;
/// Metres. A profile for terrain has its corners on this grid.
const CELL: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Made {
    Boxes,
    Mesh,
    Terrain,
    /// One convex polyhedron for each block.
    Polyhedra,
}

impl Made {
    pub const ALL: &[Self] = &[Self::Boxes, Self::Mesh, Self::Terrain];
    /// Those that can have upright faces.
    pub const SOLID: &[Self] = &[Self::Boxes, Self::Mesh];
}

/// The ground's side view: (z, y) corners.
type Profile = Vec<(f32, f32)>;

/// A floor, then from z = 2 a slope that is `length` metres long in plan, then a plateau.
pub fn ramp(degrees: f32, length: f32) -> Profile {
    let top = length * tan(degrees);
    vec![(-32.0, 0.0), (2.0, 0.0), (2.0 + length, top), (32.0, top)]
}

/// A floor, then steps from z = 2, then a plateau.
pub fn stairs(rise: f32, run: f32, count: usize) -> Profile {
    let mut profile = vec![(-32.0, 0.0)];
    for step in (0..count).map(|step| step as f32) {
        profile.extend([
            (2.0 + run * step, rise * step),
            (2.0 + run * step, rise * (step + 1.0)),
        ]);
    }
    profile.push((32.0, rise * count as f32));
    profile
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub pose: Isometry3<f32>,
    pub half: Vec3,
}

impl Block {
    pub fn between(low: Vec3, high: Vec3) -> Self {
        Self {
            pose: ((low + high) / 2.0).into(),
            half: (high - low) / 2.0,
        }
    }

    /// Turned about `pivot` by the length of `degrees` around its direction.
    pub fn turned(mut self, degrees: Vec3, pivot: Vec3) -> Self {
        let turn = UnitQuaternion::from_scaled_axis(degrees * 1f32.to_radians());
        self.pose
            .append_rotation_wrt_point_mut(&turn, &pivot.into());
        self
    }

    /// Negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        let outside = self
            .pose
            .inverse_transform_point(&point.into())
            .coords
            .abs()
            - self.half;
        outside.sup(&Vec3::zeros()).norm() + outside.max().min(0.0)
    }

    pub fn quads(&self) -> impl Iterator<Item = [Vec3; 4]> + '_ {
        (0..6).map(|face| {
            let side = if face < 3 { 1.0 } else { -1.0 };
            [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|(a, b)| {
                let mut corner = Vec3::zeros();
                (
                    corner[face % 3],
                    corner[(face + 1) % 3],
                    corner[(face + 2) % 3],
                ) = (side, a * side, b);
                self.pose
                    .transform_point(&corner.component_mul(&self.half).into())
                    .coords
            })
        })
    }
}

/// A mesh's data, as two triangles for each quad.
pub fn surface_of(quads: impl Iterator<Item = [Vec3; 4]>) -> SurfaceData {
    let vertex = |corner| StaticVertex::from_pos_uv(corner, Vector2::zeros());
    let vertices: Vec<_> = quads.flatten().map(vertex).collect();
    let firsts = (0..vertices.len() as u32).step_by(4);
    let triangles =
        firsts.flat_map(|i| [[i, i + 1, i + 2], [i, i + 2, i + 3]].map(TriangleDefinition));
    SurfaceData::new(
        VertexBuffer::new(vertices.len(), vertices).unwrap(),
        TriangleBuffer::new(triangles.collect()),
    )
}

/// A square of `side` by `side` quads around the origin, each `cell` metres wide.
pub fn grid(
    side: i32,
    cell: f32,
    height: impl Fn(f32, f32) -> f32 + Copy,
) -> impl Iterator<Item = [Vec3; 4]> {
    let corner = move |[x, z]: [i32; 2]| {
        let [x, z] = [x, z].map(|index| (index - side / 2) as f32 * cell);
        v(x, height(x, z), z)
    };
    let places = (0..side).flat_map(move |x| (0..side).map(move |z| (x, z)));
    places.map(move |(x, z)| [[x, z], [x, z + 1], [x + 1, z + 1], [x + 1, z]].map(corner))
}

/// A static body with one collider that is baked from another node.
#[derive(Clone, Copy, Debug)]
pub struct Baked {
    pub source: Handle<Node>,
    pub body: Handle<Node>,
    pub collider: Handle<Node>,
}

impl Lab {
    pub fn floor(&mut self) {
        self.ground(&[(-32.0, 0.0), (32.0, 0.0)]);
    }

    /// Ground with this side view, as wide as any case needs.
    pub fn ground(&mut self, profile: &[(f32, f32)]) {
        let edges = || profile.windows(2).map(|pair| (pair[0], pair[1]));
        let slabs: Vec<_> = edges()
            .map(|((z0, y0), (z1, y1))| {
                let length = (z1 - z0).hypot(y1 - y0);
                let slab = Block::between(
                    v(-HALF_WIDTH, y0 - 0.25, z0),
                    v(HALF_WIDTH, y0, z0 + length),
                );
                slab.turned(
                    -Vec3::x() * (y1 - y0).atan2(z1 - z0).to_degrees(),
                    v(0.0, y0, z0),
                )
            })
            .collect();
        match self.setting.made {
            Made::Boxes | Made::Polyhedra => return self.blocks(&slabs),
            Made::Mesh => self.mesh(edges().map(|((z0, y0), (z1, y1))| {
                let x = HALF_WIDTH;
                [v(-x, y0, z0), v(-x, y1, z1), v(x, y1, z1), v(x, y0, z0)]
            })),
            Made::Terrain => self.terrain(|_, z| {
                let z = z.clamp(profile[0].0, profile[profile.len() - 1].0);
                let ((z0, y0), (z1, y1)) = edges().find(|(_, end)| z <= end.0).unwrap();
                y0 + (y1 - y0) * (z - z0) / (z1 - z0)
            }),
        };
        self.fill(&slabs);
    }

    pub fn block(&mut self, low: Vec3, high: Vec3) {
        self.blocks(&[Block::between(low, high)]);
    }

    pub fn blocks(&mut self, blocks: &[Block]) {
        if self.setting.made == Made::Mesh {
            self.mesh(blocks.iter().flat_map(Block::quads));
            return self.fill(blocks);
        }
        for block in blocks {
            if self.setting.made == Made::Polyhedra {
                self.polyhedron(surface_of(block.quads()));
                continue;
            }
            let shape = ColliderShape::cuboid(block.half.x, block.half.y, block.half.z);
            let body = self.add_body(
                RigidBodyType::Static,
                shape,
                block.pose.translation.vector,
                1.0,
            );
            // A collider's rotation is never misread, which a level that is upside down needs.
            let turn = self.setting.turn;
            let turned = if turn == Default::default() {
                body
            } else {
                self.collider_of(body)
            };
            self.graph()[turned]
                .local_transform_mut()
                .set_rotation(turn * block.pose.rotation);
            // As its warning asks: physics would put a few random rotations degrees off.
            checks::fix_rotation(self.graph(), body);
        }
    }

    fn fill(&mut self, blocks: &[Block]) {
        let in_world = blocks.iter().map(|block| Block {
            pose: Isometry3::from_parts(
                self.setting.to_world(block.pose.translation.vector).into(),
                self.setting.turn * block.pose.rotation,
            ),
            half: block.half * self.setting.scale,
        });
        self.oracle.fillings.extend(in_world);
    }

    /// A mesh node with no collider.
    pub fn mesh_node(&mut self, data: SurfaceData) -> Handle<Node> {
        let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(data)).build();
        let mesh = MeshBuilder::new(at(self.setting.origin)).with_surfaces(vec![surface]);
        mesh.build(self.graph()).to_base()
    }

    pub fn baked(&mut self, source: Handle<Node>, shape: ColliderShape) -> Baked {
        let body = self.add_body(RigidBodyType::Static, shape, Vec3::zeros(), 1.0);
        let collider = self.collider_of(body);
        Baked {
            source,
            body,
            collider,
        }
    }

    /// One triangle mesh.
    pub fn mesh(&mut self, quads: impl Iterator<Item = [Vec3; 4]>) -> Baked {
        let Setting { turn, scale, .. } = self.setting;
        let source = self.mesh_node(surface_of(
            quads.map(|quad| quad.map(|corner| turn * corner * scale)),
        ));
        self.baked(source, ColliderShape::trimesh(vec![GeometrySource(source)]))
    }

    /// The engine cuts the mesh into convex parts.
    pub fn polyhedron(&mut self, data: SurfaceData) -> Baked {
        let geometry_source = GeometrySource(self.mesh_node(data));
        let shape = ColliderShape::Polyhedron(ConvexPolyhedronShape { geometry_source });
        self.baked(geometry_source.0, shape)
    }

    /// Makes the engine bake a collider again from its sources.
    pub fn rebuild(&mut self, collider: Handle<Node>) {
        let shape = self.collider(collider).shape_value();
        self.collider(collider).set_shape(shape);
    }

    /// The engine's terrain node, with the height for each x and z.
    pub fn terrain(&mut self, height: impl Fn(f32, f32) -> f32) -> Baked {
        self.terrain_in_chunks(HALF_WIDTH, 1, height)
    }

    /// A terrain that reaches `half` metres each way, with this many chunks along each side.
    pub fn terrain_in_chunks(
        &mut self,
        half: f32,
        chunks: i32,
        height: impl Fn(f32, f32) -> f32,
    ) -> Baked {
        let size = 2.0 * half / chunks as f32;
        let mut node = TerrainBuilder::new(at(self.setting.origin - v(half, 0.0, half)))
            .with_chunk_size(Vector2::repeat(size))
            .with_width_chunks(0..chunks)
            .with_length_chunks(0..chunks)
            .with_height_map_size(Vector2::repeat((size / CELL) as u32 + 3))
            .with_block_size(Vector2::repeat(17))
            .with_mask_size(Vector2::repeat(4))
            .build_node();
        node.as_terrain_mut()
            .for_each_height_map_pixel(|pixel, place| {
                *pixel = height(place.x - half, place.y - half);
            });
        let Setting { turn, scale, .. } = self.setting;
        node.local_transform_mut().set_scale(Vec3::repeat(scale));
        let source = self.graph().add_node(node);
        let baked = self.baked(source, ColliderShape::heightfield(GeometrySource(source)));
        self.graph()[baked.collider]
            .local_transform_mut()
            .set_rotation(turn);
        baked
    }
}
