//! Keeps a rig in step with the node graph, and measures its pose.

use super::{walk::TOO_LARGE, FaultKind, Reporter, Search, Watch};
use crate::fit::{Bounds, Parts, Pose, Rig};
use fyrox::{core::pool::Handle, scene::node::Node};

pub const NO_SKELETON: &str = "no skeleton was found, so the capsule stays as it is. Put a rigged \
                               model under the body, or remove this script.";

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
    watch: Watch,
    /// A mesh that the importer has left with bones but no weights.
    pub broken_mesh: Option<Handle<Node>>,
}

impl Skeleton {
    pub fn rig(&self) -> Option<&Rig> {
        self.rig.as_ref()
    }

    /// `needs_lowest` asks for the lowest point to be exact. `pose` is left with the points.
    pub fn measure(
        &mut self,
        search: &Search,
        pose: &mut Pose,
        needs_lowest: bool,
        dt: f32,
    ) -> Result<Bounds, Unfit> {
        let has_rig = self.rig.is_some();
        if !has_rig && self.fault == Unfit::Shapeless
            || self
                .watch
                .has_changed(search, if has_rig { dt } else { f32::MAX })
        {
            self.lay_out(search);
        }
        let mut measure = |rig: &Option<Rig>| {
            Bounds::measure(rig.as_ref()?, search, search.up, needs_lowest, pose)
        };
        let mut bounds = measure(&self.rig);
        if bounds.is_none() && self.rig.is_some() {
            self.lay_out(search);
            bounds = measure(&self.rig);
        }
        let bounds = bounds.ok_or(self.fault)?;
        bounds.is_sound().then_some(bounds).ok_or(Unfit::Shapeless)
    }

    fn lay_out(&mut self, search: &Search) {
        self.watch.note(search);
        let before = self.rig.take();
        let Some(tree) = search.walk() else {
            self.fault = Unfit::TooLarge;
            return;
        };
        let parts = Parts::choose(&tree, search.joints_only, search.up);
        self.broken_mesh = parts.broken_mesh.map(Into::into);
        self.rig = Rig::new(&tree, &parts, search.up, before.as_ref());
        self.fault = match parts.all.is_empty() {
            true => Unfit::NoSkeleton,
            false => Unfit::Shapeless,
        };
    }
}
