//! Turns the head to a point. The spine follows where the neck alone would strain.

use super::{
    angles::{angles_of, rotation_of, within, Angles, Pursuit},
    smoothing::{AngleSpring, Fade},
    writer::{BodyWriter, Rotation},
    Tick,
};
use crate::geometry::{direction, shortest_turn, turn_about, Vec3};
use fyrox::core::visitor::prelude::*;

/// How far from the model's front a character looks.
const LIMITS: Angles = Angles::new(115f32.to_radians(), 70f32.to_radians());
/// How far the neck turns the head from the chest.
const NECK_LIMITS: Angles = Angles::new(80f32.to_radians(), 60f32.to_radians());
/// How far it does so before the spine helps.
const NECK_COMFORT: Angles = Angles::new(30f32.to_radians(), 20f32.to_radians());
/// The spine's share of the rest, and the most that it gives.
const SPINE_SHARE: f32 = 0.6;
const SPINE_LIMITS: Angles = Angles::new(55f32.to_radians(), 35f32.to_radians());
/// The radians more that it gives at once, where the neck is at its limit.
const SPINE_RESERVE: f32 = 20f32.to_radians();
/// Per second. The head is at a new point in under half a second, and the spine comes after.
const HEAD_STIFFNESS: f32 = 12.0;
const SPINE_STIFFNESS: f32 = 11.0;
/// Seconds to start looking, and to go back to the clip.
const FADE_TIME: f32 = 0.4;

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Look {
    fade: Fade,
    gaze: Pursuit,
    /// What the spine adds to the clip.
    spine: AngleSpring,
}

impl Look {
    /// `point` is in world space. The spine is left alone by `aim_weight`.
    pub fn update(
        state: &mut Option<Self>,
        point: Option<Vec3>,
        bones: &mut BodyWriter,
        aim_weight: f32,
        tick: &Tick,
    ) {
        if let Some(look) = state {
            look.turn_spine(bones, 1.0 - aim_weight, tick);
        }
        // Only now, since the spine has moved the head.
        let eyes = bones.head_or_chest();
        let way =
            point.and_then(|point| direction(bones.point_from_world(point) - bones.position(eyes)));
        if let Some(way) = way {
            let look = state.get_or_insert_with(|| Self {
                gaze: Pursuit::starting_at(way, LIMITS),
                ..Self::default()
            });
            look.gaze.follow(way, LIMITS, HEAD_STIFFNESS, tick);
        }
        let Some(look) = state else {
            return;
        };
        look.fade.advance(way.is_some(), FADE_TIME, tick.dt);
        let (gaze, weight) = (look.gaze.angles(), look.fade.weight() * tick.freedom);
        if !bones.body.neck.is_empty() {
            point_head(bones, gaze, weight);
        } else {
            let weight = weight * (1.0 - aim_weight);
            point_chain(bones, bones.hips(), bones.spine(), gaze, weight);
        }
        state.take_if(|look| way.is_none() && look.fade.is_out());
    }

    pub fn weight(&self) -> f32 {
        self.fade.weight()
    }

    fn turn_spine(&mut self, bones: &mut BodyWriter, weight: f32, tick: &Tick) {
        let gaze = self.gaze.angles();
        let strain = gaze - angles_of(bones.orientation(bones.chest()) * Vec3::z());
        let help = (strain - within(strain, NECK_COMFORT)) * SPINE_SHARE;
        let goal = within(help, SPINE_LIMITS);
        self.spine
            .follow(goal, Angles::zeros(), SPINE_STIFFNESS, tick.dt);

        let weight = weight * self.weight() * tick.freedom;
        let turn = self.spine.angles * weight;
        let twist = turn_about(Vec3::y(), bones.limit_twist(turn.x));
        // It bends towards the point or away from it, whichever way the chest faces.
        let bend = turn_about(turn_about(Vec3::y(), gaze.x) * Vec3::x(), -turn.y);
        bones.turn_chest(bend * twist);

        // A run swings the chest faster than the spring follows, and may take the neck past its limit.
        let chest = bones.orientation(bones.chest());
        let way = rotation_of(gaze) * Vec3::z();
        let reached = chest * rotation_of(within_neck(chest.inverse() * way)) * Vec3::z();
        let lacking = shortest_turn(reached, way, Vec3::y()).scaled_axis();
        bones.turn_chest(Rotation::new(lacking.cap_magnitude(SPINE_RESERVE) * weight));
    }
}

/// Turns the head's front, by `weight`, from where the clip has it towards `gaze`.
pub fn point_head(bones: &mut BodyWriter, gaze: Angles, weight: f32) {
    point_chain(bones, bones.chest(), &bones.body.neck, gaze, weight);
}

/// Does so for the last bone of a `chain` that stands on `base`.
fn point_chain(bones: &mut BodyWriter, base: usize, chain: &[usize], gaze: Angles, weight: f32) {
    let Some(last) = chain.last() else {
        return;
    };
    // A neck turns and nods in the chest's axes, however the chest leans.
    let base = bones.orientation(base);
    let now = angles_of(base.inverse() * bones.orientation(*last) * Vec3::z());
    let wanted = within_neck(base.inverse() * rotation_of(gaze) * Vec3::z());
    let turn = rotation_of(now.lerp(&wanted, weight)) * rotation_of(now).inverse();
    bones.spread(chain, base * turn * base.inverse());
}

/// The angles of a direction in the chest's axes, drawn in towards the front until the neck can
/// make them. Clamping a yaw and a pitch would flip the head as the direction passes overhead.
fn within_neck(way: Vec3) -> Angles {
    let swing = shortest_turn(Vec3::z(), way, Vec3::y()).scaled_axis();
    let strain = swing.yx().component_div(&NECK_LIMITS).norm();
    angles_of(Rotation::new(swing / strain.max(1.0)) * Vec3::z())
}
