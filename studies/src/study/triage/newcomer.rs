//! Triage of a hosted study, where people arrive one by one.

use anyhow::Result;
use indexmap::IndexSet;
use sheetlab_analysis::{Design, Table};

use super::{CONDITION, SCORE, Stored, TRACK, Triage, fold};
use crate::{
    files::database::Person,
    study::{Participants, Study, columns::PARTICIPANT, hosted::answer},
};

impl Triage {
    /// The triage of just these people, and their table. Those without an entry in `stored` are newcomers.
    pub fn of_hosted(study: &Study, stored: Stored, people: &[&Person]) -> Result<(Self, Table)> {
        let Self { pretest, assignment, .. } = &study.triage;
        let mut design = Design::default();
        let listed = study.participants.as_ref().zip(study.triage.table.as_ref());
        let condition =
            listed.and_then(|(listed, _)| listed.design.condition.as_deref()).unwrap_or(CONDITION);
        design.condition = Some(condition.to_owned());
        let needed = pretest.question.iter().map(|question| &question.column).chain(&assignment.balance);
        let mut columns = IndexSet::from([PARTICIPANT.to_owned(), Table::fold(condition)]);
        columns.extend(
            needed
                .map(|column| Table::fold(column.get_ref()))
                .filter(|column| ![SCORE, TRACK].contains(&column.as_str())),
        );

        // Someone with a personal link may have answered before, in the participants' file.
        let rows_listed = study.triage.people.iter().map(|person| fold(person.entry.id.as_str())).zip(0..);
        let rows_listed: std::collections::HashMap<_, usize> = rows_listed.collect();
        let mut rows = Vec::from_iter(people.iter().map(|person| vec![person.id.to_string()]));
        for column in columns.iter().skip(1) {
            let earlier = listed.and_then(|(_, table)| table.texts(column).ok());
            for (row, person) in rows.iter_mut().zip(people) {
                let earlier = || earlier.as_ref()?[*rows_listed.get(&fold(person.id.as_str()))?];
                row.push(answer(person, "", column).or_else(earlier).unwrap_or_default().to_owned());
            }
        }
        let table =
            Table::from_rows(&study.hosted.name, &Vec::from_iter(columns.iter().map(String::as_str)), rows)?;
        let ids = people.iter().map(|person| person.id.clone()).collect();
        let mut people = Participants::of_people(&study.hosted.name, table, ids, design);

        let mut triage = Self::new(pretest.clone(), assignment.clone(), stored);
        let scores = triage.scores(&people, &mut study.file.problems());
        triage.place(&people, &scores);
        triage.apply(&mut people, &scores)?;
        let table = triage.table.take().unwrap_or(people.table);
        Ok((triage, table))
    }
}
