//! `study.assignments.toml`: who was sent where.

use std::{collections::HashSet, fs, io::ErrorKind};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sheetlab_model::ParticipantId;

use super::{Assignment, fold};
use crate::{
    files::{
        hash::{FileHash, sha256},
        records::Records,
    },
    study::{Document, hosted::Hosted},
};

pub(super) const FORMAT: u32 = 1;
const CHECK_DIGITS: usize = 12;
const HEADING: &str =
    "# Written by `sheetlab assign`, which only ever adds entries. Keep it with the study.\n";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub id: ParticipantId,
    #[serde(default)]
    pub round: u32,
    /// Present if the condition was drawn.
    pub seed: Option<u64>,
    pub score: Option<f64>,
    pub track: Option<String>,
    pub condition: Option<String>,
    /// In a study of several tasks, what they do in each period. `condition` is then absent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sequence: Vec<Step>,
    /// A digest of what `assign` decided, so that a later edit shows.
    pub check: Option<String>,
    /// Why the entry was edited.
    pub reason: Option<String>,
}

/// One period of a sequence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub task: String,
    pub condition: Option<String>,
}

impl Entry {
    /// Of someone for whom nothing is decided.
    pub fn of(id: ParticipantId) -> Self {
        Self {
            id,
            round: 0,
            seed: None,
            score: None,
            track: None,
            condition: None,
            sequence: Vec::new(),
            check: None,
            reason: None,
        }
    }

    /// The one condition, or that of each period.
    pub fn conditions(&self) -> Vec<&str> {
        let of_steps = self.sequence.iter().filter_map(|step| step.condition.as_deref());
        self.condition.as_deref().into_iter().chain(of_steps).collect()
    }

    /// The condition or the sequence in words, if there is one.
    pub fn place(&self) -> Option<String> {
        let words = |Step { task, condition }: &Step| {
            condition.as_ref().map_or(task.clone(), |name| format!("{task} ({name})"))
        };
        let steps = Vec::from_iter(self.sequence.iter().map(words));
        self.condition.clone().or_else(|| (!steps.is_empty()).then(|| steps.join(", then ")))
    }

    pub fn digest(&self) -> String {
        let [track, condition] = [&self.track, &self.condition].map(|name| name.as_deref().map(fold));
        let mut decided =
            serde_json::json!([fold(self.id.as_str()), self.round, self.seed, track, condition]).to_string();
        decided.extend(self.place().filter(|_| !self.sequence.is_empty()).map(|steps| fold(&steps)));
        sha256(decided.as_bytes())[..CHECK_DIGITS].to_owned()
    }
}

/// One run of `assign`: how many entries it added, and by which rules.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredRound {
    pub number: u32,
    pub size: usize,
    pub rules: Assignment,
}

/// How many signed up and take no part, by cause.
#[derive(Default, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Away {
    pub rejected: usize,
    pub elsewhere: usize,
    pub waiting: usize,
}

impl Away {
    pub fn total(self) -> usize {
        self.rejected.saturating_add(self.elsewhere).saturating_add(self.waiting)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub format: u32,
    pub omitted: Option<Away>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub round: Vec<StoredRound>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assigned: Vec<Entry>,
}

#[derive(Serialize)]
struct Additions<'a> {
    round: [StoredRound; 1],
    assigned: &'a [Entry],
}

pub struct Stored {
    /// Its name, and its hash if it exists.
    pub file: FileHash,
    text: String,
    pub entries: Vec<Entry>,
    pub rounds: Vec<StoredRound>,
    /// Those whom a replication package only counts.
    pub omitted: Away,
}

impl Stored {
    pub fn read(study: &Document) -> Result<Self> {
        let path = study.path().with_extension("assignments.toml");
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (text, file) = match fs::read_to_string(&path) {
            Ok(text) => (text.clone(), FileHash::new(&name, Some(text.as_bytes()))),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                (format!("{HEADING}format = {FORMAT}\n"), FileHash::new(&name, None))
            }
            Err(error) => return Err(error).with_context(|| format!("{name} cannot be read")),
        };
        let damaged = || format!("{name} is damaged");
        crate::files::format::refuse_later(&name, toml::from_str(&text), FORMAT)?;
        let File { assigned: entries, round: rounds, omitted, .. } =
            toml::from_str(&text).with_context(damaged)?;
        let mut seen = HashSet::new();
        for Entry { id, .. } in &entries {
            ensure!(seen.insert(fold(id.as_str())), "{name} has two entries for {id}; keep one");
        }
        Ok(Self { file, text, entries, rounds, omitted: omitted.unwrap_or_default() })
    }

    /// The file, without its entries if those are of simulated people who are set aside.
    pub fn counting(study: &Document, hosted: &Hosted) -> Result<Self> {
        let stored = Self::read(study)?;
        Ok(match hosted.replaces_simulated {
            true => Self { entries: Vec::new(), rounds: Vec::new(), omitted: Away::default(), ..stored },
            false => stored,
        })
    }

    /// Counts in those whom the server drew, each in a round of their own. They stay in its database.
    pub fn add_hosted<'a>(&mut self, hosted: impl Iterator<Item = &'a Entry>, rules: &Assignment) {
        let known: HashSet<_> = self.entries.iter().map(|entry| fold(entry.id.as_str())).collect();
        // An entry of round 0 only repeats what the participants' file says.
        for entry in hosted.filter(|entry| entry.round > 0 && !known.contains(&fold(entry.id.as_str()))) {
            match self.rounds.iter_mut().rfind(|round| round.number == entry.round) {
                Some(round) => round.size += 1,
                None => self.rounds.push(StoredRound { number: entry.round, size: 1, rules: rules.clone() }),
            }
            self.entries.push(entry.clone());
        }
    }

    /// Appends, so that comments in the file stay.
    pub fn add(&self, study: &Document, assigned: &[Entry], rules: &Assignment) -> Result<()> {
        let records = Records::lock(&study.folder)?;
        ensure!(
            Self::read(study)?.text == self.text,
            "{} changed while this round was drawn, and nobody was added; run `sheetlab assign` again",
            self.file.file
        );
        let number = assigned.first().map_or(0, |entry| entry.round);
        let round = [StoredRound { number, size: assigned.len(), rules: rules.clone() }];
        let text =
            format!("{}\n\n{}", self.text.trim_end(), toml::to_string(&Additions { round, assigned })?);
        records.write(&self.file.file, text.as_bytes())
    }
}
