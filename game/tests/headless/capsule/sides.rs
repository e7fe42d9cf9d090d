//! The head and the trunk stay out of walls, and the body gets through its doors.

use crate::lab::*;

const WALL: f32 = 4.0;

/// How far the head and trunk are past the wall, at the least and at the most, over some seconds.
fn depths(actor: &Actor, lab: &mut Lab, seconds: f32) -> (f32, f32) {
    let (mut least, mut most) = (f32::MAX, f32::MIN);
    for _ in 0..(seconds * 20.0) as usize {
        lab.run(0.05).hugs();
        let depth = extent(&actor.trunk(lab), Vec3::z()).1 - WALL;
        (least, most) = (least.min(depth), most.max(depth));
    }
    (least, most)
}

fn at_a_wall(actor: &Actor, clip: &str) -> Lab {
    let mut lab = actor.on_floor(clip);
    lab.block(v(-9.0, 0.0, WALL), v(9.0, 4.0, WALL + 1.0));
    lab.walk(Vec3::z(), 1.2);
    lab
}

/// The mean width of the skin over a clip, without what it holds.
fn width(lab: &mut Lab) -> f32 {
    let is_held = |node: &Node| {
        ["Sword", "Shield", "Weapon", "Cape"]
            .iter()
            .any(|word| node.name().contains(word))
    };
    let widths = (0..20).map(|_| {
        lab.run(0.1);
        let (left, right) = extent(&lab.skin(|node| !is_held(node)), Vec3::x());
        right - left
    });
    widths.sum::<f32>() / 20.0
}

fn passes_its_door(actor: &Actor, clip: &str) -> bool {
    let mut lab = actor.on_floor(clip);
    let half = (1.2 * width(&mut lab) + 0.1) / 2.0;
    for side in [-1.0, 1.0] {
        let middle = v(side * (half + 2.0), 2.0, WALL);
        lab.block(middle - v(2.0, 2.0, 0.1), middle + v(2.0, 2.0, 0.1));
    }
    lab.walk(Vec3::z(), 2.5).hugs().end().z > WALL + 2.0
}

/// Holds the gaps at a wall to the row of the table in docs/capsule.md that has this `label`.
fn fits_in_every_clip(actor: &Actor, label: &str) {
    let (mut failures, mut worst) = (Vec::new(), (0f32, f32::MIN));
    for clip in actor.clips() {
        let (least, most) = depths(actor, &mut at_a_wall(actor, clip), 3.0);
        let passes = passes_its_door(actor, clip);
        worst = (worst.0.min(least), worst.1.max(most));
        if most > 0.025 || least < -0.19 || !passes {
            failures.push((clip, least, most, passes));
        }
    }
    println!(
        "{}: from {:.1} to {:.1} cm into the wall",
        actor.file,
        100.0 * worst.0,
        100.0 * worst.1
    );
    assert!(failures.is_empty(), "{}: {failures:?}", actor.file);
    // Half a centimetre leaves room for another processor's rounding.
    let gaps = [worst.1, worst.0].map(|depth| (-100.0 * depth, 0.5));
    figures::expect_row(figures::CAPSULE, label, &gaps);
}

macro_rules! fit {
    ($($name:ident: $actor:ident as $label:literal),*) => {$(
        #[test]
        #[ignore = "needs SUREFOOT_ASSETS"]
        fn $name() {
            fits_in_every_clip(&$actor, $label);
        }
    )*};
}

fit!(
    the_realistic_mannequin_fits: REALISTIC as "Quaternius's mannequin",
    the_knight_fits: KNIGHT as "Knight",
    the_robot_fits: ROBOT as "Robot",
    mannequiny_fits: MANNEQUINY as "Mannequiny",
    the_cyberpunk_rig_fits: CYBERPUNK as "Cyberpunk",
    the_kneeless_rig_fits: KENNEY as "Kenney's character",
    the_fox_fits: FOX as "Fox",
    the_husky_fits: HUSKY as "Husky",
    the_horse_fits: HORSE as "Horse",
    the_spider_fits: SPIDER as "Spider"
);

#[test]
fn the_playground_s_mannequin_fits() {
    fits_in_every_clip(&OWN, "The playground's mannequin");
}

#[test]
fn a_model_that_leans_into_a_wall_gives_way_and_the_body_stays() {
    let mut lab = at_a_wall(&OWN, "idle");
    let start = lab.stop(0.5).end();
    for clip in ["crouch_idle", "sprint", "idle", "crouch_walk"] {
        lab.play_clip(clip);
        lab.run(0.3).hugs();
        expect(clip, depths(&OWN, &mut lab, 1.5).1, ..0.03);
        expect("the movement", (lab.position() - start).norm(), ..0.001);
    }
}

/// The ends and the radius of each capsule, as one list.
fn shape_after(actor: &Actor, before: &str, clip: &str) -> Vec<Vec3> {
    let mut lab = actor.on_floor(clip);
    let body = lab.body;
    let nodes = lab.graph().traverse_iter(body).skip(1);
    let pose: Vec<_> = nodes
        .map(|(handle, node)| (handle, node.local_transform().clone()))
        .collect();
    lab.play_clip(before);
    lab.run(2.0);
    // A clip leaves alone the bones that it has no track for.
    for (handle, transform) in pose {
        if let Ok(node) = lab.graph().try_get_node_mut(handle) {
            node.set_local_transform(transform);
        }
    }
    lab.play_clip(clip);
    lab.run(2.0);
    let (bottom, top) = lab.capsule_span();
    let (a, b, radius) = lab.capsule_shape();
    vec![a.inf(&b), a.sup(&b), v(bottom, top, radius)]
}

fn forgets_the_clip_before(actor: &Actor) {
    let idle = actor.standing[0];
    let plain = shape_after(actor, idle, idle);
    for (before, _) in actor.on_floor(idle).clips().into_iter().take(14) {
        let shape = shape_after(actor, &before, idle);
        let off = shape
            .iter()
            .zip(&plain)
            .map(|(a, b)| (a - b).amax())
            .fold(0.0, f32::max);
        expect(
            &format!("the difference that {before} makes to {}", actor.file),
            off,
            ..0.02,
        );
    }
}

#[test]
fn a_pose_gives_the_same_shape_whatever_came_before() {
    forgets_the_clip_before(&OWN);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn so_it_does_on_other_rigs() {
    [HUSKY, HORSE, CYBERPUNK]
        .iter()
        .for_each(forgets_the_clip_before);
}

#[test]
fn a_pose_between_standing_and_lying_ends_the_same_from_either_side() {
    for lean in [46f32, 50.0, 54.0, 58.0, 62.0] {
        let lies = [0f32, 90.0].map(|before| {
            let (mut lab, rig) = Lab::rigged(Setting::default());
            for degrees in [before, lean] {
                let turn = UnitQuaternion::from_scaled_axis(Vec3::x() * degrees.to_radians());
                lab.graph()[rig.root]
                    .local_transform_mut()
                    .set_rotation(turn);
                lab.run(1.5);
            }
            lab.lying_length() > 0.01
        });
        assert_eq!(lies[0], lies[1], "at {lean} degrees");
    }
}

#[test]
fn max_tuck_bounds_the_ledge_that_a_jump_reaches() {
    for (max_tuck, ledge, reaches) in [(100.0, 1.8, true), (0.2, 1.8, false), (0.2, 1.35, true)] {
        let (mut lab, rig) = Lab::rigged(Setting::default());
        *lab.fitter().max_tuck = max_tuck;
        lab.block(v(-3.0, 0.0, 1.0), v(3.0, ledge, 20.0));
        lab.walk(Vec3::z(), 0.5);
        lab.jump(0.1);
        lab.tuck(&rig, 0.7);
        lab.run(0.2);
        expect_near("the bottom", lab.capsule_span().0, max_tuck.min(0.7), 0.002);
        assert_eq!(lab.run(1.0).end().z > 2.0, reaches, "{max_tuck} at {ledge}");
    }
}
