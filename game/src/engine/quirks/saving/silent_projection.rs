//! Each of a camera's setters marks its projection as changed, after which it no longer follows a
//! prefab. Reflection reaches the value without marking it.

use fyrox::{
    core::reflect::GetField,
    scene::camera::{Camera, Projection},
};

/// For a change that will be taken back.
pub fn edit_projection(camera: &mut Camera, projection: &Projection) {
    camera.get_field_mut("projection", &mut |field: Option<&mut Projection>| {
        if let Some(field) = field {
            field.clone_from(projection);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::core::{reflect::Reflect, variable::mark_inheritable_properties_non_modified};

    fn is_marked(camera: &Camera) -> bool {
        let mut is_marked = false;
        camera.field("projection", &mut |field| {
            field.unwrap().as_inheritable_variable(&mut |variable| {
                is_marked = variable.unwrap().is_modified();
            });
        });
        is_marked
    }

    #[test]
    fn only_the_setter_marks_the_projection() {
        let mut camera = Camera::default();
        mark_inheritable_properties_non_modified(&mut camera, &[]);
        let projection = camera.projection_value().with_z_near(0.5);
        edit_projection(&mut camera, &projection);
        assert_eq!(camera.projection().z_near(), 0.5);
        assert!(!is_marked(&camera));
        camera.set_projection(projection);
        assert!(is_marked(&camera));
    }
}
