//! A move or an action that is cut short leaves nothing on the bones.

use super::*;

#[test]
fn a_hitch_or_a_switch_leaves_nothing_on_the_bones() {
    let upsets: [fn(&mut Lab); 3] = [
        |lab| step(&mut lab.engine, 0.4),
        |lab| {
            *lab.movement().enabled = false;
            lab.run_engine(7);
            *lab.movement().enabled = true;
        },
        |lab| {
            for is_on in [false, true] {
                let body = lab.body;
                lab.graph()[body].set_enabled(is_on);
                lab.run_engine(7);
            }
        },
    ];
    let expected = standing_pose(&mut player(ledge_and_pool));
    for (index, when) in (50..300).step_by(14).enumerate() {
        let mut lab = player(ledge_and_pool);
        for tick in 0..when {
            advance(&mut lab, hang_mantle_and_swim, tick);
        }
        animator(&mut lab).play_action("hard_land", BodyPart::Whole);
        lab.run_engine(3);
        upsets[index % upsets.len()](&mut lab);
        let gap = furthest(&standing_pose(&mut lab), &expected);
        expect(&format!("the gap after tick {when}"), gap, ..SAME);
    }
}

#[test]
fn bones_that_only_overlays_move_come_to_rest_after_an_action_in_a_move() {
    let start = || {
        let mut lab = player(ledge_and_pool);
        let arm = lab.bone("arm_l");
        let machines = clips(&mut lab).iter_mut();
        for clip in machines.filter(|clip| clip.name() != "hard_land") {
            clip.set_node_track_enabled(arm, false);
        }
        lab
    };
    let expected = standing_pose(&mut start());
    let mut lab = start();
    for tick in 0..100 {
        advance(&mut lab, hang_mantle_and_swim, tick);
    }
    animator(&mut lab).play_action("hard_land", BodyPart::Whole);
    lab.run_engine(3);
    let mut loaded = resumed(&mut lab, Way::Load);
    for lab in [&mut lab, &mut loaded] {
        expect("the gap", furthest(&standing_pose(lab), &expected), ..SAME);
    }
}
