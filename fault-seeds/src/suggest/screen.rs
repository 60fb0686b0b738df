//! Sets apart the cases that nobody may be graded on, and drops repeated ones.

use std::collections::HashSet;

use sheetlab_workbook::Unsupported;

use super::{Candidate, Request, thresholds::Edge};
use crate::{
    Domain,
    random::{self, Objection},
};

/// So many cases of one purpose are enough to show an error.
const MOST_ALIKE: usize = 5;

pub(super) struct Screen<'a> {
    domains: &'a [Domain],
    edges: &'a [Edge<'a>],
    books: Vec<random::Screen<'a>>,
    seen: HashSet<String>,
    pub refused: Vec<Candidate>,
}

impl<'a> Screen<'a> {
    pub fn new(request: &Request<'a>, edges: &'a [Edge<'a>]) -> Result<Self, Unsupported> {
        let books = std::iter::once(request.solution).chain(request.accepted.iter().copied());
        let books = books.map(|book| random::Screen::new(book, request.cells)).collect::<Result<_, _>>()?;
        Ok(Self { domains: request.domains, edges, books, seen: HashSet::new(), refused: Vec::new() })
    }

    pub fn pass(&mut self, cases: Vec<Candidate>) -> Vec<Candidate> {
        let mut passed = Vec::new();
        for case in cases {
            if !self.seen.insert(format!("{:?}", case.values)) {
                continue;
            } else if self.is_fair(&case) {
                passed.push(case);
            } else if self.refused.iter().filter(|other| other.purpose == case.purpose).count() < MOST_ALIKE {
                self.refused.push(case);
            }
        }
        passed
    }

    fn is_fair(&mut self, case: &Candidate) -> bool {
        let pairs = || self.domains.iter().zip(&case.values);
        let inputs = pairs().map(|(domain, value)| (domain.id.clone(), value.clone())).collect();
        // Two results that tie leave the winner open, but a stated limit says which side it belongs to.
        let is_at_limit =
            self.edges.iter().any(|edge| edge.is_at_limit && case.values[edge.input] == edge.value.into());
        pairs().all(|(domain, value)| domain.allows(value))
            && self.books.iter_mut().all(|book| match book.admit(&inputs) {
                Ok(()) => true,
                Err(Objection::NearTie) => is_at_limit,
                Err(Objection::Error | Objection::Unsupported) => false,
            })
    }
}
