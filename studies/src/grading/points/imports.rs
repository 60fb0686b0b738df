//! The points in the forms that Moodle and Canvas import, for the people whose files came from there.

use std::{fmt, fs, io::ErrorKind};

use anyhow::{Context, Result};
use serde::Serialize;
use sheetlab_model::ParticipantId;

use super::Score;
use crate::{
    conduct::submissions::{Account, Submissions, System},
    files::output::Output,
    study::{Study, Task},
};

/// The layout that one system's importer asks for.
struct Form {
    system: System,
    file: &'static str,
    head: fn(&Task) -> Vec<[String; 4]>,
    row: fn(&Account, String) -> [String; 4],
}

const FORMS: [Form; 2] = [
    // An assignment's offline grading worksheet.
    Form {
        system: System::Moodle,
        file: "gradebook-moodle.csv",
        head: |_| vec![["Identifier", "Full name", "Grade", "Last modified (grade)"].map(String::from)],
        row: |account, points| {
            [format!("Participant {}", account.number), account.name.into(), points, String::new()]
        },
    },
    Form {
        system: System::Canvas,
        file: "gradebook-canvas.csv",
        head: |task| {
            let most = super::sum(task.points.worth.values()).to_string();
            let rows = [["Student", "ID", "Section", &task.title], ["Points Possible", "", "", &most]];
            rows.map(|row| row.map(String::from)).into()
        },
        row: |account, points| [account.name.into(), account.number.into(), String::new(), points],
    },
];

/// A file that was written.
#[derive(Serialize)]
pub struct Import {
    path: String,
    /// Those who have points, but no account of their own in that system.
    left_out: Vec<ParticipantId>,
}

impl fmt::Display for Import {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &Vec::from_iter(self.left_out.iter().map(ParticipantId::as_str))[..] {
            [] => f.write_str(&self.path),
            ids => write!(f, "{}, without {}, whose account there is not known", self.path, ids.join(", ")),
        }
    }
}

/// `scores` are in the order of the participants. Someone without points gets no row, as an empty cell could erase a grade.
pub fn write(study: &Study, task: &Task, scores: &[Score], out: &Output) -> Result<Vec<Import>> {
    let Submissions { roll, .. } = Submissions::open(study, task)?;
    let mut imports = Vec::new();
    for form in FORMS {
        let (mut rows, mut left_out) = (Vec::new(), Vec::new());
        for (handin, score) in roll.handins.iter().zip(scores) {
            let Some(points) = score.total() else { continue };
            match roll.account_of(handin).filter(|account| account.system == form.system) {
                Some(account) => rows.push((form.row)(&account, points.to_string())),
                None => left_out.push(handin.participant.clone()),
            }
        }
        if rows.is_empty() {
            // An earlier file would hold points that no longer stand.
            let path = out.folder().join(form.file);
            let removed = fs::remove_file(&path)
                .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) });
            removed.with_context(|| format!("{} is out of date, and cannot be removed", path.display()))?;
        } else {
            let csv = sheetlab_analysis::to_csv((form.head)(task).into_iter().chain(rows));
            imports.push(Import { path: out.write(form.file, &csv)?.display().to_string(), left_out });
        }
    }
    Ok(imports)
}
