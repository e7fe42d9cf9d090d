//! Poses that roll, swim and die in rooms with little space and thin walls.

use crate::lab::*;
use fyrox::core::rand::{rngs::StdRng, seq::SliceRandom, Rng, SeedableRng};

/// Metres.
const WALL: f32 = 0.02;
/// Metres that making room for a pose may move the body in a tick, on top of its own speed.
const NUDGE: f32 = 0.35;

/// A room 1 to 3 m across, with steps in one corner and a shelf on one wall. Returns half its size.
fn room(lab: &mut Lab, random: &mut StdRng) -> Vec3 {
    let mut between = |low: f32, high: f32| random.gen_range(low..high);
    let half = v(between(0.5, 1.5), between(2.2, 3.0), between(0.5, 1.5));
    let (low, high) = (v(-half.x, 0.0, -half.z), half);
    let mut blocks = Vec::new();
    for axis in 0..3 {
        for side in [low[axis] - WALL, high[axis]] {
            let (mut from, mut to) = (low.add_scalar(-WALL), high.add_scalar(WALL));
            (from[axis], to[axis]) = (side, side + WALL);
            blocks.push(Block::between(from, to));
        }
    }
    let (rise, first) = (between(0.08, 0.28), between(0.45, 0.9));
    for step in [0.0, 1.0, 2.0] {
        let from = v(first + 0.28 * step, 0.0, -half.z);
        blocks.push(Block::between(
            from,
            v(from.x + 2.0, rise * (step + 1.0), half.z),
        ));
    }
    let shelf = v(-half.x, between(0.4, 1.6), between(0.45, 0.9));
    blocks.push(Block::between(shelf, v(half.x, shelf.y + WALL, 2.0)));
    lab.blocks(&blocks);
    half
}

/// `dress` gives the character a rig, and returns what changes its pose at random.
fn thrash<P: FnMut(&mut Lab, &mut StdRng)>(seed: u64, dress: impl FnOnce(&mut Lab) -> P) {
    let random = &mut StdRng::seed_from_u64(seed);
    let mut lab = Lab::new(Setting {
        made: Made::SOLID[seed as usize % 2],
        hertz: [60.0, 60.0, 30.0][seed as usize % 3],
        ..Default::default()
    });
    let half = room(&mut lab, random);
    let body = lab.spawn(Vec3::zeros());
    lab.graph()[body].add_script(DynamicCapsule::default());
    if seed.is_multiple_of(5) {
        // The two scripts work in either order.
        lab.graph()[body].remove_script(0);
        lab.graph()[body].add_script(SlopeMovement::default());
    }
    let mut change_pose = dress(&mut lab);
    lab.run(0.2);
    for _ in 0..12 {
        change_pose(&mut lab, random);
        if random.gen_bool(0.2) {
            lab.movement().jump();
        }
        let way = heading(random.gen_range(0.0..360.0)) * f32::from(random.gen_bool(0.7));
        // Every tick checks that the capsule is in no solid.
        let leg = lab.walk(way, random.gen_range(0.2..0.9));
        for (step, sample) in leg.steps().zip(&leg.samples) {
            expect(
                &format!("the move to {sample:?}"),
                step.xz().norm(),
                ..SPEED * leg.dt + NUDGE,
            );
            expect(&format!("the rise to {sample:?}"), step.y, ..0.6);
        }
        let (a, b, _) = lab.capsule_shape();
        let middle = lab.position() + (a + b) / 2.0;
        assert!(
            middle.abs() < half && middle.y > 0.0,
            "out of the room at {middle:?}"
        );
    }
}

#[test]
fn a_random_rig_of_joints_never_enters_the_walls() {
    for_each_seed(60, &[], |seed| {
        thrash(seed, |lab| {
            let rig = Rig::under(lab, lab.body, Vec3::zeros());
            move |lab: &mut Lab, random: &mut StdRng| match random.gen_range(0..5) {
                0 | 1 => lab.lay_down(&rig),
                2 => lab.graph()[rig.root].set_local_transform(Default::default()),
                3 => lab.tuck(&rig, random.gen_range(0.0..0.5)),
                _ => {
                    let lean = heading(random.gen_range(0.0..360.0)) * random.gen_range(0.0..1.6);
                    lab.graph()[rig.root].set_rotation(UnitQuaternion::new(lean));
                }
            }
        })
    });
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn random_clips_of_real_rigs_never_enter_the_walls() {
    let rigs: [(&str, f32, &[&str]); 3] = [
        (
            MANNEQUIN,
            1.0,
            &[
                "Idle_Loop",
                "Roll",
                "Swim_Fwd_Loop",
                "Death01",
                "Crouch_Fwd_Loop",
            ],
        ),
        (
            "RobotExpressive.glb",
            0.4,
            &["Idle", "Death", "Running", "Jump", "Dance", "Sitting"],
        ),
        (
            "Knight.glb",
            0.75,
            &["Idle", "Death_A", "Death_B", "Lie_Idle", "Dodge_Forward"],
        ),
    ];
    let models = rigs.map(|(file, ..)| Lab::default().load(file));
    for_each_seed(18, &[], |seed| {
        let index = seed as usize / 6 % 3;
        let (_, scale, clips) = rigs[index];
        thrash(seed, |lab| {
            lab.wear_model(&models[index], scale);
            lab.play_clip(clips[0]);
            |lab: &mut Lab, random: &mut StdRng| lab.play_clip(clips.choose(random).unwrap())
        })
    });
}
