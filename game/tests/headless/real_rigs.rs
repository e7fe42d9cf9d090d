//! Third-party rigs, from the folder that `SUREFOOT_ASSETS` names.

use crate::lab::*;
use fyrox::{
    resource::model::ModelResourceExtension,
    scene::{
        animation::{AnimationPlayer, AnimationPlayerBuilder},
        mesh::Mesh,
    },
};

fn wearing(file: &str, scale: f32) -> (Lab, Handle<Node>) {
    let mut lab = Lab::default();
    lab.floor();
    let body = lab.spawn(Vec3::zeros());
    lab.graph()[body].set_name(file);
    lab.graph()[body].add_script(DynamicCapsule::default());
    let model = lab.instantiate(file);
    lab.graph().link_nodes(model, body);
    lab.graph()[model]
        .local_transform_mut()
        .set_scale(Vec3::repeat(scale));
    (lab, model)
}

fn is_skinned(mesh: &Mesh) -> bool {
    mesh.surfaces()
        .iter()
        .any(|surface| !surface.bones().is_empty())
}

/// Plays each clip, the first of which stands, and holds the top to 3% of the standing height.
fn follows(lab: &mut Lab, clips: &[&str], counts: fn(&Mesh) -> bool) {
    lab.play_clip(clips[0]);
    lab.run(0.5);
    let (sole, standing) = lab.skin_span(counts);
    expect_near("the bottom", lab.capsule_span().0, sole, 0.03 * standing);
    let start = lab.position();
    for clip in clips {
        lab.play_clip(clip);
        let mut misses = Vec::new();
        let run = lab.run_with(2.5, |lab, _| {
            misses.push((lab.capsule_span().1 - lab.skin_span(counts).1).abs() / standing)
        });
        misses.sort_by(f32::total_cmp);
        let miss = misses[misses.len() * 95 / 100];
        let moved = run
            .hugs()
            .samples
            .iter()
            .map(|s| (s.position - start).norm())
            .fold(0.0, f32::max);
        println!(
            "{clip}: top missed by {:.2}%, body moved {:.2} mm, radius {:.2}",
            miss * 100.0,
            moved * 1000.0,
            lab.capsule_shape().2
        );
        expect("the miss", miss, ..=0.03);
        expect("the movement", moved, ..0.002);
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_realistic_mannequin() {
    let (mut lab, _) = wearing("AnimationLibrary_Godot_Standard.gltf", 1.0);
    let clips = [
        "Idle_Loop",
        "Walk_Loop",
        "Jog_Fwd_Loop",
        "Crouch_Idle_Loop",
        "Crouch_Fwd_Loop",
        "Sitting_Enter",
        "Sitting_Idle_Loop",
        "Sitting_Exit",
    ];
    follows(&mut lab, &clips, is_skinned);
    for clip in ["Roll", "Death01", "Swim_Fwd_Loop", "Idle_Loop"] {
        lab.play_clip(clip);
        lab.run(2.0).hugs();
    }
    expect("the radius at rest", lab.capsule_shape().2, 0.15..0.35);
    lab.play_clip("Jump_Start");
    assert_eq!(lab.jump(2.0).landings().len(), 1);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_mannequin_as_fbx_with_separate_clips() {
    let (mut lab, model) = wearing("mannequin.fbx", 0.01);
    if lab.find::<AnimationPlayer>().is_none() {
        lab.attach(
            model,
            AnimationPlayerBuilder::new(BaseBuilder::new()).build_node(),
        );
    }
    let (names, player) = (["idle", "jog", "crouch"], lab.find::<AnimationPlayer>());
    for name in names {
        let file = lab.load(&format!("mannequin-{name}.fbx"));
        let clips = file.retarget_animations_to_player(model, player, lab.graph());
        let player: &mut AnimationPlayer = lab.graph()[player].cast_mut().unwrap();
        player.animations_mut().get_mut(clips[0]).set_name(name);
    }
    follows(&mut lab, &names, is_skinned);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_knight_with_a_huge_head_and_every_weapon() {
    let (mut lab, _) = wearing("Knight.glb", 0.75);
    follows(&mut lab, &["Idle", "Walking_A", "Running_A"], is_skinned);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_knight_whose_meshes_the_importer_shuffles() {
    let (mut lab, _) = wearing("Knight-as-published.glb", 0.75);
    lab.play_clip("Running_A");
    lab.run(1.0);
    expect("the walk", lab.walk(Vec3::z(), 1.0).hugs().moved().z, 3.7..);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_robot_of_rigid_parts() {
    let (mut lab, _) = wearing("RobotExpressive.glb", 0.4);
    follows(&mut lab, &["Idle", "Walking", "Sitting"], |mesh| {
        !is_skinned(mesh)
    });
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_fox() {
    let (mut lab, _) = wearing("Fox.glb", 0.01);
    follows(&mut lab, &["Survey", "Walk", "Run"], is_skinned);
    expect("the radius", lab.capsule_shape().2, 0.1..0.3);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_rig_whose_rest_pose_floats() {
    let (mut lab, _) = wearing("mannequiny-0.3.0.glb", 1.0);
    follows(&mut lab, &["idle", "run"], is_skinned);
}
