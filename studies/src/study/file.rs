//! The keys of `study.toml` and of a task's file, as they are written. A new key starts here.

use std::{
    fmt, fs,
    marker::PhantomData,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};

use indexmap::IndexMap;
use serde::{
    Deserialize, Deserializer,
    de::{self, IgnoredAny, IntoDeserializer, MapAccess, Visitor, value::MapAccessDeserializer},
};
use sheetlab_model::ScenarioKind;
use toml::Spanned;

use super::{
    Problems, backslashes::with_slashes, did_you_mean, participants::keys as tables, plan::keys,
    problems::Source,
};
use crate::files::hash::FileHash;

/// The keys that only say how the study is taken in a browser.
pub const HOSTING_KEYS: [&str; 2] = ["hosting", "step"];

/// The version of the format that this program reads.
const FORMAT: u32 = 1;

/// The keys of a task. They stand in the study file if it has no `[[task]]`, and else in each task's own file.
pub const TASK_KEYS: [&str; 14] = [
    "tolerance",
    "cap_minutes",
    "workbooks",
    "inputs",
    "outputs",
    "fault",
    "drawn_faults",
    "fault_finding",
    "scenario",
    "hidden",
    "points",
    "validation",
    "scenario_writing",
    "random",
];

/// The keys that both kinds of file may have.
const SHARED_KEYS: [&str; 3] = ["format", "title", "submissions"];

pub type Text = Spanned<String>;
pub type Values = IndexMap<Text, Spanned<toml::Value>>;
pub type Cells = IndexMap<Text, ShortOr<String, CellTable>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StudyFile {
    #[serde(rename = "format")]
    _format: Option<u32>,
    pub title: Option<String>,
    #[serde(default)]
    pub seed: u64,
    #[serde(default)]
    pub simulated: bool,
    pub tolerance: Option<Tolerance>,
    pub cap_minutes: Option<std::num::NonZeroU32>,
    #[serde(default)]
    pub task: Vec<TaskTable>,
    pub workbooks: Option<Spanned<Workbooks>>,
    pub participants: Option<Participants>,
    pub submissions: Option<super::FileRules>,
    #[serde(default)]
    pub limits: super::Limits,
    #[serde(default)]
    pub inputs: Cells,
    #[serde(default)]
    pub outputs: Cells,
    #[serde(default)]
    pub fault: Vec<Fault>,
    pub drawn_faults: Option<DrawnFaults>,
    pub fault_finding: Option<Spanned<super::finding::FindingTable>>,
    #[serde(default)]
    pub condition: Vec<Condition>,
    #[serde(default)]
    pub scenario: Vec<Scenario>,
    #[serde(default)]
    pub hidden: Vec<Hidden>,
    pub points: Option<super::points::PointsTable>,
    #[serde(default)]
    pub validation: Vec<super::validations::ValidationTable>,
    #[serde(default)]
    pub figure: Vec<super::figures::FigureTable>,
    #[serde(default)]
    pub hypothesis: Vec<keys::Hypothesis>,
    #[serde(default)]
    pub exclude: Vec<keys::Exclusion>,
    #[serde(default)]
    pub published: Vec<keys::Published>,
    pub scenario_writing: Option<super::writing::WritingTable>,
    pub random: Option<super::random::RandomTable>,
    pub confidence: Option<keys::Confidence>,
    pub pretest: Option<super::triage::Pretest>,
    pub assignment: Option<super::triage::Assignment>,
    pub hosting: Option<super::steps::keys::Hosting>,
    #[serde(default)]
    pub step: Vec<super::steps::keys::StepTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaskTable {
    pub name: Text,
    pub file: Text,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workbooks {
    pub reference: Option<Text>,
    pub solution: Option<Text>,
    #[serde(default)]
    pub accepted: Vec<Text>,
    pub submissions: Option<Text>,
    #[serde(default)]
    pub keep_hidden: Vec<Text>,
    #[serde(default)]
    pub keep_notes: bool,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Participants {
    /// A hosted study needs none.
    pub file: Option<Text>,
    pub id: Option<Text>,
    pub condition: Option<Text>,
    pub stratum: Option<Text>,
    pub task: Option<Text>,
    pub period: Option<Text>,
    pub duplicates: Option<tables::Duplicates>,
    #[serde(default)]
    pub unfinished: tables::Unfinished,
    pub missing: tables::Missing,
    #[serde(default)]
    pub columns: tables::Columns,
    #[serde(default)]
    pub join: Vec<tables::Source>,
    #[serde(default)]
    pub diary: Vec<tables::Diary>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CellTable {
    pub cell: Text,
    #[serde(default)]
    pub labels: Vec<String>,
    #[serde(rename = "type")]
    pub kind: Option<sheetlab_fault_seeds::InputType>,
    pub minimum: Option<Spanned<toml::Value>>,
    pub typical: Option<Spanned<toml::Value>>,
    pub maximum: Option<Spanned<toml::Value>>,
    #[serde(default)]
    pub values: Vec<Spanned<toml::Value>>,
    pub tolerance: Option<Tolerance>,
    #[serde(default)]
    pub prescribed: bool,
}

pub type Tolerance = Spanned<ShortOr<f64, ToleranceTable>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ToleranceTable {
    #[serde(default)]
    pub absolute: f64,
    #[serde(default)]
    pub relative: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    pub id: Text,
    pub cell: Option<Text>,
    pub formula: Option<Text>,
    pub operator: Option<Text>,
    pub severity: Option<sheetlab_fault_seeds::FaultSeverity>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DrawnFaults {
    pub count: Spanned<u8>,
    #[serde(default)]
    pub operators: Vec<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub name: Text,
    pub rules: Option<Spanned<toml::Value>>,
    /// By rule, and then by option.
    #[serde(default)]
    pub options: IndexMap<String, IndexMap<String, Spanned<toml::Value>>>,
    #[serde(default)]
    pub scenarios: bool,
    #[serde(default)]
    pub validations: bool,
    pub diagnosis: Option<Spanned<bool>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub name: Text,
    #[serde(default)]
    pub inputs: Values,
    pub check: Option<Spanned<Vec<Text>>>,
    #[serde(default)]
    pub expected: Values,
    #[serde(default)]
    pub intermediates: Values,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hidden {
    pub name: Text,
    #[serde(default)]
    pub kind: ScenarioKind,
    #[serde(default)]
    pub inputs: Values,
    pub check: Option<Spanned<Vec<Text>>>,
}

/// A study file or a task's file on the disk.
#[derive(Clone)]
pub struct Document {
    source: Arc<Source>,
    /// The folder that its paths are relative to, and that its records are kept in.
    pub folder: PathBuf,
    /// Its name alone, and its hash.
    pub hash: FileHash,
    /// Its name without the extension, which the names of its records start with.
    pub stem: String,
}

impl Document {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = fs::read(path).with_context(|| format!("the study file {name} cannot be opened"))?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(!is_malformed, "{name} is not UTF-8 text; give the path of a study.toml, saved as UTF-8");
        // Git changes the ends of lines, which would change a text of several lines.
        let text = with_slashes(&with_straight_quotes(&text.replace("\r\n", "\n")));
        Ok(Self {
            source: Arc::new(Source { name, text }),
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
            hash: FileHash::new(&path.file_name().unwrap_or_default().to_string_lossy(), Some(&bytes)),
            stem: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(&self.hash.file)
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// An empty list for problems that point into this file.
    pub fn problems(&self) -> Problems {
        Problems::new(self.source.clone())
    }

    /// In a study with `[[task]]`, refuses the keys that belong in the other kind of file.
    pub fn refuse_misplaced_keys(&self, is_task: bool, problems: &mut Problems) {
        let keys: IndexMap<Text, IgnoredAny> = toml::from_str(self.text()).unwrap_or_default();
        for key in keys.keys().filter(|key| !SHARED_KEYS.contains(&key.get_ref().as_str())) {
            if TASK_KEYS.contains(&key.get_ref().as_str()) != is_task {
                let home = if is_task { "the study file" } else { "the file of each `[[task]]`" };
                problems.error(key.span(), format!("`{key}` belongs in {home}"), "move it there");
            }
        }
    }
}

impl StudyFile {
    /// Reads the keys and their types. Without a result, `problems` says why.
    pub fn parse(text: &str, problems: &mut Problems) -> Option<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<Spanned<u32>>,
        }
        // The version comes first, because a later format may have other keys.
        if let Ok(Version { format: Some(format) }) = toml::from_str(text)
            && *format.get_ref() != FORMAT
        {
            let message = format!("the study has format {format}, and this sheetlab reads format {FORMAT}");
            problems.error(format.span(), message, "install a newer sheetlab");
            return None;
        }
        toml::from_str(text).map_err(|error| explain(&error, problems)).ok()
    }
}

/// Word processors curl quotes. A file that is valid as it stands keeps them, since they are then part of its text.
pub fn with_straight_quotes(text: &str) -> String {
    let straight = text.replace(['“', '”', '„'], "\"").replace('\u{a0}', " ");
    let is_valid = |text: &str| text.parse::<toml::Table>().is_ok();
    if !is_valid(text) && is_valid(&straight) { straight } else { text.to_owned() }
}

/// Puts serde's and the parser's messages in a researcher's words.
fn explain(error: &toml::de::Error, problems: &mut Problems) {
    let (span, message) = (error.span().unwrap_or_default(), error.message());
    let mut quoted = message.split('`').skip(1).step_by(2);
    let first = quoted.next().unwrap_or_default();
    if message.starts_with("unknown field") {
        problems.error(span, format!("unknown key `{first}`"), did_you_mean(first, quoted));
    } else if message.starts_with("unknown variant") {
        problems.error(span, format!("unknown value `{first}`"), did_you_mean(first, quoted));
    } else if message.starts_with("missing field") {
        problems.error(span, format!("the key `{first}` is missing"), "add it to this table");
    } else if message.contains("escape") || message.contains("unicode") {
        problems.error(span, message, "put text with `\\` in single quotes");
    } else if message.contains("expected a sequence") {
        problems.error(
            span,
            "a list is needed here",
            "write values as `[a, b]`, and a repeated table as `[[name]]`",
        );
    } else if message.ends_with("expected f64") {
        problems.error(span, "a number is needed here", "write it with a decimal point and without quotes");
    } else if message.ends_with("expected u32") || message.ends_with("expected u64") {
        problems.error(span, "a whole number from 0 up is needed here", "write it without quotes");
    } else if message.contains("expected a nonzero") {
        problems.error(span, "a whole number from 1 up is needed here", "write it in digits, without quotes");
    } else if message.ends_with("expected a boolean") {
        problems.error(span, "`true` or `false` is needed here", "write it in lower case, without quotes");
    } else if message.ends_with("expected a string") {
        problems.error(
            span,
            "text is needed here",
            "put it in quotes, or check that the key is in the right table",
        );
    } else {
        problems.error(span, message, "");
    }
}

/// A single value, or a table that says more. Unlike an untagged enum, it keeps the table's errors and spans.
#[derive(Clone)]
pub enum ShortOr<S, T> {
    Short(S),
    Table(T),
}

impl<'de, S: Deserialize<'de>, T: Deserialize<'de>> Deserialize<'de> for ShortOr<S, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Either(PhantomData))
    }
}

struct Either<S, T>(PhantomData<(S, T)>);

impl<'de, S: Deserialize<'de>, T: Deserialize<'de>> Visitor<'de> for Either<S, T> {
    type Value = ShortOr<S, T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a single value or a table")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        S::deserialize(text.into_deserializer()).map(ShortOr::Short)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self::Value, E> {
        S::deserialize(number.into_deserializer()).map(ShortOr::Short)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self::Value, E> {
        S::deserialize(number.into_deserializer()).map(ShortOr::Short)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(table)).map(ShortOr::Table)
    }
}
