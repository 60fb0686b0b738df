//! Tells which task a file is for: by its folder or name, by the handout that it was made from, and by its labels.

use std::collections::{BTreeMap, BTreeSet};

use memchr::memmem;
use rayon::prelude::*;
use sheetlab_analysis::Table;
use sheetlab_model::Value;

use super::{Store, is_workbook};
use crate::{
    conduct::live::log,
    study::{Task, TaskId},
    task::stamp::{self, Stamp},
};

/// Shorter texts, such as `Sum`, turn up in any workbook.
const SHORTEST_LABEL: usize = 4;
/// With fewer labels of its own, a task cannot be told by them.
const FEWEST_LABELS: usize = 3;
const MOST_LABELS: usize = 200;

/// For each file whose task is open, why.
pub type Doubts = BTreeMap<String, String>;

/// Takes the files of other tasks out of the store. A file whose signs disagree stays, with a doubt.
pub fn sort_out(store: &mut Store, task: &Task, tasks: &[Task]) -> Doubts {
    if tasks.len() == 1 {
        return Doubts::new();
    }
    let place = |task: &Task| task.submissions.get_ref().canonicalize().ok();
    let sharing = Vec::from_iter(tasks.iter().filter(|other| place(other) == place(task)));
    let labels = own_labels(tasks);
    let signs = |path: &str| {
        let mut meant = BTreeSet::from_iter(
            sharing.iter().filter(|one| sharing.len() == 1 || is_named(one, path)).map(|one| one.id),
        );
        if is_workbook(path) {
            let text = stamp::text_of(&store.read(path).unwrap_or_default());
            let stamp = Stamp::in_text(&text);
            let stamped = |one: &&Task| {
                stamp.as_ref().zip(one.name.as_ref()).is_some_and(|(stamp, name)| stamp.is_at(name))
            };
            meant.extend(tasks.iter().filter(stamped).map(|one| one.id).chain(by_labels(&text, &labels)));
        }
        (path.to_owned(), meant)
    };
    let mut doubts = Doubts::new();
    for (path, meant) in store.names().into_par_iter().map(signs).collect::<Vec<_>>() {
        let is_chosen =
            |one: &&Task| one.file_rules.choose.values().any(|file| file.replace('\\', "/") == path);
        let names =
            Vec::from_iter(meant.iter().filter_map(|id| tasks[id.0].name.as_deref())).join(" and of ");
        if is_chosen(&task) {
            continue;
        } else if sharing.iter().any(is_chosen)
            || (!meant.contains(&task.id) && sharing.iter().any(|one| meant.contains(&one.id)))
        {
            store.remove(&path);
        } else if meant.is_empty() {
            let doubt =
                format!("{path} does not tell which task it is for; put the task's name into its path");
            if log::is_log(&path) {
                store.remove(&path);
            }
            doubts.insert(path, doubt);
        } else if meant != BTreeSet::from([task.id]) {
            let doubt = format!(
                "{path} shows signs of {names}; move or rename it, or name it in its task's `submissions.choose`"
            );
            doubts.insert(path, doubt);
        }
    }
    doubts
}

/// Whether the path has the task's name. A number could be an id, and so must be a folder.
fn is_named(task: &Task, path: &str) -> bool {
    let name = task.name.as_deref().unwrap_or_default();
    if !name.contains(char::is_alphabetic) {
        return path.rsplit('/').skip(1).any(|folder| folder == name);
    }
    let spaced =
        |text: &str| format!(" {} ", Table::fold(&text.replace(|c: char| !c.is_alphanumeric(), " ")));
    spaced(path).contains(&spaced(name))
}

/// For each task, the texts that no other task's workbooks have, as they stand in markup.
fn own_labels(tasks: &[Task]) -> Vec<Vec<String>> {
    let texts = |task: &Task| {
        let books = task.workbooks.reference.iter().chain([&task.workbooks.solution]);
        let sheets = books.flat_map(|file| file.book.sheets()).filter(|(_, sheet)| !sheet.hidden);
        let typed = sheets.flat_map(|(_, sheet)| sheet.cells()).filter(|cell| cell.formula.is_none());
        BTreeSet::from_iter(typed.filter_map(|cell| match &cell.value {
            Value::Text(text)
                if text.len() >= SHORTEST_LABEL && !text.contains(['&', '<', '>', '"', '\'', '\n']) =>
            {
                Some(format!(">{text}<"))
            }
            _ => None,
        }))
    };
    let all = Vec::from_iter(tasks.iter().map(texts));
    let is_unique = |text: &&String| all.iter().filter(|texts| texts.contains(*text)).count() == 1;
    all.iter().map(|texts| texts.iter().filter(is_unique).take(MOST_LABELS).cloned().collect()).collect()
}

/// The one task of which the text has at least half the labels.
fn by_labels(text: &[u8], labels: &[Vec<String>]) -> Option<TaskId> {
    let has_half = |own: &[String]| {
        let found = own.iter().filter(|label| memmem::find(text, label.as_bytes()).is_some()).count();
        own.len() >= FEWEST_LABELS && 2 * found >= own.len()
    };
    let mut tasks = (0..labels.len()).filter(|&task| has_half(&labels[task]));
    tasks.next().filter(|_| tasks.next().is_none()).map(TaskId)
}
