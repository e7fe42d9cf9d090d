//! Plays a copy of a character out of sight, in an engine of its own, and measures its skin.

mod course;
mod exercise;
mod measure;
mod report;
mod sheet;

pub use measure::Measures;
pub use report::Report;
pub(crate) use {
    course::headless_engine,
    exercise::Exercise,
    measure::{median, percentile, Footfalls, PLANTED},
    report::STEPS,
    sheet::draw_sheet,
};

use course::Course;
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};

/// Plays a copy of the character on `body` through each gait, a jump, a drop, a slope and a ledge, and
/// measures its skin. The scene does not change, and none of your own scripts runs. `None` for a node
/// that has no `SlopeMovement` or no mesh.
pub fn try_character(graph: &Graph, body: Handle<Node>) -> Option<Report> {
    let mut course = Course::new(graph, body)?;
    let rows = Exercise::ALL.into_iter().filter_map(|exercise| {
        let recording = course.run(exercise, false)?;
        Some(Measures::of(&recording, &course))
    });
    let rows = rows.collect();
    Some(Report {
        name: graph[body].name_owned(),
        height: course.height,
        is_animated: course.is_animated(),
        rows,
    })
}

/// Plays the same exercises for a contact sheet's frames.
pub(crate) fn record_frames(graph: &Graph, body: Handle<Node>) -> Option<sheet::SheetFrames> {
    let mut course = Course::new(graph, body)?;
    let mut frames = sheet::SheetFrames::of(&course);
    for exercise in Exercise::ALL {
        if let Some(recording) = course.run(exercise, true) {
            frames.add(&recording);
        }
    }
    Some(frames)
}
