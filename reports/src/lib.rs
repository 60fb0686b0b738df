//! The report of a study: one self-contained HTML page and its figures.
//!
//! This crate draws and words what a [`Report`] holds. It calculates no result and writes no file.
//!
//! ```
//! let report = sheetlab_reports::Report::new("Budget task");
//! let files = report.render().unwrap();
//! assert_eq!(files[0].name, "report.html");
//! ```

mod figures;
mod findings;
mod page;
mod report;
mod tables;
mod words;

pub use report::{BothWays, ConfidenceResult, Counts, HypothesisResult, Participant, Report};

/// A file of the report.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportFile {
    /// Its path below the output folder, with `/` between the parts.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl ReportFile {
    /// Whether some report has a figure of this name, so that one left by an earlier report can be removed.
    pub fn is_figure(name: &str) -> bool {
        let stem = name.strip_prefix("figures/").and_then(|name| name.strip_suffix(".svg"));
        stem.is_some_and(figures::is_name)
    }
}

/// The page or a figure could not be made.
#[derive(Debug, thiserror::Error)]
#[error("cannot draw the report: {0}")]
pub struct RenderError(String);

impl Report {
    /// `report.html`, then each of its figures as `figures/NAME.svg`. The same report gives the same bytes.
    pub fn render(&self) -> Result<Vec<ReportFile>, RenderError> {
        let figures = figures::draw(self)?;
        let page = page::render(self, &figures).map_err(|cause| RenderError(format!("{cause:#}")))?;
        let page = ReportFile { name: "report.html".to_owned(), bytes: page.into_bytes() };
        let figures = figures.into_iter().map(|figure| ReportFile {
            name: format!("figures/{}.svg", figure.name),
            bytes: figure.svg.into_bytes(),
        });
        Ok(std::iter::once(page).chain(figures).collect())
    }

    /// What was found, in the sentences that open the page.
    pub fn findings(&self) -> Vec<String> {
        findings::all(self)
            .into_iter()
            .map(|finding| format!("{} {}", finding.lead, finding.detail))
            .collect()
    }
}
