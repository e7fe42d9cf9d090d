//! The same crowd on Rapier's own character controller, with no engine around it.

use crate::{
    lab::{HEIGHT, RADIUS, SPEED},
    scenes::{direction_at, hills, places, DT},
    Tick,
};
use rapier3d::{
    control::{CharacterAutostep, CharacterLength, KinematicCharacterController},
    prelude::*,
};

const GRAVITY: Vector = Vector::new(0.0, -9.81, 0.0);

pub fn crowd(count: usize) -> Tick {
    let (mut bodies, mut colliders) = (RigidBodySet::new(), ColliderSet::new());
    let vertices: Vec<Vector> = hills().flatten().map(Into::into).collect();
    let firsts = (0..vertices.len() as u32).step_by(4);
    let triangles = firsts
        .flat_map(|i| [[i, i + 1, i + 2], [i, i + 2, i + 3]])
        .collect();
    colliders.insert(ColliderBuilder::trimesh(vertices, triangles).expect("a sound mesh"));
    let shape = SharedShape::capsule_y(HEIGHT / 2.0 - RADIUS, RADIUS);
    let characters = places(count).map(|feet| {
        let middle = Vector::from(feet) + Vector::Y * HEIGHT / 2.0;
        let body = bodies.insert(RigidBodyBuilder::kinematic_position_based().translation(middle));
        colliders.insert_with_parent(ColliderBuilder::new(shape.clone()), body, &mut bodies);
        (body, 0.0)
    });
    let mut characters: Vec<(RigidBodyHandle, f32)> = characters.collect();
    let controller = KinematicCharacterController {
        autostep: Some(CharacterAutostep {
            max_height: CharacterLength::Absolute(0.3),
            min_width: CharacterLength::Absolute(0.15),
            include_dynamic_bodies: false,
        }),
        snap_to_ground: Some(CharacterLength::Absolute(0.3)),
        max_slope_climb_angle: 40f32.to_radians(),
        min_slope_slide_angle: 40f32.to_radians(),
        ..Default::default()
    };

    let (mut pipeline, mut islands) = (PhysicsPipeline::new(), IslandManager::new());
    let (mut broad, mut narrow) = (DefaultBroadPhase::new(), NarrowPhase::new());
    let (mut joints, mut chains) = (ImpulseJointSet::new(), MultibodyJointSet::new());
    let (mut ccd, mut ticks) = (CCDSolver::new(), 0);
    Box::new(move || {
        ticks += 1;
        let way = Vector::from(direction_at(ticks)) * SPEED;
        for (body, fall) in &mut characters {
            *fall += GRAVITY.y * DT;
            let others = QueryFilter::default().exclude_rigid_body(*body);
            let world =
                broad.as_query_pipeline(narrow.query_dispatcher(), &bodies, &colliders, others);
            let (pose, wanted) = (*bodies[*body].position(), (way + Vector::Y * *fall) * DT);
            let moved = controller.move_shape(DT, &world, &*shape, &pose, wanted, |_| {});
            if moved.grounded {
                *fall = 0.0;
            }
            bodies[*body].set_next_kinematic_translation(pose.translation + moved.translation);
        }
        let parameters = IntegrationParameters {
            dt: DT,
            ..Default::default()
        };
        pipeline.step(
            GRAVITY,
            &parameters,
            &mut islands,
            &mut broad,
            &mut narrow,
            &mut bodies,
            &mut colliders,
            &mut joints,
            &mut chains,
            &mut ccd,
            &(),
            &(),
        );
    })
}
