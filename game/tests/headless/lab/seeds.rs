//! Runs a random case for many seeds.

use std::panic::{catch_unwind, AssertUnwindSafe};

/// Runs a case for its first `count` seeds and for those that have `failed` before, and names all
/// that fail. `SUREFOOT_SEEDS` replaces them with a count, as in 5000, or a range, as in 852..853.
pub fn for_each_seed<T>(count: u64, failed: &[u64], mut case: impl FnMut(u64) -> T) -> Vec<T> {
    let seeds: Vec<_> = match std::env::var("SUREFOOT_SEEDS") {
        Ok(seeds) => {
            let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
            (first.parse().unwrap()..end.parse().unwrap()).collect()
        }
        Err(_) => (0..count).chain(failed.iter().copied()).collect(),
    };
    let run = |seed| {
        println!("seed {seed}");
        catch_unwind(AssertUnwindSafe(|| case(seed))).map_err(|_| seed)
    };
    let results: Vec<_> = seeds.into_iter().map(run).collect();
    let failed: Vec<_> = results.iter().filter_map(|r| r.as_ref().err()).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    results.into_iter().flatten().collect()
}

/// Ticks a second.
pub fn rate_for(seed: u64) -> f32 {
    [60.0, 30.0, 144.0][seed as usize % 3]
}
