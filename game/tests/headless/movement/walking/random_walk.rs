//! Seeded random input over seeded random geometry.

use crate::lab::*;
use fyrox::{
    core::rand::{rngs::StdRng, Rng, SeedableRng},
    resource::model::ModelResourceExtension,
};
use std::collections::BTreeMap;

/// Whether there is a walkable face that a step from `foot` could reach: near it, and no more than
/// a step below.
fn has_floor_near(blocks: &[Block], feet: Vec3) -> bool {
    let is_free = |point: Vec3| blocks.iter().all(|block| block.distance(point) > 0.0);
    blocks.iter().any(|block| {
        let faces = [Vec3::x(), Vec3::y(), Vec3::z()]
            .into_iter()
            .flat_map(|axis| [axis, -axis]);
        let mut walkable =
            faces.filter(|face| (block.pose.rotation * face).y > 40.2f32.to_radians().cos());
        walkable.any(|face| {
            (0..17).any(|way| {
                let around = feet + heading(way as f32 * 22.5) * if way == 16 { 0.0 } else { 0.35 };
                let local = block.pose.inverse_transform_point(&around.into()).coords;
                let on_box = local.sup(&-block.half).inf(&block.half);
                let on_face = on_box - face * on_box.dot(&face)
                    + face.component_mul(&block.half)
                    + face * 0.001;
                let point = block.pose.transform_point(&on_face.into()).coords;
                (point - feet).xz().norm() < 0.7
                    && (point.y - feet.y).abs() < 0.45
                    && is_free(point)
            })
        })
    })
}

/// A character that walks about an arena of these `blocks` for 20 s. Returns its share of full speed.
fn wander(lab: &mut Lab, blocks: &[Block], random: &mut StdRng) -> f32 {
    let setting = lab.setting;
    lab.spawn(Vec3::zeros());
    let (speed, radius) = (random.gen_range(1.5..9.0), random.gen_range(0.15..0.31));
    lab.collider(lab.capsule).set_shape(ColliderShape::capsule(
        v(0.0, radius, 0.0),
        v(0.0, 1.5, 0.0),
        radius,
    ));
    *lab.movement().move_speed = speed;
    let mut before = lab.tick();
    let (mut slid, mut distance, mut last_floor) = (false, 0.0, 0.0f32);
    for _ in 0..(20.0 * setting.hertz) as usize {
        if random.gen_bool(1.5 / f64::from(setting.hertz)) {
            lab.movement()
                .set_move_direction(heading(random.gen_range(0.0..360.0)));
        }
        if random.gen_bool(0.3 / f64::from(setting.hertz)) {
            lab.movement().jump();
        }
        // The lab itself asserts that the body is finite and inside nothing.
        let now = lab.tick();
        let (place, step) = (now.position, now.position - before.position);
        assert!(
            place.y > -0.01 && place.xz().amax() < 7.0,
            "out of the arena: {now:?}"
        );
        let walking = now.state == GroundState::Walkable && before.state == GroundState::Walkable;
        // Only gravity, on a steep face, may add speed.
        slid = now.state == GroundState::Steep || slid && !walking;
        if !slid {
            let what = format!("the speed from {before:?} to {now:?}");
            expect(
                &what,
                step.xz().norm(),
                ..speed * 1.02 / setting.hertz + 0.001,
            );
        }
        if !walking || step.y > 0.0 && has_floor_near(blocks, place) {
            last_floor = place.y;
        }
        last_floor = last_floor.min(place.y);
        expect(
            &format!("the climb with no floor near, at {now:?},"),
            place.y - last_floor,
            ..0.1,
        );
        distance += step.xz().norm() / (20.0 * speed);
        before = now;
    }
    distance
}

#[test]
fn a_random_walk_stays_sane() {
    let shares = for_each_seed(60, &[852], |seed| {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut lab = Lab::new(Setting {
            hertz: rate_for(seed),
            made: Made::SOLID[seed as usize % 2],
            ..Default::default()
        });
        let blocks = arena(random);
        lab.blocks(&blocks);
        wander(&mut lab, &blocks, random)
    });
    let mean = shares.iter().sum::<f32>() / shares.len() as f32;
    expect("the mean share of full speed", mean, 0.45..);
}

#[test]
fn a_random_walk_among_polyhedra_stays_sane() {
    /// The engine takes a second to bake each polyhedron, so one arena serves this many walks.
    const WALKS: u64 = 100;
    let build = |number: u64| {
        let (mut lab, blocks) = (Lab::default(), arena(&mut StdRng::seed_from_u64(number)));
        let (boxes, polyhedra) = blocks.split_at(blocks.len() - 10);
        lab.blocks(boxes);
        lab.setting.made = Made::Polyhedra;
        lab.blocks(polyhedra);
        (lab, blocks)
    };
    let mut arenas = BTreeMap::new();
    for_each_seed(10, &[2515, 2586, 3712, 3714], |seed| {
        let number = seed / WALKS;
        let (lab, blocks) = arenas.entry(number).or_insert_with(|| build(number));
        let last = lab.body;
        if last.is_some() {
            lab.graph().remove_node(last);
        }
        lab.setting.hertz = rate_for(seed);
        wander(lab, blocks, &mut StdRng::seed_from_u64(seed))
    });
}

#[test]
fn an_animated_character_on_a_random_walk_stays_out_of_solids() {
    let player = Lab::default().load("player.rgs");
    for_each_seed(10, &[], |seed| {
        let mut random = StdRng::seed_from_u64(seed);
        let mut lab = Lab::default();
        lab.blocks(&arena(&mut random));
        player.instantiate(&mut lab.engine.scenes[lab.scene]);
        lab.watch_first_character();
        for _ in 0..40 {
            lab.movement().set_crouching(random.gen_bool(0.25));
            lab.movement().set_sprinting(random.gen_bool(0.3));
            if random.gen_bool(0.4) {
                lab.movement().jump();
            }
            let pace = f32::from(random.gen_bool(0.85));
            let leg = lab.walk(heading(random.gen_range(0.0..360.0)) * pace, 0.6);
            expect("the top speed", leg.top_level_speed(), ..8.0);
        }
    });
}

#[test]
fn a_random_walk_over_mountains_climbs_only_what_is_walkable() {
    for_each_seed(10, &[], |seed| {
        let mut random = StdRng::seed_from_u64(seed);
        let [a, b] = [0; 2].map(|_| random.gen_range(0.3..0.6));
        let height =
            |x: f32, z: f32| 3.0 * (a * x).sin() * (b * z).sin() + 0.3 * (x + 0.7 * z).sin();
        // Of the terrain's facet there: each half-metre cell is two triangles.
        let slope = |place: Vec3| {
            let cell = place.xz().map(|along| (along * 2.0).floor() / 2.0);
            let is_far_half = (place.xz() - cell).sum() > 0.5;
            let (corner, side) = if is_far_half {
                (cell.add_scalar(0.5), -0.5)
            } else {
                (cell, 0.5)
            };
            let rise = |x: f32, z: f32| {
                (height(corner.x + x, corner.y + z) - height(corner.x, corner.y)) / 0.5
            };
            rise(side, 0.0).hypot(rise(0.0, side)).atan().to_degrees()
        };
        let mut lab = Lab::new(Setting {
            hertz: rate_for(seed),
            ..Default::default()
        });
        lab.terrain(height);
        lab.stand_at(v(0.0, 0.3, 0.0));
        for _ in 0..30 {
            let home = -lab.position().xz() / 20.0;
            let leg = lab.walk(
                heading(random.gen_range(0.0..360.0)) + v(home.x, 0.0, home.y),
                1.0,
            );
            for (sample, step) in leg.samples.iter().zip(leg.steps()) {
                let place = sample.position;
                expect(
                    "the height over the ground",
                    place.y - height(place.x, place.z),
                    -0.06..,
                );
                // A tick that lands began as a slide or a fall.
                let walked = sample.state == GroundState::Walkable && sample.events.is_empty();
                if walked && step.y > 0.001 {
                    expect("the speed", step.xz().norm() / leg.dt, ..1.02 * SPEED);
                    // A step can cross a short steep stretch, from or to walkable ground.
                    let around = (0..32).map(|i| {
                        slope(place + heading(i as f32 * 22.5) * 0.25 * (1 + i / 16) as f32)
                    });
                    expect(
                        &format!("the slope climbed at {place:?}"),
                        around.fold(slope(place), f32::min),
                        ..40.2,
                    );
                }
            }
        }
    });
}
