//! The Bake navigation button.

use super::{assert_near, between, feet, play, walker};
use crate::{
    bench::{assert_same_scene, Bench},
    common::{named, project::at, remote::until_true, user::texts, v},
    preview::drawing,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, pivot::PivotBuilder},
};
use fyroxed_base::Message;
use surefoot::{BakedNavmesh, PathFollower};

const RUNNING: &str = "Baking navigation for";

/// A room with a ledge of 2 m, and a follower whose goal is on it.
fn room(graph: &mut Graph) {
    graph.remove_node(named(graph, "Floor"));
    between(graph, "Room", v(-8.0, -1.0, -8.0), v(8.0, 0.0, 8.0));
    between(graph, "Ledge", v(-8.0, 0.0, 3.0), v(8.0, 2.0, 8.0));
    let mut follower = PathFollower::default();
    *follower.target = PivotBuilder::new(at("Goal", v(0.0, 2.0, 6.0)))
        .build(graph)
        .to_base();
    let body = walker(graph, v(0.0, 0.0, -4.0));
    graph[body].add_script(follower);
}

/// A level that takes seconds to bake.
fn town(graph: &mut Graph) {
    for house in 0..144 {
        let corner = v((house % 12) as f32, 0.0, (house / 12) as f32) * 8.0 - v(47.0, 0.0, 47.0);
        between(graph, "House", corner, corner + v(5.0, 2.0, 5.0));
    }
    walker(graph, v(-48.5, 0.0, 0.0));
}

fn start(name: &str, level: fn(&mut Graph)) -> Bench {
    let bench = Bench::new(name, &[], level);
    bench.select(bench.node("Walker"));
    bench
}

fn is_running(bench: &Bench) -> bool {
    bench
        .editor
        .ask(texts)
        .iter()
        .any(|text| text.contains(RUNNING))
}

fn navmeshes(bench: &Bench) -> Vec<Handle<Node>> {
    bench.graph(|graph| {
        let baked = graph
            .pair_iter()
            .filter(|(_, node)| node.has_script::<BakedNavmesh>());
        baked.map(|(handle, _)| handle).collect()
    })
}

/// For the selected character, as one undo step.
pub fn bake(bench: &mut Bench) {
    let steps = bench.undo_steps();
    bench.click("Bake navigation");
    until_true("the bake", || !is_running(bench));
    assert_eq!(bench.editor.complaints("Surefoot"), [""; 0]);
    assert_eq!(bench.undo_steps(), steps + 1);
}

#[test]
fn a_bake_is_one_undo_step_and_is_saved_and_followed() {
    let mut bench = start("bake", room);
    bench.read("Set-up checks: 1 to fix");
    let before = bench.save();
    bake(&mut bench);
    bench.read("Set-up checks: all pass");
    assert!(!bench.editor.ask(|editor| editor.settings.navmesh.draw_all));
    bench.undo();
    assert_same_scene(&bench.save(), &before);
    bench.redo();
    let mut game = play(&bench);
    game.run(6.0);
    assert_near((feet(&mut game) - v(0.0, 2.0, 6.0)).norm(), 0.0, 0.3);
}

#[test]
fn the_mesh_and_its_links_are_drawn_for_a_follower_and_for_the_navmesh() {
    let mut bench = start("bake_drawn", room);
    bake(&mut bench);
    for node in [bench.node("Walker"), navmeshes(&bench)[0]] {
        bench.select(node);
        let navigation = drawing(&bench).navigation;
        let areas = navigation
            .faces
            .iter()
            .map(|[a, b, c]| (b - a).cross(&(c - a)).y / 2.0);
        let area: f32 = areas.sum();
        assert!((200.0..256.0).contains(&area), "{area}");
        let mut colors = Vec::from_iter(
            navigation
                .links
                .iter()
                .map(|line| [line.color.r, line.color.g, line.color.b]),
        );
        colors.sort_unstable();
        colors.dedup();
        assert!(colors.len() >= 2, "a mantle and a drop look the same");
        bench.read("Drop ");
        bench.select(bench.node("Ledge"));
        assert!(drawing(&bench).navigation.faces.is_empty());
    }
}

#[test]
fn a_second_bake_replaces_a_stale_one_and_its_followers_go_with_it() {
    let mut bench = start("bake_again", room);
    bake(&mut bench);
    let first = navmeshes(&bench)[0];
    bench.set::<PathFollower>("Walker", "navmesh", first);
    let ledge = bench.node("Ledge");
    bench.graph(move |graph| _ = graph[ledge].local_transform_mut().offset(v(0.0, -0.3, 1.0)));
    bench.select(first);
    bench.read("Set-up checks: 1 to fix");
    bench.select(bench.node("Walker"));
    bench.read("BakedNavmesh on ");

    let before = bench.save();
    bake(&mut bench);
    let assigned = |bench: &Bench| *bench.script::<PathFollower>("Walker").unwrap().navmesh;
    assert_eq!(navmeshes(&bench), [assigned(&bench)]);
    assert_ne!(assigned(&bench), first);
    assert!(!bench
        .editor
        .ask(texts)
        .iter()
        .any(|text| text.starts_with("BakedNavmesh on ")));
    bench.undo();
    assert_eq!((navmeshes(&bench), assigned(&bench)), (vec![first], first));
    assert_same_scene(&bench.save(), &before);
}

#[test]
fn a_long_bake_is_cancelled_by_its_button_or_by_closing_its_scene() {
    let mut bench = start("bake_cancel", town);
    let before = bench.save();
    bench.click("Bake navigation");
    bench.select(bench.node("House"));
    assert!(is_running(&bench));
    bench.click("Cancel");
    until_true("the window to close", || !is_running(&bench));
    assert_same_scene(&bench.save(), &before);

    bench.select(bench.node("Walker"));
    bench.click("Bake navigation");
    assert!(is_running(&bench));
    bench.send(|editor| Message::CloseScene(editor.scenes.current_scene_entry_ref().id));
    until_true("the window to close", || !is_running(&bench));
    assert_eq!(bench.editor.complaints("Surefoot"), [""; 0]);
}

#[test]
fn a_bake_goes_to_its_own_scene_while_another_is_shown() {
    let mut bench = start("bake_switch", town);
    let own = bench
        .editor
        .ask(|editor| editor.scenes.current_scene_entry_ref().id);
    bench.click("Bake navigation");
    bench.send(|_| Message::NewScene);
    assert!(is_running(&bench));
    until_true("the bake", || !is_running(&bench));
    assert_eq!((navmeshes(&bench).len(), bench.undo_steps()), (0, 0));
    bench.send(move |_| Message::SetCurrentScene(own));
    assert_eq!(navmeshes(&bench).len(), 1);
    bench.send(|_| Message::UndoCurrentSceneCommand);
    assert_eq!(navmeshes(&bench).len(), 0);
}

#[test]
fn a_bake_that_cannot_be_done_says_why_and_changes_nothing() {
    let mut bench = start("bake_error", |graph| {
        graph.remove_node(named(graph, "Floor"));
        walker(graph, v(0.0, 0.0, 0.0));
    });
    let (before, steps) = (bench.save(), bench.undo_steps());
    bench.click("Bake navigation");
    bench.click("OK");
    let complaints = bench.editor.complaints("Surefoot");
    assert!(
        matches!(&complaints[..], [only] if only.contains("\"Walker\"")),
        "{complaints:?}"
    );
    assert_eq!(bench.undo_steps(), steps);
    assert_same_scene(&bench.save(), &before);
}
