//! One direction of a bad network.

use fyrox::core::rand::{rngs::StdRng, Rng, SeedableRng};
use serde::{de::DeserializeOwned, Serialize};
use std::{collections::VecDeque, marker::PhantomData};

/// Ticks: 100 ms.
pub const DELAY: usize = 6;
const LOSS: f64 = 0.05;

pub struct Link<T> {
    /// One slot for each tick on the way. A lost packet leaves its slot empty.
    packets: VecDeque<Option<String>>,
    random: StdRng,
    message: PhantomData<T>,
}

impl<T: Serialize + DeserializeOwned> Link<T> {
    pub fn new(seed: u64) -> Self {
        Self {
            packets: vec![None; DELAY].into(),
            random: StdRng::seed_from_u64(seed),
            message: PhantomData,
        }
    }

    /// Call once a tick. Sends a message, and returns the one that arrives.
    pub fn carry(&mut self, message: Option<T>) -> Option<T> {
        let packet = message.and_then(|message| ron::to_string(&message).ok());
        let is_lost = self.random.gen_bool(LOSS);
        self.packets.push_back(packet.filter(|_| !is_lost));
        // A damaged packet fails to parse, and is as good as lost.
        ron::from_str(&self.packets.pop_front()??).ok()
    }
}
