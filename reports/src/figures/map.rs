//! Which participant has which output wrong: a row for each output and a column for each wrong workbook.

use std::cmp::Reverse;

use plotters::style::RGBColor;

use super::{
    canvas::{Align, Canvas, Colour, INK, LINE, MUTED, ORANGE, SIZE},
    text::{shortened, width},
};
use crate::{Participant, Report, participant::Failure, words::counted};

const STATES: [(Option<Failure>, &str, Colour); 4] = [
    (None, "right", RGBColor(232, 237, 242)),
    (Some(Failure::Sometimes), "wrong in some scenarios", ORANGE),
    (Some(Failure::Always), "wrong in every scenario", RGBColor(176, 66, 0)),
    (Some(Failure::Absent), "absent", INK),
];
/// More would not fit a printed page.
const MAX_ROWS: usize = 40;
const MAX_ID_WIDTH: f64 = 130.0;

/// A wrong workbook, with the name of its pattern and the state of each output that is shown.
type Column<'a> = (&'a str, Vec<Option<Failure>>, &'a Participant);

pub(super) fn draw(canvas: &mut Canvas, report: &Report) {
    let mut rows: Vec<_> = (0..report.outputs.len()).collect();
    rows.sort_by_key(|&at| Reverse(report.everyone.by_output.get(at)));
    rows.truncate((MAX_ROWS / report.groups().len()).max(12));
    rows.sort_unstable();
    if rows.len() < report.outputs.len() {
        canvas.remark(&format!("The {} most often wrong of {} outputs.", rows.len(), report.outputs.len()));
    }
    let outputs: Vec<_> = rows.iter().map(|&at| &report.outputs[at]).collect();
    canvas.legend(&STATES.map(|(_, name, colour)| (name, colour)));

    let columns = |condition: &Option<String>| {
        let mut columns: Vec<Column> = Vec::new();
        for pattern in &report.patterns {
            let start = columns.len();
            let members = pattern.members.iter().filter_map(|&at| report.participants.get(at));
            for member in members.filter(|member| member.condition == *condition) {
                let failures = member.failures();
                let states = outputs.iter().map(|output| failures.get(output).copied());
                columns.push((&pattern.name, states.collect(), member));
            }
            columns[start..].sort_by(|a, b| a.1.cmp(&b.1));
        }
        columns
    };
    let panels: Vec<_> = report.groups().iter().map(|group| (group, columns(&group.condition))).collect();
    let left = canvas.plot_left(outputs.iter().map(|output| report.labels.of(output)));
    let most = panels.iter().map(|(_, columns)| columns.len()).max().unwrap_or(1);
    let step = ((canvas.right - left) / most as f64).min(40.0);
    // Whole pixels keep the tiles equal.
    let (step, tiled) = if step >= 5.0 { (step.floor(), true) } else { (step, false) };
    let x = |column: usize| left + column as f64 * step;

    for (group, columns) in &panels {
        let graded = counted(group.graded(), "graded workbook");
        canvas.heading(&format!("{}: {} wrong of {graded}", group.name(), columns.len()));
        if columns.is_empty() {
            continue;
        }
        for (from, to) in runs(columns, |a, b| a.0 == b.0) {
            if width(columns[from].0, SIZE) + 2.0 <= x(to) - x(from) {
                let (middle, below) = (x(from).midpoint(x(to)) - 1.0, canvas.y + LINE + 1.0);
                canvas.text(columns[from].0, (middle, canvas.y + 8.0), Align::Centre, INK);
                canvas.line((x(from), below), (x(to) - 2.0, below), MUTED, 1);
            }
        }
        canvas.y += LINE + 4.0;
        for (row, output) in outputs.iter().enumerate() {
            let top = canvas.y;
            canvas.row(report.labels.of(output), left, LINE);
            for (from, to) in runs(columns, |a, b| !tiled && a.1[row] == b.1[row]) {
                let state = STATES.iter().find(|state| state.0 == columns[from].1[row]).unwrap_or(&STATES[0]);
                let end = if tiled { x(to) - 2.0 } else { x(to) };
                if x(from).round() < end.round() {
                    canvas.bar((x(from), top + 1.0), (end, canvas.y - 1.0), state.2);
                }
            }
        }
        if step >= LINE {
            let ids: Vec<_> =
                columns.iter().map(|column| shortened(column.2.id.as_str(), MAX_ID_WIDTH)).collect();
            for (at, id) in ids.iter().enumerate() {
                canvas.upright(id, (x(at) + step / 2.0 - 1.0, canvas.y + 4.0));
            }
            canvas.y += ids.iter().map(|id| width(id, SIZE)).fold(0.0, f64::max).ceil() + 12.0;
        }
    }
    if step < LINE {
        canvas.y += 4.0;
        canvas.remark("Each column is a participant. They are too many to name here.");
    }
    if step < 1.0 {
        canvas.remark("A pixel spans several columns and shows one, so a rare pattern may not be seen.");
    }
}

/// The start and end of each run of columns that belong together.
fn runs(columns: &[Column], together: impl Fn(&Column, &Column) -> bool) -> Vec<(usize, usize)> {
    let mut end = 0;
    let bounds = |run: &[Column]| {
        end += run.len();
        (end - run.len(), end)
    };
    columns.chunk_by(together).map(bounds).collect()
}
