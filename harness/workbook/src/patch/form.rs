//! Adds a sheet for people to fill in.

use sheetlab_model::{Position, Value};

use super::{
    Edit, PatchError,
    cell::{created, escape},
    element::{Element, Replacements, element},
    parts::Parts,
};
use crate::{ReadError, Workbook};

/// How a cell of a [`Form`] looks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Look {
    /// Large and bold.
    Title,
    /// Ordinary text.
    Plain,
    /// Bold, on grey.
    Heading,
    /// In a frame.
    Label,
    /// In a frame, on yellow.
    YellowField,
    /// In a frame, on blue.
    BlueField,
}

/// For each [`Look`] in turn: its font, its fill and whether it has a frame.
const LOOKS: [(usize, Option<usize>, bool); 6] = [
    (2, None, false),
    (0, None, false),
    (1, Some(0), true),
    (0, None, true),
    (0, Some(1), true),
    (0, Some(2), true),
];
const FONTS: [&str; 3] = [r#"<sz val="11"/>"#, r#"<b/><sz val="11"/>"#, r#"<b/><sz val="15"/>"#];
const FILLS: [&str; 3] = ["FFE3E6EA", "FFFFF6C8", "FFE2F0FB"];

/// A new sheet of constants and empty fields.
#[derive(Debug, Clone)]
pub struct Form {
    /// The name on its tab, which the workbook must not have yet.
    pub name: String,
    /// The widths of its columns, in characters.
    pub widths: Vec<u32>,
    /// Its cells, from A1.
    pub rows: Vec<Vec<(Value, Look)>>,
}

impl Form {
    /// The bytes of the workbook with this sheet as its last tab.
    pub fn add_to(&self, book: &Workbook) -> Result<Vec<u8>, PatchError> {
        let main = book.package.main_part()?;
        let xml = book.package.text(&main)?;
        let root = Element::root(&xml)?;
        let declaration =
            root.prefix().strip_suffix(':').map_or("xmlns".into(), |prefix| format!("xmlns:{prefix}"));
        let namespace: String = root.get(&declaration).unwrap_or_default();
        let mut parts = Parts::new(&book.package);
        let first_style = add_styles(book, &main, &namespace, &mut parts)?;
        let (part, link) = book.add_sheet_part(&main, &namespace, &mut parts)?;
        parts.replace(&part, self.xml(&namespace, first_style));

        let sections = root.children()?;
        let list =
            sections.iter().find(|section| section.name() == "sheets").ok_or(ReadError::NotAWorkbook)?;
        let id =
            list.children()?.iter().filter_map(|entry| entry.get::<u64>("sheetId")).max().unwrap_or(0) + 1;
        let attributes =
            format!(" name=\"{}\" sheetId=\"{id}\"{link}", escape(&self.name).replace('"', "&quot;"));
        let mut changes = Replacements::default();
        changes.insert(list.inner.end, element(list.prefix(), "sheet", &attributes, ""));
        parts.replace(&main, changes.apply(&xml));
        Ok(parts.zip()?)
    }

    fn xml(&self, namespace: &str, first_style: Option<u32>) -> String {
        let column = |(width, number): (&u32, u32)| {
            format!(r#"<col min="{number}" max="{number}" width="{width}" customWidth="1"/>"#)
        };
        let row = |(cells, row): (&Vec<(Value, Look)>, u32)| {
            let cells = cells.iter().zip(0..).map(|((value, look), column)| {
                let style = first_style.map(|first| first + *look as u32);
                created("", Position::new(row, column), style, &Edit::Constant(value.clone()))
            });
            element("", "row", &format!(" r=\"{}\"", row + 1), &cells.collect::<String>())
        };
        let content = [
            r#"<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>"#,
            r#"<sheetViews><sheetView showGridLines="0" workbookViewId="0"/></sheetViews>"#,
            &element("", "cols", "", &self.widths.iter().zip(1..).map(column).collect::<String>()),
            &element("", "sheetData", "", &self.rows.iter().zip(0..).map(row).collect::<String>()),
            r#"<pageSetup fitToHeight="0"/>"#,
        ];
        let sheet = element("", "worksheet", &format!(" xmlns=\"{namespace}\""), &content.concat());
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n{sheet}")
    }
}

/// Appends a cell format for each [`Look`], and gives the number of the first. A file without formats gets none.
fn add_styles(
    book: &Workbook,
    main: &str,
    namespace: &str,
    parts: &mut Parts,
) -> Result<Option<u32>, ReadError> {
    let Some(link) = book.package.relationships(main)?.into_iter().find(|link| link.kind == "styles") else {
        return Ok(None);
    };
    let xml = book.package.text(&link.target)?;
    let sections = Element::root(&xml)?.children()?;
    let lists =
        ["fonts", "fills", "borders", "cellXfs"].map(|name| sections.iter().find(|list| list.name() == name));
    let [Some(fonts), Some(fills), Some(borders), Some(formats)] = lists else { return Ok(None) };
    let mut changes = Replacements::default();
    let mut append = |list: &Element, name: &str, entries: &[(String, String)]| {
        let (old, mut content) = (list.children()?.len(), xml[list.inner.clone()].to_owned());
        // The entries are written without a prefix, whatever the part uses.
        let own = if list.prefix().is_empty() { String::new() } else { format!(" xmlns=\"{namespace}\"") };
        content.extend(
            entries.iter().map(|(attributes, inner)| element("", name, &format!("{own}{attributes}"), inner)),
        );
        let attributes = format!("{} count=\"{}\"", list.attributes_without(&["count"]), old + entries.len());
        changes.replace(list.span.clone(), element(list.prefix(), list.name(), &attributes, &content));
        Ok::<_, ReadError>(old)
    };
    let plain = |inner: String| (String::new(), inner);
    let first_font =
        append(fonts, "font", &FONTS.map(|font| plain(format!(r#"{font}<name val="Calibri"/>"#))))?;
    let solid = |colour| {
        plain(format!(r#"<patternFill patternType="solid"><fgColor rgb="{colour}"/></patternFill>"#))
    };
    let first_fill = append(fills, "fill", &FILLS.map(solid))?;
    let sides = ["left", "right", "top", "bottom"];
    let sides = sides.map(|side| element("", side, r#" style="thin""#, r#"<color rgb="FFB4BAC2"/>"#));
    let frame = append(borders, "border", &[plain(sides.concat())])?;
    let entries = LOOKS.map(|(font, fill, is_framed)| {
        let (font, fill) = (first_font + font, fill.map_or(0, |fill| first_fill + fill));
        let border = if is_framed { frame } else { 0 };
        let ids = format!(r#" numFmtId="0" fontId="{font}" fillId="{fill}" borderId="{border}" xfId="0""#);
        (ids + r#" applyFont="1" applyFill="1" applyBorder="1""#, String::new())
    });
    let first = append(formats, "xf", &entries)?;
    parts.replace(&link.target, changes.apply(&xml));
    Ok(u32::try_from(first).ok())
}
