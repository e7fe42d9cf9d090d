//! Saves running state through the engine's visitor, which knows none of the SIMD vector types.
//!
//! A field that a file lacks keeps its default. A number that is out of all range fails the whole
//! state, which `engine::Saved` then drops.

use fyrox::core::{
    algebra::{Isometry3, Quaternion, SVector, UnitQuaternion, Vector2, Vector3, Vector4},
    visitor::{error::VisitError, Visit, VisitResult, Visitor},
};
use parry3d::glamx::{Quat, Vec3A, Vec4};

/// No length, speed or time in a sound state is larger.
const LARGEST: f32 = 1.0e9;
/// How far the squared length of a saved rotation or direction may be from 1.
const UNIT_TOLERANCE: f32 = 0.01;

pub trait VisitState: Default {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult;
}

/// Implements [`VisitState`] for a struct. The fields after a `;` are not saved. Each must be in one list.
macro_rules! saved_fields {
    ($type:ty: $($field:ident),+ $(; $($unsaved:ident),+)?) => {
        impl $crate::geometry::VisitState for $type {
            fn visit_saved(
                &mut self,
                name: &str,
                visitor: &mut fyrox::core::visitor::Visitor,
            ) -> fyrox::core::visitor::VisitResult {
                let Self { $($field,)+ $($($unsaved: _,)+)? } = self;
                let mut region = visitor.enter_region(name)?;
                $($crate::geometry::visit_field($field, stringify!($field), &mut region)?;)+
                Ok(())
            }
        }
    };
}
pub(crate) use saved_fields;

/// Lets a type with [`saved_fields`] be a field of one that derives the engine's `Visit`.
macro_rules! visit_as_saved {
    ($($type:ty),+) => {$(
        impl fyrox::core::visitor::Visit for $type {
            fn visit(&mut self, name: &str, visitor: &mut fyrox::core::visitor::Visitor) -> fyrox::core::visitor::VisitResult {
                $crate::geometry::VisitState::visit_saved(self, name, visitor)
            }
        }
    )+};
}
pub(crate) use visit_as_saved;

/// Passes over a field that the file lacks, or has with another type.
pub fn visit_field(field: &mut impl VisitState, name: &str, visitor: &mut Visitor) -> VisitResult {
    match field.visit_saved(name, visitor) {
        Err(error) if !visitor.is_reading() || matches!(error, VisitError::User(_)) => Err(error),
        _ => Ok(()),
    }
}

fn check(is_sound: bool, name: &str, visitor: &Visitor) -> VisitResult {
    if is_sound || !visitor.is_reading() {
        Ok(())
    } else {
        Err(VisitError::User(format!("{name} is out of range")))
    }
}

/// For a direction that has been read.
pub fn is_unit(vector: Vector3<f32>) -> bool {
    (vector.norm_squared() - 1.0).abs() < UNIT_TOLERANCE
}

fn is_sound<const N: usize>(vector: &SVector<f32, N>) -> bool {
    vector.iter().all(|number| number.abs() < LARGEST)
}

/// For the types that the engine knows, each with its test of a sound value.
macro_rules! saved_as_is {
    ($($type:ty: $is_sound:expr),+) => {$(
        impl VisitState for $type {
            fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
                self.visit(name, visitor)?;
                let is_sound: fn(&Self) -> bool = $is_sound;
                check(is_sound(self), name, visitor)
            }
        }
    )+};
}

saved_as_is!(
    bool: |_| true,
    u8: |_| true,
    u32: |_| true,
    usize: |_| true,
    String: |_| true,
    f32: |number| number.abs() < LARGEST,
    Vector2<f32>: is_sound,
    Vector3<f32>: is_sound,
    Vector4<f32>: is_sound
);

impl VisitState for Vec3A {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut parts = Vector3::from(self.to_array());
        parts.visit_saved(name, visitor)?;
        *self = Self::from_array(parts.into());
        Ok(())
    }
}

impl VisitState for Vec4 {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut parts = Vector4::from(self.to_array());
        parts.visit_saved(name, visitor)?;
        *self = Self::from_array(parts.into());
        Ok(())
    }
}

/// Saved as four numbers, since the engine normalizes a rotation as it reads it, and so changes it.
impl VisitState for UnitQuaternion<f32> {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut parts = self.coords;
        parts.visit_saved(name, visitor)?;
        *self = Self::new_unchecked(Quaternion::from(parts));
        let is_unit = (parts.norm_squared() - 1.0).abs() < UNIT_TOLERANCE;
        check(is_unit, name, visitor)
    }
}

impl VisitState for Quat {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut turn = UnitQuaternion::new_unchecked(Quaternion::from(self.to_array()));
        turn.visit_saved(name, visitor)?;
        *self = Self::from_array(turn.coords.into());
        Ok(())
    }
}

impl VisitState for Isometry3<f32> {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut region = visitor.enter_region(name)?;
        visit_field(&mut self.translation.vector, "position", &mut region)?;
        visit_field(&mut self.rotation, "rotation", &mut region)
    }
}

/// `None` is left out.
impl<T: VisitState> VisitState for Option<T> {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        if visitor.is_reading() {
            let mut value = T::default();
            value.visit_saved(name, visitor)?;
            *self = Some(value);
        } else if let Some(value) = self {
            value.visit_saved(name, visitor)?;
        }
        Ok(())
    }
}

impl<A: VisitState, B: VisitState> VisitState for (A, B) {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut region = visitor.enter_region(name)?;
        visit_field(&mut self.0, "first", &mut region)?;
        visit_field(&mut self.1, "second", &mut region)
    }
}

fn visit_items(items: &mut [impl VisitState], visitor: &mut Visitor) -> VisitResult {
    let mut items = items.iter_mut().enumerate();
    items.try_for_each(|(index, item)| visit_field(item, &format!("item{index}"), visitor))
}

impl<T: VisitState, const N: usize> VisitState for [T; N]
where
    Self: Default,
{
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        visit_items(self, &mut *visitor.enter_region(name)?)
    }
}

impl<T: VisitState> VisitState for Vec<T> {
    fn visit_saved(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        /// More than a model may have nodes.
        const LONGEST: u32 = 1 << 14;
        let mut region = visitor.enter_region(name)?;
        let mut length = self.len() as u32;
        length.visit("length", &mut region)?;
        check(length <= LONGEST, name, &region)?;
        self.resize_with(length as usize, T::default);
        visit_items(self, &mut region)
    }
}
