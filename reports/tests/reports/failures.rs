//! The evidence of failures that the page keeps.

use sheetlab_model::{
    CalculatedBy, Check, Evidence, Grade, Location, Place, Role, ScenarioKind, Tally, Value,
};
use sheetlab_reports::{Participant, Pattern, Report};

/// Somebody whose outputs have these values instead of 0.
pub fn wrong(id: &str, outputs: &[(&str, f64)]) -> Participant {
    Participant::new(id.into(), &grade(outputs))
}

/// These of the report's participants have the same output wrong, with the same values.
pub fn pattern(report: &Report, members: impl Iterator<Item = usize>) -> Pattern {
    let mut pattern = Pattern::default();
    (pattern.name, pattern.members) = ("A".to_owned(), members.collect());
    pattern.outputs = report.participants[pattern.members[0]].wrong_outputs().to_vec();
    pattern.alike = vec![pattern.members.iter().map(|&at| report.participants[at].id.clone()).collect()];
    pattern
}

fn grade(outputs: &[(&str, f64)]) -> Grade {
    let check = |&(output, actual): &(&str, f64)| {
        Check::new(
            "month".into(),
            ScenarioKind::New,
            output.into(),
            Value::Number(0.0),
            Some(Value::Number(actual)),
            false,
        )
    };
    let tally =
        Tally::new(outputs.iter().map(|&(output, _)| output.into()).collect(), CalculatedBy::Sheetlab);
    Grade::decided(tally, Vec::new(), outputs.iter().map(check).collect(), String::new())
}

#[test]
fn a_late_review_takes_the_place_of_earlier_evidence_and_the_first_wrong_workbooks_keep_theirs() {
    let cells = |id: &str| {
        let cell = |at| {
            Location::new(
                format!("cell{at}").into(),
                Role::Input,
                Place::Absent,
                vec![Evidence(format!("seen in {id}."))],
            )
        };
        Vec::from_iter((0..400).map(cell))
    };
    let mut report = Report::new("A course");
    for at in 0..50 {
        let id = format!("P{at}");
        let mut grade = match at {
            0..10 => grade(&[]),
            49 => Grade::review("two totals".into(), Vec::new()),
            _ => grade(&[("net", 1.0)]),
        };
        grade.locations = cells(&id);
        report.keep_evidence(&id.as_str().into(), &grade);
        report.participants.push(Participant::new(id.into(), &grade));
    }
    let page = &crate::files(&report)[0].1;
    let shown = Vec::from_iter((0..50).filter(|at| page.contains(&format!("seen in P{at}."))));
    // 8,000 rows hold the review's 400, and 401 for each of 18 wrong workbooks.
    assert_eq!(shown, Vec::from_iter((10..28).chain([49])));
}
