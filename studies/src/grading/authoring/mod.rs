//! Studies in which participants write scenarios: their worksheet, and the judgement of what they wrote.

mod criteria;
mod marking;
mod planting;
mod standard;
mod submission;
mod tables;

use anyhow::Result;
use sheetlab_inspect::authored::Authored;
use sheetlab_model::{Authorship, Location, ParticipantId, Verdict};
use sheetlab_workbook::Workbook;

pub use tables::{outcome_row, ranges, summarise, write};

use self::{standard::Standard, submission::Submission};
use crate::{
    grading::grades::{Graded, Grades},
    study::{Ruling, Task, Writing, same_name},
};

/// Judges the scenarios that participants wrote.
pub struct Judge<'a> {
    task: &'a Task,
    writing: &'a Writing,
    standards: Vec<Standard<'a>>,
}

impl<'a> Judge<'a> {
    /// `None` if the study has them write none.
    pub fn new(task: &'a Task) -> Option<Self> {
        Some(Self { task, writing: task.writing.as_ref()?, standards: Standard::all(task) })
    }

    /// `rulings` are those on this workbook.
    pub fn judge(&self, book: &Workbook, locations: &[Location], rulings: &[Ruling]) -> Authorship {
        self.try_judge(book, locations, rulings).unwrap_or_else(Authorship::unknown)
    }

    fn try_judge(
        &self,
        book: &Workbook,
        locations: &[Location],
        rulings: &[Ruling],
    ) -> Result<Authorship, String> {
        let Self { task, writing, standards } = self;
        let authored = Authored::read(book).ok_or("the workbook has no worksheet for scenarios")?;
        if let Some(unreadable) = authored.unreadable.first() {
            return Err(unreadable.describe(book));
        }
        let submission = Submission::new(task, book, &authored, locations);
        let views: Vec<_> = standards.iter().map(|standard| submission.view(standard)).collect();
        let scenarios = authored.drafts.iter().map(|draft| {
            let ruling = rulings.iter().find(|ruling| same_name(&ruling.scenario, &draft.name));
            criteria::judge(draft, &views, writing, ruling)
        });
        let mut authorship = Authorship::of(scenarios.collect());
        match marking::measure(&views, writing) {
            Ok([inputs, outputs]) => (authorship.inputs, authorship.outputs) = (Some(inputs), Some(outputs)),
            Err(cause) => authorship.remark = format!("the marking is not measured: {cause}"),
        }
        Ok(authorship)
    }
}

fn is_on(ruling: &Ruling, participant: &ParticipantId, hash: &str) -> bool {
    same_name(&ruling.participant, participant.as_str()) && hash.starts_with(&ruling.sha256.to_lowercase())
}

/// The study's rulings on one participant's file.
pub fn rulings(task: &Task, participant: &ParticipantId, hash: &str) -> Vec<Ruling> {
    let all = task.writing.iter().flat_map(|writing| &writing.rulings);
    all.filter(|ruling| is_on(ruling, participant, hash)).cloned().collect()
}

fn applies(ruling: &Ruling, graded: &Graded, scenario: &str) -> bool {
    same_name(&ruling.scenario, scenario)
        && graded.counted().is_some_and(|(_, hash)| is_on(ruling, &graded.participant, hash))
}

/// What a person must look at.
pub fn warnings(task: &Task, grades: &Grades) -> Vec<String> {
    let Some(writing) = &task.writing else { return Vec::new() };
    let scenarios = || tables::scenarios(grades);
    let unused = writing
        .rulings
        .iter()
        .filter(|ruling| !scenarios().any(|(graded, one)| applies(ruling, graded, &one.name)));
    let mut warnings: Vec<_> = unused
        .map(|Ruling { participant, scenario, .. }| {
            format!("The ruling on \"{scenario}\" of {participant} is not used: no submission with its hash has that scenario.")
        })
        .collect();
    for (graded, scenario) in scenarios().filter(|(_, scenario)| scenario.verdict == Verdict::Review) {
        let open = scenario.criteria.iter().find(|criterion| criterion.met.is_none());
        let reason = open.map_or("", |criterion| &criterion.reason);
        warnings.push(format!(
            "The scenario \"{}\" of {} is not judged: {reason}.",
            scenario.name, graded.participant
        ));
    }
    // Where only some conditions write scenarios, a workbook without any is as expected.
    for graded in grades.participants.iter().filter(|graded| graded.was_read) {
        let Some(Authorship { scenarios, remark, .. }) = &graded.authorship else { continue };
        if !remark.is_empty() && (scenarios.is_some() || writing.conditions.is_none()) {
            warnings.push(format!("For {}, {remark}.", graded.participant));
        }
    }
    warnings
}
