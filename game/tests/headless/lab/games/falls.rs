//! A character with a `Knockdown`, and the measures of its falls.

use super::*;
use fyrox::scene::{mesh::Mesh, pivot::Pivot};

/// Metres that a joint may move in one tick of getting up.
pub const LONGEST_LEAP: f32 = 0.15;

pub fn wide_floor() -> Block {
    Block::between(v(-30.0, -1.0, -30.0), v(30.0, 0.0, 30.0))
}

impl Lab {
    /// The shipped player, or else a character with the two core scripts that plays the actor's idle.
    pub fn add_faller(&mut self, actor: Option<&Actor>, feet: Vec3) {
        match actor {
            Some(actor) => _ = actor.enter(self, feet, actor.standing[0]),
            None => {
                self.add_player(self.setting.to_world(feet));
                *self.script::<PlayerInput>(self.body).enabled = false;
            }
        }
        let body = self.body;
        if !self.node(body).has_script::<Knockdown>() {
            self.graph()[body].add_script(Knockdown::default());
        }
    }

    /// One that has settled among these blocks.
    pub fn faller_among(
        setting: Setting,
        actor: Option<&Actor>,
        blocks: &[Block],
        feet: Vec3,
    ) -> Self {
        let mut lab = Self::new(setting);
        lab.blocks(blocks);
        lab.add_faller(actor, feet);
        lab.play(0.5);
        lab
    }

    pub fn faller() -> Self {
        Self::faller_among(Setting::default(), None, &[wide_floor()], Vec3::zeros())
    }

    pub fn knockdown(&mut self) -> &mut Knockdown {
        self.script(self.body)
    }

    /// Returns the events.
    pub fn play(&mut self, seconds: f32) -> Vec<KnockdownEvent> {
        let ticks = 0..(seconds * self.setting.hertz).round() as usize;
        let events = ticks.flat_map(|_| {
            self.run_engine(1);
            let script = self.node(self.body).try_get_script::<Knockdown>();
            script.map_or(Vec::new(), |it| it.events().to_vec())
        });
        events.collect()
    }

    pub fn role(&self, role: HumanoidBone) -> Handle<Node> {
        find_bone(&self.engine.scenes[self.scene].graph, self.body, role).unwrap()
    }

    pub fn head(&self) -> Vec3 {
        self.shown_at(self.role(HumanoidBone::Head))
    }

    pub fn hips(&self) -> Vec3 {
        self.shown_at(self.role(HumanoidBone::Hips))
    }

    /// Every bone from the hips down, and the feet wherever they hang, but for what only holds a prop.
    pub fn body_joints(&self) -> Vec<Handle<Node>> {
        let graph = &self.engine.scenes[self.scene].graph;
        let roles = [
            HumanoidBone::Hips,
            HumanoidBone::LeftFoot,
            HumanoidBone::RightFoot,
        ];
        let nodes = roles
            .into_iter()
            .flat_map(|role| graph.traverse_iter(self.role(role)));
        let is_rigid = |mesh: &Mesh| {
            ["leg-", "arm-", "torso"]
                .iter()
                .any(|it| mesh.name().starts_with(it))
        };
        let is_joint = |node: &Node| {
            let is_marker = ["slot", "_end", "root", "antenna"]
                .iter()
                .any(|it| node.name().contains(it));
            (node.cast::<Pivot>().is_some() || node.cast::<Mesh>().is_some_and(is_rigid))
                && !is_marker
        };
        nodes
            .filter(|(_, node)| is_joint(node))
            .map(|(handle, _)| handle)
            .collect()
    }

    pub fn places(&self, nodes: &[Handle<Node>]) -> Vec<Vec3> {
        nodes.iter().map(|node| self.shown_at(*node)).collect()
    }

    /// Ticks until `is_done`, which must be within that many `seconds`. Returns the joints of each tick.
    #[track_caller]
    pub fn film_until(
        &mut self,
        seconds: f32,
        is_done: impl Fn(&Knockdown) -> bool,
    ) -> Vec<Vec<Vec3>> {
        let joints = self.body_joints();
        let mut frames = vec![self.places(&joints)];
        while frames.len() == 1 || !is_done(self.knockdown()) {
            assert!(
                frames.len() as f32 <= seconds * self.setting.hertz,
                "still waiting at {:?}",
                self.hips()
            );
            self.run_engine(1);
            frames.push(self.places(&joints));
        }
        frames
    }

    #[track_caller]
    pub fn fall_to_rest(&mut self, velocity: Vec3) -> Vec<Vec<Vec3>> {
        let velocity = self.setting.turn * velocity * self.setting.scale;
        self.knockdown().fall(velocity);
        self.film_until(4.0, Knockdown::is_at_rest)
    }

    /// Asserts that it gets up with no leap, up to a while after the end.
    #[track_caller]
    pub fn get_up(&mut self) -> Vec<Vec<Vec3>> {
        self.knockdown().get_up();
        let mut frames = self.film_until(6.0, |it| !it.is_down());
        (0..3).for_each(|_| frames.extend(self.film_until(1.0, |_| true)));
        expect(
            "the longest leap of a joint",
            longest_leap(&frames),
            ..LONGEST_LEAP,
        );
        frames
    }
}

pub fn longest_leap(frames: &[Vec<Vec3>]) -> f32 {
    frames
        .windows(2)
        .map(|pair| furthest(&pair[0], &pair[1]))
        .fold(0.0, f32::max)
}

/// How far the deepest of the points is inside a block.
pub fn depth_in<'a>(blocks: &[Block], points: impl IntoIterator<Item = &'a Vec3>) -> f32 {
    let depths = points
        .into_iter()
        .flat_map(|point| blocks.iter().map(|block| -block.distance(*point)));
    depths.fold(f32::MIN, f32::max)
}
