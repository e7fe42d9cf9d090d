//! The shipped NPCs chase a player, beside their bare bodies and state machines with no script.

use crate::{
    chase::{case, Chase, REPEATS, TICKS},
    lab::*,
    scenes::DT,
};
use fyrox::{
    core::reflect::GetField, generic_animation::machine::parameter::ParameterDefinition,
    scene::animation::absm::AnimationBlendingStateMachine,
};

pub const NAME: &str = "npcs/200";

/// The prefab, with every script that it lacks to chase, climb and fall.
fn complete(lab: &mut Lab, feet: Vec3) -> Handle<Node> {
    let body = lab.instantiate("npc.rgs");
    lab.pose(body, feet);
    *lab.script::<SlopeMovement>(body).move_speed = SPEED;
    let node = &mut lab.graph()[body];
    if !node.has_script::<PathFollower>() {
        node.add_script(PathFollower::default());
    }
    if !node.has_script::<Traversal>() {
        node.add_script(Traversal::default());
    }
    if !node.has_script::<Knockdown>() {
        node.add_script(Knockdown::default());
    }
    body
}

fn bare(lab: &mut Lab, feet: Vec3) -> Handle<Node> {
    let body = lab.instantiate("npc.rgs");
    lab.pose(body, feet);
    lab.graph()[body].remove_all_scripts();
    lab.rigid_body(body).lock_rotations(true);
    lab.rigid_body(body).set_can_sleep(false);
    body
}

fn machine(lab: &mut Lab, body: Handle<Node>) -> &mut AnimationBlendingStateMachine {
    let graph = lab.graph();
    let is_machine = &mut |node: &Node| node.cast::<AnimationBlendingStateMachine>().is_some();
    let node = graph.find_handle(body, is_machine);
    graph[node].cast_mut().expect("the prefab has a machine")
}

/// Sends each bare body where its twin has gone, playing what its twin's machine plays.
fn copy_play(from: &mut Chase, to: &mut Chase) {
    for (&body, &twin) in from.bodies.iter().zip(&to.bodies) {
        let way = (from.lab.place_of(body) - to.lab.place_of(twin)) / DT;
        let rigid_body = to.lab.rigid_body(twin);
        rigid_body.set_lin_vel(v(way.x, rigid_body.lin_vel().y, way.z));

        let parameters = machine(&mut from.lab, body).machine().parameters();
        let copy = machine(&mut to.lab, twin).machine_mut();
        parameters.get_field::<Vec<ParameterDefinition>>("parameters", &mut |all| {
            for parameter in all.expect("a machine lists its parameters") {
                copy.set_parameter(&parameter.name, parameter.value);
            }
        });
    }
}

pub fn report() {
    let case = case(200, 164, true);
    let (mut ours, mut theirs) = (vec![f64::MAX; TICKS], vec![f64::MAX; TICKS]);
    for _ in 0..REPEATS {
        let (mut chase, mut twin) = (Chase::new(case, complete), Chase::new(case, bare));
        for body in &chase.bodies {
            chase.lab.script::<PathFollower>(*body).follow(chase.target);
        }
        for tick in 0..TICKS {
            ours[tick] = ours[tick].min(chase.time_tick(tick));
            copy_play(&mut chase, &mut twin);
            theirs[tick] = theirs[tick].min(twin.time_tick(tick));
        }
    }
    let [ours, bare] = [ours, theirs].map(|times| times.iter().sum::<f64>() / TICKS as f64);
    let ratio = ours / bare;
    println!("{NAME} {ours:.2} ms / bare bodies {bare:.2} ms = {ratio:.2}   1.8 or less");
}
