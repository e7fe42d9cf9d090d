//! Plays every clip of a model on a character with default settings, and reports how well the
//! capsule fits.
//!
//! `cargo run --example fit_report -- MODEL [CLIP_FILE...] [--scale FACTOR] [--svg FILE]`

mod chart;
mod clip;
mod files;
mod skinning;
mod stage;

use clip::Clip;
use stage::Stage;
use std::{error::Error, path::PathBuf, process::ExitCode};

const USAGE: &str = "Usage: fit_report MODEL [CLIP_FILE...] [--scale FACTOR] [--svg FILE]";
/// The share of the standing height by which the top may miss.
const GOOD_TOP: f32 = 0.03;
/// The shares of it by which the head or the trunk may stick out of a side, and fall short of one.
const GOOD_SIDES: (f32, f32) = (0.1, 0.25);

type Outcome<T> = Result<T, Box<dyn Error>>;

struct Options {
    /// The model, then any files of clips for it.
    files: Vec<PathBuf>,
    scale: Option<f32>,
    svg: PathBuf,
}

/// The engine panics when it is asked for a model of a kind that it has no loader for.
fn model_file(name: &str) -> Outcome<PathBuf> {
    let path = std::fs::canonicalize(name).map_err(|error| format!("{name}: {error}"))?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("glb" | "gltf" | "fbx" | "rgs") => Ok(path),
        _ => Err(format!("{name} is not a .glb, .gltf, .fbx or .rgs file").into()),
    }
}

fn options() -> Outcome<Options> {
    let (mut files, mut scale, mut svg) = (Vec::new(), None, PathBuf::from("fit_report.svg"));
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match &*argument {
            "--scale" => {
                let factor = arguments.next().and_then(|text| text.parse::<f32>().ok());
                let factor = factor.filter(|factor| factor.is_normal() && *factor > 0.0);
                scale = Some(factor.ok_or("--scale needs a number above zero, such as 0.01")?);
            }
            "--svg" => svg = arguments.next().ok_or("--svg needs a file name")?.into(),
            flag if flag.starts_with('-') => return Err(USAGE.into()),
            file => files.push(model_file(file)?),
        }
    }
    if files.is_empty() {
        return Err(USAGE.into());
    }
    let svg = std::path::absolute(svg)?;
    Ok(Options { files, scale, svg })
}

fn print_clip(clip: &Clip, standing: f32) {
    let (miss, frames) = (clip.miss() / standing, clip.frames.len() as f32);
    let radii = || clip.frames.iter().map(|frame| frame.radius);
    let lying = clip.frames.iter().filter(|frame| frame.is_lying).count() as f32;
    let (out, spare) = (clip.sticks_out(), clip.spare());
    let is_poor =
        miss > GOOD_TOP || out > GOOD_SIDES.0 * standing || spare > GOOD_SIDES.1 * standing;
    println!(
        "{:<34} {:>7.1}% {:>7.0} cm {:>3.0} cm {:>6.2} to {:.2} m {:>5.0}% {:>7.1} mm  {}{}",
        clip.name,
        100.0 * miss,
        100.0 * out,
        100.0 * spare,
        radii().fold(f32::MAX, f32::min),
        radii().fold(0.0, f32::max),
        100.0 * lying / frames,
        1000.0 * clip.body_moved,
        clip.top_bones.join(", "),
        if is_poor { "  <- poor fit" } else { "" },
    );
}

fn report() -> Outcome<()> {
    let options = options()?;
    let mut stage = Stage::new(&options.files, options.scale)?;
    let standing = stage.standing_height;
    println!("{standing:.2} m tall at a scale of {}\n", stage.scale);
    for (heading, names) in stage.bones().iter().filter(|(_, names)| !names.is_empty()) {
        println!("{heading} ({}): {}\n", names.len(), names.join(", "));
    }
    println!(
        "{:<34} Top miss Sticks out  Spare {:>16} {:>6} Body moved  The top is set by",
        "Clip", "Radius", "Lying"
    );
    let clips = stage.play_all();
    clips.iter().for_each(|clip| print_clip(clip, standing));
    let worst = |measure: fn(&Clip) -> f32| 100.0 * clips.iter().map(measure).fold(0.0, f32::max);
    println!(
        "\nWorst miss: {:.1}% of the standing height, at the 95th percentile.",
        worst(Clip::miss) / standing
    );
    println!(
        "Worst sides: the head or the trunk sticks out by {:.0} cm, and has {:.0} cm to spare.",
        worst(Clip::sticks_out),
        worst(Clip::spare)
    );
    let svg = options.svg.display();
    std::fs::write(&options.svg, chart::draw(&clips, standing))
        .map_err(|error| format!("{svg}: {error}"))?;
    println!("Wrote {svg}");
    Ok(())
}

fn main() -> ExitCode {
    match report() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
