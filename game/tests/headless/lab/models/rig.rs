//! A skeleton of bare joints that a test poses by hand.

use super::*;
use fyrox::{
    scene::animation::absm::AnimationBlendingStateMachine as StateMachine, script::ScriptTrait,
};

pub struct Rig {
    pub root: Handle<Node>,
    pub head: Handle<Node>,
    pub hands: [Handle<Node>; 2],
    pub feet: [Handle<Node>; 2],
}

impl Rig {
    /// 1.8 m tall, 0.6 m wide and 0.4 m deep, with a root that stays on the floor. Joints are
    /// placed relative to the hips, which are 1 m up.
    pub fn under(lab: &mut Lab, parent: Handle<Node>, place: Vec3) -> Self {
        let model = lab.add_pivot(parent, place);
        let root = lab.add_pivot(model, Vec3::zeros());
        let hips = lab.add_pivot(root, Vec3::y());
        let mut joint = |x, y, z| lab.add_pivot(hips, v(x, y, z));
        let (_chest, _back) = (joint(0.0, 0.3, 0.2), joint(0.0, 0.3, -0.2));
        Self {
            root,
            head: joint(0.0, 0.8, 0.0),
            hands: [joint(0.3, 0.0, 0.0), joint(-0.3, 0.0, 0.0)],
            feet: [joint(0.1, -1.0, 0.0), joint(-0.1, -1.0, 0.0)],
        }
    }
}

impl Lab {
    pub fn pose(&mut self, joint: Handle<Node>, place: Vec3) {
        self.graph()[joint]
            .local_transform_mut()
            .set_position(place);
    }

    /// A character with both core scripts and a rig, on a floor.
    pub fn rigged(setting: Setting) -> (Self, Rig) {
        let mut lab = Self::new(setting);
        lab.floor();
        let body = lab.spawn(Vec3::zeros());
        lab.graph()[body].add_script(DynamicCapsule::default());
        let rig = Rig::under(&mut lab, body, Vec3::zeros());
        lab.run(0.5);
        (lab, rig)
    }

    /// Tucks both feet up by this many metres.
    pub fn tuck(&mut self, rig: &Rig, by: f32) {
        for (foot, x) in rig.feet.into_iter().zip([0.1, -0.1]) {
            self.pose(foot, v(x, by - 1.0, 0.0));
        }
    }

    /// Lays the rig on its front, 0.4 m high, with its head towards +Z and its middle on the origin.
    pub fn lay_down(&mut self, rig: &Rig) {
        let lying = UnitQuaternion::from_scaled_axis(Vec3::x() * std::f32::consts::FRAC_PI_2);
        let transform = self.graph()[rig.root].local_transform_mut();
        transform
            .set_rotation(lying)
            .set_position(v(0.0, 0.2, -0.9));
    }

    /// Metres between the capsule's ends, horizontally.
    pub fn lying_length(&self) -> f32 {
        let (a, b, _) = self.capsule_shape();
        (a - b).xz().norm()
    }

    pub fn animator(&mut self) -> &mut CharacterAnimator {
        self.script(self.body)
    }

    /// How many layers the character's state machine has.
    pub fn layer_count(&self) -> usize {
        let machine: &StateMachine = self.node(self.find::<StateMachine>()).cast().unwrap();
        machine.machine().layers().len()
    }

    /// Takes a script off the character.
    pub fn remove_script<T: ScriptTrait>(&mut self) {
        let body = self.body;
        let slot = self
            .node(body)
            .scripts()
            .position(|script| script.cast::<T>().is_some());
        self.graph()[body].remove_script(slot.unwrap());
    }

    pub fn fitter(&mut self) -> &mut DynamicCapsule {
        self.script(self.body)
    }
}
