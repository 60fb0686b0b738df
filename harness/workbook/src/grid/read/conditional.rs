//! Conditional formats. Icons, and the kinds that a file stores as extensions, are left out.

use sheetlab_model::Area;

use super::{Looks, layout::areas};
use crate::{
    ReadError,
    grid::{
        formulas::without_prefixes,
        layout::{ConditionalFormat, Rule, Stop},
        write::absolute,
    },
    xml::{Tag, Xml},
};

/// The rules of one `conditionalFormatting` element, each with its priority.
pub(super) fn read(
    xml: &mut Xml,
    group: &Tag,
    looks: &Looks,
) -> Result<Vec<(u32, ConditionalFormat)>, ReadError> {
    let (areas, mut found) = (areas(&group.text_of("sqref")), Vec::new());
    while let Some(tag) = xml.next_inside(group)? {
        let (mut formulas, mut stops, mut colours) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(inner) = xml.next_inside(&tag)? {
            match inner.name() {
                "formula" => formulas.push(without_prefixes(&xml.text(&inner)?)),
                "cfvo" => stops.push(Stop { kind: inner.text_of("type"), value: inner.get("val") }),
                "color" => colours.extend(looks.palette.colour(&inner)),
                _ => {}
            }
        }
        let Some(&first) = areas.first() else { continue };
        let rule = match tag.text_of("type").as_str() {
            "colorScale" => (stops.len() == colours.len()).then_some(Rule::Scale { stops, colours }),
            "dataBar" => (stops.len() == 2 && colours.len() == 1).then_some(Rule::Bar { stops, colours }),
            _ => {
                let format = tag.parse::<usize>("dxfId").and_then(|place| looks.formats.get(place).cloned());
                condition(&tag, &formulas, first)
                    .zip(format)
                    .map(|(formula, format)| Rule::Formula { formula, format })
            }
        };
        let priority = tag.parse("priority").unwrap_or(u32::MAX);
        found.extend(rule.map(|rule| (priority, ConditionalFormat { areas: areas.clone(), rule })));
    }
    Ok(found)
}

/// The formula that is true where the rule holds.
fn condition(rule: &Tag, formulas: &[String], area: Area) -> Option<String> {
    let (cell, range, is_set) = (area.first, absolute(area), |name| rule.flag(name) == Some(true));
    Some(match (rule.text_of("type").as_str(), formulas) {
        ("cellIs", [low, high, ..]) if rule.text_of("operator").to_lowercase().ends_with("between") => {
            let inside = format!("AND({cell}>=MIN({low},{high}),{cell}<=MAX({low},{high}))");
            if rule.text_of("operator") == "between" { inside } else { format!("NOT({inside})") }
        }
        ("cellIs", [bound, ..]) => format!("{cell}{}({bound})", comparison(&rule.text_of("operator"))?),
        ("duplicateValues", _) => format!("COUNTIF({range},{cell})>1"),
        ("uniqueValues", _) => format!("COUNTIF({range},{cell})=1"),
        ("top10", _) => {
            let rank: u32 = rule.parse("rank")?;
            let rank = if is_set("percent") {
                format!("MAX(1,INT(COUNT({range})*{rank}%))")
            } else {
                rank.to_string()
            };
            let test = if is_set("bottom") { "<=SMALL" } else { ">=LARGE" };
            format!("AND(ISNUMBER({cell}),{cell}{test}({range},MIN({rank},COUNT({range}))))")
        }
        ("aboveAverage", _) => {
            let side = if rule.flag("aboveAverage") == Some(false) { "<" } else { ">" };
            let or_equal = if is_set("equalAverage") { "=" } else { "" };
            format!("AND(ISNUMBER({cell}),{cell}{side}{or_equal}AVERAGE({range}))")
        }
        // The rules for text, blanks, errors and dates store their formula.
        (_, [formula, ..]) => formula.clone(),
        _ => return None,
    })
}

fn comparison(operator: &str) -> Option<&'static str> {
    Some(match operator {
        "equal" => "=",
        "notEqual" => "<>",
        "lessThan" => "<",
        "lessThanOrEqual" => "<=",
        "greaterThan" => ">",
        "greaterThanOrEqual" => ">=",
        _ => return None,
    })
}
