//! Stores the clips that a character plays.

use super::{
    earlier::copy_name,
    library::{is_sidestep, slack, Library, Origin, BUILT_IN},
    studio::Take,
    Role,
};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        animation::{absm::Machine, Animation, AnimationContainer},
        graph::Graph,
        node::Node,
    },
};
use std::collections::{HashMap, HashSet};
use surefoot::{
    editor::{channels, complete, own_copy, played_clips, Region},
    CharacterAnimator,
};

/// How many times the usual error a clip for the air is stored with: 1.6°.
const AIRBORNE_SLACK: f32 = 4.0;

/// The clips of the player that the machine drives, while they are being changed.
pub struct Reel<'a> {
    pub graph: &'a Graph,
    pub library: &'a Library,
    pub regions: &'a HashMap<Handle<Node>, Region>,
    pub appendages: &'a HashSet<Handle<Node>>,
    pub player: Handle<Node>,
    pub clips: AnimationContainer,
    /// Whether they are the scene's own already, and no longer its model file's.
    pub is_stored: bool,
    /// Those that have a part, and so cannot be given another.
    pub taken: Vec<Handle<Animation>>,
}

impl Reel<'_> {
    pub fn name(&self, clip: Handle<Animation>) -> String {
        self.clips
            .try_get(clip)
            .map_or(String::new(), |clip| clip.name().to_owned())
    }

    pub fn find(&self, name: &str) -> Option<Handle<Animation>> {
        self.clips.find_by_name_ref(name).map(|(handle, _)| handle)
    }

    /// With no more keys than it needs.
    pub fn copy(&self, clip: &Animation, is_airborne: bool) -> Animation {
        own_copy(self.graph, clip, |node| match self.regions.get(&node) {
            // Nothing touches the floor in the air.
            region if is_airborne => region
                .map_or(0.0, |region| region.slack())
                .max(AIRBORNE_SLACK),
            region => slack(clip.name()) * region.map_or(1.0, |region| region.slack()),
        })
    }

    /// One of the same name is replaced, and hands on its signals and the states that play it.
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

    /// A clip of its own for a part: under its own name, or as a copy if that is taken or would be lost.
    pub fn cast(&mut self, take: &Take, part: &str) -> Handle<Animation> {
        let name = take.clip.name();
        let origin = self.library.find(name).map(|entry| &entry.origin);
        let is_original = matches!(origin, Some(Origin::Player(player)) if *player == self.player);
        let is_taken = self
            .find(name)
            .is_some_and(|clip| self.taken.contains(&clip));
        // What the scene stores already may have been edited, and stays exactly as it is.
        let mut clip = match is_original && !take.is_altered && self.is_stored {
            true => take.clip.clone(),
            false => self.copy(&take.clip, take.is_airborne),
        };
        if is_taken || is_original && take.is_altered {
            clip.set_name(copy_name(name, part));
        }
        let handle = self.put(clip);
        self.taken.push(handle);
        handle
    }

    /// The clip that the part has already, if it is to stay, or else a new one.
    pub fn keep_or_cast(
        &mut self,
        kept: Option<&str>,
        take: &Take,
        part: &str,
    ) -> Handle<Animation> {
        let kept = kept.and_then(|name| self.find(name));
        self.taken.extend(kept);
        kept.unwrap_or_else(|| self.cast(take, part))
    }

    /// Makes a sidestep move all of the legs that its gait does, or it would take the gait's height too.
    pub fn cover_legs(&mut self, sidestep: Handle<Animation>, gait: &str) -> Option<()> {
        let mut legs = channels(self.clips.get(self.find(gait)?));
        legs.retain(|(node, _)| self.regions.get(node) == Some(&Region::Legs));
        complete(self.graph, self.clips.get_mut(sidestep), &legs);
        Some(())
    }

    /// Makes the clips that are blended with each other move the same things. A built-in one leaves
    /// fingers and props as they are, and a built-in sidestep all that it lacks to its gait.
    pub fn even_out(&mut self) {
        let (mut all, mut seen) = (
            Vec::from_iter(
                self.taken
                    .iter()
                    .flat_map(|clip| channels(self.clips.get(*clip))),
            ),
            HashSet::new(),
        );
        all.retain(|(node, binding)| {
            self.graph.is_valid_handle(*node) && seen.insert((*node, binding.to_string()))
        });
        for clip in &self.taken {
            let clip = self.clips.get_mut(*clip);
            let is_plain = clip
                .name()
                .strip_prefix(BUILT_IN)
                .is_some_and(|name| name != Role::Idle.state());
            let mut wanted = all.clone();
            wanted.retain(|(node, _)| {
                let is_small = self.regions.get(node) == Some(&Region::Details)
                    && !self.appendages.contains(node);
                !(is_plain && is_small || is_sidestep(clip.name()))
            });
            complete(self.graph, clip, &wanted);
        }
    }

    /// Removes the built-in clips that nothing plays any more.
    pub fn sweep(&mut self, machine: &Machine, animator: &mut CharacterAnimator) {
        let played: Vec<_> = played_clips(machine)
            .chain(self.taken.iter().copied())
            .collect();
        let is_listed = |name: &str| {
            animator
                .directional_clips
                .iter()
                .any(|entry| entry.clip == name)
        };
        let idle = self.clips.pair_iter().filter(|(handle, clip)| {
            clip.name().starts_with(BUILT_IN) && !played.contains(handle) && !is_listed(clip.name())
        });
        for handle in Vec::from_iter(idle.map(|(handle, _)| handle)) {
            let name = self.name(handle);
            animator.clip_speeds.retain(|entry| entry.clip != name);
            let _ = self.clips.remove(handle);
        }
    }
}
