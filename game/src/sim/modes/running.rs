//! The mode that a character is in, with its data as plain bytes.

use super::{Mode, ModeFault};
use fyrox::core::visitor::{prelude::*, BinaryBlob};
use postcard::{de_flavors::Flavor, Deserializer};
use serde::{de::DeserializeOwned, Deserialize, Serialize};

/// The most bytes that a mode's data may take.
pub const DATA_LIMIT: usize = 128;
/// Bytes. Serde takes no longer array.
const CHUNK: usize = 32;

/// A hash of a mode's name, the same in every program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModeId(u32);

impl ModeId {
    /// 32-bit FNV-1a.
    pub const fn of(name: &str) -> Self {
        let (mut hash, mut rest) = (0x811c_9dc5_u32, name.as_bytes());
        while let [byte, others @ ..] = rest {
            hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
            rest = others;
        }
        Self(hash)
    }
}

impl Visit for ModeId {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        self.0.visit(name, visitor)
    }
}

/// A mode other than ground and air, and its data.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Running {
    pub(super) id: ModeId,
    /// Tells two modes of one name apart, whose data differ.
    pub(super) priority: i8,
    data: [[u8; CHUNK]; DATA_LIMIT / CHUNK],
    /// Where the floats in `data` are, so that a program can look for NaN before it knows the mode.
    floats: FloatStarts,
}

/// A bit for each byte of a mode's data, set where a float starts.
type FloatStarts = [u8; DATA_LIMIT / 8];

impl Running {
    pub(super) fn of<M: Mode>(data: &M::Data) -> Result<Self, ModeFault> {
        let fault = ModeFault::Data(M::NAME);
        let mut running = Self {
            id: const { ModeId::of(M::NAME) },
            priority: M::PRIORITY,
            ..Default::default()
        };
        postcard::to_slice(data, running.data.as_flattened_mut()).map_err(|_| fault)?;
        (_, running.floats) = running.decode::<M::Data>().ok_or(fault)?;
        Ok(running)
    }

    pub fn is<M: Mode>(&self) -> bool {
        self.id == const { ModeId::of(M::NAME) } && self.priority == M::PRIORITY
    }

    pub(super) fn data<M: Mode>(&self) -> Result<M::Data, ModeFault> {
        let (data, _) = self.decode().ok_or(ModeFault::Data(M::NAME))?;
        Ok(data)
    }

    /// The data and where its floats are. `None` if it is of another type, or holds a NaN.
    fn decode<T: DeserializeOwned>(&self) -> Option<(T, FloatStarts)> {
        let mut input = Deserializer::from_flavor(FloatFinder {
            bytes: self.data.as_flattened(),
            next: 0,
            floats: FloatStarts::default(),
        });
        let data = T::deserialize(&mut input).ok()?;
        Some((data, input.finalize().ok()?))
    }

    pub(in crate::sim) fn has_nan(&self) -> bool {
        let is_float = |start: usize| self.floats[start / 8] & (1 << (start % 8)) != 0;
        let mut words = self.data.as_flattened().windows(4).enumerate();
        words.any(|(start, word)| is_float(start) && is_nan(word))
    }
}

/// A missing field keeps its default.
impl Visit for Running {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let region = &mut visitor.enter_region(name)?;
        let outcomes = [
            self.id.visit("Id", region),
            self.priority.visit("Priority", region),
            visit_bytes(&mut self.floats, "FloatStarts", region),
            visit_bytes(self.data.as_flattened_mut(), "Data", region),
        ];
        if region.is_reading() {
            return Ok(());
        }
        outcomes.into_iter().collect()
    }
}

/// As one blob, without the zeros at its end.
fn visit_bytes(bytes: &mut [u8], name: &str, visitor: &mut Visitor) -> VisitResult {
    let last = bytes.iter().rposition(|byte| *byte != 0);
    let mut used = bytes[..last.map_or(0, |last| last + 1)].to_vec();
    BinaryBlob { vec: &mut used }.visit(name, visitor)?;
    used.resize(bytes.len(), 0);
    bytes.copy_from_slice(&used);
    Ok(())
}

/// For the bytes of an `f32` or an `f64`.
fn is_nan(bytes: &[u8]) -> bool {
    let single = bytes.try_into().map(f32::from_le_bytes);
    let double = bytes.try_into().map(f64::from_le_bytes);
    single.is_ok_and(f32::is_nan) || double.is_ok_and(f64::is_nan)
}

/// Feeds postcard, which takes an integer a byte at a time and a float's bytes all at once. Text of
/// a float's length is taken for one too, and no printable text reads as NaN.
struct FloatFinder<'a> {
    bytes: &'a [u8],
    next: usize,
    floats: FloatStarts,
}

impl<'a> Flavor<'a> for FloatFinder<'a> {
    type Remainder = FloatStarts;
    type Source = &'a [u8];

    fn pop(&mut self) -> postcard::Result<u8> {
        Ok(self.try_take_n(1)?[0])
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.bytes.len() - self.next)
    }

    fn try_take_n(&mut self, count: usize) -> postcard::Result<&'a [u8]> {
        let taken = self.bytes[self.next..].get(..count);
        let taken = taken.ok_or(postcard::Error::DeserializeUnexpectedEnd)?;
        if is_nan(taken) {
            return Err(postcard::Error::DeserializeBadEncoding);
        }
        self.next += count;
        // An `f64` is marked by its upper half, which reads as an `f32` NaN whenever the whole is
        // a NaN. The upper half of an infinity does too, and so is left unmarked.
        if matches!(count, 4 | 8) && !is_nan(&taken[count - 4..]) {
            let start = self.next - 4;
            self.floats[start / 8] |= 1 << (start % 8);
        }
        Ok(taken)
    }

    fn finalize(self) -> postcard::Result<FloatStarts> {
        Ok(self.floats)
    }
}
