//! The sheet of a marked copy that lists the findings.

use quick_xml::escape::escape;
use sheetlab_model::{Finding, Position};

/// Excel allows 65,530 links on a sheet.
const MOST_LISTED: usize = 65_000;

/// Far below what a cell can hold, and more than anybody reads.
const MOST_CHARACTERS: usize = 2_000;

/// Each column's header and width.
const COLUMNS: [(&str, u32); 4] = [("Cell", 22), ("Severity", 10), ("Rule", 21), ("Finding", 75)];

/// For text, headers and links.
pub(super) const FONTS: &str = concat!(
    r#"<font><sz val="11"/><name val="Calibri"/></font>"#,
    r#"<font><b/><sz val="11"/><name val="Calibri"/></font>"#,
    r#"<font><u/><sz val="11"/><color rgb="FF0563C1"/><name val="Calibri"/></font>"#,
);

/// A cell style for each of [`FONTS`].
pub(super) fn styles(first_font: usize) -> String {
    let style = |font| {
        format!(
            r#"<xf numFmtId="0" fontId="{font}" fillId="0" borderId="0" xfId="0" applyFont="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>"#
        )
    };
    (first_font..first_font + 3).map(style).collect()
}

/// What goes inside the `worksheet` element.
pub(super) fn content(findings: &[Finding], first_style: usize) -> String {
    let (plain, bold, link) = (first_style, first_style + 1, first_style + 2);
    let mut rows = row(0, &COLUMNS.map(|(header, _)| (header, bold)));
    let mut links = String::new();
    for (finding, index) in findings.iter().take(MOST_LISTED).zip(1..) {
        let severity = finding.severity.to_string();
        let (cell, rule) = (finding.cell.to_string(), finding.rule.as_str());
        rows += &row(index, &[(&cell, link), (&severity, plain), (rule, plain), (&finding.message, plain)]);
        let target = format!("'{}'!{}", finding.cell.sheet.replace('\'', "''"), finding.cell.position);
        links += &format!(
            r#"<hyperlink ref="A{}" location="{}" display="{}"/>"#,
            index + 1,
            as_xml(&target),
            as_xml(&cell)
        );
    }
    if findings.len() > MOST_LISTED {
        let rest = format!("and {} more", findings.len() - MOST_LISTED);
        rows += &row(MOST_LISTED as u32 + 1, &[(&rest, plain)]);
    }
    if !links.is_empty() {
        links = format!("<hyperlinks>{links}</hyperlinks>");
    }
    let width = |((_, width), number): (&(&str, u32), u32)| {
        format!(r#"<col min="{number}" max="{number}" width="{width}" customWidth="1"/>"#)
    };
    let widths: String = COLUMNS.iter().zip(1..).map(width).collect();
    format!(
        r#"<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>{widths}</cols><sheetData>{rows}</sheetData>{links}<pageSetup orientation="landscape" fitToHeight="0"/>"#
    )
}

fn row(index: u32, cells: &[(&str, usize)]) -> String {
    let cell = |(&(text, style), column): (&(&str, usize), u32)| {
        let at = Position::new(index, column);
        format!(r#"<c r="{at}" s="{style}" t="inlineStr"><is><t>{}</t></is></c>"#, as_xml(text))
    };
    // Not every program fits a row to its wrapped text on opening.
    let lines = cells
        .iter()
        .zip(COLUMNS)
        .map(|((text, _), (_, width))| text.chars().count().div_ceil(width as usize));
    let height = 15 * lines.max().unwrap_or(1).clamp(1, 27);
    let content: String = cells.iter().zip(0..).map(cell).collect();
    format!(r#"<row r="{}" ht="{height}" customHeight="1">{content}</row>"#, index + 1)
}

/// Messages quote cells, which may hold characters that XML cannot.
fn as_xml(text: &str) -> String {
    let allowed = |it: char| if it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}') { ' ' } else { it };
    escape(text.chars().take(MOST_CHARACTERS).map(allowed).collect::<String>()).into_owned()
}
