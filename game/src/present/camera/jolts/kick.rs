//! Widens or narrows the field of view for a moment, and gives the camera its own back.

use super::pulses::Pulses;
use crate::{
    engine::edit_projection,
    geometry::{saved_fields, visit_as_saved, Spring},
};
use fyrox::scene::camera::{Camera, PerspectiveProjection, Projection};
use parry3d::glamx::Vec3A;

/// 1/s. A kick is nine tenths in after 0.08 s.
const STIFFNESS: f32 = 50.0;
/// Degrees. A smaller kick cannot be seen, and ends.
const NEGLIGIBLE: f32 = 0.01;
/// Degrees that a kick takes the field of view no further than.
const NARROWEST: f32 = 5.0;
const WIDEST: f32 = 150.0;
/// The least width of the picture over its height that is allowed for.
const LEAST_ASPECT: f32 = 16.0 / 9.0;

/// What placing a camera needs to know of its projection, without any kick.
#[derive(Clone, Copy)]
pub struct Lens {
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// Metres from the camera to a corner of its near plane.
    pub near_corner: f32,
}

/// For a camera with no perspective.
impl Default for Lens {
    fn default() -> Self {
        Self {
            fov: PerspectiveProjection::default().fov.to_degrees(),
            near_corner: 0.0,
        }
    }
}

/// A number of the projection's that has been changed.
#[derive(Clone, Copy, Debug, Default)]
struct Borrowed {
    own: f32,
    written: f32,
}

saved_fields!(Borrowed: own, written);

/// The camera's own value. One that is not what was written has been set by game code since.
fn own_value(borrowed: Option<Borrowed>, now: f32) -> f32 {
    let untouched = borrowed.filter(|borrowed| borrowed.written == now);
    untouched.map_or(now, |borrowed| borrowed.own)
}

#[derive(Clone, Debug, Default)]
pub struct FovKick {
    /// Degrees.
    pulses: Pulses,
    /// Degrees (x).
    spring: Spring,
    /// Radians.
    fov: Option<Borrowed>,
    /// Metres.
    z_near: Option<Borrowed>,
}

saved_fields!(FovKick: pulses, spring, fov, z_near);
visit_as_saved!(FovKick);

/// How many times further from the camera the near plane's corners are than its middle.
fn corner_ratio(camera: &Camera, fov: f32) -> f32 {
    let matrix = camera.projection_matrix();
    let aspect = (matrix.m22 / matrix.m11).max(LEAST_ASPECT);
    ((fov / 2.0).tan() * aspect.hypot(1.0)).hypot(1.0)
}

/// `None` unless it is a perspective that can be drawn.
fn perspective(camera: &Camera) -> Option<PerspectiveProjection> {
    let Projection::Perspective(lens) = camera.projection_value() else {
        return None;
    };
    let is_sound = lens.fov > 0.0 && lens.fov < std::f32::consts::PI && lens.z_near.is_finite();
    is_sound.then_some(lens)
}

fn write(camera: &mut Camera, lens: PerspectiveProjection) {
    edit_projection(camera, &Projection::Perspective(lens));
}

impl FovKick {
    pub fn add(&mut self, degrees: f32, seconds: f32) {
        self.pulses.add(degrees, seconds);
    }

    /// Degrees that have been added to the camera's field of view.
    pub fn degrees(&self) -> f32 {
        self.fov
            .map_or(0.0, |fov| (fov.written - fov.own).to_degrees())
    }

    /// Takes the last tick's kick off the camera.
    pub fn restore(&mut self, camera: &mut Camera) {
        let (fov, z_near) = (self.fov.take(), self.z_near.take());
        if let Some(mut lens) = perspective(camera).filter(|_| fov.is_some()) {
            lens.fov = own_value(fov, lens.fov);
            lens.z_near = own_value(z_near, lens.z_near);
            write(camera, lens);
        }
    }

    /// Puts this tick's kick on the camera.
    pub fn apply(&mut self, camera: &mut Camera, dt: f32) -> Lens {
        self.restore(camera);
        let degrees = self.advance(dt);
        let Some(mut lens) = perspective(camera) else {
            return Lens::default();
        };
        let own = Lens {
            fov: lens.fov.to_degrees(),
            near_corner: lens.z_near * corner_ratio(camera, lens.fov),
        };
        if degrees != 0.0 {
            let kicked = (own.fov + degrees).clamp(NARROWEST.min(own.fov), WIDEST.max(own.fov));
            let fov = kicked.to_radians();
            // A wider view has its near plane closer, so that the corners reach no further.
            let z_near = lens.z_near.min(own.near_corner / corner_ratio(camera, fov));
            let borrow = |value: &mut f32, written: f32| {
                let own = std::mem::replace(value, written);
                Some(Borrowed { own, written })
            };
            self.fov = borrow(&mut lens.fov, fov);
            self.z_near = borrow(&mut lens.z_near, z_near);
            write(camera, lens);
        }
        own
    }

    /// Returns the kick, in degrees.
    fn advance(&mut self, dt: f32) -> f32 {
        // The level half way through the tick gives much the same curve at any tick rate.
        self.pulses.advance(dt / 2.0);
        let goal = self.pulses.level();
        self.pulses.advance(dt / 2.0);
        let degrees = self.spring.follow(Vec3A::X * goal, STIFFNESS, dt).x;
        if goal == 0.0 && degrees.abs() < NEGLIGIBLE {
            self.spring = Spring::default();
        }
        self.spring.offset.x
    }
}
