//! Make Character on a character with the older machine, of 10 states and 72 transitions.

use super::clips::{clips, layer, machine};
use crate::{
    bench::{assert_same_scene, Bench},
    common::named,
    game::{Game, FLIGHT},
};
use fyrox::{
    core::{pool::Handle, uuid::Uuid},
    generic_animation::machine::{
        state::StateActionWrapper,
        transition::{AndNode, LogicNode, NotNode},
        Parameter,
    },
    generic_animation::AnimationSignal,
    gui::message::KeyCode,
    scene::animation::absm::{MachineLayer, PoseNode, State, StateAction, Transition},
};
use std::mem::take;
use surefoot::CharacterAnimator;

/// On each line: from, to, seconds, and the rules that must all hold. It stands for users' scenes.
const TRANSITIONS: &str = include_str!("upgrade_transitions.txt");

fn state(layer: &MachineLayer, name: &str) -> Handle<State> {
    layer.find_state_by_name_ref(name).unwrap().0
}

fn older_transition(layer: &MachineLayer, line: &str) -> Transition {
    let words = Vec::from_iter(line.split_whitespace());
    let (from, to) = (state(layer, words[0]), state(layer, words[1]));
    let test = |word: &&str| match (*word, word.strip_prefix('!')) {
        ("ended", _) => {
            LogicNode::IsAnimationEnded(layer.animations_of_state(from).next().unwrap())
        }
        (_, Some(rule)) => LogicNode::Not(NotNode {
            lhs: Box::new(LogicNode::Parameter(rule.into())),
        }),
        (rule, None) => LogicNode::Parameter(rule.into()),
    };
    let both = |lhs, rhs| {
        LogicNode::And(AndNode {
            lhs: Box::new(lhs),
            rhs: Box::new(rhs),
        })
    };
    let name = format!("{} to {}", words[0], words[1]);
    let mut transition = Transition::new(&name, from, to, words[2].parse().unwrap(), "");
    transition.set_condition(words[3..].iter().map(test).reduce(both).unwrap());
    transition
}

/// A player with the older machine, and a state of the user's that is reached from `bows_from`.
fn older_player(test: &str, bows_from: &'static str) -> Bench {
    let bench = Bench::with_player(test, |_| {});
    bench.graph(move |graph| {
        let body = named(graph, "Player");
        let animator: &mut CharacterAnimator = graph[body].try_get_script_mut().unwrap();
        *animator.parameters.jump_start = "jump_start".into();
        *animator.parameters.falling = "falling".into();
        let played_once = [
            ("jump_start", take(&mut *animator.take_off_clip)),
            ("tucked_air", take(&mut *animator.jump_clip)),
            ("land", take(&mut *animator.landing_clip)),
        ];
        for rule in ["jump_start", "falling"] {
            machine(graph)
                .machine_mut()
                .set_parameter(rule, Parameter::Rule(false));
        }
        for (name, clip) in played_once {
            let (clip, _) = clips(graph).animations().find_by_name_ref(clip).unwrap();
            let layer = layer(graph);
            let node = layer.add_node(PoseNode::make_play_animation(clip));
            let mut state = State::new(name, node);
            state.on_enter_actions = vec![StateActionWrapper(StateAction::RewindAnimation(clip))];
            layer.node_mut(node).parent_state = layer.add_state(state);
        }
        let layer = layer(graph);
        layer.transitions_mut().clear();
        for line in TRANSITIONS.lines() {
            layer.add_transition(older_transition(layer, line));
        }

        let (from, idle) = (state(layer, bows_from), state(layer, "idle"));
        let clip = layer
            .animations_of_state(state(layer, "land"))
            .next()
            .unwrap();
        let node = layer.add_node(PoseNode::make_play_animation(clip));
        let bow = layer.add_state(State::new("bow", node));
        layer.add_transition(Transition::new("take a bow", from, bow, 0.2, "applause"));
        layer.add_transition(Transition::new("rise", bow, idle, 0.2, "grounded"));
        let signal = AnimationSignal::new(Uuid::new_v4(), "thud", 0.1);
        clips(graph)
            .animations_mut()
            .get_mut(clip)
            .add_signal(signal);
    });
    assert_eq!(size(&bench), (11, 74));
    bench
}

/// The numbers of states and of transitions.
fn size(bench: &Bench) -> (u32, u32) {
    bench.graph(|graph| {
        let layer = layer(graph);
        (
            layer.states().alive_count(),
            layer.transitions().alive_count(),
        )
    })
}

fn choose(bench: &mut Bench, role: &str, clip: &'static str) {
    bench.open_dialog();
    bench.choose(role, clip);
    bench.click("Make player");
}

/// The states that a jump on the spot goes through.
fn jump(game: &mut Game) -> Vec<String> {
    game.key(KeyCode::Space, true);
    game.run(3.0).states
}

const OLDER_JUMP: [&str; 5] = ["jump_start", "tucked_air", "fall", "land", "idle"];

#[test]
fn a_change_of_clips_brings_the_present_machine_and_keeps_the_users_work() {
    let mut bench = older_player("upgrade", "idle");
    bench.graph(|graph| {
        let layer = layer(graph);
        let slower = older_transition(layer, "run walk 0.31 grounded !crouching moving !running");
        *layer.find_transition_by_name_mut("run to walk").unwrap().1 = slower;
    });
    let before = bench.save();
    bench.make("Make player");
    assert_same_scene(&bench.save(), &before);
    assert!(jump(&mut Game::load("Player")).ends_with(&OLDER_JUMP.map(String::from)));

    choose(&mut bench, "Fall", "tucked_air");
    assert_eq!(size(&bench), (8, 23));
    let times = bench.graph(|graph| {
        let layer = layer(graph);
        let names = ["take a bow", "rise", "run to walk", "run > walk"];
        names.map(|name| {
            layer
                .find_transition_by_name_ref(name)
                .unwrap()
                .1
                .transition_time()
        })
    });
    assert_eq!(times, [0.2, 0.2, 0.31, 0.0]);
    let landing = bench
        .script::<CharacterAnimator>("Player")
        .unwrap()
        .landing_clip
        .to_string();
    let signals = bench.graph(move |graph| {
        let (_, clip) = clips(graph).animations().find_by_name_ref(landing).unwrap();
        Vec::from_iter(clip.signals().iter().map(|signal| signal.name.clone()))
    });
    assert_eq!(signals, ["thud"]);
    bench.save();
    let mut game = Game::load("Player");
    game.assert_runs_and_jumps("run", &FLIGHT);
    game.assert_crouches();
    bench.undo();
    assert_same_scene(&bench.save(), &before);

    // A role can be dropped in the same go.
    choose(&mut bench, "Land", "(none)");
    assert_eq!(size(&bench), (8, 23));
    bench.save();
    Game::load("Player").assert_runs_and_jumps("run", &FLIGHT[..3]);
}

#[test]
fn a_machine_whose_landing_the_user_has_built_on_keeps_its_states_and_takes_new_clips() {
    let mut bench = older_player("built_on", "land");
    let before = bench.save();
    choose(&mut bench, "Land", "(none)");
    assert_eq!(
        bench
            .editor
            .complaints("your transition \"take a bow\"")
            .len(),
        1
    );
    bench.click("OK");
    assert_same_scene(&bench.save(), &before);

    choose(&mut bench, "Fall", "tucked_air");
    assert_eq!(size(&bench), (11, 74));
    assert!(bench.save() != before);
    let mut game = Game::load("Player");
    game.assert_no_faults();
    assert_eq!(*game.animator().landing_clip, "", "it would play twice");
    assert!(jump(&mut game).ends_with(&OLDER_JUMP.map(String::from)));
}

#[test]
fn a_state_that_forbids_jumping_stays() {
    let mut bench = older_player("no_jump", "idle");
    bench.set::<CharacterAnimator>("Player", "no_jump_states", vec!["land".to_owned()]);
    choose(&mut bench, "Fall", "tucked_air");
    assert_eq!(size(&bench), (11, 74));
    bench.read("Set-up checks: all pass");
}
