//! What the editor says of a new character's trial.

use crate::{
    bench::{assert_same_scene, Bench},
    common::user::texts,
};

const PASS: &str = "Set-up checks: all pass";

fn shows(bench: &Bench, part: &str) -> usize {
    let shown = bench.editor.ask(texts);
    shown.iter().filter(|text| text.contains(part)).count()
}

#[test]
fn a_sound_character_gets_one_line_in_the_log() {
    let mut bench = Bench::with_model("sound", |_| {});
    bench
        .editor
        .ask(|_| fyrox::core::log::Log::set_log_info(true));
    bench.make("Make player");
    bench.read(PASS);
    assert!(bench.editor.has_logged("\"Player\" has been played"));
    assert_eq!(bench.editor.complaints("Surefoot"), [""; 0]);
    assert_eq!(shows(&bench, "its trial found faults"), 0);
}

#[test]
fn faults_are_shown_logged_and_saved_until_the_character_is_put_right() {
    let fault = "is running (\"idle";
    let mut bench = Bench::with_model("faulty", |_| {});
    bench.open_dialog();
    bench.choose("Run", "idle");
    bench.click("Make player");
    assert!(bench.read("its trial found faults").contains(fault));
    assert_eq!(bench.editor.complaints(fault).len(), 1);
    bench.click("OK");
    bench.save();

    let mut bench = bench.restart(|| {});
    let faulty = bench.save();
    bench.select(bench.node("Player"));
    bench.read("Trial: ");
    assert_eq!((shows(&bench, fault), shows(&bench, PASS)), (1, 0));

    // With nothing to change it is tried all the same, and that is no undo step.
    let steps = bench.undo_steps();
    bench.make("Make player");
    bench.read("its trial found faults");
    assert_eq!(bench.undo_steps(), steps);

    bench.open_dialog();
    bench.choose("Run", "run");
    bench.click("Make player");
    bench.read(PASS);
    assert_eq!(shows(&bench, "its trial found faults"), 0);
    bench.undo();
    bench.read("Trial: ");
    assert_same_scene(&bench.save(), &faulty);
}
