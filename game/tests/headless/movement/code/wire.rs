//! The limits of `Command` and `Snapshot`: what is past them is refused, and what is not does no harm.

use crate::lab::*;
use allocation_counter::measure;
use fyrox::core::rand::{rngs::StdRng, seq::SliceRandom, Rng, SeedableRng};
use std::ops::Range;

/// Keeps floats of both widths, and an integer whose bytes are those of a NaN.
struct Drift;

impl Mode for Drift {
    const NAME: &'static str = "drift";
    type Data = (u32, f32, f64, [f32; 1], [f64; 1]);

    fn step(&self, character: &mut ModeContext, data: &mut Self::Data) -> ModeFlow {
        let (time, infinity) = (data.1 + character.dt(), f32::INFINITY);
        *data = (0x0fff_ffff, time, 2.5, [infinity], [infinity.into()]);
        character.slide(Vec3::y());
        ModeFlow::Continue
    }
}

/// A snapshot and the command after it, as text.
type Packets = [String; 2];

fn read([snapshot, command]: &Packets) -> Option<(Snapshot, Command)> {
    ron::from_str(snapshot)
        .ok()
        .zip(ron::from_str(command).ok())
}

/// The player in a level of triangles, and its packets from every tick of every mode.
fn player_in_every_mode() -> (Lab, Vec<(&'static str, Packets)>) {
    let mut lab = Lab::with_player();
    lab.remove_script::<PlayerInput>();
    lab.mesh(grid(60, 0.5, |x, z| 0.02 * (x + z).sin() + 0.03));
    lab.setting.made = Made::Mesh;
    for (x, height, depth) in [(0.0, 0.9, 0.3), (4.0, 1.7, 3.0), (8.0, 2.8, 3.0)] {
        lab.block(v(x - 1.5, 0.0, 3.0), v(x + 1.5, height, 3.0 + depth));
    }
    lab.ladder(Block::between(v(11.0, 0.0, 3.0), v(13.0, 4.0, 3.1)));
    lab.water(v(15.0, 0.0, 1.0), v(17.0, 3.0, 9.0));
    let mut packets = Vec::new();
    for lane in 0..8 {
        lab.movement().leave_mode();
        lab.movement().teleport(v(4.0 * lane as f32, 0.1, 0.0));
        lab.run_unchecked(2);
        for tick in 0..100 {
            let snapshot = ron::to_string(&lab.snapshot()).unwrap();
            let (mode, movement) = (lab.movement().mode(), lab.movement());
            movement.set_move_direction(Vec3::z());
            movement.set_sprinting(lane == 5);
            movement.set_crouching(lane == 5 && tick > 30);
            match (lane, tick) {
                (0..3, 36) => movement.jump(),
                (6, 0) => movement.enter_mode(Fly),
                (7, 0) => movement.enter_mode(Drift),
                _ => {}
            }
            lab.run_unchecked(1);
            let command = ron::to_string(&lab.movement().last_command()).unwrap();
            packets.push((mode, [snapshot, command]));
        }
    }
    (lab, packets)
}

const MODES: [&str; 10] = [
    "ground", "air", "vault", "mantle", "hang", "climb", "swim", "slide", "fly", "drift",
];

/// Where each number is in `text`.
fn numbers(text: &str) -> Vec<Range<usize>> {
    let starts = text.match_indices([':', ',', '(']).map(|(at, _)| at + 1);
    let is_in_number = |c: char| c.is_ascii_digit() || "-.e".contains(c);
    let spans =
        starts.filter_map(|start| Some(start..start + text[start..].find(|c| !is_in_number(c))?));
    spans
        .filter(|span| text[span.clone()].parse::<f64>().is_ok())
        .collect()
}

/// With the first number after `name` replaced.
fn with_number(text: &str, name: &str, new: &str) -> String {
    let after = text.find(name).unwrap_or_else(|| panic!("no {name}"));
    let span = numbers(text).into_iter().find(|span| span.start > after);
    let mut text = text.to_owned();
    text.replace_range(span.unwrap(), new);
    text
}

/// With these bytes in the mode's data, from byte `first` on.
fn with_data(text: &str, first: usize, bytes: &[u8]) -> String {
    let after = text.find("data:").unwrap();
    let spans = numbers(text).into_iter().filter(|span| span.start > after);
    let spans: Vec<_> = spans.take(128).skip(first).zip(bytes).collect();
    let mut text = text.to_owned();
    for (span, byte) in spans.into_iter().rev() {
        text.replace_range(span, &byte.to_string());
    }
    text
}

#[test]
fn what_a_character_makes_is_read_and_what_is_past_a_limit_is_refused() {
    let (mut lab, packets) = player_in_every_mode();
    for (mode, packets) in &packets {
        assert!(read(packets).is_some(), "{mode}: {packets:?}");
    }
    let in_mode = |name: &str| {
        let mut found = packets.iter().filter(|(mode, _)| *mode == name);
        &found.nth(5).unwrap_or_else(|| panic!("no {name}")).1
    };
    let is_refused = |text: String| ron::from_str::<Snapshot>(&text).is_err();
    let [snapshot, command] = in_mode("ground");
    for (name, value) in [
        ("standing_height:", "-1.8"),
        ("size:", "0.0"),
        ("top:", "-5.0"),
        ("radius:", "101.0"),
        ("reach:", "1900.0"),
        ("knockback:", "1002.0"),
        ("duration:", "-0.1"),
        ("duration:", "11.0"),
    ] {
        let read = ron::from_str::<Command>(&with_number(command, name, value));
        assert!(read.is_err(), "{name} {value}");
    }
    for (name, value) in [
        ("radius:", "1900.0"),
        ("radius:", "101.0"),
        ("spine:", "401.0"),
        ("position:", "2.0e9"),
        ("knockback:", "10020.0"),
        ("since_jump:", "-1.0"),
    ] {
        assert!(
            is_refused(with_number(snapshot, name, value)),
            "{name} {value}"
        );
    }

    // A mantle's data is the tag of an empty option, and then its route: twelve floats, the index of
    // the next corner, and more floats.
    let nan = f32::NAN.to_le_bytes();
    for (mode, first, bytes) in [
        ("mantle", 1, &nan[..]),
        ("hang", 1, &nan),
        ("drift", 4, &nan),
        ("drift", 8, &f64::NAN.to_le_bytes()),
    ] {
        let damaged = with_data(&in_mode(mode)[0], first, bytes);
        assert!(is_refused(damaged), "{mode}, byte {first}");
    }

    // Only its mode knows what other data is sound, so the mode ends as it meets it.
    let far = 1.0e6f32.to_le_bytes();
    for (mode, first, bytes) in [
        ("mantle", 5, &far[..]),
        ("mantle", 49, &[200]),
        ("mantle", 50, &[0; 4]),
        ("vault", 58, &far),
        ("climb", 1, &[7]),
        ("fly", 0, &[7]),
    ] {
        let [snapshot, command] = in_mode(mode);
        let (start, command) = read(&[with_data(snapshot, first, bytes), command.clone()]).unwrap();
        lab.replay(&start, &[command]);
        assert_ne!(lab.movement().mode(), mode, "byte {first}");
        expect(
            "the move",
            (lab.position() - start.position()).norm(),
            ..0.2,
        );
    }
}

#[test]
fn a_nan_in_a_modes_data_ends_the_mode_with_one_warning_and_is_never_sent() {
    struct Careless;

    impl Mode for Careless {
        const NAME: &'static str = "careless";
        type Data = f32;

        fn step(&self, _: &mut ModeContext, data: &mut f32) -> ModeFlow {
            *data = f32::NAN;
            ModeFlow::Continue
        }
    }

    let mut lab = Lab::on_floor(Setting::default());
    for _ in 0..3 {
        lab.movement().enter_mode(Careless);
        assert_eq!(lab.tick().mode, "ground");
        lab.snapshot();
    }
    assert!(matches!(&warnings_about("careless")[..], [only] if only.contains("NaN")));
}

#[test]
fn a_giant_a_mite_and_a_character_that_is_thrown_again_and_again_are_read() {
    for size in [0.002, 1.0, 100.0] {
        let mut lab = Lab::default();
        lab.spawn(Vec3::zeros());
        let [low, high] = [RADIUS, HEIGHT - RADIUS].map(|y| Vec3::y() * y * size);
        lab.collider(lab.capsule)
            .set_shape(ColliderShape::capsule(low, high, RADIUS * size));
        lab.run_unchecked(1);
        for tick in 0..40 {
            lab.movement().knock_back(v(1.0e9, 1.0e9, 0.0));
            step(&mut lab.engine, if tick == 30 { 600.0 } else { 1.0 / 60.0 });
            lab.snapshot();
            let command = ron::to_string(&lab.movement().last_command()).unwrap();
            ron::from_str::<Command>(&command).unwrap();
        }
    }
}

#[test]
fn a_capsule_far_over_the_characters_size_reads_no_more_of_the_level_and_warns_once() {
    let mut lab = Lab::default();
    lab.mesh(grid(200, 0.25, |x, z| 0.2 * (x + z).sin()));
    let body = lab.stand_at(Vec3::y() * 0.2);
    lab.graph()[body].set_name("Swollen");
    let (start, commands) = lab.record(30, |lab, _| lab.steer(Vec3::z()));
    for radius in ["4.0", "30.0", "99.0"] {
        let text = with_number(&ron::to_string(&start).unwrap(), "radius:", radius);
        let work = measure(|| lab.replay(&ron::from_str(&text).unwrap(), &commands));
        expect("the bytes read", work.bytes_total as f32, ..10_000.0);
        expect(
            "the error",
            (lab.position() - start.position()).norm(),
            ..0.002,
        );
        expect_near("the top", lab.capsule_span().1, HEIGHT, 0.001);
        lab.run(0.2);
    }
    assert!(matches!(&warnings_about("Swollen")[..], [only] if only.contains("four times")));
}

/// Changes a number, or some bytes of a mode's data.
fn damage(text: &mut String, random: &mut StdRng) {
    let edges = [
        0.0, 1.0e-30, 1.0e-4, 1.0, 9.9, 99.0, 199.0, 399.0, 999.0, 1999.0, 9999.0, 9.0e6, 9.0e8,
    ];
    let size: f32 = match random.gen_bool(0.7) {
        true => *edges.choose(random).unwrap(),
        false => 10f32.powf(random.gen_range(-5.0..5.0)),
    };
    let value = if random.gen_bool(0.7) { size } else { -size };
    if text.contains("data:") && random.gen_bool(0.3) {
        let bytes = &value.to_le_bytes()[random.gen_range(0..2) * 3..];
        *text = with_data(text, random.gen_range(0..96), bytes);
    } else if random.gen_bool(0.1) {
        let switches: Vec<_> = text.match_indices("false").map(|(at, _)| at).collect();
        let at = *switches.choose(random).unwrap();
        text.replace_range(at..at + "false".len(), "true");
    } else {
        let mut floats = numbers(text);
        floats.retain(|span| text[span.clone()].contains(['.', 'e']));
        text.replace_range(
            floats.choose(random).unwrap().clone(),
            &format!("{value:?}"),
        );
    }
}

#[test]
fn random_damage_that_is_accepted_replays_with_no_nan_and_bounded_work() {
    let (mut lab, packets) = player_in_every_mode();
    let mut most = 0;
    let accepted = for_each_seed(600, &[], |seed| {
        let random = &mut StdRng::seed_from_u64(seed);
        let mode = MODES[seed as usize % MODES.len()];
        let in_mode: Vec<_> = packets.iter().filter(|(name, _)| *name == mode).collect();
        let (_, sound) = in_mode.choose(random).unwrap();
        // Each change that is refused is taken back, so that several pile up.
        let mut damaged = sound.clone();
        for _ in 0..random.gen_range(1..12) {
            let mut worse = damaged.clone();
            damage(worse.choose_mut(random).unwrap(), random);
            if read(&worse).is_some() {
                damaged = worse;
            }
        }
        let (start, command) = read(&damaged).unwrap();
        lab.replay(&read(sound).unwrap().0, &[]);
        let work = measure(|| lab.replay(&start, &[command; 4]));
        // Triangles are read as queries reach them, so memory shows how far those went.
        most = most.max(work.bytes_total);
        for _ in 0..2 {
            let body = lab.body;
            let after = ron::to_string(&snapshot(lab.graph(), body).unwrap()).unwrap();
            assert!(
                !after.contains("NaN") && !after.contains("inf"),
                "{damaged:?} gave {after}"
            );
            assert!(lab.position().norm().is_finite(), "{damaged:?}");
            lab.run_engine(1);
        }
        damaged != *sound
    });
    expect("the most bytes read", most as f32, ..2.0e6);
    let harmed = accepted.iter().filter(|is_damaged| **is_damaged).count();
    assert!(harmed * 2 > accepted.len(), "{harmed}");
}
