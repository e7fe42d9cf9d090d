//! Files that earlier versions saved still load, value for value.
//!
//! The files in `tests/fixtures` stand for users' work, so they are never saved again. For a new
//! setting, add a new file that has it away from its default, and its value to a new table.

use crate::lab::*;
use fyrox::{
    core::{futures::executor::block_on, visitor::Visitor},
    scene::SceneLoader,
};
use std::{collections::BTreeMap, fs};
use surefoot::preset::Preset;

/// The values in `first-release.rgs`. Handles are given as the names of their nodes.
const FIRST_RELEASE: &str = r#"
SlopeMovement: move_speed=5.25 max_slope_angle=33.0 max_step_height=0.42 jump_height=1.75
SlopeMovement: enabled=false debug_draw=true crouch_height=0.95 crouch_lowers_camera=false
SlopeMovement: collider=Capsule
SlopeMovement.speed: sprint=8.5 crouch=2.25 acceleration=21.0 braking=27.0 knockback_braking=7.0
SlopeMovement.jumping: coyote_time=0.21 buffer_time=0.23 cooldown=0.31 landing_lock=0.07
SlopeMovement.jumping: release_factor=0.35 air_jumps=2
SlopeMovement.air: control=9.0 braking=1.5 fall_multiplier=2.2 max_fall_speed=37.0
SlopeMovement.air: fall_threshold=0.6
SlopeMovement.ground: reach=0.17 groups=BitMask(00000005) step_smoothing=0.13 plant_feet=false
SlopeMovement.props: push_force=410.0 min_mass=83.0
SlopeMovement.facing: enabled=false turn_rate=540.0 node=Model front=NegativeX
DynamicCapsule: height_padding=0.03 radius_padding=-0.04 enabled=false debug_draw=true
DynamicCapsule: untuck_speed=3.75 skeleton_root=Model ignored_nodes=[Cape] collider=Capsule
PlayerInput: forward=Some(ArrowUp) back=Some(ArrowDown) left=Some(ArrowLeft) right=Some(ArrowRight)
PlayerInput: jump=Some(KeyJ) sprint=Some(ShiftRight) crouch=NotSet enabled=false camera=Camera
CharacterAnimator: clip_speeds=[ClipSpeed{clip:"stroll",speed:1.25}] run_speed=3.1
CharacterAnimator: root_motion=true no_jump_states=["attack"] state_machine=States
CharacterAnimator.parameters: grounded="OnGround" moving="Walk" speed="Pace" vertical_speed="Climb"
CharacterAnimator.parameters: crouching="Duck" landed="Land" jump_start="Leap" running="Run"
CharacterAnimator.parameters: sprinting="Dash" falling="Drop"
FollowCamera: distance=5.5 sensitivity=0.27 invert_y=true focus_height=0.65 wall_clearance=0.22
FollowCamera: capture_cursor=false target=Character
MovingPlatform: travel=[[1.0,2.0,-4.0]] speed=0.75 pause=2.5 spin=-15.0 spare_characters=false
"#;

/// What `character.rgs`, `level.rgs` and `character.ron` have besides.
const CAPSULE_BOUNDS: &str = "
DynamicCapsule: joints_only=true keep_upright=true min_height=0.55 max_height=2.45
DynamicCapsule: min_radius=0.11 max_radius=0.47
";

/// The values in `gravity.rgs`.
const GRAVITY: &str = "
SlopeMovement: turn_over_rate=215.0 thrown_by_lifts=true
GravityZone: pull=Direction direction=[[0.5,1.0,-2.0]] strength=3.5 pulls_props=false
";

/// The values in `feet.rgs`.
const FEET: &str = "
DynamicCapsule: max_tuck=0.35
FootPlacement: enabled=false hold_feet=false lean=1.75 tilt=0.45 legs=[LegBones{thigh:Thigh,foot:Foot}]
";

/// The values in `controls.rgs`.
const CONTROLS: &str = r#"
PlayerInput: walk=Some(KeyX) walk_share=0.55 aim=Some(KeyQ) mouse_aims=true toggle_sprint=true
PlayerInput: toggle_crouch=true keyboard=false
PlayerInput.gamepad: number=3 dead_zone=0.23 look_speed=310.0 jump=North sprint=RightBumper
PlayerInput.gamepad: crouch=Down aim=RightTrigger
FollowCamera: shoulder_offset=-0.45 wheel_zooms=true min_distance=0.85 max_distance=12.5
FollowCamera: aim_distance=2.3 aim_shoulder_offset=-0.35 first_person=true hide_model=false
CharacterAnimator: hard_landing_clip="thud" hard_landing_speed=11.5 slide_clip="skid"
CharacterAnimator: directional_clips=[DirectionalClip{clip:"sidle",gait:"stroll",angle:-90.0,speed:1.15,phase:0.35,repeats:2,backwards:false}]
"#;

/// The values in `moves.rgs`. `moves.ron` has those of the Traversal.
const MOVES: &str = r#"
Traversal: enabled=false
Traversal.mantle: allowed=false max_height=1.85 duration=0.75
Traversal.vault: allowed=false max_height=1.05 max_depth=0.45
Traversal.hang: allowed=false shimmy_speed=1.35
Traversal.slide: allowed=false height=0.65 braking=5.5 crawl_speed=0.7
Traversal.climb: allowed=false speed=1.45
Traversal.swim: allowed=false speed=2.75 can_dive=false
Surface: grip=0.15 speed_factor=0.6 conveyor=[[0.5,0.0,-2.0]] climbable=true no_mantling=true
Surface: has_slope_limit=true max_slope_angle=55.0 tag="moss"
Water: current=[[1.5,0.0,0.25]]
CharacterAnimator.move_clips: enabled=false mantle="heave" vault="hurdle" hang="dangle" shimmy="edge"
CharacterAnimator.move_clips: climb="rungs" slide="skim" crawl="creep" swim="stroke" tread="float"
CharacterAnimator: mode_prefix="In"
"#;

/// The values in `crowd.rgs`. Its other two scripts also have `always_full_rate`, which is no longer read.
const CROWD: &str = "
PathFollower: enabled=false target=Goal stopping_distance=1.35 navmesh=Navmesh debug_draw=true
DynamicCapsule: enabled=true
FootPlacement: enabled=true
";

/// The value in `sleeper.rgs`.
const SLEEPER: &str = "
SlopeMovement: sleeps_in_physics=true
";

/// The value in `dry.rgs`.
const DRY: &str = "
Water: dry=true
";

/// The values in `jumps.rgs`.
const JUMPS: &str = r#"
CharacterAnimator: take_off_clip="Push" jump_clip="Fly" landing_clip="Sink" leaps=false
"#;

/// The values in `camera.rgs`.
const CAMERA: &str = "
FollowCamera: show_body=false lag=0.35 recentre_speed=140.0 recentre_delay=2.5 lock_target=Enemy
";

/// The values in `knockdown.rgs`.
const KNOCKDOWN: &str = r#"
Knockdown: gets_up_by_itself=true get_up_delay=1.75 landing_speed=13.5 knockback_speed=6.5
Knockdown: falls_when_crushed=true
CharacterAnimator.move_clips: get_up_face_up="Supine" get_up_face_down="Prone"
"#;

/// The values in `navigation.rgs`.
const NAVIGATION: &str = "
PathFollower: max_drop=4.5 bake_cell_size=0.125
SlopeMovement: shoves_characters=true
";

/// The values in `release-0.2.0.ron`.
const LATER_PRESET: &str = "
SlopeMovement: turn_over_rate=215.0 thrown_by_lifts=true shoves_characters=true
DynamicCapsule: max_tuck=0.35
";

const ALL_TABLES: [&str; 13] = [
    NAVIGATION,
    KNOCKDOWN,
    CAMERA,
    JUMPS,
    DRY,
    CROWD,
    FIRST_RELEASE,
    CAPSULE_BOUNDS,
    GRAVITY,
    FEET,
    CONTROLS,
    MOVES,
    SLEEPER,
];

type Values = BTreeMap<String, String>;

fn table(tables: &[&str]) -> Values {
    let rows = tables.iter().flat_map(|table| table.trim().lines());
    let cells = rows.flat_map(|row| {
        let (group, cells) = row.split_once(": ").unwrap();
        let cells = cells.split(' ').map(|cell| cell.split_once('=').unwrap());
        cells.map(move |(name, value)| (format!("{group}.{name}"), value.to_owned()))
    });
    cells.collect()
}

/// The settings of the scripts under `top`. A handle that leads elsewhere keeps its number.
fn values_under(graph: &Graph, top: Handle<Node>) -> Values {
    let nodes = || graph.traverse_iter(top);
    let readable = |value: String| {
        let named = nodes().fold(value, |value, (handle, node)| {
            value.replace(&format!("{handle:?}"), node.name())
        });
        named.replace(' ', "")
    };
    let settings = nodes().flat_map(|(_, node)| inspector::settings(node));
    settings
        .map(|(name, value)| (name, readable(value)))
        .collect()
}

fn node_with_default_scripts() -> (Graph, Handle<Node>) {
    let mut graph = Graph::new();
    let node = PivotBuilder::new(BaseBuilder::new()).build(&mut graph);
    for (index, script) in inspector::scripts().into_iter().enumerate() {
        graph[node].add_script(PlayerInput::default());
        graph[node].replace_script(index, Some(script));
    }
    (graph, node.to_base())
}

fn defaults() -> Values {
    let (graph, node) = node_with_default_scripts();
    values_under(&graph, node)
}

/// The file has the scripts that the tables name. A setting that is newer than it has its default.
fn expected(tables: &[&str]) -> Values {
    let (saved, mut all) = (table(tables), defaults());
    let script = |name: &str| name.split('.').next().map(str::to_owned);
    all.retain(|name, _| saved.keys().any(|saved| script(saved) == script(name)));
    all.into_iter().chain(saved).collect()
}

#[track_caller]
fn expect_same(found: &Values, expected: &Values) {
    for name in found.keys().chain(expected.keys()) {
        assert_eq!(found.get(name), expected.get(name), "{name}");
    }
}

#[test]
fn every_setting_is_away_from_its_default_in_some_fixture() {
    let saved = table(&ALL_TABLES);
    for (name, default) in defaults() {
        let is_away = saved.get(&name).is_some_and(|value| *value != default);
        assert!(is_away, "no fixture would notice if {name} were lost");
    }
}

#[test]
fn a_scene_of_the_first_release_loads() {
    let (mut lab, root) = open_fixture("first-release.rgs");
    expect_same(
        &values_under(lab.graph(), root),
        &expected(&[FIRST_RELEASE]),
    );
}

#[test]
fn a_prefab_and_a_scene_with_an_instance_of_it_load() {
    let mut expected = expected(&[FIRST_RELEASE, CAPSULE_BOUNDS]);
    let (mut lab, root) = open_fixture("character.rgs");
    expect_same(&values_under(lab.graph(), root), &expected);

    let (mut lab, root) = open_fixture("level.rgs");
    let graph = lab.graph();
    let (instance, _) = graph.find_by_name(root, "Instance").unwrap();
    let top = graph.get_root();
    graph.link_nodes(instance, top);
    expect_same(&values_under(graph, root), &expected);
    expected.insert("SlopeMovement.jumping.cooldown".into(), "0.75".into());
    expect_same(&values_under(graph, instance), &expected);
}

#[test]
fn a_scene_with_a_gravity_zone_loads() {
    let (mut lab, root) = open_fixture("gravity.rgs");
    expect_same(&values_under(lab.graph(), root), &expected(&[GRAVITY]));
}

#[test]
fn a_scene_with_foot_placement_loads() {
    let (mut lab, root) = open_fixture("feet.rgs");
    expect_same(&values_under(lab.graph(), root), &expected(&[FEET]));
}

#[test]
fn a_scene_with_gamepad_camera_and_strafing_settings_loads() {
    let (mut lab, root) = open_fixture("controls.rgs");
    expect_same(&values_under(lab.graph(), root), &expected(&[CONTROLS]));
}

#[test]
fn a_scene_with_a_strafe_that_plays_backwards_loads() {
    let (mut lab, root) = open_fixture("backwards.rgs");
    let saved = CONTROLS.replace("backwards:false", "backwards:true");
    expect_same(&values_under(lab.graph(), root), &expected(&[&saved]));
}

#[test]
fn a_scene_and_a_preset_with_moves_surfaces_and_water_load() {
    let (mut lab, root) = open_fixture("moves.rgs");
    expect_same(&values_under(lab.graph(), root), &expected(&[MOVES]));

    let (mut graph, node) = node_with_default_scripts();
    Preset::load(fixture("moves.ron"))
        .unwrap()
        .apply_to(&mut graph[node]);
    let (mut saved, mut all) = (table(&[MOVES]), defaults());
    saved.retain(|name, _| name.starts_with("Traversal.") && name != "Traversal.enabled");
    all.extend(saved);
    expect_same(&values_under(&graph, node), &all);
}

#[test]
fn a_scene_with_a_path_follower_loads() {
    let (mut lab, root) = open_fixture("crowd.rgs");
    expect_same(&values_under(lab.graph(), root), &expected(&[CROWD]));
}

#[test]
fn a_scene_with_a_character_that_sleeps_in_physics_loads() {
    let (mut lab, root) = open_fixture("sleeper.rgs");
    expect_same(&values_under(lab.graph(), root), &expected(&[SLEEPER]));
}

#[test]
fn a_scene_with_a_dry_volume_loads() {
    let (mut lab, root) = open_fixture("dry.rgs");
    expect_same(&values_under(lab.graph(), root), &expected(&[DRY]));
}

#[test]
fn a_scene_with_a_jump_s_clips_loads() {
    let (mut lab, root) = open_fixture("jumps.rgs");
    expect_same(&values_under(lab.graph(), root), &expected(&[JUMPS]));
}

#[test]
fn a_scene_with_an_action_camera_loads() {
    let (mut lab, root) = open_fixture("camera.rgs");
    expect_same(&values_under(lab.graph(), root), &expected(&[CAMERA]));
}

#[test]
fn a_scene_with_a_knockdown_loads() {
    let (mut lab, root) = open_fixture("knockdown.rgs");
    expect_same(&values_under(lab.graph(), root), &expected(&[KNOCKDOWN]));
}

#[test]
fn a_scene_with_a_baked_navmesh_loads_and_its_link_is_taken() {
    let (mut lab, root) = open_fixture("navigation.rgs");
    expect_same(&values_under(lab.graph(), root), &expected(&[NAVIGATION]));
    assert_eq!(checks::check(lab.graph(), root), []);
    lab.watch_first_character();
    let on_the_step = v(0.0, 0.8, 3.0);
    lab.script::<PathFollower>(lab.body).go_to(on_the_step);
    lab.run_engine(240);
    expect(
        "the distance left",
        (lab.position() - on_the_step).norm(),
        ..0.25,
    );
}

/// Makes the character of this name the one that is watched.
fn watch(lab: &mut Lab, name: &str) {
    lab.body = lab.graph().find_by_name_from_root(name).unwrap().0;
}

/// `saved-by-0.2.0.rgs` has a ledge 2 m high at z = 3, and a baked navmesh. "Mantler" is half way
/// up the ledge, "Follower" is on its way to the top, "Fallen" lies at rest and "Rising" is getting up.
#[test]
fn a_game_that_0_2_0_saved_in_play_goes_on() {
    const LEDGE: f32 = 2.0;
    /// Metres over the floor.
    const LYING_HEAD: std::ops::RangeTo<f32> = ..0.4;
    const STANDING_HEAD: std::ops::RangeFrom<f32> = 1.4..;

    // This copies the fixtures to where the engine can load them.
    open_fixture("sleeper.rgs");
    let mut lab = Lab::from_save("fixtures/saved-by-0.2.0.rgs");
    lab.run_engine(1);
    watch(&mut lab, "Mantler");
    expect("the mantler's height", lab.position().y, 0.3..LEDGE - 0.1);
    watch(&mut lab, "Follower");
    expect("the follower's place", lab.position().z, ..0.0);
    watch(&mut lab, "Rising");
    expect("the rising head", lab.head().y, ..1.0);
    watch(&mut lab, "Fallen");
    let lay_at = lab.hips();

    lab.run_engine(360);
    expect(
        "the fallen body's drift",
        (lab.hips() - lay_at).norm(),
        ..0.05,
    );
    expect("the fallen head", lab.head().y, LYING_HEAD);
    lab.get_up();
    expect("the head after getting up", lab.head().y, STANDING_HEAD);
    watch(&mut lab, "Rising");
    expect("the risen head", lab.head().y, STANDING_HEAD);
    watch(&mut lab, "Mantler");
    expect_near("the mantler's height", lab.position().y, LEDGE, 0.03);
    watch(&mut lab, "Follower");
    let left = (lab.position() - v(0.0, LEDGE, 6.0)).norm();
    expect("the follower's distance from its goal", left, ..0.25);
}

/// The settings that a preset takes away from their defaults.
fn changed_by(preset: &str) -> Values {
    let (mut graph, node) = node_with_default_scripts();
    let preset = Preset::load(fixture(preset)).unwrap();
    preset.apply_to(&mut graph[node]);
    let (mut loaded, defaults) = (values_under(&graph, node), defaults());
    loaded.retain(|name, value| defaults[name] != *value);
    loaded
}

/// How many settings a preset's text holds. Its version is not one.
fn settings_in(preset: &str) -> usize {
    let is_value = |line: &&str| line.contains(": ") && line.ends_with(',');
    preset.lines().filter(is_value).count() - 1
}

#[test]
fn a_preset_loads() {
    let saved = table(&[FIRST_RELEASE, CAPSULE_BOUNDS]);
    let loaded = changed_by("character.ron");
    loaded
        .iter()
        .for_each(|(name, value)| assert_eq!(*value, saved[name], "{name}"));
    let text = fs::read_to_string(fixture("character.ron")).unwrap();
    assert_eq!(loaded.len(), settings_in(&text));
}

#[test]
fn a_preset_of_0_2_0_loads() {
    expect_same(&changed_by("release-0.2.0.ron"), &table(&[LATER_PRESET]));
}

#[test]
fn every_setting_of_a_preset_is_away_from_its_default_in_some_fixture() {
    let files = ["character.ron", "moves.ron", "release-0.2.0.ron"];
    let covered: Values = files.into_iter().flat_map(changed_by).collect();
    let (graph, node) = node_with_default_scripts();
    let all = Preset::from_node(&graph[node]).to_string();
    assert_eq!(covered.len(), settings_in(&all), "{covered:?} of {all}");
}

#[test]
fn scripts_keep_their_uuids() {
    let engine = logged_engine();
    let constructors = engine.serialization_context.script_constructors.map();
    let mut registered: Vec<_> = constructors
        .iter()
        .map(|(uuid, constructor)| format!("{} {uuid}", constructor.name))
        .collect();
    registered.sort();
    let pinned = [
        "BakedNavmesh 5b0e7d14-93ac-4f62-8e37-c41a6d92f0b5",
        "CharacterAnimator e3b94f07-8a61-4c2d-97e5-4f0d1a6b2c83",
        "DynamicCapsule 4e8a91d6-0c37-4b62-a5f1-d92c6e3b78a4",
        "FollowCamera d05c7e29-3b84-41a6-9f72-6e1b8c4a5d30",
        "FootPlacement 6f2c9b41-8d7e-4a35-b1c8-e05a73d94f26",
        "GravityZone c41f8d27-95b3-4e6a-8a70-2b6d3f19e5c8",
        "Knockdown c41f7a92-6b3d-4e58-8a07-d25e9b1c63f4",
        "MovingPlatform 1a7e4c98-6f25-4d3b-8c01-b5d29e7a63f8",
        "PathFollower 8c3f6a52-b7d1-4e94-a260-5f1e9d47c3b8",
        "PlayerInput 92f1b6a3-7d48-4e0b-b3c5-0a6e58d1f4c7",
        "SlopeMovement b7d3c2e4-5a19-4f0c-8e6d-31a9f47c0b52",
        "Surefoot (added by itself) 8d41e7a3-52c6-4f1b-9e08-a63f7c2b5d94",
        "Surface 91e4b7c2-6d35-4f8a-a0c9-3b72d58e1f64",
        "Traversal 5b8e2c74-f3a6-4d19-87b0-c6d41e92a357",
        "Water 2d7a6f93-1c48-4b0e-9f25-8e3b5a07c6d1",
    ];
    assert_eq!(registered, pinned);
}

fn values_in(engine: &fyrox::engine::Engine, lines: &[&str]) -> Values {
    let mut visitor = Visitor::load_from_memory(lines.join("\n").as_bytes()).unwrap();
    let loader = SceneLoader::load(
        "Scene",
        engine.serialization_context.clone(),
        engine.dyn_type_constructors.clone(),
        engine.resource_manager.clone(),
        &mut visitor,
        None,
    );
    let graph = block_on(loader.unwrap().finish()).graph;
    values_under(&graph, graph.get_root())
}

/// The lines of the region that starts on `first`: that one, or up to its closing brace.
fn region(lines: &[&str], first: usize) -> std::ops::Range<usize> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let closes = |line: &&str| line.trim() == "}" && indent(line) == indent(lines[first]);
    match lines[first].ends_with("{}") {
        true => first..first + 1,
        false => first..first + 1 + lines[first..].iter().position(closes).unwrap(),
    }
}

#[test]
fn a_scene_that_lacks_a_field_or_has_an_unknown_one_keeps_all_its_scripts() {
    let (engine, defaults) = (logged_engine(), defaults());
    let text = fs::read_to_string(fixture("character.rgs")).unwrap();
    let lines: Vec<_> = text.lines().collect();
    let whole = values_in(&engine, &lines);
    let name = |line: usize| Some(lines[line].trim().split_once('[')?.0);
    let scripts = (0..lines.len()).filter(|line| name(*line) == Some("ScriptData"));
    // These are the engine's own wrappers around a field's value.
    let is_field = |name: &str| !["ScriptData", "Data", "Value", "Item0", "0"].contains(&name);
    let fields: Vec<_> = scripts
        .flat_map(|script| region(&lines, script))
        .filter(|line| name(*line).is_some_and(is_field))
        .collect();
    assert!(fields.len() > table(&[FIRST_RELEASE, CAPSULE_BOUNDS]).len());

    for field in fields {
        let (before, after) = (&lines[..field], &lines[region(&lines, field).end..]);
        let lacking = values_in(&engine, &[before, after].concat());
        assert_eq!(lacking.len(), whole.len(), "without {}", lines[field]);
        let removed = name(field).unwrap().to_lowercase();
        for (setting, value) in lacking.iter().filter(|(s, value)| whole[*s] != **value) {
            assert!(setting
                .replace('_', "")
                .split('.')
                .any(|part| part == removed));
            assert_eq!(*value, defaults[setting], "{setting}");
        }
        let unknown = ["Wings[Value<f32:2>Flags<u8:1>]{}"];
        let with_unknown = [before, &unknown, &lines[field..]].concat();
        expect_same(&values_in(&engine, &with_unknown), &whole);
    }
}
