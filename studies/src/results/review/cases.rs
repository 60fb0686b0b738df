//! The files that the page shows, and their order.

use std::{collections::HashSet, sync::Arc};

use anyhow::{Result, ensure};
use sheetlab_model::{Address, CellId, Place, Verdict};
use sheetlab_workbook::Workbook;

use crate::{
    files::hash::sha256,
    grading::grades::{Graded, Grades},
    results::identities::{Identities, Kind, replace_words},
    study::{Study, same_name},
};

/// Which files the page shows.
pub enum Cases {
    /// Those without a decided grade, and those with a decision.
    Open,
    Of(String),
    /// A random sample of this size, for the second rater.
    Sample(usize),
}

pub struct Case {
    pub id: String,
    pub file: String,
    pub hash: String,
    /// Why the file is unreadable, if it is. Finding that out again may take the whole time limit.
    pub unreadable: Option<String>,
    /// The cells that were uncertain when the page was opened.
    pub uncertain: Vec<CellId>,
    known: Arc<Identities>,
}

impl Cases {
    /// Whether it asks for one participant, and no file of theirs counts among these grades.
    pub fn lacks_file(&self, grades: &Grades) -> bool {
        let Self::Of(id) = self else { return false };
        !grades
            .participants
            .iter()
            .any(|own| same_name(id, own.participant.as_str()) && own.counted().is_some())
    }

    /// In an order that comes from the seed. Copies of one file are one case.
    pub(super) fn among(&self, study: &Study, grades: &Grades) -> Result<Vec<Case>> {
        let is_wanted = |graded: &Graded| match self {
            Self::Open => graded.review.was_needed || graded.grade.tally.is_none(),
            Self::Of(wanted) => same_name(wanted, graded.participant.as_str()),
            // The page cannot show any other file, and naming it would end the blinding.
            Self::Sample(_) => graded.was_read,
        };
        let ids = grades.participants.iter().map(|graded| graded.participant.as_str());
        let (known, mut cases) = (Arc::new(Identities::of(study, ids, &[])?), Vec::new());
        for graded in &grades.participants {
            if let Some((file, hash)) = graded.counted().filter(|_| is_wanted(graded)) {
                cases.push(Case::new(graded, file, hash, grades, known.clone())?);
            }
        }
        // Not by the file's hash, which depends on the condition's handout.
        cases.sort_by_cached_key(|case| sha256(format!("review {} {}", study.seed, case.id).as_bytes()));
        let mut seen = HashSet::new();
        cases.retain(|case| seen.insert(case.hash.clone()));
        match self {
            Self::Open => {}
            Self::Of(id) => ensure!(!cases.is_empty(), "no single file counts for \"{id}\"; see grades.csv"),
            Self::Sample(size) => cases.truncate(*size),
        }
        Ok(cases)
    }
}

impl Case {
    fn new(graded: &Graded, file: &str, hash: &str, grades: &Grades, known: Arc<Identities>) -> Result<Self> {
        let verdict = graded.grade.verdict;
        let locations = if verdict == Verdict::Review { grades.whole(graded)?.locations } else { Vec::new() };
        let uncertain = locations.into_iter().filter(|at| matches!(at.place, Place::Uncertain(_)));
        Ok(Self {
            id: graded.participant.to_string(),
            file: file.to_owned(),
            hash: hash.to_owned(),
            unreadable: (verdict == Verdict::Unreadable).then(|| graded.grade.reason.clone()),
            uncertain: uncertain.map(|at| at.cell).collect(),
            known,
        })
    }

    /// Hides every name and id that the study knows.
    pub fn mask(&self, text: &str) -> String {
        let own = self.known.person(&self.id);
        self.known
            .replace(text, own.as_slice(), |_, kind| if kind == Kind::Id { "[id]" } else { "[name]" }.into())
    }

    /// Like [`Self::mask`], for a workbook that is calculated: different names stay different, and can name a sheet.
    pub fn disguise(&self, text: &str) -> String {
        let own = self.known.person(&self.id);
        self.known.replace(text, own.as_slice(), |found, _| {
            // The file's hash keeps one person's stand-in from being recognised in the next case.
            replace_words(found, |word| {
                format!("anon_{}", &sha256(format!("{} {word}", self.hash).as_bytes())[..6])
            })
        })
    }

    /// What the page calls a sheet of this file. Tabs that differ only in what is masked get their number.
    pub fn tab(&self, book: &Workbook, sheet: &str) -> String {
        let masked = self.mask(sheet);
        let is_shared = || book.sheets().filter(|(_, other)| self.mask(&other.name) == masked).count() > 1;
        match book.sheet_named(sheet) {
            Some(id) if masked != sheet && is_shared() => format!("{masked} {}", id.index() + 1),
            _ => masked,
        }
    }

    /// What the page calls a cell of this file.
    pub fn address(&self, book: &Workbook, at: &Address) -> Address {
        Address { sheet: self.tab(book, &at.sheet), position: at.position }
    }

    /// The real address for one that the page sent.
    pub fn unmask(&self, book: &Workbook, at: &str) -> Option<Address> {
        let (tab, position) = at.trim().rsplit_once('!')?;
        let tab =
            tab.strip_prefix('\'').and_then(|tab| tab.strip_suffix('\'')).unwrap_or(tab).replace("''", "'");
        let (_, sheet) =
            book.sheets().find(|(_, sheet)| sheet.name != tab && self.tab(book, &sheet.name) == tab)?;
        Some(Address { sheet: sheet.name.clone(), position: position.parse().ok()? })
    }
}
