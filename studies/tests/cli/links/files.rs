//! The study's workbook with links and macros, written as XML.

use std::io::{Cursor, Read, Write};

use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

const SPREADSHEET: &str = "application/vnd.oasis.opendocument.spreadsheet";

pub const NAMESPACES: &str = r#"office:version="1.2" xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
    xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"
    xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0" xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"
    xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0" xmlns:xlink="http://www.w3.org/1999/xlink"
    xmlns:script="urn:oasis:names:tc:opendocument:xmlns:script:1.0" xmlns:dom="http://www.w3.org/2001/xml-events"
    xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0" xmlns:ooo="http://openoffice.org/2004/office"
    xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0""#;

fn zipped<'a>(parts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored))
            .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn ods(before: &str, body: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let content = format!(
        "<office:document-content {NAMESPACES}>{before}<office:body><office:spreadsheet>{body}\
         </office:spreadsheet></office:body></office:document-content>"
    );
    let entry = |path, kind| {
        format!(r#"<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{kind}"/>"#)
    };
    let entries = String::from_iter(parts.iter().map(|(path, _)| entry(*path, "text/xml")));
    let manifest = format!(
        r#"<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">{}{}{entries}</manifest:manifest>"#,
        entry("/", SPREADSHEET).replace("/>", r#" manifest:version="1.2"/>"#),
        entry("content.xml", "text/xml"),
    );
    let own = [("mimetype", SPREADSHEET), ("META-INF/manifest.xml", &manifest), ("content.xml", &content)];
    zipped(own.into_iter().chain(parts.iter().copied()))
}

pub fn sheet(name: &str, source: &str, cells: &str) -> String {
    format!(
        r#"<table:table table:name="{name}">{source}<table:table-row>{cells}</table:table-row></table:table>"#
    )
}

pub fn formula(text: &str) -> String {
    format!(r#"<table:table-cell table:formula="of:={}"/>"#, text.replace('"', "&quot;"))
}

/// The sheet `Order`, whose gross total is the net total times `rate`.
pub fn order(rate: &str) -> String {
    let number = |value| format!(r#"<table:table-cell office:value-type="float" office:value="{value}"/>"#);
    let row = |label, cell: String| {
        format!(
            r#"<table:table-row><table:table-cell office:value-type="string"><text:p>{label}</text:p></table:table-cell>{cell}</table:table-row>"#
        )
    };
    format!(
        r#"<table:table table:name="Order">{}{}<table:table-row><table:table-cell/></table:table-row>{}{}</table:table>"#,
        row("Price", number(4)),
        row("Quantity", number(3)),
        row("Net total", formula("[.B1]*[.B2]")),
        row("Gross total", formula(&format!("[.B4]*{rate}"))),
    )
}

/// An .xlsx file with text replaced in its parts, and with more parts.
pub fn edited(file: &[u8], replacements: &[(&str, &str)], more: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipArchive::new(Cursor::new(file)).unwrap();
    let parts = Vec::from_iter((0..archive.len()).map(|index| {
        let (mut entry, mut text) = (archive.by_index(index).unwrap(), String::new());
        entry.read_to_string(&mut text).unwrap();
        (
            entry.name().unwrap().into_owned(),
            replacements.iter().fold(text, |text, (old, new)| text.replace(old, new)),
        )
    }));
    zipped(parts.iter().map(|(name, text)| (name.as_str(), text.as_str())).chain(more.iter().copied()))
}

pub fn relationship(id: &str, kind: &str, target: &str) -> String {
    let mode = if target.contains(':') { r#" TargetMode="External""# } else { "" };
    format!(
        r#"<Relationship Id="{id}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}" Target="{target}"{mode}/>"#
    )
}

pub fn relationships(entries: &str) -> String {
    format!(
        r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{entries}</Relationships>"#
    )
}
