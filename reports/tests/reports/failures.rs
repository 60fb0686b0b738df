//! Who dropped out, and who failed in the same way.

use sheetlab_model::{
    CalculatedBy, Check, Evidence, Grade, Location, Place, Role, ScenarioKind, Tally, Value,
};
use sheetlab_reports::{Participant, Report};

/// Somebody whose outputs have these values instead of 0.
pub fn wrong(id: &str, outputs: &[(&str, f64)]) -> Participant {
    Participant::new(id.into(), &grade(outputs))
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
fn everyone_is_accounted_for_and_equal_mistakes_are_grouped() {
    let mut report = Report::new("A course");
    report.outputs = vec!["net".into(), "gross".into()];
    report.participants = vec![
        wrong("1", &[("net", 1.0), ("gross", 0.3)]),
        wrong("2", &[("gross", 7.0)]),
        wrong("3", &[("gross", 0.1 + 0.2)]),
        wrong("4", &[("gross", 0.3)]),
        wrong("5", &[("gross", 0.3)]),
        Participant::new("6".into(), &Grade::missing("no file".into())),
        Participant::new("7".into(), &Grade::review("two totals".into(), Vec::new())),
    ];
    for at in [4, 5] {
        report.participants[at].excluded = Some("pilot".into());
    }
    let files = report.render().unwrap();
    let rows = |name: &str| {
        let file = files.iter().find(|file| file.name == format!("tables/{name}.csv")).unwrap();
        String::from_utf8_lossy(&file.bytes).lines().skip(1).map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(rows("flow"), ["everyone,7,1,6,0,1,5,1,4"]);
    assert_eq!(
        rows("left-out"),
        ["7,review,two totals", "6,missing,no file", "5,excluded,pilot", "6,excluded,pilot"]
    );
    assert_eq!(rows("failure-patterns"), ["A,gross,2,\"3, 4\"", "A,gross,1,2", "B,\"net, gross\",1,1"]);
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
