//! People build what the solution has on an added sheet wherever they like, and may spread it over several sheets.

use super::{
    headings::only,
    outline::{Id, Kind},
    pairing::Pairing,
    search::Search,
};

impl<'a> Search<'a> {
    /// Looks for the open outputs of added sheets on every other sheet, by their labels alone.
    pub fn pair_annexes(&mut self) {
        for sheet in self.solution.sheets.iter().filter(|sheet| sheet.handed_out.is_none()) {
            let own = &self.sheets[sheet.outline.sheet.index()];
            let main = self.pairings.iter().position(|pairing| pairing.ours.sheet == sheet.outline.sheet);
            let is_missing = |&id: &Id| {
                sheet.outline[id].kind == Kind::Formula
                    && main.map(|main| &self.pairings[main]).is_none_or(|main| main.is_open(id))
            };
            let missing: Vec<_> = sheet.study_cells.iter().copied().filter(is_missing).collect();
            if missing.is_empty() || own.sheets.len() > 1 {
                continue;
            }
            let others = (0..self.outlines.len())
                .filter(|&theirs| !own.sheets.contains(&theirs) && !self.is_copy(theirs));
            let annexes: Vec<_> = others
                .map(|theirs| {
                    let mut annex = Pairing::new(sheet, &self.outlines[theirs]);
                    self.pairings.iter().for_each(|other| annex.leave_to(other));
                    annex.pair_by_labels();
                    annex
                })
                .collect();
            for id in missing {
                let labelled = annexes.iter().filter_map(|annex| Some((annex, annex.image(id)?)));
                let Some((annex, image)) = only(labelled) else { continue };
                // Away from the rest, a label alone may belong to another exercise.
                let shared = self
                    .flow()
                    .and_then(|flow| flow.shared_data(sheet.outline.cell(id), annex.theirs.cell(image)));
                let has_rival = main.is_some_and(|main| self.pairings[main].has_named_rival(id));
                if shared.is_some_and(|share| share > 0.0) && !has_rival {
                    if let Some(main) = main {
                        self.pairings[main].give_up(id);
                    }
                    self.annexed.insert(sheet.outline.cell(id), annex.theirs.sheet);
                }
            }
            self.annexes.extend(annexes);
        }
    }

    /// The pairing with the other sheet on which a cell was found.
    pub fn annex_of(&self, cell: sheetlab_workbook::CellRef) -> Option<&Pairing<'a>> {
        let theirs = *self.annexed.get(&cell)?;
        self.annexes.iter().find(|annex| (annex.ours.sheet, annex.theirs.sheet) == (cell.sheet, theirs))
    }

    /// Whether their sheet is a backup, or one of several that may be.
    pub fn is_copy(&self, theirs: usize) -> bool {
        self.sheets.iter().any(|found| {
            found.backups.contains(&theirs) || (found.sheets.len() > 1 && found.sheets.contains(&theirs))
        })
    }
}

impl Pairing<'_> {
    /// Whether a cell on this sheet has the value's label to itself, or lies where both of its labels cross.
    fn has_named_rival(&self, value: Id) -> bool {
        let rivals = self.named_candidates(value);
        rivals.into_iter().any(|id| self.theirs.is_listed(id) == self.ours.is_listed(value))
    }
}
