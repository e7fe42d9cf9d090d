//! What the benchmarks share: the tests' lab, and a fair way to compare two things.

#[allow(
    dead_code,
    unused_imports,
    reason = "the tests use the rest of the lab"
)]
#[path = "../../tests/headless/lab/mod.rs"]
pub mod lab;

use std::time::{Duration, Instant};

pub type Tick = Box<dyn FnMut()>;

/// Ticks before any is timed, in which everyone lands, and gets up to speed or falls asleep.
pub const SETTLING_TICKS: usize = 180;
/// Ticks that each of a pair runs before the other has its turn, and how many turns each has.
const TURN: (usize, usize) = (10, 40);

pub fn time(ticks: usize, tick: &mut dyn FnMut()) -> Duration {
    let start = Instant::now();
    (0..ticks).for_each(|_| tick());
    start.elapsed()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The two take turns, so that whatever else the machine does slows both alike.
pub fn print_ratio([ours, theirs]: [&str; 2], [a, b]: [&mut Tick; 2], target: &str) {
    let milliseconds = |tick: &mut Tick| time(TURN.0, tick).as_secs_f64() * 1000.0 / TURN.0 as f64;
    let turns = (0..TURN.1).map(|_| (milliseconds(a), milliseconds(b)));
    let (a, b): (Vec<_>, Vec<_>) = turns.unzip();
    let ratio = median(a.iter().zip(&b).map(|(a, b)| a / b).collect());
    let (a, b) = (median(a), median(b));
    println!("{ours} {a:.2} ms / {theirs} {b:.2} ms = {ratio:.2}   {target}");
}
