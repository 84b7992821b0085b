//! Lists of work that the CPU begins and a pass may add to. `work_list.glsl` gives their layout.

use firn_shaders::passes::{LIST_HEADER_WORDS, MAX_GROUPS};

use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Frame};

/// Whether an item is to be worked on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    No,
    /// A pass on the GPU decides.
    Maybe,
    Yes,
}

/// The numbers of the items that a pass is to work on. It lasts for one frame.
pub struct WorkList {
    pub words: Buffer<u32>,
    /// Whether any item is left to the GPU.
    pub may_grow: bool,
    starts_empty: bool,
}

impl WorkList {
    /// Lists the items that are due. Each is to have `groups_each` groups, along z.
    pub fn new(frame: &mut Frame, name: &'static str, items: &[Due], groups_each: u32) -> Result<Self> {
        let first_item = LIST_HEADER_WORDS as usize + items.len().div_ceil(u32::BITS as usize);
        let mut words = vec![0; LIST_HEADER_WORDS as usize];
        words.extend(items.chunks(u32::BITS as usize).map(closed_bits));
        words.extend((0..).zip(items).filter(|&(_, &due)| due == Due::Yes).map(|(number, _)| number));
        let len = (words.len() - first_item) as u32;
        let header = [len.min(MAX_GROUPS), len.div_ceil(MAX_GROUPS), groups_each, len, first_item as u32];
        words[..header.len()].copy_from_slice(&header);

        let mut list = Self {
            words: frame.transient_buffer(name, first_item + items.len())?,
            may_grow: items.contains(&Due::Maybe),
            starts_empty: len == 0,
        };
        if list.may_have_items() {
            frame.upload(&mut list.words, 0, &words);
        }
        Ok(list)
    }

    pub fn may_have_items(&self) -> bool {
        self.may_grow || !self.starts_empty
    }

    /// Returns the groups that work through it. A list that must stay empty costs no pass.
    pub fn dispatch(&self) -> Dispatch {
        if self.may_have_items() { Dispatch::indirect(&self.words) } else { Dispatch::groups(0) }
    }
}

/// Returns a bit for each item that the GPU must not add.
fn closed_bits(items: &[Due]) -> u32 {
    items.iter().rev().fold(0, |bits, &due| bits << 1 | u32::from(due != Due::Maybe))
}
