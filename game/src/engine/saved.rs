//! A script's running state, as a saved game holds it.

use super::{quirks::visitor_text::is_finite, Reporter};
use fyrox::core::visitor::prelude::*;
use std::ops::{Deref, DerefMut};

/// A script's running state. It is written only once it has been changed, so a scene that has never
/// run holds none. A loaded state that cannot be trusted is replaced by the default.
#[derive(Clone, Debug, Default)]
pub struct Saved<T> {
    value: T,
    is_changed: bool,
    was_refused: bool,
}

impl<T> Saved<T> {
    /// Call from `on_start`. `reporter` is given the state, which may hold the list of reported
    /// faults.
    pub fn report_damage<'a>(&'a mut self, reporter: impl FnOnce(&'a mut T) -> Reporter<'a>) {
        if std::mem::take(&mut self.was_refused) {
            reporter(&mut self.value).warn(
                "its saved state holds a number that is out of range, so it starts afresh. Save \
                 the game again.",
            );
        }
    }
}

impl<T> Deref for Saved<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Saved<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.is_changed = true;
        &mut self.value
    }
}

impl<T: Visit + Default> Visit for Saved<T> {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        if !visitor.is_reading() {
            return if self.is_changed {
                self.value.visit(name, visitor)
            } else {
                Ok(())
            };
        }
        *self = Self::default();
        if visitor.has_region(name) {
            let mut value = T::default();
            if value.visit(name, visitor).is_ok() && is_finite(&mut value) {
                **self = value
            } else {
                self.was_refused = true
            }
        }
        Ok(())
    }
}
