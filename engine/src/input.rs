//! What the player is doing, as plain data that can be recorded.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

macro_rules! keys {
    ($($key:ident)*) => {
        /// A key by its place on a US keyboard, so WASD is the same shape in every layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each is named for its key")]
        pub enum Key { $($key),* }
    };
}

keys! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    One Two Three Four Five
    Up Down Left Right Space Enter Escape Tab Shift Control
}

/// The controls during one tick. A tap that is shorter than a tick is held for one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub(crate) held: BTreeSet<Key>,
    pub(crate) held_before: BTreeSet<Key>,
}

impl Input {
    /// Whether the key is down.
    pub fn held(&self, key: Key) -> bool {
        self.held.contains(&key)
    }

    /// Whether the key went down in this tick.
    pub fn pressed(&self, key: Key) -> bool {
        self.held(key) && !self.held_before.contains(&key)
    }

    /// −1, 0 or 1, by which side has a key down.
    pub fn axis(&self, negative: &[Key], positive: &[Key]) -> f32 {
        let side = |keys: &[Key]| f32::from(keys.iter().any(|&key| self.held(key)));
        side(positive) - side(negative)
    }
}
