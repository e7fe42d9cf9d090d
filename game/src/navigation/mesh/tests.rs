use super::*;
use crate::navigation::{Abilities, LinkKind};

pub fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

pub fn upright() -> Axes {
    Axes::new(Vec3::y())
}

/// Plain data for a mesh.
#[derive(Clone, Default)]
pub struct Floors {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub links: Vec<Link>,
    pub inset: f32,
}

impl Floors {
    /// Adds a floor of `side` by `side` cells of 1 m, with two triangles on each that is open.
    pub fn grid(mut self, corner: Vec3, side: u32, is_open: impl Fn(u32, u32) -> bool) -> Self {
        let first = self.vertices.len() as u32;
        for (x, z) in (0..=side).flat_map(|x| (0..=side).map(move |z| (x, z))) {
            self.vertices.push(corner + v(x as f32, 0.0, z as f32));
            if x < side && z < side && is_open(x, z) {
                let a = first + x * (side + 1) + z;
                self.triangles
                    .extend([[a, a + 1, a + side + 2], [a, a + side + 2, a + side + 1]]);
            }
        }
        self
    }

    pub fn link(mut self, start: Vec3, end: Vec3) -> Self {
        self.links.push(Link {
            kind: LinkKind::Drop,
            start,
            end,
            drop: (start.y - end.y).max(0.0),
            cost: (end - start).norm(),
            ..Default::default()
        });
        self
    }

    pub fn build(self) -> NavigationMesh {
        NavigationMesh::new(
            self.vertices,
            self.triangles,
            &self.links,
            Vec3::y(),
            self.inset,
        )
    }
}

pub fn dropping(max_drop: f32) -> Abilities {
    Abilities {
        max_drop,
        ..Default::default()
    }
}

#[test]
fn a_point_stands_for_the_floor_under_it() {
    let floors = Floors::default().grid(Vec3::zeros(), 8, |_, _| true);
    let mesh = floors.grid(v(0.0, 3.0, 0.0), 4, |_, _| true).build();
    let floor_of = |point| mesh.locate(point, &upright()).unwrap().point;
    for (height, floor) in [(-1.0, 0.0), (1.6, 0.0), (2.2, 0.0), (2.8, 3.0), (9.0, 3.0)] {
        assert!(
            (floor_of(v(2.2, height, 1.3)) - v(2.2, floor, 1.3)).norm() < 1.0e-4,
            "{height}"
        );
    }
    assert_eq!(floor_of(v(4.3, 3.0, 2.0)).y, 3.0, "on the rim");
    assert_eq!(floor_of(v(4.3, 1.5, 2.0)).y, 0.0, "half way up");
    assert_eq!(mesh.locate(Vec3::repeat(f32::NAN), &upright()), None);
}

#[test]
fn a_point_far_to_the_side_looks_at_few_triangles() {
    let mesh = Floors::default()
        .grid(Vec3::zeros(), 100, |_, _| true)
        .build();
    let mut offered = 0;
    let mut count = |_| {
        offered += 1;
        true
    };
    let spot = mesh.locate_among(
        v(-40.0, 5.0, 50.5),
        &upright(),
        f32::MAX,
        &|_| true,
        &mut count,
    );
    assert!((spot.unwrap().point - v(0.0, 0.0, 50.5)).norm() < 1.0e-3);
    assert!(offered < 10, "{offered}");
}

#[test]
fn a_line_ends_at_the_border_and_not_when_it_runs_along_one_or_through_vertices() {
    let mesh = Floors::default()
        .grid(Vec3::zeros(), 8, |x, z| (x, z) != (5, 2))
        .build();
    let share = |from, to| {
        mesh.trace(mesh.locate(from, &upright()).unwrap(), to, &upright())
            .share
    };
    assert!((share(v(1.0, 0.0, 2.5), v(9.0, 0.0, 2.5)) - 0.5).abs() < 0.001);
    assert_eq!(share(Vec3::zeros(), v(8.0, 0.0, 8.0)), 1.0);
    assert_eq!(share(Vec3::zeros(), v(0.0, 0.0, 8.0)), 1.0);
    assert_eq!(share(v(2.0, 0.0, 7.0), v(2.0, 0.0, 1.0)), 1.0);
    assert_eq!(share(v(2.0, 0.0, 7.0), v(2.0, 0.0, 7.0)), 1.0);
}

#[test]
fn islands_are_reached_only_by_the_links_that_a_character_takes() {
    let floors = Floors::default().grid(v(0.0, 2.0, 0.0), 2, |_, _| true);
    let floors = floors.grid(v(3.0, 0.0, 0.0), 2, |_, _| true);
    let mesh = floors.link(v(1.9, 2.0, 1.0), v(3.5, 0.0, 1.0)).build();
    let reach = &mut Reach::default();
    assert!(reach.flood(&mesh, 0, 1, &dropping(3.0)));
    assert!(!reach.flood(&mesh, 0, 1, &dropping(1.0)));
    assert!(!reach.flood(&mesh, 1, 0, &dropping(3.0)));
}

#[test]
fn triangles_that_are_not_sound_are_left_out() {
    let mut floors = Floors::default().grid(Vec3::zeros(), 1, |_, _| true);
    floors.vertices.push(Vec3::repeat(f32::NAN));
    floors.triangles.extend([[0, 1, 4], [0, 1, 99], [2, 2, 3]]);
    assert_eq!(floors.build().triangles.len(), 2);
    assert_eq!(
        Floors::default().build().locate(Vec3::zeros(), &upright()),
        None
    );
}
