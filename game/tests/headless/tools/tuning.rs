//! The tuning panel, worked with a cursor and keys.

use crate::lab::*;
use fyrox::{
    core::algebra::Vector2,
    engine::{input::InputState, ApplicationLoopController},
    gui::{
        inspector::Inspector,
        message::{ButtonState, KeyCode, KeyboardModifiers, MouseButton, OsEvent},
        text::Text,
        text_box::TextBox,
        UiNode, UserInterface,
    },
    plugin::{Plugin, PluginContext},
};
use std::{cell::Cell, fs};
use surefoot::{preset::Preset, tuning::TuningPanel};

struct Game {
    lab: Lab,
    panel: TuningPanel,
    folder: tempfile::TempDir,
}

impl Game {
    fn with_panel_open() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let panel = TuningPanel::default().with_folder(folder.path());
        let lab = Lab::with_player();
        let mut game = Self { lab, panel, folder };
        game.press_f1();
        game
    }

    /// A headless engine runs no plugins, so this does.
    fn tick_with(&mut self, input_state: &InputState) {
        let (engine, running) = (&mut self.lab.engine, &Cell::new(true));
        let mut context = PluginContext {
            scenes: &mut engine.scenes,
            resource_manager: &engine.resource_manager,
            user_interfaces: &mut engine.user_interfaces,
            graphics_context: &mut engine.graphics_context,
            dt: 1.0 / 60.0,
            lag: &mut 0.0,
            serialization_context: &engine.serialization_context,
            widget_constructors: &engine.widget_constructors,
            dyn_type_constructors: &engine.dyn_type_constructors,
            performance_statistics: &Default::default(),
            elapsed_time: 0.0,
            script_processor: &engine.script_processor,
            loop_controller: ApplicationLoopController::Headless { running },
            task_pool: &mut engine.task_pool,
            input_state,
        };
        self.panel.update(&mut context).unwrap();
        for ui in engine.user_interfaces.iter_mut() {
            assert_eq!(ui.poll_message(), None, "the game's plugins would get it");
        }
        self.lab.run_unchecked(1);
    }

    fn tick(&mut self) {
        self.tick_with(&InputState::default());
    }

    fn press_f1(&mut self) {
        let mut input = InputState::default();
        let f1 = fyrox::keyboard::KeyCode::F1;
        input.keyboard.pressed_keys.insert(f1.into());
        self.tick_with(&input);
        self.tick();
    }

    fn ui(&self) -> &UserInterface {
        self.lab.engine.user_interfaces.iter().last().unwrap()
    }

    fn send(&mut self, event: OsEvent) {
        let interfaces = self.lab.engine.user_interfaces.iter_mut();
        interfaces.last().unwrap().process_os_event(&event);
        self.tick();
    }

    /// A button by its label, or a setting's editor by its path.
    fn widget(&self, name: &str) -> Handle<UiNode> {
        let inspectors = self
            .ui()
            .nodes()
            .iter()
            .filter_map(|n| n.cast::<Inspector>());
        let mut entries = inspectors.flat_map(|inspector| &inspector.context.entries);
        match entries.find(|entry| entry.property_path == name) {
            Some(entry) => entry.property_editor,
            None => self.ui().find_by_name_from_root(name).expect(name).0,
        }
    }

    fn click(&mut self, name: &str) {
        let bounds = self.ui().node(self.widget(name)).screen_bounds();
        self.click_at(bounds.position + Vector2::new(8.0, bounds.size.y / 2.0));
    }

    fn click_at(&mut self, position: Vector2<f32>) {
        self.send(OsEvent::CursorMoved { position });
        for state in [ButtonState::Pressed, ButtonState::Released] {
            let button = MouseButton::Left;
            self.send(OsEvent::MouseInput { button, state });
        }
    }

    /// To the interface and the player alike, as the executor sends it.
    fn key(&mut self, button: KeyCode, text: &str) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            let input = self.lab.script::<PlayerInput>(self.lab.body);
            input.set_key(button, state == ButtonState::Pressed);
            let text = text.into();
            self.send(OsEvent::KeyboardInput {
                button,
                state,
                text,
            });
        }
    }

    fn type_in(&mut self, name: &str, text: &str) {
        self.click(name);
        self.key(KeyCode::Unknown, text);
    }

    fn enter(&mut self, name: &str, text: &str) {
        self.type_in(name, text);
        self.key(KeyCode::Enter, "");
    }

    fn shown(&self, name: &str) -> String {
        let mut below = self.ui().traverse_iter(self.widget(name));
        let text = below.find_map(|(_, node)| {
            let field = node.cast::<TextBox>().map(TextBox::text);
            field.or(node.cast::<Text>().map(Text::text))
        });
        text.unwrap()
    }

    fn tab(&mut self, shift: bool) {
        self.send(OsEvent::KeyboardModifiers(KeyboardModifiers {
            shift,
            ..Default::default()
        }));
        self.key(KeyCode::Tab, "\t");
        self.send(OsEvent::KeyboardModifiers(Default::default()));
    }

    fn focused_field(&self) -> &TextBox {
        let mut fields = self.ui().nodes().iter().filter_map(|n| n.cast::<TextBox>());
        fields.find(|field| field.has_focus).unwrap()
    }

    fn resize(&mut self, width: f32, height: f32) {
        let ui = self.lab.engine.user_interfaces.iter_mut().last().unwrap();
        ui.set_screen_size(Vector2::new(width, height));
        (0..3).for_each(|_| self.tick());
    }

    /// The speed that W gives.
    fn speed_by_key(&mut self) -> f32 {
        let input = self.lab.script::<PlayerInput>(self.lab.body);
        input.set_key(KeyCode::KeyW, true);
        self.lab.run(0.5);
        self.lab.run(1.0).speed()
    }

    fn settings(&self) -> Preset {
        Preset::from_node(self.lab.node(self.lab.body))
    }
}

#[test]
fn a_typed_value_changes_how_the_character_moves() {
    let mut game = Game::with_panel_open();
    game.enter("move_speed", "2");
    game.enter("speed.sprint", "9000");
    game.enter("jump_height", "nan");
    game.click("crouch_lowers_camera");
    game.lab.walk(Vec3::z(), 0.5);
    expect_near("the speed", game.lab.run(1.0).speed(), 2.0, 0.01);
    let movement = game.lab.movement();
    assert_eq!(
        (*movement.speed.sprint, *movement.jump_height),
        (100.0, 1.2)
    );
    assert!(!*movement.crouch_lowers_camera);
    assert_eq!(game.shown("jump_height"), "1.200");
}

#[test]
fn the_panel_passes_over_a_player_whose_input_is_switched_off() {
    let mut game = Game::with_panel_open();
    let old = game.lab.body;
    *game.lab.script::<PlayerInput>(old).enabled = false;
    let new = game.lab.spawn(v(3.0, 0.0, 0.0));
    game.lab.graph()[new].add_script(PlayerInput::default());
    (0..3).for_each(|_| game.tick());
    game.enter("move_speed", "7");
    let speeds = [old, new].map(|body| *game.lab.script::<SlopeMovement>(body).move_speed);
    assert_eq!(speeds, [SPEED, 7.0]);
}

#[test]
fn the_panel_shows_every_setting_of_a_preset_and_follows_the_game() {
    let mut game = Game::with_panel_open();
    let (text, mut path) = (game.settings().to_string(), Vec::new());
    for line in text.lines().map(str::trim).skip(2) {
        match line.split_once(": ") {
            Some((group, "(")) => path.push(group),
            Some((name, _)) => _ = game.widget(&[&path[1..], &[name]].concat().join(".")),
            None => _ = path.pop(),
        }
    }
    *game.lab.movement().air.control = 33.0;
    game.tick();
    assert_eq!(game.shown("air.control"), "33.000");
}

#[test]
fn keys_play_the_game_except_while_typing() {
    let mut game = Game::with_panel_open();
    let input = game.lab.script::<PlayerInput>(game.lab.body);
    input.set_key(KeyCode::KeyW, true);
    game.click("Name");
    assert!(game.panel.is_typing());
    game.key(KeyCode::Space, " ");
    game.lab.run(0.3);
    expect("the walk", game.lab.run(0.2).moved().norm(), ..0.001);

    game.click("Heavy");
    *game.lab.movement().jump_height = 2.0;
    game.key(KeyCode::Space, " ");
    assert!(!game.panel.is_typing() && !game.lab.movement().is_grounded());
    assert_eq!(
        *game.lab.movement().jump_height,
        2.0,
        "it pressed the button"
    );
}

#[test]
fn closing_keeps_what_was_typed_and_gives_the_keyboard_back() {
    let ways: [fn(&mut Game); 2] = [Game::press_f1, |game| game.click("Close")];
    for close in ways {
        let mut game = Game::with_panel_open();
        let count = |game: &Game| game.lab.engine.user_interfaces.iter().count();
        let interfaces = count(&game);
        game.type_in("move_speed", "3");
        close(&mut game);
        assert!(!game.panel.is_open());
        assert_eq!(count(&game), interfaces - 1);
        expect_near("the speed", game.speed_by_key(), 3.0, 0.01);
        game.press_f1();
        assert!(game.panel.is_open());
    }
}

#[test]
fn a_click_on_the_view_keeps_what_was_typed_and_gives_the_keyboard_back() {
    let mut game = Game::with_panel_open();
    game.type_in("move_speed", "3");
    game.click_at(Vector2::new(300.0, 300.0));
    assert!(game.panel.is_open() && !game.panel.is_typing());
    expect_near("the speed", game.speed_by_key(), 3.0, 0.01);
}

#[test]
fn the_first_click_on_a_field_selects_its_number_and_the_second_places_the_caret() {
    let mut game = Game::with_panel_open();
    game.enter("move_speed", "7.5");
    game.enter("move_speed", "9");
    assert_eq!(*game.lab.movement().move_speed, 9.0);

    game.click("move_speed");
    // Too long for a double click.
    (0..60).for_each(|_| game.tick());
    let field = game.focused_field().screen_bounds();
    game.click_at(field.position + Vector2::new(2.0, field.size.y / 2.0));
    game.key(KeyCode::Digit1, "1");
    game.key(KeyCode::Enter, "");
    assert_eq!(*game.lab.movement().move_speed, 19.0);
}

#[test]
fn tab_keeps_what_was_typed_and_selects_the_next_field() {
    let mut game = Game::with_panel_open();
    game.click("Name");
    game.tab(false);
    game.key(KeyCode::Digit3, "3");
    game.tab(false);
    game.key(KeyCode::Digit2, "20");
    game.tab(true);
    assert_eq!(game.focused_field().text(), "3.000");
    let movement = game.lab.movement();
    assert_eq!(
        (*movement.move_speed, *movement.max_slope_angle),
        (3.0, 20.0)
    );
}

#[test]
fn tab_scrolls_to_every_field_and_changes_nothing() {
    let mut game = Game::with_panel_open();
    let untuned = game.settings();
    let is_number = |line: &&str| line.ends_with(',') && line.contains(char::is_numeric);
    // The version is no setting, but the name's field takes its place in the count.
    let fields = untuned.to_string().lines().filter(is_number).count();
    // The second window is narrower than the panel, which is then scaled.
    for (width, shift) in [(1280.0, false), (270.0, true)] {
        game.resize(width, 400.0);
        game.click("Name");
        for step in 1..=fields {
            game.tab(shift);
            let field = game.focused_field();
            assert_eq!(field.name() == "Name", step == fields, "at step {step}");
            let (whole, seen) = (field.screen_bounds(), field.clip_bounds());
            expect_near("the height in view", seen.size.y, whole.size.y, 1.0);
        }
    }
    assert_eq!(game.settings(), untuned);
}

#[test]
fn the_panel_is_scaled_to_fit_its_window() {
    let mut game = Game::with_panel_open();
    let bounds = |game: &Game| game.ui().node(game.widget("Platformer")).screen_bounds();
    let usual = bounds(&game).size.y;
    game.resize(180.0, 400.0);
    expect_near("the height", bounds(&game).size.y, usual / 2.0, 0.5);
    expect("the left side", bounds(&game).position.x, 0.0..10.0);
    game.click("Platformer");
    assert_eq!(*game.lab.movement().move_speed, 7.0);
}

#[test]
fn revert_undoes_all_that_the_panel_changed_and_nothing_that_the_game_did() {
    let mut game = Game::with_panel_open();
    game.resize(1280.0, 4000.0);
    let switches = |game: &mut Game| {
        let movement = game.lab.movement();
        [
            *movement.enabled,
            *movement.debug_draw,
            *movement.sleeps_in_physics,
            *movement.facing.enabled,
        ]
    };
    let untuned = switches(&mut game);
    for name in [
        "enabled",
        "debug_draw",
        "sleeps_in_physics",
        "facing.enabled",
    ] {
        game.click(name);
    }
    assert_eq!(switches(&mut game), untuned.map(|is_on| !is_on));
    game.enter("move_speed", "2");
    game.type_in("move_speed", "9");
    *game.lab.movement().jump_height = 3.0;

    game.click("Revert");
    assert_eq!(switches(&mut game), untuned);
    assert_eq!(*game.lab.movement().jump_height, 3.0);
    expect_near("the speed", game.speed_by_key(), SPEED, 0.01);
}

#[test]
fn revert_reaches_back_past_a_saved_game() {
    let mut game = Game::with_panel_open();
    let untuned = game.settings();
    game.click("Heavy");
    game.lab = game.lab.reloaded();
    (0..3).for_each(|_| game.tick());
    assert_eq!(game.shown("move_speed"), "2.800");
    game.click("Revert");
    assert_eq!(game.settings(), untuned);
}

#[test]
fn presets_are_tried_saved_reverted_and_loaded() {
    let mut game = Game::with_panel_open();
    let untuned = game.settings();
    game.click("Platformer");
    assert_eq!(game.shown("move_speed"), "7.000");
    // Clicking Save is what ends this edit.
    game.type_in("jump_height", "3");
    game.click("Save");
    let (tuned, path) = (game.settings(), game.folder.path().join("tuned.ron"));
    assert_eq!(*game.lab.movement().jump_height, 3.0);
    assert_eq!(Preset::load(&path).unwrap(), tuned);
    assert_eq!(game.shown("Status"), format!("Saved {}", path.display()));

    (0..2).for_each(|_| game.press_f1());
    game.click("Revert");
    assert_eq!(game.settings(), untuned);
    game.click("Load");
    assert_eq!(game.settings(), tuned);
}

#[test]
fn a_refusal_is_shown_and_changes_nothing() {
    let mut game = Game::with_panel_open();
    let (untuned, path) = (game.settings(), game.folder.path().join("mine.ron"));
    let typo = "(movement: (\nmove_speed: 9,\njump_hight: 3))";
    fs::write(&path, typo).unwrap();
    game.enter("Name", "mine");
    game.click("Load");
    assert!(game.shown("Status").contains("mine.ron, line 3"));
    assert_eq!(game.settings(), untuned);

    game.click("Save");
    assert!(game.shown("Status").contains("exists"));
    assert_eq!(fs::read_to_string(&path).unwrap(), typo);
    game.click("Save");
    assert_eq!(Preset::load(&path).unwrap(), untuned);

    game.enter("Name", "a/b");
    game.click("Save");
    assert!(game.shown("Status").starts_with("Type a name"));
    assert_eq!(fs::read_dir(game.folder.path()).unwrap().count(), 1);
}

#[test]
fn the_panel_outlives_its_character_and_its_interface() {
    let mut game = Game::with_panel_open();
    game.type_in("move_speed", "9");
    let body = game.lab.body;
    game.lab.graph().remove_node(body);
    game.click("Save");
    assert!(game.shown("Status").contains("nothing to tune"));

    game.lab.stand_at(Vec3::zeros());
    let interfaces = &mut game.lab.engine.user_interfaces;
    interfaces.clear();
    let games_own = interfaces.add(UserInterface::new(Vector2::repeat(100.0)));
    while interfaces[games_own].poll_message().is_some() {}
    (0..2).for_each(|_| game.tick());
    assert_eq!(game.shown("move_speed"), "4.000");
    game.click("Heavy");
    assert_eq!(*game.lab.movement().move_speed, 2.8);
}
