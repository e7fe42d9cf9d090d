//! The shipped player in each move, judged by its bones and its skin.

use super::*;
use fyrox::scene::collider::Collider;

/// Metres from a wrist to what it holds.
const HOLDING: f32 = 0.04;
/// Metres that a knee or a toe may dip into an edge as it passes.
const GRAZING: f32 = 0.1;

fn player(setting: Setting, blocks: &[Block]) -> Lab {
    let mut lab = Lab::new(setting);
    lab.floor();
    lab.blocks(blocks);
    let body = lab.instantiate("player.rgs");
    lab.graph()[body]
        .local_transform_mut()
        .set_position(setting.origin)
        .set_rotation(setting.turn);
    lab.watch_first_character();
    lab.run(0.5);
    lab
}

impl Lab {
    fn drawn(&self, bone: &str) -> Vec3 {
        self.shown_at(self.bone(bone))
    }

    fn wrists(&self) -> [Vec3; 2] {
        ["hand_l", "hand_r"].map(|hand| self.drawn(hand))
    }

    /// Calls `look` after each tick of a move, with the seconds so far. No joint may leap meanwhile, or
    /// as the move fades.
    fn watch(&mut self, mode: &str, seconds: f32, mut look: impl FnMut(&Self, f32)) {
        self.run_until(3.0, |now| now.mode == mode);
        let (dt, mut since_end) = (1.0 / self.setting.hertz, 0.0);
        for tick in 0..(seconds / dt) as usize {
            let before = ["hips", "head"].map(|bone| self.drawn(bone));
            match self.tick().mode == mode && since_end == 0.0 {
                true => look(self, tick as f32 * dt),
                false if since_end > 0.4 => return,
                false => since_end += dt,
            }
            let leap = furthest(&before, &["hips", "head"].map(|bone| self.drawn(bone)));
            expect(
                &format!("the speed of the trunk after {tick} ticks"),
                leap / dt,
                ..TOP_SPEED,
            );
        }
    }

    fn lowest_skin(&self) -> f32 {
        let heights = self
            .skin(|_| true)
            .into_iter()
            .map(|point| self.setting.to_case(point).y);
        heights.fold(f32::MAX, f32::min)
    }

    fn legs_sunk_into(&self, block: &Block) -> f32 {
        let is_leg = |bone: &Node| {
            ["thigh", "shin", "foot", "toes"]
                .iter()
                .any(|part| bone.name().starts_with(part))
        };
        let depths = self
            .skin(is_leg)
            .into_iter()
            .map(|point| -block.distance(self.setting.to_case(point)));
        depths.fold(0.0, f32::max)
    }

    /// How far the skin of all but the limbs is inside a block.
    fn sunk_into(&self, block: &Block) -> f32 {
        let depths = OWN
            .trunk(self)
            .into_iter()
            .map(|point| -block.distance(self.setting.to_case(point)));
        depths.fold(0.0, f32::max)
    }
}

/// From the edge of a `ledge` that has been turned by some degrees about the z axis.
fn from_edge(point: Vec3, height: f32, degrees: f32) -> f32 {
    let (offset, along) = (
        point - v(0.0, height, WALL),
        v(1.0, tan(degrees), 0.0).normalize(),
    );
    (offset - along * offset.dot(&along)).norm()
}

fn settings() -> [Setting; 4] {
    let usual = Setting::default();
    let turn = UnitQuaternion::from_scaled_axis(v(0.5, 0.3, -0.7));
    [
        usual,
        Setting {
            hertz: 30.0,
            ..usual
        },
        Setting {
            hertz: 144.0,
            ..usual
        },
        Setting { turn, ..usual },
    ]
}

#[test]
fn a_mantle_keeps_both_hands_on_the_edge_and_the_trunk_out_of_the_wall() {
    for setting in settings() {
        for (height, slope, angle) in [
            (1.35, 0.0, 0.0),
            (1.8, 0.0, 45.0),
            (2.25, 0.0, 0.0),
            (1.8, 15.0, 0.0),
        ] {
            println!("{height} m, {slope}°, {angle}°, {setting:?}");
            let block = ledge(height, 9.0).turned(Vec3::z() * slope, v(0.0, height, WALL));
            let mut lab = player(setting, &[block]);
            lab.jump_at(heading(angle), 0.7);
            let mut held = 0.0;
            lab.watch("mantle", 2.0, |lab, _| {
                let is_on = lab
                    .wrists()
                    .iter()
                    .all(|wrist| from_edge(*wrist, height, slope) < HOLDING);
                if is_on {
                    held += 1.0 / setting.hertz;
                }
                expect(
                    "the trunk's depth in the wall",
                    lab.sunk_into(&block),
                    ..0.03,
                );
                expect(
                    "the legs' depth in it",
                    lab.legs_sunk_into(&block),
                    ..GRAZING,
                );
                expect("the lowest skin", lab.lowest_skin(), -0.04..);
            });
            expect(
                "the time with both hands on the edge",
                held,
                0.18 * height..,
            );
        }
    }
}

#[test]
fn a_vault_puts_the_hands_on_the_top() {
    for setting in settings() {
        for (height, depth) in [(0.7, 0.1), (1.0, 0.3), (1.25, 0.6)] {
            println!("{height} m, {setting:?}");
            let mut lab = player(setting, &[ledge(height, depth)]);
            lab.jump_at(Vec3::z(), 1.2);
            let mut nearest = [f32::MAX; 2];
            lab.watch("vault", 2.0, |lab, _| {
                nearest = [0, 1]
                    .map(|side| nearest[side].min(from_edge(lab.wrists()[side], height, 0.0)));
                expect(
                    "the trunk's depth in the wall",
                    lab.sunk_into(&ledge(height, depth)),
                    ..0.03,
                );
                expect(
                    "the legs' depth in it",
                    lab.legs_sunk_into(&ledge(height, depth)),
                    ..GRAZING,
                );
            });
            expect(
                "the hands' distance from the edge",
                nearest[0].max(nearest[1]),
                ..HOLDING,
            );
        }
    }
}

#[test]
fn a_hang_and_a_shimmy_keep_both_hands_on_the_edge() {
    for (setting, slope) in settings().into_iter().zip([0.0, 12.0, 0.0, -12.0]) {
        let block = ledge(3.0, 9.0).turned(Vec3::z() * slope, v(0.0, 3.0, WALL));
        let mut lab = player(setting, &[block]);
        lab.hang();
        for way in [Vec3::zeros(), Vec3::x(), -Vec3::x()] {
            lab.steer(way);
            lab.watch("hang", 1.0, |lab, _| {
                for wrist in lab.wrists() {
                    expect(
                        "a hand's distance from the edge",
                        from_edge(wrist, 3.0, slope),
                        ..HOLDING,
                    );
                }
                expect(
                    "the trunk's depth in the wall",
                    lab.sunk_into(&block),
                    ..0.01,
                );
            });
        }
    }
}

#[test]
fn the_hands_stay_on_a_ladder_and_a_planted_one_does_not_slip() {
    for setting in settings() {
        let mut lab = player(setting, &[ledge(9.0, 9.0)]);
        let ladder = Block::between(v(-0.2, 0.0, WALL - 0.1), v(0.3, 9.0, WALL));
        lab.ladder(ladder);
        lab.steer(Vec3::z());
        let (mut before, mut slips) = (lab.wrists(), Vec::new());
        lab.watch("climb", 2.5, |lab, time| {
            let (now, last) = (lab.wrists(), std::mem::replace(&mut before, lab.wrists()));
            if time > 0.25 {
                now.iter().for_each(|wrist| {
                    expect("a hand's distance", ladder.distance(*wrist), 0.0..HOLDING)
                });
                slips
                    .push((now[0] - last[0]).norm().min((now[1] - last[1]).norm()) * setting.hertz);
            }
        });
        slips.sort_by(f32::total_cmp);
        expect(
            "the slower hand's median speed",
            slips[slips.len() / 2],
            ..0.3,
        );
    }
}

#[test]
fn the_hands_stay_on_a_ladder_that_leans_and_the_trunk_stays_off_it() {
    for lean in [15.0, 30.0, 48.0] {
        let mut lab = player(Setting::default(), &[]);
        let upright = Block::between(v(-0.25, -1.0, WALL), v(0.25, 9.0, WALL + 0.06));
        let ladder = upright.turned(Vec3::x() * lean, v(0.0, 0.0, WALL));
        lab.ladder(ladder);
        lab.steer(Vec3::z());
        lab.watch("climb", 2.0, |lab, time| {
            expect("the trunk's depth in it", lab.sunk_into(&ladder), ..0.01);
            for wrist in lab.wrists().into_iter().filter(|_| time > 0.4) {
                expect("a hand's distance", ladder.distance(wrist), 0.0..HOLDING);
            }
        });
    }
}

#[test]
fn the_trunk_stays_out_of_a_thin_wall_that_is_climbed_over_and_of_a_ducts_roof() {
    let lintel = |height| Block::between(v(-9.0, height, WALL), v(9.0, 7.0, 9.0));
    for (mode, blocks) in [
        ("vault", [ledge(2.8, 0.2); 2]),
        ("mantle", [ledge(1.6, 9.0), lintel(2.9)]),
        ("mantle", [ledge(1.6, 9.0), lintel(3.1)]),
    ] {
        let mut lab = player(Setting::default(), &blocks);
        lab.jump_at(Vec3::z(), 0.7);
        lab.watch(mode, 2.0, |lab, _| {
            for block in &blocks {
                expect(
                    "the trunk's depth in the wall",
                    lab.sunk_into(block),
                    ..0.03,
                );
            }
        });
    }
}

#[test]
fn the_skin_passes_under_the_bar_in_a_slide_and_a_crawl_and_then_stands_up() {
    let bar = Block::between(v(-9.0, 0.9, 3.8), v(9.0, 2.5, 9.0));
    let mut lab = player(Setting::default(), &[bar]);
    let standing = lab.capsule_span().1;
    lab.start_slide();
    lab.run(0.2);
    lab.movement().set_crouching(false);
    let run = lab.run_with(2.5, |lab, time| {
        expect(
            &format!("the trunk's depth in the bar at {time} s"),
            lab.sunk_into(&bar),
            ..0.03,
        );
    });
    assert_eq!(run.moves(), ["slide", "crawl"]);
    lab.run_until(3.0, |now| now.position.z > 11.0);
    lab.stop(1.5);
    expect_near("the capsule's top", lab.capsule_span().1, standing, 0.02);
    expect_near("the skin's top", lab.skin_span(|_| true).1, standing, 0.04);
}

#[test]
fn a_swimmer_has_its_head_out_and_its_body_under() {
    let mut lab = player(Setting::default(), &[]);
    lab.water(v(-30.0, 0.0, -30.0), v(30.0, 3.0, 30.0));
    lab.run(5.0);
    for way in [Vec3::zeros(), Vec3::z(), Vec3::x()] {
        lab.steer(way);
        lab.watch("swim", 1.5, |lab, _| {
            expect("the chin", lab.drawn("head").y, 2.95..3.15);
            expect("the hips", lab.drawn("hips").y, ..2.95);
        });
    }
}

#[test]
fn a_clip_of_the_users_own_is_placed_by_its_hands_too() {
    let mut lab = player(Setting::default(), &[ledge(3.0, 9.0)]);
    // It is nothing like a hang.
    *lab.script::<CharacterAnimator>(lab.body).move_clips.hang = "crouch_idle".into();
    lab.hang();
    expect("the hips under the edge", 3.0 - lab.drawn("hips").y, ..0.5);
    for wrist in lab.wrists() {
        expect(
            "a hand's distance from the edge",
            from_edge(wrist, 3.0, 0.0),
            ..HOLDING,
        );
    }
}

#[test]
fn a_pause_leaves_the_pose_as_it_is() {
    let mut lab = player(Setting::default(), &[ledge(2.2, 9.0)]);
    lab.jump_at(Vec3::z(), 0.7);
    lab.run(0.4);
    *lab.graph().physics.enabled = false;
    lab.run(0.2);
    let before = lab.skin(|_| true);
    lab.run(1.0);
    expect("the drift", furthest(&before, &lab.skin(|_| true)), ..0.01);
    *lab.graph().physics.enabled = true;
    lab.run_until(1.0, stands_on(2.2));
}

#[test]
fn a_model_that_is_swapped_in_a_hang_takes_hold_and_a_broken_one_does_no_harm() {
    let mut lab = player(Setting::default(), &[ledge(3.0, 9.0)]);
    lab.hang();
    let (body, spare) = (lab.body, lab.instantiate("npc.rgs"));
    let graph = lab.graph();
    let is_outfit = |node: &Node| node.cast::<Collider>().is_none() && node.script_count() == 0;
    let [old, new] = [body, spare].map(|body| {
        let children = graph[body].children().iter().copied();
        children
            .filter(|child| is_outfit(&graph[*child]))
            .collect::<Vec<_>>()
    });
    old.into_iter().for_each(|node| graph.remove_node(node));
    new.into_iter()
        .for_each(|node| graph.link_nodes(node, body));
    graph.remove_node(spare);
    lab.run(1.0);
    for wrist in lab.wrists() {
        expect(
            "a hand's distance from the edge",
            from_edge(wrist, 3.0, 0.0),
            ..HOLDING,
        );
    }

    for bone in ["hand_l", "hips"] {
        let bone = lab.bone(bone);
        lab.graph().remove_node(bone);
        lab.run(0.3);
    }
    lab.steer(Vec3::z());
    lab.run_until(3.0, stands_on(3.0));
}
