//! The user's own clips for `Traversal`'s moves. A move that has none plays a built-in one, which is
//! not stored.

use super::library::Origin;
use crate::make::{Control, Recipe, Survey};
use fyrox::core::variable::InheritableVariable;
use surefoot::MoveClips;

/// One of a [`MoveClips`].
#[derive(Clone, Copy)]
pub struct Move {
    pub label: &'static str,
    /// What such a clip may be called.
    phrases: &'static str,
    setting: fn(&mut MoveClips) -> &mut InheritableVariable<String>,
}

impl Move {
    #[rustfmt::skip]
    pub const ALL: [Self; 9] = [
        Self { label: "Mantle", phrases: "mantle,climb up,climb ledge,climb up ledge,braced hang to crouch,freehang climb", setting: |clips| &mut clips.mantle },
        Self { label: "Vault", phrases: "vault,vault over,vault over box,jump over", setting: |clips| &mut clips.vault },
        Self { label: "Hang", phrases: "hang,hang idle,ledge hang,ledge idle,braced hang", setting: |clips| &mut clips.hang },
        Self { label: "Shimmy", phrases: "shimmy,shimmy right,braced hang shimmy", setting: |clips| &mut clips.shimmy },
        Self { label: "Climb", phrases: "ladder,climb ladder,ladder up,climb ladder up,climb up wall", setting: |clips| &mut clips.climb },
        Self { label: "Sprint slide", phrases: "run slide,sprint slide,ground slide", setting: |clips| &mut clips.slide },
        Self { label: "Crawl", phrases: "crawl", setting: |clips| &mut clips.crawl },
        Self { label: "Swim", phrases: "swim,breaststroke", setting: |clips| &mut clips.swim },
        Self { label: "Tread water", phrases: "tread water,swim idle", setting: |clips| &mut clips.tread },
    ];

    pub fn clip(self, clips: &MoveClips) -> Option<String> {
        Some((self.setting)(&mut clips.clone()).to_string()).filter(|clip| !clip.is_empty())
    }

    /// A setting that is left as it is goes on following its prefab.
    pub fn set_clip(self, clips: &mut MoveClips, clip: Option<String>) {
        if self.clip(clips) != clip {
            **(self.setting)(clips) = clip.unwrap_or_default();
        }
    }
}

impl Recipe {
    pub(in crate::make) fn moves(&self) -> impl Iterator<Item = String> + '_ {
        Move::ALL
            .into_iter()
            .filter_map(|part| part.clip(&self.move_clips))
    }
}

impl Survey {
    /// What the character has stays, and a clip that has turned up fills a gap.
    pub(in crate::make) fn propose_moves(&self) -> MoveClips {
        let animator = self
            .earlier
            .as_ref()
            .and_then(|earlier| earlier.animator.as_ref());
        let mut clips = animator
            .map(|animator| animator.move_clips.clone())
            .unwrap_or_default();
        for part in Move::ALL.into_iter().filter(|_| self.takes_clips()) {
            let had = part
                .clip(&clips)
                .filter(|clip| self.library.find(clip).is_some());
            part.set_clip(
                &mut clips,
                self.update(had, self.library.named(part.phrases, true)),
            );
        }
        clips
    }

    /// Those that must be imported. The animator finds the model's own where they are.
    pub(in crate::make) fn moves_to_import(&self, recipe: &Recipe) -> Vec<String> {
        let is_own = |clip: &String| {
            let origin = self.library.find(clip).map(|entry| &entry.origin);
            matches!(origin, Some(Origin::Player(_)))
        };
        let moves = recipe.moves().filter(|_| self.gets_moves(recipe));
        moves.filter(|clip| !is_own(clip)).collect()
    }

    pub(in crate::make) fn gets_moves(&self, recipe: &Recipe) -> bool {
        recipe.control == Control::Player || self.has_traversal
    }
}
