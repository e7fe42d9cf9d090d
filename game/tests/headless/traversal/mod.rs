//! `Traversal`'s moves. Unless a case says otherwise, the character starts at the origin and what it
//! climbs begins at z = 3.

mod hang;
mod interruptions;
mod ladders;
mod looks;
mod mantle;
mod random;
mod setup;
mod slide;
mod stature;
mod vault;
mod water;

use crate::lab::*;

/// The z of the wall.
const WALL: f32 = 3.0;
/// Metres per second that no move exceeds.
const TOP_SPEED: f32 = 12.0;

impl Lab {
    /// Adds the script, with its speeds scaled as the setting's others are.
    pub fn add_moves(&mut self) {
        let (mut moves, body, scale) = (Traversal::default(), self.body, self.setting.scale);
        let speeds = [
            &mut moves.hang.shimmy_speed,
            &mut moves.slide.braking,
            &mut moves.slide.crawl_speed,
            &mut moves.climb.speed,
            &mut moves.swim.speed,
        ];
        speeds.into_iter().for_each(|speed| **speed *= scale);
        self.graph()[body].add_script(moves);
    }

    fn moves(&mut self) -> &mut Traversal {
        self.script(self.body)
    }

    /// A character with moves on a floor with these blocks.
    pub fn among(setting: Setting, blocks: &[Block]) -> Self {
        let mut lab = Self::new(setting);
        lab.floor();
        if !blocks.is_empty() {
            lab.blocks(blocks);
        }
        lab.climber_at(Vec3::zeros());
        lab
    }

    pub fn climber_at(&mut self, feet: Vec3) {
        self.spawn(feet);
        self.add_moves();
        self.run(0.3);
    }

    /// Scales the capsule and leaves the settings as they are.
    fn resize(&mut self, size: f32) {
        let [low, high] = [RADIUS, HEIGHT - RADIUS].map(|y| Vec3::y() * y * size);
        self.collider(self.capsule)
            .set_shape(ColliderShape::capsule(low, high, RADIUS * size));
    }

    /// A static box with a script, which is returned.
    pub fn block_with(
        &mut self,
        block: Block,
        script: impl fyrox::script::ScriptTrait,
    ) -> Handle<Node> {
        let shape = ColliderShape::cuboid(block.half.x, block.half.y, block.half.z);
        let body = self.add_body(
            RigidBodyType::Static,
            shape,
            block.pose.translation.vector,
            1.0,
        );
        let (collider, turn) = (
            self.collider_of(body),
            self.setting.turn * block.pose.rotation,
        );
        self.graph()[collider]
            .local_transform_mut()
            .set_rotation(turn);
        self.graph()[collider].add_script(script);
        collider
    }

    pub fn ladder(&mut self, block: Block) -> Handle<Node> {
        let mut surface = Surface::default();
        *surface.climbable = true;
        self.block_with(block, surface)
    }

    pub fn water(&mut self, low: Vec3, high: Vec3) -> Handle<Node> {
        let sensor = self.block_with(Block::between(low, high), Water::default());
        self.collider(sensor).set_is_sensor(true);
        sensor
    }

    /// Runs along `way`, and presses jump when the body's axis is `gap` metres before the wall.
    pub fn jump_at(&mut self, way: Vec3, gap: f32) {
        self.steer(way);
        self.run_until(4.0, |now| now.position.z >= WALL - gap);
        self.movement().jump();
    }

    /// Jumps at the wall, and lets go of the keys once it hangs from it.
    pub fn hang(&mut self) {
        self.jump_at(Vec3::z(), 0.7);
        self.run_until(1.5, |now| now.mode == "hang");
        self.stop(0.5);
    }
}

/// A wide block of this height and depth.
pub fn ledge(height: f32, depth: f32) -> Block {
    Block::between(v(-20.0, 0.0, WALL), v(20.0, height, WALL + depth))
}

fn stands_on(height: f32) -> impl Fn(&Sample) -> bool {
    move |now| {
        now.mode == "ground" && (now.position.y - height).abs() < 0.04 && now.gaps.ground < 0.04
    }
}

/// Runs a case at each rate and far from the origin, under other gravity, and at half and twice the size.
fn sweep_moves(kinds: &[Made], case: impl Fn(Setting)) {
    sweep(kinds, &case);
    let (tilted, inverted) = (v(0.5, 0.3, -0.7), Vec3::z() * std::f32::consts::PI);
    for &made in kinds {
        for (turn, scale) in [
            (tilted, 1.0),
            (inverted, 1.0),
            (Vec3::zeros(), 0.5),
            (Vec3::zeros(), 2.0),
        ] {
            let turn = UnitQuaternion::from_scaled_axis(turn);
            let setting = Setting {
                made,
                turn,
                scale,
                ..Default::default()
            };
            println!("{setting:?}");
            case(setting);
        }
    }
}

impl Recording {
    /// In m/s, over the ticks of any move.
    fn top_speed_in_moves(&self) -> f32 {
        let steps = self.steps().zip(&self.samples);
        let in_moves = steps.filter(|(_, now)| !["ground", "air"].contains(&now.mode));
        in_moves
            .map(|(step, _)| step.norm() / self.dt)
            .fold(0.0, f32::max)
    }
}
