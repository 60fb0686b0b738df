//! Evidence from data flow: a cell reads what it read before, and is read by the same formulas.

use rustc_hash::FxHashMap;
use sheetlab_model::Role;
use sheetlab_workbook::CellRef;

use crate::align::{
    flow::{Reach, Reading, Sources},
    search::Search,
    survey::{Kind, Spot, Survey},
};

/// The cells of a range that are looked at for sought ones.
const RANGE_SAMPLE: usize = 13;
/// The readers of a cell that are asked, of each reach.
const MOST_READERS: usize = 4;
/// The wanted formulas that are followed back to the inputs.
const MOST_OUTPUTS: usize = 32;
/// The most cells that one reader proposes.
const MOST_PROPOSED: usize = 60;
/// What being read is worth for a formula, which other evidence finds better than it finds an input.
const FOR_A_FORMULA: f32 = 0.3;

/// The score of a cell that is read as part of a range, as it should be.
pub(super) const IN_RANGE: f32 = 0.5;
/// What a reader is worth that was itself only found through other pairs.
const LEAST_TRUST: f32 = 0.3;
/// The score of a formula that reads none of the cells that it should.
const UNRELATED: f32 = -0.4;

/// A region that a formula names, as the sought cells in it.
struct Read {
    cells: Vec<usize>,
    is_long_range: bool,
}

struct Reader {
    formula: usize,
    reach: Reach,
    reading: Reading,
}

/// The links of one sought cell with the others.
#[derive(Default)]
pub(in crate::align) struct Links {
    reads: Vec<Read>,
    sources: Sources,
    readers: Vec<Reader>,
}

impl Links {
    /// The first `asked` of the cells are the wanted ones.
    pub fn of_all(
        survey: &Survey,
        cells: &[CellRef],
        indexes: &FxHashMap<CellRef, usize>,
        asked: usize,
    ) -> Vec<Self> {
        let mut all = Vec::from_iter(cells.iter().map(|_| Self::default()));
        for (formula, &cell) in
            cells.iter().enumerate().filter(|(_, cell)| survey.kind(**cell) == Kind::Formula)
        {
            all[formula].sources = Sources::clone(&survey.flow.sources(cell, Reach::Near));
            for region in survey.flow.precedents(cell).iter() {
                let inside = survey.book.sheet(region.sheet).cells_in(region.area).take(RANGE_SAMPLE);
                let inside = inside.map(|cell| CellRef { sheet: region.sheet, position: cell.position });
                let inside = region.single_cell().map_or_else(|| inside.collect(), |only| vec![only]);
                let mut sought = Vec::from_iter(inside.iter().filter_map(|cell| indexes.get(cell).copied()));
                if inside.len() == RANGE_SAMPLE && formula < asked {
                    let is_further_in =
                        |index: &usize| region.contains(cells[*index]) && !inside.contains(&cells[*index]);
                    sought.extend((0..asked.min(MOST_OUTPUTS)).filter(is_further_in));
                }
                let reading = if region.single_cell().is_some() { Reading::Alone } else { Reading::InRange };
                for &read in &sought {
                    all[read].add_reader(Reader { formula, reach: Reach::Near, reading });
                }
                if !sought.is_empty() {
                    all[formula]
                        .reads
                        .push(Read { cells: sought, is_long_range: inside.len() == RANGE_SAMPLE });
                }
            }
        }
        // Someone who built the workbook in their own way has other steps between the inputs and the outputs.
        let outputs = (0..asked).filter(|&index| survey.kind(cells[index]) == Kind::Formula);
        for formula in outputs.take(MOST_OUTPUTS) {
            let sources = survey.flow.sources(cells[formula], Reach::Far);
            for input in (0..asked).filter(|&index| survey.kind(cells[index]) != Kind::Formula) {
                if let Some(reading) = sources.reading(cells[input]) {
                    all[input].add_reader(Reader { formula, reach: Reach::Far, reading });
                }
            }
        }
        all
    }

    fn add_reader(&mut self, reader: Reader) {
        // A formula that names the cell says more than one whose range happens to take it in.
        if reader.reading == Reading::Alone {
            self.readers.retain(|other| other.reading == Reading::Alone || other.reach != reader.reach);
        }
        let alike = || self.readers.iter().filter(|other| other.reach == reader.reach);
        if alike().count() < MOST_READERS
            && alike().all(|other| other.formula != reader.formula && other.reading == reader.reading)
        {
            self.readers.push(reader);
        }
    }
}

/// The readers of a sought cell that are paired with a formula, each with what that formula reads.
fn paired_readers<'a>(
    search: &'a Search,
    index: usize,
) -> impl Iterator<Item = (&'a Reader, std::rc::Rc<Sources>)> {
    search.ours.sought[index].links.readers.iter().filter_map(|reader| {
        let image =
            search.images[reader.formula].filter(|&image| search.theirs.kind(image) == Kind::Formula)?;
        Some((reader, search.theirs.flow.sources(image, reader.reach)))
    })
}

/// The cells that its readers name alone.
pub(super) fn propose(search: &Search, index: usize) -> Vec<CellRef> {
    let is_formula = search.ours.sought[index].spot.kind == Kind::Formula;
    let named = paired_readers(search, index).filter(|(reader, _)| {
        reader.reading == Reading::Alone || index < search.ours.asked.min(super::FEW_WANTED)
    });
    let fits = |cell: &CellRef| is_formula == (search.theirs.kind(*cell) == Kind::Formula);
    named
        .flat_map(|(_, sources)| {
            Vec::from_iter(sources.alone.iter().copied().filter(fits).take(MOST_PROPOSED))
        })
        .collect()
}

/// Whether a formula that should read the cell does not.
pub(super) fn is_missed_by_a_reader(search: &Search, index: usize, cell: CellRef) -> bool {
    paired_readers(search, index).any(|(_, sources)| sources.reading(cell).is_none())
}

/// Gives the share of its readers that read a cell. A range takes in many cells, and says less of each.
pub(super) fn read_by(search: &Search, index: usize) -> impl Fn(CellRef) -> f32 {
    let readers = Vec::from_iter(paired_readers(search, index));
    let worth = if search.ours.sought[index].role == Role::Input { 1.0 } else { FOR_A_FORMULA };
    move |cell| {
        let mut sum = 0.0;
        for (reader, sources) in &readers {
            let trust = (search.beliefs[reader.formula] + LEAST_TRUST).min(1.0);
            sum += trust
                * match (reader.reading, sources.reading(cell)) {
                    (_, None) => 0.0,
                    (Reading::Alone, Some(Reading::Alone)) => 1.0,
                    (Reading::Alone, Some(Reading::InRange)) => IN_RANGE / 2.0,
                    (Reading::InRange, Some(_)) => IN_RANGE,
                };
        }
        worth * sum / readers.len().max(1) as f32
    }
}

/// The share of what our formula reads that theirs reads too, less half the share of what it reads instead.
pub(super) fn weigh_reads(search: &Search, index: usize, spot: &Spot) -> f32 {
    let links = &search.ours.sought[index].links;
    if spot.kind != Kind::Formula || links.reads.is_empty() {
        return 0.0;
    }
    let sources = search.theirs.flow.sources(spot.cell, Reach::Near);
    let (mut found, mut expected) = (0.0, 0.0);
    for read in &links.reads {
        let images = Vec::from_iter(read.cells.iter().filter_map(|&cell| search.images[cell]));
        let is_read = |&&image: &&CellRef| {
            if read.is_long_range { sources.has_in_range(image) } else { sources.reading(image).is_some() }
        };
        found += images.iter().filter(is_read).count() as f32 / images.len().max(1) as f32;
        // What they lack, they cannot read.
        expected += if images.is_empty() { 0.5 } else { 1.0 };
    }
    let named = search.theirs.flow.precedents(spot.cell);
    let owners = Vec::from_iter(named.iter().filter_map(|region| search.owners.get(&region.single_cell()?)));
    let is_foreign =
        |&&&owner: &&&usize| links.sources.reading(search.ours.sought[owner].spot.cell).is_none();
    let foreign = owners.iter().filter(is_foreign).count() as f32 / owners.len().max(1) as f32;
    let can_read = links.reads.iter().flat_map(|read| &read.cells).any(|&cell| search.images[cell].is_some());
    if found == 0.0 && can_read { UNRELATED.min(-foreign / 2.0) } else { found / expected - foreign / 2.0 }
}

#[cfg(test)]
mod tests {
    use crate::align::evidence::{Source, trial::Trial};

    const ORDER: &str = "Pieces|3\nPrice|2.5\nPostage|4\nNet|=B1*B2";

    #[test]
    fn the_cell_that_the_formula_reads_counts_and_the_one_beside_the_label_does_not() {
        let trial = Trial::new(ORDER, "B1 B4", "Pieces|||3\nPrice|2.5\nPostage|4\nNet|=D1*B2");
        assert_eq!(["B1", "D1"].map(|at| trial.scores(at)[Source::ReadBy]), [0.0, 1.0]);
    }

    #[test]
    fn a_formula_may_read_its_cells_through_another_but_not_read_others() {
        let trial = Trial::new(ORDER, "B4", "Pieces|3|=B1\nPrice|2.5\nPostage|4\nNet|=C1*B2|=B3*2");
        assert!(trial.scores("B4")[Source::Reads] == 1.0 && trial.scores("C4")[Source::Reads] < 0.0);
    }
}
