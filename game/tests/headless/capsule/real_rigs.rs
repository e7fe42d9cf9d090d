//! Third-party rigs, from the folder that `SUREFOOT_ASSETS` names.

use crate::lab::*;
use fyrox::{
    resource::model::ModelResourceExtension,
    scene::{
        animation::{AnimationPlayer, AnimationPlayerBuilder},
        mesh::Mesh,
    },
};

fn is_skinned(mesh: &Mesh) -> bool {
    mesh.surfaces()
        .iter()
        .any(|surface| !surface.bones().is_empty())
}

struct Trial<'a> {
    standing_clip: &'a str,
    /// The meshes that are the body.
    counts: fn(&Mesh) -> bool,
    /// The joints that must stay inside the capsule.
    torso: &'a [&'a str],
}

impl Trial<'_> {
    /// Plays every clip, and holds the top's miss to the `row` of the table in docs/capsule.md.
    fn run(&self, lab: &mut Lab, row: &str) {
        lab.play_clip(self.standing_clip);
        lab.run(0.5);
        let (sole, standing) = lab.skin_span(self.counts);
        let (start, bottom, body) = (lab.position(), lab.capsule_span().0, lab.body);
        expect_near("the bottom", bottom, sole, 0.03 * standing);
        let is_joint =
            |node: &Node, name: &str| node.name() == name && node.cast::<Mesh>().is_none();
        let torso = self.torso.iter();
        let torso: Vec<_> = torso
            .map(|name| lab.graph().find_handle(body, &mut |n| is_joint(n, name)))
            .collect();
        let (mut worst, mut failures) = (0f32, Vec::new());
        let clips = lab.clips();
        for (clip, length) in clips.iter() {
            lab.play_clip(self.standing_clip);
            lab.run(0.8).hugs();
            lab.play_clip(clip);
            lab.run(0.1).hugs();
            let (mut misses, mut outside, mut widest) = (Vec::new(), Vec::new(), 0f32);
            while (misses.len() as f32) < length.clamp(0.7, 3.0) * 60.0 {
                let moved = (lab.run(1.0 / 60.0).hugs().end() - start).norm();
                expect(&format!("the movement in {clip}"), moved, ..0.002);
                expect_near("the bottom", lab.capsule_span().0, bottom, 0.002);
                misses.push((lab.capsule_span().1 - lab.skin_span(self.counts).1).abs() / standing);
                let joints = torso
                    .iter()
                    .map(|joint| lab.shown_at(*joint) - lab.position());
                // A swimmer's torso is under the floor, where the capsule may not go.
                let joints = joints.filter(|joint| joint.y > bottom + 0.03 * standing);
                outside.push(
                    joints
                        .map(|joint| lab.outside_capsule(joint))
                        .fold(-1.0, f32::max),
                );
                widest = widest.max(lab.capsule_shape().2);
            }
            let (miss, outside) = (percentile_95(misses), percentile_95(outside));
            println!(
                "{clip}: miss {:.2}%, torso {outside:.2} m, radius {widest:.2} m",
                miss * 100.0
            );
            worst = worst.max(miss);
            if miss > 0.021 || outside > 0.0 {
                failures.push((clip, miss, outside));
            }
        }
        println!("Worst of {} clips: {:.1}%", clips.len(), worst * 100.0);
        assert!(failures.is_empty(), "{failures:?}");
        // One in the table's last digit.
        let measured = [(clips.len() as f32, 0.0), (worst * 100.0, 0.1)];
        figures::expect_row(figures::CAPSULE, row, &measured);
    }
}

const MANNEQUIN_TRIAL: Trial = Trial {
    standing_clip: "Idle_Loop",
    counts: is_skinned,
    torso: &[
        "DEF-hips",
        "DEF-spine.001",
        "DEF-spine.002",
        "DEF-spine.003",
    ],
};

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn the_realistic_mannequin() {
    let (mut lab, _) = wearing(MANNEQUIN, 1.0);
    MANNEQUIN_TRIAL.run(&mut lab, "Quaternius's mannequin, glTF");
    lab.play_clip("Idle_Loop");
    lab.run(2.0).hugs();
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
    let player = lab.find::<AnimationPlayer>();
    for name in ["idle", "jog", "crouch"] {
        let file = lab.load(&format!("mannequin-{name}.fbx"));
        let clips = file.retarget_animations_to_player(model, player, lab.graph());
        let player: &mut AnimationPlayer = lab.graph()[player].cast_mut().unwrap();
        player.animations_mut().get_mut(clips[0]).set_name(name);
    }
    let trial = Trial {
        standing_clip: "idle",
        ..MANNEQUIN_TRIAL
    };
    trial.run(&mut lab, "The same as FBX");
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_knight_with_a_huge_head_and_every_weapon() {
    let trial = Trial {
        standing_clip: "Idle",
        counts: |mesh| is_skinned(mesh) || mesh.name().contains("Helmet"),
        torso: &["hips", "spine", "chest"],
    };
    let (mut lab, _) = wearing("Knight.glb", 0.75);
    trial.run(&mut lab, "Kay Lousberg's knight");
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_knight_whose_meshes_the_importer_shuffles() {
    let (mut lab, _) = wearing("Knight-as-published.glb", 0.75);
    lab.play_clip("Running_A");
    lab.run(1.0);
    expect("the walk", lab.walk(Vec3::z(), 1.0).hugs().moved().z, 3.7..);
    let warnings = warnings_about("DynamicCapsule on \"Knight-as-published.glb");
    assert!(
        matches!(&warnings[..], [only] if only.contains("shuffled")),
        "{warnings:?}"
    );
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_robot_of_rigid_parts() {
    let trial = Trial {
        standing_clip: "Idle",
        counts: |_| true,
        torso: &["Hips", "Abdomen", "Neck"],
    };
    let (mut lab, _) = wearing("RobotExpressive.glb", 0.4);
    trial.run(&mut lab, "Tomás Laulhé's robot");
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_fox() {
    let trial = Trial {
        standing_clip: "Survey",
        counts: is_skinned,
        torso: &["b_Hip_01", "b_Spine01_02", "b_Spine02_03", "b_Neck_04"],
    };
    let (mut lab, _) = wearing("Fox.glb", 0.01);
    trial.run(&mut lab, "PixelMannen's fox");
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_rig_whose_rest_pose_floats() {
    let trial = Trial {
        standing_clip: "idle",
        counts: is_skinned,
        torso: &["pelvis", "spine_01", "spine_02"],
    };
    let (mut lab, _) = wearing("mannequiny-0.3.0.glb", 1.0);
    trial.run(&mut lab, "GDQuest's Mannequiny");
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_rig_of_several_skins_with_a_skinned_sword() {
    let trial = Trial {
        standing_clip: "Idle_Neutral",
        counts: |mesh| mesh.name() != "Sword",
        torso: &["Hips", "Abdomen", "Chest"],
    };
    let (mut lab, _) = wearing(CYBERPUNK.file, CYBERPUNK.scale);
    trial.run(&mut lab, "Quaternius's cyberpunk rig");
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_husky_a_horse_and_a_spider() {
    let torsos: [&[&str]; 3] = [
        &["Back", "Torso2"],
        &["hips", "spine_3"],
        &["hips", "spine_2"],
    ];
    let actors = [
        (HUSKY, "Quaternius's husky"),
        (HORSE, "Mesh2Motion's horse"),
        (SPIDER, "Mesh2Motion's spider"),
    ];
    for ((actor, row), torso) in actors.into_iter().zip(torsos) {
        // The spider's idle has its feet under the floor.
        let trial = Trial {
            standing_clip: actor.standing[usize::from(actor.file == SPIDER.file)],
            counts: is_skinned,
            torso,
        };
        trial.run(&mut wearing(actor.file, actor.scale).0, row);
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn ik_and_control_bones_are_never_used() {
    let (mut lab, _) = wearing("Knight.glb", 0.75);
    for joints_only in [false, true] {
        let (mut settings, body) = (DynamicCapsule::default(), lab.body);
        *settings.joints_only = joints_only;
        let fit = FitPreview::default()
            .fit(&settings, lab.graph(), body)
            .unwrap();
        let names: Vec<_> = fit.used.iter().map(|bone| lab.node(*bone).name()).collect();
        let is_control = |name: &&str| {
            ["IK", "control", "root"]
                .iter()
                .any(|word| name.contains(word))
        };
        assert!(
            names.contains(&"head") && !names.iter().any(is_control),
            "{names:?}"
        );
    }
}
