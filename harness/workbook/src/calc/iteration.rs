//! Circular references in a workbook that has iteration switched on.
//!
//! Excel's result depends on its order of calculation and on when it stops, unless the saved values already
//! reproduce themselves. That one case is calculated.

use rustc_hash::FxHashSet;
use sheetlab_model::Value;

use super::{
    Calculator,
    audit::agrees,
    graph::{Key, NodeId, State},
    operand::{Operand, Outcome, refuse},
};

pub(super) const ITERATED: &str = "it is calculated by iteration";

#[derive(Debug, Clone, Default)]
pub(super) struct Iteration {
    /// The cells at which a cycle closed, each with the saved value that stood in for it.
    entries: Vec<(NodeId, Value)>,
    /// How many of the entries have been checked.
    checked: usize,
    /// Cells that did not give their saved value back.
    unsettled: FxHashSet<NodeId>,
}

impl Iteration {
    pub fn first_entry(&self) -> Option<NodeId> {
        self.entries.first().map(|(id, _)| *id)
    }

    pub fn take_entries(&mut self) -> impl Iterator<Item = NodeId> {
        self.checked = 0;
        self.entries.drain(..).map(|(id, _)| id)
    }
}

impl Calculator<'_> {
    /// The value of a running formula, as a cell on its cycle reads it.
    pub(super) fn previous_round(&mut self, id: NodeId) -> Outcome<Operand> {
        if let Key::Cell(cell) = self.graph.nodes[id].key
            && let Some(saved) = self.book.cell(cell).filter(|saved| saved.value != Value::Empty)
            && self.changes.is_empty()
            && !self.iteration.unsettled.contains(&id)
        {
            self.iteration.entries.push((id, saved.value.clone()));
            return Ok(saved.value.clone().into());
        }
        refuse(ITERATED)
    }

    /// Forgets what was calculated from a saved value that did not come back, and says if there was any.
    pub(super) fn reject_unsettled(&mut self) -> bool {
        let Iteration { entries, checked, unsettled } = &mut self.iteration;
        let known = unsettled.len();
        for (id, saved) in &entries[std::mem::replace(checked, entries.len())..] {
            if !matches!(&self.graph.nodes[*id].state, State::Done(Ok(Operand::Value(value))) if agrees(saved, value))
            {
                unsettled.insert(*id);
                self.graph.invalidate(*id);
            }
        }
        unsettled.len() > known
    }
}
