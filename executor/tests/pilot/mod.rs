//! Plays the course as a person would: it turns the view, presses keys and does nothing else.

use executor::{player, tags};
use fyrox::{
    core::algebra::{Vector2, Vector3},
    graph::SceneGraph,
    gui::message::KeyCode::{self, KeyA, KeyC, KeyD, KeyS, KeyW, ShiftLeft, Space},
    scene::{graph::Graph, node::Node},
};
use surefoot::{FollowCamera, Knockdown, PlayerInput};

/// Metres along the route at which the pilot aims.
const LOOK_AHEAD: f32 = 2.0;
/// The share of the way to its next heading that the view turns in a tick.
const TURN_SHARE: f32 = 0.09;
/// Metres from an enemy at which the pilot attacks.
const ATTACK_RANGE: f32 = 2.6;

/// A straight run to a place.
pub struct Leg {
    /// X and Z.
    to: [f32; 2],
    /// Held on the way, besides those that steer.
    keys: &'static [KeyCode],
    /// Degrees by which the view looks to the left of the way.
    view: f32,
    /// The pilot stands until this is true.
    is_ready: fn(&Graph) -> bool,
}

const fn leg(x: f32, z: f32, view: f32, keys: &'static [KeyCode]) -> Leg {
    Leg {
        to: [x, z],
        keys,
        view,
        is_ready: |_| true,
    }
}

pub fn lift_height(graph: &Graph) -> f32 {
    let is_lift = |node: &&Node| node.name() == "Lift" && node.is_rigid_body();
    graph
        .linear_iter()
        .find(is_lift)
        .unwrap()
        .global_position()
        .y
}

const ROUTE: &[Leg] = &[
    leg(0.0, 13.0, 0.0, &[]),
    leg(0.0, 18.0, 45.0, &[]),
    leg(0.0, 24.4, 45.0, &[KeyC]), // The tunnel.
    leg(0.0, 29.5, 0.0, &[]),
    leg(-3.0, 30.0, 0.0, &[]),
    leg(-7.0, 30.0, 45.0, &[]),
    leg(-10.0, 30.0, 45.0, &[Space]), // The vault.
    leg(-16.0, 30.0, 45.0, &[ShiftLeft]),
    leg(-19.5, 30.0, 45.0, &[ShiftLeft, KeyC]), // The slide.
    leg(-24.1, 30.0, 45.0, &[]),
    leg(-26.0, 30.0, 45.0, &[Space]), // The mantle.
    leg(-29.1, 30.0, 45.0, &[]),
    leg(-31.0, 30.0, 45.0, &[Space]), // The hang.
    leg(-37.7, 30.0, 0.0, &[]),       // The ladder.
    leg(-38.0, 36.6, 0.0, &[]),
    leg(-38.0, 40.0, 0.0, &[Space]), // The gaps.
    leg(-38.0, 46.7, 0.0, &[ShiftLeft]),
    leg(-38.0, 52.0, 0.0, &[ShiftLeft, Space]),
    leg(-38.0, 66.5, 0.0, &[ShiftLeft]), // The belt.
    leg(-34.0, 67.0, 0.0, &[]),
    leg(9.0, 67.0, 0.0, &[]), // The ice, the turntable and the pool.
    leg(10.5, 67.0, 0.0, &[Space]),
    leg(13.5, 67.0, 0.0, &[]),
    Leg {
        is_ready: |graph| lift_height(graph) < 11.55,
        ..leg(16.0, 67.0, 0.0, &[])
    },
    Leg {
        is_ready: |graph| lift_height(graph) > 16.2,
        ..leg(28.7, 67.0, 0.0, &[])
    },
    leg(29.0, 62.5, 0.0, &[]),
    leg(29.0, 58.0, 0.0, &[Space]),
    leg(29.0, 30.0, -45.0, &[]), // The zip line.
    leg(29.0, 7.5, 0.0, &[]),
    Leg {
        is_ready: |graph| standing_enemies(graph).count() < 2,
        ..leg(29.0, 3.0, 45.0, &[])
    },
    leg(29.0, -5.5, 0.0, &[]),
    leg(29.0, -8.0, 0.0, &[Space]),
    leg(29.0, -11.1, 0.0, &[]),
    leg(29.0, -13.0, 0.0, &[Space]),
    leg(29.0, -21.0, 0.0, &[ShiftLeft]),
];

fn standing_enemies(graph: &Graph) -> impl Iterator<Item = &Node> {
    let is_standing = |node: &&Node| !node.try_get_script().is_some_and(Knockdown::is_down);
    graph
        .linear_iter()
        .filter(|node| node.tag() == tags::ENEMY)
        .filter(is_standing)
}

#[derive(Default, Debug, Clone)]
pub struct Pilot {
    leg: usize,
    has_set_off: bool,
    ticks: u32,
}

impl Pilot {
    pub fn is_done(&self) -> bool {
        self.leg == ROUTE.len()
    }

    /// Call once a tick. Returns whether to press the attack key, which the game's plugin reads.
    pub fn drive(&mut self, graph: &mut Graph) -> bool {
        let body = player(graph).unwrap();
        let position = graph[body].global_position();
        let mut keys = Vec::new();
        if let Some(leg) = ROUTE.get(self.leg) {
            self.has_set_off |= (leg.is_ready)(graph);
            let from = Vector2::from(
                self.leg
                    .checked_sub(1)
                    .map_or([0.0; 2], |last| ROUTE[last].to),
            );
            let span = Vector2::from(leg.to) - from;
            let covered = (position.xz() - from).dot(&span.normalize());
            let aim = from + span.normalize() * (covered + LOOK_AHEAD) - position.xz();
            let steering = steer(graph, aim.x.atan2(aim.y).to_degrees(), leg.view);
            if self.has_set_off {
                keys = [steering, leg.keys].concat();
            }
            // A jump that has come to nothing is tried again.
            self.ticks += 1;
            keys.retain(|key| *key != Space || !self.ticks.is_multiple_of(120));
            if covered >= span.norm() {
                *self = Self {
                    leg: self.leg + 1,
                    ..Self::default()
                };
            }
        }
        let input = graph[body].try_get_script_mut::<PlayerInput>().unwrap();
        for key in [KeyW, KeyA, KeyS, KeyD, Space, ShiftLeft, KeyC] {
            input.set_key(key, keys.contains(&key));
        }
        let is_near = |place: Vector3<f32>| (place - position).norm() < ATTACK_RANGE;
        standing_enemies(graph).any(|enemy| is_near(enemy.global_position()))
    }
}

/// Turns the view as the mouse would, and returns the keys that go nearest to `heading`, in degrees.
fn steer(graph: &mut Graph, heading: f32, view: f32) -> &'static [KeyCode] {
    const LEFTWARDS: [&[KeyCode]; 8] = [
        &[KeyW],
        &[KeyW, KeyA],
        &[KeyA],
        &[KeyA, KeyS],
        &[KeyS],
        &[KeyS, KeyD],
        &[KeyD],
        &[KeyD, KeyW],
    ];
    let mut nodes = graph.linear_iter_mut();
    let camera = nodes
        .find_map(|node| node.try_get_script_mut::<FollowCamera>())
        .unwrap();
    let turn = (heading + view - camera.yaw() + 180.0).rem_euclid(360.0) - 180.0;
    camera.orbit(-turn * TURN_SHARE, 0.0);
    let eighths = ((heading - camera.yaw()) / 45.0).round() as i32;
    LEFTWARDS[eighths.rem_euclid(8) as usize]
}
