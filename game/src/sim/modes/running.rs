//! The mode that a character is in, with its data as plain bytes.

use super::{Mode, ModeFault};
use fyrox::core::visitor::{prelude::*, BinaryBlob};
use postcard::{de_flavors::Flavor, Deserializer};
use serde::{de::DeserializeOwned, Deserialize, Serialize};

/// A hash of a mode's name, the same in every program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ModeId(u32);

impl ModeId {
    /// 32-bit FNV-1a.
    pub(super) fn of(name: &str) -> Self {
        let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        Self(name.bytes().fold(0x811c_9dc5, mix))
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
    /// Whether game code added the mode. It may have a built-in one's name, with other data.
    pub(super) is_added: bool,
    /// In two halves, since serde takes arrays of up to 32.
    data: [[u8; 32]; 2],
    /// A bit for each byte of `data` at which a float starts, so that a program can look for NaN
    /// before it knows the mode.
    floats: u64,
}

pub fn running<M: Mode>(data: &M::Data) -> Result<Running, ModeFault> {
    let fault = ModeFault::Data(M::NAME);
    let mut running = Running {
        id: ModeId::of(M::NAME),
        ..Default::default()
    };
    postcard::to_slice(data, running.data.as_flattened_mut()).map_err(|_| fault)?;
    (_, running.floats) = running.decode::<M::Data>().ok_or(fault)?;
    Ok(running)
}

impl Running {
    pub(super) fn data<M: Mode>(&self) -> Result<M::Data, ModeFault> {
        let (data, _) = self.decode().ok_or(ModeFault::Data(M::NAME))?;
        Ok(data)
    }

    /// The data and where its floats are. `None` if it is of another type, or holds a NaN.
    fn decode<T: DeserializeOwned>(&self) -> Option<(T, u64)> {
        let mut input = Deserializer::from_flavor(FloatFinder {
            bytes: self.data.as_flattened(),
            next: 0,
            floats: 0,
        });
        let data = T::deserialize(&mut input).ok()?;
        Some((data, input.finalize().ok()?))
    }

    pub(in crate::sim) fn has_nan(&self) -> bool {
        let mut words = self.data.as_flattened().windows(4).enumerate();
        words.any(|(start, word)| self.floats & (1 << start) != 0 && is_nan(word))
    }

    /// False if this is the built-in mode `M`, with data that fails the test.
    pub(in crate::sim) fn passes<M: Mode>(&self, test: impl FnOnce(&M::Data) -> bool) -> bool {
        let is_other = self.is_added || self.id != ModeId::of(M::NAME);
        is_other || self.data::<M>().is_ok_and(|data| test(&data))
    }
}

/// A missing field keeps its default. The data is one blob, without the zeros at its end.
impl Visit for Running {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut region = visitor.enter_region(name)?;
        let bytes = self.data.as_flattened_mut();
        let last = bytes.iter().rposition(|byte| *byte != 0);
        let mut used = bytes[..last.map_or(0, |last| last + 1)].to_vec();
        let outcomes = [
            self.id.visit("Id", &mut region),
            self.is_added.visit("IsAdded", &mut region),
            self.floats.visit("Floats", &mut region),
            BinaryBlob { vec: &mut used }.visit("Data", &mut region),
        ];
        if !region.is_reading() {
            return outcomes.into_iter().collect();
        }
        used.resize(bytes.len(), 0);
        bytes.copy_from_slice(&used);
        Ok(())
    }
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
    floats: u64,
}

impl<'a> Flavor<'a> for FloatFinder<'a> {
    type Remainder = u64;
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
        // one. That of an infinity does too, and is left unmarked.
        if matches!(count, 4 | 8) && !is_nan(&taken[count - 4..]) {
            self.floats |= 1 << (self.next - 4);
        }
        Ok(taken)
    }

    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.floats)
    }
}
