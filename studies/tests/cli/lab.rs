//! A small study in a temporary folder.

use std::{collections::BTreeMap, fs, path::PathBuf, process::Command};

use sheetlab_analysis::Table;
use tempfile::TempDir;

pub const NET: &str = "=B1*B2";
pub const GROSS: &str = "=B4*1.2";

/// Tests add tables below its last line, 19.
pub const STUDY: &str = r#"format = 1
tolerance = 0.005

[workbooks]
reference = "order.xlsx"
submissions = "in"

[inputs]
price = "Order!B1"
quantity = "Order!B2"

[outputs]
net = "Order!B4"
gross = "Order!B5"

[[hidden]]
name = "bulk"
kind = "regression"
inputs = { price = 2.5, quantity = 100 }
"#;

pub const PARTICIPANTS: &str = "[participants]\nfile = \"people.csv\"\nid = \"id\"\n";

/// A sheet `Order` with a label in column A and a number or formula in column B. An empty label skips a row.
pub fn workbook(rows: &[(&str, &str)]) -> Vec<u8> {
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet().set_name("Order").unwrap();
    for (&(label, content), row) in rows.iter().zip(0..).filter(|((label, _), _)| !label.is_empty()) {
        sheet.write(row, 0, label).unwrap();
        match content.parse::<f64>() {
            Ok(number) => sheet.write(row, 1, number).unwrap(),
            Err(_) => sheet.write_formula(row, 1, content).unwrap(),
        };
    }
    file.save_to_buffer().unwrap()
}

/// The study's workbook with these two formulas.
pub fn order(net: &str, gross: &str) -> Vec<u8> {
    workbook(&[("Price", "4"), ("Quantity", "3"), ("", ""), ("Net total", net), ("Gross total", gross)])
}

pub struct Lab(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// The `errors` or `warnings`, each as `line: message (help)`.
    pub fn problems(&self, kind: &str) -> Vec<String> {
        let line = |problem: &serde_json::Value| {
            let text = |key: &str| problem[key].as_str().unwrap_or_default().to_owned();
            format!("{}: {} ({})", problem["line"], text("message"), text("help"))
        };
        self.json()[kind].as_array().unwrap().iter().map(line).collect()
    }
}

impl Lab {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn new(study: &str) -> Self {
        let lab = Self::empty();
        lab.write("study.toml", study).write("order.xlsx", order(NET, GROSS));
        lab
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Runs sheetlab in the folder, without LibreOffice.
    pub fn run(&self, arguments: &str) -> Run {
        self.run_with(arguments, &[("SHEETLAB_SOFFICE", "none")])
    }

    pub fn run_with(&self, arguments: &str, environment: &[(&str, &str)]) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sheetlab"));
        command.current_dir(self.0.path()).args(arguments.split(' ')).envs(environment.iter().copied());
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Some columns of a table that sheetlab wrote, each row joined by `|`.
    pub fn rows(&self, name: &str, columns: &[&str]) -> Vec<String> {
        rows(&self.read(name), columns)
    }
}

pub fn rows(csv: &[u8], columns: &[&str]) -> Vec<String> {
    let table = Table::from_bytes("table", csv).unwrap();
    let cells: BTreeMap<_, _> = columns.iter().map(|column| (column, table.texts(column).unwrap())).collect();
    let row =
        |row: usize| columns.iter().map(|column| cells[column][row].unwrap_or_default()).collect::<Vec<_>>();
    (0..table.height()).map(|index| row(index).join("|")).collect()
}
