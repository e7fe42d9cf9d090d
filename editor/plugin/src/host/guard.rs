//! Keeps a bad model file from freezing or closing the editor.
//!
//! The engine's loaders run on other threads, and the editor waits for them. One that panics never
//! answers, and the editor would wait for ever.

use crate::host::screening;
use fyrox::{
    asset::{
        io::ResourceIo,
        loader::{BoxedImportOptionsLoaderFuture, BoxedLoaderFuture, ResourceLoader},
        manager::ResourceManager,
        options::BaseImportOptions,
        state::LoadError,
    },
    core::{futures::FutureExt, SafeLock, TypeUuidProvider, Uuid},
    resource::{
        gltf::GltfLoader,
        model::{loader::ModelLoader, Model},
    },
};
use std::{
    any::Any,
    panic::{catch_unwind, AssertUnwindSafe},
    path::PathBuf,
    sync::Arc,
};

fn panic_text(panic: Box<dyn Any + Send>) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied());
    text.unwrap_or("no cause is given").to_owned()
}

/// Runs work on what came from a file. The error is the text of its panic.
pub fn attempt<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(panic_text)
}

/// One of the engine's model loaders, which is spared files that are unsafe, and whose panics are
/// load errors.
struct Guarded<L>(L);

impl<L: ResourceLoader> ResourceLoader for Guarded<L> {
    fn extensions(&self) -> &[&str] {
        self.0.extensions()
    }

    fn is_native_extension(&self, extension: &str) -> bool {
        self.0.is_native_extension(extension)
    }

    fn data_type_uuid(&self) -> Uuid {
        self.0.data_type_uuid()
    }

    fn load(&self, path: PathBuf, io: Arc<dyn ResourceIo>) -> BoxedLoaderFuture {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        if self.is_native_extension(&extension) {
            return self.0.load(path, io);
        }
        let loading = self.0.load(path.clone(), io.clone());
        let checked = async move {
            let bytes = io.load_file(&path).await.map_err(LoadError::new)?;
            if !screening::is_safe(&path, &bytes) {
                return Err(LoadError::new(
                    "It is damaged or too large. Select it in the asset browser for the cause.",
                ));
            }
            drop(bytes);
            loading.await
        };
        let outcome = AssertUnwindSafe(checked).catch_unwind();
        let as_error = |panic| Err(LoadError::new(panic_text(panic)));
        Box::pin(outcome.map(move |outcome| outcome.unwrap_or_else(as_error)))
    }

    fn try_load_import_settings(
        &self,
        path: PathBuf,
        io: Arc<dyn ResourceIo>,
    ) -> BoxedImportOptionsLoaderFuture {
        self.0.try_load_import_settings(path, io)
    }

    fn default_import_options(&self) -> Option<Box<dyn BaseImportOptions>> {
        self.0.default_import_options()
    }
}

/// The asset browser lists only files that have a loader. This one never succeeds, since a game
/// could not load the file: dragging it in places its repaired copy.
struct VrmListing;

impl ResourceLoader for VrmListing {
    fn extensions(&self) -> &[&str] {
        &["vrm"]
    }

    fn data_type_uuid(&self) -> Uuid {
        <Model as TypeUuidProvider>::type_uuid()
    }

    fn load(&self, _: PathBuf, _: Arc<dyn ResourceIo>) -> BoxedLoaderFuture {
        let cause = "Fyrox cannot read a VRM file. Drag it into a scene to get a copy that it can.";
        Box::pin(async move { Err(LoadError::new(cause)) })
    }
}

/// Call before any model is loaded.
pub fn guard_loaders(resources: &ResourceManager) {
    let loaders = resources.state().loaders.clone();
    let mut loaders = loaders.safe_lock();
    if let Some(own) = loaders.find::<ModelLoader>() {
        let same = ModelLoader {
            resource_manager: own.resource_manager.clone(),
            serialization_context: own.serialization_context.clone(),
            dyn_type_constructors: own.dyn_type_constructors.clone(),
            default_import_options: own.default_import_options.clone(),
        };
        loaders.try_replace::<ModelLoader, _>(Guarded(same));
    }
    if let Some(own) = loaders.find::<GltfLoader>() {
        let same = GltfLoader {
            resource_manager: own.resource_manager.clone(),
            default_import_options: own.default_import_options.clone(),
        };
        loaders.try_replace::<GltfLoader, _>(Guarded(same));
    }
    if !loaders.is_supported_resource("model.vrm".as_ref()) {
        loaders.set(VrmListing);
        drop(loaders);
        resources.update_or_load_registry();
    }
}
