//! Skeletons and skins of unusual shapes.

use super::{bare_model, Character, STILL};
use crate::common::{download::Gltf, project::mannequin};
use serde_json::json;

fn assert_looks_ahead(character: &Character) {
    let rotation = character.scene.graph[character.body]
        .local_transform()
        .rotation();
    assert!(rotation.angle() < 0.01, "it looks backwards");
}

/// The places in the skin's list of joints of these bones.
fn joints<const N: usize>(model: &Gltf, names: [&str; N]) -> [u8; N] {
    let joints = model.document["skins"][0]["joints"].as_array().unwrap();
    let name = |joint: &serde_json::Value| {
        &model.document["nodes"][joint.as_u64().unwrap() as usize]["name"]
    };
    names.map(|wanted| {
        joints
            .iter()
            .position(|joint| name(joint) == wanted)
            .unwrap() as u8
    })
}

#[test]
fn boots_with_no_bones_of_their_own_stand_flat_on_straight_legs() {
    let shins = joints(&bare_model(), ["shin_l", "shin_r"]);
    let model = bare_model().with_vertices(|position, joints, _| {
        if position[1] < 0.2 {
            let [left, right] = shins;
            joints.fill(if position[0] < 0.0 { right } else { left });
        }
    });
    let character = Character::of("boots", model, Vec::new());
    assert!(character.row("running").soles.unwrap().abs() < 0.01);
}

#[test]
fn the_toes_of_a_tall_boot_are_not_its_ankle() {
    // A cartoon's long boots, under twist bones as Rigify has them.
    let mut model = bare_model().with_vertices(|position, _, _| {
        if position[1] < 0.09 && position[2] > 0.0 {
            position[2] *= 2.4;
        }
    });
    for (side, x) in [("l", 0.09), ("r", -0.09)] {
        let [shin, twist, foot, toes] =
            ["shin", "twist", "foot", "toes"].map(|bone| format!("{bone}_{side}"));
        model.add_node(&twist, &shin, [0.0, -0.11, 0.0]);
        model.hang(&foot, &twist, [0.0, -0.11, 0.0]);
        model.hang(&toes, &foot, [0.0, -0.29, 0.31]);
        model.bind_at(&foot, [x, 0.29, 0.0]);
        model.bind_at(&toes, [x, 0.0, 0.31]);
    }
    let character = Character::of("tall boots", model, Vec::new());
    assert_looks_ahead(&character);
}

#[test]
fn a_sword_that_is_skinned_to_one_hand_leaves_the_arms_a_pair() {
    let [hand] = joints(&bare_model(), ["hand_r"]);
    let model = bare_model().with_vertices(|position, joints, _| {
        if joints[0] == hand && position[1] < 0.8 {
            position[2] = position[2] * 4.0 + 0.6;
        }
    });
    let character = Character::made("sword", |folder| model.write(folder.join("Hero.glb")));
    assert_eq!(character.row("running").clip, "Built-in: run");
}

#[test]
fn a_pelvis_above_the_bone_that_the_legs_hang_from_goes_with_it() {
    let mut model = bare_model();
    model.hang("thigh_l", "spine", [0.09, -0.14, 0.0]);
    model.hang("thigh_r", "spine", [-0.09, -0.14, 0.0]);
    assert!(Character::of("biped", model, Vec::new()).most_tear() < 0.1);
}

#[test]
fn vertices_that_are_weighted_to_the_root_do_not_stay_behind() {
    let model = bare_model().with_vertices(|position, joints, weights| {
        if position[1] < 0.01 && position[2] < -0.03 {
            joints[1..].fill(0);
            weights.copy_from_slice(&[0.5, 0.5, 0.0, 0.0]);
        }
    });
    assert!(Character::of("stray weights", model, Vec::new()).most_tear() < 0.1);
}

#[test]
fn hips_that_no_skin_lists_are_a_bone_all_the_same() {
    let mut model =
        bare_model().with_vertices(|_, joints, _| *joints = joints.map(|joint| joint.max(2)));
    let spares = ["eye_l", "eye_r"].map(|name| model.add_node(name, "head", [0.0; 3]));
    for (joint, spare) in spares.into_iter().enumerate() {
        model.document["skins"][0]["joints"][joint] = json!(spare);
    }
    let character = Character::of(
        "bare hips",
        model,
        vec![("Crouched Walking", Gltf::clip("crouch_walk", STILL))],
    );
    assert!(character.row("sprinting").soles.unwrap().abs() < 0.02);
}

#[test]
fn round_feet_that_hang_from_the_root_stay_on_their_legs() {
    // Their bones are at the front, where toes would say that it looks backwards.
    let mut model = bare_model().with_vertices(|position, _, _| {
        if position[1] < 0.12 {
            position[2] = position[2] * 0.3 - 0.05;
        }
    });
    model.hang("foot_l", "root", [0.09, 0.08, 0.0]);
    model.hang("foot_r", "root", [-0.09, 0.08, 0.0]);
    let character = Character::of(
        "round feet",
        model,
        vec![("Idle", Gltf::clip("idle", STILL))],
    );
    assert!(character.most_tear() < 0.1);
    assert_looks_ahead(&character);
}

#[test]
fn short_legs_run_in_bounds_and_a_cartoons_own_run_sets_the_speed() {
    let small = |mut model: Gltf| {
        model.node("root")["scale"] = json!([0.4, 0.4, 0.4]);
        model
    };
    let bounding = Character::of("short legs", small(bare_model()), Vec::new());
    assert!(bounding.row("running").speed > 3.0);
    let own = Character::of("cartoon", small(Gltf::read(&mannequin())), Vec::new());
    let run = own.row("running");
    assert!(
        run.clip.starts_with("run") && run.speed < 3.0 && run.steps.unwrap() < 5.0,
        "{run:?}"
    );
}
