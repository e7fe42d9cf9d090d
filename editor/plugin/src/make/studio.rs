//! Gets a clip from wherever it is, and readies it for its part. It leaves the scene as it is.

use super::{
    files::SHORTEST,
    library::{built_in_way, is_sidestep, Library, Origin, BUILT_IN},
    motion::{harmonic, Motion},
    names::may_say_way,
    stand_in::StandIn,
    timing::{retimed, turned},
    Role,
};
use crate::{
    nodes::{self, Vec3},
    skin::{middle, Skin},
    trial::median,
};
use fyrox::{
    core::{algebra::UnitQuaternion, math::lerpf, pool::Handle},
    generic_animation::RootMotionSettings,
    graph::SceneGraph,
    scene::{
        animation::{Animation, AnimationPlayer},
        graph::Graph,
        node::Node,
    },
};
use std::{f32::consts::TAU, ops::RangeInclusive};
use surefoot::editor::{
    angle_about, built_in::clips, edit_positions, only, repair_rotations, Figure, Puppet, Region,
    Travel,
};

/// Short legs swing faster, as a pendulum does, but a cartoon's would be a blur.
const LEAST_STRETCH: f32 = 0.7;
/// Legs under this share of a person's would take over five steps a second at the default speed. They
/// run in bounds, of up to this many times their own stride.
const SHORT_LEGS: f32 = 0.8;
const LONGEST_STRIDE: f32 = 2.2;
/// Sidesteps are most of the clips and the least seen, so they are stored with this much more error.
const SIDESTEP_SLACK: f32 = 1.8;
/// The share of its height that a model may rise by in a clip for the air. The body does the rest.
const MOST_RISE: f32 = 0.06;
/// The share of its height by which a clip's feet may miss the floor: 1.3 cm on a person.
const UNSEEN: f32 = 0.007;
/// A clip whose body is this share of its height from where the model stands was captured elsewhere.
const ASTRAY: f32 = 0.25;
/// An animal whose clips are this share of its height over the floor flies.
const FLIES: f32 = 0.15;
/// A clip's travel, or a built-in one's figure, is its speed if the feet agree within this share.
const SAME_SPEED: f32 = 0.06;
/// The share by which a planted foot's speed may typically miss the gait's: 0.3 m/s in a run.
const UNSTEADY: f32 = 0.075;
/// How many times as long a part of a step may be made.
const STRETCH: RangeInclusive<f32> = 0.35..=2.5;
/// Degrees from the front within which a clip goes forwards.
const FORWARDS: f32 = 22.5;
/// Degrees from the front past which a gait is turned to it, and a clip that stays on the spot.
const OFF_COURSE: f32 = 3.0;
const LOOKS_AWAY: f32 = 70.0;
/// Steps a second. A gait with fewer was made in slow motion, and is given the second figure.
const SLOW_MOTION: f32 = 1.0;
const STROLL: f32 = 1.5;
/// Heights per second over which a clip with no name is a run.
const RUNNING: f32 = 1.3;
/// An idle whose hips are within this share of a leg's length of the rest pose's only leans.
const LEAST_SHIFT: f32 = 0.12;

/// A clip on the spot, and what it has shown.
#[derive(Clone)]
pub struct Take {
    pub clip: Animation,
    /// The world velocity at which its planted feet stand still.
    pub stride: Option<Vec3>,
    /// Pairs of steps in a gait.
    pub cycles: u8,
    /// Whether it moves otherwise than the clip that it came from.
    pub is_altered: bool,
    /// Whether it plays off the ground, where the feet need not be exact.
    pub is_airborne: bool,
}

impl Take {
    pub fn steps_per_second(&self) -> f32 {
        2.0 * f32::from(self.cycles) / self.clip.length()
    }

    /// Plays only what lies between these seconds from its start, if that leaves anything.
    fn keep(&mut self, from: f32, to: f32) {
        let (whole, length) = (self.clip.time_slice(), self.clip.length());
        // Seconds that rounding may leave.
        const ROUNDING: f32 = 1.0e-3;
        let to = if to < length - ROUNDING { to } else { length };
        if from < to && (from > 0.0 || to < length) {
            let end = if to < length {
                whole.start + to
            } else {
                whole.end
            };
            self.clip.set_time_slice(whole.start + from..end);
            self.clip.rewind();
            self.is_altered = true;
        }
    }
}

pub struct Studio<'a> {
    graph: &'a Graph,
    model: Handle<Node>,
    pub library: &'a Library,
    pub figure: Option<Figure>,
    puppet: Option<Puppet>,
    stand_in: StandIn,
    /// The model's children that carry its skin between them.
    tops: Vec<Handle<Node>>,
    /// The clip that it stands in.
    idle: Option<Animation>,
    height: f32,
    pub up: Vec3,
    /// What the model is yet to be scaled by.
    scale: f32,
    /// How far the model's own idle stands from its rest pose, level, in world space.
    shift: Option<Vec3>,
}

impl<'a> Studio<'a> {
    pub fn new(graph: &'a Graph, model: Handle<Node>, library: &'a Library, scale: f32) -> Self {
        let figure = Figure::of(graph, model).ok();
        let feet = Vec::from_iter(figure.iter().flat_map(Figure::feet));
        let stand_in = StandIn::of(graph, model, &feet);
        let (bones, mut tops) = (
            Skin::of(graph, model).main_bones(),
            graph[model].children().to_vec(),
        );
        tops.retain(|top| {
            bones
                .iter()
                .any(|bone| nodes::is_within(graph, *bone, *top))
        });
        Self {
            graph,
            model,
            library,
            figure,
            puppet: Puppet::new(),
            height: stand_in.height.unwrap_or(1.0),
            stand_in,
            tops,
            idle: None,
            up: nodes::up(graph),
            scale,
            shift: None,
        }
    }

    /// Makes the built-in clips stand where this idle does, or the model would slide between them.
    pub fn stand_as(&mut self, idle: &str) -> Option<()> {
        self.idle = Some(self.stance(idle)?.clip);
        let built_in = format!("{BUILT_IN}{}", Role::Idle.state());
        let figure = self.figure.as_ref().filter(|_| idle != built_in)?;
        let (hips, least) = (figure.hips(), LEAST_SHIFT * figure.leg_length());
        let clips = [self.fetch(idle)?.0, self.fetch(&built_in)?.0];
        let [own, built_in] = clips.map(|clip| self.stand_in.place(&clip, hips));
        self.shift =
            Some(nodes::level(own - built_in, self.up)).filter(|shift| shift.norm() > least);
        Some(())
    }

    /// The clip as it was made, and its speed if that is known.
    fn fetch(&self, name: &str) -> Option<(Animation, Option<f32>)> {
        let (graph, figure) = (self.graph, self.figure.as_ref());
        let (mut clip, speed) = match self.library.find(name)?.origin {
            Origin::Player(player) => {
                let clips = graph
                    .try_get_of_type::<AnimationPlayer>(player)
                    .ok()?
                    .animations();
                (clips.find_by_name_ref(name)?.1.clone(), None)
            }
            Origin::File(file, index) => (
                self.library.files[file].import(index, graph, self.model, figure)?,
                None,
            ),
            Origin::BuiltIn => {
                let (figure, puppet) = (figure?, self.puppet.as_ref()?);
                let size = figure.leg_length() / puppet.figure.leg_length();
                let longer = (SHORT_LEGS / (size * self.scale)).clamp(1.0, LONGEST_STRIDE);
                let mut all = clips::with_stride(longer).into_iter();
                let clip = all.find(|clip| name.strip_prefix(BUILT_IN) == Some(&clip.name))?;

                // A jump takes as long whatever the legs.
                let stretch = clip
                    .speed
                    .map_or(1.0, |_| (size * self.scale).sqrt().max(LEAST_STRETCH));
                let slack = if is_sidestep(name) {
                    SIDESTEP_SLACK
                } else {
                    1.0
                };
                let adopted = figure.adopt(&puppet.figure, &puppet.perform(&clip), stretch, slack);
                // These tracks would be half of the scene's size. Fingers stay as the idle has them,
                // and arms swing as they do going forwards.
                let adopted = only(&adopted, |node, moves| {
                    match (figure.region(node), is_sidestep(name)) {
                        (Region::Details, _) => clip.name == Role::Idle.state(),
                        (Region::Arms, true) => false,
                        (Region::Trunk, true) => moves,
                        _ => true,
                    }
                });
                let adopted = match self.shift {
                    Some(shift) => edit_positions(graph, &adopted, &self.tops, |_, _| shift),
                    None => adopted,
                };
                (adopted, clip.speed.map(|speed| speed * size / stretch))
            }
        };
        repair_rotations(&clip);
        clip.set_name(name);
        Some((clip, speed))
    }

    /// For an action, which keeps its travel.
    pub fn as_made(&self, name: &str) -> Option<Animation> {
        Some(self.fetch(name)?.0)
    }

    /// The way that the model looks: along its own gait's `stride`, or else as its skeleton shows. A
    /// stride tells which of the model's axes that is.
    pub fn front(&self, stride: Option<Vec3>) -> Option<Vec3> {
        let turned = nodes::world_rotation(self.graph, self.model);
        let axes = [Vec3::z(), Vec3::x(), Vec3::y()].map(|axis| turned * axis);
        let nearest = stride.and_then(|stride| {
            let ways = axes.into_iter().flat_map(|axis| [axis, -axis]);
            ways.max_by(|a, b| a.dot(&stride).total_cmp(&b.dot(&stride)))
        });
        let nearest = nearest.map(|way| nodes::heading(way, self.up));
        nearest.or(self.figure.as_ref().map(Figure::front))
    }

    /// The part of a clip that is meant to be played, on the spot. Its `stride` is that of its travel, or
    /// of a built-in gait as it was made.
    pub fn on_the_spot(&mut self, name: &str, loops: bool, is_gait: bool) -> Option<Take> {
        let (mut clip, speed) = self.fetch(name)?;
        clip.set_enabled(true).set_loop(loops).rewind();
        let built_in = speed.zip(self.figure.as_ref()).map(|(speed, figure)| {
            let angle = built_in_way(name).unwrap_or(0.0).to_radians();
            UnitQuaternion::new(self.up * -angle) * figure.front() * speed
        });
        let mut take = Take {
            clip,
            stride: built_in,
            cycles: 1,
            is_altered: false,
            is_airborne: false,
        };
        if name.starts_with(BUILT_IN) {
            return Some(take);
        }
        if let Some(motion) = self.stand_in.play(&take.clip) {
            let meant = if is_gait {
                motion.cycle()
            } else {
                motion.performance()
            };
            take.keep(meant.start, meant.end);
        }
        if let Some(travel) = Travel::of(self.graph, &take.clip, self.height, self.up) {
            take.stride = Some(travel.offset / take.clip.length());
            take.clip = travel.taken_from(self.graph, &take.clip, loops, self.up);
            take.clip.set_root_motion_settings(None);
            take.is_altered = true;
        }
        self.face_front(&mut take, name);
        Some(take)
    }

    /// Turns a humanoid's clip that was captured looking another way. The hips alone may be turned far
    /// in a strafe, and in a fighter's stance.
    fn face_front(&mut self, take: &mut Take, name: &str) -> Option<()> {
        let (figure, up) = (
            self.figure.as_ref().filter(|_| !may_say_way(name))?,
            self.up,
        );
        let (front, look) = (
            figure.front(),
            middle(&self.stand_in.gaps(&take.clip, figure.thighs())).cross(&up),
        );
        let ahead = take
            .stride
            .filter(|stride| stride.angle(&look) < 2.0 * FORWARDS.to_radians());
        let least = if ahead.is_some() {
            OFF_COURSE
        } else {
            LOOKS_AWAY
        };
        let angle = angle_about(ahead.unwrap_or(look), front, up);
        if angle.abs() > least.to_radians() {
            let turn = UnitQuaternion::new(up * angle);
            take.clip = turned(self.graph, &take.clip, &self.tops, turn);
            take.stride = take.stride.map(|stride| turn * stride);
            take.is_altered = true;
        }
        Some(())
    }

    /// Brings a clip whose feet are `hover` over the floor down to it, or up. One that was captured
    /// away from the origin is brought there.
    fn put_on_floor(&self, take: &mut Take, motion: &Motion, hover: f32) {
        let flies = self.figure.is_none() && hover > FLIES * self.height;
        let hover = if hover.abs() > UNSEEN * self.height && !flies {
            hover
        } else {
            0.0
        };
        let middles: Vec<_> = motion.samples.iter().map(|pose| middle(pose)).collect();
        let aside = nodes::level(middle(&middles) - self.stand_in.middle, self.up);
        let aside = if aside.norm() > ASTRAY * self.height {
            aside
        } else {
            Vec3::zeros()
        };
        let shift = -self.up * hover - aside;
        if shift != Vec3::zeros() {
            take.clip = edit_positions(self.graph, &take.clip, &self.tops, |_, _| shift);
            take.is_altered = true;
        }
    }

    /// A clip that loops with its feet still.
    pub fn stance(&mut self, name: &str) -> Option<Take> {
        let mut take = self.on_the_spot(name, true, false)?;
        take.stride = None;
        if let Some(motion) = self.stand_in.play(&take.clip) {
            self.put_on_floor(&mut take, &motion, motion.low(0.5));
        }
        Some(take)
    }

    /// A person who walks has a foot down all the time, though a clip for other legs may not.
    fn keep_foot_down(&mut self, take: &mut Take) -> Option<()> {
        let motion = self.stand_in.play(&take.clip)?;
        if motion.low(0.5) - motion.low(0.1).max(0.0) > 2.0 * UNSEEN * self.height {
            self.lower(take, &motion.lows);
        }
        Some(())
    }

    /// Lowers a clip by the `depths`, which are at even steps from its start to its end.
    fn lower(&self, take: &mut Take, depths: &[f32]) {
        let (start, last) = (take.clip.time_slice().start, (depths.len() - 1) as f32);
        let step = take.clip.length() / last;
        take.clip = edit_positions(self.graph, &take.clip, &self.tops, |time, _| {
            let at = ((time - start) / step).clamp(0.0, last);
            -self.up * lerpf(depths[at as usize], depths[at.ceil() as usize], at.fract())
        });
        take.is_altered = true;
    }

    /// A clip that walks or runs in any direction, as the gait in this `role`.
    pub fn gait(&mut self, name: &str, role: Role) -> Option<Take> {
        let mut take = self.on_the_spot(name, true, true)?;
        if matches!(role, Role::Walk | Role::CrouchWalk) && self.figure.is_some() {
            self.keep_foot_down(&mut take);
        }
        if let Some(motion) = self.stand_in.play(&take.clip) {
            let stance = motion.stance(take.stride.unwrap_or(self.likely_front()));
            self.put_on_floor(
                &mut take,
                &motion,
                stance.map_or(motion.low(0.1), |stance| stance.hover),
            );
            if std::env::var("CLIP").is_ok_and(|c| name.contains(&c)) {
                println!(
                    "CLIP {name} len {} h {} known {:?} stance {:?}",
                    take.clip.length(),
                    self.height,
                    take.stride.map(|s| (s.x, s.z)),
                    stance.map(|s| (s.velocity.x, s.velocity.z, s.hover))
                );
                for pair in motion.soles.windows(2).step_by(1 + motion.soles.len() / 60) {
                    let mut l = String::from("CLIP ");
                    for foot in motion.feet.iter().take(8) {
                        let at = *foot
                            .iter()
                            .min_by(|a, b| pair[0][**a].y.total_cmp(&pair[0][**b].y))
                            .unwrap();
                        l += &format!(
                            "{:6.1}/{:5.1} ",
                            (pair[0][at].y - motion.floor) / self.height * 180.0,
                            (pair[0][at].z - pair[1][at].z) / motion.step / self.height * 1.8
                        );
                    }
                    println!("{l}");
                }
            }
            let feet = stance.map(|stance| stance.velocity);
            take.stride = match take.stride.zip(feet) {
                // Feet that were made for other legs may not keep up with the travel.
                Some((known, feet)) => {
                    let share = feet.dot(&known) / known.norm_squared();
                    let is_off = share > 0.0 && (share - 1.0).abs() > SAME_SPEED;
                    Some(if is_off { known * share } else { known })
                }
                None => take.stride.or(feet),
            };
            take.cycles = motion.cycles();
            self.steady(&mut take, &motion);
            let stretch = take.steps_per_second() / STROLL;
            if take.stride.is_some() && take.steps_per_second() < SLOW_MOTION {
                take.clip = retimed(&take.clip, &vec![stretch; motion.lows.len()]);
                take.stride = take.stride.map(|stride| stride / stretch);
                take.is_altered = true;
            }
        }
        take.stride = take.stride.map(|stride| stride * self.scale);
        Some(take)
    }

    /// Many clips ease their feet in and out of a step, which no body that goes steadily can match. Such
    /// a gait is hurried where its planted foot is slow, and held back where that is fast.
    fn steady(&self, take: &mut Take, motion: &Motion) -> Option<()> {
        let paces = motion.paces(take.stride?);
        let errors = paces.windows(3).filter_map(|three| {
            let sum: Option<f32> = three.iter().copied().sum();
            Some((sum? / 3.0 - 1.0).abs())
        });
        if median(errors)? > UNSTEADY {
            let (least, most) = (*STRETCH.start(), *STRETCH.end());
            let stretches = paces
                .iter()
                .map(|pace| pace.unwrap_or(1.0).clamp(least, most));
            take.clip = retimed(&take.clip, &stretches.collect::<Vec<_>>());
            take.is_altered = true;
        }
        Some(())
    }

    fn likely_front(&self) -> Vec3 {
        let own = nodes::world_rotation(self.graph, self.model) * Vec3::z();
        self.front(None).unwrap_or(nodes::heading(own, self.up))
    }

    /// What a clip is, by how it moves: an idle, or a walk or a run that goes forwards.
    pub fn shows(&mut self, name: &str) -> Option<Role> {
        let take = self
            .gait(name, Role::Run)
            .filter(|take| take.clip.length() >= SHORTEST)?;
        let motion = self.stand_in.play(&take.clip)?;
        let Some(stride) = take.stride else {
            return motion.is_calm().then_some(Role::Idle);
        };
        let runs = motion.leaves_ground() || stride.norm() > RUNNING * self.height * self.scale;
        let is_forwards = self
            .front(None)
            .is_none_or(|front| front.angle(&stride) < FORWARDS.to_radians());
        is_forwards.then_some(if runs { Role::Run } else { Role::Walk })
    }

    /// A landing, from the moment that its feet are down.
    pub fn landing(&mut self, name: &str) -> Option<Take> {
        let mut take = self.on_the_spot(name, false, false)?;
        take.stride = None;
        if let Some(motion) = self.stand_in.play(&take.clip) {
            take.keep(motion.touchdown(), f32::MAX);
            self.put_on_floor(&mut take, &motion, motion.lows[motion.lows.len() - 1]);
        }
        Some(take)
    }

    /// A clip for the air. `follows_take_off` says that another has made the push off the ground.
    fn flight(&mut self, name: &str, role: Role, follows_take_off: bool) -> Option<Take> {
        let mut take = self.on_the_spot(name, !role.plays_once(), false)?;
        (take.stride, take.is_airborne) = (None, true);
        let motion = self.stand_in.play(&take.clip);
        let Some(motion) = motion.filter(|_| !name.starts_with(BUILT_IN)) else {
            return Some(take);
        };
        // A jump that lifts its own body would be twice as high as the rigid body's.
        let standing = self.idle.as_ref().and_then(|idle| self.stand_in.play(idle));
        let lifts = standing.map_or(Vec::new(), |standing| motion.lifts(&standing));
        let most = MOST_RISE * self.height;
        if lifts.iter().any(|lift| *lift > 2.0 * most) {
            let depths = lifts.iter().map(|lift| (lift - most).max(0.0));
            self.lower(&mut take, &depths.collect::<Vec<_>>());
        }
        self.put_on_floor(&mut take, &motion, 0.0);
        if role != Role::Fall {
            let from = motion.wind_up(role == Role::Jump && follows_take_off);
            take.keep(from.unwrap_or(0.0), motion.flight_end().unwrap_or(f32::MAX));
        }
        Some(take)
    }

    pub fn for_role(&mut self, name: &str, role: Role, follows_take_off: bool) -> Option<Take> {
        match role {
            Role::Idle | Role::CrouchIdle => self.stance(name),
            Role::JumpStart | Role::Jump | Role::Fall => self.flight(name, role, follows_take_off),
            Role::Land => self.landing(name),
            Role::Walk | Role::Run | Role::Sprint | Role::CrouchWalk => self.gait(name, role),
        }
    }

    /// Gives a gait its stride as root motion. Every gait has it on the same node, as blending needs.
    pub fn add_root_motion(&self, take: &mut Take) -> Option<()> {
        let (graph, stride, start) = (self.graph, take.stride?, take.clip.time_slice().start);
        let node = nodes::largest_child(graph, self.model)?;
        let to_model = nodes::world_matrix(graph, self.model).try_inverse()?;
        let upright = to_model.transform_vector(&self.up).iamax();
        take.clip = edit_positions(graph, &take.clip, &[node], |time, _| {
            stride * (time - start)
        });
        take.clip
            .set_speed(1.0)
            .set_root_motion_settings(Some(RootMotionSettings {
                node,
                ignore_x_movement: upright == 0,
                ignore_y_movement: upright == 1,
                ignore_z_movement: upright == 2,
                ignore_rotations: true,
            }));
        take.is_altered = true;
        Some(())
    }

    /// When a gait's left foot is furthest along its way, as a share of a cycle.
    pub fn phase(&mut self, take: &Take) -> f32 {
        let Some((figure, stride)) = self.figure.as_ref().zip(take.stride) else {
            return 0.0;
        };
        let gaps = self.stand_in.gaps(&take.clip, figure.feet());
        let ahead: Vec<_> = gaps.iter().map(|gap| gap.dot(&stride)).collect();
        let wave = harmonic(&ahead, take.cycles);
        wave.y.atan2(wave.x) / TAU
    }
}
