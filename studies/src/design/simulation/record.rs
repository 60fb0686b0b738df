//! How the grader did against the truth.

use serde::Serialize;
use sheetlab_model::{Address, Grade, Verdict};

use super::cohort::Handin;

/// Where one grade departs from the truth, each as a phrase.
#[derive(Default)]
pub struct Finding {
    misgraded: Option<String>,
    mislocated: Option<String>,
    review: Option<String>,
}

impl Finding {
    pub fn new(grade: &Grade, wrong_outputs: usize, cells: &[Option<Address>]) -> Self {
        let given = match (&grade.tally, grade.verdict) {
            (Some(tally), _) => tally.wrong_outputs.len(),
            (None, Verdict::Review) => return Self { review: Some(grade.reason.clone()), ..Self::default() },
            (None, _) => return Self { misgraded: Some(grade.reason.clone()), ..Self::default() },
        };
        let place = |address: Option<&Address>| address.map_or("no cell".to_owned(), Address::to_string);
        let astray = grade.locations.iter().zip(cells).find(|(found, own)| found.address() != own.as_ref());
        Self {
            misgraded: (given != wrong_outputs)
                .then(|| format!("wrong outputs: {given} graded, {wrong_outputs} in truth")),
            mislocated: astray.map(|(found, own)| {
                format!(
                    "`{}` found at {}, in truth at {}",
                    found.cell,
                    place(found.address()),
                    place(own.as_ref())
                )
            }),
            review: None,
        }
    }

    fn parts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let parts =
            [("misgraded", &self.misgraded), ("mislocated", &self.mislocated), ("review", &self.review)];
        parts.into_iter().filter_map(|(kind, detail)| Some((kind, detail.as_deref()?)))
    }

    pub fn kinds(&self) -> Vec<&'static str> {
        self.parts().map(|(kind, _)| kind).collect()
    }

    pub fn detail(&self) -> String {
        self.parts().map(|(_, detail)| detail).collect::<Vec<_>>().join("; ")
    }

    /// Whether the grader decided, and erred.
    pub fn is_error(&self) -> bool {
        self.misgraded.is_some() || self.mislocated.is_some()
    }
}

/// Counts of files. `correct` and `wrong` are the truth.
#[derive(Default, Serialize)]
pub struct Record {
    pub correct: usize,
    pub wrong: usize,
    pub missing: usize,
    pub misgraded: usize,
    pub mislocated: usize,
    pub review_among_correct: usize,
    pub review_among_wrong: usize,
}

impl Record {
    /// Takes what each attempt gave, if anything.
    pub fn of<'a>(handins: impl IntoIterator<Item = Option<&'a Handin>>) -> Self {
        let mut record = Self::default();
        for handin in handins {
            let Some(handin) = handin else {
                record.missing += 1;
                continue;
            };
            let (all, review) = match handin.verdict() {
                Verdict::Correct => (&mut record.correct, &mut record.review_among_correct),
                _ => (&mut record.wrong, &mut record.review_among_wrong),
            };
            *all += 1;
            *review += usize::from(handin.finding.review.is_some());
            record.misgraded += usize::from(handin.finding.misgraded.is_some());
            record.mislocated += usize::from(handin.finding.mislocated.is_some());
        }
        record
    }
}

#[cfg(test)]
mod tests {
    use sheetlab_model::{CalculatedBy, Location, Place, Role, Tally};

    use super::*;

    #[test]
    fn a_wrong_count_and_a_wrong_cell_are_told_apart() {
        let at = |text: &str| text.parse::<Address>().unwrap();
        let tally = Tally::new(vec!["net".into()], CalculatedBy::Sheetlab);
        let net = Location::new("net".into(), Role::Output, Place::Found(at("S!B4")), vec![]);
        let grade = Grade::decided(tally, vec![net], Vec::new(), String::new());
        assert!(Finding::new(&grade, 1, &[Some(at("S!B4"))]).kinds().is_empty());
        assert_eq!(Finding::new(&grade, 0, &[Some(at("S!B4"))]).kinds(), ["misgraded"]);
        assert_eq!(Finding::new(&grade, 1, &[None]).kinds(), ["mislocated"]);
        assert_eq!(Finding::new(&Grade::review("open".into(), Vec::new()), 1, &[None]).kinds(), ["review"]);
    }
}
