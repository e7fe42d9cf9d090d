//! Shows the clips that a mode's [`Cue`](crate::Cue) names, over whichever state the machine is in.
//!
//! What is drawn in a tick is the pose that the clips were given in the last one, so each tick first
//! places that pose and then sets the next.

mod cache;
mod input;
mod move_clips;
mod placing;
mod state;

pub use input::CueInput;
pub use move_clips::MoveClips;
pub use state::CuePlayer;

use super::{BlendTimes, OverlayOptions, OverlayStack, Rank};
use crate::{
    anim::built_in::moves::MoveClip,
    engine::{nodes, Nearby, SceneState, Time},
    geometry::{direction, ease, smoothstep, Vec3},
    present::{Edits, HandTarget, Limb},
    sim::{Placement, ShownCue, Timing},
};
use cache::MoveClipCache;
use fyrox::scene::graph::Graph;
use placing::{Placer, Placing};
use state::Layer;
use std::{f32::consts::PI, mem::take};

/// Seconds that a clip takes to show fully.
const FADE_IN: f32 = 0.12;
/// Further seconds for each radian that the model is to be pitched by, as onto a ladder that leans.
const FADE_PER_RADIAN: f32 = 0.3;
/// Seconds that a clip takes to go.
const FADE_OUT: f32 = 0.2;
/// Seconds for both, in water.
const FADE_AFLOAT: f32 = 0.3;
/// Seconds in which the model follows a change of tilt, or a hold that jumps round a corner.
const FOLLOW_TIME: f32 = 0.1;
/// The cosine of 20°. A hold that turns by more in a tick has jumped.
const JUMP: f32 = 0.94;
/// A vaulting hand has let go when the arm is short of its hold by this share of its length.
const SLIPPING: f32 = 0.35;
/// Metres that the model sinks by between lying feet first and lying head first.
const DUCK: f32 = 0.3;

/// The share of a clip past which its first pose is not its start.
const ENTERED_LATE: f32 = 0.1;

/// Whether two cues ask for the same clips in the same way.
fn is_same(a: &ShownCue, b: &ShownCue) -> bool {
    let [a_names, b_names] = [a, b].map(|shown| shown.cue.clips().map(|clip| &clip.name));
    a.mode == b.mode && a.cue.placement == b.cue.placement && a_names.eq(b_names)
}

/// Whether the hands' hold has turned too far between two cues for the model to follow at once.
fn has_jumped(before: &ShownCue, now: &ShownCue) -> bool {
    let is_on_wall =
        |shown: &ShownCue| shown.cue.hands.is_some() && shown.cue.placement != Placement::Holding;
    is_on_wall(before) && is_on_wall(now) && before.outward.dot(&now.outward) < JUMP
}

impl CuePlayer {
    /// Whether a cue's clip is being shown.
    pub fn is_shown(&self) -> bool {
        self.layers.iter().any(|layer| layer.is_live)
    }

    /// Whether there is nothing to do until the next cue.
    pub fn is_idle(&self) -> bool {
        self.layers.is_empty() && self.last.is_none()
    }

    pub fn update(
        &mut self,
        input: &CueInput,
        names: &MoveClips,
        stack: &mut OverlayStack,
        scene: &mut SceneState,
        dt: f32,
    ) {
        input.shift_model(stack.graph, Vec3::zeros(), Vec3::zeros());
        let mut cache = self
            .cache
            .0
            .take()
            .unwrap_or_else(|| MoveClipCache::of(stack.graph, input));
        let last = std::mem::replace(&mut self.last, input.shown.clone());
        let (is_new_cue, has_jumped) = match (&last, &input.shown) {
            (Some(last), Some(now)) => (!is_same(last, now), has_jumped(last, now)),
            (last, now) => (last.is_some() || now.is_some(), false),
        };
        let is_new_model = !cache.fits(stack.graph, input.model);
        // A skeleton may have arrived since the last cue.
        if is_new_model || is_new_cue && !cache.is_humanoid() {
            cache = MoveClipCache::of(stack.graph, input);
        }
        if is_new_cue || is_new_model {
            self.begin(&mut cache, input, names, stack);
        }
        self.start = self.start.max(input.rise());
        self.place(&cache, stack.graph, scene, input, has_jumped, dt);
        self.advance(&cache, stack, input, dt);
        if self.is_idle() {
            // Nothing of this cue may show in the next, nor stay on a model that movement has let go of.
            input.shift_model(stack.graph, Vec3::zeros(), Vec3::zeros());
            *self = Self {
                missing_clip: take(&mut self.missing_clip),
                ..Default::default()
            };
        }
        self.cache.0 = Some(cache);
    }

    /// Finds the model and gives the layers their clips again, in a saved game or a copy.
    pub fn resume(&mut self, input: &CueInput, names: &MoveClips, stack: &mut OverlayStack) {
        let mut cache = MoveClipCache::of(stack.graph, input);
        for layer in &self.layers {
            if let Some(prepared) = cache.prepare(&layer.clip, names, stack) {
                stack.restore(layer.overlay, &prepared.clip);
            }
        }
        self.cache.0 = Some(cache);
    }

    /// Bends the arms to what the hands hold, as the last update has found it.
    pub fn place_hands(&mut self, graph: &mut Graph, edits: &mut Edits) {
        let arms = self.cache.0.as_ref().and_then(|cache| cache.arms);
        let Some(((hands, origin), arms)) = self.hands.take().zip(arms) else {
            return;
        };
        for (arm, hand) in arms.iter().zip(hands) {
            if let Some(limb) = Limb::of(graph, arm, origin) {
                limb.reach(graph, &hand, edits);
            }
        }
    }

    /// Lets the layers that there are fade out, and adds one for each of the cue's clips.
    fn begin(
        &mut self,
        cache: &mut MoveClipCache,
        input: &CueInput,
        names: &MoveClips,
        stack: &mut OverlayStack,
    ) {
        for layer in &mut self.layers {
            layer.is_live = false;
        }
        self.start = input.rise();
        let Some(ShownCue { cue, .. }) = &input.shown else {
            return;
        };
        for clip in cue.clips() {
            let Some(prepared) = cache.prepare(&clip.name, names, stack) else {
                // The checks report a wrong name under `move_clips`.
                if MoveClip::named(&clip.name).is_none() {
                    self.missing_clip = Some(clip.name.clone());
                }
                continue;
            };
            let blend = match cue.placement {
                Placement::Afloat => BlendTimes {
                    fade_in: FADE_AFLOAT,
                    fade_out: FADE_AFLOAT,
                },
                _ => BlendTimes {
                    fade_in: FADE_IN + FADE_PER_RADIAN * cue.pitch.abs(),
                    fade_out: FADE_OUT,
                },
            };
            let options = OverlayOptions {
                rank: Rank::Move,
                is_loop: !matches!(clip.timing, Timing::At(_) | Timing::Onto { .. }),
                blend,
                ..Default::default()
            };
            self.layers.push(Layer {
                clip: clip.name.clone(),
                placement: cue.placement,
                overlay: stack.show_clip(&prepared.clip, options),
                is_live: true,
                ..Default::default()
            });
        }
    }

    /// The placings of all layers, each over those under it.
    fn blended(&self) -> Placing {
        self.layers.iter().fold(Placing::default(), |under, layer| {
            let (over, weight) = (&layer.placing, smoothstep(layer.fade));
            Placing {
                shift: under.shift.lerp(&over.shift, weight),
                hands: [0, 1].map(|side| under.hands[side].covered_by(&over.hands[side], weight)),
            }
        })
    }

    /// Metres. Half way from lying back to lying forwards a body sits up, and there is a roof over it.
    fn ducking(&self, input: &CueInput) -> f32 {
        match (&self.layers[..], &input.shown) {
            ([.., before, now], Some(shown))
                if before.placement == Placement::FeetFirst
                    && now.placement == Placement::HeadFirst =>
            {
                DUCK * shown.scale * (PI * smoothstep(now.fade)).sin()
            }
            _ => 0.0,
        }
    }

    fn place_layers(
        &mut self,
        cache: &MoveClipCache,
        graph: &Graph,
        scene: &mut SceneState,
        input: &CueInput,
    ) {
        let origin = input.origin;
        let model = nodes::world_matrix(graph, cache.model).append_translation(&-origin);
        let nearby = Nearby::new(graph, scene, input.capsule, origin, Time::Still);
        let placer = input.shown.as_ref().map(|shown| Placer {
            world: nearby.world(input.height),
            up: input.up,
            bottom: input.bottom,
            height: input.height,
            radius: input.radius,
            pitch: shown.cue.pitch,
            scale: shown.scale,
            held: shown.cue.hands.map(|hands| hands - origin),
            outward: shown.outward,
            start: self.start,
            model,
        });
        for layer in &mut self.layers {
            let clip = cache.get(&layer.clip);
            let Some((clip, marks)) = clip.zip(clip.and_then(|it| it.marks_at(layer.phase))) else {
                continue;
            };
            let pelvis = marks.transformed(&model).pelvis;
            if let Some(placer) = placer.as_ref().filter(|_| layer.is_live) {
                let placing = placer.place(clip, layer.placement, layer.phase);
                layer.placing = placing.unwrap_or_default();
                layer.pelvis = pelvis + layer.placing.shift;
            } else if layer.placement != Placement::Body {
                layer.placing.shift = layer.pelvis - pelvis;
            }
        }
    }

    /// Carries the model to where its pose belongs, and finds where its hands go.
    fn place(
        &mut self,
        cache: &MoveClipCache,
        graph: &mut Graph,
        scene: &mut SceneState,
        input: &CueInput,
        has_jumped: bool,
        dt: f32,
    ) {
        let share = ease(dt, FOLLOW_TIME);
        let front = nodes::world_matrix(graph, cache.model).transform_vector(&cache.front);
        let wanted_tilt = input.tilt(direction(front).unwrap_or_default());
        self.tilt = self.tilt.lerp(&wanted_tilt, share);
        let weights = self.layers.iter().map(|layer| smoothstep(layer.fade));
        let shown = weights.fold(0.0, f32::max);
        let (tilt, before) = (self.tilt * shown, self.blended());
        input.shift_model(graph, Vec3::zeros(), tilt);

        self.place_layers(cache, graph, scene, input);
        let mut placing = self.blended();
        if has_jumped {
            self.glide_shift += before.shift - placing.shift;
            self.glide_share = 1.0;
        }
        self.glide_shift *= 1.0 - share;
        self.glide_share = (self.glide_share - dt / (2.0 * FOLLOW_TIME)).max(0.0);
        placing.shift += self.glide_shift * shown - input.up * self.ducking(input);
        for hand in &mut placing.hands {
            hand.weight *= 1.0 - smoothstep(self.glide_share);
        }
        input.shift_model(graph, placing.shift, tilt);

        let Placing { shift, mut hands } = placing;
        let arms = cache
            .arms
            .filter(|_| hands[0].weight + hands[1].weight > 0.0);
        let limbs = arms.map(|arms| arms.map(|arm| Limb::of(graph, &arm, input.origin)));
        let Some([Some(left), Some(right)]) = limbs else {
            return;
        };
        let top = self.layers.last().map(|layer| layer.placement);
        let limbs = [left, right];
        let pull = pull(&limbs, &mut hands, top == Some(Placement::Over));
        input.shift_model(graph, shift + pull, tilt);
        self.hands = Some((hands, input.origin));
    }

    /// Sets each clip's time and weight for the next tick.
    fn advance(
        &mut self,
        cache: &MoveClipCache,
        stack: &mut OverlayStack,
        input: &CueInput,
        dt: f32,
    ) {
        let is_whole = |layer: &Layer| layer.is_live && layer.fade >= 1.0;
        // The machine's own pose must not show between two cues.
        let is_fading_in = self.is_shown() && !self.layers.iter().any(is_whole);

        for layer in &mut self.layers {
            let mut clips = input.shown.iter().flat_map(|shown| shown.cue.clips());
            let cued = clips.find(|clip| layer.is_live && clip.name == layer.clip);
            let wanted = match cued {
                Some(clip) => clip.weight,
                None if is_fading_in => layer.fade,
                None => 0.0,
            };
            let Some(overlay) = stack.hold(layer.overlay) else {
                layer.fade = 0.0;
                continue;
            };
            let is_first = overlay.fade == 0.0;
            overlay.fade_towards(wanted, dt);
            layer.fade = overlay.fade;
            if let Some((cued, prepared)) = cued.zip(cache.get(&layer.clip)) {
                layer.phase = input.next_phase(prepared, cued.timing, layer.phase, dt);
                overlay.seek(layer.phase);
                // A clip that is entered late has not played its start.
                if is_first && layer.phase > ENTERED_LATE || cued.weight < 0.5 {
                    overlay.mute();
                }
            }
        }
        let gone = self
            .layers
            .extract_if(.., |layer| !layer.is_live && layer.fade <= 0.0);
        gone.for_each(|layer| stack.remove(layer.overlay));
    }
}

/// How far the body must come for both hands to reach. If the hands `may_let_go`, they do that instead.
fn pull(limbs: &[Limb; 2], hands: &mut [HandTarget; 2], may_let_go: bool) -> Vec3 {
    let mut pull = Vec3::zeros();
    for (limb, hand) in limbs.iter().zip(hands) {
        let short = limb.shortfall(hand.wrist - pull);
        if may_let_go {
            hand.weight *= 1.0 - smoothstep(short.norm() / (SLIPPING * limb.length()));
        }
        pull += short * hand.weight.powi(2);
    }
    pull
}
