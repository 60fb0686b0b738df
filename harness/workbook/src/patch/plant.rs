//! Writes the hidden names and the hidden sheet of a handout.

use std::collections::BTreeSet;

use sheetlab_model::{Position, Value};

use super::{
    Edit, PatchError,
    cell::{created, escape},
    element::{Element, Replacements, element},
    parts::{BEFORE_CALCULATION_OPTIONS, CONTENT_TYPES, Parts},
};
use crate::{CellRef, PlantedName, ReadError, Workbook, planted::ROW_MARK};

const SHEET_NAME: &str = "_sheetlab";
const SHEET_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml";

/// The most UTF-16 units that Excel keeps in a cell.
const MAX_CELL_TEXT: usize = 32_767;

impl Workbook {
    /// The bytes of this file with a [`PlantedName`] for each cell, and the rows on a very hidden last sheet.
    ///
    /// Names and rows that were planted before are replaced. Without rows, no sheet is added.
    pub fn plant(&self, cells: &BTreeSet<CellRef>, rows: &[String]) -> Result<Vec<u8>, PatchError> {
        let main = self.package.main_part()?;
        let xml = self.package.text(&main)?;
        let root = Element::root(&xml)?;
        let sections = root.children()?;
        let (mut parts, mut changes) = (Parts::new(&self.package), Replacements::default());
        self.plant_names(cells, &sections, &mut changes)?;

        let namespace = match root.prefix().strip_suffix(':') {
            Some(prefix) => root.get::<String>(&format!("xmlns:{prefix}")),
            None => root.get("xmlns"),
        };
        let namespace = namespace.unwrap_or_default();
        let list =
            sections.iter().find(|section| section.name() == "sheets").ok_or(ReadError::NotAWorkbook)?;
        let entries = list.children()?;
        let hide = |entry: &Element| format!("{} state=\"veryHidden\"", entry.attributes_without(&["state"]));
        let part = match &self.planted {
            Some(old) => {
                if let Some(entry) = entries.get(old.sheet.index()) {
                    changes.replace(entry.span.clone(), element(entry.prefix(), "sheet", &hide(entry), ""));
                }
                self.erase_shared_rows(&main, &mut parts)?;
                Some(self.sheet(old.sheet).part.clone())
            }
            None if rows.is_empty() => None,
            None => {
                let (part, link) = self.add_sheet_part(&main, &namespace, &mut parts)?;
                let name = first_free(SHEET_NAME, |name| self.sheet_named(name).is_some());
                let id =
                    entries.iter().filter_map(|entry| entry.get::<u64>("sheetId")).max().unwrap_or(0) + 1;
                let attributes = format!(" name=\"{name}\" sheetId=\"{id}\" state=\"veryHidden\"{link}");
                changes.insert(list.inner.end, element(list.prefix(), "sheet", &attributes, ""));
                Some(part)
            }
        };
        if let Some(part) = part {
            parts.replace(&part, sheet_xml(&namespace, rows)?);
        }
        parts.replace(&main, changes.apply(&xml));
        Ok(parts.zip()?)
    }

    fn plant_names(
        &self,
        cells: &BTreeSet<CellRef>,
        sections: &[Element],
        changes: &mut Replacements,
    ) -> Result<(), ReadError> {
        let last = sections.iter().rfind(|section| BEFORE_CALCULATION_OPTIONS.contains(&section.name()));
        let last = last.ok_or(ReadError::NotAWorkbook)?;
        let (mut names, mut place) = (String::new(), last.span.end..last.span.end);
        if last.name() == "definedNames" {
            let is_planted = |entry: &Element| {
                entry.get::<String>("name").is_some_and(|name| PlantedName::parse(&name).is_some())
            };
            names.extend(last.children()?.iter().filter(|entry| !is_planted(entry)).map(Element::xml));
            place = last.span.clone();
        }
        for &cell in cells {
            let sheet = self.sheet(cell.sheet).name.replace('\'', "''");
            let target = format!("'{sheet}'!${}${}", cell.position.column_letters(), cell.position.row + 1);
            let attributes = format!(" name=\"{}\" hidden=\"1\"", PlantedName::of(cell));
            names += &element(last.prefix(), "definedName", &attributes, &escape(&target));
        }
        // The schema allows no empty list.
        let list = if names.is_empty() { names } else { element(last.prefix(), "definedNames", "", &names) };
        changes.replace(place, list);
        Ok(())
    }

    /// Registers a new sheet part, and gives its path and the attributes that link to it.
    pub(super) fn add_sheet_part(
        &self,
        main: &str,
        namespace: &str,
        parts: &mut Parts,
    ) -> Result<(String, String), ReadError> {
        let links_namespace = if namespace.starts_with("http://purl.oclc.org/") {
            "http://purl.oclc.org/ooxml/officeDocument/relationships"
        } else {
            "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        };
        let (folder, file) = main.split_at(main.rfind('/').map_or(0, |slash| slash + 1));
        let links = self.package.relationships(main)?;
        let id = first_free("rIdSheetlab", |id| links.iter().any(|link| link.id == id));
        let stem = first_free("worksheets/sheetlab", |stem| self.package.has(&format!("{folder}{stem}.xml")));
        let part = format!("{folder}{stem}.xml");
        parts.append(
            &format!("{folder}_rels/{file}.rels"),
            "Relationship",
            &format!(" Id=\"{id}\" Type=\"{links_namespace}/worksheet\" Target=\"{stem}.xml\""),
        )?;
        parts.append(
            CONTENT_TYPES,
            "Override",
            &format!(" PartName=\"/{part}\" ContentType=\"{SHEET_TYPE}\""),
        )?;
        Ok((part, format!(" xmlns:r=\"{links_namespace}\" r:id=\"{id}\"")))
    }

    /// A spreadsheet program moves the rows to the shared strings, where they would give away the old scenarios.
    fn erase_shared_rows(&self, main: &str, parts: &mut Parts) -> Result<(), ReadError> {
        let links = self.package.relationships(main)?;
        for link in links.iter().filter(|link| link.kind == "sharedStrings" && self.package.has(&link.target))
        {
            let xml = self.package.text(&link.target)?;
            let mut changes = Replacements::default();
            for string in Element::root(&xml)?.children()? {
                if string.xml().contains(&format!(">{ROW_MARK}")) {
                    changes.replace(string.inner.clone(), element(string.prefix(), "t", "", ""));
                }
            }
            parts.replace(&link.target, changes.apply(&xml));
        }
        Ok(())
    }
}

fn first_free(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut number) = (stem.to_owned(), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}{number}");
    }
    name
}

fn sheet_xml(namespace: &str, rows: &[String]) -> Result<String, ReadError> {
    let mut data = String::new();
    for (text, row) in rows.iter().zip(0..) {
        let text = format!("{ROW_MARK}{text}");
        if text.encode_utf16().count() > MAX_CELL_TEXT {
            return Err(ReadError::PastLimit(format!("a cell holds at most {MAX_CELL_TEXT} characters")));
        }
        let cell = created("", Position::new(row, 0), None, &Edit::Constant(Value::Text(text.into())));
        data += &element("", "row", &format!(" r=\"{}\"", row + 1), &cell);
    }
    let sheet =
        element("", "worksheet", &format!(" xmlns=\"{namespace}\""), &element("", "sheetData", "", &data));
    Ok(format!("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n{sheet}"))
}
