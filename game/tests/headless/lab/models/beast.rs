//! An animal of boxes, built in code, for the tests that must run without third-party rigs.

use super::*;
use fyrox::{
    core::algebra::Matrix4,
    scene::mesh::{
        surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
        MeshBuilder,
    },
};

impl Lab {
    /// A box of this size, whose middle is `offset` from the node's origin.
    pub fn add_box(&mut self, parent: Handle<Node>, offset: Vec3, size: Vec3) -> Handle<Node> {
        let shape = SurfaceData::make_cube(
            Matrix4::new_nonuniform_scaling(&size).append_translation(&offset),
        );
        let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(shape)).build();
        let mesh = MeshBuilder::new(BaseBuilder::new()).with_surfaces(vec![surface]);
        self.attach(parent, mesh.build_node())
    }

    /// Adds a character that is 1.7 m long, 1.3 m tall and 0.4 m wide, and returns its four feet.
    pub fn spawn_beast(&mut self, feet: Vec3) -> [Handle<Node>; 4] {
        let body = self.spawn(feet);
        self.graph()[body].add_script(DynamicCapsule::default());
        let model = self.add_pivot(body, Vec3::zeros());
        let scale = Vec3::repeat(self.setting.scale);
        self.graph()[model].local_transform_mut().set_scale(scale);
        let hips = self.add_pivot(model, v(0.0, 0.8, -0.5));
        let chest = self.add_pivot(hips, v(0.0, 0.0, 1.0));
        self.add_box(hips, v(0.0, 0.0, 0.5), v(0.4, 0.35, 1.3));
        let neck = self.add_pivot(chest, v(0.0, 0.15, 0.1));
        self.add_box(neck, v(0.0, 0.2, 0.2), v(0.2, 0.3, 0.5));
        [(hips, 1.0), (hips, -1.0), (chest, 1.0), (chest, -1.0)].map(|(parent, side)| {
            let mut joint = self.add_pivot(parent, v(0.14 * side, -0.1, 0.0));
            for bend in [0.08, -0.08] {
                self.add_box(joint, v(0.0, -0.14, bend / 2.0), v(0.07, 0.28, 0.07));
                joint = self.add_pivot(joint, v(0.0, -0.32, bend));
            }
            self.add_box(joint, v(0.0, -0.03, 0.02), v(0.09, 0.06, 0.13));
            joint
        })
    }

    pub fn with_beast(setting: Setting) -> Self {
        let mut lab = Self::new(setting);
        lab.floor();
        lab.spawn_beast(Vec3::zeros());
        lab.run(0.5);
        lab
    }
}
