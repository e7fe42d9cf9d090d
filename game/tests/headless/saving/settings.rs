//! Settings in the inspector, in saved scenes and in prefabs.

use crate::lab::{
    inspector::{change_all, each_setting, scripts, settings},
    *,
};
use fyrox::{
    gui::inspector::editors::PropertyEditorDefinitionContainer, plugin::Plugin,
    scene::collider::BitMask,
};
use std::{any::TypeId, sync::Arc};

#[test]
fn every_setting_has_a_tooltip_a_range_and_an_editor() {
    let editors = Arc::new(PropertyEditorDefinitionContainer::with_default_editors());
    SurefootPlugin.register_property_editors(editors.clone());
    use fyrox::core::variable::InheritableVariable as Var;
    // Only the editor itself has these.
    let editors_own = [
        TypeId::of::<Var<Handle<Node>>>(),
        TypeId::of::<Var<Vec<Handle<Node>>>>(),
        TypeId::of::<Var<BitMask>>(),
        TypeId::of::<Var<fyrox::gui::key::KeyBinding>>(),
    ];
    for mut script in scripts() {
        each_setting(&mut script, &mut |field, value| {
            let (name, kind) = (field.name, (*value).as_any_raw().type_id());
            assert!(field.doc.len() > 10, "{name} has no tooltip");
            assert!(
                editors.definitions().contains_key(&kind) || editors_own.contains(&kind),
                "{name} has no editor"
            );
            if kind == TypeId::of::<Var<f32>>() {
                let range = format!(
                    "({} to {})",
                    field.min_value.unwrap() as f32,
                    field.max_value.unwrap() as f32
                );
                let words = field.doc.split_whitespace().collect::<Vec<_>>().join(" ");
                assert!(words.contains(&range), "{name}'s tooltip lacks {range}");
            }
        });
    }
}

fn prefab(file: &str, share: f64) -> Vec<(String, String)> {
    let mut lab = Lab::default();
    let root = lab.graph().get_root();
    for (index, mut script) in scripts().into_iter().enumerate() {
        change_all(&mut script, share);
        lab.graph()[root].add_script(PlayerInput::default());
        lab.graph()[root].replace_script(index, Some(script));
    }
    lab.save(file);
    settings(lab.node(root))
}

#[test]
fn every_setting_survives_saving_and_follows_its_prefab() {
    let saved = prefab("settings.rgs", 0.25);
    let mut level = Lab::default();
    let instance = level.instantiate("settings.rgs");
    assert_eq!(settings(level.node(instance)), saved);
    *level.script::<SlopeMovement>(instance).jumping.cooldown = 7.0;
    level.save("settings-level.rgs");

    let mut expected = prefab("settings.rgs", 0.5);
    let mut rows = expected.iter_mut();
    rows.find(|(name, _)| name.ends_with("cooldown")).unwrap().1 = "7.0".into();
    let mut reopened = Lab::default();
    let root = reopened.instantiate("settings-level.rgs");
    let instance = reopened.node(root).children()[0];
    assert_eq!(settings(reopened.node(instance)), expected);
}

#[test]
fn a_character_saved_in_mid_play_is_whole_when_loaded() {
    let mut lab = Lab::default();
    lab.ground(&ramp(30.0, 20.0));
    let body = lab.spawn(v(0.0, 3.0, 7.0));
    lab.rigid_body(body).set_gravity_scale(2.0);
    let model = lab.add_pivot(body, Vec3::zeros());
    lab.graph()[model].set_name("Model");
    lab.movement().set_crouching(true);
    lab.walk(Vec3::x(), 1.0);
    lab.save("mid-play.rgs");

    let mut lab = Lab::default();
    lab.instantiate("mid-play.rgs");
    lab.watch_first_character();
    let (body, model) = (
        lab.body,
        lab.graph().find_by_name_from_root("Model").unwrap().0,
    );
    lab.walk(Vec3::z(), 1.0);
    expect_near("the height", lab.capsule_span().1, HEIGHT, 0.001);
    expect(
        "the model's yaw",
        lab.node(model).local_transform().rotation().angle(),
        ..0.01,
    );
    *lab.movement().enabled = false;
    lab.tick();
    assert_eq!(lab.rigid_body(body).gravity_scale(), 2.0);
    expect(
        "the model's shift",
        (lab.shown_at(model) - lab.shown_at(body)).norm(),
        ..0.0001,
    );
}

#[test]
fn a_copy_of_a_grounded_character_falls() {
    let mut lab = Lab::on_floor(Setting::default());
    let original = lab.body;
    let (copy, _) = lab.graph().copy_node_inplace(original, &mut |_, _| true);
    lab.pose(copy, v(3.0, 2.0, 0.0));
    lab.run(1.5);
    expect_near("the height", lab.place_of(copy).y, 0.0, 0.02);
}
