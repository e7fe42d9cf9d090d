//! One direction of a bad network.

use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};
use serde::{de::DeserializeOwned, Serialize};
use std::{collections::VecDeque, marker::PhantomData};

/// Seconds.
pub const DELAY: f64 = 0.1;
const LOSS: f64 = 0.05;

pub struct Link<T> {
    /// Seconds.
    pub delay: f64,
    /// Each with the time at which it arrives.
    packets: VecDeque<(f64, String)>,
    random: StdRng,
    message: PhantomData<T>,
}

impl<T: Serialize + DeserializeOwned> Link<T> {
    pub fn new(seed: u64) -> Self {
        Self {
            delay: DELAY,
            packets: VecDeque::new(),
            random: StdRng::seed_from_u64(seed),
            message: PhantomData,
        }
    }

    pub fn send(&mut self, now: f64, message: &T) {
        if let (Ok(packet), false) = (ron::to_string(message), self.random.gen_bool(LOSS)) {
            self.packets.push_back((now + self.delay, packet));
        }
    }

    /// All that has arrived. A damaged packet fails to parse, and is as good as lost.
    pub fn receive(&mut self, now: f64) -> Vec<T> {
        let arrived = self.packets.iter().take_while(|(time, _)| *time <= now);
        let arrived = self.packets.drain(..arrived.count());
        arrived
            .filter_map(|(_, packet)| ron::from_str(&packet).ok())
            .collect()
    }
}
