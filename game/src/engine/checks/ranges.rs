//! Holds settings to the ranges that the inspector shows, which the engine does not enforce.

use crate::engine::{Named, Reported, Reporter};
use fyrox::{core::reflect::prelude::*, scene::node::Node};
use std::borrow::Cow;

/// `settings` with every number in its range. The user's own values are left as they are.
pub fn in_range<'a, T>(settings: &'a T, reporter: &mut Reporter) -> Cow<'a, T>
where
    T: Reflect + Clone + Default,
{
    if all_in_range(settings) {
        return Cow::Borrowed(settings);
    }
    let mut mended = settings.clone();
    mend(&mut mended, &T::default(), "", reporter);
    Cow::Owned(mended)
}

/// As [`in_range`] for the script on `node`, with no message. For tools: the checks list the faults.
pub fn in_range_quietly<T>(settings: &T, node: &Node) -> T
where
    T: Reflect + Clone + Default + Named,
{
    let (mut reported, mut unheard) = (Reported::<T>::default(), Vec::new());
    in_range(settings, &mut reported.on(node).listing_in(&mut unheard)).into_owned()
}

/// The numbers that were last found to be in range. While they stay the same, the slow walk of
/// [`in_range`] is skipped.
#[derive(Clone, Debug)]
pub struct KnownGood<N>(Option<N>);

impl<N> Default for KnownGood<N> {
    fn default() -> Self {
        Self(None)
    }
}

impl<N: PartialEq> KnownGood<N> {
    pub fn holds(&self, numbers: &N) -> bool {
        self.0.as_ref() == Some(numbers)
    }

    /// `numbers` must hold every setting that has a range.
    pub fn in_range<'a, T>(
        &mut self,
        settings: &'a T,
        numbers: N,
        reporter: &mut Reporter,
    ) -> Cow<'a, T>
    where
        T: Reflect + Clone + Default,
    {
        if self.holds(&numbers) {
            return Cow::Borrowed(settings);
        }
        let checked = in_range(settings, reporter);
        self.0 = matches!(checked, Cow::Borrowed(_)).then_some(numbers);
        checked
    }
}

fn number(value: &dyn Reflect) -> Option<f32> {
    let mut number = None;
    value.downcast_ref::<f32>(&mut |found| number = found.copied());
    number
}

fn range(field: &FieldMetadata) -> Option<(f32, f32)> {
    Some((field.min_value? as f32, field.max_value? as f32))
}

fn all_in_range(settings: &dyn Reflect) -> bool {
    let mut fine = true;
    settings.fields_ref(&mut |fields| {
        fine = fields.iter().all(|field| {
            let value = field.value.field_value_as_reflect();
            match (number(value), range(field.metadata)) {
                (Some(number), Some((min, max))) => (min..=max).contains(&number),
                _ => all_in_range(value),
            }
        });
    });
    fine
}

fn mend(settings: &mut dyn Reflect, defaults: &dyn Reflect, group: &str, reporter: &mut Reporter) {
    settings.fields_mut(&mut |fields| {
        defaults.fields_ref(&mut |defaults| {
            for (field, default) in fields.iter_mut().zip(defaults) {
                let name = format!("{group}{}", field.metadata.name);
                let value = field.value.field_value_as_reflect_mut();
                let default = default.value.field_value_as_reflect();
                let (Some(given), Some((min, max))) = (number(value), range(field.metadata)) else {
                    mend(value, default, &format!("{name}."), reporter);
                    continue;
                };
                if (min..=max).contains(&given) {
                    continue;
                }
                let used = if given.is_finite() {
                    given.clamp(min, max)
                } else {
                    number(default).unwrap_or(min)
                };
                value.downcast_mut::<f32>(&mut |slot| {
                    if let Some(slot) = slot {
                        *slot = used;
                    }
                });
                let fix = format!("Set it between {min} and {max}.");
                reporter.warn_about(&name, format!("`{name}` is {given}; using {used}. {fix}"));
            }
        });
    });
}
