//! Gets a clip from wherever it is, and readies it for its part. It leaves the scene as it is.

use super::{
    library::{is_sidestep, Library, Origin, BUILT_IN},
    motion::StandIn,
    Role,
};
use crate::nodes::{self, Vec3};
use fyrox::{
    core::pool::Handle,
    generic_animation::RootMotionSettings,
    graph::SceneGraph,
    scene::{
        animation::{Animation, AnimationPlayer},
        graph::Graph,
        node::Node,
    },
};
use surefoot::editor::{
    built_in::clips, edit_positions, only, repair_rotations, Figure, Puppet, Region, Travel,
};

/// Short legs swing faster, as a pendulum does, but a cartoon's would be a blur.
const LEAST_STRETCH: f32 = 0.7;
/// Sidesteps are most of the clips and the least seen, so they are stored with this much more error.
const SIDESTEP_SLACK: f32 = 1.8;
/// The share of a leg's length that the hips of a clip in the air may rise by. The body does the rest.
const MOST_RISE: f32 = 0.1;
/// An idle whose hips are within this share of a leg's length of the rest pose's only leans.
const LEAST_SHIFT: f32 = 0.12;

/// A clip on the spot, and what it has shown.
#[derive(Clone)]
pub struct Take {
    pub clip: Animation,
    /// The world velocity at which its planted feet stand still.
    pub stride: Option<Vec3>,
    /// Whether it moves otherwise than the clip that it came from.
    pub is_altered: bool,
    /// Whether it plays off the ground, where the feet need not be exact.
    pub is_airborne: bool,
}

pub struct Studio<'a> {
    graph: &'a Graph,
    model: Handle<Node>,
    library: &'a Library,
    pub figure: Option<Figure>,
    puppet: Option<Puppet>,
    pub stand_in: StandIn,
    height: f32,
    up: Vec3,
    /// What the model is yet to be scaled by.
    scale: f32,
    /// How far the model's own idle stands from its rest pose, level, in world space.
    shift: Option<Vec3>,
}

impl<'a> Studio<'a> {
    pub fn new(graph: &'a Graph, model: Handle<Node>, library: &'a Library, scale: f32) -> Self {
        let mut stand_in = StandIn::of(graph, model);
        Self {
            graph,
            model,
            library,
            figure: Figure::of(graph, model).ok(),
            puppet: Puppet::new(),
            height: stand_in.height().unwrap_or(1.0),
            stand_in,
            up: nodes::up(graph),
            scale,
            shift: None,
        }
    }

    /// Makes the built-in clips stand where this idle does, or the model would slide between them.
    pub fn stand_as(&mut self, idle: &str) -> Option<()> {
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
                let mut all = clips::all().into_iter();
                let clip = all.find(|clip| name.strip_prefix(BUILT_IN) == Some(&clip.name))?;
                let size = figure.leg_length() / puppet.figure.leg_length();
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
                    Some(shift) => {
                        edit_positions(graph, &adopted, &self.carriers(figure), |_, _| shift)
                    }
                    None => adopted,
                };
                (adopted, clip.speed.map(|speed| speed * size / stretch))
            }
        };
        repair_rotations(&clip);
        clip.set_name(name);
        Some((clip, speed))
    }

    /// The hips, and any feet that hang beside them.
    fn carriers(&self, figure: &Figure) -> Vec<Handle<Node>> {
        let (hips, feet) = (figure.hips(), figure.feet().into_iter());
        let loose = feet.filter(|foot| !nodes::is_within(self.graph, *foot, hips));
        loose.chain([hips]).collect()
    }

    /// For an action, which keeps its travel.
    pub fn as_made(&self, name: &str) -> Option<Animation> {
        Some(self.fetch(name)?.0)
    }

    /// The stride is measured only for a gait. A built-in gait's is along the front, whichever way it goes.
    pub fn on_the_spot(&mut self, name: &str, loops: bool, is_gait: bool) -> Option<Take> {
        let (mut clip, speed) = self.fetch(name)?;
        let travel = Travel::of(self.graph, &clip, self.height, self.up);
        let stride = match (&travel, speed.zip(self.figure.as_ref())) {
            _ if !is_gait => None,
            (Some(travel), _) => Some(travel.offset / clip.length()),
            (_, Some((speed, figure))) => Some(figure.front() * speed),
            _ => self.stand_in.stride(&clip),
        };
        if let Some(travel) = &travel {
            clip = travel.taken_from(self.graph, &clip, loops, self.up);
            clip.set_root_motion_settings(None);
        }
        clip.set_enabled(true).set_loop(loops).rewind();
        Some(Take {
            clip,
            stride: stride.map(|stride| stride * self.scale),
            is_altered: travel.is_some(),
            is_airborne: false,
        })
    }

    /// `follows_take_off` says that another clip has made the push off the ground.
    pub fn for_role(&mut self, name: &str, role: Role, follows_take_off: bool) -> Option<Take> {
        let mut take = self.on_the_spot(name, !role.plays_once(), role.is_gait())?;
        let origin = &self.library.find(name)?.origin;
        if matches!(role, Role::JumpStart | Role::Jump) && !matches!(origin, Origin::BuiltIn) {
            let skips_push = role == Role::Jump && follows_take_off;
            if let Some(skipped) = self.stand_in.wind_up(&take.clip, skips_push) {
                let slice = take.clip.time_slice();
                take.clip.set_time_slice(slice.start + skipped..slice.end);
                take.is_altered = true;
            }
        }
        take.is_airborne = matches!(role, Role::JumpStart | Role::Jump | Role::Fall);
        if take.is_airborne && matches!(origin, Origin::File(..)) {
            self.keep_down(&mut take.clip);
        }
        Some(take)
    }

    /// A jump that lifts its own hips would be twice as high as the body's.
    fn keep_down(&self, clip: &mut Animation) -> Option<()> {
        let (figure, up) = (self.figure.as_ref()?, self.up);
        let (hips, most) = (figure.hips(), MOST_RISE * figure.leg_length());
        if self.carriers(figure) == [hips] {
            *clip = edit_positions(self.graph, clip, &[hips], |_, offset| {
                -up * (offset.dot(&up) - most).max(0.0)
            });
        }
        Some(())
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

    /// Pairs of steps in the clip, and when the left foot is highest, as a share of one.
    pub fn rhythm(&mut self, clip: &Animation) -> (u8, f32) {
        match &self.figure {
            Some(figure) => self.stand_in.rhythm(clip, figure.feet()),
            None => (1, 0.0),
        }
    }
}
