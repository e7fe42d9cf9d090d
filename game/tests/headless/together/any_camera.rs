//! The capsule and the footsteps are the same in any crowd, with any camera or none.

use crate::lab::*;
use fyrox::scene::camera::CameraBuilder;

/// The body's place, its capsule, and where any foot came down.
type Tick = (Vec3, (Vec3, Vec3, f32), Vec<Vec3>);

/// A run that ends in a crouch under a bar.
fn duck_under_a_bar(has_crowd: bool, camera: Option<f32>) -> Vec<Tick> {
    let mut lab = Lab::default();
    lab.floor();
    lab.block(v(-3.0, 1.4, 6.0), v(3.0, 2.5, 7.0));
    lab.add_npc(Vec3::zeros());
    if has_crowd {
        lab.add_bystanders();
    }
    if let Some(distance) = camera {
        CameraBuilder::new(at(Vec3::x() * distance)).build(lab.graph());
    }
    lab.steer(Vec3::z());
    let ticks = (0..300).map(|_| {
        let is_near = lab.position().z > 5.0;
        lab.movement().set_crouching(is_near);
        lab.run_engine(1);
        let steps = lab
            .feet()
            .footsteps()
            .iter()
            .map(|step| step.point)
            .collect();
        (lab.position(), lab.capsule_shape(), steps)
    });
    ticks.collect()
}

#[test]
fn a_crouch_at_a_run_is_the_same_alone_and_in_a_crowd_wherever_the_camera_is() {
    let alone = duck_under_a_bar(false, Some(3.0));
    expect("the way", alone[299].0.z, 8.0..);
    let steps = alone.iter().map(|tick| tick.2.len()).sum::<usize>();
    assert!(steps > 6, "{steps} footsteps");
    for camera in [Some(3.0), Some(12.0), Some(200.0), None] {
        assert!(
            duck_under_a_bar(true, camera) == alone,
            "camera at {camera:?}"
        );
    }
}
