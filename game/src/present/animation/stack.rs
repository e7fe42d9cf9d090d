//! Plays clips over a state machine's own pose, each on a layer that lasts as long as the clip shows.
//!
//! The layers go after the machine's own, whose indices game code may rely on, and nothing here
//! marks the machine or its clips as changed from their prefab.

use super::{
    machine::own_layers,
    overlay::{Entry, Overlay, OverlayOptions, Overlays, Rank},
};
use crate::{
    engine::clips::{channels, replace_tracks, still_tracks, Animated},
    present::read_unplaced,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        animation::{
            absm::{
                AnimationBlendingStateMachine as StateMachine, Machine, MachineLayer, PoseNode,
                State,
            },
            Animation, AnimationContainer, AnimationPlayer, AnimationPoseExt,
        },
        graph::Graph,
        node::Node,
    },
};

/// Starts the names of the layers and of the copies of clips that they play.
const PREFIX: &str = "Surefoot overlay ";

pub fn is_overlay(name: &str) -> bool {
    name.starts_with(PREFIX)
}

/// A clip, and the player that has it.
pub type ClipHandle = (Handle<AnimationPlayer>, Handle<Animation>);

/// Looks for a clip by name in the state machine's `player`, and then in any other player under the body.
pub fn find_clip<'a>(
    graph: &'a Graph,
    player: Handle<AnimationPlayer>,
    body: Handle<Node>,
    name: &str,
) -> Option<(ClipHandle, &'a Animation)> {
    let others = graph.traverse_handle_iter(body);
    let mut players = std::iter::once(player.to_base()).chain(others);
    players.find_map(|player| {
        let clips = graph
            .try_get_of_type::<AnimationPlayer>(player)
            .ok()?
            .animations();
        let (handle, clip) = clips.find_by_name_ref(name)?;
        Some(((player.transmute(), handle), clip))
    })
}

/// A character's state machine that has an animation player, and the overlays on it.
pub struct OverlayStack<'a> {
    pub graph: &'a mut Graph,
    body: Handle<Node>,
    machine: Handle<StateMachine>,
    player: Handle<AnimationPlayer>,
    overlays: &'a mut Overlays,
}

impl<'a> OverlayStack<'a> {
    pub fn of(
        graph: &'a mut Graph,
        body: Handle<Node>,
        machine: Handle<Node>,
        overlays: &'a mut Overlays,
    ) -> Option<Self> {
        let player = graph
            .try_get_of_type::<StateMachine>(machine)
            .ok()?
            .animation_player();
        graph.try_get(player).ok()?;
        Some(Self {
            graph,
            body,
            machine: machine.transmute(),
            player,
            overlays,
        })
    }

    pub fn animated(&self) -> Animated {
        Animated {
            player: self.player,
            machine: self.machine,
        }
    }

    pub fn machine(&self) -> &Machine {
        self.graph[self.machine].machine()
    }

    fn machine_mut(&mut self) -> &mut Machine {
        self.graph[self.machine]
            .machine_mut()
            .get_value_mut_silent()
    }

    pub fn player(&self) -> Handle<AnimationPlayer> {
        self.player
    }

    pub fn clips(&self) -> &AnimationContainer {
        self.graph[self.player].animations()
    }

    pub fn clips_mut(&mut self) -> &mut AnimationContainer {
        self.graph[self.player]
            .animations_mut()
            .get_value_mut_silent()
    }

    /// Starts a copy of `clip`, with no weight.
    pub fn show(&mut self, clip: &Animation, options: OverlayOptions) -> Overlay {
        self.hold_still(clip, &options.masked);
        let index = self
            .overlays
            .add(self.graph, self.body, clip.name(), &options);
        self.add_layer(index, clip, options);
        self.overlays.entries[index].overlay
    }

    /// Shows the player's clip of this name as if it were part of the first layer. Bones that the
    /// other layers move, such as arms that hold a gun, are masked out.
    pub fn show_below(&mut self, name: &str, rank: Rank, is_loop: bool) -> Option<Overlay> {
        let clip = self.clips().find_by_name_ref(name)?.1.clone();
        let above = own_layers(self.machine())
            .skip(1)
            .filter(|layer| layer.weight() > 0.0);
        let masked = above.flat_map(|layer| layer.pose().poses().keys().copied());
        let options = OverlayOptions {
            rank,
            is_loop,
            speed: clip.speed(),
            masked: masked.collect(),
            ..Default::default()
        };
        Some(self.show(&clip, options))
    }

    /// Adds to the rest overlay the channels that `clip` moves and the machine does not pose.
    fn hold_still(&mut self, clip: &Animation, masked: &[Handle<Node>]) {
        let first = self.overlays.entries.first();
        let rest = first.filter(|entry| entry.rank == Rank::Rest);
        let mut options = rest.map_or_else(OverlayOptions::default, |rest| {
            rest.options(self.graph, self.body)
        });
        let old = rest.map(|rest| rest.overlay);
        let mut unposed = channels(clip);
        unposed.retain(|(node, binding)| {
            let mut layers = own_layers(self.machine());
            let is_posed = layers.any(|layer| layer.pose().poses().contains_key(node));
            let mut held = options.tracks.iter();
            let is_held =
                held.any(|(held, track)| held == node && track.value_binding() == binding);
            !is_posed && !is_held && !masked.contains(node)
        });
        if unposed.is_empty() {
            return;
        }
        let held = |graph: &Graph| still_tracks(graph, unposed.iter());
        options
            .tracks
            .extend(read_unplaced(self.graph, self.body, held));
        if let Some(old) = old {
            self.remove(old);
        }
        let index = self.overlays.add(self.graph, self.body, "", &options);
        self.add_layer(index, &Animation::default(), options);
    }

    fn add_layer(&mut self, index: usize, source: &Animation, options: OverlayOptions) {
        let mut clip = match options.tracks.is_empty() {
            true => source.clone(),
            false => replace_tracks(source, options.tracks),
        };
        let name = format!("{PREFIX}{}", options.rank as u8);
        clip.set_name(&name);
        clip.set_root_motion_settings(None);
        clip.set_loop(options.is_loop).set_speed(options.speed);
        clip.set_enabled(true).rewind();
        let copy = self.clips_mut().add(clip);
        self.overlays.entries[index].copy = copy;

        let mut layer = MachineLayer::new();
        let node = layer.add_node(PoseNode::make_play_animation(copy));
        let state = layer.add_state(State::new("", node));
        layer.set_entry_state(state);
        layer.set_mask(options.masked.into());
        layer.set_weight(0.0);
        layer.set_name(&name);
        let mut over = self.overlays.entries[index + 1..].iter();
        let layer_index = over.find_map(|entry| self.layer_of(entry.copy));
        let machine = self.machine_mut();
        machine.insert_layer(layer_index.unwrap_or(machine.layers().len()), layer);
    }

    /// The index of the layer that plays this copy of a clip.
    fn layer_of(&self, copy: Handle<Animation>) -> Option<usize> {
        let plays = |node: &PoseNode| matches!(node, PoseNode::PlayAnimation(play) if play.animation == copy);
        let mut layers = self.machine().layers().iter();
        layers.position(|layer| is_overlay(layer.name()) && layer.nodes().iter().any(plays))
    }

    pub fn set_weight(&mut self, overlay: Overlay, weight: f32) {
        let Some(index) = self.overlays.index_of(overlay) else {
            return;
        };
        self.overlays.entries[index].weight = weight;
        if let Some(layer_index) = self.layer_of(self.overlays.entries[index].copy) {
            self.machine_mut().layers_mut()[layer_index].set_weight(weight);
        }
    }

    /// The overlay's copy of its clip. `None` if game code has removed the copy or its layer.
    pub fn clip(&mut self, overlay: Overlay) -> Option<&mut Animation> {
        let copy = self.overlays.entries[self.overlays.index_of(overlay)?].copy;
        self.layer_of(copy)?;
        self.clips_mut().try_get_mut(copy).ok()
    }

    pub fn remove(&mut self, overlay: Overlay) {
        let Some(index) = self.overlays.index_of(overlay) else {
            return;
        };
        let copy = self.overlays.entries.remove(index).copy;
        if let Some(layer_index) = self.layer_of(copy) {
            self.machine_mut().remove_layer(layer_index);
            let _ = self.clips_mut().remove(copy);
        }
    }

    /// Call as an update begins. Removes the rest overlay once it has been shown alone.
    pub fn begin_tick(&mut self) {
        if let [only] = &self.overlays.entries[..] {
            if only.rank == Rank::Rest && self.overlays.dt > 0.0 {
                self.remove(only.overlay);
            }
        }
    }

    /// Call as an update ends. Notes where each overlay is, for a save.
    pub fn end_tick(&mut self, dt: f32) {
        let is_running = self.animated().is_running(self.graph);
        self.overlays.dt = if is_running { dt } else { 0.0 };
        let clips = self.graph[self.player].animations();
        for entry in &mut self.overlays.entries {
            if let Ok(clip) = clips.try_get(entry.copy) {
                entry.time = clip.time_position();
                entry.speed = clip.speed();
            }
        }
    }

    /// Restores the overlays after [`Self::clear`], except those of moves, whose clips must be made first.
    pub fn restore_all(&mut self, has_drifted: bool) {
        self.overlays.has_drifted = has_drifted;
        for index in 0..self.overlays.entries.len() {
            let entry = &self.overlays.entries[index];
            let source = match entry.rank {
                Rank::Rest => Some(Animation::default()),
                Rank::Move => None,
                _ => find_clip(self.graph, self.player, self.body, &entry.source)
                    .map(|(_, clip)| clip.clone()),
            };
            if let Some(source) = source {
                self.restore(entry.overlay, &source);
            }
        }
    }

    /// Restores an overlay at the time to which the engine had advanced it. `source` is its original clip.
    pub fn restore(&mut self, overlay: Overlay, source: &Animation) {
        let Some(index) = self.overlays.index_of(overlay) else {
            return;
        };
        let entry = &self.overlays.entries[index];
        let Entry { time, weight, .. } = *entry;
        let dt = self.overlays.dt;
        self.add_layer(index, source, entry.options(self.graph, self.body));
        self.set_weight(overlay, weight);
        if let Some(clip) = self.clip(overlay) {
            clip.set_time_position(time).tick(dt);
        }
        if self.overlays.has_drifted {
            self.pose_bones();
        }
    }

    /// Poses the bones as the last evaluation of the machine would have, had the overlays been on it.
    fn pose_bones(&mut self) {
        let mut pose = self.machine().pose().clone();
        for entry in &self.overlays.entries {
            if let (Some(layer_index), Ok(clip)) =
                (self.layer_of(entry.copy), self.clips().try_get(entry.copy))
            {
                let mask = self.machine().layers()[layer_index].mask();
                let mut over = clip.pose().clone();
                over.poses_mut()
                    .retain(|node, _| mask.should_animate(*node));
                pose.blend_with(&over, entry.weight);
            }
        }
        pose.apply(self.graph);
    }

    /// Puts back the bones that only overlays move. Call before overlays that end early are cleared.
    pub fn apply_rest_pose(&mut self) {
        let first = self.overlays.entries.first();
        let rest = first.filter(|entry| entry.rank == Rank::Rest);
        if let Some(clip) = rest
            .map(|rest| rest.overlay)
            .and_then(|rest| self.clip(rest))
        {
            clip.tick(0.0);
            clip.pose().clone().apply(self.graph);
        }
    }

    /// Takes all overlays off the machine, including those that a saved game or a copy has brought along.
    pub fn clear(&mut self) {
        for entry in &mut self.overlays.entries {
            entry.copy = Handle::NONE;
        }
        let machine = self.machine_mut();
        while let Some(layer_index) = machine
            .layers()
            .iter()
            .position(|layer| is_overlay(layer.name()))
        {
            machine.remove_layer(layer_index);
        }
        let clips = self.clips_mut();
        let copies = clips
            .pair_iter()
            .filter(|(_, clip)| is_overlay(clip.name()));
        for copy in copies.map(|(handle, _)| handle).collect::<Vec<_>>() {
            let _ = clips.remove(copy);
        }
    }
}
