//! What keeps a damaged or enormous file from freezing the editor or using up its memory.

use super::Cause;
use std::{
    cell::Cell,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

const MEGABYTE: usize = 1 << 20;
/// Of a model, and of the buffers and textures that it names, taken together.
pub const MAX_FILE_BYTES: usize = 512 * MEGABYTE;
/// The memory in which an FBX must unpack.
pub const MAX_UNPACKED_BYTES: usize = 1024 * MEGABYTE;
const MAX_NODES: usize = 20_000;
/// The engine walks a hierarchy by recursion, on threads with small stacks.
pub const MAX_DEPTH: usize = 256;
/// Seconds.
const LONGEST_CLIP: f64 = 3600.0;
/// The numbers in a file's vertices, blend shapes and keys, taken together: 512 MB of them.
const MAX_NUMBERS: usize = 128 << 20;
/// The last resort, far above the time that a file within the other limits takes.
pub const PATIENCE: Duration = Duration::from_secs(60);
/// The engine's importers recurse over a file's records and keys.
const STACK_BYTES: usize = 64 * MEGABYTE;

pub fn damaged(detail: &str) -> Cause {
    format!("is damaged: {detail}. Download or export it again.")
}

pub fn too_large(detail: &str) -> Cause {
    format!("is too large: {detail}. Export only the character, and its clips in separate files.")
}

pub fn too_deep() -> Cause {
    too_large(&format!("its nodes are nested over {MAX_DEPTH} deep"))
}

pub fn too_slow() -> Cause {
    too_large(&format!("it takes over {} s to read", PATIENCE.as_secs()))
}

pub fn check_file_size(bytes: usize) -> Result<(), Cause> {
    if bytes > MAX_FILE_BYTES {
        let most = MAX_FILE_BYTES / MEGABYTE;
        return Err(too_large(&format!("the limit is {most} MB")));
    }
    Ok(())
}

pub fn check_node_count(count: usize) -> Result<(), Cause> {
    if count > MAX_NODES {
        return Err(too_large(&format!("it has over {MAX_NODES} nodes")));
    }
    Ok(())
}

pub fn check_clip_length(seconds: f64) -> Result<(), Cause> {
    if seconds.is_nan() || seconds > LONGEST_CLIP {
        return Err(too_large("a clip lasts over an hour"));
    }
    Ok(())
}

/// Counts numbers before memory is taken for them, since a small file can claim any amount.
#[derive(Default)]
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn spend(&self, items: usize, numbers_each: usize) -> Result<(), Cause> {
        let numbers = items.saturating_mul(numbers_each);
        self.0.set(self.0.get().saturating_add(numbers));
        if self.0.get() > MAX_NUMBERS {
            return Err(too_large(
                "its vertices, blend shapes and keys would take over 512 MB",
            ));
        }
        Ok(())
    }
}

/// Runs a job on a thread of its own, so that the caller outlives a panic or an endless loop in it.
pub fn guarded<T: Send + 'static>(
    job: impl FnOnce() -> Result<T, Cause> + Send + 'static,
) -> Result<T, Cause> {
    let (sender, receiver) = mpsc::channel();
    let thread = thread::Builder::new().name("model import".into());
    let started = thread
        .stack_size(STACK_BYTES)
        .spawn(move || _ = sender.send(job()));
    started.map_err(|error| format!("cannot be read just now: {error}."))?;
    match receiver.recv_timeout(PATIENCE) {
        Ok(result) => result,
        Err(RecvTimeoutError::Timeout) => Err(too_slow()),
        Err(RecvTimeoutError::Disconnected) => Err(damaged("its parts do not fit together")),
    }
}
