//! Keeps a script's [`Instance`] of its model in step with the node graph.

use super::{search::TOO_LARGE, Instance, Posed, RestMemory, Search};
use crate::{
    engine::{FaultKind, Reporter},
    geometry::saved_fields,
    skeleton::Unfit,
};

/// Seconds between looks at the whole subtree. The nodes that are posed are checked every tick, so
/// this only finds rarer changes: a surface that has loaded, a mesh put on an unused bone.
const RECHECK_TIME: f32 = 0.25;

pub const NO_SKELETON: &str = "no skeleton was found, so the capsule stays as it is. Put a rigged \
                               model under the body, or remove this script.";

/// Words the fault by its effect on the capsule.
pub fn report_unfit(unfit: Unfit, reporter: &mut Reporter) {
    match unfit {
        Unfit::NoSkeleton => reporter.fault(FaultKind::NoSkeleton, NO_SKELETON),
        Unfit::TooLarge => reporter.warn(TOO_LARGE),
        Unfit::Shapeless => reporter.warn(
            "the pose has no size, is over a kilometre across or is not finite, so the capsule \
             stays as it is. Check the model's scale.",
        ),
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tracker {
    memory: RestMemory,
    instance: Option<Instance>,
    /// Why there is no instance.
    fault: Unfit,
    /// The search's choices and its signature when the model was last read.
    read_for: Option<(u64, u64)>,
    since_check: f32,
}

saved_fields!(Tracker: memory; instance, fault, read_for, since_check);

impl Tracker {
    pub fn instance(&self) -> Option<&Instance> {
        self.instance.as_ref()
    }

    /// `None` until the model has been read since the script started.
    pub fn memory(&self) -> Option<&RestMemory> {
        self.memory.if_current()
    }

    /// Call as a script starts: a copy has come with the handles of its original.
    pub fn restart(&mut self) {
        self.memory.lose_handles();
        self.read_for = None;
    }

    /// Looks for changes to the model in the next update, rather than in a while.
    pub fn look_again(&mut self) {
        self.since_check = RECHECK_TIME;
    }

    /// Where no file gives the rest pose, takes it from the model as it is next seen.
    pub fn forget_rest(&mut self) {
        self.memory.forget();
        self.read_for = None;
    }

    /// Has `pose` read the model, which is looked for again if its nodes have changed. `pose` is told
    /// whether the instance differs from the last, and gives `None` on meeting a changed node.
    pub fn follow<T>(
        &mut self,
        search: &Search,
        dt: f32,
        mut pose: impl FnMut(Posed, bool) -> Option<T>,
    ) -> Result<T, Unfit> {
        let mut is_new = false;
        if self.is_stale(search, dt) {
            is_new = self.read(search);
        }
        let instance = self.instance.as_ref().ok_or(self.fault)?;
        if let Some(result) = pose(Posed::of(search, instance), is_new) {
            return Ok(result);
        }
        is_new = self.read(search);
        let instance = self.instance.as_ref().ok_or(self.fault)?;
        pose(Posed::of(search, instance), is_new).ok_or(Unfit::Shapeless)
    }

    fn is_stale(&mut self, search: &Search, dt: f32) -> bool {
        let Some((choices, signature)) = self.read_for else {
            return true;
        };
        // A scale is no part of the signature.
        let is_shapeless = self.instance.is_none() && self.fault == Unfit::Shapeless;
        if choices != search.choices() || is_shapeless {
            return true;
        }
        self.since_check += dt;
        if self.since_check < RECHECK_TIME && self.instance.is_some() {
            return false;
        }
        self.since_check = 0.0;
        let is_distorted = |instance: &Instance| instance.is_distorted(search);
        signature != search.signature() || self.instance.as_ref().is_some_and(is_distorted)
    }

    /// True if the instance differs from the last.
    fn read(&mut self, search: &Search) -> bool {
        let was_current = self.read_for.is_some();
        self.read_for = Some((search.choices(), search.signature()));
        // Held meanwhile, since it may be the last to keep the shared description.
        let before = self.instance.take();
        match Instance::read(search, &mut self.memory) {
            Ok((instance, _)) => self.instance = Some(instance),
            Err(fault) => self.fault = fault,
        }
        let both = before.as_ref().zip(self.instance.as_ref());
        !(was_current && both.is_some_and(|(before, now)| now.is_like(before)))
    }
}
