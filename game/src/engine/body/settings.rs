//! The settings that the script takes over on the body and its capsule, and gives back.

use super::groups;
use crate::{
    engine::{
        quirks::{
            markers::{INTANGIBLE, OUR_ZERO, TRACE_OF_DAMPING},
            sync_flags,
            unsynced_density::settle_density,
        },
        Drive,
    },
    geometry::Vec3,
};
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{
        collider::{Collider, InteractionGroups},
        graph::{physics::CoefficientCombineRule, Graph},
        node::Node,
        rigidbody::RigidBody,
    },
};

/// The user's values are kept in a copy of this struct, which is saved with the script: a character
/// that is saved or copied while grounded has a gravity scale of zero on its body.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
#[visit(optional)]
pub struct BodySettings {
    pub gravity_scale: f32,
    damping: f32,
    x_locked: bool,
    y_locked: bool,
    z_locked: bool,
    can_sleep: bool,
    ccd: bool,
    friction: f32,
    friction_rule: CoefficientCombineRule,
    restitution: f32,
    restitution_rule: CoefficientCombineRule,
    pub solver_groups: InteractionGroups,
}

/// Equality that tells [`OUR_ZERO`] from zero.
trait Same: PartialEq {
    fn is(&self, other: &Self) -> bool {
        self == other
    }
}

impl Same for f32 {
    fn is(&self, other: &Self) -> bool {
        self.to_bits() == other.to_bits()
    }
}

impl Same for bool {}
impl Same for CoefficientCombineRule {}
impl Same for InteractionGroups {}

/// Calls a setter only for a change, since each call makes the engine sync the body again.
macro_rules! set_changed {
    ($target:ident, $now:ident, $wanted:ident: $($field:ident => $setter:ident),*) => {
        $(if !$now.$field.is(&$wanted.$field) {
            $target.$setter($wanted.$field);
        })*
    };
}

impl BodySettings {
    /// The settings that the body needs for a `drive`.
    pub fn for_movement(&self, drive: &Drive) -> Self {
        Self {
            gravity_scale: drive.gravity_scale.unwrap_or(OUR_ZERO),
            damping: TRACE_OF_DAMPING,
            x_locked: true,
            y_locked: true,
            z_locked: true,
            can_sleep: self.can_sleep && drive.may_sleep,
            // Every move is swept already, and CCD would stop the body on a stair's edge.
            ccd: false,
            friction: OUR_ZERO,
            friction_rule: CoefficientCombineRule::Min,
            restitution: OUR_ZERO,
            restitution_rule: CoefficientCombineRule::Min,
            solver_groups: if drive.is_stuck {
                INTANGIBLE
            } else {
                self.solver_groups
            },
        }
    }

    /// Takes in what game code has changed on the body since `written` was written to it.
    pub fn adopt_changes(&mut self, now: &Self, written: &Self) {
        macro_rules! adopt {
            ($($field:ident),*) => {
                $(if !now.$field.is(&written.$field) {
                    self.$field = now.$field;
                })*
            };
        }
        adopt!(
            gravity_scale,
            damping,
            x_locked,
            y_locked,
            z_locked,
            can_sleep,
            ccd
        );
        adopt!(
            friction,
            friction_rule,
            restitution,
            restitution_rule,
            solver_groups
        );
    }

    /// Takes in the switches that game code has set since the last step, even to their old values.
    pub fn adopt_switches(&mut self, body: &RigidBody) {
        let switches = [
            (
                sync_flags::X_LOCKED,
                &mut self.x_locked,
                body.is_x_rotation_locked(),
            ),
            (
                sync_flags::Y_LOCKED,
                &mut self.y_locked,
                body.is_y_rotation_locked(),
            ),
            (
                sync_flags::Z_LOCKED,
                &mut self.z_locked,
                body.is_z_rotation_locked(),
            ),
            (
                sync_flags::CAN_SLEEP,
                &mut self.can_sleep,
                body.is_can_sleep(),
            ),
            (sync_flags::CCD, &mut self.ccd, body.is_ccd_enabled()),
        ];
        for (field, kept, now) in switches {
            if sync_flags::awaits_sync(body, field) {
                *kept = now;
            }
        }
    }

    /// Unlike `==`, this tells the script's zeros from zeros that game code has set.
    pub fn is_same(&self, other: &Self) -> bool {
        self == other
            && self.gravity_scale.is(&other.gravity_scale)
            && self.friction.is(&other.friction)
            && self.restitution.is(&other.restitution)
    }

    /// False if physics, left to itself, keeps the body upright.
    pub fn topples(&self, up: Vec3) -> bool {
        let mut locks = [self.x_locked, self.y_locked, self.z_locked];
        locks[up.iamax()] = true;
        locks.contains(&false)
    }

    /// As [`Self::read`], for a body that the script has not yet taken. The body may be carried by
    /// another character, which keeps the capsule out of the solver.
    pub fn authored(graph: &Graph, body: Handle<Node>, capsule: Handle<Node>) -> Option<Self> {
        Some(Self {
            solver_groups: groups::authored(graph.try_get_of_type(capsule).ok()?),
            ..Self::read(graph, body, capsule)?
        })
    }

    pub fn read(graph: &Graph, body: Handle<Node>, capsule: Handle<Node>) -> Option<Self> {
        let body = graph.try_get_of_type::<RigidBody>(body).ok()?;
        let mut settings = Self {
            gravity_scale: body.gravity_scale(),
            damping: body.lin_damping(),
            x_locked: body.is_x_rotation_locked(),
            y_locked: body.is_y_rotation_locked(),
            z_locked: body.is_z_rotation_locked(),
            can_sleep: body.is_can_sleep(),
            ccd: body.is_ccd_enabled(),
            ..Default::default()
        };
        if let Ok(capsule) = graph.try_get_of_type::<Collider>(capsule) {
            settings.friction = capsule.friction();
            settings.friction_rule = capsule.friction_combine_rule();
            settings.restitution = capsule.restitution();
            settings.restitution_rule = capsule.restitution_combine_rule();
            settings.solver_groups = capsule.solver_groups();
        }
        Some(settings)
    }

    fn switches(&self) -> [bool; 5] {
        [
            self.x_locked,
            self.y_locked,
            self.z_locked,
            self.can_sleep,
            self.ccd,
        ]
    }

    /// Returns whether any of the body's switches had to be set.
    pub fn write(&self, graph: &mut Graph, body: Handle<Node>, capsule: Handle<Node>) -> bool {
        let Some(now) = Self::read(graph, body, capsule) else {
            return false;
        };
        if let Ok(body) = graph.try_get_mut_of_type::<RigidBody>(body) {
            set_changed!(body, now, self:
                gravity_scale => set_gravity_scale,
                damping => set_lin_damping,
                x_locked => lock_x_rotations,
                y_locked => lock_y_rotations,
                z_locked => lock_z_rotations,
                can_sleep => set_can_sleep,
                ccd => enable_ccd);
        }
        if let Ok(capsule) = graph.try_get_mut_of_type::<Collider>(capsule) {
            set_changed!(capsule, now, self:
                friction => set_friction,
                friction_rule => set_friction_combine_rule,
                restitution => set_restitution,
                restitution_rule => set_restitution_combine_rule,
                solver_groups => set_solver_groups);
            if self.can_sleep && !now.can_sleep {
                settle_density(capsule);
            }
        }
        if now.solver_groups != self.solver_groups || now.friction_rule != self.friction_rule {
            super::row::follow(graph, capsule);
        }
        now.switches() != self.switches()
    }
}
