//! The layout of figures, measured on the outlines of their labels by a renderer that has no font.

use resvg::usvg::{Node, Options, Rect, Tree};
use sheetlab_analysis::Group;
use sheetlab_reports::{
    Curve, CurvePoint, DescribedColumn, DescribedGroup, Description, FigureKind, OverTime, Report,
};

use crate::{
    experiment,
    failures::{pattern, wrong},
    files,
};

const LONG: &str =
    "Versuchsgruppe mit TABELLENKALKULATIONSQUALITÄTSSICHERUNGSMASSNAHMEN und schriftlicher Anleitung";

/// Two questions on a scale of five, where most of `size` people give the last answer.
fn description(kind: FigureKind, size: usize, conditions: [&str; 2]) -> Description {
    let group = |condition: &str| {
        let mut group = DescribedGroup::default();
        (group.condition, group.n, group.no_answer) = (Some(condition.to_owned()), size, 1);
        group.counts = if kind == FigureKind::Boxes { vec![0; 3] } else { vec![1, 0, 1, 0, size - 2] };
        group.values = Some(Group::new(condition, (0..size).map(|at| Some(1e5 * at as f64))));
        group
    };
    let mut column = DescribedColumn::default();
    (column.label, column.groups) = (conditions[0].to_owned(), conditions.map(group).into());
    let mut description = Description::default();
    (description.name, description.title) = (format!("{kind:?}"), conditions[0].repeat(2));
    (description.kind, description.axis) = (kind, Some(conditions[0].to_owned()));
    description.columns = vec![column; 2];
    description.categories = (1..=5).map(|at| format!("{at} {}", conditions[at % 2])).collect();
    description.thresholds = [0.0, 1.0, 1e5 * size as f64].map(|at| (conditions[0].to_owned(), at)).into();
    description
}

/// Everyone works for an hour, and one of them has a correct workbook in its second half.
fn curve(condition: &str, size: usize) -> Curve {
    let point = |minutes: u8| {
        let mut point = CurvePoint::default();
        (point.minutes, point.correct, point.working) = (minutes.into(), usize::from(minutes >= 30), size);
        point
    };
    let mut curve = Curve::default();
    (curve.condition, curve.attempts) = (Some(condition.to_owned()), size);
    curve.points = (0..=60).map(point).collect();
    curve
}

fn report(size: usize, conditions: [&str; 2], outputs: usize) -> Report {
    let outputs: Vec<_> =
        (0..outputs).map(|at| format!("{}_{at}", conditions[1].replace(' ', "_"))).collect();
    let mut report = experiment(size, conditions, &outputs);
    report.simulated = true;
    for at in 0..2 * size {
        let mut participant =
            wrong(&format!("{}{at}", conditions[0]), &[(&outputs[at % outputs.len()], 1.0)]);
        participant.condition = Some(conditions[at % 2].to_owned());
        report.participants.push(participant);
    }
    report.patterns = vec![pattern(&report, 0..2 * size)];
    report.forgives = true;
    let mut over_time = OverTime::default();
    (over_time.cap_minutes, over_time.curves) = (60.0, conditions.map(|name| curve(name, size)).into());
    report.over_time.push(over_time);
    let kinds = [FigureKind::Shares, FigureKind::Likert, FigureKind::Boxes, FigureKind::Words];
    report.descriptions = kinds.map(|kind| description(kind, size, conditions)).into();
    report
}

fn assert_labels_are_clear(report: &Report) {
    for (name, svg) in &files(report)[1..] {
        let tree = Tree::from_str(svg, &Options::default()).unwrap();
        // The letters of each label are one group, and those groups come last.
        let Some(Node::Group(letters)) = tree.root().children().last() else {
            panic!("{name} has no letters")
        };
        let boxes: Vec<Rect> = letters.children().iter().map(Node::abs_bounding_box).collect();
        assert_eq!(boxes.len(), svg.matches("<text ").count(), "{name}");
        let size = tree.size();
        for (at, a) in boxes.iter().enumerate() {
            let inside =
                a.left() >= 0.0 && a.top() >= 0.0 && a.right() <= size.width() && a.bottom() <= size.height();
            assert!(inside, "{name}: {a:?} is clipped");
            assert_eq!(
                boxes[..at].iter().find(|b| a.intersect(b).is_some()),
                None,
                "{name}: covered by {a:?}"
            );
        }
    }
}

#[test]
fn no_label_is_clipped_or_covered_with_a_handful_of_participants() {
    assert_labels_are_clear(&report(2, ["a", "b"], 1));
}

#[test]
fn no_long_german_label_is_clipped_or_covered() {
    assert_labels_are_clear(&report(3, [LONG, &LONG[19..]], 3));
}

#[test]
fn no_label_is_clipped_or_covered_with_500_participants_and_120_outputs() {
    assert_labels_are_clear(&report(250, [LONG, "b"], 120));
}

#[test]
fn a_script_that_the_font_lacks_stays_text_and_is_reported() {
    let files = experiment(2, ["試験", "Ελληνικά"], &["total".into()]).render().unwrap();
    let file = |name: &str| files.iter().find(|file| file.name == name).unwrap();
    assert!(file("figures/verdicts.pdf").warning.as_ref().unwrap().contains("\"試験\""));
    let svg = String::from_utf8_lossy(&file("figures/verdicts.svg").bytes);
    let is_hidden =
        |word| svg.split("<text ").find(|label| label.contains(word)).unwrap().contains("fill-opacity");
    assert_eq!(["試験", "Ελληνικά"].map(is_hidden), [false, true]);
}
