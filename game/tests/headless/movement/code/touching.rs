//! What game code is told of the things that the character touches.

use crate::lab::*;
use fyrox::{
    core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    plugin::error::GameResult,
    script::{ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
};
use ContactKind::{Character, Floor, Prop, Roof, Wall};

fn kinds(lab: &mut Lab) -> Vec<ContactKind> {
    lab.movement().contacts().iter().map(|c| c.kind).collect()
}

fn first(lab: &mut Lab, kind: ContactKind) -> Option<Contact> {
    lab.movement()
        .contacts()
        .iter()
        .find(|c| c.kind == kind)
        .copied()
}

#[test]
fn the_floor_each_wall_and_the_roof_are_listed_with_their_points_and_normals() {
    sweep(Made::SOLID, |setting| {
        let mut lab = Lab::new(setting);
        lab.blocks(&[
            Block::between(v(-5.0, -1.0, -5.0), v(5.0, 0.0, 5.0)),
            Block::between(v(-5.0, 0.0, 2.0), v(5.0, 3.0, 3.0)),
            Block::between(v(2.0, 0.0, -5.0), v(3.0, 3.0, 5.0)),
            Block::between(v(-5.0, 2.3, -5.0), v(5.0, 3.0, 5.0)),
        ]);
        lab.stand_at(Vec3::zeros());
        assert_eq!(kinds(&mut lab), [Floor]);
        let floor = first(&mut lab, Floor).unwrap();
        expect(
            "the floor's point",
            (floor.point - setting.origin).norm(),
            ..0.002,
        );
        expect("its normal", floor.normal.y, 0.9999..);
        assert_eq!(floor.collider, lab.movement().ground().unwrap().collider);

        lab.walk(heading(45.0), 1.5);
        assert_eq!(kinds(&mut lab), [Floor, Wall, Wall]);
        lab.stop(0.5);
        assert_eq!(kinds(&mut lab), [Floor, Wall, Wall], "with no push");
        for wall in &lab.movement().contacts().to_vec()[1..] {
            expect_near(
                "the wall's plane",
                (wall.point - setting.origin).dot(&wall.normal),
                -2.0,
                0.002,
            );
            expect("its normal", -wall.normal.min(), 0.9999..);
        }

        lab.walk(heading(225.0), 0.3);
        lab.stop(0.3);
        lab.movement().jump();
        let (mut seen, mut roof) = (Vec::new(), None);
        lab.run_with(1.0, |lab, _| {
            seen.push(kinds(lab));
            roof = roof.or(first(lab, Roof));
        });
        seen.dedup();
        assert_eq!(seen, [&[Floor][..], &[], &[Roof], &[], &[Floor]]);
        let roof = roof.unwrap();
        expect_near("the roof", (roof.point - setting.origin).y, 2.3, 0.002);
        expect("its normal", roof.normal.y, ..-0.9999);
    });
}

#[test]
fn props_are_listed_whether_pushed_or_thrown_at_it() {
    for is_thrown in [false, true] {
        let mut lab = Lab::on_floor(Setting::default());
        let shape = ColliderShape::cuboid(0.5, 0.5, 0.5);
        let prop = lab.add_body(RigidBodyType::Dynamic, shape, v(0.0, 0.5, 1.5), 10.0);
        match is_thrown {
            true => _ = lab.rigid_body(prop).set_lin_vel(Vec3::z() * -5.0),
            false => lab.movement().set_move_direction(Vec3::z()),
        }
        let mut ticks = 0..60;
        let contact = ticks.find_map(|_| {
            lab.run_unchecked(1);
            first(&mut lab, Prop)
        });
        assert_eq!(contact.unwrap().collider.to_base(), lab.collider_of(prop));
        expect("the normal", contact.unwrap().normal.z, ..-0.99);
    }
}

#[test]
fn two_characters_list_each_other() {
    let mut lab = Lab::on_floor(Setting::default());
    let idle = lab.body;
    let walker = lab.stand_at(v(0.0, 0.0, -2.0));
    lab.walk(Vec3::z(), 1.0);
    for (body, other) in [(walker, idle), (idle, walker)] {
        let contacts = lab.script::<SlopeMovement>(body).contacts().to_vec();
        assert_eq!((contacts.len(), contacts[1].kind), (2, Character));
        assert_eq!(contacts[1].collider.to_base(), lab.collider_of(other));
    }
}

#[test]
fn a_sensor_notices_the_character_and_does_not_stop_it() {
    let mut lab = Lab::on_floor(Setting::default());
    let shape = ColliderShape::cuboid(1.0, 1.0, 0.5);
    let zone = lab.add_body(RigidBodyType::Static, shape, v(0.0, 1.0, 3.0), 1.0);
    let (sensor, capsule) = (lab.collider_of(zone), lab.capsule);
    lab.collider(sensor).set_is_sensor(true);
    lab.movement().set_move_direction(Vec3::z());
    let mut noticed_at = Vec::new();
    lab.run_with(2.0, |lab, _| {
        assert_eq!(kinds(lab), [Floor]);
        let (z, graph) = (lab.position().z, &*lab.graph());
        let mut inside = graph[sensor]
            .as_collider()
            .active_intersects(&graph.physics);
        noticed_at.extend(inside.any(|other| other.to_base() == capsule).then_some(z));
    });
    expect_near("the entry", noticed_at[0], 2.2, 0.15);
    expect_near("the exit", *noticed_at.last().unwrap(), 3.8, 0.15);
}

#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "c1a4d0b7-6e29-4f53-8b7a-0f95e3d2c648")]
struct Listener {
    #[visit(skip)]
    #[reflect(hidden)]
    events: Vec<MovementMessage>,
    #[visit(skip)]
    #[reflect(hidden)]
    contacts: Vec<ContactMessage>,
}

impl ScriptTrait for Listener {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher
            .subscribe_to::<MovementMessage>(ctx.handle);
        ctx.message_dispatcher
            .subscribe_to::<ContactMessage>(ctx.handle);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        _: &mut ScriptMessageContext,
    ) -> GameResult {
        self.events
            .extend(message.downcast_ref::<MovementMessage>());
        self.contacts
            .extend(message.downcast_ref::<ContactMessage>());
        Ok(())
    }
}

#[test]
fn events_and_new_contacts_come_as_messages_once_each_when_asked_for() {
    let mut lab = Lab::on_floor(Setting::default());
    lab.block(v(-5.0, 0.0, 2.0), v(5.0, 3.0, 3.0));
    lab.movement().set_sends_messages(true);
    lab.jump(1.5);
    assert_eq!(
        warnings_about("MovementMessage"),
        [""; 0],
        "with nobody listening"
    );

    let (root, body) = (lab.graph().get_root(), lab.body);
    let elsewhere = lab.add_pivot(root, Vec3::zeros());
    for node in [elsewhere, body] {
        lab.graph()[node].add_script(Listener::default());
    }
    let events = lab.jump(1.5).events();
    lab.walk(Vec3::z(), 2.0);
    lab.movement().set_sends_messages(false);
    lab.jump(1.5);
    for node in [elsewhere, body] {
        let heard = lab.script::<Listener>(node);
        assert!(heard.events.iter().all(|message| message.character == body));
        assert_eq!(Vec::from_iter(heard.events.iter().map(|m| m.event)), events);
        assert_eq!(
            Vec::from_iter(heard.contacts.iter().map(|m| m.contact.kind)),
            [Floor, Wall]
        );
    }
    assert_eq!(events.len(), 3);
}
