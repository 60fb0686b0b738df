//! Studies that are too large to show in full.

use sheetlab_analysis::{Design, Hypothesis, Table, compare};
use sheetlab_model::Grade;
use sheetlab_reports::{BothWays, HypothesisResult, Loss, Participant, Report};

use crate::{
    experiment,
    failures::{pattern, wrong},
    files,
};

#[test]
fn a_long_list_is_cut_without_a_dead_link_and_its_table_is_whole() {
    let mut report = Report::new("A course");
    report.outputs = vec!["net".into()];
    let missing = |at| Participant::new(format!("M{at}").into(), &Grade::missing("no file".into()));
    report.participants.extend((0..300).map(missing));
    report.participants.extend((0..1_200).map(|at| wrong(&format!("W{at}"), &[("net", 1.0)])));
    report.participants.push(Participant::new("R".into(), &Grade::review("two totals".into(), Vec::new())));
    report.patterns = vec![pattern(&report, 300..1_500)];
    for (step, members) in [("review", 1_500..1_501), ("missing", 0..300)] {
        let mut loss = Loss::default();
        (loss.step, loss.ids) = (step, report.participants[members].iter().map(Participant::label).collect());
        report.losses.push(loss);
    }
    let files = report.render().unwrap();
    let text =
        |name: &str| String::from_utf8_lossy(&files.iter().find(|file| file.name == name).unwrap().bytes);
    let page = text("report.html");
    let numbers = |before: &str| {
        let number = |rest: &str| rest[..rest.find('"').unwrap()].parse::<usize>().unwrap();
        Vec::from_iter(page.split(before).skip(1).map(number))
    };
    let (rows, links) = (numbers("id=\"participant-"), numbers("href=\"#participant-"));
    assert_eq!(rows, Vec::from_iter((301..1_300).chain([1_501])));
    assert!(links.contains(&1_501) && links.iter().all(|link| rows.contains(link)));
    assert!(page.contains("1000 of the 1501 participants") && page.contains("M23 and 276 more"));
    assert_eq!(text("tables/left-out.csv").lines().count(), 1 + 301);
    assert!(text("tables/failure-patterns.csv").contains("W1199"));
}

#[test]
fn a_large_group_is_drawn_as_bars_and_says_so() {
    for (size, has_points) in [(500, true), (1_002, false)] {
        let files = files(&experiment(size, ["a", "b"], &["total".into()]));
        let (_, svg) = files.iter().find(|(name, _)| name == "figures/hypothesis-1.svg").unwrap();
        assert_eq!([svg.contains("<circle"), !svg.contains("bars for points")], [has_points; 2]);
    }
}

#[test]
fn too_many_strata_are_left_to_the_table() {
    let row = |at: usize| vec![["a", "b"][at % 2].to_owned(), format!("site{}", at / 4), at.to_string()];
    let table =
        Table::from_rows("outcomes", &["group", "site", "score"], (0..84).map(row).collect()).unwrap();
    let hypothesis = Hypothesis::new("score", "a", "b");
    let accepted = compare(&table, &Design::new(Some("group"), Some("site")), &hypothesis).unwrap();
    let mut report = Report::new("Many sites");
    report.hypotheses.push(HypothesisResult::new(
        "H".into(),
        hypothesis,
        Ok(BothWays { accepted, strict: None }),
    ));
    for file in report.render().unwrap() {
        let text = String::from_utf8_lossy(&file.bytes);
        match file.name.as_str() {
            "report.html" => assert!(!text.contains("site20") && text.contains("too many to show here")),
            "figures/hypothesis-1.svg" => assert!(text.contains("too many to draw")),
            "tables/hypotheses.csv" => assert!(text.contains("site20")),
            _ => {}
        }
    }
}
