//! What the page says.

use sheetlab_model::{
    CalculatedBy, Check, Evidence, Grade, Location, Place, Role, ScenarioKind, Tally, Value,
};
use sheetlab_reports::{Participant, Report};

use crate::{experiment, files};

fn total_at(place: Place) -> Vec<Location> {
    vec![Location::new("total".into(), Role::Output, place, vec![Evidence("same label".into())])]
}

#[test]
fn a_finding_gives_direction_sizes_effect_and_interval() {
    let findings = experiment(6, ["a", "b"], &["total".into()]).findings();
    // Both sites are at the same extreme of their 20 splits: p = 2 / 400. The interval's end is −(6 − z²) / (6 + z²).
    assert_eq!(
        findings[0].replace('\u{a0}', " "),
        "H1: a — Score was lower in the a condition than in the b one: a median of 18.75 against 1018.75. \
         Cliff’s δ = −1.00, 95% CI −1.00 to −0.22; n = 6 + 6; p = 0.005."
    );
}

#[test]
fn a_result_that_forgives_a_fault_says_so_in_words_and_in_every_figure() {
    let mut report = experiment(6, ["a", "b"], &["total".into()]);
    (report.forgives, report.hypotheses[0].forgives) = (true, true);
    assert!(report.findings().iter().take(2).all(|finding| finding.contains("forgives a fault")));
    for (name, text) in files(&report) {
        assert!(text.contains("forgiven"), "{name}");
    }
}

#[test]
fn a_failed_check_shows_both_values_and_the_evidence_for_its_cell() {
    let tally = Tally::new(vec!["total".into()], CalculatedBy::Sheetlab);
    let check = |scenario: &str, passed| {
        Check::new(
            scenario.into(),
            ScenarioKind::New,
            "total".into(),
            Value::Number(41.5),
            Some("41.5".into()),
            passed,
        )
    };
    let checks = vec![check("quiet month", true), check("busy month", false)];
    let grade =
        Grade::decided(tally, total_at(Place::Found("Costs!C9".parse().unwrap())), checks, String::new());
    let mut report = Report::new("A course");
    report.participants.push(Participant::new("P1".into(), &grade));
    report.keep_evidence(&"P1".into(), &grade);
    let page = &files(&report)[0].1;
    for expected in ["busy month", ">41.5<", "“41.5”", "Costs!C9", "same label"] {
        assert!(page.contains(expected), "{expected}");
    }
    assert!(!page.contains("quiet month"));
}

#[test]
fn an_open_review_comes_before_the_details_with_its_candidates() {
    let candidates = ["Costs!C9", "Costs!C10"].map(|cell| cell.parse().unwrap());
    let grade = Grade::review("two cells say `Total`".into(), total_at(Place::Uncertain(candidates.into())));
    let mut report = Report::new("A course");
    (report.everyone.participants, report.everyone.review) = (1, 1);
    report.participants.push(Participant::new("P1".into(), &grade));
    report.keep_evidence(&"P1".into(), &grade);
    let page = &files(&report)[0].1;
    let (opening, details) = page.split_once("<h2>Grades").unwrap();
    assert!(opening.contains("1 open review: the results are provisional"));
    assert!(details.contains("two cells say <code>Total</code>"));
    assert!(details.contains("perhaps Costs!C9 or Costs!C10"));
}

#[test]
fn users_text_stays_text_on_the_page_and_in_figures() {
    let markup = "<i id=x>&\u{1}";
    let mut report = experiment(4, [markup, "b"], &[markup.into()]);
    report.title = markup.into();
    report.warnings.push(markup.into());
    report.participants.push(Participant::new(markup.into(), &Grade::unreadable(markup.into())));
    assert!(!report.findings().concat().contains('\u{1}'));
    for (name, text) in files(&report) {
        assert!(!text.contains("<i id") && text.contains("&lt;i id=x&gt;&amp;"), "{name}");
        assert!(!text.contains('\u{1}'), "{name}");
    }
}

#[test]
fn the_page_and_every_figure_say_when_data_are_simulated() {
    let mut report = experiment(4, ["a", "b"], &["total".into()]);
    for simulated in [false, true] {
        report.simulated = simulated;
        let files = files(&report);
        assert_eq!(files.len(), 1 + 2 * 7);
        assert!(files.iter().all(|(_, text)| text.contains("Simulated data") == simulated));
    }
}
