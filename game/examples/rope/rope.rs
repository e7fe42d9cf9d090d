//! Any thin upright collider that is tagged "rope" is climbed: towards it is up, and away from it is
//! down. Jump to leap off, or crouch to drop.

use super::playable::{add_box, add_clip, add_line, v, Vec3};
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};
use surefoot::{
    Cue, Handhold, Mode, ModeContext, ModeFlow, MovingPlatform, Placement, SlopeMovement,
    SweepShape, Timing,
};

const HANDS: f32 = 1.45; // Metres over the capsule's foot.
const REACH: f32 = 0.25; // Metres from the capsule's side.
const SPEED: f32 = 1.1; // Metres per second.
const FOLLOW_TIME: f32 = 0.08; // Seconds in which the body comes to its place.
const LEAP: f32 = 4.0; // Metres per second, both up and away, in a jump off the rope.

pub struct Rope;

/// The part of a rope that is nearest to the hands, with a horizontal normal.
fn rope_at_hands(character: &ModeContext) -> Option<Handhold> {
    let (up, ropes) = (
        character.up(),
        character.surroundings().only_tagged(Rope::NAME),
    );
    let hands = character.local_foot() + up * HANDS;
    let hit = ropes.nearest(SweepShape::ball(character.radius()), hands, REACH)?;
    let mut handhold = Handhold::from(hit);
    handhold.normal = (hit.normal - up * hit.normal.dot(&up)).try_normalize(0.1)?;
    Some(handhold)
}

impl Mode for Rope {
    const NAME: &'static str = "rope";
    const CAN_CROUCH: bool = false;
    /// Where the rope was caught, for the first step.
    type Data = Option<Handhold>;

    fn wants_to_start(&self, character: &ModeContext) -> Option<Self::Data> {
        let push = character.wanted_velocity().try_normalize(0.1)?;
        let rope = rope_at_hands(character)?;
        let may = character.can_hold() && !character.wants_to_crouch();
        (may && push.dot(&rope.normal) < -0.5).then_some(Some(rope))
    }

    fn step(&self, character: &mut ModeContext, found: &mut Self::Data) -> ModeFlow {
        if let Some(found) = found.take() {
            character.hold(found);
            character.take_jump_press();
        }
        // A knockback takes the hands off.
        let holds_on = character.handhold().is_some() && !character.wants_to_crouch();
        let Some(rope) = rope_at_hands(character).filter(|_| holds_on) else {
            return ModeFlow::End;
        };
        // The rope's body carries the character from here on, and velocities are relative to it.
        character.hold(rope);
        let (up, gap) = (character.up(), character.surroundings().contact_gap());
        if character.take_jump_press() {
            character.jump((rope.normal + up) * LEAP);
            return ModeFlow::End;
        }
        let climb = -character.move_direction().dot(&rope.normal) * SPEED;
        if climb < 0.0 && character.land(3.0 * gap) {
            return ModeFlow::End;
        }
        // At either end of the rope, this also keeps the hands from going past it.
        let place = rope.local_point + rope.normal * (character.radius() + 2.0 * gap) - up * HANDS;
        character.slide(up * climb + (place - character.local_foot()) / FOLLOW_TIME);
        character.face(-rope.normal);
        character.set_height(character.size().standing);
        let cue = Cue::new("Rope").timed(Timing::DistanceUp);
        character.show(cue.placed(Placement::Holding));
        ModeFlow::Continue
    }
}

/// Hand over hand. A hand pulls down in the first half of the clip, and reaches up in the second.
fn rope_pose(bone: &str, share: f32) -> Vec3 {
    let pulled = 1.0 - (2.0 * share - 1.0).abs();
    match bone {
        "arm" => v(-140.0 + 90.0 * pulled, -25.0, 0.0),
        "forearm" => v(-15.0 - 80.0 * pulled, 0.0, 0.0),
        "thigh" => v(-30.0 - 35.0 * pulled, -8.0, 0.0),
        "shin" => v(25.0 + 50.0 * pulled, 0.0, 0.0),
        _ => Vec3::zeros(),
    }
}

pub fn set_up(graph: &mut Graph, player: Handle<Node>) {
    add_box(graph, v(-12.0, -1.0, -9.0), v(12.0, 0.0, 12.0));
    let crane = add_box(graph, v(-0.5, 7.0, 2.5), v(0.5, 7.4, 3.5));
    add_line(graph, crane, v(0.0, -6.7, 0.0), Vec3::zeros(), Rope::NAME);
    let mut platform = MovingPlatform::default();
    *platform.travel = v(0.0, 0.0, 6.0);
    *platform.speed = 1.5;
    graph[crane].add_script(platform);
    add_clip(graph, player, "Rope", 0.5, rope_pose);
    if let Some(movement) = graph[player].try_get_script_mut::<SlopeMovement>() {
        // After loading a saved game, add it again.
        movement.add_mode(Rope);
    }
}
