//! Rigs of every make, with no settings changed unless the test is about one.

use crate::lab::*;
use fyrox::scene::mesh::Mesh;

fn unrigged() -> Lab {
    let mut lab = Lab::default();
    lab.floor();
    let body = lab.spawn(Vec3::zeros());
    lab.graph()[body].add_script(DynamicCapsule::default());
    lab
}

/// A figure of boxes, 1.8 m tall, with no feet. Returns its right wrist.
fn add_puppet(lab: &mut Lab) -> Handle<Node> {
    let model = lab.add_pivot(lab.body, Vec3::zeros());
    let hips = lab.add_pivot(model, Vec3::y());
    lab.add_box(hips, v(0.0, 0.25, 0.0), v(0.36, 0.5, 0.24));
    lab.add_box(hips, v(0.0, 0.67, 0.0), Vec3::repeat(0.26));
    let mut limb = |place: Vec3, length: f32| {
        let mut joint = lab.add_pivot(hips, place);
        for _ in 0..2 {
            lab.add_box(joint, -Vec3::y() * length / 2.0, v(0.1, length, 0.1));
            joint = lab.add_pivot(joint, -Vec3::y() * length);
        }
        joint
    };
    limb(v(0.1, 0.0, 0.0), 0.5);
    limb(v(-0.1, 0.0, 0.0), 0.5);
    limb(v(0.24, 0.5, 0.0), 0.3);
    limb(v(-0.24, 0.5, 0.0), 0.3)
}

fn idle_mannequin(lab: &mut Lab, scale: f32) -> Handle<Node> {
    let model = lab.wear("mannequin.glb", scale);
    lab.play_clip("idle");
    model
}

#[track_caller]
fn fits_the_skin(lab: &mut Lab) {
    lab.run(1.0);
    lab.run(0.1).hugs();
    let ((low, high), (bottom, top)) = (lab.skin_span(|_| true), lab.capsule_span());
    expect_near("the top", top, high, 0.03 * (high - low));
    expect_near("the bottom", bottom, low, 0.03 * (high - low));
}

#[test]
fn a_body_of_rigid_parts_is_measured_and_its_spear_is_not() {
    let mut lab = unrigged();
    let wrist = add_puppet(&mut lab);
    fits_the_skin(&mut lab);
    let unarmed = lab.capsule_shape();
    lab.add_box(wrist, v(0.0, 0.5, 0.0), v(0.04, 2.6, 0.04));
    lab.add_box(wrist, v(0.0, 0.0, 0.6), v(0.04, 0.1, 1.2));
    lab.run(1.0);
    assert_eq!(lab.capsule_shape(), unarmed);
}

#[test]
fn what_a_skinned_rig_holds_is_not_measured() {
    let mut lab = unrigged();
    idle_mannequin(&mut lab, 1.0);
    lab.run(0.5);
    let (top, body) = (lab.capsule_span().1, lab.body);
    let bone = FitPreview::default()
        .fit(&Default::default(), lab.graph(), body)
        .unwrap()
        .used[5];
    lab.add_box(bone, Vec3::zeros(), Vec3::repeat(3.0));
    lab.run(1.0);
    expect_near("the top", lab.capsule_span().1, top, 0.02);
    expect("the radius", lab.capsule_shape().2, ..0.35);
}

#[test]
fn a_rigid_helmet_counts_towards_the_top_and_a_marker_over_it_does_not() {
    let mut lab = unrigged();
    idle_mannequin(&mut lab, 1.0);
    lab.run(0.5);
    let (bare, body) = (lab.capsule_span().1, lab.body);
    let (head, _) = lab.graph().find_by_name(body, "head").unwrap();
    let crown = bare - lab.shown_at(head).y;
    lab.add_box(head, Vec3::y() * (crown + 0.8), Vec3::repeat(0.2));
    let helmet = lab.add_box(head, Vec3::y() * crown, Vec3::repeat(0.3));
    lab.run(0.5);
    expect_near("the top", lab.capsule_span().1, bare + 0.15, 0.03);
    lab.graph()[helmet].set_visibility(false);
    lab.run(0.1);
    expect_near("the top without it", lab.capsule_span().1, bare, 0.02);
}

#[test]
fn any_size_fits_under_a_scaled_and_turned_parent_and_off_the_origin() {
    for (size, height) in [(1.0, 0.0), (0.3, 0.0), (4.0, 0.0), (1.0, -0.9), (1.0, 0.4)] {
        println!("size {size}, feet at {height}");
        let mut lab = unrigged();
        lab.pose(lab.body, v(0.0, -height, 0.0));
        let (parent, turn) = (
            lab.add_pivot(lab.body, v(0.0, height, 0.0)),
            UnitQuaternion::from_euler_angles(-1.2, 0.7, 0.3),
        );
        lab.graph()[parent]
            .local_transform_mut()
            .set_scale(Vec3::repeat(0.01))
            .set_rotation(turn);
        let model = idle_mannequin(&mut lab, 100.0 * size);
        lab.graph().link_nodes(model, parent);
        lab.graph()[model]
            .local_transform_mut()
            .set_rotation(turn.inverse());
        lab.run_unchecked(5);
        fits_the_skin(&mut lab);
        expect_near("the origin's height", lab.position().y, 0.01 - height, 0.01);
        expect("the radius", lab.capsule_shape().2 / size, 0.15..0.4);
    }
}

#[test]
fn bones_need_no_names() {
    let mut lab = unrigged();
    let model = idle_mannequin(&mut lab, 1.0);
    lab.run(0.2);
    let (named, body) = (FitPreview::default(), lab.body);
    let before = named.clone().fit(&Default::default(), lab.graph(), body);
    let nodes: Vec<_> = lab.graph().traverse_handle_iter(model).collect();
    nodes
        .iter()
        .for_each(|node| lab.graph()[*node].set_name(""));
    assert!(before.is_some());
    assert_eq!(
        FitPreview::default().fit(&Default::default(), lab.graph(), body),
        before
    );
}

#[test]
fn a_model_can_be_swapped_hidden_or_joined_by_another_skin() {
    let mut lab = unrigged();
    let first = idle_mannequin(&mut lab, 1.0);
    fits_the_skin(&mut lab);
    let top = lab.capsule_span().1;
    lab.graph()[first].set_visibility(false);
    lab.run(0.5);
    expect_near("the top in first person", lab.capsule_span().1, top, 0.02);
    lab.graph().remove_node(first);
    idle_mannequin(&mut lab, 0.6);
    expect("the movement", lab.run(0.2).hugs().path_length(), ..0.002);
    fits_the_skin(&mut lab);
    let giant = lab.wear("mannequin.glb", 1.5);
    fits_the_skin(&mut lab);
    lab.graph()[giant].set_visibility(false);
    lab.run(0.1);
    expect_near("the top", lab.capsule_span().1, 0.6 * top, 0.02);
}

#[test]
fn joints_only_leaves_out_the_skin() {
    let mut lab = unrigged();
    idle_mannequin(&mut lab, 1.0);
    *lab.fitter().joints_only = true;
    lab.run(0.5);
    let skin: &Mesh = lab.node(lab.find::<Mesh>()).cast().unwrap();
    let joints = skin.surfaces().iter().flat_map(|surface| surface.bones());
    let highest = joints
        .map(|joint| lab.shown_at(*joint).y)
        .fold(0.0, f32::max);
    expect_near("the top", lab.capsule_span().1, highest, 0.005);
    expect(
        "the head above it",
        lab.skin_span(|_| true).1 - highest,
        0.1..,
    );
}

#[test]
fn the_height_and_the_radius_keep_to_their_bounds() {
    let (mut lab, _) = Lab::rigged(Setting::default());
    let body = lab.body;
    lab.graph()[body].set_name("Bounded");
    (*lab.fitter().max_height, *lab.fitter().max_radius) = (1.5, 0.15);
    lab.run(0.1).hugs();
    expect_near("the top", lab.capsule_span().1, 1.5, 0.001);
    expect_near("the radius", lab.capsule_shape().2, 0.15, 0.001);
    *lab.fitter() = Default::default();
    (*lab.fitter().min_height, *lab.fitter().min_radius) = (2.2, 0.5);
    expect("the movement", lab.run(0.2).hugs().path_length(), ..0.002);
    expect_near("the top", lab.capsule_span().1, 2.2, 0.001);
    expect_near("the radius", lab.capsule_shape().2, 0.5, 0.001);
    assert_eq!(warnings_about("Bounded"), [""; 0]);
    *lab.fitter().max_radius = 0.3;
    lab.run(0.2);
    expect_near("the radius", lab.capsule_shape().2, 0.3, 0.001);
    assert_eq!(warnings_about("Bounded").len(), 1);
}

#[test]
fn the_preview_gives_the_capsule_that_play_does() {
    let mut lab = unrigged();
    add_puppet(&mut lab);
    let body = lab.body;
    let fit = FitPreview::default()
        .fit(&Default::default(), lab.graph(), body)
        .unwrap();
    lab.run(0.5);
    let (begin, end, radius) = lab.capsule_shape();
    let off = (fit.begin - begin).norm() + (fit.end - end).norm() + (fit.radius - radius).abs();
    expect("the difference", off, ..0.001);
    assert_eq!(fit.used.len(), 10);
}

#[test]
fn a_rig_at_the_limits_is_fitted_and_one_beyond_them_is_refused_once() {
    for (name, chains, depth, fits) in [
        ("Broad", 32, 256, true),
        ("Deep", 1, 512, true),
        ("Too broad", 33, 256, false),
        ("Too deep", 1, 513, false),
    ] {
        let mut lab = unrigged();
        let body = lab.body;
        lab.graph()[body].set_name(name);
        for chain in 0..chains {
            // The collider is one of the nodes too.
            let depth = depth - usize::from(chain == 31);
            let step = heading(chain as f32 * 11.0) * 0.2 + Vec3::y() * 1.5;
            (0..depth).fold(body, |parent, _| lab.add_pivot(parent, step / depth as f32));
        }
        lab.run(0.2);
        let warnings = warnings_about(&format!("\"{name}\""));
        assert_eq!(warnings.len(), usize::from(!fits), "{name}: {warnings:?}");
        expect_near(
            name,
            lab.capsule_span().1,
            if fits { 1.5 } else { HEIGHT },
            0.01,
        );
    }
}

#[test]
fn a_helmet_counts_once_it_has_gone_from_the_hand_to_the_head() {
    let mut lab = OWN.on_floor("idle");
    let (bare, head) = (lab.capsule_span().1, lab.bone("head"));
    let helmet = lab.add_box(lab.bone("hand_r"), Vec3::zeros(), Vec3::repeat(0.3));
    lab.pose(helmet, v(0.0, -0.3, 0.3));
    lab.run(0.5);
    lab.graph().link_nodes(helmet, head);
    lab.pose(helmet, Vec3::y() * (bare - lab.shown_at(head).y));
    lab.run(0.5);
    expect_near("the top", lab.capsule_span().1, bare + 0.15, 0.03);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn gear_on_the_copy_of_a_bone_changes_neither_the_height_nor_the_legs() {
    let mut lab = CYBERPUNK.on_floor("Idle_Neutral");
    lab.place_feet();
    let height = lab.requested("standing_height");
    for copy in ["Hand.R:2", "UpperLeg.L:2", "LowerLeg.R:2"] {
        let bone = lab.bone(copy);
        let size = Vec3::repeat(0.04) / lab.node(bone).up_vector().norm();
        lab.add_box(bone, Vec3::zeros(), size);
        lab.run(0.3);
        expect_near(copy, lab.requested("standing_height"), height, 0.001);
        assert_eq!(lab.feet().found_legs().count(), 2, "{copy}");
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn a_model_of_rigid_parts_that_is_put_on_for_a_disabled_skinned_one_is_measured() {
    let height = |lab: &mut Lab| {
        lab.run_unchecked(90);
        lab.requested("standing_height")
    };
    let [mut twin, mut lab] = [(); 2].map(|_| {
        let mut lab = Lab::on_floor(Setting::default());
        let body = lab.body;
        lab.graph()[body].add_script(DynamicCapsule::default());
        lab
    });
    let skinned = lab.wear("mannequin.glb", 1.0);
    let first_height = height(&mut lab);
    lab.graph()[skinned].set_enabled(false);
    let [_, rigid] = [&mut twin, &mut lab].map(|lab| lab.wear(KENNEY.file, 0.6));
    let expected = height(&mut twin);
    expect("the rigid model's height", expected, ..first_height - 0.3);
    expect_near("the height", height(&mut lab), expected, 0.01);
    expect_near("the feet", lab.position().y, twin.position().y, 0.01);

    lab.graph()[rigid].set_enabled(false);
    lab.graph()[skinned].set_enabled(true);
    expect_near("the old height", height(&mut lab), first_height, 0.01);
}
