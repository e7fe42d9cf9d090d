//! The start: the ramps and the stairs ahead, and things to try behind the line.

use super::{builder::LevelBuilder, lane::Lane, palette::*};
use crate::{named, shapes::Shape, v, Vec3};
use executor::{ramp_color, tags};
use fyrox::{
    core::{algebra::UnitQuaternion, color::Color},
    graph::SceneGraph,
    scene::{
        collider::{ColliderBuilder, ColliderShape},
        joint::{JointBuilder, JointParams},
        rigidbody::RigidBodyType,
    },
};
use surefoot::{GravityZone, SlopeMovement};

/// Metres: the terrace's height, and the z of the starting line, the ramps' feet and the terrace's front.
pub const TERRACE: f32 = 1.5;
const LINE: f32 = 3.0;
const FOOT: f32 = 7.0;
pub const FRONT: f32 = 13.0;
const STEPS: usize = 8;
const TREAD: f32 = 0.28;

pub fn build(builder: &mut LevelBuilder) {
    builder.group("Yard");
    builder.block(
        "Floor",
        v(-14.0, -2.0, -12.0),
        v(14.0, 0.0, FRONT + 4.0),
        FLOOR,
    );
    builder.block(
        "Terrace",
        v(-11.0, 0.0, FRONT),
        v(11.0, TERRACE, FRONT + 4.0),
        STONE,
    );
    let behind_the_line = [v(-14.0, 0.0, -12.0), v(14.0, 14.0, LINE - 0.3)];
    builder.zone(
        "Start",
        &format!("{}0", tags::CHECKPOINT),
        Vec3::zeros(),
        behind_the_line,
    );
    let mut lane = Lane::new(builder, Vec3::zeros(), Vec3::z());
    lane.chequers(LINE, 14.0);
    lane.arrows(&[1.2, 4.6, 6.0]);
    let welcome = ["Race to the finish", "Move (WASD) up a green ramp"];
    lane.signpost(v(0.0, 4.0, FOOT - 0.3), 7.6, &welcome);
    for build in [ramps, stairs, practice, props, planet] {
        build(builder);
    }
}

/// A ledge and a ladder to try before the clock runs.
fn practice(builder: &mut LevelBuilder) {
    builder.group("Practice");
    let mut lane = Lane::new(builder, v(4.0, 0.0, -8.0), -Vec3::z());
    lane.block("Practice ledge", -2.0..2.0, 0.0..2.0, 0.0..4.0, CLIMB);
    lane.sign(v(0.0, 0.5, 0.0), &["Mantle", "Jump (Space)"]);
    lane.block("Practice tower", 2.0..6.0, 0.0..4.5, 0.0..4.0, STONE);
    lane.ladder("Practice ladder", v(4.0, 0.0, 0.0), 4.5);
}

fn ramps(builder: &mut LevelBuilder) {
    builder.group("Ramps");
    let limit = *SlopeMovement::default().max_slope_angle;
    for (index, degrees) in [15.0f32, 25.0, 35.0, 45.0, 55.0].into_iter().enumerate() {
        let (x, run) = (
            6.0 - 3.0 * index as f32,
            TERRACE / degrees.to_radians().tan(),
        );
        let side = [v(-1.5, 0.0, 0.0), v(-1.5, TERRACE, run), v(-1.5, 0.0, run)];
        let wedge = Shape::prism(&side, Vec3::x() * 3.0);
        let ramp = builder.solid(
            &format!("Ramp {degrees}"),
            v(x, 0.0, FOOT),
            wedge,
            None,
            ramp_color(degrees, limit),
        );
        builder.graph[ramp].set_tag(format!("{}{degrees}", tags::RAMP));
        if FOOT + run < FRONT {
            builder.block(
                "Ramp top",
                v(x - 1.5, 0.0, FOOT + run),
                v(x + 1.5, TERRACE, FRONT),
                STONE,
            );
        }
        // Stretched up a shallow ramp as road markings are, to be read from the floor.
        let uphill = v(0.0, TERRACE, run).normalize();
        let up = uphill * 1.1 / uphill.y.powf(0.6);
        let centre = v(x, 0.0, FOOT) + v(0.0, TERRACE, run) * 0.5 + uphill.cross(&Vec3::x()) * 0.01;
        let mut text = Shape::default();
        let label = format!("{degrees}°");
        builder.lettering.write(
            &mut text,
            &label,
            Color::WHITE,
            centre,
            [-Vec3::x() * 1.5, up],
        );
        builder.letters("Label", text);
    }
}

fn stairs(builder: &mut LevelBuilder) {
    builder.group("Stairs");
    for step in 0..STEPS {
        let (front, top) = (
            FOOT + TREAD * step as f32,
            TERRACE * (step + 1) as f32 / STEPS as f32,
        );
        let back = if step + 1 == STEPS {
            FRONT
        } else {
            front + TREAD
        };
        builder.block("Step", v(8.0, 0.0, front), v(11.0, top, back), STONE);
    }
    builder.block(
        "Stair wall",
        v(7.5, 0.0, FOOT),
        v(8.0, TERRACE, FRONT),
        STONE,
    );
}

fn props(builder: &mut LevelBuilder) {
    builder.group("Props");
    let crates = [
        (v(-9.0, 0.0, -0.5), 1.0, 10.0),
        (v(-7.6, 0.0, -0.8), 0.8, 6.0),
        (v(-7.5, 0.8, -0.7), 0.5, 2.0),
    ];
    for (corner, size, mass) in crates {
        let body = builder.block("Crate", corner, corner.add_scalar(size), WOOD);
        builder.set_moving(body, RigidBodyType::Dynamic, mass);
    }

    let hinge = v(8.0, 0.55, -1.0);
    let side = [v(-0.7, 0.0, -0.35), v(-0.7, 0.48, 0.0), v(-0.7, 0.0, 0.35)];
    let stand = builder.solid(
        "Seesaw stand",
        v(hinge.x, 0.0, hinge.z),
        Shape::prism(&side, Vec3::x() * 1.4),
        None,
        STONE,
    );
    let half = v(0.7, 0.05, 2.6);
    let plank = builder.block("Seesaw", hinge - half, hinge + half, WOOD);
    builder.set_moving(plank, RigidBodyType::Dynamic, 30.0);
    // It starts with its near end down, so that it can be walked onto.
    let tilt = UnitQuaternion::from_scaled_axis(Vec3::x() * -11f32.to_radians());
    builder.graph[plank]
        .local_transform_mut()
        .set_rotation(tilt);
    let joint = JointBuilder::new(named("Seesaw hinge", hinge))
        .with_params(JointParams::RevoluteJoint(Default::default()))
        .with_body1(stand.transmute())
        .with_body2(plank.transmute())
        .with_contacts_enabled(false);
    builder.add(joint.build_node());
}

/// A jump from the pad under it reaches its gravity, and a full jump on it leaves that again.
fn planet(builder: &mut LevelBuilder) {
    const RADIUS: f32 = 2.5;
    /// Metres. The capsule's middle is 0.9 m up, and a jump lifts it by 1.2 m.
    const ATMOSPHERE: f32 = 1.95;
    builder.group("Planet");
    let centre = v(-5.0, 6.6, -6.5);
    let ball = Some(ColliderShape::ball(RADIUS));
    let planet = builder.solid("Planet", centre, Shape::ball(RADIUS), ball, GRASS);
    builder.graph[planet].add_script(GravityZone::default());
    let reach = ColliderBuilder::new(named("Gravity", Vec3::zeros()))
        .with_shape(ColliderShape::ball(RADIUS + ATMOSPHERE));
    let reach = builder.add(reach.with_sensor(true).build_node());
    builder.graph.link_nodes(reach, planet);

    let disc = Some(ColliderShape::cylinder(0.125, 1.2));
    builder.solid(
        "Launch pad",
        v(centre.x, 0.125, centre.z),
        Shape::disc(1.2, 0.125),
        disc,
        MACHINE,
    );
    let mut lane = Lane::new(builder, v(centre.x, 0.0, -11.5), -Vec3::z());
    lane.signpost(
        v(0.0, 0.8, 0.0),
        0.0,
        &["Planet", "Jump (Space) on the blue pad"],
    );
}
