//! Seeded simulations of how often the default tests and the intervals mislead. `--nocapture` shows the rates.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use sheetlab_analysis::{Alternative::TwoSided, *};

/// Half are 0, a quarter 1, and so on: tied and skewed, as counts of faults are.
fn skewed(random: &mut ChaCha8Rng, n: usize, shift: f64) -> Vec<f64> {
    (0..n).map(|_| f64::from(random.random::<u32>().trailing_zeros()) + shift).collect()
}

fn groups(random: &mut ChaCha8Rng, (m, n): (usize, usize), [first, second]: [f64; 2]) -> Samples {
    Samples::new(skewed(random, m, first), skewed(random, n, second)).unwrap()
}

fn table(random: &mut ChaCha8Rng, (m, n): (usize, usize), share: f64) -> Counts {
    let mut group = |size| ((0..size).filter(|_| random.random_bool(share)).count(), size);
    Counts::new(group(m), group(n)).unwrap()
}

fn rate(name: &str, runs: u32, mut happens: impl FnMut(&mut ChaCha8Rng) -> bool) -> f64 {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let rate = (0..runs).filter(|_| happens(&mut random)).count() as f64 / f64::from(runs);
    println!("{name}: {rate}");
    rate
}

fn assert_few_false_positives(name: &str, p: impl Fn(&mut ChaCha8Rng) -> Option<f64>) {
    assert_few_false_positives_in(name, 10_000, p);
}

/// The lower bound catches a test that never rejects.
fn assert_few_false_positives_in(name: &str, runs: u32, p: impl Fn(&mut ChaCha8Rng) -> Option<f64>) {
    let rate = rate(name, runs, |random| p(random).is_some_and(|p| p <= 0.05));
    assert!((0.005..=0.06).contains(&rate), "{name}: {rate}");
}

#[test]
fn rank_sum_keeps_its_level() {
    for sizes in [(10, 10), (5, 20)] {
        assert_few_false_positives(&format!("rank-sum {sizes:?}"), |random| {
            rank_sum(&groups(random, sizes, [0.0; 2]), TwoSided)?.p_exact
        });
    }
    assert_few_false_positives("approximate rank-sum (15, 190)", |random| {
        Some(rank_sum(&groups(random, (15, 190), [0.0; 2]), TwoSided)?.p_normal)
    });
}

#[test]
fn stratified_rank_sum_keeps_its_level_when_strata_differ() {
    assert_few_false_positives("stratified rank-sum", |random| {
        let strata = [groups(random, (4, 10), [0.0; 2]), groups(random, (9, 5), [3.0; 2])];
        stratified_rank_sum(&strata, TwoSided)?.p_exact
    });
}

#[test]
fn signed_rank_keeps_its_level() {
    assert_few_false_positives("signed-rank", |random| {
        let pairs = skewed(random, 20, 0.0).into_iter().zip(skewed(random, 20, 0.0));
        signed_rank(&Differences::paired(pairs)?, TwoSided)?.p_exact
    });
}

#[test]
fn exact_table_tests_keep_their_level() {
    for sizes in [(25, 25), (10, 40)] {
        assert_few_false_positives(&format!("Fisher {sizes:?}"), |random| {
            Some(fisher(&table(random, sizes, 0.25), TwoSided))
        });
    }
    assert_few_false_positives("exact CMH", |random| {
        Some(cmh(&[table(random, (8, 25), 0.2), table(random, (21, 10), 0.7)], TwoSided)?.p_exact)
    });
}

#[test]
fn intervals_cover_the_true_effect() {
    let covers = |effect: Option<Effect>, truth| effect.is_some_and(|e| (e.low..=e.high).contains(&truth));
    // Two values tie with a probability of 1/3, and either leads by exactly 1 with 1/6. So a shift by 1 wins
    // 2/3 of the pairs and loses 1/6.
    for (sizes, shift, delta) in
        [((10, 10), 0.0, 0.0), ((10, 10), 1.0, 0.5), ((5, 20), 0.0, 0.0), ((5, 20), 1.0, 0.5)]
    {
        let draw = |random: &mut _| [groups(random, sizes, [shift, 0.0])];
        let name = |effect| format!("{effect} {sizes:?}, shift {shift}");
        assert!(rate(&name("Cliff"), 4_000, |random| covers(cliff_delta(&draw(random)), delta)) > 0.9);
        assert!(
            rate(&name("Hodges-Lehmann"), 500, |random| covers(hodges_lehmann(&draw(random)), shift)) > 0.94
        );
    }
    let untied = rate("Hodges-Lehmann, untied strata", 1_000, |random| {
        let mut draw = |n, shift: f64| (0..n).map(|_| shift - random.random::<f64>().ln()).collect();
        let strata = [(4, 10), (9, 5)].map(|(m, n)| Samples::new(draw(m, 1.0), draw(n, 0.0)).unwrap());
        covers(hodges_lehmann(&strata), 1.0)
    });
    assert!((0.93..0.98).contains(&untied));
}

const AB_BA: &[&[usize]] = &[&[0, 1], &[1, 0]];
const WILLIAMS: &[&[usize]] = &[&[0, 1, 2], &[1, 2, 0], &[2, 0, 1], &[2, 1, 0], &[0, 2, 1], &[1, 0, 2]];
const BETWEEN: &[&[usize]] = &[&[0, 0], &[1, 1]];

/// Each participant's attempts with their period and task, and values of 0 or 1 if `binary`. Participants, periods
/// and tasks differ and conditions do not. One in eight misses the last period.
fn attempts(
    random: &mut ChaCha8Rng,
    sequences: &[&[usize]],
    people: usize,
    binary: bool,
) -> Vec<(Assigned, [usize; 2])> {
    let mut all = Vec::new();
    for participant in 0..people {
        let (sequence, level) = (sequences[participant % sequences.len()], 3.0 * random.random::<f64>());
        let attended = sequence.len() - usize::from(random.random_ratio(1, 8));
        for (period, &condition) in sequence.iter().enumerate().take(attended) {
            let task = (period + participant / sequences.len()) % sequence.len();
            let value = level + period as f64 - 1.5 * task as f64 - random.random::<f64>().ln();
            let value = if binary { f64::from(value > 2.0) } else { value };
            all.push((Assigned { participant, stratum: 0, condition, value }, [period, task]));
        }
    }
    all
}

fn period_and_task(attempts: &[(Assigned, [usize; 2])]) -> [Covariate; 2] {
    [0, 1].map(|at| Covariate::Categories(attempts.iter().map(|(_, places)| places[at]).collect()))
}

#[test]
fn crossover_tests_keep_their_level_when_periods_and_tasks_differ() {
    for (name, binary) in [("crossover", false), ("Mainland-Gart", true)] {
        assert_few_false_positives_in(name, 1_000, |random| {
            let mut strata = <[Orders; 2]>::default();
            let all = attempts(random, AB_BA, if binary { 60 } else { 16 }, binary);
            for own in all.chunk_by(|a, b| a.0.participant == b.0.participant) {
                if let [(first, [_, task]), (second, _)] = *own {
                    strata[task][first.condition].push([first.value, second.value]);
                }
            }
            Some(if binary { mainland_gart } else { crossover }(&strata, TwoSided)?.p)
        });
    }
}

#[test]
fn the_mixed_model_keeps_its_level_when_periods_and_tasks_differ() {
    for (name, sequences) in [("mixed, Williams", WILLIAMS), ("mixed, between", BETWEEN)] {
        assert_few_false_positives_in(name, 1_000, |random| {
            let all = attempts(random, sequences, 12, false);
            let (values, people, conditions): (Vec<_>, Vec<_>, _) =
                all.iter().map(|(one, _)| (one.value, one.participant, one.condition)).collect();
            let terms = [Covariate::Categories(conditions)].into_iter().chain(period_and_task(&all));
            Some(MixedModel::fit(&values, &people, terms.collect()).ok()?.contrast(0, [0, 1], TwoSided)?.p)
        });
    }
}

#[test]
fn the_randomisation_test_keeps_its_level_when_periods_and_tasks_differ() {
    for (name, sequences) in [("randomisation, Williams", WILLIAMS), ("randomisation, between", BETWEEN)] {
        assert_few_false_positives_in(name, 1_000, |random| {
            let all = attempts(random, sequences, 12, true);
            let assigned = Vec::from_iter(all.iter().map(|(one, _)| *one));
            Some(randomisation(&assigned, 2, &period_and_task(&all), TwoSided, 39)?.p)
        });
    }
}
