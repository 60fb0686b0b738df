//! Errors and warnings that point into the study file.

use std::{
    fmt,
    io::{self, IsTerminal},
    ops::Range,
    sync::Arc,
};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde_json::json;

/// Bytes of the study file.
pub type Span = Range<usize>;

/// The study file, or the file of a task, as it was read.
#[derive(Debug, PartialEq)]
pub struct Source {
    pub name: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Severity {
    Error,
    Warning,
}

#[derive(Debug, Clone, PartialEq)]
struct Problem {
    source: Arc<Source>,
    severity: Severity,
    span: Span,
    message: String,
    help: String,
}

/// Everything that was found wrong, so that one attempt shows it all.
#[derive(Debug, Clone)]
pub struct Problems {
    /// The file that new problems point into.
    source: Arc<Source>,
    /// File by file, in the order of each.
    found: Vec<Problem>,
}

impl Problems {
    pub(super) fn new(source: Arc<Source>) -> Self {
        Self { source, found: Vec::new() }
    }

    /// Notes something that stops the study. `help` says what to do.
    pub fn error(&mut self, span: Span, message: impl ToString, help: impl ToString) {
        self.add(Severity::Error, span, message.to_string(), help.to_string());
    }

    /// Notes a weakness. `help` says what to do.
    pub fn warning(&mut self, span: Span, message: impl ToString, help: impl ToString) {
        self.add(Severity::Warning, span, message.to_string(), help.to_string());
    }

    fn add(&mut self, severity: Severity, span: Span, message: String, help: String) {
        self.insert(Problem { source: self.source.clone(), severity, span, message, help });
    }

    fn insert(&mut self, problem: Problem) {
        let place = self.found.partition_point(|earlier| earlier.place() <= problem.place());
        if !self.found.contains(&problem) {
            self.found.insert(place, problem);
        }
    }

    pub fn extend(&mut self, other: Self) {
        other.found.into_iter().for_each(|problem| self.insert(problem));
    }

    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.found.iter().map(|problem| problem.message.as_str())
    }

    pub fn len(&self) -> usize {
        self.found.len()
    }

    /// `Ok` with the warnings, if there is no error.
    pub fn into_result(self) -> Result<Self, Self> {
        if self.found.iter().any(|problem| problem.severity == Severity::Error) {
            Err(self)
        } else {
            Ok(self)
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        let list = |severity| -> Vec<_> {
            let chosen = self.found.iter().filter(|problem| problem.severity == severity);
            chosen.map(|problem| json!({ "file": problem.source.name, "line": problem.line(), "message": problem.message, "help": problem.help })).collect()
        };
        json!({ "errors": list(Severity::Error), "warnings": list(Severity::Warning) })
    }
}

impl Problem {
    fn place(&self) -> (&str, usize) {
        (&self.source.name, self.span.start)
    }

    fn line(&self) -> usize {
        self.source.text.bytes().take(self.span.start).filter(|&byte| byte == b'\n').count() + 1
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_colour =
            io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none() && !cfg!(windows);
        let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() };
        let drawn = self.found.iter().map(|problem| {
            let level = if problem.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
            let place = Snippet::source(&problem.source.text)
                .path(&problem.source.name)
                .annotation(AnnotationKind::Primary.span(problem.span.clone()));
            let help = (!problem.help.is_empty())
                .then(|| Level::HELP.message(crate::terminal::printable(&problem.help)));
            renderer.render(&[level.primary_title(&problem.message).element(place).elements(help)])
        });
        f.write_str(&drawn.collect::<Vec<_>>().join("\n\n"))
    }
}

impl std::error::Error for Problems {}

/// Advice for a name that is not among the known ones: the likeliest of them, or else a list.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 12;
    let known: Vec<&str> = known.into_iter().collect();
    let likeness =
        |name: &str| strsim::normalized_damerau_levenshtein(&typed.to_lowercase(), &name.to_lowercase());
    match known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => String::new(),
        Some(nearest) if likeness(nearest) >= 0.6 => format!("did you mean `{nearest}`?"),
        Some(_) => {
            let more = if known.len() > MOST_LISTED { ", ..." } else { "" };
            format!("choose from `{}`{more}", known[..known.len().min(MOST_LISTED)].join("`, `"))
        }
    }
}
