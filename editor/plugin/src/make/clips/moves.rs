//! The user's own clips for `Traversal`'s moves and for a `Knockdown`'s getting up. A move that has
//! none plays a built-in one, which is not stored.

use super::library::Origin;
use crate::make::{Control, Recipe, Survey};
use fyrox::core::variable::InheritableVariable;
use surefoot::MoveClips;

/// One of a [`MoveClips`].
#[derive(Clone, Copy)]
pub struct Move {
    pub label: &'static str,
    /// What such a clip may be called. A get-up is told by its poses instead.
    phrases: &'static str,
    setting: fn(&mut MoveClips) -> &mut InheritableVariable<String>,
}

impl Move {
    #[rustfmt::skip]
    pub const TRAVERSAL: [Self; 9] = [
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

    #[rustfmt::skip]
    pub const GET_UPS: [Self; 2] = [
        Self { label: "Face up", phrases: "", setting: |clips| &mut clips.get_up_face_up },
        Self { label: "Face down", phrases: "", setting: |clips| &mut clips.get_up_face_down },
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
    fn get_ups(&self) -> impl Iterator<Item = Move> + '_ {
        Move::GET_UPS.into_iter().filter(|_| self.knockdown)
    }

    pub(in crate::make) fn moves(&self) -> impl Iterator<Item = String> + '_ {
        let parts = Move::TRAVERSAL.into_iter().chain(self.get_ups());
        parts.filter_map(|part| part.clip(&self.move_clips))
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
        if !self.takes_clips() {
            return clips;
        }
        let exists = |clip: &String| self.library.find(clip).is_some();
        for part in Move::TRAVERSAL {
            let had = part.clip(&clips).filter(exists);
            let named = self.library.named(part.phrases, true);
            part.set_clip(&mut clips, self.update(had, named));
        }
        let found = [&self.get_ups.face_up, &self.get_ups.face_down];
        for (part, found) in Move::GET_UPS.into_iter().zip(found) {
            let had = part.clip(&clips).filter(exists);
            // Until there is a `Knockdown`, an empty setting is not the user's choice.
            let clip = if self.has_knockdown {
                self.update(had, found.clone())
            } else {
                had.or(found.clone())
            };
            part.set_clip(&mut clips, clip);
        }
        clips
    }

    /// Those that must be imported. The animator finds the model's own where they are.
    pub(in crate::make) fn moves_to_import(&self, recipe: &Recipe) -> Vec<String> {
        let is_own = |clip: &String| {
            let origin = self.library.find(clip).map(|entry| &entry.origin);
            matches!(origin, Some(Origin::Player(_)))
        };
        let moves = self
            .moves_for(recipe)
            .filter_map(|part| part.clip(&recipe.move_clips));
        moves.filter(|clip| !is_own(clip)).collect()
    }

    /// The moves that the character will have a script for.
    pub(in crate::make) fn moves_for<'a>(
        &self,
        recipe: &'a Recipe,
    ) -> impl Iterator<Item = Move> + 'a {
        let traverses = recipe.control == Control::Player || recipe.chases || self.has_traversal;
        let traversal = Move::TRAVERSAL.into_iter().filter(move |_| traverses);
        traversal.chain(recipe.get_ups())
    }
}
