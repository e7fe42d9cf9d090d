//! What the Make Character dialog shows: the clip under the pointer, and the files that are of no use.

use crate::{
    bench::{assert_same_scene, Bench},
    common::{
        download::{folder, mixamo, Gltf},
        game_scene, named,
        project::{at, WINDOW_HEIGHT, WINDOW_WIDTH},
        user::{texts, Point},
        v, Vec3,
    },
    moves::knockdown::OFFER,
};
use fyrox::{
    core::algebra::UnitQuaternion,
    graph::SceneGraph,
    gui::scroll_viewer::ScrollViewer,
    scene::{camera::CameraBuilder, graph::Graph},
};
use fyroxed_base::Editor;
use std::fs;
use surefoot::editor::{world_position, HumanoidRig};

/// The scene that the dialog draws: the only other one that has the mannequin in it.
fn shown_graph(editor: &Editor) -> Option<&Graph> {
    let edited = game_scene(editor).unwrap().scene;
    let mut scenes = editor.engine.scenes.pair_iter();
    let shown = scenes.find(|(handle, scene)| {
        *handle != edited && scene.graph.find_by_name_from_root("head").is_some()
    });
    shown.map(|(_, scene)| &scene.graph)
}

fn shown_place(editor: &Editor, bone: &str) -> Vec3 {
    let graph = shown_graph(editor).expect("no model is shown");
    world_position(graph, named(graph, bone))
}

fn head_height(bench: &Bench) -> f32 {
    bench.editor.ask(|editor| shown_place(editor, "head").y)
}

/// Metres. The mannequin's head is over the first when it stands, and under the second in a crouch.
const STANDING: f32 = 1.45;
const CROUCHING: f32 = 1.3;

#[test]
fn the_model_plays_the_clip_under_the_pointer_and_otherwise_its_idle() {
    let mut bench = Bench::with_model("pointed", |_| {});
    bench.open_dialog();
    bench.point_at(bench.locate("Cancel"));
    bench.read("Idle: idle");
    assert!(head_height(&bench) > STANDING);

    // On the closed list, and on the label to its left.
    let list = bench.locate("Crouch");
    for point in [list, list - Point::x() * 150.0] {
        bench.point_at(point);
        bench.read("Crouch: crouch_idle");
        assert!(head_height(&bench) < CROUCHING);
        bench.point_at(bench.locate("Cancel"));
        bench.read("Idle: idle");
        assert!(head_height(&bench) > STANDING);
    }

    bench.click("Run");
    bench.point_at(bench.scroll_to("Run", "run"));
    bench.read("Run: run");
    for side in [1.0, -1.0] {
        bench.editor.wait_for("a stride", move |editor| {
            side * shown_place(editor, "foot_l").z > 0.2
        });
    }
    bench.point_at(bench.scroll_to("Run", "Built-in: crouch_walk"));
    bench.read("Run: Built-in: crouch_walk");
    assert!(head_height(&bench) < CROUCHING);
    bench.point_at(bench.scroll_to("Run", "(none)"));
    bench.read("Run: (none)");
    assert!(head_height(&bench) > STANDING);
}

#[test]
fn a_model_of_any_size_and_facing_is_shown_alike() {
    let mut bench = Bench::with_model("framed", |_| {});
    let model = bench.selected();
    for (scale, turn) in [(1.0, 0.0), (100.0, 2.0), (0.02, -1.0)] {
        bench.graph(move |graph| {
            graph[model]
                .local_transform_mut()
                .set_position(v(40.0, 7.0, -3.0))
                .set_scale(Vec3::repeat(scale))
                .set_rotation(UnitQuaternion::new(Vec3::y() * turn));
        });
        bench.open_dialog();
        bench.point_at(bench.locate("Cancel"));
        bench.read("Idle: idle");
        let (head, front) = bench.editor.ask(|editor| {
            let graph = shown_graph(editor).unwrap();
            let rig = HumanoidRig::of(graph, named(graph, "mannequin.glb")).unwrap();
            (shown_place(editor, "head"), rig.front())
        });
        assert!((head - v(0.0, 1.6, 0.0)).norm() < 0.15, "{head:?}");
        assert!(front.z > 0.99, "{front:?}");
        bench.click("Cancel");
    }
}

#[test]
fn the_dialog_changes_nothing_and_leaves_nothing_however_it_closes() {
    let mut bench = Bench::with_model("closes", |_| {});
    let (before, floor) = (bench.save(), bench.node("Floor"));
    let count_scenes = |editor: &mut Editor| editor.engine.scenes.iter().count();
    let scenes = bench.editor.ask(count_scenes);
    let ways: [&dyn Fn(&mut Bench); 3] = [
        &|bench| bench.click("Cancel"),
        &|bench| {
            bench.click("Make NPC");
            bench.undo();
        },
        &|bench| bench.select(floor),
    ];
    for close in ways {
        bench.open_dialog();
        bench.point_at(bench.locate("Crouch"));
        bench.read("Crouch: crouch_idle");
        assert_eq!(bench.editor.ask(count_scenes), scenes + 1);
        assert_same_scene(&bench.save(), &before);
        close(&mut bench);
        assert_eq!(bench.editor.ask(count_scenes), scenes);
        assert!(!bench.editor.ask(Editor::is_in_preview_mode));
        assert_same_scene(&bench.save(), &before);
    }
}

#[test]
fn unusable_clip_files_are_named_and_the_fullest_dialog_fits_a_small_screen() {
    let mut files = mixamo("unusable");
    // Cut short, as by a download that has failed.
    let whole = fs::read(Gltf::clip("run", [0.0, 4.0]).write(folder("unusable").join("Whole.glb")));
    let whole = whole.unwrap();
    let broken = ["Torn A.glb", "Torn B.glb", "Torn C.glb", "Torn D.glb"];
    for name in broken {
        files.push(folder("unusable").join(name));
        fs::write(&files[files.len() - 1], &whole[..whole.len() / 2]).unwrap();
    }
    let mut bench = Bench::new("unusable", &files, |graph| {
        CameraBuilder::new(at("Overview", v(0.0, 9.0, 0.0))).build(graph);
    });
    bench.drag_into_scene("Hero.glb");
    let model = bench.selected();
    bench.graph(move |graph| {
        let transform = graph[model].local_transform_mut();
        transform.set_scale(Vec3::repeat(100.0));
    });
    bench.open_dialog();
    bench.click(OFFER);
    bench.read("Face down");
    bench.read("7 clip files fit the model");
    bench.read("Torn A.glb");
    bench.read("4 files cannot be used");
    let shown = bench.editor.ask(texts);
    assert!(!shown
        .iter()
        .any(|text| text.starts_with('"') && text.contains("Torn D.glb")));
    for name in broken {
        assert_eq!(
            bench
                .editor
                .complaints(&format!("{name}\" is damaged"))
                .len(),
            1,
            "{name}"
        );
    }

    let size = bench.editor.ask(|editor| {
        let ui = editor.engine.user_interfaces.first();
        let (list, _) = ui.find_by_name_from_root("Idle").unwrap();
        let is_scrolled = &mut |node: &fyrox::gui::UiNode| node.cast::<ScrollViewer>().is_some();
        let (rows, _) = ui.find_up(list, is_scrolled).unwrap();
        let (_, window) = ui
            .find_up(rows, &mut |node| node.parent() == ui.root())
            .unwrap();
        window.screen_bounds().size
    });
    assert!(
        size.x <= WINDOW_WIDTH as f32 && size.y <= WINDOW_HEIGHT as f32,
        "{size:?}"
    );
}
