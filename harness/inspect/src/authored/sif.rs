//! Reads the marks and scenarios that SIF's add-in of 2016 kept in custom XML parts.
//!
//! It follows the add-in's source code, and is tested on made-up files only. Unlike in SIF, a scenario runs on the
//! sheets that it names, and text or an error never passes a numeric check.

use sheetlab_model::Value;
use sheetlab_workbook::{Calculator, CellRef, CustomElement, ReadError, Workbook};

use super::{Authored, Draft, Expectation, Mark, Purpose, Unclear, pointer, typed::Notation};

/// One cell of a scenario, as it is stored.
#[derive(Default)]
struct Item<'a> {
    location: &'a str,
    content: &'a str,
    up: &'a str,
    down: &'a str,
}

/// Tells whether the workbook has SIF's parts.
pub(super) fn read(book: &Workbook, authored: &mut Authored) -> bool {
    read_parts(book, authored).unwrap_or_else(|error| {
        authored
            .unreadable
            .push(Unclear { cell: None, cause: format!("SIF's scenarios cannot be read: {error}") });
        true
    })
}

fn read_parts(book: &Workbook, authored: &mut Authored) -> Result<bool, ReadError> {
    let definitions = book.custom_xml("CellDefinitions", &["sifLocation"])?;
    let scenarios =
        book.custom_xml("Scenario", &["Location", "Content", "differenceUp", "differenceDown"])?;
    let with_payload = |part: Option<Vec<CustomElement>>, name: &str| {
        part.filter(|elements| elements.first().is_some_and(|first| first.name == name)).unwrap_or_default()
    };
    let (definitions, scenarios) =
        (with_payload(definitions, "cellDefinitions"), with_payload(scenarios, "SIF.Scenario"));
    let named = read_marks(book, &definitions, authored);
    let contents = scenarios.iter().filter(|element| element.name == "Content");
    let notation = Notation::of(contents.map(|element| element.text.as_str()));
    let mut calculator = Calculator::new(book);
    let starts = scenarios.chunk_by(|_, next| next.name != "Scenario");
    for (elements, number) in starts.filter(|elements| elements[0].name == "Scenario").zip(1..) {
        let title =
            elements[0].attributes.get("Title").map(|title| title.trim()).filter(|title| !title.is_empty());
        let name = title.map_or_else(|| format!("Scenario {number}"), str::to_owned);
        let mut draft = Draft { name, ..Draft::default() };
        for (purpose, item) in items(elements) {
            let entered = one_cell(book, item.location).and_then(|cell| {
                // The names of the marks follow moved cells, and a scenario's addresses do not.
                if named.iter().any(|mark| mark.purpose == purpose)
                    && !named.iter().any(|mark| mark.cell == cell)
                {
                    return Err("this cell is not marked, so cells may have moved since".into());
                }
                let mark = Mark { cell, purpose, is_typed: item.location.contains('!') };
                draft.marks.push(mark);
                let current = calculator.value(cell).unwrap_or_default();
                item.expectation(notation, &current)?.map_or(Ok(()), |written| draft.add(mark, written))
            });
            if let Err(cause) = entered {
                draft.unclear.push(Unclear { cell: None, cause: format!("{}: {cause}", item.location) });
            }
        }
        authored.marks.extend(&draft.marks);
        if !definitions.is_empty() && named.is_empty() {
            authored.unclear_marks.extend(draft.unclear.iter().cloned());
        }
        authored.add(draft);
    }
    Ok(!definitions.is_empty() || !scenarios.is_empty())
}

/// Adds the marks, and returns them if each has a name. The add-in saved some without; the scenarios tell those.
fn read_marks(book: &Workbook, elements: &[CustomElement], authored: &mut Authored) -> Vec<Mark> {
    let (mut list, mut marks, mut is_complete) = (None, Vec::new(), true);
    for element in elements {
        match (element.name.as_str(), list) {
            ("inputCells", _) => list = Some(Purpose::Input),
            ("intermediateCells", _) => list = Some(Purpose::Intermediate),
            ("resultCells", _) => list = Some(Purpose::Output),
            (other, _) if other.ends_with("Cells") => list = None,
            ("sifLocation", Some(_)) if element.text.trim().is_empty() => is_complete = false,
            ("sifLocation", Some(purpose)) => {
                match pointer::named(book, element.text.trim()).and_then(|region| region.single_cell()) {
                    Some(cell) => marks.push(Mark { cell, purpose, is_typed: false }),
                    None => authored.unclear_marks.push(Unclear {
                        cell: None,
                        cause: format!("the cell that was marked as {} is gone", element.text.trim()),
                    }),
                }
            }
            _ => {}
        }
    }
    authored.marks.extend(&marks);
    if is_complete { marks } else { Vec::new() }
}

fn items(elements: &[CustomElement]) -> Vec<(Purpose, Item<'_>)> {
    let mut items: Vec<(Purpose, Item)> = Vec::new();
    for CustomElement { name, text, .. } in elements {
        match (name.to_lowercase().as_str(), items.last_mut()) {
            ("inputcelldata", _) => items.push((Purpose::Input, Item::default())),
            ("intermediatecelldata", _) => items.push((Purpose::Intermediate, Item::default())),
            ("resultcelldata", _) => items.push((Purpose::Output, Item::default())),
            ("location", Some((_, item))) => item.location = text.trim(),
            ("content", Some((_, item))) => item.content = text,
            ("differenceup", Some((_, item))) => item.up = text.trim(),
            ("differencedown", Some((_, item))) => item.down = text.trim(),
            _ => {}
        }
    }
    items
}

fn one_cell(book: &Workbook, location: &str) -> Result<CellRef, String> {
    match pointer::typed(book, location).as_deref() {
        Ok([cell]) => Ok(*cell),
        _ => Err("the workbook has no such cell".into()),
    }
}

impl Item<'_> {
    fn expectation(&self, notation: Notation, current: &Value) -> Result<Option<Expectation>, String> {
        let difference = |text: &str| match text.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(number.abs()),
            _ if text.is_empty() => Ok(0.0),
            _ => Err(format!("the tolerance \"{text}\" is no number")),
        };
        let (down, up) = (difference(self.down)?, difference(self.up)?);
        Ok(notation.read(&self.content.into(), current)?.map(|written| match written {
            Expectation::Value(Value::Number(number)) if down + up > 0.0 => {
                Expectation::Between(number - down, number + up)
            }
            other => other,
        }))
    }
}
