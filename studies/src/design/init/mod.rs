//! Starts a study: fills its [`folder`] from a [`template`], with proposed cells and hidden scenarios.
//!
//! A proposal chooses the [`outputs`], then the [`inputs`] that they read. From values for [`forms`] and [`tables`] it makes
//! [`candidates`], of which a few become the [`scenarios`]. All that it passes over is among the [`omissions`].

mod candidates;
mod counts;
mod draft;
mod folder;
mod forms;
mod handout;
mod ids;
mod inputs;
mod layout;
mod omissions;
mod outputs;
mod reads;
mod scenarios;
mod tables;
mod template;
mod text;

use sheetlab_model::ScenarioKind;
use sheetlab_workbook::Workbook;

use self::{
    draft::{Draft, Scenario},
    handout::Handout,
    layout::Layout,
    omissions::{Omission, Omissions, ranges},
};
pub use self::{
    folder::{Given, Started, start},
    template::Template,
};
use crate::{design::mutation::Ratio, terminal::counted};

/// Fewer cells below each other are no column of a table.
const SHORTEST_COLUMN: usize = 5;
/// What a study file allows.
const LONGEST_RANGE: usize = 10_000;
/// In one line of the summary.
const MOST_RANGES: usize = 8;

pub struct Proposal {
    /// `[inputs]`, `[outputs]` and `[[hidden]]`.
    pub tables: String,
    pub summary: String,
    /// How many of a sample the scenarios kill.
    pub mutants: Option<Ratio>,
}

pub fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// `None` if no formula calculates anything from a constant.
pub fn propose(solution: &Workbook, handout: Option<&Workbook>) -> Option<Proposal> {
    let (layout, mut omissions) = (&Layout::new(solution), Omissions::default());
    let mut outputs = outputs::choose(layout, &mut omissions);
    if let Some(handout) = handout {
        handout::drop_repeated(handout, layout, &mut outputs, &mut omissions);
    }
    let inputs = inputs::choose(layout, &mut outputs, &mut omissions);
    outputs.first()?;
    let mut draft = Draft { layout, inputs, rest_of_record: Vec::new(), outputs, omissions };
    let handout = handout.and_then(|book| Handout::new(book, &draft));
    let (scenarios, mutants) = scenarios::choose(&mut draft, handout.as_ref());
    let worded = draft.outputs.iter().filter(|it| it.cells.iter().any(|&cell| layout.shows_own_words(cell)));
    draft.omissions.add(Omission::Wording, worded.flat_map(|output| output.cells.iter().copied()));
    Some(Proposal {
        tables: text::tables(&draft, &scenarios),
        summary: summary(&draft, &scenarios, mutants),
        mutants: Some(mutants),
    })
}

/// What is graded, what is not, and how well.
fn summary(draft: &Draft, scenarios: &[Scenario], mutants: Ratio) -> String {
    let regressions = scenarios.iter().filter(|scenario| scenario.kind == ScenarioKind::Regression).count();
    let mut lines = vec![format!(
        "Proposed {}, {} and {}{}.",
        counted(draft.inputs.len() + draft.rest_of_record.len(), "input"),
        counted(draft.outputs.len(), "output"),
        counted(scenarios.len(), "hidden scenario"),
        if regressions > 0 { format!(", {regressions} of them for regressions") } else { String::new() }
    )];
    let graded = Vec::from_iter(draft.output_cells());
    let varied = Vec::from_iter(draft.inputs.iter().flat_map(|input| input.cells.iter().copied()));
    for (verb, cells) in [("Graded", graded), ("Varied", varied)] {
        if !cells.is_empty() {
            let count = counted(cells.len(), "cell");
            lines.push(format!("{verb}, {count}: {}.", ranges(draft.layout, cells, MOST_RANGES)));
        }
    }
    lines.extend(draft.omissions.sentences(draft.layout, MOST_RANGES));
    lines.push(format!("Mutation score on a sample: {mutants}. `sheetlab mutate` sets apart the mutants that no input can show, and lists the other survivors."));
    lines.join("\n  ")
}
