//! How an action on the whole body moves and turns the character: root motion, and motion warping.

use super::Action;
use crate::{
    engine::clips::RootMotion,
    geometry::{angle_about, horizontal, turn_about, Vec3},
    present::animation::{Overlay, OverlayStack},
};

/// The most that a clip's travel is stretched by to arrive.
const MOST_STRETCH: f32 = 2.5;
/// The m/s that a warp may add to that, as for a clip that plays on the spot or a point that moves.
const DRIFT_SPEED: f32 = 2.0;
/// A clip that stands still takes as much of the correction as one that travels at this many m/s.
const RESTING_SPEED: f32 = 0.15;
/// Seconds in which a clip that has done its travelling catches up with a point that moves.
const CHASE_TIME: f32 = 0.08;
/// Radians per second at which the character turns to its point.
const TURN_RATE: f32 = 12.0;
/// Metres. The way to a nearer point says nothing of where to face.
const NEAR: f32 = 0.2;
/// The steps in which the rest of a clip's path is measured.
const PATH_STEPS: usize = 16;

/// What movement tells of this tick.
#[derive(Default)]
pub struct CourseInput {
    /// Where the body will be after this tick's physics.
    pub position: Vec3,
    pub front: Option<Vec3>,
    /// Radians that input has turned the model by in this tick.
    pub steered: f32,
    pub is_grounded: bool,
    /// Whether a mode places the pose, which then takes no travel or turn from an action.
    pub is_in_move: bool,
    pub origin_shift: Vec3,
    /// The character's size over a person's.
    pub scale: f32,
}

/// What the character is to do in the next tick.
#[derive(Clone, Copy, Default)]
pub struct Course {
    pub ignores_input: bool,
    /// `None` lets it brake.
    pub velocity: Option<Vec3>,
    /// Radians about the up axis. `None` leaves the turning to input.
    pub turn: Option<f32>,
    /// The part of that turn which is not in the clip.
    pub steering: f32,
}

/// The rest of a clip from its overlay's time on. Vectors are in world axes, as the model is turned now.
struct Remainder {
    /// The travel of the next tick.
    step: Vec3,
    /// The travel from here to the end, and the metres of its path.
    travel: Vec3,
    path: f32,
}

impl Remainder {
    fn of(root: Option<&RootMotion>, overlay: &Overlay, next: f32, stack: &OverlayStack) -> Self {
        let (now, end) = (overlay.time, overlay.length());
        let travel = |from, to| {
            root.map_or(Vec3::zeros(), |root| {
                root.travel(stack.graph, now, from..to, stack.character.up)
            })
        };
        let time = |step: usize| next + (end - next) * step as f32 / PATH_STEPS as f32;
        let later = (0..PATH_STEPS).map(|step| travel(time(step), time(step + 1)).norm());
        let step = travel(now, next);
        Self {
            step,
            travel: travel(now, end),
            path: step.norm() + later.sum::<f32>(),
        }
    }
}

pub(super) fn steer(
    action: &mut Action,
    overlay: &Overlay,
    is_new: bool,
    input: &CourseInput,
    stack: &OverlayStack,
    dt: f32,
) -> Course {
    let mut course = Course {
        ignores_input: !action.input_moves,
        ..Default::default()
    };
    if !std::mem::take(&mut action.is_arrival_new) {
        action.arrival = action.arrival.map(|point| point + input.origin_shift);
    }
    if input.is_in_move {
        return course;
    }
    let (up, root) = (stack.character.up, overlay.root_motion());
    let now = overlay.time;
    let mut next = now + overlay.rate * dt;
    let is_last = next >= overlay.length();
    if !overlay.options.is_loop {
        next = next.min(overlay.length());
    }
    // Input that came in the same tick as the action has already turned the model.
    let undone = if is_new && !action.input_turns {
        -input.steered
    } else {
        0.0
    };
    course.steering = undone;
    // A clip that ends on the move leaves the character to brake, but one that arrives stops dead.
    let mut step = root
        .filter(|root| root.travels() && !overlay.has_ended())
        .map(|root| turn_about(up, undone) * root.travel(stack.graph, now, now..next, up));
    if let Some(point) = action.arrival.filter(|_| !action.input_moves) {
        let gap = horizontal(point - input.position, up);
        let (warped, steering) = warp(gap, overlay, next, input, stack, dt);
        (step, course.steering) = (Some(warped), steering);
        // A loop arrives in its first round, and a pose that is held stays where it has come to.
        action
            .arrival
            .take_if(|_| overlay.has_ended() || is_last && overlay.options.is_loop);
    }
    if !action.input_moves {
        // Root motion in the air keeps the momentum, where no input would brake.
        let step = step.or((!input.is_grounded).then(Vec3::zeros));
        course.velocity = step.map(|step| step / dt);
    }
    match action.input_turns {
        true => course.steering = 0.0,
        false => {
            course.turn = Some(course.steering + root.map_or(0.0, |root| root.turn(now..next)))
        }
    }
    course
}

/// The next tick's travel and turn for a clip that is to cover `gap` by its end.
fn warp(
    gap: Vec3,
    overlay: &Overlay,
    next: f32,
    input: &CourseInput,
    stack: &OverlayStack,
    dt: f32,
) -> (Vec3, f32) {
    let next = next.min(overlay.length());
    if next <= overlay.time {
        return Default::default();
    }
    let (up, near) = (stack.character.up, NEAR * input.scale);
    let root = overlay.root_motion();
    let left = Remainder::of(root, overlay, next, stack);
    let travels = root.is_some_and(RootMotion::travels);
    let heading = match travels {
        true => Some(left.travel).filter(|travel| travel.norm() > near),
        false => input.front,
    };
    let angle = heading
        .filter(|_| gap.norm() > near)
        .map_or(0.0, |heading| angle_about(heading, gap, up));
    let aligned = turn_about(up, angle);

    let (seconds, seconds_left) = (
        (next - overlay.time) / overlay.rate,
        (overlay.length() - overlay.time) / overlay.rate,
    );
    let drift = DRIFT_SPEED * input.scale * (seconds_left + CHASE_TIME);
    let gap = gap.cap_magnitude(MOST_STRETCH * left.path + drift);
    // The miss is made up where the clip travels, so that planted feet stay planted.
    let resting = RESTING_SPEED * input.scale;
    let resting_for = if travels {
        seconds_left.min(CHASE_TIME.max(seconds))
    } else {
        seconds_left
    };
    let share = (left.step.norm() + resting * seconds) / (left.path + resting * resting_for);
    let step = aligned * left.step + (gap - aligned * left.travel) * share;
    (step, angle.clamp(-TURN_RATE * dt, TURN_RATE * dt))
}
