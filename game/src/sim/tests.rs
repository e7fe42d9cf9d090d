//! The simulation needs no engine: here its world is a list of boxes.

use super::*;
use crate::geometry::{Capsule, Piece, Vec3};
use parry3d::bounding_volume::Aabb;

/// Each box's centre and half extents, and the world's origin.
struct Boxes<'a>(&'a [(Vec3, Vec3)], Vec3);

impl Source for Boxes<'_> {
    fn around(&self, _: &Aabb, visit: &mut dyn FnMut(&[Solid], &mut dyn BakedPieces)) {
        let solids = self.0.iter().zip(0..).map(|((centre, half), index)| Solid {
            collider: Id::new(index, 1),
            body: Id::new(index, 1),
            kind: BodyKind::Level,
            groups: 1,
            rules: Rules::default(),
            pose: (centre - self.1).into(),
            piece: Some(Piece::Box(*half)),
            moved: Vec3::zeros(),
            coming: Vec3::zeros(),
            is_sudden: false,
            is_foreseen: false,
        });
        visit(&solids.collect::<Vec<_>>(), &mut ());
    }

    fn gravity(&self, _: Vec3) -> Vec3 {
        Vec3::y() * -9.81
    }
}

#[test]
fn a_character_climbs_a_step_and_stops_at_a_wall_with_no_scene() {
    let boxes = [
        (Vec3::new(0.0, -1.0, 0.0), Vec3::new(9.0, 1.0, 9.0)),
        (Vec3::new(0.0, 0.0, 3.0), Vec3::new(9.0, 0.25, 2.0)),
        (Vec3::new(0.0, 0.0, 4.0), Vec3::new(9.0, 3.0, 1.0)),
    ];
    let config = Config {
        move_speed: 4.0,
        acceleration: 35.0,
        max_slope_angle: 40.0,
        max_step_height: 0.3,
        ground_reach: 0.1,
        ground_groups: 1,
        ..Default::default()
    };
    let command = Command {
        direction: Vec3::z(),
        ..Default::default()
    };
    let mut state = State {
        foot_offset: Vec3::y() * 0.3,
        shape: Capsule::upright(1.8, 0.3, Vec3::y()),
        up: Vec3::y(),
        ..Default::default()
    };
    for _ in 0..120 {
        let source = Boxes(&boxes, state.foot());
        let world = World::new(&source, state.foot(), state.size());
        simulate(
            &config,
            &Modes::default(),
            &command,
            world,
            &mut state,
            &mut Default::default(),
            1.0 / 60.0,
        );
    }
    assert!(
        (state.position - Vec3::new(0.0, 0.26, 2.69)).norm() < 0.001,
        "{:?}",
        state.position
    );
}
