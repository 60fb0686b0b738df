//! The numbers behind each figure that the study asks for.

use super::{Cell, ResultTable};
use crate::{DescribedGroup, Description, FigureKind, words::number};

const SUMMARY: [&str; 7] = ["mean", "sd", "minimum", "lower_quartile", "median", "upper_quartile", "maximum"];

pub(super) fn table(description: &Description) -> ResultTable {
    let own: Vec<String> = match description.kind {
        FigureKind::Shares | FigureKind::Likert => description.categories.clone(),
        FigureKind::Words => ["word", "count", "share"].map(str::to_owned).into(),
        FigureKind::Boxes | FigureKind::Pairs => {
            let above = description.thresholds.iter().map(|(_, value)| format!("above_{}", number(*value)));
            SUMMARY.map(str::to_owned).into_iter().chain(above).collect()
        }
    };
    let columns = ["column", "stratum", "condition", "n"].into_iter().chain(own.iter().map(String::as_str));
    let columns: Vec<_> = columns.chain(["no_answer", "off_scale", "excluded"]).collect();
    let mut table = ResultTable::new(&description.name, &description.title, &columns);
    for column in &description.columns {
        for group in &column.groups {
            for own in rows(description, group) {
                let who =
                    [column.label.as_str().into(), group.stratum.as_deref().into(), group.name().into()];
                let left_out = [group.no_answer, group.off_scale, group.excluded].map(Cell::from);
                table.push(who.into_iter().chain([group.n.into()]).chain(own).chain(left_out));
            }
        }
    }
    table.without_empty("stratum")
}

/// Words are too many for columns, so each has a row.
fn rows(description: &Description, group: &DescribedGroup) -> Vec<Vec<Cell>> {
    let counts = group.counts.iter().copied();
    match description.kind {
        FigureKind::Shares | FigureKind::Likert => vec![counts.map(Cell::from).collect()],
        FigureKind::Words => {
            let row = |(word, count): (&String, usize)| {
                vec![word.as_str().into(), count.into(), Cell::share(count, group.n)]
            };
            description.categories.iter().zip(counts).map(row).collect()
        }
        FigureKind::Boxes | FigureKind::Pairs => {
            let summary = group.values.as_ref().and_then(|group| {
                let (s, values) = (group.summary?, &group.values);
                let [lower, upper] = s.quartiles.map(Some);
                Some([
                    Some(s.mean),
                    s.sd,
                    values.first().copied(),
                    lower,
                    Some(s.median),
                    upper,
                    values.last().copied(),
                ])
            });
            vec![
                summary
                    .unwrap_or_default()
                    .map(Cell::from)
                    .into_iter()
                    .chain(counts.map(Cell::from))
                    .collect(),
            ]
        }
    }
}
