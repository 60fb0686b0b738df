//! What became of the scenarios that participants wrote.

use serde::Serialize;
use sheetlab_model::{Authorship, ParticipantId};

use crate::{
    findings::Finding,
    words::{counted, nonzero, share},
};

/// The results of a study in which participants write scenarios. Excluded participants are not in it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct ScenarioWriting {
    /// The counts of all participants.
    pub everyone: Writers,
    /// The counts of each condition in which scenarios were read.
    pub conditions: Vec<Writers>,
    /// The ids of the seeded faults.
    pub faults: Vec<String>,
    /// What each participant wrote.
    pub authors: Vec<(ParticipantId, Authorship)>,
}

/// The counts of one group. Each pair is how many have a property, and for how many that is decided.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Writers {
    /// The group's condition, if it is limited to one.
    pub condition: Option<String>,
    /// Participants whose scenarios could be read, even if they wrote none.
    pub read: usize,
    /// Participants with a correct scenario.
    pub with_correct: [usize; 2],
    /// Participants with a correct scenario that reveals a seeded fault.
    pub with_effective: [usize; 2],
    /// Participants who marked every relevant input, and those who marked no other cell as one.
    pub input_marking: [[usize; 2]; 2],
    /// The same for outputs.
    pub output_marking: [[usize; 2]; 2],
    /// The scenarios that they wrote.
    pub scenarios: usize,
    /// Scenarios that meet all four criteria.
    pub correct: [usize; 2],
    /// Scenarios that meet each criterion.
    pub criteria: [[usize; 2]; 4],
    /// For each of [`ScenarioWriting::faults`], the correct scenarios that reveal it.
    pub revealing: Vec<[usize; 2]>,
}

impl ScenarioWriting {
    /// The counts, and the scenarios behind them.
    pub fn new(
        everyone: Writers,
        conditions: Vec<Writers>,
        faults: Vec<String>,
        authors: Vec<(ParticipantId, Authorship)>,
    ) -> Self {
        Self { everyone, conditions, faults, authors }
    }

    pub(crate) fn finding(&self) -> Finding {
        let all = &self.everyone;
        let part = |[count, of]: [usize; 2]| share(count, of);
        let lead = match all.with_correct {
            [_, 0] => "No participant's scenarios are judged.".to_owned(),
            pair => {
                format!("Of the participants who could be judged, {} wrote a correct scenario.", part(pair))
            }
        };
        let mut detail = Vec::new();
        if !self.faults.is_empty() && all.with_effective[1] > 0 {
            detail.push(format!("For {}, one of these reveals a seeded fault.", part(all.with_effective)));
        }
        let ([correct, decided], written) = (all.correct, counted(all.scenarios, "scenario"));
        let verdicts =
            nonzero([(correct, "correct"), (decided - correct, "wrong"), (all.scenarios - decided, "open")]);
        detail.extend((all.scenarios > 0).then(|| format!("They wrote {written}: {verdicts}.")));
        Finding::new("writing", lead, detail.join(" "))
    }
}
