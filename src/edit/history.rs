//! Undo and redo, as swaps of whole-world snapshots.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::world::World;

#[derive(Debug)]
struct UndoStep {
    label: &'static str,
    /// The world on the far side of the step.
    world: Arc<World>,
    /// What that world holds beyond its neighbour.
    bytes: usize,
}

#[derive(Debug)]
pub struct History {
    world: Arc<World>,
    undo: VecDeque<UndoStep>,
    redo: VecDeque<UndoStep>,
    undo_bytes: usize,
    max_bytes: usize,
}

impl History {
    /// The editor's cap on what undo keeps.
    pub const DEFAULT_MAX_BYTES: usize = 1 << 30;

    /// The oldest steps are dropped to stay within `max_bytes`, but the newest is always kept.
    pub fn new(world: Arc<World>, max_bytes: usize) -> Self {
        Self { world, undo: VecDeque::new(), redo: VecDeque::new(), undo_bytes: 0, max_bytes }
    }

    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    /// Makes `world` the present, as one step.
    pub fn commit(&mut self, label: &'static str, world: Arc<World>) {
        self.redo.clear();
        let step = self.swap_in(label, world);
        self.remember(step);
    }

    /// Returns whether there was a step to undo.
    pub fn undo(&mut self) -> bool {
        let Some(step) = self.undo.pop_back() else { return false };
        self.undo_bytes -= step.bytes;
        let step = self.swap_in(step.label, step.world);
        self.redo.push_front(step);
        true
    }

    /// Returns whether there was a step to redo.
    pub fn redo(&mut self) -> bool {
        let Some(step) = self.redo.pop_front() else { return false };
        let step = self.swap_in(step.label, step.world);
        self.remember(step);
        true
    }

    /// The steps that led to the present, oldest first.
    pub fn undo_labels(&self) -> impl DoubleEndedIterator<Item = &'static str> + ExactSizeIterator {
        self.undo.iter().map(|step| step.label)
    }

    /// The steps that were undone, next first.
    pub fn redo_labels(&self) -> impl ExactSizeIterator<Item = &'static str> {
        self.redo.iter().map(|step| step.label)
    }

    /// The memory held for undo.
    pub fn bytes(&self) -> usize {
        self.undo_bytes
    }

    fn swap_in(&mut self, label: &'static str, world: Arc<World>) -> UndoStep {
        let world = std::mem::replace(&mut self.world, world);
        UndoStep { label, bytes: world.bytes_apart_from(&self.world), world }
    }

    fn remember(&mut self, step: UndoStep) {
        self.undo_bytes += step.bytes;
        self.undo.push_back(step);
        while self.undo_bytes > self.max_bytes && self.undo.len() > 1 {
            self.undo_bytes -= self.undo.pop_front().map_or(0, |oldest| oldest.bytes);
        }
    }
}
