//! Draws each clip's fit over time as an SVG.

use crate::stage::{Clip, Frame};

const COLUMNS: usize = 4;
/// Pixels: a clip's cell, the plot inside it, and the room for the legend.
const CELL: (f32, f32) = (270.0, 170.0);
const PLOT: (f32, f32) = (220.0, 120.0);
const LEGEND: f32 = 40.0;

const STYLE: &str = "text{font:12px sans-serif;fill:#222} .tick{font-size:10px;fill:#666} \
    .skin{fill:#f3d9a4} .top{fill:none;stroke:#0a6ebd;stroke-width:1.5} \
    .radius{fill:none;stroke:#2a8c4a;stroke-dasharray:4 2} .lying{fill:#7b4fb5} \
    .frame{fill:none;stroke:#bbb}";

pub fn draw(clips: &[Clip], standing: f32) -> String {
    let width = CELL.0 * COLUMNS as f32;
    let height = LEGEND + CELL.1 * clips.len().div_ceil(COLUMNS) as f32;
    let frames = clips.iter().flat_map(|clip| &clip.frames);
    let (low, high) = frames.fold((0f32, standing), |(low, high), frame| {
        (
            low.min(frame.skin.0),
            high.max(frame.skin.1).max(frame.capsule.1),
        )
    });
    let cells = clips.iter().enumerate().map(|(index, clip)| {
        let (column, row) = ((index % COLUMNS) as f32, (index / COLUMNS) as f32);
        let (x, y) = (40.0 + column * CELL.0, LEGEND + 22.0 + row * CELL.1);
        let plot = plot(clip, standing, low, high + 0.05 * standing);
        format!("<g transform='translate({x} {y})'>{plot}</g>\n")
    });
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}'>\
         <style>{STYLE}</style><rect width='100%' height='100%' fill='#fff'/>\
         <rect class='skin' x='40' y='12' width='24' height='12'/><text x='70' y='22'>mesh, lowest to highest</text>\
         <path class='top' d='M240 18h24'/><text x='270' y='22'>capsule's bottom and top</text>\
         <path class='radius' d='M450 18h24'/><text x='480' y='22'>radius</text>\
         <rect class='lying' x='550' y='16' width='24' height='4'/><text x='580' y='22'>lying</text>\n\
         {}</svg>\n",
        cells.collect::<String>()
    )
}

fn plot(clip: &Clip, standing: f32, low: f32, high: f32) -> String {
    let (width, height) = PLOT;
    let step = width / (clip.frames.len() - 1) as f32;
    let y = |metres: f32| height * (high - metres) / (high - low);
    let points = |value: fn(&Frame) -> f32| {
        let frames = clip.frames.iter().enumerate();
        frames.map(move |(i, frame)| format!("{:.1},{:.1} ", i as f32 * step, y(value(frame))))
    };
    let line = |class, value| {
        format!(
            "<polyline class='{class}' points='{}'/>",
            String::from_iter(points(value))
        )
    };
    let skin: String = points(|f| f.skin.1)
        .chain(points(|f| f.skin.0).rev())
        .collect();
    let lying = clip
        .frames
        .iter()
        .enumerate()
        .skip(1)
        .filter(|(_, frame)| frame.is_lying);
    let lying = lying.map(|(i, _)| format!("M{:.1} 0h{:.1}v4H{0:.1}z", i as f32 * step, -step));
    let tick = |metres: f32| {
        format!(
            "<text class='tick' x='-4' y='{:.1}' text-anchor='end'>{metres:.1} m</text>",
            y(metres) + 3.0
        )
    };
    [
        format!(
            "<text y='-6'>{}: {:.1}%</text>",
            clip.name.replace('&', "&amp;").replace('<', "&lt;"),
            100.0 * clip.miss() / standing
        ),
        format!("<polygon class='skin' points='{skin}'/>"),
        line("top", |f| f.capsule.0),
        line("top", |f| f.capsule.1),
        line("radius", |f| f.radius),
        format!("<path class='lying' d='M0 0{}'/>", String::from_iter(lying)),
        format!("<rect class='frame' width='{width}' height='{height}'/>"),
        tick(0.0),
        tick(standing),
        format!(
            "<text class='tick' x='{width}' y='{}' text-anchor='end'>{:.1} s</text>",
            height + 12.0,
            clip.seconds
        ),
    ]
    .concat()
}
