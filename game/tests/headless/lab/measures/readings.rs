//! What the capsule asks for, and how the model is drawn.

use super::*;

impl Lab {
    /// A number of the capsule's last request, such as its `standing_height`.
    pub fn requested(&mut self, field: &str) -> f32 {
        let command = format!("{:?}", self.movement().last_command());
        let (_, rest) = command.split_once(&format!(" {field}: ")).unwrap();
        rest.split(',').next().unwrap().parse().unwrap()
    }

    /// Where the model's nodes are drawn, from the body.
    pub fn pose_on_body(&self) -> Vec<Vec3> {
        let graph = &self.engine.scenes[self.scene].graph;
        let bones = graph
            .traverse_iter(self.body)
            .filter(|(_, node)| node.is_pivot());
        let origin = self.shown_at(self.body);
        bones
            .map(|(bone, _)| self.shown_at(bone) - origin)
            .collect()
    }
}
