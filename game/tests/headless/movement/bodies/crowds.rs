//! Many characters in each other's way.

use crate::lab::*;
use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};

/// Metres from the middle of a wall to either face.
const WALL: f32 = 0.1;

struct Crowd {
    lab: Lab,
    walls: Vec<Block>,
    /// Those of the ground.
    heights: std::ops::Range<f32>,
    /// Each body, and whether it goes towards +Z or -Z.
    walkers: Vec<(Handle<Node>, f32)>,
}

impl Crowd {
    /// Some seeds have another tick rate, or a level of meshes.
    fn new(seed: u64) -> Self {
        Self::in_setting(Setting {
            hertz: [60.0, 30.0, 60.0, 144.0][seed as usize % 4],
            made: Made::SOLID[seed as usize / 2 % 2],
            ..Default::default()
        })
    }

    fn in_setting(setting: Setting) -> Self {
        Self {
            lab: Lab::new(setting),
            walls: Vec::new(),
            heights: -0.01..0.03,
            walkers: Vec::new(),
        }
    }

    /// A floor, and two walls that leave `width` between them for `depth` either side of z = 0.
    fn with_passage(mut self, width: f32, depth: f32) -> Self {
        self.lab.floor();
        self.walls = vec![
            Block::between(v(-20.0, 0.0, -depth), v(-width / 2.0, 3.0, depth)),
            Block::between(v(width / 2.0, 0.0, -depth), v(20.0, 3.0, depth)),
        ];
        self.lab.blocks(&self.walls);
        self
    }

    /// Scatters walkers over an area that lies before z = 0 as they go.
    fn scatter(&mut self, seed: u64, count: usize, ways: &[f32], [width, depth]: [f32; 2]) {
        let random = &mut StdRng::seed_from_u64(seed);
        while self.walkers.len() < count {
            let way = ways[self.walkers.len() % ways.len()];
            let x = random.gen_range(-0.5..0.5) * (width - 2.2 * RADIUS);
            let place = v(x, 0.0, -way * (1.0 + random.gen_range(0.0..depth)));
            if self
                .places()
                .iter()
                .all(|other| (other - place).norm() > 2.2 * RADIUS)
            {
                self.walkers.push((self.lab.spawn(place), way));
            }
        }
    }

    fn places(&self) -> Vec<Vec3> {
        self.walkers
            .iter()
            .map(|(body, _)| self.lab.place_of(*body))
            .collect()
    }

    fn set_speed(&mut self, speed: f32) {
        for (body, _) in &self.walkers {
            *self.lab.script::<SlopeMovement>(*body).move_speed = speed;
        }
    }

    fn least_distance(&self) -> f32 {
        let places = self.places();
        let pairs = (0..places.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs
            .map(|(a, b)| (places[a] - places[b]).norm())
            .fold(f32::MAX, f32::min)
    }

    /// Checks that all end the tick on the floor and out of the walls.
    fn tick(&mut self) {
        self.lab.run_engine(1);
        for place in self.places() {
            expect(
                &format!("the height at {place:?}"),
                place.y,
                self.heights.clone(),
            );
            for wall in &self.walls {
                let gap = wall.distance(place + Vec3::y()) - RADIUS;
                expect(&format!("the gap to a wall at {place:?}"), gap, -0.005..);
            }
        }
    }

    /// Steers each by its place and its way until all are `beyond` z = 0. Returns the seconds taken.
    fn cross(&mut self, beyond: f32, steer: impl Fn(Vec3, f32) -> Vec3) -> f32 {
        for tick in 0..(40.0 * self.lab.setting.hertz) as usize {
            let mut is_over = true;
            for (place, (body, way)) in self.places().into_iter().zip(self.walkers.clone()) {
                let is_far = place.z * way > 30.0;
                let wanted = self.lab.setting.turn * steer(place, way).normalize();
                let movement = self.lab.script::<SlopeMovement>(body);
                movement.set_move_direction(wanted);
                if is_far {
                    // Out of everyone's way, rather than off the floor's end.
                    movement.set_move_direction(Vec3::zeros());
                }
                is_over &= place.z * way > beyond;
            }
            if is_over {
                return tick as f32 / self.lab.setting.hertz;
            }
            self.tick();
            expect(
                "the least distance",
                self.least_distance(),
                2.0 * RADIUS - VISIBLY_INSIDE..,
            );
        }
        let mut left = self.places();
        left.retain(|place| place.z.abs() < beyond);
        panic!("jammed: {left:.2?}");
    }
}

/// To the very middle of the door, and then away from it.
fn through_the_door(place: Vec3, way: f32) -> Vec3 {
    match place.z * way {
        ..0.0 => -v(place.x, 0.0, place.z),
        ..2.0 => Vec3::z() * way,
        _ => v(place.x, 0.0, 20.0 * way),
    }
}

fn straight_on(_: Vec3, way: f32) -> Vec3 {
    Vec3::z() * way
}

#[test]
fn twenty_five_random_walkers_all_get_through_a_door() {
    let times = for_each_seed(12, &[], |seed| {
        let width = [0.9, 0.9, 1.0, 1.25, 0.9, 1.6][seed as usize % 6];
        let mut crowd = Crowd::new(seed).with_passage(width, WALL);
        crowd.scatter(seed, 25, &[1.0], [8.0, 6.0]);
        let time = crowd.cross(0.5, through_the_door);
        expect("the time", time, ..12.0);
        time
    });
    println!("{times:.1?}");
}

#[test]
fn so_do_random_strollers_and_two_crowds_that_meet_in_the_door() {
    let times = for_each_seed(6, &[], |seed| {
        let mut crowd = Crowd::new(seed).with_passage(0.9, WALL);
        let (ways, speed): (&[f32], _) = match seed % 3 {
            0 => (&[1.0], 1.4),
            _ => (&[1.0, -1.0], SPEED),
        };
        crowd.scatter(seed, 25, ways, [8.0, 6.0]);
        crowd.set_speed(speed);
        let time = crowd.cross(0.5, through_the_door);
        expect("the time", time, ..30.0);
        time
    });
    println!("{times:.1?}");
}

#[test]
fn a_door_is_no_harder_at_any_size_or_under_any_gravity() {
    sweep_worlds(&[Made::Boxes], |setting| {
        let mut crowd = Crowd::in_setting(setting).with_passage(0.9, WALL);
        crowd.scatter(1, 12, &[1.0], [6.0, 4.0]);
        expect("the time", crowd.cross(0.5, through_the_door), ..7.0);
    });
}

#[test]
fn a_random_crowd_on_a_slope_or_stairs_pushes_nobody_into_a_wall() {
    for_each_seed(6, &[], |seed| {
        let mut crowd = Crowd::new(seed);
        let profile = [ramp(25.0, 6.0), stairs(0.15, 0.3, 20)][seed as usize % 3 / 2].clone();
        crowd.lab.ground(
            &profile
                .iter()
                .map(|(z, y)| (z - 5.0, *y))
                .collect::<Vec<_>>(),
        );
        let walls = [-1.0, 1.0].map(|side| {
            Block::between(
                v(side * 5.45 - 5.0, 0.0, -WALL),
                v(side * 5.45 + 5.0, 9.0, WALL),
            )
        });
        crowd.lab.blocks(&walls);
        (crowd.walls, crowd.heights) = (walls.into(), -0.01..3.1);
        let way = [1.0, -1.0][seed as usize % 2];
        for index in 0..15 {
            let place = v(
                (index % 5) as f32 * 0.9 - 1.7,
                1.5 - 1.5 * way,
                -way * (3.5 + (index / 5) as f32),
            );
            crowd.walkers.push((crowd.lab.spawn(place), way));
        }
        expect("the time", crowd.cross(0.5, through_the_door), ..9.0);
    });
}

#[test]
fn animated_walkers_get_through_a_door_too() {
    let mut crowd = Crowd::new(0).with_passage(0.9, WALL);
    for index in 0..12 {
        let place = v((index % 4) as f32 - 1.5, 0.0, -2.0 - (index / 4) as f32);
        crowd
            .walkers
            .push((OWN.enter(&mut crowd.lab, place, "run"), 1.0));
    }
    for _ in 0..8 * 60 {
        for (place, (body, way)) in crowd.places().into_iter().zip(crowd.walkers.clone()) {
            let wanted = through_the_door(place, way).normalize() * f32::from(place.z < 20.0);
            crowd
                .lab
                .script::<SlopeMovement>(body)
                .set_move_direction(wanted);
        }
        crowd.lab.tick();
    }
    for place in crowd.places() {
        expect("the way past the door", place.z, 1.0..);
    }
}

#[test]
fn two_random_streams_pass_in_a_corridor() {
    let times = for_each_seed(10, &[], |seed| {
        let width = [1.3, 1.5, 1.8, 2.0, 3.0][seed as usize % 5];
        let mut crowd = Crowd::new(seed).with_passage(width, 32.0);
        crowd.scatter(seed, 20, &[1.0, -1.0], [width, 16.0 / width]);
        let time = crowd.cross(14.0, straight_on);
        expect("the time", time, ..15.0);
        time
    });
    println!("{times:.1?}");
}

#[test]
fn two_random_streams_pass_on_a_bridge_and_nobody_falls() {
    let times = for_each_seed(10, &[54, 99], |seed| {
        let width = [1.2, 1.5, 2.0, 2.5, 1.0][seed as usize % 5];
        let mut crowd = Crowd::new(seed);
        crowd
            .lab
            .block(v(-width / 2.0, -1.0, -40.0), v(width / 2.0, 0.0, 40.0));
        crowd.scatter(seed, 12, &[1.0, -1.0], [width + RADIUS, 12.0 / width]);
        let time = crowd.cross(13.0, straight_on);
        expect("the time", time, ..10.0);
        time
    });
    println!("{times:.1?}");
}

#[test]
fn a_random_crowd_funnels_onto_a_plank_and_nobody_falls() {
    for_each_seed(6, &[21, 24, 27, 36, 69, 98], |seed| {
        let mut crowd = Crowd::new(seed);
        crowd.lab.block(v(-9.0, -1.0, -9.0), v(9.0, 0.0, 0.3));
        crowd.lab.block(v(-0.4, -1.0, 0.3), v(0.4, 0.0, 40.0));
        crowd.scatter(seed, 20, &[1.0], [8.0, 5.0]);
        let along_the_plank = |place: Vec3, _| match place.z < 0.3 && place.x.abs() > 0.3 {
            true => v(-place.x, 0.0, 0.35 - place.z),
            false => v(-place.x, 0.0, 1.0),
        };
        expect("the time", crowd.cross(2.0, along_the_plank), ..12.0);
    });
}

#[test]
fn one_that_brushes_past_another_stays_on_the_ledge_unless_it_heads_off_it() {
    for (way, falls) in [(heading(0.0), false), (heading(20.0), true)] {
        let mut lab = Lab::default();
        lab.block(v(-3.0, -1.0, -9.0), v(0.0, 0.0, 9.0));
        let bystander = lab.stand_at(v(-0.25, 0.0, 0.0));
        lab.stand_at(v(-0.2, 0.0, -1.0));
        let lowest = lab.walk(way, 2.0).lowest();
        assert_eq!(lowest < -0.5, falls, "{lowest}");
        expect(
            "the bystander's move",
            (lab.place_of(bystander) - v(-0.25, 0.01, 0.0)).norm(),
            ..0.002,
        );
    }
}

#[test]
fn a_crowd_does_not_move_one_who_stands_at_a_wall() {
    let mut crowd = Crowd::new(0).with_passage(0.0, WALL);
    let spot = v(0.0, 0.01, -WALL - RADIUS - 0.01);
    let victim = crowd.lab.stand_at(spot);
    crowd.scatter(0, 15, &[1.0], [6.0, 4.0]);
    let mut shuffled = 0.0;
    for tick in 0..5 * 60 {
        let before = crowd.places();
        for (place, (body, _)) in before.iter().zip(crowd.walkers.clone()) {
            let movement = crowd.lab.script::<SlopeMovement>(body);
            movement.set_move_direction((spot - place).normalize());
        }
        crowd.tick();
        expect(
            "the victim's move",
            (crowd.lab.place_of(victim) - spot).norm(),
            ..0.002,
        );
        shuffled += furthest(&before, &crowd.places()) * f32::from(tick >= 4 * 60);
    }
    expect("the shuffling in the last second", shuffled, ..0.3);
}

#[test]
fn characters_that_spawn_on_one_spot_part_on_the_floor() {
    let cases = [(2, 1.0), (10, 1.5), (30, 3.0)];
    for (seed, (count, seconds)) in (0..4).flat_map(|seed| cases.map(|case| (seed, case))) {
        // In the open, or with a wall at their backs.
        let mut crowd = Crowd::new(seed).with_passage(0.0, WALL);
        let spot = v(0.0, 0.0, if seed % 2 == 0 { -8.0 } else { -0.45 });
        crowd.walkers = (0..count).map(|_| (crowd.lab.spawn(spot), 1.0)).collect();
        for _ in 0..(seconds * crowd.lab.setting.hertz) as usize {
            crowd.tick();
        }
        expect(
            &format!("the least distance among {count}"),
            crowd.least_distance(),
            2.0 * RADIUS..,
        );
        let parted = crowd.places();
        for place in &parted {
            expect(
                "the way gone",
                (place - spot).norm(),
                ..0.7 * (count as f32).sqrt(),
            );
        }
        (0..30).for_each(|_| crowd.tick());
        expect(
            "the move since",
            furthest(&parted, &crowd.places()),
            ..0.002,
        );
    }
}

#[test]
fn they_part_without_falling_off_a_ledge() {
    let mut crowd = Crowd::new(0);
    crowd.lab.block(v(-9.0, -1.0, -9.0), v(0.3, 0.0, 0.3));
    crowd.walkers = (0..10)
        .map(|_| (crowd.lab.spawn(Vec3::zeros()), 1.0))
        .collect();
    (0..180).for_each(|_| crowd.tick());
    expect("the least distance", crowd.least_distance(), 2.0 * RADIUS..);
}

#[test]
fn animated_characters_that_spawn_one_after_another_on_one_spot_part_too() {
    let mut crowd = Crowd::new(0);
    crowd.lab.floor();
    for _ in 0..6 {
        crowd
            .walkers
            .push((OWN.enter(&mut crowd.lab, Vec3::zeros(), "idle"), 1.0));
        (0..5).for_each(|_| crowd.tick());
    }
    (0..90).for_each(|_| crowd.tick());
    for (body, _) in &crowd.walkers {
        expect(
            "the gap",
            crowd.lab.gaps_of(crowd.lab.collider_of(*body)).any,
            0.0..,
        );
    }
    expect("the height", crowd.lab.capsule_span().1, 1.7..1.9);
}
