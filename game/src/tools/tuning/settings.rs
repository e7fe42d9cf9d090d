//! The scripts that the panel tunes, and the values of their settings.

use crate::{DynamicCapsule, SlopeMovement, Traversal};
use fyrox::{
    core::{log::Log, reflect::prelude::*},
    scene::node::Node,
};
use std::collections::BTreeMap;

pub type Find = fn(&mut Node) -> Option<&mut dyn Reflect>;

pub const SCRIPTS: [(&str, Find); 3] = [
    ("SlopeMovement", |node| {
        Some(node.try_get_script_mut::<SlopeMovement>()?)
    }),
    ("DynamicCapsule", |node| {
        Some(node.try_get_script_mut::<DynamicCapsule>()?)
    }),
    ("Traversal", |node| {
        Some(node.try_get_script_mut::<Traversal>()?)
    }),
];

/// The value of one setting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// The bits of an `f32`, so that NaN equals itself.
    Number(u32),
    Count(u8),
    Switch(bool),
}

/// Values by their paths in a script, such as `air.control`.
pub type Values = BTreeMap<String, Value>;

/// Every number and switch of a script.
pub fn read(script: &dyn Reflect) -> Values {
    let mut values = Values::new();
    add_fields(script, "", &mut values);
    values
}

fn add_fields(group: &dyn Reflect, prefix: &str, values: &mut Values) {
    group.fields_ref(&mut |fields| {
        for field in fields {
            let path = format!("{prefix}{}", field.name);
            let field = field.value.field_value_as_reflect();
            match value_of(field) {
                Some(value) => _ = values.insert(path, value),
                None => add_fields(field, &format!("{path}."), values),
            }
        }
    });
}

fn value_of(field: &dyn Reflect) -> Option<Value> {
    let mut value = None;
    field.as_any(&mut |any| {
        let number = any.downcast_ref::<f32>().map(|number| number.to_bits());
        let count = any.downcast_ref().copied().map(Value::Count);
        let switch = any.downcast_ref().copied().map(Value::Switch);
        value = number.map(Value::Number).or(count).or(switch);
    });
    value
}

/// Sets values that [`read`] took from a script of the same type.
pub fn write(script: &mut dyn Reflect, values: &Values) {
    for (path, value) in values {
        let value: Box<dyn Reflect> = match *value {
            Value::Number(bits) => Box::new(f32::from_bits(bits)),
            Value::Count(count) => Box::new(count),
            Value::Switch(switch) => Box::new(switch),
        };
        script.set_field_by_path(path, value, &mut |outcome| {
            Log::verify(outcome.map_err(|_| format!("the tuning panel could not set `{path}`")));
        });
    }
}
