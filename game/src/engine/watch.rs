//! Notices when a rig must be laid out again.

use super::Search;

/// Seconds between looks at the whole subtree. The nodes that are posed are checked every tick, so
/// this only finds rarer changes: a surface that has loaded, a mesh put on an unused bone.
const RECHECK_TIME: f32 = 0.25;

#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// The settings and the graph that the rig was laid out for.
    laid_out_for: Option<(u64, u64)>,
    since_check: f32,
}

impl Watch {
    pub fn has_changed(&mut self, search: &Search, dt: f32) -> bool {
        self.since_check += dt;
        let Some((_, signature)) = self
            .laid_out_for
            .filter(|(choices, _)| *choices == search.choices())
        else {
            return true;
        };
        if self.since_check < RECHECK_TIME {
            return false;
        }
        self.since_check = 0.0;
        signature != search.signature()
    }

    /// Call when the rig is laid out.
    pub fn note(&mut self, search: &Search) {
        self.laid_out_for = Some((search.choices(), search.signature()));
    }
}
