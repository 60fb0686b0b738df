//! What has been calculated, and who read it.

use rustc_hash::FxHashMap;
use sheetlab_model::Position;

use super::operand::{Operand, Outcome};
use crate::{CellRef, Region, SheetId};

/// Ranges are filed under the blocks of the grid that they touch. These are the blocks' heights and widths, in bits.
const BLOCK_SIZES: [(u32, u32); 8] = [(2, 4), (7, 2), (12, 2), (20, 2), (2, 14), (7, 14), (12, 14), (20, 14)];

/// Running totals read a range for each row. Keeping all of those would take quadratic memory.
const MAX_KEPT_VALUES: usize = 4_000_000;

/// Following a change may look at this many ranges for each node. Beyond that, calculating everything again is quicker.
const RANGES_PER_NODE: usize = 16;

pub(super) type NodeId = usize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Cell(CellRef),
    /// The whole result of the array formula that starts in this cell.
    Array(CellRef),
    Range(Region),
}

#[derive(Debug, Clone)]
pub(super) enum State {
    Stale,
    Running,
    Done(Outcome<Operand>),
}

#[derive(Debug, Clone)]
pub(super) struct Node {
    pub key: Key,
    pub state: State,
    /// Counts invalidations. A reading by an earlier generation no longer matters.
    generation: u32,
    readers: Vec<(NodeId, u32)>,
}

const TILE: u32 = 8;

/// One more than the node of each cell, row by row; 0 for none.
type Tile = [u32; (TILE * TILE) as usize];

#[derive(Debug, Clone, Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// The nodes of arrays and ranges.
    ids: FxHashMap<Key, NodeId>,
    /// Those of cells, in squares of the grid. Formulas mostly read their neighbours, which so stay in the cache.
    tiles: FxHashMap<(SheetId, u32, u32), Box<Tile>>,
    /// For each block size, the ranges by sheet, block row and block column.
    blocks: [FxHashMap<(SheetId, u32, u32), Vec<NodeId>>; BLOCK_SIZES.len()],
    kept_ranges: Vec<NodeId>,
    kept_values: usize,
}

impl Graph {
    pub fn node(&mut self, key: Key) -> NodeId {
        let new = self.nodes.len();
        let id = match key {
            Key::Cell(CellRef { sheet, position: Position { row, column } }) => {
                let tile =
                    self.tiles.entry((sheet, row / TILE, column / TILE)).or_insert_with(|| Box::new([0; _]));
                let slot = &mut tile[(row % TILE * TILE + column % TILE) as usize];
                if *slot == 0 {
                    *slot = new as u32 + 1;
                }
                *slot as NodeId - 1
            }
            _ => *self.ids.entry(key).or_insert(new),
        };
        if id == new {
            self.nodes.push(Node { key, state: State::Stale, generation: 0, readers: Vec::new() });
            if let Key::Range(region) = key {
                self.file_range(id, region);
            }
        }
        id
    }

    pub fn has_range(&self, region: Region) -> bool {
        self.ids.contains_key(&Key::Range(region))
    }

    fn file_range(&mut self, id: NodeId, Region { sheet, area }: Region) {
        let fits = |&(rows, columns): &(u32, u32)| area.height() <= 4 << rows && area.width() <= 4 << columns;
        let size = BLOCK_SIZES.iter().position(fits).unwrap_or(BLOCK_SIZES.len() - 1);
        let (rows, columns) = BLOCK_SIZES[size];
        for row in area.first.row >> rows..=area.last.row >> rows {
            for column in area.first.column >> columns..=area.last.column >> columns {
                self.blocks[size].entry((sheet, row, column)).or_default().push(id);
            }
        }
    }

    pub fn record_reading(&mut self, source: NodeId, reader: NodeId) {
        let reading = (reader, self.nodes[reader].generation);
        let readers = &mut self.nodes[source].readers;
        if readers.last() == Some(&reading) {
            return;
        }
        if readers.len() == readers.capacity() {
            let mut readers = std::mem::take(readers);
            readers.retain(|&(id, generation)| self.nodes[id].generation == generation);
            readers.reserve(readers.len());
            self.nodes[source].readers = readers;
        }
        self.nodes[source].readers.push(reading);
    }

    /// Keeps a range's values for its next reader.
    pub fn keep_range(&mut self, id: NodeId, values: Operand, count: usize) {
        if self.kept_values + count > MAX_KEPT_VALUES {
            for kept in self.kept_ranges.drain(..) {
                self.nodes[kept].state = State::Stale;
            }
            self.kept_values = 0;
        }
        self.kept_values += count + 1;
        self.kept_ranges.push(id);
        self.nodes[id].state = State::Done(Ok(values));
    }

    /// Forgets the node's result, and that of everything which read it.
    pub fn invalidate(&mut self, changed: NodeId) {
        let mut waiting = vec![(changed, self.nodes[changed].generation)];
        let mut ranges_left = RANGES_PER_NODE * self.nodes.len();
        while let Some((id, generation)) = waiting.pop() {
            let node = &mut self.nodes[id];
            if node.generation != generation {
                continue;
            }
            node.forget();
            waiting.append(&mut node.readers);
            let Key::Cell(cell) = node.key else { continue };
            let mut looked_at = 0;
            let ranges = self.ranges_near(cell).inspect(|_| looked_at += 1);
            let ranges = ranges.filter(|&range| self.nodes[range].is_range_in_use_round(cell));
            waiting.extend(ranges.map(|range| (range, self.nodes[range].generation)));
            // Under running totals, each cell of a column lies in the ranges of half the rows.
            match ranges_left.checked_sub(looked_at) {
                Some(left) => ranges_left = left,
                None => return self.invalidate_all(),
            }
        }
    }

    fn invalidate_all(&mut self) {
        for node in &mut self.nodes {
            node.forget();
            node.readers.clear();
        }
        self.kept_ranges.clear();
        self.kept_values = 0;
    }

    /// The ranges that touch a block which holds the cell.
    fn ranges_near(&self, cell: CellRef) -> impl Iterator<Item = NodeId> {
        let blocks = self.blocks.iter().zip(BLOCK_SIZES).filter_map(move |(blocks, (rows, columns))| {
            blocks.get(&(cell.sheet, cell.position.row >> rows, cell.position.column >> columns))
        });
        blocks.flatten().copied()
    }
}

impl Node {
    fn forget(&mut self) {
        self.generation = self.generation.wrapping_add(1);
        self.state = State::Stale;
    }

    fn is_range_in_use_round(&self, cell: CellRef) -> bool {
        matches!(self.key, Key::Range(region) if region.contains(cell))
            && (!self.readers.is_empty() || matches!(self.state, State::Done(_)))
    }
}
