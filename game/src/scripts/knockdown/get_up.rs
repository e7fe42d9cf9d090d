//! Decides when, where and how a fallen character gets up.

use super::{fallen::Fallen, rising::find_clip, tick::Tick, KnockdownEvent};
use crate::{
    engine::{nodes, ragdoll::LONGEST_STEP, Nearby, Time},
    geometry::{direction, horizontal, saved_fields, turn_about, Capsule, Vec3},
    present::fall::{GetUpClip, Model},
    sim::{BodyKind, RoomSearch, Solid, World, CROUCHED_POSE},
    DynamicCapsule,
};
use fyrox::scene::graph::Graph;

/// Metres per second, for a person. Hips that are slower for that many seconds have stopped tumbling.
const CALM: f32 = 1.0;
const CALM_TIME: f32 = 0.3;
/// Seconds between searches while there is no room.
const RETRY_TIME: f32 = 0.3;
/// Hips that are higher over the floor than this share of the body's height do not lie on it.
const LYING: f32 = 0.3;
/// A prop that has under this share of the character's mass is shoved aside if there is no other room.
const LIGHT: f32 = 0.5;
/// The greatest radius of a standing capsule, as a share of its height. One that lay may be thicker.
const WIDEST: f32 = 0.45;
/// A capsule that is under this share of its standing height is lower than a crouch.
const LOWEST_CROUCH: f32 = 0.55;
/// The share of the body's height to each side of the hips at which the slope is measured.
const SLOPE_SPAN: f32 = 0.3;
/// The tangent of 45°.
const STEEPEST: f32 = 1.0;

#[derive(Clone, Debug, Default)]
pub struct Waiting {
    /// Seconds.
    calm_for: f32,
    /// Seconds since a search found no room, if the last did.
    since_no_room: Option<f32>,
    /// Chosen once, since a body on its side may go either way.
    is_face_up: Option<bool>,
    /// Where it is to stand, from its hips. It is chosen once too, and checked until it gets there.
    place: Option<Vec3>,
    clip: Option<GetUpClip>,
}

saved_fields!(Waiting: calm_for, since_no_room, is_face_up, place; clip);

/// Places and directions are in world space.
pub struct Plan {
    pub is_face_up: bool,
    /// With the time at which it is entered. `None` for a body that floats, or is still on its feet.
    pub clip: Option<(GetUpClip, f32)>,
    pub front: Vec3,
    /// The capsule's lowest point.
    pub bottom: Vec3,
    pub size: RoomSearch,
    pub is_crouching: bool,
    pub ground_normal: Vec3,
}

/// How a body lies.
struct Trunk {
    hips: Vec3,
    /// Unit vectors from the hips to the head, and out of the belly.
    along: Vec3,
    front: Vec3,
}

impl Trunk {
    fn of(graph: &Graph, model: &Model) -> Self {
        let chest = model.segments.list[model.segments.chest].bone();
        let [low, high] = [model.humanoid.base, chest].map(|bone| model.posed(graph, bone));
        let mean = |way: Vec3| direction((low + high).transform_vector(&way)).unwrap_or(way);
        Self {
            hips: nodes::world_position(graph, model.body()) + model.hips(graph),
            along: mean(model.humanoid.up),
            front: mean(model.humanoid.front),
        }
    }

    /// The level way from the hips to where the head would be, if the trunk lay down on this side.
    fn headward(&self, up: Vec3, is_face_up: bool) -> Vec3 {
        let falling = if is_face_up { -self.front } else { self.front };
        let raised = self.along.dot(&up).max(0.0);
        direction(horizontal(self.along + falling * 2.0 * raised * raised, up)).unwrap_or(falling)
    }
}

impl Fallen {
    /// `None` while it stays down.
    pub fn plan(
        &mut self,
        tick: &mut Tick,
        model: &Model,
        wants_up: bool,
        events: &mut Vec<KnockdownEvent>,
    ) -> Option<Plan> {
        if !self.is_ready(tick, model) || !wants_up {
            (self.waiting.is_face_up, self.waiting.place) = (None, None);
            self.waiting.since_no_room.take_if(|_| !wants_up);
            return None;
        }
        if let Some(time) = self
            .waiting
            .since_no_room
            .as_mut()
            .filter(|it| **it < RETRY_TIME)
        {
            *time += tick.dt;
            return None;
        }
        let plan = self.search(tick, model);
        if plan.is_none() && self.waiting.since_no_room.replace(0.0).is_none() {
            events.push(KnockdownEvent::NoRoom);
        }
        plan
    }

    fn is_ready(&mut self, tick: &Tick, model: &Model) -> bool {
        let speed = self.motion.hip_speed(tick.graph);
        let is_calm = speed.is_some_and(|speed| speed < CALM * model.scale());
        self.waiting.calm_for = if is_calm {
            self.waiting.calm_for + tick.dt.min(LONGEST_STEP)
        } else {
            0.0
        };
        self.is_at_rest() || self.waiting.calm_for >= CALM_TIME
    }

    fn search(&mut self, tick: &mut Tick, model: &Model) -> Option<Plan> {
        self.show(tick, model);
        let (up, trunk) = (self.motion.up, Trunk::of(tick.graph, model));
        tick.edits.undo(tick.graph);
        if self.waiting.is_face_up.is_none() {
            self.waiting.clip = None;
        }
        let is_face_up = *self
            .waiting
            .is_face_up
            .get_or_insert(trunk.front.dot(&up) > 0.0);
        if self.waiting.clip.is_none() {
            self.waiting.clip = find_clip(tick, model, self.standing_up, is_face_up);
        }
        let mut size = self.capsule_size(tick, model)?;
        let mass = self.motion.limbs.mass();

        let graph = &*tick.graph;
        let nearby =
            Nearby::new(graph, tick.scene, model.capsule, trunk.hips, Time::Still).without_limbs();
        let world = nearby.world(model.height);
        let ground = world.without_characters();
        let is_lying = size
            .floor_depth(ground)
            .is_some_and(|it| it < LYING * model.height);
        let ground_normal = slope_under(ground, up, trunk.headward(up, is_face_up), model.height);
        let clip = self.waiting.clip.clone().filter(|_| is_lying);
        let clip = clip.map(|clip| (clip.entry(trunk.along.dot(&ground_normal)), clip));
        let headward = trunk.headward(up, is_face_up);
        let mut front = if is_face_up { -headward } else { headward };
        if let Some((entry, clip)) = &clip {
            front = turn_about(up, clip.turn_to_front()) * headward;
            let [ahead, left] = clip.travel_from(*entry);
            let unit = nodes::world_matrix(graph, clip.model).column(1).norm();
            size.wanted = (front * ahead + up.cross(&front) * left) * unit;
        }
        size.wanted = self.waiting.place.unwrap_or(size.wanted);

        let mut props = Vec::new();
        world.for_each_near(
            Capsule::ball(0.0),
            Vec3::zeros(),
            2.0 * model.height,
            |solid| {
                props.extend((solid.kind == BodyKind::Prop).then_some(solid.body));
            },
        );
        props.retain(|body| {
            world
                .source
                .prop(*body)
                .is_some_and(|it| it.mass < LIGHT * mass)
        });
        let is_heavy = |solid: &Solid| !props.contains(&solid.body);
        let [clear, shoving] = [world, world.only(&is_heavy)];
        let room = size.find(clear).filter(|room| !room.is_crouching);
        let room = room.or_else(|| size.find(shoving));
        self.waiting.place = room.map(|room| room.bottom);
        let room = room?;
        Some(Plan {
            is_face_up,
            clip: clip.map(|(entry, clip)| (clip, entry)),
            front,
            bottom: trunk.hips + room.bottom,
            size,
            is_crouching: room.is_crouching,
            ground_normal,
        })
    }

    fn capsule_size(&self, tick: &Tick, model: &Model) -> Option<RoomSearch> {
        let (_, shape) = Capsule::read(tick.graph, model.capsule, self.standing_up)?;
        let fitter = tick.graph[tick.body].try_get_script::<DynamicCapsule>();
        let fitted = fitter
            .filter(|it| *it.enabled)
            .map(DynamicCapsule::standing_height);
        let (standing, crouched) = match fitted.filter(|height| *height > 0.0) {
            // One that fell in a crouch has shown how little it needs.
            Some(standing) if shape.height(self.standing_up) > LOWEST_CROUCH * standing => (
                standing,
                shape.height(self.standing_up).min(CROUCHED_POSE * standing),
            ),
            Some(standing) => (standing, CROUCHED_POSE * standing),
            None => (shape.length(), *tick.movement()?.crouch_height),
        };
        let radius = shape.radius.min(WIDEST * standing);
        Some(RoomSearch {
            up: self.motion.up,
            radius,
            standing,
            crouched: crouched.min(standing).max(2.0 * radius),
            wanted: Vec3::zeros(),
        })
    }
}

/// The normal of the ground round the world's origin, evened out over a body's length.
fn slope_under(world: World, up: Vec3, ahead: Vec3, height: f32) -> Vec3 {
    let span = SLOPE_SPAN * height;
    let depth = |place: Vec3| {
        let hit = world.ray(place + up * span * STEEPEST, -up, 3.0 * span * STEEPEST);
        hit.map(|hit| hit.distance)
            .filter(|distance| *distance > 0.0)
    };
    let downhill = |way: Vec3| {
        let [behind, middle, front] = [-span, 0.0, span].map(|at| depth(way * at));
        let slopes = [(middle? - behind?) / span, (front? - middle?) / span];
        // A crate or a kerb on one side alone is no slope.
        let is_even = slopes[0] * slopes[1] > 0.0;
        is_even.then(|| way * ((slopes[0] + slopes[1]) / 2.0).clamp(-STEEPEST, STEEPEST))
    };
    let tilt: Vec3 = [ahead, up.cross(&ahead)]
        .into_iter()
        .filter_map(downhill)
        .sum();
    (up + tilt).normalize()
}
