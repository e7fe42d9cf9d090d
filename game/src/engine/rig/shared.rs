//! What the copies of a model share. It is freed with the last of them.

use crate::{
    anim::{built_in::moves::MoveClip, Landmarks},
    fit::{ragdoll::Segments, Rig},
    skeleton::{Skeleton, Unfit},
};
use fyrox::{core::parking_lot::Mutex, scene::animation::Animation};
use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock, Weak},
};

/// The most clips that are kept for one model: each move's built-in clip, and twice as many of the
/// model's own. The oldest goes first.
const MAX_CLIPS: usize = 32;

/// Each model by a hash of all that its description was worked out from.
static MODELS: Mutex<BTreeMap<u64, Weak<SharedModel>>> = Mutex::new(BTreeMap::new());

pub struct SharedModel {
    pub skeleton: Skeleton,
    pub rig: Rig,
    /// Only a knockdown asks for them.
    pub segments: OnceLock<Arc<Segments>>,
    clips: Mutex<Vec<(ClipKey, Arc<MeasuredClip>)>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ClipKey {
    BuiltIn(MoveClip),
    /// A hash of the address of a clip's tracks, the nodes that they move and the time slice that is
    /// played.
    Own(u64),
}

pub struct MeasuredClip {
    /// The tracks name each node by a handle whose index is the node's index in the tree.
    pub clip: Animation,
    /// At even steps from the clip's start to its end, in the rest space.
    pub marks: Vec<Landmarks>,
}

impl SharedModel {
    /// `describe` is called only if no model has this `key`.
    pub fn find_or_add(
        key: u64,
        describe: impl FnOnce() -> Result<Skeleton, Unfit>,
    ) -> Result<Arc<Self>, Unfit> {
        if let Some(model) = MODELS.lock().get(&key).and_then(Weak::upgrade) {
            return Ok(model);
        }
        let skeleton = describe()?;
        let model = Arc::new(Self {
            rig: Rig::new(&skeleton),
            skeleton,
            segments: OnceLock::new(),
            clips: Mutex::default(),
        });
        let mut models = MODELS.lock();
        models.retain(|_, model| model.strong_count() > 0);
        models.insert(key, Arc::downgrade(&model));
        Ok(model)
    }

    /// `make` is called only if no copy of the model has made this clip.
    pub fn clip(
        &self,
        key: ClipKey,
        make: impl FnOnce() -> Option<MeasuredClip>,
    ) -> Option<Arc<MeasuredClip>> {
        let mut clips = self.clips.lock();
        if let Some((_, clip)) = clips.iter().find(|(known, _)| *known == key) {
            return Some(clip.clone());
        }
        let clip = Arc::new(make()?);
        if clips.len() == MAX_CLIPS {
            clips.remove(0);
        }
        clips.push((key, clip.clone()));
        Some(clip)
    }
}
