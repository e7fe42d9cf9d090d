//! Tries a character that has just been made, and corrects the speeds that were guessed for it.

use super::{
    prepare::speeds::{rounded, Speeds, LEAST_SPRINT, MOST_STEPS},
    Made,
};
use crate::{
    trial::{Exercise, STEPS},
    try_character, Measures, Report,
};
use fyrox::scene::graph::Graph;
use surefoot::{
    editor::FASTEST_PLAYBACK, CharacterAnimator, ClipSpeed, PlayerInput, SlopeMovement,
};

/// The share of the usual speed by which a walk has become a run.
const RUNS_BY: f32 = 0.75;
/// The least share of the usual speed that is kept. A gait that needs less has some other fault.
const SLOWEST: f32 = 0.6;

/// The speeds at which no gait's steps are a blur, and each clip can keep up. `None` if `now` will do.
fn corrected(now: Speeds, report: &Report, made_for: &[ClipSpeed]) -> Option<Speeds> {
    let limit = |row: &Measures| {
        let steps = row.steps.filter(|steps| steps > STEPS.end());
        let clip = made_for.iter().find(|entry| entry.clip == row.clip);
        let fastest = clip
            .map(|clip| clip.speed * FASTEST_PLAYBACK)
            .filter(|most| *most < row.speed);
        let limits = steps
            .map(|steps| row.speed * MOST_STEPS / steps)
            .into_iter()
            .chain(fastest);
        limits.reduce(f32::min)
    };
    let most = |is_meant: fn(Exercise) -> bool| {
        let rows = report.rows.iter().filter(|row| is_meant(row.exercise));
        rows.filter_map(limit).fold(f32::MAX, f32::min)
    };
    let sprint = most(|exercise| exercise == Exercise::Sprint).min(now.sprint);
    let usual = most(|exercise| matches!(exercise, Exercise::Run | Exercise::Strafe(_)));
    let usual = usual
        .min(now.usual)
        .min(sprint / LEAST_SPRINT)
        .max(SLOWEST * now.usual);
    let crouch = most(|exercise| exercise == Exercise::CrouchWalk).min(now.crouch);
    let speeds = Speeds {
        usual: rounded(usual),
        sprint: rounded(
            sprint
                .min(now.sprint * usual / now.usual)
                .max(LEAST_SPRINT * usual),
        ),
        crouch: rounded(crouch.min(usual)),
    };
    report
        .rows
        .iter()
        .any(|row| limit(row).is_some())
        .then_some(speeds)
}

impl Made {
    /// With `may_slow`, the speeds are nobody's choice, and are lowered if the legs cannot keep up.
    pub(super) fn check(&mut self, graph: &mut Graph, may_slow: bool) {
        self.report = try_character(graph, self.body);
        let body = &graph[self.body];
        let (Some(movement), Some(animator)) = (
            body.try_get_script::<SlopeMovement>(),
            body.try_get_script::<CharacterAnimator>(),
        ) else {
            return;
        };
        let now = Speeds::of(movement);
        let report = self.report.as_ref().filter(|_| may_slow);
        let Some(speeds) = report.and_then(|report| corrected(now, report, &animator.clip_speeds))
        else {
            return;
        };
        let body = self.edits.scripts(graph, self.body);
        if let Some(movement) = body.try_get_script_mut::<SlopeMovement>() {
            speeds.apply_to(movement);
        }
        if let Some(animator) = body.try_get_script_mut::<CharacterAnimator>() {
            *animator.run_speed = animator.run_speed.min(rounded(RUNS_BY * speeds.usual));
        }
        if let Some(input) = body.try_get_script_mut::<PlayerInput>() {
            *input.walk_share =
                rounded((*input.walk_share * now.usual / speeds.usual).min(RUNS_BY * RUNS_BY));
        }
        self.added.push("speeds that its legs can keep up with");
        self.report = try_character(graph, self.body);
    }
}
