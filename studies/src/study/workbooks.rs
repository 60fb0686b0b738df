//! The `[workbooks]` table.

use std::{collections::BTreeSet, fs, path::Path, sync::Arc};

use sheetlab_model::Position;
use sheetlab_workbook::{CellRef, Hidden, ReadError, SheetId, Workbook, formula::Formula};
use toml::Spanned;

use super::{
    Problems, Span, did_you_mean,
    file::{self, Text},
    require_distinct, resolve,
};

/// One of the researcher's workbooks.
#[derive(Clone)]
pub struct StudyWorkbook {
    /// Its path, as the study file gives it.
    pub name: String,
    pub span: Span,
    pub bytes: Arc<[u8]>,
    /// In the reference, the hidden sheets that participants do not get are empty.
    pub book: Workbook,
}

pub struct Workbooks {
    /// Fault-free, before the tasks.
    pub reference: Option<StudyWorkbook>,
    /// Fault-free, after the tasks.
    pub solution: StudyWorkbook,
    /// Variants of the solution whose results also count.
    pub accepted: Vec<StudyWorkbook>,
    /// The sheets of the reference whose hidden parts are handed out although no formula reads them.
    pub keep_hidden: Vec<String>,
    /// Whether the reference's notes are handed out.
    pub keep_notes: bool,
}

impl Workbooks {
    /// `faults` are the faults' cells and formulas, whose sheets are needed even if they are hidden.
    pub(super) fn read(
        table: &Spanned<file::Workbooks>,
        faults: &[String],
        folder: &Path,
        problems: &mut Problems,
    ) -> Option<Self> {
        let keys = table.get_ref();
        if keys.reference.is_none() && keys.solution.is_none() {
            problems.error(table.span(), "the study has no solution", "add `solution = \"solution.xlsx\"`");
        }
        require_distinct(&keys.accepted, "accepted variant", problems);
        let mut open = |name: &Text| StudyWorkbook::open(name, folder, problems);
        let reference = keys.reference.as_ref().map(&mut open);
        let solution = keys.solution.as_ref().map(&mut open);
        let accepted: Vec<_> = keys.accepted.iter().map(open).collect();
        let solution = solution.or_else(|| reference.clone())??;
        let circumstances = solution.book.circumstances();
        let as_graded = |file: StudyWorkbook| StudyWorkbook { book: file.book.under(circumstances), ..file };
        let keep_hidden = keys.keep_hidden.iter().filter_map(|name| {
            let file = reference.as_ref()?.as_ref()?;
            Some(file.book.sheet(file.sheet(name.get_ref(), name.span(), problems)?).name.clone())
        });
        let mut books = Self {
            keep_hidden: keep_hidden.collect(),
            keep_notes: keys.keep_notes,
            solution: as_graded(solution),
            reference: match reference {
                Some(opened) => Some(opened?),
                None => None,
            },
            accepted: accepted.into_iter().map(|file| file.map(as_graded)).collect::<Option<_>>()?,
        };
        if let Err(error) = books.empty_unread_sheets(faults) {
            problems.error(table.span(), error, "save the reference and the solution again");
        }
        Some(books)
    }

    /// Otherwise the study's cells would be found in a hidden copy of the solution, and faults drawn in it.
    fn empty_unread_sheets(&mut self, faults: &[String]) -> Result<(), ReadError> {
        let (Some(StudyWorkbook { book, .. }), solution) = (&mut self.reference, &self.solution.book) else {
            return Ok(());
        };
        let Some((shown, _)) = book.sheets().find(|(_, sheet)| !sheet.hidden) else { return Ok(()) };
        let at = CellRef { sheet: shown, position: Position::default() };
        let regions = |text: &String| Some(book.regions(Formula::new(text, at.position).tree().ok()?, at));
        let of_faults =
            Vec::from_iter(faults.iter().filter_map(regions).flatten().map(|region| region.sheet));
        let mut hidden = BTreeSet::from_iter(book.hidden_sheets());
        hidden.retain(|part| {
            !of_faults.contains(&part.sheet()) && !self.keep_hidden.contains(&book.sheet(part.sheet()).name)
        });
        let in_solution =
            |part: &Hidden| solution.sheet_named(&book.sheet(part.sheet()).name).map(Hidden::Sheet);
        let unread = solution.unread(hidden.iter().filter_map(in_solution).collect())?;
        hidden.retain(|part| in_solution(part).is_none_or(|part| unread.contains(&part)));
        let hidden = book.unread(hidden)?;
        if !hidden.is_empty() {
            *book = book.with_sheets_emptied(hidden.into_iter().map(Hidden::sheet))?;
        }
        Ok(())
    }

    /// The reference, the solution and the accepted variants.
    pub fn all(&self) -> impl Iterator<Item = &StudyWorkbook> {
        self.reference.iter().chain(self.variants())
    }

    /// The solution and its accepted variants, which all have the study's cells at the same addresses.
    pub fn variants(&self) -> impl Iterator<Item = &StudyWorkbook> {
        std::iter::once(&self.solution).chain(&self.accepted)
    }
}

impl StudyWorkbook {
    fn open(name: &Text, folder: &Path, problems: &mut Problems) -> Option<Self> {
        let opened = fs::read(resolve(folder, name)).map_err(ReadError::from).and_then(|bytes| {
            let bytes: Arc<[u8]> = bytes.into();
            Ok((Workbook::from_bytes(bytes.clone())?, bytes))
        });
        let (message, help) = match opened {
            Ok((book, bytes)) => {
                return Some(Self { name: name.get_ref().clone(), span: name.span(), bytes, book });
            }
            Err(ReadError::OtherFormat(format)) => {
                (format!("{name} is an .{format} workbook"), "save it as .xlsx")
            }
            Err(error @ ReadError::Io(_)) => {
                (format!("{name}: {error}"), "paths are relative to the study file")
            }
            Err(error) => (format!("{name}: {error}"), ""),
        };
        problems.error(name.span(), message, help);
        None
    }

    /// The sheet that the study file names at `span`.
    pub(super) fn sheet(&self, name: &str, span: Span, problems: &mut Problems) -> Option<SheetId> {
        let found = self.book.sheet_named(name).or_else(|| {
            let mut alike = self.book.sheets().filter(|(_, sheet)| super::same_name(&sheet.name, name));
            alike.next().filter(|_| alike.next().is_none()).map(|(id, _)| id)
        });
        if found.is_none() {
            let help = did_you_mean(name, self.book.sheets().map(|(_, sheet)| sheet.name.as_str()));
            problems.error(span, format!("{} has no sheet `{name}`", self.name), help);
        }
        found
    }
}
