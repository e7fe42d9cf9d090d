//! A crowd that falls at once, beside the same ragdolls with no script.

use crate::{
    common::median,
    lab::*,
    scenes::{dress, mannequin, places, Extras, DT},
};
use fyrox::scene::{
    joint::Joint,
    ragdoll::{Limb, RagdollBuilder},
};
use std::time::{Duration, Instant};

/// The ticks of one fall, from the blow until most lie still.
const TICKS: usize = 120;

pub struct Falls {
    lab: Lab,
    bodies: Vec<(Handle<Node>, Vec3)>,
    /// Milliseconds a tick in each fall so far: with the scripts, with the engine's `Ragdoll` to pose
    /// the bones, and with bodies that pose nothing.
    times: Vec<[f64; 3]>,
    /// Milliseconds of the tick in which the ragdolls are made.
    first_ticks: Vec<f64>,
}

impl Falls {
    pub fn new(count: usize) -> Self {
        let mut lab = Lab::default();
        lab.block(v(-128.0, -1.0, -128.0), v(128.0, 0.0, 128.0));
        let model = mannequin(&lab);
        let add = |place: Vec3| {
            let place = v(place.x, 0.0, place.z);
            let body = lab.spawn(place);
            dress(&mut lab, &model, Extras::Animator);
            lab.graph()[body].add_script(Knockdown::default());
            (body, place)
        };
        Self {
            bodies: places(count).map(add).collect(),
            lab,
            times: Vec::new(),
            first_ticks: Vec::new(),
        }
    }

    /// Times one fall. The others are copies of its first tick, and the three take turns.
    pub fn time(&mut self) -> Duration {
        for &(body, place) in &self.bodies {
            self.lab.script::<Knockdown>(body).reset();
            self.lab.script::<SlopeMovement>(body).teleport(place);
        }
        self.lab.run_engine(30);
        for (index, &(body, _)) in self.bodies.iter().enumerate() {
            let blow = heading(index as f32 * 47.0) * 2.5;
            self.lab.script::<Knockdown>(body).fall(blow);
        }
        let timed = |lab: &mut Lab| {
            let start = Instant::now();
            step(&mut lab.engine, DT);
            start.elapsed()
        };
        let mut times = [timed(&mut self.lab), Duration::ZERO, Duration::ZERO];
        self.first_ticks.push(times[0].as_secs_f64() * 1000.0);
        let [mut posed, mut bare] =
            [true, false].map(|poses_bones| self.without_scripts(poses_bones));
        for _ in 0..TICKS / 10 {
            for (time, lab) in times.iter_mut().zip([&mut self.lab, &mut posed, &mut bare]) {
                *time += (0..10).map(|_| timed(lab)).sum();
            }
        }
        self.times
            .push(times.map(|time| time.as_secs_f64() * 1000.0 / TICKS as f64));
        times[0]
    }

    fn without_scripts(&mut self, poses_bones: bool) -> Lab {
        // The scripts of this clone never run.
        let (scene, _) = self.lab.engine.scenes[self.lab.scene].clone_one_to_one();
        let mut lab = self.lab.holding(scene);
        for node in lab.graph().linear_iter_mut() {
            // The engine copies a joint without its motor.
            if let Some(joint) = node.cast_mut::<Joint>() {
                joint.set_motor_params(joint.motor_params().clone());
            }
        }
        for &(body, _) in &self.bodies {
            let limbs: Vec<_> = self.lab.script::<Knockdown>(body).limbs().collect();
            for &limb in &limbs {
                lab.rigid_body(limb).set_gravity_scale(1.0);
            }
            if poses_bones {
                add_ragdoll(&mut lab, body, &limbs);
            }
        }
        lab
    }

    pub fn print_ratio(&self, target: &str) {
        let of = |value: &dyn Fn(&[f64; 3]) -> f64| median(self.times.iter().map(value).collect());
        println!(
            "falling/50 first tick {:.1} ms",
            median(self.first_ticks.clone())
        );
        for (name, index, target) in [
            ("no script", 1, target),
            ("no script, no bones posed", 2, ""),
        ] {
            let (ours, theirs, ratio) = (
                of(&|it| it[0]),
                of(&|it| it[index]),
                of(&|it| it[0] / it[index]),
            );
            println!("falling/50 {ours:.2} ms / falling/50 {name} {theirs:.2} ms = {ratio:.2}   {target}");
        }
    }
}

/// Has each limb pose the bone that is nearest to it. Only the cost counts.
fn add_ragdoll(lab: &mut Lab, body: Handle<Node>, limbs: &[Handle<Node>]) {
    let hips = find_bone(lab.graph(), body, HumanoidBone::Hips).expect("a humanoid");
    let mut bones: Vec<_> = lab.graph().traverse_handle_iter(hips).collect();
    let mut limb = |limb: &Handle<Node>| {
        let distance =
            |bone: &Handle<Node>| (lab.world_place(*bone) - lab.world_place(*limb)).norm();
        bones.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        Limb {
            bone: bones.pop().expect("a bone"),
            physical_bone: limb.transmute(),
            children: Vec::new(),
        }
    };
    let root = Limb {
        children: limbs[1..].iter().map(&mut limb).collect(),
        bone: hips,
        physical_bone: limbs[0].transmute(),
    };
    RagdollBuilder::new(BaseBuilder::new())
        .with_root_limb(root)
        .build(lab.graph());
}
