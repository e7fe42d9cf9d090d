//! The engine blends the four parts of a rotation one by one.

use crate::lab::*;
use fyrox::{
    core::math::curve::{Curve, CurveKey, CurveKeyKind},
    generic_animation::container::{TrackDataContainer, TrackValueKind},
};

#[test]
fn a_small_turn_to_a_key_of_opposite_sign_goes_the_long_way_round() {
    use fyrox::generic_animation::value::TrackValue;
    let [from, to] = [0.0, 0.1].map(|angle| UnitQuaternion::new(Vec3::z() * angle));
    let mut data = TrackDataContainer::new(TrackValueKind::UnitQuaternion);
    for (part, curve) in data.curves_mut().iter_mut().enumerate() {
        let first = CurveKey::new(0.0, from.coords[part], CurveKeyKind::Linear);
        let flipped = CurveKey::new(1.0, -to.coords[part], CurveKeyKind::Linear);
        *curve = Curve::from(vec![first, flipped]);
    }
    let Some(TrackValue::UnitQuaternion(middle)) = data.fetch(0.5) else {
        panic!("the track gives no rotation");
    };
    expect(
        "the degrees off",
        middle.angle_to(&from).to_degrees(),
        90.0..,
    );
}
