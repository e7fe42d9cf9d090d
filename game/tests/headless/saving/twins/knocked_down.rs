//! The same for a player that has been knocked down.

use super::*;

/// A ragdoll is chaotic, and the engine saves no contacts, so its twin is followed only for a moment.
/// Returns the stage that it was in when it was disturbed.
fn fall(seed: u64) -> &'static str {
    let random = &mut StdRng::seed_from_u64(seed);
    let start = v(
        LANE * ((seed / 5) as usize % LANES) as f32,
        0.25,
        random.gen_range(-2.0..0.5),
    );
    let disturbance = Disturbance::choose(seed, random);
    let [mut twin, mut lab] = [(); 2].map(|()| {
        let mut lab = Lab::default();
        build_course(&mut lab);
        lab.add_faller(None, start);
        *lab.script::<PlayerInput>(lab.body).enabled = true;
        *lab.knockdown().gets_up_by_itself = true;
        if let Disturbance::Shift(how, _) = disturbance {
            lab.shift_origin(how, Vec3::zeros());
        }
        lab
    });
    let (clips, mut keys) = (twin.clips(), Keys::default());
    keys.stick = Vector2::y();
    let (falls_at, blow) = (
        random.gen_range(5..150),
        heading(random.gen_range(0.0..360.0)) * 2.0,
    );
    for tick in 0..falls_at + random.gen_range(1..260) {
        keys.change(random, &clips);
        for lab in [&mut twin, &mut lab] {
            keys.press(lab);
            if tick == falls_at {
                lab.knockdown().fall(blow);
            }
            lab.run_engine(1);
        }
    }
    let stage = match twin.knockdown() {
        it if it.is_getting_up() => "getting up",
        it if it.is_at_rest() => "at rest",
        it if it.is_down() => "falling",
        _ => "up",
    };
    println!("{disturbance:?} at {start:?}, while {stage}");

    let origin = disturbance.happen_to(&mut lab, |lab| lab.run_engine(1));
    if !matches!(
        disturbance,
        Disturbance::Hitch { .. } | Disturbance::Switch(..)
    ) {
        let [own, twins] = [&mut lab, &mut twin].map(|lab| {
            keys.press(lab);
            lab.run_engine(2);
            lab.places(&lab.body_joints())
        });
        let own: Vec<_> = own.iter().map(|place| place - origin).collect();
        expect(
            "the furthest joint from its twin's",
            furthest(&own, &twins),
            ..0.05,
        );
    }
    for lab in [&mut twin, &mut lab] {
        Keys::default().press(lab);
        // It may have slid under the low roof, and have no room there.
        if lab.play(7.0).last() == Some(&KnockdownEvent::NoRoom)
            || stage == "at rest" && lab.knockdown().is_at_rest()
        {
            lab.knockdown().reset();
        }
        assert!(!lab.knockdown().is_down());
    }
    let ((capsule, bones), (twins_capsule, twins_bones)) =
        (stance(&mut lab, origin), stance(&mut twin, Vec3::zeros()));
    let gap = Vec3::from(capsule) - Vec3::from(twins_capsule);
    expect("the capsule from its twin's", gap.amax(), ..0.005);
    expect(
        "the furthest bone from its twin's",
        furthest(&bones, &twins_bones),
        ..0.005,
    );
    stage
}

#[test]
fn a_player_that_is_knocked_down_and_disturbed_at_random_gets_up_as_its_twin_does() {
    let stages = BTreeSet::from_iter(for_each_seed(90, &[], fall));
    let is_all = ["falling", "at rest", "getting up"]
        .iter()
        .all(|it| stages.contains(it));
    assert!(
        is_all || std::env::var_os("SUREFOOT_SEEDS").is_some(),
        "only {stages:?}"
    );
}
