//! Foot placement: puts each foot on the ground, carries the body over the feet, and bends the legs.
//!
//! Positions are in world axes, from the body's origin. Lengths are written for a person, and
//! multiplied by the rig's `unit`.

mod contact;
mod context;
mod foot;
mod foothold;
mod gait;
mod ground;
mod height;
mod lock;
mod trunk;

use super::pose::{Edits, LegTarget, LegWriter};
use crate::{
    engine::rig::Instance,
    fit::{LegPose, LegRig},
    geometry::{ease, glam, is_unit, saved_fields, scale_of, turn_between, Vec3},
    sim::{Id, World},
};
use context::{Activity, ClipFoot, Context};
use foot::{Foot, FootTarget};
use fyrox::scene::graph::Graph;
use ground::{Anchor, Facet, GroundMove, GroundProbe};
use parry3d::glamx::{Quat, Vec3A};
use trunk::{BodyMotion, Trunk};

/// Metres over or under the body's own ground that a foot can be put.
const REACH: f32 = 0.7;
/// Metres that the pelvis sinks at most.
const MAX_SINK: f32 = 0.45;
/// The share of the way to straight that a leg goes before the pelvis starts to sink.
const EASY_EXTENSION: f32 = 0.25;
/// The share of the way to straight that a leg goes at most.
const MAX_EXTENSION: f32 = 0.7;
/// The sine of the widest angle from upright at which a leg pulls the pelvis down.
const SPLAY: f32 = 0.8;
/// Seconds for which a step is remembered.
const STEP_MEMORY: f32 = 0.7;
/// Seconds over which the slip of a clip's planted feet is averaged.
const SLIP_TIME: f32 = 0.2;
/// The most of the body's speed that counts as slip. At 1 the clip would have no stride at all.
const MAX_SLIP: f32 = 0.9;
/// Metres, beyond what its velocity explains, by which a body that is teleported moves.
const TELEPORT: f32 = 1.0;

/// Where the capsule meets the ground, in world space.
#[derive(Clone, Copy)]
pub struct BodyGround {
    pub point: Vec3,
    pub normal: Vec3,
    /// The rigid body that the ground belongs to.
    pub body: Id,
}

/// What movement tells of the body, and the script's settings.
pub struct PlacerInput {
    /// The body's origin, in world space.
    pub position: Vec3,
    pub up: Vec3,
    /// The body's velocity relative to the ground.
    pub velocity: Vec3,
    pub ground: Option<BodyGround>,
    pub was_teleported: bool,
    /// How far the whole level has been moved since the last tick.
    pub origin_shift: Vec3,
    pub max_step: f32,
    pub locks_feet: bool,
    /// Whether the stride is known to fit the speed, so that a lock takes out only the clip's own slip.
    pub is_striding: bool,
    /// A leg whose foot the pose itself holds on the ground, and which so needs no lock.
    pub planted_leg: Option<usize>,
    pub lean: f32,
    pub tilt: f32,
    pub dt: f32,
}

#[derive(Clone, Debug, Default)]
struct FootState {
    foot: Foot,
    /// What the foot stands on, if that is not the body's own ground.
    anchor: Anchor,
    placed: Option<FootTarget>,
}

// For its first tick after a load, a foot goes with the body's own ground.
saved_fields!(FootState: foot, placed; anchor);

#[derive(Clone, Debug, Default)]
pub struct Placer {
    feet: Vec<FootState>,
    trunk: Trunk,
    ground: Anchor,
    /// The body's place in the last tick.
    position: Option<Vec3>,
    /// How the body's ground moved in the last tick.
    carry: GroundMove,
    up: Option<Vec3>,
    /// Seconds for which the ground still counts as stepped.
    steps_for: f32,
    /// The share of the body's speed that the clip's stride has lately not covered.
    slip: f32,
    /// How the whole skeleton is turned about the body's origin, and then shifted.
    carriage: (Quat, Vec3A),
}

saved_fields!(Placer: feet, trunk, ground, position, carry, up, steps_for, slip, carriage);

impl Placer {
    /// The up axis of the last plan.
    pub fn up(&self) -> Vec3 {
        self.up.filter(|up| is_unit(*up)).unwrap_or_else(Vec3::y)
    }

    pub fn has_planned(&self) -> bool {
        self.position.is_some()
    }

    /// Call as a script starts: a copy has come with the handles of its original.
    pub fn restart(&mut self) {
        self.ground.lose_body();
        for state in &mut self.feet {
            state.anchor = Anchor::default();
        }
    }

    /// For each foot, where it has come down in this tick, if it has.
    pub fn footsteps(&self) -> impl Iterator<Item = Option<Facet>> + '_ {
        let targets = self.feet.iter().filter_map(|state| state.placed);
        targets.map(|target| target.footstep)
    }

    /// Works out this tick's changes to the pose.
    pub fn plan(
        &mut self,
        graph: &Graph,
        world: World,
        rig: &LegRig,
        pose: &LegPose,
        input: &PlacerInput,
    ) {
        let dt = input.dt;
        self.up = Some(input.up);
        let last_position = self.position.unwrap_or(input.position);
        self.position = Some(input.position);
        self.follow_ground(graph, last_position, input, pose.unit);
        self.feet.resize(rig.legs.len(), Default::default());

        let motion = body_motion(pose, input, self.carry.turn);
        let (activity, acceleration) = self.trunk.watch(motion, pose.unit, dt);
        self.remember_steps(dt);
        let stair_unit = pose.unit.max(scale_of(pose.size));
        let mut probe = self.probe(world, pose, input, &activity);
        let gradient = self
            .trunk
            .tilt_gradient(rig, pose, &probe, activity.is_grounded, dt);
        let mut normal = self.trunk.ground_normal(&probe, &activity, stair_unit, dt);
        if let Some(uphill) = gradient.try_normalize().filter(|_| rig.stance.is_some()) {
            // An animal's own tilt tells best how the ground runs along its body.
            normal = probe.with_gradient(normal, uphill, gradient);
        }
        // The body has looked at ground of any height, but a foot goes only as far as its leg.
        probe.base = Facet::new(pose.floor, normal, probe.up);
        probe.reach = REACH * pose.unit;

        let context = Context {
            probe,
            activity,
            floor: pose.floor.dot(probe.up),
            side: motion.side,
            centre: between_hips(rig, pose),
            sprawl: rig.sprawl,
            pelvis: self.trunk.height,
            locks_feet: input.locks_feet,
            is_striding: input.is_striding,
            slip: self.slip,
            stair_unit,
            dt,
        };
        self.place_feet(graph, rig, pose, &context, last_position, input);
        self.measure_slip(&activity, dt);
        let tilt = self.tilt(rig, &context, gradient, input);
        let lean = self.lean(rig, pose, acceleration, input);
        self.carry_body(&context, tilt, lean);
        self.settle_pelvis(rig, pose, &context);
    }

    /// Writes the plan to the bones.
    pub fn apply(
        &mut self,
        graph: &mut Graph,
        model: &Instance,
        rig: &LegRig,
        pose: &LegPose,
        edits: &mut Edits,
    ) {
        let carriage = self.carriage;
        let mut writer = LegWriter {
            graph,
            model,
            rig,
            pose,
            edits,
            carriage,
        };
        writer.carry_body();
        for (leg, FootState { foot, placed, .. }) in rig.legs.iter().zip(&mut self.feet) {
            if let Some(FootTarget { ankle, turn, .. }) = *placed {
                let yaw = foot.lock.yaw;
                let target = LegTarget {
                    ankle,
                    turn,
                    yaw,
                    mends_knee: false,
                    least_fold: foot.least_fold,
                };
                let bent = writer.bend(leg, target);
                (foot.shin_turn, foot.fold) = (bent.shin_turn, bent.fold);
            }
        }
    }

    /// Finds how the ground has moved since the last tick. The feet start afresh after a teleport.
    fn follow_ground(
        &mut self,
        graph: &Graph,
        last_position: Vec3,
        input: &PlacerInput,
        unit: f32,
    ) {
        let ground = input.ground.map(|ground| ground.body);
        let longest_move = TELEPORT * unit + 2.0 * input.velocity.norm() * input.dt;
        let reach = longest_move + (input.position - last_position).norm();
        let was_grounded = self.ground.is_set();
        self.ground.find_body(graph, ground, reach);
        let tracked = self.ground.track(graph, last_position, input.position);
        let ground_move = tracked.unwrap_or(GroundMove {
            turn: Quat::IDENTITY,
            shift: glam(last_position + input.origin_shift - input.position),
        });
        self.ground.move_to(graph, ground);
        // In the air a longer move may be a shift of the world's origin, so the last tick's stands.
        if ground_move.shift.length() <= longest_move {
            self.carry = ground_move;
        } else if input.was_teleported || was_grounded && ground.is_some() {
            self.feet.clear();
            self.trunk = Trunk::default();
            self.carry = GroundMove::default();
        }
    }

    fn remember_steps(&mut self, dt: f32) {
        if self.feet.iter().any(|state| state.foot.height.sees_step) {
            self.steps_for = STEP_MEMORY;
        } else {
            self.steps_for -= dt;
        }
    }

    /// A probe whose base is the ground that the capsule touches.
    fn probe<'a>(
        &self,
        world: World<'a>,
        pose: &LegPose,
        input: &PlacerInput,
        body: &Activity,
    ) -> GroundProbe<'a> {
        let up = glam(input.up);
        let support = match input.ground {
            Some(ground) => {
                Facet::new(glam(ground.point - input.position), glam(ground.normal), up)
            }
            None => Facet::new(pose.floor, up, up),
        };
        let is_on_steps = self.steps_for > 0.0;
        GroundProbe {
            world,
            up,
            base: support.through(pose.floor),
            support,
            is_on_steps,
            max_step: input.max_step,
            reach: f32::MAX,
            is_smooth: !is_on_steps && !body.is_on_the_spot,
            unit: pose.unit,
        }
        .with_level_rods()
    }

    fn place_feet(
        &mut self,
        graph: &Graph,
        rig: &LegRig,
        pose: &LegPose,
        context: &Context,
        last_position: Vec3,
        input: &PlacerInput,
    ) {
        for (index, leg) in rig.legs.iter().enumerate() {
            let stepping = self
                .feet
                .iter()
                .filter(|state| state.foot.lock.is_stepping());
            let has_turn = 2 * stepping.count() < rig.legs.len();
            let FootState {
                foot,
                anchor,
                placed,
            } = &mut self.feet[index];
            let ground_move = anchor
                .track(graph, last_position, input.position)
                .unwrap_or(self.carry);
            let clip = ClipFoot::read(leg, pose, !context.probe.is_smooth);
            foot.lock.yields = input.planted_leg == Some(index);
            *placed = Some(foot.place(&clip, context, ground_move, has_turn));
            let body = foot.height.ground.map(|ground| ground.body);
            anchor.move_to(graph, body.filter(|body| Some(*body) != self.ground.body()));
        }
    }

    fn measure_slip(&mut self, body: &Activity, dt: f32) {
        if body.is_on_the_spot {
            self.slip = 0.0;
        }
        for slip in self
            .feet
            .iter()
            .filter_map(|state| state.foot.gait.slip(body))
        {
            self.slip += (slip.clamp(-MAX_SLIP, MAX_SLIP) - self.slip) * ease(dt, SLIP_TIME);
        }
    }

    /// An animal tilts with the ground's `gradient`, and a person leans into a hill that they climb.
    fn tilt(
        &mut self,
        rig: &LegRig,
        context: &Context,
        gradient: Vec3A,
        input: &PlacerInput,
    ) -> Quat {
        let up = context.probe.up;
        let is_person = rig.stance.is_none() && !rig.legs.is_empty();
        let climb = if is_person && !context.activity.is_on_the_spot {
            let way = context.activity.velocity.normalize_or_zero();
            way * way.dot(context.probe.base_gradient()).max(0.0)
        } else {
            Vec3A::ZERO
        };
        let climb_lean = self.trunk.climb_lean(climb * input.lean, input.dt);
        turn_between(up, up - gradient * input.tilt + climb_lean)
    }

    /// A body leans into its acceleration only on the ground, and only if it has legs to lean on.
    fn lean(
        &mut self,
        rig: &LegRig,
        pose: &LegPose,
        acceleration: Vec3A,
        input: &PlacerInput,
    ) -> Quat {
        let acceleration = if input.ground.is_some() {
            acceleration
        } else {
            Vec3A::ZERO
        };
        let amount = if rig.legs.is_empty() { 0.0 } else { input.lean };
        let scale = scale_of(pose.size);
        self.trunk
            .lean(acceleration, amount, glam(input.up), scale, input.dt)
    }

    /// The body leans from the feet, and tilts about the hips so that the legs stay under them.
    fn carry_body(&mut self, context: &Context, tilt: Quat, lean: Quat) {
        let underfoot = context.probe.horizontal(context.centre) + context.probe.up * context.floor;
        let lean_shift = underfoot - lean * underfoot;
        // Sprawling legs are not under the hips, and would only be dragged aside.
        let pivot = context.centre.lerp(underfoot, context.sprawl);
        self.carriage = (tilt * lean, tilt * (lean_shift - pivot) + pivot);
    }

    /// Raises the pelvis by the mean rise of the feet, or as much less as the lowest foot needs.
    fn settle_pelvis(&mut self, rig: &LegRig, pose: &LegPose, context: &Context) {
        let (probe, body) = (&context.probe, &context.activity);
        let (turn, shift) = self.carriage;
        let mut mean_rise = 0.0;
        let (mut comfortable, mut highest) = (f32::MAX, f32::MAX);
        for (leg, FootState { foot, placed, .. }) in rig.legs.iter().zip(&self.feet) {
            let Some(target) = placed else { continue };
            let chain = leg.chain(pose);
            let span = chain.span().length();
            let to_ankle = target.ankle - (turn * chain.joints[0] + shift);
            // A foot in the air may fall short, which only lifts it more.
            let shortfall = (target.lift - gait::PLANT_HEIGHT * probe.unit).max(0.0);
            let highest_with = |extension: f32| {
                let length = span + (chain.length() - span) * extension;
                let widest = (SPLAY * length).max(probe.horizontal(chain.span()).length());
                let aside = probe.horizontal(to_ankle).length().min(widest);
                let drop = (length * length - aside * aside).max(0.0).sqrt();
                to_ankle.dot(probe.up) + drop + shortfall
            };
            comfortable = comfortable.min(highest_with(EASY_EXTENSION) - target.descent);
            highest = highest.min(highest_with(MAX_EXTENSION));
            mean_rise += foot.height.rise / rig.legs.len() as f32;
        }
        let lowest_upright = mean_rise - MAX_SINK * probe.unit;
        // A belly that is slung low has no room to sink, and must clear the edges of steps.
        let lowest_sprawling = probe.base.clearance(probe.support.point).max(mean_rise);
        let lowest = lowest_upright * (1.0 - rig.sprawl) + lowest_sprawling * rig.sprawl;
        let wanted = mean_rise.min(comfortable).max(lowest);
        let is_walking = body.is_grounded && !body.is_on_the_spot && comfortable < mean_rise;
        self.trunk
            .settle(wanted, highest.max(lowest), is_walking, context.dt);
        self.carriage = (turn, shift + probe.up * self.trunk.height);
    }
}

fn body_motion(pose: &LegPose, input: &PlacerInput, ground_turn: Quat) -> BodyMotion {
    let up = glam(input.up);
    let is_grounded = input.ground.is_some();
    let velocity = glam(input.velocity).reject_from_normalized(up);
    let slope_loss = if is_grounded {
        input.velocity.norm() - velocity.length()
    } else {
        0.0
    };
    let side = pose.side.reject_from_normalized(up);
    BodyMotion {
        velocity,
        slope_loss,
        side: side.normalize_or(up.any_orthonormal_vector()),
        ground_turn,
        is_grounded,
    }
}

/// For a rig with no legs, a point on its floor.
fn between_hips(rig: &LegRig, pose: &LegPose) -> Vec3A {
    if rig.legs.is_empty() {
        return pose.floor;
    }
    let hips = rig
        .legs
        .iter()
        .map(|leg| pose.matrices[leg.bones[0]].w_axis);
    hips.map(Vec3A::from_vec4).sum::<Vec3A>() / rig.legs.len() as f32
}
