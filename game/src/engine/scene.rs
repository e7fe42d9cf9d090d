//! What all the scripts of one scene share, and when in a tick it is brought up to date.

use super::{
    body::{joint_index::JointIndex, own_bodies::OwnBodies, physics},
    clips::ClipIntake,
    late_updates::LateUpdates,
    nodes,
    quirks::{
        body_poses::BodyPoses, joint_frames::JointMaker, last_collider::LastCollider, reused_slots,
        step_detection, unseen_bodies,
    },
    world::{
        baked::BakedGeometry,
        directory::Directory,
        nearby::Surroundings,
        neighbours::Neighbours,
        zones::{Pool, Pull, Zones},
    },
};
use crate::{
    fit::{LegPose, Pose},
    geometry::Vec3,
};
use fyrox::{
    core::pool::Handle,
    fxhash::{FxHashMap, FxHashSet},
    graph::SceneGraph,
    scene::{
        graph::{event::GraphEvent, Graph},
        node::Node,
    },
};
use std::{
    any::Any,
    sync::mpsc::{channel, Receiver},
};

pub struct SceneState {
    /// The node that ends each tick.
    pub keeper: Handle<Node>,
    /// The scripts that the keeper is to update late in this tick.
    pub late_updates: LateUpdates,
    /// The fallen bodies that were posed in the last tick.
    pub fallen_poses: Vec<Handle<Node>>,
    /// For a body whose animating script is on a node under it, that node.
    pub animators: FxHashMap<Handle<Node>, Handle<Node>>,
    pub baked: BakedGeometry,
    body_poses: BodyPoses,
    pub clips: ClipIntake,
    pub directory: Directory,
    pub joint_index: JointIndex,
    /// Made when it is first needed.
    pub(super) joint_maker: Option<JointMaker>,
    last_collider: LastCollider,
    pub own_bodies: OwnBodies,
    pub neighbours: Neighbours,
    /// What the path followers share. Its type belongs to their script.
    pub navigation: Option<Box<dyn Any + Send>>,
    pub zones: Zones<Pull>,
    pub pools: Zones<Pool>,
    /// Scratch memory, which the characters use in turn. A single copy stays in the processor's
    /// cache.
    pub(super) surroundings: Surroundings,
    pub pose: Pose,
    pub leg_pose: LegPose,
    /// How many ticks have begun.
    pub tick: u64,
    /// Whether physics has run since the last tick. Scripts are not told of a pause.
    pub has_stepped: bool,
    /// How far the horizontal has been moved since physics last saw it, if a character has noticed a
    /// shift.
    pub origin_shift: Option<Vec3>,
    /// The part of `origin_shift` from earlier ticks of a pause.
    earlier_shift: Vec3,
    events: Receiver<GraphEvent>,
    /// The nodes that have come since the last tick began.
    added: Vec<Handle<Node>>,
    /// How many of the `added` nodes [`Self::show_to_physics`] has handled.
    shown_to_physics: usize,
    /// The nodes that were added during the tick before this.
    new_nodes: Vec<Handle<Node>>,
    /// The `new_nodes` and their ancestors.
    grown: FxHashSet<Handle<Node>>,
    /// The engine's time at the start of the last tick, and at its end.
    last_tick: Option<(f32, f32)>,
    /// Seconds.
    dt: f32,
    is_in_tick: bool,
    had_physics: bool,
}

impl SceneState {
    /// The node that has the body's animating script, if it has one.
    pub fn animator_of(&self, body: Handle<Node>) -> Handle<Node> {
        self.animators.get(&body).copied().unwrap_or(body)
    }

    pub fn new(graph: &mut Graph) -> Self {
        let (sender, events) = channel();
        for (handle, _) in graph.pair_iter() {
            // The receiver is right here.
            let _ = sender.send(GraphEvent::Added(handle));
        }
        graph.event_broadcaster.subscribe(sender);
        Self {
            keeper: Handle::NONE,
            late_updates: LateUpdates::default(),
            fallen_poses: Vec::new(),
            joint_maker: None,
            animators: FxHashMap::default(),
            baked: BakedGeometry::default(),
            body_poses: BodyPoses::default(),
            clips: ClipIntake::default(),
            directory: Directory::default(),
            joint_index: JointIndex::default(),
            last_collider: LastCollider::default(),
            own_bodies: OwnBodies::default(),
            neighbours: Neighbours::default(),
            navigation: None,
            zones: Zones::default(),
            pools: Zones::default(),
            surroundings: Surroundings::default(),
            pose: Pose::default(),
            leg_pose: LegPose::default(),
            tick: 0,
            has_stepped: true,
            origin_shift: None,
            earlier_shift: Vec3::zeros(),
            shown_to_physics: 0,
            events,
            added: Vec::new(),
            new_nodes: Vec::new(),
            grown: FxHashSet::default(),
            last_tick: None,
            dt: 0.0,
            is_in_tick: false,
            had_physics: true,
        }
    }

    /// Every script calls this as its update begins. True for the first call in a tick.
    pub fn begin_tick(&mut self, graph: &Graph, time: f32, dt: f32) -> bool {
        if self.is_in_tick && self.began_at(time) {
            return false;
        }
        let has_run = step_detection::has_run_since_mark(graph);
        let follows_on = self.last_tick.is_some_and(|(_, end)| time <= end);
        self.baked
            .drop_outdated(!self.is_in_tick && (follows_on || !has_run));
        self.has_stepped = has_run && self.had_physics;
        self.last_collider.begin_tick(self.has_stepped);
        // A saved game's last step is taken to have been as long as its first.
        let last_dt = self.last_tick.map_or(dt, |_| self.dt);
        let is_known = self.has_stepped && !self.has_run_unscripted(graph);
        let step = physics::step_length(graph, last_dt).filter(|_| is_known);
        self.zones.begin_tick(graph, step);
        self.pools.begin_tick(graph, step);
        self.last_tick = Some((time, time + dt));
        self.is_in_tick = true;
        self.dt = dt;

        // A script that has not run since the last tick began is gone, or asleep.
        self.neighbours.forget_before(self.tick);
        self.tick += 1;
        self.late_updates.clear();
        self.origin_shift.take_if(|_| self.has_stepped);
        self.earlier_shift = self.origin_shift.unwrap_or_default();
        self.shown_to_physics = 0;

        self.follow_graph(graph);
        self.new_nodes.clear();
        std::mem::swap(&mut self.new_nodes, &mut self.added);
        self.grown.clear();
        for node in &self.new_nodes {
            let mut above = nodes::ancestry(graph, *node);
            // Above a node that is listed already, all are.
            above.all(|(handle, _)| self.grown.insert(handle));
        }
        true
    }

    /// Each character that finds the level shifted in this tick tells of the same shift.
    pub fn note_origin_shift(&mut self, shift: Vec3) {
        self.origin_shift = Some(self.earlier_shift + shift);
    }

    /// For a script that has come with a saved game or a copy, and goes on at once. Queries find no
    /// body before its first step, so if a new body `is_needed`, physics takes a step of no time.
    /// That step uses up the forces and the kinematic moves that are waiting.
    pub fn show_to_physics(
        &mut self,
        graph: &mut Graph,
        is_needed: impl Fn(&Graph, Handle<Node>) -> bool,
    ) {
        self.follow_graph(graph);
        let mut unseen = self.added[self.shown_to_physics..].iter().copied();
        let is_body = |node| graph.try_get_node(node).is_ok_and(Node::is_rigid_body);
        if unseen.any(|node| is_body(node) && is_needed(graph, node)) {
            self.shown_to_physics = self.added.len();
            unseen_bodies::step_in_no_time(graph);
            self.baked.drop_outdated(false);
        }
    }

    /// True if physics has stepped this scene, and no script of Surefoot's has been updated in it.
    pub fn has_run_unscripted(&self, graph: &Graph) -> bool {
        self.tick == 0 && step_detection::has_ever_run(graph)
    }

    /// True if the tick of this number is under way, and its physics step is still to come.
    pub fn is_in_tick(&self, tick: u64) -> bool {
        self.is_in_tick && self.tick == tick
    }

    /// Keeps the next search from reusing the results of the last.
    pub fn forget_search(&mut self) {
        self.surroundings.made_for = Default::default();
    }

    fn began_at(&self, time: f32) -> bool {
        self.last_tick.is_some_and(|(start, _)| start == time)
    }

    /// Makes the clips of every character sound. Call once a tick, before the late updates.
    pub fn repair_clips(&mut self, graph: &Graph, is_character: fn(&Node) -> bool) {
        self.follow_graph(graph);
        self.clips.update(graph, is_character);
    }

    /// Call once all scripts have run, just before physics does.
    pub fn end_tick(&mut self, graph: &mut Graph) {
        if std::mem::take(&mut self.is_in_tick) {
            self.follow_graph(graph);
            let step = physics::step_time(graph, self.dt).unwrap_or(0.0);
            self.body_poses.mend(graph, step);
            for node in self.new_nodes.iter().chain(&self.added) {
                reused_slots::place_new_node(graph, *node);
            }
            self.own_bodies
                .settle(graph, &self.joint_index, self.body_poses.nested());
            self.baked.watch(graph);
            self.last_collider.guard(graph);
            self.had_physics = *graph.physics.enabled;
            step_detection::mark(graph);
        }
    }

    /// Whether a node has been added under `node` since the last tick.
    pub fn has_grown(&self, node: Handle<Node>) -> bool {
        self.grown.contains(&node)
    }

    fn follow_graph(&mut self, graph: &Graph) {
        for event in self.events.try_iter() {
            match event {
                GraphEvent::Added(handle) => {
                    if let Ok(node) = graph.try_get_node(handle) {
                        self.joint_index.add(graph, handle, node);
                        self.body_poses.add(handle, node);
                        self.clips.add(handle, node);
                        self.directory.add(handle, node);
                        self.own_bodies.add(handle, node);
                        self.added.push(handle);
                    }
                }
                GraphEvent::Removed(handle) => {
                    self.joint_index.remove(handle);
                    self.animators.remove(&handle);
                    self.last_collider.note_removal(handle);
                }
            }
        }
        self.joint_index.refresh(graph);
    }
}
