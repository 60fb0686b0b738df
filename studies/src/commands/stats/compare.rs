//! `sheetlab stats compare`

use anyhow::Result;
use clap::Args;
use serde_json::json;
use sheetlab_analysis::{
    Alternative, Group, Samples, cliff_delta, cohen_d, hedges_g, hodges_lehmann, kruskal_wallis, pairs_of,
    rank_sum, stratified_rank_sum, student_t, welch_t,
};

use super::{
    Direction,
    printout::{Printout, estimate_and_interval, number, p_value},
    rows::{GroupedFile, require_two_for, strata},
};
use crate::terminal::Summary;

#[derive(Args)]
pub struct Compare {
    #[command(flatten)]
    data: GroupedFile,
    /// Compare two groups only within each value of this column, such as the experiment, and pool
    #[arg(long, value_name = "COLUMN")]
    stratum: Option<String>,
    #[command(flatten)]
    direction: Direction,
}

fn samples(first: &Group, second: &Group) -> Option<Samples> {
    Samples::new(first.values.clone(), second.values.clone())
}

impl Compare {
    pub fn run(self) -> Result<Summary> {
        let (GroupedFile { file, columns, missing }, alternative) = (&self.data, self.direction.get());
        let (table, mut out) = (super::read(file, missing)?, Printout::default());
        let cells = table.numbers(&columns.outcome)?;
        let categories = columns.split(file, &table, &mut out)?;
        require_two_for(self.stratum.is_some() || alternative != Alternative::TwoSided, &categories)?;
        let groups: Vec<_> = categories.iter().map(|category| category.group(&cells)).collect();
        out.sentence(&format!("\"{}\" by \"{}\"", columns.outcome, columns.by));
        out.set("alternative", alternative);
        out.groups(&groups);
        if groups.iter().filter(|group| group.n > 0).count() < 2 {
            return Ok(out.untested("fewer than two groups have values"));
        }
        let [first, second] = &groups[..] else { return Ok(several(&groups, out)) };
        let strata = match &self.stratum {
            Some(column) => {
                let strata = strata(&table, column, [&categories[0], &categories[1]], &cells, &mut out)?;
                each_stratum(&strata, &mut out)
            }
            None => Vec::from_iter(samples(first, second)),
        };

        out.block(&[
            &format!("Test ({})", self.direction.words(&first.name, &second.name)),
            "Statistic",
            "p",
        ]);
        let mut difference = None;
        if let (None, [samples]) = (&self.stratum, &strata[..]) {
            let Some(test) = rank_sum(samples, alternative) else {
                return Ok(out.untested("all values are equal"));
            };
            out.set("rank_sum", test);
            out.exact_and_approximate(
                "Wilcoxon rank-sum",
                &format!("W = {}", test.w),
                test.p_exact,
                test.p_normal,
            );
            let (student, welch) = (student_t(samples, alternative), welch_t(samples, alternative));
            out.t_test("welch", "Welch's t", welch);
            out.t_test("student", "Student's t", student);
            out.set(
                "kruskal",
                (alternative == Alternative::TwoSided)
                    .then(|| kruskal_wallis(&[&first.values, &second.values])),
            );
            difference = welch.map(|test| test.difference);
        } else {
            let Some(test) = stratified_rank_sum(&strata, alternative) else {
                return Ok(out.untested("no stratum has both groups and two different values"));
            };
            out.set("stratified_rank_sum", test);
            let statistic = format!("z = {}", number(test.z));
            out.exact_and_approximate("Stratified rank-sum", &statistic, test.p_exact, test.p_normal);
        }

        out.block(&[&format!("Effect ({} minus {})", first.name, second.name), "Estimate", "95% interval"]);
        out.effect("cliff_delta", "Cliff's delta", cliff_delta(&strata));
        out.effect("hodges_lehmann", "Hodges-Lehmann shift", hodges_lehmann(&strata));
        out.effect_row("Difference of means (Welch)", difference);
        let d = cohen_d(&strata);
        out.effect("cohen_d", "Cohen's d", d);
        out.effect("hedges_g", "Hedges' g", hedges_g(&strata));
        if d.is_none() {
            out.note("The values do not vary within the groups, so there is no t-test, d or g.");
        }
        Ok(out.finish())
    }
}

/// Describes the strata, and gives their values.
fn each_stratum(strata: &[(String, [Group; 2])], out: &mut Printout) -> Vec<Samples> {
    out.block(&["Stratum", "n", "Cliff's delta", "95% interval"]);
    let (mut described, mut all) = (Vec::new(), Vec::new());
    for (name, [first, second]) in strata {
        let own = Vec::from_iter(samples(first, second));
        let (sizes, delta) = (format!("{} and {}", first.n, second.n), cliff_delta(&own));
        out.row(name, [sizes].into_iter().chain(delta.into_iter().flat_map(estimate_and_interval)));
        described.push(json!({ "name": name, "n": [first.n, second.n], "cliff_delta": delta }));
        all.extend(own);
    }
    out.set("strata", described);
    all
}

/// Kruskal-Wallis says that some groups differ, and the pairs say which and by how much.
fn several(groups: &[Group], mut out: Printout) -> Summary {
    let values: Vec<_> = groups.iter().map(|group| group.values.as_slice()).collect();
    let Some(test) = kruskal_wallis(&values) else { return out.untested("all values are equal") };
    out.set("kruskal", test);
    out.block(&["Test", "Statistic", "p"]);
    out.row("Kruskal-Wallis", [format!("H = {}, df = {}", number(test.h), test.df), p_value(test.p)]);

    let tested = pairs_of(groups.len()).filter_map(|pair| {
        let samples = samples(&groups[pair[0]], &groups[pair[1]])?;
        // Between two groups of one and the same value, no regrouping is less extreme.
        let p = rank_sum(&samples, Alternative::TwoSided)
            .map_or(1.0, |test| test.p_exact.unwrap_or(test.p_normal));
        Some((pair.map(|at| groups[at].name.clone()), cliff_delta(&[samples]), p))
    });
    out.pairs(("cliff_delta", "Cliff's delta"), "minus", "Rank-sum p", tested.collect());
    out.finish()
}
