//! `flinch`.

use super::*;

/// How far the head is from its twin's in each tick for a second, after `hit` is called before each.
fn head_path(start: impl Fn() -> Lab, hit: impl Fn(usize) -> Option<Vec3>) -> Vec<Vec3> {
    let (mut lab, mut twin) = (start(), start());
    let head = bone(&mut lab, Head);
    let path = (0..lab.setting.hertz as usize).map(|tick| {
        if let Some(hit) = hit(tick) {
            let hit = lab.setting.turn * hit;
            lab.animator().flinch(hit);
        }
        both(&mut lab, &mut twin, |lab| _ = lab.tick());
        assert_eq!(lab.position(), twin.position());
        lab.shown_at(head) - twin.shown_at(head)
    });
    path.collect()
}

fn once(hit: Vec3) -> impl Fn(usize) -> Option<Vec3> {
    move |tick| (tick == 0).then_some(hit)
}

fn peak(path: &[Vec3]) -> Vec3 {
    let furthest = path.iter().max_by(|a, b| a.norm().total_cmp(&b.norm()));
    *furthest.unwrap()
}

fn idle() -> Lab {
    Person::idle(&OWN).lab
}

#[test]
fn the_head_is_thrown_the_way_of_a_hit_and_comes_back_with_no_pop() {
    for yaw in [0.0, 90.0, 180.0, 235.0] {
        let path = head_path(idle, once(heading(yaw)));
        let peak = peak(&path);
        expect("the throw", peak.dot(&heading(yaw)), 0.1..0.2);
        expect("the first tick's", path[0].norm() / peak.norm(), ..0.2);
        let steps = path.windows(2).map(|pair| (pair[1] - pair[0]).norm());
        expect(
            "the longest step",
            steps.fold(0.0, f32::max) / peak.norm(),
            ..0.3,
        );
        expect("what is left", path[50].norm(), ..0.003);
    }
}

#[test]
fn it_is_the_same_in_any_world_and_at_any_rate() {
    let usual = peak(&head_path(idle, once(Vec3::x())));
    let case = |setting| {
        let path = head_path(
            || Person::playing(&OWN, "idle", setting).lab,
            once(Vec3::x()),
        );
        expect("the difference", (peak(&path) - usual).norm(), ..0.005);
    };
    sweep_worlds(&[Made::Boxes], case);
    sweep(&[Made::Boxes], case);
}

#[test]
fn hits_add_up_to_a_limit_and_one_that_is_no_number_does_nothing() {
    let throw = |hit: &dyn Fn(usize) -> Option<Vec3>| peak(&head_path(idle, hit)).norm();
    let one = throw(&once(Vec3::x()));
    let two = throw(&|tick| [0, 3].contains(&tick).then(Vec3::x));
    expect("two hits over one", two / one, 1.4..2.0);
    let hail = throw(&|_| Some(Vec3::x() * f32::MAX));
    expect("a hail of hits over one", hail / one, 1.8..2.5);
    expect("no number", throw(&once(Vec3::x() * f32::NAN)), ..1.0e-6);
}

#[test]
fn it_shows_over_an_aim_a_look_and_an_action() {
    let busy: [fn(&mut Lab); 2] = [
        |lab| {
            aim_at(lab, v(3.0, 2.0, 9.0));
            look_at(lab, v(3.0, 2.0, 9.0));
        },
        |lab| lab.animator().play_action("walk", BodyPart::Whole),
    ];
    for busy in busy {
        let start = || {
            let mut lab = idle();
            busy(&mut lab);
            lab.run(0.4);
            lab
        };
        expect(
            "the throw",
            peak(&head_path(start, once(Vec3::x()))).x,
            0.1..,
        );
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn every_humanoid_flinches_with_its_chest_and_arms() {
    for actor in HUMANOIDS {
        let (Person { mut lab, chest, .. }, mut twin) = (Person::idle(actor), Person::idle(actor));
        let hand = bone(&mut lab, LeftHand);
        lab.animator().flinch(-Vec3::z());
        both(&mut lab, &mut twin.lab, |lab| _ = lab.run(0.15));
        let rise = chest.way(&lab).y - twin.chest.way(&twin.lab).y;
        expect(
            "how far the chest tips back",
            rise.asin().to_degrees(),
            12.0..25.0,
        );
        let hands = [&lab, &twin.lab].map(|lab| up_of(lab, hand));
        expect("the hand's turn", degrees(hands[0], hands[1]), 12.0..);
    }
}
