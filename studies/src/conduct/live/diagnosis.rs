//! What a participant is shown of the search for a failing scenario's cause.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use sheetlab_fault_seeds::{
    diagnosis::{Problem, Test},
    interview::{Answer, Interview, Question},
};
use sheetlab_inspect::{Anchors, Scenario};
use sheetlab_model::{Address, Finding, RuleId};
use sheetlab_workbook::{CellRef, Workbook};

use super::log::Event;

/// The suspects that the page lists.
const LISTED: usize = 5;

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
#[derive(Default, Serialize, Deserialize)]
pub struct Panel {
    pub suspects: Vec<Suspect>,
    more: usize,
    pub question: Option<Prompt>,
    note: String,
}

#[derive(Serialize, Deserialize)]
pub struct Suspect {
    pub cell: Address,
    content: String,
}

#[derive(Serialize, Deserialize)]
pub struct Prompt {
    pub asked: Asked,
    text: String,
    inputs: String,
}

#[derive(Default, Serialize)]
pub struct Diagnosis {
    /// Grows with each inspection and each answer.
    pub round: u32,
    /// Whether the panel is still that of an earlier round.
    pub is_busy: bool,
    pub panel: Option<Panel>,
}

impl Diagnosis {
    /// The panel, unless an inspection or an answer has come since this round.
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

/// The scenarios that a diagnosis goes by; none unless one of them fails.
pub fn usable(scenarios: &[Scenario], findings: &[Finding]) -> Vec<Scenario> {
    let has = |scenario: &Scenario, rule| {
        findings.iter().any(|finding| finding.rule == rule && finding.subject == scenario.name)
    };
    // What an outdated scenario expects may no longer be right.
    let current = || scenarios.iter().filter(|scenario| !has(scenario, RuleId::OutdatedScenario));
    if current().any(|scenario| has(scenario, RuleId::Scenario)) {
        current().cloned().collect()
    } else {
        Vec::new()
    }
}

pub fn problem(scenarios: &[Scenario], anchors: &Anchors) -> Problem {
    Problem::new(scenarios.iter().map(|scenario| Test::of_scenario(scenario, anchors)).collect())
}

impl Panel {
    /// What the interview says once it has been given these answers.
    pub fn after(book: &Workbook, interview: &mut Interview, answers: &[(Asked, Reply)]) -> Self {
        let contradiction = catch_up(book, interview, answers);
        panel(book, interview, contradiction)
    }

    pub fn failed() -> Self {
        Self { note: "The search for a cause failed.".into(), ..Self::default() }
    }

    /// What the log keeps of it.
    pub fn event(&self, inspection: u32) -> Event {
        let suspects = self.suspects.iter().map(|suspect| suspect.cell.clone()).collect();
        let question = self.question.as_ref().map(|question| question.asked.clone());
        Event::Diagnosis { inspection, suspects, question }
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
        (1, _) => "One explanation is left. Correct it.",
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
