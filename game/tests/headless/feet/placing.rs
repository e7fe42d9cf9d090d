//! How far the skin of each foot is from the ground, beside the same moment of the clip on a flat floor.

use crate::lab::*;

/// Prints a row of the table in docs/feet.md, and holds each figure to that table and to the README's bound.
fn stands_on_the_ground(actor: &Actor, label: &str) {
    let slope = Course::Slope(if actor.feet.len() > 2 { 25.0 } else { 30.0 });
    let idle = |way| Take::new(actor, (actor.standing[0], 0.0), way);
    let going = || {
        actor
            .gaits
            .iter()
            .flat_map(|gait| [0.0, 180.0].map(|way| Take::new(actor, *gait, way)))
    };
    let across = |step: usize| Take {
        z: 5.0 + 0.064 * step as f32,
        ..idle(90.0)
    };
    let columns: [(_, Vec<_>, _); 4] = [
        (slope, [0.0, 90.0, 180.0].map(idle).into(), 0.01),
        (Course::Stairs, (0..5).map(across).collect(), 0.01),
        (slope, going().collect(), 0.03),
        (Course::Stairs, going().collect(), 0.035),
    ];
    let (mut row, mut failures) = (format!("| {label} |"), Vec::new());
    let mut measured = Vec::new();
    for (course, takes, bound) in columns {
        let mut worst = 0f32;
        for take in &takes {
            let (planted, swinging) = take.misses(course, true);
            worst = worst.max(planted).max(swinging);
            if planted.max(swinging) > bound {
                failures.push(format!(
                    "{} at {}° from {} on {course:?}: {planted:.3}, {swinging:.3}",
                    take.clip, take.way, take.z
                ));
            }
        }
        // One gait is enough to compare with, and saves time.
        let compared = takes.iter().filter(|take| take.clip == takes[0].clip);
        let without = compared
            .map(|take| take.misses(course, false).0)
            .fold(0.0, f32::max);
        row += &format!(" {:.1} ({:.0}) |", 100.0 * worst, 100.0 * without);
        // In centimetres, with room for the table's rounding and for another processor's.
        measured.extend([(100.0 * worst, 0.3), (100.0 * without, 1.5)]);
    }
    println!("{row}");
    assert!(failures.is_empty(), "{}: {failures:#?}", actor.file);
    figures::expect_row(figures::FEET, label, &measured);
}

macro_rules! stand {
    ($($name:ident: $actor:ident as $label:literal),*) => {$(
        #[test]
        #[ignore = "needs SUREFOOT_ASSETS"]
        fn $name() {
            stands_on_the_ground(&$actor, $label);
        }
    )*};
}

stand!(
    the_realistic_mannequin_stands: REALISTIC as "Quaternius's mannequin",
    the_knight_stands: KNIGHT as "Knight",
    the_robot_stands: ROBOT as "Robot",
    mannequiny_stands: MANNEQUINY as "Mannequiny",
    the_cyberpunk_rig_stands: CYBERPUNK as "Cyberpunk",
    the_fox_stands: FOX as "Fox",
    the_husky_stands: HUSKY as "Husky",
    the_horse_stands: HORSE as "Horse",
    the_spider_stands: SPIDER as "Spider"
);

#[test]
fn the_playground_s_mannequin_stands() {
    stands_on_the_ground(&OWN, "The playground's mannequin");
}
