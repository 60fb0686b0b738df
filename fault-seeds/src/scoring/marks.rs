//! The cells that somebody coloured or commented in the workbook that they returned.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_analysis::Table;
use sheetlab_model::Value;
use sheetlab_workbook::{CellRef, Colour, Format, Formats, ReadError, Workbook};

use super::{
    Handout, Hue, Questions, Scored,
    pairing::{Pairing, shown_cells},
};

/// Programs round the tints of theme colours differently, by up to this much in a channel.
const ROUNDING: u8 = 6;
/// An older format's palette moves a colour by up to this much.
const PALETTE_SHIFT: u8 = 64;
/// So many cells of one colour that all take the same other one may be a change of theme.
const RESTYLED_CELLS: usize = 4;
/// Notes that say that a cell is sound.
const APPROVALS: [&str; 7] = ["ok", "okay", "correct", "right", "fine", "checked", "good"];
/// The cells that a question names.
const MOST_NAMED: usize = 3;

/// One of the two things in a cell that can be coloured.
#[derive(Clone, Copy)]
struct Layer {
    colour: fn(&Format) -> Option<Colour>,
    plain: Colour,
}

/// The fill comes last, so that it names the mark of a cell in which both changed.
const LAYERS: [Layer; 2] = [
    Layer { colour: |format| format.colour, plain: Colour::BLACK },
    Layer { colour: |format| format.fill, plain: Colour::WHITE },
];

impl Layer {
    fn of(self, formats: &Formats, cell: CellRef) -> Colour {
        (self.colour)(formats.of(cell)).unwrap_or(self.plain)
    }
}

/// A returned workbook beside its handout. Cells are the returned workbook's.
struct Returned<'a> {
    handout: &'a Handout,
    book: &'a Workbook,
    pairing: Pairing<'a>,
    given_formats: Formats,
    formats: Formats,
    questions: Vec<String>,
}

impl Handout {
    /// Scores the cells that have a colour or a note which the handout did not give them.
    ///
    /// `hues` are the colours that the task asked for; without any, people may use one of their choice.
    pub fn score_marks(&self, book: &Workbook, hues: &[Hue]) -> Result<Result<Scored, Questions>, ReadError> {
        let mut returned = Returned {
            handout: self,
            book,
            pairing: Pairing::new(self, book),
            given_formats: self.book.formats()?,
            formats: book.formats()?,
            questions: Vec::new(),
        };
        let mut marked = returned.coloured(hues);
        marked.extend(returned.commented()?);
        if marked.is_empty() {
            returned.ask_about_other_ways_to_answer();
        }
        let strangers =
            Vec::from_iter(marked.iter().copied().filter(|&cell| returned.source(cell).is_none()));
        returned.ask(strangers, "marked, but not found in the handout");
        let reported = marked.iter().filter_map(|&cell| returned.source(cell)).collect();
        returned.ask_about_faults(&reported);
        Ok(self.scored(&reported, Vec::new(), returned.questions))
    }
}

impl Returned<'_> {
    fn source(&self, cell: CellRef) -> Option<CellRef> {
        self.pairing.source(cell).map(|source| self.handout.shown_at(source))
    }

    fn ask(&mut self, cells: Vec<CellRef>, what: &str) {
        let named =
            Vec::from_iter(cells.iter().take(MOST_NAMED).map(|&cell| self.book.address(cell).to_string()));
        match cells.len() {
            0 => {}
            1 => self.questions.push(format!("{} is {what}", named[0])),
            2..=MOST_NAMED => self.questions.push(format!("{} are {what}", named.join(", "))),
            all => {
                self.questions.push(format!("{} and {} more are {what}", named.join(", "), all - MOST_NAMED))
            }
        }
    }

    /// The cells in the colour that counts.
    fn coloured(&mut self, asked: &[Hue]) -> BTreeSet<CellRef> {
        let marks = BTreeMap::from_iter(LAYERS.into_iter().flat_map(|layer| self.recoloured(layer)));
        let used = BTreeSet::from_iter(marks.values().copied());
        let names = Vec::from_iter(used.iter().map(Hue::to_string)).join(" and ");
        if asked.is_empty() && used.len() > 1 {
            self.questions.push(format!("cells are marked in {names}, which may not all mean a fault"));
        } else if !asked.is_empty() && !used.is_empty() && !asked.iter().any(|hue| used.contains(hue)) {
            self.questions.push(format!("cells are marked only in {names}, which the task did not ask for"));
        }
        let counted = marks.into_iter().filter(|(_, hue)| asked.is_empty() || asked.contains(hue));
        counted.map(|(cell, _)| cell).collect()
    }

    /// Empty cells do not count, since people colour whole rows, unless a fault emptied them.
    fn recoloured(&mut self, layer: Layer) -> Vec<(CellRef, Hue)> {
        let given = |cell| layer.of(&self.given_formats, cell);
        let palette = BTreeSet::from_iter(shown_cells(&self.handout.book).map(|cell| given(cell).0));
        let faulty = self.handout.faulty_cells().filter_map(|cell| self.pairing.image(cell));
        let (mut marks, mut by_old_colour) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for cell in BTreeSet::from_iter(shown_cells(self.book).chain(faulty)) {
            let new = layer.of(&self.formats, cell);
            // A new cell takes its neighbour's look.
            let is_new_colour = || palette.iter().all(|&known| distance(Colour(known), new) > ROUNDING);
            match self.pairing.source(cell).filter(|&source| self.was_used(source)) {
                Some(source) => by_old_colour.entry(given(source).0).or_default().push((cell, new)),
                None if is_new_colour() => marks.push((cell, new)),
                None => {}
            }
        }
        for (old, cells) in by_old_colour.into_iter().map(|(old, cells)| (Colour(old), cells)) {
            let changed =
                Vec::from_iter(cells.iter().copied().filter(|(_, new)| distance(old, *new) > ROUNDING));
            let is_restyled = changed.len() == cells.len() && cells.len() >= RESTYLED_CELLS;
            if !is_restyled {
                marks.extend(changed);
                continue;
            }
            // Marks may lie on top of the new style.
            let count = |colour: &Colour| cells.iter().filter(|(_, new)| new == colour).count();
            let distinct = BTreeSet::from_iter(cells.iter().map(|(_, new)| new.0));
            let style = distinct.into_iter().map(Colour).max_by_key(count).unwrap_or(old);
            marks.extend(cells.iter().filter(|(_, new)| *new != style));
            if distance(old, style) > PALETTE_SHIFT && distance(style, layer.plain) > ROUNDING {
                let cells = cells.iter().map(|(cell, _)| *cell).collect();
                self.ask(cells, "all recoloured, which may be marks or another theme");
            }
        }
        // Taking a colour away is no mark.
        marks.retain(|(_, new)| distance(*new, layer.plain) > ROUNDING);
        marks.into_iter().map(|(cell, new)| (cell, Hue::of(new))).collect()
    }

    fn was_used(&self, source: CellRef) -> bool {
        self.handout.book.cell(source).is_some() || self.handout.faulty_cells().any(|cell| cell == source)
    }

    /// The cells with a note, or a reply, that the handout does not have.
    fn commented(&mut self) -> Result<Vec<CellRef>, ReadError> {
        let given = self.handout.book.notes()?;
        let (mut cells, mut approved, mut beside) = (Vec::new(), Vec::new(), Vec::new());
        for (cell, texts) in self.book.notes()? {
            let source = self.source(cell);
            // A cell that cannot be followed may have any of the handout's notes.
            let own = given.iter().filter(|(at, _)| source.is_none_or(|source| source == **at));
            let own = Vec::from_iter(own.flat_map(|(_, texts)| texts).map(|text| Table::fold(text)));
            // LibreOffice saves a thread as the note that stands in for it, which starts with a bracket.
            let is_given = |text: &String| {
                own.iter().any(|own| text == own || (text.starts_with('[') && text.ends_with(own.as_str())))
            };
            let new =
                Vec::from_iter(texts.iter().map(|text| Table::fold(text)).filter(|text| !is_given(text)));
            if new.is_empty() {
                continue;
            } else if new.iter().any(|text| is_approval(text)) {
                approved.push(cell);
            } else if source.is_some_and(|source| !self.was_used(source)) {
                beside.push(cell);
            }
            cells.push(cell);
        }
        self.ask(approved, "commented, but seemingly as sound");
        self.ask(beside, "commented but empty, so another cell may be meant");
        Ok(cells)
    }

    /// Without this, somebody who answered in a way of their own would have found nothing.
    fn ask_about_other_ways_to_answer(&mut self) {
        let is_typed_text = |&cell: &CellRef| {
            let is_text = |content: &sheetlab_workbook::Cell| {
                content.formula.is_none() && matches!(content.value, Value::Text(_))
            };
            let pivots = &self.book.sheet(cell.sheet).pivot_tables;
            self.book.cell(cell).is_some_and(is_text)
                && !pivots.iter().any(|area| area.contains(cell.position))
                && self.pairing.source(cell).is_none_or(|source| self.handout.book.cell(source).is_none())
        };
        let is_newly_conditional = |&cell: &CellRef| {
            self.formats.may_be_recoloured(cell)
                && self
                    .pairing
                    .source(cell)
                    .is_some_and(|source| !self.given_formats.may_be_recoloured(source))
        };
        let is_newly_bold = |&cell: &CellRef| {
            self.formats.of(cell).bold
                && self.pairing.source(cell).is_some_and(|source| !self.given_formats.of(source).bold)
        };
        let typed = shown_cells(self.book).filter(is_typed_text).collect();
        let conditional = shown_cells(self.book).filter(is_newly_conditional).collect();
        let bold = shown_cells(self.book).filter(is_newly_bold).collect();
        self.ask(typed, "new text, and no cell is marked");
        self.ask(conditional, "under a new conditional format, and no cell is marked");
        self.ask(bold, "newly bold, and no cell is marked");
    }

    /// A fault counts as missed only where its cell came back as it was.
    fn ask_about_faults(&mut self, reported: &BTreeSet<CellRef>) {
        let Handout { book: given, faults, foreign, .. } = self.handout;
        let rewritten =
            |cells: &BTreeSet<CellRef>| cells.iter().copied().find(|&cell| self.pairing.is_rewritten(cell));
        let mut questions = Vec::new();
        for fault in faults.iter().filter(|fault| fault.cells.is_disjoint(reported)) {
            let lost = fault.cells.iter().copied().find(|&cell| self.pairing.image(cell).is_none());
            if let Some(cell) = lost.filter(|cell| !given.sheet(cell.sheet).hidden) {
                questions.push(format!("the handout's {} is not found in the workbook", given.address(cell)));
            } else if let Some(cell) = rewritten(&fault.cells) {
                questions.push(format!("the faulty {} was changed, but not marked", given.address(cell)));
            }
        }
        let is_own = |cell: &CellRef| faults.iter().any(|fault| fault.cells.contains(cell));
        if let Some(cell) =
            foreign.iter().filter_map(|fault| rewritten(&fault.cells)).find(|cell| !is_own(cell))
        {
            questions.push(format!("{} was changed, so this may be another handout", given.address(cell)));
        }
        self.questions.extend(questions);
    }
}

/// The largest difference in any channel.
fn distance(a: Colour, b: Colour) -> u8 {
    a.0.into_iter().zip(b.0).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
}

/// Excel starts a note with its author's name and a colon.
fn is_approval(text: &str) -> bool {
    let said = text.split_once(':').map_or(text, |(_, said)| said);
    APPROVALS.contains(&said.trim_matches(|edge: char| !edge.is_alphanumeric()))
}
