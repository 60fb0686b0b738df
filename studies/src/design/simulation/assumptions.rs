//! What the researcher assumes of the participants.

use anyhow::{Result, ensure};
use sheetlab_fault_seeds::Chances;

use crate::study::{Participants, Study, did_you_mean, same_name};

const USUAL_MISS: f64 = 0.3;
const USUAL_SLIP: f64 = 0.3;
const USUAL_FORGET: f64 = 0.1;

/// A chance for one condition, or for all that have none of their own.
#[derive(Clone)]
pub struct Chance {
    pub condition: Option<String>,
    pub share: f64,
}

/// Of two chances for one condition, the later counts.
pub struct Assumptions<'a> {
    pub correct: &'a [Chance],
    pub miss: &'a [Chance],
    pub slip: &'a [Chance],
    pub forget: &'a [Chance],
    pub dropout: f64,
    pub correlation: f64,
}

impl Assumptions<'_> {
    /// The study's conditions, or else those of its table, or else one for all.
    pub(super) fn conditions(&self, study: &Study) -> Result<Vec<(String, Chances)>> {
        let declared = study.conditions.iter().map(|condition| condition.name.clone()).collect();
        let listed = study.participants.as_ref().map(Participants::conditions).unwrap_or_default();
        let names: Vec<String> =
            [declared, listed].into_iter().find(|names| !names.is_empty()).unwrap_or(vec!["all".to_owned()]);
        let given = [self.correct, self.miss, self.slip, self.forget].into_iter().flatten();
        for name in given.filter_map(|chance| chance.condition.as_ref()) {
            ensure!(
                names.iter().any(|known| same_name(known, name)),
                "the study has no condition `{name}`; {}",
                did_you_mean(name, names.iter().map(String::as_str))
            );
        }
        Ok(names.iter().map(|name| (name.clone(), self.chances(name))).collect())
    }

    fn chances(&self, condition: &str) -> Chances {
        let among = |given: &[Chance]| {
            let is_own = |it: &&Chance| it.condition.as_ref().is_some_and(|name| same_name(name, condition));
            let for_all = given.iter().rfind(|it| it.condition.is_none());
            given.iter().rfind(is_own).or(for_all).map(|it| it.share)
        };
        Chances::new(
            among(self.miss).unwrap_or(USUAL_MISS),
            among(self.slip).unwrap_or(USUAL_SLIP),
            among(self.forget).unwrap_or(USUAL_FORGET),
            among(self.correct),
        )
    }
}
