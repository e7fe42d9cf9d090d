use super::*;
use serde::{de::DeserializeOwned, Serialize};

/// Always wants to start, and goes east at its speed.
struct Named<const NAME: char, const PRIORITY: i8>(f32);

impl<const NAME: char, const PRIORITY: i8> Mode for Named<NAME, PRIORITY> {
    const NAME: &'static str = if NAME == 'a' { "a" } else { "b" };
    const PRIORITY: i8 = PRIORITY;
    type Data = ();

    fn wants_to_start(&self, _: &ModeContext) -> Option<()> {
        (self.0 != 0.0).then_some(())
    }

    fn step(&self, character: &mut ModeContext, _: &mut ()) -> ModeFlow {
        character.slide(Vec3::x() * self.0);
        ModeFlow::Continue
    }
}

#[test]
fn the_mode_that_starts_goes_by_priority_then_order_and_a_name_is_taken_once() {
    type SetUp = fn(&mut Modes);
    let cases: [(&str, SetUp, f32); 6] = [
        (
            "the first added",
            |it| _ = [it.add(Named::<'a', 0>(1.0)), it.add(Named::<'b', 0>(2.0))],
            1.0,
        ),
        (
            "the higher priority",
            |it| _ = [it.add(Named::<'a', 0>(1.0)), it.add(Named::<'b', 1>(2.0))],
            2.0,
        ),
        (
            "the first that wants to",
            |it| _ = [it.add(Named::<'a', 1>(0.0)), it.add(Named::<'b', 0>(2.0))],
            2.0,
        ),
        (
            "new settings",
            |it| _ = [it.add(Named::<'a', 0>(1.0)), it.add(Named::<'a', 0>(2.0))],
            2.0,
        ),
        (
            "none, as its place is taken",
            |it| _ = [it.add(Named::<'a', 1>(0.0)), it.add(Named::<'a', 0>(2.0))],
            0.0,
        ),
        (
            "the one that is left",
            |it| {
                it.add(Named::<'a', 1>(1.0));
                it.add(Named::<'a', 0>(2.0));
                it.remove::<Named<'a', 1>>();
            },
            2.0,
        ),
    ];
    for (case, set_up, speed) in cases {
        let mut it = Case::new(60.0, &[floor()]);
        set_up(&mut it.modes);
        expect_near(it.run(1.0).x, speed, 0.001, case);
    }
}

/// Keeps this value as its data.
struct Keeps<T>(T);

impl<T: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static> Mode for Keeps<T> {
    const NAME: &'static str = "keeps";
    type Data = T;

    fn step(&self, _: &mut ModeContext, data: &mut T) -> ModeFlow {
        data.clone_from(&self.0);
        ModeFlow::Continue
    }
}

#[test]
fn data_is_kept_up_to_its_limit_and_without_nan() {
    fn is_kept(mode: impl Mode) -> bool {
        let mut it = Case::new(60.0, &[floor()]);
        it.command.mode = Some(ModeChange::Enter(it.modes.add(mode)));
        let fault = it.tick().move_result.mode_fault;
        assert_eq!(fault.is_none(), it.state.mode.is_some());
        fault.is_none()
    }
    assert!(is_kept(Keeps([1.5f32; 32])));
    assert!(is_kept(Keeps(([0.0f32; 31], f32::INFINITY))));
    assert!(is_kept(Keeps(u32::MAX)));
    assert!(!is_kept(Keeps(([1.5f32; 32], true))));
    assert!(!is_kept(Keeps(([0.0f32; 31], f32::NAN))));
    assert!(!is_kept(Keeps(f64::NAN)));
}

#[test]
fn a_mode_that_switches_to_itself_for_ever_ends() {
    struct Echo;

    impl Mode for Echo {
        const NAME: &'static str = "echo";
        type Data = ();

        fn step(&self, character: &mut ModeContext, _: &mut ()) -> ModeFlow {
            character.switch_to::<Self>(())
        }
    }

    let mut it = Case::new(60.0, &[floor()]);
    it.command.mode = Some(ModeChange::Enter(it.modes.add(Echo)));
    expect_near(it.walk(Vec3::z(), 1.0).z, 3.8, 0.003, "the walk");
}
