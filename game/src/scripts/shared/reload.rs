//! Drops the game's modes just before a hot reload unloads their code.
//!
//! The engine tells nobody of a reload. But while the library is still loaded, it drops the script
//! constructors that bear the library's name. So a constructor is registered under that name, and
//! holds a guard that drops the modes when the guard is dropped.

use crate::{sim, SlopeMovement};
use fyrox::{
    core::{reflect::Reflect, uuid::Uuid},
    fxhash,
    plugin::PluginContainer,
    resource::model::loader::ModelLoader,
    script::{
        constructor::{ScriptConstructor, ScriptConstructorContainer},
        Script, ScriptContext,
    },
};

/// The upper half of such a constructor's UUID. The lower is a hash of the library's name.
const WATCH_ID: u64 = 0x6f1b_c5d8_27a4_4e93;

struct DropsModes;

impl Drop for DropsModes {
    fn drop(&mut self) {
        sim::drop_added_modes();
    }
}

fn watch(constructors: &ScriptConstructorContainer, assembly_name: &'static str) {
    let id = Uuid::from_u64_pair(WATCH_ID, fxhash::hash64(assembly_name));
    constructors.map().entry(id).or_insert_with(|| {
        let guard = DropsModes;
        ScriptConstructor {
            // No scene names this constructor, and only a running game has it, so it is never called.
            constructor: Box::new(move || {
                let _held = &guard;
                Script::new(SlopeMovement::default())
            }),
            name: "Surefoot's watch for a hot reload".into(),
            source_path: file!(),
            assembly_name,
        }
    });
}

/// Watches each library that can be reloaded. Call it in every tick, since a reload ends the watch.
pub fn watch_libraries(ctx: &ScriptContext) {
    for plugin in ctx.plugins.iter() {
        let PluginContainer::Dynamic(library) = plugin else {
            continue;
        };
        // A script's only way to the constructors.
        let loaders = ctx.resource_manager.state().loaders.clone();
        let loaders = loaders.lock();
        if let Some(loader) = loaders
            .find::<ModelLoader>()
            .filter(|_| library.is_loaded())
        {
            let constructors = &loader.serialization_context.script_constructors;
            watch(constructors, library.as_loaded_ref().assembly_name());
        }
    }
}

/// As [`watch_libraries`], for a plugin, which runs while no character does, as behind a menu. A
/// plugin cannot list the libraries, and so finds them by the scripts that they have registered.
pub fn watch_registered(constructors: &ScriptConstructorContainer) {
    if !sim::has_modes_from_a_library() {
        return;
    }
    let names: Vec<_> = constructors
        .map()
        .values()
        .map(|c| c.assembly_name)
        .collect();
    for name in names {
        if name != SlopeMovement::type_assembly_name() {
            watch(constructors, name);
        }
    }
}
