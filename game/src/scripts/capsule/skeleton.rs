//! Keeps a rig in step with the node graph, and measures its pose.

use super::{
    bounds::Bounds,
    parts::Parts,
    rig::{Pose, Rig},
    support_points::Quad,
    tree::{Search, TOO_LARGE},
};
use crate::{
    engine::{FaultKind, Reporter},
    geometry::Vec3,
    scripts::checks::NO_SKELETON,
};
use fyrox::{core::pool::Handle, scene::node::Node};
use std::cell::RefCell;

/// Seconds between looks at the whole subtree. The nodes that are posed are checked every tick, so
/// this only finds rarer changes: a surface that has loaded, a mesh put on an unused bone.
const RECHECK_TIME: f32 = 0.25;

thread_local! {
    /// One for all characters, which keeps it in the processor's cache.
    static POSE: RefCell<Pose> = RefCell::default();
}

/// Why there is nothing to fit to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Unfit {
    #[default]
    NoSkeleton,
    TooLarge,
    /// Scaled to nothing, or not finite.
    Shapeless,
}

impl Unfit {
    pub fn report(self, reporter: &mut Reporter) {
        match self {
            Self::NoSkeleton => reporter.fault(FaultKind::NoSkeleton, NO_SKELETON),
            Self::TooLarge => reporter.warn(TOO_LARGE),
            Self::Shapeless => reporter.warn(
                "the pose has no size, is over a kilometre across or is not finite, so the \
                 capsule stays as it is. Check the model's scale.",
            ),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    rig: Option<Rig>,
    /// Why there is no rig.
    fault: Unfit,
    /// The settings and the graph that the rig was laid out for.
    laid_out_for: Option<(u64, u64)>,
    since_check: f32,
    /// A mesh that the importer has left with bones but no weights.
    pub broken_mesh: Option<Handle<Node>>,
}

impl Skeleton {
    pub fn rig(&self) -> Option<&Rig> {
        self.rig.as_ref()
    }

    /// `needs_lowest` asks for the lowest point to be exact.
    pub fn measure(
        &mut self,
        search: &Search,
        needs_lowest: bool,
        dt: f32,
    ) -> Result<Bounds, Unfit> {
        self.since_check += dt;
        let has_same_choices =
            self.laid_out_for.map(|(choices, _)| choices) == Some(search.choices());
        if !has_same_choices || self.since_check >= RECHECK_TIME || self.rig.is_none() {
            self.since_check = 0.0;
            let is_current = self.laid_out_for == Some((search.choices(), search.signature()));
            if !is_current || self.rig.is_none() && self.fault == Unfit::Shapeless {
                self.lay_out(search);
            }
        }
        let measure = |rig: &Option<Rig>| {
            POSE.with_borrow_mut(|pose| Bounds::measure(rig.as_ref()?, search, needs_lowest, pose))
        };
        let mut bounds = measure(&self.rig);
        if bounds.is_none() && self.rig.is_some() {
            self.lay_out(search);
            bounds = measure(&self.rig);
        }
        let bounds = bounds.ok_or(self.fault)?;
        bounds.is_sound().then_some(bounds).ok_or(Unfit::Shapeless)
    }

    /// The points of the last pose that was measured on this thread.
    pub fn for_each_point(&self, found: impl FnMut(Vec3)) {
        POSE.with_borrow(|pose| pose.quads.iter().flat_map(Quad::points).for_each(found));
    }

    fn lay_out(&mut self, search: &Search) {
        self.laid_out_for = Some((search.choices(), search.signature()));
        let before = self.rig.take();
        let Some(tree) = search.walk() else {
            self.fault = Unfit::TooLarge;
            return;
        };
        let parts = Parts::choose(search, &tree);
        self.broken_mesh = parts.broken_mesh;
        self.rig = Rig::new(search, &tree, &parts, before.as_ref());
        self.fault = match parts.all.is_empty() {
            true => Unfit::NoSkeleton,
            false => Unfit::Shapeless,
        };
    }
}
