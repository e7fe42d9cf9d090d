//! Quick tests that spare most pieces the search for a nearest point.

use super::{glam, Capsule, Piece, Round, Vec3};
use parry3d::glamx::{Vec3A, Vec4};

impl Piece {
    /// True if the capsule plainly stays more than `margin` away all through `motion`.
    #[inline(always)]
    pub fn is_beyond(&self, capsule: Capsule, foot: Vec3, motion: Vec3, margin: f32) -> bool {
        let sides = [capsule.spine, capsule.stack, motion];
        let reach = capsule.radius + margin;
        match self {
            Self::Triangle(corners, normal) => {
                let height = (foot - corners[0]).dot(normal);
                let towards = |side: &Vec3| (side.dot(normal) * 1f32.copysign(height)).min(0.0);
                let least =
                    height.abs() + towards(&sides[0]) + towards(&sides[1]) + towards(&sides[2]);
                least > reach
                    || is_outside_edge(
                        corners,
                        normal,
                        foot,
                        &sides,
                        reach * reach - least.max(0.0).powi(2),
                    )
            }
            Self::Box(half) => is_outside_box(-glam(*half), glam(*half), foot, &sides, reach),
            Self::Round(Round::Capsule(other)) => {
                let [a, b] = [other.segment.a, other.segment.b].map(Vec3A::from);
                is_outside_box(a.min(b), a.max(b), foot, &sides, reach + other.radius)
            }
            _ => false,
        }
    }
}

/// Whether all that `foot` passes through along any of the `sides` is more than `reach` from the box.
fn is_outside_box(low: Vec3A, high: Vec3A, foot: Vec3, sides: &[Vec3; 3], reach: f32) -> bool {
    let (mut least, mut most) = (glam(foot), glam(foot));
    for side in sides {
        least += glam(*side).min(Vec3A::ZERO);
        most += glam(*side).max(Vec3A::ZERO);
    }
    let outside = (least - high).max(low - most).max(Vec3A::ZERO);
    outside.length_squared() > reach.max(0.0).powi(2)
}

/// As [`is_outside_box`], for any edge of a triangle as seen along its normal. Each edge has a SIMD lane.
///
/// ```text
///                 o foot     The reach to beat is what the height over the plane
///               / |          leaves of the capsule's own.
///     _______ /   | height
///     triangle....|
///             reach
/// ```
#[inline]
fn is_outside_edge(
    [a, b, c]: &[Vec3; 3],
    normal: &Vec3,
    foot: Vec3,
    sides: &[Vec3; 3],
    reach_squared: f32,
) -> bool {
    let lanes =
        |a: f32, b: f32, c: f32| (Vec4::new(a, b, c, a), Vec4::new(b - a, c - b, a - c, 0.0));
    let [(x, along_x), (y, along_y), (z, along_z)] = [
        lanes(a.x, b.x, c.x),
        lanes(a.y, b.y, c.y),
        lanes(a.z, b.z, c.z),
    ];
    // Outwards, and as long as the edge.
    let out_x = along_y * normal.z - along_z * normal.y;
    let out_y = along_z * normal.x - along_x * normal.z;
    let out_z = along_x * normal.y - along_y * normal.x;
    let mut outside = out_x * (foot.x - x) + out_y * (foot.y - y) + out_z * (foot.z - z);
    for side in sides {
        outside += (out_x * side.x + out_y * side.y + out_z * side.z).min(Vec4::ZERO);
    }
    let length_squared = out_x * out_x + out_y * out_y + out_z * out_z;
    (outside * outside.abs())
        .cmpgt(length_squared * reach_squared)
        .any()
}
