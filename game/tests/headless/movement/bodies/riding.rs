//! Lifts, ferries and turntables, moved in each way that the engine allows.

use crate::lab::*;
use fyrox::{
    core::{
        math::curve::{Curve, CurveKey, CurveKeyKind},
        reflect::prelude::*,
        type_traits::prelude::*,
        visitor::prelude::*,
    },
    generic_animation::{
        container::{TrackDataContainer, TrackValueKind},
        track::{Track, TrackBinding},
        value::ValueBinding,
    },
    plugin::error::GameResult,
    scene::animation::{Animation, AnimationContainer, AnimationPlayerBuilder},
    script::{ScriptContext, ScriptTrait},
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum By {
    Velocity,
    NextPosition,
    Transform,
    StaticTransform,
}

const WAYS: [By; 4] = [
    By::Velocity,
    By::NextPosition,
    By::Transform,
    By::StaticTransform,
];

struct Deck {
    lab: Lab,
    deck: Handle<Node>,
    by: By,
    velocity: Vec3,
}

impl Deck {
    fn new(setting: Setting, by: By) -> Self {
        println!("moved by {by:?}");
        let mut lab = Lab::new(setting);
        let kind = match by {
            By::Velocity => RigidBodyType::KinematicVelocityBased,
            By::StaticTransform => RigidBodyType::Static,
            _ => RigidBodyType::KinematicPositionBased,
        };
        let deck = lab.add_body(
            kind,
            ColliderShape::cuboid(4.0, 0.2, 4.0),
            v(0.0, -0.2, 0.0),
            1.0,
        );
        lab.stand_at(v(2.0, 0.0, 0.0));
        Self {
            lab,
            deck,
            by,
            velocity: Vec3::zeros(),
        }
    }

    /// Where the character is in the deck's own space.
    fn spot(&self) -> Vec3 {
        let turn = self
            .lab
            .node(self.deck)
            .local_transform()
            .rotation()
            .inverse();
        turn * (self.lab.position() - self.lab.place_of(self.deck))
    }

    fn run(&mut self, velocity: Vec3, spin: f32, seconds: f32) -> Recording {
        let (deck, by, dt) = (self.deck, self.by, 1.0 / self.lab.setting.hertz);
        let change = velocity - std::mem::replace(&mut self.velocity, velocity);
        if by == By::NextPosition {
            // The engine shows nobody where a body has been sent.
            self.lab.unforeseen += change.norm() * dt;
        }
        self.lab.run_with(seconds, |lab, _| {
            let body = lab.rigid_body(deck);
            let position = **body.local_transform().position() + velocity * dt;
            let rotation = UnitQuaternion::from_scaled_axis(Vec3::y() * spin * dt)
                * **body.local_transform().rotation();
            match by {
                By::Velocity => {
                    body.set_lin_vel(velocity);
                    body.set_ang_vel(Vec3::y() * spin);
                }
                By::NextPosition => body
                    .set_next_kinematic_position(Isometry3::from_parts(position.into(), rotation)),
                _ => {
                    body.local_transform_mut()
                        .set_position(position)
                        .set_rotation(rotation);
                }
            }
        })
    }
}

fn on_each_deck(case: impl Fn(&mut Deck)) {
    sweep(&[Made::Boxes], |setting| {
        WAYS.into_iter()
            .for_each(|by| case(&mut Deck::new(setting, by)))
    });
}

#[test]
fn lifts_and_turntables_carry_without_slipping() {
    for (velocity, spin) in [
        (v(0.0, -3.0, 0.0), 0.0),
        (v(2.0, 1.0, 0.0), 0.0),
        (v(0.0, 6.0, -5.0), 0.0),
        (Vec3::zeros(), 1.0),
        (v(1.0, 0.5, 0.0), -2.0),
    ] {
        println!("at {velocity:?} m/s and {spin} rad/s");
        on_each_deck(|deck| {
            let spot = deck.spot();
            for _ in 0..8 {
                deck.run(velocity, spin, 0.5).stays_grounded();
                let near = deck.lab.setting.origin == Vec3::zeros();
                expect(
                    "the slip",
                    (deck.spot() - spot).norm(),
                    ..if near { 0.01 } else { 0.05 },
                );
            }
        });
    }
}

#[test]
fn a_platform_that_reverses_keeps_its_rider() {
    on_each_deck(|deck| {
        let spot = deck.spot();
        for way in [1.0, -1.0, 1.0, 0.0, -1.0, 0.0] {
            deck.run(v(3.0, 3.0, 0.0) * way, 0.0, 0.4).stays_grounded();
            expect("the slip", (deck.spot() - spot).norm(), ..0.02);
        }
    });
}

#[test]
fn a_platform_that_teleports_takes_its_rider_and_does_not_fling_it() {
    on_each_deck(|deck| {
        let spot = deck.spot();
        deck.run(Vec3::x(), 0.0, 0.5);
        let handle = deck.deck;
        deck.lab.graph()[handle]
            .local_transform_mut()
            .offset(v(20.0, 5.0, 0.0));
        deck.run(Vec3::x(), 0.0, 0.5).stays_grounded();
        expect("the slip", (deck.spot() - spot).norm(), ..0.05);
    });
}

#[test]
fn a_jump_keeps_the_platforms_momentum() {
    for velocity in [v(3.0, 0.0, 0.0), v(0.0, 2.0, 2.0), v(0.0, -3.0, 0.0)] {
        on_each_deck(|deck| {
            deck.run(velocity, 0.0, 0.5);
            let spot = deck.spot();
            deck.lab.movement().jump();
            let rising = deck.run(velocity, 0.0, 0.45);
            assert!(rising.samples.iter().all(|s| s.state == GroundState::InAir));
            expect("the height over the deck", deck.spot().y - spot.y, 1.15..);
            assert_eq!(deck.run(velocity, 0.0, 1.5).landings().len(), 1);
            // 5 km out, the deck's own speed is rounded by a few per cent.
            let near = deck.lab.setting.origin == Vec3::zeros();
            expect(
                "the drift",
                (deck.spot() - spot).norm(),
                ..if near { 0.11 } else { 0.25 },
            );
        });
    }
}

#[test]
fn the_model_turns_with_a_turntable() {
    for by in WAYS {
        let mut deck = Deck::new(Setting::default(), by);
        let model = deck.lab.add_pivot(deck.lab.body, Vec3::zeros());
        deck.run(Vec3::zeros(), 1.0, 2.0);
        let yaw = deck
            .lab
            .node(model)
            .local_transform()
            .rotation()
            .scaled_axis()
            .y;
        expect_near("the yaw", yaw, 2.0, 0.03);
        expect_near(
            "the reported turn",
            deck.lab.movement().ground_turn() * 60.0,
            1.0,
            0.02,
        );
    }
}

#[test]
fn walking_on_a_ferry_is_relative_to_it() {
    let mut deck = Deck::new(Setting::default(), By::Velocity);
    deck.lab.movement().set_move_direction(-Vec3::x());
    deck.run(v(0.0, 1.0, 3.0), 0.0, 1.0).stays_grounded();
    let movement = deck.lab.movement();
    expect(
        "the relative error",
        (movement.relative_velocity() - v(-4.0, 0.0, 0.0)).norm(),
        ..0.02,
    );
    expect(
        "the world error",
        (movement.velocity() - v(-4.0, 1.0, 3.0)).norm(),
        ..0.02,
    );
    expect(
        "the ground's error",
        (movement.ground().unwrap().velocity - v(0.0, 1.0, 3.0)).norm(),
        ..0.02,
    );
}

#[test]
fn an_animated_platform_carries_its_rider() {
    let mut deck = Deck::new(Setting::default(), By::Transform);
    let mut frames = TrackDataContainer::new(TrackValueKind::Vector3);
    for (curve, (home, away)) in
        frames
            .curves_mut()
            .iter_mut()
            .zip([(0.0, 4.0), (-0.2, 3.0), (0.0, 0.0)])
    {
        let keys = [(0.0, home), (1.5, away), (3.0, home)];
        *curve = Curve::from(
            keys.map(|(time, value)| CurveKey::new(time, value, CurveKeyKind::Linear))
                .to_vec(),
        );
    }
    let mut clip = Animation::default();
    clip.add_track_with_binding(
        TrackBinding::new(deck.deck),
        Track::new(frames, ValueBinding::Position),
    );
    clip.fit_length_to_content();
    let mut clips = AnimationContainer::new();
    clips.add(clip);
    AnimationPlayerBuilder::new(BaseBuilder::new())
        .with_animations(clips)
        .build(deck.lab.graph());

    let spot = deck.spot();
    let mut highest = 0.0f32;
    deck.lab.oracle.ignored.push(deck.deck);
    for _ in 0..400 {
        assert_eq!(deck.lab.tick().state, GroundState::Walkable);
        // As drawn: the node's own transform is already a frame ahead.
        let shown = deck.lab.position() - deck.lab.shown_at(deck.deck);
        expect("the slip", (shown - spot).norm(), ..0.01);
        highest = highest.max(deck.lab.position().y);
    }
    expect("the ride's top", highest, 3.1..);
}

#[test]
fn the_platform_script_goes_there_and_back_with_its_rider() {
    sweep(&[Made::Boxes], |setting| {
        let mut deck = Deck::new(setting, By::StaticTransform);
        let mut script = MovingPlatform::default();
        (*script.travel, *script.speed, *script.spin) = (v(4.0, 3.0, 0.0), 2.5, 30.0);
        let (handle, spot) = (deck.deck, deck.spot());
        deck.lab.graph()[handle].add_script(script);
        for end in [v(4.0, 2.8, 0.0), v(0.0, -0.2, 0.0)] {
            deck.lab
                .run(if end.x > 0.0 { 3.5 } else { 3.0 })
                .stays_grounded();
            expect("the miss", (deck.lab.place_of(handle) - end).norm(), ..0.01);
            expect("the slip", (deck.spot() - spot).norm(), ..0.02);
        }
    });
}

#[test]
fn a_lift_does_not_push_its_rider_through_a_roof() {
    for by in WAYS {
        sweep(Made::SOLID, |setting| {
            let mut deck = Deck::new(setting, by);
            deck.lab.block(v(-9.0, 2.5, -9.0), v(9.0, 2.6, 9.0));
            deck.lab.block(v(-9.0, -2.0, -9.0), v(9.0, -1.0, 9.0));
            // The lift passes through instead.
            deck.lab.oracle.ignored.push(deck.deck);
            deck.run(Vec3::y(), 0.0, 1.0);
            assert!(deck.lab.movement().is_crushed());
            let squeeze = deck.run(Vec3::y(), 0.0, 4.0);
            expect("the gain", squeeze.apex(), ..0.02);
            expect("the sideways speed", squeeze.top_level_speed(), ..0.5);
            assert!(deck.lab.movement().is_grounded() && !deck.lab.movement().is_crushed());
        });
    }
}

#[test]
fn the_platform_script_turns_back_rather_than_crush() {
    let mut deck = Deck::new(Setting::default(), By::NextPosition);
    deck.lab.block(v(-9.0, 2.5, -9.0), v(9.0, 2.6, 9.0));
    let (handle, spot) = (deck.deck, deck.spot());
    deck.lab.graph()[handle].add_script(MovingPlatform::default());
    // It turns back a tick after it begins to crush.
    let ride = deck.lab.run_with(2.8, |lab, _| {
        if lab.position().y > 0.68 {
            lab.unforeseen = lab.rigid_body(handle).lin_vel().norm() / 60.0;
        }
    });
    expect_near("the ride's top", ride.stays_grounded().apex(), 0.68, 0.02);
    expect("the end", ride.end().y, ..0.02);
    expect("the slip", (deck.spot() - spot).norm(), ..0.01);
}

#[test]
fn a_moving_wall_shoves_the_character_ahead_of_it() {
    on_each_deck(|deck| {
        let (lab, wall) = (&mut deck.lab, deck.deck);
        lab.floor();
        lab.run(0.1);
        let collider = lab.node(wall).children()[0];
        lab.collider(collider)
            .set_shape(ColliderShape::cuboid(0.2, 3.0, 4.0));
        let dt = 1.0 / deck.lab.setting.hertz;
        // It is met only once it has arrived.
        while deck.spot().x - 0.2 > RADIUS + 0.02 {
            deck.lab.unforeseen = 2.0 * dt;
            deck.run(Vec3::x() * 2.0, 0.0, dt).hugs();
        }
        deck.lab.unforeseen = 2.0 * dt;
        deck.run(Vec3::x() * 2.0, 0.0, 0.25).hugs();
        for _ in 0..10 {
            deck.run(Vec3::x() * 2.0, 0.0, 0.2).hugs();
            expect_near(
                "the distance from the wall",
                deck.spot().x - 0.2,
                RADIUS,
                0.03,
            );
        }
        expect(
            "the coasting",
            deck.run(Vec3::zeros(), 0.0, 1.0).moved().norm(),
            ..0.1,
        );
    });
}

#[test]
fn a_character_that_starts_on_a_sinking_lift_rides_it_at_once() {
    sweep(&[Made::Boxes], |setting| {
        let mut lab = Lab::new(setting);
        let lift = lab.add_body(
            RigidBodyType::KinematicVelocityBased,
            ColliderShape::cuboid(2.0, 0.2, 2.0),
            v(0.0, -0.2, 0.0),
            1.0,
        );
        lab.rigid_body(lift).set_lin_vel(v(0.0, -3.0, 0.0));
        lab.spawn(Vec3::zeros());
        lab.run_unchecked(2);
        let ride = lab.run(1.0);
        expect_near(
            "the height over it",
            ride.stays_grounded().end().y - lab.place_of(lift).y,
            0.21,
            0.003,
        );
    });
}

/// Moves its node by its transform. Made after the character, it runs after it.
#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "0b6f3c52-7a1d-4e98-b2c4-95d8e1a7f306")]
struct Drifter;

impl ScriptTrait for Drifter {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let way = (ctx.elapsed_time * 2.0).cos();
        ctx.scene.graph[ctx.handle]
            .local_transform_mut()
            .offset(v(2.0, 2.0, 0.0) * way * ctx.dt);
        Ok(())
    }
}

#[test]
fn a_platform_that_a_later_script_moves_carries_its_rider() {
    let mut lab = Lab::default();
    lab.spawn(Vec3::zeros());
    let deck = lab.add_body(
        RigidBodyType::Static,
        ColliderShape::cuboid(2.0, 0.2, 2.0),
        v(0.0, -0.2, 0.0),
        1.0,
    );
    lab.run(0.5);
    lab.graph()[deck].add_script(Drifter);
    lab.run(0.1).stays_grounded();
    let ride = lab.run_with(6.0, |lab, _| {
        expect(
            "the slip",
            (lab.position() - lab.place_of(deck) - v(0.0, 0.21, 0.0)).norm(),
            ..0.01,
        );
    });
    expect("the ride", ride.stays_grounded().path_length(), 8.0..);
}
