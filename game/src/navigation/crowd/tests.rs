use super::*;
use crate::navigation::{
    mesh::tests::{upright, v, Floors},
    Course,
};

fn agent(feet: Vec3) -> Agent {
    Agent {
        id: 20,
        feet,
        axes: upright(),
        radius: 0.3,
        height: 1.8,
        velocity: Vec3::zeros(),
        top_speed: 4.0,
        acceleration: 35.0,
        braking: 45.0,
        stopping_distance: 0.2,
        is_grounded: true,
        is_jammed: false,
        follows_node: true,
        has_place: false,
        is_touching: false,
        is_held_up: false,
        meets_target: false,
        meets_crowd: false,
    }
}

fn walker(id: u32, feet: Vec3, velocity: Vec3) -> Member {
    Member {
        id,
        feet,
        radius: 0.3,
        height: 1.8,
        velocity,
        is_walking: true,
        swerves: true,
    }
}

#[test]
fn the_nearest_on_the_same_floor_are_found_in_order() {
    let in_a_row = (0..40).map(|id| walker(id, v(id as f32 * 0.7 - 14.0, 0.0, 0.0), Vec3::zeros()));
    let upstairs = walker(99, v(0.0, 2.5, 0.0), Vec3::zeros());
    let mut crowd = Crowd::default();
    crowd.fill(in_a_row.chain([upstairs]), upright());
    let near = |range| {
        Vec::from_iter(
            crowd
                .near(&agent(v(0.1, 0.0, 0.0)), range)
                .iter()
                .map(|it| it.id),
        )
    };
    assert_eq!(near(1.6), [21, 19, 22, 18]);
    assert_eq!(near(9.0), [21, 19, 22, 18, 23, 17, 24, 16, 25, 15, 26, 14]);
}

#[test]
fn a_swerve_is_the_same_every_time_even_for_two_on_one_spot() {
    let (own, wanted) = (agent(Vec3::zeros()), v(0.0, 0.0, 4.0));
    let oncoming = walker(1, v(0.0, 0.0, 3.0), -wanted);
    let near = [
        walker(2, Vec3::zeros(), Vec3::zeros()),
        walker(3, v(0.35, 0.0, 0.0), v(-0.5, 0.0, 0.0)),
        oncoming,
    ];
    let first = swerve(&own, wanted, &near).unwrap();
    assert!((0..20).all(|_| swerve(&own, wanted, &near) == Some(first)));
    assert!(
        swerve(&own, wanted, &[oncoming]).unwrap().x < 0.0,
        "to its right"
    );
    assert_eq!(
        swerve(&own, wanted, &[walker(1, v(0.0, 0.0, 1.0), wanted)]),
        None
    );
}

#[test]
fn an_obstacle_is_passed_on_the_side_that_has_room_or_bars_the_way() {
    let past = |width: u32, obstacle: Obstacle| {
        let mesh = Floors::default()
            .grid(Vec3::zeros(), 12, |x, _| x < width)
            .build();
        let own = agent(v(0.5, 0.0, 1.0));
        let course = Course {
            heading: Vec3::z(),
            speed: 4.0,
            reach: 10.0,
        };
        let spot = mesh.locate(own.feet, &own.axes).unwrap();
        skirt(
            &own,
            &mesh,
            spot,
            Leg {
                course,
                is_last: true,
                hand: 0.0,
            },
            [obstacle].into_iter(),
        )
    };
    let barrel = |x| Obstacle::disc(v(x, 0.0, 3.0), 0.3);
    assert!(matches!(past(4, barrel(1.3)), Skirt::Clear));
    assert!(matches!(past(4, barrel(0.7)), Skirt::Round(course, _) if course.heading.x > 0.3));
    assert!(
        matches!(past(1, barrel(0.7)), Skirt::Barred([left, _, right]) if left.x > 1.0 && right.x < 0.0)
    );
    let slab = Obstacle {
        spans: [v(2.0, 0.0, 0.0), v(0.0, 0.0, 0.1)],
        ..Obstacle::disc(v(2.0, 0.0, 2.0), 0.0)
    };
    assert!(matches!(past(4, slab), Skirt::Barred(_)));
    assert!(matches!(past(6, slab), Skirt::Round(course, _) if course.heading.x > 0.9));
}
