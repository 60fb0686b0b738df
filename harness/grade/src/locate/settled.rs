//! Cells that a person has placed. They come before all other evidence.

use sheetlab_model::{Evidence, Location, Place};
use sheetlab_workbook::CellRef;

use super::{
    outline::Outline,
    pairing::{Pairing, Reason},
    sheets::Correspondence,
};

/// A cell of the solution and its counterpart; `None` if it is absent.
pub(super) type Pin = (CellRef, Option<CellRef>);

/// Of a sheet and its copies, the one that holds the settled cells counts.
pub(super) fn choose_copy(found: &mut Correspondence, ours: &Outline, outlines: &[Outline], pins: &[Pin]) {
    let is_pinned = |&copy: &usize| {
        let mut own = pins.iter().filter(|(cell, _)| cell.sheet == ours.sheet);
        own.any(|(_, image)| image.is_some_and(|image| image.sheet == outlines[copy].sheet))
    };
    let (pinned, others): (Vec<_>, Vec<_>) =
        found.sheets.iter().chain(&found.backups).copied().partition(is_pinned);
    if !pinned.is_empty() {
        (found.sheets, found.backups) = (pinned, others);
    }
}

impl Pairing<'_> {
    pub fn pin(&mut self, pins: &[Pin]) {
        for &(cell, image) in pins {
            let ours = self.ours.at(cell.position).filter(|_| cell.sheet == self.ours.sheet);
            let here = image.filter(|image| image.sheet == self.theirs.sheet);
            match (ours, here.and_then(|image| self.theirs.at(image.position))) {
                // It weighs as much as a planted name, and `impose` words its evidence.
                (Some(ours), Some(theirs)) => _ = self.pair(ours, theirs, Reason::Name),
                (Some(ours), None) => self.give_up(ours),
                (None, Some(theirs)) => self.withhold(theirs),
                (None, None) => {}
            }
        }
    }
}

/// Puts the settled places in, and takes them from every other cell.
pub(super) fn impose(locations: &mut [Location], settled: &[Location]) {
    let is_taken = |address: &_| settled.iter().any(|own| own.address() == Some(address));
    for location in locations {
        if let Some(own) = settled.iter().find(|own| own.cell == location.cell) {
            *location = own.clone();
        } else if location.address().is_some_and(is_taken) {
            location.place = Place::Uncertain(Vec::new());
            location.evidence = vec![Evidence("its likeliest cell was settled as another".into())];
        } else if let Place::Uncertain(candidates) = &mut location.place {
            candidates.retain(|candidate| !is_taken(candidate));
        }
    }
}
