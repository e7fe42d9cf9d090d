//! Followers that chase one target, beside walkers that are given the same input and have no follower.

use crate::{common::median, lab::*};
use fyrox::{
    core::math::TriangleDefinition, scene::navmesh::NavigationalMeshBuilder,
    utils::navmesh::Navmesh,
};
use std::time::Instant;

/// 15 s, in which most of the followers get to the target.
pub const TICKS: usize = 900;
/// A chase plays the same each time. The least of a tick's times leaves out the machine's other work.
pub const REPEATS: usize = 3;

#[derive(Clone, Copy)]
pub struct Case {
    followers: usize,
    /// Cells of 1 m along each side of the navmesh.
    side: i32,
    is_reachable: bool,
}

pub const fn case(followers: usize, side: i32, is_reachable: bool) -> Case {
    Case {
        followers,
        side,
        is_reachable,
    }
}

pub const CASES: [(&str, Case); 4] = [
    ("chase/500 moving", case(500, 164, true)),
    ("chase/500 unreachable", case(500, 164, false)),
    ("chase/20 large mesh", case(20, 164, true)),
    ("chase/20 small mesh", case(20, 38, true)),
];

/// There is a pillar of 2 x 2 m in every 8 x 8 m.
fn is_open(x: i32, z: i32) -> bool {
    x.rem_euclid(8) < 6 || z.rem_euclid(8) < 6
}

/// The floor, and a shelf 5 m over its middle that nothing leads to.
fn navmesh(side: i32) -> Navmesh {
    let (half, row) = (side / 2, side as u32 + 1);
    let grid = |end: i32| (-half..end).flat_map(move |x| (-half..end).map(move |z| (x, z)));
    let mut vertices = Vec::from_iter(grid(half + 1).map(|(x, z)| v(x as f32, 0.0, z as f32)));
    let cell = |(x, z): (i32, i32)| {
        let a = (x + half) as u32 * row + (z + half) as u32;
        [[a, a + 1, a + row + 1], [a, a + row + 1, a + row]]
    };
    let mut triangles = Vec::from_iter(grid(half).filter(|(x, z)| is_open(*x, *z)).flat_map(cell));
    let a = vertices.len() as u32;
    vertices.extend(
        [(-9.0, -9.0), (-9.0, 15.0), (15.0, 15.0), (15.0, -9.0)].map(|(x, z)| v(x, 5.0, z)),
    );
    triangles.extend([[a, a + 1, a + 2], [a, a + 2, a + 3]]);
    Navmesh::new(
        triangles.into_iter().map(TriangleDefinition).collect(),
        vertices,
    )
}

pub struct Chase {
    pub lab: Lab,
    pub target: Handle<Node>,
    pub bodies: Vec<Handle<Node>>,
}

fn walker(lab: &mut Lab, feet: Vec3) -> Handle<Node> {
    lab.spawn(feet)
}

fn follower(lab: &mut Lab, feet: Vec3) -> Handle<Node> {
    let body = lab.spawn(feet);
    lab.graph()[body].add_script(PathFollower::default());
    body
}

impl Chase {
    /// `add` makes one of the crowd, with its feet at a point.
    pub fn new(case: Case, add: fn(&mut Lab, Vec3) -> Handle<Node>) -> Self {
        let mut lab = Lab::default();
        lab.block(v(-90.0, -1.0, -90.0), v(90.0, 0.0, 90.0));
        lab.block(v(-9.0, 4.8, -9.0), v(15.0, 5.0, 15.0));
        for (x, z) in (-11..10).flat_map(|x| (-11..10).map(move |z| (x, z))) {
            let low = v(8.0 * x as f32 + 6.0, 0.0, 8.0 * z as f32 + 6.0);
            lab.block(low, low + v(2.0, 2.5, 2.0));
        }
        let builder = NavigationalMeshBuilder::new(BaseBuilder::new());
        builder.with_navmesh(navmesh(case.side)).build(lab.graph());
        let target = lab.spawn(v(-5.0, if case.is_reachable { 0.0 } else { 5.0 }, -5.0));
        // The crowd would trap it otherwise.
        *lab.movement().shoves_characters = true;

        let columns = (case.followers as f32).sqrt().ceil() as usize;
        let spacing = if case.followers > 100 { 6 } else { 7 };
        let spawn = |index: usize| {
            let [x, z] = [index % columns, index / columns]
                .map(|at| spacing * (at as i32 - columns as i32 / 2));
            let x = if is_open(x, z) { x } else { x + 2 };
            add(&mut lab, v(x as f32 + 0.5, 0.0, z as f32 + 0.5))
        };
        let bodies = (0..case.followers).map(spawn).collect();
        lab.run_engine(10);
        Self {
            lab,
            target,
            bodies,
        }
    }

    /// Milliseconds. The target runs round a square of 16 m.
    pub fn time_tick(&mut self, tick: usize) -> f64 {
        let way = heading(90.0 * (tick / 240) as f32);
        self.lab
            .script::<SlopeMovement>(self.target)
            .set_move_direction(way);
        let start = Instant::now();
        self.lab.run_engine(1);
        start.elapsed().as_secs_f64() * 1000.0
    }
}

/// Times a chase from the tick in which the followers are given their target.
pub fn report(name: &str, case: Case) {
    let (mut ours, mut theirs) = (vec![f64::MAX; TICKS], vec![f64::MAX; TICKS]);
    for _ in 0..REPEATS {
        let (mut chase, mut twin) = (Chase::new(case, follower), Chase::new(case, walker));
        for body in &chase.bodies {
            chase.lab.script::<PathFollower>(*body).follow(chase.target);
        }
        for tick in 0..TICKS {
            ours[tick] = ours[tick].min(chase.time_tick(tick));
            for (body, walker) in chase.bodies.iter().zip(&twin.bodies) {
                let asked = chase.lab.script::<SlopeMovement>(*body).last_command();
                let movement = twin.lab.script::<SlopeMovement>(*walker);
                movement.set_command(asked);
                // Reading a command makes a character keep its history, so both sides do.
                movement.last_command();
            }
            theirs[tick] = theirs[tick].min(twin.time_tick(tick));
        }
        let mut pairs = chase.bodies.iter().zip(&twin.bodies);
        if !pairs.all(|(a, b)| (chase.lab.place_of(*a) - twin.lab.place_of(*b)).norm() < 0.01) {
            println!("{name}: the walkers have not kept to the followers' ways");
        }
    }
    let [mean, bare] = [&ours, &theirs].map(|times| times.iter().sum::<f64>() / TICKS as f64);
    let worst = ours.iter().copied().fold(0.0, f64::max);
    let (ratio, spike) = (mean / bare, worst / median(ours));
    let triangles = navmesh(case.side).triangles().len();
    println!("{name}, {triangles} triangles: {mean:.2} ms / no follower {bare:.2} ms = {ratio:.2}   1.5 or less for 500");
    println!("{name}: worst tick {worst:.2} ms / median = {spike:.2}   3 or less for 500");
}
