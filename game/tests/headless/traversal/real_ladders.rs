//! Ladders as levels really have them. Each is a box 0.5 m wide and 0.06 m thick.

use super::*;

const TOP: f32 = 5.0;
const THICK: f32 = 0.06;

/// Against the wall, between two heights.
fn rungs(low: f32, high: f32) -> Block {
    Block::between(v(-0.25, low, WALL - THICK), v(0.25, high, WALL))
}

fn yard(setting: Setting, ladder: Block, others: &[Block]) -> Lab {
    let mut lab = Lab::among(setting, &[&[ledge(TOP, 9.0)], others].concat());
    lab.ladder(ladder);
    lab
}

impl Lab {
    fn put_at(&mut self, feet: Vec3) {
        let place = self.setting.to_world(feet);
        self.movement().teleport(place);
        self.run(0.2);
    }

    fn climb_to(&mut self, height: f32) {
        self.steer(Vec3::z());
        self.run_until(6.0, |now| now.position.y > height);
        self.stop(0.1);
    }

    /// The watched character stays where it is, and a new one is watched.
    fn add_climber(&mut self, feet: Vec3) -> Handle<Node> {
        let first = self.body;
        self.climber_at(feet);
        first
    }
}

#[test]
fn a_climber_stops_at_someone_who_waits_on_the_ladder_and_goes_on_when_they_do() {
    sweep_moves(&[Made::Boxes], |setting| {
        // The last is so high that the other is met while it lets itself down from the roof.
        for waiting in [0.3, 1.2, 2.6] {
            println!("{waiting} m");
            let mut lab = yard(setting, rungs(0.0, TOP), &[]);
            lab.climb_to(waiting);
            let other = lab.add_climber(v(0.05, TOP, WALL + 1.5));
            let blocked = lab.walk(-Vec3::z(), 4.0);
            assert_eq!(lab.movement().mode(), "climb");
            expect(
                "the gap",
                blocked.end().y - lab.place_of(other).y - HEIGHT,
                -0.03..0.15,
            );
            expect("the way out", blocked.end().z, WALL - 0.45..);
            expect_near("the other's height", lab.place_of(other).y, waiting, 0.1);
            let down = setting.turn * -Vec3::z();
            lab.script::<SlopeMovement>(other).set_move_direction(down);
            let descent = lab.run_until(4.0, stands_on(0.0));
            assert!(descent
                .landings()
                .iter()
                .all(|it| *it < 2.5 * setting.scale));
        }
        let mut lab = yard(setting, rungs(0.0, TOP), &[]);
        lab.climb_to(2.8);
        let other = lab.add_climber(Vec3::zeros());
        let end = lab.walk(Vec3::z(), 3.0).end();
        expect(
            "the gap",
            lab.place_of(other).y - end.y - HEIGHT,
            -0.03..0.15,
        );
        expect("the way out", end.z, WALL - 0.45..);
    });
}

#[test]
fn a_ladder_that_leans_on_a_roofs_edge_leads_onto_it_and_down_again_at_any_angle() {
    let case = |setting: Setting, degrees: f32, overshoot: f32| {
        println!("{degrees}°, {overshoot} m past the edge");
        let edge = v(0.0, TOP, WALL);
        let ladder = rungs(-4.0, TOP + overshoot).turned(Vec3::x() * (90.0 - degrees), edge);
        let mut lab = yard(setting, ladder, &[]);
        lab.put_at(-Vec3::z() * 5.0);
        lab.steer(Vec3::z());
        let climb = lab.run_until(8.0, |now| {
            now.position.z > WALL + 1.5 && stands_on(TOP)(now)
        });
        assert_eq!(climb.moves()[0], "climb");
        assert!(climb.moves().len() <= 2, "{:?}", climb.moves());
        expect("the way aside", climb.end().x.abs(), ..0.3);
        lab.steer(-Vec3::z());
        let descent = lab.run_until(8.0, stands_on(0.0));
        expect("the time on it", descent.time_in("climb"), 2.0..);
        assert!(descent
            .landings()
            .iter()
            .all(|it| *it < 2.5 * setting.scale));
    };
    for degrees in [41.0, 44.0, 48.0, 52.0, 55.0, 58.0, 61.0, 66.0, 75.0, 85.0] {
        for overshoot in [0.0, 0.15, 0.5, 1.0] {
            case(Setting::default(), degrees, overshoot);
        }
    }
    sweep_moves(Made::SOLID, |setting| case(setting, 50.0, 0.0));
}

#[test]
fn a_ladder_that_sticks_up_over_a_roof_is_taken_from_the_roof() {
    let case = |setting: Setting, over: f32, degrees: f32, aside: f32| {
        println!("{over} m over the roof, at {degrees}°, {aside} m aside");
        let mut lab = yard(setting, rungs(0.0, TOP + over), &[]);
        let way = heading(180.0 + degrees);
        lab.put_at(v(aside, TOP, WALL + RADIUS) - way * 1.5);
        lab.steer(way);
        let descent = lab.run_until(7.0, stands_on(0.0));
        assert_eq!(descent.moves().last(), Some(&"climb"));
        expect("the time on it", descent.time_in("climb"), 1.7..);
        assert!(descent
            .landings()
            .iter()
            .all(|it| *it < 2.5 * setting.scale));
    };
    for over in (0..13).map(|step| 0.1 * step as f32) {
        for (degrees, aside) in [(0.0, 0.0), (0.0, 0.3), (35.0, 0.1), (-45.0, -0.1)] {
            case(Setting::default(), over, degrees, aside);
        }
    }
    sweep_moves(Made::SOLID, |setting| case(setting, 0.55, 0.0, 0.1));
}

#[test]
fn a_ladder_in_a_hatch_is_taken_from_every_side() {
    let case = |setting: Setting, width: f32, over: f32, degrees: f32, sprints: bool| {
        println!("{width} m wide, {over} m over the floor, from {degrees}°, sprints: {sprints}");
        let (half, near) = (width / 2.0, WALL - width);
        let slab = |x: [f32; 2], z: f32| Block::between(v(x[0], TOP - 0.2, -9.0), v(x[1], TOP, z));
        let room = [
            ledge(9.0, 1.0),
            slab([-half, half], near),
            slab([-9.0, -half], WALL),
            slab([half, 9.0], WALL),
        ];
        let mut lab = Lab::among(setting, &room);
        lab.ladder(rungs(0.0, TOP + over));
        lab.put_at(v(0.0, TOP, WALL - half.min(0.6)) - heading(degrees) * 3.0);
        lab.movement().set_sprinting(sprints);
        lab.steer(heading(degrees));
        let entry = lab.run_until(2.0, |now| !["ground", "air"].contains(&now.mode));
        assert_eq!(entry.moves(), ["climb"]);
        lab.steer(-Vec3::z());
        let descent = lab.run_until(4.0, stands_on(0.0));
        assert_eq!(descent.moves(), ["climb"]);
        assert!(descent
            .landings()
            .iter()
            .all(|it| *it < 2.5 * setting.scale));
    };
    for width in [0.9, 1.2, 1.5] {
        for over in [0.0, 0.5, 1.0, 2.0] {
            for degrees in [0.0, 30.0, 90.0, -90.0] {
                case(Setting::default(), width, over, degrees, false);
            }
            case(Setting::default(), width, over, 0.0, true);
        }
    }
    sweep_moves(Made::SOLID, |setting| case(setting, 1.2, 1.0, 0.0, false));
}

#[test]
fn a_floor_beside_a_ladder_is_stepped_onto_and_a_railing_or_thin_air_is_not() {
    const FLOOR: f32 = 2.0;
    let balcony = |side: f32, gap: f32| {
        let [near, far] = [0.25 + gap, 6.0].map(|x| x * side);
        Block::between(
            v(near.min(far), FLOOR - 0.2, 1.5),
            v(near.max(far), FLOOR, WALL),
        )
    };
    let case = |setting: Setting, side: f32, gap: f32, feet: f32| {
        println!("side {side}, {gap} m away, the feet {feet} m over it");
        let mut lab = yard(setting, rungs(0.0, TOP), &[balcony(side, gap)]);
        lab.climb_to(FLOOR + feet);
        lab.steer(Vec3::x() * side);
        let step = lab.run_until(1.5, |now| {
            now.position.x * side > 1.5 && stands_on(FLOOR)(now)
        });
        assert_eq!(step.moves(), ["climb"]);
    };
    for gap in [0.06, 0.2, 0.4, 0.7] {
        for feet in [-0.5, -0.2, 0.0, 0.3, 0.8] {
            case(Setting::default(), 1.0, gap, feet);
        }
    }
    sweep_moves(Made::SOLID, |setting| case(setting, -1.0, 0.15, 0.1));

    let railing = Block::between(v(0.5, FLOOR, 1.5), v(0.55, FLOOR + 1.0, WALL));
    for (blocks, side) in [
        ([balcony(1.0, 0.2), railing], 1.0),
        ([balcony(1.0, 0.2); 2], -1.0),
    ] {
        let mut lab = yard(Setting::default(), rungs(0.0, TOP), &blocks);
        lab.climb_to(FLOOR);
        expect(
            "the way made",
            lab.walk(Vec3::x() * side, 1.0).end().x.abs(),
            ..0.2,
        );
        assert_eq!(lab.movement().mode(), "climb");
    }
}

#[test]
fn a_ladder_that_begins_overhead_is_caught_by_a_jump() {
    for bottom in [1.0, 1.7, 2.2, 2.7] {
        println!("{bottom} m");
        let mut lab = yard(Setting::default(), rungs(bottom, TOP), &[]);
        lab.jump_at(Vec3::z(), 0.7);
        let climb = lab.run_until(5.0, stands_on(TOP));
        assert_eq!(climb.moves(), ["climb", "mantle"]);
    }
}
