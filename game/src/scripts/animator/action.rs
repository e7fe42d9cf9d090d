//! One clip, played once over the locomotion.

use super::stage::{find_clip, Overlay, Rank, Source, Stage};
use crate::{
    engine::{
        clips::{channels, Figure, Travel},
        find, nodes, FaultKind,
    },
    geometry::Vec3,
};
use fyrox::{core::pool::Handle, graph::SceneGraph, scene::node::Node};
use std::mem::take;

/// Seconds that an action takes to show fully, and to go. A short clip gets a third of its length.
const BLEND_IN: f32 = 0.1;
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
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActionEnd {
    /// The name of its clip.
    pub clip: String,
    /// False if it was stopped or replaced, or could not be played.
    pub is_complete: bool,
}

/// The character that acts.
pub struct Actor {
    pub body: Handle<Node>,
    /// In metres.
    pub height: f32,
    pub up: Vec3,
}

#[derive(Clone, Debug)]
struct Playing {
    name: String,
    overlay: Overlay,
    /// The clip that it is a copy of, which game code reads signals from.
    original: Source,
    travel: Option<Travel>,
    weight: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Actions {
    pub ended: Vec<ActionEnd>,
    /// What has gone wrong and is yet to be told.
    pub fault: Option<(FaultKind, String)>,
    /// What game code has asked for since the last update, and what it has taken back.
    next: Option<(String, BodyPart)>,
    stops: bool,
    withdrawn: Vec<String>,
    playing: Option<Playing>,
    /// Those that are over, and their weights.
    fading: Vec<(Overlay, f32)>,
    /// Holds the nodes that only actions move.
    rest: Option<Overlay>,
    waist: Handle<Node>,
}

impl Actions {
    pub fn ask(&mut self, next: Option<(String, BodyPart)>) {
        let withdrawn = std::mem::replace(&mut self.next, next);
        self.withdrawn.extend(withdrawn.map(|(name, _)| name));
        self.stops = true;
    }

    pub fn current(&self) -> Option<&str> {
        match self.stops {
            true => self.next.as_ref().map(|(name, _)| name.as_str()),
            false => self.playing.as_ref().map(|playing| playing.name.as_str()),
        }
    }

    /// Only what has been asked for.
    pub fn restarted(self) -> Self {
        Self {
            stops: self.next.is_some(),
            next: self.next,
            ..Default::default()
        }
    }

    fn end(&mut self, clip: String, is_complete: bool) {
        self.ended.push(ActionEnd { clip, is_complete });
    }

    pub fn begin_tick(&mut self) {
        self.ended.clear();
        take(&mut self.withdrawn)
            .into_iter()
            .for_each(|name| self.end(name, false));
    }

    /// Ends all, for a character that has nothing to play them on.
    pub fn abandon(&mut self) {
        self.stop(false);
        self.stops = false;
        if let Some((name, _)) = self.next.take() {
            self.end(name, false);
        }
    }

    /// Ends what plays on a state machine that is no longer the character's.
    pub fn leave_stage(&mut self) {
        self.stop(false);
        (self.fading, self.rest) = Default::default();
    }

    fn stop(&mut self, is_complete: bool) {
        if let Some(playing) = self.playing.take() {
            self.fading.push((playing.overlay, playing.weight));
            self.end(playing.name, is_complete);
        }
    }

    /// Returns the velocity of the action's travel.
    pub fn update(&mut self, actor: &Actor, stage: &mut Stage, dt: f32) -> Option<Vec3> {
        // The pose has been at rest for a tick by now.
        if let Some(rest) = self
            .rest
            .take_if(|_| self.playing.is_none() && self.fading.is_empty())
        {
            stage.remove(rest);
        }
        if take(&mut self.stops) {
            self.stop(false);
        }
        if let Some((name, part)) = self.next.take() {
            self.playing = self.start(&name, part, actor, stage);
            if self.playing.is_none() {
                let message = format!("there is no clip \"{name}\" to play as an action. Put it in an Animation Player under the character.");
                self.fault = Some((FaultKind::MissingAnimation, message));
                self.end(name, false);
            }
        }
        let velocity = self.advance(actor, stage, dt);
        self.fading.retain_mut(|(overlay, weight)| {
            *weight -= dt / BLEND_OUT;
            match *weight > 0.0 {
                true => stage.weigh(*overlay, *weight),
                false => stage.remove(*overlay),
            }
            *weight > 0.0
        });
        velocity
    }

    fn advance(&mut self, actor: &Actor, stage: &mut Stage, dt: f32) -> Option<Vec3> {
        let playing = self.playing.as_mut()?;
        let Some(clip) = stage.clip(playing.overlay) else {
            self.stop(false);
            return None;
        };
        let (now, end, speed) = (clip.time_position(), clip.time_slice().end, clip.speed());
        let (most, signals) = (clip.length() / speed / 3.0, clip.take_events());
        let player = stage.graph.try_get_mut(playing.original.0).ok();
        let clips = player.map(|player| player.animations_mut().get_value_mut_silent());
        if let Some(original) = clips.and_then(|clips| clips.try_get_mut(playing.original.1).ok()) {
            let room = original
                .get_max_event_capacity()
                .saturating_sub(original.events_ref().len());
            original.events_mut().extend(signals.into_iter().take(room));
        }
        if now >= end {
            self.stop(true);
            return None;
        }
        let left = (end - now) / speed / BLEND_OUT.min(most);
        playing.weight = (playing.weight + dt / BLEND_IN.min(most))
            .min(left)
            .min(1.0);
        stage.weigh(playing.overlay, playing.weight);
        let next = (now + speed * dt).min(end);
        Some(
            playing
                .travel
                .as_ref()?
                .between(stage.graph, now, next, actor.up)
                / dt,
        )
    }

    fn start(
        &mut self,
        name: &str,
        part: BodyPart,
        actor: &Actor,
        stage: &mut Stage,
    ) -> Option<Playing> {
        let graph = &*stage.graph;
        let (original, clip) = find_clip(graph, stage.player(), actor.body, name)?;
        let travel = Travel::of(graph, clip, actor.height, actor.up);
        let on_the_spot = |travel: &Travel| travel.taken_from(graph, clip, false, actor.up);
        let mut clip = travel.as_ref().map_or_else(|| clip.clone(), on_the_spot);
        let speed = Some(clip.speed())
            .filter(|speed| *speed > 0.0)
            .unwrap_or(1.0);
        clip.set_loop(false).set_speed(speed);

        let mut moved = channels(&clip);
        let waist = (part == BodyPart::Upper)
            .then(|| self.find_waist(actor, stage))
            .flatten();
        let is_spared = |node| waist.is_some_and(|waist| !nodes::is_within(graph, node, waist));
        let spared = moved
            .iter()
            .map(|(node, _)| *node)
            .filter(|node| is_spared(*node))
            .collect();
        moved.retain(|(node, _)| !is_spared(*node));
        stage.hold_still(&mut self.rest, moved);
        Some(Playing {
            name: name.to_owned(),
            overlay: stage.show(clip, Rank::Action, spared),
            original,
            travel: travel.filter(|_| waist.is_none()),
            weight: 0.0,
        })
    }

    fn find_waist(&mut self, actor: &Actor, stage: &Stage) -> Option<Handle<Node>> {
        let graph = &*stage.graph;
        if !nodes::is_within(graph, self.waist, actor.body) {
            let figure = find::model(graph, actor.body)
                .and_then(|model| Figure::standing(graph, model, actor.up).ok());
            self.waist = figure.and_then(|figure| figure.waist()).unwrap_or_default();
        }
        if self.waist.is_none() {
            let message = "the model has no upper half to be found, so actions play on all of it. Play them on `BodyPart::Whole`.";
            self.fault = Some((FaultKind::NoSkeleton, message.into()));
        }
        Some(self.waist).filter(|waist| waist.is_some())
    }
}
