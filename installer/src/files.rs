//! Reads text files, and writes them all or not at all.

use anyhow::{anyhow, ensure, Context, Error, Result};
use std::{
    collections::{HashMap, VecDeque},
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone)]
pub struct TextFile {
    pub path: PathBuf,
    /// With `\n` for every line ending, and no byte-order mark.
    pub text: String,
    on_disk: String,
}

impl TextFile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let on_disk = String::from_utf8(bytes)
            .map_err(|_| anyhow!("{} is not UTF-8 text. Save it as UTF-8.", path.display()))?;
        Ok(Self {
            path: path.to_owned(),
            text: on_disk
                .trim_start_matches(BYTE_ORDER_MARK)
                .replace("\r\n", "\n"),
            on_disk,
        })
    }

    /// Puts back the byte-order mark and each old line's ending. New lines get the commoner ending.
    fn encode(&self, text: &str) -> String {
        let old = self.on_disk.trim_start_matches(BYTE_ORDER_MARK);
        let is_mostly_crlf = 2 * old.matches("\r\n").count() > old.matches('\n').count();
        let usual_ending = if is_mostly_crlf { "\r\n" } else { "\n" };
        let mut endings = HashMap::<&str, VecDeque<&str>>::new();
        for line in old
            .split_inclusive('\n')
            .filter(|line| line.ends_with('\n'))
        {
            let content = line.trim_end_matches(['\r', '\n']);
            endings
                .entry(content)
                .or_default()
                .push_back(&line[content.len()..]);
        }

        let mut encoded = self.on_disk[..self.on_disk.len() - old.len()].to_owned();
        for line in text.split_inclusive('\n') {
            let content = line.trim_end_matches('\n');
            encoded += content;
            if line.ends_with('\n') {
                let old_ending = endings.get_mut(content).and_then(VecDeque::pop_front);
                encoded += old_ending.unwrap_or(usual_ending);
            }
        }
        encoded
    }
}

pub struct Edit {
    pub file: TextFile,
    pub new_text: String,
    /// A line for the user about each change.
    pub changes: Vec<String>,
}

/// Remembers what files held, so that they can be put back.
#[derive(Default)]
pub struct Transaction {
    /// `None` for a file that did not exist.
    originals: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl Transaction {
    pub fn write(&mut self, edits: &[Edit]) -> Result<()> {
        for Edit { file, new_text, .. } in edits {
            self.remember(&file.path)?;
            ensure!(
                !fs::metadata(&file.path)?.permissions().readonly(),
                "{} is read-only. Make it writable.",
                file.path.display()
            );
            replace(&file.path, file.encode(new_text).as_bytes())
                .with_context(|| format!("cannot write {}", file.path.display()))?;
        }
        Ok(())
    }

    pub fn remember(&mut self, path: &Path) -> Result<()> {
        let original = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            read => Some(read.with_context(|| format!("cannot read {}", path.display()))?),
        };
        self.originals.push((path.to_owned(), original));
        Ok(())
    }

    /// Puts every file back, and adds to the error how that went.
    pub fn roll_back(&self, cause: Error) -> Error {
        let mut failures = Vec::new();
        for (path, original) in self.originals.iter().rev() {
            if fs::read(path).ok() == *original {
                continue;
            }
            let restored = match original {
                Some(bytes) => replace(path, bytes),
                None => fs::remove_file(path),
            };
            if let Err(error) = restored {
                failures.push(format!("{} could not be put back: {error}", path.display()));
            }
        }
        if failures.is_empty() {
            anyhow!("{cause:#}\nNothing was changed.")
        } else {
            anyhow!("{cause:#}\n{}", failures.join("\n"))
        }
    }
}

/// Writes beside the file and renames, so that a full disk leaves the old file whole.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = dunce::canonicalize(path)?;
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(bytes)?;
    new.as_file()
        .set_permissions(fs::metadata(&path)?.permissions())?;
    new.persist(&path)?;
    Ok(())
}

/// The way from a folder to a path, with the forward slashes that Cargo takes on every system.
/// It is absolute where there is no way, as between two drives.
pub fn relative(path: &Path, folder: &Path) -> String {
    let is_same_drive = path.components().next() == folder.components().next();
    let way = pathdiff::diff_paths(path, folder).filter(|_| is_same_drive);
    let way = way.as_deref().unwrap_or(path).to_string_lossy();
    way.replace(std::path::MAIN_SEPARATOR, "/")
}
