//! The capsule asks for a shape, and gets as much of it as there is room for.

use super::room::{Growth, Room};
use crate::{
    geometry::{direction, horizontal, rise, solve_planes, Capsule, Fit, Plane, Vec3},
    sim::{state::Fitted, State, World},
};
use fyrox::core::{arrayvec::ArrayVec, visitor::prelude::*};
use serde::{Deserialize, Serialize};

/// A roof that refuses more than this share of the standing height is one to crouch under.
const STOOP: f32 = 0.08;
/// Metres per second at which a capsule that turns may push the body from a wall: what the ends of
/// a 1 m animal do in the quickest turn.
const PUSH_SPEED: f32 = 6.0;

/// Heights are in metres over the body's origin, along `up`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShapeRequest {
    pub wanted: Fit,
    /// The way from the feet to the head.
    pub up: Vec3,
    /// The height of the plane that the feet stand on.
    pub floor: f32,
    /// How tall the character stands over that plane.
    pub standing_height: f32,
    /// Metres along the body's longest side.
    pub size: f32,
    /// How fast the body may be lifted to let the legs down, in m/s. `None` is at once.
    pub lift_speed: Option<f32>,
    pub is_grounded: bool,
    pub is_lying: bool,
    pub was_stooped: bool,
    /// True while physics may not know the level yet, so that no space counts as free.
    pub is_blind: bool,
    /// False where game code places the body, and may not let a shift stand.
    pub is_dynamic: bool,
}

#[derive(Clone, Copy, Debug, Default, Visit)]
#[visit(optional)]
pub struct ShapeAnswer {
    pub fit: Fit,
    /// Whether that is another shape than before.
    pub is_new: bool,
    /// How far to move the body to make room for it.
    pub shift: Vec3,
    /// How far to show the model from the body, for the pose to be clear of the walls that refused it.
    pub give_way: Vec3,
    /// Whether any of the request was refused.
    pub is_blocked: bool,
    /// True from when a roof refuses the standing pose until there is room for it.
    pub is_stooped: bool,
}

impl ShapeRequest {
    /// For a capsule that now has this foot and shape. The world's origin is where the body's is
    /// after its `own_move`, and the new shape must fit at both ends of that move.
    pub fn answer(
        &self,
        world: World,
        foot: Vec3,
        shape: Capsule,
        own_move: Vec3,
        ground_normal: Option<Vec3>,
        dt: f32,
    ) -> ShapeAnswer {
        let (up, standing) = (self.up, self.standing_height);
        let (foot, shape) = shape.foot_down(foot, up);
        let mut now = Fit::of(foot, shape, up, self.wanted.row_slope.is_some());
        if let Some((slope, normal)) = now.row_slope.as_mut().zip(ground_normal) {
            // The row shows only the slope along it, and turns onto the slope across it.
            let across = direction(now.reach.cross(&up)).unwrap_or_default();
            *slope += across * rise(across, normal, up);
        }
        let room = Room {
            world,
            up,
            is_blind: self.is_blind,
            grounded: self.is_grounded,
            is_dynamic: self.is_dynamic,
            max_lift: self.lift_speed.map_or(f32::MAX, |speed| speed * dt),
            max_push: PUSH_SPEED * world.scale * dt,
            start: -own_move,
        };
        let growth = room.grow(&now.aligned_with(&self.wanted), &self.wanted);
        let is_stooped = if self.was_stooped {
            let missing = self.floor + standing - growth.fit.top;
            room.free(&growth.fit, up, missing) < missing - world.contact_gap()
        } else {
            self.is_grounded && !self.is_lying && growth.refused_height > STOOP * standing
        };
        ShapeAnswer {
            fit: growth.fit,
            is_new: growth.fit.differs_from(&now.aligned_with(&growth.fit)),
            shift: growth.shift,
            give_way: give_way(&world, &growth, &self.wanted, up),
            is_blocked: growth.is_blocked() || is_stooped,
            is_stooped,
        }
    }
}

/// A head that leans into a wall cannot take the capsule along. Moving the body back instead would
/// set it walking again, and so leaning again, for ever.
fn give_way(world: &World, growth: &Growth, wanted: &Fit, up: Vec3) -> Vec3 {
    /// A normal with a larger up part than this belongs to a floor or a roof.
    const WALL: f32 = 0.5;
    let fit = &growth.fit;
    let (offset, widening) = (wanted.centre - fit.centre, wanted.radius - fit.radius);
    let stretch = (wanted.reach.norm() - fit.reach.norm()).max(0.0);
    let refused = offset.norm() + widening.max(0.0) + stretch;
    if refused < world.contact_gap() / 2.0 {
        return Vec3::zeros();
    }
    // The upper part only: a step beside the feet is no wall.
    let (foot, shape) = fit.shape(up);
    let (foot, shape) = match fit.is_horizontal() {
        true => (foot + shape.stack, shape.lowest()),
        false => (foot + shape.head(), Capsule::ball(shape.radius)),
    };
    let mut walls = ArrayVec::<Plane, 8>::new();
    let margin = refused.min(fit.radius) + world.contact_gap();
    world
        .level()
        .for_each_within(shape, foot + growth.shift, margin, |gap, hit| {
            if let Some(normal) =
                direction(horizontal(hit.normal, up)).filter(|_| hit.normal.dot(&up).abs() < WALL)
            {
                let along = direction(fit.reach).map_or(0.0, |way| way.dot(&normal).abs());
                let advance =
                    widening + stretch * along - offset.dot(&normal) - gap + world.contact_gap();
                _ = walls.try_push(Plane { normal, advance });
            }
        });
    solve_planes(Vec3::zeros(), &walls)
        .unwrap_or_default()
        .cap_magnitude(refused)
}

/// Answers a request at the end of a tick, and gives the character its new shape, unless a mode has locked its height.
pub fn reshape(
    request: &ShapeRequest,
    world: World,
    state: &mut State,
    own_move: Vec3,
    dt: f32,
) -> ShapeAnswer {
    let normal = state.move_state.support.map(|support| support.normal);
    let answer = match state.crouch.height_lock {
        Some(_) => ShapeAnswer {
            fit: Fit::of(state.foot_offset, state.shape, request.up, false),
            is_new: false,
            shift: Vec3::zeros(),
            give_way: Vec3::zeros(),
            is_blocked: false,
            is_stooped: false,
        },
        None => request.answer(world, state.foot_offset, state.shape, own_move, normal, dt),
    };
    if answer.is_new {
        let (foot, shape) = answer.fit.shape(request.up);
        (state.foot_offset, state.shape) = shape.foot_down(foot, state.up);
    }
    state.position += answer.shift;
    state.is_row = answer.fit.row_slope.is_some();
    state.fitted = Some(Fitted {
        standing_height: request.standing_height,
        size: request.size,
        floor: request.floor,
    });
    answer
}
