//! The results as flat tables, and the formats that they are saved in.

mod csv;
mod described;
mod grades;
mod inference;
mod json;
pub(crate) mod latex;
mod protection;
mod review;
mod sample;
mod table;
mod xlsx;

pub(crate) use table::{Cell, ResultTable};

use crate::{RenderError, Report, ReportFile};

/// Every table that the report has data for, in the page's order.
pub(crate) fn all(report: &Report) -> Vec<ResultTable> {
    let mut tables = Vec::new();
    tables.extend([sample::flow(report), sample::left_out(report)]);
    tables.extend(report.has_graded_task().then(|| grades::verdicts(report)));
    tables.extend(report.fault_finding.iter().flat_map(crate::FaultFinding::tables));
    tables.push(grades::wrong_outputs(report));
    tables.extend([protection::alarms(&report.protection), protection::fates(&report.protection)]);
    tables.push(crate::over_time::table(&report.over_time));
    tables.extend(report.descriptions.iter().map(described::table));
    tables.extend([grades::failures(report), grades::patterns(report), sample::inputs(report)]);
    tables.extend(report.causes.as_ref().map(crate::Causes::table));
    tables.push(crate::causes::by_participant(report));
    tables.extend(review::all(&report.review));
    tables.retain(|table| !table.rows.is_empty());
    tables.extend(inference::all(report));
    tables
}

/// Adds every table in every format to the report's other files.
pub(crate) fn save(report: &Report, files: &mut Vec<ReportFile>) -> Result<(), RenderError> {
    let tables = all(report);
    for table in &tables {
        let stem = format!("tables/{}", table.name);
        files.push(ReportFile::new(format!("{stem}.csv"), csv::write(table, table.is_simulated(report))));
        files.push(ReportFile::new(
            format!("{stem}.tex"),
            latex::write(table, table.is_simulated(report)).into_bytes(),
        ));
    }
    files.push(ReportFile::new("results.xlsx", xlsx::write(report, &tables).map_err(RenderError::new)?));
    let index = json::write(report, &tables, files).map_err(RenderError::new)?;
    files.push(ReportFile::new(ReportFile::INDEX, index));
    Ok(())
}
