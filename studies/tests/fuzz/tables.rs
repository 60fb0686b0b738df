//! Tables as people type them and as survey tools export them.

use rand::{RngExt, seq::IndexedRandom};
use sheetlab_analysis::Table;

use crate::{Rng, fuzz, mutate::mutated};

const TABLES: [&str; 5] = [
    "id,score,share\nP1,1.5,5%\nP2,\"1,234.5\",NA\nP3,-2,1e3\n",
    "sep=;\r\nid;score;note\r\n007;1,5 €;\"a\nb\"\r\n008;1.234,5;\r\n",
    "Results of May\n\nid\tscore\tscore\nP1\t3 - agree\t(4)\nP2\t1 000\t1/2\n",
    "StartDate,Finished,Q1\nStart Date,Finished,How sure?\n\"{\"\"ImportId\"\":\"\"startDate\"\"}\",\
     \"{\"\"ImportId\"\":\"\"finished\"\"}\",\"{\"\"ImportId\"\":\"\"QID1\"\"}\"\n2026-03-01 09:30:00,True,4\n",
    "Respondent ID,Collector ID,Rate these,\n,,Speed,Ease\n11,2,3,4\n",
];

#[test]
fn changed_tables() {
    let make = |rng: &mut Rng| {
        let table = TABLES.choose(rng).unwrap();
        (mutated(rng, table), rng.random_range(0..8))
    };
    fuzz(500, make, |(text, encoding)| {
        let bytes = match encoding {
            0 => [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
            1 => encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
            _ => text.clone().into_bytes(),
        };
        let Ok(table) = Table::from_bytes("table", &bytes) else { return false };
        for column in table.columns() {
            drop((table.numbers(column), table.levels(column), table.ids(column)));
            drop(table.beside(&table, 1, &[column]));
        }
        Table::from_bytes("again", &table.to_csv()).is_ok()
    });
}
