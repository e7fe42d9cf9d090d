//! What is measured of each clip.

/// The least and the most along an axis, in metres from the body's origin.
pub type Span = (f32, f32);

pub const X: usize = 0;
pub const Y: usize = 1;
pub const Z: usize = 2;

pub struct Frame {
    /// Along Y, all of the body. Along X and Z, the head and the trunk.
    pub skin: [Span; 3],
    /// Along X and Z, with the limbs and the tail.
    pub whole: [Span; 3],
    /// The capsule, or the whole row of them.
    pub shape: [Span; 3],
    pub radius: f32,
    pub is_lying: bool,
}

impl Frame {
    /// Metres by which the shape passes `skin` on each of its four sides.
    fn margins(&self, skin: [Span; 3]) -> impl Iterator<Item = f32> + '_ {
        [X, Z].into_iter().flat_map(move |axis| {
            let (skin, shape) = (skin[axis], self.shape[axis]);
            [skin.0 - shape.0, shape.1 - skin.1]
        })
    }
}

pub struct Clip {
    pub name: String,
    pub seconds: f32,
    pub frames: Vec<Frame>,
    /// Metres.
    pub body_moved: f32,
    /// The bones whose skin was the highest at some time.
    pub top_bones: Vec<String>,
}

/// Each is in metres, at the 95th percentile of the frames.
impl Clip {
    /// Between the two tops.
    pub fn miss(&self) -> f32 {
        self.percentile_95(|frame| (frame.shape[Y].1 - frame.skin[Y].1).abs())
    }

    /// How far the head or the trunk is outside the shape, on its worst side.
    pub fn sticks_out(&self) -> f32 {
        self.percentile_95(|frame| {
            frame
                .margins(frame.skin)
                .map(|margin| -margin)
                .fold(0.0, f32::max)
        })
    }

    /// How far from a wall the shape keeps them, on its worst side.
    pub fn spare(&self) -> f32 {
        self.percentile_95(|frame| {
            // A lying shape is as long as the whole body.
            let skin = if frame.is_lying {
                frame.whole
            } else {
                frame.skin
            };
            frame.margins(skin).fold(0.0, f32::max)
        })
    }

    fn percentile_95(&self, measure: impl Fn(&Frame) -> f32) -> f32 {
        let mut values: Vec<_> = self.frames.iter().map(measure).collect();
        values.sort_by(f32::total_cmp);
        values[values.len() * 95 / 100]
    }
}
