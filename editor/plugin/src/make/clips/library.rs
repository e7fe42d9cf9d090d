//! Every clip that a model could be given, by name: its own, those in files, and the built-in ones.

use super::{
    files::{ClipFile, Fit},
    names::{are_halves, best_named, says_way},
    roles::{self, Cast, Hint, Role},
};
use crate::scene::nodes::all;
use fyrox::{
    core::pool::Handle,
    scene::{animation::AnimationPlayer, graph::Graph, node::Node},
};
use std::path::Path;
use surefoot::editor::built_in;

/// Starts the name of a built-in clip.
pub const BUILT_IN: &str = "Built-in: ";

/// The most clips of one tier that are played to see whether they fill a role that no name does.
const MOST_TRIED: usize = 8;

/// For a built-in clip that goes sideways or backwards, its degrees to the right.
pub fn built_in_way(name: &str) -> Option<f32> {
    let name = name.strip_prefix(BUILT_IN)?;
    let ways = built_in::WAYS
        .iter()
        .chain(&built_in::DIAGONALS)
        .filter(|(way, _)| name.ends_with(way));
    Some(ways.max_by_key(|(way, _)| way.len())?.1)
}

pub fn is_sidestep(name: &str) -> bool {
    built_in_way(name).is_some()
}

/// How many times the usual error a clip is stored with. The built-in ones fill most of a scene.
pub fn slack(name: &str) -> f32 {
    let is_exact = |role: &Role| role.is_gait() || matches!(role, Role::Idle | Role::CrouchIdle);
    let mut exact = Role::ALL.into_iter().filter(is_exact);
    match name.strip_prefix(BUILT_IN) {
        Some(name) if exact.any(|role| role.state() == name) => 1.0,
        // A run's foot is down for so short a time that an error in it shows as a slide.
        Some(name) if name.starts_with(Role::Run.state()) => 1.2,
        Some(_) => 3.0,
        None => 1.0,
    }
}

#[derive(Clone, Debug)]
pub enum Origin {
    /// An animation player under the character.
    Player(Handle<Node>),
    /// The file's place in the library, and the clip's in the file.
    File(usize, usize),
    BuiltIn,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub origin: Origin,
    /// Whether the character had it to choose from when it was last made.
    pub was_known: bool,
    /// Whether it is worth importing even with no role.
    pub is_spare: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Library {
    /// The built-in ones come last.
    pub entries: Vec<Entry>,
    pub files: Vec<ClipFile>,
}

/// "hero@Run" and "hero-run" are "Run" and "run" beside a model called "hero".
fn file_label(path: &Path, model: Option<&Path>) -> String {
    let stem = |path: &Path| {
        path.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let (label, model) = (stem(path), model.map(stem).unwrap_or_default());
    let rest = label
        .strip_prefix(&model)
        .and_then(|rest| rest.strip_prefix(['@', '-', '_', ' ', '.']));
    // A model that came with a clip is named after that: "Walking", beside "Walking Backwards".
    let is_name = Role::propose(std::slice::from_ref(&model)).is_empty();
    rest.filter(|rest| is_name && !rest.is_empty())
        .unwrap_or(&label)
        .to_owned()
}

impl Library {
    /// The clips under `subject`. `copies` is the player that its state machine drives, whose clips
    /// may have come from the others.
    pub fn of(
        graph: &Graph,
        subject: Handle<Node>,
        copies: Handle<Node>,
        is_humanoid: bool,
    ) -> Self {
        let mut players: Vec<_> = all::<AnimationPlayer>(graph, subject).collect();
        players.sort_by_key(|(handle, player)| {
            (
                *handle == copies,
                u32::MAX - player.animations().alive_count(),
            )
        });
        let own = players.iter().flat_map(|(handle, player)| {
            let clips = player.animations().iter();
            clips.map(|clip| (clip.name().to_owned(), Origin::Player(*handle)))
        });
        let built_in = built_in::clips::with_stride(1.0)
            .into_iter()
            .filter(|_| is_humanoid);
        let built_in: Vec<_> = built_in
            .map(|clip| (format!("{BUILT_IN}{}", clip.name), Origin::BuiltIn))
            .collect();
        let own: Vec<_> = own
            .filter(|(name, _)| built_in.iter().all(|(other, _)| other != name))
            .collect();
        let mut library = Self::default();
        for (name, origin) in own.into_iter().chain(built_in) {
            if library.find(&name).is_none() {
                library.entries.push(Entry {
                    name,
                    origin,
                    was_known: true,
                    is_spare: false,
                });
            }
        }
        library
    }

    pub fn has_built_in(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| matches!(entry.origin, Origin::BuiltIn))
    }

    pub fn find(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    /// For a clip of the legs alone, the one that goes with it for the rest of the body.
    pub fn upper_half(&self, name: &str) -> Option<&str> {
        let mut names = self.entries.iter().map(|entry| entry.name.as_str());
        names.find(|other| are_halves(name, other))
    }

    /// A file's only clip is named after the file, since exporters give all such clips one name.
    /// `is_copy` tells the clips that were imported before, which a file's clip takes the place of.
    pub fn add(
        &mut self,
        file: ClipFile,
        model: Option<&Path>,
        (was_known, is_wanted): (bool, bool),
        is_copy: impl Fn(&Entry) -> bool,
    ) {
        let known = self.files.iter().position(|known| known.path == file.path);
        if let Some(known) = known {
            let entries = self.entries.iter_mut();
            let of_file = entries
                .filter(|entry| matches!(entry.origin, Origin::File(file, _) if file == known));
            return of_file.for_each(|entry| entry.is_spare |= is_wanted);
        }
        let label = file_label(&file.path, model);
        for (index, clip) in file.clips.iter().enumerate() {
            let plain = if file.clips.len() == 1 { &label } else { clip };
            let numbered = (2..).map(|number| format!("{plain} {number}"));
            let mut names = std::iter::once(plain.clone()).chain(numbered);
            let name = names
                .find(|name| self.find(name).is_none_or(&is_copy))
                .unwrap_or_default();
            self.entries.retain(|entry| entry.name != name);
            let place = self
                .entries
                .partition_point(|entry| !matches!(entry.origin, Origin::BuiltIn));
            let entry = Entry {
                name,
                origin: Origin::File(self.files.len(), index),
                was_known,
                is_spare: is_wanted || file.clips.len() == 1,
            };
            self.entries.insert(place, entry);
        }
        self.files.push(file);
    }

    /// The names in order of preference: the model's own clips, those of files that were made for
    /// it, those that must be retargeted, and the built-in ones.
    pub(super) fn tiers(&self) -> [Vec<String>; 4] {
        let mut tiers: [Vec<String>; 4] = Default::default();
        for entry in &self.entries {
            let tier = match entry.origin {
                Origin::Player(_) => 0,
                Origin::File(file, _) if self.files[file].fit == Fit::Same => 1,
                Origin::File(..) => 2,
                Origin::BuiltIn => 3,
            };
            tiers[tier].push(entry.name.clone());
        }
        tiers
    }

    /// `shows` plays a clip, and says whether it stands idle, or walks or runs forwards.
    pub fn propose(&self, mut shows: impl FnMut(&str) -> Option<Role>) -> Cast {
        let [own @ .., built_in] = self.tiers();
        let mut cast = Cast::new();
        for tier in own.iter().rev() {
            let mut proposed = Role::propose(tier);
            // One that is just called a crouch may walk, and is then a truer crouched walk than a sneak.
            let crouch = proposed.get(&Role::CrouchIdle);
            if crouch.is_some_and(|clip| shows(clip).is_some_and(Role::is_gait)) {
                let crouch = proposed.remove(&Role::CrouchIdle);
                let walk = proposed.remove(&Role::CrouchWalk);
                let walk = walk.filter(|walk| {
                    best_named(std::slice::from_ref(walk), "crouch", false).is_some()
                });
                proposed.extend(walk.or(crouch).map(|clip| (Role::CrouchWalk, clip)));
            }
            cast.extend(proposed);
        }
        for tier in &own {
            cast_by_motion(tier, &mut cast, &mut shows);
        }
        Role::propose(&built_in).into_iter().chain(cast).collect()
    }

    /// The best clip that has all the words of one of the phrases, and with `is_exact` no others.
    pub fn named(&self, phrases: &str, is_exact: bool) -> Option<String> {
        let tiers = self.tiers();
        tiers
            .iter()
            .find_map(|tier| best_named(tier, phrases, is_exact))
    }

    /// The clips that may take `gait` sideways and backwards.
    pub fn directional(&self, gait: Role) -> Vec<String> {
        let tiers = self.tiers();
        tiers
            .iter()
            .flat_map(|tier| roles::directional(tier, gait))
            .collect()
    }
}

/// Fills the gaps in `cast` from clips whose names say too little, such as "Take 001", or say a way
/// that they do not go, such as "Run With Sword Left".
fn cast_by_motion(clips: &[String], cast: &mut Cast, shows: &mut impl FnMut(&str) -> Option<Role>) {
    let mut hinted: Vec<_> = clips
        .iter()
        .filter_map(|clip| Some((clip, roles::hint(clip, clips)?)))
        .collect();
    hinted.sort_by_key(|(clip, _)| says_way(clip));
    let mut tried = 0;
    for (clip, hint) in hinted {
        let is_open = |role: &Role| !cast.contains_key(role);
        let is_wanted = match hint {
            Hint::Gait(role) => is_open(&role) && says_way(clip),
            Hint::Vague => [Role::Idle, Role::Walk, Role::Run].iter().any(is_open),
        };
        if !is_wanted || tried == MOST_TRIED || cast.values().any(|taken| taken == clip) {
            continue;
        }
        tried += 1;
        let role = match (hint, shows(clip)) {
            (Hint::Gait(role), shown) => shown.filter(|shown| shown.is_gait()).and(Some(role)),
            (Hint::Vague, shown) => shown,
        };
        if let Some(role) = role.filter(is_open) {
            cast.insert(role, clip.clone());
        }
    }
}
