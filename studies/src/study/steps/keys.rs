//! The keys of `[hosting]` and `[[step]]`, as they are written.

use std::num::NonZeroU32;

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::questions::Question;
use crate::study::file::Text;

const ABANDONED_MINUTES: u32 = 60;

#[derive(Default, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hosting {
    /// What participants see. The study's own title may give away what is studied.
    pub title: Option<String>,
    /// Whom participants can ask. It stands on every page.
    pub contact: Option<String>,
    abandoned_minutes: Option<NonZeroU32>,
    #[serde(default)]
    pub decimal_comma: bool,
}

impl Hosting {
    /// Someone who has not finished, and was not seen for this long, gives up their place in the balance.
    pub fn abandoned_minutes(&self) -> f64 {
        self.abandoned_minutes.map_or(ABANDONED_MINUTES, NonZeroU32::get).into()
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KindName {
    Consent,
    Page,
    Questions,
    Assignment,
    Training,
    Task,
    End,
}

impl KindName {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Consent => "consent",
            Self::Page => "page",
            Self::Questions => "questions",
            Self::Assignment => "assignment",
            Self::Training => "training",
            Self::Task => "task",
            Self::End => "end",
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepTable {
    pub kind: Spanned<KindName>,
    pub name: Option<Text>,
    pub text: Option<Text>,
    pub file: Option<Text>,
    #[serde(default)]
    pub conditions: Vec<Text>,
    #[serde(default)]
    pub tasks: Vec<Text>,
    #[serde(default)]
    pub each_task: bool,
    pub minutes: Option<Text>,
    #[serde(default)]
    pub question: Vec<Question>,
    pub study: Option<Text>,
    pub as_condition: Option<Text>,
    #[serde(default)]
    pub upload: bool,
    pub code: Option<Text>,
    pub return_url: Option<Text>,
    #[serde(default)]
    pub elsewhere: IndexMap<Text, Text>,
}

impl StepTable {
    /// The keys that are given although a step of this kind has no use for them.
    pub fn idle_keys(&self) -> Vec<&'static str> {
        use KindName::{Assignment, Consent, End, Page, Questions, Task, Training};
        let shown = &[Consent, Page, Questions, Training, Task][..];
        let keys = [
            ("conditions", !self.conditions.is_empty(), &[Consent, Page, Questions, Training, Task, End][..]),
            ("tasks", !self.tasks.is_empty(), shown),
            ("each_task", self.each_task, shown),
            ("minutes", self.minutes.is_some(), shown),
            ("question", !self.question.is_empty(), &[Questions]),
            ("study", self.study.is_some(), &[Training]),
            ("as_condition", self.as_condition.is_some(), &[Training]),
            ("upload", self.upload, &[Training, Task]),
            ("code", self.code.is_some(), &[Assignment, End]),
            ("return_url", self.return_url.is_some(), &[Assignment, End]),
            ("elsewhere", !self.elsewhere.is_empty(), &[Assignment]),
        ];
        let idle =
            keys.into_iter().filter(|(_, is_given, kinds)| *is_given && !kinds.contains(self.kind.get_ref()));
        idle.map(|(key, ..)| key).collect()
    }
}
