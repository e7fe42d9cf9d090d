//! Angles written as flat strokes.

use crate::{shapes::Shape, Vec3};

/// In units of a digit's height.
const STROKE: f32 = 0.15;
const ADVANCE: f32 = 0.82;

type Stroke = Vec<(f32, f32)>;

fn arc(centre: (f32, f32), radius: f32, from: f32, to: f32) -> Stroke {
    let angles = (0..=10).map(|i| (from + (to - from) * i as f32 / 10.0).to_radians());
    angles
        .map(|a| (centre.0 + radius * a.cos(), centre.1 + radius * a.sin()))
        .collect()
}

/// Only what the ramps need; anything else is drawn as a degree sign.
fn strokes(glyph: char) -> Vec<Stroke> {
    match glyph {
        '1' => vec![vec![(0.1, 0.8), (0.36, 1.0), (0.36, 0.0)]],
        '2' => vec![[
            arc((0.29, 0.73), 0.27, 165.0, -40.0),
            vec![(0.02, 0.0), (0.58, 0.0)],
        ]
        .concat()],
        '3' => vec![
            arc((0.28, 0.77), 0.23, 155.0, -90.0),
            arc((0.28, 0.27), 0.27, 90.0, -160.0),
        ],
        '4' => vec![vec![(0.45, 0.0), (0.45, 1.0), (0.0, 0.3), (0.6, 0.3)]],
        '5' => vec![[
            vec![(0.53, 1.0), (0.1, 1.0)],
            arc((0.27, 0.31), 0.31, 130.0, -145.0),
        ]
        .concat()],
        _ => vec![arc((0.15, 0.85), 0.15, 0.0, 360.0)],
    }
}

/// `text`, centred on `centre`. The lengths of `right` and `up` are a digit's height.
pub fn label(text: &str, centre: Vec3, right: Vec3, up: Vec3) -> Shape {
    let width = ADVANCE * (text.chars().count() as f32 - 0.6);
    let mut shape = Shape::default();
    for (index, glyph) in text.chars().enumerate() {
        let place = |(x, y): (f32, f32)| {
            centre + right * (x + ADVANCE * index as f32 - width / 2.0) + up * (y - 0.5)
        };
        for pair in strokes(glyph).iter().flat_map(|stroke| stroke.windows(2)) {
            let (a, b) = (pair[0], pair[1]);
            let along = (b.1 - a.1).atan2(b.0 - a.0).to_degrees();
            // A bar with round ends, so that bars join at any angle.
            let ends = [
                arc(b, STROKE / 2.0, along - 90.0, along + 90.0),
                arc(a, STROKE / 2.0, along + 90.0, along + 270.0),
            ];
            let corners = ends
                .iter()
                .flat_map(|end| [0, 3, 7, 10].map(|i| place(end[i])));
            shape.face(&corners.collect::<Vec<_>>());
        }
    }
    shape
}
