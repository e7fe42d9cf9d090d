//! All that reads the scene for a character or changes its body.
//!
//! `scene` holds what the scripts of one scene share, `nodes` answers questions about the graph, and
//! `saved` wraps a script's running state for a saved game. Each folder says what is in it.

mod body;
mod checks;
pub mod clips;
mod late_updates;
pub mod nodes;
mod quirks;
pub mod ragdoll;
pub mod rig;
mod saved;
mod scene;
mod world;

use body::physics::body_of;
pub use body::{
    control::{BodyControl, Drive},
    feedback::Feedback,
    groups::{
        authored as authored_solver_groups, authored_collision as authored_collision_groups,
        blocks, set_colliders_hidden,
    },
    joint_index::RagdollState,
    mass::make_weightless,
    physics::{
        apply_push, falling_acceleration, is_dynamic, is_simulated, neighbours, step_length,
        step_time, BodyMotion,
    },
    row,
    settings::BodySettings,
    upright::{head_axis, standing_up, up},
};
pub use checks::{
    fault::{Fault, FaultKind},
    find,
    ranges::{in_range, in_range_quietly, KnownGood},
    report::{Named, Reported, Reporter},
    text::brief,
};
pub use late_updates::{PoseStage, Slot};
pub use quirks::{
    added_scripts::inherit_settings,
    half_turns::{cure as cure_rotation, misreading, readable},
    instance_ids::set_instance_id,
    pause_detection::is_paused,
    queued_forces::shift_push,
    silent_projection::edit_projection,
    small_moves::put_back,
    stale_contacts::renew_collider,
    unreported_mass::mass_of,
    unseen_bodies::BLIND_TICKS,
};
pub use saved::Saved;
pub use scene::SceneState;
use world::colliders;
pub use world::{
    colliders::{collider_pose, colliders_at},
    directory::{Directory, SavedNavmeshes},
    materials::{find_material, material_of},
    motion_tracker::MotionTracker,
    nearby::{Nearby, Time},
    neighbours::Stance,
    signature::Signature,
    triangles,
    zones::{sensors, volumes, Contents, Filling, Pool, Props, Pull, Volume, Zones},
};
