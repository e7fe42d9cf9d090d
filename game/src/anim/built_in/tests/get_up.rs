//! The clips that get up from the floor.

use super::{extremes, Body};
use crate::anim::built_in::{
    moves::MoveClip,
    pose::Pose,
    skeleton::{Side, BALL, HEAD, HEEL, HIPS, SIDES},
    v, Vec3,
};

const BOTH: [MoveClip; 2] = [MoveClip::GetUpFaceUp, MoveClip::GetUpFaceDown];

/// The seconds between two frames, and the frames.
fn frames(clip: MoveClip) -> (f32, Vec<Body>) {
    let frames = clip.clip().frames();
    let bodies = frames.iter().map(|(_, pose)| Body::of(pose));
    (frames[1].0, bodies.collect())
}

impl Body {
    fn point_on(&self, bone: usize, offset: Vec3) -> Vec3 {
        self.places[bone] + self.turns[bone] * offset
    }

    fn finger_tips(&self, side: Side) -> Vec3 {
        self.point_on(side.hand, v(0.0, -0.17, 0.0))
    }

    /// Every joint, with the crown and the tips of the fingers and the toes.
    fn points(&self) -> Vec<Vec3> {
        let mut points = self.places[HIPS..].to_vec();
        points.push(self.point_on(HEAD, v(0.0, 0.2, 0.0)));
        for side in SIDES {
            points.push(self.finger_tips(side));
            points.push(self.point_on(side.toes, v(0.0, 0.0, BALL / 2.0)));
        }
        points
    }

    fn top(&self) -> f32 {
        self.points().iter().map(|at| at.y).fold(0.0, f32::max)
    }

    /// The most metres between a point and its place in `other`.
    fn gap_to(&self, other: &Self) -> f32 {
        let pairs = self.points().into_iter().zip(other.points());
        pairs.map(|(a, b)| (a - b).norm()).fold(0.0, f32::max)
    }
}

#[test]
fn a_get_up_starts_flat_and_still_on_its_own_side() {
    for (clip, front_y) in BOTH.into_iter().zip([1.0, -1.0]) {
        let (dt, bodies) = frames(clip);
        let first = &bodies[0];
        assert!(first.top() < 0.25, "{clip:?}: {} m high", first.top());
        let front = first.turns[HIPS] * Vec3::z();
        assert!(front.y * front_y > 0.98, "{clip:?} faces {front:?}");
        let trunk = (first.places[HEAD] - first.places[HIPS]).normalize();
        assert!(-trunk.z * front_y > 0.98, "{clip:?} lies along {trunk:?}");
        assert!(first.places[HIPS].xz().norm() < 0.5, "{clip:?}");
        let moved = bodies[(0.2 / dt).round() as usize].gap_to(first);
        assert!(moved < 0.02, "{clip:?}: {moved} m in 0.2 s");
    }
}

#[test]
fn a_get_up_is_low_on_its_feet_before_it_rises_to_stand() {
    /// Metres: the top of the built-in crouch.
    const CROUCHED: f32 = 1.25;
    for clip in BOTH {
        let (_, bodies) = frames(clip);
        let (low, rising) = bodies.split_at(bodies.len() * 7 / 10);
        let [_, top] = extremes(low, Body::top);
        assert!(top < CROUCHED, "{clip:?}: {top} m high");
        for side in SIDES {
            let [ball, wrist] = [side.toes, side.hand].map(|bone| rising[0].places[bone].y);
            assert!(ball < 0.005 && wrist > 0.25, "{clip:?}: {ball}, {wrist}");
        }
        let miss = rising[rising.len() - 1].gap_to(&Body::of(&Pose::standing()));
        assert!(miss < 1.0e-4, "{clip:?} ends {miss} m from standing");
    }
}

#[test]
fn no_joint_of_a_get_up_is_fast_or_under_the_floor() {
    for clip in BOTH {
        let (dt, bodies) = frames(clip);
        for (frame, pair) in bodies.windows(2).enumerate() {
            let speed = pair[1].gap_to(&pair[0]) / dt;
            assert!(speed < 3.0, "{clip:?}, frame {frame}: {speed} m/s");
            let lowest = pair[0].points().iter().map(|at| at.y).fold(1.0, f32::min);
            assert!(lowest > -0.005, "{clip:?}, frame {frame}: {lowest} m");
        }
    }
}

#[test]
fn planted_hands_and_feet_stay_put_in_a_get_up() {
    /// Metres over the floor of a sole, and of a wrist, that bears weight.
    const SOLE_DOWN: f32 = 1.0e-4;
    const WRIST_DOWN: f32 = 0.0461;
    for clip in BOTH {
        let (_, bodies) = frames(clip);
        let contacts = |body: &Body| {
            SIDES.map(|side| {
                let ball = body.places[side.toes];
                let heel = ball - body.turns[side.foot] * Vec3::z() * (BALL + HEEL);
                let wrist = body.places[side.hand];
                [(ball, SOLE_DOWN), (heel, SOLE_DOWN), (wrist, WRIST_DOWN)]
            })
        };
        for (frame, pair) in bodies.windows(2).enumerate() {
            let [before, after] = [&pair[0], &pair[1]].map(|body| contacts(body).concat());
            let planted = before.iter().zip(&after);
            let planted = planted.filter(|((from, down), (to, _))| from.y.max(to.y) < *down);
            let slides = planted.map(|((from, _), (to, _))| (to - from).norm());
            let slide = slides.reduce(f32::max);
            let is_lying = pair[0].places[HIPS].y < 0.15;
            assert!(slide.is_some() || is_lying, "{clip:?} floats in {frame}");
            let is_still = slide.is_none_or(|slide| slide < 0.001);
            assert!(is_still, "{clip:?}, frame {frame}: {slide:?} m");
        }
    }
}

#[test]
fn joints_bend_as_a_persons_do_in_a_get_up() {
    /// Metres from the middle of a knee or an elbow to its skin.
    const PADDING: f32 = 0.04;
    for clip in BOTH {
        let (_, bodies) = frames(clip);
        for side in SIDES {
            // A knee folds backwards, and an elbow forwards.
            for (bone, way) in [(side.shin, 1.0), (side.forearm, -1.0)] {
                let [least, most] = extremes(&bodies, |body| {
                    let bend = body.turns[bone - 1].inverse() * body.turns[bone];
                    way * bend.scaled_axis().x.to_degrees()
                });
                assert!(least > 0.0 && most < 155.0, "{clip:?}: {least}°, {most}°");
                let [lowest, _] = extremes(&bodies, |body| body.places[bone].y);
                assert!(lowest > PADDING, "{clip:?}, bone {bone}: {lowest} m");
            }
            let [_, wrist] = extremes(&bodies, |body| {
                let [elbow, wrist] = [side.forearm, side.hand].map(|bone| body.places[bone]);
                let hand = body.finger_tips(side) - wrist;
                hand.angle(&(wrist - elbow)).to_degrees()
            });
            assert!(wrist < 100.0, "{clip:?}: a wrist bends by {wrist}°");
        }
    }
}
