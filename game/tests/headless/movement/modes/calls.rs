//! What a mode can sense and do, one call at a time.

use crate::lab::*;
use std::sync::{Arc, Mutex};

/// Runs a closure in each step.
struct Scripted<F>(F);

impl<F: Fn(&mut ModeContext) -> ModeFlow + Send + Sync + 'static> Mode for Scripted<F> {
    const NAME: &'static str = "scripted";
    type Data = ();

    fn step(&self, character: &mut ModeContext, _: &mut ()) -> ModeFlow {
        self.0(character)
    }
}

impl Lab {
    fn enter(&mut self, step: impl Fn(&mut ModeContext) -> ModeFlow + Send + Sync + 'static) {
        self.movement().enter_mode(Scripted(step));
    }

    /// What a mode finds in its first step.
    fn sense<T: Send + 'static>(&mut self, look: fn(&ModeContext) -> T) -> T {
        let found = Arc::new(Mutex::new(None));
        let slot = found.clone();
        self.enter(move |character| {
            *slot.lock().unwrap() = Some(look(character));
            ModeFlow::End
        });
        self.tick();
        let found = found.lock().unwrap().take();
        found.unwrap()
    }

    /// A kinematic wall whose face is at z = 0.5.
    fn moving_wall(&mut self, velocity: Vec3) -> Handle<Node> {
        let (kind, shape) = (
            RigidBodyType::KinematicVelocityBased,
            ColliderShape::cuboid(9.0, 9.0, 0.5),
        );
        let wall = self.add_body(kind, shape, v(0.0, 9.1, 1.0), 1.0);
        self.rigid_body(wall).set_lin_vel(velocity);
        let mut surface = Surface::default();
        *surface.tag = "ivy".into();
        *surface.climbable = true;
        self.graph()[wall].add_script(surface);
        self.run(0.1);
        wall
    }
}

const STARTED: MovementEvent = MovementEvent::MoveStarted { mode: "scripted" };
const ENDED: MovementEvent = MovementEvent::MoveEnded { mode: "scripted" };

#[test]
fn a_hit_names_its_collider_its_surface_and_its_velocity() {
    let mut lab = Lab::on_floor(Setting::default());
    let wall = lab.moving_wall(Vec3::x() * 2.0);
    let hit = lab.sense(|character| character.sweep(Vec3::z())).unwrap();
    assert_eq!(Handle::<Node>::from(hit.collider), lab.collider_of(wall));
    assert!(hit.tag == "ivy" && hit.is_climbable && !hit.is_floor);
    expect("the error", (hit.velocity - Vec3::x() * 2.0).norm(), ..0.01);
    let ground = lab.sense(|character| character.ground()).unwrap();
    assert!(ground.is_floor && ground.tag.is_empty() && ground.velocity == Vec3::zeros());

    let nearest = |character: &ModeContext| {
        let (near, point) = (character.surroundings(), SweepShape::ball(0.0));
        [
            near,
            near.only_tagged("ivy"),
            near.only_climbable(),
            near.only_tagged("oak"),
        ]
        .map(|near| {
            near.nearest(point, character.local_foot(), 1.0)
                .map(|hit| hit.kind)
        })
    };
    let (floor, wall) = (Some(ContactKind::Floor), Some(ContactKind::Wall));
    assert_eq!(lab.sense(nearest), [floor, wall, wall, None]);
}

#[test]
fn a_mode_finds_water_with_no_traversal() {
    let mut lab = Lab::on_floor(Setting::default());
    assert!(lab.sense(|character| character.water()).is_none());
    lab.water(v(-5.0, 0.0, -5.0), v(5.0, 0.8, 5.0));
    lab.tick();
    let water = lab.sense(|character| character.water()).unwrap();
    expect_near("the depth", water.depth, 0.8, 0.005);
}

#[test]
fn a_wall_that_is_held_carries_the_character_until_it_is_struck() {
    let mut lab = Lab::on_floor(Setting::default());
    lab.moving_wall(v(2.0, 1.0, 0.0));
    lab.enter(|character| {
        let wall = character.sweep(Vec3::z()).filter(|_| character.can_hold());
        if character.handhold().is_none() && !wall.is_some_and(|wall| character.hold(wall)) {
            return ModeFlow::End;
        }
        character.slide(Vec3::zeros());
        ModeFlow::Continue
    });
    lab.run(0.1);
    let carried = lab.run(1.0).moved();
    expect("the slip", (carried - v(2.0, 1.0, 0.0)).norm(), ..0.005);
    lab.movement().knock_back(-Vec3::z() * 2.0);
    assert_eq!(lab.tick().events, [ENDED]);
}

#[test]
fn a_mode_sets_the_capsules_height_and_gives_it_back() {
    let mut lab = Lab::on_floor(Setting::default());
    lab.enter(|character| {
        character.set_height(0.7);
        character.walk(Vec3::zeros());
        ModeFlow::Continue
    });
    lab.run(0.1);
    expect_near("the capsule's top", lab.capsule_span().1, 0.7, 0.002);
    lab.movement().leave_mode();
    lab.run(1.0);
    expect_near("the capsule's top", lab.capsule_span().1, HEIGHT, 0.002);
}

#[test]
fn a_mode_reports_its_start_and_end_even_if_it_lasts_one_step() {
    let mut lab = Lab::on_floor(Setting::default());
    lab.enter(|character| {
        character.walk(Vec3::z());
        ModeFlow::End
    });
    assert_eq!(lab.run(0.5).events(), [STARTED, ENDED]);
    // One that does nothing has never begun.
    lab.enter(|_| ModeFlow::End);
    assert_eq!(lab.run(0.5).events(), []);

    lab.enter(|_| ModeFlow::Continue);
    assert_eq!(lab.tick().events, [STARTED]);
    let mut loaded = lab.reloaded();
    assert_eq!(loaded.movement().events(), [STARTED]);
    lab.enter(|_| ModeFlow::Continue);
    assert_eq!(lab.tick().events, [ENDED, STARTED]);
}

/// Hovers for ever, and starts whenever it can.
struct Hover;

impl Mode for Hover {
    const NAME: &'static str = "hover";
    type Data = f32;

    fn wants_to_start(&self, _: &ModeContext) -> Option<f32> {
        Some(0.0)
    }

    fn step(&self, character: &mut ModeContext, rise: &mut f32) -> ModeFlow {
        character.slide(character.up() * *rise);
        ModeFlow::Continue
    }
}

#[test]
fn a_mode_that_is_removed_ends_with_an_event_and_no_warning() {
    let mut lab = Lab::on_floor(Setting::default());
    let body = lab.body;
    lab.graph()[body].set_name("Grounded");
    lab.movement().add_mode(Hover);
    assert_eq!(lab.run(0.2).moves(), ["hover"]);
    lab.movement().remove_mode::<Hover>();
    assert!(!lab.movement().has_mode::<Hover>());
    assert_eq!(
        lab.tick().events[0],
        MovementEvent::MoveEnded { mode: "hover" }
    );
    lab.movement().enter_mode(Hover);
    lab.movement().remove_mode::<Hover>();
    assert_eq!(lab.run(1.5).moves(), [""; 0]);
    assert_eq!(warnings_about("Grounded"), [""; 0]);
}

#[test]
fn a_mode_switches_to_another_with_its_data_within_the_step() {
    let mut lab = Lab::on_floor(Setting::default());
    lab.movement().add_mode(Hover);
    lab.enter(|character| character.switch_to::<Hover>(3.0));
    let rise = lab.run(0.5);
    assert_eq!(rise.moves(), ["hover"]);
    expect_near("the rise", rise.moved().y, 1.5, 0.002);
}

#[test]
fn removing_a_mode_that_took_a_moves_place_brings_the_move_back() {
    struct NoMantle;

    impl Mode for NoMantle {
        const NAME: &'static str = Traversal::MANTLE_MODE;
        type Data = ();

        fn step(&self, _: &mut ModeContext, _: &mut ()) -> ModeFlow {
            ModeFlow::End
        }
    }

    let mut lab = Lab::new(Setting::default());
    lab.floor();
    lab.block(v(-9.0, 0.0, 3.0), v(9.0, 1.8, 9.0));
    lab.spawn(Vec3::zeros());
    // Before the script adds its own.
    lab.movement().add_mode(NoMantle);
    lab.add_moves();
    lab.walk(Vec3::z(), 1.2);
    assert_eq!(lab.jump(1.5).moves(), [""; 0]);
    lab.movement().remove_mode::<NoMantle>();
    assert_eq!(lab.jump(1.5).moves(), ["mantle"]);
}

#[test]
fn a_clip_that_is_not_there_gets_one_message_that_names_it() {
    let mut lab = Lab::with_player();
    lab.enter(|character| {
        character.show(Cue::new("Moonwalk"));
        ModeFlow::Continue
    });
    lab.run(0.5);
    lab.movement().leave_mode();
    lab.run(0.5);
    assert!(matches!(&warnings_about("Moonwalk")[..], [only] if only.contains("\"scripted\"")));
}

#[test]
fn a_cue_shows_any_of_the_characters_clips_and_then_fades() {
    let mut lab = Lab::with_player();
    let hips = |lab: &Lab| lab.shown_at(lab.bone("hips")).y;
    let standing = hips(&lab);
    lab.enter(|character| {
        character.walk(Vec3::zeros());
        character.show(Cue::new("crouch_idle"));
        ModeFlow::Continue
    });
    lab.run(0.5);
    expect("the hips", hips(&lab), ..standing - 0.25);
    lab.movement().leave_mode();
    lab.run(1.0);
    expect_near("the hips", hips(&lab), standing, 0.02);
}

#[test]
fn no_value_that_a_mode_gives_does_any_harm() {
    for wild in [f32::NAN, f32::INFINITY, -1.0e30, 1.0e30] {
        let mut lab = Lab::with_player();
        lab.enter(move |character| {
            let (near, foot, far) = (
                character.surroundings(),
                character.local_foot(),
                Vec3::repeat(wild),
            );
            assert_eq!(near.ray(far, far, wild), None);
            assert_eq!(
                near.sweep(SweepShape::ball(wild), foot, Vec3::z(), 1.0),
                None
            );
            assert_eq!(near.sweep(near.capsule(), foot, Vec3::y(), wild), None);
            assert_eq!(near.nearest(near.capsule(), foot, wild), None);
            assert_eq!(near.standing_place(far, wild), None);
            assert!(!near.has_headroom(far, wild));
            let mut handhold = Handhold::default();
            handhold.local_point = far;
            assert!(!character.hold(handhold));
            character.let_go(wild);
            character.set_air_heading(far);
            character.set_own_velocity(far);
            character.count_as_carried(far);
            character.skim(Vec3::zeros(), wild);
            character.land(wild);
            character.set_velocity(Vec3::zeros());
            character.set_height(wild);
            let cue = Cue::new(MoveClip::Hang)
                .timed(Timing::At(wild))
                .pitched(wild)
                .hands_at(far);
            character.show(cue.placed(Placement::Holding).blended_with(
                MoveClip::Swim,
                Timing::Looping,
                wild,
            ));
            ModeFlow::Continue
        });
        lab.run(0.3);
        lab.snapshot();
        lab.movement().leave_mode();
        lab.run(1.5);
        expect("the way made", lab.position().norm(), ..0.5);
        expect_near("the head", lab.shown_at(lab.bone("head")).y, 1.58, 0.06);
    }
}
