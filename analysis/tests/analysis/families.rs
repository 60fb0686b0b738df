//! Pooled studies and more than two groups, against R 4.2.2 with metafor.

use sheetlab_analysis::{Alternative::TwoSided, *};

use crate::{assert_close, assert_fitted, ends, table};

/// Each group as its name, its stratum, and how many of how many have a yes.
fn people(groups: &[(&str, &str, usize, usize)]) -> Table {
    let rows = |&(name, stratum, yes, size): &(&str, &str, usize, usize)| {
        (0..size).map(|at| format!("{name},{stratum},{}\n", at < yes)).collect::<String>()
    };
    table(&format!("g,s,y\n{}", groups.iter().map(rows).collect::<String>()))
}

#[test]
fn studies_are_pooled_as_by_metafor() {
    // rma(y, sei = se, method = "FE"), and rma(y, sei = se, test = "knha")
    let studies = [(0.1, 0.2), (0.9, 0.25), (0.35, 0.1), (-0.2, 0.3), (0.7, 0.4)];
    let MetaAnalysis { fixed, heterogeneity, random, .. } =
        meta_analysis(&studies.map(|(value, se)| Estimate { value, se })).unwrap();
    assert_close(
        [fixed.effect.estimate, fixed.se, heterogeneity.q, heterogeneity.p],
        [0.34132608314, 0.07946497112, 10.51732152254, 0.03255922518],
    );
    let random = random.unwrap();
    assert_fitted(
        [random.tau2, heterogeneity.i2, random.effect.estimate, random.effect.low, random.p],
        [0.1011279, 0.6914162, 0.3516805, -0.1657982, 0.1322256],
    );
}

#[test]
fn counts_with_an_empty_cell_are_pooled_too() {
    let study = |groups: &[_]| {
        let result = compare(&people(groups), &Design::new(Some("g"), None), &Hypothesis::new("y", "a", "b"));
        (String::new(), Estimate::of_result(&result.unwrap(), Measure::OddsRatio))
    };
    let studies =
        vec![study(&[("a", "", 3, 4), ("b", "", 1, 4)]), study(&[("a", "", 0, 5), ("b", "", 2, 6)])];
    let pooled = Family::new(Measure::OddsRatio, studies).pooled.unwrap().fixed.effect;
    // rma(measure = "OR", ai = c(3, 0), n1i = c(4, 5), ci = c(1, 2), n2i = c(4, 6), method = "FE")
    assert_close([pooled.estimate, pooled.low], [1.2761804858, 0.1290521523]);
}

#[test]
fn a_published_d_gets_the_interval_of_its_group_sizes() {
    // The noncentralities at which pt(0.658 * sqrt(10.5), 40, ncp) is 0.975 and 0.025, over sqrt(10.5).
    assert_fitted(ends(reported_cohen_d(0.658, &[21, 21])), [0.658, 0.03241085, 1.2758123]);
}

#[test]
fn several_shares_get_an_exact_test_and_corrected_pairs() {
    // fisher.test, and p.adjust of it for each pair.
    assert_close([fisher_of_several(&[(1, 9), (5, 10), (7, 8), (2, 12)]).unwrap()], [0.002506123357]);
    let hypothesis = Hypothesis::about("y", ["a", "b", "c"].map(String::from).into());
    let run = |groups: &[_]| {
        compare(&people(groups), &Design::new(Some("g"), Some("s")), &hypothesis).unwrap().pooled
    };
    let groups = [("a", "", 1, 9), ("b", "", 5, 10), ("c", "", 7, 8)];
    let result = run(&groups);
    let corrected = [0, 1, 2].map(|at| result.pairs[at].test.as_ref().unwrap().p_holm.unwrap());
    assert_close(corrected, [0.28173374613, 0.01011929247, 0.28173374613]);
    assert_close([result.test.unwrap().p], [0.006188660056]);
    assert_eq!(result.effects[0].measure, Measure::OddsRatio);
    // Each stratum has one share in all its groups. Thrown together, a would differ from c with p = 0.01.
    let strata = [
        ("a", "x", 1, 10),
        ("c", "x", 0, 2),
        ("b", "x", 0, 2),
        ("a", "z", 2, 2),
        ("b", "z", 2, 2),
        ("c", "z", 9, 10),
    ];
    assert!(run(&strata).test.unwrap().p > 0.2);
}

#[test]
fn a_williams_design_has_the_power_of_its_t_test() {
    // 30 people: pt(qt(0.975, 54), 54, 0.5 * sqrt(30 / 0.8)), and the other tail.
    let planned = PlannedTest::Crossover { d: 0.5, correlation: 0.6, conditions: 3 };
    assert_fitted([planned.power(5, 0.05, TwoSided).unwrap()], [0.8524541]);
}
