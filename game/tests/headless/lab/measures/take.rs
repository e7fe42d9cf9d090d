//! One clip on a slope or on stairs, and how far its feet are from the ground.

use super::*;

pub const RISE: f32 = 0.17;
pub const RUN: f32 = 0.32;
const STEPS: usize = 100;
/// A foot that the clip has less than this many metres over the floor is planted, unless it is
/// swinging forward.
const PLANTED: f32 = 0.02;

/// Each rises towards +Z, from z = 2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Course {
    Level,
    Slope(f32),
    Stairs,
}

impl Course {
    pub fn build(self, lab: &mut Lab) {
        match self {
            Self::Level => lab.floor(),
            Self::Slope(degrees) => lab.ground(&ramp(degrees, 28.0)),
            Self::Stairs => lab.ground(&stairs(RISE, RUN, STEPS)),
        }
    }

    pub fn height(self, z: f32) -> f32 {
        match self {
            Self::Level => 0.0,
            Self::Slope(degrees) => (z - 2.0).max(0.0) * tan(degrees),
            Self::Stairs => RISE * (((z - 2.0) / RUN).floor() + 1.0).max(0.0),
        }
    }

    /// Where a line passes over the edge of a step. A big, plain sole rests there between its vertices.
    fn over_edge(self, a: Vec3, b: Vec3) -> Option<Vec3> {
        let edge = 2.0 + RUN * ((a.z.max(b.z) - 2.0) / RUN).floor() + 1.0e-4;
        let share = (edge - a.z) / (b.z - a.z);
        (self == Self::Stairs && (0.0..1.0).contains(&share)).then(|| a.lerp(&b, share))
    }

    /// Straight down, from the lowest of the points.
    pub fn clearance(self, points: &[Vec3]) -> f32 {
        let over = points.iter().map(|point| point.y - self.height(point.z));
        over.fold(f32::MAX, f32::min)
    }
}

/// One clip, played on the spot or at its speed, towards so many degrees from uphill.
#[derive(Clone, Copy)]
pub struct Take<'a> {
    pub actor: &'a Actor,
    pub clip: &'a str,
    pub speed: f32,
    pub way: f32,
    pub z: f32,
    pub setting: Setting,
}

impl<'a> Take<'a> {
    pub fn new(actor: &'a Actor, (clip, speed): (&'a str, f32), way: f32) -> Self {
        let z = if way.abs() > 90.0 && speed > 0.0 {
            29.0
        } else {
            5.0
        };
        Self {
            actor,
            clip,
            speed,
            way,
            z,
            setting: Setting::default(),
        }
    }

    /// Under way, and settled.
    pub fn start(&self, course: Course, places_feet: bool) -> Lab {
        let mut lab = Lab::new(self.setting);
        course.build(&mut lab);
        let (turn, scale) = (self.setting.turn, self.setting.scale);
        self.actor.enter(
            &mut lab,
            v(0.0, course.height(self.z + 1.5) + 0.1, self.z),
            self.clip,
        );
        if places_feet {
            lab.place_feet();
        }
        lab.movement()
            .set_facing_direction(Some(turn * heading(self.way)));
        lab.run_unchecked((0.8 * self.setting.hertz) as usize);
        *lab.movement().move_speed = self.speed * scale;
        lab.steer(heading(self.way) * f32::from(self.speed > 0.0));
        lab.run_unchecked((0.8 * self.setting.hertz) as usize);
        lab
    }

    /// Each foot's clearance in each tick, and whether it is gaining on the body.
    pub fn clearances(&self, course: Course, places_feet: bool) -> Vec<(f32, bool)> {
        let (mut lab, mut all) = (self.start(course, places_feet), Vec::new());
        let (seconds, stride) = if self.speed > 0.0 { (2.8, 1) } else { (2.0, 6) };
        let leads = |lab: &Lab, soles: &[Vec<Vec3>]| -> Vec<f32> {
            let middles = soles
                .iter()
                .map(|sole| sole.iter().sum::<Vec3>() / sole.len() as f32);
            middles
                .map(|middle| (middle - lab.shown_at(lab.body)).dot(&heading(self.way)))
                .collect()
        };
        let mut before = leads(&lab, &self.actor.soles(&lab));
        for _ in 0..(seconds * self.setting.hertz) as usize / stride {
            lab.run_unchecked(stride);
            let soles = self.actor.soles(&lab);
            let now = leads(&lab, &soles);
            let soles = match course {
                Course::Stairs => self.actor.soles_cut_by(&lab, |a, b| course.over_edge(a, b)),
                _ => soles,
            };
            for (foot, sole) in soles.iter().enumerate() {
                all.push((
                    course.clearance(sole),
                    self.speed > 0.0 && now[foot] > before[foot],
                ));
            }
            before = now;
        }
        all
    }

    /// At the 95th percentile: how far a planted foot is off, and how far a swinging one is under that height.
    pub fn misses(&self, course: Course, places_feet: bool) -> (f32, f32) {
        let pairs = self
            .clearances(Course::Level, false)
            .into_iter()
            .zip(self.clearances(course, places_feet));
        let (mut planted, mut swinging) = (Vec::new(), Vec::new());
        for ((level, is_gaining), (found, _)) in pairs {
            match level < PLANTED && !is_gaining {
                true => planted.push((found - level).abs()),
                false => swinging.push((level.min(PLANTED) - found).max(0.0)),
            }
        }
        (percentile_95(planted), percentile_95(swinging))
    }
}
