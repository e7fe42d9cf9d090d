//! A follower in a V-shaped crease, whose faces are too steep to walk on.

use crate::lab::*;

/// A ditch along Z, closed at both ends, between two floors that are `depth` metres over its bottom.
fn in_ditch(hertz: f32, depth: f32, degrees: f32) -> Lab {
    let mut lab = Lab::new(Setting {
        hertz,
        ..Default::default()
    });
    let (rim, length) = (depth / tan(degrees), depth / degrees.to_radians().sin());
    for side in [-1.0f32, 1.0] {
        let across = |near: f32, far: f32, bottom: f32, top: f32| {
            let (a, b) = (v(near * side, bottom, -6.0), v(far * side, top, 6.0));
            Block::between(a.inf(&b), a.sup(&b))
        };
        let face = across(0.0, length, -0.2, 0.0).turned(Vec3::z() * degrees * side, Vec3::zeros());
        let end = Block::between(
            v(-9.0, -1.0, 7.0 * side - 1.0),
            v(9.0, depth, 7.0 * side + 1.0),
        );
        lab.blocks(&[face, across(rim, 9.0, -1.0, depth), end]);
    }
    lab.follower_at(v(0.0, 0.6, 0.0), false);
    lab.bake();
    lab.run_engine(hertz as usize);
    lab
}

#[test]
fn one_that_cannot_get_out_gives_up_and_sets_out_again_once_it_is_lifted_out() {
    for (hertz, depth, degrees) in [(30.0, 3.0, 50.0), (60.0, 1.5, 70.0), (144.0, 0.8, 55.0)] {
        for follows_node in [false, true] {
            let mut lab = in_ditch(hertz, depth, degrees);
            let (goal, root) = (v(6.0, depth, 3.0), lab.graph().get_root());
            let target = lab.add_pivot(root, goal);
            match follows_node {
                true => lab.follower().follow(target),
                false => lab.follower().go_to(goal),
            }
            lab.run_engine(6 * hertz as usize);
            let stuck_at = lab.position();
            expect("the height", stuck_at.y, ..depth - 0.3);
            for tick in 0..4 * hertz as usize {
                let pacing = Vec3::z() * (tick as f32 / hertz).sin() * 2.0;
                lab.graph()[target].set_position(goal + pacing);
                lab.run_engine(1);
                assert_eq!(lab.follower().status(), PathStatus::Unreachable, "{depth}");
            }
            expect("the way since", (lab.position() - stuck_at).norm(), ..0.01);

            lab.graph()[target].set_position(goal);
            lab.movement().teleport(v(4.0, depth, -3.0));
            lab.run_engine(4 * hertz as usize);
            expect("the way left", (lab.position() - goal).norm(), ..0.6);
        }
    }
}
