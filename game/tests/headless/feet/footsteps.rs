//! Footsteps come from the feet themselves.

use crate::lab::*;
use fyrox::{
    core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    plugin::error::GameResult,
    script::{ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
};

/// The footsteps of some seconds, each checked against the skin and the ground.
fn steps(actor: &Actor, lab: &mut Lab, course: Course, seconds: f32) -> Vec<Footstep> {
    let mut all = Vec::new();
    for _ in 0..(seconds * 60.0) as usize {
        lab.run_unchecked(1);
        for step in lab.feet().footsteps().to_vec() {
            assert_eq!(step.character, lab.body);
            assert!(lab.node(step.collider.to_base()).is_collider());
            let skin = actor.soles(lab).concat();
            let gap = skin
                .iter()
                .map(|point| (point - step.point).norm())
                .fold(f32::MAX, f32::min);
            expect(
                &format!("the way from {step:?} to a foot of {}", actor.file),
                gap,
                ..0.15,
            );
            // On stairs, the point may be on either side of an edge.
            let heights = [-0.02, 0.0, 0.02]
                .map(|off| (course.height(step.point.z + off) - step.point.y).abs());
            expect(
                &format!("the height of {step:?} over the ground"),
                heights.into_iter().fold(f32::MAX, f32::min),
                ..0.02,
            );
            all.push(step);
        }
    }
    all
}

/// Four loops of each gait, in each of which every foot comes down once.
fn steps_once_in_each_stride(actor: &Actor, courses: &[Course]) {
    for (gait, course) in actor
        .gaits
        .iter()
        .flat_map(|gait| courses.iter().map(move |course| (gait, *course)))
    {
        let mut lab = Take::new(actor, *gait, 0.0).start(course, true);
        let (_, length) = lab
            .clips()
            .into_iter()
            .find(|(name, _)| name.split('|').next_back() == Some(gait.0))
            .unwrap();
        let steps = steps(actor, &mut lab, course, 4.0 * length);
        for leg in lab.feet().found_legs() {
            let count = steps.iter().filter(|step| step.foot == leg.foot).count();
            expect(
                &format!("the steps of {} in {} on {course:?}", actor.file, gait.0),
                count as f32,
                3.0..=5.0,
            );
        }
    }
}

#[test]
fn each_foot_steps_once_in_each_stride_where_it_touches() {
    steps_once_in_each_stride(&OWN, &[Course::Level, Course::Slope(30.0), Course::Stairs]);
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn so_do_other_rigs() {
    for actor in [
        REALISTIC, KNIGHT, ROBOT, MANNEQUINY, CYBERPUNK, FOX, HUSKY, HORSE, SPIDER,
    ] {
        steps_once_in_each_stride(&actor, &[Course::Level]);
    }
}

#[test]
fn standing_and_flying_are_silent_and_a_landing_is_heard() {
    let mut lab = Lab::default();
    lab.floor();
    lab.add_npc(Vec3::zeros());
    assert_eq!(steps(&OWN, &mut lab, Course::Level, 3.0), []);
    lab.movement().jump();
    assert_eq!(steps(&OWN, &mut lab, Course::Level, 0.6), []);
    assert_eq!(steps(&OWN, &mut lab, Course::Level, 2.0).len(), 2);
}

#[test]
fn each_foot_names_the_collider_that_is_under_it() {
    let mut lab = Lab::default();
    let shape = ColliderShape::cuboid(2.0, 0.5, 20.0);
    let sides = [2.0, -2.0]
        .map(|x| lab.add_body(RigidBodyType::Static, shape.clone(), v(x, -0.5, 0.0), 1.0));
    lab.add_npc(Vec3::zeros());
    lab.steer(Vec3::z());
    let steps = steps(&OWN, &mut lab, Course::Level, 3.0);
    expect("the steps", steps.len() as f32, 6.0..);
    for step in steps {
        let side = sides[usize::from(step.foot == lab.bone("foot_r"))];
        assert_eq!(step.collider.to_base(), lab.collider_of(side));
    }
}

#[derive(Visit, Reflect, Debug, Clone, Default, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "5b0f6c1e-93a7-4d28-b6e4-71c8a2d90f35")]
struct Listener {
    heard: u32,
}

impl ScriptTrait for Listener {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<Footstep>(ctx.handle);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        _: &mut ScriptMessageContext,
    ) -> GameResult {
        self.heard += u32::from(message.downcast_ref::<Footstep>().is_some());
        Ok(())
    }
}

#[test]
fn they_are_messages_too_from_a_character_that_sends_messages() {
    for sends in [true, false] {
        let mut lab = Take::new(&OWN, OWN.gaits[1], 0.0).start(Course::Level, true);
        let listener = PivotBuilder::new(BaseBuilder::new().with_script(Listener::default()));
        let listener = listener.build(lab.graph()).to_base();
        lab.movement().set_sends_messages(sends);
        let count = steps(&OWN, &mut lab, Course::Level, 2.0).len() as u32;
        assert!(count > 0);
        assert_eq!(
            lab.script::<Listener>(listener).heard,
            count * u32::from(sends)
        );
    }
}
