//! Finds clips for a survey, and proposes what to do with them.

use super::{
    clips::{
        files::{
            file_of, files_near, is_clip_file, may_hold_clips, model_files, reload, telling_bone,
            ClipFile, Fit,
        },
        get_ups::GetUps,
        library::{Entry, Origin, BUILT_IN},
        names::telling_words,
        roles::{HARD_LANDING, SLIDE},
    },
    earlier::original,
    prepare::{speeds::Gaits, ClipPreparer},
    Cast, Control, Recipe, Refusal, Role, Survey,
};
use crate::import;
use fyrox::{
    asset::manager::ResourceManager,
    resource::model::ModelResource,
    scene::{animation::Animation, graph::Graph},
};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use surefoot::editor::HumanoidRig;

/// More clips with no role than this are imported only if the user says so: each adds up to a
/// megabyte to the scene.
const MOST_SPARES: usize = 8;

/// Loads files on all cores. Each comes back under its path in the project.
fn load(
    paths: Vec<PathBuf>,
    resources: &ResourceManager,
) -> Vec<(PathBuf, Result<ModelResource, Refusal>)> {
    let load = |path: PathBuf| {
        let resource = import::open(&path, resources).map(|file| file.resource);
        let known = resource
            .as_ref()
            .ok()
            .and_then(|loaded| resources.resource_path(loaded));
        (import::original_of(&known.unwrap_or(path)), resource)
    };
    paths.into_par_iter().map(load).collect()
}

impl Survey {
    /// Adds the clips of the files near the model's: in its folder or one directly under that, or in a
    /// folder called "Animations" or the like beside it. Those that the character was given before come
    /// too. Another humanoid's are retargeted, unless its file is a character in its own right.
    pub fn find_clips(&mut self, graph: &Graph, resources: &ResourceManager) {
        let Some(model) = self.model.filter(|_| self.takes_clips()) else {
            return;
        };
        let own = file_of(graph, model, resources).map(|path| import::original_of(&path));
        let is_own = |path: &PathBuf| Some(path) == own.as_ref();
        let earlier = self.earlier.as_ref();
        let known = earlier
            .and_then(|earlier| earlier.files.clone())
            .unwrap_or_default();
        let others = known.iter().filter(|path| !is_own(path));
        others.for_each(|path| reload(path, resources));
        let (near, bone) = (own.as_deref().map(files_near), telling_bone(graph, model));
        let near = near.unwrap_or_default().into_par_iter();
        let near = near.filter(|path| !known.contains(path) && may_hold_clips(path, &bone));
        let mut paths = known.clone();
        paths.retain(|path| path.is_file());
        paths.par_extend(near);

        let rig = HumanoidRig::of(graph, model).ok();
        self.unusable_files.clear();
        for (path, loaded) in load(paths, resources) {
            let was_known = known.contains(&path);
            let is_meant = was_known
                || loaded
                    .as_ref()
                    .map_or(true, |file| is_clip_file(&path, file));
            let file =
                loaded.and_then(|file| ClipFile::new((&path, file), graph, model, rig.as_ref()));
            match file {
                // The model has its own clips already, but only the file's name may say what one is.
                Ok(file)
                    if is_own(&path)
                        && !matches!(&file.clips[..], [only] if telling_words(only).is_empty()) => {
                }
                Ok(file) if is_meant || file.fit != Fit::OtherHumanoid => {
                    self.add_file(file, own.as_deref(), (was_known, false));
                }
                Err(refusal) if is_meant && !is_own(&path) => self.unusable_files.push(refusal),
                _ => {}
            }
        }
        self.cast_clips(graph);
    }

    /// Adds the clips of a file, or of a folder and those directly under it. Those of another
    /// humanoid are retargeted. It is refused if there is none that the model can play.
    pub fn add_clips(
        &mut self,
        graph: &Graph,
        resources: &ResourceManager,
        path: &Path,
    ) -> Result<(), Refusal> {
        let Some(model) = self.model.filter(|_| self.takes_clips()) else {
            return Err(Refusal(format!("\"{}\" has no model, or a state machine of your own. Import the clips in the animation editor.", self.name)));
        };
        let own = file_of(graph, model, resources).map(|path| import::original_of(&path));
        let (rig, mut refusals) = (HumanoidRig::of(graph, model).ok(), Vec::new());
        let files = load(model_files(path, 1), resources);
        let count = files.len();
        for (path, loaded) in files
            .into_iter()
            .filter(|(path, _)| Some(path) != own.as_ref())
        {
            match loaded.and_then(|file| ClipFile::new((&path, file), graph, model, rig.as_ref())) {
                Ok(file) => self.add_file(file, own.as_deref(), (false, true)),
                Err(refusal) => refusals.push(refusal),
            }
        }
        if refusals.len() == count {
            let path = path.display();
            let empty =
                format!("\"{path}\" holds no FBX or glTF file. Choose one, or a folder of them.");
            return Err(refusals.pop().unwrap_or(Refusal(empty)));
        }
        refusals.retain(|refusal| !self.unusable_files.contains(refusal));
        self.unusable_files.extend(refusals);
        self.cast_clips(graph);
        Ok(())
    }

    fn add_file(
        &mut self,
        file: ClipFile,
        own: Option<&Path>,
        (was_known, is_wanted): (bool, bool),
    ) {
        let copies = self
            .earlier
            .as_ref()
            .filter(|_| was_known)
            .map(|earlier| earlier.player);
        let is_copy = |entry: &Entry| matches!(entry.origin, Origin::Player(player) if Some(player) == copies);
        self.library.add(file, own, (was_known, is_wanted), is_copy);
    }

    /// Any clip of the library, on the spot and looping, for the model's own nodes.
    pub(crate) fn shown_clip(&self, graph: &Graph, name: &str) -> Option<Animation> {
        let mut preparer = ClipPreparer::new(graph, self.model?, &self.library, 1.0);
        Some(preparer.on_the_spot(name, true, false)?.clip)
    }

    /// Whether it has no state machine, or one that was built here.
    pub(crate) fn takes_clips(&self) -> bool {
        self.machine.is_none() || self.earlier.is_some()
    }

    /// The clips that the roles' own were made from.
    pub(crate) fn earlier_cast(&self) -> Cast {
        let cast = self.earlier.iter().flat_map(|earlier| &earlier.cast);
        cast.map(|(role, clip)| (*role, self.original(clip, role.state())))
            // The animator's settings are free text, and may name a clip that is gone.
            .filter(|(role, clip)| !role.plays_once() || self.library.find(clip).is_some())
            .collect()
    }

    fn original(&self, clip: &str, part: &str) -> String {
        original(clip, part, |name| self.library.find(name).is_some()).to_owned()
    }

    /// What the character had stays, unless it was nothing or built in and a better clip has turned up.
    pub(super) fn update(&self, had: Option<String>, proposed: Option<String>) -> Option<String> {
        let is_new = |clip: &String| {
            self.library
                .find(clip)
                .is_some_and(|entry| !entry.was_known)
        };
        let has_chosen = self
            .earlier
            .as_ref()
            .is_some_and(|earlier| earlier.files.is_some());
        let is_open = had.as_ref().is_none_or(|clip| clip.starts_with(BUILT_IN));
        match is_open && (!has_chosen || proposed.as_ref().is_some_and(is_new)) {
            true => proposed.or(had),
            false => had,
        }
    }

    pub(super) fn cast_clips(&mut self, graph: &Graph) {
        let Some(model) = self.model.filter(|_| self.takes_clips()) else {
            return;
        };
        let scale = self.proposed_scale();
        let preparer = &mut ClipPreparer::new(graph, model, &self.library, scale);
        let mut proposed = self.library.propose(|clip| preparer.shows(clip));
        let mut had = self.earlier_cast();
        let has_animator = self
            .earlier
            .as_ref()
            .is_some_and(|earlier| earlier.animator.is_some());
        let cast = Role::ALL.into_iter().filter_map(|role| {
            let clip = match (had.remove(&role), proposed.remove(&role)) {
                // Only the animator remembers that such a role was left out.
                (None, proposed) if role.plays_once() && !has_animator => proposed,
                (had, proposed) => self.update(had, proposed),
            };
            Some((role, clip?))
        });
        let cast: Cast = cast.collect();
        self.needs_speeds = Gaits::of(&cast, preparer).need_other_speeds(self.speeds);
        self.cast = cast;
        self.get_ups = GetUps::find(preparer);
    }

    /// Measures the cast's gaits, for a model that is yet to be scaled by `scale`.
    pub(crate) fn gaits(&self, graph: &Graph, cast: &Cast, scale: f32) -> Gaits {
        let preparer = self
            .model
            .map(|model| ClipPreparer::new(graph, model, &self.library, scale));
        preparer.map_or(Gaits::default(), |mut preparer| {
            Gaits::of(cast, &mut preparer)
        })
    }

    /// The clips of files that would be imported for actions, besides those that `recipe` names.
    pub(crate) fn spare_clips(&self, recipe: &Recipe) -> Vec<&str> {
        let gaits = [Role::Walk, Role::Run, Role::CrouchWalk]
            .into_iter()
            .filter(|_| recipe.strafes);
        let directional: Vec<_> = gaits
            .flat_map(|gait| self.library.directional(gait))
            .collect();
        let used = recipe.clips().chain(directional);
        let used: Vec<_> = used.collect();
        let spares = self
            .library
            .entries
            .iter()
            .filter(|entry| entry.is_spare && !used.contains(&entry.name));
        spares.map(|entry| entry.name.as_str()).collect()
    }

    /// The clips that the animator has for a hard landing and for a slide.
    pub(crate) fn earlier_reactions(&self) -> Option<[Option<String>; 2]> {
        let animator = self.earlier.as_ref()?.animator.as_ref()?;
        let clips = [
            (&animator.hard_landing_clip, "hard_land"),
            (&animator.slide_clip, "slide"),
        ];
        Some(clips.map(|(clip, part)| {
            Some(self.original(clip, part)).filter(|clip| self.library.find(clip).is_some())
        }))
    }

    /// What the dialog starts with.
    pub fn proposal(&self, control: Control) -> Recipe {
        let animator = self
            .earlier
            .as_ref()
            .and_then(|earlier| earlier.animator.as_ref());
        let has_chosen = animator.is_some()
            && self
                .earlier
                .as_ref()
                .is_some_and(|earlier| earlier.files.is_some());
        let named = [(HARD_LANDING, false), (SLIDE, true)].map(|(phrases, is_exact)| {
            self.library
                .named(phrases, is_exact)
                .filter(|_| self.takes_clips())
        });
        let [hard_landing, slide] = match (self.earlier_reactions(), named) {
            (Some([landing, slide]), [new_landing, new_slide]) => [
                self.update(landing, new_landing),
                self.update(slide, new_slide),
            ],
            (None, named) => named,
        };
        let mut recipe = Recipe {
            control,
            scale: self.proposed_scale(),
            cast: self.cast.clone(),
            take_over: true,
            chases: false,
            hard_landing,
            slide,
            knockdown: self.has_knockdown,
            move_clips: self.propose_moves(),
            strafes: !has_chosen
                || animator.is_some_and(|animator| !animator.directional_clips.is_empty()),
            root_motion: animator.is_some_and(|animator| *animator.root_motion),
            suit_speeds: self.needs_speeds && !self.has_movement,
            import_spares: false,
            reimport: false,
        };
        let is_new = |clip: &&&str| {
            self.library
                .find(clip)
                .is_some_and(|entry| !entry.was_known)
        };
        recipe.import_spares =
            (1..=MOST_SPARES).contains(&self.spare_clips(&recipe).iter().filter(is_new).count());
        recipe
    }
}
