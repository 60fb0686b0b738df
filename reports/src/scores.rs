//! How well fault finders do against known faults.

use crate::{RenderError, ReportFile, figures};

/// One tool's figures, each from 0 to 1 and `None` where it is undefined.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ToolScore {
    /// The tool.
    pub name: String,
    /// Precision, recall and F over the cells of all workbooks.
    pub pooled: [Option<f64>; 3],
    /// F in each workbook that has a fault or a finding.
    pub by_workbook: Vec<f64>,
    /// The mean of these.
    pub mean: Option<f64>,
}

impl ToolScore {
    /// A tool's figures.
    pub fn new(name: String, pooled: [Option<f64>; 3], by_workbook: Vec<f64>, mean: Option<f64>) -> Self {
        Self { name, pooled, by_workbook, mean }
    }

    /// `figures/scores` as SVG, PDF and PNG, with the tools in the order given.
    pub fn figure(tools: &[Self]) -> Result<Vec<ReportFile>, RenderError> {
        Ok(figures::of_scores(tools)?.files)
    }
}
