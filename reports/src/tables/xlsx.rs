//! `results.xlsx`: a sheet of contents, then a sheet for each table.

use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Url, Workbook, Worksheet, XlsxError,
};

use super::{Cell, ResultTable};
use crate::Report;

/// The most that Excel allows in a cell. It counts in UTF-16, where an emoji is two.
const MAX_CHARACTERS: usize = 32_767;
/// The caption and an empty row come first.
const HEADER_ROW: u32 = 2;

pub(super) fn write(report: &Report, tables: &[ResultTable]) -> Result<Vec<u8>, XlsxError> {
    let mut book = Workbook::new();
    // The time of writing would make every run's file differ.
    book.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    let mark = if report.simulated { "Simulated data. " } else { "" };
    let bold = Format::new().set_bold();

    let contents = book.add_worksheet().set_name("contents")?;
    contents.set_column_width(0, 32)?;
    contents.write_string_with_format(0, 0, fitted(&format!("{mark}{}", report.title)), &bold)?;
    contents.write_string(
        1,
        0,
        format!("sheetlab {}, seed {}", env!("CARGO_PKG_VERSION"), report.provenance.seed),
    )?;
    for (table, row) in tables.iter().zip(3..) {
        contents.write_url(
            row,
            0,
            Url::new(format!("internal:'{}'!A1", table.name)).set_text(&table.name),
        )?;
        contents.write_string(row, 1, fitted(&table.caption))?;
    }
    for table in tables {
        let sheet = book.add_worksheet().set_name(&table.name)?;
        fill(sheet, table)?;
        let mark = if table.is_simulated(report) { mark } else { "" };
        // After the columns have their widths, which the caption must not stretch.
        sheet.write_string_with_format(0, 0, fitted(&format!("{mark}{}", table.caption)), &bold)?;
    }
    book.save_to_buffer()
}

fn fill(sheet: &mut Worksheet, table: &ResultTable) -> Result<(), XlsxError> {
    let [decimals, percent, tiny] =
        ["0.000", "0.0%", "0.00E+00"].map(|code| Format::new().set_num_format(code));
    for (at, name) in table.columns.iter().enumerate() {
        let align = if table.is_text(at) { FormatAlign::Left } else { FormatAlign::Right };
        let header = Format::new().set_bold().set_border_bottom(FormatBorder::Thin).set_align(align);
        sheet.write_string_with_format(HEADER_ROW, at as u16, fitted(name), &header)?;
    }
    for (cells, row) in table.rows.iter().zip(HEADER_ROW + 1..) {
        for (cell, column) in cells.iter().zip(0..) {
            match *cell {
                Cell::Empty => continue,
                Cell::Text(ref text) => sheet.write_string(row, column, fitted(text)),
                Cell::Count(count) => sheet.write_number(row, column, count as f64),
                Cell::Number(number) | Cell::P { p: number, .. } => {
                    let format = if number != 0.0 && number.abs() < 0.001 { &tiny } else { &decimals };
                    sheet.write_number_with_format(row, column, number, format)
                }
                Cell::Share(share) => sheet.write_number_with_format(row, column, share, &percent),
                Cell::Infinite(text) => sheet.write_string(row, column, text),
                Cell::Flag(flag) => sheet.write_boolean(row, column, flag),
            }?;
        }
    }
    for (at, name) in table.columns.iter().enumerate() {
        let width = table.longest_text(at).max(name.chars().count()).clamp(8, 66) + 2;
        sheet.set_column_width(at as u16, width as f64)?;
    }
    sheet.set_freeze_panes(HEADER_ROW + 1, 0)?;
    Ok(())
}

fn fitted(text: &str) -> String {
    let mut units = 0;
    let past_the_limit = text.char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units >= MAX_CHARACTERS
    });
    past_the_limit.map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
