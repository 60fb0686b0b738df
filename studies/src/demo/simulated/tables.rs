//! The tables that an experimenter collects: participants, pre-test, questionnaire, observations and diaries.

use anyhow::Result;
use indexmap::IndexMap;
use sheetlab_analysis::{Table, to_csv};

use super::{Dice, pretest::Pretest};

const CARDS: [(&str, u32); 8] = [
    ("Clear", 6),
    ("Confusing", 2),
    ("Distracting", 1),
    ("Fast", 4),
    ("Fussy", 3),
    ("Helpful", 7),
    ("Reassuring", 3),
    ("Slow", 1),
];

/// A row as its columns and their cells.
type Row<'a> = Vec<(&'a str, String)>;

/// A simulated participant, with the answers that are fixed beforehand.
pub struct Person {
    pub id: String,
    group: String,
    experiment: String,
    confidence: String,
    difficulty: String,
    minutes: f64,
}

impl Person {
    /// Those of E2 and E3, whose answers were simulated together with their workbooks.
    pub fn maintainers(participants: &[u8]) -> Result<Vec<Self>> {
        let table = Table::from_bytes("participants.csv", participants)?;
        let person = |row: usize| {
            let text = |column| table.texts(column).map(|cells| cells[row].unwrap_or_default().to_owned());
            Ok(Self {
                id: text("participant")?,
                group: text("group")?,
                experiment: text("experiment")?,
                confidence: text("confidence")?,
                difficulty: text("difficulty")?,
                minutes: table.numbers("minutes")?[row].unwrap_or_default(),
            })
        };
        (0..table.height()).map(person).collect()
    }

    /// Those of E1.
    pub fn writers(count: usize, dice: &mut Dice) -> Vec<Self> {
        let person = |number| Self {
            id: format!("W{number:02}"),
            group: "writers".into(),
            experiment: "E1".into(),
            confidence: String::new(),
            difficulty: dice.around(2, 6).to_string(),
            minutes: dice.around(20, 50).into(),
        };
        (1..=count).map(person).collect()
    }

    fn questionnaire(&self, dice: &mut Dice) -> Row<'static> {
        let age = if self.experiment == "E3" { dice.around(19, 27) } else { dice.around(22, 55) };
        let mut cards = [(); 3].map(|()| dice.pick(&CARDS)).to_vec();
        cards.sort_unstable();
        cards.dedup();
        let liking = [("2", 1), ("3", 5), ("4", 4)];
        vec![
            ("liked_study", dice.pick(&liking).into()),
            ("liked_tool", dice.pick(&liking).into()),
            ("look", dice.around(2, 5).to_string()),
            ("upkeep", dice.around(1, 5).to_string()),
            ("difficulty", self.difficulty.clone()),
            ("confidence", self.confidence.clone()),
            ("cards", cards.join("; ")),
            ("age", age.to_string()),
            ("gender", dice.pick(&[("female", 9), ("male", 10), ("another", 1)]).into()),
            ("work_years", age.saturating_sub(dice.around(19, 27)).to_string()),
        ]
    }

    fn observations(&self, dice: &mut Dice) -> Row<'static> {
        let success = [("solved", 8), ("partly", 2), ("unsolved", 1)];
        let minutes = |dice: &mut Dice, low, high| (f64::from(dice.around(low, high)) / 10.0).to_string();
        let if_trained = |cell| if self.group == "unprotected" { String::new() } else { cell };
        vec![
            ("playground1_minutes", minutes(dice, 30, 170)),
            ("playground1_solved", dice.pick(&success).into()),
            ("playground2_minutes", if_trained(minutes(dice, 50, 230))),
            ("playground2_solved", if_trained(dice.pick(&success).into())),
            ("excluded", "no".into()),
        ]
    }

    fn diary(&self, dice: &mut Dice) -> [Row<'static>; 3] {
        let [reading, checking] =
            [(); 2].map(|()| (self.minutes * f64::from(dice.around(5, 35)) / 100.0).round());
        [("reading", reading), ("editing", self.minutes - reading - checking), ("checking", checking)].map(
            |(activity, minutes)| vec![("activity", activity.into()), ("minutes", format!("{minutes:.1}"))],
        )
    }
}

/// The CSV files by name, for the text of a study file. Each row says that it is simulated.
pub fn tables(study: &str, people: &[Person], dice: &mut Dice) -> Result<Vec<(String, Vec<u8>)>> {
    let pretest = Pretest::of(study)?;
    let mut files: IndexMap<&str, Vec<Vec<String>>> = IndexMap::new();
    for person in people {
        let scores = match person.experiment.as_str() {
            "E1" => 61..=80,
            "E2" => 81..=u32::MAX,
            _ => 0..=u32::MAX,
        };
        let rows = [
            (
                "participants",
                vec![("group", person.group.clone()), ("experiment", person.experiment.clone())],
            ),
            ("pre-test", pretest.answers(scores, dice)),
            ("questionnaire", person.questionnaire(dice)),
            ("observations", person.observations(dice)),
        ];
        for (file, row) in rows.into_iter().chain(person.diary(dice).map(|row| ("diary", row))) {
            let mut row = [vec![("participant", person.id.clone())], row].concat();
            let origin = format!("{file}_origin");
            row.push((&origin, "simulated".into()));
            let (header, cells) = row.into_iter().map(|(column, cell)| (column.to_owned(), cell)).unzip();
            files.entry(file).or_insert(vec![header]).push(cells);
        }
    }
    Ok(files.into_iter().map(|(file, rows)| (format!("{file}.csv"), to_csv(rows))).collect())
}
