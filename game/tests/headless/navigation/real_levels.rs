//! Levels that were not made for these tests.

use super::{trips::RATES, *};

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn in_a_strangers_playground_a_follower_gets_wherever_a_random_walk_has_led() {
    let mut lab = Lab::default();
    piece(&mut lab, "playground.glb", Vec3::repeat(1.0), Vec3::zeros());
    let start = v(-4.0, 8.0, 28.0);
    lab.follower_at(start, true);
    let navmesh = lab.bake();
    let missed = lab.missed_trips(start, 100, true);
    assert!(missed.len() <= 1, "{missed:?}");
    let links = lab.links(navmesh);
    for (first, hertz) in RATES.into_iter().enumerate() {
        let some = links.iter().copied().skip(first).step_by(RATES.len());
        assert_eq!(lab.missed_links(some, hertz), [], "{hertz} Hz");
    }
}

#[test]
fn among_random_blocks_a_follower_gets_wherever_a_random_walk_has_led() {
    use fyrox::core::rand::{rngs::StdRng, SeedableRng};
    let missed = for_each_seed(4, &[], |seed| {
        let mut lab = Lab::default();
        lab.blocks(&arena(&mut StdRng::seed_from_u64(seed)));
        lab.follower_at(Vec3::zeros(), seed.is_multiple_of(2));
        lab.bake();
        lab.missed_trips(Vec3::zeros(), 25, false)
    });
    assert!(missed.concat().len() <= missed.len() / 4, "{missed:?}");
}
