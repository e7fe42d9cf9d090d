//! The skin: each part is a stack of elliptical rings.

use super::skeleton::{self, Side, CHEST, HEAD, HIPS, NECK, SIDES, SPINE};
use crate::{v, Vec3};
use std::f32::consts::{PI, TAU};

const SEGMENTS: usize = 16;

#[derive(Default)]
pub struct Part {
    pub name: &'static str,
    pub color: [f32; 3],
    pub positions: Vec<Vec3>,
    /// Two bones, and the share of the second.
    pub influences: Vec<(usize, usize, f32)>,
    pub triangles: Vec<[u32; 3]>,
}

/// A cross-section: a centre and two half-axes.
type Ring = (Vec3, Vec3, Vec3);
/// Gives the two bones at a point, and the share of the second.
type Weights<'a> = &'a dyn Fn(Vec3) -> (usize, usize, f32);

impl Part {
    pub fn normals(&self) -> Vec<Vec3> {
        let mut normals = vec![Vec3::zeros(); self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
            triangle
                .iter()
                .for_each(|index| normals[*index as usize] += (b - a).cross(&(c - a)));
        }
        normals.iter().map(|normal| normal.normalize()).collect()
    }

    /// A closed surface through the rings.
    fn loft(&mut self, rings: &[Ring], weights: Weights) {
        let first = self.positions.len() as u32;
        let around = |(centre, a, b): Ring| {
            let angles = (0..SEGMENTS).map(|i| i as f32 * TAU / SEGMENTS as f32);
            angles.map(move |angle| centre + a * angle.cos() + b * angle.sin())
        };
        let ends = [rings[0].0, rings[rings.len() - 1].0];
        for point in rings.iter().copied().flat_map(around).chain(ends) {
            self.positions.push(point);
            self.influences.push(weights(point));
        }
        let (count, last) = (SEGMENTS as u32, rings.len() as u32 - 1);
        let at = |ring: u32, i: u32| first + ring * count + i % count;
        for i in 0..count {
            for ring in 0..last {
                self.triangles
                    .push([at(ring, i), at(ring, i + 1), at(ring + 1, i + 1)]);
                self.triangles
                    .push([at(ring, i), at(ring + 1, i + 1), at(ring + 1, i)]);
            }
            self.triangles
                .push([at(last + 1, 0), at(0, i + 1), at(0, i)]);
            self.triangles
                .push([at(last + 1, 1), at(last, i), at(last, i + 1)]);
        }
    }

    /// Level rings from the bottom up, as (height, half width, half depth, forward shift).
    fn column(&mut self, x: f32, rings: &[(f32, f32, f32, f32)], weights: Weights) {
        let ring = |&(y, width, depth, z): &(f32, f32, f32, f32)| {
            (v(x, y, z), Vec3::z() * depth, Vec3::x() * width)
        };
        self.loft(&rings.iter().map(ring).collect::<Vec<_>>(), weights);
    }

    fn egg(&mut self, centre: Vec3, half: Vec3, bone: usize) {
        let ring = |i: usize| {
            let (across, along) = (PI * (0.04 + 0.92 * i as f32 / 8.0)).sin_cos();
            (
                centre.y - half.y * along,
                half.x * across,
                half.z * across,
                centre.z,
            )
        };
        self.column(
            centre.x,
            &(0..=8).map(ring).collect::<Vec<_>>(),
            &rigid(bone),
        );
    }
}

fn rigid(bone: usize) -> impl Fn(Vec3) -> (usize, usize, f32) {
    move |_| (bone, bone, 0.0)
}

/// From 0 to 1 across a joint that is `width` metres wide.
fn blend(along: f32, joint: f32, width: f32) -> f32 {
    ((along - joint) / width + 0.5).clamp(0.0, 1.0)
}

/// The shell, the joints and the visor, which each have a colour of their own.
pub fn parts() -> [Part; 3] {
    let part = |name, color| Part {
        name,
        color,
        ..Default::default()
    };
    let mut shell = part("shell", [0.98, 0.56, 0.16]);
    let mut joints = part("joints", [0.2, 0.22, 0.27]);
    let mut visor = part("visor", [0.08, 0.16, 0.26]);
    let spine = |point: Vec3| match point.y < 1.17 {
        true => (HIPS, SPINE, blend(point.y, 1.08, 0.14)),
        false => (SPINE, CHEST, blend(point.y, 1.25, 0.14)),
    };
    #[rustfmt::skip]
    shell.column(0.0, &[
        (0.86, 0.04, 0.04, 0.0), (0.89, 0.11, 0.085, -0.005), (0.95, 0.158, 0.11, -0.012),
        (1.02, 0.152, 0.105, -0.005), (1.06, 0.138, 0.096, 0.0), (1.065, 0.1, 0.07, 0.0),
    ], &spine);
    joints.column(
        0.0,
        &[
            (1.02, 0.13, 0.09, 0.0),
            (1.09, 0.122, 0.086, 0.0),
            (1.14, 0.123, 0.087, 0.0),
            (1.2, 0.13, 0.09, 0.0),
        ],
        &spine,
    );
    #[rustfmt::skip]
    shell.column(0.0, &[
        (1.135, 0.1, 0.07, 0.0), (1.14, 0.133, 0.096, 0.003), (1.21, 0.146, 0.106, 0.006),
        (1.29, 0.163, 0.12, 0.012), (1.37, 0.174, 0.122, 0.01), (1.44, 0.176, 0.1, -0.002),
        (1.485, 0.14, 0.075, -0.01), (1.515, 0.06, 0.052, -0.012),
    ], &spine);
    let neck = |point: Vec3| (NECK, HEAD, blend(point.y, 1.59, 0.06));
    joints.column(
        0.0,
        &[
            (1.48, 0.052, 0.052, -0.012),
            (1.55, 0.044, 0.046, -0.006),
            (1.63, 0.046, 0.05, 0.0),
        ],
        &neck,
    );
    #[rustfmt::skip]
    shell.column(0.0, &[
        (1.565, 0.022, 0.022, 0.055), (1.585, 0.05, 0.058, 0.036), (1.625, 0.069, 0.086, 0.017),
        (1.68, 0.079, 0.1, 0.008), (1.73, 0.078, 0.098, 0.004), (1.77, 0.061, 0.078, 0.002),
        (1.792, 0.036, 0.046, 0.002), (1.8, 0.01, 0.012, 0.002),
    ], &rigid(HEAD));
    visor.egg(v(0.0, 1.695, 0.058), v(0.071, 0.032, 0.06), HEAD);
    for side in SIDES {
        limbs(&mut shell, &mut joints, side);
    }
    [shell, joints, visor]
}

fn limbs(shell: &mut Part, joints: &mut Part, side: Side) {
    let bones = skeleton::bones();
    let balls = [
        (side.arm, 0.056),
        (side.forearm, 0.039),
        (side.hand, 0.027),
        (side.thigh, 0.072),
        (side.shin, 0.054),
        (side.foot, 0.038),
    ];
    for (bone, radius) in balls {
        joints.egg(bones[bone].rest, Vec3::repeat(radius), bone);
    }
    // Each from its lower end up, as (height, radius, forward shift).
    #[rustfmt::skip]
    let segments = [
        (side.arm, [(1.17, 0.034, 0.0), (1.2, 0.04, 0.0), (1.3, 0.049, 0.003), (1.38, 0.051, 0.0), (1.42, 0.044, 0.0)]),
        (side.forearm, [(0.915, 0.024, 0.0), (0.96, 0.029, 0.0), (1.04, 0.039, 0.0), (1.1, 0.042, 0.0), (1.13, 0.034, 0.0)]),
        (side.thigh, [(0.535, 0.048, 0.0), (0.58, 0.058, 0.002), (0.72, 0.076, 0.008), (0.85, 0.083, 0.004), (0.92, 0.068, 0.0)]),
        (side.shin, [(0.1, 0.032, 0.0), (0.2, 0.038, -0.002), (0.35, 0.057, -0.012), (0.44, 0.056, -0.006), (0.485, 0.046, 0.0)]),
    ];
    for (bone, rings) in segments {
        let rest = bones[bone].rest;
        shell.column(
            rest.x,
            &rings.map(|(y, radius, z)| (y, radius, radius * 1.05, rest.z + z)),
            &rigid(bone),
        );
    }
    hand(shell, bones[side.hand].rest, side);

    // From the heel to the toes, as (forward, half width, half height).
    let shoe = [
        (-0.065, 0.018, 0.022),
        (-0.045, 0.036, 0.036),
        (0.02, 0.042, 0.042),
        (0.09, 0.047, 0.03),
        (0.13, 0.048, 0.023),
        (0.18, 0.04, 0.018),
        (0.2, 0.018, 0.012),
    ];
    let x = bones[side.foot].rest.x;
    let rings =
        shoe.map(|(z, width, height)| (v(x, height, z), Vec3::x() * width, Vec3::y() * height));
    joints.loft(&rings, &|point| {
        (side.foot, side.toes, blend(point.z, skeleton::BALL, 0.04))
    });
}

/// A loosely closed hand. With no finger bones, one shape has to suit both a stand and a run.
fn hand(shell: &mut Part, wrist: Vec3, side: Side) {
    // From the wrist, round the knuckles, to the finger tips, as (inwards, down, half thickness, half
    // width, degrees that the hand has curled by).
    let sections: [(f32, f32, f32, f32, f32); 8] = [
        (0.0, 0.012, 0.016, 0.022, 0.0),
        (0.001, 0.04, 0.023, 0.037, 0.0),
        (-0.002, 0.075, 0.021, 0.044, 0.0),
        (0.002, 0.1, 0.019, 0.045, 35.0),
        (0.024, 0.114, 0.016, 0.044, 85.0),
        (0.045, 0.107, 0.015, 0.042, 135.0),
        (0.051, 0.086, 0.013, 0.039, 185.0),
        (0.046, 0.07, 0.007, 0.031, 205.0),
    ];
    let inwards = -Vec3::x() * side.sign;
    let rings = sections.map(|(inward, down, thickness, width, curl)| {
        let (sin, cos) = curl.to_radians().sin_cos();
        let across = inwards * cos + Vec3::y() * sin;
        // Mirroring one half-axis turns a ring inside out, so the other is mirrored too.
        (
            wrist + inwards * inward - Vec3::y() * down,
            Vec3::z() * width * side.sign,
            across * thickness,
        )
    });
    shell.loft(&rings, &rigid(side.hand));
    // The thumb lies over the side of the first finger.
    let thumb = wrist + inwards * 0.022 + v(0.0, -0.066, 0.036);
    shell.egg(thumb, v(0.018, 0.04, 0.016), side.hand);
}
