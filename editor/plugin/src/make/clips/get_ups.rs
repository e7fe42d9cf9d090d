//! Finds the user's own clips for getting up. A name rarely says which side a clip starts on, or
//! whether it starts on the floor at all, so each candidate is played.

use super::{library::Library, names::words};
use crate::make::prepare::{ClipPreparer, Lying};

/// A name that has all the words of one of these may be a get-up's.
const PHRASES: &str = "get up,getting up,getup,stand up,standing up,standup,kip up,wake up,\
    waking up,rise,rising,recover,revive,lay to idle,lie to idle,lying to idle,prone to idle,\
    lay to stand,lie to stand,lying to stand,prone to stand";
/// The most candidates that are played. One from another skeleton has to be retargeted first.
const MOST_TRIED: usize = 12;

/// The clips that are proposed for getting up.
#[derive(Clone, Debug, Default)]
pub struct GetUps {
    pub face_up: Option<String>,
    pub face_down: Option<String>,
}

fn says_get_up(name: &str) -> bool {
    let words = words(name);
    let is_said = |part: &str| words.iter().any(|word| word == part);
    let mut phrases = PHRASES.split(',');
    phrases.any(|phrase| phrase.split(' ').all(is_said))
}

/// The clips that are named as get-ups, by tier and then with the plainest name first.
fn candidates(library: &Library) -> impl Iterator<Item = String> {
    library.tiers().into_iter().flat_map(|mut tier| {
        tier.retain(|clip| says_get_up(clip));
        tier.sort_by_cached_key(|clip| words(clip).len());
        tier
    })
}

impl GetUps {
    pub fn find(preparer: &mut ClipPreparer) -> Self {
        let mut found = Self::default();
        for clip in candidates(preparer.library).take(MOST_TRIED) {
            let slot = match preparer.gets_up_from(&clip) {
                Some(Lying::FaceUp) => &mut found.face_up,
                Some(Lying::FaceDown) => &mut found.face_down,
                None => continue,
            };
            slot.get_or_insert(clip);
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::says_get_up;

    #[test]
    fn the_names_that_packs_give_a_get_up_are_recognised() {
        let get_ups = [
            "Getting Up",
            "Stand Up",
            "Zombie Standing Up (2)",
            "LayToIdle",
            "Armature|Lie_StandUp",
            "GetUp_Back",
            "getup_belly",
            "get up front",
            "Prone To Stand",
        ];
        for name in get_ups {
            assert!(says_get_up(name), "{name}");
        }
        for name in ["Lie_Down", "Lie_Idle", "Climb Up", "PickUp", "Get Hit"] {
            assert!(!says_get_up(name), "{name}");
        }
    }
}
