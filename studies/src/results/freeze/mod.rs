//! Frozen plans: `study.frozen-1.json` beside the study file, and a further one for each amendment.

mod record;

use std::{collections::HashSet, fs, path::PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sheetlab_reports::{Deviation, Freeze, FrozenPlan};

use crate::{
    conduct::submissions::Submissions,
    files::{hash::sha256, records::Records},
    study::Study,
};
use record::Record;

const FORMAT: u32 = 1;

/// One frozen plan.
#[derive(Serialize, Deserialize)]
pub struct Frozen {
    format: u32,
    /// Of `plan` as compact JSON.
    pub sha256: String,
    plan: Plan,
}

#[derive(Serialize, Deserialize)]
struct Plan {
    sheetlab: String,
    /// The hash of the plan that this one amends, and why.
    amends: Option<String>,
    amendment: Option<String>,
    /// How many participants had handed in a file by then.
    submissions: usize,
    record: Record,
    /// In a replication package, the study's rules that were applied in packaging.
    #[serde(default, skip_serializing_if = "Record::is_empty")]
    applied: Record,
}

impl Plan {
    fn hash(&self) -> Result<String> {
        Ok(sha256(&serde_json::to_vec(self)?))
    }
}

fn prefix(study: &Study) -> String {
    format!("{}.frozen-", study.file.stem)
}

fn name(study: &Study, number: usize, extension: &str) -> String {
    format!("{}{number}.{extension}", prefix(study))
}

pub fn path(study: &Study, number: usize, extension: &str) -> PathBuf {
    study.file.folder.join(name(study, number, extension))
}

/// The study's frozen plans, oldest first. One that is missing or was edited is an error.
pub fn history(study: &Study) -> Result<Vec<Frozen>> {
    let number = |name: &str| name.strip_prefix(&prefix(study))?.strip_suffix(".json")?.parse::<usize>().ok();
    let entries = fs::read_dir(study.file.folder.join("."))?.flatten();
    let last = entries.filter_map(|entry| number(&entry.file_name().to_string_lossy())).max().unwrap_or(0);
    let mut history: Vec<Frozen> = Vec::new();
    for path in (1..=last).map(|number| path(study, number, "json")) {
        let advice =
            |cause: &str| format!("{} {cause}; restore it as `sheetlab freeze` wrote it", path.display());
        let text = fs::read_to_string(&path).with_context(|| advice("cannot be opened"))?;
        let text = text.trim_start_matches('\u{feff}');
        crate::files::format::refuse_later(path.display(), serde_json::from_str(text), FORMAT)?;
        let frozen: Frozen = serde_json::from_str(text).with_context(|| advice("is damaged"))?;
        ensure!(frozen.plan.hash()? == frozen.sha256, advice("no longer has its own hash"));
        let earlier = history.last().map(|earlier| &earlier.sha256);
        ensure!(frozen.plan.amends.as_ref() == earlier, advice("does not amend the plan before it"));
        history.push(frozen);
    }
    Ok(history)
}

/// The frozen plans, and how the study now departs from the first. Amending a plan hides no deviation.
pub fn account(study: &Study) -> Result<Option<FrozenPlan>> {
    let history = history(study)?;
    let (Some(first), Some(last)) = (history.first(), history.last()) else { return Ok(None) };
    let freeze = |(frozen, number): (&Frozen, usize)| {
        Freeze::new(
            name(study, number, "json"),
            frozen.sha256.clone(),
            frozen.plan.submissions,
            frozen.plan.amendment.clone(),
        )
    };
    Ok(Some(FrozenPlan::new(
        history.iter().zip(1..).map(freeze).collect(),
        [first.deviations(study), study.triage.edits(&study.conditions)].concat(),
        last.deviations(study).len(),
    )))
}

impl Frozen {
    /// The study as it is now, amending the `earlier` plan for a reason.
    pub fn new(study: &Study, earlier: Option<(&Self, &str)>) -> Result<Self> {
        let mut handed_in = HashSet::new();
        for task in
            study.tasks.iter().filter(|task| task.hosted.is_used || task.submissions.get_ref().exists())
        {
            let handins = Submissions::open(study, task)?.roll.handins.into_iter();
            handed_in
                .extend(handins.filter(|handin| !handin.files.is_empty()).map(|handin| handin.participant));
        }
        let plan = Plan {
            sheetlab: env!("CARGO_PKG_VERSION").to_owned(),
            amends: earlier.map(|(frozen, _)| frozen.sha256.clone()),
            amendment: earlier.map(|(_, reason)| reason.to_owned()),
            submissions: handed_in.len(),
            record: record::of(study),
            applied: Record::new(),
        };
        Ok(Self { format: FORMAT, sha256: plan.hash()?, plan })
    }

    /// The plan with each old text replaced by its new one, and with the hash that follows.
    pub fn reworded(mut self, texts: &[(String, String)], amends: Option<String>) -> Result<Self> {
        let reword = |text: String| texts.iter().fold(text, |text, (old, new)| text.replace(old, new));
        let record = self.plan.record.into_iter().map(|(subject, properties)| {
            (reword(subject), properties.into_iter().map(|(name, value)| (name, reword(value))).collect())
        });
        self.plan = Plan { amends, record: record.collect(), ..self.plan };
        self.sha256 = self.plan.hash()?;
        Ok(self)
    }

    /// The plan for a package of `study`. The paths of chosen files can name people, so they are left out.
    pub fn packaged<'a>(mut self, study: &Study, new_id: impl Fn(&str) -> Option<&'a str>) -> Self {
        if self.plan.applied.is_empty() {
            self.plan.applied = record::applied(study);
        }
        for subject in study.tasks.iter().map(|task| task.labelled(record::CHOSEN)) {
            let now = self.plan.applied.get(&subject).cloned().unwrap_or_default();
            for record in [&mut self.plan.record, &mut self.plan.applied] {
                let Some(chosen) = record.get_mut(&subject) else { continue };
                let unnamed = chosen.iter().map(|(id, file)| {
                    let file = if now.get(id) == Some(file) { "the packaged file" } else { "another file" };
                    (new_id(id).unwrap_or("nobody").to_owned(), file.to_owned())
                });
                *chosen = unnamed.collect();
            }
        }
        self
    }

    pub fn deviations(&self, study: &Study) -> Vec<Deviation> {
        let mut now = record::of(study);
        for (subject, rules) in &self.plan.applied {
            now.entry(subject.clone()).or_default().extend(rules.clone());
        }
        record::deviations(&self.plan.record, &now)
    }

    /// Writes the text and then the plan, which is what makes it frozen.
    pub fn write(&self, study: &Study, number: usize) -> Result<()> {
        let records = Records::lock(&study.file.folder)?;
        let [text_file, plan_file] = ["md", "json"].map(|extension| path(study, number, extension));
        ensure!(!plan_file.exists(), "{} was frozen just now; run this again", plan_file.display());
        let text = self.text(&study.title);
        // A freeze that was killed leaves this very text.
        ensure!(
            !text_file.exists() || fs::read_to_string(&text_file).is_ok_and(|earlier| earlier == text),
            "{} is from an earlier freeze; restore its .json file, or move it away",
            text_file.display()
        );
        records.write(&name(study, number, "md"), text.as_bytes())?;
        // Nobody must preregister the text of a plan that is not frozen.
        records
            .write(&name(study, number, "json"), &serde_json::to_vec_pretty(self)?)
            .inspect_err(|_| drop(fs::remove_file(&text_file)))
    }

    /// The text to preregister, hypotheses and exclusions first.
    fn text(&self, title: &str) -> String {
        let plan = &self.plan;
        let mut text = format!(
            "# Analysis plan: {title}\n\nFrozen with sheetlab {}. Participants who had handed in a file by then: {}.\n\n\
             SHA-256 of the plan: `{}`\n\n",
            plan.sheetlab, plan.submissions, self.sha256
        );
        if let Some((earlier, reason)) = plan.amends.as_ref().zip(plan.amendment.as_ref()) {
            text += &format!("It amends the plan `{earlier}`. Reason: {reason}\n\n");
        }
        text += "A workbook is correct if, in every hidden scenario, every checked output is within its tolerance of \
                 the solution's value, or of one accepted workbook's. Workbooks that are missing, unreadable or open \
                 for review are left out, and the best and worst case that they allow are reported.\n\n\
                 By default, an outcome of 0 or 1 gets an exact test (Fisher's, Cochran-Mantel-Haenszel's across \
                 strata, the binomial test for one group or McNemar's for pairs). Any other outcome gets Wilcoxon's \
                 rank-sum test (van Elteren's across strata), his signed-rank test for one group or pairs, or the \
                 Kruskal-Wallis test for more than two conditions. Covariates call for an analysis of covariance. \
                 The pooled result decides. Primary hypotheses are corrected together by Holm's method.\n";
        if plan.record.contains_key(record::TASKS) {
            text += "\nParticipants work on several tasks, and one person's attempts are never treated as independent. \
                     In place of the tests above, two periods get the exact crossover test. Any other design gets a \
                     mixed model with a random intercept for each participant or, for 0 and 1, a randomisation test.\n";
        }
        if let Some(rules) = plan.record.get(record::ASSIGNMENT).and_then(|own| own.values().next()) {
            text += &format!(
                "\nEveryone to whom the participants' table gives no condition is assigned at random {rules}. \
                 The draw follows from the study's seed (ChaCha8), and is made within each pre-test track if there \
                 are any. Later changes to it are reported.\n"
            );
        }
        let mut subjects: Vec<_> = plan.record.iter().collect();
        let order = [
            "Hypothesis",
            "Exclusion",
            "Confidence",
            "Participants",
            record::ASSIGNMENT,
            "Condition",
            "Hidden",
        ];
        subjects.sort_by_key(|(subject, _)| {
            order.iter().position(|kind| subject.starts_with(kind)).unwrap_or(usize::MAX)
        });
        for (subject, properties) in subjects {
            text += &format!("\n**{subject}**\n\n");
            text.extend(properties.iter().map(|(name, value)| format!("- {name}: `{value}`\n")));
        }
        text
    }
}
