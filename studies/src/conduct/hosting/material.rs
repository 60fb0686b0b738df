//! What people are given to work on: for each task or training and each condition, a handout and its inspection.

use std::{collections::HashMap, sync::Arc};

use anyhow::{Context, Result};
use sheetlab_inspect::Configuration;

use crate::{
    conduct::attempt::{Activity, Options, Setup},
    files::{
        database::{Database, StoredAttempt},
        hash::sha256,
        output::Output,
    },
    study::{
        Study, Task, TaskId, same_name,
        steps::{Kind, Leg, Period},
        triage::fold,
    },
    task::{answer_key, inspection::Inspections, worksheet::with_worksheet},
    web::bundle,
};

pub struct Material {
    /// It holds neither the condition's name nor its inspection.
    pub handout: Vec<u8>,
    pub extension: &'static str,
    pub options: Options,
    configuration: Configuration,
    pub setup: Arc<Setup>,
}

impl Material {
    /// `condition` is `None` in a study without conditions.
    pub fn new(study: &Study, task: &Task, condition: Option<&str>) -> Result<Self> {
        let file = task.file.path();
        let mut inspections = Inspections::of(task, &mut task.problems())?.with_context(|| {
            format!(
                "{} has no workbook to hand out; add `workbooks.reference`, which may be an empty workbook",
                file.display()
            )
        })?;
        let known = |name| task.conditions.iter().find(|known| same_name(&known.name, name));
        let condition = condition.filter(|_| !task.conditions.is_empty()).map(|name| {
            known(name).with_context(|| {
                format!(
                    "{} has no condition `{name}`; add it, or name another in `as_condition`",
                    file.display()
                )
            })
        });
        let condition = condition.transpose()?;
        let name = condition.map_or("", |condition| &condition.name);
        if let Some(finding) = task.finding.as_ref().filter(|finding| finding.has_versions()) {
            let version = finding.version_called(Some(name)).filter(|_| finding.version_column.is_none());
            let version = version.with_context(|| {
                format!("in a browser, the versions of {} must follow the conditions; name them alike, and remove `version`", file.display())
            })?;
            inspections.seed_version(&finding.versions[version])?;
        }
        let activity = match &task.writing {
            _ if task.finding.is_some() => Activity::Flag,
            Some(writing) if writing.is_asked_of(name) => Activity::WriteScenarios,
            _ => Activity::Edit,
        };
        let handout = with_worksheet(task, name, &inspections.handout(None)?)?;
        let configuration =
            condition.map(|condition| inspections.configuration(condition)).unwrap_or_default();
        let options = Options { activity, decimal_comma: study.way.hosting.decimal_comma };
        Ok(Self {
            setup: Setup::new(&handout, configuration.clone(), options)?.into(),
            extension: inspections.extension(),
            handout,
            options,
            configuration,
        })
    }

    /// An attempt keeps the handout that it began with, even if the study has another by now.
    pub fn setup_of(&self, attempt: &StoredAttempt, database: &Database) -> Result<Arc<Setup>> {
        if attempt.handout == sha256(&self.handout) {
            return Ok(Arc::clone(&self.setup));
        }
        Ok(Setup::new(&database.handout(&attempt.handout)?, self.configuration.clone(), self.options)?.into())
    }
}

pub(super) struct Materials {
    /// By the index of a step, a task and a condition.
    made: HashMap<(usize, TaskId, Option<String>), Material>,
    /// The study of each training step, by its index.
    practice: HashMap<usize, Study>,
}

impl Materials {
    /// All are made before anyone comes, so that a mistake shows at once. Drawn faults are pinned.
    pub fn new(study: &Study, out: &Output) -> Result<Self> {
        let mut materials = Self { made: HashMap::new(), practice: HashMap::new() };
        for (index, step) in study.way.steps.iter().enumerate() {
            let Kind::Work { is_uploaded, training } = &step.kind else { continue };
            if !is_uploaded {
                bundle::require()?;
            }
            if let Some(training) = training {
                materials.practice.insert(index, Study::open(&training.path)?);
            }
            for period in Period::possible(&study.conditions, &study.tasks)
                .into_iter()
                .filter(|period| step.applies_to(period))
            {
                let leg = Leg { index, step, period: Some(period) };
                let (task, condition) = materials.source(leg)?;
                let material = Material::new(study, task, condition)?;
                materials.made.insert(key(index, period), material);
            }
        }
        for task in &study.tasks {
            task.seeded()?.map(|seeded| answer_key::write(task, &task.output(out), &seeded)).transpose()?;
        }
        Ok(materials)
    }

    /// The task that gives a step its workbook, and the condition there.
    fn source<'a>(&'a self, leg: Leg<'a>) -> Result<(&'a Task, Option<&'a str>)> {
        let period = period_of(leg)?;
        let task = self.practice.get(&leg.index).map_or(period.task, |practice| &practice.tasks[0]);
        Ok((
            task,
            leg.step.training().and_then(|training| training.condition.as_deref()).or(period.condition),
        ))
    }

    pub fn of(&self, leg: Leg) -> Result<&Material> {
        let period = period_of(leg)?;
        self.made.get(&key(leg.index, period)).with_context(|| {
            format!(
                "someone is in the condition \"{}\", which the study does not have",
                period.condition.unwrap_or_default()
            )
        })
    }

    /// The handout of someone who goes on with their own workbook.
    pub fn continuing(&self, leg: Leg, workbook: &[u8]) -> Result<Vec<u8>> {
        let (task, condition) = self.source(leg)?;
        with_worksheet(task, condition.unwrap_or_default(), workbook)
    }
}

fn period_of(leg: Leg) -> Result<Period> {
    leg.period.context("a task came before the assignment")
}

fn key(step: usize, period: Period) -> (usize, TaskId, Option<String>) {
    let condition = period.condition.filter(|_| !period.task.conditions.is_empty());
    (step, period.task.id, condition.map(fold))
}
