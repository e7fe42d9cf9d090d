//! One clip, played once over the locomotion.

use super::{
    overlay::{Overlay, OverlayOptions, Rank},
    stack::{find_clip, ClipHandle, OverlayStack},
    ModelSearch,
};
use crate::{
    engine::{
        clips::{channels, ClipTravel, HumanoidRig, TravelTrack},
        find, nodes, FaultKind, NodeName,
    },
    geometry::Vec3,
};
use fyrox::{
    core::{pool::Handle, uuid::Uuid, visitor::prelude::*},
    generic_animation::AnimationEvent,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use std::mem::take;

/// Seconds that an action takes to fade in. A short clip gets a third of its length.
const BLEND_IN: f32 = 0.1;
/// Seconds that an action takes to fade out, with the same limit.
const BLEND_OUT: f32 = 0.18;

/// What an [action](crate::CharacterAnimator::play_action) moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyPart {
    /// Every bone.
    Whole,
    /// All above the hips, so that the legs run on.
    Upper,
}

/// The end of an [action](crate::CharacterAnimator::play_action).
#[derive(Visit, Clone, Debug, Default, PartialEq, Eq)]
#[visit(optional)]
#[non_exhaustive]
pub struct ActionEnd {
    /// The name of its clip.
    pub clip: String,
    /// False if it was stopped or replaced, or could not be played.
    pub is_complete: bool,
}

/// The character that acts.
pub struct Character {
    pub body: Handle<Node>,
    /// In metres.
    pub height: f32,
    pub up: Vec3,
    pub search: ModelSearch,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Request {
    clip: String,
    is_upper: bool,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Playing {
    name: String,
    overlay: Overlay,
    weight: f32,
    /// The node whose travel moves the character.
    mover: Option<NodeName>,
    #[visit(skip)]
    travel: Option<TravelTrack>,
    /// The clip that the overlay copies. Game code reads the signals from this original.
    #[visit(skip)]
    original: ClipHandle,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Fading {
    overlay: Overlay,
    weight: f32,
}

/// A signal that an action has passed.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Signal {
    clip: String,
    id: Uuid,
    name: String,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Actions {
    pub ended: Vec<ActionEnd>,
    /// A fault that the animator is yet to report.
    #[visit(skip)]
    pub fault: Option<(FaultKind, String)>,
    /// The action that game code has asked for since the last update.
    next: Option<Request>,
    /// Whether the next update stops the action that is playing.
    stops: bool,
    /// The clips of requests that were replaced or cancelled before they started.
    withdrawn: Vec<String>,
    playing: Option<Playing>,
    fading: Vec<Fading>,
    /// The signals of the last update, which game code is yet to read. The engine saves no signals.
    signals: Vec<Signal>,
    #[visit(skip)]
    waist: Handle<Node>,
}

impl Signal {
    fn fire(&self, graph: &mut Graph, (player, clip): ClipHandle) {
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

impl Actions {
    /// Replaces the current action in the next update. `None` only stops it.
    pub fn request(&mut self, next: Option<(&str, BodyPart)>) {
        let next = next.map(|(clip, part)| Request {
            clip: clip.to_owned(),
            is_upper: part == BodyPart::Upper,
        });
        let withdrawn = std::mem::replace(&mut self.next, next);
        self.withdrawn.extend(withdrawn.map(|request| request.clip));
        self.stops = true;
    }

    pub fn current(&self) -> Option<&str> {
        match self.stops {
            true => self.next.as_ref().map(|request| request.clip.as_str()),
            false => self.playing.as_ref().map(|playing| playing.name.as_str()),
        }
    }

    /// Whether any action is playing or fading out.
    pub fn is_shown(&self) -> bool {
        self.playing.is_some() || !self.fading.is_empty()
    }

    /// Finds the clips and nodes again, in a saved game or a copy.
    pub fn resume(&mut self, stack: &mut OverlayStack, body: Handle<Node>) {
        let player = stack.player();
        for signal in &self.signals {
            if let Some((source, _)) = find_clip(stack.graph, player, body, &signal.clip) {
                signal.fire(stack.graph, source);
            }
        }
        self.waist = Handle::NONE;
        let Some(playing) = &mut self.playing else {
            return;
        };
        // An action whose clip is gone has no overlay either, and the next update ends it.
        if let Some((original, clip)) = find_clip(stack.graph, player, body, &playing.name) {
            let mover = playing.mover.as_ref();
            let mover = mover.and_then(|mover| mover.find(stack.graph, body));
            playing.travel = mover.and_then(|mover| TravelTrack::of(clip, mover));
            playing.original = original;
        }
    }

    fn end(&mut self, clip: String, is_complete: bool) {
        self.ended.push(ActionEnd { clip, is_complete });
    }

    pub fn begin_tick(&mut self) {
        self.ended.clear();
        self.signals.clear();
        for name in take(&mut self.withdrawn) {
            self.end(name, false);
        }
    }

    /// Ends all actions, for a character that has nothing to play them on.
    pub fn abandon(&mut self) {
        self.stop(false);
        self.stops = false;
        if let Some(request) = self.next.take() {
            self.end(request.clip, false);
        }
    }

    /// Ends what plays on a state machine that is no longer the character's.
    pub fn forget_machine(&mut self) {
        self.stop(false);
        self.fading.clear();
        self.waist = Handle::NONE;
    }

    fn stop(&mut self, is_complete: bool) {
        if let Some(playing) = self.playing.take() {
            self.fading.push(Fading {
                overlay: playing.overlay,
                weight: playing.weight,
            });
            self.end(playing.name, is_complete);
        }
    }

    /// Returns the velocity of the action's travel.
    pub fn update(
        &mut self,
        character: &Character,
        stack: &mut OverlayStack,
        dt: f32,
    ) -> Option<Vec3> {
        if take(&mut self.stops) {
            self.stop(false);
        }
        if let Some(Request {
            clip: name,
            is_upper,
        }) = self.next.take()
        {
            self.playing = self.start(&name, is_upper, character, stack);
            if self.playing.is_none() {
                let message = format!("there is no clip \"{name}\" to play as an action. Put it in an Animation Player under the character.");
                self.fault = Some((FaultKind::MissingAnimation, message));
                self.end(name, false);
            }
        }
        let velocity = self.advance(character, stack, dt);
        self.fading.retain_mut(|Fading { overlay, weight }| {
            *weight -= dt / BLEND_OUT;
            match *weight > 0.0 {
                true => stack.set_weight(*overlay, *weight),
                false => stack.remove(*overlay),
            }
            *weight > 0.0
        });
        velocity
    }

    fn advance(
        &mut self,
        character: &Character,
        stack: &mut OverlayStack,
        dt: f32,
    ) -> Option<Vec3> {
        let playing = self.playing.as_mut()?;
        let Some(clip) = stack.clip(playing.overlay) else {
            self.stop(false);
            return None;
        };
        let now = clip.time_position();
        let end = clip.time_slice().end;
        let speed = clip.speed();
        let longest_blend = clip.length() / speed / 3.0;
        for event in clip.take_events() {
            let signal = Signal {
                clip: playing.name.clone(),
                id: event.signal_id,
                name: event.name,
            };
            signal.fire(stack.graph, playing.original);
            self.signals.push(signal);
        }
        if now >= end {
            self.stop(true);
            return None;
        }
        let fading_in = playing.weight + dt / BLEND_IN.min(longest_blend);
        let fading_out = (end - now) / speed / BLEND_OUT.min(longest_blend);
        playing.weight = fading_in.min(fading_out).min(1.0);
        stack.set_weight(playing.overlay, playing.weight);
        let next = (now + speed * dt).min(end);
        let travel = playing.travel.as_ref()?;
        Some(travel.between(stack.graph, now, next, character.up) / dt)
    }

    fn start(
        &mut self,
        name: &str,
        is_upper: bool,
        character: &Character,
        stack: &mut OverlayStack,
    ) -> Option<Playing> {
        let graph = &*stack.graph;
        let (original, clip) = find_clip(graph, stack.player(), character.body, name)?;
        let travel = ClipTravel::of(graph, clip, character.height, character.up);
        let on_the_spot =
            |travel: &ClipTravel| travel.tracks_on_the_spot(graph, clip, false, character.up);
        let waist = is_upper
            .then(|| self.find_waist(character, stack))
            .flatten();
        let is_masked =
            |node: &_| waist.is_some_and(|waist| !nodes::is_within(graph, *node, waist));
        let moved = channels(clip).into_iter().map(|(node, _)| node);
        let mut masked: Vec<_> = moved.filter(is_masked).collect();
        masked.sort();
        masked.dedup();
        let options = OverlayOptions {
            rank: Rank::Action,
            is_loop: false,
            speed: Some(clip.speed())
                .filter(|speed| *speed > 0.0)
                .unwrap_or(1.0),
            tracks: travel.as_ref().map(on_the_spot).unwrap_or_default(),
            masked,
        };
        let travel = travel
            .filter(|_| waist.is_none())
            .map(|travel| travel.track);
        let mover = travel
            .as_ref()
            .and_then(|travel| NodeName::of(graph, character.body, travel.node));
        let clip = clip.clone();
        Some(Playing {
            name: name.to_owned(),
            overlay: stack.show(&clip, options),
            weight: 0.0,
            mover,
            travel,
            original,
        })
    }

    fn find_waist(&mut self, character: &Character, stack: &OverlayStack) -> Option<Handle<Node>> {
        let graph = &*stack.graph;
        if !nodes::is_within(graph, self.waist, character.body) {
            let rig = find::model(graph, character.body).and_then(|model| {
                HumanoidRig::at_rest(&(character.search)(graph, model, character.up)).ok()
            });
            self.waist = rig.and_then(|rig| rig.waist()).unwrap_or_default();
        }
        if self.waist.is_none() {
            let message = "the model has no upper half to be found, so actions play on all of it. Play them on `BodyPart::Whole`.";
            self.fault = Some((FaultKind::NoSkeleton, message.into()));
        }
        Some(self.waist).filter(|waist| waist.is_some())
    }
}
