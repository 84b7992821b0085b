//! The steps that a player can undo.

use std::collections::VecDeque;

/// What the player has done, each step as whatever the game needs in order to take it back.
///
/// One step at a time is open, and gathers what a drag or a volley does. [`SnowChange`](crate::snow::SnowChange)
/// is the snow's part of a step.
pub struct History<S> {
    max_steps: usize,
    done: VecDeque<S>,
    open: Option<S>,
}

impl<S> History<S> {
    /// Makes an empty history, which forgets its oldest step once it has more than this many.
    pub fn new(max_steps: usize) -> Self {
        Self { max_steps, done: VecDeque::new(), open: None }
    }

    /// Lends the open step, which `begin` makes if there is none.
    pub fn open(&mut self, begin: impl FnOnce() -> S) -> &mut S {
        self.open.get_or_insert_with(begin)
    }

    /// Closes the open step, if there is one, after `end` has finished it.
    pub fn close(&mut self, end: impl FnOnce(&mut S)) {
        let Some(mut step) = self.open.take() else { return };
        end(&mut step);
        self.done.push_back(step);
        if self.done.len() > self.max_steps {
            self.done.pop_front();
        }
    }

    /// Returns the newest step, open or not.
    pub fn last(&self) -> Option<&S> {
        self.open.as_ref().or(self.done.back())
    }

    /// Takes out the newest step, for the game to undo.
    pub fn pop(&mut self) -> Option<S> {
        self.open.take().or_else(|| self.done.pop_back())
    }
}
