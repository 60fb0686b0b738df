//! Precision, recall and F.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Flagged, flagged::Cells};

/// Counts of cells, and the measures that follow from them: `None` where they would divide by zero.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Tally {
    /// Faulty cells.
    pub faults: usize,
    /// Reported cells.
    pub findings: usize,
    /// Reported cells that are faulty.
    pub hits: usize,
    /// Hits divided by findings.
    pub precision: Option<f64>,
    /// Hits divided by faults.
    pub recall: Option<f64>,
    /// The harmonic mean of the two.
    pub f: Option<f64>,
}

impl Tally {
    fn new(faults: usize, findings: usize, hits: usize) -> Self {
        let share = |part: usize, whole: usize| (whole > 0).then(|| part as f64 / whole as f64);
        let (precision, recall) = (share(hits, findings), share(hits, faults));
        Self { faults, findings, hits, precision, recall, f: share(2 * hits, faults + findings) }
    }

    fn without(self, part: Self) -> Self {
        Self::new(self.faults - part.faults, self.findings - part.findings, self.hits - part.hits)
    }

    /// Precision, recall and F.
    pub fn measures(self) -> [Option<f64>; 3] {
        [self.precision, self.recall, self.f]
    }
}

/// One tool's result.
#[derive(Debug, Serialize)]
pub struct Scores {
    /// The tool's name.
    pub tool: String,
    /// Over the cells of all workbooks.
    #[serde(flatten)]
    pub pooled: Tally,
    /// Each workbook that has a fault or a finding counts once.
    pub mean_f: Option<f64>,
    /// The lowest pooled F when one workbook is left out.
    pub lowest_f: Option<f64>,
    /// That workbook.
    pub lowest_without: Option<String>,
    /// Each workbook's own result.
    pub workbooks: Vec<WorkbookScore>,
}

/// One tool's result in one workbook.
#[derive(Debug, Serialize)]
pub struct WorkbookScore {
    /// The workbook's name.
    pub file: String,
    /// Over its cells.
    #[serde(flatten)]
    pub tally: Tally,
}

impl Scores {
    /// `workbooks` holds the key and the name of each workbook that counts.
    pub fn new(
        tool: String,
        findings: &Flagged,
        faults: &Flagged,
        workbooks: &BTreeMap<String, String>,
    ) -> Self {
        let none = Cells::default();
        let score = |(key, file): (&String, &String)| {
            let [faults, findings] = [faults, findings].map(|list| list.workbooks.get(key).unwrap_or(&none));
            let tally = Tally::new(faults.count(), findings.count(), findings.shared_with(faults));
            WorkbookScore { file: file.clone(), tally }
        };
        let workbooks: Vec<_> = workbooks.iter().map(score).collect();
        let sum = |count: fn(&Tally) -> usize| workbooks.iter().map(|it| count(&it.tally)).sum();
        let pooled = Tally::new(sum(|it| it.faults), sum(|it| it.findings), sum(|it| it.hits));
        let each: Vec<_> = workbooks.iter().filter_map(|it| it.tally.f).collect();
        let mean_f = (!each.is_empty()).then(|| each.iter().sum::<f64>() / each.len() as f64);
        let (lowest_f, lowest_without) = workbooks
            .iter()
            .filter(|it| it.tally.f.is_some())
            .filter_map(|it| Some((pooled.without(it.tally).f?, it.file.clone())))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unzip();
        Self { tool, pooled, mean_f, lowest_f, lowest_without, workbooks }
    }
}
