//! Feeds a character's movement to its animation state machine.

mod checks;
mod machine;

use super::{checked::report_once, movement::find_character};
use crate::{
    engine::{self, Reported},
    geometry::{level, Vec3},
    scripts::late_update::LateUpdate,
    DynamicCapsule, MovementEvent, SlopeMovement,
};
use fyrox::{
    core::{
        pool::Handle, reflect::prelude::*, type_traits::prelude::*, variable::InheritableVariable,
        visitor::prelude::*,
    },
    generic_animation::machine::Parameter,
    graph::SceneGraph,
    plugin::error::GameResult,
    scene::{
        animation::absm::AnimationBlendingStateMachine as StateMachine, graph::Graph, node::Node,
    },
    script::{ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
};
use std::mem::{discriminant, take};

/// Metres per second over which the character is moving.
const MOVING: f32 = 0.05;
/// Metres per second under which one that asks for far more is only pressing on a wall.
const PRESSING: f32 = 0.25;
/// The share of `run_speed` under which a run ends, so that a speed near it does not flicker.
const RUN_HYSTERESIS: f32 = 0.85;
/// The slowest and fastest that a clip is played.
const PLAYBACK_RANGE: (f32, f32) = (0.1, 3.0);

/// Sets the parameters of the state machine under a character, and the speed of its clips.
#[derive(Visit, Reflect, Debug, Clone, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "e3b94f07-8a61-4c2d-97e5-4f0d1a6b2c83")]
#[visit(optional)]
pub struct CharacterAnimator {
    /// The clips whose playback follows the character's speed, so that feet do not skate.
    pub clip_speeds: InheritableVariable<Vec<ClipSpeed>>,
    /// The speed over which the Running rule is true, in m/s (0 to 100).
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.1)]
    pub run_speed: InheritableVariable<f32>,
    /// Moves the character by the state machine's root motion. Clips then play at their own speed,
    /// and the parameters report the speed that input asks for.
    pub root_motion: InheritableVariable<bool>,
    /// The names of the states in which the character cannot jump.
    pub no_jump_states: InheritableVariable<Vec<String>>,
    /// The state machine. Unassigned: the first under the character.
    pub state_machine: InheritableVariable<Handle<Node>>,
    /// The state machine's names for its parameters. An empty one is unused.
    pub parameters: AnimatorParameters,

    #[reflect(hidden)]
    #[visit(skip)]
    live: Live,
}

/// A clip, and the ground speed that it was made for.
#[derive(Visit, Reflect, Debug, Clone, PartialEq, TypeUuidProvider)]
#[type_uuid(id = "58c2d7b1-94e3-4a70-b6f8-2d3a0e9c1f65")]
#[visit(optional)]
pub struct ClipSpeed {
    /// The clip's name in the animation player.
    pub clip: String,
    /// The speed at which its feet do not skate at normal playback, in m/s (0.01 to 100).
    #[reflect(min_value = 0.01, max_value = 100.0, step = 0.1)]
    pub speed: f32,
}

/// The names of the state machine's parameters.
#[derive(Visit, Reflect, Debug, Clone, PartialEq)]
#[visit(optional)]
pub struct AnimatorParameters {
    /// A rule: true on walkable ground.
    pub grounded: InheritableVariable<String>,
    /// A rule: true while moving over the ground.
    pub moving: InheritableVariable<String>,
    /// A weight: the speed over the ground, in m/s.
    pub speed: InheritableVariable<String>,
    /// A weight: the upward speed, in m/s.
    pub vertical_speed: InheritableVariable<String>,
    /// A rule: true while crouching, and while a roof keeps the pose from standing up.
    pub crouching: InheritableVariable<String>,
    /// A rule: true on the tick of a landing, and until the machine is free to act on it.
    pub landed: InheritableVariable<String>,
    /// A rule: true on the tick of a jump, and until the machine is free to act on it.
    pub jump_start: InheritableVariable<String>,
    /// A rule: true above the Run Speed.
    pub running: InheritableVariable<String>,
    /// A rule: true while running with sprint held.
    pub sprinting: InheritableVariable<String>,
    /// A rule: true while going down through the air.
    pub falling: InheritableVariable<String>,
}

#[derive(Debug, Clone, Default)]
struct Live {
    jump_start: bool,
    landed: bool,
    running: bool,
    /// Whether the machine was between states when it was last fed.
    was_blending: bool,
    /// The lengths of the tick before last, and of the last. A clip is posed before it is advanced,
    /// so the root motion that can be read now is that of the tick before last.
    past_dts: [f32; 2],
    root_velocity: Option<Vec3>,
    machine: Handle<Node>,
    late_update: LateUpdate,
    reported: Reported<CharacterAnimator>,
}

impl Default for CharacterAnimator {
    fn default() -> Self {
        Self {
            clip_speeds: Default::default(),
            run_speed: 2.4.into(),
            root_motion: false.into(),
            no_jump_states: Default::default(),
            state_machine: Default::default(),
            parameters: Default::default(),
            live: Default::default(),
        }
    }
}

impl Default for ClipSpeed {
    fn default() -> Self {
        let (clip, speed) = (String::new(), 1.5);
        Self { clip, speed }
    }
}

impl Default for AnimatorParameters {
    fn default() -> Self {
        let name = |name: &str| name.to_owned().into();
        Self {
            grounded: name("grounded"),
            moving: name("moving"),
            speed: name("speed"),
            vertical_speed: name("vertical_speed"),
            crouching: name("crouching"),
            landed: name("landed"),
            jump_start: name("jump_start"),
            running: name(""),
            sprinting: name(""),
            falling: name(""),
        }
    }
}

impl AnimatorParameters {
    /// Each name, and whether it is a weight rather than a rule.
    pub(crate) fn all(&self) -> [(&str, bool); 10] {
        [
            (&self.grounded, false),
            (&self.moving, false),
            (&self.speed, true),
            (&self.vertical_speed, true),
            (&self.crouching, false),
            (&self.landed, false),
            (&self.jump_start, false),
            (&self.running, false),
            (&self.sprinting, false),
            (&self.falling, false),
        ]
    }
}

impl CharacterAnimator {
    fn animate(
        &self,
        live: &mut Live,
        graph: &mut Graph,
        node: Handle<Node>,
        dt: f32,
    ) -> Option<()> {
        let mut reporter = live.reported.on(&graph[node]);
        let settings = engine::in_range(self, &mut reporter);
        let character = find_character(graph, node, &mut reporter)?;
        let (assigned, known) = (*self.state_machine, live.machine);
        let handle = checks::find_state_machine(graph, character, assigned, known, &mut reporter)?;
        live.machine = handle;
        let state_machine = graph.try_get_of_type::<StateMachine>(handle).ok()?;
        report_once(graph, node, self, &mut reporter);
        let movement = graph[character].try_get_script::<SlopeMovement>()?;

        let up = movement.up().unwrap_or_else(|| engine::up(graph));
        let (grounded, velocity) = (movement.is_grounded(), movement.relative_velocity());
        // Root motion must not be fed its own speed, or it would never start or never settle.
        let speed = match (*self.root_motion, grounded) {
            (true, _) => movement.wanted_velocity().norm(),
            (false, true) if movement.is_on_its_feet() => velocity.norm(),
            (false, _) => level(velocity, up).norm(),
        };
        let is_blending = machine::is_blending(state_machine.machine());
        let unheard = std::mem::replace(&mut live.was_blending, is_blending);
        let landed = |event: &MovementEvent| matches!(event, MovementEvent::Landed { .. });
        live.jump_start = movement.events().contains(&MovementEvent::Jumped)
            || live.jump_start && unheard && !grounded;
        live.landed = movement.events().iter().any(landed) || live.landed && unheard && grounded;
        live.running =
            speed > *settings.run_speed * if live.running { RUN_HYSTERESIS } else { 1.0 };
        let capsule = graph[character].try_get_script::<DynamicCapsule>();
        let is_stooped = capsule.is_some_and(DynamicCapsule::is_stooped);
        let names = &self.parameters;
        let values = [
            (&names.grounded, Parameter::Rule(grounded)),
            (
                &names.moving,
                Parameter::Rule(
                    speed > (movement.wanted_velocity().norm() / 4.0).clamp(MOVING, PRESSING),
                ),
            ),
            (&names.speed, Parameter::Weight(speed)),
            (&names.vertical_speed, Parameter::Weight(velocity.dot(&up))),
            (
                &names.crouching,
                Parameter::Rule(movement.is_crouching() || is_stooped),
            ),
            (&names.landed, Parameter::Rule(live.landed)),
            (&names.jump_start, Parameter::Rule(live.jump_start)),
            (&names.running, Parameter::Rule(live.running)),
            (
                &names.sprinting,
                Parameter::Rule(live.running && movement.is_sprinting()),
            ),
            (
                &names.falling,
                Parameter::Rule(!grounded && velocity.dot(&up) < 0.0),
            ),
        ];
        let is_active = movement.is_active();
        let vetoed = machine::is_in_any(state_machine.machine(), &self.no_jump_states);
        let had_root_motion = live.root_velocity.is_some();
        live.root_velocity = self.root_motion.then(|| {
            let measured = machine::root_velocity(graph, state_machine, live.past_dts[0]);
            measured.or(live.root_velocity).unwrap_or_default()
        });
        live.past_dts = [live.past_dts[1], dt];
        let player = state_machine.animation_player();

        let movement = graph[character].try_get_script_mut::<SlopeMovement>()?;
        movement.set_jump_vetoed_by_animation(vetoed);
        if *self.root_motion || had_root_motion {
            movement.set_root_motion(live.root_velocity);
        }
        // While game code has the body, it has the animation too.
        if !is_active {
            return None;
        }
        let machine = graph
            .try_get_mut_of_type::<StateMachine>(handle)
            .ok()?
            .machine_mut();
        let parameters = machine.get_value_mut_silent().parameters_mut();
        for (name, value) in values.into_iter().filter(|(name, _)| !name.is_empty()) {
            match parameters.get_mut(name) {
                Some(slot) if discriminant(slot) == discriminant(&value) => *slot = value,
                _ => {}
            }
        }
        let clips = graph
            .try_get_mut(player)
            .ok()?
            .animations_mut()
            .get_value_mut_silent();
        for made_for in self.clip_speeds.iter().filter(|entry| entry.speed > 0.0) {
            if let Some((_, clip)) = clips.find_by_name_mut(&made_for.clip) {
                let matched = (speed / made_for.speed).clamp(PLAYBACK_RANGE.0, PLAYBACK_RANGE.1);
                clip.set_speed(if *self.root_motion { 1.0 } else { matched });
            }
        }
        Some(())
    }
}

impl ScriptTrait for CharacterAnimator {
    fn on_start(&mut self, _: &mut ScriptContext) -> GameResult {
        self.live = Live::default();
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.live.late_update.request(ctx);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        if self.live.late_update.is_due(message) {
            let mut live = take(&mut self.live);
            self.animate(&mut live, &mut ctx.scene.graph, ctx.handle, ctx.dt);
            self.live = live;
        }
        Ok(())
    }
}
