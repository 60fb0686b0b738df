//! The kinds of study that `init` starts.

macro_rules! text {
    ($file:literal) => {
        include_str!(concat!("../../../templates/init/", $file))
    };
}

/// Sheets to hand out, which say nothing of a particular workbook.
const MATERIALS: [(&str, &str); 3] = [
    ("materials/welcome.md", text!("welcome.md")),
    ("materials/pre-test.md", text!("pre-test.md")),
    ("materials/tasks.md", text!("task-sheet.md")),
];

/// Enough for each order of two conditions and two tasks three times.
const CODES: usize = 12;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Template {
    /// Plain grading for a course
    Course,
    /// The Guardian maintenance experiment (E2 and E3)
    Maintenance,
    /// The Guardian scenario-writing experiment (E1)
    ScenarioWriting,
    /// Participants report faulty cells
    FaultFinding,
    /// Everyone does two tasks, one under each condition
    Crossover,
}

impl Template {
    /// What follows a task's cells and hidden scenarios.
    pub(super) fn task_tables(self) -> Option<&'static str> {
        matches!(self, Self::Maintenance | Self::Crossover).then_some(text!("experiment-task.toml"))
    }

    /// What ends the study file.
    pub(super) fn study_tables(self) -> &'static str {
        match self {
            Self::Course => text!("course.toml"),
            Self::Maintenance => text!("maintenance.toml"),
            Self::ScenarioWriting => text!("scenario-writing.toml"),
            Self::FaultFinding => text!("fault-finding.toml"),
            Self::Crossover => text!("crossover.toml"),
        }
    }

    /// Whether the study gets sheets to hand out.
    pub fn has_materials(self) -> bool {
        !matches!(self, Self::Course | Self::FaultFinding)
    }

    /// Further files, by their path in the study's folder.
    pub(super) fn files(self) -> Vec<(&'static str, String)> {
        let materials = MATERIALS.into_iter().filter(|_| self.has_materials());
        let mut files = Vec::from_iter(materials.map(|(name, text)| (name, text.to_owned())));
        if self == Self::Crossover {
            let codes = Vec::from_iter((1..=CODES).map(|nth| format!("P{nth:02}")));
            files.push(("participants.csv", format!("id\n{}\n", codes.join("\n"))));
        }
        files
    }
}
