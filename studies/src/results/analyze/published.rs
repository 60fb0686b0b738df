//! Other studies' counts, put through this study's tests.

use anyhow::Result;
use sheetlab_analysis::{ConfidenceScale, Design, Hypothesis, compare};
use sheetlab_reports::{Published, PublishedResult};

use super::inference;
use crate::study::{self, PublishedData, Study};

pub fn recompute(published: &study::Published, study: &Study, declared: &[&str]) -> Result<Published> {
    let design = Design::new(Some("condition"), Some("stratum"));
    let result = match &published.data {
        PublishedData::Confidence(table) => {
            let mut scale = ConfidenceScale::new("confident", vec!["1".into()], vec!["0".into()]);
            let own: Vec<_> = table.levels("condition")?.into_iter().filter_map(|level| level.name).collect();
            let compared = study.confidence.as_ref().and_then(|scale| scale.compare.clone());
            scale.compare = compared.or(own.try_into().ok());
            let (counts, calibration) = inference::assess(table, &design, &scale, "correct", declared)?;
            PublishedResult::Confidence { counts, tests: calibration.tests }
        }
        PublishedData::Counts { hypothesis, table } => {
            let (name, own) = &study.hypotheses[*hypothesis];
            let mut same = Hypothesis::about("outcome", own.compare.clone());
            (same.against, same.direction, same.alpha) = (own.against, own.direction, own.alpha);
            PublishedResult::Counts {
                hypothesis: name.clone(),
                result: Box::new(compare(table, &design, &same)?),
            }
        }
        PublishedData::Effect { hypothesis, effect, n } => PublishedResult::Effect {
            hypothesis: study.hypotheses[*hypothesis].0.clone(),
            effect: effect.clone(),
            n: n.clone(),
        },
    };
    Ok(Published::new(published.citation.clone(), published.note.clone(), result))
}
