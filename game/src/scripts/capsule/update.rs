//! One update: measure the pose, find the room for it, and write the shape.

use super::{
    fit::Fit,
    fitter::{Fitter, Posture},
    mass,
    room::{self, Growth, Room},
    skeleton::Skeleton,
    tree::Search,
    DynamicCapsule, NAME,
};
use crate::{
    engine::{
        self, nodes, Nearby, Reported, Reporter, SceneState, Surroundings, BLIND_TICKS, CONTACT_GAP,
    },
    geometry::{Capsule, Vec3},
    scripts::checks,
    SlopeMovement,
};
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, rigidbody::RigidBody},
};

/// A roof that refuses more than this share of the standing height is one to crouch under.
const STOOP: f32 = 0.08;
/// Metres per second at which a capsule that turns may push the body from a wall: what the ends of
/// a 1 m animal do in the quickest turn.
const PUSH_SPEED: f32 = 6.0;

/// What the script carries from one tick to the next.
#[derive(Debug, Clone, Default)]
pub struct Memory {
    pub skeleton: Skeleton,
    /// Updates so far, but for those in a pause.
    age: u8,
    /// With the model that it follows.
    fitter: Option<(Handle<Node>, Fitter)>,
    surroundings: Surroundings,
    /// The capsule that has been made weightless.
    weightless: Handle<Node>,
    pub blocked: bool,
    /// True from when a roof refuses the standing pose until there is room for it.
    pub is_stooped: bool,
    /// The body's position, the capsule's foot from there, and its shape, for drawing.
    pub fitted: Option<(Vec3, Vec3, Capsule)>,
}

pub struct Update<'a> {
    pub body: Handle<Node>,
    pub scene: &'a mut SceneState,
    pub settings: &'a DynamicCapsule,
    pub reported: &'a mut Reported,
    /// This script's place among the node's scripts.
    pub slot: usize,
    pub dt: f32,
}

/// What to measure under `body`, and the body's position in the world.
pub fn search<'a>(
    graph: &'a Graph,
    body: Handle<Node>,
    settings: &'a DynamicCapsule,
) -> (Search<'a>, Vec3) {
    let mut frame = nodes::world_matrix(graph, body);
    let position = frame.column(3).xyz();
    frame.set_column(3, &Matrix4::identity().column(3));
    let root = Some(*settings.skeleton_root).filter(|root| nodes::is_within(graph, *root, body));
    let search = Search {
        graph,
        body,
        settings,
        root: root.unwrap_or(body),
        frame,
        up: engine::up(graph),
    };
    (search, position)
}

impl Update<'_> {
    pub fn run(&mut self, graph: &mut Graph, memory: &mut Memory) -> Option<()> {
        let body = self.body;
        memory.age = memory.age.saturating_add(self.scene.has_stepped.into());
        let mut reporter = self.reported.on(NAME, &graph[body]);
        checks::report_once(graph, body, self.settings, &mut reporter);
        let capsule = checks::find_capsule(graph, body, *self.settings.collider, &mut reporter)?;
        let up = engine::up(graph);
        let (foot, shape) = Capsule::read(graph, capsule, up)?;
        let now = Fit::of(foot, shape, up);
        swap_surroundings(graph, body, memory);
        let growth = self.decide(graph, capsule, now, memory);
        swap_surroundings(graph, body, memory);
        let growth = growth?;

        if std::mem::replace(&mut memory.weightless, capsule) != capsule {
            mass::move_to_body(graph, body, capsule);
        }
        if growth.fit.differs_from(&now.aligned_with(&growth.fit)) {
            let (foot, shape) = growth.fit.shape(up);
            shape.write(graph, capsule, foot);
        }
        if growth.shift != Vec3::zeros() {
            nodes::shift_in_world(graph, body, growth.shift);
        }
        let (_, fitter) = memory.fitter.as_ref()?;
        let movement = graph[body].try_get_script_mut::<SlopeMovement>();
        if !movement
            .as_ref()
            .is_some_and(|movement| movement.is_active())
            && growth.fit.bottom < now.bottom
            && growth.shift != Vec3::zeros()
        {
            // This body touches the floor, and would sink back to where its old shape did.
            return engine::renew_collider(graph, capsule);
        }
        let movement = movement?;
        movement.note_fit(fitter.standing_height, growth.shift);
        memory.blocked |= movement.is_held_down();
        Some(())
    }

    fn decide(
        &mut self,
        graph: &Graph,
        capsule: Handle<Node>,
        now: Fit,
        memory: &mut Memory,
    ) -> Option<Growth> {
        let (search, position) = search(graph, self.body, self.settings);
        let (up, body) = (
            search.up,
            graph.try_get_of_type::<RigidBody>(self.body).ok()?,
        );
        let mut scripts = body.scripts().enumerate();
        let movement =
            scripts.find_map(|(slot, script)| Some((slot, script.cast::<SlopeMovement>()?)));
        let movement = movement.filter(|(_, movement)| movement.is_active());
        // Room is looked for where the body is about to be, if this tick's move is already decided.
        let decided = movement.filter(|(slot, _)| *slot < self.slot);
        let coming_move = decided.map_or(Vec3::zeros(), |(_, m)| m.coming_move());
        let origin = position + coming_move;
        let movement = movement.map(|(_, movement)| movement);
        let nearby = match decided {
            Some(_) => Nearby::resume(graph, self.scene, capsule, origin, &mut memory.surroundings),
            None => Nearby::new(graph, self.scene, capsule, origin, &mut memory.surroundings),
        };
        let solids = nearby.solids();
        let grounded = match movement {
            Some(movement) => movement.is_supported(),
            None => room::stands(&solids, &now, body.lin_vel(), up),
        };

        let measured = memory.skeleton.measure(&search, !grounded, self.dt);
        let mut reporter = self.reported.on(NAME, &graph[self.body]);
        check(&search, &memory.skeleton, &mut reporter);
        let bounds = measured
            .inspect_err(|fault| fault.report(&mut reporter))
            .ok()?;
        let rig = memory.skeleton.rig()?;
        memory.fitter.take_if(|(model, _)| *model != rig.model());
        let (_, fitter) = memory
            .fitter
            .get_or_insert_with(|| (rig.model(), Fitter::default()));
        let is_blind = memory.age <= BLIND_TICKS;
        let posture = Posture {
            grounded,
            crouching: memory.is_stooped || movement.is_some_and(SlopeMovement::is_crouching),
            bottom: now.bottom,
            size: rig.size,
            dt: if is_blind { 0.0 } else { self.dt },
        };
        let room = Room {
            solids,
            up,
            is_blind,
            grounded,
            is_dynamic: engine::is_dynamic(graph, self.body),
            max_lift: match fitter.is_settling() {
                true => f32::MAX,
                false => *self.settings.untuck_speed * self.dt,
            },
            max_push: PUSH_SPEED * self.dt,
            start: -coming_move,
        };
        let wanted = fitter.next(self.settings, bounds, posture);
        let growth = room.grow(&now.aligned_with(&wanted), &wanted);

        let (fit, standing) = (&growth.fit, fitter.standing_height);
        memory.is_stooped = if memory.is_stooped {
            let missing = bounds.floor + standing - fit.top;
            room.free(fit, up, missing) < missing - CONTACT_GAP
        } else {
            grounded && !fitter.is_lying && growth.refused_height > STOOP * standing
        };
        memory.blocked = growth.is_blocked() || memory.is_stooped;
        let (foot, shape) = fit.shape(up);
        memory.fitted = Some((position, foot, shape));
        Some(growth)
    }
}

/// Borrows, and then returns, what `SlopeMovement` knows of the level, which spares a search.
fn swap_surroundings(graph: &mut Graph, body: Handle<Node>, memory: &mut Memory) {
    if let Some(movement) = graph[body].try_get_script_mut::<SlopeMovement>() {
        std::mem::swap(movement.surroundings_mut(), &mut memory.surroundings);
    }
}

/// The faults that do not stop the fit.
fn check(search: &Search, skeleton: &Skeleton, reporter: &mut Reporter) {
    let settings = search.settings;
    checks::skeleton_root(search.graph, search.body, *settings.skeleton_root, reporter);
    let least_height = settings.min_height.max(2.0 * *settings.min_radius);
    if least_height > *settings.max_height || *settings.min_radius > *settings.max_radius {
        reporter.warn(
            "the bounds contradict each other, and the maximum wins. Lower `min_height` and \
             `min_radius`, or raise `max_height` and `max_radius`.",
        );
    }
    if let Some(mesh) = skeleton
        .broken_mesh
        .and_then(|mesh| search.graph.try_get_node(mesh).ok())
    {
        reporter.warn_about(
            "shuffled",
            format_args!(
                "the mesh \"{}\" has bones but no weights, so the importer has shuffled this \
                 model's meshes. Export it again with its meshes in the order of its nodes.",
                mesh.name()
            ),
        );
    }
}
