//! Inspects participants' workbooks in other processes, within the limits of grading.

use std::{borrow::Cow, collections::HashMap, sync::Arc};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use sheetlab_fault_seeds::interview::{Interview, Kinds};
use sheetlab_inspect::{Configuration, Guide, Scenario};
use sheetlab_model::{Address, Severity};
use sheetlab_workbook::Workbook;

use super::Setup;
use crate::{
    conduct::live::{
        diagnosis::{self, Asked, Panel, Reply},
        listing::Listing,
        tracking::{FindingId, Trace, Tracker},
    },
    study::Limits,
    task::workers::OnCall,
};

/// The name of the job on a worker's command line.
pub const JOB: &str = "inspect";

pub struct Inspectors {
    workers: OnCall,
    limits: Limits,
}

/// Why there are no findings.
pub(super) enum Unanswered {
    /// The workbook is unreadable, or past a limit.
    Workbook(String),
    /// Another try may succeed.
    Server(anyhow::Error),
}

/// The findings with their ids, and which have changed and gone.
type Followed = (Listing, (Vec<Trace>, Vec<FindingId>));

/// It holds all that a worker needs, so the study file may be changed while it is served.
#[derive(Serialize, Deserialize)]
pub struct Job<'a> {
    limits: Limits,
    configuration: Cow<'a, Configuration>,
    question: Question,
}

#[derive(Serialize, Deserialize)]
enum Question {
    /// The job's file is the `earlier` workbooks, which have these hashes and lengths, and then the present one.
    Follow {
        sha256: String,
        tracker: Tracker,
        earlier: Vec<(String, usize)>,
    },
    Diagnose {
        scenarios: Vec<Scenario>,
        answers: Vec<(Asked, Reply)>,
    },
}

/// A finding in an uploaded workbook.
#[derive(Serialize)]
pub struct Card {
    cell: Address,
    severity: Severity,
    message: String,
    #[serde(flatten)]
    guide: Guide,
}

impl Inspectors {
    pub fn start(limits: Limits) -> Result<Self> {
        Ok(Self { workers: OnCall::start(JOB, limits)?, limits })
    }

    /// The findings in a file that was made in another program, the most serious first. An error can be shown.
    pub fn findings_in(&self, setup: &Setup, file: &[u8]) -> Result<Vec<Card>> {
        let mut findings =
            match self.follow(&setup.configuration, file, "", Tracker::default(), &HashMap::new()) {
                Ok((listing, _)) => listing.findings,
                Err(Unanswered::Workbook(reason)) => return Err(anyhow!(reason)),
                Err(Unanswered::Server(error)) => return Err(error),
            };
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        let cards = findings.into_iter().map(|finding| Card {
            guide: Guide::of(finding.rule),
            cell: finding.cell,
            severity: finding.severity,
            message: finding.message,
        });
        Ok(cards.collect())
    }

    pub(super) fn follow(
        &self,
        configuration: &Configuration,
        file: &[u8],
        sha256: &str,
        tracker: Tracker,
        copies: &HashMap<String, Arc<[u8]>>,
    ) -> Result<Followed, Unanswered> {
        let earlier = copies.iter().map(|(hash, bytes)| (hash.clone(), bytes.len())).collect();
        let files = Vec::from_iter(copies.values().map(|bytes| &**bytes).chain([file])).concat();
        self.ask(configuration, Question::Follow { sha256: sha256.to_owned(), tracker, earlier }, &files)
    }

    pub(super) fn diagnose(
        &self,
        configuration: &Configuration,
        file: &[u8],
        scenarios: Vec<Scenario>,
        answers: Vec<(Asked, Reply)>,
    ) -> Result<Panel, Unanswered> {
        self.ask(configuration, Question::Diagnose { scenarios, answers }, file)
    }

    fn ask<T: DeserializeOwned>(
        &self,
        configuration: &Configuration,
        question: Question,
        file: &[u8],
    ) -> Result<T, Unanswered> {
        let job = Job { limits: self.limits, configuration: Cow::Borrowed(configuration), question };
        let answer: Result<Result<T, String>, _> =
            self.workers.ask(&job, file).map_err(Unanswered::Server)?;
        answer.unwrap_or_else(|failure| Err(failure.to_string())).map_err(Unanswered::Workbook)
    }
}

/// What a worker does with a job.
pub fn inspect(Job { limits, configuration, question }: Job, mut file: &[u8]) -> Result<Value, String> {
    let open =
        |bytes| Workbook::from_bytes_within(bytes, limits.of_workbook()).map_err(|error| error.to_string());
    match question {
        Question::Follow { sha256, tracker, earlier } => {
            let copies =
                earlier.iter().filter_map(|(hash, length)| Some((hash.as_str(), file.split_off(..*length)?)));
            let (copies, book) = (HashMap::<_, _>::from_iter(copies), open(file)?);
            let formats = book.formats().map_err(|error| error.to_string())?;
            let (mut listing, _) = Listing::of(&book, &formats, &configuration);
            let earlier = |hash: &str| open(copies.get(hash)?).ok().map(Cow::Owned);
            let changes = tracker.identify(&book, &sha256, &mut listing.traces, earlier);
            Ok(json!((listing, changes)))
        }
        Question::Diagnose { scenarios, answers } => {
            let book = open(file)?;
            let problem = diagnosis::problem(&scenarios, &configuration.anchors_in(&book));
            Ok(json!(Panel::after(&book, &mut Interview::new(&book, problem, Kinds::Both), &answers)))
        }
    }
}
