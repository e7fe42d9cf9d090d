//! From regions of voxels to polygons.
//!
//! `rerecast` cannot fill a region that has a hole in it, nor a thin one whose sides cross once they
//! are straightened. Such a region is cut in two, and traced again:
//!
//! ```text
//!   ┌───────┐      ┌──┬────┐
//!   │  ┌─┐  │  →   │  ├─┐  │
//!   │  └─┘  │      │  ├─┘  │
//!   └───────┘      └──┴────┘
//! ```

use super::erosion::spans;
use rerecast::{
    BuildContoursFlags, CompactHeightfield, Contour, ContourSet, PolygonNavmesh, RegionId,
    RegionVertexId,
};
use std::error::Error;

/// Columns by which a border may leave its voxels. With less than 1, a slanted wall is a staircase.
const BORDER_ERROR: f32 = 1.05;
const POLYGON_CORNERS: u16 = 6;
/// What is still unsound after this many rounds of cuts is a scrap, and is left out.
const MOST_ROUNDS: usize = 12;

pub fn trace(floors: &mut CompactHeightfield) -> Result<PolygonNavmesh, Box<dyn Error>> {
    let mut round = 0;
    loop {
        let mut all = floors.build_contours(BORDER_ERROR, 0, BuildContoursFlags::empty());
        let mut contours = std::mem::take(&mut all.contours);
        // `rerecast` can loop for ever as it removes such a vertex. The tiles are stitched anyway.
        for (_, flags) in contours.iter_mut().flat_map(|it| &mut it.vertices) {
            *flags &= !RegionVertexId::BORDER_VERTEX.bits();
        }
        let (sound, unsound): (_, Vec<_>) = contours.into_iter().partition(|it| is_sound(it, &all));
        if unsound.is_empty() || round == MOST_ROUNDS {
            all.contours = sound;
            return Ok(all.into_polygon_mesh(POLYGON_CORNERS)?);
        }
        for contour in &unsound {
            cut(floors, contour);
        }
        round += 1;
    }
}

/// `empty` is the contour's set, with no contours.
fn is_sound(contour: &Contour, empty: &ContourSet) -> bool {
    let corners = || {
        let vertices = contour.vertices.iter();
        vertices.map(|(at, _)| [at.x, at.z].map(i32::from))
    };
    let sides = corners().zip(corners().cycle().skip(1));
    let area: i32 = sides.map(|(a, b)| b[0] * a[1] - a[0] * b[1]).sum();
    let alone = ContourSet {
        contours: vec![contour.clone()],
        ..empty.clone()
    };
    // A hole winds backwards.
    area >= 0 && alone.into_polygon_mesh(POLYGON_CORNERS).is_ok()
}

/// Cuts a contour's region across the middle of the contour's longer side.
fn cut(floors: &mut CompactHeightfield, contour: &Contour) {
    let [(low_x, high_x), (low_z, high_z)] = [0, 2].map(|axis| {
        let places = || {
            contour
                .raw_vertices
                .iter()
                .map(move |(at, _)| i32::from(at[axis]))
        };
        (places().min().unwrap_or(0), places().max().unwrap_or(0))
    });
    let (axis, middle) = match high_x - low_x >= high_z - low_z {
        true => (0, (low_x + high_x) / 2),
        false => (1, (low_z + high_z) / 2),
    };
    // A contour is measured from the tile's corner, and a column from its border's.
    let middle = middle + i32::from(floors.border_size);
    floors.max_region = RegionId::from_bits_retain(floors.max_region.bits() + 1);
    for span in Vec::from_iter(spans(floors).filter(|span| span.column[axis] >= middle)) {
        let region = &mut floors.spans[span.index].region;
        if *region == contour.region {
            *region = floors.max_region;
        }
    }
}
