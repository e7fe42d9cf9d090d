//! Lines of text in the engine's bold font, packed into one texture.

use super::builder::LevelBuilder;
use crate::{named, shapes::Shape, Result, Vec3};
use fyrox::{
    asset::ResourceData,
    core::{algebra::Vector2, color::Color},
    gui::font::BUILT_IN_BOLD,
    material::{Material, MaterialResource},
    resource::texture::{Texture, TextureKind, TexturePixelKind, TextureResource},
    scene::mesh::{
        surface::{SurfaceBuilder, SurfaceResource},
        MeshBuilder, RenderPath,
    },
};

/// Pixels: the texture's side, and a line's height, font size, baseline and margin at each end.
const SIZE: usize = 2048;
const LINE: usize = 96;
const FONT_SIZE: f32 = 70.0;
const BASELINE: i32 = 72;
const MARGIN: usize = 16;

pub struct Lettering {
    pixels: Vec<[u8; 4]>,
    /// The pixels that are taken in each row of lines.
    filled: Vec<usize>,
    material: MaterialResource,
}

impl Lettering {
    pub fn new() -> Self {
        Self {
            pixels: vec![[0; 4]; SIZE * SIZE],
            filled: Vec::new(),
            material: MaterialResource::new_embedded(Material::standard()),
        }
    }

    /// Adds a line to `shape`, and returns its width in metres. `right` and `up` are as long as a line is high.
    pub fn write(
        &mut self,
        shape: &mut Shape,
        text: &str,
        color: Color,
        centre: Vec3,
        [right, up]: [Vec3; 2],
    ) -> f32 {
        let font = BUILT_IN_BOLD.resource();
        let font = font.data_ref();
        let font = font.inner.as_ref().expect("a built-in font is loaded");
        let glyphs: Vec<_> = text
            .chars()
            .map(|it| font.rasterize(it, FONT_SIZE))
            .collect();
        let advances = glyphs.iter().map(|(metrics, _)| metrics.advance_width);
        let width = advances.sum::<f32>() as usize + 2 * MARGIN;
        let (left, top) = self.reserve(width, color);

        let mut pen = (left + MARGIN) as f32;
        for (metrics, coverage) in &glyphs {
            let x = (pen as i32 + metrics.xmin) as usize;
            let y = top + (BASELINE - metrics.ymin) as usize - metrics.height;
            for (index, alpha) in coverage.iter().enumerate() {
                let pixel = &mut self.pixels
                    [(y + index / metrics.width) * SIZE + x + index % metrics.width];
                pixel[3] = pixel[3].max(*alpha);
            }
            pen += metrics.advance_width;
        }
        let corners = [(left, top), (left + width, top + LINE)];
        let part = corners.map(|(x, y)| Vector2::new(x as f32, y as f32) / SIZE as f32);
        let across = right * width as f32 / LINE as f32;
        shape.picture(centre, across / 2.0, up / 2.0, part);
        across.norm()
    }

    /// Returns the top left corner of a clear strip. It has the text's colour, so that edges blend to no other.
    fn reserve(&mut self, width: usize, color: Color) -> (usize, usize) {
        let row = self.filled.iter().position(|filled| filled + width <= SIZE);
        let row = row.unwrap_or_else(|| {
            self.filled.push(0);
            self.filled.len() - 1
        });
        let (left, top) = (self.filled[row], row * LINE);
        assert!(top + LINE <= SIZE, "the signs' texture is full: raise SIZE");
        self.filled[row] += width;
        for y in top..top + LINE {
            self.pixels[y * SIZE + left..][..width].fill([color.r, color.g, color.b, 0]);
        }
        (left, top)
    }

    pub fn save(&self, path: &str) -> Result<()> {
        let kind = TextureKind::Rectangle {
            width: SIZE as u32,
            height: SIZE as u32,
        };
        let texture = Texture::from_bytes(kind, TexturePixelKind::RGBA8, self.pixels.concat());
        texture
            .ok_or("the signs have the wrong size")?
            .save(path.as_ref())
    }

    /// Gives the saved texture to every line.
    pub fn show(&self, texture: TextureResource) {
        self.material.data_ref().bind("diffuseTexture", texture);
    }
}

impl LevelBuilder<'_> {
    /// A mesh of written lines. It is unlit, so it can be read in the shade.
    pub fn letters(&mut self, name: &str, lines: Shape) {
        let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(lines.into_data()))
            .with_material(self.lettering.material.clone());
        let mesh = MeshBuilder::new(named(name, Vec3::zeros()).with_cast_shadows(false))
            .with_surfaces(vec![surface.build()])
            .with_render_path(RenderPath::Forward);
        self.add(mesh.build_node());
    }
}
