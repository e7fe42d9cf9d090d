use super::*;

/// Each with another pattern of loss.
fn games(count: usize, story: impl Fn(usize) -> Story) -> impl Iterator<Item = Report> {
    (0..count).map(move |seed| {
        let report = Game::new(story(seed), seed as u64).play();
        println!("seed {seed}: {:.3?}", report.corrections);
        report
    })
}

/// In the last second the server confirms every tick, and where the client predicted it.
#[track_caller]
fn expect_in_step(report: &Report) {
    let from = GAME_TIME - 1.0;
    let confirmed = report.errors.iter().filter(|(time, _)| *time >= from);
    assert!(confirmed.count() >= 58, "the server has fallen silent");
    assert!(report.worst_error(from) < AGREED);
}

#[test]
fn with_nothing_unforeseen_the_client_needs_no_correction() {
    for report in games(10, |_| Story::default()) {
        assert!(report.errors.len() > 580, "the server has run");
        assert_eq!(report.corrections, []);
        assert!(report.worst_error(0.0) < AGREED);
    }
}

#[test]
fn after_a_knockback_it_agrees_again_within_a_round_trip_and_the_model_eases_across() {
    for report in games(10, |_| Story {
        knockback: Some(Vec3::new(-6.0, 3.0, 0.0)),
        ..Default::default()
    }) {
        let [(time, moved)] = report.corrections[..] else {
            panic!("not one correction");
        };
        assert!(time - MISHAP_TIME <= 2.0 * link::DELAY && moved > 1.0);
        assert!(report.longest_stride() < moved / 3.0);
        assert!(report.worst_error(MISHAP_TIME + 0.5) < AGREED);
    }
}

#[test]
fn a_long_frame_at_either_end_or_at_both_at_once_gives_one_correction_each_at_most() {
    for seconds in [0.04, 0.1, 0.5, 2.0] {
        for (on_client, on_server) in [(true, false), (false, true), (true, true)] {
            println!("{seconds} s, on the client: {on_client}, on the server: {on_server}");
            for report in games(3, |seed| {
                let frames =
                    |is_long: bool| Vec::from_iter(is_long.then_some((40 + 97 * seed, seconds)));
                Story {
                    client_frames: frames(on_client),
                    server_frames: frames(on_server),
                    ..Default::default()
                }
            }) {
                let long_frames = usize::from(on_client) + usize::from(on_server);
                assert!(report.corrections.len() <= long_frames);
                expect_in_step(&report);
            }
        }
    }
}

#[test]
fn repeated_long_frames_give_a_correction_each_at_most() {
    // Within five frames of a long tick, the executor runs a long frame as a burst of short ones.
    for (seconds, period) in [(0.1, 40), (0.5, 20), (0.5, 2), (0.1, 1)] {
        for (on_client, on_server) in [(true, false), (false, true), (true, true)] {
            println!("{seconds} s in {period}, client: {on_client}, server: {on_server}");
            let frames = |is_long: bool, first: usize| {
                let all = (0..8).map(|index| (first + index * period, seconds));
                Vec::from_iter(all.filter(|_| is_long))
            };
            for report in games(2, |seed| Story {
                client_frames: frames(on_client, 30),
                server_frames: frames(on_server, 30 + 3 * seed),
                ..Default::default()
            }) {
                let long_frames = 8 * (usize::from(on_client) + usize::from(on_server));
                assert!(report.corrections.len() <= long_frames);
                expect_in_step(&report);
            }
        }
    }
}

#[test]
fn the_server_follows_a_delay_that_changes_for_good() {
    for delay in [0.0, 0.3] {
        for report in games(2, |_| Story {
            new_delay: Some(delay),
            ..Default::default()
        }) {
            assert!(report.corrections.len() <= 1);
            expect_in_step(&report);
        }
    }
}
