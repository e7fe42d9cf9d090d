//! `FollowCamera`.

mod angles;
mod drawing;
mod falling;
mod following;
mod jolts;
mod lock_on;
mod obstacles;
mod picture;
mod resuming;
mod switching;
mod trailing;

use crate::lab::*;
use fyrox::scene::camera::{Camera, CameraBuilder, PerspectiveProjection, Projection};

const RATES: [f32; 3] = [30.0, 60.0, 144.0];

/// What a test does with the watched character's camera. Places and directions are the case's own.
trait Filming {
    fn add_camera(&mut self) -> Handle<Node>;
    fn camera(&mut self) -> &mut FollowCamera;
    fn eye(&self) -> Vec3;
    /// From the body's origin to the camera.
    fn eye_offset(&self) -> Vec3;
    fn view(&self) -> Vec3;
    fn lens(&self) -> PerspectiveProjection;
    /// How far from the middle of a 16:9 picture a point is seen: 1 at the edge.
    fn off_centre(&self, point: Vec3) -> f32;
}

impl Filming for Lab {
    fn add_camera(&mut self) -> Handle<Node> {
        let base = BaseBuilder::new().with_script(FollowCamera::default());
        self.attach(self.body, CameraBuilder::new(base).build_node())
    }

    fn camera(&mut self) -> &mut FollowCamera {
        self.script(self.find::<Camera>())
    }

    fn eye(&self) -> Vec3 {
        self.shown_at(self.find::<Camera>())
    }

    fn eye_offset(&self) -> Vec3 {
        self.eye() - self.shown_at(self.body)
    }

    fn view(&self) -> Vec3 {
        self.setting.turn.inverse() * self.node(self.find::<Camera>()).look_vector().normalize()
    }

    fn lens(&self) -> PerspectiveProjection {
        let camera: &Camera = self.node(self.find::<Camera>()).cast().unwrap();
        let Projection::Perspective(lens) = camera.projection_value() else {
            panic!("the camera has no perspective");
        };
        lens
    }

    fn off_centre(&self, point: Vec3) -> f32 {
        let to_camera = self.node(self.find::<Camera>()).global_transform();
        let point = self.setting.to_world(point).into();
        let seen = to_camera.try_inverse().unwrap().transform_point(&point);
        let half_height = seen.z.max(1.0e-6) * (self.lens().fov / 2.0).tan();
        (seen.x.abs() * 9.0 / 16.0).max(seen.y.abs()) / half_height
    }
}

/// A bare capsule on a floor, with a level camera 4 m behind it that looks along +Z.
fn filmed(setting: Setting) -> Lab {
    let mut lab = Lab::on_floor(setting);
    lab.add_camera();
    lab.run(0.1);
    lab
}

fn at_rate(hertz: f32) -> Setting {
    Setting {
        hertz,
        ..Default::default()
    }
}

/// Each rate, and then a tilted gravity.
fn settings() -> impl Iterator<Item = Setting> {
    let tilted = Setting {
        turn: UnitQuaternion::new(v(0.5, 0.3, -0.7)),
        ..Default::default()
    };
    RATES.map(at_rate).into_iter().chain([tilted])
}

fn flat(vector: Vec3) -> Vec3 {
    v(vector.x, 0.0, vector.z)
}

/// The camera's greatest speed in m/s and turn in degrees per second, while `play` runs in each tick.
fn fastest(lab: &mut Lab, seconds: f32, mut play: impl FnMut(&mut Lab, f32)) -> (f32, f32) {
    let hertz = lab.setting.hertz;
    let (mut speed, mut turn) = (0.0f32, 0.0f32);
    for tick in 0..(seconds * hertz) as usize {
        let (eye, view) = (lab.eye(), lab.view());
        play(lab, tick as f32 / hertz);
        lab.run_unchecked(1);
        assert!(lab.eye().norm().is_finite() && lab.view().norm().is_finite());
        speed = speed.max((lab.eye() - eye).norm() * hertz);
        turn = turn.max(degrees(lab.view(), view) * hertz);
    }
    (speed, turn)
}
