//! Gives a character its state machine and its animator.

use super::{
    earlier::with_files, machine, named, reel::Reel, shoot::Footage, speeds::rounded, studio::Take,
    Made, Move, Recipe, Role, Survey,
};
use crate::nodes::all;
use fyrox::{
    core::pool::Handle,
    generic_animation::machine::Parameter,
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
use surefoot::{CharacterAnimator, ClipSpeed};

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
            || self.gets_moves(recipe) && recipe.move_clips != animator.move_clips
            || recipe.root_motion != *animator.root_motion
            || recipe.strafes == animator.directional_clips.is_empty()
                && !self.library.directional(Role::Run).is_empty()
            || recipe.import_spares && !self.spare_clips(recipe).is_empty()
            || self.library.entries.iter().any(|entry| !entry.was_known)
    }

    /// The player that the machine drives, if there is one for it. To change one clip of a model makes
    /// the scene store them all, and a library of them is tens of megabytes, so those in use are
    /// copied out of it.
    fn player_for(&self, graph: &Graph, footage: &Footage) -> Option<Handle<Node>> {
        if let Some(earlier) = &self.earlier {
            return Some(earlier.player);
        }
        let clips = graph
            .try_get_of_type::<AnimationPlayer>(self.player)
            .ok()?
            .animations();
        let sidesteps = footage.sidesteps.iter().map(|sidestep| &sidestep.take);
        let takes = footage
            .roles
            .values()
            .chain(sidesteps)
            .chain(&footage.hard_landing)
            .chain(&footage.slide);
        let is_used = |clip: &Animation| {
            takes
                .clone()
                .any(|take| take.clip.name() == clip.name() && !take.is_altered)
        };
        (clips.is_modified() || clips.iter().all(is_used)).then_some(self.player)
    }

    /// Gives each role its clip, and each gait its speed. Returns them, and the roles whose clips are new.
    fn cast_roles(
        &self,
        recipe: &Recipe,
        footage: &Footage,
        reel: &mut Reel,
        animator: &mut CharacterAnimator,
    ) -> (BTreeMap<Role, Handle<Animation>>, Vec<Role>) {
        let had = self.earlier_cast();
        let is_new = |role: &Role| {
            recipe.reimport
                || had.get(role) != recipe.cast.get(role)
                || role.is_gait() && recipe.root_motion != *animator.root_motion
        };
        let (new, kept): (Vec<_>, Vec<_>) = footage.roles.keys().copied().partition(is_new);
        let mut clips = BTreeMap::new();
        for role in kept.iter().chain(&new) {
            let playing = self
                .earlier
                .as_ref()
                .and_then(|earlier| earlier.cast.get(role));
            let playing = playing.filter(|_| kept.contains(role)).map(String::as_str);
            let handle = reel.keep_or_cast(playing, &footage.roles[role], role.state());
            clips.insert(*role, handle);
        }
        for (role, gait) in &footage.gaits.0 {
            let (clip, speed) = (reel.name(clips[role]), rounded(gait.speed));
            match animator.clip_speeds.iter().position(|own| own.clip == clip) {
                Some(known) if recipe.reimport => animator.clip_speeds[known].speed = speed,
                Some(_) => {}
                None => animator.clip_speeds.push(ClipSpeed { clip, speed }),
            }
        }
        (clips, new)
    }

    fn cast_sidesteps(
        &self,
        recipe: &Recipe,
        footage: &Footage,
        gaits: &[(Role, String, bool)],
        reel: &mut Reel,
        animator: &mut CharacterAnimator,
    ) {
        let mut cast = BTreeMap::new();
        let entries = &mut *animator.directional_clips;
        entries.retain(|_| recipe.strafes);
        // Those of a gait that has another clip now are out of step with it.
        for (role, old) in self.earlier.iter().flat_map(|earlier| &earlier.cast) {
            let stays = gaits
                .iter()
                .any(|(other, _, is_new)| other == role && !is_new);
            entries.retain(|entry| entry.gait != *old || stays);
        }
        for (role, gait, _) in gaits {
            let sidesteps = footage
                .sidesteps
                .iter()
                .filter(|sidestep| sidestep.gait == *role);
            let is_fresh = |take: &Take| {
                self.library
                    .find(take.clip.name())
                    .is_some_and(|entry| !entry.was_known)
            };
            if sidesteps.clone().any(|sidestep| is_fresh(&sidestep.take)) {
                entries.retain(|entry| entry.gait != *gait);
            }
            if entries.iter().any(|entry| entry.gait == *gait) {
                continue;
            }
            for sidestep in sidesteps {
                let name = sidestep.take.clip.name();
                let clip = *cast
                    .entry(name)
                    .or_insert_with(|| reel.cast(&sidestep.take, "strafe"));
                reel.cover_legs(clip, gait);
                let mut entry = sidestep.entry.clone();
                (entry.clip, entry.gait) = (reel.name(clip), gait.clone());
                entries.push(entry);
            }
        }
        reel.taken.extend(Vec::from_iter(
            entries.iter().filter_map(|entry| reel.find(&entry.clip)),
        ));
    }

    /// Fills the reel, and tells the animator what is on it. Returns the roles' clips.
    fn fill(
        &self,
        recipe: &Recipe,
        footage: &Footage,
        reel: &mut Reel,
        animator: &mut CharacterAnimator,
    ) -> BTreeMap<Role, Handle<Animation>> {
        let (clips, new) = self.cast_roles(recipe, footage, reel, animator);
        let gaits = clips.iter().filter(|(role, _)| role.is_gait());
        let gaits =
            Vec::from_iter(gaits.map(|(role, clip)| (*role, reel.name(*clip), new.contains(role))));
        self.cast_sidesteps(recipe, footage, &gaits, reel, animator);
        let reactions = [
            (
                &footage.hard_landing,
                &mut animator.hard_landing_clip,
                "hard_land",
            ),
            (&footage.slide, &mut animator.slide_clip, "slide"),
        ];
        for ((take, setting, part), had) in reactions
            .into_iter()
            .zip(self.earlier_reactions().unwrap_or_default())
        {
            let clip = take.as_ref().map(|take| {
                let stays = !recipe.reimport && had.as_deref() == Some(take.clip.name());
                reel.keep_or_cast(stays.then_some(setting.as_str()), take, part)
            });
            **setting = clip.map_or(String::new(), |clip| reel.name(clip));
        }
        for spare in &footage.spares {
            if recipe.reimport || reel.find(spare.name()).is_none() {
                let mut spare = reel.copy(spare, false);
                spare.set_loop(false);
                let spare = reel.put(spare);
                reel.taken.push(spare);
            }
        }
        reel.even_out();
        for part in Move::ALL.into_iter().filter(|_| self.gets_moves(recipe)) {
            let clip = part.clip(&recipe.move_clips);
            reel.taken
                .extend(clip.as_ref().and_then(|clip| reel.find(clip)));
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
        footage: &Footage,
        made: &mut Made,
    ) -> Option<()> {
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
        let player = self.player_for(graph, footage);
        let clips = player.and_then(|player| graph.try_get_of_type::<AnimationPlayer>(player).ok());
        let mut reel = Reel {
            graph,
            library: &self.library,
            regions: &footage.regions,
            appendages: &footage.appendages,
            player: player.unwrap_or_default(),
            clips: clips
                .map(|player| (**player.animations()).clone())
                .unwrap_or_default(),
            is_stored: clips.is_some_and(|player| player.animations().is_modified()),
            taken: Vec::new(),
        };
        let mut roles = self.fill(recipe, footage, &mut reel, &mut animator);
        // A state that the user has given no clip of its own is theirs.
        let states = machine::states(&machine).unwrap_or_default().into_iter();
        roles.extend(
            states
                .filter(|(_, (_, clip))| clip.is_none())
                .map(|(role, (_, clip))| (role, clip)),
        );
        machine::recast(&mut machine, &roles, &mut animator.parameters);
        reel.sweep(&machine, &mut animator);
        if let Some(threshold) = footage
            .gaits
            .run_threshold()
            .filter(|_| is_new || recipe.suit_speeds)
        {
            *animator.run_speed = threshold;
        }

        let (clips, edits) = (reel.clips, &mut made.edits);
        let applying =
            all::<AnimationPlayer>(graph, self.model?).filter(|(_, player)| player.is_auto_apply());
        for handle in Vec::from_iter(applying.map(|(handle, _)| handle)) {
            edits.player(graph, handle)?.set_auto_apply(false);
        }
        let player = player.unwrap_or_else(|| {
            let player = AnimationPlayerBuilder::new(named("Clips")).with_auto_apply(false);
            edits.add(graph, player.build_node(), made.body)
        });
        let node = edits.player(graph, player)?;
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
        let node = edits.machine(graph, handle)?;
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
        Some(())
    }
}

/// An animator for the user's own machine, which feeds the parameters that have its usual names.
/// `None` if there are none: then the user's code feeds the machine.
pub fn animator_for(machine: &Machine) -> Option<CharacterAnimator> {
    let mut animator = CharacterAnimator::default();
    let names = &mut animator.parameters;
    let mut feeds_any = false;
    for (field, name, is_rule) in [
        (&mut names.grounded, "grounded", true),
        (&mut names.moving, "moving", true),
        (&mut names.crouching, "crouching", true),
        (&mut names.landed, "landed", true),
        (&mut names.jump_start, "jump_start", true),
        (&mut names.running, "running", true),
        (&mut names.sprinting, "sprinting", true),
        (&mut names.falling, "falling", true),
        (&mut names.speed, "speed", false),
        (&mut names.vertical_speed, "vertical_speed", false),
    ] {
        let fits = match machine.parameters().get(name) {
            Some(Parameter::Rule(_)) => is_rule,
            Some(Parameter::Weight(_)) => !is_rule,
            _ => false,
        };
        **field = if fits { name.into() } else { String::new() };
        feeds_any |= fits;
    }
    feeds_any.then_some(animator)
}
