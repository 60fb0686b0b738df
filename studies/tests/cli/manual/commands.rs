//! `docs/commands.md`, from what `--help` prints.

use super::{assert_current, table};
use crate::lab::Lab;

/// The page explains these once, so no command repeats them.
const SHARED: [&str; 4] = [
    "Print help",
    "Print the result as one JSON value",
    "Where output goes [default: `out` beside",
    "The study file, or the folder",
];

/// A command, argument or option, and what it does.
type Entry = [String; 2];

struct Help {
    about: String,
    usage: String,
    /// Each heading with its entries.
    lists: Vec<(String, Vec<Entry>)>,
}

impl Help {
    fn of(lab: &Lab, command: &str) -> Self {
        /// A long help puts an option's text on lines of its own, indented this far.
        const CONTINUED: &str = "          ";
        let text = lab.run(format!("{command} --help").trim()).stdout.replace("sheetlab.exe", "sheetlab");
        let mut lines = text.lines().filter(|line| !line.trim().is_empty());
        let about = lines.next().unwrap().to_owned();
        let usage = lines.find_map(|line| line.strip_prefix("Usage: ")).unwrap().replace(" [OPTIONS]", "");
        let mut lists: Vec<(String, Vec<Entry>)> = Vec::new();
        for line in lines.take_while(|line| *line != "Examples:") {
            if !line.starts_with(' ') {
                lists.push((line.trim_end_matches(':').to_owned(), Vec::new()));
                continue;
            }
            let (_, entries) = lists.last_mut().unwrap();
            if line.starts_with(CONTINUED) {
                let [_, meaning] = entries.last_mut().unwrap();
                *meaning += if meaning.is_empty() { "" } else { "<br>" };
                *meaning += &Vec::from_iter(line.split_whitespace()).join(" ");
            } else {
                let (name, meaning) = line.trim().split_once("  ").unwrap_or((line.trim(), ""));
                entries.push([name.to_owned(), meaning.trim().to_owned()]);
            }
        }
        Self { about, usage, lists }
    }

    fn entries(&self, of_commands: bool) -> impl Iterator<Item = &Entry> {
        let lists = self.lists.iter().filter(move |(heading, _)| (heading == "Commands") == of_commands);
        let is_shared = |meaning: &str| SHARED.iter().any(|start| meaning.starts_with(start));
        lists
            .flat_map(|(_, entries)| entries)
            .filter(move |[name, meaning]| name != "help" && !is_shared(meaning))
    }
}

fn options<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    let row = |[name, meaning]: &Entry| [format!("`{}`", name.replace(['<', '>'], "")), meaning.clone()];
    table(["Option", "Meaning"], entries.map(row))
}

/// A command with those below it. An option that several of those have stands once, with the command above them.
fn section(lab: &Lab, command: &str) -> String {
    let help = Help::of(lab, command);
    let inner = help.entries(true).map(|[name, _]| format!("{command} {name}"));
    let inner = Vec::from_iter(inner.map(|name| (Help::of(lab, &name), name)));
    let mut shared = Vec::from_iter(help.entries(false));
    let below = Vec::from_iter(inner.iter().flat_map(|(help, _)| help.entries(false)));
    for entry in &below {
        if below.iter().filter(|other| *other == entry).count() > 1 && !shared.contains(entry) {
            shared.push(entry);
        }
    }
    let head = |help: &Help| format!("`{}`: {}.", help.usage.replace(['<', '>'], ""), help.about);
    let mut text = format!("### {command}\n\n{}\n\n{}", head(&help), options(shared.iter().copied()));
    for (help, name) in &inner {
        let (own, others): (Vec<_>, Vec<_>) = help.entries(false).partition(|entry| !shared.contains(entry));
        let others = others.iter().filter_map(|[name, _]| name.split(' ').next());
        let others = others.filter(|name| name.starts_with("--") && !help.usage.contains(name));
        let others = Vec::from_iter(others.map(|name| format!("`{name}`"))).join(", ");
        let also = if others.is_empty() { others } else { format!(" It takes {others}.") };
        text += &format!("#### {name}\n\n{}{also}\n\n{}", head(help), options(own.into_iter()));
    }
    text
}

#[test]
fn the_commands_are_current() {
    let lab = Lab::empty();
    let mut text = String::new();
    for (step, commands) in Help::of(&lab, "").lists.iter().filter(|(heading, _)| heading != "Options") {
        text += &format!("## {step}\n\n");
        text.extend(commands.iter().map(|[name, _]| section(&lab, name)));
    }
    assert_current("commands.md", &text);
}
