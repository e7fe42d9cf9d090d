//! `BaseBuilder` drops the instance id that it is given, and a node has no setter for the id. We set the
//! private field through reflection.

use fyrox::{
    core::reflect::GetField,
    scene::base::{Base, SceneNodeId},
};

/// Call before the node is added to a graph.
pub fn set_instance_id(node: &mut Base, id: SceneNodeId) {
    node.get_field_mut("instance_id", &mut |field: Option<&mut SceneNodeId>| {
        if let Some(field) = field {
            *field = id;
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::{core::Uuid, scene::base::BaseBuilder};

    #[test]
    fn reflection_reaches_the_instance_id() {
        let mut node = BaseBuilder::new().build_base();
        let id = SceneNodeId(Uuid::from_u128(7));
        set_instance_id(&mut node, id);
        assert_eq!(node.instance_id(), id);
    }
}
