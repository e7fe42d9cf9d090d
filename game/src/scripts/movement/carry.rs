//! What the world does to the character, before and after its own motion.

use super::{
    contacts::Touches,
    feedback::Feedback,
    footing::Walker,
    motor::Path,
    props::Presence,
    riding::{Ride, Track},
    tick::Tick,
    MovementEvent, SlopeMovement,
};
use crate::{
    engine::{self, CONTACT_GAP},
    geometry::{level, Vec3},
};
use fyrox::{core::pool::Handle, scene::node::Node};

/// Metres that a lift or a wall may gain on the capsule in a tick before it is crushing it.
const SQUEEZE: f32 = CONTACT_GAP / 2.0;
/// Metres within which a moving wall is still pushing.
const PUSHER_REACH: f32 = 0.05;

/// The ground's `motion`, with only the share `grip` of its horizontal part.
fn gripped(motion: Vec3, grip: f32, up: Vec3) -> Vec3 {
    motion - level(motion, up) * (1.0 - grip)
}

impl Tick<'_> {
    /// Where the foot should have been by now, and the platform that it stood on.
    pub fn correct(
        &mut self,
        walker: &Walker,
        who: &Presence,
        feedback: &Feedback,
        touches: &mut Touches,
    ) -> (Vec3, Option<Track>) {
        let graph = walker.solids.graph;
        let mut foot = Vec3::zeros();
        if let Some(stray) = feedback.stray.filter(|stray| stray.norm() > CONTACT_GAP) {
            let is_fixed = |body| !engine::is_dynamic(graph, body);
            foot = walker.among(&is_fixed).slide(-stray, stray, &[]).foot;
        }
        let ride = self.memory.ride.take();
        let platform = ride.and_then(|ride| ride.catch_up(graph, who.dt));
        if let Some((track, missed)) = platform {
            let (grip, _) = who.grip_on(graph, track.body);
            let missed = gripped(missed, grip, walker.up);
            let is_other = |body| body != track.body;
            foot = match track.teleported {
                true => foot + missed,
                false => walker.among(&is_other).slide(foot, missed, &[]).foot,
            };
        }
        let escape = walker.escape(foot, touches);
        self.status.crushed_by = escape
            .trapped_by
            .map(|hit| engine::body_of(graph, hit.collider));

        let pusher = self.memory.pusher.take();
        self.memory.pusher = escape.wall.or(pusher.map(|(_, hit)| hit)).and_then(|hit| {
            let body = engine::body_of(graph, hit.collider);
            let before = pusher.as_ref().map(|(track, _)| track);
            Some((Track::observe(graph, body, before, who.dt)?, hit))
        });
        (escape.foot, platform.map(|(track, _)| track))
    }

    /// Where the ground and a moving wall take the foot from the end of `path`.
    pub fn carry(
        &mut self,
        walker: &Walker,
        who: &Presence,
        before: Option<Track>,
        path: &mut Path,
    ) -> Vec3 {
        let (graph, memory) = (walker.solids.graph, &mut *self.memory);
        let mut foot = path.foot;
        let crushed_by = &mut self.status.crushed_by;
        let mut move_with = |mover: Handle<Node>, foot: &mut Vec3, motion: Vec3, away: Vec3| {
            let is_other = |body| body != mover;
            let moved = walker.among(&is_other).slide(*foot, motion, &[]).foot - *foot;
            *foot += moved;
            if (motion - moved).dot(&away) > SQUEEZE && !engine::is_dynamic(graph, mover) {
                *crushed_by = Some(mover);
            }
        };
        let ground = memory
            .motor
            .support
            .map(|s| engine::body_of(graph, s.hit.collider))
            // Another character may stop at any moment, and its rider would be carried into it.
            .filter(|body| !graph[*body].has_script::<SlopeMovement>());
        let known = before.filter(|track| Some(track.body) == ground);
        let platform = known.or_else(|| Track::observe(graph, ground?, None, who.dt));
        self.status.ground_velocity = memory.motor.speed.inherited;
        memory.motor.ground_velocity = Vec3::zeros();
        if let Some(track) = platform {
            let anchor = who.origin + who.axis + foot - walker.up * walker.clearance();
            let (grip, kept) = who.grip_on(graph, track.body);

            let motion = gripped(track.next(anchor), grip, walker.up);
            let full = track.course.of(anchor);
            move_with(track.body, &mut foot, motion, walker.up);
            memory.ride = Some(Ride {
                track,
                anchor,
                parent: graph[track.body].parent(),
                is_light: kept < 1.0,
            });
            memory.motor.ground_velocity = full * kept / who.dt;
            self.status.ground_velocity = gripped(full, grip, walker.up) / who.dt;
            self.status.ground_turn = track.last.turn.scaled_axis().dot(&walker.up) * grip;
            for event in &mut path.events {
                if let MovementEvent::Landed { impact_speed } = event {
                    *impact_speed = (*impact_speed + walker.height(full) / who.dt).max(0.0);
                }
            }
        }
        memory.pusher = memory.pusher.and_then(|(track, hit)| {
            let is_pusher = |body| body == track.body && Some(body) != ground;
            let only_pusher = walker.solids.only(&is_pusher);
            let (gap, hit) = only_pusher.sweep(walker.shape, foot, -hit.normal, PUSHER_REACH)?;
            let advance = track.next(who.origin + hit.point).dot(&hit.normal);
            move_with(
                track.body,
                &mut foot,
                hit.normal * (advance - gap).max(0.0),
                hit.normal,
            );
            Some((track, hit))
        });
        foot
    }
}
