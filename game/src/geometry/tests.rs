//! The exact methods against brute force, on seeded random shapes.

use super::*;
use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};
use parry3d::{
    query::PointQuery,
    shape::{Ball, Cone, Cuboid, Cylinder, Triangle},
};

/// Points along the capsule's axis, or along a cast, that brute force tries.
const SAMPLES: usize = 400;

struct Random(StdRng);

impl Random {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0.gen_range(low..high)
    }

    fn point(&mut self, size: f32) -> Vec3 {
        Vec3::from_fn(|_, _| self.between(-size, size))
    }

    fn way(&mut self) -> Vec3 {
        self.point(1.0).normalize()
    }

    fn capsule(&mut self) -> Capsule {
        let upright = Vec3::y() * self.between(0.0, 1.5);
        let spine = if self.0.gen() {
            upright
        } else {
            self.point(1.0)
        };
        Capsule::new(spine, self.between(0.05, 0.5))
    }

    /// A piece, and parry's own shape for it.
    fn piece(&mut self) -> (Piece, Box<dyn PointQuery>) {
        let half = self.point(1.0).abs().add_scalar(0.05);
        let corners = [0; 3].map(|_| self.point(1.5));
        let cuboid = Cuboid::new(half.into());
        let [a, b, c] = corners.map(Into::into);
        let cone = Cone::new(half.x, half.y);
        let cylinder = Cylinder::new(half.x, half.y);
        let support = |way: Vec3| Some(way.map(f32::signum).component_mul(&half));
        let start = [Vec3::x(), Vec3::y(), Vec3::z()]
            .map(|axis| (axis * 2.0).add_scalar(-1.0).component_mul(&half));
        let capsule = parry3d::shape::Capsule::new(a, b, half.x / 2.0);
        match self.0.gen_range(0..7) {
            6 => (Piece::Round(Round::Capsule(capsule)), Box::new(capsule)),
            0 => (Piece::Box(half), Box::new(cuboid)),
            1 => (
                Piece::triangle(corners).unwrap(),
                Box::new(Triangle::new(a, b, c)),
            ),
            2 => (
                Piece::Round(Round::Ball(Ball::new(half.x))),
                Box::new(Ball::new(half.x)),
            ),
            3 => (Piece::Round(Round::Cone(cone)), Box::new(cone)),
            4 => (Piece::Round(Round::Cylinder(cylinder)), Box::new(cylinder)),
            _ => (
                Piece::Hull(Hull::grow(start.to_vec(), support).unwrap().into()),
                Box::new(cuboid),
            ),
        }
    }
}

fn for_each_seed(count: u64, case: impl Fn(&mut Random)) {
    for seed in 0..count {
        println!("seed {seed}");
        case(&mut Random(StdRng::seed_from_u64(seed)));
    }
}

fn shares(count: usize) -> impl Iterator<Item = f32> {
    (0..=count).map(move |index| index as f32 / count as f32)
}

/// To the surface, from outside or inside.
fn distance(solid: &dyn PointQuery, point: Vec3) -> f32 {
    (Vec3::from(solid.project_local_point(point.into(), false).point) - point).norm()
}

fn gap(solid: &dyn PointQuery, capsule: Capsule, foot: Vec3, samples: usize) -> f32 {
    let distances = shares(samples).map(|share| distance(solid, foot + capsule.spine * share));
    distances.fold(f32::MAX, f32::min) - capsule.radius
}

#[test]
fn the_gap_to_a_piece_is_the_least_along_the_axis() {
    for_each_seed(3000, |random| {
        let (piece, solid) = random.piece();
        let capsule = random.capsule();
        let foot = random.way() * random.between(2.0, 3.0) - capsule.spine / 2.0;
        let expected = gap(&*solid, capsule, foot, SAMPLES);
        let (found, touch) = piece.nearest(capsule, foot);
        if expected > 0.02 - capsule.radius {
            assert!((found - expected).abs() < 5.0e-4, "{found} for {expected}");
            assert!(distance(&*solid, touch.point) < 1.0e-4);
            let towards = capsule.axis_near(foot, touch.point) - touch.point;
            assert!((towards - touch.normal * towards.norm()).norm() < 0.005);
        }
    });
}

#[test]
fn a_cast_stops_where_small_steps_first_come_within_the_margin() {
    const MARGIN: f32 = 0.01;
    let hits = std::cell::Cell::new(0);
    for_each_seed(600, |random| {
        let (piece, solid) = random.piece();
        let capsule = random.capsule();
        let foot = random.way() * 5.0;
        let heading = (random.point(1.5) - foot).normalize();
        let length = random.between(2.0, 7.0);
        let gap_at = |along: f32, samples| gap(&*solid, capsule, foot + heading * along, samples);
        let stop = piece.cast(capsule, foot, heading, length, MARGIN);
        let free = stop.map_or(length, |(distance, _)| distance);
        assert!(shares(100).all(|share| gap_at(free * share, 40) > MARGIN - 5.0e-4));
        if stop.is_some() {
            assert!((gap_at(free, SAMPLES) - MARGIN).abs() < 5.0e-4);
            hits.set(hits.get() + 1);
        }
    });
    assert!(
        (150..450).contains(&hits.get()),
        "hits and misses are both tried"
    );
}

#[test]
fn culling_spares_most_pieces_that_are_clear_and_none_that_is_in_the_way() {
    let spared = std::cell::Cell::new(0);
    for_each_seed(2000, |random| {
        let (piece, solid) = random.piece();
        let capsule = random.capsule();
        let foot = random.point(2.0);
        let motion = random.point(0.5);
        let margin = random.between(0.0, 0.1);
        if piece.is_beyond(capsule, foot, motion, margin) {
            spared.set(spared.get() + 1);
            for share in shares(10) {
                assert!(gap(&*solid, capsule, foot + motion * share, 20) > margin - 1.0e-4);
            }
        }
    });
    assert!(spared.get() > 400, "{}", spared.get());
}

#[test]
fn a_ray_stops_where_it_first_meets_the_surface() {
    for_each_seed(2000, |random| {
        let (piece, solid) = random.piece();
        let from = random.way() * 4.0;
        let heading = (random.point(1.0) - from).normalize();
        // Steps as long as the distance to the surface never pass it.
        let march = |along: f32, _| (along + distance(&*solid, from + heading * along)).min(8.0);
        let marched = (0..SAMPLES).fold(0.0, march);
        match piece.ray(from, heading, 8.0) {
            Some((along, _)) => {
                assert!(distance(&*solid, from + heading * along) < 0.002);
                assert!(
                    along < marched + 0.002 || distance(&*solid, from + heading * marched) > 1.0e-5
                );
            }
            None => assert!(marched == 8.0 || distance(&*solid, from + heading * marched) > 1.0e-5),
        }
    });
}

#[test]
fn clipping_and_moving_planes_give_the_closest_motion_that_is_free() {
    for_each_seed(500, |random| {
        let motion = random.point(1.0);
        let count = random.0.gen_range(1..5);
        let normals: Vec<_> = (0..count).map(|_| random.way()).collect();
        let still: Vec<_> = normals
            .iter()
            .map(|&normal| Plane {
                normal,
                advance: 0.0,
            })
            .collect();
        // Planes less than 140° apart, which leave a near way out.
        let moving: Vec<_> = (0..count)
            .map(|_| Plane {
                normal: (random.way() + Vec3::y() * 1.07).normalize(),
                advance: random.between(-0.5, 0.5),
            })
            .collect();
        for (planes, found) in [
            (&still, clip(motion, &normals)),
            (&moving, solve_planes(motion, &moving).unwrap()),
        ] {
            let is_free = |way: &Vec3, slack: f32| {
                planes
                    .iter()
                    .all(|p| way.dot(&p.normal) >= p.advance - slack)
            };
            assert!(is_free(&found, 0.005));
            let others =
                (0..2000).map(|index| found + random.point(if index % 2 == 0 { 0.1 } else { 1.0 }));
            for other in others.filter(|other| is_free(other, 0.0)) {
                assert!((other - motion).norm() > (found - motion).norm() - 0.01);
            }
        }
    });
}

#[test]
fn planes_that_close_in_on_each_other_leave_no_way_out() {
    let planes =
        [(Vec3::y(), 0.1), (-Vec3::y(), 0.0)].map(|(normal, advance)| Plane { normal, advance });
    assert_eq!(solve_planes(Vec3::zeros(), &planes), None);
}

#[test]
fn the_shortest_turn_arrives_even_between_opposites() {
    for_each_seed(500, |random| {
        let from = random.way();
        let near = (random.point(0.01) - from).normalize();
        for to in [random.way(), from, -from, near] {
            let turn = shortest_turn(from, to, from.cross(&random.way()));
            assert!((turn * from - to).norm() < 1.0e-4);
            assert!(turn.angle() < from.angle(&to) + 0.04);
        }
    });
}

#[test]
fn a_fit_gives_back_the_capsule_that_it_was_made_of() {
    for_each_seed(200, |random| {
        let up = random.way();
        let (foot, capsule) = random.capsule().foot_down(random.point(2.0), up);
        let (found_foot, found) = Fit::of(foot, capsule, up, false).shape(up);
        assert!((found_foot - foot).norm() + (found.spine - capsule.spine).norm() < 1.0e-5);
    });
}

#[test]
fn the_gap_to_a_row_is_that_of_the_nearest_capsule_in_it() {
    for_each_seed(500, |random| {
        let (piece, solid) = random.piece();
        let lowest = random.capsule();
        let row = Capsule {
            stack: Vec3::y() * random.between(0.1, 1.5),
            ..lowest
        };
        let foot = random.way() * random.between(2.5, 3.5) - row.middle();
        let gaps = shares(80).map(|share| gap(&*solid, lowest, foot + row.stack * share, 80));
        let expected = gaps.fold(f32::MAX, f32::min);
        let (found, _) = piece.nearest(row, foot);
        if expected > 0.0 {
            assert!((found - expected).abs() < 2.0e-3, "{found} for {expected}");
        }
    });
}

/// A leg that zigzags downwards, and the knee that it is told of.
fn leg(random: &mut Random) -> (Chain, Knee) {
    let bones = random.0.gen_range(2..=MAX_BONES);
    let joints = (0..=bones).map(|joint| {
        let out = random.between(0.05, 0.15);
        let out = if joint % bones == 0 { 0.0 } else { out };
        glam(Vec3::new(
            0.0,
            -0.3 * joint as f32,
            if joint % 2 == 1 { out } else { -out },
        ))
    });
    (
        Chain::new(joints),
        Knee {
            joint: 1,
            bias: Default::default(),
        },
    )
}

#[test]
fn a_leg_reaches_with_its_bones_whole_and_each_joint_on_its_own_side() {
    for_each_seed(2000, |random| {
        let (before, knee) = leg(random);
        let way = (Vec3::new(0.0, -1.0, 0.0) + random.point(0.3)).normalize();
        let target = glam(way) * before.span().length() * random.between(0.7, 1.0);
        let mut after = before.clone();
        after.reach(target, knee, 0.0);
        assert!(after.ankle().distance(target) < 1.0e-3);
        let bones = |chain: &Chain| -> Vec<_> {
            chain
                .joints
                .windows(2)
                .map(|ends| ends[1] - ends[0])
                .collect()
        };
        for ((was, is), turn) in bones(&before)
            .into_iter()
            .zip(bones(&after))
            .zip(after.turns)
        {
            assert!((turn * was).distance(is) < 1.0e-4);
        }
        let bends = |chain: &Chain| -> Vec<_> {
            bones(chain)
                .windows(2)
                .map(|pair| pair[0].cross(pair[1]).x > 0.0)
                .collect()
        };
        assert_eq!(bends(&before), bends(&after));
    });
}

#[test]
fn a_leg_that_cannot_reach_points_at_the_target_and_stays_bent() {
    for_each_seed(500, |random| {
        let (mut chain, knee) = leg(random);
        let target = glam(random.point(0.5) - Vec3::y() * 5.0);
        chain.reach(target, knee, 0.0);
        assert!(chain.span().angle_between(target) < 2.0e-3);
        assert!(chain.span().length() < chain.length());
    });
}

#[test]
fn a_straight_leg_bends_the_way_that_its_knee_points() {
    let down = |metres: f32| glam(-Vec3::y() * metres);
    let mut chain = Chain::new([0.0, 0.5, 1.0].map(down));
    chain.reach(
        down(0.8),
        Knee {
            joint: 1,
            bias: glam(Vec3::z() * 0.08),
        },
        0.0,
    );
    assert!(chain.joints[1].distance(down(0.4) + glam(Vec3::z() * 0.3)) < 1.0e-4);
}
