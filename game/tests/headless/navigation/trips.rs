//! Sends a follower wherever a random walk has led, and across each link.

use crate::lab::*;
use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};
use surefoot::{bake_navigation, BakedNavmesh, Link};

pub const RATES: [f32; 3] = [30.0, 60.0, 144.0];

impl Lab {
    /// Adds a character with a `PathFollower`, and makes it the one that is watched.
    pub fn follower_at(&mut self, feet: Vec3, has_moves: bool) -> Handle<Node> {
        let body = self.spawn(feet);
        if has_moves {
            self.add_moves();
        }
        self.graph()[body].add_script(PathFollower::default());
        body
    }

    /// Bakes for the watched character, and returns the navmesh.
    pub fn bake(&mut self) -> Handle<Node> {
        let body = self.body;
        bake_navigation(self.graph(), body).unwrap()
    }

    pub fn links(&self, navmesh: Handle<Node>) -> Vec<Link> {
        BakedNavmesh::links_of(self.node(navmesh))
    }

    pub fn follower(&mut self) -> &mut PathFollower {
        self.script(self.body)
    }

    fn pass(&mut self, seconds: f32) {
        self.run_engine((seconds * self.setting.hertz).ceil() as usize);
    }

    pub fn put(&mut self, feet: Vec3) {
        self.follower().stop();
        self.pass(0.05);
        let place = self.setting.to_world(feet);
        self.movement().teleport(place);
        self.pass(0.25);
    }

    fn is_settled(&mut self) -> bool {
        ["ground", "swim"].contains(&self.movement().mode())
    }

    /// The seconds that it takes to stand or float at `goal`. `None` if it takes over `limit`.
    pub fn trip(&mut self, goal: Vec3, limit: f32) -> Option<f32> {
        let (place, mut time) = (self.setting.to_world(goal), 0.0);
        self.follower().go_to(place);
        while time <= limit {
            self.run_engine(1);
            time += 1.0 / self.setting.hertz;
            let off = self.position() - goal;
            if off.xz().norm() <= 0.5 && off.y.abs() <= 0.5 && self.is_settled() {
                return Some(time);
            }
        }
        None
    }

    /// Presses random keys, and returns the last place where the character stood still.
    pub fn wander(&mut self, seed: u64, jumps: bool) -> Vec3 {
        let random = &mut StdRng::seed_from_u64(seed);
        let mut reached = self.position();
        for _ in 0..random.gen_range(3..14) {
            let way = heading(random.gen_range(0.0..360.0));
            self.movement().set_move_direction(way);
            for _ in 0..random.gen_range(1..6) {
                if jumps && random.gen_bool(0.4) {
                    self.movement().jump();
                }
                self.pass(0.5);
            }
            self.movement().set_move_direction(Vec3::zeros());
            self.pass(0.7);
            if self.is_settled() && !self.movement().is_crouching() {
                reached = self.position();
            }
        }
        reached
    }

    /// The goals of `count` random walks from `start` that a follower does not get to.
    pub fn missed_trips(&mut self, start: Vec3, count: u64, jumps: bool) -> Vec<[Vec3; 2]> {
        let mut missed = Vec::new();
        for seed in 0..count {
            self.setting.hertz = rate_for(seed);
            self.put(start);
            let goal = self.wander(seed, jumps);
            self.put(start);
            if self.trip(goal, 60.0).is_none() {
                missed.push([goal, self.position()]);
            }
        }
        missed
    }

    /// The links that a follower does not cross at its first attempt, coming from rest at the start.
    pub fn missed_links(&mut self, links: impl IntoIterator<Item = Link>, hertz: f32) -> Vec<Link> {
        self.setting.hertz = hertz;
        *self.follower().max_drop = 100.0;
        let is_missed = |link: &Link| {
            self.put(self.setting.to_case(link.start) + Vec3::y() * 0.1);
            let limit = link.cost / self.setting.scale / SPEED * 1.5 + 0.5;
            self.trip(self.setting.to_case(link.end), limit).is_none()
        };
        links.into_iter().filter(is_missed).collect()
    }
}
