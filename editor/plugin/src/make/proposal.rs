//! Finds clips for a survey, and proposes what to do with them.

use super::{
    earlier::original,
    files::{file_of, may_fit, model_files, reload, ClipFile, Fit},
    library::{Entry, Origin, BUILT_IN},
    roles::{telling_words, HARD_LANDING, SLIDE},
    speeds::{Gait, Gaits},
    studio::Studio,
    Cast, Control, Recipe, Refusal, Role, Survey,
};
use fyrox::{
    asset::manager::ResourceManager,
    scene::{animation::Animation, graph::Graph},
};
use std::path::{Path, PathBuf};

/// More clips with no role than this are imported only if the user says so: each adds up to a
/// megabyte to the scene.
const MOST_SPARES: usize = 8;

impl Survey {
    /// Adds the clips of the files that were made for the model's skeleton: those in its folder or
    /// one directly under that, and those that the character was given before.
    pub fn find_clips(&mut self, graph: &Graph, resources: &ResourceManager) {
        let Some(model) = self.model.filter(|_| self.takes_clips()) else {
            return;
        };
        let own = file_of(graph, model, resources);
        let known = self
            .earlier
            .as_ref()
            .and_then(|earlier| earlier.files.clone())
            .unwrap_or_default();
        let mut beside = own
            .as_deref()
            .and_then(Path::parent)
            .map_or(Vec::new(), |folder| model_files(folder, 1));
        let is_own = |path: &PathBuf| Some(path) == own.as_ref();
        beside.retain(|path| is_own(path) || may_fit(path, graph, model));
        let others = known.iter().filter(|path| !is_own(path));
        others.for_each(|path| reload(path, resources));
        for path in known.iter().filter(|path| path.is_file()).chain(&beside) {
            let file = ClipFile::open(path, graph, model, resources).ok();
            // The model has its own clips already, but only the file's name may say what one is.
            let file = file.filter(|file| {
                !is_own(path) || matches!(&file.clips[..], [only] if telling_words(only).is_empty())
            });
            if let Some(file) =
                file.filter(|file| file.fit != Fit::OtherHumanoid || known.contains(path))
            {
                self.add_file(file, own.as_deref(), (known.contains(path), false));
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
        let refusal = |path: &Path, cause| Refusal(format!("\"{}\" {cause}", path.display()));
        let Some(model) = self.model.filter(|_| self.takes_clips()) else {
            return Err(Refusal(format!("\"{}\" has no model, or a state machine of your own. Import the clips in the animation editor.", self.name)));
        };
        let own = file_of(graph, model, resources);
        let mut result = Err(refusal(
            path,
            "holds no FBX or glTF file. Choose one, or a folder of them.",
        ));
        for path in model_files(path, 1) {
            match ClipFile::open(&path, graph, model, resources) {
                Ok(file) if Some(&file.path) == own.as_ref() => result = Ok(()),
                Ok(file) => {
                    self.add_file(file, own.as_deref(), (false, true));
                    result = Ok(());
                }
                Err(cause) => result = result.map_err(|_| refusal(&path, cause)),
            }
        }
        self.cast_clips(graph);
        result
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
    #[allow(dead_code)]
    pub(crate) fn shown_clip(&self, graph: &Graph, name: &str) -> Option<Animation> {
        let mut studio = Studio::new(graph, self.model?, &self.library, 1.0);
        Some(studio.on_the_spot(name, true, false)?.clip)
    }

    /// Whether it has no state machine, or one that was built here.
    pub(crate) fn takes_clips(&self) -> bool {
        self.machine.is_none() || self.earlier.is_some()
    }

    /// The clips that the roles' own were made from.
    pub(crate) fn earlier_cast(&self) -> Cast {
        let cast = self.earlier.iter().flat_map(|earlier| &earlier.cast);
        cast.map(|(role, clip)| (*role, self.original(clip, role.state())))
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
        let strides = |clip: &str| {
            let take = Studio::new(graph, model, &self.library, 1.0).on_the_spot(clip, true, true);
            take.is_some_and(|take| take.stride.is_some())
        };
        let (mut had, mut proposed) = (self.earlier_cast(), self.library.propose(strides));
        let cast = Role::ALL.into_iter().filter_map(|role| {
            Some((
                role,
                self.update(had.remove(&role), proposed.remove(&role))?,
            ))
        });
        self.cast = cast.collect();
        let run = self
            .cast
            .get(&Role::Run)
            .filter(|run| run.starts_with(BUILT_IN));
        let gaits = self.gaits(
            graph,
            &Cast::from_iter(run.map(|run| (Role::Run, run.clone()))),
            self.proposed_scale(),
        );
        self.strains_built_in = gaits.strain(Role::Run, self.speeds.usual).is_some();
    }

    /// Measures the cast's gaits, for a model that is yet to be scaled by `scale`.
    pub(crate) fn gaits(&self, graph: &Graph, cast: &Cast, scale: f32) -> Gaits {
        let mut gaits = cast.iter().filter(|(role, _)| role.is_gait()).peekable();
        let Some(model) = self.model.filter(|_| gaits.peek().is_some()) else {
            return Gaits::default();
        };
        let studio = &mut Studio::new(graph, model, &self.library, scale);
        let gaits = gaits.filter_map(|(role, clip)| {
            Some((
                *role,
                Gait::of(&studio.on_the_spot(clip, true, true)?, studio)?,
            ))
        });
        Gaits(gaits.collect())
    }

    /// The clips of files that would be imported for actions, besides those that `recipe` names.
    pub(crate) fn spare_clips(&self, recipe: &Recipe) -> Vec<&str> {
        let gaits = [Role::Walk, Role::Run, Role::CrouchWalk]
            .into_iter()
            .filter(|_| recipe.strafes);
        let directional: Vec<_> = gaits
            .flat_map(|gait| self.library.directional(gait))
            .collect();
        let used = recipe
            .clips()
            .chain(directional.into_iter().map(|(clip, _)| clip));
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
        let named = [HARD_LANDING, SLIDE]
            .map(|phrases| self.library.named(phrases).filter(|_| self.takes_clips()));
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
            hard_landing,
            slide,
            move_clips: self.propose_moves(),
            strafes: !has_chosen
                || animator.is_some_and(|animator| !animator.directional_clips.is_empty()),
            root_motion: animator.is_some_and(|animator| *animator.root_motion),
            suit_speeds: self.strains_built_in && !self.has_movement,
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
