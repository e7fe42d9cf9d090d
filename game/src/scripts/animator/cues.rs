//! Hands what a mode wants shown to the player of its clips.

use super::{CharacterAnimator, Live};
use crate::{
    engine::{self, find, nodes, FaultKind, SceneState},
    geometry::Capsule,
    present::animation::{CueInput, CuePlayer, OverlayStack},
    scripts::{capsule::search_model, movement::shift_model},
    SlopeMovement,
};

impl CharacterAnimator {
    /// `None` if there is no cue to show, and none that fades.
    pub(super) fn cue_input(&self, cues: &CuePlayer, stack: &OverlayStack) -> Option<CueInput> {
        let (graph, body, up) = (&*stack.graph, stack.character.body, stack.character.up);
        let movement = graph[body].try_get_script::<SlopeMovement>()?;
        let shown = movement.cue().filter(|_| *self.move_clips.enabled);
        if shown.is_none() && cues.is_idle() {
            return None;
        }
        let model = find::model(graph, body).unwrap_or_default();
        let (foot, shape) = Capsule::read(graph, movement.capsule(), up).unwrap_or_default();
        Some(CueInput {
            shown: shown.cloned(),
            body,
            capsule: movement.capsule(),
            model,

            up,
            velocity: movement.relative_velocity(),
            ground_normal: movement.ground().map(|ground| ground.normal),
            origin: nodes::world_position(graph, body),
            bottom: foot - up * shape.radius,
            height: shape.height(up),
            radius: shape.radius,
            unit: nodes::world_matrix(graph, model).column(1).norm(),
            search: search_model,
            shift_model,
        })
    }

    pub(super) fn play_cues(
        &self,
        live: &mut Live,
        stack: &mut OverlayStack,
        scene: &mut SceneState,
        dt: f32,
    ) {
        let Some(input) = self.cue_input(&live.cues, stack) else {
            return;
        };
        live.cues.update(&input, &self.move_clips, stack, scene, dt);

        if let Some(clip) = live.cues.missing_clip.take() {
            let mode = live.mode;
            let message = format!(
                "the mode \"{mode}\" shows the clip \"{}\", and there is none of that name. Add it \
                 to an animation player under the character, or correct the mode's `Cue`.",
                engine::brief(&clip)
            );
            let mut reporter = live.reported.on(&stack.graph[input.body]);
            reporter.fault(FaultKind::MissingAnimation, &message);
        }
    }
}
