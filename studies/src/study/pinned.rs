//! The faults that were drawn, kept beside the study file so that nothing changes them once handouts exist.

use std::{fs, io::ErrorKind};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sheetlab_fault_seeds::{Content, Fault, Operator, Wish};
use sheetlab_model::Address;
use sheetlab_workbook::Workbook;

use super::Task;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pinned {
    format: u32,
    seed: u64,
    faults: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    id: String,
    operator: Operator,
    cell: Address,
    original: String,
    formula: String,
}

impl Pinned {
    pub fn file_name(stem: &str) -> String {
        format!("{stem}.faults.json")
    }

    /// The cell and the formula of each pinned fault. What is wrong with the file is left for [`Self::open`] to say.
    pub(super) fn texts(folder: &std::path::Path, stem: &str) -> Vec<String> {
        let bytes = fs::read(folder.join(Self::file_name(stem))).unwrap_or_default();
        let pinned = serde_json::from_str::<Self>(&encoding_rs::UTF_8.decode(&bytes).0).ok();
        let entries = pinned.into_iter().flat_map(|pinned| pinned.faults);
        entries.flat_map(|entry| [entry.cell.to_string(), entry.formula]).collect()
    }

    pub(super) fn new(seed: u64, reference: &Workbook, faults: &[Fault]) -> Self {
        let entries = faults.iter().filter_map(|fault| {
            Some(Entry {
                id: fault.id.clone(),
                operator: fault.operator?,
                cell: fault.cell.clone(),
                original: original(reference, &fault.cell),
                formula: fault.formula.clone(),
            })
        });
        Self { format: FORMAT, seed, faults: entries.collect() }
    }

    /// `None` if nothing is pinned yet, and an error if the study now asks for something else.
    pub(super) fn open(task: &Task, reference: &Workbook, wishes: &[Wish]) -> Result<Option<Self>> {
        let name = Self::file_name(&task.file.stem);
        let bytes = match fs::read(task.file.folder.join(&name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            other => other.with_context(|| format!("{name} cannot be opened"))?,
        };
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        crate::files::format::refuse_later(&name, serde_json::from_str(&text), FORMAT)?;
        let pinned: Self = serde_json::from_str(&text)
            .with_context(|| format!("{name} is damaged; restore it as `sheetlab prepare` wrote it"))?;
        ensure!(pinned.seed == task.seed, "the faults in {name} were drawn with the seed {}", pinned.seed);
        let meets = |(entry, wish): (&Entry, &Wish)| {
            entry.id == wish.id
                && wish.operators.contains(&entry.operator)
                && wish.cell.is_none_or(|cell| reference.find(&entry.cell) == Some(cell))
        };
        ensure!(
            pinned.faults.len() == wishes.len() && pinned.faults.iter().zip(wishes).all(meets),
            "the study asks for other faults than those pinned in {name}"
        );
        for Entry { cell, original: then, .. } in &pinned.faults {
            ensure!(
                original(reference, cell) == *then,
                "{cell} held `{then}` when its fault was pinned in {name}"
            );
        }
        Ok(Some(pinned))
    }

    pub(super) fn faults(&self) -> impl Iterator<Item = Fault> {
        self.faults.iter().map(|entry| {
            let mut fault = Fault::formula(entry.id.clone(), entry.cell.clone(), entry.formula.clone());
            fault.operator = Some(entry.operator);
            fault
        })
    }
}

/// What a cell holds, as it would be typed.
pub fn original(book: &Workbook, address: &Address) -> String {
    let content = book.find(address).and_then(|cell| book.cell(cell));
    content.map_or_else(String::new, |cell| match &cell.formula {
        Some(formula) => format!("={}", formula.text_at(cell.position)),
        None => Content::Constant(cell.value.clone()).formula_text(),
    })
}
