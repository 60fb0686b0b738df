//! `sheetlab stats table`

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;
use sheetlab_analysis::{
    Alternative, Counts, Group, Table, cmh, fisher, fisher_of_several, mantel_haenszel_odds_ratio,
    odds_ratio, pairs_of, proportion, risk_difference,
};

use super::{
    Direction,
    printout::{Printout, estimate_and_interval, number, p_value},
    rows::{GroupedFile, named, quoted, require_two_for, strata},
};
use crate::terminal::Summary;

#[derive(Args)]
pub struct TwoByTwo {
    #[command(flatten)]
    data: GroupedFile,
    /// The outcome's values that count as yes; all others count as no [default: 1, or yes or true in several languages]
    #[arg(long, value_name = "VALUES", value_delimiter = ',')]
    yes: Vec<String>,
    /// Also compare only within each value of this column, such as the experiment, and pool
    #[arg(long, value_name = "COLUMN")]
    stratum: Option<String>,
    #[command(flatten)]
    direction: Direction,
}

fn counts([first, second]: &[Group; 2]) -> Option<Counts> {
    Counts::new((first.ones(), first.n), (second.ones(), second.n))
}

impl TwoByTwo {
    pub fn run(self) -> Result<Summary> {
        let (GroupedFile { file, columns, missing }, alternative) = (&self.data, self.direction.get());
        let (table, mut out) = (super::read(file, missing)?, Printout::default());
        let cells = self.answers(&table, &mut out)?;
        let categories = columns.split(file, &table, &mut out)?;
        let groups: Vec<_> = categories.iter().map(|category| category.group(&cells)).collect();
        out.sentence(&format!("\"{}\" by \"{}\"", columns.outcome, columns.by));
        out.set("alternative", alternative);
        describe(&groups, &mut out);
        let (first, second) = match &categories[..] {
            [first, second] => (first, second),
            [] | [_] => return Ok(out.untested("there are fewer than two groups")),
            all => {
                require_two_for(self.stratum.is_some() || alternative != Alternative::TwoSided, all)?;
                return Ok(several(&groups, out));
            }
        };
        let Some(all) = counts(&[first.group(&cells), second.group(&cells)]) else {
            return Ok(out.untested("a group has no values"));
        };
        let Some(ratio) = odds_ratio(&[all]) else {
            return Ok(out.untested("everyone has the same outcome"));
        };
        let pooled = match &self.stratum {
            Some(column) => {
                each_stratum(&strata(&table, column, [first, second], &cells, &mut out)?, &mut out)
            }
            None => Vec::new(),
        };

        out.block(&[
            &format!("Test ({})", self.direction.words(&first.name, &second.name)),
            "Statistic",
            "p",
        ]);
        let pooled_test = cmh(&pooled, alternative);
        if let Some(test) = pooled_test {
            let statistic = format!("chi-squared = {}", number(test.chi_squared));
            out.exact_and_approximate("Cochran-Mantel-Haenszel", &statistic, Some(test.p_exact), test.p);
        } else if self.stratum.is_some() {
            out.note("No stratum has both groups and both outcomes, so there is no pooled test.");
        }
        let (p, difference) = (fisher(&all, alternative), risk_difference(&[all]));
        let scope = if self.stratum.is_some() { ", ignoring strata" } else { "" };
        out.row(&format!("Fisher's exact test{scope}"), [String::new(), p_value(p)]);
        out.set("fisher", json!({ "p": p, "odds_ratio": ratio, "risk_difference": difference }));

        out.block(&[&format!("Effect ({} against {})", first.name, second.name), "Estimate", "95% interval"]);
        if let Some(test) = pooled_test {
            let mut value = json!(test);
            for (key, label, effect) in [
                ("risk_difference", "Common difference of shares", risk_difference(&pooled)),
                ("odds_ratio", "Common odds ratio, exact", odds_ratio(&pooled)),
                (
                    "mantel_haenszel",
                    "Common odds ratio, Mantel-Haenszel",
                    mantel_haenszel_odds_ratio(&pooled),
                ),
            ] {
                value[key] = json!(effect);
                out.effect_row(label, effect);
            }
            out.set("cmh", value);
        }
        out.effect_row(&format!("Difference of shares{scope}"), difference);
        out.effect_row(&format!("Odds ratio{scope}"), Some(ratio));
        Ok(out.finish())
    }

    /// The outcome as 1 and 0.
    fn answers(&self, table: &Table, out: &mut Printout) -> Result<Vec<Option<f64>>> {
        let (file, column) = (&self.data.file, &self.data.columns.outcome);
        if self.yes.is_empty()
            && let Ok(cells) = table.numbers(column)
            && cells.iter().flatten().all(|cell| [0.0, 1.0].contains(cell))
        {
            return Ok(cells);
        }
        let (all, _) = table.categories(column)?;
        ensure!(
            !self.yes.is_empty(),
            "{}: the column \"{column}\" holds {}. Say with --yes which of them count as yes.",
            file.display(),
            quoted(&all)
        );
        let yes = named(&all, &self.yes, file, column)?;
        let no: Vec<_> = all.into_iter().filter(|other| !yes.iter().any(|yes| yes.is(&other.name))).collect();
        let mut cells = vec![None; table.height()];
        for (categories, value, word) in [(&yes, 1.0, "yes"), (&no, 0.0, "no")] {
            categories.iter().flat_map(|category| &category.rows).for_each(|&row| cells[row] = Some(value));
            if !categories.is_empty() {
                out.note(format!("Counted as {word}: {}.", quoted(categories)));
            }
        }
        Ok(cells)
    }
}

fn describe(groups: &[Group], out: &mut Printout) {
    out.block(&["Group", "n", "No value", "Yes", "Share", "95% interval"]);
    let mut described = Vec::new();
    for group @ Group { name, n, missing, .. } in groups {
        let (yes, share) = (group.ones(), proportion(group.ones(), *n));
        let counts = [*n, *missing, yes].map(|count| count.to_string());
        out.row(name, counts.into_iter().chain(share.into_iter().flat_map(estimate_and_interval)));
        described.push(json!({ "name": name, "n": n, "missing": missing, "yes": yes, "share": share }));
    }
    out.set("groups", described);
}

/// The test says that some groups differ, and the pairs say which and by how much.
fn several(groups: &[Group], mut out: Printout) -> Summary {
    let Some(p) = fisher_of_several(&Vec::from_iter(groups.iter().map(|group| (group.ones(), group.n))))
    else {
        return out.untested(
            "so many groups of this size are past the exact test's limit. Choose fewer with --groups",
        );
    };
    let tested = pairs_of(groups.len()).filter_map(|pair| {
        let both = pair.map(|at| groups[at].clone());
        let counts = counts(&both)?;
        Some((both.map(|group| group.name), odds_ratio(&[counts]), fisher(&counts, Alternative::TwoSided)))
    });
    let tested = Vec::from_iter(tested);
    if tested.iter().all(|(_, ratio, _)| ratio.is_none()) {
        return out.untested("everyone has the same outcome, or is in one group");
    }
    out.set("fisher", json!({ "p": p }));
    out.block(&["Test", "p"]);
    out.row("Fisher-Freeman-Halton exact test", [p_value(p)]);
    out.pairs(("odds_ratio", "Odds ratio"), "against", "Fisher's p", tested);
    out.finish()
}

/// Describes the strata, and gives their counts.
fn each_stratum(strata: &[(String, [Group; 2])], out: &mut Printout) -> Vec<Counts> {
    out.block(&["Stratum", "Yes", "Odds ratio", "95% interval"]);
    let mut described = Vec::new();
    for (name, groups) in strata {
        let ratio = odds_ratio(counts(groups).as_slice());
        let (yes, n) = (groups.each_ref().map(Group::ones), groups.each_ref().map(|group| group.n));
        let shares = format!("{} of {} and {} of {}", yes[0], n[0], yes[1], n[1]);
        out.row(name, [shares].into_iter().chain(ratio.into_iter().flat_map(estimate_and_interval)));
        described.push(json!({ "name": name, "n": n, "yes": yes, "odds_ratio": ratio }));
    }
    out.set("strata", described);
    strata.iter().filter_map(|(_, groups)| counts(groups)).collect()
}
