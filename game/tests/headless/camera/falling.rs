//! The camera follows a body that falls and gets up.

use super::{picture::*, *};
use fyrox::scene::ragdoll::{Limb, Ragdoll, RagdollBuilder};

/// m/s, after a drop from the character's height. The head of a plank that topples is a little faster.
const FREE_FALL: f32 = 5.9;

struct Fall {
    lab: Lab,
    ragdoll: Handle<Node>,
    limb: Handle<Node>,
}

impl Fall {
    /// A mannequin whose ragdoll is one stiff limb, so that it topples like a plank.
    fn new(hertz: f32, first_person: bool) -> Self {
        let mut lab = Lab::on_floor(at_rate(hertz));
        lab.wear(OWN.file, 1.0);
        lab.play_clip("idle");
        lab.add_camera();
        *lab.camera().first_person = first_person;
        lab.camera().set_pitch(15.0);
        let (hips, shape) = (lab.bone("hips"), ColliderShape::cuboid(0.3, 0.85, 0.12));
        let limb = lab.add_body(
            RigidBodyType::KinematicPositionBased,
            shape,
            v(0.0, 0.9, 0.0),
            70.0,
        );
        // The upright capsule would push the limb that it follows through the floor.
        let (capsule, collider) = (lab.capsule, lab.collider_of(limb));
        lab.collider(capsule).set_collision_groups(groups(1, !2));
        lab.collider(collider)
            .set_collision_groups(groups(2, u32::MAX));
        let ragdoll = RagdollBuilder::new(BaseBuilder::new().with_child(limb))
            .with_character_rigid_body(lab.body.transmute())
            .with_root_limb(Limb {
                bone: hips,
                physical_bone: limb.transmute(),
                children: Vec::new(),
            })
            .with_active(false);
        let ragdoll = ragdoll.build(lab.graph()).to_base();
        lab.run(1.0);
        Self { lab, ragdoll, limb }
    }

    fn set_limp(&mut self, is_limp: bool) {
        *self.lab.graph()[self.ragdoll]
            .cast_mut::<Ragdoll>()
            .unwrap()
            .is_active = is_limp;
    }

    /// Topples it. Returns the camera's greatest speed.
    fn topple(&mut self, mut check: impl FnMut(&mut Lab, f32)) -> f32 {
        self.set_limp(true);
        let limb = self.limb;
        let push = |lab: &mut Lab, time: f32| {
            if time < 0.2 {
                lab.rigid_body(limb).set_ang_vel(-Vec3::x() * 1.5);
            }
            check(lab, time);
        };
        let (speed, _) = fastest(&mut self.lab, 3.0, push);
        expect("the fallen head", head(&self.lab).y, ..0.3);
        speed
    }

    /// Puts the capsule back on the floor, and raises the lying model in 2 s, as a clip would.
    fn get_up(&mut self, mut check: impl FnMut(&mut Lab, f32)) -> f32 {
        let (body, hips) = (self.lab.body, self.lab.bone("hips"));
        let feet = flat(self.lab.position());
        self.set_limp(false);
        self.lab.graph()[body].set_position(feet);
        let player = self.lab.find::<fyrox::scene::animation::AnimationPlayer>();
        self.lab.graph()[player].set_enabled(false);
        let rise = |lab: &mut Lab, time: f32| {
            let share = (time / 2.0).min(1.0);
            let transform = lab.graph()[hips].local_transform_mut();
            transform.set_position(Vec3::y() * (0.12 + 0.82 * share));
            transform.set_rotation(UnitQuaternion::new(
                -Vec3::x() * (1.0 - share) * 90f32.to_radians(),
            ));
            check(lab, time);
        };
        fastest(&mut self.lab, 3.5, rise).0
    }
}

fn head(lab: &Lab) -> Vec3 {
    lab.shown_at(lab.bone("head"))
}

/// The point that the camera looks at, if nothing has shortened its arm.
fn focus(lab: &Lab) -> Vec3 {
    lab.eye() + lab.view() * 4.0
}

#[test]
fn the_focus_eases_down_to_a_fallen_body_and_back_up() {
    for hertz in RATES {
        let mut fall = Fall::new(hertz, false);
        let standing = fall.lab.eye_offset();
        let keeps_head = |lab: &mut Lab, _| expect("the head", lab.off_centre(head(lab)), ..0.6);
        let down = fall.topple(keeps_head);
        let trunk = (head(&fall.lab) + fall.lab.shown_at(fall.lab.bone("hips"))) / 2.0;
        expect(
            "the miss of the trunk",
            (focus(&fall.lab) - trunk).norm(),
            ..0.3,
        );
        let up = fall.get_up(|lab, time| {
            keeps_head(lab, time);
            if time < 1.5 {
                expect(
                    "the focus over the head",
                    focus(lab).y - head(lab).y,
                    -0.3..0.35,
                );
            }
        });
        println!("{hertz} Hz: {down} m/s down, {up} m/s up");
        expect("the speed down", down, ..FREE_FALL);
        expect("the speed up", up, ..1.5);
        expect(
            "the miss afterwards",
            (fall.lab.eye_offset() - standing).norm(),
            ..0.01,
        );
    }
}

#[test]
fn the_eyes_stay_at_the_head_and_never_see_its_inside() {
    for hertz in RATES {
        let mut fall = Fall::new(hertz, true);
        let check = |lab: &mut Lab, time: f32| {
            expect(
                &format!("the eyes from the head at {time} s"),
                (lab.eye() - head(lab)).norm(),
                ..0.3,
            );
            if ((time * hertz).round() as usize).is_multiple_of(6) {
                let (seen, _) = pixels(lab, lab.find::<Camera>());
                assert!(
                    seen.iter().all(|pixel| pixel.distance > 0.05),
                    "at {time} s"
                );
            }
            expect("the eyes' height", lab.eye().y, 0.14..);
        };
        expect("the speed down", fall.topple(check), ..1.3 * FREE_FALL);
        assert!(!drawn(&fall.lab, fall.lab.find::<Camera>(), COLOUR).is_empty());
        expect("the speed up", fall.get_up(check), ..2.5);
    }
}

#[test]
fn the_camera_does_not_turn_a_character_that_is_down() {
    let mut fall = Fall::new(60.0, true);
    fall.topple(|_, _| {});
    fall.lab.camera().set_yaw(90.0);
    fall.get_up(|lab, time| {
        if time < 1.2 {
            expect(
                "the turn",
                degrees(lab.movement().front().unwrap(), Vec3::z()),
                ..1.0,
            );
        }
    });
    expect(
        "the turn once up",
        degrees(fall.lab.movement().front().unwrap(), Vec3::x()),
        ..1.0,
    );
}

#[test]
fn a_body_under_a_low_roof_is_seen_from_under_it_and_in_a_copy_too() {
    let mut fall = Fall::new(60.0, false);
    fall.topple(|_, _| {});
    let roof = Block::between(v(-9.0, 0.7, -9.0), v(9.0, 0.8, 9.0));
    fall.lab.blocks(&[roof]);
    fall.lab.run_unchecked(30);
    expect("the camera's height", fall.lab.eye().y, 0.14..0.56);
    let mut copy = fall.lab.cloned(false);
    copy.run_engine(5);
    expect(
        "the copy's miss",
        (copy.eye() - fall.lab.eye()).norm(),
        ..0.02,
    );
}

#[test]
fn the_character_s_own_limbs_never_push_the_camera() {
    let mut lab = filmed(Setting::default());
    let [ragdoll, limb] = lab.add_ragdoll(lab.body);
    // As large as a wall, and between the character and the camera.
    let collider = lab.collider_of(limb);
    lab.collider(collider)
        .set_shape(ColliderShape::cuboid(2.0, 2.0, 0.3));
    lab.graph()[collider].set_position(v(0.0, 1.6, -2.0));
    lab.rigid_body(limb).set_gravity_scale(0.0);
    for is_limp in [false, true] {
        *lab.graph()[ragdoll]
            .cast_mut::<Ragdoll>()
            .unwrap()
            .is_active = is_limp;
        fastest(&mut lab, 1.0, |lab, _| {
            expect_near("the distance", lab.eye_offset().z, -4.0, 0.1)
        });
    }
    expect(
        "the focus on a body with no skeleton",
        lab.eye_offset().y,
        0.2..0.35,
    );
}

#[test]
fn neither_a_shift_of_the_origin_nor_a_hitch_loses_a_falling_body() {
    let [mut fall, mut twin] = [(); 2].map(|()| {
        let mut fall = Fall::new(60.0, false);
        fall.set_limp(true);
        let limb = fall.limb;
        fall.lab.run_engine(1);
        fall.lab.rigid_body(limb).set_lin_vel(v(3.0, 4.0, 0.0));
        fall.lab.run_engine(15);
        fall.lab
    });
    fall.shift_origin(Shift::RootNodes, v(-100.0, 30.0, 50.0));
    for _ in 0..10 {
        fall.run_engine(1);
        twin.run_engine(1);
        expect(
            "the change",
            (fall.eye_offset() - twin.eye_offset()).norm(),
            ..0.1,
        );
    }
    step(&mut twin.engine, 1.0);
    fastest(&mut twin, 1.0, |lab, time| {
        // The engine shows the hitch's step one tick later.
        if time > 0.04 {
            expect("the head", lab.off_centre(head(lab)), ..0.9);
        }
    });
}
