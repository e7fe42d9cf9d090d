//! Gives a character its state machine and its animator.

pub mod machine;
mod store;
mod transitions;
mod upgrade;

use super::{
    earlier::with_files,
    named,
    prepare::{clip_set::ClipSet, speeds::rounded, PreparedClip},
    Made, Recipe, Role, Survey,
};
use crate::scene::nodes::all;
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        animation::{
            absm::{
                AnimationBlendingStateMachine as StateMachine,
                AnimationBlendingStateMachineBuilder, Machine,
            },
            Animation, AnimationPlayer, AnimationPlayerBuilder,
        },
        graph::Graph,
        node::Node,
    },
};
use std::collections::BTreeMap;
use store::ClipStore;
use surefoot::{editor::usual_parameters, CharacterAnimator, ClipSpeed};
use upgrade::upgrade;

impl Survey {
    /// Whether the recipe asks for other animation than the character has.
    pub(super) fn changes_clips(&self, recipe: &Recipe) -> bool {
        let Some(animator) = self
            .earlier
            .as_ref()
            .and_then(|earlier| earlier.animator.as_ref())
        else {
            return true;
        };
        recipe.reimport
            || recipe.cast != self.earlier_cast()
            || Some([recipe.hard_landing.clone(), recipe.slide.clone()]) != self.earlier_reactions()
            || self
                .moves_for(recipe)
                .any(|part| part.clip(&recipe.move_clips) != part.clip(&animator.move_clips))
            || recipe.root_motion != *animator.root_motion
            || recipe.strafes == animator.directional_clips.is_empty()
                && !self.library.directional(Role::Run).is_empty()
            || recipe.import_spares && !self.spare_clips(recipe).is_empty()
            || self.library.entries.iter().any(|entry| !entry.was_known)
    }

    /// A role that the recipe drops, and the transition of the user's that needs its state.
    pub(super) fn needed_role(&self, graph: &Graph, recipe: &Recipe) -> Option<(Role, String)> {
        let earlier = self.earlier.as_ref()?;
        let node = graph
            .try_get_of_type::<StateMachine>(earlier.machine)
            .ok()?;
        let mut machine = (**node.machine()).clone();
        let animator = earlier.animator.clone().or_else(|| animator_for(&machine));
        upgrade(&mut machine, &mut animator.unwrap_or_default());
        let mut dropped = self
            .earlier_cast()
            .into_keys()
            .filter(|role| !recipe.cast.contains_key(role));
        dropped.find_map(|role| Some((role, machine::needed_by(&machine, role)?.to_owned())))
    }

    /// The player that the machine drives, if there is one for it. To change one clip of a model makes
    /// the scene store them all, and a library of them is tens of megabytes, so those in use are
    /// copied out of it.
    fn player_for(&self, graph: &Graph, clip_set: &ClipSet) -> Option<Handle<Node>> {
        if let Some(earlier) = &self.earlier {
            return Some(earlier.player);
        }
        let clips = graph
            .try_get_of_type::<AnimationPlayer>(self.player)
            .ok()?
            .animations();
        let sidesteps = clip_set.sidesteps.iter().map(|sidestep| &sidestep.prepared);
        let all_prepared = clip_set
            .roles
            .values()
            .chain(sidesteps)
            .chain(&clip_set.hard_landing)
            .chain(&clip_set.slide);
        let is_used = |clip: &Animation| {
            all_prepared
                .clone()
                .any(|prepared| prepared.clip.name() == clip.name() && !prepared.is_altered)
        };
        (clips.is_modified() || clips.iter().all(is_used)).then_some(self.player)
    }

    /// Gives each role its clip, and each gait its speed. Returns the clips, and the roles whose clips are new.
    fn store_roles(
        &self,
        recipe: &Recipe,
        clip_set: &ClipSet,
        store: &mut ClipStore,
        animator: &mut CharacterAnimator,
    ) -> (BTreeMap<Role, Handle<Animation>>, Vec<Role>) {
        let had = self.earlier_cast();
        let is_new = |role: &Role| {
            recipe.reimport
                || had.get(role) != recipe.cast.get(role)
                || role.is_gait() && recipe.root_motion != *animator.root_motion
        };
        let (new, kept): (Vec<_>, Vec<_>) = clip_set.roles.keys().copied().partition(is_new);
        let mut clips = BTreeMap::new();
        for role in kept.iter().chain(&new) {
            let playing = self
                .earlier
                .as_ref()
                .and_then(|earlier| earlier.cast.get(role));
            let playing = playing.filter(|_| kept.contains(role)).map(String::as_str);
            let handle = store.keep_or_add(playing, &clip_set.roles[role], role.state());
            clips.insert(*role, handle);
        }
        for (role, gait) in &clip_set.gaits.0 {
            let (clip, speed) = (store.name(clips[role]), rounded(gait.speed));
            match animator.clip_speeds.iter().position(|own| own.clip == clip) {
                Some(known) if recipe.reimport => animator.clip_speeds[known].speed = speed,
                Some(_) => {}
                None => animator.clip_speeds.push(ClipSpeed { clip, speed }),
            }
        }
        (clips, new)
    }

    fn store_sidesteps(
        &self,
        recipe: &Recipe,
        clip_set: &ClipSet,
        gaits: &[(Role, String, bool)],
        store: &mut ClipStore,
        animator: &mut CharacterAnimator,
    ) {
        let mut cast = BTreeMap::new();
        let entries = &mut *animator.directional_clips;
        entries.retain(|_| recipe.strafes);
        // The sidesteps of a gait that has another clip now are out of step with it.
        for (role, old) in self.earlier.iter().flat_map(|earlier| &earlier.cast) {
            let stays = gaits
                .iter()
                .any(|(other, _, is_new)| other == role && !is_new);
            entries.retain(|entry| entry.gait != *old || stays);
        }
        for (role, gait, _) in gaits {
            let sidesteps = clip_set
                .sidesteps
                .iter()
                .filter(|sidestep| sidestep.gait == *role);
            let is_fresh = |prepared: &PreparedClip| {
                self.library
                    .find(prepared.clip.name())
                    .is_some_and(|entry| !entry.was_known)
            };
            if sidesteps
                .clone()
                .any(|sidestep| is_fresh(&sidestep.prepared))
            {
                entries.retain(|entry| entry.gait != *gait);
            }
            if entries.iter().any(|entry| entry.gait == *gait) {
                continue;
            }
            for sidestep in sidesteps {
                let name = sidestep.prepared.clip.name();
                let clip = *cast
                    .entry(name)
                    .or_insert_with(|| store.add_for(&sidestep.prepared, "strafe"));
                store.cover_legs(clip, gait);
                let mut entry = sidestep.entry.clone();
                entry.clip = store.name(clip);
                entry.gait = gait.clone();
                entries.push(entry);
            }
        }
        store.in_use.extend(Vec::from_iter(
            entries.iter().filter_map(|entry| store.find(&entry.clip)),
        ));
    }

    /// Fills the store, and tells the animator what is in it. Returns the roles' clips.
    fn fill(
        &self,
        recipe: &Recipe,
        clip_set: &ClipSet,
        store: &mut ClipStore,
        animator: &mut CharacterAnimator,
    ) -> BTreeMap<Role, Handle<Animation>> {
        let (clips, new) = self.store_roles(recipe, clip_set, store, animator);
        let gaits = clips.iter().filter(|(role, _)| role.is_gait());
        let gaits = Vec::from_iter(
            gaits.map(|(role, clip)| (*role, store.name(*clip), new.contains(role))),
        );
        self.store_sidesteps(recipe, clip_set, &gaits, store, animator);
        let reactions = [
            (
                &clip_set.hard_landing,
                &mut animator.hard_landing_clip,
                "hard_land",
            ),
            (&clip_set.slide, &mut animator.slide_clip, "slide"),
        ];
        for ((prepared, setting, part), had) in reactions
            .into_iter()
            .zip(self.earlier_reactions().unwrap_or_default())
        {
            let clip = prepared.as_ref().map(|prepared| {
                let stays = !recipe.reimport && had.as_deref() == Some(prepared.clip.name());
                store.keep_or_add(stays.then_some(setting.as_str()), prepared, part)
            });
            **setting = clip.map_or(String::new(), |clip| store.name(clip));
        }
        for spare in &clip_set.spares {
            if recipe.reimport || store.find(spare.name()).is_none() {
                let mut spare = store.copy(spare, false);
                spare.set_loop(false);
                let spare = store.put(spare);
                store.in_use.push(spare);
            }
        }
        store.match_fingers(&clips);
        store.match_channels();
        for part in self.moves_for(recipe) {
            let clip = part.clip(&recipe.move_clips);
            store
                .in_use
                .extend(clip.as_ref().and_then(|clip| store.find(clip)));
            part.set_clip(&mut animator.move_clips, clip);
        }
        if *animator.root_motion != recipe.root_motion {
            *animator.root_motion = recipe.root_motion;
        }
        clips
    }

    /// Adds the state machine and the animator, or changes those that an earlier run has added.
    pub(super) fn add_animation(
        &self,
        graph: &mut Graph,
        recipe: &Recipe,
        clip_set: &ClipSet,
        made: &mut Made,
    ) {
        let earlier = self
            .earlier
            .as_ref()
            .and_then(|earlier| graph.try_get_of_type::<StateMachine>(earlier.machine).ok());
        let own = graph[made.body]
            .try_get_script::<CharacterAnimator>()
            .cloned();
        let is_new = own.is_none();
        let mut animator = own
            .or_else(|| animator_for(earlier?.machine()))
            .unwrap_or_default();
        let mut machine = earlier.map_or_else(
            || machine::blank(&mut animator.parameters),
            |node| (**node.machine()).clone(),
        );
        upgrade(&mut machine, &mut animator);
        let player = self.player_for(graph, clip_set);
        let clips = player.and_then(|player| graph.try_get_of_type::<AnimationPlayer>(player).ok());
        let mut store = ClipStore {
            graph,
            library: &self.library,
            regions: &clip_set.regions,
            appendages: &clip_set.appendages,
            player: player.unwrap_or_default(),
            clips: clips
                .map(|player| (**player.animations()).clone())
                .unwrap_or_default(),
            is_stored: clips.is_some_and(|player| player.animations().is_modified()),
            in_use: Vec::new(),
        };
        let mut roles = self.fill(recipe, clip_set, &mut store, &mut animator);
        let states = machine::states(&machine).unwrap_or_default();
        // The animator plays these over the machine, unless the machine has a state for one.
        for role in Role::ALL {
            if let Some(setting) = role.setting(&mut animator) {
                let clip = if states.contains_key(&role) {
                    None
                } else {
                    roles.remove(&role)
                };
                **setting = clip.map_or(String::new(), |clip| store.name(clip));
            }
        }
        // A state that the user has given no clip of its own is theirs.
        roles.extend(
            states
                .into_iter()
                .filter(|(_, (_, clip))| clip.is_none())
                .map(|(role, (_, clip))| (role, clip)),
        );
        machine::recast(&mut machine, &roles, &mut animator.parameters);
        store.remove_unused(&machine, &mut animator);
        if let Some(threshold) = clip_set
            .gaits
            .run_threshold()
            .filter(|_| is_new || recipe.suit_speeds)
        {
            *animator.run_speed = threshold;
        }

        let clips = store.clips;
        let edits = &mut made.edits;
        let Some(model) = self.model else {
            return;
        };
        let applying =
            all::<AnimationPlayer>(graph, model).filter(|(_, player)| player.is_auto_apply());
        for handle in Vec::from_iter(applying.map(|(handle, _)| handle)) {
            let Some(player) = edits.player(graph, handle) else {
                return;
            };
            player.set_auto_apply(false);
        }
        let player = player.unwrap_or_else(|| {
            let player = AnimationPlayerBuilder::new(named("Clips")).with_auto_apply(false);
            edits.add(graph, player.build_node(), made.body)
        });
        let Some(node) = edits.player(graph, player) else {
            return;
        };
        node.set_auto_apply(false);
        **node.animations_mut() = clips;
        let handle = self
            .earlier
            .as_ref()
            .map(|earlier| earlier.machine)
            .unwrap_or_else(|| {
                let node = AnimationBlendingStateMachineBuilder::new(named("StateMachine"));
                edits.add(
                    graph,
                    node.with_animation_player(player.transmute()).build_node(),
                    made.body,
                )
            });
        let Some(node) = edits.machine(graph, handle) else {
            return;
        };
        **node.machine_mut() = machine;
        let files = self
            .library
            .files
            .iter()
            .map(|file| file.path.to_string_lossy().replace('\\', "/"));
        let properties = with_files(&node.properties, files);
        node.set_properties(properties);
        let body = edits.scripts(graph, made.body);
        match body.try_get_script_mut::<CharacterAnimator>() {
            Some(own) => *own = animator,
            None => body.add_script(animator),
        }
    }
}

/// An animator for the user's own machine, which feeds the parameters that have its usual names.
/// `None` if there are none: then the user's code feeds the machine.
pub fn animator_for(machine: &Machine) -> Option<CharacterAnimator> {
    let mut animator = CharacterAnimator::default();
    animator.parameters = usual_parameters(machine)?;
    Some(animator)
}
