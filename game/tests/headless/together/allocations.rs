//! What the scripts allocate, counted by the allocator.

use crate::lab::*;
use allocation_counter::measure;
use fyrox::{
    core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    plugin::error::GameResult,
    resource::model::ModelResourceExtension,
    scene::camera::Camera,
    script::{Script, ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
};

/// Runs a script, and counts what it allocates.
#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "0d6e7a52-3b1c-4f88-9a57-6c2e41d0b9f3")]
struct Counted {
    #[visit(skip)]
    #[reflect(hidden)]
    script: Option<Script>,
    count: u64,
    bytes: u64,
}

impl Counted {
    fn around(script: impl ScriptTrait) -> Self {
        Self {
            script: Some(Script::new(script)),
            ..Default::default()
        }
    }

    fn run(&mut self, job: impl FnOnce(&mut Script) -> GameResult) -> GameResult {
        let mut result = Ok(());
        let made = measure(|| result = job(self.script.as_mut().unwrap()));
        self.count += made.count_total;
        self.bytes += made.bytes_total;
        result
    }
}

impl ScriptTrait for Counted {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.run(|script| script.on_update(ctx))
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        ctx: &mut ScriptMessageContext,
    ) -> GameResult {
        self.run(|script| script.on_message(message, ctx))
    }
}

/// Bytes in a block of the queue on which the engine notes every change to a node's transform.
fn engine_block(lab: &mut Lab) -> u64 {
    let node = lab.add_pivot(lab.body, Vec3::zeros());
    let made = measure(|| (0..200).for_each(|_| lab.pose(node, Vec3::zeros())));
    lab.graph().remove_node(node);
    made.bytes_total / made.count_total
}

/// Laps that take in stairs, a wall, a low roof, a crate, another character and jumps.
fn laps(lab: &mut Lab, seconds: f32) {
    let body = lab.body;
    for tick in 0..(seconds * 60.0) as usize {
        let node = &mut lab.graph()[body];
        let steer = |movement: &mut SlopeMovement| {
            movement.set_move_direction(heading(tick as f32 * 1.5));
            movement.set_crouching(tick % 240 > 200);
            if tick % 120 == 20 {
                movement.jump();
            }
        };
        match node.try_get_script_mut() {
            Some(movement) => steer(movement),
            None => {
                let script = lab.script::<Counted>(body).script.as_mut().unwrap();
                steer(script.cast_mut().unwrap())
            }
        }
        lab.run_unchecked(1);
    }
}

#[test]
fn neither_script_allocates_in_a_tick() {
    for (made, counts_movement) in [Made::Boxes, Made::Mesh, Made::Terrain]
        .into_iter()
        .flat_map(|m| [(m, true), (m, false)])
    {
        let mut lab = Lab::new(Setting {
            made,
            ..Default::default()
        });
        lab.ground(&stairs(0.18, 0.28, 4));
        lab.block(v(4.0, 0.0, -9.0), v(5.0, 3.0, 9.0));
        lab.block(v(1.0, 2.2, -9.0), v(4.0, 3.0, 0.0));
        lab.add_body(
            RigidBodyType::Dynamic,
            ColliderShape::cuboid(0.4, 0.4, 0.4),
            v(2.5, 0.4, -2.0),
            10.0,
        );
        lab.spawn(v(0.3, 0.0, 1.0));
        let body = lab.spawn(Vec3::zeros());
        lab.wear("mannequin.glb", 1.0);
        lab.play_clip("run");
        let counted = if counts_movement {
            lab.graph()[body].remove_all_scripts();
            Counted::around(SlopeMovement::default())
        } else {
            Counted::around(DynamicCapsule::default())
        };
        lab.graph()[body].add_script(counted);
        let block = engine_block(&mut lab);
        laps(&mut lab, 12.0);
        let counted = lab.script::<Counted>(body);
        assert!(counted.count > 0, "the first ticks do allocate");
        (counted.count, counted.bytes) = (0, 0);
        laps(&mut lab, 12.0);
        let counted = lab.script::<Counted>(body);
        assert_eq!(
            counted.bytes,
            counted.count * block,
            "{made:?}, movement: {counts_movement}, {} times",
            counted.count
        );
    }
}

#[test]
fn foot_placement_allocates_only_the_engine_s_queues() {
    for made in [Made::Boxes, Made::Mesh, Made::Terrain] {
        // Switched off, it only sends itself the message that it is updated by.
        let [(count, bytes, block), (idle_count, idle_bytes, _)] = [true, false].map(|is_on| {
            let mut lab = Lab::new(Setting {
                made,
                ..Default::default()
            });
            lab.ground(&stairs(0.18, 0.28, 4));
            let body = OWN.enter(&mut lab, Vec3::zeros(), "run");
            let mut feet = FootPlacement::default();
            *feet.enabled = is_on;
            lab.graph()[body].add_script(Counted::around(feet));
            let block = engine_block(&mut lab);
            laps(&mut lab, 12.0);
            let counted = lab.script::<Counted>(body);
            (counted.count, counted.bytes) = (0, 0);
            laps(&mut lab, 12.0);
            let counted = lab.script::<Counted>(body);
            (counted.count, counted.bytes, block)
        });
        // The engine's queues take a new block for every 31 entries.
        assert!(idle_count <= 12 * 60 / 31 + 1, "{idle_count}");
        assert!(count > idle_count, "it moves bones, which the engine notes");
        assert_eq!(bytes - idle_bytes, (count - idle_count) * block, "{made:?}");
    }
}

#[test]
fn nor_do_the_moves() {
    let mut lab = Lab::default();
    lab.floor();
    lab.block(v(-20.0, 0.0, 2.0), v(20.0, 2.9, 20.0));
    let body = lab.spawn(Vec3::zeros());
    lab.add_moves();
    lab.run(0.1);
    // By now movement has the moves, and keeps them when it is wrapped.
    let counted = Counted::around(lab.movement().clone());
    *lab.graph()[body].script_mut(0).unwrap() = Script::new(counted);
    let lap = |lab: &mut Lab| {
        for tick in 0..180 {
            let script = lab.script::<Counted>(body).script.as_mut().unwrap();
            let movement: &mut SlopeMovement = script.cast_mut().unwrap();
            movement.set_move_direction(Vec3::z());
            match tick {
                0 => movement.teleport(Vec3::z() * 1.2),
                10 => movement.jump(),
                _ => {}
            }
            lab.run_unchecked(1);
        }
        expect("the height", lab.position().y, 2.8..);
        lab.script::<Counted>(body).count
    };
    let before = lap(&mut lab);
    // The engine's queues take a new block for every 31 entries.
    expect(
        "the allocations in a tick",
        (lap(&mut lab) - before) as f32 / 180.0,
        ..0.15,
    );
}

#[test]
fn nor_do_the_companions() {
    fn count<T: ScriptTrait + Clone>(node: fn(&Lab) -> Handle<Node>) -> f32 {
        let mut lab = Lab::with_player();
        let node = node(&lab);
        let counted = Counted::around(lab.script::<T>(node).clone());
        let mut scripts = lab.graph()[node].scripts_mut();
        *scripts.find(|script| script.cast::<T>().is_some()).unwrap() = Script::new(counted);
        drop(scripts);
        laps(&mut lab, 4.0);
        let before = lab.script::<Counted>(node).count;
        laps(&mut lab, 4.0);
        (lab.script::<Counted>(node).count - before) as f32 / 240.0
    }
    for (script, each_tick) in [
        ("the input", count::<PlayerInput>(|lab| lab.body)),
        ("the camera", count::<FollowCamera>(Lab::find::<Camera>)),
    ] {
        // The engine's queues of messages and of moved nodes take a new block for every 31 entries.
        expect(script, each_tick, ..0.15);
    }
}

#[test]
fn nor_does_the_camera_as_it_locks_on_shakes_and_shows_the_body() {
    for first_person in [false, true] {
        let mut lab = Lab::with_player();
        let (node, root) = (lab.find::<Camera>(), lab.graph().get_root());
        let mut camera = lab.script::<FollowCamera>(node).clone();
        (*camera.first_person, *camera.lag) = (first_person, 0.2);
        camera.lock_on(Some(lab.add_pivot(root, v(9.0, 1.0, 9.0))));
        camera.shake(2.0, 60.0);
        camera.kick_fov(10.0, 60.0);
        *lab.graph()[node].script_mut(0).unwrap() = Script::new(Counted::around(camera));
        let [before, after] = [(); 2].map(|()| {
            laps(&mut lab, 4.0);
            lab.script::<Counted>(node).count
        });
        expect("the camera", (after - before) as f32 / 240.0, ..0.15);
    }
}

fn count_animator(lab: &mut Lab) {
    let (body, counted) = (lab.body, Counted::around(lab.animator().clone()));
    let is_animator = |script: &&mut Script| script.cast::<CharacterAnimator>().is_some();
    *lab.graph()[body].scripts_mut().find(is_animator).unwrap() = Script::new(counted);
}

#[test]
fn nor_does_the_animator_as_it_strides_turns_and_leaps() {
    let mut lab = Lab::with_player();
    count_animator(&mut lab);
    let block = engine_block(&mut lab);
    let [before, after] = [(); 2].map(|()| {
        laps(&mut lab, 8.0);
        let counted = lab.script::<Counted>(lab.body);
        (counted.count, counted.bytes)
    });
    // All that is allocated is the engine's queue of moved nodes.
    assert_eq!(after.1 - before.1, (after.0 - before.0) * block);
}

#[test]
fn nor_does_looking_aiming_flinching_or_pushing() {
    let mut lab = Lab::with_player();
    let (body, shape) = (lab.body, ColliderShape::cuboid(0.8, 0.7, 0.8));
    lab.add_body(RigidBodyType::Dynamic, shape, v(0.0, 0.7, 1.5), 4000.0);
    count_animator(&mut lab);
    lab.walk(Vec3::z(), 1.0);
    let block = engine_block(&mut lab);
    let mut round = || {
        for aim in [Some(v(3.0, 9.0, 5.0)), None] {
            let script = lab.script::<Counted>(body).script.as_mut().unwrap();
            let animator: &mut CharacterAnimator = script.cast_mut().unwrap();
            animator.look_at(Some(v(-3.0, 1.0, 1.0)));
            animator.aim_at(aim);
            animator.flinch(Vec3::x());
            lab.run(1.0);
        }
        let counted = lab.script::<Counted>(body);
        (counted.count, counted.bytes)
    };
    let (before, after) = (round(), round());
    // All that is allocated is the engine's queue of moved nodes.
    assert_eq!(after.1 - before.1, (after.0 - before.0) * block);
}

fn bytes_for_both_scripts(file: &str) -> f32 {
    const COPIES: i64 = 20;
    let mut lab = Lab::new(Setting {
        made: Made::Mesh,
        ..Default::default()
    });
    lab.floor();
    let bodies = (0..=COPIES).map(|index| {
        let body = lab.spawn(v(index as f32 - 10.0, 0.0, 0.0));
        lab.graph()[body].remove_all_scripts();
        lab.wear(file, 1.0);
        body
    });
    let bodies: Vec<_> = bodies.collect();
    let mut attach = |bodies: &[Handle<Node>]| {
        let made = measure(|| {
            for body in bodies {
                let mut movement = SlopeMovement::default();
                movement.set_move_direction(Vec3::z());
                lab.graph()[*body].add_script(movement);
                lab.graph()[*body].add_script(DynamicCapsule::default());
            }
            lab.run_unchecked(30);
        });
        made.bytes_current
    };
    // The first pays for what they all share.
    attach(&bodies[..1]);
    let each = attach(&bodies[1..]) / COPIES;
    println!("{file}: {each} bytes for each character");
    each as f32
}

#[test]
fn both_scripts_take_under_16_kb_for_each_copy_of_a_model() {
    expect(
        "the bytes",
        bytes_for_both_scripts("mannequin.glb"),
        1000.0..16_000.0,
    );
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn both_scripts_take_under_16_kb_for_a_rig_of_53_bones() {
    expect(
        "the bytes",
        bytes_for_both_scripts(MANNEQUIN),
        1000.0..16_000.0,
    );
}

#[test]
fn a_model_s_vertices_are_scanned_once() {
    let mut lab = Lab::default();
    let mut scan = || {
        let body = lab.spawn(Vec3::zeros());
        lab.wear("mannequin.glb", 1.0);
        let made = measure(|| {
            assert!(FitPreview::default()
                .fit(&Default::default(), lab.graph(), body)
                .is_some())
        });
        lab.graph().remove_node(body);
        made.bytes_total as f32
    };
    let (first, second) = (scan(), scan());
    expect(
        "what the second copy allocates, over the first",
        second / first,
        ..0.2,
    );
}

#[test]
fn memory_stays_flat_over_an_hour_of_spawning_and_despawning() {
    let mut lab = Lab::new(Setting {
        made: Made::Mesh,
        hertz: 5.0,
        ..Default::default()
    });
    lab.ground(&stairs(0.18, 0.28, 4));
    let (prefab, mut alive, mut spawned) = (lab.load("npc.rgs"), Vec::new(), 0);
    let mut play = |minutes: usize| {
        for _ in 0..minutes * 6 {
            let body = prefab.instantiate(&mut lab.engine.scenes[lab.scene]);
            spawned += 1;
            lab.pose(body, v(0.0, 0.5, -1.0));
            lab.script::<SlopeMovement>(body)
                .set_move_direction(heading(spawned as f32 * 40.0) * 0.2);
            lab.script::<SlopeMovement>(body).jump();
            alive.push(body);
            if alive.len() > 2 {
                lab.graph().remove_node(alive.remove(0));
            }
            lab.run_unchecked(50);
        }
    };
    play(6);
    // 360 characters come and go, so this is under 50 bytes for each.
    expect(
        "the growth in bytes",
        measure(|| play(60)).bytes_current as f32,
        ..16_000.0,
    );
}
