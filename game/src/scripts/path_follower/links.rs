//! Waiting for a link and crossing it.

use crate::{
    geometry::Vec3,
    navigation::{Abilities, Body, Claim, Link, Order, Pilot, Queues, Skills, Turn},
    scripts::level::navmesh::skills_of,
    SlopeMovement, Traversal,
};
use fyrox::{
    core::{pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// Seconds with no progress after which a crossing has failed. Another character may be in the way.
const PATIENCE: f32 = 2.0;
/// Radii from a link's start at which the pilot takes over, besides a tick's stride.
const HANDOVER: f32 = 3.0;

/// The next link of a path.
#[derive(Clone, Copy, Debug)]
pub struct LinkAhead {
    pub link: Link,
    /// Along the path to its start.
    pub metres: f32,
    /// Whether its start is the path's next corner.
    pub is_in_sight: bool,
}

/// What a follower is to do about the next link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkStep {
    /// Walk on, and do not brake for it.
    Walk,
    /// Stand in its queue.
    Wait,
    /// Leave the movement script alone: the crossing has the keys.
    Cross,
    /// Go on from its end.
    Done,
    /// The character is not at its end, and needs a new path.
    Failed(Link),
}

/// One follower's use of links.
#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
pub struct LinkUse {
    crossing: Option<Crossing>,
    /// Seconds in the present queue.
    waited: f32,
}

#[derive(Visit, Clone, Debug, Default)]
#[visit(optional)]
struct Crossing {
    link: Link,
    pilot: Pilot,
}

fn movement_of(graph: &mut Graph, body: Handle<Node>) -> Option<&mut SlopeMovement> {
    graph.try_get_node_mut(body).ok()?.try_get_script_mut()
}

/// The character as it would cross `link`.
fn body_of(movement: &SlopeMovement, link: &Link) -> Option<Body> {
    let (state, config) = movement.running()?;
    // A sprint is safe wherever a run is, but for the distance that it needs to stop in.
    let own_pace = match movement.is_sprinting() && link.drop == 0.0 {
        true => config.sprint_speed.max(config.move_speed),
        false => config.move_speed,
    };
    let pace = if link.needs.speed > 0.0 {
        link.needs.speed
    } else {
        own_pace
    };
    let is_afloat = movement.mode() == Traversal::SWIM_MODE;
    Some(Body::of(state, config, movement.gravity(), is_afloat, pace))
}

impl LinkUse {
    /// While it is, `advance` is to be called in every tick, whatever becomes of the destination.
    pub fn is_crossing(&self) -> bool {
        self.crossing.is_some()
    }

    /// Call in each tick in which there is a link `ahead`, or one is being crossed.
    pub fn advance(
        &mut self,
        graph: &mut Graph,
        handle: Handle<Node>,
        ahead: Option<LinkAhead>,
        queues: &mut Queues,
        dt: f32,
    ) -> LinkStep {
        let Some(movement) = movement_of(graph, handle) else {
            return LinkStep::Walk;
        };
        if let Some(ahead) = ahead.filter(|_| self.crossing.is_none()) {
            let step = self.approach(movement, handle, ahead, queues, dt);
            if step != LinkStep::Cross {
                return step;
            }
        }
        let Some(crossing) = &mut self.crossing else {
            return LinkStep::Walk;
        };
        let link = crossing.link;
        let body = body_of(movement, &link);
        let order = match body.filter(|_| !movement.was_teleported()) {
            None => Order::Failed,
            // A pause.
            Some(_) if dt == 0.0 => return LinkStep::Cross,
            Some(body) => {
                queues.post(Claim::crossing(handle.into(), link, &body));
                let order = crossing.pilot.advance(&link, &body, PATIENCE, dt);
                press_keys(movement, &order, body.pace);
                order
            }
        };
        match order {
            Order::Move { .. } => LinkStep::Cross,
            Order::Done => {
                self.crossing = None;
                LinkStep::Done
            }
            Order::Failed => {
                self.abandon(graph, handle);
                LinkStep::Failed(link)
            }
        }
    }

    fn approach(
        &mut self,
        movement: &SlopeMovement,
        handle: Handle<Node>,
        ahead: LinkAhead,
        queues: &mut Queues,
        dt: f32,
    ) -> LinkStep {
        let link = ahead.link;
        let Some(body) = body_of(movement, &link) else {
            return LinkStep::Walk;
        };
        let claim = Claim::waiting(handle.into(), link, &body, ahead.metres, self.waited);
        let turn = queues.turn_of(claim);
        self.waited = if turn == Turn::Far {
            0.0
        } else {
            self.waited + dt
        };
        match turn {
            Turn::WaitAt(place) if ahead.metres <= place => return LinkStep::Wait,
            Turn::WaitAt(_) | Turn::Far => return LinkStep::Walk,
            Turn::Go => {}
        }
        let handover = HANDOVER * body.radius + body.velocity.norm() * dt;
        let is_there = ahead.metres <= body.radius || ahead.is_in_sight && ahead.metres <= handover;
        if !(is_there && (body.is_settled || body.hold.is_some())) {
            return LinkStep::Walk;
        }

        self.waited = 0.0;
        self.crossing = Some(Crossing {
            link,
            pilot: Pilot::default(),
        });
        LinkStep::Cross
    }

    /// Lets go of the keys, for a script that is switched off or removed.
    pub fn abandon(&mut self, graph: &mut Graph, body: Handle<Node>) {
        if let Some(movement) = movement_of(graph, body).filter(|_| self.is_crossing()) {
            movement.steer(Vec3::zeros());
        }
        self.crossing = None;
    }

    pub fn shift(&mut self, shift: Vec3) {
        if let Some(crossing) = &mut self.crossing {
            crossing.link = crossing.link.shifted(shift);
        }
    }
}

fn press_keys(movement: &mut SlopeMovement, order: &Order, pace: f32) {
    let (Order::Move { steering, jumps }, Some((_, config))) = (*order, movement.running()) else {
        return;
    };
    let sprints = pace > config.move_speed;
    let top_speed = if sprints {
        config.sprint_speed
    } else {
        config.move_speed
    };
    movement.force_gait(sprints);
    movement.steer_within(steering.velocity / top_speed, steering.limit);
    if jumps {
        movement.jump();
    }
}

/// What the character on `body` can do now.
pub fn skills_on(body: &Node) -> Skills {
    let running = body
        .try_get_script::<SlopeMovement>()
        .and_then(SlopeMovement::running);
    let skills = running.map(|(_, config)| skills_of(config, body.try_get_script()));
    skills.unwrap_or_default()
}

pub fn abilities_of(body: &Node, max_drop: f32) -> Abilities {
    let skills = skills_on(body);
    Abilities { skills, max_drop }
}
