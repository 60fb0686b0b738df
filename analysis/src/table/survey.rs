//! What Qualtrics, LimeSurvey and SoSci Survey export besides the responses.

use super::{Record, fold};

const NOT_FINISHED: [&str; 7] = ["0", "false", "falsch", "faux", "falso", "no", "nein"];
const FINISHED: [&str; 7] = ["1", "true", "wahr", "vrai", "verdadero", "yes", "ja"];
/// Qualtrics's previews, tests and spam, as codes and as labels.
const TRIAL_STATUS: [&str; 9] = ["1", "2", "8", "9", "12", "17", "survey preview", "survey test", "spam"];
const TRIAL_MODES: [&str; 3] = ["admin", "debug", "pretest"];
const BOOKKEEPING: &str = "timestamp|zeitstempel|startdate|enddate|status|ipaddress|progress|\
    duration (in seconds)|finished|recordeddate|responseid|recipientlastname|recipientfirstname|recipientemail|\
    externalreference|locationlatitude|locationlongitude|distributionchannel|userlanguage|id|submitdate|lastpage|\
    startlanguage|seed|datestamp|case|serial|ref|questnnr|mode|started|lastdata|maxpage";

/// Whether every export of some system has this column.
pub(super) fn is_bookkeeping(column: &str) -> bool {
    BOOKKEEPING.split('|').any(|known| known == fold(column))
}

/// Removes rows of labels, and trial responses with a note. Returns the lines of unfinished responses.
pub(super) fn clean(
    names: &[String],
    rows: &mut Vec<Record>,
    notes: &mut Vec<(usize, String)>,
) -> Vec<usize> {
    let mut names: Vec<_> = names.iter().map(|name| fold(name)).collect();
    let imports =
        |row: &Record| row.cells.iter().any(|cell| cell.starts_with('{') && cell.contains("ImportId"));
    // Old Qualtrics exports have the names of their own columns in the second row.
    let is_old = names.first().is_some_and(|name| name == "v1")
        && rows.first().is_some_and(|row| fold(&row.cells[0]).replace(' ', "") == "responseid");
    if is_old {
        names = rows.remove(0).cells.iter().map(|cell| fold(cell)).collect();
    }
    if let Some(at) = rows.iter().take(2).position(imports) {
        rows.drain(..=at);
    }
    let column = |spellings: &[&str]| names.iter().position(|name| spellings.contains(&name.as_str()));
    let (finished, response) = (column(&["finished"]), column(&["responseid"]));
    let is_qualtrics = response.is_some() || finished.and(column(&["startdate"])).is_some();
    let is_sosci = column(&["case"]).and(column(&["questnnr", "started"])).is_some();
    let holds = |row: &Record, at: Option<usize>, words: &[&str]| {
        at.is_some_and(|at| words.contains(&fold(&row.cells[at]).as_str()))
    };

    if is_qualtrics || is_sosci {
        let own = [finished, response, column(&["startdate"]), column(&["case"]), column(&["started"])];
        let is_labels = |row: &Record| {
            let is_label = |cell: &str| cell.starts_with(char::is_alphabetic) && !cell.starts_with("R_");
            own.iter().flatten().all(|&at| is_label(&row.cells[at]))
                && !holds(row, finished, &FINISHED)
                && !holds(row, finished, &NOT_FINISHED)
        };
        if rows.first().is_some_and(is_labels) && !rows.get(1).is_some_and(is_labels) {
            rows.remove(0);
        }
        let (status, channel) = (response.and(column(&["status"])), column(&["distributionchannel"]));
        let mode = column(&["mode"]).filter(|_| is_sosci);
        let is_trial = |row: &mut Record| {
            holds(row, status, &TRIAL_STATUS)
                || holds(row, channel, &["preview", "test"])
                || holds(row, mode, &TRIAL_MODES)
        };
        let note = "the survey marks this response as a preview, a test or spam, so it is left out.";
        notes.extend(rows.extract_if(.., is_trial).map(|row| (row.line, note.to_owned())));
        return rows.iter().filter(|row| holds(row, finished, &NOT_FINISHED)).map(|row| row.line).collect();
    }
    let submitted = column(&["lastpage", "last page"]).and(column(&["submitdate", "date submitted"]));
    rows.iter().filter(|row| holds(row, submitted, &["", "n"])).map(|row| row.line).collect()
}
