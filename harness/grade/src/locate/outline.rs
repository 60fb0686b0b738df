//! A sheet as labels and values, each linked to its neighbours along its row and its column.

use rustc_hash::FxHashMap;
use sheetlab_model::{Position, Role, Value};
use sheetlab_workbook::{CellRef, PlantedName, SheetId};

use super::wording::Wording;

/// An item's place in its outline.
pub(super) type Id = usize;

/// Rows and columns are treated alike, so that items may run across as well as down.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Axis {
    Row,
    Column,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::Row, Self::Column];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// How far along a line of this axis a position is.
    pub fn step(self, at: Position) -> u32 {
        if self == Self::Row { at.column } else { at.row }
    }

    /// Which line of this axis a position is on.
    pub fn line(self, at: Position) -> u32 {
        self.other().step(at)
    }

    pub fn position(self, line: u32, step: u32) -> Position {
        if self == Self::Row { Position::new(line, step) } else { Position::new(step, line) }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Kind {
    /// Text, or a number that names a row or column.
    Label(Wording),
    Constant,
    Formula,
    /// An empty cell that a formula reads.
    Slot,
}

#[derive(Debug, Clone)]
pub(super) struct Item {
    pub position: Position,
    pub kind: Kind,
    /// The text of a label, or the value of a constant. Results of formulas are never looked at.
    pub value: Value,
    links: [Link; 2],
}

#[derive(Debug, Clone, Copy, Default)]
struct Link {
    before: Option<Id>,
    after: Option<Id>,
    /// The first item of its run. A label after an empty cell starts a new run.
    run: Id,
    /// The last label before it in its run.
    heading: Option<Id>,
    /// No gap parts it from the values that follow that label.
    near: bool,
}

/// What the study knows about an item of the solution.
#[derive(Debug, Clone, Default)]
pub(super) struct Known {
    pub role: Option<Role>,
    pub holds_text: bool,
    /// The handout has it too.
    pub old: bool,
    /// The hidden name that its cell has in a prepared handout.
    pub planted: Option<PlantedName>,
    /// Other wordings: the handout's, and the study's aliases.
    pub aliases: Vec<Wording>,
}

impl Item {
    pub fn new(position: Position, kind: Kind, value: Value) -> Self {
        Self { position, kind, value, links: Default::default() }
    }

    pub fn wording(&self) -> Option<&Wording> {
        if let Kind::Label(wording) = &self.kind { Some(wording) } else { None }
    }

    pub fn is_label(&self) -> bool {
        self.wording().is_some()
    }
}

/// The lines in use that may lie between a label and its first value.
const LABEL_REACH: usize = 2;

#[derive(Debug, Clone)]
pub(super) struct Outline {
    pub sheet: SheetId,
    pub name: String,
    items: Vec<Item>,
}

impl std::ops::Index<Id> for Outline {
    type Output = Item;

    fn index(&self, id: Id) -> &Item {
        &self.items[id]
    }
}

impl Outline {
    /// `items` are in reading order.
    pub fn new(sheet: SheetId, name: String, mut items: Vec<Item>) -> Self {
        for axis in Axis::BOTH {
            let used = used_steps(&items, axis);
            let rank = |at| used.partition_point(|&step| step < axis.step(at));
            let mut last = FxHashMap::default();
            for id in 0..items.len() {
                let at = items[id].position;
                let mut link = Link { run: id, ..Link::default() };
                if let Some(before) = last.insert(axis.line(at), id) {
                    items[before].links[axis as usize].after = Some(id);
                    let previous = &items[before];
                    let adjacent = axis.step(at) == axis.step(previous.position) + 1;
                    let inherited = previous.links[axis as usize];
                    if previous.is_label() && (adjacent || !items[id].is_label()) {
                        let near = adjacent || rank(at) - rank(previous.position) <= LABEL_REACH + 1;
                        link = Link { heading: Some(before), near, ..inherited };
                    } else if adjacent || !items[id].is_label() {
                        link = Link { near: inherited.near && adjacent, ..inherited };
                    }
                    (link.before, link.after) = (Some(before), None);
                }
                items[id].links[axis as usize] = link;
            }
        }
        Self { sheet, name, items }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn labels(&self) -> impl Iterator<Item = (Id, &Wording)> {
        self.items.iter().enumerate().filter_map(|(id, item)| Some((id, item.wording()?)))
    }

    pub fn values(&self) -> impl Iterator<Item = Id> {
        (0..self.len()).filter(|&id| !self[id].is_label())
    }

    pub fn at(&self, position: Position) -> Option<Id> {
        self.items.binary_search_by_key(&position, |item| item.position).ok()
    }

    pub fn cell(&self, id: Id) -> CellRef {
        CellRef { sheet: self.sheet, position: self[id].position }
    }

    /// Each item's position once empty rows and columns are taken out.
    pub fn packed(&self) -> Vec<Position> {
        let [columns, rows] = Axis::BOTH.map(|axis| used_steps(&self.items, axis));
        let rank = |used: &[u32], step| used.partition_point(|&other| other < step) as u32;
        let pack =
            |item: &Item| Position::new(rank(&rows, item.position.row), rank(&columns, item.position.column));
        self.items.iter().map(pack).collect()
    }

    fn link(&self, id: Id, axis: Axis) -> Link {
        self[id].links[axis as usize]
    }

    /// The items that follow in the line, or with `forwards` false those before, nearest first.
    pub fn walk(&self, id: Id, axis: Axis, forwards: bool) -> impl Iterator<Item = Id> {
        let next = move |id| if forwards { self.link(id, axis).after } else { self.link(id, axis).before };
        std::iter::successors(next(id), move |&id| next(id))
    }

    /// As [`Self::walk`], up to the first empty cell.
    pub fn touching(&self, id: Id, axis: Axis, forwards: bool) -> impl Iterator<Item = Id> {
        let start = axis.step(self[id].position);
        let items = self.walk(id, axis, forwards).zip(1..);
        items
            .take_while(move |&(id, count)| axis.step(self[id].position).abs_diff(start) == count)
            .map(|(id, _)| id)
    }

    /// All items of the run that holds this one.
    pub fn run(&self, id: Id, axis: Axis) -> impl Iterator<Item = Id> {
        let first = self.link(id, axis).run;
        [first]
            .into_iter()
            .chain(self.walk(first, axis, true).take_while(move |&id| self.link(id, axis).run == first))
    }

    pub fn same_run(&self, a: Id, b: Id, axis: Axis) -> bool {
        self.link(a, axis).run == self.link(b, axis).run
    }

    /// The label to the left of an item, or above it.
    pub fn heading(&self, id: Id, axis: Axis) -> Option<Id> {
        self.link(id, axis).heading
    }

    /// The heading, if no gap lies between the values. A far one may belong to another block.
    pub fn near_heading(&self, id: Id, axis: Axis) -> Option<Id> {
        self.heading(id, axis).filter(|_| self.link(id, axis).near)
    }

    /// The values whose near heading this label is.
    pub fn span(&self, label: Id, axis: Axis) -> impl Iterator<Item = Id> {
        self.walk(label, axis, true)
            .take_while(move |&id| !self[id].is_label() && self.near_heading(id, axis) == Some(label))
    }

    pub fn heads(&self, label: Id, axis: Axis) -> bool {
        self.span(label, axis).next().is_some()
    }

    /// The heading of which this is the only value, as in a list of named figures.
    pub fn own_label(&self, id: Id, axis: Axis) -> Option<Id> {
        self.near_heading(id, axis).filter(|&label| self.span(label, axis).nth(1).is_none())
    }

    /// Whether a value has a label to itself, rather than lying in a table.
    pub fn is_listed(&self, id: Id) -> bool {
        Axis::BOTH.into_iter().any(|axis| self.own_label(id, axis).is_some())
    }
}

fn used_steps(items: &[Item], axis: Axis) -> Vec<u32> {
    let used: rustc_hash::FxHashSet<u32> = items.iter().map(|item| axis.step(item.position)).collect();
    let mut used = Vec::from_iter(used);
    used.sort_unstable();
    used
}
