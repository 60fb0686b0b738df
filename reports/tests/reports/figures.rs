//! The layout of figures, measured in a browser.

use std::{fs, process::Command};

use crate::{experiment, files};

/// Replaces the page by a list of the labels that leave their figure or cover another.
const MEASURE: &str = r#"<script>
const faults = [];
let labels = 0;
for (const svg of document.querySelectorAll("svg")) {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
  labels += texts.length;
  texts.forEach(([text, a], at) => {
    if (a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom) faults.push(text);
    for (const [other, b] of texts.slice(0, at)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 2) faults.push(text + " over " + other);
    }
  });
}
document.body.textContent = labels ? `faults: [${faults}]` : "no labels";
</script></body>"#;

#[test]
#[ignore = "needs Chromium"]
fn no_label_is_clipped_or_covered_at_any_size() {
    let long =
        "Versuchsgruppe mit TABELLENKALKULATIONSQUALITÄTSSICHERUNGSMASSNAHMEN und schriftlicher Anleitung";
    let browser = ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find_map(|name| which::which(name).ok());
    let browser = browser.expect("Chromium is not installed");
    for (size, conditions, outputs) in
        [(2, ["a", "b"], 1), (3, [long, "b"], 3), (250, [long, &long[19..]], 120)]
    {
        let outputs: Vec<_> =
            (0..outputs).map(|at| format!("{}_{at}", conditions[0].replace(' ', "_"))).collect();
        let mut report = experiment(size, conditions, &outputs);
        report.simulated = true;
        let folder = tempfile::tempdir().unwrap();
        let page = folder.path().join("report.html");
        fs::write(&page, files(&report)[0].1.replace("</body>", MEASURE)).unwrap();
        let output = Command::new(&browser)
            .args([
                "--headless",
                "--no-sandbox",
                "--disable-background-networking",
                "--window-size=1200,900",
                "--dump-dom",
            ])
            .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
            .arg(&page)
            .output()
            .unwrap();
        let dom = String::from_utf8_lossy(&output.stdout);
        assert!(
            dom.contains("<body>faults: []"),
            "{size}: {:?}",
            dom.split_once("<body>").map(|parts| parts.1)
        );
    }
}
