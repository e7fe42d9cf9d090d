//! Turns and bends a humanoid's upper body on top of its clips: to look, to aim, to flinch and to push.
//!
//! All of it works in the *model's axes*: X to its left, Y up and Z to its front, in metres from
//! where the model has been put. So gravity, heading and scale need no thought past [`BodyWriter`].

mod aim;
mod angles;
mod flinch;
mod look;
mod palms;
mod push;
mod smoothing;
mod steady;
mod writer;

use super::Edits;
use crate::{
    engine::{rig::Instance, SceneState},
    geometry::{angle_about, direction, finite_within, turn_about, Vec3},
};
use aim::Aim;
use flinch::Flinch;
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    scene::{graph::Graph, node::Node},
};
use look::Look;
use push::Push;
use smoothing::Fade;
use writer::{BodyWriter, Rotation};

/// Seconds in which the body is left to a roll or a climb, and taken back afterwards.
const HAND_OVER_TIME: f32 = 0.2;
/// The cosine of 70°. A trunk that is further from upright lies, swims or rolls.
const UPRIGHT: f32 = 0.34;
/// The share of the chest's `twist` that the head leads the chest by.
const HEAD_LEAD: f32 = 0.35;
/// Radians of `twist` or `bend` that move the head by under a tenth of a millimetre.
const UNSEEN: f32 = 1.0e-4;
/// Metres. A point that is further from the world's origin is no place in a level.
const FURTHEST: f32 = 1.0e9;

/// What the character does in this tick. Vectors are in world axes.
pub struct UpperBodyInput {
    pub capsule: Handle<Node>,
    pub machine: Handle<Node>,
    pub up: Vec3,
    /// The direction of a camera that aims with the character.
    pub view: Option<Vec3>,
    /// False while a whole-body action or a move has the body.
    pub is_free: bool,
    /// How much of the upper body an action shows, from 0 to 1.
    pub action_weight: f32,
    /// The velocity that input asks for, or zero off the ground.
    pub wanted_velocity: Vec3,
    /// The normal of a prop that the character has come up against.
    pub prop_normal: Option<Vec3>,
    /// Radians about up that the chest leads the hips by.
    pub twist: f32,
    /// The horizontal way that the trunk leans, as long as the angle in radians.
    pub bend: Vec3,
}

impl UpperBodyInput {
    fn leads(&self) -> bool {
        self.twist.abs().max(self.bend.norm()) > UNSEEN
    }
}

/// The direction in which a camera aims with a character. The animator offers it as a component,
/// and the camera fills it in.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct CameraAim {
    pub view: Option<Vec3>,
}

/// What game code has asked for, and how far the body has got. A part is `None` while it is unused.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct UpperBody {
    /// In world space.
    look_point: Option<Vec3>,
    aim_point: Option<Vec3>,
    /// Whether each was given since the last tick, and so has any shift of the origin in it.
    is_look_new: bool,
    is_aim_new: bool,
    /// The sum of the hits since the last update, in world axes.
    hit: Option<Vec3>,
    /// The model's front in the last update, in world axes.
    last_front: Option<Vec3>,
    /// How far something else has taken the body over.
    taken: Fade,
    look: Option<Look>,
    aim: Option<Aim>,
    flinch: Option<Flinch>,
    push: Option<Push>,
}

fn is_place(point: &Vec3) -> bool {
    point.iter().all(|part| part.abs() < FURTHEST)
}

impl UpperBody {
    pub fn look_at(&mut self, point: Option<Vec3>) {
        self.look_point = point.filter(is_place);
        self.is_look_new = true;
    }

    pub fn aim_at(&mut self, point: Option<Vec3>) {
        self.aim_point = point.filter(is_place);
        self.is_aim_new = true;
    }

    /// Keeps the points where they are in the level. Call once a tick.
    pub fn follow_origin(&mut self, shift: Vec3) {
        for (point, is_new) in [
            (&mut self.look_point, &mut self.is_look_new),
            (&mut self.aim_point, &mut self.is_aim_new),
        ] {
            if !std::mem::take(is_new) {
                *point = point.map(|point| point + shift);
            }
        }
    }

    pub fn add_hit(&mut self, hit: Vec3) {
        *self.hit.get_or_insert_default() += finite_within(hit, flinch::HARDEST);
    }

    /// Whether game code has asked for anything.
    pub fn is_asked(&self) -> bool {
        self.look_point.or(self.aim_point).or(self.hit).is_some()
    }

    fn has_work(&self, input: &UpperBodyInput) -> bool {
        self.is_asked()
            || self.is_shown()
            || input.view.or(input.prop_normal).is_some()
            || input.leads()
    }

    fn is_shown(&self) -> bool {
        self.look.is_some() || self.aim.is_some() || self.flinch.is_some() || self.push.is_some()
    }

    /// Call in place of [`Self::update`] while there is no humanoid to pose. The points are kept.
    pub fn skip(&mut self) {
        *self = Self {
            look_point: self.look_point,
            aim_point: self.aim_point,
            ..Self::default()
        };
    }

    /// How much the trunk is held to something outside, from 0 to 1. A later lean would take it off.
    pub fn steadiness(&self) -> f32 {
        let weights = [
            self.look.as_ref().map(Look::weight),
            self.aim.as_ref().map(Aim::weight),
            self.push.as_ref().map(Push::weight),
        ];
        weights.into_iter().flatten().fold(0.0, f32::max)
    }

    /// Call before the stages that turn the hips, which an aim then makes up for.
    pub fn note_chest(
        &mut self,
        graph: &mut Graph,
        model: &Instance,
        input: &UpperBodyInput,
        edits: &mut Edits,
        dt: f32,
    ) {
        if let Some(aim) = &mut self.aim {
            if let Some(bones) = BodyWriter::of(graph, model, input.up, edits) {
                aim.note_chest(&bones, input, dt);
            }
        }
    }

    /// Edits the pose for one tick. `dt` is zero in a pause.
    pub fn update(
        &mut self,
        graph: &mut Graph,
        scene: &mut SceneState,
        model: &Instance,
        input: &UpperBodyInput,
        edits: &mut Edits,
        dt: f32,
    ) {
        if !self.has_work(input) {
            self.last_front = None;
            return;
        }
        let Some(bones) = &mut BodyWriter::of(graph, model, input.up, edits) else {
            return self.skip();
        };
        let is_taken = !input.is_free || bones.trunk_axis().y < UPRIGHT;
        // Nothing was followed while there was no work, so there is nothing to fade from.
        let last_front = self.last_front.unwrap_or_else(|| {
            self.taken = Fade::at(is_taken);
            bones.front()
        });
        self.taken.advance(is_taken, HAND_OVER_TIME, dt);
        let tick = Tick {
            model_turn: angle_about(last_front, bones.front(), input.up),
            freedom: 1.0 - self.taken.weight(),
            dt,
        };

        let aim_way = match self.aim_point {
            Some(point) => direction(bones.point_from_world(point) - bones.shoulders()),
            None => input.view.map(|view| bones.vector_from_world(view)),
        };
        Aim::follow(&mut self.aim, aim_way, &tick);
        let aim_weight = self.aim.as_ref().map_or(0.0, Aim::weight);
        let are_arms_busy = is_taken || aim_way.is_some() || input.action_weight > 0.0;
        Push::follow(&mut self.push, bones, scene, input, are_arms_busy, dt);
        let hit = self.hit.take();
        Flinch::follow(
            &mut self.flinch,
            hit.map(|hit| bones.vector_from_world(hit)),
            dt,
        );

        if input.leads() {
            lead(bones, input, tick.freedom * (1.0 - aim_weight));
        }
        if let Some(push) = &mut self.push {
            push.lean(bones, &tick);
        }
        if let Some(aim) = &mut self.aim {
            aim.apply(bones, &tick);
        }
        Look::update(&mut self.look, self.look_point, bones, aim_weight, &tick);
        if let Some(flinch) = &self.flinch {
            flinch.apply(bones, aim_weight.max(input.action_weight));
        }
        if let Some(push) = &self.push {
            push.place_hands(bones, &tick);
        }
        self.last_front = Some(bones.front());
    }
}

/// What all the parts need to know of a tick.
struct Tick {
    /// Radians to the left that the model has turned by since the last.
    model_turn: f32,
    /// From 0, while something else has the body, to 1.
    freedom: f32,
    dt: f32,
}

/// Twists and bends the trunk into a start or a pivot.
fn lead(bones: &mut BodyWriter, input: &UpperBodyInput, weight: f32) {
    let twist = input.twist * weight;
    let bend = Vec3::y().cross(&bones.vector_from_world(input.bend)) * weight;
    bones.turn_chest(Rotation::new(bend) * turn_about(Vec3::y(), twist));
    bones.turn_head(turn_about(Vec3::y(), twist * HEAD_LEAD));
}
