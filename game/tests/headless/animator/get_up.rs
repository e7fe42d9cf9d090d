//! The built-in clips for getting up, as they are drawn.

use crate::lab::*;
use surefoot::editor::HumanoidRig;

const BOTH: [MoveClip; 2] = [MoveClip::GetUpFaceUp, MoveClip::GetUpFaceDown];
/// Poses looked at in a clip: 30 a second, so that most fall between its keys.
const POSES: usize = 72;

/// Shows a clip at a share of its length.
struct Posed(MoveClip, f32);

impl Mode for Posed {
    const NAME: &'static str = "posed";
    type Data = ();

    fn step(&self, character: &mut ModeContext, _: &mut ()) -> ModeFlow {
        character.show(Cue::new(self.0).timed(Timing::At(self.1)));
        ModeFlow::Continue
    }
}

/// What `look` finds at even steps from a clip's start to its end.
pub fn play<T>(actor: &Actor, clip: MoveClip, look: impl Fn(&Lab) -> T) -> Vec<T> {
    let mut lab = actor.with_own_machine(Setting::default());
    // Only the clip is to place the skin.
    lab.remove_script::<FootPlacement>();
    lab.remove_script::<DynamicCapsule>();
    lab.run_unchecked(30);
    let poses = (0..=POSES).map(|pose| {
        let share = pose as f32 / POSES as f32;
        lab.movement().enter_mode(Posed(clip, share));
        // The clip fades in, and after that is drawn two ticks late.
        lab.run_unchecked(if pose == 0 { 60 } else { 3 });
        look(&lab)
    });
    poses.collect()
}

#[test]
fn the_mannequin_gets_up_on_the_floor_and_not_in_it() {
    for clip in BOTH {
        let spans = play(&OWN, clip, |lab| extent(&lab.skin(|_| true), Vec3::y()));
        for (pose, (lowest, _)) in spans.iter().enumerate() {
            let what = format!("the skin in pose {pose} of {clip:?}");
            expect(&what, *lowest, -VISIBLY_INSIDE..0.01);
        }
        expect("the top, lying", spans[0].1, ..0.3);
        expect_near("the top, standing", spans[POSES].1, HEIGHT, 0.03);
    }
}

#[test]
#[ignore = "needs SUREFOOT_ASSETS"]
fn other_rigs_get_up_from_the_floor_with_their_hands_on_it() {
    // The robot's arms reach its feet and have no wrists, so its hands dip further.
    let dips = [
        (&REALISTIC, VISIBLY_INSIDE),
        (&MANNEQUINY, VISIBLY_INSIDE),
        (&CYBERPUNK, VISIBLY_INSIDE),
        (&KNIGHT, VISIBLY_INSIDE),
        (&ROBOT, 0.1),
    ];
    let is_hand = |bone: &Node| {
        let name = bone.name().to_lowercase();
        ["hand.", "palm", "index"]
            .iter()
            .any(|word| name.contains(word))
    };
    for (actor, dip) in dips {
        let (mut lab, model) = wearing(actor.file, actor.scale);
        let rig = HumanoidRig::of(lab.graph(), model).unwrap();
        let thigh = lab.node(rig.thighs()[0]).name_owned();
        for clip in BOTH {
            let what = |part: &str| format!("{part} of {} in {clip:?}", actor.file);
            let poses = play(actor, clip, |lab| {
                let hands = extent(&lab.skin(is_hand), Vec3::y()).0;
                expect(&what("a hand"), hands, -dip..HEIGHT);
                (lab.shown_at(lab.bone(&thigh)), lab.joints())
            });
            let (lying, standing) = (poses[0].0, poses[POSES].0);
            expect(&what("the lying hip"), lying.y, 0.05..0.26);
            expect(&what("the travel"), (standing - lying).xz().norm(), ..0.5);
            let steps = poses.windows(2).map(|two| furthest(&two[0].1, &two[1].1));
            let step = steps.fold(0.0, f32::max);
            println!("{}: {step:.3} m", what("the longest step"));
            expect(&what("a joint's step"), step, ..0.15);
        }
    }
}
