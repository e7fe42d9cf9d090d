//! The folders of third-party characters.

use super::Character;
use std::{fs, path::Path};

/// Each folder, its model, and the clip that it runs with: the start of its name.
const SHARED: [(&str, &str, &str); 25] = [
    ("bare_hips", "mannequin.fbx", "jog"),
    ("boxman", "boxman.glb", "run"),
    ("centred_binds", "mannequin.glb", "Built-in"),
    ("cesium_new", "cesium_man.gltf", "Built-in"),
    ("deer", "Deer.glb", "AnimalArmature|Gallop"),
    ("diagonal", "mannequin.glb", "run"),
    ("empty_scene", "mannequin.glb", "run"),
    ("kaykit", "mannequin.glb", "Rig_Medium|Running_A"),
    ("landing", "mannequin.glb", "run"),
    ("nameless", "mannequin.glb", "run"),
    ("no_mesh", "mannequin.glb", "run"),
    ("pab", "arnaud.fbx", "run"),
    ("plain_fbx", "mannequin.fbx", "jog"),
    ("plain_glb", "mannequin.glb", "run"),
    ("qchar", "Character.glb", "CharacterArmature|Run"),
    ("raptor", "Velociraptor.glb", "Armature|Velociraptor_Run"),
    ("rocketbox", "Male_Adult_17.fbx", "Built-in"),
    ("rotation_order", "mannequin.fbx", "jog"),
    ("signs", "mannequin.glb", "run"),
    ("sintel", "human-sintel.glb", "Built-in"),
    ("sword_hand", "mannequin.glb", "run"),
    (
        "takes",
        "KayKit Animated Character_v1.1.fbx",
        "KayKit Animated Character|Run",
    ),
    ("vrm_file", "mannequin.vrm", "Built-in"),
    ("witch", "Witch.glb", "Built-in"),
    ("z_up", "mannequin.fbx", "jog"),
];

/// Two animals, and a figure with no legs.
const NOT_HUMANOIDS: [&str; 3] = ["deer", "raptor", "takes"];

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn every_third_party_character_looks_right_and_each_humanoid_falls_and_gets_up() {
    let assets = std::env::var_os("SUREFOOT_ASSETS").expect("SUREFOOT_ASSETS is not set");
    for (name, model, run) in SHARED {
        let character = Character::made(name, |folder| {
            for file in fs::read_dir(Path::new(&assets).join("characters").join(name))
                .unwrap()
                .flatten()
            {
                fs::write(
                    folder.join(file.file_name()),
                    fs::read(file.path()).unwrap(),
                )
                .unwrap();
            }
            folder.join(model)
        });
        assert_eq!(character.report.faults(), [""; 0], "{name}");
        assert!(character.row("running").clip.starts_with(run), "{name}");
        if !NOT_HUMANOIDS.contains(&name) {
            character.assert_falls_and_gets_up(name);
        }
    }
}
