//! Following the navmesh.

mod chasing;
mod drops;
mod navmeshes;
mod obstacles;
mod orders;
mod routes;
mod shoving;
mod swerving;

use crate::lab::*;
use fyrox::{
    core::{
        math::TriangleDefinition,
        rand::{rngs::StdRng, Rng, SeedableRng},
    },
    scene::navmesh::{NavigationalMesh, NavigationalMeshBuilder},
    utils::{
        astar::PathKind,
        navmesh::{Navmesh, NavmeshAgent},
    },
};
use surefoot::checks::{check, FaultKind};

/// Cells of 1 m along each side of a maze, whose corner is at the origin.
const SIDE: u32 = 24;

fn navmesh_of(is_open: impl Fn(u32, u32) -> bool, height: f32) -> Navmesh {
    let cells = (0..SIDE).flat_map(|x| (0..SIDE).map(move |z| (x, z)));
    let triangles = cells.filter(|(x, z)| is_open(*x, *z)).flat_map(|(x, z)| {
        let a = x * (SIDE + 1) + z;
        [[a, a + 1, a + SIDE + 2], [a, a + SIDE + 2, a + SIDE + 1]].map(TriangleDefinition)
    });
    let corners = (0..=SIDE).flat_map(|x| (0..=SIDE).map(move |z| v(x as f32, height, z as f32)));
    Navmesh::new(triangles.collect(), corners.collect())
}

fn add_navmesh(lab: &mut Lab, navmesh: Navmesh) -> Handle<Node> {
    let builder = NavigationalMeshBuilder::new(BaseBuilder::new()).with_navmesh(navmesh);
    builder.build(lab.graph()).to_base()
}

/// A floor with a wall on each cell that is not open, and a navmesh over the rest.
fn maze(is_open: impl Fn(u32, u32) -> bool) -> Lab {
    let mut lab = Lab::default();
    lab.floor();
    for (x, z) in (0..SIDE).flat_map(|x| (0..SIDE).map(move |z| (x, z))) {
        if !is_open(x, z) {
            let low = v(x as f32, 0.0, z as f32);
            lab.block(low, low + v(1.0, 2.5, 1.0));
        }
    }
    add_navmesh(&mut lab, navmesh_of(is_open, 0.0));
    lab
}

/// A wall across x = 10, but for a gap at its far end.
fn has_detour(x: u32, z: u32) -> bool {
    x != 10 || z >= 22
}

fn add_follower(lab: &mut Lab, feet: Vec3) -> Handle<Node> {
    let body = lab.spawn(feet);
    lab.graph()[body].add_script(PathFollower::default());
    body
}

fn follower(lab: &mut Lab) -> &mut PathFollower {
    lab.script(lab.body)
}

/// Runs until it is no longer walking and has come to rest. Returns how that ended, and the seconds.
fn finish(lab: &mut Lab) -> (PathStatus, f32) {
    let mut time = 0.0;
    while time == 0.0 || follower(lab).status() == PathStatus::Walking {
        time += lab.run(0.05).samples.len() as f32 / 60.0;
        assert!(time < 60.0, "still walking at {:?}", lab.position());
    }
    lab.run(0.2);
    (follower(lab).status(), time)
}

fn distance_to(lab: &Lab, point: Vec3) -> f32 {
    (lab.position() - point).xz().norm()
}

const HERTZ: [f32; 3] = [30.0, 60.0, 144.0];

/// As [`maze`], at this many ticks a second.
fn maze_at(hertz: f32, is_open: impl Fn(u32, u32) -> bool) -> Lab {
    let mut lab = maze(is_open);
    lab.setting.hertz = hertz;
    lab
}

fn status_of(lab: &mut Lab, body: Handle<Node>) -> PathStatus {
    lab.script::<PathFollower>(body).status()
}

/// The seconds until all have arrived. `watch` is called after each tick.
#[track_caller]
fn time_to_arrive(
    lab: &mut Lab,
    bodies: &[Handle<Node>],
    limit: f32,
    mut watch: impl FnMut(&mut Lab),
) -> f32 {
    let mut time = 0.0;
    loop {
        lab.tick();
        watch(lab);
        time += 1.0 / lab.setting.hertz;
        let mut all = bodies.iter().copied();
        let Some(late) = all.find(|body| status_of(lab, *body) != PathStatus::Arrived) else {
            return time;
        };
        let status = status_of(lab, late);
        assert!(
            time < limit,
            "one is {status:?} at {:?}, at {} Hz",
            lab.place_of(late),
            lab.setting.hertz
        );
    }
}

/// The same for the watched character, which is sent to `goal`.
#[track_caller]
fn time_to_reach(lab: &mut Lab, goal: Vec3, limit: f32) -> f32 {
    follower(lab).go_to(goal);
    time_to_arrive(lab, &[lab.body], limit, |_| {})
}
