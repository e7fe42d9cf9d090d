//! A state machine finds a parameter by name, but does not list its parameters. We read the private list
//! through reflection.

use fyrox::{
    core::reflect::GetField, generic_animation::machine::parameter::ParameterDefinition,
    scene::animation::absm::Machine,
};

/// Reuses the memory that `copies` has.
pub fn copy_parameters(machine: &Machine, copies: &mut Vec<ParameterDefinition>) {
    machine
        .parameters()
        .get_field::<Vec<ParameterDefinition>>("parameters", &mut |all| {
            let all = all.map_or(&[][..], Vec::as_slice);
            copies.resize_with(all.len(), Default::default);
            for (copy, parameter) in copies.iter_mut().zip(all) {
                copy.name.clone_from(&parameter.name);
                copy.value = parameter.value;
            }
        });
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::generic_animation::machine::Parameter;

    #[test]
    fn reflection_lists_the_parameters() {
        let mut machine = Machine::new();
        machine.set_parameter("speed", Parameter::Weight(2.0));
        let mut copies = Vec::new();
        copy_parameters(&machine, &mut copies);
        assert_eq!(copies.len(), 1);
        assert_eq!(copies[0].name, "speed");
        assert_eq!(copies[0].value, Parameter::Weight(2.0));
    }
}
