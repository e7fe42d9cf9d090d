//! Any thin collider whose `Surface` is tagged "zip line" is ridden downhill. Jump or crouch to get off.

use fyrox::core::algebra::Vector3;
use serde::{Deserialize, Serialize};
use surefoot::{Cue, Handhold, Mode, ModeContext, ModeFlow, ModeHit, Placement, SweepShape};

type Vec3 = Vector3<f32>;

const HANDS: f32 = 1.75; // Metres over the capsule's foot.
const REACH: f32 = 0.5; // Metres from the hands.
const DRAG: f32 = 0.2; // The share of the speed that is lost in a second.
const CATCH_UP: f32 = 3.0; // Metres per second at which the body swings in under the line.
const LEAP: f32 = 3.0; // Metres per second upwards in a jump off it.

/// The mode. It shows the character's clip "Zip".
pub struct ZipLine;

#[derive(Default, Serialize, Deserialize)]
pub struct Ride {
    /// Where the line was caught, for the first step.
    found: Option<Handhold>,
    /// Metres per second downhill.
    speed: f32,
}

fn line_near(character: &ModeContext, point: Vec3, reach: f32) -> Option<ModeHit> {
    let lines = character.surroundings().only_tagged(ZipLine::NAME);
    lines.nearest(SweepShape::ball(0.0), point, reach)
}

/// The lower a point is, the further downhill the line is nearest to it. `None` at the line's end.
fn downhill(character: &ModeContext, held: Vec3) -> Option<Vec3> {
    let nearest = |depth: f32| line_near(character, held - character.up() * depth, 2.0 * depth);
    (nearest(2.0)?.local_point - nearest(1.0)?.local_point).try_normalize(0.01)
}

impl Mode for ZipLine {
    const NAME: &'static str = "zip line";
    const CAN_CROUCH: bool = false;
    type Data = Ride;

    fn wants_to_start(&self, character: &ModeContext) -> Option<Ride> {
        if character.is_grounded() || !character.can_hold() || character.wants_to_crouch() {
            return None;
        }
        let hands = character.local_foot() + character.up() * HANDS;
        let line = line_near(character, hands, REACH)?;
        let way = downhill(character, line.local_point)?;
        Some(Ride {
            found: Some(line.into()),
            speed: character.velocity().dot(&way).max(0.0),
        })
    }

    fn step(&self, character: &mut ModeContext, ride: &mut Ride) -> ModeFlow {
        if let Some(found) = ride.found.take() {
            character.hold(found);
            character.take_jump_press();
        }
        let (up, dt) = (character.up(), character.dt());
        let held = character.handhold().map(|it| it.local_point);
        let Some((held, way)) = held.and_then(|held| Some((held, downhill(character, held)?)))
        else {
            return ModeFlow::End;
        };
        if character.take_jump_press() {
            character.jump(way * ride.speed + up * LEAP);
            return ModeFlow::End;
        }
        ride.speed += (-way.dot(&up) * character.gravity() - DRAG * ride.speed) * dt;
        let next = line_near(character, held + way * ride.speed * dt, REACH);
        let holds_on = !character.wants_to_crouch() && next.is_some_and(|it| character.hold(it));
        let missing = held - up * HANDS - character.local_foot();
        let velocity = way * ride.speed + (missing * 10.0).cap_magnitude(CATCH_UP);
        if !holds_on || character.slide(velocity).is_some() {
            return ModeFlow::End;
        }
        character.face(way);
        character.set_height(character.size().standing);
        character.show(Cue::new("Zip").placed(Placement::Holding));
        ModeFlow::Continue
    }
}
