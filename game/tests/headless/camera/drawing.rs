//! What a camera draws of its own character: the body, the head and the shadow.

use super::{picture::*, *};
use fyrox::{
    core::visitor::Visitor,
    scene::{
        base::{LevelOfDetail, LodGroup},
        mesh::Mesh,
    },
};

fn add_mirror(lab: &mut Lab) -> Handle<Node> {
    CameraBuilder::new(at(v(0.0, 1.0, 5.0)))
        .build(lab.graph())
        .to_base()
}

fn in_first_person() -> (Lab, Handle<Node>) {
    let mut lab = Lab::with_player();
    *lab.camera().first_person = true;
    lab.run(1.0);
    let camera = lab.find::<Camera>();
    (lab, camera)
}

#[track_caller]
fn expect_whole_shadow(lab: &Lab, camera: Handle<Node>, mirror: Handle<Node>) {
    let whole = drawn(lab, mirror, COLOUR);
    assert!(!whole.is_empty());
    for (pass, camera) in SHADOWS
        .into_iter()
        .flat_map(|pass| [(pass, camera), (pass, mirror)])
    {
        let shadow = drawn(lab, camera, pass);
        assert_eq!(
            (shadow.len(), top(&shadow)),
            (whole.len(), top(&whole)),
            "{pass}"
        );
    }
}

/// Asserts that nothing is seen from inside, or from nearer than `least` metres. Returns the share of
/// the picture that the model fills.
#[track_caller]
fn expect_clear_view(what: &str, lab: &Lab, least: f32) -> f32 {
    let (seen, all) = pixels(lab, lab.find::<Camera>());
    for pixel in &seen {
        let is_in_face = pixel.distance < least || pixel.is_inside && pixel.distance < 3.0 * least;
        assert!(
            !is_in_face,
            "{what}: {} m, inside: {}",
            pixel.distance, pixel.is_inside
        );
    }
    seen.len() as f32 / all as f32
}

#[test]
fn pressed_against_a_wall_the_model_keeps_its_shadow() {
    let mut lab = Lab::with_player();
    let (camera, mirror) = (lab.find::<Camera>(), add_mirror(&mut lab));
    lab.block(v(-9.0, 0.0, -2.0), v(9.0, 9.0, -1.5));
    lab.walk(-Vec3::z(), 1.5);
    assert!(drawn(&lab, camera, COLOUR).is_empty());
    expect_whole_shadow(&lab, camera, mirror);
    lab.walk(Vec3::z(), 1.0);
    assert_eq!(
        drawn(&lab, camera, COLOUR).len(),
        drawn(&lab, mirror, COLOUR).len()
    );
    expect_whole_shadow(&lab, camera, mirror);
}

#[test]
fn in_first_person_the_body_has_no_head_and_its_shadow_has() {
    let (mut lab, camera) = in_first_person();
    let mirror = add_mirror(&mut lab);
    lab.tick();
    expect(
        "the top of the body",
        top(&drawn(&lab, camera, COLOUR)),
        1.4..1.58,
    );
    expect(
        "the top in a mirror",
        top(&drawn(&lab, mirror, COLOUR)),
        1.75..,
    );
    expect_whole_shadow(&lab, camera, mirror);
    *lab.camera().show_body = false;
    lab.tick();
    assert!(drawn(&lab, camera, COLOUR).is_empty());
    expect_whole_shadow(&lab, camera, mirror);
}

#[test]
fn the_eyes_see_the_body_from_outside_in_every_gait() {
    for pitch in [0.0, 45.0, 85.0] {
        let (mut lab, _) = in_first_person();
        lab.camera().set_pitch(pitch);
        lab.run(0.3);
        for (what, way) in [
            ("idle", 0.0),
            ("run", 1.0),
            ("sprint", 1.0),
            ("jump", 1.0),
            ("back", -1.0),
            ("crouch", 0.0),
            ("crouch walk", 1.0),
        ] {
            lab.steer(Vec3::z() * way);
            lab.movement().set_sprinting(what == "sprint");
            lab.movement().set_crouching(what.starts_with("crouch"));
            if what == "jump" {
                lab.movement().jump();
            }
            for _ in 0..12 {
                lab.run(0.085);
                let what = format!("{what} at {pitch}°");
                let filled = expect_clear_view(&what, &lab, 0.06);
                match pitch {
                    0.0 => expect(&what, filled, ..0.1),
                    85.0 => expect(&what, filled, 0.02..0.6),
                    _ => {}
                }
            }
        }
    }
}

#[test]
fn the_eyes_see_the_body_from_outside_in_a_vault_a_mantle_a_hang_and_a_slide() {
    for (name, height, depth) in [
        ("vault", 0.9, 0.3),
        ("mantle", 1.6, 9.0),
        ("hang", 2.9, 9.0),
        ("slide", 0.0, 0.0),
    ] {
        for pitch in [0.0, 60.0] {
            let (mut lab, camera) = in_first_person();
            lab.camera().set_pitch(pitch);
            if name != "slide" {
                lab.block(v(-9.0, 0.0, 4.0), v(9.0, height, 4.0 + depth));
            }
            lab.movement().set_sprinting(true);
            lab.steer(Vec3::z());
            lab.run_until(2.0, |now| now.position.z > 2.9);
            if name == "slide" {
                lab.movement().set_crouching(true);
            } else {
                lab.movement().jump();
            }
            let (mut moves, mut hidden) = (Vec::new(), 0);
            for _ in 0..30 {
                moves.extend(lab.run(0.05).moves());
                let what = format!("{} at {pitch}°", lab.movement().mode());
                if drawn(&lab, camera, COLOUR).is_empty() {
                    hidden += 1;
                }
                expect(&what, expect_clear_view(&what, &lab, 0.05), ..0.6);
            }
            // A sprint into a hang swings the head into the wall, where the eyes cannot follow it.
            let allowed = usize::from(name == "hang");
            assert!(
                hidden <= allowed,
                "hidden {hidden} times in a {name} at {pitch}°"
            );
            assert!(moves.contains(&name), "{name}: {moves:?}");
        }
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn any_rig_is_seen_from_outside_and_casts_its_whole_shadow() {
    for actor in HUMANOIDS.into_iter().chain([&FOX]) {
        let mut lab = actor.on_floor(actor.standing[0]);
        let (camera, mirror) = (lab.add_camera(), add_mirror(&mut lab));
        *lab.camera().first_person = true;
        for clip in actor.clips() {
            lab.play_clip(clip);
            for pitch in [0.0, 50.0, 85.0] {
                lab.camera().set_pitch(pitch);
                lab.run(0.7);
                let what = format!("{} in {clip} at {pitch}°", actor.file);
                expect_clear_view(&what, &lab, 0.04);
            }
        }
        lab.play_clip(actor.standing[0]);
        lab.run(1.0);
        let is_seen = !drawn(&lab, camera, COLOUR).is_empty();
        let has_no_head_to_leave_out = [FOX.file, KENNEY.file].contains(&actor.file);
        assert_eq!(is_seen, !has_no_head_to_leave_out, "{}", actor.file);
        expect_whole_shadow(&lab, camera, mirror);
    }
}

#[test]
fn a_helmet_is_left_out_and_a_camera_s_own_arms_replace_the_model_s() {
    let (mut lab, camera) = in_first_person();
    let mirror = add_mirror(&mut lab);
    let bare = drawn(&lab, camera, COLOUR);
    let add_box = |lab: &mut Lab, parent: Handle<Node>, middle: Vec3, half: f32| {
        let half = Vec3::repeat(half);
        let mesh = lab.mesh_node(surface_of(
            Block::between(middle - half, middle + half).quads(),
        ));
        lab.graph().link_nodes(mesh, parent);
        lab.run(0.1);
    };
    for (bone, height, half) in [("head", 0.3, 0.05), ("chest", 0.35, 0.25)] {
        let bone = lab.bone(bone);
        add_box(&mut lab, bone, Vec3::y() * height, half);
        assert_eq!(drawn(&lab, camera, COLOUR).len(), bare.len());
    }
    expect_whole_shadow(&lab, camera, mirror);

    let nearest_to_hand = |lab: &Lab| {
        let (hand, triangles) = (lab.shown_at(lab.bone("hand_l")), drawn(lab, camera, COLOUR));
        let distances = triangles
            .iter()
            .flatten()
            .map(|corner| (corner - hand).norm());
        distances.fold(f32::MAX, f32::min)
    };
    expect("the hand's skin", nearest_to_hand(&lab), ..0.05);
    add_box(&mut lab, camera, Vec3::z(), 0.05);
    expect("the hand's skin", nearest_to_hand(&lab), 0.1..);
}

#[test]
fn cameras_with_masks_of_their_own_and_levels_of_detail_are_respected() {
    let mut lab = Lab::with_player();
    let (camera, mirror) = (lab.find::<Camera>(), add_mirror(&mut lab));
    *lab.graph()[camera].render_mask = BitMask(0b01);
    *lab.graph()[mirror].render_mask = BitMask(0b10);
    *lab.camera().first_person = true;
    lab.run(1.0);
    expect(
        "the top of the body",
        top(&drawn(&lab, camera, COLOUR)),
        1.4..1.58,
    );
    expect_whole_shadow(&lab, camera, mirror);

    let (body, skin) = (lab.body, lab.find::<Mesh>());
    let before = drawn(&lab, camera, SHADOWS[0]).len();
    let levels = vec![LevelOfDetail::new(0.5, 1.0, vec![skin])];
    lab.graph()[body].set_lod_group(Some(LodGroup { levels }));
    assert!(drawn(&lab, camera, SHADOWS[0]).len() < before);

    *lab.camera().first_person = false;
    lab.run(1.0);
    assert_eq!(lab.node(camera).render_mask.0, 0b01);
}

#[test]
fn nothing_is_added_to_a_save_or_left_behind_by_the_script() {
    let mut lab = Lab::with_player();
    let (camera, mirror) = (lab.find::<Camera>(), add_mirror(&mut lab));
    let saved_nodes = |lab: &mut Lab| {
        let mut visitor = Visitor::new();
        lab.engine.scenes[lab.scene]
            .save("Scene", &mut visitor)
            .unwrap();
        visitor.save_ascii_to_string().matches("NodeData").count()
    };
    let before = saved_nodes(&mut lab);
    *lab.camera().first_person = true;
    lab.run(1.0);
    assert_eq!(saved_nodes(&mut lab), before);

    for mut lab in [lab.reloaded(), lab.cloned(true), lab] {
        lab.run_engine(2);
        expect(
            "the top of the body",
            top(&drawn(&lab, camera, COLOUR)),
            1.4..1.58,
        );
        expect_whole_shadow(&lab, camera, mirror);
        lab.graph()[camera].remove_script(0);
        lab.run_engine(2);
        assert!(drawn(&lab, camera, COLOUR) == drawn(&lab, mirror, COLOUR));
        assert!(lab
            .graph()
            .linear_iter()
            .all(|node| *node.render_mask == BitMask::all()));
    }
}

#[test]
fn a_script_on_a_pivot_hides_the_head_from_the_camera_that_it_carries() {
    let mut lab = OWN.on_floor("idle");
    let mut script = FollowCamera::default();
    *script.first_person = true;
    let pivot = PivotBuilder::new(BaseBuilder::new().with_script(script)).build_node();
    let pivot = lab.attach(lab.body, pivot);
    let camera = lab.attach(pivot, CameraBuilder::new(BaseBuilder::new()).build_node());
    lab.run(1.0);
    expect(
        "the top of the body",
        top(&drawn(&lab, camera, COLOUR)),
        1.4..1.58,
    );
}
