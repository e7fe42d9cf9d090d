//! Hands what a mode wants shown to the player of its clips.

use super::{CharacterAnimator, Live};
use crate::{
    engine::{self, find, nodes, FaultKind},
    geometry::Capsule,
    present::{
        animation::{CueInput, OverlayStack},
        Edits,
    },
    scripts::{capsule::search_model, movement::shift_model},
    SlopeMovement,
};
use fyrox::{core::pool::Handle, scene::node::Node};

impl CharacterAnimator {
    pub(super) fn play_cues(
        &self,
        live: &mut Live,
        stack: &mut OverlayStack,
        body: Handle<Node>,
        edits: &mut Edits,
        dt: f32,
    ) {
        let graph = &*stack.graph;
        let Some(movement) = graph[body].try_get_script::<SlopeMovement>() else {
            return;
        };
        let shown = movement.cue().filter(|_| *self.move_clips.enabled);
        if shown.is_none() && live.cues.is_idle() {
            return;
        }
        let (mode, model) = (
            movement.mode(),
            find::model(graph, body).unwrap_or_default(),
        );
        let up = movement.up().unwrap_or_else(|| engine::up(graph));
        let (foot, shape) = Capsule::read(graph, movement.capsule(), up).unwrap_or_default();
        let input = CueInput {
            shown: shown.cloned(),
            body,
            capsule: movement.capsule(),
            model,
            scene: movement.scene(),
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
        };
        live.cues.update(&input, &self.move_clips, stack, edits, dt);

        if let Some(clip) = live.cues.missing_clip.take() {
            let message = format!(
                "the mode \"{mode}\" shows the clip \"{}\", and there is none of that name. Add it \
                 to an animation player under the character, or correct the mode's `Cue`.",
                engine::brief(&clip)
            );
            let mut reporter = live.reported.on(&stack.graph[body]);
            reporter.fault(FaultKind::MissingAnimation, &message);
        }
    }
}
