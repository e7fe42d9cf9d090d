//! Changes to a graph that can be taken back and made again.

use fyrox::{
    asset::untyped::UntypedResource,
    core::{pool::Handle, reflect::GetField, variable::InheritableVariable},
    graph::{NodeHandleMap, SceneGraph, SceneGraphNode},
    scene::{
        animation::{
            absm::{AnimationBlendingStateMachine as StateMachine, Machine},
            AnimationContainer, AnimationPlayer,
        },
        base::{Base, Property, ScriptRecord},
        camera::Camera,
        collider::Collider,
        graph::{physics::CoefficientCombineRule, Graph, SubGraph},
        node::Node,
        rigidbody::RigidBody,
        transform::Transform,
    },
};
use std::{any::TypeId, mem::swap};

/// What a change replaced. Swapping it with the graph undoes the change, and again redoes it.
#[derive(Debug)]
enum Replaced {
    /// The node and all under it, while they are out of the graph. Their handles stay reserved.
    Absence(Option<Box<SubGraph>>),
    /// Pairs of nodes. Whatever refers to the first of a pair is to refer to the second.
    References(Vec<(Handle<Node>, Handle<Node>)>),
    /// A parent, a position among its children, and a transform.
    Place(Handle<Node>, usize, Box<Transform>),
    Scripts(Vec<ScriptRecord>),
    Properties(InheritableVariable<Vec<Property>>),
    /// An animation player's clips, and whether it applies them itself.
    Clips(InheritableVariable<AnimationContainer>, bool),
    /// A state machine's own, and its node's properties.
    Machine(
        Box<InheritableVariable<Machine>>,
        InheritableVariable<Vec<Property>>,
    ),
    Enabled(bool),
    CameraEnabled(bool),
    /// About X, Y and Z.
    RotationLocks([bool; 3]),
    Friction(f32, CoefficientCombineRule),
}

/// A record of changes to a graph. Undoing it also restores which values follow a prefab.
#[derive(Debug, Default)]
pub(crate) struct Edits(Vec<(Handle<Node>, Replaced)>);

/// `Base::remove_script` leaves an empty slot that only a running game clears.
fn with_scripts(node: &mut Base, mut visit: impl FnMut(&mut Vec<ScriptRecord>)) {
    node.get_field_mut::<Vec<ScriptRecord>>("scripts", &mut |scripts| {
        if let Some(scripts) = scripts {
            visit(scripts);
        }
    });
}

fn place(graph: &Graph, handle: Handle<Node>) -> Replaced {
    let node = &graph[handle];
    let mut siblings = graph[node.parent()].children().iter();
    let index = siblings.position(|sibling| *sibling == handle);
    let transform = node.local_transform().clone();
    Replaced::Place(node.parent(), index.unwrap_or(0), transform.into())
}

/// Makes every handle at or under `root` that is the first of a pair the second.
fn redirect(graph: &mut Graph, root: Handle<Node>, pairs: &[(Handle<Node>, Handle<Node>)]) {
    // The engine warns of each handle that the map lacks.
    let mut map = NodeHandleMap::default();
    for (handle, _) in graph.pair_iter() {
        map.insert(handle, handle);
    }
    for (from, to) in pairs {
        map.insert(*from, *to);
    }
    for handle in Vec::from_iter(graph.traverse_handle_iter(root)) {
        map.remap_handles(&mut graph[handle], &[TypeId::of::<UntypedResource>()]);
    }
}

impl Replaced {
    fn swap(&mut self, graph: &mut Graph, handle: Handle<Node>) {
        // A model's node goes when its file is loaded again without it.
        let is_gone = |node| !graph.is_valid_handle(node);
        match self {
            Self::Absence(Some(_)) => {}
            Self::Place(parent, ..) if is_gone(*parent) => return,
            _ if is_gone(handle) => return,
            _ => {}
        }
        match self {
            Self::Absence(absence) => match absence.take() {
                Some(nodes) => _ = graph.put_sub_graph_back(*nodes),
                None => *absence = Some(graph.take_reserve_sub_graph(handle).into()),
            },
            Self::References(pairs) => {
                redirect(graph, handle, pairs);
                pairs.iter_mut().for_each(|(from, to)| swap(from, to));
            }
            Self::Place(parent, index, transform) => {
                let now = place(graph, handle);
                graph.link_nodes(handle, *parent);
                graph[*parent].set_child_position(handle, *index);
                graph[handle].set_local_transform((**transform).clone());
                *self = now;
            }
            Self::Scripts(scripts) => with_scripts(&mut graph[handle], |now| swap(now, scripts)),
            Self::Properties(properties) => swap(&mut graph[handle].properties, properties),
            Self::Clips(clips, applies) => {
                if let Some(player) = graph[handle].cast_mut::<AnimationPlayer>() {
                    swap(player.animations_mut(), clips);
                    let now = player.is_auto_apply();
                    player.set_auto_apply(std::mem::replace(applies, now));
                }
            }
            Self::Machine(machine, properties) => {
                if let Some(node) = graph[handle].cast_mut::<StateMachine>() {
                    swap(node.machine_mut(), machine);
                    swap(&mut node.properties, properties);
                }
            }
            Self::Enabled(enabled) => {
                let now = graph[handle].is_enabled();
                graph[handle].set_enabled(std::mem::replace(enabled, now));
            }
            Self::CameraEnabled(enabled) => {
                if let Some(camera) = graph[handle].cast_mut::<Camera>() {
                    *enabled = camera.set_enabled(*enabled);
                }
            }
            Self::RotationLocks([x, y, z]) => {
                if let Some(body) = graph[handle].cast_mut::<RigidBody>() {
                    *x = body.lock_x_rotations(*x);
                    *y = body.lock_y_rotations(*y);
                    *z = body.lock_z_rotations(*z);
                }
            }
            Self::Friction(friction, rule) => {
                if let Some(collider) = graph[handle].cast_mut::<Collider>() {
                    *friction = collider.set_friction(*friction);
                    *rule = collider.set_friction_combine_rule(*rule);
                }
            }
        }
    }
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `node` must have no children.
    pub fn add(&mut self, graph: &mut Graph, node: Node, parent: Handle<Node>) -> Handle<Node> {
        let handle = graph.add_node(node);
        graph.link_nodes(handle, parent);
        self.note_added(handle);
        handle
    }

    /// Call after adding a node to the graph, with all that is under it.
    pub fn note_added(&mut self, node: Handle<Node>) {
        self.0.push((node, Replaced::Absence(None)));
    }

    /// Takes a node out, with all that is under it.
    pub fn remove(&mut self, graph: &mut Graph, node: Handle<Node>) {
        self.keep_place(graph, node);
        self.replace(graph, node, Replaced::Absence(None));
    }

    /// Makes whatever is under `root` and refers to the first node of a pair refer to the second.
    pub fn redirect(
        &mut self,
        graph: &mut Graph,
        root: Handle<Node>,
        pairs: Vec<(Handle<Node>, Handle<Node>)>,
    ) {
        self.replace(graph, root, Replaced::References(pairs));
    }

    pub fn set_properties(&mut self, graph: &mut Graph, node: Handle<Node>, all: Vec<Property>) {
        let properties = InheritableVariable::new_modified(all);
        self.replace(graph, node, Replaced::Properties(properties));
    }

    /// `later` holds changes that were made after these.
    pub fn append(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    /// Call before changing the node's parent or transform.
    pub fn keep_place(&mut self, graph: &Graph, node: Handle<Node>) {
        self.0.push((node, place(graph, node)));
    }

    /// The node, for adding scripts to and for changing them.
    pub fn scripts<'a>(&mut self, graph: &'a mut Graph, node: Handle<Node>) -> &'a mut Node {
        with_scripts(&mut graph[node], |scripts| {
            self.0.push((node, Replaced::Scripts(scripts.clone())))
        });
        &mut graph[node]
    }

    /// Gives `to` the scripts that `from` has, in place of its own.
    pub fn copy_scripts(&mut self, graph: &mut Graph, from: Handle<Node>, to: Handle<Node>) {
        let mut copies = Vec::new();
        with_scripts(&mut graph[from], |scripts| copies.clone_from(scripts));
        self.replace(graph, to, Replaced::Scripts(copies));
    }

    pub fn player<'a>(
        &mut self,
        graph: &'a mut Graph,
        node: Handle<Node>,
    ) -> Option<&'a mut AnimationPlayer> {
        let player = graph.try_get_mut_of_type::<AnimationPlayer>(node).ok()?;
        let before = Replaced::Clips(player.animations().clone(), player.is_auto_apply());
        self.0.push((node, before));
        Some(player)
    }

    pub fn machine<'a>(
        &mut self,
        graph: &'a mut Graph,
        handle: Handle<Node>,
    ) -> Option<&'a mut StateMachine> {
        let node = graph.try_get_mut_of_type::<StateMachine>(handle).ok()?;
        self.0.push((
            handle,
            Replaced::Machine(Box::new(node.machine().clone()), node.properties.clone()),
        ));
        Some(node)
    }

    pub fn disable(&mut self, graph: &mut Graph, node: Handle<Node>) {
        self.replace(graph, node, Replaced::Enabled(false));
    }

    pub fn switch_off_camera(&mut self, graph: &mut Graph, camera: Handle<Node>) {
        self.replace(graph, camera, Replaced::CameraEnabled(false));
    }

    pub fn lock_rotations(&mut self, graph: &mut Graph, body: Handle<Node>) {
        self.replace(graph, body, Replaced::RotationLocks([true; 3]));
    }

    pub fn set_friction(
        &mut self,
        graph: &mut Graph,
        collider: Handle<Node>,
        friction: f32,
        rule: CoefficientCombineRule,
    ) {
        self.replace(graph, collider, Replaced::Friction(friction, rule));
    }

    fn replace(&mut self, graph: &mut Graph, node: Handle<Node>, mut value: Replaced) {
        value.swap(graph, node);
        self.0.push((node, value));
    }

    pub fn undo(&mut self, graph: &mut Graph) {
        for (node, replaced) in self.0.iter_mut().rev() {
            replaced.swap(graph, *node);
        }
    }

    pub fn redo(&mut self, graph: &mut Graph) {
        for (node, replaced) in &mut self.0 {
            replaced.swap(graph, *node);
        }
    }

    /// Frees the handles of the nodes that are out of the graph. Edits that hold any must end here.
    pub fn forget(self, graph: &mut Graph) {
        for (_, replaced) in self.0 {
            if let Replaced::Absence(Some(nodes)) = replaced {
                graph.forget_sub_graph(*nodes);
            }
        }
    }
}
