//! The guide's study, made by following its pages.

use std::fs;

use super::{read, root};
use crate::lab::Lab;

const PAGES: [&str; 6] = ["1-design", "2-faults", "3-steps", "4-plan", "5-run", "6-report"];

/// These take long on the guide's workbooks or wait for a person. They have tests of their own.
const PASSED_OVER: [&str; 5] = ["mutate", "simulate", "run out/simulation", "serve", "review"];

#[test]
fn the_guide_runs_as_written() {
    let lab = Lab::empty();
    for task in ["tariff", "catering"] {
        let workbook = fs::read(root().join(format!("studies/{task}/reference.xlsx"))).unwrap();
        lab.write(&format!("{task}.xlsx"), &workbook);
        // In place of the work in the browser.
        lab.write(&format!("submissions/{task}/P01.xlsx"), &workbook);
    }
    let guide = PAGES.map(|page| read(format!("docs/guide/{page}.md"))).concat();
    for block in guide.split("```").skip(1).step_by(2) {
        if let Some(addition) = block.strip_prefix("toml\n# Add to ") {
            let (file, text) = addition.split_once('\n').unwrap();
            lab.write(file, [lab.read(file), format!("\n{text}").into()].concat());
        }
        let commands = block.lines().filter_map(|line| line.strip_prefix("sheetlab "));
        for command in commands.filter(|command| !PASSED_OVER.iter().any(|start| command.starts_with(start)))
        {
            let run = lab.run(command);
            assert!(run.status < 2, "{command}: {run:?}");
        }
    }
    for made in ["tariff.faults.json", "study.frozen-1.md", "out/report.html", "out/package"] {
        assert!(lab.path(made).exists(), "{made}");
    }
}
