//! Judges a trial's figures, and says what to do about those that miss.

use super::{Exercise, Measures};
use std::{fmt, ops::RangeInclusive};
use surefoot::editor::STATURE;

// The bounds are for a person, and grow with a taller model.
/// Metres from the floor.
const SOLES: f32 = 0.03;
/// Metres that the soles may rise by after a landing: a stagger's step, but no second fall.
const REBOUND: f32 = 0.15;
/// Metres per second, in a run at up to the second speed. A sprint may slide by the same share.
const SLIDE: f32 = 0.5;
const RUN: f32 = 4.0;
/// Metres. A sprinter's foot turns round within a third of this.
const FLICK: f32 = 0.3;
/// Metres. A skirt between running legs stretches by less.
const TEAR: f32 = 0.3;
/// Metres. A sprinter leans out by half of this.
const STRAY: f32 = 0.7;
/// Steps a second.
pub const STEPS: RangeInclusive<f32> = 1.0..=5.5;

/// How a character has played, judged by its skin. It prints as a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The body's name.
    pub name: String,
    /// In metres, as it stands.
    pub height: f32,
    /// One for each exercise that it has the clips and the scripts for.
    pub rows: Vec<Measures>,
    pub(crate) is_animated: bool,
}

fn centimetres(metres: f32) -> String {
    format!("{:.0} cm", metres.abs() * 100.0)
}

impl Measures {
    /// The first thing that is wrong, and what to do. `size` is the model's height in people.
    fn fault(&self, size: f32) -> Option<(String, &'static str)> {
        let other_clip = "Choose another clip for it.";
        let is_landing = matches!(self.exercise, Exercise::Jump | Exercise::Drop);
        let is_slow = matches!(self.exercise, Exercise::Walk | Exercise::CrouchWalk);
        let soles = self.soles.unwrap_or(0.0);
        let slide = self.slide.unwrap_or(0.0);
        let steps = self
            .steps
            .filter(|steps| *steps > *STEPS.end() || *steps < *STEPS.start() && !is_slow);
        Some(if self.tear > TEAR * size {
            let (length, bone) = (centimetres(self.tear), &self.torn_bone);
            (
                format!("its skin stretches by {length} at \"{bone}\""),
                "Check the weights there, and export it again.",
            )
        } else if self.flick > FLICK * size {
            (
                format!(
                    "\"{}\" flicks by {}",
                    self.flicked_bone,
                    centimetres(self.flick)
                ),
                "Export the clip with a key on every frame, and with its ends matching.",
            )
        } else if self.stray > STRAY * size && self.exercise != Exercise::Mantle {
            let length = centimetres(self.stray);
            (format!("the model is {length} from its body"), other_clip)
        } else if is_landing {
            let rise = (soles > REBOUND * size).then(|| centimetres(soles))?;
            (format!("its soles rise {rise} again"), other_clip)
        } else if soles.abs() > SOLES * size {
            let side = if soles > 0.0 { "over" } else { "under" };
            (
                format!("its soles are {} {side} the floor", centimetres(soles)),
                "Choose another clip for it, or check FootPlacement's `legs`.",
            )
        } else if slide > SLIDE * size.max(self.speed / RUN) && !is_slow {
            (
                format!("a planted sole slides at {slide:.1} m/s"),
                "Choose another clip for it, or a lower speed.",
            )
        } else {
            (
                format!("it takes {:.1} steps a second", steps?),
                "Choose another clip for it, or another speed.",
            )
        })
    }
}

impl Report {
    /// What looks wrong, each as a sentence or two that say what to do. Empty if all is well.
    pub fn faults(&self) -> Vec<String> {
        let name = &self.name;
        if !self.is_animated {
            return vec![format!(
                "\"{name}\" has no clip for Idle, so it is not animated. Put its clip files beside \
                 the model, or choose a clip in Make Character."
            )];
        }
        let size = (self.height / STATURE).max(1.0);
        let (mut told, mut faults) = (Vec::new(), Vec::new());
        for row in &self.rows {
            // One cause shows in many exercises.
            let is_new = |(_, fix): &(String, &str)| !told.contains(&(&row.clip, *fix));
            if let Some((fault, fix)) = row.fault(size).filter(is_new) {
                let (doing, clip) = (row.name, &row.clip);
                let shown = match clip.as_str() {
                    "" => String::new(),
                    clip => format!(" (\"{clip}\")"),
                };
                faults.push(format!(
                    "While \"{name}\" is {doing}{shown}, {fault}. {fix}"
                ));
                told.push((clip, fix));
            }
        }
        faults
    }

    /// The main figures, as one sentence.
    pub fn summary(&self) -> String {
        let most = |figure: fn(&Measures) -> Option<f32>| {
            let figures = self.rows.iter().filter_map(figure);
            figures.map(f32::abs).fold(0.0, f32::max)
        };
        let soles = most(|row| match row.exercise {
            Exercise::Jump | Exercise::Drop => None,
            _ => row.soles,
        });
        format!(
            "\"{}\" has been played: its soles stay within {:.1} cm of the floor, and slide at up to \
             {:.2} m/s.",
            self.name,
            soles * 100.0,
            most(|row| row.slide)
        )
    }
}

impl Measures {
    /// The figures that it has, for a table's row.
    fn cells(&self) -> [String; 7] {
        let cell = |figure: Option<f32>, digits: usize| {
            figure.map_or("-".into(), |figure| format!("{figure:.digits$}"))
        };
        [
            cell(self.exercise.is_gait().then_some(self.speed), 1),
            cell(self.soles.map(|soles| soles * 100.0), 1),
            cell(self.slide, 2),
            cell(self.steps, 1),
            cell(Some(self.flick * 100.0), 0),
            cell(Some(self.tear * 100.0), 0),
            cell(Some(self.stray * 100.0), 0),
        ]
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut line = |name: &str, cells: [String; 7], clip: &str| {
            let cells = cells.map(|cell| format!("{cell:>10}")).concat();
            writeln!(formatter, "{name:<20}{cells}  {clip}")
        };
        let headings = [
            "m/s",
            "soles cm",
            "slide m/s",
            "steps/s",
            "flick cm",
            "tear cm",
            "stray cm",
        ];
        let height = format!("{:.2} m tall", self.height);
        line(&height, headings.map(String::from), "clip")?;
        self.rows
            .iter()
            .try_for_each(|row| line(row.name, row.cells(), &row.clip))
    }
}
