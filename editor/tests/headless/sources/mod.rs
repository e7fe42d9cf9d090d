//! The kinds of rig and clip that people bring, each made with the defaults and judged by its skin.

mod clips;
mod falls;
mod faults;
mod rigs;
mod third_party;

use crate::common::{
    download::Gltf,
    project::{mannequin, Project},
};
use fyrox::{
    core::pool::Handle,
    scene::{node::Node, Scene},
};
use std::{
    fs,
    path::{Path, PathBuf},
};
use surefoot::CharacterAnimator;
use surefoot_editor::{make_character, try_character, Measures, Report};

const STILL: [f32; 2] = [0.0; 2];

struct Character {
    scene: Scene,
    body: Handle<Node>,
    report: Report,
}

impl Character {
    /// `write` fills the project's data folder, and returns the model's path.
    fn made(test: &str, write: impl FnOnce(&Path) -> PathBuf) -> Self {
        let _project = Project::new(&format!("source {test}"), &[], |_| {}, |_| {});
        let model = write(Path::new("data/models"));
        let (engine, mut scene) = (headless_engine::start(surefoot::register), Scene::new());
        engine.resource_manager.update_or_load_registry();
        let body = make_character(&mut scene, &engine.resource_manager, &model).unwrap();
        let report = try_character(&scene.graph, body).unwrap();
        println!("{test}\n{report}");
        Self {
            scene,
            body,
            report,
        }
    }

    /// A model with clip files beside it, which must all look right.
    fn of(test: &str, model: Gltf, clips: Vec<(&str, Gltf)>) -> Self {
        let character = Self::made(test, |folder| {
            for (name, clip) in clips {
                let path = folder.join(format!("{name}.glb"));
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                clip.write(path);
            }
            model.write(folder.join("Hero.glb"))
        });
        assert_eq!(character.report.faults(), [""; 0]);
        character
    }

    fn row(&self, name: &str) -> &Measures {
        self.report
            .rows
            .iter()
            .find(|row| row.name == name)
            .unwrap()
    }

    fn animator(&mut self) -> &mut CharacterAnimator {
        self.scene.graph[self.body].try_get_script_mut().unwrap()
    }

    /// The degrees to the right that a clip is used for.
    fn angle(&mut self, clip: &str) -> Option<f32> {
        let mut entries = self.animator().directional_clips.iter();
        entries
            .find(|entry| entry.clip == clip && !entry.backwards)
            .map(|entry| entry.angle)
    }

    fn most_tear(&self) -> f32 {
        self.report
            .rows
            .iter()
            .map(|row| row.tear)
            .fold(0.0, f32::max)
    }
}

fn bare_model() -> Gltf {
    Gltf::read(&mannequin()).without(&["animations"])
}
