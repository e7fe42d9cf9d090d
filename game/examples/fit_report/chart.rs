//! Draws each clip's fit over time as an SVG: its height, its depth and its width.

use crate::clip::{Clip, Frame, Span, X, Y, Z};

const COLUMNS: usize = 4;
/// Pixels: a cell's width and its plots', the room for the legend, a title and between two plots.
const CELL_WIDTH: f32 = 270.0;
const PLOT_WIDTH: f32 = 210.0;
const LEGEND: f32 = 40.0;
const TITLE: f32 = 40.0;
const GAP: f32 = 6.0;
/// Each plot's axis, its name, and its height in pixels.
const PLOTS: [(usize, &str, f32); 3] = [
    (Y, "height", 100.0),
    (Z, "along Z", 60.0),
    (X, "along X", 60.0),
];

const STYLE: &str = "text{font:12px sans-serif;fill:#222} .tick{font-size:10px;fill:#666} \
    .skin{fill:#f3d9a4} .shape{fill:none;stroke:#0a6ebd;stroke-width:1.5} .lying{fill:#7b4fb5} \
    .frame{fill:none;stroke:#bbb}";

pub fn draw(clips: &[Clip], standing: f32) -> String {
    let cell_height = TITLE + PLOTS.iter().map(|(.., height)| height + GAP).sum::<f32>();
    let width = CELL_WIDTH * COLUMNS as f32;
    let height = LEGEND + cell_height * clips.len().div_ceil(COLUMNS) as f32;
    // Every clip is drawn to the same scales.
    let ranges = [X, Y, Z].map(|axis| {
        let frames = clips.iter().flat_map(|clip| &clip.frames);
        let spans = frames.flat_map(|frame| [frame.skin[axis], frame.shape[axis]]);
        let (low, high) = spans.fold((0f32, 0f32), |all, span| {
            (all.0.min(span.0), all.1.max(span.1))
        });
        (low - 0.03 * standing, high + 0.03 * standing)
    });
    let cells = clips.iter().enumerate().map(|(index, clip)| {
        let (column, row) = ((index % COLUMNS) as f32, (index / COLUMNS) as f32);
        let (x, y) = (
            45.0 + column * CELL_WIDTH,
            LEGEND + 22.0 + row * cell_height,
        );
        format!(
            "<g transform='translate({x} {y})'>{}</g>\n",
            cell(clip, standing, ranges)
        )
    });
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}'>\
         <style>{STYLE}</style><rect width='100%' height='100%' fill='#fff'/>\
         <rect class='skin' x='45' y='12' width='24' height='12'/>\
         <text x='75' y='22'>mesh: all of it in height, the head and trunk along Z and X</text>\
         <path class='shape' d='M470 18h24'/><text x='500' y='22'>capsule</text>\
         <rect class='lying' x='580' y='16' width='24' height='4'/><text x='610' y='22'>lying</text>\n\
         {}</svg>\n",
        cells.collect::<String>()
    )
}

/// Pixels from one frame to the next.
fn step(clip: &Clip) -> f32 {
    PLOT_WIDTH / (clip.frames.len() - 1) as f32
}

fn cell(clip: &Clip, standing: f32, ranges: [Span; 3]) -> String {
    let mut svg = format!(
        "<text y='-6'>{}: {:.1}%, {:.0} cm out</text>",
        clip.name.replace('&', "&amp;").replace('<', "&lt;"),
        100.0 * clip.miss() / standing,
        100.0 * clip.sticks_out()
    );
    let mut top = 0.0;
    for (axis, name, height) in PLOTS {
        let plot = plot(clip, axis, ranges[axis], height);
        svg += &format!("<g transform='translate(0 {top})'>{plot}<text class='tick' x='4' y='{}'>{name}</text></g>", height / 2.0 + 3.0);
        top += height + GAP;
    }
    let frames = clip.frames.iter().enumerate().skip(1);
    let lying = frames.filter(|(_, frame)| frame.is_lying);
    let lying = lying.map(|(i, _)| {
        format!(
            "M{:.1} 0h{:.1}v4H{0:.1}z",
            i as f32 * step(clip),
            -step(clip)
        )
    });
    svg + &format!(
        "<path class='lying' d='M0 0{}'/><text class='tick' x='{PLOT_WIDTH}' y='{}' text-anchor='end'>{:.1} s</text>",
        String::from_iter(lying),
        top + GAP,
        clip.seconds
    )
}

fn plot(clip: &Clip, axis: usize, (low, high): Span, height: f32) -> String {
    let y = |metres: f32| height * (high - metres) / (high - low);
    let points = |value: &dyn Fn(&Frame) -> f32| -> Vec<String> {
        let frames = clip.frames.iter().enumerate();
        frames
            .map(|(i, frame)| format!("{:.1},{:.1} ", i as f32 * step(clip), y(value(frame))))
            .collect()
    };
    let line = |value: &dyn Fn(&Frame) -> f32| {
        format!(
            "<polyline class='shape' points='{}'/>",
            points(value).concat()
        )
    };
    let mut skin = points(&|frame| frame.skin[axis].0);
    skin.reverse();
    skin.extend(points(&|frame| frame.skin[axis].1));
    let tick = |metres: f32, y: f32| {
        format!("<text class='tick' x='-4' y='{y}' text-anchor='end'>{metres:.1} m</text>")
    };
    [
        format!("<polygon class='skin' points='{}'/>", skin.concat()),
        line(&|frame| frame.shape[axis].0),
        line(&|frame| frame.shape[axis].1),
        format!("<rect class='frame' width='{PLOT_WIDTH}' height='{height}'/>"),
        tick(high, 8.0),
        tick(low, height),
    ]
    .concat()
}
