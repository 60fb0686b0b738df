//! What a rater's decisions on the last workbook say of the earlier ones.
//!
//! A cell's place carries back while the question and the cells in it are the same. A verdict carries to no other
//! workbook. Where the rater corrected the grader, the grader is not believed when it may have made the same mistake.

use anyhow::Result;
use sheetlab_model::{Address, Location, Place, Tally};

use super::{
    Work,
    assess::{Assessed, CheckResult, checks},
};
use crate::study::Task;

pub(super) struct Placement {
    settled: Location,
    /// What the grader says of that cell in the last workbook.
    unaided: Option<Place>,
    /// The first moment at which the cells concerned were as the rater saw them.
    since: usize,
}

fn addresses(place: &Place) -> &[Address] {
    match place {
        Place::Found(address) => std::slice::from_ref(address),
        Place::Uncertain(candidates) => candidates,
        Place::Absent => &[],
    }
}

impl Placement {
    /// `last` is the last workbook as the grader sees it without these decisions.
    pub fn new(settled: Location, last: &Assessed, work: &Work) -> Result<Self> {
        let unaided = last.places.get(&settled.cell).cloned();
        let concerned = Vec::from_iter(unaided.iter().chain([&settled.place]).flat_map(addresses));
        let since = work.unchanged_since(&concerned)?;
        Ok(Self { settled, unaided, since })
    }

    fn is_correction(&self) -> bool {
        matches!(&self.unaided, Some(place @ (Place::Found(_) | Place::Absent)) if *place != self.settled.place)
    }
}

/// The places that hold at an earlier moment, or `None` if its grade cannot be trusted.
pub(super) fn carried(placements: &[Placement], moment: usize, unaided: &Assessed) -> Option<Vec<Location>> {
    let mut carried = Vec::new();
    for placement in placements {
        let place = unaided.places.get(&placement.settled.cell);
        if moment >= placement.since && place == placement.unaided.as_ref() {
            carried.push(placement.settled.clone());
        } else if placement.is_correction() && moment > 0 && place != Some(&placement.settled.place) {
            // The handout is spared, since the study says where its cells are.
            return None;
        }
    }
    Some(carried)
}

/// Whether the rater has overruled a calculated grade that has the same wrong outputs as this one.
pub(super) fn is_overruled(calculated: Option<&Tally>, rated: &Tally, other: &Assessed) -> bool {
    calculated.zip(other.tally.as_ref()).is_some_and(|(calculated, other)| {
        calculated.wrong_outputs != rated.wrong_outputs && calculated.wrong_outputs == other.wrong_outputs
    })
}

/// The last workbook with the rater's verdict. That says which outputs are wrong, but not under which scenario.
pub(super) fn with_verdict(task: &Task, mut last: Assessed, rated: &Tally) -> Assessed {
    let was_wrong = |output| last.tally.as_ref().is_some_and(|tally| tally.wrong_outputs.contains(output));
    let results =
        checks(task).enumerate().map(|(index, (_, output))| match rated.wrong_outputs.contains(output) {
            false => CheckResult::Passed,
            true if was_wrong(output) => last.results[index],
            true => CheckResult::Unknown,
        });
    (last.results, last.tally) = (results.collect(), Some(rated.clone()));
    last
}
