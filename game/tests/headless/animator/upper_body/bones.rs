//! `find_bone`.

use super::*;

const ROLES: [HumanoidBone; 7] = [Hips, Chest, Head, LeftHand, RightHand, LeftFoot, RightFoot];

/// The names of the bones before the first tick, which must be those found in play too.
fn names(actor: &Actor) -> String {
    let mut lab = animated(actor, actor.gaits[0].0, Setting::default());
    let bones = ROLES.map(|role| bone(&mut lab, role));
    lab.walk(Vec3::x(), 0.5);
    assert_eq!(ROLES.map(|role| bone(&mut lab, role)), bones);
    bones.map(|bone| lab.node(bone).name()).join(" ")
}

#[test]
fn bones_are_found_by_role_before_the_first_tick() {
    assert_eq!(names(&OWN), "hips chest head hand_l hand_r foot_l foot_r");
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn so_they_are_on_every_humanoid() {
    let expected = [
        "DEF-hips DEF-spine.003 DEF-head DEF-hand.L DEF-hand.R DEF-foot.L DEF-foot.R",
        "hips chest head wrist.l wrist.r foot.l foot.r",
        "Body Torso+Abdomen Head LowerArm.L LowerArm.R Foot.L Foot.R",
        "pelvis spine_02 head hand.l hand.r foot.l foot.r",
        "Body Chest Head Hand.L Hand.R LowerLeg.L LowerLeg.R",
        "torso torso torso arm-left arm-right leg-left leg-right",
    ];
    assert_eq!(HUMANOIDS.map(names), expected);
}

#[test]
fn a_body_with_no_humanoid_has_none() {
    let mut lab = Lab::on_floor(Setting::default());
    for body in [lab.body, Handle::NONE] {
        assert_eq!(find_bone(lab.graph(), body, Head), None);
    }
}
