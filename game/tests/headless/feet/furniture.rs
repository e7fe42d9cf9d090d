//! Feet beside what is too high for the body to step onto.

use crate::lab::*;

/// Metres from the origin to the seat's front.
const FRONT: f32 = 1.2;

#[derive(Clone, Copy, Debug)]
struct Seat {
    top: f32,
    thickness: f32,
    made: Made,
}

/// The height of each sole in each tick, as the actor walks into a seat, keeps on, and then stands.
fn sole_heights(actor: &Actor, seat: Seat, way: f32) -> Vec<f32> {
    let mut lab = Lab::default();
    lab.floor();
    lab.setting.made = seat.made;
    lab.block(
        v(-9.0, seat.top - seat.thickness, FRONT),
        v(9.0, seat.top, FRONT + 0.5),
    );
    let (clip, speed) = actor.gaits[0];
    actor.enter(&mut lab, Vec3::zeros(), clip);
    lab.place_feet();
    // A fitted capsule has more room over a seat than at a wall, and the two paths would differ.
    lab.remove_script::<DynamicCapsule>();
    *lab.movement().move_speed = speed;
    lab.steer(heading(way));
    let mut heights = Vec::new();
    for tick in 0..70 {
        if tick == 50 {
            lab.steer(Vec3::zeros());
            lab.play_clip(actor.standing[0]);
        }
        lab.run_unchecked(3);
        let soles = actor.soles(&lab);
        heights.extend(soles.iter().map(|sole| extent(sole, Vec3::y()).0));
    }
    expect("the body's height", lab.position().y, ..0.05);
    expect("the way left to the seat", FRONT - lab.position().z, ..0.45);
    heights
}

fn keeps_its_feet_off_seats(actor: &Actor) {
    let mut failures = Vec::new();
    for (top, thickness, made, way) in [
        (0.41, 0.04, Made::Boxes, 0.0),
        (0.43, 0.04, Made::Mesh, 0.0),
        (0.45, 0.04, Made::Boxes, 0.0),
        (0.45, 0.25, Made::Mesh, 30.0),
        (0.42, 0.42, Made::Boxes, 30.0),
        (0.43, 0.43, Made::Mesh, 0.0),
        (0.55, 0.04, Made::Boxes, 0.0),
    ] {
        let seat = Seat {
            top,
            thickness,
            made,
        };
        // A foot that has been left behind takes a step to catch up, as it does at a wall.
        let wall = Seat {
            top: 3.0,
            thickness: 3.0,
            made,
        };
        let [at_seat, at_wall] = [seat, wall].map(|block| sole_heights(actor, block, way));
        let raised = at_seat.iter().zip(at_wall).map(|(a, b)| a - b);
        let raised = raised.fold(0.0, f32::max);
        println!("{seat:?} at {way}°: raised by {raised:.3} m");
        failures.extend((raised > 0.01).then_some((seat, raised)));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn no_foot_goes_onto_a_seat() {
    keeps_its_feet_off_seats(&OWN);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn nor_does_a_foot_that_reaches_out_of_the_capsule() {
    keeps_its_feet_off_seats(&REALISTIC);
}
