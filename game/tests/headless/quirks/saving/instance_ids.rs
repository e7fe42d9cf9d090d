//! A node's instance id cannot be chosen.

use crate::lab::*;

#[test]
fn a_builder_drops_the_instance_id_that_it_is_given() {
    let id = fyrox::scene::base::SceneNodeId(fyrox::core::Uuid::from_u128(7));
    let node = PivotBuilder::new(BaseBuilder::new().with_instance_id(id)).build_node();
    assert_ne!(node.instance_id(), id);
}
