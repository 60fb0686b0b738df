//! `sheetlab grade`

use anyhow::Result;
use serde_json::json;
use sheetlab_model::Verdict;
use sheetlab_workbook::LibreOffice;

use crate::{
    authoring, check,
    grades::{Graded, Grades},
    output::Output,
    review,
    study::Study,
    submissions::Stray,
    summary::{Summary, counted, listed},
};

const VERDICTS: [Verdict; 5] =
    [Verdict::Correct, Verdict::Wrong, Verdict::Review, Verdict::Unreadable, Verdict::Missing];

pub fn run(study: &Study, out: &Output) -> Result<Summary> {
    let grader = check::grader(study, LibreOffice::find())?;
    let mut grades = Grades::make(study, &grader)?;
    authoring::judge(study, &mut grades, LibreOffice::find().as_ref())?;
    let judged = authoring::write(study, &grades, out)?;
    grades.write(out)?;
    let mut warnings = authoring::warnings(study, &grades);
    warnings.extend(review::warnings(&review::Decisions::read(study)?, &grades));
    for warning in &warnings {
        eprintln!("warning: {warning}");
    }
    for warning in &grades.matching.warnings {
        eprintln!("warning: {warning}");
    }
    for stray in &grades.strays {
        eprintln!("warning: {}", describe(stray));
    }
    let undecided = grades.count(Verdict::Review) + grades.count(Verdict::Unreadable);
    let nothing_came = grades.count(Verdict::Missing) == grades.participants.len();
    if nothing_came {
        eprintln!("warning: no participant has a file in {}", study.submissions.get_ref().display());
    }
    Ok(Summary {
        text: text(&grades, out) + &grades.matching.describe() + &judged,
        json: json(&grades),
        needs_attention: undecided > 0
            || nothing_came
            || !grades.matching.warnings.is_empty()
            || !grades.strays.is_empty()
            || !warnings.is_empty(),
    })
}

fn describe(Stray { file, matches }: &Stray) -> String {
    let ids: Vec<&str> = matches.iter().map(|id| id.as_str()).collect();
    if ids.is_empty() {
        format!("{file} was not graded: it is no participant's workbook")
    } else {
        format!("{file} was not graded: its path names {}", ids.join(" and "))
    }
}

fn text(grades: &Grades, out: &Output) -> String {
    let who = if grades.simulated { "simulated participant" } else { "participant" };
    let counts = VERDICTS.map(|verdict| format!("{} {verdict}", grades.count(verdict)));
    let mut undecided: Vec<_> =
        grades.participants.iter().filter(|graded| graded.grade.tally.is_none()).collect();
    undecided.sort_by_key(|graded| graded.grade.verdict);
    let reasons = undecided.iter().map(|Graded { participant, grade, .. }| {
        format!("{participant} ({}): {}", grade.verdict, grade.reason)
    });
    format!(
        "Graded {}: {}.{}\nWrote {}, with cells.csv and checks.csv.",
        counted(grades.participants.len(), who),
        counts.join(", "),
        listed(reasons, "grades.csv"),
        out.folder().join("grades.csv").display(),
    )
}

fn json(grades: &Grades) -> serde_json::Value {
    let counts: serde_json::Value =
        VERDICTS.iter().map(|&verdict| (verdict.to_string(), grades.count(verdict))).collect();
    let row = |Graded { participant, grade, .. }: &Graded| {
        let wrong_outputs = grade.tally.as_ref().map(|tally| tally.wrong_outputs.len());
        json!({ "participant": participant, "verdict": grade.verdict, "wrong_outputs": wrong_outputs, "reason": grade.reason })
    };
    let rows: Vec<_> = grades.participants.iter().map(row).collect();
    json!({ "simulated": grades.simulated, "counts": counts, "grades": rows, "strays": grades.strays })
}
