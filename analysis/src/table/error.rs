//! What can be wrong with a table.

/// A table that cannot be read or used. The message names the file, the line, the cause and the fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {problem}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct TableError {
    file: String,
    line: Option<usize>,
    problem: String,
}

impl TableError {
    pub(super) fn new(file: &str, problem: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line: None, problem: problem.into() }
    }

    pub(super) fn at(file: &str, line: usize, problem: impl Into<String>) -> Self {
        Self { line: Some(line), ..Self::new(file, problem) }
    }
}
