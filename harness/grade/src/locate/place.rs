//! From a finished search to where each cell is: found, absent or uncertain, with the evidence.

use rustc_hash::FxHashMap;
use sheetlab_model::{Address, Evidence, Place};
use sheetlab_workbook::CellRef;

use super::{
    flow::Flow,
    outline::{Axis, Id, Kind, Outline},
    pairing::{Pairing, Reason},
    search::Search,
    shape::Shape,
    solution::SolutionSheet,
};

/// More candidates than this help no reviewer.
const MOST_SHOWN: usize = 6;
/// How alike a label on another sheet must be to raise doubt; half as much if one says all that the other does.
const ALIKE: f64 = 0.6;

const NONE_LEFT: &str = "no cell that could be it is left over";

fn address(outline: &Outline, id: Id) -> Address {
    Address { sheet: outline.name.clone(), position: outline[id].position }
}

fn quoted(outline: &Outline, label: Id) -> String {
    let text = outline[label].value.to_string();
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let short: String = words.chars().take(60).collect();
    format!("\"{short}{}\"", if short.len() < words.len() { "…" } else { "" })
}

impl Search<'_> {
    pub fn place(&self, cell: CellRef, flow: Option<&Flow>) -> (Place, Vec<Evidence>) {
        let sheet = &self.solution.sheets[cell.sheet.index()];
        let (place, phrases) = match sheet.outline.at(cell.position) {
            Some(id) => self.place_of(sheet, id, flow),
            None => (
                Place::Uncertain(Vec::new()),
                vec!["in the solution it lies in a pivot table, which no scenario can refresh".into()],
            ),
        };
        (place, phrases.into_iter().map(Evidence).collect())
    }

    fn place_of(&self, sheet: &SolutionSheet, id: Id, flow: Option<&Flow>) -> (Place, Vec<String>) {
        let name = &sheet.outline.name;
        let found = &self.sheets[sheet.outline.sheet.index()];
        let names = |sheets: &[usize]| {
            sheets.iter().map(|&index| self.outlines[index].name.as_str()).collect::<Vec<_>>().join(", ")
        };
        if found.sheets.len() > 1 {
            let on_copy = |&theirs: &usize| {
                let mut pairing = Pairing::new(sheet, &self.outlines[theirs]);
                pairing.pair_by_labels();
                pairing.image(id).map(|image| address(pairing.theirs, image))
            };
            let phrase =
                format!("it is not clear which of the sheets {} counts as {name}", names(&found.sheets));
            return (Place::Uncertain(found.sheets.iter().filter_map(on_copy).collect()), vec![phrase]);
        }
        if let Some(annex) = self.annex_of(sheet.outline.cell(id)) {
            let (place, mut phrases) = self.place_on_sheet(annex, id, flow);
            phrases.push(format!("no other sheet has these labels, and it reads the same data as on {name}"));
            return (place, phrases);
        }
        let pairing = self.pairings.iter().find(|pairing| pairing.ours.sheet == sheet.outline.sheet);
        let (mut place, mut phrases) = match pairing {
            Some(pairing) => self.place_on_sheet(pairing, id, flow),
            None => (Place::Absent, vec![format!("no sheet corresponds to {name}")]),
        };
        if let Some(pairing) = pairing.filter(|pairing| pairing.theirs.name != *name) {
            phrases.push(format!("the sheet {} corresponds to {name}", pairing.theirs.name));
        }
        if !found.backups.is_empty() {
            phrases.push(format!("{} is a copy that was not worked on last", names(&found.backups)));
        }
        let elsewhere = flow
            .filter(|_| !matches!(place, Place::Found(_)))
            .map(|flow| self.elsewhere(sheet, id, flow))
            .unwrap_or_default();
        if !elsewhere.is_empty() {
            phrases.retain(|phrase| phrase != NONE_LEFT);
            phrases.push("another sheet has a cell like it".into());
            let here = if let Place::Uncertain(here) = place { here } else { Vec::new() };
            place = Place::Uncertain([here, elsewhere].concat());
        }
        (place, phrases)
    }

    fn place_on_sheet(&self, pairing: &Pairing, id: Id, flow: Option<&Flow>) -> (Place, Vec<String>) {
        let (ours, theirs) = (pairing.ours, pairing.theirs);
        let headings = || {
            Axis::BOTH
                .into_iter()
                .filter(|&axis| ours.near_heading(id, axis).is_some() || !ours.is_listed(id))
        };
        let mut labels = Vec::new();
        for axis in headings() {
            let line = ["row", "column"][axis as usize];
            match (pairing.paired_heading(id, axis), ours.heading(id, axis)) {
                (Some((own, image)), _) => {
                    let reworded = (ours[own].wording() != theirs[image].wording())
                        .then(|| format!(" stands for {}", quoted(ours, own)));
                    labels.push(format!(
                        "{line} label {} in {}{}",
                        quoted(theirs, image),
                        theirs[image].position,
                        reworded.unwrap_or_default()
                    ));
                }
                (None, Some(own)) => labels.push(format!("no label is clearly {}", quoted(ours, own))),
                (None, None) => {}
            }
        }
        let found = |position| Place::Found(Address { sheet: theirs.name.clone(), position });
        if let Some(&blank) = pairing.blanks.get(&id) {
            return (found(blank), [labels, vec!["the cell is empty".into()]].concat());
        }
        if let Some((image, twin)) =
            flow.and_then(|flow| pairing.image(id).zip(pairing.twin_in_use(id, flow)))
        {
            let phrase = "no formula reads it, and one reads another cell with the same label".into();
            return (
                Place::Uncertain(vec![address(theirs, twin), address(theirs, image)]),
                [labels, vec![phrase]].concat(),
            );
        }
        if let Some((image, reason)) = pairing.image(id).zip(pairing.reason(id)) {
            let phrase = match reason {
                Reason::Wording | Reason::Labels if !labels.is_empty() => None,
                Reason::Wording | Reason::Labels => Some("its label is one that the study lists".into()),
                Reason::Name => Some("the hidden name from the handout points at it".into()),
                Reason::Record => Some("no other row or column holds the same record".into()),
                Reason::ReadBy(reader) => {
                    Some(format!("{} reads it as in the handout", self.book.address(reader)))
                }
                Reason::Neighbours => Some("it lies among the same neighbours".into()),
                Reason::Layout => Some("the sheet has kept its layout".into()),
                Reason::Shape => {
                    Some("of the cells not accounted for, it alone fits in place and kind of formula".into())
                }
                Reason::Feeds => Some(
                    "of the constants not accounted for, it alone fits in place and in what it feeds".into(),
                ),
            };
            return (found(theirs[image].position), phrase.into_iter().chain(labels).collect());
        }
        let doubts = flow.map(|flow| pairing.doubts(id, flow)).unwrap_or_default();
        let (place, phrase) = match doubts.len() {
            0 if pairing.is_in_replaced_table(id) => (Place::Absent, "the table holds other records".into()),
            0 => (Place::Absent, NONE_LEFT.into()),
            count => {
                let shown =
                    doubts.iter().take(MOST_SHOWN).map(|&candidate| address(theirs, candidate)).collect();
                (
                    Place::Uncertain(shown),
                    if count == 1 {
                        "one cell could be it, but nothing confirms that".into()
                    } else {
                        format!("{count} cells could be it")
                    },
                )
            }
        };
        (place, [labels, vec![phrase]].concat())
    }

    /// Cells like this one outside its sheet. They never count as found, but a person should see them.
    fn elsewhere(&self, sheet: &SolutionSheet, id: Id, flow: &Flow) -> Vec<Address> {
        let ours = &sheet.outline;
        let is_output = ours[id].kind == Kind::Formula;
        let shape = Shape::of(flow.solution, ours.cell(id));
        let own = Axis::BOTH.into_iter().find_map(|axis| ours.own_label(id, axis));
        let labels: Vec<_> = own.map_or_else(
            || Axis::BOTH.into_iter().filter_map(|axis| ours.near_heading(id, axis)).collect(),
            |label| vec![label],
        );
        let is_alike = |label: Id, heading| {
            ours[label].wording().into_iter().chain(&sheet.known[label].aliases).any(|own| {
                let likeness = own.compare(heading);
                likeness.score >= if likeness.agrees { ALIKE / 2.0 } else { ALIKE }
            })
        };
        // A column's header is asked about for each of its cells.
        let (mut alike, mut kept, mut found) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
        for (index, theirs) in self.outlines.iter().enumerate() {
            let owner = self.pairings.iter().find(|pairing| pairing.theirs.sheet == theirs.sheet);
            // A total that never left the sheet where it is calculated has not been delivered.
            let has_other_job = owner.is_some_and(|owner| {
                owner.ours.sheet == ours.sheet || (is_output && sheet.handed_out.is_some())
            });
            if has_other_job || self.is_copy(index) {
                continue;
            }
            let mut has_label = |other: Id, label: Id| {
                let mut headings = Axis::BOTH
                    .into_iter()
                    .filter_map(|axis| theirs[theirs.near_heading(other, axis)?].wording());
                headings
                    .any(|heading| *alike.entry((label, heading)).or_insert_with(|| is_alike(label, heading)))
            };
            let is_like = |&other: &Id| {
                let cell = theirs.cell(other);
                let mut labelled =
                    || !labels.is_empty() && labels.iter().all(|&label| has_label(other, label));
                match (is_output, &theirs[other].kind) {
                    (true, Kind::Formula) => {
                        let mut same_work = || {
                            shape.calculates()
                                && shape.is_kept_at(self.book, cell, &mut kept)
                                && flow.shared_data(ours.cell(id), cell).is_some_and(|share| share > 0.0)
                        };
                        labelled() || same_work()
                    }
                    (true, _) => labelled(),
                    (false, Kind::Formula) => false,
                    (false, _) => {
                        (owner.is_none() || theirs.is_listed(other))
                            && labelled()
                            && flow.reads.includes(cell)
                    }
                }
            };
            let free = theirs.values().filter(|&other| owner.is_none_or(|owner| owner.is_free(other)));
            found.extend(free.filter(is_like).take(MOST_SHOWN).map(|other| address(theirs, other)));
        }
        found.truncate(MOST_SHOWN);
        found
    }
}
