//! The engine with no window, and its log.

use fyrox::{
    asset::{io::FsResourceIo, manager::ResourceManager},
    core::{
        log::{Log, LogMessage, MessageKind},
        task::TaskPool,
    },
    engine::{ApplicationLoopController, Engine, EngineInitParams, SerializationContext},
};
use std::{
    cell::Cell,
    sync::{mpsc, Arc, LazyLock, Mutex},
};

/// The log is shared by all tests, so each looks only for a node name of its own.
static LOG: LazyLock<Mutex<(mpsc::Receiver<LogMessage>, Vec<String>)>> = LazyLock::new(|| {
    let (sender, receiver) = mpsc::channel();
    Log::set_log_info(false);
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

pub fn headless_engine() -> Engine {
    LazyLock::force(&LOG);
    static TASKS: LazyLock<Arc<TaskPool>> = LazyLock::new(|| Arc::new(TaskPool::new()));
    let serialization_context = Arc::new(SerializationContext::new());
    surefoot::register(&serialization_context.script_constructors);
    Engine::new(EngineInitParams {
        graphics_context_params: Default::default(),
        serialization_context,
        widget_constructors: Default::default(),
        dyn_type_constructors: Default::default(),
        resource_manager: ResourceManager::new(Arc::new(FsResourceIo), TASKS.clone()),
        task_pool: TASKS.clone(),
    })
    .unwrap()
}

pub fn step(engine: &mut Engine, dt: f32) {
    let running = &Cell::new(true);
    let controller = ApplicationLoopController::Headless { running };
    engine.update(dt, controller, &mut 0.0, Default::default());
}
