//! Draws a contact sheet with no graphics card: a strip of frames for each exercise of a trial.

use super::{
    course::{Course, Recording},
    Exercise, Report,
};
use crate::scene::nodes::Vec3;
use ab_glyph::FontRef;
use fyrox::gui::font::BUILT_IN_FONT;
use image::{Rgb, RgbImage};
use imageproc::drawing::{draw_line_segment_mut, draw_text_mut};

const FRAMES: usize = 7;
const COLUMNS: u32 = 2;
/// Pixels: the size of a frame.
const FRAME_WIDTH: u32 = 112;
const FRAME_HEIGHT: u32 = 132;
/// Pixels: the height of a line of text.
const LINE: u32 = 18;
/// Pixels: the room under the floor.
const MARGIN: f32 = 10.0;
/// The share of a frame's height that the standing model takes.
const FILL: f32 = 0.8;
/// Ticks that a gait's strip covers: a stride of a run.
const STRIDE_TICKS: usize = 42;

const PAPER: Rgb<u8> = Rgb([245, 245, 242]);
const INK: Rgb<u8> = Rgb([40, 40, 40]);
/// The halves of the model, by where they are as it stands.
const LEFT: [f32; 3] = [90.0, 150.0, 235.0];
const RIGHT: [f32; 3] = [240.0, 160.0, 80.0];

/// The whole skin, and the body's origin.
type Frame = (Vec<Vec3>, Vec3);

/// The frames of a trial.
pub struct SheetFrames {
    triangles: Vec<[usize; 3]>,
    standing: Vec<Vec3>,
    strips: Vec<Vec<Frame>>,
}

impl SheetFrames {
    pub(super) fn of(course: &Course) -> Self {
        Self {
            triangles: course.skin.triangles.clone(),
            standing: course.standing.clone(),
            strips: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, recording: &Recording) {
        let ticks = match recording.exercise.is_gait() {
            true => &recording.ticks[..STRIDE_TICKS.min(recording.ticks.len())],
            false => &recording.ticks,
        };
        let whole = ticks
            .iter()
            .filter_map(|tick| Some((tick.skin.as_ref()?, tick.body)));
        let whole: Vec<_> = whole.collect();
        let frames = (0..FRAMES).filter_map(|frame| whole.get(frame * whole.len() / FRAMES));
        self.strips.push(
            frames
                .map(|(skin, body)| ((*skin).clone(), *body))
                .collect(),
        );
    }

    /// `place` gives a point's pixel, and how near to the viewer it is in pixels.
    fn draw(&self, sheet: &mut Canvas, skin: &[Vec3], place: impl Fn(Vec3) -> Vec3) {
        let middle = self.standing.iter().map(|point| point.x).sum::<f32>() / skin.len() as f32;
        let placed: Vec<_> = skin.iter().map(|point| place(*point)).collect();
        for corners in &self.triangles {
            let is_left = self.standing[corners[0]].x > middle;
            let color = if is_left { LEFT } else { RIGHT };
            sheet.fill(corners.map(|corner| placed[corner]), color);
        }
    }
}

struct Canvas {
    image: RgbImage,
    /// For each pixel, how near the nearest triangle is.
    nearness: Vec<f32>,
}

impl Canvas {
    fn fill(&mut self, [a, b, c]: [Vec3; 3], color: [f32; 3]) {
        let normal = (b - a).cross(&(c - a));
        if !normal.z.is_normal() {
            return;
        }
        let light = Vec3::new(0.3, -0.5, 0.8);
        let shade = 0.35
            + 0.65
                * (normal.normalize() * normal.z.signum())
                    .dot(&light)
                    .max(0.0);
        let pixel = Rgb(color.map(|part| (part * shade) as u8));
        let (least, most) = (a.inf(&b).inf(&c), a.sup(&b).sup(&c));
        let (width, height) = self.image.dimensions();
        for y in least.y as u32..(most.y.ceil() as u32).min(height) {
            for x in least.x as u32..(most.x.ceil() as u32).min(width) {
                let at = Vec3::new(x as f32 + 0.5, y as f32 + 0.5, 0.0);
                let share = |from: Vec3, to: Vec3| (from - at).cross(&(to - at)).z / normal.z;
                let shares = Vec3::new(share(b, c), share(c, a), share(a, b));
                let near = shares.dot(&Vec3::new(a.z, b.z, c.z));
                let nearest = &mut self.nearness[(y * width + x) as usize];
                if shares.min() >= 0.0 && near > *nearest {
                    *nearest = near;
                    self.image.put_pixel(x, y, pixel);
                }
            }
        }
    }

    fn write(&mut self, (x, y): (u32, u32), text: &str) {
        let source = BUILT_IN_FONT.data_source.as_ref();
        if let Some(font) = source.and_then(|source| FontRef::try_from_slice(&source.bytes).ok()) {
            let size = LINE as f32 - 2.0;
            draw_text_mut(
                &mut self.image,
                INK,
                x as i32 + 4,
                y as i32,
                size,
                &font,
                text,
            );
        }
    }
}

/// The way that is to the right in a frame. A strafe is seen from the front, a standing model from
/// all round, and the rest from the model's right.
fn rightwards(exercise: Exercise, frame: usize) -> Vec3 {
    match exercise {
        Exercise::Strafe(-90 | 90) => Vec3::x(),
        Exercise::Stand | Exercise::Crouch => {
            let angle = frame as f32 * std::f32::consts::FRAC_PI_4;
            Vec3::new(angle.sin(), 0.0, angle.cos())
        }
        _ => Vec3::z(),
    }
}

pub fn draw_sheet(title: &str, report: &Report, recorded: &SheetFrames) -> RgbImage {
    let faults = report.faults();
    let strip = (FRAME_WIDTH * FRAMES as u32 + LINE, FRAME_HEIGHT + LINE);
    let top = LINE * (1 + faults.len() as u32);
    let rows = (report.rows.len() as u32).div_ceil(COLUMNS);
    let image = RgbImage::from_pixel(strip.0 * COLUMNS, top + strip.1 * rows, PAPER);
    let nearness = vec![f32::MIN; image.pixels().len()];
    let mut sheet = Canvas { image, nearness };
    sheet.write((0, 0), &format!("{title}, {:.2} m tall", report.height));
    for (line, fault) in (1..).zip(&faults) {
        sheet.write((0, line * LINE), fault);
    }
    let (back, front) = crate::scene::skin::span(&recorded.standing, Vec3::z());
    // From the body's origin, which may be in the middle of the model.
    let (soles, _) = crate::scene::skin::span(&recorded.standing, Vec3::y());
    let scale =
        (FILL * FRAME_HEIGHT as f32 / report.height).min(FRAME_WIDTH as f32 / (front - back));
    for (index, (row, frames)) in (0..).zip(report.rows.iter().zip(&recorded.strips)) {
        let corner = (index % COLUMNS * strip.0, top + index / COLUMNS * strip.1);
        sheet.write(corner, &format!("{}: {}", row.name, row.clip));
        for (frame, (skin, body)) in frames.iter().enumerate() {
            let right = rightwards(row.exercise, frame);
            // The view follows the body, and keeps the floor in its place while the body is on it.
            let (normal, start) = (row.exercise.normal(), row.exercise.start());
            let ground = *body - Vec3::y() * (body - start).dot(&normal) / normal.y;
            let lift = (body.y + soles - ground.y - 0.1 * report.height).max(0.0);
            let centre = corner.0 as f32 + (frame as f32 + 0.5) * FRAME_WIDTH as f32;
            let base = (corner.1 + strip.1) as f32 - MARGIN;
            let place = |point: Vec3| {
                let offset = (point - ground - Vec3::y() * lift) * scale;
                let near = offset.dot(&right.cross(&Vec3::y()));
                Vec3::new(centre + offset.dot(&right), base - offset.y, near)
            };
            if lift * scale < MARGIN {
                let along = crate::scene::nodes::horizontal(right, normal)
                    * (0.45 * FRAME_WIDTH as f32).min(MARGIN / normal.z.abs().max(0.01))
                    / scale;
                let [from, to] = [ground - along, ground + along].map(place);
                draw_line_segment_mut(&mut sheet.image, (from.x, from.y), (to.x, to.y), INK);
            }
            recorded.draw(&mut sheet, skin, place);
        }
    }
    sheet.image
}
