//! Permuted blocks, constrained to the best balanced draws.

use rand::{RngExt, rngs::ChaCha8Rng, seq::SliceRandom};

const DRAWS: usize = 1_000;
const BEST: usize = 50;

/// Gives each person without a condition one of `conditions`, of which a block holds `quota` each.
///
/// Each feature has a standardised value for each person.
pub fn draw(
    people: &[Option<usize>],
    conditions: usize,
    quota: usize,
    features: &[Vec<f64>],
    random: &mut ChaCha8Rng,
) -> Vec<usize> {
    if features.is_empty() {
        return in_blocks(people, conditions, quota, random);
    }
    let mut draws = Vec::from_iter((0..DRAWS).map(|_| {
        let drawn = in_blocks(people, conditions, quota, random);
        (imbalance(&drawn, conditions, features), drawn)
    }));
    draws.sort_by(|a, b| a.0.total_cmp(&b.0));
    draws.swap_remove(random.random_range(0..BEST)).1
}

fn in_blocks(
    people: &[Option<usize>],
    conditions: usize,
    quota: usize,
    random: &mut ChaCha8Rng,
) -> Vec<usize> {
    let mut sizes = vec![0; conditions];
    people.iter().flatten().for_each(|&condition| sizes[condition] += 1);
    let mut newcomers: Vec<_> = (0..people.len()).filter(|&person| people[person].is_none()).collect();
    newcomers.shuffle(random);
    let mut drawn: Vec<_> = people.iter().map(|known| known.unwrap_or_default()).collect();
    let mut places = Vec::new();
    for person in newcomers {
        if places.is_empty() {
            let full = (sizes.iter().min().unwrap_or(&0) / quota + 1) * quota;
            places.extend(
                (0..conditions).flat_map(|condition| (sizes[condition]..full).map(move |_| condition)),
            );
        }
        drawn[person] = places.swap_remove(random.random_range(0..places.len()));
        sizes[drawn[person]] += 1;
    }
    drawn
}

fn imbalance(drawn: &[usize], conditions: usize, features: &[Vec<f64>]) -> f64 {
    let of_feature = |values: &Vec<f64>| {
        let mut totals = vec![0.0; conditions];
        drawn.iter().zip(values).for_each(|(&condition, value)| totals[condition] += value);
        totals.iter().map(|total| total * total).sum::<f64>()
    };
    features.iter().map(of_feature).sum()
}

/// Mean 0 and variance 1. An unknown value counts as the mean.
pub fn standardised(values: &[Option<f64>]) -> Vec<f64> {
    let count = values.iter().flatten().count() as f64;
    let mean = values.iter().flatten().sum::<f64>() / count;
    let spread =
        (values.iter().flatten().map(|value| (value - mean) * (value - mean)).sum::<f64>() / count).sqrt();
    values
        .iter()
        .map(|value| value.filter(|_| spread > 0.0).map_or(0.0, |value| (value - mean) / spread))
        .collect()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn latecomers_move_nobody_and_groups_stay_within_a_block() {
        for seed in 0..200 {
            let random = &mut ChaCha8Rng::seed_from_u64(seed);
            let (conditions, quota) = (random.random_range(1..5), random.random_range(1..4));
            let mut earlier = Vec::new();
            for _ in 0..5 {
                let mut people: Vec<_> = earlier.iter().copied().map(Some).collect();
                people.resize(people.len() + random.random_range(0..9), None);
                let drawn = draw(&people, conditions, quota, &[], random);
                assert_eq!(drawn[..earlier.len()], earlier);
                let sizes =
                    (0..conditions).map(|condition| drawn.iter().filter(|&&c| c == condition).count());
                assert!(sizes.clone().max().unwrap() - sizes.min().unwrap() <= quota);
                earlier = drawn;
            }
        }
    }

    #[test]
    fn balancing_splits_the_experts_and_leaves_each_a_fair_chance() {
        let expert = [standardised(&Vec::from_iter((0..8).map(|person| Some(f64::from(person < 4)))))];
        let mut firsts = 0;
        for seed in 0..60 {
            let drawn = draw(&[None; 8], 2, 1, &expert, &mut ChaCha8Rng::seed_from_u64(seed));
            assert_eq!(drawn[..4].iter().sum::<usize>(), 2);
            firsts += drawn[0];
        }
        // Three standard deviations of 60 tosses of a coin.
        assert!((18..=42).contains(&firsts), "{firsts}");
    }
}
