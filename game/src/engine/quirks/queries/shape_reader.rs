//! Reads the triangles or the convex parts of one baked collider, by casting the [`Probe`] at it.

use crate::{
    engine::quirks::shape_probe::Probe,
    geometry::{direction, Hull, Vec3},
};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    scene::{
        collider::Collider,
        graph::{physics::QueryFilter, Graph},
        node::Node,
    },
};
use parry3d::bounding_volume::Aabb;

/// Metres behind a region at which a corner is looked for. They are tried in order, since a greater
/// depth loses more precision.
const DEPTHS: [f32; 4] = [4.0, 64.0, 2048.0, 1.0e6];
/// Directions to which no face or edge of an ordinary level is square, so that corners do not tie.
const ASKEW: [Vec3; 3] = [
    Vec3::new(0.7313, 0.3891, 0.5601),
    Vec3::new(-0.5231, 0.8447, 0.1133),
    Vec3::new(-0.4291, -0.3759, 0.8213),
];
/// Two readings of one corner differ by less than this share of the corner's distance from the
/// origin, or of the first depth if that is greater.
const SAME_CORNER: f32 = 8.0 * f32::EPSILON;

pub fn is_same_corner(a: Vec3, b: Vec3) -> bool {
    (a - b).amax() <= SAME_CORNER * a.amax().max(DEPTHS[0])
}

/// Regions and corners are in the collider's space.
pub struct Reader<'a> {
    pub graph: &'a Graph,
    pub collider: Handle<Node>,
    pub is_polyhedron: bool,
    /// A region of the world in which physics has the collider.
    pub seen_in: &'a Aabb,
    pub probe: &'a mut Probe,
    /// Where physics has the collider, which may not be where its node is. Found when first needed.
    pub pose: Option<Isometry3<f32>>,
}

impl Reader<'_> {
    fn locate(&mut self) {
        let centre = Isometry3::from(Vec3::from(self.seen_in.center()));
        self.pose = Some(centre);
        self.probe
            .cover(self.seen_in.translated(-self.seen_in.center()));
        // Hitting the first piece ends the cast.
        self.probe.aim(0, Vec3::y(), DEPTHS[3]);
        self.cast();
        self.pose = Some(centre * Isometry3::from(self.probe.pose_in_collider()).inverse());
    }

    /// The corner that the probe hits.
    fn cast(&self) -> Option<Vec3> {
        let is_target = |handle, _: &Collider| handle == self.collider;
        let filter = QueryFilter {
            predicate: Some(&is_target),
            ..Default::default()
        };
        let graph = self.graph;
        let still = &Vec3::zeros();
        let physics = &graph.physics;
        let (_, hit) =
            physics.cast_shape(graph, self.probe, &self.pose?, still, 1.0, true, filter)?;
        let in_collider = self.probe.pose_in_collider();
        Some(
            in_collider
                .transform_point(hit.witness2.coords.into())
                .into(),
        )
    }

    /// Counts the pieces that may reach into `region`. The other methods name a piece by its number
    /// among these.
    pub fn select(&mut self, region: Aabb) -> u32 {
        if self.pose.is_none() {
            self.locate();
        }
        self.probe.cover(region);
        self.probe.aim_at_none();
        self.cast();
        self.probe.met()
    }

    fn support(&mut self, piece: u32, way: Vec3) -> Option<Vec3> {
        DEPTHS.into_iter().find_map(|depth| {
            self.probe.aim(piece, way, depth);
            self.cast()
        })
    }

    /// The piece's three corners, if it is a triangle, and otherwise three that are not in line.
    pub fn corners(&mut self, piece: u32) -> Option<[Vec3; 3]> {
        let first = self.support(piece, ASKEW[0])?;
        let second = [-ASKEW[0], ASKEW[1], -ASKEW[1]]
            .into_iter()
            .find_map(|way| {
                let corner = self.support(piece, way)?;
                (!is_same_corner(corner, first)).then_some(corner)
            })?;
        let across = ASKEW.map(|way| direction((second - first).normalize().cross(&way)));
        let mut ways = across
            .into_iter()
            .rev()
            .flatten()
            .flat_map(|way| [way, -way]);
        let third = ways.find_map(|way| {
            let corner = self.support(piece, way)?;
            (!is_same_corner(corner, first) && !is_same_corner(corner, second)).then_some(corner)
        })?;
        Some([first, second, third])
    }

    /// Six corners, which no other part of the same polyhedron has all of.
    pub fn outline(&mut self, piece: u32) -> Option<[Vec3; 6]> {
        let mut outline = [Vec3::zeros(); 6];
        let ways = ASKEW.into_iter().flat_map(|way| [way, -way]);
        for (corner, way) in outline.iter_mut().zip(ways) {
            *corner = self.support(piece, way)?;
        }
        Some(outline)
    }

    pub fn hull(&mut self, piece: u32) -> Option<Hull> {
        Hull::grow(self.corners(piece)?.to_vec(), |way| {
            self.support(piece, way)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::quirks::unseen_bodies::step_in_no_time;
    use fyrox::{
        core::algebra::Matrix4,
        scene::{
            base::BaseBuilder,
            collider::{ColliderBuilder, ColliderShape, ConvexPolyhedronShape, GeometrySource},
            mesh::{
                surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
                MeshBuilder,
            },
            rigidbody::RigidBodyBuilder,
        },
    };
    use parry3d::math::Vector;

    const HALF_SIZE: Vec3 = Vec3::new(0.5, 1.0, 1.5);
    const PLACE: Vec3 = Vec3::new(7.0, -2.0, 3.0);

    /// Has physics bake a box at `PLACE`, removes the box's mesh, and gives `check` a reader of the
    /// collider and the number of its pieces.
    fn read_box(is_polyhedron: bool, check: impl FnOnce(&mut Reader, u32)) {
        let graph = &mut Graph::new();
        let cube = SurfaceData::make_cube(Matrix4::new_nonuniform_scaling(&(HALF_SIZE * 2.0)));
        let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(cube)).build();
        let mesh = MeshBuilder::new(BaseBuilder::new())
            .with_surfaces(vec![surface])
            .build(graph);
        let geometry_source = GeometrySource(mesh.to_base());
        let shape = if is_polyhedron {
            ColliderShape::Polyhedron(ConvexPolyhedronShape { geometry_source })
        } else {
            ColliderShape::trimesh(vec![geometry_source])
        };
        let collider = ColliderBuilder::new(BaseBuilder::new())
            .with_shape(shape)
            .build(graph);
        let base = BaseBuilder::new().with_child(mesh).with_child(collider);
        let body = RigidBodyBuilder::new(base).build(graph);
        graph[body].set_position(PLACE);
        step_in_no_time(graph);
        fyrox::graph::SceneGraph::remove_node(graph, mesh);

        let region = Aabb::new(Vector::splat(-2.0), Vector::splat(2.0));
        let mut reader = Reader {
            graph,
            collider: collider.to_base(),
            is_polyhedron,
            seen_in: &region.translated((PLACE + Vec3::x()).into()),
            probe: &mut Probe::default(),
            pose: None,
        };
        let count = reader.select(region);
        let found_at = reader.pose.unwrap().translation.vector;
        assert!((found_at - PLACE).norm() < 1.0e-5, "{found_at:?}");
        check(&mut reader, count);
    }

    #[test]
    fn the_probe_meets_each_triangle_once_and_reads_its_corners_exactly() {
        read_box(false, |reader, count| {
            assert_eq!(count, 12);
            let mut centres = Vec::<Vec3>::new();
            for piece in 0..count {
                let corners = reader.corners(piece).unwrap();
                let is_of_box = |corner: &Vec3| is_same_corner(corner.abs(), HALF_SIZE);
                assert!(corners.iter().all(is_of_box), "{corners:?}");
                let centre = corners.iter().sum::<Vec3>() / 3.0;
                assert!(centres.iter().all(|other| (other - centre).norm() > 0.1));
                centres.push(centre);
            }
            let on_top = Aabb::new(Vector::new(-0.1, 0.9, -0.1), Vector::new(0.1, 1.1, 0.1));
            assert_eq!(reader.select(on_top), 2);
        });
    }

    #[test]
    fn the_probe_reads_the_convex_parts_of_a_polyhedron() {
        read_box(true, |reader, count| {
            let volume: f32 = (0..count)
                .map(|part| reader.hull(part).unwrap().volume())
                .sum();
            let share = volume / (HALF_SIZE * 2.0).product();
            assert!((0.95..1.1).contains(&share), "{share}");
        });
    }
}
