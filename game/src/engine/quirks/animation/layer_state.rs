//! The engine offers no way to set a layer's active state, the progress of its transition or its root
//! motion. We set the progress through reflection, and the rest by loading a layer that we have saved
//! under the engine's field names.

use crate::geometry::Vec3;
use fyrox::{
    core::{
        pool::{Handle, Pool},
        reflect::{prelude::*, GetField},
        visitor::prelude::*,
    },
    generic_animation::RootMotion,
    scene::animation::{
        absm::{BlendAnimations, LayerMask, Machine, MachineLayer, PoseNode, State, Transition},
        AnimationContainer,
    },
};
use std::mem::swap;

/// Where one layer of a state machine has got to.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct LayerState {
    name: String,
    pub weight: f32,
    /// A layer has either an active state or an active transition.
    pub state: Handle<State>,
    pub transition: Handle<Transition>,
    /// Seconds into the transition.
    elapsed: f32,
    /// The last root motion, which the engine blends the next into.
    root_step: Vec3,
    index_blends: Vec<IndexBlend>,
}

/// A node that blends by index.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct IndexBlend {
    node: Handle<PoseNode>,
    from: Option<u32>,
    elapsed: f32,
}

impl LayerState {
    pub fn record(&mut self, layer: &MachineLayer) {
        layer.name().clone_into(&mut self.name);
        self.weight = layer.weight();
        self.state = layer.active_state();
        self.transition = layer.active_transition();
        self.elapsed = 0.0;
        if let Ok(transition) = layer.transitions().try_borrow(self.transition) {
            transition.get_field("elapsed_time", &mut |elapsed| {
                self.elapsed = elapsed.copied().unwrap_or(0.0);
            });
        }
        let root_motion = layer.pose().root_motion();
        self.root_step = root_motion.map_or(Vec3::zeros(), |motion| motion.delta_position);
        self.index_blends.clear();
        for (node, source) in layer.nodes().pair_iter() {
            if let PoseNode::BlendAnimationsByIndex(blend) = source {
                self.index_blends.push(IndexBlend {
                    node,
                    from: blend.prev_index.get(),
                    elapsed: blend.blend_time.get(),
                });
            }
        }
    }

    pub fn find<'a>(&self, machine: &'a mut Machine, index: usize) -> Option<&'a mut MachineLayer> {
        let has_name = |layer: &MachineLayer| layer.name() == self.name;
        if machine.layers().get(index).is_some_and(has_name) {
            machine.layers_mut().get_mut(index)
        } else {
            machine
                .layers_mut()
                .iter_mut()
                .find(|layer| has_name(layer))
        }
    }

    pub fn write(&self, layer: &mut MachineLayer) {
        layer.set_weight(self.weight);
        for IndexBlend {
            node,
            from,
            elapsed,
        } in &self.index_blends
        {
            if let Ok(PoseNode::BlendAnimationsByIndex(blend)) = layer.nodes().try_borrow(*node) {
                blend.prev_index.set(*from);
                blend.blend_time.set(*elapsed);
            }
        }
        let exists = if self.transition.is_some() {
            layer.transitions().is_valid_handle(self.transition)
        } else {
            layer.states().is_valid_handle(self.state)
        };
        if !exists {
            return;
        }
        layer.reset();
        if self.activate(layer).is_err() {
            return;
        }
        if let Ok(transition) = layer.transitions_mut().try_borrow_mut(self.transition) {
            let length = transition.transition_time();
            let elapsed = self.elapsed.min(length).max(0.0);
            let share = elapsed / length.max(f32::MIN_POSITIVE);
            set_number(transition, "elapsed_time", elapsed);
            set_number(transition, "blend_factor", share);
        }
    }
}

fn set_number(object: &mut impl Reflect, field: &str, value: f32) {
    object.get_field_mut(field, &mut |slot: Option<&mut f32>| {
        if let Some(slot) = slot {
            *slot = value;
        }
    });
}

/// A layer as the engine saves it.
#[derive(Visit, Default)]
struct SavedLayer {
    name: String,
    weight: f32,
    mask: LayerMask,
    nodes: Pool<PoseNode>,
    transitions: Pool<Transition>,
    states: Pool<State>,
    active_state: Handle<State>,
    entry_state: Handle<State>,
    active_transition: Handle<Transition>,
}

impl LayerState {
    /// Loading is the only way to set what is active in a layer. So this loads an empty layer that
    /// has the right handles, and moves the contents over.
    fn activate(&self, layer: &mut MachineLayer) -> VisitResult {
        let mut saved = SavedLayer {
            name: layer.name().to_owned(),
            weight: layer.weight(),
            mask: layer.mask().clone(),
            active_state: self.state,
            entry_state: layer.entry_state(),
            active_transition: self.transition,
            ..Default::default()
        };
        let mut writer = Visitor::new();
        saved.visit("Layer", &mut writer)?;
        let mut reader = Visitor::load_binary_from_memory(&writer.save_binary_to_vec()?)?;
        let mut loaded = layer_with_root_motion(self.root_step);
        loaded.visit("Layer", &mut reader)?;
        swap(loaded.nodes_mut(), layer.nodes_mut());
        swap(loaded.transitions_mut(), layer.transitions_mut());
        swap(loaded.states_mut(), layer.states_mut());
        *layer = loaded;
        Ok(())
    }
}

/// A layer takes the root motion of its active state, and a blend of nothing keeps what it is given.
fn layer_with_root_motion(step: Vec3) -> MachineLayer {
    let mut motion = RootMotion::default();
    motion.delta_position = step;
    let mut blend = BlendAnimations::new(Vec::new());
    blend.output_pose.get_mut().set_root_motion(Some(motion));
    let mut machine = Machine::new();
    let layer = &mut machine.layers_mut()[0];
    let node = layer.add_node(PoseNode::BlendAnimations(blend));
    layer.add_state(State::new("", node));
    machine.evaluate_pose(&mut AnimationContainer::new(), 0.0);
    machine.remove_layer(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::generic_animation::machine::Parameter;

    /// Its one transition takes a second, and starts at once.
    fn machine() -> Machine {
        let mut machine = Machine::new();
        machine.set_parameter("go", Parameter::Rule(true));
        let layer = &mut machine.layers_mut()[0];
        layer.set_name("Legs");
        let [from, to] = ["from", "to"].map(|name| {
            let node = layer.add_node(PoseNode::make_play_animation(Handle::NONE));
            layer.add_state(State::new(name, node))
        });
        layer.set_entry_state(from);
        layer.add_transition(Transition::new("", from, to, 1.0, "go"));
        machine
    }

    #[test]
    fn a_new_layer_goes_on_from_the_middle_of_a_recorded_transition() {
        let clips = &mut AnimationContainer::new();
        let mut original = machine();
        original.evaluate_pose(clips, 0.25);
        let mut state = LayerState::default();
        state.record(&original.layers()[0]);
        assert_eq!(state.elapsed, 0.25);
        state.root_step = Vec3::x();

        let mut copy = machine();
        state.write(&mut copy.layers_mut()[0]);
        let layer = &copy.layers()[0];
        assert_eq!(layer.name(), "Legs");
        assert_eq!(layer.entry_state(), original.layers()[0].entry_state());
        assert_eq!(layer.active_transition(), state.transition);
        assert_eq!(layer.transitions()[state.transition].blend_factor(), 0.25);
        assert_eq!(
            layer.pose().root_motion().unwrap().delta_position,
            Vec3::x()
        );
        copy.evaluate_pose(clips, 0.25);
        let transition = &copy.layers()[0].transitions()[state.transition];
        assert_eq!(transition.blend_factor(), 0.5);
    }
}
