//! What a collider is made of, and water.

use crate::geometry::Vec3;
use fyrox::core::arrayvec::ArrayString;
use std::{fmt, ops::Deref};

/// The [tag](crate::Surface::tag) of what is underfoot. It is empty where there is none, and is
/// used as a `&str` is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SurfaceTag(ArrayString<{ SurfaceTag::CAPACITY }>);

impl SurfaceTag {
    /// Bytes. A fixed size lets all that carries a tag be copied.
    pub(crate) const CAPACITY: usize = 32;

    /// As much of `text` as fits.
    pub(crate) fn new(text: &str) -> Self {
        let mut tag = ArrayString::new();
        let _ = text.chars().try_for_each(|letter| tag.try_push(letter));
        Self(tag)
    }

    /// Its text, to `match` on.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for SurfaceTag {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq<&str> for SurfaceTag {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for SurfaceTag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A `Surface`'s settings as plain numbers, each in its range.
#[derive(Clone, Copy, Debug)]
pub struct Material {
    pub grip: f32,
    pub speed_factor: f32,
    /// Metres per second. A [`Source`](super::Source) gives it in world axes.
    pub conveyor: Vec3,
    pub tag: SurfaceTag,
    pub rules: Rules,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            grip: 1.0,
            speed_factor: 1.0,
            conveyor: Vec3::zeros(),
            tag: SurfaceTag::default(),
            rules: Rules::default(),
        }
    }
}

impl Material {
    /// How little the feet have to do with the body's motion: 1 at half the usual grip or less.
    pub fn slip(&self) -> f32 {
        (2.0 * (1.0 - self.grip)).clamp(0.0, 1.0)
    }
}

/// The little of a [`Material`] that every hit carries.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    /// The cosine of the surface's own slope limit, or 0 for the character's.
    pub min_up_dot: f32,
    pub is_climbable: bool,
    pub forbids_mantling: bool,
    /// False for a collider with no `Surface`, which spares it the look-up.
    pub has_material: bool,
}

impl Rules {
    /// The surface's own slope limit, or else the character's, as a cosine.
    pub fn min_up_dot_or(&self, usual: f32) -> f32 {
        if self.min_up_dot > 0.0 {
            self.min_up_dot
        } else {
            usual
        }
    }
}

/// The water that a character is in: see [`ModeContext::water`](crate::ModeContext::water).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Immersion {
    /// Metres from the feet up to the water line.
    pub depth: f32,
    /// The velocity of what holds the water, such as a ship, in m/s.
    pub velocity: Vec3,
    /// The water's own velocity within that, in m/s.
    pub current: Vec3,
}
