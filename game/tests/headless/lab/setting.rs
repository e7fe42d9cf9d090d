//! The conditions that a case is swept over.

use super::*;

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub hertz: f32,
    pub made: Made,
    /// Where the case's own origin lies in the world.
    pub origin: Vec3,
    /// How the level, the character and gravity are turned, and by how much they and the settings
    /// are scaled. Cases give and get figures as if they were not.
    pub turn: UnitQuaternion<f32>,
    pub scale: f32,
}

impl Default for Setting {
    fn default() -> Self {
        Self {
            hertz: 60.0,
            made: Made::Boxes,
            origin: Vec3::zeros(),
            turn: Default::default(),
            scale: 1.0,
        }
    }
}

impl Setting {
    pub fn to_world(self, place: Vec3) -> Vec3 {
        self.origin + self.turn * place * self.scale
    }

    pub fn to_case(self, place: Vec3) -> Vec3 {
        self.turn.inverse() * (place - self.origin) / self.scale
    }

    pub fn scaled(self, mut shape: ColliderShape) -> ColliderShape {
        match &mut shape {
            ColliderShape::Cuboid(s) => s.half_extents *= self.scale,
            ColliderShape::Cylinder(s) => {
                (s.half_height, s.radius) = (s.half_height * self.scale, s.radius * self.scale)
            }
            ColliderShape::Capsule(s) => {
                (s.begin, s.end, s.radius) = (
                    s.begin * self.scale,
                    s.end * self.scale,
                    s.radius * self.scale,
                )
            }
            _ => {}
        }
        shape
    }

    /// The default settings, with every length, speed and acceleration scaled.
    pub fn movement(self) -> SlopeMovement {
        let mut m = SlopeMovement::default();
        let settings = [
            &mut m.move_speed,
            &mut m.max_step_height,
            &mut m.jump_height,
            &mut m.crouch_height,
            &mut m.speed.sprint,
            &mut m.speed.crouch,
            &mut m.speed.acceleration,
            &mut m.speed.braking,
            &mut m.speed.knockback_braking,
            &mut m.air.control,
            &mut m.air.braking,
            &mut m.air.max_fall_speed,
            &mut m.air.fall_threshold,
            &mut m.ground.reach,
        ];
        if self.scale != 1.0 {
            settings
                .into_iter()
                .for_each(|setting| **setting *= self.scale);
        }
        m
    }
}

/// Runs a case under a tilted and an inverted gravity, and at a tenth and ten times the size.
pub fn sweep_worlds(kinds: &[Made], case: impl Fn(Setting)) {
    let (tilted, inverted) = (v(0.5, 0.3, -0.7), Vec3::z() * std::f32::consts::PI);
    for &made in kinds {
        for (turn, scale) in [
            (tilted, 1.0),
            (inverted, 1.0),
            (Vec3::zeros(), 0.1),
            (Vec3::zeros(), 10.0),
        ] {
            println!("{made:?}, turned by {turn:?}, scaled by {scale}");
            let turn = UnitQuaternion::from_scaled_axis(turn);
            case(Setting {
                made,
                turn,
                scale,
                ..Default::default()
            });
        }
    }
}

/// Runs a case at each rate, on each kind of collider, near the origin and 5 km out.
pub fn sweep(kinds: &[Made], case: impl Fn(Setting)) {
    let near = Vec3::zeros();
    let far = v(3000.0, 0.0, -4000.0);
    for &made in kinds {
        for (hertz, origin) in [
            (60.0, near),
            (30.0, near),
            (240.0, near),
            (60.0, far),
            (144.0, far),
        ] {
            let setting = Setting {
                hertz,
                made,
                origin,
                ..Default::default()
            };
            // Shown only when the test fails, where the last line is the culprit.
            println!("{setting:?}");
            case(setting);
        }
    }
}
