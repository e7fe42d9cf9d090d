//! A critically damped spring: the quickest return to zero that does not swing past it.

use super::saved_fields;
use parry3d::glamx::Vec3A;

/// A smaller offset and velocity end, rather than shrink for ever through numbers that are slow to work with.
const AT_REST: f32 = 1.0e-12;

/// An offset that returns to zero with no jump in its velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spring {
    pub offset: Vec3A,
    pub velocity: Vec3A,
}

saved_fields!(Spring: offset, velocity);

impl Spring {
    /// `stiffness` is in 1/s. From rest, half of the offset is left after 1.7 / `stiffness` seconds.
    /// The result is exact, and so the same at any tick rate.
    pub fn settle(&mut self, stiffness: f32, dt: f32) {
        let decay = (-stiffness * dt).exp();
        let drift = (self.velocity + self.offset * stiffness) * dt;
        self.offset = (self.offset + drift) * decay;
        self.velocity = (self.velocity - drift * stiffness) * decay;
        if (self.offset.abs() + self.velocity.abs()).max_element() < AT_REST {
            *self = Self::default();
        }
    }

    /// As [`Self::settle`], towards `goal` rather than zero. Returns the new offset.
    pub fn follow(&mut self, goal: Vec3A, stiffness: f32, dt: f32) -> Vec3A {
        self.offset -= goal;
        self.settle(stiffness, dt);
        self.offset += goal;
        self.offset
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_is_left_at_the_half_life_whatever_the_step() {
        for steps in [1, 3, 50] {
            let mut spring = Spring {
                offset: Vec3A::X,
                ..Default::default()
            };
            (0..steps).for_each(|_| spring.settle(20.0, 0.0839 / steps as f32));
            assert!((spring.offset.x - 0.5).abs() < 0.001, "{spring:?}");
        }
    }
}
