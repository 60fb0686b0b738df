//! Rows such as `Total` and `Mean`, which people put under their data.

use super::{Record, fold, number::is_number};

const SUMMARIES: &str = "total|totals|grand total|subtotal|sum|mean|means|average|avg|median|sd|stdev|std dev|\
    standard deviation|summe|gesamt|gesamtergebnis|insgesamt|mittelwert|durchschnitt|standardabweichung|moyenne|\
    promedio|totaal|totale";
/// These may be a name or an id, so they count only beside one of the above.
const COMPANIONS: &str = "min|max|minimum|maximum|n|count|anzahl|variance";

/// Removes the summaries that end the table. Returns a note, with its line, on each and on any that stays.
pub(super) fn remove(rows: &mut Vec<Record>) -> Vec<(usize, String)> {
    let is_summary = |row: &Record| is_among(SUMMARIES, &word(row));
    let may_go = |row: &&Record| {
        let is_figure = |cell: &String| cell.starts_with('#') || is_number(cell.trim_end_matches(['%', ' ']));
        (is_summary(row) || is_among(COMPANIONS, &word(row))) && filled(row).skip(1).all(is_figure)
    };
    let tail = rows.len() - rows.iter().rev().take_while(may_go).count();
    let mut notes = Vec::new();
    if let Some(start) = (tail.max(1)..rows.len()).find(|&at| is_summary(&rows[at])) {
        // A word that comes twice is a category.
        let first = word(&rows[start]);
        if rows.iter().filter(|row| word(row) == first).count() == 1 {
            let note = |row: Record| {
                (row.line, format!("the row \"{}\" is a summary, and is left out.", label(&row)))
            };
            notes.extend(rows.drain(start..).map(note));
        }
    }
    let doubtful = |row: &&Record| is_summary(row) || word(row).split(' ').any(|w| is_among(SUMMARIES, w));
    let kept: Vec<_> = rows.iter().filter(doubtful).collect();
    if 3 * kept.len() <= rows.len() {
        notes.extend(kept.iter().map(|row| {
            (row.line, format!("the row \"{}\" is read as data. Delete it if it is a summary.", label(row)))
        }));
    }
    notes
}

fn is_among(words: &str, word: &str) -> bool {
    words.split('|').any(|known| known == word)
}

fn filled(row: &Record) -> impl Iterator<Item = &String> {
    row.cells.iter().filter(|cell| !cell.is_empty())
}

fn label(row: &Record) -> &str {
    filled(row).next().map_or("", String::as_str)
}

/// `Total (n = 20):` is `total`.
fn word(row: &Record) -> String {
    fold(&label(row).split(['(', ':']).next().unwrap_or_default().replace('.', " "))
}
