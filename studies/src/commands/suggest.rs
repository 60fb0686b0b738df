//! `sheetlab suggest`

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;
use sheetlab_fault_seeds::{mutants, mutation::Alteration};

use super::TaskArgs;
use crate::{
    design::{
        mutation::{Targets, suggestion},
        suggested::{self, Cases},
    },
    files::output::Output,
    study::{Study, Task},
    terminal::{Summary, counted},
};

#[derive(Args)]
pub struct Suggest {
    #[command(flatten)]
    task: TaskArgs,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
struct Options {
    /// The most scenarios to keep
    #[arg(long, value_name = "N", default_value = "12")]
    max_scenarios: NonZeroUsize,
    /// One formula, as Sheet1!B4, or one sheet [default: every formula that an output reads]
    #[arg(long, value_name = "CELL|SHEET")]
    target: Option<String>,
    /// The most cells to mutate in a block of copied formulas or a column of data
    #[arg(long, value_name = "N", default_value = "50")]
    sample: NonZeroUsize,
}

impl Suggest {
    pub fn run(self) -> Result<Summary> {
        let study = Study::open_draft(&self.task.study.study)?;
        self.task.with_opened(study, |task, out| run(task, out, &self.options))
    }
}

fn run(task: &Task, out: &Output, options: &Options) -> Result<Summary> {
    let (book, domains) = (&task.workbooks.solution.book, task.domains());
    ensure!(!domains.is_empty(), "the study has no inputs to vary; list them under `[inputs]`");
    let mut targets = Targets::of(task, options.sample.get())?;
    if let Some(target) = &options.target {
        targets.narrow(book, target)?;
    }
    let all = targets.cells.iter().flat_map(|&cell| mutants(book, cell));
    let all = Vec::from_iter(all.map(|mutant| Alteration::from(&mutant)));
    let found = suggestion(task, &targets.formulas, &all, options.max_scenarios.get())?;
    let killed: usize = found.scenarios.iter().map(|(_, kills)| kills).sum();
    let mut result = format!(
        "Suggested {}. Mutants killed: {killed} of the {} that any tried case kills.",
        counted(found.scenarios.len(), "scenario"),
        found.killable
    );
    if found.edges > 0 {
        result += &format!(" Values at thresholds: {} of {}.", found.edges_reached, found.edges);
    }
    let cases = Cases::new(task, &domains, &targets.formulas, &found);
    let paste = out.write("suggested.toml", suggested::tables(task, &domains, &found).as_bytes())?;
    let page = out.write("suggested.html", cases.page(task, &result)?.as_bytes())?;
    let log = out.write("suggested-errors.csv", &cases.log())?;
    let mut lines = vec![
        result,
        format!("Paste {} at the end of {}.", paste.display(), task.file.path().display()),
        format!(
            "See their values, and {}, in {}.",
            counted(found.robustness.len(), "robustness case"),
            page.display()
        ),
    ];
    let marked = cases.marked_in_gradable();
    lines.extend((marked > 0).then(|| {
        format!("Cells with an error or out of range on allowed inputs: {marked}. See {}.", log.display())
    }));
    Ok(Summary {
        text: lines.join("\n  "),
        json: json!({ "scenarios": found.scenarios.len(), "killed": killed, "killable": found.killable }),
        needs_attention: found.scenarios.is_empty(),
    })
}
