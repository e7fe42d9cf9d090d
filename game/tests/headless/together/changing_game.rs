//! Seeded random meddling with a scene while characters walk in it.
//!
//! Three things judge: the lab's own geometry on every tick, the engine's queries after every
//! change, and at the end a fresh character that has seen none of the changes.

use crate::lab::*;
use fyrox::{
    core::rand::{rngs::StdRng, seq::SliceRandom, Rng, SeedableRng},
    scene::graph::physics::QueryFilter,
};
use parry3d::shape::{Ball, Capsule, Shape};

/// Metres from the middle to each wall.
const HALF: f32 = 5.0;

#[derive(Clone, Copy)]
struct Character {
    body: Handle<Node>,
    capsule: Handle<Node>,
    ragdoll: Option<Handle<Node>>,
}

struct Item {
    body: Handle<Node>,
    solver_groups: InteractionGroups,
    holder: Option<Handle<Node>>,
}

/// A block of the level as its mesh has it now, and as physics does.
struct Piece {
    nodes: Baked,
    shape: Block,
    shown: Block,
    baked: Block,
    /// Until the next step, moving the mesh would move what is baked.
    is_baking: bool,
}

struct Game {
    lab: Lab,
    random: StdRng,
    characters: Vec<Character>,
    items: Vec<Item>,
    pieces: Vec<Piece>,
    terrain: Baked,
    /// Metres by which the terrain's node has been lowered since it was last baked.
    dug: f32,
}

impl Game {
    fn new(seed: u64) -> Self {
        let mut lab = Lab::new(Setting {
            hertz: rate_for(seed),
            ..Default::default()
        });
        let terrain = lab.terrain_in_chunks(8.0, 2, |x, z| 0.2 * (x.sin() * z.cos() - 1.0));
        for way in [0.0, 90.0, 180.0, 270.0] {
            let wall = Block::between(v(-6.0, -9.0, HALF), v(6.0, 12.0, HALF + 1.0));
            lab.blocks(&[wall.turned(Vec3::y() * (way + 1.0), Vec3::zeros())]);
        }
        let mut game = Self {
            lab,
            random: StdRng::seed_from_u64(seed),
            characters: Vec::new(),
            items: Vec::new(),
            pieces: Vec::new(),
            terrain,
            dug: 0.0,
        };
        for index in 0..4 {
            let half = v(
                game.between(0.1, 1.2),
                game.between(0.1, 1.0),
                game.between(0.1, 1.2),
            );
            let shape = Block::between(-half, half);
            let nodes = game.lab.mesh(shape.quads());
            let mut piece = Piece {
                nodes,
                shape,
                shown: shape,
                baked: shape,
                is_baking: true,
            };
            game.move_mesh(&mut piece);
            piece.baked = piece.shown;
            game.pieces.push(piece);
            let body = game.lab.item(v(index as f32, 9.0, 0.0));
            let solver_groups = [InteractionGroups::default(), groups(3, 7)][index % 2];
            game.lab
                .collider(game.lab.collider_of(body))
                .set_solver_groups(solver_groups);
            game.items.push(Item {
                body,
                solver_groups,
                holder: None,
            });
        }
        game.spawn();
        game
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.random.gen_range(low..high)
    }

    fn somewhere(&mut self, height: f32) -> Vec3 {
        v(self.between(-4.0, 4.0), height, self.between(-4.0, 4.0))
    }

    /// Whether nobody could be inside the block within the next few ticks.
    fn is_vacant(&self, block: &Block) -> bool {
        self.characters.iter().all(|character| {
            let feet = self.lab.place_of(character.body);
            [0.3, 0.9, 1.5]
                .iter()
                .all(|y| block.distance(feet + Vec3::y() * *y) > 1.2)
        })
    }

    /// In the air, over all the pieces and clear of everyone.
    fn free_place(&mut self) -> Option<Vec3> {
        let place = self.somewhere(2.5);
        let room = Block::between(place, place + Vec3::y() * HEIGHT);
        let is_clear = |item: &Item| {
            item.holder.is_some() || room.distance(self.lab.place_of(item.body)) > 1.0
        };
        (self.is_vacant(&room) && self.items.iter().all(is_clear)).then_some(place)
    }

    fn spawn(&mut self) {
        let Some(place) = self.free_place().filter(|_| self.characters.len() < 3) else {
            return;
        };
        let body = self.lab.spawn(place);
        let ragdoll = self.random.gen_bool(0.5).then(|| {
            let [ragdoll, limb] = self.lab.add_ragdoll(body);
            self.lab.oracle.ignored.push(limb);
            ragdoll
        });
        let capsule = self.lab.capsule;
        self.characters.push(Character {
            body,
            capsule,
            ragdoll,
        });
    }

    fn remove(&mut self, index: usize) {
        let character = self.characters.swap_remove(index);
        for item in 0..self.items.len() {
            if self.items[item].holder == Some(character.body) {
                self.put_down(item);
            }
        }
        for node in character.ragdoll.into_iter().chain([character.body]) {
            self.lab.graph().remove_node(node);
        }
    }

    fn put_down(&mut self, index: usize) {
        let (place, kind) = match self.free_place() {
            Some(place) if self.random.gen_bool(0.7) => (place, RigidBodyType::Dynamic),
            _ => (v(index as f32, 9.0, 0.0), RigidBodyType::Static),
        };
        self.items[index].holder = None;
        put_down(self.lab.graph(), self.items[index].body, place, kind);
    }

    fn pick_up(&mut self, index: usize) {
        if let Some(holder) = self.characters.choose(&mut self.random) {
            let item = &mut self.items[index];
            item.holder = Some(holder.body);
            self.lab
                .rigid_body(item.body)
                .set_body_type(RigidBodyType::KinematicPositionBased);
            pick_up(self.lab.graph(), item.body, holder.body);
        }
    }

    fn move_mesh(&mut self, piece: &mut Piece) {
        let tilt = heading(self.between(0.0, 360.0)) * self.between(0.0, 0.8);
        let turn =
            UnitQuaternion::new(tilt) * UnitQuaternion::new(Vec3::y() * self.between(0.0, 6.0));
        let place = self.somewhere(-0.2);
        self.lab.graph()[piece.nodes.source]
            .local_transform_mut()
            .set_position(place)
            .set_rotation(turn);
        piece.shown = Block {
            pose: Isometry3::from_parts(place.into(), turn),
            ..piece.shape
        };
    }

    fn change_piece(&mut self) {
        let mut piece = self.pieces.swap_remove(self.random.gen_range(0..4));
        let Baked { body, collider, .. } = piece.nodes;
        match self.random.gen_range(0..5) {
            0 | 1 if !piece.is_baking => self.move_mesh(&mut piece),
            2 if self.is_vacant(&piece.baked) => {
                let choices = [InteractionGroups::default(), groups(0, 0)];
                let [a, b] = [0; 2].map(|_| choices[usize::from(self.random.gen_bool(0.3))]);
                self.lab.collider(collider).set_solver_groups(a);
                self.lab.collider(collider).set_collision_groups(b);
            }
            way if self.is_vacant(&piece.shown) => {
                (piece.baked, piece.is_baking) = (piece.shown, true);
                if way == 3 {
                    self.lab.graph().link_nodes(collider, body);
                    self.lab.oracle.forget(collider);
                } else {
                    self.lab.rebuild(collider);
                }
            }
            _ => {}
        }
        self.pieces.push(piece);
    }

    fn change_terrain(&mut self) {
        let (centre, depth) = (
            self.somewhere(0.0).xz().add_scalar(8.0),
            self.between(0.0, 0.8),
        );
        let terrain = self.lab.graph()[self.terrain.source].as_terrain_mut();
        terrain.for_each_height_map_pixel(|height, place| {
            *height -= depth * (1.0 - (place - centre).norm() / 3.0).max(0.0)
        });
        self.dug += depth;
        if self.random.gen_bool(0.5) {
            self.lab.rebuild(self.terrain.collider);
        }
    }

    fn meddle(&mut self) {
        let item = self.random.gen_range(0..self.items.len());
        match self.random.gen_range(0..10) {
            0 | 1 => self.spawn(),
            2 if !self.characters.is_empty() => {
                let index = self.random.gen_range(0..self.characters.len());
                self.remove(index)
            }
            3 => self.pick_up(item),
            4 => self.put_down(item),
            5 => self.change_terrain(),
            6 => {
                let pause = PAUSES.choose(&mut self.random).unwrap();
                pause(&mut self.lab, true);
                self.lab.run_unchecked(self.random.gen_range(1..40));
                pause(&mut self.lab, false);
            }
            _ => self.change_piece(),
        }
    }

    fn play(&mut self, seconds: f32) {
        for piece in &mut self.pieces {
            piece.is_baking = false;
        }
        // A falling item is the solver's to stop, and it lets one in by a tick's travel.
        let loose: Vec<_> = self.items.iter().map(|item| item.body).collect();
        self.lab.oracle.ignored.retain(|body| !loose.contains(body));
        self.lab.oracle.ignored.extend(loose);
        for _ in 0..(seconds * self.lab.setting.hertz) as usize {
            self.lab.run_unchecked(1);
            for character in &self.characters {
                let (place, gaps) = (
                    self.lab.place_of(character.body),
                    self.lab.gaps_of(character.capsule),
                );
                assert!(
                    gaps.any > -VISIBLY_INSIDE,
                    "{} m inside a solid at {place:?}",
                    -gaps.any
                );
                let is_in_bounds =
                    place.xz().amax() < HALF && (-0.5 - self.dug..7.0).contains(&place.y);
                assert!(is_in_bounds, "out of the arena at {place:?}");
            }
        }
    }

    /// Whether the engine finds anything solid to the character as `shape` drops from its feet.
    fn engine_finds(
        &mut self,
        who: Character,
        shape: &dyn Shape,
        drop: f32,
        loose_too: bool,
    ) -> bool {
        let (feet, graph) = (self.lab.place_of(who.body), &*self.lab.graph());
        let is_solid = |_, other: &Collider| {
            let is_loose =
                graph[other.parent()].as_rigid_body().body_type() == RigidBodyType::Dynamic;
            (loose_too || !is_loose)
                && oracle::blocks(graph, graph[who.capsule].as_collider(), other)
        };
        let filter = QueryFilter {
            predicate: Some(&is_solid),
            ..Default::default()
        };
        let (from, down) = ((feet + Vec3::y() * RADIUS).into(), v(0.001, -1.0, 0.002));
        graph
            .physics
            .cast_shape(graph, shape, &from, &down, drop, true, filter)
            .is_some()
    }

    fn ask_the_engine(&mut self) {
        for who in self.characters.clone() {
            let place = self.lab.place_of(who.body);
            // Thin enough for the errors in the engine's casts.
            let core = Capsule::new(
                Vec3::zeros().into(),
                (Vec3::y() * 1.2).into(),
                RADIUS - 0.05,
            );
            assert!(
                !self.engine_finds(who, &core, 0.001, false),
                "in a solid at {place:?}"
            );
            // A drop of up to 45 cm counts as grounded.
            let has_ground = self.engine_finds(who, &Ball::new(RADIUS + 0.03), 0.55, true);
            let is_grounded = self.lab.script::<SlopeMovement>(who.body).is_grounded();
            assert!(has_ground || !is_grounded, "standing on air at {place:?}");
        }
        for item in self.items.iter().filter(|item| item.holder.is_none()) {
            assert_eq!(self.lab.solver_groups_of(item.body), item.solver_groups);
        }
    }

    /// Where the one character left ends, after a fall from `start` and a walk.
    fn trial(&mut self, start: Vec3, way: Vec3) -> Vec3 {
        let body = self.characters[0].body;
        let movement = self.lab.script::<SlopeMovement>(body);
        movement.set_move_direction(Vec3::zeros());
        movement.teleport(start);
        self.play(1.5);
        self.lab
            .script::<SlopeMovement>(body)
            .set_move_direction(way);
        self.play(1.0);
        self.lab.place_of(body)
    }

    fn compare_with_a_fresh_character(&mut self) {
        while self.characters.len() > 1 {
            self.remove(1);
        }
        for item in self.items.extract_if(.., |item| item.holder.is_none()) {
            self.lab.graph().remove_node(item.body);
        }
        let (start, way) = (self.somewhere(2.5), heading(self.between(0.0, 360.0)));
        let Some(veteran) = self.characters.first().copied() else {
            return;
        };
        self.lab
            .script::<SlopeMovement>(veteran.body)
            .set_jump_vetoed(true);
        let seasoned = self.trial(start, way);
        // All that the scripts know of the scene goes with the last of them.
        self.items.clear();
        self.remove(0);
        self.lab.run_unchecked(1);
        self.spawn();
        self.play(0.1);
        let fresh = self.trial(start, way);
        expect(
            "the distance from a fresh character",
            (seasoned - fresh).norm(),
            ..0.02,
        );
    }
}

#[test]
fn characters_walk_soundly_through_random_changes_to_the_scene() {
    for_each_seed(60, &[407, 1158, 2215], |seed| {
        let mut game = Game::new(seed);
        for _ in 0..24 {
            for _ in 0..game.random.gen_range(1..4) {
                game.meddle();
            }
            for who in game.characters.clone() {
                let way = heading(game.between(0.0, 360.0)) * f32::from(game.random.gen_bool(0.8));
                let movement = game.lab.script::<SlopeMovement>(who.body);
                movement.set_move_direction(way);
                if game.random.gen_bool(0.2) {
                    movement.jump();
                }
            }
            game.play(0.3);
            game.ask_the_engine();
        }
        game.compare_with_a_fresh_character();
    });
}
