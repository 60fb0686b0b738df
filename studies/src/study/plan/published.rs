//! The `[[published]]` tables.

use sheetlab_analysis::{EffectSize, Measure, Table, reported_cohen_d};
use toml::Spanned;

use super::{Plan, keys, require_known};
use crate::study::{Problems, file::Text, same_name};

/// Counts become rows, so that they go through the same tests as the study's own data.
const MOST_PEOPLE: u64 = 20_000;

/// A result of another study.
pub struct Published {
    pub citation: String,
    pub note: Option<String>,
    pub data: PublishedData,
}

/// The tables have a row for each person, with `stratum` and `condition`. A hypothesis is given by its place.
pub enum PublishedData {
    /// With the columns `confident` and `correct`.
    Confidence(Table),
    /// With the column `outcome`.
    Counts {
        hypothesis: usize,
        table: Table,
    },
    Effect {
        hypothesis: usize,
        effect: EffectSize,
        n: Vec<usize>,
    },
}

pub(super) fn read(table: &keys::Published, plan: &Plan, problems: &mut Problems) -> Option<Published> {
    let citation = &table.citation;
    if citation.get_ref().trim().is_empty() {
        problems.error(citation.span(), "the published result has no citation", "say where it is from");
    }
    let data = match (&table.hypothesis, &table.confidence, &table.counts, &table.effect) {
        (None, Some(groups), None, None) => {
            if plan.file.confidence.is_none() {
                let message = "the study has no confidence to compare these counts with";
                problems.error(citation.span(), message, "add `[confidence]`");
            }
            let cells = groups.iter().flat_map(|group| {
                let counts = [
                    (["1", "1"], group.confident_correct),
                    (["0", "0"], group.unconfident_wrong),
                    (["1", "0"], group.confident_wrong),
                    (["0", "1"], group.unconfident_correct),
                ];
                counts.map(|(values, count)| (&group.stratum, &group.condition, values.to_vec(), count))
            });
            PublishedData::Confidence(people(
                citation,
                &["confident", "correct"],
                cells.collect(),
                plan,
                problems,
            )?)
        }
        (Some(name), None, Some(groups), None) => {
            let mut cells = Vec::new();
            let own = plan.file.hypothesis.iter().find(|own| same_name(own.name.get_ref(), name.get_ref()));
            let plan = &match own.filter(|own| own.by.is_some()).and_then(|own| own.compare.as_ref()) {
                Some(names) => {
                    Plan { conditions: names.get_ref().iter().map(ToString::to_string).collect(), ..*plan }
                }
                None => Plan { conditions: plan.conditions.clone(), ..*plan },
            };
            for group in groups {
                let Some(rest) = group.of.get_ref().checked_sub(group.count) else {
                    problems.error(
                        group.of.span(),
                        "`count` is larger than `of`",
                        "`of` is the group's size",
                    );
                    continue;
                };
                cells.push((&group.stratum, &group.condition, vec!["1"], group.count));
                cells.push((&group.stratum, &group.condition, vec!["0"], rest));
            }
            let hypothesis = place(name, plan, problems)?;
            PublishedData::Counts {
                hypothesis,
                table: people(citation, &["outcome"], cells, plan, problems)?,
            }
        }
        (Some(name), None, None, Some(written)) => PublishedData::Effect {
            effect: effect(written, problems),
            n: written.get_ref().n.iter().map(|&n| n as usize).collect(),
            hypothesis: place(name, plan, problems)?,
        },
        _ => {
            let help = "give `confidence`, or `hypothesis` with either `counts` or `effect`";
            problems.error(citation.span(), "the published result needs exactly one kind of data", help);
            return None;
        }
    };
    Some(Published { citation: citation.to_string(), note: table.note.clone(), data })
}

fn place(name: &Text, plan: &Plan, problems: &mut Problems) -> Option<usize> {
    let names = || plan.file.hypothesis.iter().map(|table| table.name.get_ref().as_str());
    require_known(name, names(), "hypothesis", problems);
    names().position(|known| same_name(known, name.get_ref()))
}

fn effect(written: &Spanned<keys::Effect>, problems: &mut Problems) -> EffectSize {
    let keys::Effect { measure, estimate, interval, ref n } = *written.get_ref();
    let sizes = Vec::from_iter(n.iter().map(|&n| n as usize));
    let implied = reported_cohen_d(estimate, &sizes).filter(|_| measure == Measure::CohenD);
    let [low, high] = interval.or(implied.map(|d| [d.low, d.high])).unwrap_or_else(|| {
        let help = "add `interval = [low, high]`; only `cohen-d` with one or two group sizes needs none";
        problems.error(written.span(), "the effect has no interval", help);
        [estimate; 2]
    });
    let [least, most] = match measure {
        Measure::CliffDelta | Measure::RiskDifference => [-1.0, 1.0],
        Measure::Share => [0.0, 1.0],
        Measure::OddsRatio => [0.0, f64::INFINITY],
        _ => [f64::NEG_INFINITY, f64::INFINITY],
    };
    if ![least, low, estimate, high, most].is_sorted() {
        let help = format!("write the interval as [low, high] round the estimate, within {least} and {most}");
        problems.error(written.span(), format!("these are no estimate and interval of {measure}"), help);
    }
    if n.is_empty() || n.contains(&0) {
        problems.error(written.span(), "the effect has no group sizes", "write them as `n = [23, 28]`");
    }
    EffectSize::new(measure, estimate, [low, high])
}

/// A stratum, a condition, the values of the other columns, and how many people have them.
type Cell<'a> = (&'a Option<String>, &'a Text, Vec<&'a str>, u32);

fn people(
    citation: &Text,
    columns: &[&str],
    cells: Vec<Cell>,
    plan: &Plan,
    problems: &mut Problems,
) -> Option<Table> {
    if !(1..=MOST_PEOPLE).contains(&cells.iter().map(|cell| u64::from(cell.3)).sum()) {
        let message = format!("the counts must add up to between 1 and {MOST_PEOPLE} people");
        problems.error(citation.span(), message, "give a larger study as an `effect`");
        return None;
    }
    let mut rows = Vec::new();
    for (stratum, condition, values, count) in cells {
        let group = [stratum.clone().unwrap_or_default(), plan.condition(condition, problems)];
        let row: Vec<_> = group.into_iter().chain(values.into_iter().map(str::to_owned)).collect();
        rows.extend(std::iter::repeat_n(row, count as usize));
    }
    let table = Table::from_rows(citation.get_ref(), &[&["stratum", "condition"], columns].concat(), rows);
    table.map_err(|error| problems.error(citation.span(), error, "")).ok()
}
