//! The cards in the page's list: one for each failing scenario, and one for each other finding.

use std::{cmp::Reverse, collections::HashMap, ops::RangeInclusive};

use serde::Serialize;
use sheetlab_inspect::{FailedCheck, FailedScenario, Guide, Setting};
use sheetlab_model::{Address, Finding, RuleId, Severity, Value};

use super::{
    listing::Listing,
    tracking::{FindingId, Mark, Tracker},
};
use crate::terminal::counted;

/// A finding with what the participant made of it.
pub struct Entry<'a> {
    pub id: FindingId,
    pub finding: &'a Finding,
    pub mark: Option<Mark>,
    pub is_chosen: bool,
    check: Option<&'a FailedCheck>,
}

pub struct Card<'a> {
    /// At least one, in reading order.
    pub entries: Vec<Entry<'a>>,
    /// With its inputs as they are shown.
    scenario: Option<(&'a FailedScenario, &'a Vec<String>)>,
}

/// For each finding that a failed check gave: the scenario's place among the `failed` ones, and the check.
pub fn checks_behind<'a>(
    findings: &[Finding],
    failed: &'a [FailedScenario],
) -> Vec<Option<(usize, &'a FailedCheck)>> {
    // A participant's own scenario may have the name of a given one. Its findings come later, as it does.
    let mut checks: HashMap<(&str, &Address), Vec<_>> = HashMap::new();
    for (place, scenario) in failed.iter().enumerate().rev() {
        for check in &scenario.checks {
            checks.entry((&scenario.name, &check.cell)).or_default().push((place, check));
        }
    }
    let behind = findings.iter().map(|finding| {
        let is_failure = finding.rule == RuleId::Scenario;
        checks.get_mut(&(finding.subject.as_str(), &finding.cell)).filter(|_| is_failure)?.pop()
    });
    behind.collect()
}

/// The findings on the card of this one, which are marked together. There are none if it is gone.
pub fn sharing_a_card(listing: &Listing, id: FindingId) -> Vec<FindingId> {
    let cards = all(listing, &Tracker::default(), Some(id.0));
    let card = cards.iter().find(|card| card.chosen().is_some());
    card.iter().flat_map(|card| &card.entries).map(|entry| entry.id).collect()
}

/// The cards in the order of the list.
pub fn all<'a>(listing: &'a Listing, tracker: &Tracker, chosen: Option<u32>) -> Vec<Card<'a>> {
    let Listing { findings, traces, failed, shown_inputs } = listing;
    let scenarios = failed.iter().zip(shown_inputs);
    let mut cards =
        Vec::from_iter(scenarios.map(|scenario| Card { entries: Vec::new(), scenario: Some(scenario) }));
    for ((finding, trace), behind) in findings.iter().zip(traces).zip(checks_behind(findings, failed)) {
        let (id, check) = (trace.id, behind.map(|(_, check)| check));
        let entry = Entry { id, finding, mark: tracker.mark(id), is_chosen: chosen == Some(id.0), check };
        match behind {
            Some((place, _)) => cards[place].entries.push(entry),
            None => cards.push(Card { entries: vec![entry], scenario: None }),
        }
    }
    cards.retain(|card| !card.entries.is_empty());
    cards.sort_by_cached_key(|card| card.lead().rank());
    cards
}

impl Entry<'_> {
    /// Its section of the list, and then its severity. The most pressing is the least.
    pub fn rank(&self) -> (usize, Reverse<Severity>) {
        let section = match self.mark {
            None => 0,
            Some(Mark::Later) => 1,
            Some(Mark::False) => 2,
        };
        (section, Reverse(self.finding.severity))
    }

    fn severity(&self) -> &'static str {
        match self.finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }

    pub fn tone(&self) -> &'static str {
        if self.mark.is_some() { "muted" } else { self.severity() }
    }

    /// Its message, without a scenario's inputs.
    pub fn summary(&self) -> String {
        self.check.map_or_else(|| self.finding.message.clone(), |check| check.sentence(&self.finding.subject))
    }
}

/// A card as the template draws it.
#[derive(Serialize)]
pub struct Item<'a> {
    id: FindingId,
    section: usize,
    severity: &'static str,
    tone: &'static str,
    cell: String,
    message: String,
    guide: Guide,
    is_chosen: bool,
    /// Only the chosen card has these rows.
    inputs: Vec<InputRow<'a>>,
    checks: Vec<CheckRow<'a>>,
}

#[derive(Serialize)]
struct InputRow<'a> {
    label: Option<&'a str>,
    cell: &'a Address,
    value: &'a str,
    is_changed: bool,
}

#[derive(Serialize)]
struct CheckRow<'a> {
    id: FindingId,
    label: Option<&'a str>,
    cell: &'a Address,
    expected: String,
    actual: String,
    tone: &'static str,
    is_chosen: bool,
}

impl<'a> Card<'a> {
    /// The most pressing finding, so that one new failure opens a scenario's card again.
    fn lead(&self) -> &Entry<'a> {
        self.entries.iter().min_by_key(|entry| entry.rank()).unwrap_or(&self.entries[0])
    }

    pub fn section(&self) -> usize {
        self.lead().rank().0
    }

    pub fn chosen(&self) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| entry.is_chosen)
    }

    pub fn is_open_on(&self, sheet: &str) -> bool {
        self.entries.iter().any(|entry| entry.mark.is_none() && entry.finding.cell.sheet == sheet)
    }

    /// The failing scenario that it stands for.
    pub fn scenario(&self) -> Option<&'a FailedScenario> {
        self.scenario.map(|(scenario, _)| scenario)
    }

    pub fn item(&self) -> Item<'a> {
        let (lead, is_chosen) = (self.lead(), self.chosen().is_some());
        let message = match self.entries.len() {
            1 => lead.summary(),
            count => {
                format!("The scenario \"{}\" fails in {}.", lead.finding.subject, counted(count, "cell"))
            }
        };
        let settings = self.scenario.filter(|_| is_chosen).into_iter();
        let settings = settings.flat_map(|(scenario, shown)| scenario.inputs.iter().zip(shown));
        Item {
            id: lead.id,
            section: self.section(),
            severity: lead.severity(),
            tone: lead.tone(),
            cell: lead.finding.cell.to_string(),
            message,
            guide: Guide::of(lead.finding.rule),
            is_chosen,
            inputs: settings.map(|(setting, shown)| InputRow::new(setting, shown)).collect(),
            checks: self.entries.iter().filter(|_| is_chosen).filter_map(CheckRow::new).collect(),
        }
    }
}

impl<'a> InputRow<'a> {
    fn new(Setting { cell, label, is_changed, .. }: &'a Setting, value: &'a str) -> Self {
        Self { label: label.as_deref(), cell, value, is_changed: *is_changed }
    }
}

impl<'a> CheckRow<'a> {
    fn new(entry: &Entry<'a>) -> Option<Self> {
        let check = entry.check?;
        let [expected, actual] = shortened([check.expected.to_string(), check.shown_actual()]);
        Some(Self {
            id: entry.id,
            label: check.label.as_deref(),
            cell: &check.cell,
            expected,
            actual,
            tone: entry.tone(),
            is_chosen: entry.is_chosen,
        })
    }
}

/// Rounds two numbers as far as they still differ, and neither becomes zero. The list is too narrow for 15 digits.
fn shortened(pair: [String; 2]) -> [String; 2] {
    const DECIMALS: RangeInclusive<usize> = 2..=12;
    // Shares and rates get two decimals more than amounts do.
    const SMALL: f64 = 10.0;
    let rounded = |decimals: usize| {
        pair.clone().map(|text| {
            let number = text.parse::<f64>().ok().and_then(|long| {
                let decimals = if long.abs() < SMALL { decimals + 2 } else { decimals };
                format!("{long:.decimals$}").parse().ok()
            });
            number.filter(|&short: &f64| short != 0.0).map_or(text, |short| Value::from(short).to_string())
        })
    };
    DECIMALS.map(rounded).find(|[expected, actual]| expected != actual).unwrap_or(pair)
}

#[test]
fn shortened_results_still_differ() {
    let short = |pair: [&str; 2]| shortened(pair.map(str::to_owned));
    assert_eq!(short(["0.904545454545454", "\"none\""]), ["0.9045", "\"none\""]);
    assert_eq!(short(["0.1234567", "0.1234581"]), ["0.123457", "0.123458"]);
    assert_eq!(short(["10873.7975", "10500.7326"]), ["10873.8", "10500.73"]);
    assert_eq!(short(["0.00001", "0"]), ["0.00001", "0"]);
}
