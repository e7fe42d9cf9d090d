//! No move changes how tall the character stands, or where its floor is.

use super::*;
use allocation_counter::measure;
use fyrox::scene::animation::AnimationPlayer;

const MOVES: [&str; 5] = ["mantle", "vault", "slide", "climb", "swim"];
/// Clear of all that the moves need.
const BARE_FLOOR: Vec3 = Vec3::new(-12.0, 0.02, -12.0);

fn add_player(lab: &mut Lab, feet: Vec3) {
    lab.add_player(feet);
    let body = lab.body;
    *lab.script::<PlayerInput>(body).enabled = false;
}

/// The shipped player, which has been in the move for this many ticks.
fn player_in(mode: &str, ticks: usize, has_capsule: bool) -> Lab {
    let mut lab = Lab::default();
    lab.floor();
    add_player(&mut lab, Vec3::zeros());
    if !has_capsule {
        lab.remove_script::<DynamicCapsule>();
    }
    match mode {
        "mantle" => lab.blocks(&[ledge(1.8, 9.0)]),
        "vault" => lab.blocks(&[ledge(0.9, 0.3)]),
        "climb" => _ = lab.ladder(Block::between(v(-0.3, 0.0, WALL), v(0.3, 9.0, WALL + 0.1))),
        "swim" => _ = lab.water(v(-5.0, 0.0, 2.0), v(5.0, 6.0, 19.0)),
        _ => {}
    }
    lab.run(0.1);
    lab.movement()
        .set_sprinting(mode == "slide" || mode == "vault");
    match mode {
        "mantle" => lab.jump_at(Vec3::z(), 0.7),
        "vault" => lab.jump_at(Vec3::z(), 1.0),
        "slide" => {
            lab.walk(Vec3::z(), 0.6);
            lab.movement().set_crouching(true);
        }
        _ => lab.steer(Vec3::z()),
    }
    lab.run_until(3.0, |now| now.mode == mode);
    if mode == "swim" {
        // Diving tilts the model.
        lab.run(2.0);
        lab.movement().set_crouching(true);
    }
    lab.run_unchecked(ticks);
    lab
}

/// The body's place, the capsule's span and radius, the skin's span, and the height that it counts as.
fn stance(lab: &mut Lab) -> [f32; 7] {
    lab.movement().set_crouching(false);
    lab.movement().set_sprinting(false);
    lab.steer(Vec3::zeros());
    lab.movement().teleport(BARE_FLOOR);
    lab.run_unchecked(150);
    for _ in 0..10 {
        lab.run_unchecked(1);
        assert_eq!(lab.movement().events(), []);
    }
    let ((bottom, top), (sole, crown)) = (lab.capsule_span(), lab.skin_span(|_| true));
    let (radius, standing) = (lab.capsule_shape().2, lab.requested("standing_height"));
    [lab.position().y, bottom, top, radius, sole, crown, standing]
}

#[track_caller]
fn expect_usual_stance(case: &str, lab: &mut Lab, usual: &[f32; 7]) {
    let found = stance(lab);
    // It breathes, and not in step with the other.
    let tolerances = [0.001, 0.001, 0.01, 0.01, 0.003, 0.01, 0.0001];
    for ((found, usual), tolerance) in found.iter().zip(usual).zip(tolerances) {
        expect_near(case, *found, *usual, tolerance);
    }
}

fn usual_stance() -> [f32; 7] {
    let mut lab = Lab::default();
    lab.floor();
    add_player(&mut lab, Vec3::zeros());
    let usual = stance(&mut lab);
    expect_near("the height that it counts as", usual[6], HEIGHT, 0.02);
    usual
}

#[test]
fn a_character_that_is_saved_or_cloned_in_a_move_stands_as_usual_afterwards() {
    let usual = usual_stance();
    for mode in MOVES {
        for ticks in [6, 24] {
            let (mut lab, case) = (player_in(mode, ticks, true), format!("{mode}-{ticks}"));
            expect_usual_stance(&case, &mut lab.cloned(false), &usual);
            expect_usual_stance(&case, &mut lab.reloaded(), &usual);
            // Earlier releases saved nothing that the script had learnt.
            *lab.fitter() = DynamicCapsule::default();
            expect_usual_stance(&case, &mut lab.reloaded(), &usual);
        }
    }
}

#[test]
fn a_capsule_that_is_added_in_a_move_stands_as_usual_afterwards() {
    let usual = usual_stance();
    for mode in MOVES {
        for ticks in [6, 24] {
            let mut lab = player_in(mode, ticks, false);
            let body = lab.body;
            lab.graph()[body].add_script(DynamicCapsule::default());
            lab.run_unchecked(3);
            expect_near("the floor", lab.requested("floor"), 0.0, 0.001);
            expect_near(
                "the height",
                lab.requested("standing_height"),
                usual[6],
                0.001,
            );
            expect_usual_stance(&format!("{mode}-{ticks}"), &mut lab, &usual);
        }
    }
}

#[test]
fn a_cancelled_mantle_leaves_the_character_as_tall_as_it_was() {
    type Cancel = fn(&mut Lab);
    let cancels: [Cancel; 3] = [
        |lab| step(&mut lab.engine, 0.25),
        |lab| {
            *lab.movement().enabled = false;
            lab.run_unchecked(2);
            *lab.movement().enabled = true;
        },
        |lab| {
            let (mut standing, body) = (player_in("slide", 0, true), lab.body);
            standing.movement().set_crouching(false);
            standing.movement().teleport(Vec3::zeros());
            standing.stop(1.0);
            let other = standing.body;
            let state = snapshot(standing.graph(), other).unwrap();
            replay(lab.graph(), body, &state, &[], 1.0 / 60.0);
        },
    ];
    let usual = usual_stance();
    for cancel in cancels {
        for ticks in [3, 9, 18, 30] {
            let mut lab = player_in("mantle", ticks, true);
            cancel(&mut lab);
            for _ in 0..40 {
                lab.run_unchecked(1);
                expect_near(
                    "the height",
                    lab.requested("standing_height"),
                    usual[6],
                    0.001,
                );
            }
            lab.block(v(-14.0, 2.1, -14.0), v(-10.0, 2.5, -10.0));
            lab.movement().set_crouching(true);
            lab.movement().teleport(BARE_FLOOR);
            lab.run_unchecked(20);
            expect_usual_stance("under a ceiling", &mut lab, &usual);
        }
    }
}

#[test]
fn copies_of_a_model_share_the_clips_that_are_retargeted_to_it() {
    let mut lab = Lab::default();
    lab.floor();
    lab.water(v(-19.0, 0.0, 5.0), v(19.0, 4.0, 19.0));
    let bodies = (0..21).map(|index| {
        let body = lab.instantiate("player.rgs");
        lab.pose(body, v(1.5 * index as f32 - 15.0, 0.0, 0.0));
        // Nor do their sizes and headings part them. No other test has these proportions.
        let model = lab.graph().find_by_name(body, "Model").unwrap().0;
        lab.graph()[model].set_scale(v(1.05, 1.0, 1.0) * (1.0 + 0.005 * index as f32));
        lab.script::<SlopeMovement>(body)
            .set_facing_direction(Some(heading(17.0 * index as f32)));
        body
    });
    let bodies: Vec<_> = bodies.collect();
    lab.run_engine(30);
    let mut start_swimming = |bodies: &[Handle<Node>]| {
        for body in bodies {
            let place = lab.place_of(*body) + v(0.0, 2.0, 10.0);
            lab.script::<SlopeMovement>(*body).teleport(place);
        }
        let work = measure(|| lab.run_engine(4)).bytes_total as f32;
        for body in bodies {
            assert_eq!(lab.script::<SlopeMovement>(*body).mode(), "swim");
        }
        work
    };
    let (first, others) = (start_swimming(&bodies[..1]), start_swimming(&bodies[1..]));
    println!("{first} bytes, and {others} for 20 more");
    expect(
        "the work for each further copy, over the first's",
        others / 20.0 / first,
        ..0.05,
    );

    let tracks = bodies.iter().map(|body| {
        lab.body = *body;
        let player: &AnimationPlayer = lab.node(lab.find::<AnimationPlayer>()).cast().unwrap();
        let clips = player.animations().iter();
        clips
            .map(|clip| clip.tracks_data().key())
            .collect::<Vec<_>>()
    });
    let tracks: Vec<_> = tracks.collect();
    let own = tracks[20].iter().filter(|key| !tracks[0].contains(key));
    assert!(
        own.count() <= 1,
        "only the clip that holds the other bones still is its own"
    );
}
