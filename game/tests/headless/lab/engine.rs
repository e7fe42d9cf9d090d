//! The engine with no window, and its log.

use fyrox::{
    core::log::{Log, LogMessage, MessageKind},
    engine::Engine,
};
use std::sync::{mpsc, LazyLock, Mutex};

/// The log is shared by all tests, so each looks only for a node name of its own.
static LOG: LazyLock<Mutex<(mpsc::Receiver<LogMessage>, Vec<String>)>> = LazyLock::new(|| {
    let (sender, receiver) = mpsc::channel();
    Log::add_listener(sender);
    Mutex::new((receiver, Vec::new()))
});

pub fn warnings_about(name: &str) -> Vec<String> {
    let (receiver, seen) = &mut *LOG.lock().unwrap();
    let warnings = receiver
        .try_iter()
        .filter(|m| m.kind != MessageKind::Information);
    seen.extend(warnings.map(|message| message.content));
    seen.iter()
        .filter(|line| line.contains(name))
        .cloned()
        .collect()
}

pub fn logged_engine() -> Engine {
    LazyLock::force(&LOG);
    headless_engine::start(surefoot::register)
}
