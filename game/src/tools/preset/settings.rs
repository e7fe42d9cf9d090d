//! The settings that a preset holds. They are found by reflection, so a new setting needs no code here.

use crate::{DynamicCapsule, SlopeMovement, Traversal};
use fyrox::{core::reflect::prelude::*, scene::node::Node};
use std::{ops::RangeInclusive, sync::LazyLock};

const MOVEMENT: &str = "movement";
const CAPSULE: &str = "capsule";
const TRAVERSAL: &str = "traversal";
/// Switches that hand work to game code, help debugging or save time. They are no part of how a character feels.
const LEFT_OUT: [&str; 3] = ["enabled", "debug_draw", "sleeps_in_physics"];

/// Each script's settings, at their defaults.
pub static SECTIONS: LazyLock<[Setting; 3]> = LazyLock::new(|| {
    let section = |name, script| Setting {
        name,
        value: Value::Group(settings_of(script)),
    };
    let movement = SlopeMovement::default();
    let capsule = DynamicCapsule::default();
    let traversal = Traversal::default();
    [
        section(MOVEMENT, &movement),
        section(CAPSULE, &capsule),
        section(TRAVERSAL, &traversal),
    ]
});

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub name: &'static str,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f32, RangeInclusive<f32>),
    Count(u8),
    Switch(bool),
    Group(Vec<Setting>),
}

pub fn script<'a>(node: &'a Node, section: &str) -> Option<&'a dyn Reflect> {
    match section {
        MOVEMENT => Some(node.try_get_script::<SlopeMovement>()?),
        CAPSULE => Some(node.try_get_script::<DynamicCapsule>()?),
        TRAVERSAL => Some(node.try_get_script::<Traversal>()?),
        _ => None,
    }
}

pub fn script_mut<'a>(node: &'a mut Node, section: &str) -> Option<&'a mut dyn Reflect> {
    match section {
        MOVEMENT => Some(node.try_get_script_mut::<SlopeMovement>()?),
        CAPSULE => Some(node.try_get_script_mut::<DynamicCapsule>()?),
        TRAVERSAL => Some(node.try_get_script_mut::<Traversal>()?),
        _ => None,
    }
}

fn get<T: Reflect + Copy>(field: &dyn Reflect) -> Option<T> {
    let mut value = None;
    field.downcast_ref::<T>(&mut |found| value = found.copied());
    value
}

fn settings_of(group: &dyn Reflect) -> Vec<Setting> {
    let mut settings = Vec::new();
    group.fields_ref(&mut |fields| {
        for field in fields {
            // Leaked once for each setting: serde takes only names that live for ever.
            let named = |value| Setting {
                name: field.name.to_owned().leak(),
                value,
            };
            settings.extend(value_of(field).map(named));
        }
    });
    settings
}

/// `None` for handles, masks and axes, which belong to one scene or one model.
fn value_of(field: &FieldRef) -> Option<Value> {
    if LEFT_OUT.contains(&field.name) {
        return None;
    }
    let value = field.value.field_value_as_reflect();
    let mut is_group = false;
    value.as_inheritable_variable(&mut |variable| is_group = variable.is_none());
    if is_group {
        return Some(Value::Group(settings_of(value)));
    }
    let min = field.min_value.map_or(f32::MIN, |min| min as f32);
    let max = field.max_value.map_or(f32::MAX, |max| max as f32);
    let number = get(value).map(|number| Value::Number(number, min..=max));
    number
        .or(get(value).map(Value::Count))
        .or(get(value).map(Value::Switch))
}

impl Setting {
    /// Takes the value of the field that this setting stands for.
    pub fn read(&mut self, field: &dyn Reflect) {
        match &mut self.value {
            Value::Number(number, range) => {
                let given = get::<f32>(field).filter(|given| given.is_finite());
                *number = given.map_or(*number, |given| given.clamp(*range.start(), *range.end()));
            }
            Value::Count(count) => *count = get(field).unwrap_or(*count),
            Value::Switch(switch) => *switch = get(field).unwrap_or(*switch),
            Value::Group(settings) => {
                for setting in settings {
                    field.field(setting.name, &mut |inner| {
                        inner.into_iter().for_each(|inner| setting.read(inner));
                    });
                }
            }
        }
    }

    /// Sets the field that this setting stands for, which marks it as modified.
    pub fn write(&self, field: &mut dyn Reflect) {
        let value: Box<dyn Reflect> = match &self.value {
            Value::Number(number, _) => Box::new(*number),
            Value::Count(count) => Box::new(*count),
            Value::Switch(switch) => Box::new(*switch),
            Value::Group(settings) => {
                for setting in settings {
                    field.field_mut(setting.name, &mut |inner| {
                        inner.into_iter().for_each(|inner| setting.write(inner));
                    });
                }
                return;
            }
        };
        let outcome = field.set(value);
        debug_assert!(outcome.is_ok(), "the type came from this very field");
    }
}
