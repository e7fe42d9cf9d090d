//! One rig's clips on another.

use crate::engine::clips::{HumanoidRig, NotHumanoid};
use fyrox::{
    core::pool::Handle,
    scene::{animation::Animation, graph::Graph, node::Node},
};

/// A copy of `clip`, which moves the model at `from`, that moves the one at `to` in the same way.
///
/// Each is a graph and the model's root in it, and they may be the same graph. Bones are matched by
/// the skeletons' shapes, so their names, axes, rest poses and proportions may all differ. Fingers
/// get a relaxed pose, and tails, capes and faces stay at rest. It takes some milliseconds for each
/// second of the clip, so call it while loading.
///
/// ```
/// use fyrox::{core::pool::Handle, scene::{animation::AnimationPlayer, graph::Graph, node::Node}};
///
/// fn lend_roll(library: &Graph, clips: &AnimationPlayer, graph: &Graph, knight: Handle<Node>) {
///     if let Some((_, roll)) = clips.animations().find_by_name_ref("Roll") {
///         let roll = surefoot::retarget(roll, (library, library.get_root()), (graph, knight));
///         // Add it to the knight's animation player.
///     }
/// }
/// ```
pub fn retarget(
    clip: &Animation,
    from: (&Graph, Handle<Node>),
    to: (&Graph, Handle<Node>),
) -> Result<Animation, NotHumanoid> {
    let source = HumanoidRig::of(from.0, from.1)?;
    let target = HumanoidRig::of(to.0, to.1)?;
    let mut clip = target.adopt(&source, clip, 1.0, 1.0);
    target.complete(to.0, &mut clip);
    Ok(clip)
}
