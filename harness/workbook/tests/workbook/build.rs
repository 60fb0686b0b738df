//! Small workbooks for tests, written as XML so that they can hold anything a file can.

use std::io::{Cursor, Write};

use quick_xml::escape::escape;
use sheetlab_model::{Position, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

#[derive(Default)]
pub struct Draft {
    /// Names, and the XML inside `worksheet`.
    sheets: Vec<(String, String)>,
    /// More XML inside `workbook`.
    outline: String,
    /// Parts that the first sheet or the workbook links to: the owner, the kind, which is also the id, and the XML.
    parts: Vec<(&'static str, &'static str, String)>,
}

/// A cell as it would be typed. `'` makes text, `{=…}` an array formula, and ` → ` gives a saved value.
pub fn cell(at: &str, typed: &str) -> String {
    let (formula, value) = match typed.split_once(" → ") {
        Some(both) => both,
        None if typed.starts_with(['=', '{']) => (typed, ""),
        None => ("", typed),
    };
    let formula = match formula.strip_prefix("{=").and_then(|rest| rest.strip_suffix('}')) {
        Some(array) => format!(r#"<f t="array" ref="{at}">{}</f>"#, escape(array)),
        None => format!("<f>{}</f>", escape(formula)),
    };
    let kind = match value {
        "TRUE" | "FALSE" => "b",
        _ if value.starts_with('#') => "e",
        _ if value.is_empty() || value.parse::<f64>().is_ok() => "n",
        _ => "str",
    };
    format!(r#"<c r="{at}" t="{kind}">{formula}<v>{}</v></c>"#, escape(value.trim_start_matches('\'')))
}

pub fn cells(typed: &[(&str, &str)]) -> String {
    typed.iter().map(|(at, typed)| cell(at, typed)).collect()
}

/// A workbook with the one sheet `Data`.
pub fn book(typed: &[(&str, &str)]) -> Workbook {
    Draft::default().sheet("Data", &cells(typed)).build()
}

/// `B2` on the first sheet, or `Sheet!B2`.
pub fn at(book: &Workbook, address: &str) -> CellRef {
    match address.parse::<Position>() {
        Ok(position) => CellRef { sheet: book.sheets().next().unwrap().0, position },
        Err(_) => book.find(&address.parse().unwrap()).unwrap(),
    }
}

/// A cell's value as it shows, with text in quotes, or `unsupported`.
pub fn shown(calculator: &mut Calculator, cell: CellRef) -> String {
    match calculator.value(cell) {
        Ok(Value::Text(text)) => format!("\"{text}\""),
        Ok(value) => value.to_string(),
        Err(_) => "unsupported".into(),
    }
}

/// What these cells show, with spaces between them.
pub fn values(book: &Workbook, calculator: &mut Calculator, addresses: &str) -> String {
    addresses.split(' ').map(|address| shown(calculator, at(book, address))).collect::<Vec<_>>().join(" ")
}

pub fn calculated(book: &Workbook, addresses: &str) -> String {
    values(book, &mut Calculator::new(book), addresses)
}

impl Draft {
    pub fn sheet(self, name: &str, data: &str) -> Self {
        self.sheet_with(name, data, "")
    }

    pub fn sheet_with(mut self, name: &str, data: &str, more: &str) -> Self {
        self.sheets.push((name.into(), format!("<sheetData>{data}</sheetData>{more}")));
        self
    }

    pub fn outline(mut self, xml: &str) -> Self {
        self.outline += xml;
        self
    }

    pub fn table(mut self, xml: &str) -> Self {
        self.parts.push(("sheet0", "table", xml.into()));
        self
    }

    pub fn linked(mut self, kind: &'static str, xml: &str) -> Self {
        self.parts.push(("book", kind, xml.into()));
        self
    }

    pub fn build(self) -> Workbook {
        Workbook::from_bytes(self.bytes()).unwrap()
    }

    /// Its parts are stored, not packed.
    pub fn bytes(self) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |name: &str, xml: &str| {
            zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
                .unwrap();
            zip.write_all(xml.as_bytes()).unwrap();
        };
        let link =
            |id: &str, kind: &str| format!(r#"<Relationship Id="{id}" Type="/{kind}" Target="{id}.xml"/>"#);
        let links = |owner: &str| -> String {
            self.parts.iter().filter(|part| part.0 == owner).map(|part| link(part.1, part.1)).collect()
        };
        let (mut tabs, mut book_links) = (String::new(), links("book"));
        for (index, (name, xml)) in self.sheets.iter().enumerate() {
            let id = format!("sheet{index}");
            tabs += &format!(r#"<sheet name="{}" r:id="{id}"/>"#, escape(name));
            book_links += &link(&id, "worksheet");
            add(&format!("{id}.xml"), &format!("<worksheet>{xml}</worksheet>"));
            add(&format!("_rels/{id}.xml.rels"), &links(&id));
        }
        for (_, kind, xml) in &self.parts {
            add(&format!("{kind}.xml"), xml);
        }
        add("_rels/.rels", &link("book", "officeDocument"));
        add("_rels/book.xml.rels", &book_links);
        add("book.xml", &format!("<workbook><sheets>{tabs}</sheets>{}</workbook>", self.outline));
        zip.finish().unwrap().into_inner()
    }
}
