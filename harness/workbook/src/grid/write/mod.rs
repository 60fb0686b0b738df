//! From a grid to an .xlsx file. The same grid gives the same bytes.

mod package;
mod sheet;
mod styles;

use sheetlab_model::{Area, Position};

use self::package::{LINKS, MAIN, Package};
use super::{
    Grid, GridTable, Name, formulas,
    pins::{FORMER_PIVOT_TABLE, Pinned},
    read::range_names,
};
use crate::{
    PlantedName, ReadError,
    patch::{element, escape},
    workbook::same_name,
};

/// What a cell's `cm="1"` points at: it holds a dynamic array.
const DYNAMIC_ARRAYS: &str = concat!(
    r#"<metadataTypes count="1"><metadataType name="XLDAPR" minSupportedVersion="120000" copy="1" pasteAll="1" "#,
    r#"pasteValues="1" merge="1" splitFirst="1" rowColShift="1" clearFormats="1" clearComments="1" assign="1" "#,
    r#"coerce="1" cellMeta="1"/></metadataTypes><futureMetadata name="XLDAPR" count="1"><bk><extLst>"#,
    r#"<ext uri="{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}"><xda:dynamicArrayProperties fDynamic="1" fCollapsed="0" "#,
    r#"xmlns:xda="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray"/></ext></extLst></bk>"#,
    r#"</futureMetadata><cellMetadata count="1"><bk><rc t="1" v="0"/></bk></cellMetadata>"#,
);

const WORKBOOK: &str = "xl/workbook.xml";

/// ` name="value"`
fn attribute(name: &str, value: impl ToString) -> String {
    format!(" {name}=\"{}\"", escape(&value.to_string()).replace('"', "&quot;").replace('\n', "&#10;"))
}

/// An element that must not be empty, or nothing.
fn list(name: &str, entries: impl IntoIterator<Item = String>) -> String {
    let content = String::from_iter(entries);
    if content.is_empty() { content } else { element("", name, "", &content) }
}

fn root(name: &str, attributes: &str, content: &str) -> String {
    element("", name, &format!(r#" xmlns="{MAIN}" xmlns:r="{LINKS}"{attributes}"#), content)
}

/// Like `$A$1:$B$2`.
pub(super) fn absolute(area: Area) -> String {
    let [first, last] =
        [area.first, area.last].map(|at: Position| format!("${}${}", at.column_letters(), at.row + 1));
    if first == last { first } else { format!("{first}:{last}") }
}

impl Grid {
    /// The bytes of an .xlsx file. Its formulas have no saved values, and a spreadsheet program calculates them.
    pub fn xlsx(&self) -> Result<Vec<u8>, ReadError> {
        let (mut package, tables) = (Package::default(), self.tables());
        let ranges = range_names(&self.names, tables.iter().map(|table| table.name.as_str()));
        let is_range = |name: &str| ranges.iter().any(|range| same_name(range, name));
        let (mut tabs, mut conditional_formats) = (Vec::new(), Vec::new());
        for (sheet, number) in self.sheets.iter().zip(1..) {
            let part = format!("xl/worksheets/sheet{number}.xml");
            let own_tables = tables.iter().zip(1..).filter(|(table, _)| table.sheet == sheet.tab.id);
            let table_links = Vec::from_iter(own_tables.map(|(table, id)| {
                package.add(&part, "table", format!("xl/tables/table{id}.xml"), table_xml(table, id))
            }));
            let is_filtered = self.pins.on(&sheet.tab.id).any(|(what, _)| matches!(what, Pinned::Filter));
            let xml = sheet::xml(sheet, is_filtered, &table_links, &is_range, &mut conditional_formats);
            let link = package.add(WORKBOOK, "worksheet", part, xml);
            let state = if sheet.tab.is_hidden { "hidden" } else { "visible" };
            let attributes = attribute("name", &sheet.tab.name)
                + &attribute("sheetId", number)
                + &attribute("state", state);
            tabs.push(element("", "sheet", &(attributes + &link), ""));
        }
        package.add(
            WORKBOOK,
            "styles",
            "xl/styles.xml".into(),
            styles::xml(&self.formats, &conditional_formats),
        );
        package.add(
            WORKBOOK,
            "sheetMetadata",
            "xl/metadata.xml".into(),
            root("metadata", "", DYNAMIC_ARRAYS),
        );
        let linked = self.add_carried(&mut package);
        let first_visible = self.sheets.iter().position(|sheet| !sheet.tab.is_hidden).unwrap_or(0);
        let options = attribute("iterate", self.iterates)
            + &attribute("fullPrecision", !self.carried.precision_as_displayed)
            + &attribute("fullCalcOnLoad", true);
        let content = [
            element("", "workbookPr", &attribute("date1904", self.dates_from_1904), ""),
            list("bookViews", [element("", "workbookView", &attribute("activeTab", first_visible), "")]),
            list("sheets", tabs),
            list("externalReferences", linked),
            list("definedNames", self.names_xml()),
            element("", "calcPr", &options, ""),
        ];
        package.add("", "officeDocument", WORKBOOK.into(), root("workbook", "", &content.concat()));
        package.zip().map_err(|error| ReadError::Damaged(error.to_string()))
    }

    /// Gives the entries for the linked workbooks.
    fn add_carried(&self, package: &mut Package) -> Vec<String> {
        if let Some(xml) = &self.carried.application {
            package.add("", "extended-properties", "docProps/app.xml".into(), xml.clone());
        }
        let linked = self.carried.linked.iter().zip(1..).map(|((xml, links), number)| {
            let part = format!("xl/externalLinks/externalLink{number}.xml");
            links.iter().for_each(|links| package.set_links(&part, links.clone()));
            element("", "externalReference", &package.add(WORKBOOK, "externalLink", part, xml.clone()), "")
        });
        linked.collect()
    }

    fn names_xml(&self) -> Vec<String> {
        let entry = |name: &str, scope: Option<usize>, is_hidden: bool, formula: &str| {
            let scope = scope.map(|place| attribute("localSheetId", place)).unwrap_or_default();
            let attributes = attribute("name", name) + &scope + &attribute("hidden", is_hidden);
            element("", "definedName", &attributes, &escape(formula))
        };
        let mut entries = Vec::new();
        for Name { name, formula, scope, is_hidden } in &self.names {
            let place = scope.as_ref().map(|key| self.sheets.iter().position(|sheet| sheet.tab.id == *key));
            // A typed name must not steer the grading.
            let is_ours = PlantedName::parse(name).is_some() || name.starts_with(FORMER_PIVOT_TABLE);
            if place != Some(None) && !is_ours {
                entries.push(entry(name, place.flatten(), *is_hidden, &formulas::with_prefixes(formula)));
            }
        }
        for (place, sheet) in self.sheets.iter().enumerate() {
            for (number, (what, area)) in self.pins.on(&sheet.tab.id).enumerate() {
                let target = format!("'{}'!{}", sheet.tab.name.replace('\'', "''"), absolute(area));
                entries.extend(match what {
                    Pinned::Name(name) => Some(entry(&name.to_string(), None, true, &target)),
                    Pinned::PivotTable => {
                        Some(entry(&format!("{FORMER_PIVOT_TABLE}{number}"), Some(place), true, &target))
                    }
                    Pinned::Table { .. } | Pinned::Filter => None,
                });
            }
        }
        entries
    }
}

fn table_xml(table: &GridTable, id: u32) -> String {
    let attributes = [
        attribute("id", id),
        attribute("name", &table.name),
        attribute("displayName", &table.name),
        attribute("ref", table.area),
        attribute("headerRowCount", u8::from(table.has_header)),
        attribute("totalsRowCount", u8::from(table.has_totals)),
    ];
    let column = |(name, id): (&String, u32)| {
        element("", "tableColumn", &(attribute("id", id) + &attribute("name", name)), "")
    };
    root("table", &attributes.concat(), &list("tableColumns", table.columns.iter().zip(1..).map(column)))
}
