//! A game that is saved or cloned goes on where it was. `twins/` tries that at random.

use crate::lab::*;
use fyrox::{
    core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    plugin::error::GameResult,
    script::{ScriptContext, ScriptTrait},
};

/// Rises at a rate that it remembers.
struct Balloon;

impl Mode for Balloon {
    const NAME: &'static str = "balloon";
    type Data = f32;

    fn step(&self, character: &mut ModeContext, speed: &mut f32) -> ModeFlow {
        *speed += character.dt();
        character.slide(Vec3::y() * *speed);
        ModeFlow::Continue
    }
}

fn on_a_ladder() -> Lab {
    let mut lab = Lab::among(Setting::default(), &[ledge(30.0, 2.0)]);
    lab.ladder(Block::between(v(-0.5, 0.0, 2.94), v(0.5, 30.0, 3.0)));
    lab.walk(Vec3::z(), 2.5);
    lab
}

fn hanging() -> Lab {
    let mut lab = Lab::among(Setting::default(), &[ledge(3.0, 2.0)]);
    lab.hang();
    lab
}

fn mantling() -> Lab {
    let mut lab = Lab::among(Setting::default(), &[ledge(1.9, 20.0)]);
    lab.jump_at(Vec3::z(), 0.7);
    lab.run_until(1.0, |now| now.mode == "mantle");
    lab.run(0.2);
    lab
}

fn flying() -> Lab {
    let mut lab = Lab::on_floor(Setting::default());
    lab.movement().enter_mode(Fly);
    lab.walk(v(0.6, 0.8, 0.0), 1.0);
    lab
}

fn on_a_ceiling() -> Lab {
    let mut lab = Lab::on_floor(Setting::default());
    lab.block(v(-30.0, 6.0, -30.0), v(30.0, 7.0, 30.0));
    lab.movement().set_gravity(Some(Vec3::y() * G));
    lab.walk(Vec3::x(), 2.0);
    lab
}

fn running_up_stairs(ticks: usize) -> Lab {
    let mut lab = Lab::default();
    lab.ground(&stairs(0.18, 0.3, 60));
    lab.stand_at(Vec3::zeros());
    lab.walk(Vec3::z(), 1.2 + ticks as f32 / 60.0);
    lab
}

fn on_a_train() -> Lab {
    let mut lab = Lab::default();
    let deck = ColliderShape::cuboid(3.0, 0.5, 30.0);
    let train = lab.add_body(
        RigidBodyType::KinematicVelocityBased,
        deck,
        -Vec3::y() * 0.5,
        1.0,
    );
    lab.stand_at(Vec3::zeros());
    lab.run_with(2.0, |lab, time| {
        _ = lab.rigid_body(train).set_lin_vel(Vec3::z() * 7.5 * time)
    });
    lab.run(0.1);
    lab
}

/// The scene has no body that is not dynamic.
fn on_a_raft() -> Lab {
    let mut lab = Lab::default();
    let deck = ColliderShape::cuboid(5.0, 0.5, 5.0);
    let raft = lab.add_body(RigidBodyType::Dynamic, deck, -Vec3::y() * 0.5, 1.0e6);
    lab.rigid_body(raft).set_gravity_scale(0.0);
    lab.stand_at(Vec3::zeros());
    lab.run_with(0.5, |lab, time| {
        _ = lab.rigid_body(raft).set_lin_vel(Vec3::x() * 6.0 * time)
    });
    lab.run(0.1);
    lab
}

fn path(lab: &mut Lab) -> Vec<Vec3> {
    lab.run(2.0)
        .samples
        .iter()
        .map(|now| now.position)
        .collect()
}

#[test]
fn it_goes_on_in_its_mode_with_its_grip_its_gravity_and_its_velocity() {
    type Case = (&'static str, fn() -> Lab);
    let cases: [Case; 7] = [
        ("climb", on_a_ladder),
        ("hang", hanging),
        ("mantle", mantling),
        ("fly", flying),
        ("ground", on_a_ceiling),
        ("ground", on_a_train),
        ("ground", on_a_raft),
    ];
    for (mode, case) in cases {
        let mut twin = case();
        let mut copies = [twin.reloaded(), twin.cloned(true), twin.cloned(false)];
        let twins_path = path(&mut twin);
        for lab in &mut copies {
            assert_eq!(lab.movement().mode(), mode);
            expect(
                &format!("the way off in {mode}"),
                furthest(&path(lab), &twins_path),
                ..0.002,
            );
        }
    }
}

#[test]
fn it_stays_on_stairs_even_when_physics_runs_before_the_scripts() {
    for ticks in 0..12 {
        let mut twin = running_up_stairs(ticks);
        let mut copies = [0.0, 1.0 / 60.0, 0.4].map(|time| twin.reloaded_after(time));
        let twins_path = path(&mut twin);
        for lab in &mut copies {
            expect("the way off", furthest(&path(lab), &twins_path), ..0.002);
        }
    }
}

#[test]
fn physics_that_runs_before_the_scripts_takes_nobody_off_a_ladder_or_along_a_train() {
    let mut twin = on_a_ladder();
    let mut lab = twin.reloaded_after(0.5);
    expect(
        "the way off",
        furthest(&path(&mut lab), &path(&mut twin)),
        ..0.002,
    );

    let mut twin = on_a_train();
    let mut lab = twin.reloaded_after(0.5);
    twin.run(0.5);
    expect(
        "the way off",
        furthest(&path(&mut lab), &path(&mut twin)),
        ..0.005,
    );
}

#[test]
fn game_code_may_put_a_loaded_character_elsewhere_before_it_starts() {
    let mut lab = Lab::on_floor(Setting::default());
    lab.walk(Vec3::z(), 1.0);
    lab.steer(Vec3::zeros());
    let mut lab = lab.reloaded_after(1.0 / 60.0);
    lab.pose(lab.body, v(5.0, 0.01, -5.0));
    lab.run(1.0);
    expect(
        "the way from there",
        (lab.position() - v(5.0, 0.0, -5.0)).norm(),
        ..0.25,
    );
}

#[test]
fn a_character_that_was_saved_in_a_jump_may_be_put_lower_down() {
    let mut lab = Lab::on_floor(Setting::default());
    lab.block(v(3.0, 0.0, -2.0), v(7.0, 3.0, 2.0));
    lab.movement().teleport(v(5.0, 3.0, 0.0));
    lab.run(0.5);
    lab.jump(0.3);
    let mut lab = lab.reloaded_after(1.0 / 60.0);
    let start = v(0.0, 0.01, -5.0);
    lab.pose(lab.body, start);
    lab.run(2.0);
    expect(
        "the way from there",
        (lab.position() - start).norm(),
        ..0.01,
    );
}

#[test]
fn physics_that_runs_before_the_scripts_does_not_set_a_lift_back() {
    let mut twin = on_a_lift_in_the_open();
    let mut lab = twin.reloaded_after(0.2);
    let gap = furthest(&path(&mut lab), &path(&mut twin));
    expect("the way off", gap, ..0.002);
}

/// Copies a character in its update, and adds a kinematic body too.
#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "e2a7c940-1b6d-4f53-9c8e-07d4b5a3f612")]
struct Spawner {
    original: Handle<Node>,
}

impl ScriptTrait for Spawner {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        let (copy, _) = graph.copy_node_inplace(self.original, &mut |_, _| true);
        graph[copy].set_position(v(50.0, 0.0, 0.0));
        RigidBodyBuilder::new(at(v(60.0, 0.0, 0.0)))
            .with_body_type(RigidBodyType::KinematicPositionBased)
            .build(graph);
        graph[ctx.handle].remove_script(ctx.script_index);
        Ok(())
    }
}

#[test]
fn a_copy_of_a_character_in_play_does_not_hold_up_a_lift() {
    let [mut twin, mut lab] = [on_a_lift_in_the_open(), on_a_lift_in_the_open()];
    let spawner = Spawner { original: lab.body };
    PivotBuilder::new(BaseBuilder::new().with_script(spawner)).build(lab.graph());
    let gap = furthest(&path(&mut lab), &path(&mut twin));
    expect("the way off", gap, ..0.002);
}

#[test]
fn a_users_mode_goes_on_once_it_is_added_again() {
    let mut twin = Lab::on_floor(Setting::default());
    let body = twin.body;
    twin.graph()[body].set_name("Balloonist");
    twin.movement().enter_mode(Balloon);
    twin.run(2.0);
    let mut copies = [0.0, 0.5].map(|delay| (twin.reloaded(), delay));
    let (saved_at, mut forgotten) = (twin.position(), twin.reloaded());
    let twins_path = path(&mut twin);
    for (lab, delay) in &mut copies {
        lab.run(*delay);
        expect(
            "the way while it waits",
            (lab.position() - saved_at).norm(),
            ..0.001,
        );
        lab.movement().add_mode(Balloon);
        expect("the way off", furthest(&path(lab), &twins_path), ..0.002);
    }
    assert_eq!(warnings_about("Balloonist"), [""; 0]);

    forgotten.run(4.0);
    expect_near("the height", forgotten.position().y, 0.0, 0.02);
    assert!(matches!(&warnings_about("Balloonist")[..], [only] if only.contains("add_mode")));
}

#[test]
fn a_game_that_is_saved_in_a_pause_goes_on_after_it() {
    let mut twin = on_a_ladder();
    *twin.graph().physics.enabled = false;
    twin.run(0.1);
    let mut lab = twin.reloaded();
    let paths = [&mut lab, &mut twin].map(|lab| {
        lab.run(0.2);
        assert_eq!(lab.movement().mode(), "climb");
        *lab.graph().physics.enabled = true;
        path(lab)
    });
    expect("the way off", furthest(&paths[0], &paths[1]), ..0.002);
}

#[test]
fn a_landing_that_game_code_has_yet_to_read_is_saved() {
    let mut lab = Lab::on_floor(Setting::default());
    lab.movement().jump();
    lab.run_until(2.0, |now| {
        matches!(now.events[..], [MovementEvent::Landed { .. }])
    });
    let events = lab.movement().events().to_vec();
    assert_eq!(lab.reloaded().movement().events(), events);
}

#[test]
fn characters_that_are_loaded_together_know_each_other_at_once() {
    let mut twin = Lab::on_floor(Setting::default());
    let first = twin.body;
    twin.steer(Vec3::z());
    twin.spawn(v(0.1, 0.0, 4.0));
    twin.walk(-Vec3::z(), 0.5);
    twin.body = first;
    twin.capsule = twin.collider_of(first);
    let mut lab = twin.reloaded();
    expect(
        "the way off",
        furthest(&path(&mut lab), &path(&mut twin)),
        ..0.002,
    );
}

fn shown_front(lab: &Lab, model: Handle<Node>) -> Vec3 {
    lab.node(model).look_vector().normalize()
}

#[test]
fn a_checkpoint_restores_the_facing() {
    type Restore = fn(&mut Lab, &Snapshot);
    let ways: [Restore; 2] = [
        |lab, checkpoint| {
            let body = lab.body;
            replay(lab.graph(), body, checkpoint, &[], 1.0 / 60.0);
        },
        |lab, checkpoint| {
            lab.movement().teleport(checkpoint.position());
            lab.movement().turn_to(checkpoint.front().unwrap());
        },
    ];
    for restore in ways {
        let mut lab = Lab::on_floor(Setting::default());
        let (body, model) = (lab.body, lab.add_pivot(lab.body, Vec3::zeros()));
        lab.walk(heading(70.0), 1.0);
        lab.stop(0.5);
        expect(
            "its front",
            degrees(lab.movement().front().unwrap(), heading(70.0)),
            ..0.1,
        );
        let checkpoint = snapshot(lab.graph(), body).unwrap();
        lab.walk(heading(-120.0), 1.0);
        lab.stop(0.5);
        restore(&mut lab, &checkpoint);
        for _ in 0..30 {
            lab.tick();
            expect(
                "the turn",
                degrees(shown_front(&lab, model), heading(70.0)),
                ..0.1,
            );
        }
        expect(
            "the way off",
            (lab.position() - checkpoint.position()).norm(),
            ..0.002,
        );
    }
}

#[test]
fn a_model_that_is_put_on_in_place_of_another_turns_and_so_does_the_first_again() {
    type Wear = fn(&mut Node, bool);
    let ways: [Wear; 2] = [
        |model, on| _ = model.set_enabled(on),
        |model, on| _ = model.set_visibility(on),
    ];
    for wear in ways {
        let mut lab = Lab::on_floor(Setting::default());
        let models = [
            lab.wear("mannequin.glb", 1.0),
            lab.wear("mannequin.glb", 1.0),
        ];
        let mut before = 0.0;
        for (worn, way) in [(0, 90.0), (1, -130.0), (0, 20.0)] {
            wear(&mut lab.graph()[models[worn]], true);
            wear(&mut lab.graph()[models[1 - worn]], false);
            lab.stop(2.0 / 60.0);
            expect(
                "the turn as it is put on",
                degrees(shown_front(&lab, models[worn]), heading(before)),
                ..0.1,
            );
            lab.walk(heading(way), 1.0);
            expect(
                "the turn",
                degrees(shown_front(&lab, models[worn]), heading(way)),
                ..0.1,
            );
            before = way;
        }
    }
}

/// Three players that release 09366b3 saved on a ladder, in a swim, and in the jolt of a stair.
#[test]
fn a_game_that_the_last_release_saved_in_play_opens_whole() {
    let mut new = Lab::with_player();
    new.run(2.0);
    open_fixture("sleeper.rgs");
    let mut lab = Lab::from_save("fixtures/saved-in-play.rgs");
    let watch = |lab: &mut Lab, name: &str| {
        lab.body = lab.graph().find_by_name_from_root(name).unwrap().0;
        lab.capsule = lab.find::<Collider>();
    };
    watch(&mut lab, "Runner");
    expect("the runner's rise", lab.run(1.0).apex(), ..0.3);
    let names = ["Climber", "Swimmer", "Runner"];
    for (name, x) in names.into_iter().zip([-4.0, 0.0, 4.0]) {
        watch(&mut lab, name);
        assert_eq!(lab.movement().mode() == "swim", name == "Swimmer");
        lab.movement().teleport(v(x, 0.0, -15.0));
        lab.run(3.0);
        expect_near("the height", lab.position().y, new.position().y, 0.005);
        expect_near(
            "the capsule's top",
            lab.capsule_span().1,
            new.capsule_span().1,
            0.02,
        );
        expect_near(
            "the soles",
            lab.skin_span(|_| true).0,
            new.skin_span(|_| true).0,
            0.005,
        );
    }
}
