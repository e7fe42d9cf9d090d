//! The recipes in docs/recipes.md. Each module here is one of that page's code blocks, word for word.

mod aiming;
mod block;
mod combo;
mod cutscene;
mod death;
mod dodge_roll;
mod fall_damage;
mod footstep_sounds;
mod jump_pad;
mod pause_menu;
mod pickup;

use crate::lab::*;
use fyrox::{
    gui::message::KeyCode,
    scene::{
        camera::Camera,
        sound::{DataSource, Sound, SoundBuffer, SoundBufferResource, Status},
    },
    script::ScriptTrait,
};

#[test]
fn the_page_has_the_code_that_is_tested() {
    let tested = [
        include_str!("fall_damage.rs"),
        include_str!("dodge_roll.rs"),
        include_str!("combo.rs"),
        include_str!("block.rs"),
        include_str!("death.rs"),
        include_str!("aiming.rs"),
        include_str!("jump_pad.rs"),
        include_str!("pickup.rs"),
        include_str!("pause_menu.rs"),
        include_str!("cutscene.rs"),
        include_str!("footstep_sounds.rs"),
    ];
    let page = include_str!("../../../../../docs/recipes.md");
    let blocks: Vec<_> = page.split("```rust").skip(1).collect();
    assert_eq!(blocks.len(), tested.len(), "a recipe has no test");
    for (block, tested) in blocks.into_iter().zip(tested) {
        let (shown, _) = block.split_once("```").unwrap();
        // By lines, since a checkout may have either line ending.
        let lines = |code: &'static str| code.trim().lines().collect::<Vec<_>>();
        assert_eq!(lines(shown), lines(tested));
    }
}

fn character(lab: &mut Lab) -> &mut Node {
    let body = lab.body;
    &mut lab.graph()[body]
}

fn key(lab: &mut Lab, key: KeyCode, is_down: bool) {
    lab.script::<PlayerInput>(lab.body).set_key(key, is_down);
}

/// A static body whose sensor is 1 m wide, stands on the floor and has the script.
fn add_sensor(lab: &mut Lab, z: f32, height: f32, script: impl ScriptTrait) -> Handle<Node> {
    let shape = ColliderShape::cuboid(0.5, height / 2.0, 0.5);
    let body = lab.add_body(RigidBodyType::Static, shape, v(0.0, height / 2.0, z), 1.0);
    let sensor = lab.collider_of(body);
    lab.collider(sensor).set_is_sensor(true);
    lab.graph()[sensor].add_script(script);
    body
}

#[test]
fn a_long_fall_hurts_once_and_a_jump_or_a_short_fall_does_not() {
    use fall_damage::FallDamage;
    let mut lab = Lab::with_player();
    character(&mut lab).add_script(FallDamage { health: 100.0 });
    assert_eq!(lab.jump(2.0).landings().len(), 1);
    // It lands at sqrt(2 g h), where gravity on the way down is 1.5 times the scene's.
    let harm = 10.0 * ((2.0 * 1.5 * G * 8.0).sqrt() - 10.0);
    for (height, health) in [(3.3, 100.0), (8.0, 100.0 - harm)] {
        lab.movement().teleport(Vec3::y() * height);
        expect("the height", lab.run(3.0).end().y, ..0.02);
        let left = lab.script::<FallDamage>(lab.body).health;
        expect_near("the health", left, health, 0.03 * (100.0 - health));
    }
}

#[test]
fn a_dodge_rolls_ahead_once_stops_at_a_wall_and_needs_the_ground() {
    use dodge_roll::{dodge, is_dodging};
    let mut lab = Lab::with_player();
    add_roll(&mut lab, "Roll");
    lab.block(v(-5.0, 0.0, 5.0), v(5.0, 3.0, 6.0));
    // The button is pressed again and again, which must not start the clip again.
    let roll = |lab: &mut Lab| {
        lab.run_with(0.5, |lab, _| dodge(character(lab)));
        assert!(is_dodging(character(lab)));
        let end = lab.run(1.0).stays_grounded().end();
        assert!(!is_dodging(character(lab)));
        end.z
    };
    // The clip's 3 m, and the way that it takes to brake.
    expect("the first roll's end", roll(&mut lab), 3.0..3.4);
    expect("the second's", roll(&mut lab), 4.6..4.85);

    lab.walk(-Vec3::z(), 0.5);
    lab.stop(0.5);
    lab.jump(0.2);
    dodge(character(&mut lab));
    expect("the way rolled", lab.run(2.0).moved().xz().norm(), ..0.05);
}

#[test]
fn an_npc_keeps_its_pistol_on_a_target_as_it_runs_past_and_round() {
    let mut lab = Lab::default();
    lab.floor();
    lab.add_npc(Vec3::zeros());
    let mut pistol = clip(&mut lab, "idle").clone();
    pistol.set_name("Pistol");
    let now = pistol.time_position();
    pistol.set_time_slice(now..now + 0.05);
    animation_player(&mut lab).animations_mut().add(pistol);
    let hand = lab.bone("hand_r");
    let to_hand = lab.node(hand).global_transform().try_inverse().unwrap();
    let barrel = to_hand.transform_vector(&Vec3::z());

    aiming::draw(character(&mut lab));
    let target = v(5.0, 5.0, -8.0);
    lab.run_with(3.0, |lab, time| {
        lab.movement().set_move_velocity(Vec3::x() * 3.0);
        aiming::cover(character(lab), Some(target));
        if time > 1.0 {
            let way = lab.node(hand).global_transform().transform_vector(&barrel);
            let miss = degrees(way, target - lab.shown_at(lab.bone("neck")));
            expect("the miss", miss, ..5.0);
        }
    });
    expect("the way that it has run", lab.position().x, 8.0..);
}

#[test]
fn a_jump_pad_throws_whoever_walks_onto_it() {
    let mut lab = Lab::with_player();
    let velocity = Vec3::y() * 10.0;
    add_sensor(&mut lab, 3.0, 0.2, jump_pad::JumpPad { velocity });
    key(&mut lab, KeyCode::KeyW, true);
    lab.run(0.5).stays_grounded();
    let flight = lab.run(3.0);
    // It rises by v²/2g from where it leaves the sensor.
    let rise = velocity.norm_squared() / (2.0 * G);
    expect("the apex", flight.apex(), rise + 0.2..rise + 0.6);
    assert_eq!(flight.landings().len(), 1);
    expect("the way steered", flight.end().z, 8.0..);
}

#[test]
fn a_pickup_gives_the_player_a_double_jump_and_is_left_alone_by_an_npc() {
    let mut lab = Lab::default();
    lab.floor();
    let pickup = add_sensor(&mut lab, 3.0, 1.0, pickup::DoubleJumpPickup);
    lab.add_npc(Vec3::zeros());
    expect("the NPC's way", lab.walk(Vec3::z(), 2.0).end().z, 7.0..);
    assert!(lab.graph().is_valid_handle(pickup));

    lab.body = lab.instantiate("player.rgs");
    lab.capsule = lab.find::<Collider>();
    lab.run(0.5);
    let jump_twice = |lab: &mut Lab| {
        let first = lab.jump(0.5);
        first.moved().y + lab.jump(2.0).apex()
    };
    expect_near("the height before", jump_twice(&mut lab), 1.2, 0.05);
    lab.walk(Vec3::z(), 1.0);
    lab.stop(0.5);
    assert!(!lab.graph().is_valid_handle(pickup));
    expect_near("the height after", jump_twice(&mut lab), 2.4, 0.05);
}

#[test]
fn a_pause_menu_freezes_a_run_and_a_jump_and_they_go_on_afterwards() {
    use pause_menu::set_paused;
    for jumps in [false, true] {
        let [mut paused, mut straight] = [(); 2].map(|()| {
            let mut lab = Lab::with_player();
            key(&mut lab, KeyCode::KeyW, true);
            lab.run(1.0);
            if jumps {
                lab.jump(0.2);
            }
            lab
        });
        let lab = &mut paused;
        set_paused(lab.graph(), true);
        expect("the movement", lab.run(1.0).path_length(), ..0.001);
        let camera = lab.find::<Camera>();
        assert!(!*lab.script::<FollowCamera>(camera).capture_cursor);
        // By now the model and the camera have caught up with the body.
        let (pose, view) = (lab.joints(), lab.node(camera).look_vector());
        // These are meant for the menu. Letting go of jump would shorten one that is under way.
        for is_down in [true, false] {
            key(lab, KeyCode::Space, is_down && !jumps);
            let stick = Vec3::x().xy() * f32::from(is_down);
            lab.script::<PlayerInput>(lab.body).set_look_input(stick);
            lab.run_with(1.0, |lab, _| {
                expect("the pose's change", furthest(&pose, &lab.joints()), ..0.01);
            });
        }
        let turn = degrees(view, lab.node(camera).look_vector());
        expect("the view's turn", turn, ..0.1);

        set_paused(lab.graph(), false);
        let [after, unbroken] = [&mut paused, &mut straight].map(|lab| lab.run(1.5));
        expect_near("the apex", after.apex(), unbroken.apex(), 0.001);
        // The key counts again a tick later.
        expect("the miss", (after.end() - unbroken.end()).norm(), ..0.1);
        let foot = |lab: &Lab| lab.shown_at(lab.bone("foot_l")) - lab.shown_at(lab.body);
        let mut places = Vec::new();
        paused.run_with(1.0, |lab, _| places.push(foot(lab)));
        let (back, front) = extent(&places, Vec3::z());
        expect("the stride", front - back, 0.5..);
    }
}

#[test]
fn a_cutscene_walks_the_player_up_stairs_to_a_mark_whatever_keys_are_held() {
    use cutscene::{set_in_cutscene, walk_to};
    let mut lab = Lab::with_player();
    lab.ground(&stairs(0.18, 0.28, 5));
    key(&mut lab, KeyCode::KeyS, true);
    key(&mut lab, KeyCode::ShiftLeft, true);
    lab.run(0.3);
    set_in_cutscene(character(&mut lab), true);
    key(&mut lab, KeyCode::Space, true);
    let (mark, mut has_arrived) = (v(3.0, 0.9, 5.0), false);
    let scene = lab.run_with(7.0, |lab, _| {
        has_arrived = has_arrived || walk_to(character(lab), mark);
    });
    assert!(has_arrived);
    expect(
        "the miss",
        (scene.stays_grounded().end() - mark).norm(),
        ..0.1,
    );

    set_in_cutscene(character(&mut lab), false);
    expect("the way by the keys", lab.run(1.0).moved().z, ..-3.5);
}

#[test]
fn each_footstep_plays_the_sound_of_its_ground_where_the_foot_is() {
    let [grass, other] = [(); 2].map(|()| {
        let source = DataSource::Raw {
            sample_rate: 44100,
            channel_count: 1,
            samples: vec![0.0; 441_000],
        };
        SoundBufferResource::new_embedded(SoundBuffer::raw_generic(source).unwrap())
    });
    let mut lab = Lab::default();
    lab.block(v(-5.0, -1.0, -5.0), v(5.0, 0.0, 6.0));
    let shape = ColliderShape::cuboid(5.0, 0.5, 10.0);
    let lawn = lab.add_body(RigidBodyType::Static, shape, v(0.0, -0.5, 16.0), 1.0);
    let mut surface = Surface::default();
    *surface.tag = "grass".into();
    lab.graph()[lawn].add_script(surface);
    lab.add_npc(Vec3::zeros());
    character(&mut lab).add_script(footstep_sounds::FootstepSounds {
        grass: Some(grass.clone()),
        other: Some(other.clone()),
    });
    lab.run(1.0);
    assert!(!lab.graph().linear_iter().any(|node| node.is_sound()));

    lab.walk(Vec3::z(), 3.0);
    let sounds = lab.graph().linear_iter().filter_map(|n| n.cast::<Sound>());
    let mut counts = [0.0; 2];
    for sound in sounds {
        let place = **sound.local_transform().position();
        expect("the way from the path", place.xy().norm(), ..0.2);
        let is_on_grass = place.z > 6.0;
        let buffer = if is_on_grass { &grass } else { &other };
        assert!(sound.buffer().as_ref() == Some(buffer), "at {place:?}");
        assert_eq!(sound.status(), Status::Playing);
        counts[usize::from(is_on_grass)] += 1.0;
    }
    // A step of the run is about 1.35 m, and there are 6 m of each ground.
    for count in counts {
        expect("the sounds", count, 3.0..=6.0);
    }
}

/// Gives the character a copy of one of its clips under a new name.
fn add_copy(lab: &mut Lab, source: &str, name: &str) {
    let mut copy = clip(lab, source).clone();
    copy.set_name(name);
    animation_player(lab).animations_mut().add(copy);
}

#[test]
fn a_combo_goes_on_only_late_in_a_swing_hits_once_with_each_and_closes_in() {
    let swings = ["Slash 1", "Slash 2", "Slash 3"];
    for (presses_for, hits) in [(0.2, 1), (1.0, 3)] {
        let mut lab = Lab::with_player();
        for name in swings {
            add_copy(&mut lab, "hard_land", name);
            add_signal(&mut lab, name, "hit", 0.4);
        }
        let (spot, mut heard) = (v(0.6, 0.0, 0.4), Vec::new());
        lab.run_with(2.5, |lab, time| {
            heard.extend(combo::hit(lab.animator()).map(str::to_owned));
            if time < presses_for {
                combo::attack(lab.animator(), Some(spot));
            }
        });
        assert_eq!(heard, swings[..hits]);
        expect("the miss", (lab.position() - spot).xz().norm(), ..0.05);
    }
}

#[test]
fn a_block_stays_up_while_its_button_is_held_and_the_legs_run_on() {
    let mut lab = Lab::with_player();
    add_copy(&mut lab, "fall", "Block");
    let spread =
        |lab: &Lab| (lab.shown_at(lab.bone("hand_l")) - lab.shown_at(lab.bone("hand_r"))).norm();
    lab.steer(Vec3::z());
    for (is_held, hands) in [(true, 0.95..2.0), (false, 0.0..0.8)] {
        let run = lab.run_with(2.0, |lab, _| block::block(lab.animator(), is_held));
        assert_eq!(block::is_blocking(lab.animator()), is_held);
        expect("the hands' spread", spread(&lab), hands);
        expect("the speed", run.speed(), 3.8..);
    }
}

#[test]
fn the_dead_ignore_the_keys_until_they_respawn() {
    let mut lab = Lab::with_player();
    add_copy(&mut lab, "crouch_idle", "Death");
    death::die(character(&mut lab));
    lab.run(0.1);
    key(&mut lab, KeyCode::KeyW, true);
    expect("the way gone", lab.run(7.0).moved().norm(), ..0.01);
    expect("the head", lab.shown_at(lab.bone("head")).y, ..1.2);
    death::respawn(character(&mut lab), Vec3::x() * 5.0);
    expect("the way afterwards", lab.run(1.0).end().z, 3.0..);
    expect(
        "the head afterwards",
        lab.shown_at(lab.bone("head")).y,
        1.35..,
    );
}
