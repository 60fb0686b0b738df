//! No macro is run and no link is followed, in LibreOffice either, and no grade rests on a value that is missing for it.
//!
//! Each test also shows that its files do reach out when LibreOffice opens them with everything allowed.

mod files;
mod outside;

use std::{collections::BTreeSet, fs, path::PathBuf};

use files::{NAMESPACES, edited, formula, ods, order, relationship, relationships, sheet};
use outside::{MARKER, Outside};
use sheetlab_workbook::Workbook;

use crate::lab::{self, Lab, NET, STUDY};

/// No verdict here may depend on how busy the machine is.
fn patient_lab() -> Lab {
    Lab::new(&format!("{STUDY}[limits]\nseconds = 120\n"))
}

/// Each file's name, verdict and reason, once it is seen that nothing was reached.
fn grade(lab: &Lab, outside: &Outside) -> Vec<String> {
    let run = lab.run_with("grade .", &[]);
    assert!(run.status < 2, "{run:?}");
    assert_eq!(outside.traces(), BTreeSet::new());
    assert!(!String::from_utf8_lossy(&lab.read("out/checks.csv")).contains(MARKER));
    lab.rows("out/grades.csv", &["participant", "verdict", "reason"])
}

#[track_caller]
fn expect(rows: &[String], expected: &[(&str, &str)]) {
    let fits =
        |(row, (start, words)): (&String, &(&str, &str))| row.starts_with(start) && row.contains(words);
    assert!(rows.len() == expected.len() && rows.iter().zip(expected).all(fits), "{rows:#?}");
}

fn submissions(lab: &Lab) -> Vec<PathBuf> {
    fs::read_dir(lab.path("in")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// A right workbook with these cells on a second sheet.
fn beside(cells: &str) -> String {
    order("1.2") + &sheet("More", "", cells)
}

fn picture(outside: &Outside) -> String {
    let link =
        |name| format!(r#"xlink:href="{}/{name}" xlink:type="simple" xlink:show="embed""#, outside.web);
    let frame = |inside| format!(r#"<draw:frame svg:width="2cm" svg:height="2cm">{inside}</draw:frame>"#);
    let frames = [format!("<draw:image {}/>", link("image")), format!("<draw:object {}/>", link("object"))];
    format!("<table:table-cell>{}</table:table-cell>", frames.map(frame).concat())
}

#[test]
#[ignore = "needs LibreOffice"]
fn an_ods_file_reaches_nothing_and_is_graded_unless_an_output_needs_a_link() {
    let (lab, outside) = (patient_lab(), Outside::new());
    let (web, other) = (&outside.web, outside.file("other.ods"));
    let needing = |name, value: String| {
        lab.write(&format!("in/{name}.ods"), ods("", &order(&format!("IFERROR({value};0)")), &[]));
    };
    needing("dde", format!(r#"DDE("soffice";"{web}/dde";"S.A1")"#));
    needing("file", format!("['{other}'#$S.A1]"));
    needing("web", format!(r#"COM.MICROSOFT.FILTERXML(COM.MICROSOFT.WEBSERVICE("{web}/service");"/a")"#));

    let source = |address: &str, mode| {
        format!(
            r#"<table:table-source xlink:href="{address}" table:table-name="S" table:filter-name="calc8" table:mode="{mode}"/>"#
        )
    };
    let rate = r#"<table:table-cell office:value-type="float" office:value="1.2"/>"#;
    // LibreOffice's conversion loses the value that this file keeps.
    let kept = sheet(&format!("'{other}'#S"), &source(&other, "copy-results-only"), rate);
    lab.write("in/kept.ods", ods("", &(order(&format!("['{other}'#$S.A1]")) + &kept), &[]));
    let cells = [
        formula(&format!("['{web}/reference'#$S.A1]")),
        formula(&format!(r#"INDIRECT("'{web}/indirect'#$S.A1")"#)),
        picture(&outside),
        format!(
            r#"<table:table-cell><table:cell-range-source table:name="HTML_all" xlink:href="{web}/range"
            table:filter-name="calc_HTML_WebQuery" table:last-column-spanned="1" table:last-row-spanned="1"/></table:table-cell>"#
        ),
    ];
    let linked = sheet("Rate", &source(&other, "copy-all"), rate)
        + &sheet("Web", &source(&format!("{web}/sheet"), "copy-all"), rate);
    let body = order("[$Rate.A1]") + &sheet("More", "", &cells.concat()) + &linked;
    lab.write("in/unused.ods", ods("", &body, &[]));

    let outer = "from outside the file";
    expect(
        &grade(&lab, &outside),
        &[
            ("dde|review", outer),
            ("file|review", outer),
            ("kept|review", outer),
            ("unused|correct", ""),
            ("web|review", outer),
        ],
    );
    outside.expect_when_opened(&submissions(&lab), "dde service reference indirect image object range sheet");
}

#[test]
#[ignore = "needs LibreOffice"]
fn the_data_source_and_the_linked_fill_of_an_ods_file_are_not_fetched() {
    let (lab, outside) = (patient_lab(), Outside::new());
    let web = &outside.web;
    let mapping = format!(
        r#"<table:database-ranges><table:database-range table:name="d" table:target-range-address="More.A1:More.A1"/>
        </table:database-ranges><calcext:data-mappings><calcext:data-mapping xlink:href="{web}/data"
        calcext:provider="org.libreoffice.calc.csv" calcext:id="d" calcext:database-name="d"/></calcext:data-mappings>"#
    );
    lab.write("in/data.ods", ods("", &(beside(&formula("1")) + &mapping), &[]));
    let styles = format!(
        r#"<office:document-styles {NAMESPACES}><office:styles><draw:fill-image draw:name="f" xlink:href="{web}/fill"/>
        </office:styles></office:document-styles>"#
    );
    let style = r#"<office:automatic-styles><style:style style:name="g" style:family="graphic">
        <style:graphic-properties draw:fill="bitmap" draw:fill-image-name="f"/></style:style></office:automatic-styles>"#;
    let shape = r#"<table:table-cell><draw:rect draw:style-name="g" svg:width="1cm" svg:height="1cm"/></table:table-cell>"#;
    lab.write("in/fill.ods", ods(style, &beside(shape), &[("styles.xml", &styles)]));
    expect(&grade(&lab, &outside), &[("data|correct", ""), ("fill|correct", "")]);
    outside.convert(&[lab.path("in/fill.ods"), lab.path("in/data.ods")], "xlsx", &lab.path("followed"));
    assert_eq!(Vec::from_iter(outside.traces()), ["data", "fill"]);
}

#[test]
#[ignore = "needs LibreOffice"]
fn no_macro_runs_and_an_output_that_needs_one_goes_to_review() {
    let (lab, outside) = (patient_lab(), Outside::new());
    let ran = outside.file("ran");
    let library = r#"xmlns:library="http://openoffice.org/2000/library""#;
    let list = format!(
        r#"<library:libraries {library}><library:library library:name="Standard" library:link="false"/></library:libraries>"#
    );
    let modules = format!(
        r#"<library:library {library} library:name="Standard"><library:element library:name="M"/></library:library>"#
    );
    let code = format!(
        "<script:module xmlns:script=\"http://openoffice.org/2000/script\" script:name=\"M\" script:language=\"StarBasic\">\
         Sub Opened\nMkDir \"{ran}/event\"\nEnd Sub\n\
         Function Markup(x)\nMkDir \"{ran}/function\"\nMarkup = 1.2\nEnd Function</script:module>"
    );
    let parts = [
        ("Basic/script-lc.xml", &*list),
        ("Basic/Standard/script-lb.xml", &modules),
        ("Basic/Standard/M.xml", &code),
    ];
    let event = r#"<office:scripts><office:event-listeners><script:event-listener script:language="ooo:script"
        script:event-name="dom:load" xlink:href="vnd.sun.star.script:Standard.M.Opened?language=Basic&amp;location=document"
        xlink:type="simple"/></office:event-listeners></office:scripts>"#;
    lab.write("in/event.ods", ods(event, &order("1.2"), &parts));
    lab.write("in/function.ods", ods("", &order("IFERROR(MARKUP(1);0)"), &parts));

    // The project is only named here. LibreOffice is never given the part.
    let end = relationship("v", "vbaProject", "vbaProject.bin") + "</Relationships>";
    let kind = ("openxmlformats-officedocument.spreadsheetml.sheet.main", "ms-excel.sheet.macroEnabled.main");
    let name = r#"</sheets><definedNames><definedName name="Factor">IFERROR(MARKUP(1),0)</definedName></definedNames>"#;
    let replacements = [("</Relationships>", &*end), kind, ("</sheets>", name)];
    lab.write(
        "in/named.xlsm",
        edited(&lab::order(NET, "=B4*Factor"), &replacements, &[("xl/vbaProject.bin", "")]),
    );

    let never = "MARKUP, and a macro that may define it is never run";
    expect(
        &grade(&lab, &outside),
        &[("event|correct", ""), ("function|review", never), ("named|review", never)],
    );
    outside.expect_when_opened(&[lab.path("in/event.ods"), lab.path("in/function.ods")], "event function");
}

#[test]
#[ignore = "needs LibreOffice"]
fn an_xlsx_file_that_libreoffice_calculates_reaches_nothing() {
    let (lab, outside) = (patient_lab(), Outside::new());
    let web = &outside.web;
    // sheetlab has no MDETERM.
    let gross = "=B4*[1]S!B1+0*MDETERM(B4:B4)";
    let asking = |name| format!(r#"_xlfn.WEBSERVICE("{web}/{name}")"#);
    lab.write("in/needed.xlsx", lab::order(NET, &format!("=B4*IFERROR({},0)", asking("needed"))));

    let namespaces = r#"xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"
        xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships""#;
    let cells = [asking("service"), "[1]S!A1".into(), format!(r#"INDIRECT("'{web}/indirect'#$S.A1")"#)];
    let cells = cells.map(|text| format!("<c><f>{text}</f></c>")).concat();
    let sheet_end = format!(r#"<row r="20">{cells}</row></sheetData>"#);
    let link = format!(
        r#"<externalLink {namespaces}><externalBook r:id="p"><sheetNames><sheetName val="S"/></sheetNames>
        <sheetDataSet><sheetData sheetId="0"><row r="1"><cell r="B1"><v>1.2</v></cell></row></sheetData></sheetDataSet>
        </externalBook></externalLink>"#
    );
    let drawing = r#"<wsDr xmlns="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing"
        xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"
        xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><absoluteAnchor><pos x="0" y="0"/>
        <ext cx="900000" cy="900000"/><pic><nvPicPr><cNvPr id="2" name="p"/><cNvPicPr/></nvPicPr><blipFill><a:blip r:link="i"/>
        </blipFill><spPr><a:prstGeom prst="rect"/></spPr></pic><clientData/></absoluteAnchor></wsDr>"#;
    let links = relationship("l", "externalLink", "externalLinks/link.xml") + "</Relationships>";
    let file = edited(
        &lab::order(NET, gross),
        &[
            ("</sheetData>", &sheet_end),
            ("</worksheet>", r#"<drawing r:id="d"/></worksheet>"#),
            (
                "</sheets>",
                r#"</sheets><externalReferences><externalReference r:id="l"/></externalReferences>"#,
            ),
            (r#"styles.xml"/></Relationships>"#, &format!(r#"styles.xml"/>{links}"#)),
            (r#"sharedStrings.xml"/></Relationships>"#, &format!(r#"sharedStrings.xml"/>{links}"#)),
        ],
        &[
            (
                "xl/worksheets/_rels/sheet1.xml.rels",
                &relationships(&relationship("d", "drawing", "../drawings/d.xml")),
            ),
            ("xl/drawings/d.xml", drawing),
            (
                "xl/drawings/_rels/d.xml.rels",
                &relationships(&relationship("i", "image", &format!("{web}/image"))),
            ),
            ("xl/externalLinks/link.xml", &link),
            (
                "xl/externalLinks/_rels/link.xml.rels",
                &relationships(&relationship("p", "externalLinkPath", &format!("{web}/reference"))),
            ),
        ],
    );
    lab.write("in/unused.xlsx", file);
    expect(
        &grade(&lab, &outside),
        &[("needed|review", "from outside the file"), ("unused|correct", "LibreOffice calculated it")],
    );
    outside.expect_when_opened(&submissions(&lab), "needed service reference image");
}

#[test]
#[ignore = "needs LibreOffice"]
fn an_xls_file_is_declined_where_libreoffice_would_follow_its_links() {
    let (lab, outside) = (patient_lab(), Outside::new());
    let other = outside.file("other.ods");
    let bodies = [
        ("indirect", beside(&formula(&format!(r#"INDIRECT("'{other}'#$S.A1")"#)))),
        ("picture", beside(&picture(&outside))),
        ("reference", order(&format!("['{other}'#$S.A1]"))),
    ];
    let sources = bodies.map(|(name, body)| {
        lab.write(&format!("{name}.ods"), ods("", &body, &[])).path(&format!("{name}.ods"))
    });
    outside.convert(&sources, "xls", &lab.path("in"));
    outside.forget();
    let whole = lab.read("in/picture.xls");
    lab.write("in/torn.xls", [&whole[..1024], &vec![0xff; 2048], &whole[3072..]].concat());
    expect(
        &grade(&lab, &outside),
        &[
            ("indirect|review", "uses INDIRECT"),
            ("picture|correct", ""),
            ("reference|review", "links to another file"),
            ("torn|unreadable", ""),
        ],
    );
    outside.convert(&[lab.path("in/indirect.xls")], "xlsx", &lab.path("followed"));
    let followed = Workbook::open(lab.path("followed/indirect.xlsx")).unwrap();
    let cell = followed.find(&"More!A1".parse().unwrap()).and_then(|cell| followed.cell(cell));
    assert_eq!(cell.unwrap().value.to_string(), MARKER);
}

#[test]
#[ignore = "needs LibreOffice"]
fn a_small_ods_file_that_repeats_a_cell_over_a_whole_sheet_is_past_the_limit() {
    let lab = patient_lab();
    let repeated = |content| {
        let cell = format!(r#"<table:table-cell table:number-columns-repeated="1024" {content}/>"#);
        let rows = r#"<table:table-row table:number-rows-repeated="1048576">"#;
        ods("", &(order("1.2") + &sheet("More", "", &cell).replace("<table:table-row>", rows)), &[])
    };
    lab.write("in/empty.ods", repeated(""))
        .write("in/full.ods", repeated(r#"office:value-type="float" office:value="1""#));
    expect(&grade(&lab, &Outside::new()), &[("empty|correct", ""), ("full|unreadable", "the limit `cells`")]);
}
