//! The signals of the clips that play as overlays.

use super::{stack::ClipHandle, Overlay};
use fyrox::{
    core::{uuid::Uuid, visitor::prelude::*},
    generic_animation::{AnimationEvent, AnimationSignal},
    graph::SceneGraph,
    scene::graph::Graph,
};

/// A signal of a clip that the animator plays, from
/// [`CharacterAnimator::signals`](crate::CharacterAnimator::signals).
#[derive(Visit, Clone, Debug, Default, PartialEq, Eq)]
#[visit(optional)]
#[non_exhaustive]
pub struct ClipSignal {
    /// The name of the clip.
    pub clip: String,
    /// The signal's name in the animation editor.
    pub name: String,
    /// The signal's id.
    pub id: Uuid,
}

impl ClipSignal {
    /// Adds it to the clip's own events, where the engine puts a signal.
    pub(super) fn post(&self, graph: &mut Graph, (player, clip): ClipHandle) {
        let player = graph.try_get_mut(player).ok();
        let clips = player.map(|player| player.animations_mut().get_value_mut_silent());
        let clip = clips.and_then(|clips| clips.try_get_mut(clip).ok());
        if let Some(clip) =
            clip.filter(|clip| clip.events_ref().len() < clip.get_max_event_capacity())
        {
            let (signal_id, name) = (self.id, self.name.clone());
            clip.events_mut()
                .push_back(AnimationEvent { signal_id, name });
        }
    }
}

impl Overlay {
    /// Fires the signals that this update has passed, in the order in which it met them.
    pub(super) fn fire_signals(&mut self, graph: &mut Graph, fired: &mut Vec<ClipSignal>) {
        let Some(clip) = self.clip.as_ref().filter(|_| self.passed != 0.0) else {
            return;
        };
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        // The clip's seconds since a signal was passed.
        let age = |signal: &AnimationSignal| {
            let time =
                Some(clip.time_of(signal)).filter(|time| (0.0..=clip.length).contains(time))?;
            let age = (self.time - time) * self.passed.signum();
            let age = if self.options.is_loop {
                age.rem_euclid(clip.length)
            } else {
                age
            };
            let is_passed =
                age >= 0.0 && (age < self.passed.abs() || is_first && age == self.passed.abs());
            (signal.enabled && is_passed).then_some(age)
        };
        let mut passed = Vec::from_iter(clip.signals.iter().filter_map(|it| Some((age(it)?, it))));
        passed.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, signal) in passed {
            let signal = ClipSignal {
                clip: self.source.clone(),
                name: signal.name.clone(),
                id: signal.id,
            };
            signal.post(graph, clip.original);
            fired.push(signal);
        }
    }
}
