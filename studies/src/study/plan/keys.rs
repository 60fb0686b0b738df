//! The keys of the plan, as they are written.

use serde::Deserialize;
use sheetlab_analysis::{Measure, Method};
use toml::{Spanned, Value};

use crate::study::file::Text;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hypothesis {
    pub name: Text,
    pub outcome: Text,
    pub label: Option<String>,
    pub paired_with: Option<Text>,
    pub compare: Option<Spanned<Vec<Text>>>,
    pub by: Option<Text>,
    pub against: Option<Spanned<f64>>,
    pub test: Option<Spanned<Method>>,
    #[serde(default)]
    pub covariates: Vec<Text>,
    pub direction: Option<Spanned<Direction>>,
    pub alpha: Option<Spanned<f64>>,
    #[serde(default)]
    pub exploratory: bool,
    #[serde(default)]
    pub exclude: Vec<Exclusion>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Direction {
    TwoSided,
    Less,
    Greater,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exclusion {
    pub reason: Text,
    pub participants: Option<Vec<Text>>,
    pub column: Option<Text>,
    pub is: Option<Spanned<Value>>,
    pub is_not: Option<Spanned<Value>>,
    pub below: Option<f64>,
    pub above: Option<f64>,
    #[serde(default)]
    pub empty: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Confidence {
    pub column: Text,
    pub confident: Vec<Spanned<Value>>,
    pub unconfident: Vec<Spanned<Value>>,
    pub compare: Option<Spanned<Vec<Text>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Published {
    pub citation: Text,
    pub note: Option<String>,
    pub hypothesis: Option<Text>,
    pub confidence: Option<Vec<ConfidenceCounts>>,
    pub counts: Option<Vec<Counts>>,
    pub effect: Option<Spanned<Effect>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConfidenceCounts {
    pub stratum: Option<String>,
    pub condition: Text,
    pub confident_correct: u32,
    pub unconfident_wrong: u32,
    pub confident_wrong: u32,
    pub unconfident_correct: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counts {
    pub stratum: Option<String>,
    pub condition: Text,
    pub count: u32,
    pub of: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    pub measure: Measure,
    pub estimate: f64,
    pub interval: Option<[f64; 2]>,
    pub n: Vec<u32>,
}
