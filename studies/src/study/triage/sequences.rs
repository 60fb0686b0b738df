//! Counterbalanced orders of conditions and of tasks.

use rand::{rngs::ChaCha8Rng, seq::SliceRandom};

use super::Design;

/// Williams' design: each of `count` things stands equally often in each place, and follows each other one equally
/// often. An odd number needs each order backwards too.
pub fn williams(count: usize) -> Vec<Vec<usize>> {
    // The first order is 0, 1, last, 2, last but one, and so on. Each further order adds one to it.
    let first = |place: usize| if place % 2 == 1 { place.div_ceil(2) } else { count - place / 2 };
    let order = |shift: usize| Vec::from_iter((0..count).map(|place| (first(place) + shift) % count));
    let mut orders = Vec::from_iter((0..count).map(order));
    if count > 1 && count % 2 == 1 {
        orders.extend((0..count).map(|shift| Vec::from_iter(order(shift).into_iter().rev())));
    }
    orders
}

/// Williams' orders for any number of periods. With fewer periods than conditions they are cut short. With more
/// they turn back, as in ABBA, which keeps a steady learning effect out of the comparison.
fn crossover(conditions: usize, periods: usize) -> Vec<Vec<usize>> {
    let fitted =
        |order: Vec<usize>| order.iter().chain(order.iter().rev()).cycle().take(periods).copied().collect();
    williams(conditions).into_iter().map(fitted).collect()
}

/// The groups of a design, each as its condition in every period.
pub fn of_conditions(design: Design, conditions: usize, periods: usize) -> Vec<Vec<usize>> {
    match design {
        Design::Crossover => crossover(conditions, periods),
        Design::Parallel => (0..conditions).map(|condition| vec![condition; periods]).collect(),
    }
}

/// Gives an order of tasks, one of `orders`, to each person who has none. A person comes with their group.
///
/// Every group goes through the orders in the same sequence, so in complete blocks no condition meets a task more
/// often than another does.
pub fn task_orders(people: &[(usize, Option<usize>)], orders: usize, random: &mut ChaCha8Rng) -> Vec<usize> {
    let groups = people.iter().map(|&(group, _)| group + 1).max().unwrap_or(0);
    let mut used = vec![vec![0; orders]; groups];
    for &(group, order) in people {
        order.into_iter().for_each(|order| used[group][order] += 1);
    }
    let mut candidates = Vec::from_iter(0..orders);
    candidates.shuffle(random);
    let mut newcomers = Vec::from_iter((0..people.len()).filter(|&person| people[person].1.is_none()));
    newcomers.shuffle(random);
    let mut drawn = Vec::from_iter(people.iter().map(|&(_, order)| order.unwrap_or_default()));
    for person in newcomers {
        let group = people[person].0;
        let in_all_groups = |order: usize| used.iter().map(|counts| counts[order]).sum::<i64>();
        let next =
            candidates.iter().copied().min_by_key(|&order| (used[group][order], -in_all_groups(order)));
        drawn[person] = next.unwrap_or_default();
        used[group][drawn[person]] += 1;
    }
    drawn
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn each_condition_has_each_place_and_each_forerunner_equally_often() {
        for count in 2..=7 {
            let orders = williams(count);
            let each = orders.len() / count;
            for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
                assert_eq!(orders.iter().filter(|order| order[a] == b).count(), each);
                let follows = orders.iter().flat_map(|order| order.windows(2)).filter(|pair| *pair == [a, b]);
                assert_eq!(follows.count(), if a == b { 0 } else { each });
            }
        }
    }

    #[test]
    fn more_periods_than_conditions_turn_back() {
        assert_eq!(crossover(2, 2), [[0, 1], [1, 0]]);
        assert_eq!(crossover(2, 4), [[0, 1, 1, 0], [1, 0, 0, 1]]);
    }

    #[test]
    fn groups_of_one_size_get_the_same_task_orders_also_when_people_come_one_by_one() {
        for seed in 0..20 {
            let (mut random, mut people) = (ChaCha8Rng::seed_from_u64(seed), Vec::new());
            for person in 0..24 {
                people.push((person % 6, None));
                people[person].1 = Some(task_orders(&people, 6, &mut random)[person]);
            }
            let orders_of =
                |group: usize| Vec::from_iter(people.iter().filter(|own| own.0 == group).map(|own| own.1));
            assert!((1..6).all(|group| orders_of(group) == orders_of(0)));
            assert_eq!(std::collections::BTreeSet::from_iter(orders_of(0)).len(), 4);
        }
    }
}
