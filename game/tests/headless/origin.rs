//! A game shifts the world's origin, and everything keeps its place in the level.

use crate::{lab::*, traversal::ledge};

fn walking_at_a_wall() -> Lab {
    let mut lab = Lab::among(Setting::default(), &[ledge(9.0, 2.0)]);
    lab.walk(heading(20.0), 0.6);
    lab
}

fn in_the_air_at_a_wall() -> Lab {
    let mut lab = walking_at_a_wall();
    lab.jump(0.4);
    lab
}

fn hanging() -> Lab {
    let mut lab = Lab::among(Setting::default(), &[ledge(3.0, 2.0)]);
    lab.hang();
    lab
}

fn swimming() -> Lab {
    let mut lab = Lab::among(Setting::default(), &[]);
    lab.water(v(-9.0, 0.0, -9.0), v(9.0, 4.0, 9.0));
    lab.walk(Vec3::x(), 1.0);
    lab
}

fn on_a_lift_in_the_open() -> Lab {
    let mut lab = Lab::default();
    let slab = ColliderShape::cuboid(2.0, 0.1, 2.0);
    let lift = lab.add_body(
        RigidBodyType::KinematicPositionBased,
        slab,
        -Vec3::y() * 0.1,
        1.0,
    );
    let mut platform = MovingPlatform::default();
    *platform.travel = v(4.0, 3.0, 0.0);
    lab.graph()[lift].add_script(platform);
    lab.spawn(Vec3::zeros());
    lab.run(2.0);
    lab
}

#[test]
fn a_character_goes_on_as_one_that_is_not_shifted() {
    let cases = [
        walking_at_a_wall,
        in_the_air_at_a_wall,
        hanging,
        swimming,
        on_a_lift_in_the_open,
    ];
    let ways = [Lab::shift_origin, Lab::shift_origin_later];
    for (index, case) in cases.into_iter().enumerate() {
        for how in [Shift::RootNodes, Shift::OneParent] {
            for (by, shift) in [v(1000.0, 0.0, -30.0), v(0.0, 20.0, 0.0)]
                .into_iter()
                .flat_map(|by| ways.map(|way| (by, way)))
            {
                println!("case {index}, by {by:?}, {how:?}");
                let [mut twin, mut lab] = [case(), case()];
                for lab in [&mut twin, &mut lab] {
                    lab.shift_origin(how, Vec3::zeros());
                    lab.run_engine(3);
                }
                shift(&mut lab, how, by);
                for tick in 0..120 {
                    twin.run_engine(1);
                    lab.run_engine(1);
                    let apart = lab.world_place(lab.body) - by - twin.world_place(twin.body);
                    expect(
                        &format!("the way off in tick {tick}"),
                        apart.norm(),
                        ..0.005,
                    );
                    assert_eq!(lab.movement().mode(), twin.movement().mode());
                }
            }
        }
    }
}
