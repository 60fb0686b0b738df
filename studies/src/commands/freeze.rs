//! `sheetlab freeze`

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use serde_json::json;

use crate::{
    results::freeze::{self, Frozen},
    study::Study,
    terminal::{Summary, listed},
};

#[derive(Args)]
pub struct Freeze {
    /// The study file, or the folder that holds study.toml
    study: PathBuf,
    /// Freeze a changed plan as an amendment to the earlier one, for this reason
    #[arg(long, value_name = "REASON")]
    amend: Option<String>,
}

impl Freeze {
    pub fn run(self) -> Result<Summary> {
        let study = Study::open(&self.study)?;
        let history = freeze::history(&study)?;
        let reason = self.amend.as_deref().map(str::trim).filter(|reason| !reason.is_empty());
        let earlier = match (history.last(), reason) {
            (None, None) => None,
            (None, Some(_)) => bail!("the study has no frozen plan to amend; leave out --amend"),
            (Some(last), reason) => {
                let changes = last.deviations(&study);
                if changes.is_empty() {
                    return Ok(summary(&study, last, history.len(), false));
                }
                let Some(reason) = reason else {
                    bail!(
                        "{} was left alone, and the study departs from it:{}\n\
                         undo the changes, or record them with --amend \"REASON\"",
                        freeze::path(&study, history.len(), "json").display(),
                        listed(changes.iter().map(ToString::to_string), "the report")
                    );
                };
                Some((last, reason))
            }
        };
        let frozen = Frozen::new(&study, earlier)?;
        frozen.write(&study, history.len() + 1)?;
        Ok(summary(&study, &frozen, history.len() + 1, true))
    }
}

fn summary(study: &Study, frozen: &Frozen, number: usize, written: bool) -> Summary {
    let [plan, text] = ["json", "md"].map(|kind| freeze::path(study, number, kind).display().to_string());
    let done = if written { "Froze the plan in" } else { "The study still agrees with" };
    Summary {
        text: format!(
            "{done} {plan}.\nSHA-256: {}\nThe text to preregister is {text}. It shows the hidden scenarios and the \
             faults, so register it under embargo, or publish only the hash until the study ends.",
            frozen.sha256
        ),
        json: json!({ "plan": plan, "text": text, "sha256": frozen.sha256, "written": written }),
        needs_attention: false,
    }
}
