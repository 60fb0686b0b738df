//! Several attempts for each participant, against R 4.2.2 with lmerTest and coin.

use sheetlab_analysis::{
    Comparison, ConfidenceScale, Design, Hypothesis, Measure, Method, Table, calibration, compare,
};

use crate::{assert_close, assert_fitted, table};

/// Twenty people in `k` periods, of whom two miss the last. In R:
/// `d <- expand.grid(period = 0:(k-1), who = 0:19)`, with the columns below and `g`, `task` and `period` as factors.
fn rows(k: u32) -> Vec<String> {
    let attempts = (0..20).flat_map(|who| (0..k).map(move |period| (who, period)));
    let row = |(who, period): (u32, u32)| {
        let (g, task) = ((who + period * (1 + who / 3 % (k - 1))) % k, (period + who / 2) % k);
        let y = who * 7 % 11 + (who * who + period * (who + 3)) % 5 + period + g;
        let (u, x, h) = (y % 2, (who * 5 + period) % 7, who % 2);
        let opposed = if period == 0 { who % 5 } else { 4 - who % 5 + who % 2 };
        format!("P{who},week {},t{task},{g},{y},{u},{x},{h},{},{opposed}\n", period + 9, who * 7 % 11)
    };
    attempts.filter(|(who, period)| who % 7 != 6 || *period < k - 1).map(row).collect()
}

fn attempts(rows: &[String]) -> Table {
    table(&format!("who,period,task,g,y,u,x,h,pretest,opposed\n{}", rows.concat()))
}

fn design() -> Design {
    let mut design = Design::new(Some("g"), None);
    [design.participant, design.period, design.task] =
        ["who", "period", "task"].map(|name| Some(name.into()));
    design
}

fn run(
    rows: &[String],
    design: &Design,
    outcome: &str,
    groups: &str,
    edit: fn(&mut Hypothesis),
) -> Comparison {
    let mut hypothesis = Hypothesis::about(outcome, groups.chars().map(String::from).collect());
    edit(&mut hypothesis);
    compare(&attempts(rows), design, &hypothesis).unwrap().pooled
}

fn decided(result: &Comparison) -> (Method, f64) {
    result.test.as_ref().map(|test| (test.method, test.p)).unwrap()
}

fn model(result: &Comparison) -> [f64; 6] {
    let mixed = result.repeated.as_ref().unwrap().mixed.unwrap();
    let test = mixed.contrast.unwrap();
    [test.difference.estimate, test.se, test.df, test.p, mixed.sd_participant, mixed.sd_residual]
}

fn check(result: &Comparison, subject: &str) -> f64 {
    result.repeated.as_ref().unwrap().checks.iter().find(|check| check.subject == subject).unwrap().p
}

#[test]
fn two_periods_get_the_crossover_test() {
    let mut design = design();
    design.task = None;
    let result = run(&rows(2), &design, "y", "01", |_| {});
    assert_eq!(decided(&result).0, Method::Crossover);
    // wilcox_test(distribution = "exact") on the differences, the totals and the first period.
    let others = [check(&result, "Carry-over"), check(&result, "First period alone (week 9)")];
    assert_close([decided(&result).1, result.effects[0].effect.estimate], [0.2154257507, -1.0]);
    assert_close(others, [0.4763060469, 0.6424798112]);
    // fisher.test of the order against the first value, among those whose values differ.
    assert_close([decided(&run(&rows(2), &design, "u", "01", |_| {})).1], [0.4857142857]);
}

#[test]
fn the_mixed_model_keeps_dropouts() {
    // lmer(y ~ g + period + task + (1 | who)), its anova(), and the same with x.
    let result = run(&rows(2), &design(), "y", "01", |_| {});
    assert_fitted(model(&result), [-0.7786676, 0.6060513, 15.715588, 0.2174697, 3.5122567, 1.8199744]);
    assert_fitted([check(&result, "Period"), check(&result, "Task")], [0.05698759, 0.7198276]);
    let d = result.effects.iter().find(|size| size.measure == Measure::CohenD).unwrap();
    assert_fitted([d.effect.estimate], [-0.7786676 / 3.5122567f64.hypot(1.8199744)]);
    let people = result.repeated.unwrap();
    assert_eq!((people.participants, people.dropouts, people.tested), (20, 2, vec![9, 9]));

    let adjusted = run(&rows(2), &design(), "y", "01", |h| h.covariates = vec!["x".into()]);
    assert_eq!(decided(&adjusted).0, Method::Mixed);
    assert_fitted(model(&adjusted), [-0.7998277, 0.6234427, 14.482558, 0.2196716, 3.5515763, 1.8511368]);
}

#[test]
fn attempts_that_oppose_each_other_leave_the_participants_no_variance() {
    let [_, _, df, _, sd_participant, _] = model(&run(&rows(2), &design(), "opposed", "01", |_| {}));
    // Least squares: 38 attempts less 4 coefficients.
    assert_close([df, sd_participant], [34.0, 0.0]);
}

#[test]
fn three_conditions_get_an_f_test_and_corrected_pairs_from_one_model() {
    let result = run(&rows(3), &design(), "y", "012", |_| {});
    let statistic = result.test.as_ref().unwrap().statistic.clone().unwrap();
    assert_fitted([statistic.value, statistic.df[1], decided(&result).1], [3.8197623, 32.213898, 0.03246071]);
    // p.adjust of contest1D for each pair.
    let corrected = [0, 1, 2].map(|at| result.pairs[at].test.as_ref().unwrap().p_holm.unwrap());
    assert_fitted(corrected, [0.6420855, 0.03201388, 0.09795077]);
    let pair = run(&rows(3), &design(), "y", "01", |_| {});
    assert_fitted(model(&pair), [-0.266751, 0.5685092, 32.146389, 0.6420855, 3.4382998, 1.6947664]);
    assert_eq!(pair.left_out, []);
}

#[test]
fn no_test_takes_attempts_for_people() {
    let (rows, design) = (rows(3), design());
    // lmer(y ~ h + period + task + (1 | who))
    let between = run(&rows, &design, "y", "01", |h| h.by = Some("h".into()));
    assert_fitted([decided(&between).1], [0.6868565]);
    // t.test(tapply(d$y, d$who, mean), mu = 8)
    let alone = run(&rows, &design, "y", "", |h| (h.against, h.test) = (Some(8.0), Some(Method::T)));
    assert_close([decided(&alone).1, alone.groups[0].n as f64], [0.3209550777, 20.0]);
    let of_persons = run(&rows, &design, "pretest", "01", |h| h.by = Some("h".into()));
    assert_eq!((decided(&of_persons).0, of_persons.groups[0].n), (Method::RankSum, 10));
    let named = run(&rows, &design, "y", "01", |h| h.test = Some(Method::Welch));
    assert!(named.test.is_none() && named.notes[0].contains("several attempts"), "{named:?}");
}

#[test]
fn repeating_every_attempt_makes_confidence_no_surer() {
    let once = Vec::from_iter(rows(2).into_iter().filter(|row| row.contains("week 9")));
    let often = Vec::from_iter(
        (10..14).flat_map(|week| once.iter().map(move |row| row.replace("week 9", &week.to_string()))),
    );
    let mut scale =
        ConfidenceScale::new("x", vec!["4".into(), "5".into(), "6".into()], vec!["0".into(), "1".into()]);
    scale.compare = Some(["0".into(), "1".into()]);
    let [once, often] =
        [once, often].map(|rows| calibration(&attempts(&rows), &design(), &scale, "u").unwrap());
    assert_eq!(decided(&once.tests[0].result.pooled), decided(&often.tests[0].result.pooled));
    let [once, often] = [once, often].map(|all| all.separation[2].auc.map(|auc| auc.high - auc.low).unwrap());
    assert!(often > 0.9 * once, "{often} against {once}");
}

#[test]
fn a_seeded_test_does_not_depend_on_ids_or_the_order_of_rows() {
    let (rows, design) = (rows(3), design());
    let renamed = Vec::from_iter(rows.iter().rev().map(|row| row.replace("P1", "Z")));
    let [first, second] = [rows, renamed].map(|rows| run(&rows, &design, "u", "01", |_| {}));
    assert_eq!(decided(&first).0, Method::Randomisation);
    assert_eq!(first, second);
}

#[test]
fn conditions_that_follow_from_the_task_get_no_test() {
    let mut design = design();
    design.task = Some("g".into());
    for outcome in ["y", "u"] {
        let result = run(&rows(2), &design, outcome, "01", |_| {});
        assert!(
            result.test.is_none() && result.notes.concat().contains("cannot be told apart"),
            "{result:?}"
        );
    }
    design.task = Some("period".into());
    assert!(check(&run(&rows(2), &design, "y", "01", |_| {}), "Period and task") < 1.0);
}
