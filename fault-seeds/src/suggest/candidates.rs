//! The cases to choose from.

use rand::{RngExt, rngs::ChaCha8Rng};
use sheetlab_model::Value;

use super::thresholds::Edge;
use crate::{Domain, InputType};

/// The most values of one list that get a case of their own.
const MOST_OF_LIST: usize = 12;

/// A value for every input, with the reason for trying it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// A phrase such as "data at its maximum".
    pub purpose: String,
    /// In the order of the domains.
    pub values: Vec<Value>,
}

impl Candidate {
    fn all(domains: &[Domain], purpose: &str, number: impl Fn(&Domain) -> f64) -> Self {
        let value = |domain: &Domain| {
            if domain.kind.is_numeric() {
                number(domain).max(domain.minimum).min(domain.maximum).into()
            } else {
                domain.typical.clone()
            }
        };
        Self { purpose: purpose.to_owned(), values: domains.iter().map(value).collect() }
    }

    fn typical(domains: &[Domain]) -> Self {
        let values = domains.iter().map(|domain| domain.typical.clone()).collect();
        Self { purpose: "typical values".to_owned(), values }
    }

    fn with(&self, input: usize, value: Value, purpose: String) -> Self {
        let mut values = self.values.clone();
        values[input] = value;
        Self { purpose, values }
    }

    /// A sparse one leaves half the numbers at their minimum, so that the others decide.
    pub(super) fn random(domains: &[Domain], is_sparse: bool, rng: &mut ChaCha8Rng) -> Self {
        let value = |domain: &Domain| {
            let is_low = is_sparse && domain.kind.is_numeric() && rng.random_bool(0.5);
            if is_low { domain.minimum.into() } else { domain.random(rng) }
        };
        Self { purpose: "found by search".to_owned(), values: domains.iter().map(value).collect() }
    }
}

/// All inputs together at the minimum, the maximum, the typical value, and next to the extremes.
pub(super) fn boundary_values(domains: &[Domain]) -> Vec<Candidate> {
    vec![
        Candidate::all(domains, "all at the minimum", |domain| domain.minimum),
        Candidate::all(domains, "all at the maximum", |domain| domain.maximum),
        Candidate::typical(domains),
        Candidate::all(domains, "all just above the minimum", |domain| {
            domain.round(domain.minimum + domain.step())
        }),
        Candidate::all(domains, "all just below the maximum", |domain| {
            domain.round(domain.maximum - domain.step())
        }),
    ]
}

/// One input at a time takes the values that its type is known to fail on. Many are not allowed.
pub(super) fn parameter_values(domains: &[Domain], varied: &[usize]) -> Vec<Candidate> {
    let typical = Candidate::typical(domains);
    let lowest = Candidate::all(domains, "", |domain| domain.minimum);
    let mut cases = Vec::new();
    for &input in varied {
        let domain = &domains[input];
        let id = &domain.id;
        let mut values: Vec<(Value, &str)> = vec![(Value::Empty, "empty")];
        if domain.kind.is_numeric() {
            cases.push(lowest.with(input, domain.maximum.into(), format!("{id} alone at its maximum")));
            let numbers = [
                (domain.minimum, "at its minimum"),
                (domain.maximum, "at its maximum"),
                (0.0, "zero"),
                (-1.0, "negative"),
            ];
            values.extend(numbers.map(|(number, what)| (number.into(), what)));
            let beyond = [
                (domain.round(domain.minimum - domain.step()), "below its minimum"),
                (domain.round(domain.maximum + domain.step()), "above its maximum"),
            ];
            let beyond = beyond.map(|(number, what)| (Value::from(number), what));
            values.extend(beyond.into_iter().filter(|(value, _)| !domain.allows(value)));
            values.push(("n/a".into(), "as text"));
        } else {
            let listed = domain.values.iter().take(MOST_OF_LIST);
            cases.extend(listed.map(|value| typical.with(input, value.clone(), format!("{id} is {value}"))));
            values.push(("no such entry".into(), "unknown"));
        }
        if matches!(domain.kind, InputType::Text | InputType::List) {
            values.extend([
                (" ".into(), "a space"),
                (format!(" {} ", domain.typical).as_str().into(), "between spaces"),
                ("a\tb\nc".into(), "with a tab and a line break"),
                ("Größe 東京".into(), "not ASCII"),
            ]);
        }
        cases.extend(
            values.into_iter().map(|(value, what)| typical.with(input, value, format!("{id} {what}"))),
        );
    }
    cases
}

/// Cases that put every input on one of its edges at once, and then each edge on its own.
pub(super) fn on_edges(domains: &[Domain], edges: &[Edge], rng: &mut ChaCha8Rng) -> Vec<Candidate> {
    let mut by_input = vec![Vec::new(); domains.len()];
    edges.iter().for_each(|edge| by_input[edge.input].push(edge));
    by_input.retain(|own| !own.is_empty());
    let mut cases = Vec::new();
    for shift in 0..2 {
        for turn in 0..by_input.iter().map(Vec::len).max().unwrap_or(0) {
            let mut case = Candidate::random(domains, false, rng);
            for (place, own) in by_input.iter().enumerate() {
                let edge = own[(turn + shift * place) % own.len()];
                case.values[edge.input] = edge.value.into();
            }
            cases.push(case);
        }
    }
    let typical = Candidate::typical(domains);
    cases.extend(edges.iter().map(|edge| typical.with(edge.input, edge.value.into(), edge.purpose.clone())));
    cases
}
