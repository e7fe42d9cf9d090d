//! The state machine's parameters that the animator sets.

use super::{CharacterAnimator, Live};
use fyrox::{
    core::{reflect::prelude::*, variable::InheritableVariable, visitor::prelude::*},
    generic_animation::machine::{Parameter, ParameterContainer},
    scene::animation::absm::AnimationBlendingStateMachine as StateMachine,
};
use smart_default::SmartDefault;
use std::mem::discriminant;

/// The names of the state machine's parameters.
#[derive(Visit, Reflect, Debug, Clone, SmartDefault, PartialEq)]
#[visit(optional)]
pub struct AnimatorParameters {
    /// A rule: true on walkable ground.
    #[default("grounded".to_owned().into())]
    pub grounded: InheritableVariable<String>,
    /// A rule: true while moving over the ground.
    #[default("moving".to_owned().into())]
    pub moving: InheritableVariable<String>,
    /// A weight: the speed over the ground, in m/s.
    #[default("speed".to_owned().into())]
    pub speed: InheritableVariable<String>,
    /// A weight: the upward speed, in m/s.
    #[default("vertical_speed".to_owned().into())]
    pub vertical_speed: InheritableVariable<String>,
    /// A rule: true while crouching, and while a roof keeps the pose from standing up.
    #[default("crouching".to_owned().into())]
    pub crouching: InheritableVariable<String>,
    /// A rule: true on the tick of a landing, and until the machine is free to act on it.
    #[default("landed".to_owned().into())]
    pub landed: InheritableVariable<String>,
    /// A rule: true on the tick of a jump, and until the machine is free to act on it.
    #[default("jump_start".to_owned().into())]
    pub jump_start: InheritableVariable<String>,
    /// A rule: true above the Run Speed.
    pub running: InheritableVariable<String>,
    /// A rule: true while running with sprint held.
    pub sprinting: InheritableVariable<String>,
    /// A rule: true while going down through the air.
    pub falling: InheritableVariable<String>,
}

/// The values of the [`AnimatorParameters`] in one tick.
#[derive(Default)]
pub struct ParameterValues {
    pub grounded: bool,
    pub moving: bool,
    pub speed: f32,
    pub vertical_speed: f32,
    pub crouching: bool,
    pub landed: bool,
    pub jump_start: bool,
    pub running: bool,
    pub sprinting: bool,
    pub falling: bool,
}

impl AnimatorParameters {
    /// Each name, with its value.
    fn with_values(&self, values: &ParameterValues) -> [(&str, Parameter); 10] {
        // The pattern names every field, so that the compiler points here when one is added.
        let Self {
            grounded,
            moving,
            speed,
            vertical_speed,
            crouching,
            landed,
            jump_start,
            running,
            sprinting,
            falling,
        } = self;
        [
            (grounded, Parameter::Rule(values.grounded)),
            (moving, Parameter::Rule(values.moving)),
            (speed, Parameter::Weight(values.speed)),
            (vertical_speed, Parameter::Weight(values.vertical_speed)),
            (crouching, Parameter::Rule(values.crouching)),
            (landed, Parameter::Rule(values.landed)),
            (jump_start, Parameter::Rule(values.jump_start)),
            (running, Parameter::Rule(values.running)),
            (sprinting, Parameter::Rule(values.sprinting)),
            (falling, Parameter::Rule(values.falling)),
        ]
    }

    /// The usual names that `parameters` has, each of the right kind. `None` if it has none. A
    /// parameter's usual name is that of its field.
    pub(crate) fn usual_in(parameters: &ParameterContainer) -> Option<Self> {
        let mut usual = Self::default();
        usual.rename(|field| field);
        let mut found = usual.with_values(&ParameterValues::default()).to_vec();
        found.retain(|(name, value)| {
            parameters.get(name).map(discriminant) == Some(discriminant(value))
        });
        let mut names = Self::default();
        names.rename(|field| {
            if found.iter().any(|(name, _)| *name == field) {
                field
            } else {
                ""
            }
        });
        (!found.is_empty()).then_some(names)
    }

    fn rename(&mut self, name_for: impl Fn(&str) -> &str) {
        self.fields_mut(&mut |fields| {
            for field in fields {
                let name = name_for(field.metadata.name).to_owned();
                let outcome = field.value.field_value_as_reflect_mut().set(Box::new(name));
                debug_assert!(outcome.is_ok(), "every field is a name");
            }
        });
    }

    /// Each name, and whether it names a weight rather than a rule.
    pub(super) fn all(&self) -> [(&str, bool); 10] {
        self.with_values(&ParameterValues::default())
            .map(|(name, value)| (name, matches!(value, Parameter::Weight(_))))
    }
}

impl CharacterAnimator {
    pub(super) fn set_parameters(&self, machine: &mut StateMachine, values: &ParameterValues) {
        let parameters = machine
            .machine_mut()
            .get_value_mut_silent()
            .parameters_mut();
        let named = self.parameters.with_values(values).into_iter();
        for (name, value) in named.filter(|(name, _)| !name.is_empty()) {
            match parameters.get_mut(name) {
                Some(slot) if discriminant(slot) == discriminant(&value) => *slot = value,
                _ => {}
            }
        }
    }

    /// Clears the rule of the last mode and sets the rule of `mode`. Ground and air have no such rule:
    /// `grounded` tells them apart.
    pub(super) fn set_mode_rule(
        &self,
        live: &mut Live,
        machine: &mut StateMachine,
        mode: &'static str,
    ) {
        let prefix = &*self.mode_prefix;
        let changes = [(live.ruled_mode.as_str(), false), (mode, true)].into_iter();
        let has_rule = |(name, _): &(&str, bool)| !["", "ground", "air"].contains(name);
        for (name, is_on) in changes.filter(has_rule).filter(|_| !prefix.is_empty()) {
            let parameters = machine
                .machine_mut()
                .get_value_mut_silent()
                .parameters_mut();
            if let Some(Parameter::Rule(rule)) = parameters.get_mut(&format!("{prefix}{name}")) {
                *rule = is_on;
            }
        }
        mode.clone_into(&mut live.ruled_mode);
    }
}
