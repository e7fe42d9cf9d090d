//! The complete player under random keys, disturbed at a random tick, beside a twin that is not.

mod disturbance;
mod knocked_down;

use crate::lab::*;
use disturbance::*;
use fyrox::{
    core::{
        algebra::Vector2,
        rand::{rngs::StdRng, seq::SliceRandom, Rng, SeedableRng},
    },
    scene::{animation::AnimationPlayer, camera::Camera},
};
use std::collections::BTreeSet;

/// Metres between the course's lanes, which run along +Z. What each has begins at z = 3.
const LANE: f32 = 8.0;
const LANES: usize = 9;
/// A place on the floor with nothing near.
const BARE: Vec3 = Vec3::new(-15.0, 0.0, -15.0);

fn build_course(lab: &mut Lab) {
    let part = |lane: usize, low: Vec3, high: Vec3| {
        let middle = Vec3::x() * LANE * lane as f32;
        Block::between(middle + low, middle + high)
    };
    let wall = |lane, height, from, to| part(lane, v(-3.5, 0.0, from), v(3.5, height, to));
    let mut blocks = vec![
        Block::between(v(-60.0, -1.0, -60.0), v(130.0, 0.0, 70.0)),
        wall(0, 1.7, 3.0, 6.0),
        wall(1, 0.9, 3.0, 3.3),
        wall(1, 0.9, 7.0, 7.3),
        wall(2, 2.9, 3.0, 6.0),
        part(3, v(-3.5, 0.95, 3.0), v(3.5, 2.5, 9.0)),
        wall(4, 4.5, 3.0, 6.0),
        wall(5, 2.6, 6.0, 8.0),
        part(7, v(-3.5, 6.0, 1.0), v(3.5, 6.5, 9.0)),
    ];
    blocks.extend((1..12).map(|step| wall(8, 0.18 * step as f32, 1.0 + 0.3 * step as f32, 6.0)));
    lab.blocks(&blocks);
    lab.ladder(part(4, v(-2.0, 0.0, 2.94), v(2.0, 4.5, 3.0)));
    lab.water(v(5.0 * LANE - 3.5, 0.0, 0.0), v(5.0 * LANE + 3.5, 2.4, 6.0));

    let (slab, place) = (
        ColliderShape::cuboid(3.0, 0.1, 3.0),
        v(6.0 * LANE, 0.1, 0.0),
    );
    let lift = lab.add_body(RigidBodyType::KinematicPositionBased, slab, place, 1.0);
    let mut platform = MovingPlatform::default();
    (*platform.travel, *platform.pause, *platform.spin) = (v(0.0, 2.5, 1.0), 0.5, 15.0);
    lab.graph()[lift].add_script(platform);

    let mut zone = GravityZone::default();
    *zone.direction = Vec3::y();
    let sensor = lab.block_with(part(7, v(-3.5, 0.0, 1.0), v(3.5, 6.0, 9.0)), zone);
    lab.collider(sensor).set_is_sensor(true);
}

/// All that a player does in one tick.
#[derive(Clone, Debug, Default)]
struct Keys {
    stick: Vector2<f32>,
    buttons: [bool; 5],
    orbit: f32,
    action: Option<(String, BodyPart)>,
}

impl Keys {
    const BUTTONS: [InputAction; 5] = [
        InputAction::Jump,
        InputAction::Sprint,
        InputAction::Crouch,
        InputAction::Walk,
        InputAction::Aim,
    ];
    /// How often each is pressed and let go, a second.
    const RATES: [[f64; 2]; 5] = [[2.0, 4.0], [1.5, 0.7], [0.5, 1.5], [0.1, 1.5], [0.1, 1.0]];

    /// Mostly forwards, where the course is.
    fn change(&mut self, random: &mut StdRng, clips: &[(String, f32)]) {
        let mut happens = |rate: f64| random.gen_bool(rate / 60.0);
        for (button, rates) in self.buttons.iter_mut().zip(Self::RATES) {
            *button ^= happens(rates[usize::from(*button)]);
        }
        let (steers, looks, acts) = (happens(1.0), happens(1.0), happens(0.25));
        if steers {
            let way = heading(random.gen_range(0.0..360.0)).xz();
            self.stick = [
                Vector2::y(),
                Vector2::y(),
                Vector2::y(),
                way,
                Vector2::zeros(),
            ][random.gen_range(0..5)];
        }
        self.orbit = if looks {
            random.gen_range(-0.2..0.2)
        } else {
            0.0
        };
        self.action = acts.then(|| {
            let part = [BodyPart::Whole, BodyPart::Upper][random.gen_range(0..2)];
            (clips.choose(random).unwrap().0.clone(), part)
        });
    }

    fn press(&self, lab: &mut Lab) {
        let input = lab.script::<PlayerInput>(lab.body);
        input.set_move_input(self.stick);
        for (button, is_down) in Self::BUTTONS.into_iter().zip(self.buttons) {
            input.set_action(button, is_down);
        }
        lab.script::<FollowCamera>(lab.find::<Camera>())
            .orbit(self.orbit, 0.0);
        if let Some((clip, part)) = &self.action {
            lab.script::<CharacterAnimator>(lab.body)
                .play_action(clip, *part);
        }
    }
}

/// Stands it on the bare floor, facing +Z. Returns its capsule and its bones, from its body's origin.
fn stance(lab: &mut Lab, origin: Vec3) -> ([f32; 3], Vec<Vec3>) {
    Keys::default().press(lab);
    lab.script::<CharacterAnimator>(lab.body).stop_action();
    for place in [BARE * 2.0, BARE] {
        lab.movement().teleport(origin + place);
        lab.movement().turn_to(Vec3::z());
        // A hitch has put the two out of step in their breathing.
        let player = lab.find::<AnimationPlayer>();
        let player = lab.graph()[player].cast_mut::<AnimationPlayer>().unwrap();
        let clips = player.animations_mut().get_value_mut_silent();
        clips.iter_mut().for_each(|clip| _ = clip.rewind());
        lab.run_engine(150);
    }
    assert_eq!(lab.movement().mode(), "ground");
    let place = lab.world_place(lab.body) - origin;
    expect_near("the height over the floor", place.y, 0.0, 0.03);
    expect(
        "the degrees off upright",
        degrees(up_of(lab, lab.body), Vec3::y()),
        ..0.06,
    );
    let ((bottom, top), (.., radius)) = (lab.capsule_span(), lab.capsule_shape());
    let (model, _) = lab.graph().find_by_name_from_root("Model").unwrap();
    let bones: Vec<_> = lab.graph().traverse_handle_iter(model).collect();
    let bones = bones
        .iter()
        .map(|bone| lab.node(*bone).global_position() - origin - BARE);
    ([bottom + place.y, top + place.y, radius], bones.collect())
}

/// Returns what the character was doing when it was disturbed.
fn play(seed: u64) -> &'static str {
    let random = &mut StdRng::seed_from_u64(seed);
    let lane = (seed / 5) as usize % LANES;
    let start = v(LANE * lane as f32, 0.25, random.gen_range(-2.0..0.5));
    let disturbance = Disturbance::choose(seed, random);
    let [mut twin, mut lab] = [(); 2].map(|()| {
        let mut lab = Lab::default();
        build_course(&mut lab);
        lab.add_player(start);
        if let Disturbance::Shift(how, _) = disturbance {
            lab.shift_origin(how, Vec3::zeros());
        }
        lab
    });
    let clips = twin.clips();
    let mut keys = Keys {
        stick: Vector2::y(),
        ..Default::default()
    };
    let mut tick = |labs: &mut [&mut Lab], random: &mut StdRng| {
        keys.change(random, &clips);
        for lab in labs {
            keys.press(lab);
            lab.run_engine(1);
        }
    };
    // Moves are short, so most of the time the first that comes is waited for.
    let (mut ticks, seeks_move) = (random.gen_range(1..240), random.gen_bool(0.7));
    while ticks > 0 {
        let was_plain = ["ground", "air"].contains(&twin.movement().mode());
        tick(&mut [&mut twin, &mut lab], random);
        ticks -= 1;
        if seeks_move && was_plain && !["ground", "air"].contains(&twin.movement().mode()) {
            ticks = ticks.min(random.gen_range(0..45));
        }
    }
    let doing = match twin.movement().mode() {
        "ground" | "air" if twin.movement().gravity().y > 0.0 => "upside down",
        "ground"
            if twin
                .movement()
                .ground()
                .is_some_and(|g| g.velocity.y != 0.0) =>
        {
            "riding"
        }
        _ if twin
            .script::<CharacterAnimator>(twin.body)
            .action()
            .is_some() =>
        {
            "acting"
        }
        mode => mode,
    };
    println!("{disturbance:?} in lane {lane}, while {doing}");

    let origin = disturbance.happen_to(&mut lab, |lab| tick(&mut [&mut twin, lab], random));
    let keeps_pace = !matches!(
        disturbance,
        Disturbance::Hitch { .. } | Disturbance::Switch(..)
    );
    for count in 0..120 {
        tick(&mut [&mut twin, &mut lab], random);
        let apart = lab.world_place(lab.body) - origin - twin.world_place(twin.body);
        assert!(apart.norm().is_finite());
        if keeps_pace {
            expect(
                &format!("the way from its twin in tick {count}"),
                apart.norm(),
                ..0.02,
            );
        }
    }

    let (capsule, bones) = stance(&mut lab, origin);
    let (twins_capsule, twins_bones) = stance(&mut twin, Vec3::zeros());
    for (what, index) in ["bottom", "top", "radius"].into_iter().zip(0..) {
        expect_near(
            &format!("the capsule's {what}"),
            capsule[index],
            twins_capsule[index],
            0.005,
        );
    }
    expect(
        "the furthest bone from its twin's",
        furthest(&bones, &twins_bones),
        ..0.005,
    );
    doing
}

#[test]
fn a_player_that_is_disturbed_at_random_goes_on_as_its_twin_does() {
    let doing = BTreeSet::from_iter(for_each_seed(135, &[1118, 1426, 1651, 1798], play));
    let wanted = [
        "mantle",
        "vault",
        "hang",
        "climb",
        "slide",
        "swim",
        "riding",
        "upside down",
        "acting",
    ];
    let is_all = wanted.iter().all(|what| doing.contains(what));
    assert!(
        is_all || std::env::var_os("SUREFOOT_SEEDS").is_some(),
        "only {doing:?}"
    );
}
