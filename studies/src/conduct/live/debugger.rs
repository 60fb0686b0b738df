//! The diagnosis on the live page. It runs on a thread of its own, so that the findings never wait for it.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::mpsc::{self, Receiver, Sender},
    thread,
};

use anyhow::Result;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use sheetlab_fault_seeds::{
    diagnosis::{Problem, Test},
    interview::{Answer, Interview, Kinds, Question},
};
use sheetlab_inspect::{Configuration, Scenario};
use sheetlab_model::{Address, RuleId};
use sheetlab_workbook::{CellRef, Workbook};

use super::watcher::Inspected;
use crate::STACK_BYTES;

/// The suspects that the page lists.
const LISTED: usize = 5;

/// The way to the thread that diagnoses, and back from it with the round that a panel answers.
type Worker = (Sender<Job>, Receiver<(u32, Panel)>);

/// A question as the log has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Asked {
    Value { cell: Address, scenario: String },
    Formula { cell: Address, copies: usize },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    Right,
    Wrong,
    Unknown,
}

/// What the page shows of a diagnosis.
#[derive(Default, Serialize)]
pub struct Panel {
    pub suspects: Vec<Suspect>,
    more: usize,
    pub question: Option<Prompt>,
    note: String,
}

#[derive(Serialize)]
pub struct Suspect {
    pub cell: Address,
    content: String,
}

#[derive(Serialize)]
pub struct Prompt {
    pub asked: Asked,
    text: String,
    inputs: String,
}

/// The round, and all answers since the save.
type Job = (u32, Vec<(Asked, Reply)>);

#[derive(Default, Serialize)]
pub struct Debugger {
    #[serde(skip)]
    scenarios: Vec<Scenario>,
    /// For the last save, if a scenario fails in it.
    #[serde(skip)]
    worker: Option<Worker>,
    /// Grows with each save and each answer.
    round: u32,
    is_busy: bool,
    panel: Option<Panel>,
}

impl Debugger {
    pub fn new(configuration: &Configuration) -> Self {
        Self { scenarios: configuration.scenarios.clone(), ..Self::default() }
    }

    pub fn has_failures(&self) -> bool {
        self.worker.is_some()
    }

    /// Leaves the last save's diagnosis, and starts on this one's.
    pub fn start(&mut self, inspected: &Inspected) -> Result<()> {
        (self.worker, self.panel) = (None, None);
        let has = |scenario: &Scenario, rule| {
            inspected.findings.iter().any(|finding| finding.rule == rule && finding.subject == scenario.name)
        };
        // What an outdated scenario expects may no longer be right.
        let current = || self.scenarios.iter().filter(|scenario| !has(scenario, RuleId::OutdatedScenario));
        if !current().any(|scenario| has(scenario, RuleId::Scenario)) {
            return Ok(());
        }
        let (book, anchors) = (inspected.book.clone(), &inspected.anchors);
        let tests = current().map(|scenario| Test::of_scenario(scenario, anchors)).collect();
        let ((to_worker, jobs), (panels, from_worker)) = (mpsc::channel(), mpsc::channel());
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(&book, tests, &jobs, &panels))?;
        self.worker = Some((to_worker, from_worker));
        Ok(())
    }

    /// Asks for the diagnosis after these answers.
    pub fn update(&mut self, answers: &[(Asked, Reply)]) {
        self.round += 1;
        self.is_busy =
            self.worker.as_ref().is_some_and(|(jobs, _)| jobs.send((self.round, answers.to_vec())).is_ok());
    }

    /// The diagnosis that was asked for last, once, when it is ready.
    pub fn collect(&mut self) -> Option<&Panel> {
        let (_, panel) = self.worker.as_ref()?.1.try_iter().find(|(round, _)| *round == self.round)?;
        self.is_busy = false;
        Some(self.panel.insert(panel))
    }

    /// The diagnosis, unless a save or an answer has come since this round.
    pub fn panel_of(&self, round: u32) -> Option<&Panel> {
        self.panel.as_ref().filter(|_| round == self.round && !self.is_busy)
    }

    pub fn suspects(&self) -> &[Suspect] {
        self.panel.as_ref().map_or(&[], |panel| &panel.suspects)
    }

    /// The suspects, and then the cell in question.
    pub fn cells(&self) -> impl Iterator<Item = &Address> {
        let asked = self.panel.iter().flat_map(|panel| &panel.question).map(|prompt| match &prompt.asked {
            Asked::Value { cell, .. } | Asked::Formula { cell, .. } => cell,
        });
        self.suspects().iter().map(|suspect| &suspect.cell).chain(asked)
    }
}

/// Ends when the next save drops the channels.
fn work(book: &Workbook, tests: Vec<Test>, jobs: &Receiver<Job>, panels: &Sender<(u32, Panel)>) {
    let (problem, mut interview) = (Problem::new(tests), None);
    for (round, answers) in jobs {
        let panel = panic::catch_unwind(AssertUnwindSafe(|| {
            let interview =
                interview.get_or_insert_with(|| Interview::new(book, problem.clone(), Kinds::Both));
            let contradiction = catch_up(book, interview, &answers);
            panel(book, interview, contradiction)
        }));
        let failed = |_| Panel { note: "The search for a cause failed.".into(), ..Panel::default() };
        if panels.send((round, panel.unwrap_or_else(failed))).is_err() {
            return;
        }
    }
}

/// Brings the interview to these answers, and tells whether the last was a contradiction.
fn catch_up(book: &Workbook, interview: &mut Interview, answers: &[(Asked, Reply)]) -> Option<String> {
    while interview.answered() > answers.len() {
        interview.undo();
    }
    let mut contradiction = None;
    for (logged, reply) in &answers[interview.answered()..] {
        let question =
            interview.questions().into_iter().find(|open| asked(book, interview, open) == *logged)?;
        let answer = match reply {
            Reply::Right => Answer::Right,
            Reply::Wrong => Answer::Wrong,
            Reply::Unknown => Answer::Unknown,
        };
        contradiction = interview.answer(&question, &answer).err();
    }
    contradiction.map(|contradiction| contradiction.to_string())
}

fn asked(book: &Workbook, interview: &Interview, question: &Question) -> Asked {
    let cell = book.address(question.cell());
    match question {
        Question::Value { test, .. } => {
            Asked::Value { cell, scenario: interview.problem().tests[*test].name.clone() }
        }
        Question::Formula(cells) => Asked::Formula { cell, copies: cells.len() - 1 },
    }
}

fn panel(book: &Workbook, interview: &Interview, contradiction: Option<String>) -> Panel {
    let is_visible = |cell: CellRef| !book.sheet(cell.sheet).hidden;
    let candidates = interview.candidates();
    let mut shares = IndexMap::<_, f64>::new();
    for candidate in &candidates {
        // Copies share the likelihood of one fault, or a long row would fill the list.
        let share = candidate.likelihood * candidate.faults as f64 / candidate.cells.len() as f64;
        candidate.cells.iter().for_each(|&cell| *shares.entry(cell).or_default() += share);
    }
    shares.sort_by(|_, a, _, b| b.total_cmp(a));
    let cells: IndexSet<_> = interview.called_wrong().into_iter().chain(shares.into_keys()).collect();
    let suspect = |&cell: &CellRef| Suspect {
        cell: book.address(cell),
        content: if is_visible(cell) { interview.content(cell) } else { "It is on a hidden sheet.".into() },
    };
    let question = interview.questions().into_iter().find(|question| is_visible(question.cell()));
    let note = match (candidates.len(), &question) {
        (0, _) => "No cause was found.",
        (1, _) => "One explanation is left. Correct it, and save.",
        (_, None) => "No question is left that tells these cells apart.",
        (_, Some(_)) => "",
    };
    Panel {
        suspects: cells.iter().take(LISTED).map(suspect).collect(),
        more: cells.len().saturating_sub(LISTED),
        question: question.map(|question| Prompt {
            asked: asked(book, interview, &question),
            text: interview.wording(&question),
            inputs: interview.inputs(&question),
        }),
        note: contradiction.unwrap_or_else(|| note.into()),
    }
}
