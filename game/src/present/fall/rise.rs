//! Getting up: from the pose that a ragdoll has left, through a clip, to the pipeline's own pose.
//!
//! ```text
//! the offset of where it lay   ######~~~...
//! the clip                     ##################~~~..
//! the pipeline's pose                           ..~~~####
//! ```
//!
//! What is drawn follows that at a limited speed, so nothing in a clip or a level makes a joint leap.
//! Last, the trunk and the limbs are swept to that pose, and slide round whatever is in their way.

use super::{BoneSet, Clearance, GetUpClip, HeldPose, Model, Part, PoseLimiter, Sweep};
use crate::{
    engine::{nodes, Nearby, SceneState, Time},
    geometry::{saved_fields, scale_of, shortest_turn, smoothstep, Vec3},
    present::{animation::Played, Edits},
    sim::{BodyKind, Solid},
};
use fyrox::{
    core::{
        algebra::{Isometry3, UnitQuaternion},
        pool::Handle,
    },
    scene::{graph::Graph, node::Node},
};

/// Seconds in which the offset of where the body lay dies away.
const BLEND_IN: f32 = 0.6;
/// Seconds in which the clip gives way to the pipeline's pose.
const BLEND_OUT: f32 = 0.35;
/// Metres per second, for a person.
const FASTEST_JOINT: f32 = 3.8;
/// How many times as fast as that a joint may go as its limb slides round something.
const SLIDING_HASTE: f32 = 1.1;
/// The least share of a tick that the clip goes on by while the joints catch up with it.
const SLOWEST: f32 = 0.25;
/// Metres per second, for a person, at which the pose is lifted out of the ground and let down again.
const LIFT_SPEED: f32 = 0.9;
/// The share of a clip for which the body keeps to the slope that it lay on.
const ON_THE_SLOPE: f32 = 0.55;

pub struct RiseInput<'a> {
    pub model: &'a Model,
    pub clip: Option<&'a mut GetUpClip>,
    /// In the body's space.
    pub up: Vec3,
    pub dt: f32,
}

/// What is round a character that gets up.
pub struct Solids<'a> {
    pub scene: &'a mut SceneState,
    /// The collider that it stands on, if any.
    pub ground: Option<Handle<Node>>,
    /// In world axes.
    pub up: Vec3,
}

impl Solids<'_> {
    fn near<'a>(&'a mut self, graph: &'a Graph, model: &Model) -> Nearby<'a> {
        let origin = nodes::world_position(graph, model.body());
        Nearby::new(graph, self.scene, model.capsule, origin, Time::Still)
    }

    /// Measures the model's pose against what is firm, as if it were raised by `lift` metres.
    fn clearance(&mut self, graph: &Graph, model: &Model, lift: f32) -> Clearance {
        let (ground, up) = (self.ground, self.up);
        let is_firm = |it: &Solid| it.kind == BodyKind::Level || ground == Some(it.collider.into());
        let nearby = self.near(graph, model);
        Clearance::of(
            nearby.world(model.height).only(&is_firm),
            graph,
            model,
            up,
            lift,
        )
    }
}

/// Places and directions are in the body's space.
#[derive(Clone, Debug, Default)]
pub struct Rise {
    /// The pose before it is swept.
    drawn: HeldPose,
    /// The pose on screen. It is empty until the first tick.
    shown: HeldPose,
    /// Of where the body lay from the pose that it goes over into. The first tick finds it, since the
    /// model has been turned by then.
    offset: Option<HeldPose>,
    /// Seconds played.
    time: f32,
    /// The clip's times at which it is entered and left.
    entry: f32,
    exit: f32,
    /// The ground's normal, and the point under the capsule.
    normal: Vec3,
    floor: Vec3,
    /// Metres that the pose is raised by.
    lift: f32,
    /// The share of the way to its pose that the last tick left for later.
    lag: f32,
    trunk: Sweep,
    limbs: Sweep,
    limiter: PoseLimiter,
}

saved_fields!(Rise: drawn, shown, offset, time, entry, exit, normal, floor, lift, lag, trunk, limbs; limiter);

impl Rise {
    /// `played` is the part of the clip to play, in seconds.
    pub fn new(lying: HeldPose, played: [f32; 2], normal: Vec3, floor: Vec3) -> Self {
        let [entry, exit] = played;
        Self {
            drawn: lying,
            entry,
            exit,
            normal,
            floor,
            ..Default::default()
        }
    }

    pub fn fits(&self, bones: &BoneSet) -> bool {
        bones.fits(&self.drawn)
    }

    fn length(&self) -> f32 {
        (self.exit - self.entry).max(BLEND_IN)
    }

    /// A pose that is itself too fast to catch up with is waited for only so long.
    pub fn is_over(&self) -> bool {
        let is_held_back = self.trunk.hindrance() > 0.0 || self.limbs.hindrance() > 0.0;
        let is_there = self.lift == 0.0 && self.lag == 0.0 && !is_held_back;
        self.time >= self.length() + if is_there { 0.0 } else { BLEND_OUT }
    }

    /// Leaves what is drawn where it is, though the body has jumped by this much.
    pub fn stay_behind(&mut self, model: &Model, jolt: Vec3) {
        model.bones.carry(&mut self.drawn, &(-jolt).into());
        model.bones.carry(&mut self.shown, &(-jolt).into());
        self.trunk.shift(-jolt);
        self.limbs.shift(-jolt);
    }

    /// Poses the bones, which have the pipeline's pose.
    pub fn show(
        &mut self,
        graph: &mut Graph,
        edits: &mut Edits,
        input: &mut RiseInput,
        solids: &mut Solids,
    ) {
        let (model, bones) = (input.model, &input.model.bones);
        if !bones.fits(&self.shown) {
            self.shown.copy_from(&self.drawn);
        }
        if input.dt == 0.0 {
            return bones.write(graph, edits, &self.shown);
        }
        if !self.limbs.has_started() {
            bones.write(graph, edits, &self.drawn);
            self.sweep(graph, edits, model, solids, 0.0);
            edits.undo(graph);
        }
        let under = bones.read(graph);
        let offset = self.offset.take().unwrap_or_else(|| {
            self.drawn
                .minus(&self.clip_over(graph, edits, input, &under))
        });
        let played = self.play_on(input.dt);
        if let Some(clip) = &input.clip {
            clip.fire_signals(graph, solids.scene, model.body(), played);
        }
        let mut pose = self.clip_over(graph, edits, input, &under);
        pose.add(
            self.offset.insert(offset),
            1.0 - smoothstep(self.time / BLEND_IN),
        );

        // A metre is a metre to a character that lives among things made for people.
        let pace = scale_of(model.height) * input.dt;
        bones.write(graph, edits, &pose);
        let (clearance, share) = (solids.clearance(graph, model, self.lift), self.clip_share());
        let most = LIFT_SPEED * pace;
        self.lift = (clearance.depth * share).clamp(self.lift - most, self.lift + most);
        model.turn_bones(graph, edits, &clearance.turns, share);
        pose.take_turns(bones.read(graph));
        bones.carry(&mut pose, &(input.up * self.lift).into());
        let most = FASTEST_JOINT * pace;
        self.lag = self
            .limiter
            .follow(graph, edits, bones, &mut self.drawn, &pose, most);

        let swept = self.sweep(graph, edits, model, solids, most);
        // The sweep knows only the main joints, and a finger may swing further than they do.
        let most = SLIDING_HASTE * most;
        self.limiter
            .follow(graph, edits, bones, &mut self.shown, &swept, most);
    }

    /// Sweeps the trunk and then the limbs towards the drawn pose, which the bones have, and returns the
    /// pose that they have reached. A part that merely touches something is let go with the clip, and one
    /// that is held back is let go after the clip.
    fn sweep(
        &mut self,
        graph: &mut Graph,
        edits: &mut Edits,
        model: &Model,
        solids: &mut Solids,
        most: f32,
    ) -> HeldPose {
        let (mut pose, up) = (self.drawn.clone(), solids.up);
        let with_clip = self.clip_share();
        let after_clip = 1.0 - smoothstep((self.time - self.length()) / BLEND_OUT);
        let to_body = nodes::world_pose(graph, model.body()).rotation.inverse();
        for (part, sweep) in [
            (Part::Trunk, &mut self.trunk),
            (Part::Limbs, &mut self.limbs),
        ] {
            let nearby = solids.near(graph, model).without_limbs();
            let world = nearby.world(model.height).without_characters();
            let detour = sweep.advance(part, world, graph, model, (up, most));
            if !sweep.is_at_pose() {
                let share = with_clip.max(after_clip * sweep.hindrance());
                model.turn_bones(graph, edits, &detour.turns, share);
                pose.take_turns(model.bones.read(graph));
                let shift = to_body * detour.shift * share;
                model.bones.carry(&mut pose, &shift.into());
                edits.undo(graph);
                model.bones.write(graph, edits, &pose);
            }
        }
        pose
    }

    fn play_on(&mut self, dt: f32) -> Played {
        let (start, is_first) = (self.clip_time(), self.time == 0.0);
        self.time += dt * self.clock_rate();
        Played {
            end: self.clip_time(),
            length: self.clip_time() - start,
            is_loop: false,
            is_first,
        }
    }

    /// Seconds from the clip's start.
    fn clip_time(&self) -> f32 {
        (self.entry + self.time).min(self.exit)
    }

    /// The clip waits for the joints, and its end for a part that is still on its way round something.
    fn clock_rate(&self) -> f32 {
        let is_going_round = self.trunk.is_going_round || self.limbs.is_going_round;
        match is_going_round && self.time > self.length() - BLEND_OUT {
            true => SLOWEST,
            false => (1.0 - self.lag).max(SLOWEST),
        }
    }

    fn clip_share(&self) -> f32 {
        smoothstep((self.length() - self.time) / BLEND_OUT)
    }

    /// The clip's pose, as much as it covers the pose `under` it.
    fn clip_over(
        &self,
        graph: &mut Graph,
        edits: &mut Edits,
        input: &mut RiseInput,
        under: &HeldPose,
    ) -> HeldPose {
        let Some(clip) = input.clip.as_mut() else {
            return under.clone();
        };
        let (bones, time) = (&input.model.bones, self.clip_time());
        clip.show(graph, edits, time);
        let mut pose = bones.read(graph);
        edits.undo(graph);

        let upright = smoothstep((time / clip.length() - ON_THE_SLOPE) / (1.0 - ON_THE_SLOPE));
        let slope = shortest_turn(input.up, self.normal, Vec3::x());
        let tilt = UnitQuaternion::new(slope.scaled_axis() * (1.0 - upright));
        let tilt = Isometry3::rotation_wrt_point(tilt, self.floor.into());
        let shift = bones
            .matrix(graph, clip.model)
            .transform_vector(&clip.recentring());
        bones.carry(&mut pose, &(tilt * Isometry3::from(shift)));
        pose.blend_towards(under, 1.0 - self.clip_share());
        pose
    }
}
