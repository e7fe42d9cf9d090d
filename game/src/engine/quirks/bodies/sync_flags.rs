//! The engine flags a node's field when it is set, and clears the flag once physics has the new value.
//! The fields are private, so we reach their flags through reflection, by name.

use fyrox::core::{reflect::Reflect, variable::VariableFlags};

/// Of a collider.
pub const SHAPE: &str = "shape";
pub const DENSITY: &str = "density";
/// Of a rigid body.
pub const X_LOCKED: &str = "x_rotation_locked";
pub const Y_LOCKED: &str = "y_rotation_locked";
pub const Z_LOCKED: &str = "z_rotation_locked";
pub const CAN_SLEEP: &str = "can_sleep";
pub const CCD: &str = "ccd_enabled";

/// True from when a node's field is set until the engine has told physics.
pub fn awaits_sync(node: &dyn Reflect, field: &str) -> bool {
    let mut awaits = false;
    node.field(field, &mut |field| {
        field.inspect(|field| {
            field.as_inheritable_variable(&mut |variable| {
                awaits = variable.is_some_and(|v| v.flags().contains(VariableFlags::NEED_SYNC));
            })
        });
    });
    awaits
}

/// Clears the field's flag, with nothing told to physics.
pub fn cancel_sync(node: &mut dyn Reflect, field: &str) {
    node.field_mut(field, &mut |field| {
        let Some(field) = field else { return };
        field.as_inheritable_variable_mut(&mut |variable| {
            if let Some(variable) = variable {
                variable.set_flags(variable.flags() - VariableFlags::NEED_SYNC);
            }
        });
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::{
        core::pool::Handle,
        scene::{
            base::BaseBuilder,
            collider::{Collider, ColliderBuilder},
            graph::Graph,
            rigidbody::{RigidBody, RigidBodyBuilder},
        },
    };

    fn step(graph: &mut Graph) {
        graph.update(Default::default(), 0.02, Default::default());
    }

    fn simulated_body() -> (Graph, Handle<RigidBody>, Handle<Collider>) {
        let mut graph = Graph::new();
        let collider = ColliderBuilder::new(BaseBuilder::new()).build(&mut graph);
        let body = RigidBodyBuilder::new(BaseBuilder::new().with_child(collider)).build(&mut graph);
        (0..3).for_each(|_| step(&mut graph));
        (graph, body, collider)
    }

    #[test]
    fn a_switch_that_is_set_even_to_its_old_value_is_flagged_until_the_next_step() {
        let (mut graph, body, _) = simulated_body();
        let fields = [X_LOCKED, Y_LOCKED, Z_LOCKED, CAN_SLEEP, CCD];
        let setters: [fn(&mut RigidBody); 5] = [
            |body| _ = body.lock_x_rotations(false),
            |body| _ = body.lock_y_rotations(false),
            |body| _ = body.lock_z_rotations(false),
            |body| _ = body.set_can_sleep(true),
            |body| _ = body.enable_ccd(false),
        ];
        for (field, set) in fields.into_iter().zip(setters) {
            set(&mut graph[body]);
            for other in fields {
                assert_eq!(awaits_sync(&graph[body], other), other == field, "{other}");
            }
            step(&mut graph);
            assert!(!awaits_sync(&graph[body], field), "{field}");
        }
    }

    #[test]
    fn a_shape_that_is_set_is_flagged_until_the_next_step() {
        let (mut graph, _, collider) = simulated_body();
        assert!(!awaits_sync(&graph[collider], SHAPE));
        graph[collider].set_shape(Default::default());
        assert!(awaits_sync(&graph[collider], SHAPE));
        step(&mut graph);
        assert!(!awaits_sync(&graph[collider], SHAPE));
    }

    #[test]
    fn a_density_that_is_set_stays_flagged_until_that_is_cancelled() {
        let (mut graph, _, collider) = simulated_body();
        graph[collider].set_density(Some(2.0));
        step(&mut graph);
        assert!(awaits_sync(&graph[collider], DENSITY));
        cancel_sync(&mut graph[collider], DENSITY);
        assert!(!awaits_sync(&graph[collider], DENSITY));
    }
}
