//! The signals of the clips that the library plays itself.

use super::{stack::ClipHandle, BoundClip, Overlay};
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

/// The stretch of a clip that one update has played.
#[derive(Clone, Copy, Debug)]
pub struct Played {
    /// Seconds from the clip's start at which the stretch ends.
    pub end: f32,
    /// In the clip's seconds. It is negative if the clip has played backwards.
    pub length: f32,
    pub is_loop: bool,
    /// Whether it is the first, so that a signal at its very start fires too.
    pub is_first: bool,
}

impl BoundClip {
    /// Fires the signals in what has been `played`, in the order in which they were met. `name` is the clip's.
    pub fn fire_signals(
        &self,
        graph: &mut Graph,
        name: &str,
        played: Played,
        fired: &mut Vec<ClipSignal>,
    ) {
        // The clip's seconds since a signal was passed.
        let age = |signal: &AnimationSignal| {
            let time =
                Some(self.time_of(signal)).filter(|time| (0.0..=self.length).contains(time))?;
            let age = (played.end - time) * played.length.signum();
            let age = if played.is_loop {
                age.rem_euclid(self.length)
            } else {
                age
            };
            let oldest = played.length.abs();
            let is_passed = age >= 0.0 && (age < oldest || played.is_first && age == oldest);
            (signal.enabled && is_passed).then_some(age)
        };
        let mut passed = Vec::from_iter(self.signals.iter().filter_map(|it| Some((age(it)?, it))));
        passed.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, signal) in passed {
            let signal = ClipSignal {
                clip: name.to_owned(),
                name: signal.name.clone(),
                id: signal.id,
            };
            signal.post(graph, self.original);
            fired.push(signal);
        }
    }
}

impl Overlay {
    /// Fires the signals that this update has passed.
    pub(super) fn fire_signals(&mut self, graph: &mut Graph, fired: &mut Vec<ClipSignal>) {
        let Some(clip) = self.clip.as_ref().filter(|_| self.passed != 0.0) else {
            return;
        };
        let played = Played {
            end: self.time,
            length: self.passed,
            is_loop: self.options.is_loop,
            is_first: !std::mem::replace(&mut self.has_begun, true),
        };
        clip.fire_signals(graph, &self.source, played, fired);
    }
}
