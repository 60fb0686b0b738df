//! How large a workbook may be.

use crate::ReadError;

/// Bounds on what is read, far above what people make. A file past one gives [`ReadError::PastLimit`].
///
/// They do not bound the time or memory of a calculation. That takes a process of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The size of all parts together once they are unpacked, in millions of bytes.
    pub unpacked_mb: u64,
    /// The filled cells of all sheets.
    pub cells: u64,
    /// The characters of one formula. Excel allows 8,192.
    pub formula_length: usize,
    /// The brackets that are open at once in one formula. Excel nests 64 functions.
    pub formula_nesting: usize,
    /// The characters of one cell's text. Excel allows 32,767.
    pub text_length: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            unpacked_mb: 300,
            cells: 2_000_000,
            formula_length: 20_000,
            formula_nesting: 256,
            text_length: 100_000,
        }
    }
}

fn past(what: String, limit: &str) -> Result<(), ReadError> {
    Err(ReadError::PastLimit(format!("{what} (the limit `{limit}`)")))
}

fn is_longer(text: &str, characters: usize) -> bool {
    text.len() > characters && text.chars().nth(characters).is_some()
}

/// Brackets in text and in the names of sheets and of a table's columns do not count.
fn nesting(formula: &str) -> usize {
    let (mut open, mut deepest, mut quote) = (0_usize, 0, None);
    let mut bytes = formula.bytes();
    while let Some(byte) = bytes.next() {
        match (byte, quote) {
            (b'"' | b'\'', None) => quote = Some(byte),
            (b'[', None) => quote = Some(b']'),
            // In a column's name, an apostrophe escapes the next character.
            (b'\'', Some(b']')) => _ = bytes.next(),
            (b'(', None) => open += 1,
            (b')', None) => open = open.saturating_sub(1),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
        deepest = deepest.max(open);
    }
    deepest
}

/// `place` words where the formula or text stands, and is only called for one that is past a limit.
impl Limits {
    pub(crate) fn check_unpacked(&self, bytes: u64) -> Result<(), ReadError> {
        if bytes > self.unpacked_mb.saturating_mul(1_000_000) {
            return past(format!("it unpacks to more than {} MB", self.unpacked_mb), "unpacked_mb");
        }
        Ok(())
    }

    pub(crate) fn check_cells(&self, cells: u64) -> Result<(), ReadError> {
        if cells > self.cells {
            return past(format!("it has more than {} filled cells", self.cells), "cells");
        }
        Ok(())
    }

    pub(crate) fn check_formula(&self, formula: &str, place: impl Fn() -> String) -> Result<(), ReadError> {
        let Self { formula_length: length, formula_nesting: depth, .. } = *self;
        if is_longer(formula, length) {
            past(format!("the formula of {} is longer than {length} characters", place()), "formula_length")
        } else if formula.len() > depth && nesting(formula) > depth {
            past(format!("the formula of {} is nested more than {depth} deep", place()), "formula_nesting")
        } else {
            Ok(())
        }
    }

    pub(crate) fn check_text(&self, text: &str, place: impl Fn() -> String) -> Result<(), ReadError> {
        let length = self.text_length;
        if is_longer(text, length) {
            return past(
                format!("the text in {} is longer than {length} characters", place()),
                "text_length",
            );
        }
        Ok(())
    }
}
