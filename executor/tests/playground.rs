//! The shipped scene, loaded from disk as the executor loads it, and played through.

mod game;
mod pilot;

use executor::{attack, tags, Rules, ZipLine};
use fyrox::{
    core::algebra::Vector3,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use game::{Game, DT};
use pilot::Pilot;
use surefoot::{CharacterAnimator, Knockdown, Mode};

#[track_caller]
fn near(value: f32, target: f32, tolerance: f32) {
    assert!(
        (value - target).abs() <= tolerance,
        "{value} is not within {tolerance} of {target}"
    );
}

#[test]
fn the_characters_stand_at_full_height() {
    let mut game = Game::load();
    let graph = &*game.graph();
    let skins: Vec<_> = graph
        .linear_iter()
        .filter(|node| node.name() == "skin")
        .collect();
    assert_eq!(skins.len(), 4);
    for (skin, floor) in skins.into_iter().zip([0.0, 1.5, 1.5, 3.5]) {
        let bounds = skin.as_mesh().accurate_world_bounding_box(graph);
        near(bounds.min.y, floor, 0.02);
        for surface in skin.as_mesh().surfaces() {
            assert_eq!(graph[surface.bones()[5]].name(), "head");
        }
        near(bounds.max.y, floor + 1.78, 0.05);
    }
    near(game.capsule_height(), 1.8, 0.02);
}

#[test]
fn a_run_climbs_the_green_ramps_and_not_the_red() {
    let mut game = Game::load();
    for (x, top) in [(6.0, 1.5), (3.0, 1.5), (0.0, 1.5), (-3.0, 0.0), (-6.0, 0.0)] {
        game.go_to(x, 0.0, 5.8);
        near(game.walk(0.0, 1.0, 2.2), top, 0.05);
    }
    assert_eq!(game.landings, 0);
    *game.movement().max_slope_angle = 60.0;
    near(game.run(1.5), 1.5, 0.03);
}

#[test]
fn a_jump_tucks_and_lands_once() {
    let mut game = Game::load();
    game.movement().jump();
    near(game.run(0.55), 1.21, 0.024);
    near(game.capsule_height(), 1.45, 0.1);
    game.run(1.5);
    assert_eq!(game.landings, 1);
    near(game.position().y, 0.01, 0.005);
}

#[test]
fn the_tunnel_takes_a_crouch_and_keeps_it_with_the_capsule_drawn_and_in_view() {
    let mut game = Game::load();
    let is_drawn = |game: &mut Game| {
        !game.engine.scenes[game.scene]
            .drawing_context
            .lines
            .is_empty()
    };
    assert!(!is_drawn(&mut game));
    game.go_to(0.0, 1.5, 17.0);
    game.walk(0.0, 1.0, 1.5);
    assert!(game.position().z < 19.0 && is_drawn(&mut game));
    game.movement().set_crouching(true);
    game.run(1.5);
    game.movement().set_crouching(false);
    for _ in 0..8 {
        game.run(0.25);
        assert!(game.movement().is_crouching() && game.capsule_height() < 1.45);
        assert!(game.position().z - game.camera().global_position().z > 3.0);
    }
    game.run(2.0);
    assert!(game.position().z > 28.0 && game.capsule_height() > 1.65 && !is_drawn(&mut game));
}

#[test]
fn the_stairs_the_practice_ledge_and_the_practice_ladder_lead_up() {
    let mut game = Game::load();
    game.go_to(10.4, 0.0, 6.0);
    near(game.walk(0.0, 1.0, 1.5), 1.5, 0.03);
    assert_eq!(game.landings, 0);
    game.go_to(4.0, 0.0, -7.0);
    game.movement().jump();
    game.walk(0.0, -1.0, 1.5);
    near(game.position().y, 2.0, 0.03);
    game.go_to(8.0, 0.0, -7.0);
    game.walk(0.0, -1.0, 3.0);
    near(game.position().y, 4.5, 0.03);
}

#[test]
fn a_crate_is_pushed_and_the_seesaw_tips() {
    let mut game = Game::load();
    game.go_to(-8.5, 0.0, 2.0);
    game.walk(0.0, -1.0, 2.0);
    assert!(game.named("Crate").global_position().z < -4.0);
    game.go_to(8.0, 0.0, -5.0);
    game.walk(0.0, 0.5, 3.0);
    game.walk(0.0, 0.0, 1.5);
    assert!(game.named("Seesaw").look_vector().y < -0.15);
    assert_eq!(game.landings, 0);
}

#[test]
fn the_enemies_cross_the_wall_to_shove_the_player_and_then_go_back() {
    let mut game = Game::load();
    let posts = game.enemy_places();
    game.go_to(29.0, 2.5, 3.0);
    game.run(0.5);
    let (stood, mut nearest) = (game.position(), [f32::MAX; 3]);
    for _ in 0..12 * 10 {
        game.run(0.1);
        let player = game.position();
        for (nearest, place) in nearest.iter_mut().zip(game.enemy_places()) {
            *nearest = nearest.min((place - player).norm());
        }
    }
    assert!(nearest.iter().all(|it| *it < 2.5), "{nearest:?}");
    assert!((game.position() - stood).norm() > 2.0);
    game.go_to(29.0, 1.5, 20.0);
    game.run(12.0);
    for (post, place) in posts.iter().zip(game.enemy_places()) {
        near((post - place).norm(), 0.0, 0.5);
    }
}

#[test]
fn a_slide_knocks_an_enemy_down_and_one_that_is_shoved_off_the_edge_comes_back() {
    let mut game = Game::load();
    let post = game.enemy_places()[0];
    game.go_to(post.x, 2.5, post.z + 7.0);
    game.movement().set_sprinting(true);
    game.walk(0.0, -1.0, 0.5);
    game.movement().set_crouching(true);
    game.run(0.7);
    game.movement().set_crouching(false);
    game.go_to(29.0, 1.5, 20.0);
    game.run(1.0);
    assert_eq!(game.fallen_enemies(), 1);

    let is_enemy = |node: &&mut Node| node.tag() == tags::ENEMY;
    let enemy = game.graph().linear_iter_mut().find(is_enemy).unwrap();
    enemy
        .try_get_script_mut::<Knockdown>()
        .unwrap()
        .fall(Vector3::new(12.0, 6.0, 0.0));
    game.run(2.5);
    assert!(game.enemy_places()[0].y < 0.0);
    game.run(3.0);
    near((game.enemy_places()[0] - post).norm(), 0.0, 0.5);
    assert_eq!(game.fallen_enemies(), 0);
}

#[test]
fn a_jump_from_the_pad_lands_on_the_planet_and_another_comes_back() {
    let (mut game, centre) = (Game::load(), Vector3::new(-5.0, 6.6, -6.5));
    game.go_to(-5.0, 0.25, -6.5);
    game.movement().jump();
    game.run(2.5);
    near((game.position() - centre).norm(), 2.51, 0.02);
    near(game.position().y, 4.1, 0.1);
    game.movement().jump();
    game.run(2.5);
    near(game.position().y, 0.26, 0.02);
    near(game.capsule_height(), 1.8, 0.05);
}

#[test]
fn the_course_is_played_from_start_to_finish_by_keys_with_quick_loads() {
    let (mut game, mut pilot) = (Game::load(), Pilot::default());
    let mut modes = game.play(&mut pilot, |game, _| {
        game.position().x > 28.0 && game.position().z < 50.0
    });
    assert_eq!(
        (game.movement().mode(), game.rules.race.checkpoint),
        (ZipLine::NAME, 5)
    );

    // The ride, the clock and the checkpoint go back to those of the save, and on as they did before.
    let (saved, saved_race, mut first_pilot) =
        (game.save(), game.rules.race.clone(), pilot.clone());
    let has_landed = |game: &mut Game, _: &Pilot| game.rules.race.checkpoint == 6;
    let first_ride = game.play(&mut first_pilot, has_landed);
    let (landing, landing_time) = (game.position(), game.rules.race.time);
    game.restore(&saved);
    assert_eq!(game.rules.race, saved_race);
    let ride = game.play(&mut pilot, has_landed);
    assert_eq!(ride, first_ride);
    near((game.position() - landing).norm(), 0.0, 0.02);
    near(game.rules.race.time, landing_time, 0.001);
    modes.extend(ride);

    // So do the enemies, one of which has been knocked down.
    modes.extend(game.play(&mut pilot, |game, _| game.fallen_enemies() > 0));
    let (saved, places) = (game.save(), game.enemy_places());
    game.run(1.0);
    game.restore(&saved);
    modes.extend(game.play(&mut pilot, {
        let mut ticks = 0..2;
        move |_, _| ticks.next().is_none()
    }));
    assert!(game.fallen_enemies() > 0);
    for (saved, place) in places.iter().zip(game.enemy_places()) {
        near((saved - place).norm(), 0.0, 0.3);
    }

    modes.extend(game.play(&mut pilot, |_, pilot| pilot.is_done()));
    pilot.drive(game.graph()); // It lets go of the keys.
    let (race, played) = (game.rules.race.clone(), modes.len() as f32 * DT);
    assert!(race.is_finished && race.best == Some(race.time));
    // The clock leaves out the run up to the starting line, and the run past the finish.
    near(race.time, played - 1.0, 0.3);
    near(race.time, 80.0, 3.0);
    modes.dedup();
    modes.retain(|mode| !["ground", "air"].contains(mode));
    let moves = "vault slide mantle hang mantle climb mantle swim mantle zip line vault mantle";
    assert_eq!(modes.join(" "), moves);

    // The enemies get up, and a jump off the podium starts another race.
    game.run(3.0);
    assert_eq!(game.rules.race, race);
    game.run(4.0);
    assert!(game
        .enemies()
        .iter()
        .all(|it| !it.try_get_script().is_some_and(Knockdown::is_down)));
    game.go_to(29.0, 3.5, -28.0);
    game.run(3.0);
    near(game.position().norm(), 0.0, 0.02);
    let again = &game.rules.race;
    assert_eq!(
        (again.time, again.checkpoint, again.best),
        (0.0, 0, race.best)
    );
}

#[test]
fn the_belt_and_the_turntable_carry_and_the_ice_is_slid_over() {
    let mut game = Game::load();
    game.go_to(-38.0, 11.4, 62.0);
    game.run(1.0);
    near(game.position().z, 59.0, 0.2);
    game.go_to(-15.1, 11.55, 67.0);
    game.run(5.8);
    near(game.position().x, -11.1, 0.05);
    game.go_to(-34.0, 11.4, 67.0);
    game.walk(1.0, 0.0, 0.8);
    game.walk(0.0, 0.0, 2.0);
    near(game.position().x, -27.5, 0.5);
    assert_eq!(game.movement().ground().unwrap().tag, "ice");
}

#[test]
fn the_zip_line_is_caught_from_anywhere_on_the_gangway_with_or_without_a_jump() {
    let mut game = Game::load();
    for (x, run_up) in [
        (28.62, 0.1),
        (29.38, 0.4),
        (29.0, 0.8),
        (28.62, 9.0),
        (29.0, 9.0),
    ] {
        game.go_to(x, 16.4, 64.5);
        game.run(0.5);
        game.walk(0.0, -1.0, f32::min(run_up, 1.0));
        if run_up < 1.0 {
            game.movement().jump();
        }
        game.run(2.0);
        assert_eq!(
            game.movement().mode(),
            ZipLine::NAME,
            "from {x}, after {run_up} s"
        );
    }
}

#[test]
fn a_fall_returns_to_the_furthest_checkpoint_and_faces_the_way_on() {
    let mut game = Game::load();
    game.go_to(-38.0, 11.4, 67.0);
    game.go_to(0.0, 1.5, 30.0);
    game.walk(1.0, 0.0, 1.2);
    game.walk(0.0, 0.0, 2.5);
    near(
        (game.position() - Vector3::new(-38.0, 11.4, 67.0)).norm(),
        0.0,
        0.02,
    );
    assert!(game.camera().look_vector().normalize().x > 0.9);
    assert!(game.rules.race.time > 3.5);
}

#[test]
fn falling_off_the_world_respawns() {
    let mut game = Game::load();
    game.go_to(0.0, 0.0, -11.0);
    game.walk(0.0, -1.0, 1.0);
    game.walk(0.0, 0.0, 3.0);
    near(game.position().norm(), 0.0, 0.02);
}

#[test]
fn a_slide_that_starts_too_early_or_too_late_leaves_nobody_stuck_at_the_bar() {
    let mut game = Game::load();
    for sprint in [0.4, 0.6, 0.8, 1.0, 1.2, 1.4, 2.0] {
        game.go_to(-9.5, 1.5, 30.0);
        game.movement().set_sprinting(true);
        game.walk(-1.0, 0.0, sprint);
        game.movement().set_crouching(true);
        game.run(3.0);
        game.movement().set_crouching(false);
        game.movement().set_sprinting(false);
        game.run(1.0);
        if game.position().x < -19.0 {
            continue;
        }
        // It has not got past, and can walk back for another try.
        game.walk(1.0, 0.0, 2.0);
        assert!(game.position().x > -14.0, "after {sprint} s");
        assert!(!game.movement().is_crouching(), "after {sprint} s");
    }
}

#[test]
fn the_lift_spares_a_player_who_waits_under_it() {
    let mut game = Game::load();
    let is_up = (0..100).any(|_| {
        game.run(0.1);
        pilot::lift_height(game.graph()) > 16.0
    });
    assert!(is_up);
    game.go_to(16.0, 11.4, 67.0);
    near(game.run(10.0), 11.4, 0.03);
    near(game.position().y, 11.4, 0.03);
    assert!(!game.movement().is_crushed());
}

#[test]
fn a_drop_from_the_zip_line_returns_to_its_top() {
    let mut game = Game::load();
    game.go_to(29.0, 16.4, 67.0);
    game.walk(0.0, -1.0, 3.0);
    assert_eq!(game.movement().mode(), ZipLine::NAME);
    game.movement().set_crouching(true);
    game.walk(0.0, 0.0, 4.0);
    let top = Vector3::new(29.0, 16.4, 67.0);
    near((game.position() - top).norm(), 0.0, 0.02);
}

#[test]
fn a_scene_with_no_course_has_no_race_and_no_attack() {
    let mut game = Game::open("data/player.rgs");
    attack(game.graph());
    game.run(0.1);
    let player = game.player;
    let animator = game.graph()[player].try_get_script::<CharacterAnimator>();
    assert!(animator.unwrap().action().is_none());
    assert_eq!(game.rules.race.last_checkpoint, 0);
    // It has no floor either, so the player falls 30 m and starts again.
    assert!(game.position().y < -1.0);
    near(game.run(2.5), 0.0, 0.1);

    let empty = &mut Graph::new();
    attack(empty);
    assert_eq!(Rules::default().update(empty, DT), None);
}
