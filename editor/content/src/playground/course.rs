//! The course, which goes round the yard so that all of it is seen from the start.
//!
//! ```text
//!   5 - lift - pool - 4 - turntable - ice - 3
//!   |                                       belt
//!   zip line                                gaps
//!   |                 1 - vault ... ladder - 2
//!   6                 tunnel
//!   enemies           ramps
//!   finish            start
//! ```

use super::{
    builder::LevelBuilder,
    lane::{Lane, ACROSS, HALF_WIDTH},
    palette::*,
    yard::{FRONT, TERRACE},
};
use crate::{shapes::Shape, v, Vec3};
use executor::{tags, ZipLine};
use fyrox::{
    core::color::Color,
    graph::SceneGraph,
    scene::{collider::ColliderShape, mesh::RenderPath, rigidbody::RigidBodyType},
};
use std::f32::consts::PI;
use surefoot::{Mode, Water};

/// Metres from the middle of the arena to its side.
const ARENA: f32 = 7.0;

/// Returns the places at which the enemies wait.
pub fn build(builder: &mut LevelBuilder) -> Vec<Vec3> {
    let lane = &mut Lane::new(builder, v(0.0, TERRACE, FRONT), Vec3::z());
    tunnel(lane);
    lane.corner(1, -Vec3::x());
    hurdles(lane);
    walls(lane);
    lane.corner(2, Vec3::z());
    gaps(lane);
    belt(lane);
    lane.corner(3, Vec3::x());
    ice(lane);
    turntable(lane);
    pool(lane);
    lift(lane);
    lane.corner(5, -Vec3::z());
    zip_line(lane);
    let posts = arena(lane);
    finish(lane);
    posts
}

/// A roof of thin bars with open sides, so that the camera stays outside and looks in.
fn tunnel(lane: &mut Lane) {
    const HEADROOM: f32 = 1.45;
    const SIDE: f32 = 1.3;
    const RIB: f32 = 0.03;
    const START: f32 = 6.0;
    const LENGTH: f32 = 5.0;
    /// After the first. They are too close together to stand up between.
    const BARS: usize = 10;
    lane.builder.group("Tunnel");
    let reach = lane.corners(-4.0..4.0, 0.0..4.0, 1.0..13.5);
    lane.builder
        .zone("Capsule on show", tags::SHOW_CAPSULE, reach[0], reach);
    lane.block(
        "Bridge",
        -SIDE - RIB..SIDE + RIB,
        -1.0..0.0,
        4.0..14.0,
        SLATE,
    );
    lane.arrows(&[1.0, 3.0, 5.0, 12.5]);
    lane.signpost(
        v(0.0, 2.7, START),
        0.0,
        &["Crouch (C)", "The capsule fits the pose"],
    );
    for index in 0..=BARS {
        let z = START + LENGTH * index as f32 / BARS as f32;
        let (across, along) = (-SIDE - RIB..SIDE + RIB, z - RIB / 2.0..z + RIB / 2.0);
        let bar = lane.block("Tunnel bar", across, HEADROOM..HEADROOM + RIB, along, DARK);
        lane.builder.set_surface(bar, |it| *it.no_mantling = true);
        // A static roof would bring the camera in. It passes through a thin prop, here one that is locked in place.
        lane.builder.set_moving(bar, RigidBodyType::Dynamic, 1000.0);
        let bar = lane.builder.graph[bar].as_rigid_body_mut();
        bar.lock_translation(true);
        bar.lock_rotations(true);
    }
    // The frame is only drawn, since the camera would not pass through it. Kerbs keep the player in.
    let mut frame = Shape::default();
    for x in [-1.0, 1.0].map(|side| side * (SIDE + RIB / 2.0)) {
        for z in [START, START + LENGTH] {
            let half = v(RIB, HEADROOM, RIB) / 2.0;
            lane.add_box(&mut frame, v(x, half.y, z), half);
        }
        let top = v(x, HEADROOM + RIB / 2.0, START + LENGTH / 2.0);
        lane.add_box(&mut frame, top, v(RIB, RIB, LENGTH) / 2.0);
        let across = x - 2.0 * RIB..x + 2.0 * RIB;
        lane.block("Kerb", across, 0.0..0.35, START..START + LENGTH, CLIMB);
    }
    lane.builder.mesh("Tunnel frame", frame, DARK, true);
    lane.advance(0.0, 14.0);
}

fn hurdles(lane: &mut Lane) {
    lane.builder.group("Hurdles");
    lane.floor(0.0..22.0);
    lane.arrows(&[2.0, 8.0, 10.0, 12.0, 19.0]);
    lane.block("Wall to vault", ACROSS, 0.0..1.1, 5.0..5.4, CLIMB);
    lane.banner(5.2, &["Vault", "Run and Jump (Space)"]);
    let bar = lane.block("Bar to slide under", ACROSS, 0.95..1.3, 15.0..15.15, CLIMB);
    lane.builder.set_surface(bar, |it| *it.no_mantling = true);
    lane.banner(15.0, &["Slide", "Sprint (Shift), then Crouch (C)"]);
    lane.advance(0.0, 22.0);
}

fn walls(lane: &mut Lane) {
    const DEPTH: f32 = 5.0;
    lane.builder.group("Walls");
    let mut base = -1.0;
    for (name, height, sign) in [
        (
            "Ledge to mantle",
            2.0,
            ["Mantle", "Jump (Space) at the wall"],
        ),
        (
            "Ledge to hang from",
            2.9,
            ["Hang", "Jump (Space), then forward (W)"],
        ),
    ] {
        lane.block(name, ACROSS, base..height - 0.25, 0.0..DEPTH, STONE);
        lane.block("Edge", ACROSS, height - 0.25..height, 0.0..DEPTH, CLIMB);
        lane.sign(v(0.0, height - 1.7, 0.0), &sign);
        lane.advance(height, DEPTH);
        base -= height;
    }
    lane.block("Tower", ACROSS, base..4.0, 0.0..2.0 * HALF_WIDTH, STONE);
    lane.ladder("Ladder", Vec3::zeros(), 5.0);
    lane.sign(v(-1.75, 1.2, 0.0), &["Ladder", "Walk into it"]);
    lane.advance(5.0, 0.0);
}

fn gaps(lane: &mut Lane) {
    lane.builder.group("Gaps");
    lane.floor(0.0..4.0);
    lane.banner(3.8, &["Jump (Space)", "A fall returns you to the flag"]);
    lane.floor(6.0..14.0);
    lane.banner(13.8, &["Long jump", "Sprint (Shift) and Jump (Space)"]);
    lane.floor(18.2..22.0);
    lane.arrows(&[2.0, 8.0, 10.0, 12.0, 20.0]);
    lane.advance(0.0, 22.0);
}

fn belt(lane: &mut Lane) {
    lane.builder.group("Belt");
    lane.banner(-0.2, &["Belt", "Sprint (Shift) against it"]);
    let belt = lane.block("Belt", -1.5..1.5, -0.5..0.0, 0.0..9.0, MACHINE);
    let velocity = lane.turned(-Vec3::z() * 2.5);
    lane.builder.set_surface(belt, |it| {
        *it.conveyor = velocity;
        *it.tag = "belt".into();
    });
    // The belt's mesh stands still, so arrows show which way it runs.
    lane.chevrons(&[1.5, 3.0, 4.5, 6.0, 7.5], -0.6, Color::WHITE);
    lane.advance(0.0, 9.0);
}

fn ice(lane: &mut Lane) {
    lane.builder.group("Ice");
    lane.floor(0.0..3.0);
    lane.banner(2.8, &["Ice", "Aim before you step on it"]);
    let ice = lane.block("Ice", ACROSS, -1.0..0.0, 3.0..16.0, ICE);
    lane.builder.set_surface(ice, |it| {
        *it.grip = 0.05;
        *it.tag = "ice".into();
    });
    lane.block("Block of ice", -HALF_WIDTH..-0.8, 0.0..0.9, 7.0..8.0, ICE);
    lane.block("Block of ice", 0.8..HALF_WIDTH, 0.0..0.9, 12.0..13.0, ICE);
    lane.floor(16.0..19.0);
    lane.arrows(&[1.0, 17.0]);
    lane.advance(0.0, 19.0);
}

fn turntable(lane: &mut Lane) {
    const RADIUS: f32 = 3.5;
    lane.builder.group("Turntable");
    // It overlaps the floor at each end, a low step above it.
    let (middle, disc) = (
        lane.at(v(0.0, 0.07, RADIUS - 0.6)),
        ColliderShape::cylinder(0.06, RADIUS),
    );
    let body = lane.builder.solid(
        "Turntable",
        middle,
        Shape::disc(RADIUS, 0.06),
        Some(disc),
        MACHINE,
    );
    lane.builder.set_platform(body, |it| {
        *it.travel = Vec3::zeros();
        *it.spin = 30.0;
    });
    lane.advance(0.0, 2.0 * (RADIUS - 0.6));
    lane.floor(0.0..6.2);
    lane.advance(0.0, 3.2);
    lane.checkpoint(4, HALF_WIDTH, v(2.6, 0.0, 0.0));
    lane.arrows(&[0.0]);
    lane.advance(0.0, 3.0);
}

/// A beach to wade in by, and an edge to climb out by.
fn pool(lane: &mut Lane) {
    const DEPTH: f32 = 2.6;
    const LENGTH: f32 = 14.0;
    const WATER_LINE: f32 = -0.35;
    lane.builder.group("Pool");
    lane.banner(-0.2, &["Swim", "Jump (Space) to climb out"]);
    lane.block(
        "Pool floor",
        ACROSS,
        -DEPTH - 0.4..-DEPTH,
        0.0..LENGTH,
        STONE,
    );
    for x in [-HALF_WIDTH - 0.2, HALF_WIDTH] {
        let side = lane.block(
            "Pool side",
            x..x + 0.2,
            -DEPTH - 0.4..0.5,
            0.0..LENGTH,
            STONE,
        );
        lane.builder.set_surface(side, |it| *it.no_mantling = true);
    }
    lane.block(
        "Pool end",
        ACROSS,
        -DEPTH - 0.4..0.0,
        LENGTH..LENGTH + 4.0,
        FLOOR,
    );
    let side = [v(0.0, -DEPTH, 0.0), Vec3::zeros(), v(0.0, -DEPTH, 5.0)].map(|it| lane.turned(it));
    let beach = Shape::prism(&side, lane.turned(-Vec3::x() * 2.0 * HALF_WIDTH));
    let corner = lane.at(Vec3::x() * HALF_WIDTH);
    lane.builder.solid("Beach", corner, beach, None, SAND);

    let volume = lane.corners(ACROSS, -DEPTH..WATER_LINE, 0.0..LENGTH);
    let water = lane
        .builder
        .zone("Water", "", lane.at(Vec3::zeros()), volume);
    lane.builder.graph[water].add_script(Water::default());
    let corners = [(-1.0, 0.0), (1.0, 0.0), (1.0, LENGTH), (-1.0, LENGTH)];
    let mut corners = corners.map(|(x, z)| lane.turned(v(x * HALF_WIDTH, WATER_LINE, z)));
    let mut sheet = Shape::default();
    sheet.face(&corners);
    corners.reverse();
    sheet.face(&corners);
    let mesh = lane.builder.mesh("Mesh", sheet, WATER, false);
    let graph = &mut lane.builder.graph;
    graph[mesh]
        .as_mesh_mut()
        .set_render_path(RenderPath::Forward);
    graph.link_nodes(mesh, water);
    lane.arrows(&[LENGTH + 2.0]);
    lane.advance(0.0, LENGTH + 4.0);
}

fn lift(lane: &mut Lane) {
    const RISE: f32 = 5.0;
    lane.builder.group("Lift");
    lane.floor(0.0..4.0);
    let lift = lane.block("Lift", -2.0..2.0, 0.0..0.2, 0.5..3.95, MACHINE);
    lane.builder.set_platform(lift, |it| {
        *it.travel = Vec3::y() * (RISE - 0.2);
        *it.speed = 2.0;
        *it.pause = 1.5;
    });
    lane.block("Tower", ACROSS, -3.0..RISE - 1.0, 4.0..18.0, STONE);
    lane.sign(v(0.0, 1.8, 4.0), &["Lift", "Stand back until it is down"]);
    lane.advance(RISE, 4.0);
    lane.floor(0.0..8.0);
    lane.arrows(&[2.0, 4.0, 6.0]);
    lane.advance(0.0, 8.0);
}

/// A gangway leads under the line, so that a jump from it cannot miss.
fn zip_line(lane: &mut Lane) {
    const RADIUS: f32 = 0.035;
    const GANGWAY: f32 = 3.5;
    const DROP: f32 = 14.9;
    const LENGTH: f32 = 44.0;
    /// The height of each end over its floor. The camera passes under it.
    const HEIGHT: f32 = 3.6;
    lane.builder.group("Zip line");
    lane.block("Gangway", -0.8..0.8, -0.4..0.0, 0.0..GANGWAY, WOOD);
    for x in [-0.8, 0.7] {
        let rail = lane.block("Rail", x..x + 0.1, 0.0..0.7, 0.0..GANGWAY, WOOD);
        lane.builder.set_surface(rail, |it| *it.no_mantling = true);
    }
    lane.banner(-0.2, &["Zip line", "Jump (Space) to catch it"]);
    let (top, end) = (v(0.0, HEIGHT, 0.0), v(0.0, HEIGHT - DROP, LENGTH));
    let span = lane.turned(end - top);
    let square = [(1.0, 0.0), (0.0, -1.0), (-1.0, 0.0), (0.0, 1.0)];
    let cable = Shape::prism(
        &square.map(|(x, y)| lane.turned(v(x, y, 0.0) * RADIUS)),
        span,
    );
    let collider = ColliderShape::capsule(Vec3::zeros(), span, RADIUS);
    let line = lane
        .builder
        .solid("Zip line", lane.at(top), cable, Some(collider), DARK);
    lane.builder
        .set_surface(line, |it| *it.tag = ZipLine::NAME.into());
    lane.advance(-DROP, LENGTH);
    lane.gantry(v(0.0, HEIGHT, 0.0), HALF_WIDTH);
}

/// Returns the enemies' places. To get at the player they drop, vault and mantle.
fn arena(lane: &mut Lane) -> Vec<Vec3> {
    const HILLS: f32 = 2.0 * ARENA;
    lane.builder.group("Arena");
    lane.block("Arena floor", -ARENA..ARENA, -2.0..0.0, -8.0..38.0, FLOOR);
    lane.advance(0.0, 2.5);
    lane.checkpoint(6, ARENA, v(2.6, 0.0, 0.0));
    lane.arrows(&[0.0, 2.5, 5.0, 22.0, 27.0]);
    lane.banner(6.0, &["Guards", "Attack (E), or slide into them"]);
    let reach = lane.corners(-ARENA..ARENA, 0.0..8.0, 3.0..35.5);
    lane.builder
        .zone("Guarded ground", tags::GUARDED, reach[0], reach);

    let height = |x: f32, z: f32| {
        let fade = (PI * x / HILLS).sin() * (PI * z / HILLS).sin();
        fade.max(0.0) * (0.8 + 0.4 * (x * 0.95).sin() * (z * 0.85).cos()) - 0.02
    };
    let [from, to] = lane.corners(-ARENA..ARENA, 0.0..0.0, 7.0..7.0 + HILLS);
    let hills = Shape::hills(28, HILLS / 28.0, height);
    lane.builder
        .solid("Hills", from.inf(&to), hills, None, GRASS);
    lane.block("Wall to vault", -ARENA..ARENA, 0.0..1.1, 24.0..24.4, CLIMB);
    lane.block("Stage", -ARENA..ARENA, 0.0..1.75, 29.5..35.5, STONE);
    lane.block("Edge", -ARENA..ARENA, 1.75..2.0, 29.5..35.5, CLIMB);
    let posts = [v(-2.0, 0.0, 22.0), v(3.5, 0.0, 27.0), v(-3.5, 2.0, 32.0)];
    let posts = posts.map(|it| lane.at(it)).into();
    lane.advance(2.0, 35.5);
    posts
}

fn finish(lane: &mut Lane) {
    lane.builder.group("Finish");
    lane.block("Podium", ACROSS, -4.0..0.0, 0.0..9.0, STONE);
    lane.chequers(1.0, HALF_WIDTH);
    lane.banner(1.0, &["Finish"]);
    let reach = lane.corners(ACROSS, 0.0..5.0, 1.3..9.0);
    lane.builder.zone("Finish", tags::FINISH, reach[0], reach);
    lane.signpost(
        v(0.0, 2.2, 8.8),
        HALF_WIDTH - 0.1,
        &["Well done!", "Jump off to race again"],
    );
}
