//! Sees that every image of a copy is one that a game's executor can decode.

use crate::import::{limits, Cause};
use image::{ImageFormat, ImageReader};
use rayon::prelude::*;
use std::{io::Cursor, sync::Arc};

/// Pixels. A larger texture is left out.
const MAX_SIDE: u32 = 8192;
/// Of all of a file's textures: a gigabyte once decoded.
const MAX_PIXELS: u64 = 256 << 20;

fn reader(bytes: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    // A TGA has no signature.
    let format = image::guess_format(bytes).unwrap_or(ImageFormat::Tga);
    ImageReader::with_format(Cursor::new(bytes), format)
}

/// By its header alone. None if the image cannot be used.
fn pixels(bytes: &[u8]) -> Option<u64> {
    let (width, height) = reader(bytes).into_dimensions().ok()?;
    let fits = [width, height]
        .iter()
        .all(|side| (1..=MAX_SIDE).contains(side));
    fits.then_some(u64::from(width) * u64::from(height))
}

/// Whether an executor decodes it, going by its header. The editor knows more formats than that.
pub fn is_readable(bytes: &[u8]) -> bool {
    use ImageFormat::{Bmp, Dds, Gif, Jpeg, Png, Tga, Tiff};
    match reader(bytes).format() {
        // The engine has its own reader for these, which knows more of their kinds.
        Some(Dds) => true,
        Some(Bmp | Gif | Jpeg | Png | Tga | Tiff) => pixels(bytes).is_some(),
        _ => false,
    }
}

pub fn check_total<'a>(images: impl Iterator<Item = &'a [u8]>) -> Result<(), Cause> {
    if images.filter_map(pixels).sum::<u64>() > MAX_PIXELS {
        return Err(limits::too_large("its textures would take over 1 GB"));
    }
    Ok(())
}

/// Leaves each image as a sound PNG or JPEG, or else empty.
pub fn make_readable(images: &mut [Arc<[u8]>]) -> Result<(), Cause> {
    check_total(images.iter().map(|image| &**image))?;
    // The caller may be holding every thread of the shared pool, waiting for this.
    let pool = rayon::ThreadPoolBuilder::new().build();
    let pool = pool.map_err(|error| format!("cannot be read just now: {error}."))?;
    let convert = |image: &mut Arc<[u8]>| *image = as_png_or_jpeg(image).unwrap_or_default();
    pool.install(|| images.par_iter_mut().for_each(convert));
    Ok(())
}

fn as_png_or_jpeg(bytes: &Arc<[u8]>) -> Option<Arc<[u8]>> {
    pixels(bytes)?;
    let reader = reader(bytes);
    let format = reader.format();
    let image = reader.decode().ok()?;
    if matches!(format, Some(ImageFormat::Png | ImageFormat::Jpeg)) {
        return Some(bytes.clone());
    }
    let mut png = Cursor::new(Vec::new());
    let written = image.into_rgba8().write_to(&mut png, ImageFormat::Png);
    written.ok().map(|()| png.into_inner().into())
}

pub fn mime_type(bytes: &[u8]) -> &'static str {
    let format = image::guess_format(bytes).unwrap_or(ImageFormat::Png);
    format.to_mime_type()
}
