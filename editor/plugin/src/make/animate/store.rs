//! Stores the clips that a character plays.

use crate::make::{
    clips::library::{is_sidestep, slack, Library, Origin, BUILT_IN},
    earlier::copy_name,
    prepare::PreparedClip,
    Role,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        animation::{absm::Machine, Animation, AnimationContainer},
        graph::Graph,
        node::Node,
        transform::Transform,
    },
};
use std::collections::{BTreeMap, HashMap, HashSet};
use surefoot::{
    editor::{
        apply_track, channels, complete, own_copy, played_clips, track_of, tracks_of, with_tracks,
        Region,
    },
    CharacterAnimator,
};

/// How many times the usual error a clip for the air is stored with: 1.6°.
const AIRBORNE_SLACK: f32 = 4.0;

/// The clips of the player that the machine drives, while they are being changed.
pub struct ClipStore<'a> {
    pub graph: &'a Graph,
    pub library: &'a Library,
    pub regions: &'a HashMap<Handle<Node>, Region>,
    pub appendages: &'a HashSet<Handle<Node>>,
    pub player: Handle<Node>,
    pub clips: AnimationContainer,
    /// Whether the scene stores the clips already, rather than taking them from the model's file.
    pub is_stored: bool,
    /// The clips that have a part, and so cannot be given another.
    pub in_use: Vec<Handle<Animation>>,
}

impl ClipStore<'_> {
    pub fn name(&self, clip: Handle<Animation>) -> String {
        self.clips
            .try_get(clip)
            .map_or(String::new(), |clip| clip.name().to_owned())
    }

    pub fn find(&self, name: &str) -> Option<Handle<Animation>> {
        self.clips.find_by_name_ref(name).map(|(handle, _)| handle)
    }

    /// A copy of `clip` with no more keys than it needs.
    pub fn copy(&self, clip: &Animation, is_airborne: bool) -> Animation {
        own_copy(self.graph, clip, |node| match self.regions.get(&node) {
            // Nothing touches the floor in the air.
            region if is_airborne => region
                .map_or(0.0, |region| region.slack())
                .max(AIRBORNE_SLACK),
            region => slack(clip.name()) * region.map_or(1.0, |region| region.slack()),
        })
    }

    /// Adds `clip`. A clip of the same name is replaced, and hands on its signals and the states that play it.
    pub fn put(&mut self, mut clip: Animation) -> Handle<Animation> {
        let Some(handle) = self.find(clip.name()) else {
            return self.clips.add(clip);
        };
        let old = self.clips.get_mut(handle);
        for signal in old.signals() {
            if !clip.has_signal(&signal.name, signal.id) {
                clip.add_signal(signal.clone());
            }
        }
        *old = clip;
        handle
    }

    /// Stores a clip for one part alone. It gets a copy's name if its own is in use, or if storing it
    /// would overwrite the original.
    pub fn add_for(&mut self, prepared: &PreparedClip, part: &str) -> Handle<Animation> {
        let name = prepared.clip.name();
        let origin = self.library.find(name).map(|entry| &entry.origin);
        let is_original = matches!(origin, Some(Origin::Player(player)) if *player == self.player);
        let is_taken = self
            .find(name)
            .is_some_and(|clip| self.in_use.contains(&clip));
        // What the scene stores already may have been edited, and stays exactly as it is.
        let mut clip = match is_original && !prepared.is_altered && self.is_stored {
            true => prepared.clip.clone(),
            false => self.copy(&prepared.clip, prepared.is_airborne),
        };
        if is_taken || is_original && prepared.is_altered {
            clip.set_name(copy_name(name, part));
        }
        let handle = self.put(clip);
        self.in_use.push(handle);
        handle
    }

    /// The clip that the part has already, if it is to stay, or else a new clip.
    pub fn keep_or_add(
        &mut self,
        kept: Option<&str>,
        prepared: &PreparedClip,
        part: &str,
    ) -> Handle<Animation> {
        let kept = kept.and_then(|name| self.find(name));
        self.in_use.extend(kept);
        kept.unwrap_or_else(|| self.add_for(prepared, part))
    }

    /// Makes a sidestep move all of the legs that its gait does, or it would take the gait's height too.
    pub fn cover_legs(&mut self, sidestep: Handle<Animation>, gait: &str) {
        let Some(gait) = self.find(gait) else {
            return;
        };
        let mut legs = channels(self.clips.get(gait));
        legs.retain(|(node, _)| self.regions.get(node) == Some(&Region::Legs));
        complete(self.graph, self.clips.get_mut(sidestep), &legs);
    }

    /// Gives the roles' other built-in clips the idle's fingers, or the fists of a built-in run would
    /// stay shut. Sidesteps and reactions play over these clips, and need no fingers of their own.
    pub fn match_fingers(&mut self, roles: &BTreeMap<Role, Handle<Animation>>) {
        let Some(&idle) = roles.get(&Role::Idle) else {
            return;
        };
        let mut plain = Vec::from_iter(roles.values().copied());
        plain.retain(|clip| *clip != idle && self.clips.get(*clip).name().starts_with(BUILT_IN));
        let keyed = plain
            .iter()
            .flat_map(|clip| channels(self.clips.get(*clip)));
        let mut fingers = Vec::new();
        for channel in keyed {
            if self.is_small(channel.0) && !fingers.contains(&channel) {
                fingers.push(channel);
            }
        }
        let idle = self.clips.get(idle);
        let start = idle.time_slice().start;
        let open = tracks_of(idle).into_iter().filter_map(|(node, track)| {
            let channel = (node, track.value_binding().clone());
            if !fingers.contains(&channel) {
                return None;
            }
            let mut transform = Transform::default();
            apply_track(&track, start, &mut transform);
            // With two keys, the copy below rounds the track and drops its zeros.
            let keys = [(start, &transform), (idle.time_slice().end, &transform)];
            Some((node, track_of(&channel.1, &keys)?))
        });
        let open = self.copy(&with_tracks(idle, open.collect()), false);
        for clip in plain {
            let clip = self.clips.get_mut(clip);
            let had = channels(clip);
            let mut lacking = tracks_of(&open);
            lacking.retain(|(node, track)| !had.contains(&(*node, track.value_binding().clone())));
            if !lacking.is_empty() {
                *clip = with_tracks(clip, [tracks_of(clip), lacking].concat());
            }
            complete(self.graph, clip, &fingers);
        }
    }

    /// Whether the node is a finger or a prop, which does not stick out wherever it is left.
    fn is_small(&self, node: Handle<Node>) -> bool {
        self.regions.get(&node) == Some(&Region::Details) && !self.appendages.contains(&node)
    }

    /// Makes the clips that are blended with each other move the same things. A built-in clip leaves
    /// fingers and props as they are, and a built-in sidestep all that it lacks to its gait.
    pub fn match_channels(&mut self) {
        let in_use = self.in_use.iter().map(|clip| self.clips.get(*clip));
        let mut all = Vec::from_iter(in_use.flat_map(channels));
        let mut seen = HashSet::new();
        all.retain(|(node, binding)| {
            self.graph.is_valid_handle(*node) && seen.insert((*node, binding.to_string()))
        });
        for clip in &self.in_use {
            let name = self.clips.get(*clip).name();
            let is_plain = name
                .strip_prefix(BUILT_IN)
                .is_some_and(|name| name != Role::Idle.state());
            let mut wanted = all.clone();
            wanted.retain(|(node, _)| !(is_plain && self.is_small(*node) || is_sidestep(name)));
            complete(self.graph, self.clips.get_mut(*clip), &wanted);
        }
    }

    /// Removes the built-in clips that nothing plays any more.
    pub fn remove_unused(&mut self, machine: &Machine, animator: &mut CharacterAnimator) {
        let played: Vec<_> = played_clips(machine)
            .chain(self.in_use.iter().copied())
            .collect();
        let is_listed = |name: &str| {
            animator
                .directional_clips
                .iter()
                .any(|entry| entry.clip == name)
        };
        let unused = self.clips.pair_iter().filter(|(handle, clip)| {
            clip.name().starts_with(BUILT_IN) && !played.contains(handle) && !is_listed(clip.name())
        });
        for handle in Vec::from_iter(unused.map(|(handle, _)| handle)) {
            let name = self.name(handle);
            animator.clip_speeds.retain(|entry| entry.clip != name);
            let _ = self.clips.remove(handle);
        }
    }
}
