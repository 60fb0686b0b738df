//! `sheetlab run`

use anyhow::Result;

use super::{analyze, check, grade, prepare};
use crate::{files::output::Output, study::Study, terminal::Summary};

pub fn run(study: &Study, out: &Output) -> Result<Summary> {
    Ok(Summary::of_steps(vec![
        ("check", check::run(study)?),
        ("prepare", prepare::run(study, out, None)?),
        ("grade", grade::run(study, out)?),
        ("analyze", analyze::run(study, out)?),
    ]))
}
