//! The rigs that tests dress a character in, and what is known of them by name. The library is
//! told none of it.

use super::*;
use fyrox::scene::mesh::Mesh;

pub struct Actor {
    pub file: &'static str,
    pub scale: f32,
    /// Clips in which it stands or crouches on the spot. The first is its idle.
    pub standing: &'static [&'static str],
    /// Clips in which it goes forward, each with its speed in m/s. The slowest is first.
    pub gaits: &'static [(&'static str, f32)],
    /// Other clips in which it goes somewhere.
    pub others: &'static [&'static str],
    /// Words in the names of the bones of its head and trunk.
    pub trunk: &'static [&'static str],
    /// The bone of each foot, with the skin on and under it.
    pub feet: &'static [&'static str],
}

/// The only one that is in the repository.
pub const OWN: Actor = Actor {
    file: "mannequin.glb",
    scale: 1.0,
    standing: &["idle", "crouch_idle"],
    gaits: &[("walk", 1.5), ("run", 4.0)],
    others: &["sprint", "crouch_walk"],
    trunk: &["hips", "spine", "chest", "neck", "head"],
    feet: &["foot_l", "foot_r"],
};

pub const REALISTIC: Actor = Actor {
    file: "AnimationLibrary_Godot_Standard.gltf",
    scale: 1.0,
    standing: &[
        "Idle_Loop",
        "Crouch_Idle_Loop",
        "Idle_Talking_Loop",
        "Idle_Torch_Loop",
        "Pistol_Idle_Loop",
        "Sword_Idle",
        "Spell_Simple_Idle_Loop",
        "Dance_Loop",
    ],
    gaits: &[("Walk_Loop", 1.1), ("Jog_Fwd_Loop", 5.9)],
    others: &[
        "Sprint_Loop",
        "Crouch_Fwd_Loop",
        "Walk_Formal_Loop",
        "Push_Loop",
    ],
    trunk: &["hips", "spine", "neck", "head"],
    feet: &["DEF-foot.L", "DEF-foot.R"],
};

pub const KNIGHT: Actor = Actor {
    file: "Knight.glb",
    scale: 0.75,
    standing: &["Idle", "Unarmed_Idle", "2H_Melee_Idle", "Blocking"],
    gaits: &[("Walking_A", 0.7), ("Running_A", 3.3)],
    others: &[
        "Walking_B",
        "Walking_C",
        "Walking_Backwards",
        "Running_B",
        "Running_Strafe_Left",
        "Running_Strafe_Right",
    ],
    trunk: &["hips", "spine", "chest", "head", "Helmet"],
    feet: &["foot.l", "foot.r"],
};

pub const ROBOT: Actor = Actor {
    file: "RobotExpressive.glb",
    scale: 0.4,
    standing: &["Idle"],
    gaits: &[("Walking", 1.9), ("Running", 2.7)],
    others: &[],
    trunk: &["Torso", "Head"],
    feet: &["Foot.L", "Foot.R"],
};

pub const MANNEQUINY: Actor = Actor {
    file: "mannequiny-0.3.0.glb",
    scale: 1.0,
    standing: &["idle", "fight_idle"],
    gaits: &[("run", 7.0)],
    others: &[],
    trunk: &["pelvis", "spine", "neck", "head"],
    feet: &["foot.l", "foot.r"],
};

pub const CYBERPUNK: Actor = Actor {
    file: "Cyberpunk.glb",
    scale: 1.31,
    standing: &["Idle_Neutral", "Idle_Sword", "Idle_Gun_Pointing"],
    gaits: &[("Walk", 1.5), ("Run", 4.8)],
    others: &["Run_Back", "Run_Left", "Run_Right", "Run_Shoot"],
    trunk: &["Body", "Hips", "Abdomen", "Torso", "Chest", "Neck", "Head"],
    feet: &["LowerLeg.L", "LowerLeg.R"],
};

pub const KENNEY: Actor = Actor {
    file: "kenney/character.glb",
    scale: 1.1,
    standing: &["idle", "static"],
    gaits: &[("walk", 1.5)],
    others: &[],
    trunk: &["torso", "antenna"],
    feet: &["leg-left", "leg-right"],
};

pub const FOX: Actor = Actor {
    file: "Fox.glb",
    scale: 0.01,
    standing: &["Survey"],
    gaits: &[("Walk", 1.2), ("Run", 1.5)],
    others: &[],
    trunk: &["Hip", "Spine", "Neck", "Head"],
    feet: &[
        "b_LeftHand_011",
        "b_RightHand_08",
        "b_LeftFoot02_018",
        "b_RightFoot02_022",
    ],
};

pub const HUSKY: Actor = Actor {
    file: "Husky.glb",
    scale: 0.25,
    standing: &["Idle", "Idle_2", "Idle_2_HeadLow", "Eating"],
    gaits: &[("Walk", 0.5), ("Gallop", 1.7)],
    others: &[],
    trunk: &["Torso", "Neck", "Head"],
    feet: &["IKFrontLeg.L", "IKFrontLeg.R", "IKBackLeg.L", "IKBackLeg.R"],
};

pub const HORSE: Actor = Actor {
    file: "Horse-Mesh2Motion.glb",
    scale: 1.0,
    standing: &["Idle", "Eating", "Rest_Pose"],
    gaits: &[("Walk", 1.5), ("Trot", 3.0)],
    others: &["Run"],
    trunk: &["hips", "spine", "ribcage", "head", "nose", "mouth"],
    feet: &[
        "front_leg_ankle_l",
        "front_leg_ankle_r",
        "back_leg_foot_l",
        "back_leg_foot_r",
    ],
};

pub const SPIDER: Actor = Actor {
    file: "Spider.glb",
    scale: 0.67,
    standing: &["Idle", "Rest Pose"],
    gaits: &[("Walk", 0.85)],
    others: &[],
    trunk: &["hips", "spine", "head", "teeth", "tail"],
    feet: &[
        "leg_a_tip_l",
        "leg_a_tip_r",
        "leg_b_tip_l",
        "leg_b_tip_r",
        "leg_c_tip_l",
        "leg_c_tip_r",
        "leg_d_tip_l",
        "leg_d_tip_r",
    ],
};

pub const HUMANOIDS: [&Actor; 6] = [
    &REALISTIC,
    &KNIGHT,
    &ROBOT,
    &MANNEQUINY,
    &CYBERPUNK,
    &KENNEY,
];
pub const ANIMALS: [&Actor; 4] = [&FOX, &HUSKY, &HORSE, &SPIDER];

impl Actor {
    /// Every clip in which it stands, crouches or walks.
    pub fn clips(&self) -> impl Iterator<Item = &'static str> {
        let gaits = self.gaits.iter().map(|(clip, _)| clip);
        self.standing
            .iter()
            .chain(gaits)
            .chain(self.others)
            .copied()
    }

    /// Adds a character with both core scripts, which plays the clip.
    pub fn enter(&self, lab: &mut Lab, feet: Vec3, clip: &str) -> Handle<Node> {
        let body = lab.spawn(feet);
        lab.graph()[body].add_script(DynamicCapsule::default());
        lab.wear(self.file, self.scale * lab.setting.scale);
        lab.play_clip(clip);
        body
    }

    /// At the origin of a floor, and settled.
    pub fn on_floor(&self, clip: &str) -> Lab {
        let mut lab = Lab::default();
        lab.floor();
        self.enter(&mut lab, Vec3::zeros(), clip);
        lab.run(1.5);
        lab
    }

    /// The skin of each foot, as drawn.
    pub fn soles(&self, lab: &Lab) -> Vec<Vec<Vec3>> {
        self.soles_cut_by(lab, |_, _| None)
    }

    /// The same, with any further point that `cut` finds on the edge between two vertices.
    pub fn soles_cut_by(
        &self,
        lab: &Lab,
        cut: impl Fn(Vec3, Vec3) -> Option<Vec3>,
    ) -> Vec<Vec<Vec3>> {
        let graph = &lab.engine.scenes[lab.scene].graph;
        let is_under = |node: &Node, foot: &str| {
            oracle::lineage(graph, node.handle()).any(|node| node.name() == foot)
        };
        let mut soles = vec![Vec::new(); self.feet.len()];
        let foot_of = |node: &Node| self.feet.iter().position(|foot| is_under(node, foot));
        lab.for_each_mesh(foot_of, |mesh, mut vertices| {
            for surface in mesh.surfaces() {
                let data = surface.data_ref().data_ref();
                let own = vertices
                    .split_off(..data.vertex_buffer.vertex_count() as usize)
                    .unwrap();
                for (foot, point) in own.iter().flatten() {
                    soles[*foot].push(*point);
                }
                for edge in data
                    .geometry_buffer
                    .iter()
                    .flat_map(|triangle| triangle.edges())
                {
                    if let Some(((foot, a), (_, b))) =
                        own[edge.a as usize].zip(own[edge.b as usize])
                    {
                        soles[foot].extend(cut(a, b));
                    }
                }
            }
        });
        soles
    }

    /// The skin of its head and trunk, as drawn.
    pub fn trunk(&self, lab: &Lab) -> Vec<Vec3> {
        lab.skin(|bone| self.trunk.iter().any(|word| bone.name().contains(word)))
    }
}

impl Lab {
    /// The vertices that follow the bones, or belong to the rigid meshes, that pass the test. They
    /// are as drawn, in the case's own coordinates.
    pub fn skin(&self, counts: impl Fn(&Node) -> bool) -> Vec<Vec3> {
        let mut points = Vec::new();
        self.for_each_mesh(
            |node| counts(node).then_some(()),
            |_, vertices| points.extend(vertices.iter().flatten().map(|(_, point)| point)),
        );
        points
    }

    /// With all of its vertices in order: each that has a label, and `None` for the rest.
    fn for_each_mesh<T: Copy>(
        &self,
        label: impl Fn(&Node) -> Option<T>,
        mut found: impl FnMut(&Mesh, &[Option<(T, Vec3)>]),
    ) {
        let graph = &self.engine.scenes[self.scene].graph;
        let mut labels = vec![None; graph.capacity() as usize];
        for (handle, node) in graph.traverse_iter(self.body) {
            labels[handle.index() as usize] = label(node);
        }
        for mesh in graph
            .traverse_iter(self.body)
            .filter_map(|(_, node)| node.cast::<Mesh>())
        {
            let mut vertices = Vec::new();
            skinning::for_each_vertex(graph, mesh, |bone, point| {
                vertices.push(
                    labels[bone.index() as usize].map(|label| (label, self.setting.to_case(point))),
                );
            });
            found(mesh, &vertices);
        }
    }

    /// The character's node of this name.
    pub fn bone(&self, name: &str) -> Handle<Node> {
        let graph = &self.engine.scenes[self.scene].graph;
        graph.find_by_name(self.body, name).unwrap().0
    }

    pub fn place_feet(&mut self) {
        let body = self.body;
        self.graph()[body].add_script(FootPlacement::default());
    }

    pub fn feet(&mut self) -> &mut FootPlacement {
        self.script(self.body)
    }

    /// Where each node under the body is drawn, but for colliders.
    pub fn joints(&self) -> Vec<Vec3> {
        let nodes = self.engine.scenes[self.scene]
            .graph
            .traverse_iter(self.body);
        let joints = nodes.filter(|(_, node)| !node.is_collider());
        joints.map(|(handle, _)| self.shown_at(handle)).collect()
    }

    /// The body's capsule, and the rest of its row.
    pub fn capsules(&self) -> Vec<Handle<Node>> {
        let children = self.node(self.body).children().iter().copied();
        children
            .filter(|child| *child == self.capsule || self.node(*child).name().ends_with("(row)"))
            .collect()
    }
}

/// The least and the most of the points along an axis.
pub fn extent(points: &[Vec3], axis: Vec3) -> (f32, f32) {
    let along = points.iter().map(|point| point.dot(&axis));
    along.fold((f32::MAX, f32::MIN), |(low, high), at| {
        (low.min(at), high.max(at))
    })
}

/// The furthest that any point is from its counterpart.
pub fn furthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b).norm())
        .fold(0.0, f32::max)
}

pub fn percentile_95(mut values: Vec<f32>) -> f32 {
    values.sort_by(f32::total_cmp);
    values.get(values.len() * 95 / 100).copied().unwrap_or(0.0)
}
