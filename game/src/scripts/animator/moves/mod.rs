//! Shows `Traversal`'s moves over whichever state the machine is in.
//!
//! What is drawn in a tick is the pose that the clips were given in the last one, so each tick first
//! places that pose and then sets the next.

mod clips;
mod placing;
mod reading;
mod state;

pub use clips::MoveClips;
pub use state::Moves;

use crate::{
    anim::built_in::moves::Part,
    engine::{find, nodes, Nearby, Time},
    geometry::{direction, ease, smoothstep, Vec3},
    present::{
        animation::{OverlayOptions, OverlayStack, Rank},
        Edits, Handhold, Limb,
    },
    scripts::movement::carry_model,
    SlopeMovement,
};
use clips::MoveClipCache;
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};
use placing::{Placing, Setting};
use reading::Reading;
use state::{Kind, Layer};
use std::{
    f32::consts::PI,
    mem::{replace, take},
};

/// Seconds that a clip takes to show fully, and to go. Those of swimming take the third for both.
const BLEND: (f32, f32, f32) = (0.12, 0.2, 0.3);
/// Seconds in which the model follows a change of tilt, or a grip that jumps round a corner.
const FOLLOW_TIME: f32 = 0.1;
/// The cosine of 20°. A grip that turns by more in a tick has jumped.
const JUMP: f32 = 0.94;
/// A vaulting hand has let go when the arm is short of its hold by this share of its length.
const SLIPPING: f32 = 0.35;
/// Metres that the model sinks by between a slide and a crawl.
const DUCK: f32 = 0.3;

impl Moves {
    /// Whether a move's clip is being shown.
    pub fn is_shown(&self) -> bool {
        self.layers.iter().any(|layer| layer.is_live)
    }

    pub fn update(
        &mut self,
        clips: &MoveClips,
        stack: &mut OverlayStack,
        body: Handle<Node>,
        edits: &mut Edits,
        dt: f32,
    ) {
        let graph = &*stack.graph;
        let Some(movement) = graph[body].try_get_script::<SlopeMovement>() else {
            return;
        };
        let cue = movement.cue().filter(|_| *clips.enabled);
        if cue.is_none() && self.layers.is_empty() {
            return;
        }
        let model = find::model(graph, body).unwrap_or_default();
        let reading = Reading::of(graph, [body, model], movement, cue);
        carry_model(stack.graph, body, Vec3::zeros(), Vec3::zeros());
        if self.known.0.is_none() {
            self.known.0 = Some(MoveClipCache::of(stack.graph, model, reading.up));
            self.restore_layers(clips, stack, body);
        }
        let kind = cue.map(|cue| Kind::from(cue.act));
        let is_new_move = replace(&mut self.last_kind, kind) != kind;
        let known = self.known.0.as_ref();
        let is_new_model = known.is_none_or(|known| !known.fits(stack.graph, model));
        // A skeleton may have arrived since the last move.
        if is_new_model || is_new_move && known.is_some_and(|known| !known.is_humanoid()) {
            self.known.0 = Some(MoveClipCache::of(stack.graph, model, reading.up));
        }
        if is_new_move || is_new_model {
            self.layers
                .iter_mut()
                .for_each(|layer| layer.is_live = false);
            self.start = reading.rise();
            self.begin(clips, stack, body, &reading);
        }
        let normal = cue.and_then(|cue| cue.grip).map(|(_, normal)| normal);
        let normals = replace(&mut self.last_normal, normal).zip(normal);
        let has_jumped = normals.is_some_and(|(a, b)| a.dot(&b) < JUMP);
        self.place(stack.graph, body, &reading, has_jumped, edits, dt);
        self.advance(stack, &reading, dt);
        if cue.is_none() && self.layers.is_empty() {
            // Nothing of this move may show in the next, nor stay on a model that movement has let go of.
            carry_model(stack.graph, body, Vec3::zeros(), Vec3::zeros());
            let known = take(&mut self.known);
            *self = Self {
                known,
                ..Default::default()
            };
        }
    }

    /// Makes the next update find the model and put the layers back, as for a saved game.
    pub fn resume(&mut self) {
        self.known.0 = None;
    }

    fn restore_layers(&mut self, clips: &MoveClips, stack: &mut OverlayStack, body: Handle<Node>) {
        let Some(cache) = &mut self.known.0 else {
            return;
        };
        for layer in &self.layers {
            if let Some(reel) = cache.prepare(layer.part, clips.name(layer.part), stack, body) {
                stack.restore(layer.overlay, &reel.clip);
            }
        }
    }

    fn begin(
        &mut self,
        clips: &MoveClips,
        stack: &mut OverlayStack,
        body: Handle<Node>,
        reading: &Reading,
    ) {
        let (Some(cue), Some(cache)) = (reading.cue, &mut self.known.0) else {
            return;
        };
        let (first, second) = reading.parts(cue.act);
        for part in [first].into_iter().chain(second.map(|(part, _)| part)) {
            if let Some(reel) = cache.prepare(part, clips.name(part), stack, body) {
                // Its time is set in each tick.
                let how = OverlayOptions {
                    rank: Rank::Move,
                    speed: 0.0,
                    ..Default::default()
                };
                let overlay = stack.show(&reel.clip, how);
                self.layers.push(Layer {
                    part,
                    overlay,
                    ..Default::default()
                });
            }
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
    fn ducking(&self, reading: &Reading) -> f32 {
        match (&self.layers[..], reading.cue) {
            ([.., slide, crawl], Some(cue))
                if (slide.part, crawl.part) == (Part::Slide, Part::Crawl) =>
            {
                DUCK * cue.scale * (PI * smoothstep(crawl.fade)).sin()
            }
            _ => 0.0,
        }
    }

    fn place_layers(&mut self, graph: &Graph, body: Handle<Node>, reading: &Reading) -> Option<()> {
        let (cache, origin) = (self.known.0.as_ref()?, reading.origin);
        let model = nodes::world_matrix(graph, cache.model).append_translation(&-origin);
        let movement = graph[body].try_get_script::<SlopeMovement>()?;
        let scene = movement.scene()?;
        let scene = &mut *scene.lock();
        let nearby = Nearby::new(graph, scene, movement.capsule(), origin, Time::Still);
        let setting = reading.cue.map(|cue| Setting {
            world: nearby.world(reading.height),
            up: reading.up,
            bottom: reading.bottom,
            height: reading.height,
            scale: cue.scale,
            grip: cue.grip.map(|(point, out)| (point - origin, out)),
            model,
        });
        for layer in &mut self.layers {
            let reel = cache.reel(layer.part)?;
            let pelvis = reel.marks_at(layer.phase)?.transformed(&model).pelvis;
            match setting.as_ref().filter(|_| layer.is_live) {
                Some(setting) => {
                    layer.placing = setting.place(reel, layer.phase, self.start)?;
                    layer.pelvis = pelvis + layer.placing.shift;
                }
                None => layer.placing.shift = layer.pelvis - pelvis,
            }
        }
        Some(())
    }

    /// Carries the model to where its pose belongs, and puts its hands on what they hold.
    fn place(
        &mut self,
        graph: &mut Graph,
        body: Handle<Node>,
        reading: &Reading,
        has_jumped: bool,
        edits: &mut Edits,
        dt: f32,
    ) -> Option<()> {
        let (model, share) = (self.known.0.as_ref()?.model, ease(dt, FOLLOW_TIME));
        let front =
            nodes::world_matrix(graph, model).transform_vector(&self.known.0.as_ref()?.front());
        self.tilt = self
            .tilt
            .lerp(&reading.tilt(direction(front).unwrap_or_default()), share);
        let shown = self
            .layers
            .iter()
            .map(|layer| smoothstep(layer.fade))
            .fold(0.0, f32::max);
        let (tilt, before) = (self.tilt * shown, self.blended());
        carry_model(graph, body, Vec3::zeros(), tilt);

        self.place_layers(graph, body, reading);
        let Placing {
            mut shift,
            mut hands,
        } = self.blended();
        if has_jumped {
            self.glide_shift += before.shift - shift;
            self.glide_share = 1.0;
        }
        self.glide_shift *= 1.0 - share;
        self.glide_share = (self.glide_share - dt / (2.0 * FOLLOW_TIME)).max(0.0);
        shift += self.glide_shift * shown - reading.up * self.ducking(reading);
        hands
            .iter_mut()
            .for_each(|hand| hand.weight *= 1.0 - smoothstep(self.glide_share));
        carry_model(graph, body, shift, tilt);

        let arms = self
            .known
            .0
            .as_ref()?
            .arms
            .filter(|_| hands[0].weight + hands[1].weight > 0.0)?;
        let [left, right] = arms.map(|arm| Limb::of(graph, &arm, reading.origin));
        let limbs = [left?, right?];
        let is_vault = self.layers.last()?.part == Part::Vault;
        let pull = pull(&limbs, &mut hands, is_vault);
        carry_model(graph, body, shift + pull, tilt);
        for (limb, mut hand) in limbs.into_iter().zip(hands) {
            hand.wrist -= pull;
            limb.reach(graph, &hand, edits);
        }
        Some(())
    }

    /// Sets each clip's time and weight for the next tick.
    fn advance(&mut self, stack: &mut OverlayStack, reading: &Reading, dt: f32) -> Option<()> {
        let (cache, cue) = (self.known.0.as_ref()?, reading.cue);
        let second = cue.and_then(|cue| reading.parts(cue.act).1);
        let is_covered = self
            .layers
            .iter()
            .any(|layer| layer.is_live && layer.fade >= 1.0);
        let is_waiting = self.is_shown() && !is_covered;
        for layer in &mut self.layers {
            let wanted = match (layer.is_live, second) {
                (true, Some((part, weight))) if part == layer.part => weight.min(1.0),
                (true, _) => 1.0,
                // The machine's own pose must not show between two moves.
                (false, _) => layer.fade * f32::from(is_waiting),
            };
            let (rise, fall) = match layer.part {
                Part::Swim | Part::Tread => (BLEND.2, BLEND.2),
                _ => (BLEND.0, BLEND.1),
            };
            layer.fade += (wanted - layer.fade).clamp(-dt / fall, dt / rise);
            stack.set_weight(layer.overlay, smoothstep(layer.fade));

            let (Some(cue), Some(reel)) = (cue.filter(|_| layer.is_live), cache.reel(layer.part))
            else {
                continue;
            };
            layer.phase = reading.next_phase(&cue, reel, layer.phase, self.start, dt);
            if let Some(clip) = stack.clip(layer.overlay) {
                clip.set_time_position(clip.time_slice().start + clip.length() * layer.phase);
            }
        }
        let gone = self
            .layers
            .extract_if(.., |layer| !layer.is_live && layer.fade <= 0.0);
        gone.for_each(|layer| stack.remove(layer.overlay));
        Some(())
    }
}

/// How far the body must come for both hands to reach. In a vault they let go instead.
fn pull(limbs: &[Limb; 2], hands: &mut [Handhold; 2], lets_go: bool) -> Vec3 {
    let mut pull = Vec3::zeros();
    for (limb, hand) in limbs.iter().zip(hands) {
        let short = limb.shortfall(hand.wrist - pull);
        if lets_go {
            hand.weight *= 1.0 - smoothstep(short.norm() / (SLIPPING * limb.length()));
        }
        pull += short * hand.weight.powi(2);
    }
    pull
}
