//! Getting up: the side, the heading, the room and the clip.

use crate::lab::*;

fn started(is_face_up: bool, is_crouching: bool) -> KnockdownEvent {
    KnockdownEvent::StartedGettingUp {
        is_face_up,
        is_crouching,
    }
}

/// Puts a slab over the whole floor at this height.
fn add_roof(lab: &mut Lab, height: f32) -> Handle<Node> {
    let slab = ColliderShape::cuboid(9.0, 0.1, 9.0);
    lab.add_body(RigidBodyType::Static, slab, Vec3::y() * (height + 0.1), 1.0)
}

#[test]
fn it_gets_up_from_either_side_facing_as_it_lay_with_its_skin_over_the_floor() {
    for hertz in [30.0, 60.0, 144.0] {
        for (blow, is_face_up) in [(-3.0, true), (3.0, false)] {
            let setting = Setting {
                hertz,
                ..Default::default()
            };
            let mut lab = Lab::faller_among(setting, None, &[wide_floor()], Vec3::zeros());
            lab.movement().turn_to(heading(70.0));
            lab.play(0.3);
            let standing = lab.head().y;
            lab.fall_to_rest(heading(70.0) * blow);
            let (hips, headward) = (lab.hips(), lab.head() - lab.hips());
            lab.knockdown().get_up();
            let mut events = Vec::new();
            for _ in 0..30 {
                events.extend(lab.play(0.1));
                expect(
                    "the lowest skin",
                    extent(&lab.skin(|_| true), Vec3::y()).0,
                    -0.04..0.04,
                );
            }
            assert_eq!(events, [started(is_face_up, false), KnockdownEvent::GotUp]);
            expect_near("the head", lab.head().y, standing, 0.02);
            let [left, right] = ["thigh_l", "thigh_r"].map(|name| lab.shown_at(lab.bone(name)));
            let front = (left - right).cross(&Vec3::y()) * blow;
            expect(
                "the degrees from how it lay",
                degrees(front, v(headward.x, 0.0, headward.z)),
                ..25.0,
            );
            expect(
                "the way from where it lay",
                (lab.hips() - hips).xz().norm(),
                ..0.6,
            );
            lab.walk(Vec3::z(), 1.0);
            let start = lab.position();
            lab.run(0.5);
            expect_near(
                "the way walked",
                (lab.position() - start).norm(),
                SPEED / 2.0,
                0.1,
            );
        }
    }
}

#[test]
fn input_neither_moves_nor_turns_it_until_it_is_up() {
    let mut lab = Lab::faller();
    lab.fall_to_rest(Vec3::z() * 3.0);
    lab.knockdown().get_up();
    lab.film_until(1.0, Knockdown::is_getting_up);
    lab.steer(Vec3::x());
    lab.movement().set_facing_direction(Some(-Vec3::z()));
    let start = lab.position();
    for _ in 0..15 {
        lab.movement().jump();
        lab.play(0.1);
    }
    expect("the way gone", (lab.position() - start).norm(), ..0.02);
    expect(
        "the head's way to the front",
        (lab.head() - lab.hips()).z,
        0.1..,
    );
    lab.play(2.0);
    expect("the way gone afterwards", lab.position().x - start.x, 2.0..);
}

#[test]
fn under_a_low_roof_it_crouches_and_under_a_lower_one_it_stays_down_until_there_is_room() {
    for has_fitter in [true, false] {
        let lying = |height: f32| {
            let mut lab = Lab::faller();
            if !has_fitter {
                lab.remove_script::<DynamicCapsule>();
            }
            lab.fall_to_rest(Vec3::z() * 3.0);
            let roof = add_roof(&mut lab, height);
            lab.play(0.1);
            (lab, roof)
        };
        let (mut lab, roof) = lying(1.4);
        let frames = lab.get_up();
        let highest = frames.iter().map(|frame| extent(frame, Vec3::y()).1);
        expect("the highest joint", highest.fold(0.0, f32::max), 0.8..1.3);
        lab.run(0.5);
        assert!(lab.movement().is_crouching());
        lab.graph().remove_node(roof);
        lab.run(1.0);
        expect("the head with the roof gone", lab.head().y, 1.5..);

        let (mut lab, roof) = lying(0.7);
        lab.knockdown().get_up();
        assert_eq!(lab.play(3.0), [KnockdownEvent::NoRoom]);
        expect("the head", lab.head().y, ..0.4);
        lab.graph().remove_node(roof);
        assert_eq!(
            lab.play(3.5),
            [started(false, false), KnockdownEvent::GotUp]
        );
    }
}

#[test]
fn it_stands_beside_what_is_over_it_and_never_behind_a_wall() {
    let mut lab = Lab::faller();
    lab.fall_to_rest(Vec3::z() * 3.0);
    let hips = lab.hips();
    lab.block(v(hips.x - 0.7, 0.6, -9.0), v(hips.x + 0.3, 0.7, 9.0));
    lab.block(v(hips.x - 0.75, 0.0, -9.0), v(hips.x - 0.7, 3.0, 9.0));
    lab.play(0.1);
    lab.get_up();
    lab.run(0.5);
    expect(
        "the way to the open side",
        lab.position().x - hips.x,
        0.45..1.1,
    );
    expect("the head", lab.head().y, 1.5..);
}

#[test]
fn a_setting_gets_it_up_once_it_has_rested() {
    let mut lab = Lab::faller();
    (
        *lab.knockdown().gets_up_by_itself,
        *lab.knockdown().get_up_delay,
    ) = (true, 1.0);
    lab.fall_to_rest(-Vec3::z() * 3.0);
    assert_eq!(lab.play(0.9), []);
    assert_eq!(lab.play(3.2), [started(true, false), KnockdownEvent::GotUp]);
}

#[test]
fn told_in_mid_air_it_lands_first_and_a_new_blow_takes_it_down_again() {
    let mut lab = Lab::faller();
    lab.knockdown().fall(v(0.0, 6.0, 2.0));
    lab.knockdown().get_up();
    lab.film_until(4.0, Knockdown::is_getting_up);
    expect("the hips as it starts", lab.hips().y, ..0.5);
    lab.play(1.5);
    let frames = lab.fall_to_rest(Vec3::x());
    expect(
        "the leap into the second fall",
        longest_leap(&frames[..4]),
        ..0.1,
    );
    assert_eq!(lab.play(2.0), []);
    lab.get_up();
}

#[test]
fn the_users_own_clip_takes_the_place_of_the_built_in_one() {
    let mut lab = Lab::faller();
    *lab.animator().move_clips.get_up_face_down = "crouch_idle".into();
    let length = clip(&mut lab, "crouch_idle").length();
    lab.fall_to_rest(Vec3::z() * 3.0);
    lab.knockdown().get_up();
    lab.film_until(1.0, Knockdown::is_getting_up);
    lab.play(1.0);
    let head = lab.head().y;
    let rest = lab.get_up().len() as f32 / 60.0;
    expect(
        "the time that it takes",
        1.0 + rest,
        length - 0.1..length + 0.6,
    );
    lab.movement().set_crouching(true);
    lab.play(1.0);
    expect_near("the head in the clip", head, lab.head().y, 0.05);
}

/// A character that starts to get up with a clip of the user's, which has three signals.
fn rising_with_signals(hertz: f32) -> Lab {
    let mut lab = Lab::faller();
    lab.setting.hertz = hertz;
    *lab.animator().move_clips.get_up_face_down = "crouch_idle".into();
    for (name, share) in [("end", 1.0), ("start", 0.0), ("kneel", 0.4)] {
        add_signal(&mut lab, "crouch_idle", name, share);
    }
    lab.fall_to_rest(Vec3::z() * 3.0);
    lab.knockdown().get_up();
    lab.film_until(1.0, Knockdown::is_getting_up);
    lab
}

#[test]
fn the_signals_of_the_users_clip_fire_once_each_through_a_load_and_not_after_a_new_blow() {
    let all = ["start", "kneel", "end"].map(|name| format!("crouch_idle {name}"));
    for hertz in [30.0, 144.0] {
        let mut lab = rising_with_signals(hertz);
        assert_eq!(signals(&mut lab, 0.2), all[..1]);
        let mut loaded = lab.reloaded();
        assert_eq!(signals(&mut lab, 7.0), all[1..]);
        assert_eq!(clip(&mut lab, "crouch_idle").take_events().len(), 3);
        assert_eq!(signals(&mut loaded, 7.0), all[1..]);
    }
    let mut lab = rising_with_signals(60.0);
    assert_eq!(signals(&mut lab, 0.2), all[..1]);
    lab.knockdown().fall(Vec3::x());
    assert_eq!(signals(&mut lab, 7.0), all[..0]);
}
