//! One update: find the destination, get a route, deal with any link, and steer.

use super::{
    checks,
    links::{abilities_of, LinkAhead, LinkStep},
    obstacles,
    senses::{destination_at, Colliders},
    shared::Shared,
    Live, PathFollower,
};
use crate::{
    engine::{nodes, SceneState, Stance},
    geometry::{direction, horizontal, Vec3},
    navigation::{
        Agent, Chaser, Course, Destination, Journey, Member, NearbyCrowd, PathStatus, Place, Route,
        ORDINARY_TICK,
    },
    scripts::movement::movement_beside,
    SlopeMovement,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};

/// Radii. A target that is nearer than this is under the character, and is not turned to.
const FACING_FROM: f32 = 1.0;

/// What is to be done with the movement script.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    Stand,
    /// Stand, and turn this way.
    Face(Vec3),
    Walk(Course),
    /// Nothing: a crossing has the keys.
    Keep,
}

impl PathFollower {
    pub(super) fn update(
        &self,
        live: &mut Live,
        graph: &mut Graph,
        scene: &mut SceneState,
        shared: &mut Shared,
        body: Handle<Node>,
        dt: f32,
    ) -> Order {
        let reporter = &mut live.reported.on(&graph[body]);
        let settings = live.known_good.in_range(self, self.numbers(), reporter);
        let Some(movement) = movement_beside(&graph[body], reporter) else {
            return Order::Stand;
        };
        let goal = self.destination(live, graph, body);
        live.chaser = None;
        let is_crossing = live.link_use.is_crossing();
        let is_on = *self.enabled && (goal.is_some() || is_crossing);
        let point = goal.map(|goal| goal.point).unwrap_or_default();
        let agent = is_on.then(|| settings.agent(graph, body, movement, &shared.chasers, point));
        let Some(agent) = agent.flatten() else {
            live.link_use.abandon(graph, body);
            if is_crossing {
                live.journey.outdate();
            }
            return Order::Stand;
        };
        let dt = if movement.was_simulated() { dt } else { 0.0 };
        let capsule = movement.capsule();
        let mut update = Update {
            settings: &settings,
            live,
            graph,
            scene,
            shared,
            body,
            capsule,
            agent,
            dt,
        };
        if is_crossing {
            if let Some(order) = update.use_link() {
                return order;
            }
        }
        goal.map_or(Order::Stand, |goal| update.chase(goal, !is_crossing))
    }

    /// Also sets the status for a destination that is new, or missing.
    fn destination(
        &self,
        live: &mut Live,
        graph: &Graph,
        body: Handle<Node>,
    ) -> Option<Destination> {
        if self.target.is_none() && self.point.is_none() {
            live.journey = Journey::default();
            return None;
        }
        let reporter = &mut live.reported.on(&graph[body]);
        let is_gone = live.has_found_target && !graph.is_valid_handle(*self.target);
        let target = match is_gone {
            true => None,
            false => self.checked_target(graph, body, reporter),
        };
        live.has_found_target |= target.is_some();
        let point = self.point.map(|point| Destination { point, radius: 0.0 });
        let goal = target.map(|target| destination_at(graph, target)).or(point);
        let goal = goal.filter(|goal| checks::finite_goal(goal.point, reporter).is_some());
        if goal.is_none() {
            live.journey.give_up();
        } else if live.journey.status == PathStatus::Idle {
            live.journey.redirect();
        }
        goal
    }
}

/// The update of a follower that has somewhere to go.
struct Update<'a> {
    settings: &'a PathFollower,
    live: &'a mut Live,
    graph: &'a mut Graph,
    scene: &'a mut SceneState,
    shared: &'a mut Shared,
    body: Handle<Node>,
    capsule: Handle<Node>,
    agent: Agent,
    /// Seconds. Zero in a pause.
    dt: f32,
}

impl Update<'_> {
    /// `may_use_link` is false in the tick in which a crossing has ended.
    fn chase(&mut self, to: Destination, may_use_link: bool) -> Order {
        self.watch_navmeshes();
        let goal = self.take_place(to);
        let order = self.go_to(goal, to, may_use_link);

        let (agent, live) = (&self.agent, &mut *self.live);
        let chaser = Chaser {
            goal: to.point,
            radius: agent.radius,
            place: live.place,
            is_there: live.journey.is_over(),
        };
        self.shared.chasers.publish(agent.id, chaser);
        live.chaser = Some(chaser);
        let to_target = horizontal(to.point - agent.feet, agent.axes.up);
        match chaser.is_there && agent.follows_node && to_target.norm() > FACING_FROM * agent.radius
        {
            true => Order::Face(to_target),
            false => order,
        }
    }

    /// The point to walk to: the destination, or this character's place beside it.
    fn take_place(&mut self, to: Destination) -> Vec3 {
        let (agent, live) = (&mut self.agent, &mut *self.live);
        let detour = |place: Option<Place>| place.and_then(|place| place.detour());
        let before = detour(live.place);
        // One that has arrived at a point is left to game code.
        let is_done = live.journey.status == PathStatus::Arrived && !agent.follows_node;
        if let Some(indexed) = self.shared.navmeshes.get(live.navmesh).filter(|_| !is_done) {
            // The wait for a link is no part of the walk to a place.
            let is_before_link = live.journey.link_ahead(agent).is_some();
            let dt = if is_before_link { 0.0 } else { self.dt };
            let (approach, chasers) = (live.journey.approach(agent), &mut self.shared.chasers);
            chasers.update_place(&mut live.place, agent, &indexed.mesh, to, approach, dt);
        }
        let offset = detour(live.place);
        if offset != before {
            live.journey.retarget();
        }
        if offset.is_some() {
            agent.stopping_distance = Place::stopping_distance(agent.radius);
            // It may brush past the target on the way to its place.
            agent.meets_crowd |= std::mem::take(&mut agent.meets_target) && agent.is_held_up;
            agent.has_place = true;
        }
        to.point + offset.unwrap_or_default()
    }

    fn go_to(&mut self, goal: Vec3, to: Destination, may_use_link: bool) -> Order {
        let agent = self.agent;
        // Physics shows nothing of a new level before its first step.
        if self.live.journey.wants_route(&agent, goal, self.dt) && self.dt > 0.0 {
            self.ask_for_route(goal);
        }
        let journey = &mut self.live.journey;
        if journey.is_over() {
            return Order::Stand;
        }
        if let Some(indexed) = self.shared.navmeshes.get(self.live.navmesh) {
            journey.keep_up(&agent, &indexed.mesh, self.dt);
        }
        if !journey.judge(&agent, goal) {
            return Order::Stand;
        }
        if may_use_link {
            if let Some(order) = self.use_link() {
                return order;
            }
        }
        if let Some(range) = self.live.journey.range_to_look(&agent, self.dt) {
            self.look_round(to, range);
        }
        let indexed = self.shared.navmeshes.get(self.live.navmesh);
        let course = indexed.and_then(|indexed| self.live.journey.course(&agent, &indexed.mesh));
        course.map_or(Order::Stand, |course| {
            Order::Walk(self.less_planned_move(course))
        })
    }

    /// The body is yet to make the move that has been planned in this tick. In a run of long ticks that
    /// is much of the way.
    fn less_planned_move(&self, mut course: Course) -> Course {
        let movement = || self.graph[self.body].try_get_script::<SlopeMovement>();
        if let Some(movement) = (self.dt > ORDINARY_TICK).then(movement).flatten() {
            let planned =
                movement.planned_position() - nodes::world_position(self.graph, self.body);
            course.reach -= planned.dot(&course.heading).max(0.0);
        }
        course
    }

    /// Shows the journey what has stopped the character, and the others within `range` metres.
    fn look_round(&mut self, to: Destination, range: f32) {
        let (graph, agent, live) = (&*self.graph, &self.agent, &mut *self.live);
        if let Some(movement) = live
            .journey
            .is_stopped(agent)
            .then(|| graph[self.body].try_get_script::<SlopeMovement>())
            .flatten()
        {
            let heading = direction(movement.wanted_velocity()).unwrap_or_default();
            let outline = |contact| obstacles::outline(graph, contact, agent, heading);
            for obstacle in movement.contacts().iter().filter_map(outline) {
                live.journey.note_obstacle(obstacle, agent);
            }
        }
        self.shared.fill_crowd(self.scene, agent.axes, self.dt);
        let Shared {
            crowd,
            chasers,
            navmeshes,
            ..
        } = &*self.shared;
        let has_place = agent.has_place;
        let mut near = crowd.near(agent, range);
        let target = self
            .settings
            .target
            .is_some()
            .then(|| self.settings.target.index());
        near.retain(|other| has_place || Some(other.id) != target);
        // One that has no place of its own joins those that have arrived.
        let is_bystander =
            |other: &Member| has_place || !chasers.waits_at(other.id, to.point, agent.radius);
        let seen = NearbyCrowd {
            near: &near,
            is_bystander: &is_bystander,
        };
        if let Some(indexed) = navmeshes.get(live.navmesh) {
            live.journey.look_round(agent, &indexed.mesh, &seen);
        }
    }

    /// Outdates the path if a navmesh has changed, or the character is to use another.
    fn watch_navmeshes(&mut self) {
        let (live, navmeshes) = (&mut *self.live, &self.shared.navmeshes);
        let now = navmeshes.fingerprint();
        let has_changed = live
            .navmeshes
            .replace(now)
            .is_some_and(|known| known != now);
        let assigned = navmeshes.get(*self.settings.navmesh);
        if has_changed || assigned.is_some_and(|assigned| assigned.node != live.navmesh) {
            live.journey.outdate();
        }
        if navmeshes.get(live.navmesh).is_none() {
            // A copy of a scene has other handles.
            let chosen = assigned.or_else(|| navmeshes.choose(self.graph, self.body, &self.agent));
            live.navmesh = chosen.map_or(Handle::NONE, |indexed| indexed.node);
        }
    }

    fn ask_for_route(&mut self, goal: Vec3) {
        let (graph, agent, live) = (&*self.graph, &self.agent, &mut *self.live);
        let Shared {
            navmeshes, planner, ..
        } = &mut *self.shared;
        let abilities = abilities_of(&graph[self.body], *self.settings.max_drop);
        let request = live.journey.request(agent, goal, abilities);
        if !planner.admits(request.is_urgent, request.waited) {
            return live.journey.wait_for_route();
        }
        let reporter = &mut live.reported.on(&graph[self.body]);
        let assigned = self.settings.checked_navmesh(graph, reporter);
        let indexed = match assigned {
            Some(node) => navmeshes.get(node),
            None => navmeshes.choose(graph, self.body, agent),
        };
        let Some(indexed) = indexed.filter(|indexed| !indexed.mesh.is_empty()) else {
            self.settings.report_no_navmesh(reporter);
            return live.journey.take_route(agent, goal, &Route::default());
        };
        let level = &mut Colliders {
            graph,
            scene: self.scene,
            capsule: self.capsule,
            agent,
        };
        let Some(route) = planner.plan(&indexed.mesh, indexed.fingerprint, &request, level) else {
            return live.journey.wait_for_route();
        };
        live.navmesh = indexed.node;
        live.journey.take_route(agent, goal, route);
        let stance = Stance {
            feet: agent.feet,
            radius: agent.radius,
            height: agent.height,
        };
        if agent.is_grounded
            && !route.starts_in_nook
            && checks::is_off(stance, route.start.point, &agent.axes, true)
        {
            checks::report_off_navmesh((route.start.point - agent.feet).norm(), reporter);
        }
    }

    /// `None` if the character is to walk on.
    fn use_link(&mut self) -> Option<Order> {
        let Live {
            journey, link_use, ..
        } = &mut *self.live;
        let ahead = journey
            .link_ahead(&self.agent)
            .map(|(link, metres, is_in_sight)| LinkAhead {
                link,
                metres,
                is_in_sight,
            });
        if ahead.is_none() && !link_use.is_crossing() {
            return None;
        }
        match link_use.advance(
            self.graph,
            self.body,
            ahead,
            &mut self.shared.queues,
            self.dt,
        ) {
            LinkStep::Walk => None,
            LinkStep::Wait => {
                journey.hold_on();
                Some(Order::Stand)
            }
            LinkStep::Cross => {
                journey.hold_on();
                // The keys are to be taken back afterwards, if the character then stands.
                self.live.is_steering = true;
                Some(Order::Keep)
            }
            LinkStep::Done => {
                journey.finish_link(&self.agent);
                None
            }
            LinkStep::Failed(link) => {
                journey.fail_link(link);
                None
            }
        }
    }
}

impl Live {
    /// Leaves the movement script alone while the character stands, so that game code may steer.
    pub(super) fn obey(&mut self, graph: &mut Graph, body: Handle<Node>, order: Order) {
        let is_untouched = match order {
            Order::Stand => !self.is_steering,
            Order::Keep => true,
            Order::Face(_) | Order::Walk(_) => false,
        };
        if is_untouched {
            return;
        }
        let was_steering =
            std::mem::replace(&mut self.is_steering, matches!(order, Order::Walk(_)));
        let Some(movement) = graph[body].try_get_script_mut::<SlopeMovement>() else {
            return;
        };
        if let Order::Walk(course) = order {
            let share = (course.speed / movement.top_speed()).min(1.0);
            movement.steer_within(course.heading * share, course.travel_limit());
        } else if was_steering {
            movement.steer(Vec3::zeros());
        }
        if let Order::Face(way) = order {
            movement.face_while_idle(way);
        }
    }
}
