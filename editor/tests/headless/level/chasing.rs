//! An NPC that chases the player.

use crate::{
    bench::{assert_same_scene, Bench},
    common::{chase, named, project::mannequin, v, Vec3},
    game::Game,
};
use fyrox::graph::SceneGraph;
use fyroxed_base::Message;
use surefoot::{PathFollower, Traversal};

fn make(bench: &mut Bench, place: Vec3, clicks: &[&str]) {
    bench.drag_to("mannequin.glb", Some(place));
    let steps = bench.undo_steps();
    bench.click("Make Character...");
    clicks.iter().for_each(|label| bench.click(label));
    assert_eq!(bench.undo_steps(), steps + 1);
}

#[test]
fn an_imported_level_and_two_models_become_a_chase_up_a_ladder() {
    let mut bench = Bench::new("chase", &[], |_| chase::write_files());
    chase::open_empty_scene(&bench);
    chase::build(&mut bench);
    assert_eq!(bench.clicks, 12);
    bench.send(|editor| Message::SaveScene {
        id: editor.scenes.current_scene_entry_ref().id,
        path: chase::SCENE.into(),
    });
    chase::assert_enemy_climbs_to_player();
    assert_eq!(bench.editor.complaints("Surefoot"), [""; 0]);
}

#[test]
fn a_chaser_that_is_made_first_goes_after_the_player_that_is_made_last() {
    let mut bench = Bench::new("chaser_first", &[mannequin()], |graph| {
        graph.remove_node(named(graph, "Floor"));
        super::between(graph, "Room", v(-8.0, -1.0, -8.0), v(8.0, 0.0, 8.0));
    });
    bench.look(v(0.0, 8.0, -8.0), Vec3::zeros());
    make(
        &mut bench,
        v(4.0, 0.0, 0.0),
        &["An NPC chases the player", "Make NPC"],
    );
    super::baking::bake(&mut bench);
    make(&mut bench, v(0.0, 0.0, 4.0), &["Make NPC"]);
    assert!(bench.script::<PathFollower>("Npc 2").is_none());
    assert!(bench.script::<Traversal>("Npc 2").is_none());

    let target = |bench: &Bench| *bench.script::<PathFollower>("Npc").unwrap().target;
    make(&mut bench, v(0.0, 0.0, -3.0), &["Make player"]);
    assert_eq!(target(&bench), bench.node("Player"));
    bench.drag_to("mannequin.glb", Some(v(-5.0, 0.0, 0.0)));
    let before = bench.save();
    bench.make("Make player");
    bench.undo();
    assert_same_scene(&bench.save(), &before);
    bench.redo();

    bench.save();
    let mut game = Game::load("Npc");
    game.run(4.0);
    let off = (super::feet(&mut game) - v(-5.0, 0.0, 0.0)).norm();
    assert!(off < 1.5, "it stops {off} m from the second player");
}
