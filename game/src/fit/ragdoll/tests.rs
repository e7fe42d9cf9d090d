use super::{segments::Skin, *};

const STILL: [Matrix4<f32>; 1] = [Matrix4::new(
    1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0,
)];

fn skin(along: Vec3, points: impl IntoIterator<Item = Vec3>) -> Skin {
    Skin {
        bone: 0,
        along,
        front: Vec3::z(),
        marks: points.into_iter().map(|point| (0, point)).collect(),
        digits: Vec::new(),
    }
}

fn segment(role: Role, along: Vec3) -> Segment {
    Segment {
        role,
        parent: None,
        joint: Vec3::zeros(),
        outward: Vec3::x(),
        skins: vec![skin(along, [])],
    }
}

#[test]
fn a_round_limb_gets_a_capsule_along_it_and_a_cube_a_box() {
    let ring = (0..16).map(|step| (step as f32 * 0.4).sin_cos());
    let sausage = ring.map(|(sin, cos)| Vec3::new(0.0, sin, cos) * 0.06);
    let sausage = sausage.chain([Vec3::x() * 0.25, Vec3::x() * -0.25]);
    let shape = Shape::round(&skin(Vec3::y(), sausage), Role::Thigh, Posture(&STILL), 1.8);
    assert!(!shape.is_box && (shape.half_size - Vec3::new(0.06, 0.25, 0.06)).norm() < 0.003);
    assert!((shape.pose * Vec3::y()).x.abs() > 0.999);

    let cube = (0..8).map(|corner| Vec3::from_fn(|axis, _| (corner >> axis & 1) as f32));
    assert!(Shape::round(&skin(Vec3::y(), cube), Role::Head, Posture(&STILL), 1.8).is_box);
}

#[test]
fn a_knee_has_the_same_range_however_it_is_bent_as_it_falls() {
    for degrees in [0.0f32, 5.0, 40.0, 120.0] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let thigh = segment(Role::Thigh, -Vec3::y());
        let shin = segment(Role::Shin, Vec3::new(0.0, -cos, -sin));
        let joint = JointPlan::between(&thigh, &shin, Posture(&STILL));
        let Limits::Hinge(range) = joint.limits else {
            panic!("a knee is a hinge");
        };
        let [folded, straight] = [range.start, range.end]
            .map(|angle| joint.middle * UnitQuaternion::new(Vec3::x() * angle) * Vec3::y());
        assert!(
            (straight + Vec3::y()).norm() < 0.001,
            "{degrees}°: {straight:?}"
        );
        assert!(folded.y > 0.7 && folded.z < -0.7, "{degrees}°: {folded:?}");
    }
}

#[test]
fn a_hit_gives_the_whole_its_velocity_wherever_it_lands() {
    let limbs = [(0.1, 3.0), (0.9, 20.0), (1.6, 5.0)].map(|(y, mass)| (Vec3::y() * y, mass));
    for point in [None, Some(Vec3::zeros()), Some(Vec3::x() * 1.0e6)] {
        for (is_taken, expected) in [(false, 2.0), (true, 0.0)] {
            let hit = Hit {
                point,
                is_taken,
                velocity: Vec3::z() * 2.0,
            };
            let shares = hit.shares(&limbs, Vec3::y() * 1.4, 1.8);
            let momentum: Vec3 = shares
                .iter()
                .zip(limbs)
                .map(|(it, (_, mass))| it * mass)
                .sum();
            assert!((momentum.z / 28.0 - expected).abs() < 1.0e-4);
        }
    }
}
