//! `grades.jsonl`: a line that says what the grades rest on, and a line for each participant.
//!
//! A whole grade has every cell and check, so only its place in the file is kept in memory.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Seek, SeekFrom},
    sync::Mutex,
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sheetlab_model::Grade;

use super::{Basis, Brief, Graded, Grades, VERSION, tables};
use crate::files::{
    mutex::locked,
    output::{Draft, Output},
};

pub const FILE_NAME: &str = "grades.jsonl";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct FirstLine<B> {
    format: u32,
    #[serde(flatten)]
    basis: B,
}

fn line_of(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}

/// What one participant adds to each file.
pub struct Lines {
    graded: Graded,
    rows: [Vec<u8>; tables::NAMES.len()],
    whole: Vec<u8>,
}

impl Lines {
    pub fn of(graded: Graded<Grade>) -> Result<Self> {
        let whole = line_of(&graded)?;
        let Graded {
            participant,
            files,
            is_attributed,
            was_read,
            is_untouched,
            grade,
            authorship,
            inspected,
            review,
            second_verdict,
            offset,
        } = graded;
        let brief = Brief {
            verdict: grade.verdict,
            reason: grade.reason.clone(),
            tally: grade.tally.clone(),
            detection: grade.detection.clone(),
        };
        let graded = Graded {
            participant,
            files,
            is_attributed,
            was_read,
            is_untouched,
            grade: brief,
            authorship,
            inspected,
            review,
            second_verdict,
            offset,
        };
        Ok(Self { rows: tables::rows(&graded, &grade), graded, whole })
    }

    pub fn bytes(&self) -> usize {
        self.rows.iter().chain([&self.whole]).map(Vec::len).sum()
    }
}

/// Until it is finished, the files of an earlier run stay as they are.
pub struct Writer {
    tables: Vec<Draft>,
    whole: Draft,
    length: u64,
    participants: Vec<Graded>,
}

impl Writer {
    pub fn new(basis: &Basis, out: &Output) -> Result<Self> {
        out.remove_abandoned_drafts();
        let tables = tables::NAMES.iter().map(|name| out.draft(name)).collect::<Result<_>>()?;
        let mut writer = Self { tables, whole: out.draft(FILE_NAME)?, length: 0, participants: Vec::new() };
        writer.append(&tables::headers(), &line_of(&FirstLine { format: FORMAT, basis })?)?;
        Ok(writer)
    }

    fn append(&mut self, rows: &[Vec<u8>], whole: &[u8]) -> Result<()> {
        self.tables.iter_mut().zip(rows).try_for_each(|(table, rows)| table.append(rows))?;
        self.length += whole.len() as u64;
        self.whole.append(whole)
    }

    pub fn add(&mut self, lines: Lines) -> Result<()> {
        self.participants.push(Graded { offset: self.length, ..lines.graded });
        self.append(&lines.rows, &lines.whole)
    }

    pub fn finish(self, basis: Basis, out: &Output) -> Result<Grades> {
        self.tables.into_iter().try_for_each(|table| table.finish().map(drop))?;
        // Last, so that it is never newer than a table that could not be written.
        let file = Mutex::new(File::open(self.whole.finish()?)?);
        Ok(Grades { basis, participants: self.participants, out: out.clone(), file })
    }
}

impl Grades {
    /// An error is worded to follow the file's name.
    pub(super) fn load(out: &Output) -> Result<Self> {
        const DAMAGED: &str = "is damaged or from another version";
        let mut file = BufReader::new(File::open(out.folder().join(FILE_NAME)).context("cannot be opened")?);
        let mut line = Vec::new();
        let mut offset = file.read_until(b'\n', &mut line).context("cannot be read")? as u64;
        let FirstLine::<Basis> { format, basis } = serde_json::from_slice(&line).context(DAMAGED)?;
        ensure!(format == FORMAT && basis.sheetlab == VERSION, "is from another version");
        let mut participants = Vec::new();
        for line in file.by_ref().split(b'\n') {
            let line = line.context("cannot be read")?;
            participants.push(Graded { offset, ..serde_json::from_slice(&line).context(DAMAGED)? });
            offset += line.len() as u64 + 1;
        }
        Ok(Self { basis, participants, out: out.clone(), file: Mutex::new(file.into_inner()) })
    }

    /// A participant's grade with its cells and checks.
    pub fn whole(&self, graded: &Graded) -> Result<Grade> {
        let mut line = Vec::new();
        {
            let mut file = locked(&self.file);
            file.seek(SeekFrom::Start(graded.offset))?;
            BufReader::new(&*file).read_until(b'\n', &mut line)?;
        }
        let whole = serde_json::from_slice::<Graded<Grade>>(&line).ok();
        let whole = whole.filter(|whole| whole.participant == graded.participant);
        Ok(whole.with_context(|| format!("{FILE_NAME} is damaged; run `sheetlab grade`"))?.grade)
    }
}

#[cfg(test)]
impl Grades {
    /// Stores grades that no file was graded for.
    pub fn given(
        grades: impl Iterator<Item = (sheetlab_model::ParticipantId, Grade)>,
        folder: &std::path::Path,
    ) -> Self {
        let (basis, out) = (Basis { simulated: true, ..Basis::default() }, Output::new(folder.to_owned()));
        let mut writer = Writer::new(&basis, &out).unwrap();
        for (participant, grade) in grades {
            let graded = serde_json::json!({
                "participant": participant, "files": [], "is_attributed": false, "was_read": false, "grade": grade,
            });
            writer.add(Lines::of(serde_json::from_value(graded).unwrap()).unwrap()).unwrap();
        }
        writer.finish(basis, &out).unwrap()
    }
}
