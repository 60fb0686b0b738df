//! Addresses as people type them: `Costs!C6`, `C6`, `$Costs.$C$6`, `C6 in Costs`, `Costs C6, C9-C11`.

use std::sync::LazyLock;

use regex::Regex;
use sheetlab_analysis::Table;
use sheetlab_model::Area;
use sheetlab_workbook::{SheetId, Workbook};

use super::{Answer, sheet_key};

/// Whole answers that report no cell.
const NOTHING: [&str; 6] = ["none", "nothing", "no fault", "no faults", "no error", "no errors"];
/// Words that may stand around an address.
const FILLERS: [&str; 8] = ["cell", "cells", "sheet", "worksheet", "tab", "in", "on", "the"];
/// From this likeness on, a sheet is suggested for a name that no sheet has.
const LEAST_LIKENESS: f64 = 0.6;

static AREA: LazyLock<Regex> = LazyLock::new(|| {
    let cell = r"[a-z]{1,3}\$?[0-9]+\b";
    Regex::new(&format!(r"^({cell})(?: ?(?::|-|–|\.\.|to) ?\$?({cell}))?")).expect("the pattern is fixed")
});

/// Some cells of an answer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Mention {
    pub area: Area,
    pub sheet: Option<SheetId>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Sheet(SheetId),
    Area(Area),
    /// Between the items of a list.
    Separator,
    Unknown(&'a str),
}

/// The cells that an answer names, or what keeps it from being understood.
pub(super) fn mentions(answer: &Answer, book: &Workbook) -> Result<Vec<Mention>, String> {
    let text = Table::fold(&answer.cells.replace('\n', ";").replace("''", "'"));
    if NOTHING.contains(&text.trim_end_matches(['.', '!']).trim_end_matches(" found")) {
        return Ok(Vec::new());
    }
    let mut sheets = Vec::from_iter(book.sheets().map(|(id, sheet)| (sheet_key(&sheet.name), id)));
    sheets.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    let tokens = tokens(&text, &sheets);
    let unknown = Vec::from_iter(tokens.iter().filter_map(|token| match token {
        Token::Unknown(word) => Some(*word),
        _ => None,
    }));
    let not_understood = || format!("`{}` is not understood", answer.cells);
    if !unknown.is_empty() {
        return Err(not_understood() + &suggestion(&unknown.join(" "), book));
    }

    // A sheet holds for the later items of a list, too.
    let (mut found, mut current) = (Vec::new(), None);
    for item in tokens.split(|token| *token == Token::Separator) {
        let first_named = item.iter().find_map(|token| match token {
            Token::Sheet(sheet) => Some(*sheet),
            _ => None,
        });
        current = first_named.or(current);
        // In `C6 in Costs C7 in Menu`, each sheet follows its cells.
        let mut item = item.to_vec();
        if let (Some(Token::Area(_)), Some(Token::Sheet(_))) = (item.first(), item.last()) {
            item.reverse();
        }
        for token in item {
            match token {
                Token::Sheet(sheet) => current = Some(sheet),
                Token::Area(area) => found.push(Mention { area, sheet: current }),
                _ => {}
            }
        }
    }
    if let Some(name) = answer.sheet.as_ref().filter(|_| found.iter().any(|one| one.sheet.is_none())) {
        let sheet = sheets.iter().find(|(known, _)| *known == sheet_key(name)).map(|(_, id)| *id);
        let sheet =
            sheet.ok_or_else(|| format!("the handout has no sheet `{name}`{}", suggestion(name, book)))?;
        found.iter_mut().for_each(|mention| mention.sheet = mention.sheet.or(Some(sheet)));
    }
    if found.is_empty() { Err(not_understood()) } else { Ok(found) }
}

/// `sheets` has the longest name first.
fn tokens<'a>(mut rest: &'a str, sheets: &[(String, SheetId)]) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let area = AREA.captures(rest).and_then(|found| {
            let last = found.get(2).map_or(&found[1], |last| last.as_str());
            let area = Area::new(found[1].parse().ok()?, last.parse().ok()?);
            // Before `!`, a word such as `Q1` is a sheet.
            let after = rest[found[0].len()..].trim_start_matches(['\'', ' ']);
            let is_sheet = after.strip_prefix('!').is_some_and(|cells| !cells.is_empty());
            (!is_sheet).then_some((Token::Area(area), found[0].len()))
        });
        let sheet = sheets.iter().find_map(|(name, id)| {
            let after = rest.strip_prefix(name.as_str()).filter(|_| !name.is_empty())?;
            let is_whole = !after.starts_with(char::is_alphanumeric);
            (is_whole && (area.is_none() || !after.is_empty())).then_some((Token::Sheet(*id), name.len()))
        });
        let word = &rest[..rest.find(|next: char| !next.is_alphanumeric()).unwrap_or(rest.len())];
        let (token, length) = match (sheet.or(area), word) {
            (Some((token, length)), _) => (Some(token), length),
            (None, "") => (",;&+/".contains(first).then_some(Token::Separator), first.len_utf8()),
            (None, "and") => (Some(Token::Separator), word.len()),
            (None, _) => ((!FILLERS.contains(&word)).then_some(Token::Unknown(word)), word.len()),
        };
        tokens.extend(token);
        rest = &rest[length..];
    }
    tokens
}

/// A question that names the likeliest sheet, if one is alike.
fn suggestion(typed: &str, book: &Workbook) -> String {
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&sheet_key(typed), &sheet_key(name));
    let shown = book.sheets().filter(|(_, sheet)| !sheet.hidden).map(|(_, sheet)| &sheet.name);
    let nearest = shown.filter(|name| likeness(name) >= LEAST_LIKENESS);
    let nearest = nearest.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.map_or_else(String::new, |name| format!(" (is the sheet `{name}` meant?)"))
}
