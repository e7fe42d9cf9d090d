//! The settings reference is written from the scripts themselves.

use crate::lab::inspector::scripts;
use fyrox::{
    core::{pool::Handle, reflect::prelude::*},
    gui::key::KeyBinding,
    scene::{collider::BitMask, node::Node},
};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/settings.md");

const INTRODUCTION: &str = "# Settings

Every setting, with its default and its tooltip. A number out of its range gets one warning and is replaced in use, not in
the scene. This page is written from the code by `SUREFOOT_REWRITE=1 ./run test reference`.
";

fn shown(value: &dyn Reflect) -> String {
    let mut text = String::new();
    value.as_reflect(&mut |inner| text = format!("{inner:?}"));
    value.as_any(&mut |inner| {
        if inner.is::<Handle<Node>>() {
            text = "unassigned".into();
        } else if let Some(key) = inner.downcast_ref::<KeyBinding>() {
            text = key.to_string();
        } else if inner.downcast_ref() == Some(&BitMask(u32::MAX)) {
            text = "all".into();
        } else if let Some(switch) = inner.downcast_ref::<bool>() {
            text = if *switch { "on" } else { "off" }.into();
        }
    });
    match text.trim_end_matches(".0") {
        "[]" | "\"\"" => "none".into(),
        other => other.replace("[[", "(").replace("]]", ")"),
    }
}

fn add_rows(settings: &dyn Reflect, group: &str, page: &mut String) {
    settings.fields_ref(&mut |fields| {
        for field in fields {
            let (name, value) = (
                format!("{group}{}", field.name),
                field.value.field_value_as_reflect(),
            );
            let mut is_group = true;
            value.as_inheritable_variable(&mut |variable| is_group = variable.is_none());
            if is_group {
                add_rows(value, &format!("{name}."), page);
            } else {
                let tooltip = field.doc.split_whitespace().collect::<Vec<_>>().join(" ");
                *page += &format!("| `{name}` | {} | {tooltip} |\n", shown(value));
            }
        }
    });
}

#[test]
fn the_settings_reference_says_what_the_code_does() {
    let mut page = INTRODUCTION.to_owned();
    for script in scripts() {
        let name = Reflect::type_name(&script).rsplit("::").next().unwrap();
        page += &format!("\n## {name}\n\n| Setting | Default | Meaning |\n|---|---|---|\n");
        add_rows(&script, "", &mut page);
    }
    if std::env::var_os("SUREFOOT_REWRITE").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    let written = std::fs::read_to_string(PAGE).unwrap();
    assert!(
        written.lines().eq(page.lines()),
        "run `SUREFOOT_REWRITE=1 ./run test reference`"
    );
}
