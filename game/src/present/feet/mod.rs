//! Foot placement: puts each foot on the ground, carries the body over them, and bends the legs between.
//!
//! Positions are in world axes, from the body's origin. Lengths are written for a person, and
//! multiplied by the rig's `unit`.

mod anchor;
mod bend;
mod foot;
mod foothold;
mod footwork;
mod gait;
mod hold;
mod level;
mod probe;
mod stride;
mod terrain;
mod trunk;

use crate::{
    fit::{LegPose, LegRig},
    geometry::{ease, glam, is_unit, saved_fields, scale_of, turn_between, Vec3},
    sim::{Id, World},
};
use anchor::{Anchor, Carry};
use foot::{Foot, Placed};
use footwork::{authored, Footwork};
use fyrox::scene::graph::Graph;
use hold::Activity;
use parry3d::glamx::{Quat, Vec3A};
use terrain::{Facet, Terrain};
use trunk::Trunk;

/// Metres over or under the body's own ground that a foot can be put.
const REACH: f32 = 0.7;
/// Metres that the pelvis sinks at most.
const MAX_SINK: f32 = 0.45;
/// The share of the way to straight that a leg goes before the pelvis starts to sink, and at most.
const STRETCH: (f32, f32) = (0.25, 0.7);
/// The sine of the widest angle from upright at which a leg pulls the pelvis down.
const SPLAY: f32 = 0.8;
/// Seconds for which a step is remembered.
const STEP_MEMORY: f32 = 0.7;
/// Seconds over which the slip of a clip's planted feet is averaged.
const SLIP_TIME: f32 = 0.2;
/// The most of the body's speed that counts as slip. At 1 the clip would have no stride at all.
const MAX_SLIP: f32 = 0.9;
/// Metres, beyond what its velocity explains, by which a body that is teleported moves.
const LEAP: f32 = 1.0;

/// What movement tells of the body, and the script's settings.
pub struct Stand {
    /// In world space.
    pub position: Vec3,
    pub up: Vec3,
    /// Relative to the ground.
    pub velocity: Vec3,
    /// Where the capsule meets the ground, in world space, the normal there and its body.
    pub ground: Option<(Vec3, Vec3, Id)>,
    pub was_teleported: bool,
    /// How far the whole level has been moved since the last tick.
    pub origin_shift: Vec3,
    pub max_step: f32,
    pub holds_feet: bool,
    pub lean: f32,
    pub tilt: f32,
    pub dt: f32,
}

#[derive(Clone, Debug, Default)]
struct FootState {
    foot: Foot,
    /// What it stands on, if that is not the body's own ground.
    anchor: Anchor,
    placed: Option<Placed>,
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
    /// How the ground moved in the last tick.
    carry: Carry,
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
    /// As of the last plan.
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

    /// How the ground has moved since the last tick, when the body was at `from`. The feet start
    /// afresh after a teleport.
    fn follow_ground(&mut self, graph: &Graph, from: Vec3, stand: &Stand, unit: f32) -> Carry {
        let ground = stand.ground.map(|(.., body)| body);
        let leap = LEAP * unit + 2.0 * stand.velocity.norm() * stand.dt;
        let reach = leap + (stand.position - from).norm();
        let was_grounded = self.ground.is_set();
        self.ground.find_body(graph, ground, reach);
        let carry = self.ground.carry(graph, from, stand.position);
        let carry = carry.unwrap_or(Carry {
            turn: Quat::IDENTITY,
            shift: glam(from + stand.origin_shift - stand.position),
        });
        self.ground.move_to(graph, ground);
        if carry.shift.length() <= leap {
            self.carry = carry;
        } else if stand.was_teleported || was_grounded && ground.is_some() {
            self.feet.clear();
            (self.trunk, self.carry) = Default::default();
        }
        // In the air a leap may be a shift of the world's origin, so the last tick's motion stands.
        self.carry
    }

    /// Works out this tick's changes to the pose.
    pub fn plan(
        &mut self,
        graph: &Graph,
        world: World,
        rig: &LegRig,
        pose: &LegPose,
        stand: &Stand,
    ) {
        let (up, unit, dt) = (glam(stand.up), pose.unit, stand.dt);
        self.up = Some(stand.up);
        let from = self
            .position
            .replace(stand.position)
            .unwrap_or(stand.position);
        let carry = self.follow_ground(graph, from, stand, unit);
        self.feet.resize(rig.legs.len(), Default::default());

        let (is_grounded, scale) = (stand.ground.is_some(), scale_of(pose.size));
        let side = pose
            .side
            .reject_from_normalized(up)
            .normalize_or(up.any_orthonormal_vector());
        let velocity = glam(stand.velocity).reject_from_normalized(up);
        let slope_loss = if is_grounded {
            stand.velocity.norm() - velocity.length()
        } else {
            0.0
        };
        let (activity, acceleration) = self.trunk.watch(
            velocity,
            slope_loss,
            side,
            carry.turn,
            is_grounded,
            unit,
            dt,
        );
        let sees_step = self.feet.iter().any(|state| state.foot.level.sees_step);
        self.steps_for = if sees_step {
            STEP_MEMORY
        } else {
            self.steps_for - dt
        };
        let (is_on_steps, stair_unit) = (self.steps_for > 0.0, unit.max(scale));
        let normal = stand.ground.map_or(up, |(_, normal, _)| glam(normal));
        let base = Facet::new(pose.floor, normal, up);
        let support = stand
            .ground
            .map_or(pose.floor, |(point, ..)| glam(point - stand.position));
        let mut terrain = Terrain {
            world,
            up,
            base,
            support: base.through(support),
            is_on_steps,
            max_step: stand.max_step,
            reach: f32::MAX,
            is_smooth: !is_on_steps && !activity.is_on_the_spot,
            unit,
        };
        let slope = self.trunk.slope(rig, pose, &terrain, is_grounded, dt);
        let normal = self
            .trunk
            .ground_normal(&terrain, &activity, stair_unit, dt);
        terrain.base = Facet::new(pose.floor, normal, up);
        if let Some(uphill) = slope.try_normalize().filter(|_| rig.stance.is_some()) {
            // An animal's own tilt tells best how the ground runs along it.
            let across = (terrain.level(normal) / normal.dot(up)).reject_from_normalized(uphill);
            terrain.base = Facet::new(pose.floor, (up - slope + across).normalize(), up);
        }
        terrain.reach = REACH * unit;

        let hips = rig
            .legs
            .iter()
            .map(|leg| Vec3A::from_vec4(pose.matrices[leg.bones[0]].w_axis));
        let centre = if rig.legs.is_empty() {
            pose.floor
        } else {
            hips.sum::<Vec3A>() / rig.legs.len() as f32
        };
        let work = Footwork {
            terrain,
            activity,
            floor: pose.floor.dot(up),
            side,
            centre,
            sprawl: rig.sprawl,
            pelvis: self.trunk.height,
            holds_feet: stand.holds_feet,
            slip: self.slip,
            stair_unit,
            dt,
        };
        for (index, leg) in rig.legs.iter().enumerate() {
            let lifted = self
                .feet
                .iter()
                .filter(|state| state.foot.hold.is_stepping())
                .count();
            let FootState {
                foot,
                anchor,
                placed,
            } = &mut self.feet[index];
            let carry = anchor.carry(graph, from, stand.position).unwrap_or(carry);
            *placed = Some(foot.place(
                &authored(leg, pose, is_on_steps || activity.is_on_the_spot),
                &work,
                carry,
                2 * lifted < rig.legs.len(),
            ));
            let body = foot.level.ground.map(|ground| ground.body);
            anchor.move_to(graph, body.filter(|body| Some(*body) != self.ground.body()));
        }

        self.measure_slip(&activity, dt);

        // A person leans into a hill that they climb.
        let way = velocity.normalize_or_zero()
            * f32::from(!activity.is_on_the_spot && rig.stance.is_none());
        let climb = way * way.dot(terrain.base_slope()).max(0.0) * f32::from(!rig.legs.is_empty());
        let tilt = turn_between(
            up,
            up - slope * stand.tilt + self.trunk.climb(climb * stand.lean, dt),
        );
        let lean = self.trunk.lean(
            acceleration * f32::from(is_grounded),
            stand.lean * f32::from(!rig.legs.is_empty()),
            up,
            scale,
            dt,
        );
        // It leans from the feet, and tilts about the hips so that the legs stay under them.
        let underfoot = terrain.level(centre) + up * work.floor;
        let leant = underfoot - lean * underfoot;
        // Sprawling legs are under nothing, and would only be dragged aside.
        let pivot = centre.lerp(underfoot, rig.sprawl);
        self.carriage = (tilt * lean, tilt * (leant - pivot) + pivot);
        self.settle_pelvis(rig, pose, &work);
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

    /// At the mean height of the feet, or as much lower as the lowest needs.
    fn settle_pelvis(&mut self, rig: &LegRig, pose: &LegPose, work: &Footwork) {
        let (up, unit, (turn, shift)) = (work.terrain.up, work.terrain.unit, self.carriage);
        let (mut mean, mut comfortable, mut highest) = (0.0, f32::MAX, f32::MAX);
        for (leg, FootState { foot, placed, .. }) in rig.legs.iter().zip(&self.feet) {
            let Some(placed) = placed else { continue };
            let chain = leg.chain(pose);
            let (hip, span) = (turn * chain.joints[0] + shift, chain.span().length());
            let down = placed.ankle - hip;
            // A foot in the air may fall short, which only lifts it more.
            let limit = |stretch: f32| {
                let length = span + (chain.length() - span) * stretch;
                let widest = (SPLAY * length).max(work.terrain.level(chain.span()).length());
                let aside = work.terrain.level(down).length().min(widest);
                down.dot(up)
                    + (length * length - aside * aside).max(0.0).sqrt()
                    + (placed.lift - 0.02 * unit).max(0.0)
            };
            (comfortable, highest) = (
                comfortable.min(limit(STRETCH.0) - placed.descent),
                highest.min(limit(STRETCH.1)),
            );
            mean += foot.level.rise / rig.legs.len() as f32;
        }
        // A belly that is slung low has no room to sink, and must clear the edges of steps.
        let over_edges = work
            .terrain
            .base
            .clearance(work.terrain.support.point)
            .max(mean);
        let lowest = (mean - MAX_SINK * unit) * (1.0 - rig.sprawl) + over_edges * rig.sprawl;
        let is_walking =
            work.activity.is_grounded && !work.activity.is_on_the_spot && comfortable < mean;
        self.trunk.settle(
            mean.min(comfortable).max(lowest),
            highest.max(lowest),
            is_walking,
            work.dt,
        );
        self.carriage.1 += up * self.trunk.height;
    }

    fn placed(&self) -> impl Iterator<Item = Placed> + '_ {
        self.feet.iter().filter_map(|state| state.placed)
    }

    /// For each foot, where it has come down in this tick, if it has.
    pub fn footsteps(&self) -> impl Iterator<Item = Option<Facet>> + '_ {
        self.placed().map(|placed| placed.footstep)
    }
}
