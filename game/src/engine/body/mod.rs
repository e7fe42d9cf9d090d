//! A character's rigid body: taking it over, driving it and reading what physics did to it, and the
//! colliders, joints and other bodies that belong to it.

pub mod control;
pub mod feedback;
pub mod groups;
pub mod joint_index;
pub mod mass;
pub mod own_bodies;
pub mod physics;
pub mod row;
pub mod settings;
pub mod upright;
