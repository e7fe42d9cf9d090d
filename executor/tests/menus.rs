//! The cursor and the keys around a menu, in a real window. `./run e2e` gives it a virtual display.

#![cfg(target_os = "linux")]

use fyrox::{
    core::{algebra::Vector3, pool::Handle, reflect::prelude::*, visitor::prelude::*},
    dpi::PhysicalSize,
    engine::{executor::Executor, GraphicsContextParams},
    event_loop::EventLoop,
    platform::x11::EventLoopBuilderExtX11,
    plugin::{error::GameResult, Plugin, PluginContext},
    scene::{
        base::BaseBuilder,
        camera::CameraBuilder,
        collider::{ColliderBuilder, ColliderShape},
        node::Node,
        rigidbody::{RigidBodyBuilder, RigidBodyType},
        Scene, SceneContainer,
    },
    window::WindowAttributes,
};
use std::{
    process::Command,
    sync::mpsc::{channel, Receiver, Sender},
    thread::{self, JoinHandle},
    time::Duration,
};
use surefoot::{FollowCamera, PlayerInput, SlopeMovement};

/// Pixels along the side of the window, which is in the screen's corner.
const SIZE: u32 = 200;

type Job = Box<dyn FnOnce(&mut PluginContext) + Send>;

/// Runs one of the test's jobs in each tick.
#[derive(Debug, Visit, Reflect)]
#[reflect(non_cloneable)]
struct Jobs {
    #[visit(skip)]
    #[reflect(hidden)]
    queue: Receiver<Job>,
}

impl Plugin for Jobs {
    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        if let Ok(job) = self.queue.try_recv() {
            job(context);
        }
        Ok(())
    }
}

struct Game {
    jobs: Sender<Job>,
    thread: JoinHandle<()>,
}

fn xdotool(line: &str) -> String {
    let output = Command::new("xdotool").args(line.split(' ')).output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

impl Game {
    fn start() -> Self {
        let (jobs, queue) = channel();
        let thread = thread::spawn(|| {
            let events = EventLoop::builder()
                .with_x11()
                .with_any_thread(true)
                .build();
            let window_attributes = WindowAttributes::default()
                .with_title("Menus")
                .with_inner_size(PhysicalSize::new(SIZE, SIZE));
            let graphics = GraphicsContextParams {
                window_attributes,
                ..Default::default()
            };
            let mut executor = Executor::from_params(Some(events.unwrap()), graphics);
            executor.add_plugin(surefoot::SurefootPlugin);
            executor.add_plugin(Jobs { queue });
            executor.run();
        });
        let game = Self { jobs, thread };
        game.wait();
        game.input("search --name Menus windowfocus --sync");
        game
    }

    /// The graphics driver crashes if the process exits while the game still draws.
    fn quit(self) {
        let exit: Job = Box::new(|context| context.loop_controller.exit());
        self.jobs.send(exit).unwrap();
        self.thread.join().unwrap();
    }

    fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut SceneContainer) -> T + Send + 'static,
    ) -> T {
        let (sender, answer) = channel();
        let job: Job = Box::new(move |context| drop(sender.send(job(context.scenes))));
        self.jobs.send(job).unwrap();
        answer.recv_timeout(Duration::from_secs(240)).unwrap()
    }

    /// Half a second of the game, or more.
    fn wait(&self) {
        (0..30).for_each(|_| self.ask(|_| ()));
    }

    fn change(&self, change: impl FnOnce(&mut SceneContainer) + Send + 'static) {
        self.ask(change);
        self.wait();
    }

    fn input(&self, line: &str) {
        xdotool(line);
        self.wait();
    }

    fn click(&self) {
        self.input("mousemove 50 50 click 1");
    }

    /// Whether the pointer is kept from leaving the window.
    fn holds_cursor(&self) -> bool {
        let place = xdotool("mousemove 400 400 getmouselocation");
        assert!(place.starts_with("x:"), "{place}");
        !place.starts_with("x:400 ")
    }
}

/// The scene, its character and its camera.
fn add_scene(scenes: &mut SceneContainer) -> (Handle<Scene>, Handle<Node>, Handle<Node>) {
    let mut scene = Scene::new();
    let graph = &mut scene.graph;
    let mut solid = |shape| {
        let collider = ColliderBuilder::new(BaseBuilder::new()).with_shape(shape);
        BaseBuilder::new().with_child(collider.build(graph))
    };
    let floor = solid(ColliderShape::cuboid(500.0, 0.1, 500.0));
    let player = solid(ColliderShape::capsule(
        Vector3::y() * 0.41,
        Vector3::y() * 1.6,
        0.3,
    ));
    RigidBodyBuilder::new(floor)
        .with_body_type(RigidBodyType::Static)
        .build(graph);
    let camera = BaseBuilder::new().with_script(FollowCamera::default());
    let camera = CameraBuilder::new(camera).build(graph);
    let player = player
        .with_child(camera)
        .with_script(SlopeMovement::default())
        .with_script(PlayerInput::default());
    let player = RigidBodyBuilder::new(player).build(graph);
    (scenes.add(scene), player.to_base(), camera.to_base())
}

#[test]
fn a_menu_gets_the_cursor_and_no_key_sticks() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("menus");
    std::fs::create_dir_all(folder.join("data")).unwrap();
    std::env::set_current_dir(folder).unwrap();
    let game = Game::start();
    let (scene, player, camera) = game.ask(add_scene);
    game.wait();
    assert!(game.holds_cursor());
    game.input("key Escape");
    assert!(!game.holds_cursor());
    game.click();
    assert!(game.holds_cursor());

    let yaw = || {
        game.ask(move |scenes| {
            let script = scenes[scene].graph[camera].try_get_script::<FollowCamera>();
            script.unwrap().yaw()
        })
    };
    game.wait();
    let start = yaw();
    game.input("mousemove_relative 100 0");
    let per_pixel = (start - yaw()).rem_euclid(360.0) / 100.0;
    let sensitivity = *FollowCamera::default().sensitivity;
    assert!((per_pixel - sensitivity).abs() < 0.001, "{per_pixel}°");

    let switches: [fn(&mut Scene, Handle<Node>, bool); 4] = [
        |scene, _, is_on| *scene.enabled = is_on,
        |scene, camera, is_on| _ = scene.graph[camera].set_enabled(is_on),
        |scene, camera, is_on| _ = scene.graph[camera].as_camera_mut().set_enabled(is_on),
        |scene, camera, is_on| {
            let script = scene.graph[camera].try_get_script_mut::<FollowCamera>();
            *script.unwrap().capture_cursor = is_on;
        },
    ];
    for (index, switch) in switches.into_iter().enumerate() {
        game.change(move |scenes| switch(&mut scenes[scene], camera, false));
        assert!(!game.holds_cursor(), "with switch {index} off");
        game.click();
        assert!(
            !game.holds_cursor(),
            "after a click, with switch {index} off"
        );
        game.change(move |scenes| switch(&mut scenes[scene], camera, true));
        assert!(game.holds_cursor(), "with switch {index} on again");
    }

    let travel = || {
        let place = || game.ask(move |scenes| scenes[scene].graph[player].global_position());
        let start = place();
        game.wait();
        (place() - start).norm()
    };
    game.input("keydown w");
    for is_let_go in [false, true] {
        assert!(travel() > 1.0);
        game.change(move |scenes| *scenes[scene].enabled = false);
        if is_let_go {
            game.input("keyup w");
        }
        game.change(move |scenes| *scenes[scene].enabled = true);
    }
    assert!(travel() < 0.001);

    assert!(game.holds_cursor());
    game.change(move |scenes| scenes.remove(scene));
    assert!(!game.holds_cursor());
    game.quit();
}
