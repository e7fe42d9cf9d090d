//! The `make-character` program: makes or checks whole folders of characters, with no editor.

use crate::{
    import,
    make::{is_placed_as_clip, make_from_file, model_files},
    trial,
};
use clap::Parser;
use fyrox::{
    asset::manager::ResourceManager,
    core::{log::Log, visitor::Visitor},
    scene::{mesh::Mesh, Scene},
};
use std::{
    collections::HashSet,
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
    time::Instant,
};

/// Makes each model a player as Make Character does, plays it, and prints what its skin shows.
///
/// Run it in the game's folder. It fails if a model is refused or looks wrong.
#[derive(Parser)]
#[command(name = "make-character")]
struct Arguments {
    /// Model files, or folders of them, under `data`.
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Draws a contact sheet of each character into this folder.
    #[arg(long, value_name = "FOLDER")]
    sheets: Option<PathBuf>,
    /// Saves each character beside its model, as a prefab with the extension `.player.rgs`. One that
    /// is there already is kept.
    #[arg(long)]
    save: bool,
}

type Outcome<T> = Result<T, Box<dyn Error>>;

/// True for a file that cannot be read too, so that it gets its message.
fn may_be_model(path: &Path, resources: &ResourceManager) -> bool {
    import::open(path, resources).map_or(true, |file| {
        let model = file.resource.data_ref();
        let mut nodes = model.get_scene().graph.linear_iter();
        nodes.any(|node| node.cast::<Mesh>().is_some())
    })
}

fn save(scene: &mut Scene, model: &Path) -> Outcome<()> {
    let path = model.with_extension("player.rgs");
    if path.exists() {
        return Err(format!("\"{}\" is there already. Delete it first.", path.display()).into());
    }
    let mut visitor = Visitor::new();
    scene.save("Scene", &mut visitor)?;
    visitor.save_ascii_to_file(&path)?;
    println!("Saved {}", path.display());
    Ok(())
}

struct Batch {
    arguments: Arguments,
    resources: ResourceManager,
    /// The files that have served a character as its clips.
    clip_files: HashSet<PathBuf>,
}

impl Batch {
    /// Whether the character looks right.
    fn make(&mut self, path: &Path) -> Outcome<bool> {
        let (started, mut scene) = (Instant::now(), Scene::new());
        let (survey, made) = make_from_file(&mut scene, &self.resources, path)?;
        println!("Made in {:.1} s", started.elapsed().as_secs_f32());
        let repairs = import::needed_repairs(path)?;
        if !repairs.is_empty() {
            println!("Repaired: {}", repairs.join(", "));
        }
        let files = survey.library.files.iter();
        let single_clips = files.filter(|file| file.clips.len() == 1);
        self.clip_files
            .extend(single_clips.filter_map(|file| file.path.canonicalize().ok()));
        for unusable in &survey.unusable_files {
            println!("Not used: {unusable}");
        }
        let report = made
            .report
            .ok_or("It has no size, so it cannot be played.")?;
        print!("{report}");
        let faults = report.faults();
        faults.iter().for_each(|fault| println!("{fault}"));
        if let Some(folder) = &self.arguments.sheets {
            let frames =
                trial::record_frames(&scene.graph, made.body).ok_or("It cannot be filmed.")?;
            let title = path.to_string_lossy();
            let name = title
                .trim_start_matches("data")
                .replace(['/', '\\', ':'], "-");
            let sheet = folder.join(format!("{}.png", name.trim_start_matches(['-', '.'])));
            fs::create_dir_all(folder)?;
            trial::draw_sheet(&title, &report, &frames).save(&sheet)?;
            println!("Drew {}", sheet.display());
        }
        if self.arguments.save {
            save(&mut scene, path)?;
        }
        Ok(faults.is_empty())
    }

    /// How many characters there were, and how many of them look right.
    fn make_all(&mut self) -> (usize, usize) {
        let (mut count, mut right) = (0, 0);
        for given in self.arguments.paths.clone() {
            let mut files = match given.is_dir() {
                true => model_files(&given, usize::MAX),
                false => vec![given.clone()],
            };
            // A model is larger than the clips that come with it.
            let size = |path: &Path| fs::metadata(path).map_or(0, |file| file.len());
            files.sort_by_cached_key(|path| {
                (
                    is_placed_as_clip(path),
                    path.parent().map(Path::to_owned),
                    u64::MAX - size(path),
                )
            });
            for path in files {
                let is_clip = path
                    .canonicalize()
                    .is_ok_and(|path| self.clip_files.contains(&path));
                if path != given && (is_clip || !may_be_model(&path, &self.resources)) {
                    continue;
                }
                println!("\n{}", path.display());
                let outcome = self.make(&path).inspect_err(|error| println!("{error}"));
                count += 1;
                if matches!(outcome, Ok(true)) {
                    right += 1;
                }
            }
        }
        (count, right)
    }
}

/// The whole program.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    if !Path::new("data").is_dir() {
        eprintln!("There is no `data` folder here. Run it in the game's folder.");
        return ExitCode::FAILURE;
    }
    // The engine tells of every `.meta` file that it adds.
    Log::set_log_info(false);
    Log::set_log_warning(false);
    let Some(engine) = trial::headless_engine() else {
        eprintln!("The engine does not start.");
        return ExitCode::FAILURE;
    };
    surefoot::register(&engine.serialization_context.script_constructors);
    engine.resource_manager.update_or_load_registry();
    let mut batch = Batch {
        arguments,
        resources: engine.resource_manager.clone(),
        clip_files: HashSet::new(),
    };
    let (count, right) = batch.make_all();
    println!("\n{right} of {count} characters look right.");
    match count > 0 && right == count {
        true => ExitCode::SUCCESS,
        false => ExitCode::FAILURE,
    }
}
