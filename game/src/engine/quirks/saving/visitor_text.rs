//! A visitor shows what it has visited only as text, with fields such as `Up<vec3f32:0; 1; 0>`. We read
//! that text to check every number in a saved state.

use fyrox::core::visitor::prelude::*;

/// Whether every `f32` that `value` saves is finite, alone or in a vector or a rotation.
pub fn is_finite(value: &mut impl Visit) -> bool {
    let mut visitor = Visitor::new();
    if value.visit("Value", &mut visitor).is_err() {
        return false;
    }
    let text = visitor.save_ascii_to_string();
    let fields = text.split(['<', '>']).filter_map(|f| f.split_once(':'));
    let floats = fields.filter(|(kind, _)| ["f32", "vec2f32", "vec3f32", "quat"].contains(kind));
    let mut numbers = floats.flat_map(|(_, numbers)| numbers.split(';'));
    numbers.all(|number| number.trim().parse().is_ok_and(f32::is_finite))
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::core::algebra::{Quaternion, UnitQuaternion, Vector2, Vector3};

    #[test]
    fn a_number_that_is_not_finite_is_found_in_each_kind_of_field() {
        for number in [0.5, f32::NAN, f32::INFINITY] {
            let rotation = Quaternion::new(0.5, 0.5, number, 0.5);
            let found = [
                is_finite(&mut Some(number)),
                is_finite(&mut Some(Vector2::new(0.0, number))),
                is_finite(&mut Some(Vector3::new(0.0, number, 0.0))),
                is_finite(&mut Some(UnitQuaternion::new_unchecked(rotation))),
            ];
            assert_eq!(found, [number.is_finite(); 4], "{number}");
        }
    }
}
