//! An idle character sleeps, and wakes for whatever would have moved it.

use crate::lab::*;
use fyrox::{
    core::{
        rand::{rngs::StdRng, Rng, SeedableRng},
        reflect::prelude::*,
        type_traits::prelude::*,
        visitor::prelude::*,
    },
    plugin::error::GameResult,
    script::{ScriptContext, ScriptTrait},
};
use std::sync::{
    atomic::{AtomicBool, Ordering::Relaxed},
    Arc,
};

/// Keeps the character beside it awake, by changing a setting that does not move it.
#[derive(Visit, Reflect, Debug, Clone, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a72e4b19-0c5d-4e83-b6f7-19d3c8e5a240")]
struct Fidget;

impl ScriptTrait for Fidget {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let movement = ctx.scene.graph[ctx.handle].try_get_script_mut::<SlopeMovement>();
        *movement.unwrap().debug_draw ^= true;
        Ok(())
    }
}

/// A rigged character on a kinematic floor of its own.
struct Sleeper {
    lab: Lab,
    floor: Handle<Node>,
    rig: Rig,
}

impl Sleeper {
    fn new(sleeps: bool) -> Self {
        let mut lab = Lab::default();
        let slab = ColliderShape::cuboid(20.0, 0.5, 20.0);
        let floor = lab.add_body(
            RigidBodyType::KinematicVelocityBased,
            slab,
            -Vec3::y() * 0.5,
            1.0,
        );
        let body = lab.spawn(Vec3::zeros());
        lab.graph()[body].add_script(DynamicCapsule::default());
        lab.graph()[body].add_script(Traversal::default());
        *lab.movement().sleeps_in_physics = true;
        let rig = Rig::under(&mut lab, body, Vec3::zeros());
        if !sleeps {
            lab.graph()[body].add_script(Fidget);
        }
        lab.run_engine(3 * 60);
        assert_eq!(lab.rigid_body(body).is_sleeping(), sleeps);
        Self { lab, floor, rig }
    }

    fn body(&mut self) -> &mut RigidBody {
        self.lab.rigid_body(self.lab.body)
    }

    fn floor_collider(&mut self) -> &mut Collider {
        self.lab.collider(self.lab.collider_of(self.floor))
    }

    fn throw(&mut self, kind: RigidBodyType, mass: f32) {
        let block = ColliderShape::cuboid(1.0, 0.5, 0.2);
        let block = self.lab.add_body(kind, block, v(0.0, 0.55, -2.0), mass);
        self.lab.rigid_body(block).set_lin_vel(Vec3::z() * 8.0);
    }

    /// The body's place and the capsule's top, in each tick of a second.
    fn watch(&mut self) -> Vec<Vec3> {
        let tick = |_| {
            self.lab.run_engine(1);
            let place = self.lab.position();
            [place, place + Vec3::y() * self.lab.capsule_span().1]
        };
        (0..60).flat_map(tick).collect()
    }
}

#[test]
fn a_sleeper_does_just_what_one_that_is_awake_does() {
    type Disturbance = fn(&mut Sleeper);
    let cases: &[(&str, Disturbance)] = &[
        ("input", |s| s.lab.steer(Vec3::x() * 0.05)),
        ("a velocity", |s| {
            s.lab.movement().set_move_velocity(Vec3::x())
        }),
        ("a jump", |s| s.lab.movement().jump()),
        ("a knockback", |s| {
            s.lab.movement().knock_back(Vec3::x() * 3.0)
        }),
        ("a launch", |s| s.lab.movement().launch(Vec3::y() * 3.0)),
        ("a teleport", |s| {
            s.lab.movement().teleport(v(1.0, 2.0, 0.0))
        }),
        ("a move by hand", |s| {
            s.lab.pose(s.lab.body, v(1.0, 2.0, 0.0))
        }),
        ("a mode", |s| {
            s.lab.movement().enter_mode(Fly);
            s.lab.steer(Vec3::y());
        }),
        ("a written velocity", |s| {
            _ = s.body().set_lin_vel(Vec3::x() * 3.0)
        }),
        ("a force with a wake-up", |s| {
            s.body().wake_up();
            s.body().apply_force(Vec3::x() * 12000.0);
        }),
        ("a thrown prop", |s| s.throw(RigidBodyType::Dynamic, 200.0)),
        ("a moving wall", |s| {
            s.throw(RigidBodyType::KinematicVelocityBased, 1.0)
        }),
        ("a floor that sets off", |s| {
            _ = s.lab.rigid_body(s.floor).set_lin_vel(v(1.0, 2.0, 0.0))
        }),
        ("a floor that is moved", |s| {
            s.lab.pose(s.floor, v(0.1, -0.6, 0.0))
        }),
        ("a floor that is removed", |s| {
            s.lab.graph().remove_node(s.floor)
        }),
        ("a floor that is disabled", |s| {
            _ = s.lab.graph()[s.floor].set_enabled(false)
        }),
        ("a floor that shrinks", |s| {
            _ = s
                .floor_collider()
                .set_shape(ColliderShape::cuboid(9.0, 0.3, 9.0))
        }),
        ("a floor that becomes a sensor", |s| {
            _ = s.floor_collider().set_is_sensor(true)
        }),
        ("a floor of other groups", |s| {
            _ = s.floor_collider().set_solver_groups(groups(0, 0))
        }),
        ("a belt", |s| {
            let mut belt = Surface::default();
            *belt.conveyor = Vec3::x();
            s.lab.graph()[s.floor].add_script(belt);
        }),
        ("a flood", |s| {
            let shape = ColliderShape::cuboid(9.0, 3.0, 9.0);
            let pool = s
                .lab
                .add_body(RigidBodyType::Static, shape, Vec3::zeros(), 1.0);
            s.lab.collider(s.lab.collider_of(pool)).set_is_sensor(true);
            s.lab.graph()[pool].add_script(Water::default());
        }),
        ("the scene's gravity", |s| {
            *s.lab.graph().physics.gravity = Vec3::y() * G
        }),
        ("its own gravity", |s| {
            s.lab.movement().set_gravity(Some(Vec3::x() * G))
        }),
        ("a lower pose", |s| s.lab.pose(s.rig.head, Vec3::y() * 0.4)),
        ("a lying pose", |s| s.lab.lay_down(&s.rig)),
        ("a character that spawns in it", |s| {
            let watched = (s.lab.body, s.lab.capsule);
            s.lab.spawn(Vec3::x() * 0.1);
            (s.lab.body, s.lab.capsule) = watched;
        }),
    ];
    for (name, disturb) in cases {
        let [asleep, awake] = [true, false].map(|sleeps| {
            let mut sleeper = Sleeper::new(sleeps);
            disturb(&mut sleeper);
            sleeper.watch()
        });
        let at_rest = [Vec3::y() * 0.01, Vec3::y() * 1.81];
        let change = furthest(&asleep[asleep.len() - 2..], &at_rest)
            .max(furthest(&asleep[40..42], &at_rest));
        expect(&format!("the change for {name}"), change, 0.04..);
        expect(
            &format!("the difference for {name}"),
            furthest(&asleep, &awake),
            ..0.002,
        );
    }
}

#[test]
fn one_that_bobs_its_head_touches_a_roof_in_the_same_ticks_as_one_that_is_awake() {
    for roof in [1.7, 1.8, 1.823, 1.9] {
        let [asleep, awake] = [true, false].map(|sleeps| {
            let Sleeper { mut lab, rig, .. } = Sleeper::new(sleeps);
            let standing = lab.place_of(rig.head);
            let tick = |tick: usize| {
                if tick == 30 {
                    lab.block(v(-2.0, roof, -2.0), v(2.0, 3.0, 2.0));
                }
                let dip = 0.1 * (1.0 - (tick as f32 * 0.1).cos());
                lab.pose(rig.head, standing - Vec3::y() * dip);
                lab.run_engine(1);
                let touches = lab.movement().contacts().len();
                (lab.position(), lab.capsule_span(), touches)
            };
            (0..200).map(tick).collect::<Vec<_>>()
        });
        assert_eq!(asleep, awake);
        let touches_roof = awake.iter().any(|(.., touches)| *touches > 1);
        assert_eq!(touches_roof, roof < 1.9, "{roof}");
    }
}

#[test]
fn an_impulse_wakes_it_and_throws_it_as_far() {
    let [asleep, awake] = [true, false].map(|sleeps| {
        let mut sleeper = Sleeper::new(sleeps);
        sleeper.body().apply_impulse(Vec3::x() * 280.0);
        sleeper.watch()[118].x
    });
    expect("the throw", awake, 0.6..0.8);
    // It loses the one step in which the impulse was given.
    expect_near("a sleeper's throw", asleep, awake - 4.0 / 60.0, 0.005);
}

/// Hops when something outside the simulation says so.
struct Startled(Arc<AtomicBool>);

impl Mode for Startled {
    const NAME: &'static str = "startled";
    type Data = ();

    fn wants_to_start(&self, _: &ModeContext) -> Option<()> {
        self.0.load(Relaxed).then_some(())
    }

    fn step(&self, character: &mut ModeContext, _: &mut ()) -> ModeFlow {
        character.slide(Vec3::y() * 3.0);
        ModeFlow::Continue
    }
}

#[test]
fn it_sleeps_with_a_mode_of_the_games_and_wakes_when_that_wants_to_start() {
    let (mut sleeper, alarm) = (Sleeper::new(true), Arc::new(AtomicBool::new(false)));
    sleeper.lab.movement().add_mode(Startled(alarm.clone()));
    sleeper.lab.movement().enter_mode(Fly);
    sleeper.lab.run_engine(10);
    sleeper.lab.movement().leave_mode();
    sleeper.lab.run_engine(4 * 60);
    assert!(sleeper.body().is_sleeping());
    alarm.store(true, Relaxed);
    expect_near(
        "the first tick's rise",
        sleeper.watch()[0].y,
        0.01 + 0.05,
        0.002,
    );
}

#[test]
fn it_sleeps_while_its_commands_are_read_and_replays_through_that() {
    let Sleeper { mut lab, floor, .. } = Sleeper::new(true);
    let (body, mut commands) = (lab.body, Vec::new());
    let before = snapshot(lab.graph(), body).unwrap();
    for tick in 0..120 {
        if tick == 60 {
            assert!(lab.rigid_body(body).is_sleeping());
            lab.rigid_body(floor).set_lin_vel(Vec3::x());
        }
        lab.run_engine(1);
        commands.push(lab.movement().last_command());
    }
    let played = lab.position();
    expect("the ride", played.x, 0.9..);
    replay(lab.graph(), body, &before, &commands, 1.0 / 60.0);
    expect("the correction", (lab.position() - played).norm(), ..0.002);
}

#[test]
fn it_falls_when_a_mesh_is_baked_again_lower_and_slides_when_its_slope_limit_drops() {
    let mut lab = Lab::default();
    let level = lab.mesh(grid(4, 4.0, |_, _| 0.0));
    lab.stand_at(Vec3::zeros());
    *lab.movement().sleeps_in_physics = true;
    lab.run(3.0);
    lab.pose(level.source, -Vec3::y());
    lab.run_unchecked(1);
    lab.rebuild(level.collider);
    expect_near("the height", lab.run(1.0).end().y, -0.99, 0.005);

    let mut lab = Lab::default();
    lab.ground(&ramp(30.0, 8.0));
    lab.stand_at(v(0.0, 2.4, 6.0));
    *lab.movement().sleeps_in_physics = true;
    lab.run(3.0);
    *lab.movement().max_slope_angle = 20.0;
    expect("the slide", lab.run(1.0).moved().y, ..-0.5);
}

#[test]
fn it_lists_one_who_walks_up_to_it_and_its_jump_cooldown_runs_on() {
    let mut lab = Lab::on_floor(Setting::default());
    let walker = lab.body;
    lab.stand_at(Vec3::z() * 3.0);
    *lab.movement().sleeps_in_physics = true;
    *lab.movement().jumping.cooldown = 4.0;
    assert_eq!(lab.jump(4.5).jumps(), 1);
    lab.script::<SlopeMovement>(walker)
        .set_move_direction(Vec3::z());
    lab.run(1.0);
    let kinds: Vec<_> = lab
        .movement()
        .contacts()
        .iter()
        .map(|contact| contact.kind)
        .collect();
    assert_eq!(kinds, [ContactKind::Floor, ContactKind::Character]);
    assert_eq!(lab.jump(0.1).jumps(), 1);
}

#[test]
fn a_packed_crowd_sleeps_and_wakes_soundly_through_random_changes() {
    for_each_seed(6, &[], |seed| {
        let (random, mut lab) = (&mut StdRng::seed_from_u64(seed), Lab::default());
        let slab = ColliderShape::cuboid(30.0, 0.5, 30.0);
        let floor = lab.add_body(
            RigidBodyType::KinematicPositionBased,
            slab,
            -Vec3::y() * 0.5,
            1.0,
        );
        let spot = |index: usize| v((index % 7) as f32, 0.0, (index / 7) as f32) * 0.7;
        let spawn = |lab: &mut Lab, feet| {
            let body = lab.spawn(feet);
            *lab.movement().sleeps_in_physics = true;
            body
        };
        let mut bodies: Vec<_> = (0..42).map(|index| spawn(&mut lab, spot(index))).collect();
        let mut height = 0.0;
        for _ in 0..12 {
            lab.run_engine(random.gen_range(0..260));
            let (index, way) = (
                random.gen_range(0..bodies.len()),
                heading(random.gen_range(0.0..360.0)),
            );
            let (body, place) = (bodies[index], lab.place_of(bodies[index]));
            match random.gen_range(0..6) {
                0 => {
                    lab.graph().remove_node(body);
                    bodies[index] = spawn(&mut lab, place + way * 0.3);
                }
                1 => lab.rigid_body(body).apply_impulse(way * 300.0),
                2 => lab.script::<SlopeMovement>(body).teleport(place + way),
                3 => {
                    let block = ColliderShape::cuboid(0.2, 0.2, 0.2);
                    let block =
                        lab.add_body(RigidBodyType::Dynamic, block, place + Vec3::y() * 2.2, 9.0);
                    lab.run_engine(200);
                    lab.graph().remove_node(block);
                }
                4 => {
                    lab.graph()[body].set_enabled(false);
                    lab.run_engine(3);
                    lab.graph()[body].set_enabled(true);
                }
                _ => {
                    height += random.gen_range(-0.3..0.1);
                    lab.pose(floor, Vec3::y() * (height - 0.5));
                }
            }
        }
        lab.run_engine(5 * 60);
        for body in bodies {
            expect_near("the height", lab.place_of(body).y, height + 0.01, 0.003);
            expect("the gap", lab.gaps_of(lab.collider_of(body)).any, -0.002..);
            assert!(lab.rigid_body(body).is_sleeping());
        }
    });
}
