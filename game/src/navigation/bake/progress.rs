//! Runs a bake's jobs in parallel, and lets another thread watch them and cancel them.

use rayon::prelude::*;
use std::{
    ops::Range,
    sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::Relaxed},
};

/// Shared with the thread that bakes.
#[derive(Debug, Default)]
pub struct BakeProgress {
    /// The bits of a fraction, which sort as the fraction does.
    fraction: AtomicU32,
    is_cancelled: AtomicBool,
}

/// Why a bake has stopped.
#[derive(Clone, Debug)]
pub enum Failure {
    Cancelled,
    /// What `rerecast` says of a tile.
    Voxels(String),
}

impl BakeProgress {
    /// From 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction.load(Relaxed))
    }

    /// The bake then ends soon, with an error.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub(crate) fn part(&self, range: Range<f32>) -> BakeStage<'_> {
        let progress = self;
        BakeStage { progress, range }
    }
}

/// The part of a bake that takes its progress through a range.
pub struct BakeStage<'a> {
    progress: &'a BakeProgress,
    range: Range<f32>,
}

impl BakeStage<'_> {
    pub fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled.load(Relaxed)
    }

    /// The results are in the jobs' order, so a bake is the same on any number of threads.
    pub fn run<Job: Sync, Done: Send>(
        &self,
        jobs: &[Job],
        work: impl Fn(&Job) -> Done + Sync,
    ) -> Result<Vec<Done>, Failure> {
        let finished = AtomicUsize::new(0);
        let run_one = |job| {
            let done = (!self.is_cancelled()).then(|| work(job));
            let share = (finished.fetch_add(1, Relaxed) + 1) as f32 / jobs.len() as f32;
            let fraction = self.range.start + (self.range.end - self.range.start) * share;
            self.progress
                .fraction
                .fetch_max(fraction.to_bits(), Relaxed);
            done.filter(|_| !self.is_cancelled())
                .ok_or(Failure::Cancelled)
        };
        jobs.par_iter().with_max_len(1).map(run_one).collect()
    }
}
