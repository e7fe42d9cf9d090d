//! Lists and changes the settings of scripts through reflection, as the inspector does.

use super::*;
use fyrox::{core::reflect::prelude::*, script::Script};

pub fn scripts() -> [Script; 13] {
    [
        Script::new(SlopeMovement::default()),
        Script::new(DynamicCapsule::default()),
        Script::new(FootPlacement::default()),
        Script::new(PlayerInput::default()),
        Script::new(FollowCamera::default()),
        Script::new(CharacterAnimator::default()),
        Script::new(MovingPlatform::default()),
        Script::new(GravityZone::default()),
        Script::new(Traversal::default()),
        Script::new(Surface::default()),
        Script::new(Water::default()),
        Script::new(PathFollower::default()),
        Script::new(Knockdown::default()),
    ]
}

fn is_inheritable(value: &dyn Reflect) -> bool {
    let mut found = false;
    value.as_inheritable_variable(&mut |variable| found = variable.is_some());
    found
}

/// Visits each field, and each field of each group.
fn each_field(settings: &mut dyn Reflect, visit: &mut dyn FnMut(&FieldMetadata, &mut dyn Reflect)) {
    settings.fields_mut(&mut |fields| {
        for field in fields {
            let value = field.value.field_value_as_reflect_mut();
            visit(field.metadata, value);
            if !is_inheritable(value) {
                assert!(
                    value.type_name().starts_with("surefoot::"),
                    "{} is not inheritable",
                    field.metadata.name
                );
                each_field(value, visit);
            }
        }
    });
}

pub fn each_setting(script: &mut Script, visit: &mut dyn FnMut(&FieldMetadata, &mut dyn Reflect)) {
    (**script).as_reflect_mut(&mut |settings| each_field(settings, visit));
}

fn name_of(script: &Script) -> &'static str {
    Reflect::type_name(script).rsplit("::").next().unwrap()
}

/// Every setting of the node's scripts, as in `("SlopeMovement.air.control", "14.0")`.
pub fn settings(node: &Node) -> Vec<(String, String)> {
    fn add(path: String, value: &dyn Reflect, all: &mut Vec<(String, String)>) {
        if is_inheritable(value) {
            return value.as_reflect(&mut |inner| all.push((path.clone(), format!("{inner:?}"))));
        }
        value.fields_ref(&mut |fields| {
            for field in fields {
                let value = field.value.field_value_as_reflect();
                add(format!("{path}.{}", field.name), value, all);
            }
        });
    }
    let mut all = Vec::new();
    for script in node.scripts() {
        add(name_of(script).into(), script, &mut all);
    }
    all
}

/// Sets a setting that is named as [`settings`] names it, and returns its old value.
pub fn set(node: &mut Node, name: &str, value: Box<dyn Reflect>) -> Box<dyn Reflect> {
    let (script, path) = name.split_once('.').unwrap();
    let script = node.scripts_mut().find(|s| name_of(s) == script).unwrap();
    let (mut value, mut old) = (Some(value), None);
    script.resolve_path_mut(path, &mut |field| {
        old = field.unwrap().set(value.take().unwrap()).ok();
    });
    old.unwrap()
}

/// Moves every number to this share of its range, and flips every switch.
pub fn change_all(script: &mut Script, share: f64) {
    each_setting(script, &mut |field, value| {
        let number = field
            .min_value
            .zip(field.max_value)
            .map(|(min, max)| (min + (max - min) * share) as f32);
        let mut changed: Option<Box<dyn Reflect>> = None;
        value.as_any(&mut |now| {
            if now.is::<f32>() {
                changed = Some(Box::new(number.unwrap()));
            } else if let Some(switch) = now.downcast_ref::<bool>() {
                changed = Some(Box::new(!switch));
            } else if now.is::<String>() {
                changed = Some(Box::new(format!("name {share}")));
            }
        });
        if let Some(changed) = changed {
            value.set(changed).unwrap();
        }
    });
}
