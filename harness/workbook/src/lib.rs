//! Reads, patches and calculates one workbook.
