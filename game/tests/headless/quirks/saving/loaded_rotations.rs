//! A rotation does not load as it was saved.

use crate::lab::*;
use fyrox::core::{
    algebra::Quaternion,
    visitor::{Visit, Visitor},
};

#[test]
fn a_rotation_is_normalized_as_it_is_loaded() {
    let mut rotation = UnitQuaternion::new_unchecked(Quaternion::new(1.0001f32, 0.0, 0.0, 0.0));
    let mut writer = Visitor::new();
    rotation.visit("Value", &mut writer).unwrap();
    let bytes = writer.save_binary_to_vec().unwrap();
    let mut loaded = UnitQuaternion::<f32>::identity();
    loaded
        .visit("Value", &mut Visitor::load_from_memory(&bytes).unwrap())
        .unwrap();
    assert_eq!(loaded.w, 1.0);
}
