//! Chooses the clips that take each gait sideways and backwards, by the way that their feet really go.

use super::{speeds::rounded, ClipPreparer, PreparedClip};
use crate::{
    make::{
        clips::{
            library::built_in_way,
            names::{telling_words, without_way},
        },
        Role,
    },
    scene::nodes::Vec3,
};
use std::collections::BTreeMap;
use surefoot::{editor::angle_about, DirectionalClip};

/// Degrees between the ways that each get one clip at most.
const SECTOR: f32 = 45.0;
/// Degrees from the middle of its sector within which a clip is taken to go that way: a foot's path
/// shows it no better.
const NOISE: f32 = 4.0;

/// A gait's clip for another direction. Its entry lacks the clips' names.
pub struct Sidestep {
    pub gait: Role,
    pub prepared: PreparedClip,
    pub entry: DirectionalClip,
}

/// One cycle of a clip, and what it has shown.
#[derive(Clone)]
struct Measured {
    prepared: PreparedClip,
    /// Degrees to the right of the front.
    angle: f32,
    /// In m/s.
    speed: f32,
    /// When the left foot is furthest along the way, as a share of the cycle.
    phase: f32,
    backwards: bool,
}

impl Measured {
    fn of(name: &str, gait: Role, preparer: &mut ClipPreparer, front: Vec3) -> Option<Self> {
        let mut prepared = preparer.gait(name, gait)?;
        let stride = prepared.stride?;
        let (phase, start) = (preparer.phase(&prepared), prepared.clip.time_slice().start);
        if prepared.cycles > 1 {
            let length = prepared.clip.length() / f32::from(prepared.cycles);
            prepared.clip.set_time_slice(start..start + length);
            prepared.cycles = 1;
            prepared.is_altered = true;
        }
        let angle = -angle_about(front, stride, preparer.up).to_degrees();
        let middle = (angle / SECTOR).round() * SECTOR;
        let angle = if (angle - middle).abs() < NOISE {
            middle
        } else {
            angle.round()
        };
        Some(Self {
            prepared,
            angle: if angle == -180.0 { 180.0 } else { angle },
            speed: stride.norm(),
            phase,
            backwards: false,
        })
    }

    /// The same clip for the opposite way, along which a foot is furthest half a cycle later.
    fn reversed(&self) -> Self {
        Self {
            angle: self.angle - 180f32.copysign(self.angle),
            phase: self.phase + 0.5,
            backwards: true,
            ..self.clone()
        }
    }
}

/// From 0 for forwards, clockwise.
fn sector(angle: f32) -> i32 {
    ((angle / SECTOR).round() as i32).rem_euclid(8)
}

/// How far apart two speeds are, whichever is the greater.
fn mismatch(a: f32, b: f32) -> f32 {
    (a / b).ln().abs()
}

/// `roles` has the forward gaits, and `front` is the way that the model looks.
pub fn choose(
    preparer: &mut ClipPreparer,
    roles: &BTreeMap<Role, PreparedClip>,
    front: Vec3,
) -> Vec<Sidestep> {
    let (library, mut measured) = (preparer.library, BTreeMap::new());
    let speed = |role: Role| Some(roles.get(&role)?.stride?.norm());
    let run = roles.get(&Role::Run);
    preparer.run_step = run.and_then(|run| Some(run.stride?.norm() / run.steps_per_second()));
    let mut sidesteps = Vec::new();
    for (&gait, forward) in roles.iter().filter(|(role, _)| role.is_gait()) {
        // Nobody sprints sideways.
        let set = if gait == Role::Sprint {
            Role::Run
        } else {
            gait
        };
        let rival = match set {
            Role::Walk => Some(Role::Run),
            Role::Run => Some(Role::Walk),
            _ => None,
        };
        let contested = rival.map_or(Vec::new(), |rival| library.directional(rival));
        let mut measure = |name: &String| {
            let known = measured.entry((name.clone(), set));
            known
                .or_insert_with(|| Measured::of(name, set, preparer, front))
                .clone()
        };
        let names = library.directional(set).into_iter();
        let (mut built_in, own): (Vec<_>, Vec<_>) =
            names.partition(|name| built_in_way(name).is_some());
        // A plain "Left Strafe" goes to the gait whose speed is nearer to its own.
        let is_ours = |clip: &Measured| {
            let speeds = speed(set).zip(rival.and_then(speed));
            let speeds =
                speeds.filter(|_| contested.iter().any(|c| c == clip.prepared.clip.name()));
            speeds.is_none_or(|(a, b)| mismatch(clip.speed, a) <= mismatch(clip.speed, b))
        };
        let mut own: Vec<_> = own
            .iter()
            .filter_map(&mut measure)
            .filter(is_ours)
            .collect();
        // The best for each way is named most as the forward clip is, and is nearest to its speed.
        let named = telling_words(forward.clip.name());
        let doubt = |clip: &Measured| {
            let words = telling_words(&without_way(clip.prepared.clip.name()));
            let strange = words.iter().filter(|word| !named.contains(word)).count();
            strange as f32 + speed(set).map_or(0.0, |speed| mismatch(clip.speed, speed).min(0.99))
        };
        own.sort_by(|a, b| doubt(a).total_cmp(&doubt(b)));
        let mut chosen = BTreeMap::new();
        for clip in own.into_iter().filter(|clip| sector(clip.angle) != 0) {
            chosen.entry(sector(clip.angle)).or_insert(clip);
        }
        // A built-in diagonal between two clips of the user's would break their style. But in a run, a
        // blend of sideways and backwards crosses the legs, and puts a foot through the floor.
        let has_none = chosen.is_empty();
        // The diagonals in front come first, since those behind can be the same clips.
        built_in.sort_by_key(|name| built_in_way(name).map(|angle| angle.abs() as i32));
        for name in &built_in {
            let angle = built_in_way(name).unwrap_or(0.0);
            let is_behind = angle.abs() == 3.0 * SECTOR;
            let is_needed = has_none || angle % 90.0 == 0.0 || is_behind && set == Role::Run;
            if chosen.contains_key(&sector(angle)) || !is_needed {
                continue;
            }
            let opposite = chosen.get(&sector(angle + 180.0)).filter(|_| is_behind);
            let clip = opposite.map(Measured::reversed).or_else(|| {
                Some(Measured {
                    angle,
                    ..measure(name)?
                })
            });
            chosen.extend(clip.map(|clip| (sector(angle), clip)));
        }
        let (repeats, forward_phase) = (forward.cycles, preparer.phase(forward));
        for clip in chosen.into_values() {
            let mut entry = DirectionalClip::default();
            entry.angle = clip.angle;
            entry.repeats = repeats;
            entry.speed = rounded(clip.speed);
            let phase = match clip.backwards {
                true => clip.phase + forward_phase,
                false => clip.phase - forward_phase,
            };
            entry.phase = (phase * 100.0).round().rem_euclid(100.0) / 100.0;
            entry.backwards = clip.backwards;
            let prepared = clip.prepared;
            sidesteps.push(Sidestep {
                gait,
                prepared,
                entry,
            });
        }
    }
    sidesteps
}
