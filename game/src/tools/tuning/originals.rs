//! What Revert goes back to.

use super::settings::{self, Values, SCRIPTS};
use fyrox::scene::{base::SceneNodeId, node::Node};
use std::collections::HashMap;

/// What each setting was before the panel first changed it, for each of [`SCRIPTS`].
///
/// A character is known by its id, which lasts through a saved game as its tuning does.
#[derive(Debug, Default)]
pub struct Originals(HashMap<SceneNodeId, [Values; SCRIPTS.len()]>);

fn read_all(character: &mut Node) -> [Values; SCRIPTS.len()] {
    SCRIPTS
        .map(|(_, find)| find(character).map_or_else(Values::new, |script| settings::read(script)))
}

impl Originals {
    /// Runs `tune`, and remembers the old value of whatever it changes.
    pub fn record<T>(&mut self, character: &mut Node, tune: impl FnOnce(&mut Node) -> T) -> T {
        let before = read_all(character);
        let outcome = tune(character);
        let after = read_all(character);
        let originals = self.0.entry(character.instance_id()).or_default();
        for (script, values) in before.into_iter().enumerate() {
            for (path, old) in values {
                if after[script].get(&path) != Some(&old) {
                    originals[script].entry(path).or_insert(old);
                }
            }
        }
        outcome
    }

    /// The values stay known, since loading a game may bring the tuned ones back.
    pub fn restore(&self, character: &mut Node) {
        let originals = self.0.get(&character.instance_id()).into_iter().flatten();
        for (values, (_, find)) in originals.zip(SCRIPTS) {
            if let Some(script) = find(character) {
                settings::write(script, values);
            }
        }
    }
}
