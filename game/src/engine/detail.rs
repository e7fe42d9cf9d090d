//! Level of detail: in a crowd, a character that looks small has its pose read less often.

use super::{find, nodes, SceneState};
use crate::geometry::Vec3;
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{
        camera::{Camera, Projection},
        graph::Graph,
        node::Node,
    },
};

/// How often one script reads a pose.
#[derive(Clone, Copy)]
pub struct Detail {
    /// The share of a view's height under which a character counts as small.
    pub small: f32,
    /// Seconds that may pass between two readings of a small one, and of one that looks half that size.
    pub intervals: [f32; 2],
}

/// The scene's cameras.
#[derive(Default)]
pub struct Viewers {
    cameras: Vec<Handle<Node>>,
    /// For each that is on: its place, and the metres that its view spans from bottom to top, at the
    /// camera and for each metre further.
    views: Vec<(Vec3, f32, f32)>,
}

impl Viewers {
    pub fn add(&mut self, handle: Handle<Node>, node: &Node) {
        self.cameras.extend(node.cast::<Camera>().map(|_| handle));
    }

    /// Call as a tick begins.
    pub fn refresh(&mut self, graph: &Graph) {
        self.views.clear();
        self.cameras.retain(|handle| {
            let node = graph.try_get_node(*handle).ok();
            self.views
                .extend(node.and_then(find::enabled_camera).map(|camera| {
                    let place = nodes::world_position(graph, *handle);
                    match camera.projection() {
                        Projection::Perspective(lens) => (place, 0.0, 2.0 * (lens.fov / 2.0).tan()),
                        Projection::Orthographic(lens) => (place, 2.0 * lens.vertical_size, 0.0),
                    }
                }));
            node.is_some()
        });
    }

    /// Seconds that may pass between readings of a character that is `size` metres long.
    fn interval(&self, place: Vec3, size: f32, detail: Detail) -> f32 {
        let spans = self.views.iter();
        let spans = spans.map(|(camera, near, spread)| near + spread * (place - camera).norm());
        match spans.fold(f32::INFINITY, f32::min) * detail.small / size {
            2.0.. => detail.intervals[1],
            1.0.. => detail.intervals[0],
            _ => 0.0,
        }
    }
}

/// Decides in which ticks one script reads one character's pose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Throttle {
    /// Seconds since it last did.
    waited: f32,
}

impl Throttle {
    /// Whether this tick of `dt` seconds may be left out, for a character that is `size` metres long.
    pub fn skips(
        &mut self,
        graph: &Graph,
        scene: &SceneState,
        body: Handle<Node>,
        (size, detail): (f32, Detail),
        dt: f32,
    ) -> bool {
        /// Lets two ticks of 1/60 s fit in 1/30 s whatever the rounding.
        const SLACK: f32 = 1.05;
        if !scene.is_crowded() || dt <= 0.0 {
            return false;
        }
        let interval = SLACK
            * scene
                .viewers
                .interval(graph[body].global_position(), size, detail);
        // Scattered, so that each tick has its share of the crowd. Copies of a prefab are evenly spaced.
        let phase = body.index().wrapping_mul(0x9E37_79B9) >> 16;
        let is_its_turn = (scene.tick + u64::from(phase)).is_multiple_of((interval / dt) as u64);
        let skips = !is_its_turn && self.waited + 2.0 * dt <= interval;
        self.waited += dt * f32::from(skips);
        skips
    }

    /// The seconds that a reading in this tick of `dt` stands for.
    pub fn take_time(&mut self, dt: f32) -> f32 {
        std::mem::take(&mut self.waited) + dt
    }
}
