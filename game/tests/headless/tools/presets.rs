//! Presets: what they hold, what is refused, and how the shipped ones feel.

use crate::lab::*;
use fyrox::scene::collider::BitMask;
use std::fs;
use surefoot::preset::Preset;

fn character() -> Node {
    let scripts = BaseBuilder::new()
        .with_script(SlopeMovement::default())
        .with_script(DynamicCapsule::default());
    PivotBuilder::new(scripts).build_node()
}

fn movement(node: &mut Node) -> &mut SlopeMovement {
    node.try_get_script_mut().unwrap()
}

const CLEAN: &str = "(
    version: 1,
    movement: (
        move_speed: 7.0,
        jumping: (air_jumps: 2),
        ground: (plant_feet: false),
    ),
    capsule: (radius_padding: -0.5),
)
";

#[test]
fn a_preset_carries_every_setting_but_those_that_belong_to_the_scene() {
    let mut tuned = character();
    tuned
        .scripts_mut()
        .for_each(|script| inspector::change_all(script, 0.3));
    *movement(&mut tuned).jumping.air_jumps = 3;
    let mut copy = character();
    let text = Preset::from_node(&tuned).to_string();
    Preset::parse(&text).unwrap().apply_to(&mut copy);

    let rows = std::iter::zip(inspector::settings(&tuned), inspector::settings(&copy));
    let left_out: Vec<_> = rows
        .zip(inspector::settings(&character()))
        .filter(|((tuned, copy), default)| copy != tuned || copy == default)
        .map(|(_, (name, _))| name)
        .collect();
    let expected = [
        "SlopeMovement.enabled",
        "SlopeMovement.debug_draw",
        "SlopeMovement.sleeps_in_physics",
        "SlopeMovement.collider",
        "SlopeMovement.ground.groups",
        "SlopeMovement.facing.enabled",
        "SlopeMovement.facing.node",
        "SlopeMovement.facing.front",
        "DynamicCapsule.enabled",
        "DynamicCapsule.debug_draw",
        "DynamicCapsule.skeleton_root",
        "DynamicCapsule.ignored_nodes",
        "DynamicCapsule.collider",
    ];
    assert_eq!(left_out, expected);
}

#[test]
fn a_missing_field_has_its_default_and_the_scenes_own_settings_stay() {
    let mut node = character();
    let before = movement(&mut node);
    (*before.jump_height, *before.collider) = (9.0, Handle::new(3, 1));
    (*before.facing.front, *before.ground.groups) = (FrontAxis::NegativeX, BitMask(2));
    let capsule = node.try_get_script_mut::<DynamicCapsule>().unwrap();
    *capsule.radius_padding = 0.1;

    let preset = Preset::parse("(movement: (move_speed: 7))").unwrap();
    preset.apply_to(&mut node);
    let after = movement(&mut node);
    assert_eq!((*after.move_speed, *after.jump_height), (7.0, 1.2));
    assert_eq!(
        (*after.collider, *after.facing.front, *after.ground.groups),
        (Handle::new(3, 1), FrontAxis::NegativeX, BitMask(2))
    );
    let capsule = node.try_get_script::<DynamicCapsule>().unwrap();
    assert_eq!(*capsule.radius_padding, 0.1);
}

#[test]
fn files_typed_by_hand_load_as_clean_ones() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        let text = format!("\u{FEFF}{CLEAN}");
        text.encode_utf16().flat_map(unit).collect::<Vec<_>>()
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("typed.ron");
    for bytes in [
        format!("\u{FEFF}{CLEAN}").into_bytes(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', " // why\r").into(),
        format!("/* mine */ Preset{CLEAN}// the end").into(),
        CLEAN.replace("7.0", "7").replace(": 2", ": 2.0").into(),
        CLEAN.replace("7.0", "+7.").replace("-0.5", "-.5").into(),
        CLEAN.replace(' ', "\u{A0}").replace('-', "\u{2212}").into(),
        CLEAN
            .replace("version: 1,", "")
            .replace("    ", "\t")
            .into(),
        [b"// caf\xE9\n", CLEAN.as_bytes()].concat(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        fs::write(&path, &bytes).unwrap();
        let shown = String::from_utf8_lossy(&bytes);
        assert_eq!(
            Preset::load(&path),
            Ok(Preset::parse(CLEAN).unwrap()),
            "{shown}"
        );
    }
}

#[test]
fn a_bad_file_is_refused_with_its_name_line_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.ron");
    for (from, to, line, cause) in [
        ("move_speed", "move_sped", 4, "`movement.move_sped` is not"),
        ("capsule", "camera", 8, "version, movement, capsule"),
        ("plant_feet", "groups", 6, "`movement.ground.groups`"),
        ("7.0", "101", 4, "from 0 to 100, not 101"),
        ("7.0", "-1", 4, "from 0 to 100, not -1"),
        ("7.0", "NaN", 4, "not NaN"),
        ("7.0", "1e99", 4, "not inf"),
        ("7.0", "\"7\"", 4, "`movement.move_speed` must be a number"),
        ("7.0", "7,5", 4, "`move_speed: 7,5,`"),
        ("7.0", "4,5", 4, "Use a point for decimals"),
        ("7.0", "1,000", 4, "nothing between thousands"),
        ("move_speed", "speed.sprint", 4, "`speed: (sprint: 7)`"),
        ("move_speed", "speed", 4, "`speed: (sprint: ...)`"),
        (
            "move_speed: 7.0",
            "air: fast",
            4,
            "`movement.air` is a section",
        ),
        ("7.0", "7, move_speed: 8", 4, "twice"),
        (": 2", ": 2.5", 5, "whole number"),
        (": 2", ": 256", 5, "not 256"),
        ("false", "0", 6, "`true` or `false`"),
        (
            "version: 1",
            "version: 2, wings: 2",
            2,
            "version 2 is newer",
        ),
        ("version: 1", "version: 0", 2, "`version` must be 1"),
        ("\n)", "", 8, "ends too soon"),
        (CLEAN, "", 1, "empty"),
    ] {
        for ending in ["\n", "\r\n"] {
            fs::write(&path, CLEAN.replace(from, to).replace('\n', ending)).unwrap();
            let message = Preset::load(&path).unwrap_err().to_string();
            let place = format!("{}, line {line}: ", path.display());
            assert!(
                message.starts_with(&place) && message.contains(cause),
                "{to}: {message}"
            );
        }
    }
    fs::write(&path, format!("{CLEAN}{}", " ".repeat(1_000_000))).unwrap();
    let message = Preset::load(&path).unwrap_err().to_string();
    assert!(message.contains("bad.ron: it is over 1 MB"), "{message}");
    let message = Preset::load(folder.path().join("absent.ron")).unwrap_err();
    assert!(message
        .to_string()
        .contains("absent.ron: it cannot be read"));
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let whole = CLEAN.trim_end();
    for length in 0..whole.len() {
        assert!(Preset::parse(&whole[..length]).is_err(), "{length}");
    }
}

#[test]
fn a_bad_value_in_the_scene_is_saved_as_it_is_used() {
    let mut node = character();
    *movement(&mut node).move_speed = f32::NAN;
    *movement(&mut node).jump_height = 900.0;
    let text = Preset::from_node(&node).to_string();
    Preset::parse(&text).unwrap().apply_to(&mut node);
    let after = movement(&mut node);
    assert_eq!((*after.move_speed, *after.jump_height), (SPEED, 50.0));
}

#[test]
fn a_reader_never_sees_half_a_saved_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/mine.ron");
    let presets: Vec<_> = Preset::shipped().into_iter().map(|(_, p)| p).collect();
    presets[0].save(&path).unwrap();
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| (0..60).for_each(|i| presets[i % 3].save(&path).unwrap()));
        while !writer.is_finished() {
            assert!(presets.contains(&Preset::load(&path).unwrap()));
        }
    });

    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let refusal = presets[0].save(&path).unwrap_err().to_string();
    assert!(
        refusal.contains("mine.ron: it cannot be written"),
        "{refusal}"
    );
    assert_eq!(Preset::load(&path).unwrap(), presets[2]);
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn an_instance_of_a_prefab_keeps_its_preset() {
    let mut level = Lab::default();
    level.instantiate("player.rgs");
    level.watch_first_character();
    let (preset, body) = (Preset::parse(CLEAN).unwrap(), level.body);
    preset.apply_to(&mut level.graph()[body]);
    let applied = Preset::from_node(level.node(body));
    assert!(applied
        .to_string()
        .starts_with(preset.to_string().trim_end_matches([')', '\n'])));
    level.save("preset-level.rgs");

    let mut reopened = Lab::default();
    reopened.instantiate("preset-level.rgs");
    reopened.watch_first_character();
    assert_eq!(Preset::from_node(reopened.node(reopened.body)), applied);
}

#[test]
fn the_shipped_presets_feel_clearly_different() {
    let feel = |(name, preset): (&str, Preset)| {
        let mut lab = Lab::on_floor(Setting::default());
        let body = lab.body;
        preset.apply_to(&mut lab.graph()[body]);
        lab.walk(Vec3::z(), 1.0);
        let speed = lab.run(0.5).speed();
        let skid = lab.stop(1.0).moved().z;
        let apex = lab.jump(2.0).apex();
        lab.jump(0.05);
        let steered = lab.walk(Vec3::x(), 0.3).moved().x;
        println!("{name}: {speed} m/s, stops in {skid} m, jumps {apex} m, steers {steered} m");
        let feel = [speed, skid, apex, steered];
        // One in the table's last digit.
        let measured = feel.map(|figure| (figure, 0.01));
        figures::expect_row(figures::TUNING, &format!("`{name}`"), &measured);
        feel
    };
    let feels: Vec<_> = Preset::shipped().into_iter().map(feel).collect();
    for (a, b) in [(0, 1), (0, 2), (1, 2)] {
        for (a, b) in std::iter::zip(feels[a], feels[b]) {
            expect("the ratio", a.max(b) / a.min(b), 1.3..);
        }
    }
}

#[test]
fn a_refusal_is_short_whatever_it_echoes_and_keeps_its_advice() {
    let name = "x".repeat(900_000);
    for (text, advice) in [
        (format!("(version: 1, {name}: 1)"), "Here it has: version"),
        (
            format!("(movement: (air: ({name}: 1)))"),
            "Here it has: control",
        ),
        (format!("{name}(version: 1)"), "Preset"),
        (format!("(r#{name}.é: 1)"), "`"),
        (format!("#![enable({name})] (version: 1)"), "extension"),
        ("(version: 1e308)".into(), "Update Surefoot"),
    ] {
        let message = Preset::parse(&text).unwrap_err().to_string();
        assert!(message.len() < 400, "{} bytes", message.len());
        assert!(message.contains(advice), "{message}");
    }
    expect(
        "a path's",
        Preset::load(&name).unwrap_err().to_string().len() as f32,
        ..400.0,
    );

    let mut lab = Lab::default();
    let root = lab.graph().get_root();
    let node = lab.add_pivot(root, Vec3::zeros());
    lab.graph()[node].set_name("long name ".repeat(90_000));
    lab.graph()[node].add_script(Water::default());
    let message = checks::check(lab.graph(), node)[0].to_string();
    assert!(message.len() < 1000 && message.contains("Is Sensor"));
}
