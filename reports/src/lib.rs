//! The report of a study: one self-contained HTML page, its figures and its tables.
//!
//! This crate draws and words what a [`Report`] holds. It runs no test and writes no file.
//!
//! ```
//! use sheetlab_model::Grade;
//! use sheetlab_reports::{Participant, Report};
//!
//! let mut report = Report::new("Budget task");
//! report.participants.push(Participant::new("P1".into(), &Grade::missing("no file".into())));
//! let files = report.render().unwrap();
//! let page = files.iter().find(|file| file.name == "report.html").unwrap();
//! assert!(String::from_utf8_lossy(&page.bytes).contains("no file"));
//! ```

mod causes;
mod description;
mod details;
mod detection;
mod feedback;
mod figures;
mod findings;
mod flow;
mod labels;
mod manuscript;
mod over_time;
mod page;
mod participant;
mod patterns;
mod plan;
mod protection;
mod provenance;
mod report;
mod review;
mod scores;
mod tables;
mod tasks;
mod user_text;
mod words;
mod writing;

pub use causes::{CauseCount, Causes, LikelyCause};
pub use description::{DescribedColumn, DescribedGroup, Description, FigureKind};
pub use detection::{DetectionRates, FaultFinding, Finders};
pub use feedback::Feedback;
pub use flow::{Loss, Steps};
pub use labels::{Labels, in_words};
pub use over_time::{Curve, CurvePoint, OverTime};
pub use participant::Participant;
pub use patterns::Pattern;
pub use plan::{AppliedExclusion, Deviation, Freeze, FrozenPlan, Published, PublishedResult, Unassigned};
pub use protection::{Alarms, FaultFates, Flagged, GroupAlarms, Protection};
pub use provenance::{Input, InputRole, Provenance};
pub use report::{BothWays, ConfidenceResult, Counts, HypothesisResult, Report};
pub use review::{
    ConventionStatus, Review, ReviewConvention, ReviewDecision, ReviewShare, ReviewShares, SecondRating,
};
pub use scores::ToolScore;
pub use tasks::TaskSummary;
pub use words::{counted, listed};
pub use writing::{ScenarioWriting, Writers};

/// A file of the report.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportFile {
    /// Its path below the output folder, with `/` between the parts.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
    /// What the researcher should know before using it.
    pub warning: Option<String>,
}

impl ReportFile {
    /// The name of the file that lists all others under the key `files`.
    pub const INDEX: &str = "results.json";

    fn new(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self { name: name.into(), bytes, warning: None }
    }
}

/// The page, a figure or a table could not be made.
#[derive(Debug, thiserror::Error)]
#[error("cannot make the report: {0}")]
pub struct RenderError(String);

impl RenderError {
    fn new(cause: impl std::fmt::Display) -> Self {
        Self(format!("{cause:#}"))
    }
}

impl Report {
    /// `report.html`, `manuscript.tex`, the files of `figures/` and `tables/`, `results.xlsx`, and last [`ReportFile::INDEX`].
    /// The same report gives the same bytes.
    pub fn render(&self) -> Result<Vec<ReportFile>, RenderError> {
        let figures = figures::finished(self)?;
        let page = page::render(self, &figures).map_err(RenderError::new)?;
        let mut files = vec![ReportFile::new("report.html", page.into_bytes())];
        files.extend(manuscript::files(self, &figures));
        files.extend(figures.into_iter().flat_map(|figure| figure.files));
        tables::save(self, &mut files)?;
        Ok(files)
    }

    /// What was found, in the sentences that open the page. They hold no control character, and can be printed.
    pub fn findings(&self) -> Vec<String> {
        findings::all(self).into_iter().map(|finding| user_text::one_line(&finding.to_string())).collect()
    }
}
