//! A node has no place to note who set a field, and a step of no time leaves no trace. So we write
//! values that physics treats as the ordinary ones, and that we can recognise later, even after a save.

use fyrox::scene::collider::{BitMask, InteractionGroups};

/// Zero, as the script writes it. The sign tells it from a zero that game code has set.
pub const OUR_ZERO: f32 = -0.0;

/// Per second. Too little to slow anything, but it changes the last digits of the velocity, and
/// so shows whether a step took any time.
pub const TRACE_OF_DAMPING: f32 = 1.0e-4;

/// Solver groups that meet nothing. No user would pick the value, so it marks the library's work.
pub const INTANGIBLE: InteractionGroups = InteractionGroups {
    memberships: BitMask(0),
    filter: BitMask(0x5F00_7000),
};

/// Collision groups that meet nothing, not even a ray.
pub const HIDDEN: InteractionGroups = InteractionGroups {
    memberships: BitMask(0),
    filter: BitMask(0x5F00_7100),
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Vec3;
    use fyrox::{
        core::{pool::Handle, visitor::prelude::*},
        scene::{
            base::BaseBuilder,
            collider::{Collider, ColliderBuilder, ColliderShape},
            graph::{Graph, GraphUpdateSwitches},
            rigidbody::{RigidBody, RigidBodyBuilder},
        },
    };

    /// A ball at the origin, with every marker on it.
    fn marked_ball(graph: &mut Graph) -> (Handle<RigidBody>, Handle<Collider>) {
        let collider =
            ColliderBuilder::new(BaseBuilder::new()).with_shape(ColliderShape::ball(0.5));
        let collider = collider.build(graph);
        let body = RigidBodyBuilder::new(BaseBuilder::new().with_child(collider)).build(graph);
        graph[body].set_gravity_scale(0.0);
        graph[body].set_gravity_scale(OUR_ZERO);
        graph[body].set_lin_damping(TRACE_OF_DAMPING);
        graph[collider].set_friction(OUR_ZERO);
        graph[collider].set_restitution(OUR_ZERO);
        graph[collider].set_solver_groups(INTANGIBLE);
        (body, collider)
    }

    fn run(graph: &mut Graph, steps: usize) {
        (0..steps).for_each(|_| graph.update(Default::default(), 0.02, Default::default()));
    }

    fn reloaded<T: Visit + Default>(value: &mut T, as_text: bool) -> T {
        let mut writer = Visitor::new();
        value.visit("Value", &mut writer).unwrap();
        let bytes = if as_text {
            writer.save_ascii_to_string().into_bytes()
        } else {
            writer.save_binary_to_vec().unwrap()
        };
        let mut loaded = T::default();
        loaded
            .visit("Value", &mut Visitor::load_from_memory(&bytes).unwrap())
            .unwrap();
        loaded
    }

    #[test]
    fn the_markers_outlast_steps_and_saves() {
        let graph = &mut Graph::new();
        let (body, collider) = marked_ball(graph);
        run(graph, 3);
        for as_text in [false, true] {
            let body = reloaded(&mut graph[body], as_text);
            let collider = reloaded(&mut graph[collider], as_text);
            for zero in [
                body.gravity_scale(),
                collider.friction(),
                collider.restitution(),
            ] {
                assert_eq!(zero.to_bits(), OUR_ZERO.to_bits());
            }
            assert_eq!(body.lin_damping(), TRACE_OF_DAMPING);
            assert_eq!(collider.solver_groups(), INTANGIBLE);
        }
    }

    #[test]
    fn the_damping_changes_a_velocity_only_in_a_step_that_takes_time() {
        for hertz in [30.0, 60.0, 144.0, 240.0] {
            let graph = &mut Graph::new();
            let (body, _) = marked_ball(graph);
            run(graph, 3);
            for physics_dt in [false, true] {
                graph[body].set_lin_vel(Vec3::x() * 4.0);
                let switches = GraphUpdateSwitches {
                    physics_dt,
                    ..Default::default()
                };
                graph.update(Default::default(), 1.0 / hertz, switches);
                let loss = 4.0 - graph[body].lin_vel().x;
                assert_eq!(loss != 0.0, physics_dt, "at {hertz} Hz");
                assert!(loss < 2.0 * 4.0 * TRACE_OF_DAMPING / hertz, "at {hertz} Hz");
            }
        }
    }

    #[test]
    fn an_intangible_collider_is_not_pushed_out_of_another() {
        for groups in [INTANGIBLE, InteractionGroups::default()] {
            let graph = &mut Graph::new();
            let (ball, collider) = marked_ball(graph);
            let (other, others_collider) = marked_ball(graph);
            graph[collider].set_solver_groups(groups);
            graph[others_collider].set_solver_groups(InteractionGroups::default());
            graph[other].set_position(Vec3::x() * 0.5);
            run(graph, 10);
            let has_stayed = **graph[ball].local_transform().position() == Vec3::zeros();
            assert_eq!(has_stayed, groups == INTANGIBLE);
        }
    }
}
