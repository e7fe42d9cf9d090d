//! Shows `Traversal`'s moves over whichever state the machine is in.
//!
//! What is drawn in a tick is the pose that the clips were given in the last one, so each tick first
//! places that pose and then sets the next.

mod clips;
mod placing;
mod reading;

pub use clips::MoveClips;

use super::stage::{Overlay, Rank, Stage};
use crate::{
    engine::{clips::channels, find, nodes, Nearby, Time},
    fit::built_in::moves::Part,
    geometry::{direction, ease, smoothstep, Vec3},
    present::{Edits, Handhold, Limb},
    scripts::movement::carry_model,
    sim::Cue,
    SlopeMovement,
};
use clips::Repertoire;
use fyrox::{
    core::pool::Handle,
    scene::{graph::Graph, node::Node},
};
use placing::{Placing, Setting};
use reading::Reading;
use std::{f32::consts::PI, fmt, mem::discriminant};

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

struct Layer {
    part: Part,
    overlay: Overlay,
    /// The share of the clip, and how far the layer has faded in.
    phase: f32,
    fade: f32,
    /// False once its move is over. It then keeps its last placing.
    is_live: bool,
    placing: Placing,
    /// Where that puts the pelvis. The model may turn while it fades, and must turn about this.
    pelvis: Vec3,
}

#[derive(Default)]
pub struct Moves {
    repertoire: Option<Repertoire>,
    /// Later ones cover earlier ones.
    layers: Vec<Layer>,
    rest: Option<Overlay>,
    last: Option<Cue>,
    /// Metres from the feet up to the grip as the move began.
    start: f32,
    tilt: Vec3,
    /// What is left to make up of a jump in the grip: the model's shift, and the share for the hands.
    glide: (Vec3, f32),
}

/// A copy of a character has another model.
impl Clone for Moves {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl fmt::Debug for Moves {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Moves")
    }
}

impl Moves {
    /// Whether a move's clip is being shown.
    pub fn is_shown(&self) -> bool {
        self.layers.iter().any(|layer| layer.is_live)
    }

    pub fn update(
        &mut self,
        clips: &MoveClips,
        stage: &mut Stage,
        body: Handle<Node>,
        edits: &mut Edits,
        dt: f32,
    ) -> Option<()> {
        let graph = &*stage.graph;
        let movement = graph[body].try_get_script::<SlopeMovement>()?;
        let cue = movement.cue().filter(|_| *clips.enabled);
        if cue.is_none() && self.layers.is_empty() {
            // The pose has been at rest for a tick by now.
            stage.remove(self.rest.take()?);
            return None;
        }
        let model = find::model(graph, body).unwrap_or_default();
        let reading = Reading::of(graph, [body, model], movement, cue);
        carry_model(stage.graph, body, Vec3::zeros(), Vec3::zeros());
        let kind = |cue: Option<Cue>| cue.map(|cue| discriminant(&cue.act));
        let last = std::mem::replace(&mut self.last, cue);
        let is_new_move = kind(last) != kind(cue);
        let known = self.repertoire.as_ref();
        let is_new_model = known.is_none_or(|known| !known.fits(stage.graph, model));
        // A skeleton may have arrived since the last move.
        if is_new_model || is_new_move && known.is_some_and(|known| !known.is_humanoid()) {
            self.repertoire = Some(Repertoire::of(stage.graph, model, reading.up));
        }
        if is_new_move || is_new_model {
            self.layers
                .iter_mut()
                .for_each(|layer| layer.is_live = false);
            self.start = reading.rise();
            self.begin(clips, stage, body, &reading);
        }
        let normals = [last, cue].map(|cue| Some(cue?.grip?.1));
        let has_jumped = matches!(normals, [Some(a), Some(b)] if a.dot(&b) < JUMP);
        self.place(stage.graph, body, &reading, has_jumped, edits, dt);
        self.advance(stage, &reading, dt);
        Some(())
    }

    fn begin(
        &mut self,
        clips: &MoveClips,
        stage: &mut Stage,
        body: Handle<Node>,
        reading: &Reading,
    ) -> Option<()> {
        let (first, second) = reading.parts(reading.cue?.act);
        for part in [first].into_iter().chain(second.map(|(part, _)| part)) {
            let Some(reel) = self
                .repertoire
                .as_mut()?
                .prepare(part, clips.name(part), stage, body)
            else {
                continue;
            };
            let mut clip = reel.clip.clone();
            clip.set_loop(false).set_speed(0.0);
            stage.hold_still(&mut self.rest, channels(&clip));
            self.layers.push(Layer {
                part,
                overlay: stage.show(clip, Rank::Move, Vec::new()),
                phase: 0.0,
                fade: 0.0,
                is_live: true,
                placing: Placing::default(),
                pelvis: Vec3::zeros(),
            });
        }
        Some(())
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
        let (repertoire, origin) = (self.repertoire.as_ref()?, reading.origin);
        let model = nodes::world_matrix(graph, repertoire.model).append_translation(&-origin);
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
            let reel = repertoire.reel(layer.part)?;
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
        let (model, share) = (self.repertoire.as_ref()?.model, ease(dt, FOLLOW_TIME));
        let front =
            nodes::world_matrix(graph, model).transform_vector(&self.repertoire.as_ref()?.front());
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
            self.glide = (self.glide.0 + before.shift - shift, 1.0);
        }
        self.glide = (
            self.glide.0 * (1.0 - share),
            (self.glide.1 - dt / (2.0 * FOLLOW_TIME)).max(0.0),
        );
        shift += self.glide.0 * shown - reading.up * self.ducking(reading);
        hands
            .iter_mut()
            .for_each(|hand| hand.weight *= 1.0 - smoothstep(self.glide.1));
        carry_model(graph, body, shift, tilt);

        let arms = self
            .repertoire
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
    fn advance(&mut self, stage: &mut Stage, reading: &Reading, dt: f32) -> Option<()> {
        let (repertoire, cue) = (self.repertoire.as_ref()?, reading.cue);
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
            stage.weigh(layer.overlay, smoothstep(layer.fade));

            let (Some(cue), Some(reel)) =
                (cue.filter(|_| layer.is_live), repertoire.reel(layer.part))
            else {
                continue;
            };
            layer.phase = reading.next_phase(&cue, reel, layer.phase, self.start, dt);
            if let Some(clip) = stage.clip(layer.overlay) {
                clip.set_time_position(clip.time_slice().start + clip.length() * layer.phase);
            }
        }
        let gone = self
            .layers
            .extract_if(.., |layer| !layer.is_live && layer.fade <= 0.0);
        gone.for_each(|layer| stage.remove(layer.overlay));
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
