//! Studies in which participants write scenarios: their worksheet, and the judgement of what they wrote.

mod criteria;
mod marking;
mod planting;
mod standard;
mod submission;
mod tables;

use anyhow::Result;
use rayon::prelude::*;
use sheetlab_inspect::authored::{self, Authored};
use sheetlab_model::{Authorship, Role, Verdict};
use sheetlab_workbook::{LibreOffice, ReadError, Workbook};

pub use tables::{OUTCOMES, outcome_row, ranges, summarise, write};

use self::{standard::Standard, submission::Submission};
use crate::{
    grades::{Graded, Grades, sha256},
    study::{Ruling, Study, Writing, same_name},
    submissions::{Store, Submissions},
};

/// The handout with the worksheet for scenarios, if the study asks for it in this condition.
pub fn with_worksheet(study: &Study, condition: &str, handout: &[u8]) -> Result<Vec<u8>> {
    if !study.writing.as_ref().is_some_and(|writing| writing.is_asked_of(condition)) {
        return Ok(handout.to_vec());
    }
    let book = Workbook::from_bytes(handout)?;
    // A researcher may put the worksheet into the reference, to reword its instructions.
    if book.scenario_sheets().next().is_some() {
        return Ok(handout.to_vec());
    }
    let [inputs, outputs] = [Role::Input, Role::Output].map(|role| study.cells_with(role).count());
    let tolerances = study.cells_with(Role::Output).map(|cell| cell.get_ref().tolerance.absolute);
    Ok(authored::add_worksheet(&book, inputs, outputs, tolerances.reduce(f64::min).unwrap_or_default())?)
}

/// Judges every participant's scenarios, if the study has them write any.
pub fn judge(study: &Study, grades: &mut Grades, office: Option<&LibreOffice>) -> Result<()> {
    let Some(writing) = &study.writing else { return Ok(()) };
    let (store, standards) = (Submissions::open(study)?.store, Standard::all(study));
    grades.participants.par_iter_mut().for_each(|graded| {
        let judged = open(graded, &store, office)
            .and_then(|book| judge_workbook(study, writing, &standards, graded, &book));
        graded.authorship = Some(judged.unwrap_or_else(Authorship::unknown));
    });
    Ok(())
}

/// The workbook that was graded. The error says why there is none.
fn open(graded: &Graded, store: &Store, office: Option<&LibreOffice>) -> Result<Workbook, String> {
    let Some(hash) = graded.files.first().filter(|_| !graded.grade.locations.is_empty()) else {
        return Err(graded.grade.reason.clone());
    };
    let bytes = store.read(&hash.file).map_err(|error| error.to_string())?;
    if hash.sha256 != Some(sha256(&bytes)) {
        return Err("the file changed while it was graded".into());
    }
    match (Workbook::from_bytes(&bytes[..]), office) {
        (Err(ReadError::OtherFormat(format)), Some(office)) => {
            office.convert(&bytes, format, Default::default()).map_err(|error| error.to_string())
        }
        (read, _) => read.map_err(|error| error.to_string()),
    }
}

fn judge_workbook(
    study: &Study,
    writing: &Writing,
    standards: &[Standard],
    graded: &Graded,
    book: &Workbook,
) -> Result<Authorship, String> {
    let authored = Authored::read(book).ok_or("the workbook has no worksheet for scenarios")?;
    if let Some(unreadable) = authored.unreadable.first() {
        return Err(unreadable.describe(book));
    }
    let submission = Submission::new(study, book, &authored, &graded.grade.locations);
    let views: Vec<_> = standards.iter().map(|standard| submission.view(standard)).collect();
    let scenarios = authored.drafts.iter().map(|draft| {
        let ruling = writing.rulings.iter().find(|ruling| applies(ruling, graded, &draft.name));
        criteria::judge(draft, &views, writing, ruling)
    });
    let mut authorship = Authorship::of(scenarios.collect());
    match marking::measure(&views, writing) {
        Ok([inputs, outputs]) => (authorship.inputs, authorship.outputs) = (Some(inputs), Some(outputs)),
        Err(cause) => authorship.remark = format!("the marking is not measured: {cause}"),
    }
    Ok(authorship)
}

fn applies(ruling: &Ruling, graded: &Graded, scenario: &str) -> bool {
    let hash = graded.files.first().and_then(|file| file.sha256.as_deref());
    same_name(&ruling.participant, graded.participant.as_str())
        && same_name(&ruling.scenario, scenario)
        && hash.is_some_and(|hash| hash.starts_with(&ruling.sha256.to_lowercase()))
}

/// What a person must look at.
pub fn warnings(study: &Study, grades: &Grades) -> Vec<String> {
    let Some(writing) = &study.writing else { return Vec::new() };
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
    for graded in grades.participants.iter().filter(|graded| !graded.grade.locations.is_empty()) {
        let Some(Authorship { scenarios, remark, .. }) = &graded.authorship else { continue };
        if !remark.is_empty() && (scenarios.is_some() || writing.conditions.is_none()) {
            warnings.push(format!("For {}, {remark}.", graded.participant));
        }
    }
    warnings
}
