//! A path follower goes on to its goal.

use super::*;
use fyrox::{
    core::math::TriangleDefinition, scene::navmesh::NavigationalMeshBuilder,
    utils::navmesh::Navmesh,
};

/// An NPC on its way round the inner corner of an L.
fn traveller() -> Lab {
    let mut lab = Lab::default();
    lab.floor();
    let corners = [(-1, -1), (1, -1), (1, 4), (8, 4), (8, 6), (-1, 6)];
    let vertices = corners.map(|(x, z)| v(x as f32, 0.0, z as f32));
    let triangles = [[0, 2, 1], [0, 5, 2], [2, 5, 4], [2, 4, 3]].map(TriangleDefinition);
    let navmesh = Navmesh::new(triangles.into(), vertices.into());
    let builder = NavigationalMeshBuilder::new(BaseBuilder::new());
    builder.with_navmesh(navmesh).build(lab.graph());
    let body = lab.stand_at(Vec3::zeros());
    let mut follower = PathFollower::default();
    follower.go_to(v(7.0, 0.0, 5.0));
    lab.graph()[body].add_script(follower);
    lab.run_engine(1);
    lab
}

#[test]
fn a_journey_goes_on_and_an_arrival_stays_one() {
    let mut lab = traveller();
    assert_resumes(traveller(), 220, 13, |_, _| {});
    lab.run(5.0);
    lab.walk(-Vec3::x(), 0.5);
    lab.stop(0.5);
    for way in WAYS {
        let mut copy = resumed(&mut lab, way);
        let status = copy.script::<PathFollower>(copy.body).status();
        assert_eq!(status, PathStatus::Arrived);
        copy.run_engine(60);
        expect(
            "the way back",
            (copy.position() - lab.position()).norm(),
            ..SAME,
        );
    }
}

#[test]
fn a_shift_of_the_origin_takes_the_navmesh_and_the_journey_along() {
    assert_a_shift_changes_nothing(traveller, 260, |_, _| {});
}

#[test]
fn a_shift_keeps_the_destination_however_near_it_comes_to_an_order_or_a_save() {
    const BY: Vec3 = Vec3::new(100.0, 20.0, 0.0);
    const NEW_GOAL: Vec3 = Vec3::new(7.0, 0.0, 4.95);
    let cases: [fn(&mut Lab); 4] = [
        |lab| {
            let body = lab.body;
            lab.later(move |graph| {
                let follower = graph[body].try_get_script_mut::<PathFollower>();
                follower.unwrap().go_to(NEW_GOAL);
            });
            lab.run_engine(1);
            lab.shift_origin(Shift::RootNodes, BY);
        },
        |lab| {
            lab.shift_origin(Shift::RootNodes, BY);
            *lab = lab.reloaded();
        },
        |lab| {
            *lab = lab.reloaded();
            lab.shift_origin(Shift::RootNodes, BY);
        },
        |lab| {
            let body = lab.body;
            lab.stand_at(v(-5.0, 0.0, 0.0));
            lab.body = body;
            lab.graph()[body].set_enabled(false);
            lab.run_engine(3);
            lab.shift_origin(Shift::RootNodes, BY);
            lab.run_engine(3);
            *lab = lab.reloaded();
            lab.run_engine(3);
            lab.graph()[body].set_enabled(true);
        },
    ];
    for (index, case) in cases.into_iter().enumerate() {
        let mut lab = traveller();
        lab.run_engine(20);
        case(&mut lab);
        lab.run_engine(400);
        let left = (lab.position() - BY - NEW_GOAL).norm();
        expect(&format!("the way left in case {index}"), left, ..0.3);
    }
}
