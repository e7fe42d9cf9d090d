//! Where presets are kept: in a folder, or with the user of a browser.

#[cfg(target_arch = "wasm32")]
use super::browser;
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
    #[cfg(not(target_arch = "wasm32"))]
    replaceable: Option<PathBuf>,
    #[cfg(target_arch = "wasm32")]
    upload: Option<browser::Upload>,
}

impl Library {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            name: "tuned".into(),
            #[cfg(not(target_arch = "wasm32"))]
            replaceable: None,
            #[cfg(target_arch = "wasm32")]
            upload: None,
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
}

#[cfg(not(target_arch = "wasm32"))]
impl Library {
    pub fn load(&mut self, character: &mut Node) -> Outcome {
        let path = self.path()?;
        let preset = Preset::load(&path).map_err(|error| error.to_string())?;
        preset.apply_to(character);
        let message = format!("Loaded {}", path.display());
        self.replaceable = Some(path);
        Ok(message)
    }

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

#[cfg(target_arch = "wasm32")]
impl Library {
    /// Only asks for a file, which [`finish_loading`](Self::finish_loading) then applies.
    pub fn load(&mut self, _: &mut Node) -> Outcome {
        let upload = browser::Upload::ask().ok_or("The browser could not ask for a file.")?;
        self.upload = Some(upload);
        Ok("Choose a preset's file.".into())
    }

    /// `None` unless the file that the user chose has just been read.
    pub fn finish_loading(&mut self, character: &mut Node) -> Option<Outcome> {
        let browser::ChosenFile { name, text } = self.upload.as_mut()?.poll()?;
        self.upload = None;
        Some(match text.as_deref().map(Preset::parse) {
            Some(Ok(preset)) => {
                preset.apply_to(character);
                Ok(format!("Loaded {name}"))
            }
            Some(Err(mut error)) => {
                error.file = Some(name.into());
                Err(error.to_string())
            }
            None => Err(format!("The browser could not read {name}.")),
        })
    }

    pub fn save(&mut self, character: &Node) -> Outcome {
        let path = self.path()?;
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !browser::download(&name, &Preset::from_node(character).to_string()) {
            return Err("The browser could not download the preset.".into());
        }
        Ok(format!("Sent {name} to the browser's downloads."))
    }
}
