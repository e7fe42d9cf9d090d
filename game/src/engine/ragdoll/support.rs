//! What a ragdoll lies on, and how that moves.

use super::{limbs::Limb, Limbs, Site, NOTICED_MOVE};
use crate::{
    engine::{is_simulated, nodes, BodyMotion},
    geometry::{angle_between, direction, saved_fields, Capsule, RigidMove, Vec3},
    sim::BodyKind,
};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// Metres per second. What has gone faster has been put somewhere, and has left its load behind.
const FASTEST: f32 = 300.0;
/// The sine of 20°. A face that is turned against a belt by more stops what it carries.
const FACING: f32 = 0.34;

/// The motion of a rigid body or of water, in world space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flow {
    /// In m/s, at `centre`.
    velocity: Vec3,
    centre: Vec3,
    /// Radians per second.
    pub spin: Vec3,
}

impl Flow {
    pub fn even(velocity: Vec3) -> Self {
        Self {
            velocity,
            ..Default::default()
        }
    }

    pub fn at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(&(point - self.centre))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Support {
    /// Its pose when the holder was last carried: in the world, and under the holder.
    seen: Option<[Isometry3<f32>; 2]>,
    /// The velocity at which the ragdoll is carried along, which the limbs do not have.
    pub carry_velocity: Vec3,
    /// The velocity of its conveyor, if it is one.
    belt: Vec3,
    /// Unassigned in the air, and after a load.
    pub body: Handle<Node>,
}

saved_fields!(Support: seen, carry_velocity, belt; body);

impl Support {
    /// A ragdoll that leaves a platform or a belt keeps its velocity.
    pub fn change_to(&mut self, body: Handle<Node>, belt: Vec3, limbs: &mut Limbs) {
        if body.is_none() || belt == Vec3::zeros() && self.belt != belt {
            for limb in &mut limbs.list {
                limb.motion.velocity += self.carry_velocity;
            }
        }
        if body != self.body || body.is_none() {
            *self = Self::default();
        }
        (self.body, self.belt) = (body, belt);
    }

    /// After a load, which leaves no handle: takes `body` for the support that was saved, if it is where
    /// that one would be after a step of `dt` seconds.
    pub fn recognize(&mut self, graph: &Graph, body: Handle<Node>, dt: f32) {
        let Some([before, _]) = self.seen.filter(|_| self.body.is_none()) else {
            return;
        };
        self.body = body;
        let place = nodes::world_position(graph, body);
        let expected = (self.flow(graph).at(place) + self.carry_velocity) * dt;
        let miss = (place - before.translation.vector - expected).norm();
        if miss > 2.0 * NOTICED_MOVE + expected.norm() / 2.0 {
            self.seen = None;
        }
    }

    /// Its motion as physics has it.
    pub fn flow(&self, graph: &Graph) -> Flow {
        let is_moving = is_simulated(graph, self.body);
        let motion = is_moving
            .then(|| BodyMotion::of(graph, self.body))
            .flatten();
        motion.map_or(Flow::default(), |motion| Flow {
            velocity: motion.velocity,
            centre: motion.centre,
            spin: motion.spin,
        })
    }

    /// Keeps the holder still against the support. That takes the limbs along with a body that is moved
    /// by its transform, which has no velocity in physics for friction to work with.
    pub fn carry(&mut self, graph: &mut Graph, limbs: &mut Limbs, dt: f32) {
        if !graph.is_valid_handle(self.body) {
            return;
        }
        let (now, hips) = (nodes::world_pose(graph, self.body), limbs.pelvis().centre());
        self.carry_velocity = Vec3::zeros();
        if let Some([before, under_holder]) = self.seen.filter(|[before, _]| *before != now) {
            // A shift of the origin has moved the holder too, and game code may have moved it alone.
            let expected = nodes::world_pose(graph, limbs.holder) * under_holder;
            let [own, relative] = [before, expected].map(|from| RigidMove::between(&from, &now));
            let by = if own.of(hips).norm() < relative.of(hips).norm() {
                own
            } else {
                relative
            };
            let (shift, is_simulated) = (by.of(hips), is_simulated(graph, self.body));
            let size = shift
                .norm()
                .max(angle_between(&before.rotation, &now.rotation));
            if size < NOTICED_MOVE && !is_simulated {
                return;
            }
            if shift.norm() < FASTEST * dt {
                limbs.carry(graph, &by, is_simulated);
                if !is_simulated {
                    self.carry_velocity = shift / dt;
                }
            }
        }
        self.seen = Some([now, nodes::world_pose(graph, limbs.holder).inverse() * now]);
    }

    /// Moves the holder along a belt, until the level is in a limb's way. To physics a belt stands still.
    pub fn convey(&mut self, site: &mut Site, limbs: &mut Limbs) {
        let Some(way) = direction(self.belt) else {
            return;
        };
        let (height, shift) = (site.height, self.belt * site.dt);
        let nearby = site.nearby(limbs.pelvis().centre());
        let world = nearby.world(height);
        let mut is_blocked = false;
        for (centre, radius, _) in limbs.list.iter().flat_map(Limb::balls) {
            let (ball, at) = (Capsule::ball(radius), centre - world.origin);
            world.for_each_within(ball, at, shift.norm(), |_, hit| {
                is_blocked |= hit.owner.kind == BodyKind::Level && hit.normal.dot(&way) < -FACING;
            });
        }
        if is_blocked {
            return;
        }
        let before = nodes::world_pose(site.graph, limbs.holder);
        let by = RigidMove {
            shift,
            ..Default::default()
        };
        limbs.carry(site.graph, &by, false);
        self.carry_velocity += self.belt;
        if let Some([_, under_holder]) = &mut self.seen {
            *under_holder =
                nodes::world_pose(site.graph, limbs.holder).inv_mul(&before) * *under_holder;
        }
    }
}
