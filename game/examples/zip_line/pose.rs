use super::{v, Vec3};

/// Both hands overhead, and the knees drawn up and swinging a little.
pub fn zip_pose(bone: &str, share: f32) -> Vec3 {
    let swing = (share * std::f32::consts::TAU).sin();
    match bone {
        "arm" => v(-160.0, 0.0, 14.0),
        "forearm" => v(-20.0, 0.0, 0.0),
        "thigh" => v(-55.0 + 5.0 * swing, 0.0, 0.0),
        "shin" => v(65.0 + 8.0 * swing, 0.0, 0.0),
        "foot" => v(20.0, 0.0, 0.0),
        _ => Vec3::zeros(),
    }
}
