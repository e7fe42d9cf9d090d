//! The real engine with no window.

use fyrox::{
    asset::{io::FsResourceIo, manager::ResourceManager},
    core::{futures::executor::block_on, log::Log, pool::Handle, task::TaskPool},
    engine::{ApplicationLoopController, Engine, EngineInitParams, SerializationContext},
    scene::{graph::GraphUpdateSwitches, Scene, SceneLoader},
    script::constructor::ScriptConstructorContainer,
};
use std::{
    cell::Cell,
    sync::{Arc, LazyLock},
};

/// `register` makes scripts known, as `surefoot::register` does.
pub fn start(register: fn(&ScriptConstructorContainer)) -> Engine {
    // Shared, or thousands of tests would each start threads of their own.
    static TASKS: LazyLock<Arc<TaskPool>> = LazyLock::new(|| Arc::new(TaskPool::new()));
    Log::set_log_info(false);
    let serialization_context = Arc::new(SerializationContext::new());
    register(&serialization_context.script_constructors);
    let engine = Engine::new(EngineInitParams {
        graphics_context_params: Default::default(),
        serialization_context,
        widget_constructors: Default::default(),
        dyn_type_constructors: Default::default(),
        resource_manager: ResourceManager::new(Arc::new(FsResourceIo), TASKS.clone()),
        task_pool: TASKS.clone(),
    });
    engine.expect("an engine with no window needs nothing that can be missing")
}

/// Adds a scene whose scripts will run from its first tick.
pub fn play(engine: &mut Engine, scene: Scene) -> Handle<Scene> {
    // While a resource such as a model's texture is loading, the engine runs physics but no script.
    let resources = engine.resource_manager.state().get_wait_context();
    while !resources.is_all_loaded() {
        std::thread::yield_now();
    }
    let scene = engine.scenes.add(scene);
    engine.register_scripted_scene(scene);
    scene
}

/// Loads a scene from under the working directory, as the executor does.
///
/// # Panics
///
/// If the file is not a scene.
pub fn load(engine: &Engine, path: &str) -> Scene {
    let resources = engine.resource_manager.clone();
    resources.update_or_load_registry();
    let scripts = engine.serialization_context.clone();
    let loader =
        SceneLoader::from_file(path, &FsResourceIo, scripts, Default::default(), resources);
    let (loader, _) = block_on(loader).unwrap_or_else(|error| panic!("{path}: {error:?}"));
    block_on(loader.finish())
}

/// One tick of `dt` seconds. Plugins do not run.
pub fn step(engine: &mut Engine, dt: f32) {
    step_with(engine, dt, None);
}

/// As [`step`], with some of a scene's update switched off.
pub fn step_with(
    engine: &mut Engine,
    dt: f32,
    switches: Option<(Handle<Scene>, GraphUpdateSwitches)>,
) {
    let running = &Cell::new(true);
    let controller = ApplicationLoopController::Headless { running };
    engine.update(dt, controller, &mut 0.0, switches.into_iter().collect());
}
