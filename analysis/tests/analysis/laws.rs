//! What must hold for any data, tried on seeded random samples with many ties.

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use sheetlab_analysis::{Alternative, cliff_delta, cohen_d, rank_sum, stratified_rank_sum};

use crate::{assert_close, samples};

fn cases() -> impl Iterator<Item = (Vec<i32>, Vec<i32>)> {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut group = move || (0..random.random_range(1..=6)).map(|_| random.random_range(0..5)).collect();
    (0..80).map(move |_| (group(), group()))
}

/// The pairs that the first group wins, less those that it loses.
fn lead(first: &[i32], second: &[i32]) -> i32 {
    first.iter().flat_map(|a| second.iter().map(move |b| (a - b).signum())).sum()
}

#[test]
fn the_exact_p_is_the_share_of_all_regroupings_that_are_as_extreme() {
    for (first, second) in cases() {
        let all = [first.as_slice(), &second].concat();
        let side = |mask: u32, bit| -> Vec<_> {
            (0..all.len()).filter(|at| mask >> at & 1 == bit).map(|at| all[at]).collect()
        };
        let masks = (0..1u32 << all.len()).filter(|mask| mask.count_ones() as usize == first.len());
        let leads: Vec<_> = masks.map(|mask| lead(&side(mask, 1), &side(mask, 0))).collect();
        let observed = lead(&first, &second);
        let data = [samples(&first, &second)];
        for (alternative, extreme) in [
            (Alternative::TwoSided, leads.iter().filter(|lead| lead.abs() >= observed.abs()).count()),
            (Alternative::Less, leads.iter().filter(|lead| **lead <= observed).count()),
            (Alternative::Greater, leads.iter().filter(|lead| **lead >= observed).count()),
        ] {
            let Some(test) = rank_sum(&data[0], alternative) else {
                assert!(all.iter().all(|value| *value == all[0]));
                continue;
            };
            let stratified = stratified_rank_sum(&data, alternative).unwrap();
            assert_close(
                [test.p_exact.unwrap(), stratified.p_exact.unwrap()],
                [extreme as f64 / leads.len() as f64; 2],
            );
        }
    }
}

#[test]
fn swapping_the_groups_mirrors_each_effect_and_its_interval() {
    for (first, second) in cases() {
        for effect in [cohen_d, cliff_delta] {
            let (forth, back) = (effect(&[samples(&first, &second)]), effect(&[samples(&second, &first)]));
            assert_eq!(forth.is_some(), back.is_some());
            let Some((forth, back)) = forth.zip(back) else { continue };
            assert!(forth.low <= forth.estimate && forth.estimate <= forth.high && forth.low < forth.high);
            assert_close([forth.estimate, forth.low, forth.high], [-back.estimate, -back.high, -back.low]);
        }
    }
}
