//! Goes into the game that `check-install` generates. It runs a character up a slope, then quits.

use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector3},
        futures::executor::block_on,
        pool::Handle,
        reflect::prelude::*,
        visitor::prelude::*,
    },
    plugin::{error::GameResult, Plugin, PluginContext},
    scene::{
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape},
        node::Node,
        rigidbody::{RigidBodyBuilder, RigidBodyType},
        transform::TransformBuilder,
        Scene, SceneLoader,
    },
};
use surefoot::{preset::Preset, SlopeMovement};

const SLOPE: f32 = 30.0;
const DT: f32 = 1.0 / 60.0;
/// Ticks to land and reach full speed, and then to be measured for.
const SETTLE: u32 = 60;
const MEASURE: u32 = 60;

#[derive(Default, Debug, Visit, Reflect)]
#[reflect(non_cloneable)]
pub struct Climb {
    scene: Handle<Scene>,
    body: Handle<Node>,
    ticks: u32,
    start: Vector3<f32>,
}

fn add_body(
    scene: &mut Scene,
    kind: RigidBodyType,
    shape: ColliderShape,
    base: BaseBuilder,
) -> Handle<Node> {
    let collider = ColliderBuilder::new(BaseBuilder::new()).with_shape(shape);
    let body = RigidBodyBuilder::new(base.with_child(collider.build(&mut scene.graph)));
    body.with_body_type(kind).build(&mut scene.graph).to_base()
}

impl Plugin for Climb {
    fn init(&mut self, _: Option<&str>, context: PluginContext) -> GameResult {
        let mut scene = Scene::new();
        // One long tick on a busy machine must not decide the outcome.
        scene.graph.physics.integration_parameters.dt = Some(DT);
        let tilt = UnitQuaternion::from_axis_angle(&Vector3::x_axis(), -SLOPE.to_radians());
        let tilted = TransformBuilder::new().with_local_rotation(tilt).build();
        let base = BaseBuilder::new().with_local_transform(tilted);
        let slab = ColliderShape::cuboid(5.0, 0.1, 40.0);
        add_body(&mut scene, RigidBodyType::Static, slab, base);

        let capsule = ColliderShape::capsule(Vector3::y() * 0.5, Vector3::y() * 1.7, 0.3);
        let base = BaseBuilder::new().with_script(SlopeMovement::default());
        self.body = add_body(&mut scene, RigidBodyType::Dynamic, capsule, base);
        let mut presets = Preset::shipped().into_iter();
        let (_, shooter) = presets.find(|(name, _)| *name == "shooter").unwrap();
        shooter.apply_to(&mut scene.graph[self.body]);

        // Through a saved scene, which keeps its script only if the plugin has registered it.
        let mut saved = Visitor::new();
        scene.save("Scene", &mut saved)?;
        let loader = SceneLoader::load(
            "Scene",
            context.serialization_context.clone(),
            context.dyn_type_constructors.clone(),
            context.resource_manager.clone(),
            &mut Visitor::load_from_memory(&saved.save_binary_to_vec()?)?,
            None,
        )?;
        self.scene = context.scenes.add(block_on(loader.finish()));
        Ok(())
    }

    fn update(&mut self, context: &mut PluginContext) -> GameResult {
        let body = &mut context.scenes[self.scene].graph[self.body];
        let position = **body.local_transform().position();
        let movement = body.try_get_script_mut::<SlopeMovement>();
        let movement = movement.expect("the saved scene has lost its script");
        movement.set_move_direction(Vector3::z());

        self.ticks += 1;
        if self.ticks == SETTLE {
            self.start = position;
        } else if self.ticks == SETTLE + MEASURE {
            let rise = position.y - self.start.y;
            let expected = *movement.move_speed * SLOPE.to_radians().sin() * MEASURE as f32 * DT;
            assert!(movement.is_grounded(), "the character left the slope");
            assert!(
                (rise / expected - 1.0).abs() < 0.02,
                "it rose {rise} m, not {expected} m"
            );
            println!("Climbed {rise:.2} m up a slope of {SLOPE} degrees");
            context.loop_controller.exit();
        }
        Ok(())
    }
}
