//! Enough characters to make a crowd.

use super::*;

impl Lab {
    /// They stand on a floor of their own, far from the case. The watched character stays the same.
    pub fn add_bystanders(&mut self) {
        let watched = (self.body, self.capsule);
        self.block(v(90.0, -1.0, -10.0), v(110.0, 0.0, 10.0));
        for index in 0..36 {
            self.spawn(v(
                94.0 + 2.0 * (index / 6) as f32,
                0.0,
                2.0 * (index % 6) as f32 - 6.0,
            ));
        }
        (self.body, self.capsule) = watched;
    }
}
