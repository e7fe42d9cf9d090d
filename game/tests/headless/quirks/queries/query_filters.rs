//! A query filter's flags and its body exclusion are broken.

use crate::lab::*;
use fyrox::scene::{collider::QueryFilterFlags, graph::physics::QueryFilter};

#[test]
fn query_filters_do_not_do_what_they_say() {
    let mut lab = Lab::on_floor(Setting::default());
    let no_sensors = QueryFilter {
        flags: QueryFilterFlags::EXCLUDE_SENSORS,
        ..Default::default()
    };
    assert_eq!(drop_ball(&mut lab, Vec3::y() * 3.0, no_sensors), None);
    let not_the_body = QueryFilter {
        exclude_rigid_body: Some(lab.body),
        ..Default::default()
    };
    assert_eq!(
        drop_ball(&mut lab, Vec3::y() * 3.0, not_the_body)
            .unwrap()
            .0,
        lab.capsule
    );
}
