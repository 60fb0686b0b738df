//! What the stored assignments tell of the draw, and of edits to it.

use anyhow::Result;
use sheetlab_reports::Deviation;

use super::{
    Assignment, Design, Entry, Triage,
    stored::{FORMAT, File, StoredRound},
};
use crate::{study::Condition, terminal::counted};

impl Assignment {
    /// How people are drawn into conditions.
    pub fn words(&self) -> String {
        let (unit, orders) = match self.design {
            None => ("condition", ""),
            Some(Design::Parallel) => ("condition", ", with the tasks in counterbalanced orders"),
            Some(Design::Crossover) => (
                "order of conditions",
                ", as a crossover with counterbalanced orders (Williams squares) of conditions and of tasks",
            ),
        };
        let size =
            self.block.as_ref().map_or(format!("that hold each {unit} once"), |size| format!("of {size}"));
        let columns = Vec::from_iter(self.balance.iter().map(ToString::to_string));
        let balance = match &columns[..] {
            [] => String::new(),
            _ => format!(", balanced on {} by constrained randomisation", columns.join(" and ")),
        };
        format!("in permuted blocks {size}{balance}{orders}")
    }
}

impl Entry {
    fn is_intact(&self) -> bool {
        self.check.as_ref() == Some(&self.digest())
    }

    fn reason(&self) -> Option<&str> {
        self.reason.as_deref().map(str::trim).filter(|reason| !reason.is_empty())
    }

    /// The entry as `assign` wrote it, if no more than its condition was edited.
    fn original(&self, conditions: &[Condition]) -> Option<Self> {
        let names =
            [self.condition.clone(), None].into_iter().chain(conditions.iter().map(|c| Some(c.name.clone())));
        names.map(|condition| Self { condition, ..self.clone() }).find(Self::is_intact)
    }
}

impl Triage {
    /// Each entry that is not as `assign` wrote it, and each round that has lost entries.
    pub fn edits(&self, conditions: &[Condition]) -> Vec<Deviation> {
        let place = |entry: &Entry| entry.place().unwrap_or_else(|| "no condition".into());
        let edited = self.stored.entries.iter().filter(|entry| !entry.is_intact()).map(|entry| {
            Deviation::new(
                format!("Assignment of {}", entry.id),
                Some("condition".into()),
                Some(entry.original(conditions).map_or("unknown".into(), |original| place(&original))),
                Some(format!("{} ({})", place(entry), entry.reason().unwrap_or("no reason is given"))),
            )
        });
        let shrunk = self.stored.rounds.iter().filter(|round| self.lost(round) > 0).map(|round| {
            Deviation::new(
                format!("Round {} of assignment", round.number),
                Some("number of entries".into()),
                Some(round.size.to_string()),
                Some((round.size - self.lost(round)).to_string()),
            )
        });
        edited.chain(shrunk).collect()
    }

    fn lost(&self, round: &StoredRound) -> usize {
        round
            .size
            .saturating_sub(self.stored.entries.iter().filter(|entry| entry.round == round.number).count())
    }

    pub(super) fn unexplained_edits(&self) -> Option<String> {
        let edited =
            self.stored.entries.iter().filter(|entry| !entry.is_intact() && entry.reason().is_none());
        let ids = Vec::from_iter(edited.map(|entry| entry.id.as_str()));
        (!ids.is_empty()).then(|| {
            format!(
                "In {}, the `check` is missing or does not fit for {}. Undo the edit, or give the entry a `reason`.",
                self.stored.file.file,
                ids.join(", ")
            )
        })
    }

    /// For a methods paragraph, if any condition was drawn.
    pub fn randomisation(&self) -> Option<String> {
        let placed = self.people.iter().map(|person| &person.entry).filter(|entry| entry.place().is_some());
        let (drawn, given): (Vec<_>, Vec<_>) = placed.partition(|entry| entry.seed.is_some());
        let mut seeds = Vec::from_iter(drawn.iter().filter_map(|entry| entry.seed));
        seeds.sort_unstable();
        seeds.dedup();
        let used =
            self.stored.rounds.iter().filter(|round| drawn.iter().any(|entry| entry.round == round.number));
        let mut rules = Vec::from_iter(used.map(|round| format!(" {}", round.rules.words())));
        rules.dedup();
        let within = if self.pretest.track.is_empty() { "" } else { " within their pre-test track" };
        let others = match given.len() {
            0 => String::new(),
            count => format!(" The condition of {} was not drawn.", counted(count, "other")),
        };
        (!drawn.is_empty()).then(|| {
            format!(
                "We assigned {} to conditions at random{within}{} (ChaCha8, seed {}).{others}",
                counted(drawn.len(), "participant"),
                rules.join(", and later"),
                Vec::from_iter(seeds.iter().map(u64::to_string)).join(" and ")
            )
        })
    }

    /// The file with new ids, in which the same edits show. Those without a new id are only counted.
    pub fn renamed<'a>(
        &self,
        conditions: &[Condition],
        new_id: impl Fn(&str) -> Option<&'a str>,
    ) -> Result<Option<String>> {
        let rename = |entry: &Entry| {
            let id = new_id(entry.id.as_str())?;
            let check =
                entry.original(conditions).map(|original| Entry { id: id.into(), ..original }.digest());
            Some(Entry { id: id.into(), check, ..entry.clone() })
        };
        let mut assigned = Vec::from_iter(self.stored.entries.iter().filter_map(rename));
        assigned.sort_by(|a, b| a.id.cmp(&b.id));
        let round = Vec::from_iter(self.stored.rounds.iter().map(|round| {
            let kept = assigned.iter().filter(|entry| entry.round == round.number).count();
            StoredRound { size: kept + self.lost(round), ..round.clone() }
        }));
        let omitted = Some(self.away()).filter(|away| away.total() > 0);
        let is_needed = omitted.is_some() || !assigned.is_empty();
        Ok(is_needed
            .then(|| toml::to_string(&File { format: FORMAT, omitted, round, assigned }))
            .transpose()?)
    }
}
