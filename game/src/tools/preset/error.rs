//! Why a preset was refused.

use crate::engine::brief;
use std::{
    fmt::{self, Display},
    path::{Path, PathBuf},
};

/// Why a preset could not be read or written. It displays as `file, line N: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PresetError {
    /// The file, unless the text was given directly.
    pub file: Option<PathBuf>,
    /// The line, counted from 1, unless the fault is with the whole file.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
}

impl PresetError {
    pub(super) fn new(line: Option<usize>, cause: impl Display) -> Self {
        Self {
            file: None,
            line,
            cause: brief(&cause.to_string()),
        }
    }

    pub(super) fn in_file(self, file: &Path) -> Self {
        let file = Some(file.to_owned());
        Self { file, ..self }
    }
}

impl Display for PresetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self
            .file
            .as_ref()
            .map(|file| brief(&file.to_string_lossy()));
        match (file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}, line {line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for PresetError {}
