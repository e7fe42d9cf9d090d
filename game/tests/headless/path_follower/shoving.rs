//! A character that shoves through others.

use super::*;

#[test]
fn a_player_who_is_hemmed_in_gets_out_only_by_shoving() {
    for shoves in [false, true] {
        let mut lab = Lab::default();
        lab.floor();
        (0..9).for_each(|index| _ = lab.spawn(heading(40.0 * index as f32)));
        lab.stand_at(Vec3::zeros());
        *lab.movement().shoves_characters = shoves;
        let gone = lab.walk(Vec3::z(), 2.0).moved().z;
        expect(
            "the way gone",
            gone,
            if shoves { 5.0..8.0 } else { 0.0..0.6 },
        );
    }
}

#[test]
fn a_player_shoves_through_twenty_chasers_that_surround_it() {
    for hertz in HERTZ {
        let mut lab = maze_at(hertz, |_, _| true);
        let player = lab.spawn(v(12.0, 0.0, 6.0));
        *lab.movement().shoves_characters = true;
        let add = |index| {
            let body = add_follower(
                &mut lab,
                v(12.0, 0.0, 6.0) + heading(18.0 * index as f32) * 4.0,
            );
            follower(&mut lab).follow(player);
            body
        };
        let bodies = Vec::from_iter((0..20).map(add));
        (lab.body, lab.capsule) = (player, lab.collider_of(player));
        time_to_arrive(&mut lab, &bodies, 10.0, |_| {});
        expect("the way gone", lab.walk(Vec3::z(), 3.0).moved().z, 6.0..);
    }
}

#[test]
fn those_at_rest_give_way_in_a_corridor_and_stay_out_of_its_walls() {
    for hertz in HERTZ {
        let mut lab = maze_at(hertz, |x, _| x == 3 || x == 4);
        let place = |index: u32| {
            v(
                3.35 + 0.65 * (index % 3) as f32,
                0.0,
                6.0 + 0.65 * (index / 3) as f32,
            )
        };
        let crowd = Vec::from_iter((0..6).map(|index| lab.spawn(place(index))));
        lab.stand_at(v(4.0, 0.0, 3.0));
        lab.run(0.5);
        *lab.movement().shoves_characters = true;
        lab.steer(Vec3::z());
        lab.run_with(4.0, |lab, _| {
            for body in &crowd {
                expect(
                    "the gap",
                    lab.gaps_of(lab.collider_of(*body)).any,
                    -VISIBLY_INSIDE..,
                );
            }
        });
        let furthest = crowd
            .iter()
            .map(|body| lab.place_of(*body).z)
            .fold(0.0, f32::max);
        expect(
            "the lead over the crowd",
            lab.position().z - furthest,
            1.0..,
        );
    }
}

#[test]
fn nobody_is_shoved_over_an_edge_and_another_shover_holds_its_ground() {
    for (hertz, angle) in HERTZ.into_iter().zip([0.0, 30.0, 70.0]) {
        for other_shoves in [false, true] {
            let mut lab = Lab::default();
            lab.setting.hertz = hertz;
            lab.block(v(-3.0, -1.0, -9.0), v(3.0, 0.0, 1.0));
            let other = lab.spawn(Vec3::zeros());
            *lab.movement().shoves_characters = other_shoves;
            lab.stand_at(-heading(angle) * 2.0);
            *lab.movement().shoves_characters = true;
            lab.run_with(2.0, |lab, _| {
                let towards = lab.place_of(other) - lab.position();
                lab.steer(towards.normalize() * f32::from(lab.position().z < 0.7));
                expect("the other's height", lab.place_of(other).y, -0.01..);
            });
            let moved = lab.place_of(other).xz().norm();
            expect(
                "the other's move",
                moved,
                if other_shoves { 0.0..0.001 } else { 0.5..9.0 },
            );
        }
    }
}
