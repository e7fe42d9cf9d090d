//! Times whole engine ticks on large levels, headless: `cargo bench --bench large_levels`.
//!
//! An argument picks the rows whose names contain it.

mod common;

use common::{lab::*, median, print_ratio, time, Tick, SETTLING_TICKS};
use fyrox::{
    core::{algebra::Vector2, reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    resource::model::ModelResourceExtension,
    scene::{
        collider::GeometrySource,
        mesh::buffer::{VertexAttributeUsage, VertexWriteTrait},
    },
    script::ScriptTrait,
};

/// Each worst tick is the median of this many runs, since one run's may be the machine's doing.
const RUNS: usize = 3;

fn is_wanted(name: &str) -> bool {
    let filter = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
    filter.is_none_or(|filter| name.contains(&filter))
}

fn rolling(x: f32, z: f32) -> f32 {
    0.5 * (x / 3.0).sin() * (z / 4.0).sin()
}

/// Every character walks in circles, and `meddle` runs before each tick.
fn circling(mut lab: Lab, mut meddle: impl FnMut(&mut Lab) + 'static) -> Tick {
    let characters = lab
        .graph()
        .pair_iter()
        .filter(|(_, node)| node.has_script::<SlopeMovement>());
    let bodies: Vec<_> = characters.map(|(body, _)| body).collect();
    let mut degrees = 0.0;
    let mut tick: Tick = Box::new(move || {
        degrees += 1.0;
        for body in &bodies {
            lab.script::<SlopeMovement>(*body)
                .set_move_direction(heading(degrees));
        }
        meddle(&mut lab);
        lab.run_engine(1);
    });
    time(SETTLING_TICKS, &mut tick);
    tick
}

fn static_body(lab: &mut Lab) -> Handle<Node> {
    let body = RigidBodyBuilder::new(BaseBuilder::new()).with_body_type(RigidBodyType::Static);
    body.build(lab.graph()).to_base()
}

fn box_tiles(is_one_body: bool) -> Tick {
    let mut lab = Lab::default();
    let floor = static_body(&mut lab);
    for tile in 0..4900 {
        let body = if is_one_body {
            floor
        } else {
            static_body(&mut lab)
        };
        let place = v((tile % 70 - 35) as f32, -0.5, (tile / 70 - 35) as f32);
        let tile = ColliderBuilder::new(at(place)).with_shape(ColliderShape::cuboid(0.5, 0.5, 0.5));
        lab.attach(body, tile.build_node());
    }
    lab.spawn(Vec3::zeros());
    circling(lab, |_| {})
}

fn square_of_100() -> impl Iterator<Item = Vec3> {
    (0..100).map(|index| {
        v(
            (index % 10 - 5) as f32 * 3.0,
            0.6,
            (index / 10 - 5) as f32 * 3.0,
        )
    })
}

fn terrain(chunks: i32) -> Tick {
    let mut lab = Lab::default();
    lab.terrain_in_chunks(128.0, chunks, rolling);
    square_of_100().for_each(|place| _ = lab.spawn(place));
    circling(lab, |_| {})
}

fn scrolling_texture(is_edited: bool) -> Tick {
    let mut lab = Lab::default();
    let level = lab.mesh(grid(224, 0.5, rolling));
    lab.spawn(Vec3::zeros());
    let data = lab.node(level.source).as_mesh().surfaces()[0].data();
    circling(lab, move |_| {
        if is_edited {
            let vertices = &mut data.data_ref().vertex_buffer;
            let mut vertices = vertices.modify();
            let mut vertex = vertices.get_mut(0).unwrap();
            vertex
                .write_2_f32(VertexAttributeUsage::TexCoord0, Vector2::x())
                .unwrap();
        }
    })
}

fn rigged_crowd(is_spawning: bool) -> Tick {
    let mut lab = Lab::default();
    lab.floor();
    let prefab = lab.load("npc.rgs");
    for place in square_of_100() {
        let body = prefab.instantiate(&mut lab.engine.scenes[lab.scene]);
        lab.pose(body, place);
    }
    circling(lab, move |lab| {
        if is_spawning {
            PivotBuilder::new(BaseBuilder::new()).build(lab.graph());
        }
    })
}

/// A static sensor with a script, or with none.
fn add_zone(lab: &mut Lab, place: Vec3, half: f32, script: Option<impl ScriptTrait>) {
    let shape = ColliderShape::cuboid(half, half, half);
    let body = lab.add_body(RigidBodyType::Static, shape, place, 1.0);
    lab.collider(lab.collider_of(body)).set_is_sensor(true);
    if let Some(script) = script {
        lab.graph()[body].add_script(script);
    }
}

/// What the engine spends on any script.
#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "6c0e94b7-3a15-4d82-b7f9-e2581d4a60c3")]
struct EmptyScript;

impl ScriptTrait for EmptyScript {}

fn far_sensors<T: ScriptTrait + Default>(are_zones: bool) -> Tick {
    let mut lab = Lab::default();
    lab.floor();
    for place in square_of_100() {
        let body = lab.spawn(place);
        lab.graph()[body].add_script(Traversal::default());
    }
    for index in 0..1000 {
        let place = v((index % 32) as f32, 0.0, (index / 32 + 50) as f32) * 10.0;
        add_zone(&mut lab, place, 2.0, are_zones.then(T::default));
    }
    circling(lab, |_| {})
}

fn sleeping_props<const HAS_ZONE: bool>(are_many: bool) -> Tick {
    let mut lab = Lab::default();
    lab.floor();
    add_zone(
        &mut lab,
        Vec3::zeros(),
        40.0,
        HAS_ZONE.then(GravityZone::default),
    );
    for index in 0..if are_many { 4000 } else { 200 } {
        let place = v((index % 64 - 32) as f32, 0.25, (index / 64 - 32) as f32) * 0.8;
        let shape = ColliderShape::cuboid(0.2, 0.2, 0.2);
        lab.add_body(RigidBodyType::Dynamic, shape, place, 1.0);
    }
    circling(lab, |_| {})
}

/// Builds a level and loads it with no character. Then one spawns, walks for 8 s over ground that it
/// has never seen, and respawns. Prints the load, and the worst tick after it.
fn print_worst_tick(name: &str, build: impl Fn(&mut Lab) -> Handle<Node>) {
    if !is_wanted(name) {
        return;
    }
    let runs = (0..RUNS).map(|_| {
        let mut lab = Lab::default();
        let mesh = build(&mut lab);
        let load = time(3, &mut || lab.run_engine(1));
        lab.pose(mesh, Vec3::y() * 0.02);
        let mut worst = 0.0f64;
        for _ in 0..2 {
            let body = lab.spawn(v(-14.0, 0.7, -8.0));
            lab.movement().set_move_direction(heading(60.0));
            for _ in 0..480 {
                worst = worst.max(time(1, &mut || lab.run_engine(1)).as_secs_f64());
            }
            expect("the walk", lab.position().x, 12.0..);
            expect("the height", lab.position().y, -0.6..0.6);
            lab.graph().remove_node(body);
            worst = worst.max(time(1, &mut || lab.run_engine(1)).as_secs_f64());
        }
        (load.as_secs_f64() * 1000.0, worst * 1000.0)
    });
    let (loads, worsts) = runs.unzip();
    let (load, worst) = (median(loads), median(worsts));
    let share = 100.0 * worst / load;
    println!("{name}: loads in {load:.0} ms, worst tick {worst:.2} ms = {share:.2}%");
}

/// Of 21 players, one starts to swim, and then all the others at once. Prints the worst tick of each.
fn print_first_swims(name: &str) {
    if !is_wanted(name) {
        return;
    }
    let mut lab = Lab::default();
    lab.floor();
    add_zone(&mut lab, v(0.0, -14.0, 25.0), 18.0, Some(Water::default()));
    let bodies = Vec::from_iter((0..21).map(|index| {
        let body = lab.instantiate("player.rgs");
        lab.pose(body, v(1.5 * index as f32 - 15.0, 0.0, 0.0));
        body
    }));
    lab.run_engine(SETTLING_TICKS);
    let [idle, first, others] = [&[], &bodies[..1], &bodies[1..]].map(|swimmers| {
        for body in swimmers {
            let place = lab.place_of(*body) + v(0.0, 2.0, 12.0);
            lab.script::<SlopeMovement>(*body).teleport(place);
        }
        let ticks = (0..10).map(|_| time(1, &mut || lab.run_engine(1)));
        let worst = ticks.max().unwrap_or_default();
        for body in swimmers {
            assert_eq!(lab.script::<SlopeMovement>(*body).mode(), "swim");
        }
        worst.as_secs_f64() * 1000.0
    });
    println!(
        "{name}: worst tick {idle:.1} ms idle, {first:.1} for the first, {others:.1} for 20 more"
    );
}

fn among_nodes() -> Lab {
    let mut lab = Lab::default();
    lab.floor();
    for _ in 0..100_000 {
        PivotBuilder::new(BaseBuilder::new()).build(lab.graph());
    }
    lab.spawn(Vec3::x() * 20.0);
    lab
}

fn spawning_among_nodes(has_scripts: bool) -> Tick {
    let mut alive = Vec::new();
    circling(among_nodes(), move |lab| {
        alive
            .drain(..)
            .for_each(|body| lab.graph().remove_node(body));
        for place in square_of_100().take(4) {
            let body = lab.spawn(place);
            match has_scripts {
                true => lab.graph()[body].add_script(PathFollower::default()),
                false => lab.graph()[body].remove_all_scripts(),
            }
            alive.push(body);
        }
    })
}

fn inputs_among_nodes(has_inputs: bool) -> Tick {
    let mut lab = among_nodes();
    for place in square_of_100().take(8) {
        let body = lab.spawn(place);
        if has_inputs {
            lab.graph()[body].add_script(PlayerInput::default());
        }
    }
    circling(lab, |_| {})
}

fn idle_after_use(is_used: bool) -> Tick {
    let mut lab = Lab::default();
    lab.floor();
    for index in 0..300 {
        lab.spawn(v((index % 20) as f32, 0.0, (index / 20) as f32) * 2.0);
        if is_used {
            lab.movement().last_command();
            lab.movement().enter_mode(Fly);
            lab.run_engine(4);
            lab.movement().leave_mode();
        }
    }
    lab.run_engine(SETTLING_TICKS);
    Box::new(move || lab.run_engine(1))
}

fn main() {
    for (name, side, cell) in [
        ("500,000 triangles of 50 cm", 500, 0.5),
        ("500,000 triangles of 10 cm", 500, 0.1),
        ("1,000,000 triangles of 25 cm", 708, 0.25),
    ] {
        print_worst_tick(name, |lab| lab.mesh(grid(side, cell, rolling)).source);
    }
    print_worst_tick(
        "The same, with a body scale of 2 and an offset collider",
        |lab| {
            let level = lab.mesh(grid(708, 0.25, rolling));
            lab.graph()[level.body].set_scale(Vec3::repeat(2.0));
            lab.pose(level.collider, v(0.3, 0.1, 0.2));
            level.source
        },
    );
    print_worst_tick("400 meshes of 2,000 triangles on one body", |lab| {
        let body = static_body(lab);
        let tiles = (0..400).map(|tile| {
            let place = v((tile % 20 - 10) as f32, 0.0, (tile / 20 - 10) as f32) * 8.0;
            let quads = grid(32, 0.25, |x, z| rolling(x + place.x, z + place.z));
            let mesh = lab.mesh_node(surface_of(quads.map(|quad| quad.map(|c| c + place))));
            let shape = ColliderShape::trimesh(vec![GeometrySource(mesh)]);
            lab.attach(
                body,
                ColliderBuilder::new(BaseBuilder::new())
                    .with_shape(shape)
                    .build_node(),
            );
            mesh
        });
        tiles.fold(Handle::NONE, |_, last| last)
    });

    print_first_swims("21 players start to swim");

    type Pair = ([&'static str; 2], fn(bool) -> Tick, &'static str);
    let pairs: [Pair; 12] = [
        (
            ["4,900 tiles on one body", "a body for each"],
            box_tiles,
            "1.3 or less",
        ),
        (
            ["100 on 1,024 chunks", "one chunk"],
            |is_cut| terrain(if is_cut { 32 } else { 1 }),
            "1.5 or less",
        ),
        (
            ["100,000 triangles, a UV edited each tick", "none"],
            scrolling_texture,
            "about 1",
        ),
        (
            ["100 rigged, a node spawned each tick", "none"],
            rigged_crowd,
            "about 1",
        ),
        (
            ["100 walkers, 1,000 far Waters", "bare sensors"],
            far_sensors::<Water>,
            "about the empty scripts'",
        ),
        (
            ["100 walkers, 1,000 far GravityZones", "bare sensors"],
            far_sensors::<GravityZone>,
            "about the empty scripts'",
        ),
        (
            ["100 walkers, 1,000 far empty scripts", "bare sensors"],
            far_sensors::<EmptyScript>,
            "the engine's own",
        ),
        (
            ["4,000 sleeping props in a zone", "200"],
            sleeping_props::<true>,
            "about the next line's",
        ),
        (
            ["4,000 sleeping props in a bare sensor", "200"],
            sleeping_props::<false>,
            "the engine's own",
        ),
        (
            [
                "4 followers spawned each tick among 100,000 nodes",
                "bare bodies",
            ],
            spawning_among_nodes,
            "about 1",
        ),
        (
            ["8 PlayerInputs with no camera among 100,000 nodes", "none"],
            inputs_among_nodes,
            "about 1",
        ),
        (
            [
                "300 idle that have flown and been read",
                "300 that have not",
            ],
            idle_after_use,
            "about 1",
        ),
    ];
    for (names, build, target) in pairs {
        if is_wanted(names[0]) {
            print_ratio(names, [true, false].map(build).each_mut(), target);
        }
    }
}
