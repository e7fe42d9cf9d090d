//! Where a state machine and its clips have got to, for a saved game or a copy to go on from.
//!
//! In an instance of a prefab the engine saves none of that, and elsewhere it leaves out how far a
//! transition is, the poses and the root motion. No script runs between the engine's animating and a
//! save. So this notes the state just before the engine animates, and resumes by doing that again.

use crate::engine::{
    is_paused,
    quirks::{layer_state::LayerState, parameter_list::copy_parameters},
};
use fyrox::{
    core::{pool::Handle, visitor::prelude::*, ImmutableString},
    fxhash::FxHashSet,
    generic_animation::machine::{parameter::ParameterDefinition, AnimationPoseSource},
    graph::SceneGraph,
    scene::{
        animation::{
            absm::{AnimationBlendingStateMachine as StateMachine, Machine},
            Animation, AnimationContainer, AnimationPlayer, AnimationPose, AnimationPoseExt,
        },
        graph::Graph,
    },
};
use std::mem::{discriminant, take};

/// A blend keeps under a third of its last root motion, so this many rounds leave under 1% to go.
const WARM_UP_ROUNDS: usize = 4;

/// An animation player, and the state machine that drives it, if there is one.
#[derive(Visit, Clone, Copy, Debug, Default, PartialEq)]
#[visit(optional)]
pub struct Animated {
    pub player: Handle<AnimationPlayer>,
    pub machine: Handle<StateMachine>,
}

impl Animated {
    /// Whether the engine will advance the clips in this tick. A pause is seen a tick late.
    pub fn is_running(self, graph: &Graph) -> bool {
        let is_on = match graph.try_get(self.machine) {
            Ok(machine) => machine.is_globally_enabled(),
            Err(_) => graph
                .try_get(self.player)
                .is_ok_and(|player| player.is_auto_apply() && player.is_globally_enabled()),
        };
        is_on && !is_paused(graph)
    }

    /// The poses that were last worked out, in the order in which the engine applies them.
    fn poses(self, graph: &Graph) -> Vec<AnimationPose> {
        if let Ok(machine) = graph.try_get(self.machine) {
            return vec![machine.machine().pose().clone()];
        }
        let clips = graph[self.player].animations().iter();
        let playing = clips.filter(|clip| clip.is_enabled());
        playing.map(|clip| clip.pose().clone()).collect()
    }
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct Playback {
    /// By the index of each clip's handle.
    clips: Vec<ClipState>,
    layers: Vec<LayerState>,
    parameters: Vec<ParameterDefinition>,
    /// The seconds that the engine is about to animate by. `None` if the clips stand still.
    dt: Option<f32>,
    /// Scratch memory: the clips of the active states.
    #[visit(skip)]
    active: FxHashSet<Handle<Animation>>,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct ClipState {
    handle: Handle<Animation>,
    name: ImmutableString,
    time: f32,
    speed: f32,
    is_enabled: bool,
    /// Whether the engine is about to advance the clip.
    is_due: bool,
    /// The advance that made the clip's present pose and root motion.
    last_advance: Option<Advance>,
}

#[derive(Visit, Clone, Copy, Debug, Default)]
#[visit(optional)]
struct Advance {
    from: f32,
    speed: f32,
    dt: f32,
}

impl Playback {
    /// Call in each tick, after the last change and before the engine animates by `dt` seconds.
    pub fn record(&mut self, graph: &Graph, animated: Animated, dt: f32) {
        let Ok(player) = graph.try_get(animated.player) else {
            return;
        };
        let machine = graph.try_get(animated.machine).ok();
        let machine = machine.map(|machine| &**machine.machine());
        if let Some(machine) = machine {
            self.record_machine(machine);
        }
        let last_dt = self.dt.filter(|_| !is_paused(graph));
        self.dt = animated.is_running(graph).then_some(dt);
        let mut count = 0;
        for (handle, clip) in player.animations().pair_iter() {
            let index = handle.index() as usize;
            if self.clips.len() <= index {
                let all = player.animations().alive_count() as usize;
                self.clips
                    .reserve_exact(all.saturating_sub(self.clips.len()));
                self.clips.resize_with(index + 1, ClipState::default);
            }
            self.clips[count..index].fill_with(ClipState::default);
            count = index + 1;
            let state = &mut self.clips[index];
            state.record(handle, clip, last_dt);
            state.is_due =
                clip.is_enabled() && (machine.is_none() || self.active.contains(&handle));
        }
        self.clips.truncate(count);
    }

    fn record_machine(&mut self, machine: &Machine) {
        self.active.clear();
        self.layers
            .resize_with(machine.layers().len(), LayerState::default);
        for (state, layer) in self.layers.iter_mut().zip(machine.layers()) {
            state.record(layer);
            let shown = match layer.transitions().try_borrow(state.transition) {
                Ok(transition) => [transition.source(), transition.dest()],
                Err(_) => [state.state, Handle::NONE],
            };
            for state in shown.iter().flat_map(|s| layer.states().try_borrow(*s)) {
                state.collect_animations(layer.nodes(), &mut self.active);
            }
        }
        copy_parameters(machine, &mut self.parameters);
    }

    /// Puts the machine and the clips where the engine took them after the last record, and leaves
    /// alone whatever has been renamed or removed since. `has_drifted` says that the engine has
    /// animated the scene with no scripts, as it does for the rest of the frame that loads one. The
    /// bones are then posed again too.
    pub fn resume(&self, graph: &mut Graph, animated: Animated, has_drifted: bool) {
        if graph.try_get(animated.player).is_err() {
            return;
        }
        // The engine itself saves whatever is marked as modified, with any later change by game code.
        let mut saved_by_engine = Self::default();
        saved_by_engine.record(graph, animated, 0.0);
        if has_drifted && !self.clips.is_empty() {
            saved_by_engine.clips.clear();
            saved_by_engine.layers.clear();
        }
        let player = graph[animated.player].animations_mut();
        let (has_own_clips, mut clips) =
            (player.is_modified(), take(player.get_value_mut_silent()));

        self.clips.iter().for_each(|clip| clip.resume(&mut clips));
        if let Ok(machine) = graph.try_get_mut(animated.machine) {
            let is_modified = machine.machine().is_modified();
            let machine = machine.machine_mut().get_value_mut_silent();
            self.resume_machine(machine, &mut clips);
            if is_modified {
                saved_by_engine.overrule(machine);
            }
        } else if let Some(dt) = self.dt {
            let playing = clips.iter_mut().filter(|clip| clip.is_enabled());
            playing.for_each(|clip| clip.tick(dt));
        }
        if has_own_clips {
            for state in &saved_by_engine.clips {
                state
                    .find(&mut clips)
                    .into_iter()
                    .for_each(|clip| state.write(clip));
            }
        }
        graph[animated.player]
            .animations_mut()
            .set_value_silent(clips);
        if has_drifted && self.dt.is_some() {
            animated
                .poses(graph)
                .iter()
                .for_each(|pose| pose.apply(graph));
        }
    }

    fn resume_machine(&self, machine: &mut Machine, clips: &mut AnimationContainer) {
        self.write_parameters(machine);
        if self.dt.is_some() && clips.iter().any(|clip| clip.root_motion().is_some()) {
            warm_up(machine, clips);
        }
        for (index, state) in self.layers.iter().enumerate() {
            if let Some(layer) = state.find(machine, index) {
                state.write(layer);
                // A copy has the events that are about to be made again.
                while layer.pop_event().is_some() {}
            }
        }
        if let Some(dt) = self.dt {
            machine.evaluate_pose(clips, dt);
        }
    }

    /// As [`Self::resume_machine`] with no animating. A layer that is already in the recorded state
    /// or transition keeps its progress.
    fn overrule(&self, machine: &mut Machine) {
        self.write_parameters(machine);
        for (index, state) in self.layers.iter().enumerate() {
            let Some(layer) = state.find(machine, index) else {
                continue;
            };
            layer.set_weight(state.weight);
            if (layer.active_state(), layer.active_transition()) != (state.state, state.transition)
            {
                state.write(layer);
            }
        }
    }

    fn write_parameters(&self, machine: &mut Machine) {
        for ParameterDefinition { name, value } in &self.parameters {
            match machine.parameters_mut().get_mut(name) {
                Some(slot) if discriminant(slot) == discriminant(value) => *slot = *value,
                _ => {}
            }
        }
    }
}

/// Each blend in a state mixes its root motion into its previous root motion, which a loaded machine
/// lacks.
fn warm_up(machine: &Machine, clips: &AnimationContainer) {
    for layer in machine.layers() {
        let nodes = layer.nodes();
        let states = layer.states().iter();
        for root in states.flat_map(|state| nodes.try_borrow(state.root)) {
            for _ in 0..WARM_UP_ROUNDS {
                root.eval_pose(nodes, machine.parameters(), clips, 0.0);
            }
        }
    }
}

impl ClipState {
    /// `last_dt` is what the engine has animated by since the last record.
    fn record(&mut self, handle: Handle<Animation>, clip: &Animation, last_dt: Option<f32>) {
        if self.handle != handle || self.name.as_str() != clip.name() {
            *self = Self {
                handle,
                name: ImmutableString::new(clip.name()),
                ..Default::default()
            };
        }
        if let Some(dt) = last_dt.filter(|_| self.is_due) {
            let from = self.time;
            let speed = self.speed;
            self.last_advance = Some(Advance { from, speed, dt });
        }
        self.time = clip.time_position();
        self.speed = clip.speed();
        self.is_enabled = clip.is_enabled();
    }

    fn find<'a>(&self, clips: &'a mut AnimationContainer) -> Option<&'a mut Animation> {
        let has_name = |clip: &Animation| clip.name() == self.name.as_str();
        if clips.try_get(self.handle).is_ok_and(has_name) {
            Some(clips.get_mut(self.handle))
        } else if self.handle.is_some() {
            clips.iter_mut().find(|clip| has_name(clip))
        } else {
            None
        }
    }

    fn resume(&self, clips: &mut AnimationContainer) {
        let Some(clip) = self.find(clips) else {
            return;
        };
        if let Some(Advance { from, speed, dt }) = self.last_advance {
            // The first advance only gives the second a place to measure its root motion from.
            for from in [from - speed * dt, from] {
                clip.set_time_position(from).set_speed(speed).tick(dt);
            }
        }
        clip.events_mut().clear();
        self.write(clip);
    }

    fn write(&self, clip: &mut Animation) {
        clip.set_time_position(self.time)
            .set_speed(self.speed)
            .set_enabled(self.is_enabled);
    }
}
