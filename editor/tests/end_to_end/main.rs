//! The editor and the executor in real windows, worked with a real pointer and keyboard.
//!
//! The editor runs in this process, so that the test can ask where a widget is and what has been
//! logged. Every change is made through the X server. The executor is the one that Play starts, and
//! is known only by its pixels and its files.

#![cfg(target_os = "linux")]

#[path = "../common/mod.rs"]
mod common;
mod display;
mod plain;

use common::{
    chase,
    download::mixamo,
    graph, named,
    project::{block, Project, SCENE},
    remote::{until_true, Remote},
    user::{Hand, Point, User},
    v,
};
use display::{focus, input, window, Area, Display, Mouse};
use fyrox::{
    core::color::Color, event_loop::EventLoop, platform::x11::EventLoopBuilderExtX11,
    scene::graph::Graph,
};
use fyroxed_base::{settings::Settings, Mode};
use std::{fs, path::Path, process::Command, sync::atomic::Ordering, time::Instant};
use surefoot::preset::Preset;

const EDITOR: &str = "^FyroxEd";
const GAME: &str = "^Surefoot$";
/// The editor's view of the scene.
const VIEW: Area = [330, 100, 600, 430];
/// The middle of the Make Character dialog's picture.
const PICTURE: Area = [270, 150, 140, 290];
/// In the game, the ground just behind the character's feet.
const UNDERFOOT: Area = [600, 590, 80, 12];
/// In the game, the character's back, and its shins while it stands.
const TRUNK: Area = [610, 370, 60, 70];
const SHINS: Area = [600, 535, 80, 35];

/// The top of the tuning panel, and two of its buttons.
const PANEL: Area = [920, 0, 360, 150];
const HEAVY_BUTTON: [f32; 2] = [1140.0, 50.0];
const SAVE_BUTTON: [f32; 2] = [1228.0, 80.0];

/// Ahead of the start is a blue floor, then a red ledge too tall to step onto, then a wall.
fn level(graph: &mut Graph) {
    let (blue, red) = (Color::opaque(20, 40, 230), Color::opaque(230, 20, 20));
    block(graph, "Blue", v(0.0, 0.0, 5.0), v(30.0, 0.04, 6.0), blue);
    block(graph, "Ledge", v(0.0, 0.35, 12.0), v(30.0, 0.7, 8.0), red);
    let grey = Color::opaque(90, 90, 90);
    block(graph, "Wall", v(0.0, 3.0, 16.0), v(30.0, 6.0, 1.0), grey);
}

/// Builds the executor, and makes Play start it: the scratch project has no manifest for cargo.
fn play_with_built_executor() -> impl FnOnce(&mut Settings) {
    let built = Command::new(env!("CARGO"))
        .args(["build", "--package", "executor"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .status();
    assert!(built.unwrap().success());
    |settings| {
        let executor = Path::new(env!("CARGO_BIN_EXE_editor")).with_file_name("executor");
        let build = &mut settings.build;
        let profile = &mut build.profiles[build.selected_profile];
        profile.run_command.command = executor.to_str().unwrap().into();
        profile.run_command.args.clear();
        profile.run_command.skip_passthrough_marker = true;
        profile.build_commands.truncate(1);
        // The editor never closes its modal dialog for a build that ends in the frame it starts in.
        profile.build_commands[0].command = "sleep".into();
        profile.build_commands[0].args = vec!["2".into()];
    }
}

/// The fields drop in order: the editor closes before its display does.
struct Session {
    user: User<Mouse>,
    display: Display,
    _project: Project,
}

impl Drop for Session {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let screen = std::env::current_dir().unwrap().join("failure.ppm");
            self.display.save(&screen);
            eprintln!("The screen is in {}", screen.display());
        }
        // The editor sleeps while another window has the focus.
        if let Some(editor) = window(EDITOR) {
            display::xdotool(&["windowfocus", &editor]);
        }
    }
}

impl Session {
    fn start() -> Self {
        let _project = Project::new(
            "end_to_end",
            &mixamo("end_to_end"),
            level,
            play_with_built_executor(),
        );
        chase::write_files();
        let display = Display::start(&std::env::current_dir().unwrap());
        let editor = Remote::start(|mut editor| {
            plain::simplify(&mut editor);
            let events = EventLoop::builder()
                .with_x11()
                .with_any_thread(true)
                .build();
            editor.run(events.unwrap())
        });
        let (hand, clicks) = (Mouse, 0);
        let user = User {
            editor,
            hand,
            clicks,
        };
        let session = Self {
            user,
            display,
            _project,
        };
        focus(EDITOR);
        session.user.editor.wait_for_scene();
        session
    }

    /// The editor looks at Ctrl a frame after it hears the key.
    fn press_with_ctrl(&self, key: &str) {
        input(&["keydown", "ctrl", "key", key]);
        self.user.hand.settle(&self.user.editor);
        input(&["keyup", "ctrl"]);
    }

    fn wait_for_log(&mut self, text: &str) {
        until_true(text, || self.user.editor.has_logged(text));
    }

    fn wait_for_pixels(&self, what: &str, area: Area, least: usize, is: fn([u8; 3]) -> bool) {
        until_true(what, || self.display.count(area, is) >= least);
    }

    fn stands_on(&self, color: fn([u8; 3]) -> bool) -> bool {
        self.display.count(UNDERFOOT, color) > UNDERFOOT[2] * UNDERFOOT[3] / 2
    }

    fn settings(&self) -> Preset {
        self.user.editor.ask(|editor| {
            let graph = graph(editor);
            Preset::from_node(&graph[named(graph, "Player")])
        })
    }
}

fn is_blue([r, g, b]: [u8; 3]) -> bool {
    b / 2 > r && b / 3 * 2 > g
}

fn is_red([r, g, b]: [u8; 3]) -> bool {
    r / 2 > g && r / 2 > b
}

fn is_orange([r, g, b]: [u8; 3]) -> bool {
    r > g && g > r / 2 && g / 4 * 3 > b
}

fn is_green([r, g, b]: [u8; 3]) -> bool {
    g.saturating_sub(40) > r.max(b)
}

fn is_panel(pixel: [u8; 3]) -> bool {
    pixel == [38, 41, 48]
}

fn is_drop(pixel: [u8; 3]) -> bool {
    pixel == [255, 70, 50]
}

fn is_capsule(pixel: [u8; 3]) -> bool {
    pixel == [0, 220, 255]
}

/// The model in the dialog's picture stands, and crouches while the pointer is on that row.
fn look_at_clips(session: &Session) {
    let height = || {
        let pixels = session.display.pixels(PICTURE);
        let rows = pixels.chunks(PICTURE[2]);
        rows.filter(|row| row.iter().copied().any(is_orange))
            .count()
    };
    session.user.point_at(session.user.locate("Cancel"));
    until_true("the idle", || height() > 180);
    session.user.point_at(session.user.locate("Crouch"));
    until_true("the crouch", || (80..160).contains(&height()));
}

fn make_a_player(session: &mut Session) {
    session.user.drag_into_scene("Hero.glb");
    assert_eq!(session.display.count(VIEW, is_capsule), 0);
    session.user.click("Utils");
    session.user.click("Make Character...");
    session.user.read("7 clip files fit the model");
    look_at_clips(session);
    session.user.click("Make player");
    session.wait_for_log("Surefoot: made \"Player\"");
    session.user.read("Set-up checks: all pass");
    session.wait_for_pixels("the capsule's outline", VIEW, 100, is_capsule);

    assert!(session.display.count(VIEW, is_green) < 5_000);
    session.user.click("Mark walkable ground");
    session.wait_for_pixels("the floor's marks", VIEW, 50_000, is_green);
    session.user.click("Mark walkable ground");

    session.press_with_ctrl("s");
    session.wait_for_log("scene.rgs was successfully saved");
    assert!(fs::read_to_string(SCENE).unwrap().contains("MaxSlopeAngle"));
}

fn run_and_jump(session: &Session) {
    focus(GAME);
    session.wait_for_pixels("the game's first frame", [0, 0, 1280, 720], 50_000, is_blue);
    assert!(!session.stands_on(is_blue) && !session.stands_on(is_red));
    input(&["keydown", "w"]);
    until_true("the blue floor", || session.stands_on(is_blue));
    until_true("the ledge", || {
        input(&["keydown", "space", "sleep", "1", "keyup", "space"]);
        session.stands_on(is_red)
    });
    // Along the ledge. Clips that travel would take the model out of the picture's middle, and back.
    input(&["keyup", "w", "keydown", "d"]);
    for _ in 0..5 {
        assert!(
            session.display.count(TRUNK, is_orange) > 300,
            "the model has left its body"
        );
        input(&["sleep", "0.2"]);
    }
    input(&["keyup", "d"]);
}

/// The camera goes down with the head, so the character fills less of the picture from there on.
fn crouch(session: &Session) {
    let feet_are_low = || session.display.count(SHINS, is_orange) > 100;
    until_true("the stop", feet_are_low);
    input(&["keydown", "c"]);
    until_true("the crouch", || !feet_are_low());
    input(&["keyup", "c"]);
}

/// Returns the preset that the panel has saved.
fn tune(session: &mut Session) -> Preset {
    let click = |[x, y]: [f32; 2]| {
        display::move_pointer(x, y);
        input(&["click", "1"]);
    };
    assert!(session.display.count(PANEL, is_panel) < 10_000);
    input(&["key", "F1"]);
    session.wait_for_pixels("the tuning panel", PANEL, 10_000, is_panel);
    click(HEAVY_BUTTON);
    click(SAVE_BUTTON);
    session.wait_for_log("Tuning panel saved the preset");
    Preset::load("data/presets/tuned.ron").unwrap()
}

fn stop(session: &mut Session, play_button: Point) {
    focus(EDITOR);
    input(&["windowraise", &window(EDITOR).unwrap()]);
    let reads_output = session.user.editor.ask(|editor| match &editor.mode {
        Mode::Play { active, .. } => active.clone(),
        _ => panic!("the game is not running"),
    });
    // Stop has no label. It is the second button after Play.
    session.user.click_at(play_button + Point::x() * 56.0);
    until_true("the game to close", || window(GAME).is_none());
    // After Stop, the editor leaves the two threads that read the game's output spinning.
    reads_output.store(false, Ordering::SeqCst);
}

fn apply_in_editor(session: &mut Session, tuned: Preset) {
    let before = session.settings();
    assert_ne!(before, tuned);
    session.user.click("Apply preset...");
    session.user.click_file("tuned.ron");
    session.user.click("Open");
    session.wait_for_log("Surefoot: applied tuned.ron");
    assert_eq!(session.settings(), tuned);
    session.press_with_ctrl("z");
    until_true("the undo", || session.settings() == before);
}

/// Returns the clicks that it has taken, with the save and Play.
fn set_up_a_chase(session: &mut Session) -> usize {
    chase::open_empty_scene(&session.user);
    let before = session.user.clicks;
    chase::build(&mut session.user);
    session.wait_for_pixels("the links off the tower", VIEW, 100, is_drop);
    session.press_with_ctrl("s");
    session.user.clicks += 1;
    session.wait_for_log("chase.rgs was successfully saved");
    let play_button = session.user.locate("Play");
    session.user.click_at(play_button);
    let clicks = session.user.clicks - before;
    focus(GAME);
    session.wait_for_pixels("the player in the game", TRUNK, 300, is_orange);
    stop(session, play_button);
    clicks
}

/// A process can open only one editor window, so one test does both of the tutorials.
#[test]
fn a_download_becomes_a_player_that_is_played_and_tuned_and_a_level_gets_an_enemy() {
    let start = Instant::now();
    let done = |step| println!("{:4} s  {step}", start.elapsed().as_secs());
    let mut session = Session::start();
    done("opened the editor");
    make_a_player(&mut session);
    done("made a player");
    let play_button = session.user.locate("Play");
    session.user.click_at(play_button);
    run_and_jump(&session);
    crouch(&session);
    done("ran, jumped and crouched");
    let tuned = tune(&mut session);
    stop(&mut session, play_button);
    done("saved a preset in the game");
    apply_in_editor(&mut session, tuned);
    done("applied it in the editor");
    let clicks = set_up_a_chase(&mut session);
    println!("        a level and a chase took {clicks} clicks");
    assert!(clicks <= 20);
    chase::assert_enemy_climbs_to_player();
    done("the enemy has chased the player up the ladder");
    assert_eq!(session.user.editor.complaints("Surefoot"), [""; 0]);
    assert_eq!(session.user.editor.complaints("\"Player\""), [""; 0]);
}
