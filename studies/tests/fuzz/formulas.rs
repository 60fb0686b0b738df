//! Formulas, number formats and addresses.

use std::sync::LazyLock;

use rand::{RngExt, seq::IndexedRandom};
use sheetlab_model::{Address, AreaAddress, Position};
use sheetlab_workbook::{Calculator, Patch, PlantedName, SavedValues, Workbook, formula::Formula};

use crate::{
    Rng, fuzz,
    mutate::{mutated, number, word},
    workbooks,
};

const FUNCTIONS: &str = "ADDRESS AGGREGATE ANCHORARRAY AND AVERAGE AVERAGEIF AVERAGEIFS BINOM.DIST CEILING CEILING.MATH \
    CELL CHAR CHIINV CHOOSE CHOOSECOLS CHOOSEROWS CODE COLUMN COLUMNS COMBIN CONCAT CORREL COUNTBLANK COUNTIF COUNTIFS \
    CUMIPMT CUMPRINC DATE DATEDIF DATEVALUE DAY DAYS DAYS360 DB DDB DROP EDATE EOMONTH EVEN FACT FILTER FIND FLOOR \
    FORECAST FORMULATEXT FREQUENCY FV GCD HLOOKUP HOUR HSTACK IF IFERROR IFS INDEX INDIRECT IPMT IRR ISEVEN ISOWEEKNUM \
    LARGE LCM LEFT LET LOG LOOKUP MATCH MAXIFS MEDIAN MID MIRR MMULT MOD MODE MROUND NETWORKDAYS NETWORKDAYS.INTL \
    NORM.INV NPER NPV OFFSET PERCENTILE PERCENTILE.EXC PERMUT PMT POISSON POWER PROPER QUARTILE QUARTILE.EXC QUOTIENT \
    RANK RATE REPLACE REPT RIGHT ROUND ROUNDUP ROW ROWS SEARCH SECOND SEQUENCE SINGLE SMALL SORT SORTBY STDEV SUBSTITUTE \
    SUBTOTAL SUM SUMIF SUMIFS SUMPRODUCT SUMXMY2 SWITCH T.INV TAKE TEXT TEXTAFTER TEXTBEFORE TEXTJOIN TEXTSPLIT TIME \
    TIMEVALUE TOCOL TOROW TRANSPOSE TRUNC UNICHAR UNIQUE VALUE VLOOKUP VSTACK WEEKDAY WEEKNUM WORKDAY WORKDAY.INTL \
    XLOOKUP XMATCH XNPV YEAR YEARFRAC";

const OPERANDS: &str = r#"1 2 3 0 -1 45000 TRUE #N/A "" "a" "é😀ß" "*a?~" ">=2" "1/2/2024" "2020-01-15" "9:30" "5%"
    "0000011" "D" "Order!A1" A1 B1 B2 Z9 K2 A1:B5 B1:B2 A1:C1 $B$1:B4 XFD1048576 XFD1048575:XFD1048576 {1,2;3,4} {1} {"a",2}
    Rate Stock Stock[Price] Stock[[#Totals],[Item]:[Price]] Stock[@Price] Order:List!A1 'List'!A1:B3 [1]S!A1 D1# @B1:B2"#;

const FORMATS: &str = r##"0 0.00 #,##0.00,, 0% 0.0E+00 ##0.0E-0 ?/? General @ yyyy-mm-dd dddd,mmmmm h:mm:ss.000 [h]:mm
    AM/PM [Red] [Color12] [$€-407] [>5] "a" \x _) *- ; ;; . , e 00000000000000000000.00000000000000000000"##;

static BOOK: LazyLock<Workbook> = LazyLock::new(|| Workbook::from_bytes(workbooks::plain()).unwrap());

fn expression(rng: &mut Rng, depth: u32) -> String {
    match rng.random_range(if depth == 0 { 0..4 } else { 3..12 }) {
        0 => word(rng, "-1 0.5 255 32768 2958465 2147483648 -2147483649 4294967296 1e19 -1e19 1e308 1e-300")
            .into(),
        1..=3 => word(rng, OPERANDS).into(),
        4 => {
            let operator = ["+", "-", "*", "/", "^", "&", "=", "<", ":", " ", ","].choose(rng).unwrap();
            format!("({}{operator}{})", expression(rng, depth - 1), expression(rng, depth - 1))
        }
        _ => {
            let count = *[1, 1, 2, 2, 2, 3, 3, 3, 4, 5, 6].choose(rng).unwrap();
            let arguments = Vec::from_iter((0..count).map(|_| {
                let depth = if rng.random_bool(0.25) { depth - 1 } else { 0 };
                expression(rng, depth)
            }));
            format!("{}({})", word(rng, FUNCTIONS), arguments.join(","))
        }
    }
}

/// Whether it gives a value in `K2`.
fn calculates(text: &str) -> bool {
    let cell = BOOK.find(&"Order!K2".parse().unwrap()).unwrap();
    let formula = Formula::new(text, cell.position);
    for copy in [Position::default(), Position::LAST] {
        formula.text_at(copy);
    }
    if let Ok(tree) = formula.tree() {
        BOOK.regions(tree, cell);
    }
    let mut calculator = Calculator::new(&BOOK);
    calculator.set_formula(cell, formula);
    calculator.value(cell).is_ok()
}

#[test]
fn calls_with_awkward_arguments() {
    fuzz(2000, |rng| expression(rng, 2), |text| calculates(text));
}

#[test]
fn mistyped_formulas() {
    let make = |rng: &mut Rng| {
        let text = expression(rng, 2);
        mutated(rng, &text)
    };
    fuzz(200, make, |text| {
        let cell = BOOK.find(&"Order!K2".parse().unwrap()).unwrap();
        if let Ok(bytes) = Patch::new(&BOOK).set_formula(cell, text).write(SavedValues::Dropped) {
            Workbook::from_bytes(bytes).expect("a patched workbook can be read");
        }
        calculates(text)
    });
}

#[test]
fn number_formats() {
    let make = |rng: &mut Rng| {
        let format = String::from_iter((0..rng.random_range(1..4)).map(|_| word(rng, FORMATS)));
        let format = if rng.random() { mutated(rng, &format) } else { format };
        (format, number(rng).parse::<f64>().unwrap())
    };
    fuzz(100, make, |(format, number)| {
        let mut file = rust_xlsxwriter::Workbook::new();
        let style = rust_xlsxwriter::Format::new().set_num_format(format);
        file.add_worksheet().write_with_format(0, 0, 1, &style).unwrap();
        let book = Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap();
        let (cell, formats) = (book.find(&"Sheet1!A1".parse().unwrap()).unwrap(), book.formats().unwrap());
        for value in [(*number).into(), (-number).into(), 0.999_999_9.into(), "text".into()] {
            formats.text(cell, &value);
            formats.text_colour(cell, &value);
        }
        calculates(&format!("TEXT({number:e},\"{}\")", format.replace('"', "\"\"")))
    });
}

#[test]
fn an_address_that_can_be_read_survives_being_written() {
    let make = |rng: &mut Rng| {
        let text = word(rng, "Order!B2 'Ada''s'!$B$2:C5 ='a!b'!A1 '''a'''!A1 'a'!A1 _sl_1_C5");
        mutated(rng, text)
    };
    fuzz(2000, make, |text| {
        if let Some(name) = PlantedName::parse(text) {
            assert_eq!(PlantedName::parse(&name.to_string()), Some(name));
        }
        if let Ok(area) = text.parse::<AreaAddress>() {
            assert!(area.to_string().parse() == Ok(area), "the range changed");
        }
        text.parse::<Address>().is_ok()
    });
}
