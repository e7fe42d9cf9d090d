//! The playground's layout. The player starts at the origin and looks along +Z.

mod builder;
mod label;
mod parkour;

pub use builder::write_grid;

use crate::{named, shapes::Shape, v, Vec3};
use builder::LevelBuilder;
use executor::{ramp_color, NPC_TAG, RAMP_TAG, WAYPOINT_TAG};
use fyrox::{
    core::{algebra::UnitQuaternion, color::Color, math::TriangleDefinition},
    graph::SceneGraph,
    resource::{
        model::{ModelResource, ModelResourceExtension},
        texture::TextureResource,
    },
    scene::{
        collider::{ColliderBuilder, ColliderShape},
        joint::{JointBuilder, JointParams},
        light::{directional::DirectionalLightBuilder, BaseLightBuilder},
        navmesh::NavigationalMeshBuilder,
        pivot::PivotBuilder,
        rigidbody::RigidBodyType,
        EnvironmentLightingSource, Scene,
    },
    utils::navmesh::Navmesh,
};
use std::f32::consts::PI;
use surefoot::{GravityZone, MovingPlatform, SlopeMovement};

const FLOOR: Color = Color::opaque(178, 184, 192);
const STONE: Color = Color::opaque(222, 218, 208);
const GRASS: Color = Color::opaque(140, 190, 120);
const MACHINE: Color = Color::opaque(80, 160, 225);
const WOOD: Color = Color::opaque(226, 178, 104);

/// Metres: the terrace's height, and the z of the ramps' feet and of the terrace's front.
const TERRACE: f32 = 2.0;
const FOOT: f32 = 7.0;
const FRONT: f32 = 14.5;
const STEPS: usize = 11;
const TREAD: f32 = 0.28;

pub struct Assets {
    pub grid: TextureResource,
    pub player: ModelResource,
    pub npc: ModelResource,
}

pub fn scene(assets: &Assets) -> Scene {
    let mut scene = Scene::new();
    assets.player.instantiate(&mut scene);
    let npc = assets.npc.instantiate(&mut scene);
    scene.graph[npc]
        .local_transform_mut()
        .set_position(v(9.5, 0.0, 5.0));
    scene.graph[npc].set_tag(NPC_TAG.into());
    light(&mut scene);

    let parent = scene.graph.get_root();
    let builder = &mut LevelBuilder {
        graph: &mut scene.graph,
        grid: &assets.grid,
        parent,
    };
    builder.block("Floor", v(-20.0, -1.0, -12.0), v(28.0, 0.0, 24.0), FLOOR);
    builder.block(
        "Terrace",
        v(-7.5, 0.0, FRONT),
        v(11.0, TERRACE, 19.5),
        STONE,
    );
    for build in [
        ramps,
        stairs,
        hills,
        ledges,
        tunnel,
        machines,
        props,
        patrol,
        planet,
        parkour::run,
        parkour::surfaces,
        parkour::pool,
    ] {
        build(builder);
    }
    scene
}

fn light(scene: &mut Scene) {
    let options = &mut scene.rendering_options;
    options.environment_lighting_source = EnvironmentLightingSource::AmbientColor;
    options.ambient_lighting_color = Color::opaque(150, 160, 185);
    let light = BaseLightBuilder::new(named("Sun", v(0.0, 12.0, 0.0)))
        .with_color(Color::opaque(255, 244, 224))
        .with_scatter_enabled(false)
        .with_intensity(2.0);
    let sun = DirectionalLightBuilder::new(light).build(&mut scene.graph);
    // A directional light shines down its own Y axis.
    let tilt = UnitQuaternion::rotation_between(&Vec3::y(), &v(0.6, 0.85, -0.45));
    scene.graph[sun]
        .local_transform_mut()
        .set_rotation(tilt.unwrap_or_default());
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
        builder.graph[ramp].set_tag(format!("{RAMP_TAG}{degrees}"));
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
        let up = uphill * 0.55 / uphill.y.powf(0.8);
        let centre = v(0.0, TERRACE, run) * 0.45 + uphill.cross(&Vec3::x()) * 0.006;
        let text = label::label(&format!("{degrees}°"), centre, -Vec3::x() * 0.8, up);
        let text = builder.mesh("Label", text, Color::WHITE, false);
        builder.graph.link_nodes(text, ramp);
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
        v(8.0, TERRACE + 0.4, FRONT),
        STONE,
    );
}

fn hills(builder: &mut LevelBuilder) {
    const SIZE: f32 = 14.0;
    builder.group("Rolling ground");
    let height = |x: f32, z: f32| {
        let fade = [x, z]
            .map(|along| (PI * along / SIZE).sin().max(0.0))
            .iter()
            .product::<f32>();
        fade * (1.1 + 0.55 * (x * 0.95).sin() * (z * 0.85).cos()) - 0.02
    };
    builder.solid(
        "Hills",
        v(12.5, 0.0, 1.0),
        Shape::hills(28, SIZE / 28.0, height),
        None,
        GRASS,
    );
}

fn ledges(builder: &mut LevelBuilder) {
    builder.group("Ledges");
    for (index, height) in [0.3, 1.0, 2.0].into_iter().enumerate() {
        let z = 8.5 + 2.0 * index as f32;
        builder.block("Ledge", v(-10.5, 0.0, z), v(-7.5, height, z + 2.0), STONE);
    }
}

fn tunnel(builder: &mut LevelBuilder) {
    const HEADROOM: f32 = 1.45;
    builder.group("Tunnel");
    builder.block(
        "Tunnel wall",
        v(-8.9, 0.0, 0.5),
        v(-8.5, HEADROOM, 4.5),
        STONE,
    );
    builder.block(
        "Tunnel wall",
        v(-6.5, 0.0, 0.5),
        v(-6.1, HEADROOM, 4.5),
        STONE,
    );
    builder.block(
        "Tunnel roof",
        v(-8.9, HEADROOM, 0.5),
        v(-6.1, HEADROOM + 0.3, 4.5),
        WOOD,
    );
}

fn machines(builder: &mut LevelBuilder) {
    builder.group("Machines");
    let lift = builder.block("Lift", v(-10.5, 0.0, 16.0), v(-7.55, 0.2, 19.0), MACHINE);
    let disc = Some(ColliderShape::cylinder(0.1, 2.5));
    let turntable = builder.solid(
        "Turntable",
        v(-13.0, 0.1, 3.5),
        Shape::disc(2.5, 0.1),
        disc,
        MACHINE,
    );
    for (body, rise, spin) in [(lift, TERRACE - 0.2, 0.0), (turntable, 0.0, 45.0)] {
        let mut script = MovingPlatform::default();
        *script.travel = Vec3::y() * rise;
        *script.speed = 1.0;
        *script.pause = 1.5;
        *script.spin = spin;
        builder.graph[body].add_script(script);
        builder.set_moving(body, RigidBodyType::KinematicPositionBased, 1.0);
    }
}

fn props(builder: &mut LevelBuilder) {
    builder.group("Props");
    let crates = [
        (v(3.0, 0.0, 2.5), 1.0, 10.0),
        (v(4.4, 0.0, 2.2), 0.8, 6.0),
        (v(4.5, 0.8, 2.3), 0.5, 2.0),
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
}

/// A navmesh that rings the stair wall: up the stairs, over the terrace and down the first ramp.
fn patrol(builder: &mut LevelBuilder) {
    builder.group("Patrol");
    let rows = [
        4.5,
        6.3,
        FOOT,
        FOOT + TREAD * STEPS as f32,
        FRONT,
        15.2,
        17.0,
    ];
    let columns = [5.0, 7.0, 8.5, 10.5];
    let height = |x: f32, z: f32| {
        let run = if x > 7.5 { rows[3] } else { FRONT } - FOOT;
        TERRACE * ((z - FOOT) / run).clamp(0.0, 1.0)
    };
    let vertices = rows
        .iter()
        .flat_map(|z| columns.map(|x| v(x, height(x, *z), *z)));
    let cells = (0..6).flat_map(|row| (0..3).map(move |column| (row, column)));
    let cells = cells.filter(|(row, column)| *column != 1 || [0, 5].contains(row));
    let triangles = cells.flat_map(|(row, column)| {
        let a = row * 4 + column;
        [[a, a + 4, a + 5], [a, a + 5, a + 1]].map(TriangleDefinition)
    });
    let navmesh = Navmesh::new(triangles.collect(), vertices.collect());
    builder.add(
        NavigationalMeshBuilder::new(named("Navmesh", Vec3::zeros()))
            .with_navmesh(navmesh)
            .build_node(),
    );
    for (x, z) in [(9.5, 13.0), (6.0, 13.0), (6.0, 8.0), (9.5, 5.3)] {
        let base = named("Waypoint", v(x, height(x, z), z)).with_tag(WAYPOINT_TAG.into());
        builder.add(PivotBuilder::new(base).build_node());
    }
}
