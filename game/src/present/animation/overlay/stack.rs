//! What the owners of overlays work with during an update.
//!
//! An owner asks for its overlay in every update. One that nobody asks for fades out in silence.

use super::{sampling::BoundClip, Overlay, OverlayId, OverlayOptions, Rank};
use crate::{
    engine::{
        clips::{Animated, RootMotion},
        rig::Instance,
    },
    geometry::Vec3,
    present::pose::Stages,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        animation::{
            absm::{AnimationBlendingStateMachine as StateMachine, Machine},
            Animation, AnimationContainer, AnimationPlayer,
        },
        graph::Graph,
        node::Node,
    },
};

/// A clip, and the player that has it.
pub type ClipHandle = (Handle<AnimationPlayer>, Handle<Animation>);

/// Looks for a clip by name in the state machine's `player`, and then in any other player under the body.
pub fn find_clip<'a>(
    graph: &'a Graph,
    player: Handle<AnimationPlayer>,
    body: Handle<Node>,
    name: &str,
) -> Option<(ClipHandle, &'a Animation)> {
    let in_player = |player: Handle<Node>| {
        let clips = graph
            .try_get_of_type::<AnimationPlayer>(player)
            .ok()?
            .animations();
        let (handle, clip) = clips.find_by_name_ref(name)?;
        Some(((player.transmute(), handle), clip))
    };
    in_player(player.to_base()).or_else(|| graph.traverse_handle_iter(body).find_map(in_player))
}

/// The character that the overlays play on.
#[derive(Clone, Copy)]
pub struct Character<'a> {
    pub body: Handle<Node>,
    /// Its longest side, in metres.
    pub size: f32,
    pub up: Vec3,
    /// `None` if there is no skeleton.
    pub model: Option<&'a Instance>,
}

/// A character's state machine that has an animation player, and the overlays on it.
pub struct OverlayStack<'a> {
    pub graph: &'a mut Graph,
    pub character: Character<'a>,
    pub stages: &'a mut Stages,
    pub animated: Animated,
}

impl<'a> OverlayStack<'a> {
    pub fn of(
        graph: &'a mut Graph,
        character: Character<'a>,
        machine: Handle<Node>,
        stages: &'a mut Stages,
    ) -> Option<Self> {
        let player = graph
            .try_get_of_type::<StateMachine>(machine)
            .ok()?
            .animation_player();
        graph.try_get(player).ok()?;
        stages.machine = machine;
        let machine = machine.transmute();
        Some(Self {
            graph,
            character,
            stages,
            animated: Animated { player, machine },
        })
    }

    pub fn machine(&self) -> &Machine {
        self.graph[self.animated.machine].machine()
    }

    pub fn clips(&self) -> &AnimationContainer {
        self.graph[self.animated.player].animations()
    }

    /// A change through this does not mark the clips as changed from their prefab.
    pub fn clips_mut(&mut self) -> &mut AnimationContainer {
        self.graph[self.animated.player]
            .animations_mut()
            .get_value_mut_silent()
    }

    /// `None` for an empty name too.
    pub fn find_clip(&self, name: &str) -> Option<(ClipHandle, &Animation)> {
        if name.is_empty() {
            return None;
        }
        find_clip(self.graph, self.animated.player, self.character.body, name)
    }

    /// Starts the character's clip of this name at its own speed, with no weight.
    pub fn show(&mut self, name: &str, options: OverlayOptions) -> Option<OverlayId> {
        let (original, clip) = self.find_clip(name)?;
        let rate = Some(clip.speed()).filter(|speed| speed.is_normal() && *speed > 0.0);
        let fits = |spare: &Overlay| {
            spare.options.rank == options.rank
                && spare.source == name
                && spare
                    .clip
                    .as_ref()
                    .is_some_and(|it| it.is_of(clip, original))
        };
        let (source, clip) = match self.stages.overlays.spare.iter().position(fits) {
            Some(index) => {
                let spare = self.stages.overlays.spare.remove(index);
                (spare.source, spare.clip?)
            }
            None => {
                let mut bound = self.read(clip, options);
                bound.bind(self.graph, &mut self.stages.bones);
                (name.to_owned(), bound)
            }
        };
        Some(self.add(source, clip, options, rate.unwrap_or(1.0)))
    }

    /// Adds a clip that need not be the character's, standing still and with no weight.
    pub fn show_clip(&mut self, clip: &Animation, options: OverlayOptions) -> OverlayId {
        let mut bound = self.read(clip, options);
        bound.bind(self.graph, &mut self.stages.bones);
        self.add(clip.name().to_owned(), bound, options, 0.0)
    }

    fn read(&self, clip: &Animation, options: OverlayOptions) -> BoundClip {
        let original = self.find_clip(clip.name()).map(|(original, _)| original);
        let Character {
            body,
            size,
            up,
            model,
        } = self.character;
        let may_travel = Rank::ACTIONS.contains(&options.rank)
            || options.rank != Rank::Move && clip.root_motion_settings_ref().is_some();
        let root_motion = may_travel.then(|| {
            RootMotion::take_from(self.graph, body, model, clip, options.is_loop, size, up)
        });
        BoundClip::new(clip, original.unwrap_or_default(), root_motion.flatten())
    }

    fn add(
        &mut self,
        source: String,
        clip: BoundClip,
        options: OverlayOptions,
        rate: f32,
    ) -> OverlayId {
        let overlays = &mut self.stages.overlays;
        overlays.last_id = overlays.last_id.wrapping_add(1);
        let id = OverlayId(overlays.last_id);
        let overlay = Overlay {
            id,
            source,
            options,
            rate,
            is_held: true,
            clip: Some(clip),
            ..Default::default()
        };
        let index = overlays
            .list
            .partition_point(|under| under.options.rank <= options.rank);
        overlays.list.insert(index, overlay);
        id
    }

    /// Keeps the overlay for this update. `None` if it is gone, or its clip is.
    pub fn hold(&mut self, id: OverlayId) -> Option<&mut Overlay> {
        let mut list = self.stages.overlays.list.iter_mut();
        let overlay = list.find(|overlay| overlay.id == id && overlay.clip.is_some())?;
        overlay.is_held = true;
        Some(overlay)
    }

    fn index_of(&self, id: OverlayId) -> Option<usize> {
        self.stages
            .overlays
            .list
            .iter()
            .position(|overlay| overlay.id == id)
    }

    pub fn get(&self, id: OverlayId) -> Option<&Overlay> {
        self.stages
            .overlays
            .list
            .iter()
            .find(|overlay| overlay.id == id)
    }

    /// The speed that the overlay's clip has in its player. `None` if it is no longer there.
    pub fn speed_of_clip(&self, id: OverlayId) -> Option<f32> {
        let (player, clip) = self.get(id)?.clip.as_ref()?.original;
        Some(
            self.graph
                .try_get(player)
                .ok()?
                .animations()
                .try_get(clip)
                .ok()?
                .speed(),
        )
    }

    /// Lets the overlay fade out in silence, after `linger` seconds.
    pub fn release(&mut self, id: OverlayId, linger: f32) {
        if let Some(overlay) = self.hold(id) {
            overlay.is_held = false;
            overlay.linger = linger;
        }
    }

    /// Takes the overlay away at once.
    pub fn remove(&mut self, id: OverlayId) {
        if let Some(index) = self.index_of(id) {
            self.stages.overlays.remove(index);
        }
    }

    /// Says that what is under the actions jumps in this update, for inertialization to smooth over.
    pub fn cut(&mut self) {
        self.stages.inertia.cut();
    }

    /// Call as an update ends. Fires the signals, and fades what nobody has asked for.
    pub fn end_tick(&mut self, dt: f32) {
        let (graph, overlays) = (&mut *self.graph, &mut self.stages.overlays);
        for index in (0..overlays.list.len()).rev() {
            let overlay = &mut overlays.list[index];
            let is_held = std::mem::take(&mut overlay.is_held);
            if is_held {
                overlay.fire_signals(graph, &mut overlays.signals);
            }
            let stays = is_held || overlay.die_away(dt);
            overlay.mute();
            if !stays {
                overlays.remove(index);
            }
        }
    }

    /// Finds the clips again in a saved game or a copy, except those of moves, which must be made first.
    pub fn resume(&mut self) {
        self.stages.overlays.spare.clear();
        for index in 0..self.stages.overlays.list.len() {
            let overlay = &self.stages.overlays.list[index];
            let found = self
                .find_clip(&overlay.source)
                .filter(|_| overlay.options.rank != Rank::Move);
            let mut bound = found.map(|(_, clip)| self.read(clip, overlay.options));
            if let Some(bound) = &mut bound {
                bound.bind(self.graph, &mut self.stages.bones);
            }
            self.stages.overlays.list[index].clip = bound;
        }
        // The engine saves no signals, and game code has yet to read these.
        for index in 0..self.stages.overlays.signals.len() {
            let signal = &self.stages.overlays.signals[index];
            if let Some((original, _)) = self.find_clip(&signal.clip) {
                signal.post(self.graph, original);
            }
        }
    }

    /// Gives a move's overlay its clip again.
    pub fn restore(&mut self, id: OverlayId, clip: &Animation) {
        let Some(index) = self.index_of(id) else {
            return;
        };
        let mut bound = self.read(clip, self.stages.overlays.list[index].options);
        bound.bind(self.graph, &mut self.stages.bones);
        self.stages.overlays.list[index].clip = Some(bound);
    }
}
