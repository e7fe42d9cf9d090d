//! Finds a person's two legs, and from them the front.

use super::{Body, Limb, Mark};
use crate::{
    geometry::{direction, horizontal, Vec3},
    skeleton::{extent, legs},
};

/// Skin within this share of the hip's height over the lowest point is the sole.
const SOLE: f32 = 0.15;
/// A foot or a knee shows the front if it is this share of the leg's length ahead of the leg's line.
const AHEAD: f32 = 0.02;
/// A foot has toes to point with if it is this many times as long as it is wide.
const LONG_FOOT: f32 = 1.15;

impl Body<'_> {
    /// `found` has the legs that bend. If there is none, stiff limbs that reach the floor are taken.
    pub(super) fn legs(&self, mut found: Vec<legs::Limb>) -> Option<[Limb; 2]> {
        if found.is_empty() {
            let (floor, top) = extent(self.tree, self.parts, self.up);
            let is_down =
                |(_, point): Mark| point.dot(&self.up) < floor + SOLE * (top - floor) / 2.0;
            let stiff = self.limbs().filter(|limb| self.marks(*limb).any(is_down));
            found.extend(stiff.map(|bone| legs::Limb {
                bones: vec![bone],
                foot: None,
            }));
        }
        let [a, b] = <[_; 2]>::try_from(found).ok()?;
        Some([self.leg(&a)?, self.leg(&b)?])
    }

    fn leg(&self, limb: &legs::Limb) -> Option<Limb> {
        let upper = limb.bones[0];
        let up = self.up;
        let loose_foot = limb.foot.filter(|foot| !self.tree.is_within(*foot, upper));
        let on_foot = loose_foot.into_iter().flat_map(|foot| self.marks(foot));
        let mut sole: Vec<_> = self.marks(upper).chain(on_foot).collect();
        let heights = sole.iter().map(|(_, point)| point.dot(&up));
        let low = heights.fold(f32::MAX, f32::min);
        let hip = self.origin(upper);
        let ground = low.min(self.floor);
        let is_bare = self.parts.iter().all(|part| part.mesh.is_none());
        sole.retain(|(_, point)| point.dot(&up) < low + SOLE * (hip.dot(&up) - low));
        if is_bare {
            // Bare joints stand for the sole under them.
            for (_, point) in &mut sole {
                *point = horizontal(*point, up) + up * ground;
            }
        }
        // A boot on the shin has its ankle under the knee. A slanted peg ends where its skin does.
        let places = sole.iter().map(|(_, point)| *point);
        let least = places.clone().reduce(|a, b| a.inf(&b))?;
        let most = places.reduce(|a, b| a.sup(&b))?;
        let last = self.origin(limb.bones[limb.bones.len() - 1]);
        let tip = match limb.foot {
            Some(foot) => self.origin(foot),
            None => horizontal(last.sup(&least).inf(&most), up) + up * low,
        };
        // Of several joints, the knee is the one nearest to the middle.
        let from_middle = |bone: &usize| (self.origin(*bone) - (hip + tip) / 2.0).norm();
        let knees = limb.bones[1..].iter().copied();
        let ahead = |bone: &usize| horizontal(self.origin(*bone) - tip, up).norm();
        let toes = limb.foot.into_iter().flat_map(|foot| self.branches(foot));
        Some(Limb {
            upper,
            lower: knees.min_by(|a, b| from_middle(a).total_cmp(&from_middle(b))),
            end: limb.foot,
            extra: toes.max_by(|a, b| ahead(a).total_cmp(&ahead(b))),
            is_stump: false,
            tip,
            sole,
        })
    }

    pub(super) fn has_loose_foot(&self, leg: &Limb) -> bool {
        leg.end
            .is_some_and(|foot| !self.tree.is_within(foot, leg.upper))
    }

    pub(super) fn has_long_foot(&self, leg: &Limb, way: Vec3) -> bool {
        let [length, width] = [way, way.cross(&self.up)].map(|axis| {
            let places = leg.sole.iter().map(|(_, point)| point.dot(&axis));
            places.clone().fold(f32::MIN, f32::max) - places.fold(f32::MAX, f32::min)
        });
        length > LONG_FOOT * width
    }

    /// Square to the line between the hips, on the side of the toes, or else of the knees. With
    /// neither to see, on the side of the model's own +Z.
    pub(super) fn front(&self, legs: &[Limb; 2]) -> Option<Vec3> {
        let across = self.origin(legs[0].upper) - self.origin(legs[1].upper);
        let way = direction(across.cross(&self.up))?;
        // Models are built along an axis, but may be filed in a pose with the hips turned.
        let frame = self.tree.nodes[self.tree.top].matrix;
        let axes =
            (0..3).filter_map(|axis| direction(horizontal(frame.column(axis).xyz(), self.up)));
        let way = axes
            .flat_map(|axis| [axis, -axis])
            .max_by(|a, b| a.dot(&way).total_cmp(&b.dot(&way)))?;
        let along = legs.iter().flat_map(|leg| {
            leg.sole
                .iter()
                .map(|(_, point)| (point - leg.tip).dot(&way))
        });
        let (back, ahead) = along.fold((0.0f32, 0.0f32), |(back, ahead), at| {
            (back.max(-at), ahead.max(at))
        });
        let has_ankles = legs[0].end.is_some() || legs[0].lower.is_some();
        let length = (self.origin(legs[0].upper) - legs[0].tip).norm();
        let [leg, _] = legs;
        let toes = Some((ahead - back) / 2.0).filter(|_| has_ankles);
        // The bone of a round foot may be anywhere in it, above all one that is an IK handle.
        let is_long = self.has_long_foot(leg, way);
        let is_loose = self.has_loose_foot(leg);
        let middle = (self.origin(leg.upper) + leg.tip) / 2.0;
        let signs = [
            toes.filter(|_| is_long),
            leg.lower.map(|knee| (self.origin(knee) - middle).dot(&way)),
            toes.filter(|_| !is_loose),
        ];
        let sign = signs
            .into_iter()
            .flatten()
            .find(|sign| sign.abs() > AHEAD * length);
        let sign = sign.unwrap_or(frame.column(2).xyz().dot(&way));
        Some(if sign < 0.0 { -way } else { way })
    }
}
