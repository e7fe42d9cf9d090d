//! The parts that a clip can be chosen for in the Make Character dialog.

use crate::make::{Move, Recipe, Role};

/// What a list chooses a clip for.
#[derive(Clone, Copy)]
pub enum Part {
    Role(Role),
    HardLanding,
    Slide,
    Move(Move),
}

impl Part {
    pub fn all() -> impl Iterator<Item = Self> {
        let moves = Move::TRAVERSAL.into_iter().chain(Move::GET_UPS);
        Self::locomotion().chain(moves.map(Self::Move))
    }

    pub fn locomotion() -> impl Iterator<Item = Self> {
        Role::ALL
            .into_iter()
            .map(Self::Role)
            .chain([Self::HardLanding, Self::Slide])
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Role(role) => role.label(),
            Self::HardLanding => "Hard landing",
            Self::Slide => "Slide",
            Self::Move(part) => part.label,
        }
    }

    pub fn clip(self, recipe: &Recipe) -> Option<String> {
        match self {
            Self::Role(role) => recipe.cast.get(&role).cloned(),
            Self::HardLanding => recipe.hard_landing.clone(),
            Self::Slide => recipe.slide.clone(),
            Self::Move(part) => part.clip(&recipe.move_clips),
        }
    }

    pub fn set_clip(self, recipe: &mut Recipe, clip: Option<String>) {
        match (self, clip) {
            (Self::Role(role), Some(clip)) => _ = recipe.cast.insert(role, clip),
            (Self::Role(role), None) => _ = recipe.cast.remove(&role),
            (Self::HardLanding, clip) => recipe.hard_landing = clip,
            (Self::Slide, clip) => recipe.slide = clip,
            (Self::Move(part), clip) => part.set_clip(&mut recipe.move_clips, clip),
        }
    }
}
