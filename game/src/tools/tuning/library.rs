//! The folder of presets, by name.

use crate::tools::preset::Preset;
use fyrox::scene::node::Node;
use std::path::PathBuf;

/// What to tell the user, in either case.
pub type Outcome = Result<String, String>;

#[derive(Debug)]
pub struct Library {
    folder: PathBuf,
    /// As typed in the panel.
    pub name: String,
    /// The file that may be replaced without asking: it was loaded, saved or asked about last.
    replaceable: Option<PathBuf>,
}

impl Library {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            name: "tuned".into(),
            replaceable: None,
        }
    }

    fn path(&self) -> Result<PathBuf, String> {
        let name = self.name.trim();
        let name = name.strip_suffix(".ron").unwrap_or(name);
        let is_plain = |c: char| c.is_alphanumeric() || " -_".contains(c);
        if name.is_empty() || !name.chars().all(is_plain) {
            return Err("Type a name of letters, digits, spaces, - and _.".into());
        }
        Ok(self.folder.join(format!("{name}.ron")))
    }

    pub fn load(&mut self, character: &mut Node) -> Outcome {
        let path = self.path()?;
        let preset = Preset::load(&path).map_err(|error| error.to_string())?;
        preset.apply_to(character);
        let message = format!("Loaded {}", path.display());
        self.replaceable = Some(path);
        Ok(message)
    }

    #[cfg(target_arch = "wasm32")]
    pub fn save(&mut self, character: &Node) -> Outcome {
        let path = self.path()?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !super::download::offer(&name, &Preset::from_node(character).to_string()) {
            return Err("The browser could not download the preset.".into());
        }
        Ok(format!("Sent {name} to the browser's downloads."))
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn save(&mut self, character: &Node) -> Outcome {
        let path = self.path()?;
        let shown = path.display();
        if self.replaceable.replace(path.clone()).as_ref() != Some(&path) && path.exists() {
            return Err(format!("{shown} exists. Save again to replace it."));
        }
        let saved = Preset::from_node(character).save(&path);
        saved.map_err(|error| error.to_string())?;
        fyrox::core::log::Log::info(format!("Tuning panel saved the preset {shown}"));
        Ok(format!("Saved {shown}"))
    }
}
