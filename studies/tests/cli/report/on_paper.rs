//! The demo's reports on a laptop, on a phone, in print, in LaTeX and in R.

use std::{fs, path::Path, process::Command};

use serde_json::json;

use super::in_r;
use crate::{
    browser::{Browser, eventually},
    lab::Lab,
};

const MOST_PAGES: usize = 12;

#[test]
#[ignore = "needs Chromium, pdfLaTeX and R"]
fn the_demos_reports_fit_screen_and_paper_and_r_repeats_them() {
    let (lab, browser) = (Lab::empty(), Browser::start());
    assert_eq!(lab.run("demo").status, 0);
    for study in ["out", "e1/out", "crossover/out", "fault-finding/out"] {
        let out = lab.path(&format!("sheetlab-demo/{study}"));
        browser.open(&format!("file://{}", out.join("report.html").display()));
        assert_first_screen_answers(&browser, study);
        let pages = printed_pages(&browser);
        assert!((2..=MOST_PAGES).contains(&pages), "{study} has {pages} pages");
        assert_legible_on_a_phone(&browser, study);
        assert_latex_fits(&out);
        let (agrees, printed) = in_r::repeat(&out);
        assert!(agrees && printed.contains("agrees"), "{study}: {printed}");
    }
}

fn resize(browser: &Browser, width: u32, height: u32) {
    let params = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
    browser.command(
        "goog/cdp/execute",
        json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": params }),
    );
}

fn assert_first_screen_answers(browser: &Browser, study: &str) {
    resize(browser, 1366, 768);
    for part in [".opening .narrow svg", ".answers li:last-child", "#attention"] {
        let bottom =
            browser.evaluate(&format!("document.querySelector('{part}').getBoundingClientRect().bottom"));
        assert!((100.0..=768.0).contains(&bottom.as_f64().unwrap()), "{study}: {part} ends at {bottom}");
    }
}

fn printed_pages(browser: &Browser) -> usize {
    // The page decodes the PDF, which comes as Base64. Its paper is US Letter, which is shorter than A4.
    let pdf = browser.command("print", json!({}));
    let script = r"return atob(arguments[0]).match(/\/Type\s*\/Page\b/g).length";
    browser.command("execute/sync", json!({ "script": script, "args": [pdf] })).as_u64().unwrap() as usize
}

fn assert_legible_on_a_phone(browser: &Browser, study: &str) {
    resize(browser, 390, 844);
    browser.click("#appendix > p input");
    let cut = "[document.documentElement, ...document.querySelectorAll('main > section > .scroll, .fold > section > .scroll')]\
               .filter(frame => frame.scrollWidth > frame.clientWidth).length";
    eventually(&format!("nothing is cut in {study}"), || browser.evaluate(cut) == 0);
    // Every figure's text has 14 of its own pixels.
    let smallest = "Math.min(...[...document.querySelectorAll('figure svg')].filter(svg => svg.checkVisibility())\
                    .map(svg => 14 * svg.getBoundingClientRect().width / svg.viewBox.baseVal.width))";
    assert!(browser.evaluate(smallest).as_f64().unwrap() >= 12.0, "{study}");
    assert_eq!(browser.evaluate("getComputedStyle(document.querySelector('nav')).position"), "static");
}

/// The manuscript, and every table in a plain article.
fn assert_latex_fits(out: &Path) {
    let files = fs::read_dir(out.join("tables"))
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let tables = String::from_iter(
        files
            .filter(|name| name.ends_with(".tex"))
            .map(|name| format!("\\input{{tables/{name}}}\\clearpage\n")),
    );
    let head = r"\documentclass{article}\usepackage{booktabs,graphicx,longtable}\begin{document}";
    fs::write(out.join("all.tex"), format!("{head}\n{tables}\\end{{document}}\n")).unwrap();
    for document in ["manuscript.tex", "all.tex"] {
        let mut latex = Command::new("pdflatex");
        let run = latex
            .args(["-interaction=nonstopmode", document])
            .current_dir(out)
            .output()
            .expect("pdfLaTeX is installed");
        let log = String::from_utf8_lossy(&run.stdout);
        assert!(
            run.status.success() && !log.contains("Overfull") && !log.contains("Float too large"),
            "{log}"
        );
    }
}
