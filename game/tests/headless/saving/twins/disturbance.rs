//! What a game may do to a character at any tick.

use super::*;

#[derive(Clone, Copy, Debug)]
pub enum Switch {
    Movement,
    Capsule,
    Feet,
    Traversal,
    Input,
    MoveClips,
    Node,
}

impl Switch {
    const ALL: [Self; 7] = [
        Self::Movement,
        Self::Capsule,
        Self::Feet,
        Self::Traversal,
        Self::Input,
        Self::MoveClips,
        Self::Node,
    ];

    fn set(self, lab: &mut Lab, is_on: bool) {
        let body = lab.body;
        match self {
            Self::Movement => *lab.movement().enabled = is_on,
            Self::Capsule => *lab.script::<DynamicCapsule>(body).enabled = is_on,
            Self::Feet => *lab.script::<FootPlacement>(body).enabled = is_on,
            Self::Traversal => *lab.script::<Traversal>(body).enabled = is_on,
            Self::Input => *lab.script::<PlayerInput>(body).enabled = is_on,
            Self::MoveClips => *lab.script::<CharacterAnimator>(body).move_clips.enabled = is_on,
            Self::Node => _ = lab.graph()[body].set_enabled(is_on),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Disturbance {
    Reload,
    Clone { keeps_handles: bool },
    Shift(Shift, Vec3),
    Hitch { seconds: f32 },
    Switch(Switch, usize),
}

impl Disturbance {
    /// `tick` is called for each tick that it lasts. Returns how far the origin has moved.
    pub fn happen_to(self, lab: &mut Lab, mut tick: impl FnMut(&mut Lab)) -> Vec3 {
        match self {
            Self::Reload => *lab = lab.reloaded(),
            Self::Clone { keeps_handles } => *lab = lab.cloned(keeps_handles),
            Self::Shift(how, by) => {
                lab.shift_origin(how, by);
                return by;
            }
            Self::Hitch { seconds } => step(&mut lab.engine, seconds),
            Self::Switch(switch, ticks) => {
                switch.set(lab, false);
                (0..ticks).for_each(|_| tick(lab));
                switch.set(lab, true);
            }
        }
        Vec3::zeros()
    }

    pub fn choose(seed: u64, random: &mut StdRng) -> Self {
        match seed % 5 {
            0 => Self::Reload,
            1 => Self::Clone {
                keeps_handles: random.gen(),
            },
            2 => {
                let way = v(
                    random.gen_range(-1.0..1.0),
                    random.gen_range(-0.3..0.3),
                    random.gen_range(-1.0..1.0),
                );
                let how = [Shift::RootNodes, Shift::OneParent][random.gen_range(0..2)];
                Self::Shift(
                    how,
                    way.normalize() * [20.0, 1000.0][random.gen_range(0..2)],
                )
            }
            3 => Self::Hitch {
                seconds: random.gen_range(0.1..1.0),
            },
            _ => Self::Switch(
                *Switch::ALL.choose(random).unwrap(),
                random.gen_range(1..40),
            ),
        }
    }
}
