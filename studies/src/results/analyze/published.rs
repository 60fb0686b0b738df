//! Other studies' counts, put through this study's tests, and their effects pooled with its own.

use anyhow::Result;
use sheetlab_analysis::{
    Comparison, ConfidenceScale, Design, Estimate, Family, Hypothesis, Measure, compare,
};
use sheetlab_reports::{BothWays, Published, PublishedResult, Report};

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

/// Gives each hypothesis a family for every measure in which a result was published.
pub fn pool(report: &mut Report) {
    for tested in &mut report.hypotheses {
        let Ok(own) = &tested.result else { continue };
        let others = report.published.iter().filter_map(|other| {
            let (measure, estimate) = effect_on(&other.result, &tested.name, &own.accepted.pooled)?;
            Some((measure, (other.citation.clone(), estimate)))
        });
        let others = Vec::from_iter(others);
        for (at, (measure, _)) in others.iter().enumerate() {
            if others[..at].iter().any(|(earlier, _)| earlier == measure) {
                continue;
            }
            let family = |own| {
                let alike = others.iter().filter(|other| other.0 == *measure).map(|other| other.1.clone());
                let own = ("This study".to_owned(), Estimate::of_result(own, *measure));
                Family::new(*measure, [own].into_iter().chain(alike).collect())
            };
            tested
                .families
                .push(BothWays { accepted: family(&own.accepted), strict: own.strict.as_ref().map(family) });
        }
    }
}

/// What a published result says of the hypothesis of this name, whose result is `own`.
fn effect_on(result: &PublishedResult, name: &str, own: &Comparison) -> Option<(Measure, Option<Estimate>)> {
    match result {
        PublishedResult::Effect { hypothesis, effect, .. } if hypothesis == name => {
            Some((effect.measure, Some(Estimate::of_effect(effect))))
        }
        PublishedResult::Counts { hypothesis, result } if hypothesis == name => {
            let measure = match (own.groups.len(), &own.repeated) {
                (0 | 1, _) => Measure::Share,
                (_, None) => Measure::OddsRatio,
                // An odds ratio within participants is larger than the same effect's between groups.
                (_, Some(_)) => Measure::RiskDifference,
            };
            Some((measure, Estimate::of_result(result, measure)))
        }
        _ => None,
    }
}
