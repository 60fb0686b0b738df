//! Hypotheses on tables, degenerate ones included.

use sheetlab_analysis::{Comparison, Design, Hypothesis, Measure, Stratified, compare};

use crate::{assert_close, table};

/// Each part is a stratum, a condition and its values, separated by spaces.
fn compared(parts: &[(&str, &str, &str)]) -> Stratified<Comparison> {
    let rows = parts
        .iter()
        .flat_map(|(site, group, values)| values.split(' ').map(move |v| format!("{site},{group},{v}\n")));
    let table = table(&format!("site,group,score\n{}", rows.collect::<String>()));
    compare(&table, &Design::new(Some("group"), Some("site")), &Hypothesis::new("score", "a", "b")).unwrap()
}

#[test]
fn pooling_is_not_misled_by_strata_of_unequal_make_up() {
    // a is the lower in both sites, but mostly comes from the site with high scores.
    let result = compared(&[
        ("x", "a", "1 2"),
        ("x", "b", "3 4 5 6 7 8"),
        ("y", "A", "11 12 13 14 15 16"),
        ("Y", "b", "17 18"),
    ]);
    assert_eq!(result.strata.iter().map(|s| s.name.as_str()).collect::<Vec<_>>(), ["x", "y"]);
    let pooled = result.pooled;
    assert!(pooled.groups[0].summary.unwrap().mean > pooled.groups[1].summary.unwrap().mean);
    assert!(pooled.effects[1].effect.estimate < 0.0);
    // Each site has 28 splits, and both must be at the same extreme.
    assert_close([pooled.effects[0].effect.estimate, pooled.test.unwrap().p], [-1.0, 2.0 / 784.0]);
}

#[test]
fn everyone_who_is_left_out_is_counted() {
    let parts = [("x", "a", "1 2 NA"), ("x", "b", "3 4"), ("x", "c", "9"), ("x", "", "9"), ("", "a", "5 6")];
    let pooled = compared(&parts).pooled;
    assert_eq!([pooled.groups[0].n, pooled.groups[1].n], [2, 2]);
    assert_eq!(
        pooled.left_out.iter().map(|some| format!("{} {}", some.count, some.reason)).collect::<Vec<_>>(),
        [
            "1 in a without a value",
            "1 in the condition “c”, which is not compared",
            "2 of (no stratum), where only one condition has values",
            "1 without a condition",
        ]
    );
}

#[test]
fn degenerate_data_get_a_sentence_and_no_test() {
    for (a, b, sentence) in [
        ("1 2", "NA", "No test: nobody in b has a value to compare."),
        ("1", "2 3", "No test: only one participant in a has a value to compare."),
        ("0.1 0.1 0.1", "0.1 0.1", "No test: everyone has the same value."),
    ] {
        let pooled = compared(&[("x", "a", a), ("x", "b", b)]).pooled;
        assert_eq!((pooled.notes[0].as_str(), &pooled.test), (sentence, &None));
        assert!(!format!("{pooled:?}").contains("NaN"));
    }
}

#[test]
fn two_constant_groups_have_a_test_but_no_cohens_d() {
    let pooled = compared(&[("x", "a", "0.1 0.1 0.1"), ("x", "b", "0.7 0.7 0.7")]).pooled;
    assert_close([pooled.test.unwrap().p], [0.1]);
    assert!(pooled.effects.iter().all(|size| size.measure != Measure::CohenD));
}

#[test]
fn whiskers_end_at_data_points() {
    // x <- c(1,2,2,3,3,3,5,7,30); quantile(x); sd(x)
    let pooled = compared(&[("x", "a", "30 1 2 2 3 3 3 5 7"), ("x", "b", "1 2")]).pooled;
    let summary = pooled.groups[0].summary.unwrap();
    assert_eq!((summary.median, summary.quartiles, summary.whiskers), (3.0, [2.0, 5.0], [1.0, 7.0]));
    assert_close([summary.sd.unwrap()], [9.09364857714]);
}
