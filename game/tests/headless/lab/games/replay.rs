//! Records ticks and plays them again, as a networked game does.

use super::*;
use serde::{de::DeserializeOwned, Serialize};

/// As it would arrive from another program.
fn sent<T: Serialize + DeserializeOwned>(value: &T) -> T {
    let text = ron::to_string(value).unwrap();
    let bytes = postcard::to_extend(&ron::from_str::<T>(&text).unwrap(), Vec::new());
    postcard::from_bytes(&bytes.unwrap()).unwrap()
}

impl Lab {
    pub fn snapshot(&mut self) -> Snapshot {
        let body = self.body;
        sent(&snapshot(self.graph(), body).unwrap())
    }

    pub fn replay(&mut self, snapshot: &Snapshot, commands: &[Command]) {
        let (body, dt) = (self.body, 1.0 / self.setting.hertz);
        replay(self.graph(), body, snapshot, commands, dt);
    }

    /// Plays some ticks, and returns what it takes to play them again.
    pub fn record(
        &mut self,
        ticks: usize,
        mut before_tick: impl FnMut(&mut Self, usize),
    ) -> (Snapshot, Vec<Command>) {
        let start = self.snapshot();
        let tick = |tick| {
            before_tick(self, tick);
            self.tick();
            sent(&self.movement().last_command())
        };
        (start, (0..ticks).map(tick).collect())
    }

    /// Asserts that sixty ticks replayed at once end where the live ones did.
    #[track_caller]
    pub fn expect_same_replay(&mut self, before_tick: impl FnMut(&mut Self, usize)) {
        let (start, commands) = self.record(60, before_tick);
        let (end, capsule) = (self.position(), self.capsule_span());
        let (velocity, mode) = (self.movement().velocity(), self.movement().mode());
        self.replay(&start, &[]);
        expect(
            "the error in restoring",
            (self.position() - self.setting.to_case(start.position())).norm(),
            ..1.0e-4,
        );
        self.replay(&start, &commands);
        expect("the error", (self.position() - end).norm(), ..0.002);
        expect(
            "the error in velocity",
            (self.movement().velocity() - velocity).norm(),
            ..0.05,
        );
        expect_near("the capsule's top", self.capsule_span().1, capsule.1, 0.002);
        assert_eq!(self.movement().mode(), mode);
        expect(
            "the lag of the global transform",
            (self.shown_at(self.body) - self.position()).norm(),
            ..1.0e-5,
        );
    }
}
