//! A saved game and a copy go on with the camera's motion.

use super::*;

#[test]
fn a_save_and_a_copy_see_what_the_original_sees() {
    let cases: [fn(&mut Lab); 4] = [
        |lab| *lab.camera().lag = 0.4,
        |lab| {
            *lab.camera().recentre_speed = 90.0;
            *lab.camera().recentre_delay = 0.1;
        },
        |lab| {
            let root = lab.graph().get_root();
            let target = lab.add_pivot(root, v(-3.0, 6.0, -2.0));
            lab.camera().lock_on(Some(target));
        },
        |lab| {
            lab.camera().shake(5.0, 1.0);
            lab.camera().kick_fov(20.0, 1.0);
        },
    ];
    for (index, case) in cases.into_iter().enumerate() {
        let mut lab = filmed(Setting::default());
        case(&mut lab);
        lab.walk(Vec3::x(), 0.3);
        let pitch = lab.camera().pitch();
        lab.camera().set_pitch(pitch + 3.0);
        let mut twins = [lab.reloaded(), lab.cloned(true), lab.cloned(false)];
        for _ in 0..60 {
            lab.run_engine(1);
            for twin in &mut twins {
                twin.run_engine(1);
                expect(
                    &format!("case {index}'s miss"),
                    (twin.eye() - lab.eye()).norm(),
                    ..0.001,
                );
                expect("the view's error", degrees(twin.view(), lab.view()), ..0.01);
                assert_eq!(twin.lens(), lab.lens());
            }
        }
    }
}
