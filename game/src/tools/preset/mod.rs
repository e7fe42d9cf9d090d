//! How a character feels, as a RON file.
//!
//! A preset has a section for any of [`SlopeMovement`], [`DynamicCapsule`] and [`Traversal`]. Within a
//! section, a missing field has its default. What ties a character to its scene is left out: its
//! handles, `enabled`, `debug_draw`, `ground.groups`, `facing.enabled` and `facing.front`.
//!
//! ```
//! use fyrox::scene::{base::BaseBuilder, pivot::PivotBuilder};
//! use surefoot::{preset::Preset, SlopeMovement};
//!
//! let hero = BaseBuilder::new().with_script(SlopeMovement::default());
//! let mut hero = PivotBuilder::new(hero).build_node();
//!
//! let preset = Preset::parse("(version: 1, movement: (move_speed: 7, air: (control: 30)))")?;
//! preset.apply_to(&mut hero);
//! assert_eq!(*hero.try_get_script::<SlopeMovement>().unwrap().move_speed, 7.0);
//! # Ok::<(), surefoot::preset::PresetError>(())
//! ```
//!
//! [`SlopeMovement`]: crate::SlopeMovement
//! [`DynamicCapsule`]: crate::DynamicCapsule
//! [`Traversal`]: crate::Traversal

mod error;
mod file;
mod format;
mod settings;

pub use error::PresetError;

use fyrox::scene::node::Node;
use settings::{Setting, SECTIONS};
use std::{fmt, path::Path};

/// The folder that the tuning panel saves to, from the game's working directory.
pub const FOLDER: &str = "data/presets";

const SHIPPED: [(&str, &str); 3] = [
    (
        "platformer",
        include_str!("../../../presets/platformer.ron"),
    ),
    ("shooter", include_str!("../../../presets/shooter.ron")),
    ("heavy", include_str!("../../../presets/heavy.ron")),
];

/// A character's settings, each within its range. It displays as the text of its file.
#[derive(Clone, Debug, PartialEq)]
pub struct Preset {
    /// Some of [`SECTIONS`], in their order.
    sections: Vec<Setting>,
}

impl Preset {
    /// The presets that come with the library, by name: `platformer`, `shooter` and `heavy`.
    pub fn shipped() -> Vec<(&'static str, Self)> {
        let parse = |text| Self::parse(text).expect("the shipped presets are tested");
        SHIPPED.map(|(name, text)| (name, parse(text))).into()
    }

    /// Reads a preset file.
    ///
    /// # Errors
    ///
    /// Those of [`parse`](Self::parse), and a file that cannot be read. In a browser none can.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, PresetError> {
        let path = path.as_ref();
        let preset = file::read(path).and_then(|text| Self::parse(&text));
        preset.map_err(|error| error.in_file(path))
    }

    /// Reads the text of a preset file.
    ///
    /// # Errors
    ///
    /// Bad syntax, an unknown or repeated field, a value out of range, a newer version, or more
    /// than 1 MB of text.
    pub fn parse(text: &str) -> Result<Self, PresetError> {
        file::check_size(text.len())?;
        format::parse(text).map(|sections| Self { sections })
    }

    /// Writes a preset file, and its folder if that is missing.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. One that was there is then left as it was. In a browser
    /// none can be.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), PresetError> {
        let path = path.as_ref();
        file::write(path, &self.to_string()).map_err(|error| error.in_file(path))
    }

    /// The settings of the scripts on a character's body. A number that is out of range is taken
    /// as the script would use it.
    pub fn from_node(node: &Node) -> Self {
        let read = |section: &Setting| {
            let mut section = section.clone();
            section.read(settings::script(node, section.name)?);
            Some(section)
        };
        let sections = SECTIONS.iter().filter_map(read).collect();
        Self { sections }
    }

    /// Gives the settings to the scripts on a character's body. On an instance of a prefab they
    /// override the prefab's. A script that the preset has no section for is left alone.
    pub fn apply_to(&self, node: &mut Node) {
        for section in &self.sections {
            if let Some(script) = settings::script_mut(node, section.name) {
                section.write(script);
            }
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        format::write(&self.sections, f)
    }
}
