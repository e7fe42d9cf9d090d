//! The levels, and the crowds on them.

use crate::lab::*;
use fyrox::resource::model::{ModelResource, ModelResourceExtension};
use fyrox::scene::{animation::AnimationPlayer, camera::CameraBuilder};
use std::time::{Duration, Instant};

pub const DT: f32 = 1.0 / 60.0;
/// Cells of 1 m along each side of the level.
const SIDE: i32 = 256;
/// Radians per second, which makes circles 8 m across.
const TURN_RATE: f32 = 1.0;

#[derive(Clone, Copy)]
pub enum Land {
    Level,
    Hills,
    /// Ridges with 18 x 25 cm stairs up and down, crossed by walls every 6 m.
    StairsAndWalls,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Gait {
    Circling,
    Standing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// A body with no script, moved by `set_lin_vel`.
    Bare,
    Scripted,
    /// The same with a `Traversal`.
    Traversing,
    Mannequin(Extras),
}

/// A mannequin's scripts, besides movement. Each has those of the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Extras {
    None,
    Capsule,
    Feet,
    /// A state machine plays the jog.
    Machine,
    Animator,
}

fn hill(x: f32, z: f32) -> Vec3 {
    v(
        x,
        2.0 * (x / 9.0).sin() * (z / 11.0).cos() + 0.4 * (x / 2.9 + z / 3.7).sin(),
        z,
    )
}

pub fn hills() -> impl Iterator<Item = [Vec3; 4]> {
    let along = || (-SIDE / 2..SIDE / 2).map(|cell| cell as f32);
    let cell = |x: f32, z: f32| {
        [
            hill(x, z),
            hill(x, z + 1.0),
            hill(x + 1.0, z + 1.0),
            hill(x + 1.0, z),
        ]
    };
    along().flat_map(move |x| along().map(move |z| cell(x, z)))
}

fn stairs_and_walls() -> impl Iterator<Item = [Vec3; 4]> {
    let height = |tread: i32| 0.18 * (tread.rem_euclid(16) - 8).abs().min(5) as f32;
    (-11..11).flat_map(move |bay| {
        let (west, east) = (bay as f32 * 6.0 + 1.0, bay as f32 * 6.0 + 7.0);
        let strip = move |(y0, z0), (y1, z1)| {
            [
                v(west, y0, z0),
                v(west, y1, z1),
                v(east, y1, z1),
                v(east, y0, z0),
            ]
        };
        let steps = (-260..260).flat_map(move |tread| {
            let (y, z) = (height(tread), tread as f32 * 0.25);
            [
                strip((y, z), (y, z + 0.25)),
                strip((y, z + 0.25), (height(tread + 1), z + 0.25)),
            ]
        });
        steps.chain([[
            v(west, -1.0, -65.0),
            v(west, 4.0, -65.0),
            v(west, 4.0, 65.0),
            v(west, -1.0, 65.0),
        ]])
    })
}

/// A square of characters, 3 m apart unless the level is too small for that.
pub fn places(count: usize) -> impl Iterator<Item = Vec3> {
    let columns = (count as f32).sqrt().ceil();
    let spacing = ((SIDE as f32 - 20.0) / columns).min(3.0);
    (0..count).map(move |index| {
        let [x, z] = [index as f32 % columns, (index as f32 / columns).floor()]
            .map(|at| (at - columns / 2.0) * spacing);
        hill(x, z) + Vec3::y() * 0.2
    })
}

pub fn direction_at(tick: usize) -> Vec3 {
    heading((tick as f32 * DT * TURN_RATE).to_degrees())
}

/// A rig and its jog: the 53-bone one where the third-party rigs are at hand.
pub fn mannequin(lab: &Lab) -> (ModelResource, &'static str) {
    match std::env::var_os("SUREFOOT_ASSETS") {
        Some(_) => (
            lab.load("AnimationLibrary_Godot_Standard.gltf"),
            "Jog_Fwd_Loop",
        ),
        None => (lab.load("mannequin.glb"), "run"),
    }
}

pub fn dress(lab: &mut Lab, (model, jog): &(ModelResource, &str), extras: Extras) {
    let (body, model) = (
        lab.body,
        model.instantiate(&mut lab.engine.scenes[lab.scene]),
    );
    lab.graph().link_nodes(model, body);
    let player = lab.find::<AnimationPlayer>();
    let clips = lab.graph()[player]
        .cast_mut::<AnimationPlayer>()
        .unwrap()
        .animations_mut();
    let unused = clips.pair_iter().filter(|(_, clip)| clip.name() != *jog);
    for clip in unused.map(|(handle, _)| handle).collect::<Vec<_>>() {
        clips.remove(clip).unwrap();
    }
    // Out of step with each other, as a real crowd is.
    for clip in clips.iter_mut() {
        clip.set_time_position(body.index() as f32 * 0.013);
    }
    if extras >= Extras::Capsule {
        lab.graph()[body].add_script(DynamicCapsule::default());
    }
    if extras >= Extras::Feet {
        lab.place_feet();
    }
    if extras >= Extras::Machine {
        add_machine(lab, model, jog);
    }
    if extras >= Extras::Animator {
        let mut animator = CharacterAnimator::default();
        let names = &mut animator.parameters;
        let unused = [
            &mut names.grounded,
            &mut names.moving,
            &mut names.speed,
            &mut names.vertical_speed,
            &mut names.crouching,
            &mut names.landed,
            &mut names.jump_start,
        ];
        unused.into_iter().for_each(|name| name.clear());
        // Faster than the crowd goes, so that every stride is warped.
        let (clip, speed) = (jog.to_string(), 5.9);
        animator.clip_speeds.push(ClipSpeed { clip, speed });
        lab.graph()[body].add_script(animator);
    }
}

pub struct Crowd {
    lab: Lab,
    model: Option<(ModelResource, &'static str)>,
    bodies: Vec<Handle<Node>>,
    gait: Gait,
    subject: Subject,
    ticks: usize,
}

impl Crowd {
    /// One crowd for each subject. They are filled by turns: a crowd that has the heap to itself
    /// first is laid out better, and runs some 4% faster for it.
    pub fn for_each_of(subjects: &[Subject], land: Land, gait: Gait, count: usize) -> Vec<Self> {
        let empty = |subject: &Subject| {
            let mut lab = Lab::default();
            match land {
                Land::Level => lab.block(v(-128.0, -1.0, -128.0), v(128.0, 0.0, 128.0)),
                Land::Hills => _ = lab.mesh(hills()),
                Land::StairsAndWalls => _ = lab.mesh(stairs_and_walls()),
            }
            // Where a player's would be, in the middle of the crowd.
            CameraBuilder::new(at(Vec3::y() * 3.0)).build(lab.graph());
            Self {
                model: matches!(subject, Subject::Mannequin(_)).then(|| mannequin(&lab)),
                lab,
                bodies: Vec::new(),
                gait,
                subject: *subject,
                ticks: 0,
            }
        };
        let mut crowds: Vec<_> = subjects.iter().map(empty).collect();
        for place in places(count) {
            let place = match land {
                Land::Level => v(place.x, 0.2, place.z),
                Land::Hills => place,
                Land::StairsAndWalls => v(place.x, 1.0, place.z),
            };
            crowds.iter_mut().for_each(|crowd| crowd.add(place));
        }
        crowds
    }

    fn add(&mut self, place: Vec3) {
        let lab = &mut self.lab;
        let body = lab.spawn(place);
        self.bodies.push(body);
        match (self.subject, &self.model) {
            (Subject::Mannequin(extras), Some(model)) => dress(lab, model, extras),
            (Subject::Traversing, _) => lab.graph()[body].add_script(Traversal::default()),
            (Subject::Bare, _) => {
                lab.graph()[body].remove_all_scripts();
                lab.rigid_body(body).lock_rotations(true);
                lab.rigid_body(body).set_can_sleep(false);
            }
            _ => {}
        }
    }

    pub fn tick(&mut self) {
        self.ticks += 1;
        let way = direction_at(self.ticks);
        for &body in self.bodies.iter().filter(|_| self.gait == Gait::Circling) {
            if self.subject == Subject::Bare {
                let body = self.lab.rigid_body(body);
                body.set_lin_vel(way * SPEED + Vec3::y() * body.lin_vel().y);
            } else {
                self.lab
                    .script::<SlopeMovement>(body)
                    .set_move_direction(way);
            }
        }
        step(&mut self.lab.engine, DT);
    }
}

/// A floor and a freshly loaded mannequin, whose vertices the first copy will scan.
pub struct Spawner {
    lab: Lab,
    model: (ModelResource, &'static str),
    extras: Extras,
}

impl Spawner {
    pub fn new(extras: Extras) -> Self {
        let mut lab = Lab::default();
        lab.floor();
        let model = mannequin(&lab);
        Self { lab, model, extras }
    }

    /// The time to make `count` copies, one by one, and run the first three ticks of each.
    pub fn time(&mut self, count: u64) -> Duration {
        let spawn = |_| {
            let start = Instant::now();
            let body = self.lab.spawn(Vec3::zeros());
            dress(&mut self.lab, &self.model, self.extras);
            self.lab.run_engine(3);
            let time = start.elapsed();
            self.lab.graph().remove_node(body);
            time
        };
        (0..count).map(spawn).sum()
    }
}
