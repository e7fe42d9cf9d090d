//! Takes a character through the exercises, and records its skin.

use super::exercise::{level, Exercise};
use crate::scene::{
    nodes::{self, all, Vec3},
    skin::{span, Skin},
};
use fyrox::{
    asset::{io::FsResourceIo, manager::ResourceManager},
    core::{algebra::UnitQuaternion, pool::Handle, task::TaskPool},
    engine::{ApplicationLoopController, Engine, EngineInitParams},
    graph::SceneGraph,
    scene::{
        animation::{absm::AnimationBlendingStateMachine as StateMachine, AnimationPlayer},
        camera::Camera,
        graph::Graph,
        node::Node,
        sound::Sound,
        Scene,
    },
};
use std::{
    cell::Cell,
    sync::{Arc, LazyLock},
};
use surefoot::{
    editor::{self, HumanoidRig, LegChain},
    CharacterAnimator, DynamicCapsule, FootPlacement, PlayerInput, SlopeMovement, Traversal,
};

/// Seconds.
pub const DT: f32 = 1.0 / 60.0;
/// Seconds for a gait to take over, and for which it is then watched: two slow steps.
const SETTLE: f32 = 0.6;
const WATCH: f32 = 1.5;
/// Seconds for which a pose is watched.
const GLANCE: f32 = 0.4;
/// Seconds after which a jump or a mantle is given up, and for which a landing is watched.
const PATIENCE: f32 = 3.0;
const RECOVERY: f32 = 0.9;
/// Seconds after a touchdown by which the pose in the air has been blended out.
pub const BLEND: f32 = 0.17;
/// Metres: a drop that ends in a hard landing.
const DROP: f32 = 4.0;
/// The speed of a walk that has no clip to go by, as a share of the usual speed.
const WALK_SHARE: f32 = 0.35;
/// Vertices that are followed in every tick, besides the soles.
const SAMPLES: usize = 400;
/// Ticks between two looks at the whole skin, and between two frames of a contact sheet.
const LOOK_EVERY: usize = 12;
const FRAME_EVERY: usize = 2;

/// What was drawn in one tick, in world space.
pub struct Tick {
    pub body: Vec3,
    pub is_grounded: bool,
    pub soles: Vec<Vec3>,
    pub samples: Vec<Vec3>,
    /// Every vertex, in some ticks.
    pub skin: Option<Vec<Vec3>>,
}

pub struct Recording {
    pub exercise: Exercise,
    /// The clip that it shows most.
    pub clip: String,
    pub ticks: Vec<Tick>,
}

pub struct Course {
    engine: Engine,
    scene: Handle<Scene>,
    body: Handle<Node>,
    pub skin: Skin,
    soles: Skin,
    pub samples: Skin,
    /// The whole skin as it stands, from the body's origin, looking along +Z.
    pub standing: Vec<Vec3>,
    /// A model that only hops or hovers has no steps to count, and no soles to plant.
    pub has_legs: bool,
    is_humanoid: bool,
    /// In metres.
    pub height: f32,
    /// Metres from the floor up to the body's origin.
    clearance: f32,
    walk_share: f32,
}

/// Input would fight the course's commands, and the game's own scripts must not run in the editor.
fn keep_only_motion(node: &mut Node) {
    for index in (0..node.script_count()).rev() {
        let is_kept = node.script(index).is_some_and(|script| {
            script.cast::<SlopeMovement>().is_some()
                || script.cast::<DynamicCapsule>().is_some()
                || script.cast::<FootPlacement>().is_some()
                || script.cast::<CharacterAnimator>().is_some()
                || script.cast::<Traversal>().is_some()
        });
        if !is_kept {
            node.remove_script(index);
        }
    }
}

pub fn headless_engine() -> Option<Engine> {
    static TASKS: LazyLock<Arc<TaskPool>> = LazyLock::new(|| Arc::new(TaskPool::new()));
    let parameters = EngineInitParams {
        graphics_context_params: Default::default(),
        serialization_context: Default::default(),
        widget_constructors: Default::default(),
        dyn_type_constructors: Default::default(),
        resource_manager: ResourceManager::new(Arc::new(FsResourceIo), TASKS.clone()),
        task_pool: TASKS.clone(),
    };
    Engine::new(parameters).ok()
}

impl Course {
    pub fn new(original: &Graph, character: Handle<Node>) -> Option<Self> {
        let node = original.try_get_node(character).ok()?;
        node.try_get_script::<SlopeMovement>()?;
        let walk_share = node.try_get_script::<PlayerInput>();
        let mut scene = level();
        let (body, _) = original.copy_node(
            character,
            &mut scene.graph,
            false,
            &mut |_, node| node.cast::<Camera>().is_none() && node.cast::<Sound>().is_none(),
            &mut |_, node| keep_only_motion(node),
            &mut |_, _, _| {},
        );
        let graph = &mut scene.graph;
        let clearance = nodes::capsule(graph, body).map(|(_, collider, shape)| {
            shape.radius - collider.local_transform().position().y - shape.begin.y.min(shape.end.y)
        })?;
        graph[body].set_enabled(true);
        graph[body]
            .local_transform_mut()
            .set_position(Vec3::y() * clearance)
            .set_rotation(UnitQuaternion::identity());
        let skin = Skin::of(graph, body);
        let mut engine = headless_engine()?;
        let scene = engine.scenes.add(scene);
        engine.register_scripted_scene(scene);
        let mut course = Self {
            engine,
            scene,
            body,
            samples: skin.sample(SAMPLES),
            soles: Skin::default(),
            skin,
            standing: Vec::new(),
            has_legs: false,
            is_humanoid: false,
            height: 0.0,
            clearance,
            walk_share: walk_share.map_or(WALK_SHARE, |input| *input.walk_share),
        };
        course.reset(Vec3::zeros());
        course.wait(SETTLE);
        course.note_stance();
        course.height.is_normal().then_some(course)
    }

    fn note_stance(&mut self) {
        let graph = self.graph();
        let (points, origin) = (self.skin.posed(graph), graph[self.body].global_position());
        let (low, high) = span(&points, Vec3::y());
        self.clearance = origin.y;
        let model = editor::model(self.graph(), self.body).unwrap_or(self.body);
        let legs = LegChain::all(self.graph(), model);
        self.is_humanoid = HumanoidRig::of(self.graph(), model).is_ok();
        self.has_legs = !legs.is_empty() || self.is_humanoid;
        self.soles = self.skin.soles(self.graph(), Vec3::y(), &legs);
        self.height = high - low;
        self.standing = points.iter().map(|point| point - origin).collect();
    }

    fn graph(&self) -> &Graph {
        &self.engine.scenes[self.scene].graph
    }

    fn steer(&mut self, command: impl FnOnce(&mut SlopeMovement)) {
        let body = &mut self.engine.scenes[self.scene].graph[self.body];
        if let Some(movement) = body.try_get_script_mut() {
            command(movement);
        }
    }

    fn asks(&self, question: impl FnOnce(&SlopeMovement) -> bool) -> bool {
        self.graph()[self.body]
            .try_get_script()
            .is_some_and(question)
    }

    fn step(&mut self) {
        let running = &Cell::new(true);
        let controller = ApplicationLoopController::Headless { running };
        self.engine
            .update(DT, controller, &mut 0.0, Default::default());
    }

    fn wait(&mut self, seconds: f32) {
        (0..(seconds / DT).round() as usize).for_each(|_| self.step());
    }

    /// Stands it over a point, looking along +Z.
    fn reset(&mut self, floor: Vec3) {
        let position = floor + Vec3::y() * self.clearance;
        self.steer(|movement| {
            movement.leave_mode();
            movement.teleport(position);
            movement.turn_to(Vec3::z());
            movement.set_move_direction(Vec3::zeros());
            movement.set_facing_direction(None);
            movement.set_sprinting(false);
            movement.set_crouching(false);
            movement.release_jump();
        });
    }

    fn machine(&self) -> Option<&StateMachine> {
        Some(all(self.graph(), self.body).next()?.1)
    }

    pub fn is_animated(&self) -> bool {
        self.machine().is_some()
    }

    /// The clip of the state that the machine is in.
    fn state_clip(&self) -> Option<String> {
        let machine = self.machine()?;
        let layer = machine.machine().layers().first()?;
        layer.states().try_borrow(layer.active_state()).ok()?;
        let clip = layer.animations_of_state(layer.active_state()).next()?;
        let player: &AnimationPlayer = self.graph().try_get(machine.animation_player()).ok()?;
        Some(player.animations().try_get(clip).ok()?.name().to_owned())
    }

    /// The clip that the animator lays over the state's `clip` in this exercise, if any.
    fn overlay_clip(&self, exercise: Exercise, clip: &str) -> Option<String> {
        let animator = self.graph()[self.body].try_get_script::<CharacterAnimator>()?;
        let name = match exercise {
            Exercise::Strafe(degrees) => {
                let gap = |angle: f32| {
                    ((angle - f32::from(degrees) + 180.0).rem_euclid(360.0) - 180.0).abs()
                };
                let entries = animator.directional_clips.iter();
                let of_gait = entries.filter(|entry| entry.gait == clip);
                of_gait
                    .min_by(|a, b| gap(a.angle).total_cmp(&gap(b.angle)))?
                    .clip
                    .as_str()
            }
            Exercise::Drop if !animator.hard_landing_clip.is_empty() => {
                animator.hard_landing_clip.as_str()
            }
            // What is measured of a jump is its landing.
            Exercise::Jump | Exercise::Drop => animator.landing_clip.as_str(),
            Exercise::Mantle if animator.move_clips.mantle.is_empty() && self.is_humanoid => {
                "Built-in: mantle"
            }
            Exercise::Mantle => animator.move_clips.mantle.as_str(),
            _ => return None,
        };
        (!name.is_empty()).then(|| name.to_string())
    }

    fn can_do(&self, exercise: Exercise) -> bool {
        let body = &self.graph()[self.body];
        let animator = body.try_get_script::<CharacterAnimator>();
        let has_state = |name: &str| {
            let layer = self.machine().and_then(|m| m.machine().layers().first());
            layer.is_some_and(|layer| layer.find_state_by_name_ref(name).is_some())
        };
        match exercise {
            Exercise::Strafe(_) => animator.is_some_and(|a| !a.directional_clips.is_empty()),
            Exercise::Crouch => has_state("crouch_idle"),
            Exercise::CrouchWalk => has_state("crouch_walk"),
            Exercise::Mantle => body.has_script::<Traversal>(),
            _ => true,
        }
    }

    /// Gives the commands, and waits until there is something to see.
    fn begin(&mut self, exercise: Exercise) {
        let (start, walk_share) = (exercise.start(), self.walk_share);
        let lift = match exercise {
            Exercise::Drop => DROP,
            // A capsule's round end meets a slope over the point under it.
            Exercise::Slope => 0.1 * self.height,
            _ => 0.0,
        };
        self.reset(start + Vec3::y() * lift);
        self.steer(|movement| {
            movement.set_sprinting(exercise == Exercise::Sprint);
            movement.set_crouching(matches!(exercise, Exercise::Crouch | Exercise::CrouchWalk));
            match exercise {
                Exercise::Walk => movement.set_move_direction(Vec3::z() * walk_share),
                Exercise::Strafe(degrees) => {
                    let turn = UnitQuaternion::new(Vec3::y() * -f32::from(degrees).to_radians());
                    movement.set_move_direction(turn * Vec3::z());
                    movement.set_facing_direction(Some(Vec3::z()));
                }
                _ if exercise.is_gait() => movement.set_move_direction(Vec3::z()),
                _ => {}
            }
        });
        self.wait(match exercise {
            Exercise::Stand => 0.0,
            Exercise::Slope => 3.0 * SETTLE,
            _ => SETTLE,
        });
        self.steer(|movement| match exercise {
            Exercise::Jump => movement.jump(),
            Exercise::Mantle => {
                movement.set_move_direction(Vec3::z());
                movement.jump();
            }
            _ => {}
        });
    }

    /// `None` if the character has nothing to do it with. With `is_for_sheet`, more ticks have the whole skin.
    pub fn run(&mut self, exercise: Exercise, is_for_sheet: bool) -> Option<Recording> {
        if !self.can_do(exercise) {
            return None;
        }
        self.begin(exercise);
        let (mut ticks, mut clip) = (Vec::<Tick>::new(), None);
        let mut end = match exercise {
            Exercise::Jump | Exercise::Drop | Exercise::Mantle => PATIENCE,
            _ if exercise.is_gait() => WATCH,
            _ => GLANCE,
        };
        let mut named_at = 0.0;
        let look_every = if is_for_sheet {
            FRAME_EVERY
        } else {
            LOOK_EVERY
        };
        while (ticks.len() as f32) * DT < end {
            self.step();
            let (graph, now) = (self.graph(), ticks.len() as f32 * DT);
            let is_grounded = self.asks(SlopeMovement::is_on_its_feet);
            if is_grounded && ticks.last().is_some_and(|tick| !tick.is_grounded) {
                let is_on_top = exercise == Exercise::Mantle;
                end = now + if is_on_top { 0.0 } else { RECOVERY };
                named_at = now + BLEND;
            }
            if now <= named_at {
                clip = self.state_clip().or(clip);
            }
            let is_looked_at = ticks.len().is_multiple_of(look_every);
            ticks.push(Tick {
                body: graph[self.body].global_position(),
                is_grounded,
                soles: self.soles.posed(graph),
                samples: self.samples.posed(graph),
                skin: is_looked_at.then(|| self.skin.posed(graph)),
            });
        }
        let clip = clip.unwrap_or_default();
        Some(Recording {
            exercise,
            clip: self.overlay_clip(exercise, &clip).unwrap_or(clip),
            ticks,
        })
    }

    /// The name of the bone that a vertex follows most.
    pub fn bone_name(&self, skin: &Skin, vertex: usize) -> String {
        let bone = self.graph().try_get_node(skin.bone_of(vertex));
        bone.map_or(String::new(), |bone| bone.name_owned())
    }
}
