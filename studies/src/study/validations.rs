//! The `[[validation]]` tables.

use serde::Deserialize;
use sheetlab_inspect::{Criterion, Heading, Operand, Requirement, Validation};
use sheetlab_model::{AreaAddress, Position, Value};
use sheetlab_workbook::{CellRef, Region};
use toml::Spanned;

use super::{
    Problems, Span, StudyWorkbook, Workbooks, did_you_mean, file::Text, require_distinct, same_name,
    scenarios::cell_value,
};

type Written = Spanned<toml::Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ValidationTable {
    name: Text,
    headers: Text,
    until: Option<Text>,
    #[serde(rename = "if")]
    premise: Option<Spanned<RequirementTable>>,
    then: Spanned<RequirementTable>,
    #[serde(default)]
    exact: bool,
    message: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { column = \"Price\", above = 0 }")]
struct RequirementTable {
    column: Option<Text>,
    empty: Option<bool>,
    equals: Option<Written>,
    one_of: Option<Spanned<Vec<Written>>>,
    starts_with: Option<Text>,
    ends_with: Option<Text>,
    contains: Option<Text>,
    matches: Option<Text>,
    at_least: Option<Written>,
    at_most: Option<Written>,
    above: Option<Written>,
    below: Option<Written>,
    all: Option<Spanned<Vec<Spanned<RequirementTable>>>>,
    any: Option<Spanned<Vec<Spanned<RequirementTable>>>>,
    not: Option<Box<Spanned<RequirementTable>>>,
}

pub(super) fn read(
    tables: &[ValidationTable],
    workbooks: &Workbooks,
    problems: &mut Problems,
) -> Vec<Spanned<Validation>> {
    require_distinct(tables.iter().map(|table| &table.name), "validation rule", problems);
    let read = |table: &ValidationTable| {
        let Some(reference) = &workbooks.reference else {
            let help = "add `reference` to `[workbooks]`; its addresses are those of the rule";
            problems.error(table.name.span(), "a validation rule needs a reference workbook", help);
            return None;
        };
        let earlier = problems.len();
        let rule = read_rule(table, reference, problems).filter(|_| problems.len() == earlier)?;
        Some(Spanned::new(table.name.span(), rule))
    };
    tables.iter().filter_map(read).collect()
}

fn read_rule(table: &ValidationTable, file: &StudyWorkbook, problems: &mut Problems) -> Option<Validation> {
    let headers = region(&table.headers, file, problems)?;
    if headers.area.height() > 1 {
        let help = "name only the row of headers, such as `Orders!A1:F1`; the rule covers the rows below it";
        problems.error(table.headers.span(), "the headers take more than one row", help);
        return None;
    }
    let until = table.until.as_ref().and_then(|text| {
        let cell = region(text, file, problems)?
            .single_cell()
            .filter(|cell| cell.sheet == headers.sheet && cell.position.row > headers.area.first.row);
        if cell.is_none() {
            let help = "name one cell in the first row after the list, such as the label of its total";
            problems.error(text.span(), format!("{text} is not a cell below the headers"), help);
        }
        Some(Heading::new(&file.book, cell?))
    });
    let mut reader = Reader { file, headers, used: Vec::new(), problems };
    let premise = table.premise.as_ref().map(|premise| reader.requirement(premise));
    let requirement = reader.requirement(&table.then);
    let columns = reader.used.iter().map(|&cell| Heading::new(&file.book, cell)).collect();
    let mut rule = Validation::new(table.name.get_ref().trim().to_owned(), columns, requirement);
    (rule.until, rule.premise) = (until, premise);
    (rule.exact, rule.message) = (table.exact, table.message.clone());
    Some(rule)
}

fn region(text: &Text, file: &StudyWorkbook, problems: &mut Problems) -> Option<Region> {
    let AreaAddress { sheet, area } =
        text.get_ref().parse().map_err(|error| problems.error(text.span(), error, "")).ok()?;
    Some(Region { sheet: file.sheet(&sheet, text.span(), problems)?, area })
}

/// Reads one rule's requirements. What is wrong is noted and left out.
struct Reader<'a> {
    file: &'a StudyWorkbook,
    headers: Region,
    /// The header cells that the requirements name.
    used: Vec<CellRef>,
    problems: &'a mut Problems,
}

impl Reader<'_> {
    /// All the keys of one table must hold.
    fn requirement(&mut self, table: &Spanned<RequirementTable>) -> Requirement {
        let (keys, earlier) = (table.get_ref(), self.problems.len());
        let column = keys.column.as_ref().and_then(|name| self.column(name.get_ref(), name.span()));
        let criteria = self.criteria(keys);
        let asks_of_a_cell = !criteria.is_empty() || keys.empty.is_some();
        let mut parts = Vec::new();
        if let Some(column) = column {
            parts.extend(keys.empty.map(|wanted| match Requirement::Cell(column, Criterion::Empty) {
                empty if wanted => empty,
                empty => Requirement::Not(empty.into()),
            }));
            parts.extend(criteria.into_iter().map(|criterion| Requirement::Cell(column, criterion)));
        }
        parts.extend(keys.all.as_ref().map(|list| Requirement::All(self.each(list))));
        parts.extend(keys.any.as_ref().map(|list| Requirement::Any(self.each(list))));
        parts.extend(keys.not.as_ref().map(|part| Requirement::Not(self.requirement(part).into())));
        if asks_of_a_cell && keys.column.is_none() {
            self.problems.error(table.span(), "the key `column` is missing", "add it, with a header's text");
        } else if self.problems.len() == earlier && !asks_of_a_cell && (column.is_some() || parts.is_empty())
        {
            let help = "beside `column`, put a key such as `equals`, `matches`, `at_least` or `empty`";
            self.problems.error(table.span(), "this asks nothing of a column", help);
        }
        if parts.len() == 1 { parts.remove(0) } else { Requirement::All(parts) }
    }

    fn each(&mut self, list: &Spanned<Vec<Spanned<RequirementTable>>>) -> Vec<Requirement> {
        self.require_entries(list);
        list.get_ref().iter().map(|table| self.requirement(table)).collect()
    }

    fn require_entries<T>(&mut self, list: &Spanned<Vec<T>>) {
        if list.get_ref().is_empty() {
            self.problems.error(list.span(), "the list is empty", "fill it, or remove the key");
        }
    }

    fn criteria(&mut self, keys: &RequirementTable) -> Vec<Criterion> {
        let mut criteria = Vec::new();
        criteria.extend(keys.equals.as_ref().and_then(|other| self.operand(other)).map(Criterion::Equals));
        if let Some(choices) = &keys.one_of {
            self.require_entries(choices);
            criteria
                .push(Criterion::OneOf(choices.get_ref().iter().filter_map(|it| self.value(it)).collect()));
        }
        let text = |key: &Option<Text>| key.as_ref().map(|text| text.get_ref().clone());
        criteria.extend(text(&keys.starts_with).map(Criterion::StartsWith));
        criteria.extend(text(&keys.ends_with).map(Criterion::EndsWith));
        criteria.extend(text(&keys.contains).map(Criterion::Contains));
        if let Some(pattern) = &keys.matches {
            let help = r"put `\` before a character that stands for itself, and the pattern in single quotes";
            let criterion = Criterion::matching(pattern.get_ref());
            criteria.extend(criterion.map_err(|error| self.problems.error(pattern.span(), error, help)));
        }
        criteria.extend(self.limit(keys.at_least.as_ref()).map(Criterion::AtLeast));
        criteria.extend(self.limit(keys.at_most.as_ref()).map(Criterion::AtMost));
        criteria.extend(self.limit(keys.above.as_ref()).map(Criterion::Above));
        criteria.extend(self.limit(keys.below.as_ref()).map(Criterion::Below));
        criteria
    }

    fn limit(&mut self, written: Option<&Written>) -> Option<Operand> {
        let operand = self.operand(written?)?;
        if !matches!(operand, Operand::Column(_) | Operand::Value(Value::Number(_))) {
            let help =
                "write a number or a date without quotes, or another column as `{ column = \"Start\" }`";
            self.problems.error(written?.span(), "a number is needed here", help);
        }
        Some(operand)
    }

    fn operand(&mut self, written: &Written) -> Option<Operand> {
        let table = written.get_ref().as_table().filter(|table| table.len() == 1);
        match table.and_then(|table| table.get("column")?.as_str()) {
            Some(name) => self.column(name, written.span()).map(Operand::Column),
            None => self.value(written).map(Operand::Value),
        }
    }

    fn value(&mut self, written: &Written) -> Option<Value> {
        let value = cell_value(written.get_ref(), &self.file.book).ok();
        if value.is_none() {
            let help = "write a number, text, true, false, or a date or time without a time zone";
            self.problems.error(written.span(), format!("a cell cannot hold `{}`", written.get_ref()), help);
        }
        value
    }

    /// The column with this header, or else with these letters, as its place among those used.
    fn column(&mut self, name: &str, span: Span) -> Option<usize> {
        let Region { sheet, area } = self.headers;
        let cells = self.file.book.sheet(sheet).cells_in(area);
        let headers: Vec<(Position, String)> =
            cells.map(|cell| (cell.position, cell.value.to_string())).collect();
        let mut found: Vec<Position> =
            headers.iter().filter(|(_, text)| same_name(text, name)).map(|(at, _)| *at).collect();
        if found.is_empty() {
            found.extend(area.positions().find(|at| same_name(&at.column_letters(), name)));
        }
        let (message, help) = match found[..] {
            [position] => {
                let cell = CellRef { sheet, position };
                if !self.used.contains(&cell) {
                    self.used.push(cell);
                }
                return self.used.iter().position(|&used| used == cell);
            }
            [] => (
                format!("no header in {area} reads `{name}`"),
                did_you_mean(name, headers.iter().map(|(_, text)| text.as_str())),
            ),
            [first, second, ..] => (
                format!("both {first} and {second} read `{name}`"),
                format!("name the column by its letters, such as `{}`", second.column_letters()),
            ),
        };
        self.problems.error(span, message, help);
        None
    }
}
