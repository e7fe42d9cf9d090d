//! `Traversal`'s moves. Unless a case says otherwise, the character starts at the origin and what it
//! climbs begins at z = 3.

mod hang;
mod interruptions;
mod ladders;
mod looks;
mod mantle;
mod obstacles;
mod random;
mod real_ladders;
mod setup;
mod slide;
mod stature;
mod vault;
mod water;

use crate::lab::*;

/// Metres per second that no move exceeds.
const TOP_SPEED: f32 = 12.0;

impl Lab {
    fn moves(&mut self) -> &mut Traversal {
        self.script(self.body)
    }

    /// Scales the capsule and leaves the settings as they are.
    fn resize(&mut self, size: f32) {
        let [low, high] = [RADIUS, HEIGHT - RADIUS].map(|y| Vec3::y() * y * size);
        self.collider(self.capsule)
            .set_shape(ColliderShape::capsule(low, high, RADIUS * size));
    }
}

fn stands_on(height: f32) -> impl Fn(&Sample) -> bool {
    move |now| {
        now.mode == "ground" && (now.position.y - height).abs() < 0.04 && now.gaps.ground < 0.04
    }
}

/// Runs a case at each rate and far from the origin, under other gravity, and at half and twice the size.
fn sweep_moves(kinds: &[Made], case: impl Fn(Setting)) {
    sweep(kinds, &case);
    let (tilted, inverted) = (v(0.5, 0.3, -0.7), Vec3::z() * std::f32::consts::PI);
    for &made in kinds {
        for (turn, scale) in [
            (tilted, 1.0),
            (inverted, 1.0),
            (Vec3::zeros(), 0.5),
            (Vec3::zeros(), 2.0),
        ] {
            let turn = UnitQuaternion::from_scaled_axis(turn);
            let setting = Setting {
                made,
                turn,
                scale,
                ..Default::default()
            };
            println!("{setting:?}");
            case(setting);
        }
    }
}

impl Recording {
    /// In m/s, over the ticks of any move.
    fn top_speed_in_moves(&self) -> f32 {
        let steps = self.steps().zip(&self.samples);
        let in_moves = steps.filter(|(_, now)| !["ground", "air"].contains(&now.mode));
        in_moves
            .map(|(step, _)| step.norm() / self.dt)
            .fold(0.0, f32::max)
    }
}
