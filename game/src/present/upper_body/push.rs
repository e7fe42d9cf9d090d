//! Leans into a prop that the character presses against.
//!
//! ```text
//!          o   |        The capsule keeps the prop a radius away, which leaves no room for a lean
//!         /\___|        or for the arms. So the whole pose is also drawn a little further back.
//!        /     | prop
//!       /\     |
//! ```

use super::{
    palms::{self, Spot},
    smoothing::Fade,
    steady::layer_holds_an_arm,
    writer::BodyWriter,
    Tick, UpperBodyInput,
};
use crate::{
    engine::{Nearby, SceneState, Time},
    geometry::{approach, direction, ease, smoothstep, turn_about, Capsule, Vec3},
    sim::{BodyKind, Solid},
};
use fyrox::core::visitor::prelude::*;

/// The cosine of 50°. Further from head-on, the character brushes past the prop.
const HEAD_ON: f32 = 0.64;
/// Seconds for which a prop must stay in the way. One that is only kicked aside is not pushed.
const DELAY: f32 = 0.08;
/// Seconds for which the push goes on with no contact, since a prop moves off in jerks.
const GRACE: f32 = 0.25;
/// Seconds to lean in, and to straighten up.
const FADE_TIME: f32 = 0.35;
/// Radians that the trunk leans by, and does with the hands as low as they go.
const LEAN: f32 = 22f32.to_radians();
const LOW_LEAN: f32 = 45f32.to_radians();
/// The most radians of the lean that the neck takes back, to look ahead.
const HEAD_LIFT: f32 = 30f32.to_radians();
/// In arm lengths: how far under the shoulders, or under the top of a lower prop, the hands go.
const HAND_DROP: f32 = 0.15;
/// In arm lengths: how far under the shoulders a prop's top is for the hands to be on its edge.
const LOW_TOP: f32 = 0.8;
/// In arm lengths: how far behind the shoulders a prop is felt for from, to be sure of being outside it.
const FEEL_FROM: f32 = 0.3;
/// The share by which a hand keeps its hold lower than it can take one.
const KEEP_HOLD: f32 = 0.08;
/// In heights of the body: how far away a prop is felt.
const FEEL_RANGE: f32 = 0.8;
/// In heights of the body: the most that the pose is drawn back by.
const MAX_SETBACK: f32 = 0.25;
/// The same forwards, for short arms in a wide capsule.
const MAX_ADVANCE: f32 = 0.15;
/// In heights of the head: its gap to the prop, which leaves room for a helmet.
const HEAD_GAP: f32 = 0.08;
/// In heights of the body per second: how fast a hand goes over to another face.
const HAND_SPEED: f32 = 1.5;
/// A face whose normal points back by less than this is beside the character or under it.
const FACES_BACK: f32 = 0.2;
/// Seconds over which the bob of a gait is smoothed out of the shoulders' height and the setback.
const STEADY_TIME: f32 = 0.12;
/// How many times as fast as the lean the head's setback fades in, to be there before it is needed.
const HEAD_FIRST: f32 = 4.0;

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Push {
    /// Seconds from the first contact to now, and from the last.
    age: f32,
    since_contact: f32,
    fade: Fade,
    /// Whether the hands can get to the prop, and how far they are on it.
    is_in_reach: bool,
    hands: Fade,
    /// The shoulders' steady height in the clip.
    shoulder_height: f32,
    /// The nearest places on the prop to each hand, and to the head.
    palms: [Option<Spot>; 2],
    head: Option<Spot>,
    /// Metres that the pose is drawn back by for the arms' sake.
    setback: f32,
}

impl Push {
    pub fn follow(
        state: &mut Option<Self>,
        bones: &BodyWriter,
        scene: &mut SceneState,
        input: &UpperBodyInput,
        are_arms_busy: bool,
        dt: f32,
    ) {
        if state.is_none() && input.prop_normal.is_none() {
            return;
        }
        let heading = direction(input.wanted_velocity).unwrap_or_default();
        let wants_to = heading.dot(&bones.front()) > HEAD_ON
            && !are_arms_busy
            && !layer_holds_an_arm(bones, input.machine);
        let is_head_on = |normal: Vec3| {
            let inward = -bones.vector_from_world(normal);
            inward.z > HEAD_ON * inward.xz().norm()
        };
        let presses = wants_to && input.prop_normal.is_some_and(is_head_on);
        if presses && state.is_none() {
            *state = Some(Self {
                shoulder_height: bones.shoulders().y,
                ..Self::default()
            });
        }
        let Some(push) = state else {
            return;
        };
        push.age += dt;
        push.since_contact = if presses {
            0.0
        } else {
            push.since_contact + dt
        };
        let goes_on = wants_to && push.since_contact < GRACE;
        let has_lasted = push.age - push.since_contact > DELAY;
        push.fade.advance(goes_on && has_lasted, FADE_TIME, dt);
        push.shoulder_height +=
            (bones.shoulders().y - push.shoulder_height) * ease(dt, STEADY_TIME);
        push.feel(bones, scene, input, dt);
        push.judge_reach(bones, dt);
        state.take_if(|push| !goes_on && push.fade.is_out());
    }

    pub fn weight(&self) -> f32 {
        self.fade.weight()
    }

    /// Finds the prop. Where there is none any more, the last places stay with the model.
    fn feel(
        &mut self,
        bones: &BodyWriter,
        scene: &mut SceneState,
        input: &UpperBodyInput,
        dt: f32,
    ) {
        let (height, arm) = (bones.height(), palms::arm_length(bones));
        let nearby = Nearby::new(bones.graph, scene, input.capsule, bones.origin, Time::Still);
        let is_prop = |solid: &Solid| solid.kind == BodyKind::Prop;
        let props = nearby.world(height).only(&is_prop);
        let nearest_to = |from: Vec3| {
            let from = bones.vector_to_world(from - Vec3::z() * (FEEL_FROM * arm));
            let mut nearest = (f32::MAX, None);
            props.for_each_within(Capsule::ball(0.0), from, FEEL_RANGE * height, |gap, hit| {
                let [point, normal] = [hit.point, hit.normal].map(|it| bones.vector_from_world(it));
                if gap < nearest.0 && normal.z < -FACES_BACK {
                    nearest = (gap, Some(Spot { point, normal }));
                }
            });
            nearest.1
        };
        let go_to = |spot: &mut Option<Spot>, found: Option<Spot>| {
            if let Some(found) = found {
                let last = spot.unwrap_or(found);
                let step = HAND_SPEED * height * dt;
                let normal = approach(last.normal, found.normal, step / arm);
                *spot = Some(Spot {
                    point: approach(last.point, found.point, step),
                    normal: direction(normal).unwrap_or(found.normal),
                });
            }
        };
        let shoulders = bones.body.arms.each_ref();
        let shoulders = shoulders.map(|arm| bones.rest_position(arm.upper));
        let sunk = Vec3::y() * (shoulders[0].y - self.shoulder_height);
        for (spot, shoulder) in self.palms.iter_mut().zip(shoulders) {
            // The hands go on the face, where the wrists can bend that far, and else on the edge.
            let found = nearest_to(shoulder - sunk).and_then(|top| {
                let drop = self.shoulder_height - top.point.y;
                let on_edge = smoothstep(2.0 * drop / (LOW_TOP * arm) - 1.0);
                let lower = (drop + HAND_DROP * arm) * (1.0 - on_edge);
                nearest_to(shoulder - sunk - Vec3::y() * lower)
            });
            go_to(spot, found);
        }
        let head = bones.rest_position(bones.head_or_chest());
        // From its middle, since the joint of a large head is far under that.
        let middle = Vec3::new(head.x, (head.y + bones.crown()) / 2.0, head.z);
        go_to(&mut self.head, nearest_to(middle - sunk));
    }

    /// How far down the hands must go, from 0 at the shoulders to 1 as low as they can.
    fn depth(&self, bones: &BodyWriter) -> Option<f32> {
        let lowest = self.palms[0]?.point.y.min(self.palms[1]?.point.y);
        let trunk = (bones.shoulders() - bones.pelvis()).norm();
        let deepest = trunk * (1.0 - LOW_LEAN.cos()) + palms::working_length(bones);
        Some((self.shoulder_height - lowest) / deepest)
    }

    fn judge_reach(&mut self, bones: &BodyWriter, dt: f32) {
        let slack = if self.is_in_reach { KEEP_HOLD } else { 0.0 };
        let has_elbows = bones.body.arms.iter().all(|arm| arm.lower.is_some());
        self.is_in_reach = has_elbows && self.depth(bones).is_some_and(|depth| depth < 1.0 + slack);
        if self.fade.is_out() {
            self.hands = Fade::at(self.is_in_reach);
        }
        self.hands.advance(self.is_in_reach, FADE_TIME, dt);
    }

    /// Tips the body forwards at the hip joints, and draws it back from the prop.
    pub fn lean(&mut self, bones: &mut BodyWriter, tick: &Tick) {
        let weight = self.fade.weight() * tick.freedom;
        if weight == 0.0 {
            return;
        }
        let depth = smoothstep(self.depth(bones).unwrap_or(0.0)) * self.hands.weight();
        let trunk = bones.trunk_axis();
        let lacking = LEAN + (LOW_LEAN - LEAN) * depth - trunk.z.atan2(trunk.y);
        let lean = lacking.max(0.0) * weight;
        bones.turn_at_hips(turn_about(Vec3::x(), lean));
        bones.turn_head(turn_about(Vec3::x(), -lean.min(HEAD_LIFT * weight)));

        self.setback += (self.room_for_arms(bones) - self.setback) * ease(tick.dt, STEADY_TIME);
        let for_arms = self.setback * weight * self.hands.weight();
        let for_head = self.room_for_head(bones).unwrap_or(f32::MIN);
        let for_head = for_head.min(for_head * (weight * HEAD_FIRST).min(1.0));
        let height = bones.height();
        let setback = (for_arms.max(for_head)).clamp(-MAX_ADVANCE * height, MAX_SETBACK * height);
        bones.edit(carrier(bones), Default::default(), -Vec3::z() * setback);
    }

    /// The metres back that the body must go for the arm that has further to reach to be as in a push.
    fn room_for_arms(&self, bones: &BodyWriter) -> f32 {
        let length = palms::working_length(bones);
        let room = |side: usize| {
            let wrist = palms::wrist_on(bones, side, &self.palms[side]?);
            let way = wrist - bones.position(bones.body.arms[side].upper);
            Some((length * length - way.xy().norm_squared()).max(0.0).sqrt() - way.z)
        };
        let both = room(0).zip(room(1));
        both.map_or(0.0, |(left, right)| left.min(right))
    }

    /// The metres back that keep the head out of the prop. Negative if it has room to spare.
    fn room_for_head(&self, bones: &BodyWriter) -> Option<f32> {
        let (head, spot) = (bones.head_or_chest(), self.head?);
        let inward = -spot.normal;
        let depth =
            bones.skin_extent(head, None, &bones.carry(head), inward) - spot.point.dot(&inward);
        let gap = HEAD_GAP * (bones.crown() - bones.rest_position(head).y);
        Some((depth + gap) / inward.z.max(FACES_BACK))
    }

    pub fn place_hands(&self, bones: &mut BodyWriter, tick: &Tick) {
        let weight = self.fade.weight() * self.hands.weight() * tick.freedom;
        for (side, spot) in self.palms.iter().enumerate() {
            if let Some(spot) = spot.filter(|_| weight > 0.0) {
                palms::place(bones, side, &spot, weight);
            }
        }
    }
}

/// The lowest bone that carries the whole body. Feet may hang from the root.
fn carrier(bones: &BodyWriter) -> usize {
    let body = bones.body;
    let foot = body.legs[0].end.unwrap_or(body.base);
    let mut above = body.tree.lineage(body.base);
    let found = above.find(|bone| body.tree.is_within(foot, *bone));
    found.unwrap_or(body.base)
}
