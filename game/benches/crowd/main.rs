//! Times whole engine ticks, headless, and prints the ratios between them: `cargo bench`.

mod chase;
#[path = "../common/mod.rs"]
mod common;
mod falls;
mod npcs;
mod rapier;
mod scenes;

use common::{lab, print_ratio, time, Tick, SETTLING_TICKS};
use criterion::{Criterion, SamplingMode};
use scenes::{Crowd, Extras, Gait, Land, Spawner, Subject};
use std::{collections::HashMap, time::Duration};

/// What is compared with what, and the target for the ratio.
const RATIOS: [(&str, &str, &str); 12] = [
    ("hills/1000", "hills/1000 rapier", "0.22 or less"),
    ("hills/1000", "hills/1000 bare", "about 2"),
    ("hills/1000 bare", "hills/1000 rapier", ""),
    ("hills/1000", "hills/100", "12 or less"),
    ("spot/200", "spot/200 no capsule", "1.25 or less"),
    ("jogging/200", "jogging/200 no capsule", "1.2 or less"),
    ("jogging/200 feet", "jogging/200", "1.25 or less"),
    ("animated/200", "animated/200 no animator", "1.15 or less"),
    ("moves/1000", "moves/1000 without", "1.15 or less"),
    ("hills/10000", "hills/1000", ""),
    ("standing/1000", "level/1000", "0.35 or less"),
    ("stairs/1000", "stairs/1000 bare", "1.5 or less"),
];

const MANNEQUINS: [(&str, Extras); 3] = [
    ("", Extras::Capsule),
    (" no capsule", Extras::None),
    (" feet", Extras::Feet),
];

/// The subject of this name, with any twins that must be built beside it.
fn build(name: &str) -> Vec<(String, Tick)> {
    let (scene, rest) = name.split_once('/').expect("a scene and a count");
    let (count, variant) = rest.split_once(' ').unwrap_or((rest, ""));
    let count = count.parse().expect("a count");
    let (names, subjects) = match (scene, variant) {
        (_, "rapier") => return vec![(name.into(), rapier::crowd(count))],
        (_, "bare") => (vec![name.into()], vec![Subject::Bare]),
        ("jogging" | "spot", _) => MANNEQUINS
            .iter()
            .filter(|(_, extras)| scene == "jogging" || *extras != Extras::Feet)
            .map(|&(variant, extras)| {
                (
                    format!("{scene}/{count}{variant}"),
                    Subject::Mannequin(extras),
                )
            })
            .unzip(),
        ("animated", _) => (
            ["", " no animator"]
                .map(|variant| format!("animated/{count}{variant}"))
                .into(),
            [Extras::Animator, Extras::Machine]
                .map(Subject::Mannequin)
                .into(),
        ),
        ("moves", _) => (
            ["", " without"]
                .map(|variant| format!("moves/{count}{variant}"))
                .into(),
            vec![Subject::Traversing, Subject::Scripted],
        ),
        _ => (vec![name.into()], vec![Subject::Scripted]),
    };
    let (land, gait) = match scene {
        "standing" | "spot" => (Land::Level, Gait::Standing),
        "level" => (Land::Level, Gait::Circling),
        "stairs" => (Land::StairsAndWalls, Gait::Circling),
        _ => (Land::Hills, Gait::Circling),
    };
    let crowds = Crowd::for_each_of(&subjects, land, gait, count).into_iter();
    let ticks = crowds.map(|mut crowd| Box::new(move || crowd.tick()) as Tick);
    names.into_iter().zip(ticks).collect()
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut names: Vec<_> = RATIOS.iter().flat_map(|(a, b, _)| [*a, *b]).collect();
    names.sort_unstable();
    names.dedup();

    // A subject is built only if the filter on the command line lets it run.
    let mut subjects = HashMap::new();
    let mut group = criterion.benchmark_group("tick");
    group
        .sampling_mode(SamplingMode::Flat)
        .warm_up_time(Duration::from_millis(200));
    for name in names {
        group.bench_function(name, |bencher| {
            if !subjects.contains_key(name) {
                for (name, mut tick) in build(name) {
                    time(SETTLING_TICKS, &mut tick);
                    subjects.insert(name, tick);
                }
            }
            bencher.iter(subjects.get_mut(name).expect("it has been built"))
        });
    }
    group.finish();
    for (name, extras) in [
        ("spawn/mannequin", Extras::Capsule),
        ("spawn/mannequin no capsule", Extras::None),
        ("spawn/mannequin feet", Extras::Feet),
    ] {
        let mut spawner = None;
        criterion.bench_function(name, |bencher| {
            // Criterion's warm-up takes the first copy.
            let spawner = spawner.get_or_insert_with(|| Spawner::new(extras));
            bencher.iter_custom(|count| spawner.time(count))
        });
    }
    criterion.bench_function("spawn/first mannequin", |bencher| {
        bencher.iter_custom(|count| {
            (0..count)
                .map(|_| Spawner::new(Extras::Capsule).time(1))
                .sum()
        })
    });

    let mut falls = None;
    criterion.bench_function("falling/50", |bencher| {
        let falls = falls.get_or_insert_with(|| falls::Falls::new(50));
        bencher.iter_custom(|count| (0..count).map(|_| falls.time()).sum())
    });
    if let Some(falls) = falls {
        falls.print_ratio("1.3 or less");
    }

    // The ticks of a chase differ from each other, so criterion's samples do not suit it.
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let is_wanted = |name: &str| filter.as_ref().is_none_or(|word| name.contains(word));
    for (name, case) in chase::CASES {
        if is_wanted(name) {
            chase::report(name, case);
        }
    }
    if is_wanted(npcs::NAME) {
        npcs::report();
    }

    for (ours, theirs, target) in RATIOS {
        if let [Some(a), Some(b)] = subjects.get_disjoint_mut([ours, theirs]) {
            print_ratio([ours, theirs], [a, b], target);
        }
    }
}
