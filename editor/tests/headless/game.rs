//! Loads the saved scene into a second engine and plays it, as the executor would.

use crate::common::{project::SCENE, Vec3};
use fyrox::{
    core::pool::Handle,
    engine::Engine,
    graph::SceneGraph,
    gui::message::KeyCode,
    scene::{animation::absm::AnimationBlendingStateMachine, graph::Graph, node::Node, Scene},
};
use surefoot::{
    checks, CharacterAnimator, DynamicCapsule, FitPreview, PlayerInput, PoseFit, SlopeMovement,
};
use surefoot_editor::Role;

const DT: f32 = 1.0 / 60.0;
/// The roles that a jump on the spot shows.
pub const FLIGHT: [Role; 4] = [Role::JumpStart, Role::Jump, Role::Fall, Role::Land];

pub struct Game {
    engine: Engine,
    scene: Handle<Scene>,
    pub body: Handle<Node>,
}

/// What happened over some ticks.
#[derive(Debug, Default)]
pub struct Seen {
    pub states: Vec<String>,
    pub travel: Vec3,
    pub rise: f32,
    /// The furthest that a point of the skin has moved about the body, in metres.
    pub swing: f32,
    /// The furthest that the skin's middle has moved from the body, horizontally, in metres.
    pub stray: f32,
}

impl Game {
    pub fn load(character: &str) -> Self {
        let mut engine = headless_engine::start(surefoot::register);
        let scene = headless_engine::load(&engine, SCENE);
        let body = crate::common::named(&scene.graph, character);
        let scene = headless_engine::play(&mut engine, scene);
        let mut game = Self {
            engine,
            scene,
            body,
        };
        game.run(1.0);
        game
    }

    pub fn graph(&mut self) -> &mut Graph {
        &mut self.engine.scenes[self.scene].graph
    }

    pub fn movement(&mut self) -> &mut SlopeMovement {
        let body = self.body;
        self.graph()[body].try_get_script_mut().unwrap()
    }

    pub fn animator(&mut self) -> &mut CharacterAnimator {
        let body = self.body;
        self.graph()[body].try_get_script_mut().unwrap()
    }

    /// The top of the skin, in metres.
    pub fn height(&mut self) -> f32 {
        let heights = self.fit().points.into_iter().map(|point| point.y);
        heights.fold(f32::MIN, f32::max)
    }

    pub fn key(&mut self, key: KeyCode, is_down: bool) {
        let body = self.body;
        let input = self.graph()[body].try_get_script_mut::<PlayerInput>();
        input.unwrap().set_key(key, is_down);
    }

    pub fn fit(&mut self) -> PoseFit {
        let body = self.body;
        let fit = FitPreview::default().fit(&DynamicCapsule::default(), self.graph(), body);
        fit.unwrap()
    }

    fn state(&mut self) -> Option<String> {
        let body = self.body;
        let mut nodes = self.graph().traverse_iter(body);
        let machine = nodes.find_map(|(_, node)| node.cast::<AnimationBlendingStateMachine>())?;
        let layer = &machine.machine().layers()[0];
        Some(
            layer
                .states()
                .try_borrow(layer.active_state())
                .ok()?
                .name
                .clone(),
        )
    }

    pub fn run(&mut self, seconds: f32) -> Seen {
        let (body, mut seen, mut fitter) = (self.body, Seen::default(), FitPreview::default());
        let mut look = |graph: &Graph| {
            let at = **graph[body].local_transform().position();
            let fit = fitter.fit(&DynamicCapsule::default(), graph, body);
            let points = fit.into_iter().flat_map(|fit| fit.points);
            (at, points.map(|point| point - at).collect::<Vec<_>>())
        };
        let middle = |points: &[Vec3]| points.iter().sum::<Vec3>() / points.len().max(1) as f32;
        let (start, pose) = look(self.graph());
        for _ in 0..(seconds / DT).round() as usize {
            headless_engine::step(&mut self.engine, DT);
            let state = self
                .state()
                .filter(|state| seen.states.last() != Some(state));
            seen.states.extend(state);
            let (at, points) = look(self.graph());
            seen.travel = at - start;
            seen.rise = seen.rise.max(seen.travel.y);
            seen.stray = seen
                .stray
                .max((middle(&points) - middle(&pose)).xz().norm());
            let swings = points.iter().zip(&pose).map(|(a, b)| (a - b).norm());
            seen.swing = swings.fold(seen.swing, f32::max);
        }
        seen
    }

    /// One tick, with nothing measured.
    pub fn step(&mut self) {
        headless_engine::step(&mut self.engine, DT);
    }

    pub fn assert_no_faults(&mut self) {
        let body = self.body;
        let faults = checks::check(self.graph(), body);
        assert!(faults.is_empty(), "{faults:?}");
    }

    /// Switches the script off in mid-run, as for a cutscene.
    pub fn assert_stops_upright_when_switched_off(&mut self) {
        self.key(KeyCode::KeyW, true);
        assert!(self.run(0.7).travel.z > 2.0);
        *self.movement().enabled = false;
        let (slide, body) = (self.run(6.0).travel, self.body);
        assert!(slide.norm() < 1.0, "it slid by {slide:?}");
        assert!(self.graph()[body].up_vector().y > 0.9999);
    }

    /// Crouches on the spot, creeps on, and stands up again.
    pub fn assert_crouches(&mut self) {
        let standing = self.height();
        self.key(KeyCode::KeyC, true);
        let sinking = self.run(1.0);
        assert_eq!(sinking.states.last().unwrap(), "crouch_idle");
        assert!(sinking.stray < 0.2, "it slides as it sinks: {sinking:?}");
        let crouching = self.height();
        assert!(
            crouching < 0.93 * standing,
            "from {standing} m to {crouching} m"
        );
        self.key(KeyCode::KeyW, true);
        self.run(0.5);
        let creeping = self.run(1.0);
        assert_eq!(creeping.states, ["crouch_walk"]);
        assert!(creeping.swing > 0.1 && creeping.stray < 0.3, "{creeping:?}");
        [KeyCode::KeyC, KeyCode::KeyW]
            .into_iter()
            .for_each(|key| self.key(key, false));
        self.run(1.0);
    }

    /// Stands, runs along +Z, stops, and jumps with a clip for each role of `flight`.
    pub fn assert_runs_and_jumps(&mut self, gait: &str, flight: &[Role]) {
        self.assert_no_faults();
        let standing = self.run(0.5);
        assert_eq!(standing.states, ["idle"]);
        assert!(standing.travel.norm() < 0.01, "{standing:?}");

        self.key(KeyCode::KeyW, true);
        self.run(0.7);
        let running = self.run(1.0);
        assert_eq!(running.states, [gait]);
        let speed = *self.movement().move_speed;
        assert!(
            running.stray < 0.3,
            "the model leaves its body: {running:?}"
        );
        assert!(
            (running.travel - Vec3::z() * speed).norm() < 0.1,
            "{running:?}"
        );
        let least = self.height().min(1.8) / 6.0;
        assert!(running.swing > least, "the limbs do not move: {running:?}");
        self.key(KeyCode::KeyW, false);
        self.run(0.7);

        self.key(KeyCode::Space, true);
        let jumping = self.run(3.0);
        self.key(KeyCode::Space, false);
        assert!((jumping.rise - 1.2).abs() < 0.05, "{jumping:?}");
        match flight.contains(&Role::Fall) {
            true => assert_eq!(jumping.states, ["idle", "fall", "idle"]),
            false => assert_eq!(jumping.states, ["idle"]),
        }
        let animator = self.animator();
        for (role, clip) in [
            (Role::JumpStart, &animator.take_off_clip),
            (Role::Jump, &animator.jump_clip),
            (Role::Land, &animator.landing_clip),
        ] {
            assert_eq!(flight.contains(&role), !clip.is_empty(), "{role:?}");
        }
        assert!(self.movement().is_grounded());
    }
}
