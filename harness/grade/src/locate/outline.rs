//! A sheet as labels and values, each linked to its neighbours along its row and its column.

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
}

/// An item's place in its row or column. Ids are kept in 32 bits, since a sheet may have a million links.
#[derive(Debug, Clone, Copy, Default)]
struct Link {
    before: Option<u32>,
    after: Option<u32>,
    /// The first and last item of its run. A label after an empty cell starts a new run.
    run: [u32; 2],
    /// The first and last item up to the empty cells on both sides.
    stretch: [u32; 2],
    /// The last label before it in its run.
    heading: Option<u32>,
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
        Self { position, kind, value }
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
    links: [Vec<Link>; 2],
    /// Whether each item is a label without a value in its row.
    titles: Vec<bool>,
}

impl std::ops::Index<Id> for Outline {
    type Output = Item;

    fn index(&self, id: Id) -> &Item {
        &self.items[id]
    }
}

impl Outline {
    /// `items` are in reading order.
    pub fn new(sheet: SheetId, name: String, items: Vec<Item>) -> Self {
        let links = Axis::BOTH.map(|axis| links(&items, axis));
        let mut outline = Self { sheet, name, titles: vec![false; items.len()], items, links };
        let mut first = 0;
        while first < outline.len() {
            let end = outline.stretch_ends(first, Axis::Row)[1] + 1;
            let labels = (first..end).take_while(|&id| outline[id].is_label()).count();
            if labels > 0 && !outline.heads(first + labels - 1, Axis::Row) {
                outline.titles[first..first + labels].fill(true);
            }
            first = end;
        }
        outline
    }

    /// The outline with these empty cells as items too.
    pub fn with_slots(self, slots: &[Position]) -> Self {
        if slots.is_empty() {
            return self;
        }
        let mut items = self.items;
        items.extend(slots.iter().map(|&at| Item::new(at, Kind::Slot, Value::Empty)));
        items.sort_by_key(|item| item.position);
        Self::new(self.sheet, self.name, items)
    }

    /// Whether a label has no value in its row, as a title or a column's header.
    pub fn is_title(&self, label: Id) -> bool {
        self.titles[label]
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

    fn link(&self, id: Id, axis: Axis) -> &Link {
        &self.links[axis as usize][id]
    }

    /// The first and last of the items that touch this one, or one another, along the axis.
    pub fn stretch_ends(&self, id: Id, axis: Axis) -> [Id; 2] {
        self.link(id, axis).stretch.map(|id| id as Id)
    }

    /// The first item after the run that holds this one.
    pub fn next_run(&self, id: Id, axis: Axis) -> Option<Id> {
        self.walk(self.link(id, axis).run[1] as Id, axis, true).next()
    }

    /// The items that follow in the line, or with `forwards` false those before, nearest first.
    pub fn walk(&self, id: Id, axis: Axis, forwards: bool) -> impl Iterator<Item = Id> {
        let next = move |id| {
            let link = self.link(id, axis);
            (if forwards { link.after } else { link.before }).map(|id| id as Id)
        };
        std::iter::successors(next(id), move |&id| next(id))
    }

    /// As [`Self::walk`], up to the first empty cell.
    pub fn touching(&self, id: Id, axis: Axis, forwards: bool) -> impl Iterator<Item = Id> {
        let stretch = self.link(id, axis).stretch;
        self.walk(id, axis, forwards).take_while(move |&other| self.link(other, axis).stretch == stretch)
    }

    /// All items of the run that holds this one.
    pub fn run(&self, id: Id, axis: Axis) -> impl Iterator<Item = Id> {
        let first = self.link(id, axis).run[0] as Id;
        [first]
            .into_iter()
            .chain(self.walk(first, axis, true).take_while(move |&id| self.same_run(first, id, axis)))
    }

    pub fn same_run(&self, a: Id, b: Id, axis: Axis) -> bool {
        self.link(a, axis).run == self.link(b, axis).run
    }

    /// The label to the left of an item, or above it.
    pub fn heading(&self, id: Id, axis: Axis) -> Option<Id> {
        self.link(id, axis).heading.map(|id| id as Id)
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

fn links(items: &[Item], axis: Axis) -> Vec<Link> {
    let used = used_steps(items, axis);
    let rank = |at| used.partition_point(|&step| step < axis.step(at));
    let mut links: Vec<Link> = Vec::with_capacity(items.len());
    let mut last_in_column = Vec::new();
    for (item, id) in items.iter().zip(0_u32..) {
        let at = item.position;
        let before = if axis == Axis::Row {
            id.checked_sub(1).filter(|&before| items[before as Id].position.row == at.row)
        } else {
            last_in_column.resize(last_in_column.len().max(at.column as usize + 1), None);
            last_in_column[at.column as usize].replace(id)
        };
        let mut link = Link { before, run: [id; 2], stretch: [id; 2], ..Link::default() };
        if let Some(before) = before {
            let (previous, inherited) = (&items[before as Id], &mut links[before as Id]);
            inherited.after = Some(id);
            let adjacent = axis.step(at) == axis.step(previous.position) + 1;
            if adjacent {
                link.stretch[0] = inherited.stretch[0];
            }
            if adjacent || !item.is_label() {
                link.run[0] = inherited.run[0];
                (link.heading, link.near) = if previous.is_label() {
                    (Some(before), adjacent || rank(at) - rank(previous.position) <= LABEL_REACH + 1)
                } else {
                    (inherited.heading, inherited.near && adjacent)
                };
            }
        }
        links.push(link);
    }
    for id in (0..links.len()).rev() {
        let Some(next) = links[id].after.map(|after| links[after as Id]) else { continue };
        let link = &mut links[id];
        for (own, next) in [(&mut link.run, next.run), (&mut link.stretch, next.stretch)] {
            if own[0] == next[0] {
                *own = next;
            }
        }
    }
    links
}

/// The rows or columns that hold an item, in order.
fn used_steps(items: &[Item], axis: Axis) -> Vec<u32> {
    let steps = items.iter().map(|item| axis.step(item.position));
    if axis == Axis::Column {
        let mut rows = Vec::from_iter(steps);
        rows.dedup();
        return rows;
    }
    let mut is_used = vec![false; steps.clone().max().map_or(0, |last| last as usize + 1)];
    steps.for_each(|column| is_used[column as usize] = true);
    (0..).zip(is_used).filter_map(|(column, is_used)| is_used.then_some(column)).collect()
}
