//! A character that gets up: movement has its body again, and the pose is on its way back.

use super::{get_up::Plan, tick::Tick, KnockdownEvent, Live};
use crate::{
    engine::{clips::HumanoidRig, find, nodes},
    geometry::{saved_fields, shortest_turn, Capsule, Vec3},
    present::fall::{GetUpClip, Model, Rise, RiseInput, Solids},
    scripts::capsule::search_model,
    CharacterAnimator, DynamicCapsule, MoveClip,
};
use fyrox::{core::pool::Handle, graph::SceneGraph, scene::node::Node};

/// A body that has jumped by more than this share of its height has been put somewhere by game code.
const FURTHEST_JOLT: f32 = 0.3;
/// Metres per second of its own motion, as in water, that the pose follows at its own pace.
const BOBBING: f32 = 2.0;
/// Under a low roof, the clip is left before the head is at this share of a crouching capsule's height.
const LOW_HEAD: f32 = 0.9;

#[derive(Clone, Debug, Default)]
pub struct Rising {
    rise: Rise,
    /// Which clip plays, if any does.
    is_face_up: Option<bool>,
    up: Vec3,
    carried: CarriedPlace,
    clip: Option<GetUpClip>,
}

saved_fields!(Rising: rise, is_face_up, up; carried, clip);

/// Where the body would be now if it had only been carried along. As movement takes a body over, it may
/// put it clear of something, or down on its floor, or be a tick late in learning of a platform's speed.
#[derive(Clone, Copy, Debug, Default)]
struct CarriedPlace {
    /// In the space of the ground's body, or in the world's if that is unassigned. `None` after a load.
    expected: Option<(Handle<Node>, Vec3)>,
}

impl CarriedPlace {
    /// With no `ground`, the body is carried at this `velocity`.
    fn of(tick: &Tick, ground: Handle<Node>, velocity: Vec3) -> Self {
        let place = nodes::world_position(tick.graph, tick.body);
        let expected = match ground.is_some() {
            true => {
                nodes::world_pose(tick.graph, ground)
                    .inverse_transform_point(&place.into())
                    .coords
            }
            false => place + velocity * tick.dt,
        };
        Self {
            expected: Some((ground, expected)),
        }
    }

    /// Returns how far the body has moved besides.
    fn follow(&mut self, tick: &Tick) -> Vec3 {
        let Some(movement) = tick.movement() else {
            return Vec3::zeros();
        };
        let jolt = self
            .expected
            .filter(|_| !movement.was_teleported())
            .map(|(ground, place)| {
                let expected = nodes::world_pose(tick.graph, ground).transform_point(&place.into());
                nodes::world_position(tick.graph, tick.body) - expected.coords
            });
        let collider = movement
            .ground()
            .and_then(|it| tick.graph.try_get(it.collider).ok());
        let velocity = movement.velocity() - movement.relative_velocity().cap_magnitude(BOBBING);
        *self = Self::of(
            tick,
            collider.map_or(Handle::NONE, |it| it.parent()),
            velocity,
        );
        jolt.unwrap_or_default()
    }
}

/// The clip that the character's animator names for this side, or else the built-in one.
pub fn find_clip(tick: &Tick, model: &Model, up: Vec3, is_face_up: bool) -> Option<GetUpClip> {
    let (graph, body) = (&*tick.graph, tick.body);
    let built_in = match is_face_up {
        true => MoveClip::GetUpFaceUp,
        false => MoveClip::GetUpFaceDown,
    };
    let animator = tick.scene.animator_of(body);
    let animator = graph[animator].try_get_script::<CharacterAnimator>();
    let name = animator.map_or("", |animator| animator.move_clips.name(built_in));
    let node = find::model(graph, body)?;
    let rig = HumanoidRig::at_rest(&search_model(graph, node, up)).ok()?;
    GetUpClip::find(graph, &model.bones, (node, &rig), name, built_in)
}

impl Rising {
    /// False if the model is not the one that the state was saved for.
    pub fn resume(&mut self, tick: &Tick, model: &Model) -> bool {
        self.carried = CarriedPlace::default();
        self.clip = self
            .is_face_up
            .and_then(|side| find_clip(tick, model, self.up, side));
        self.rise.fits(&model.bones) && crate::geometry::is_unit(self.up)
    }
}

impl Live {
    /// Takes the ragdoll away and stands the capsule up, with the bones left where they lie.
    pub(super) fn start_rising(&mut self, tick: &mut Tick, plan: Plan) {
        let Some((mut fallen, model)) = self.fallen.take().zip(self.model.as_ref()) else {
            return;
        };
        let (body, up) = (tick.body, fallen.motion.up);
        let (mut lying, before) = (
            model.bones.read(tick.graph),
            nodes::world_pose(tick.graph, body),
        );
        tick.edits.undo(tick.graph);
        let velocity = fallen.motion.drift(tick.graph);
        fallen.end(tick.graph, tick.scene, body, velocity);
        if up != fallen.standing_up {
            let turn = shortest_turn(fallen.standing_up, up, plan.front);
            nodes::set_world_rotation(tick.graph, body, turn * before.rotation);
        }
        stand_capsule(tick, model, &plan, up);

        let now = nodes::world_pose(tick.graph, body);
        model.bones.carry(&mut lying, &now.inv_mul(&before));
        model.bones.write(tick.graph, tick.edits, &lying);
        let played = plan
            .clip
            .as_ref()
            .map(|(clip, entry)| match plan.is_crouching {
                true => [
                    *entry,
                    clip.exit(LOW_HEAD * plan.size.crouched / plan.size.standing)
                        .max(*entry),
                ],
                false => [*entry, clip.length()],
            });
        let normal = now.inverse_transform_vector(&plan.ground_normal);
        let floor = now.inverse_transform_point(&plan.bottom.into()).coords;
        self.rising = Some(Rising {
            rise: Rise::new(lying, played.unwrap_or_default(), normal, floor),
            is_face_up: played.map(|_| plan.is_face_up),
            up,
            carried: CarriedPlace::of(tick, fallen.motion.support.body, velocity),
            clip: plan.clip.map(|(clip, _)| clip),
        });
        (self.up, self.wants_up) = (Some(up), false);
        self.events.push(KnockdownEvent::StartedGettingUp {
            is_face_up: plan.is_face_up,
            is_crouching: plan.is_crouching,
        });
    }

    /// One tick of a character that may be getting up.
    pub(super) fn rise(&mut self, tick: &mut Tick) {
        let Some((rising, model)) = self.rising.as_mut().zip(self.model.as_ref()) else {
            return;
        };
        let movement = tick.movement();
        rising.up = movement.and_then(|it| it.up()).unwrap_or(rising.up);
        let ground = movement
            .and_then(|it| it.ground())
            .map(|it| it.collider.to_base());
        let pose = nodes::world_pose(tick.graph, tick.body);
        if tick.dt > 0.0 {
            let jolt = rising.carried.follow(tick);
            if jolt.norm() < FURTHEST_JOLT * model.height {
                rising
                    .rise
                    .stay_behind(model, pose.inverse_transform_vector(&jolt));
            }
        }
        let mut input = RiseInput {
            model,
            clip: rising.clip.as_mut(),
            up: pose.inverse_transform_vector(&rising.up),
            dt: tick.dt,
        };
        let mut solids = Solids {
            scene: tick.scene,
            ground,
            up: rising.up,
        };
        rising
            .rise
            .show(tick.graph, tick.edits, &mut input, &mut solids);
        if rising.rise.is_over() {
            self.stand_at_once(tick.graph, tick.scene, tick.body);
        }
    }
}

/// Gives the capsule its upright shape and its place, and tells movement how to go on.
fn stand_capsule(tick: &mut Tick, model: &Model, plan: &Plan, up: Vec3) {
    let (graph, size) = (&mut *tick.graph, &plan.size);
    let (mut foot, _) = Capsule::read(graph, model.capsule, up).unwrap_or_default();
    if graph[tick.body]
        .try_get_script()
        .is_some_and(|it: &DynamicCapsule| *it.enabled)
    {
        // The capsule has kept the shape of the last pose, which may have been a tuck or a roll.
        let (top, body) = (model.posed(graph, model.humanoid.tree.top), &model.humanoid);
        let floor = top.transform_point(&(body.up * body.floor).into()).coords;
        foot = up * (floor.dot(&up) + size.radius);
    }
    let height = if plan.is_crouching {
        size.crouched
    } else {
        size.standing
    };
    Capsule::upright(height, size.radius, up).write(graph, model.capsule, foot);
    nodes::set_world_position(graph, tick.body, plan.bottom + up * size.radius - foot);
    if let Some(movement) = tick.movement_mut() {
        movement.turn_to(plan.front);
        movement.set_getting_up(true);
        if plan.is_crouching {
            movement.start_crouched(size.standing);
        }
    }
}
