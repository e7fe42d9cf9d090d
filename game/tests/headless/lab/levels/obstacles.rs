//! Ledges, ladders and water, and a character with `Traversal` to get past them.

use super::*;

/// The z at which an obstacle begins.
pub const WALL: f32 = 3.0;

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
