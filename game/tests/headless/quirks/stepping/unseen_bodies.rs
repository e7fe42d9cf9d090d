//! When queries first find a collider.

use crate::lab::*;
use fyrox::scene::graph::physics::QueryFilter;

#[test]
fn a_collider_that_was_made_before_its_body_appears_on_the_second_step() {
    let mut lab = Lab::default();
    lab.floor();
    let seen = [0, 1].map(|_| {
        lab.run_unchecked(1);
        drop_ball(&mut lab, v(0.3, 1.0, 0.2), QueryFilter::default()).is_some()
    });
    assert_eq!(seen, [false, true]);
}
