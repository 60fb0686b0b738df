//! The steps and the examples in `--help`. `docs/commands.md` is generated from it.

use clap::{Subcommand, builder::Styles};

/// Every command, under the step of a study at which it is used.
const STEPS: [(&str, &[&str]); 7] = [
    ("Start", &["demo", "init"]),
    ("Design a study", &["check", "mutate", "suggest", "random", "simulate", "power", "freeze"]),
    ("Conduct it", &["serve", "assign", "prepare"]),
    ("Grade it", &["run", "grade", "review", "gradebook", "feedback"]),
    ("Analyse and publish it", &["analyze", "stats", "package"]),
    ("Examine workbooks", &["inspect", "diagnose", "recalc", "score"]),
    ("Set up a shell", &["completions"]),
];

/// The layout of the program's own help. clap cannot put headings between commands, so they are listed here.
pub fn help_template() -> String {
    let program = super::Command::augment_subcommands(clap::Command::new(""));
    let width = program.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    let styles = Styles::default();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (step, names) in STEPS {
        template += &format!("\n{header}{step}:{header:#}\n");
        for command in names.iter().filter_map(|name| program.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
            template += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
        }
    }
    template + &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}")
}

/// The end of a command's help, from command lines without the program's name.
macro_rules! examples {
    ($($line:literal),+ $(,)?) => {
        concat!("Examples:" $(, "\n  sheetlab ", $line)+)
    };
}
pub(super) use examples;

/// The end of the program's own help.
pub const AFTER_HELP: &str = concat!(
    examples!("demo", "init --from solution.xlsx", "run study.toml"),
    "\n\n`sheetlab help COMMAND` gives a command's options and examples.\n\
     Exit status: 0 done; 1 done, and something needs attention; 2 could not run."
);

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use clap::{Command, CommandFactory};
    use regex::Regex;
    use walkdir::WalkDir;

    use crate::Cli;

    /// The program and every command below it, each with the words that call it.
    fn commands() -> Vec<(String, Command)> {
        fn below(call: String, command: &Command) -> Vec<(String, Command)> {
            let inner = command.get_subcommands();
            let inner = inner.flat_map(|inner| below(format!("{call} {}", inner.get_name()), inner));
            inner.chain([(call.clone(), command.clone())]).collect()
        }
        below("sheetlab".to_owned(), &Cli::command())
    }

    /// Parses a line as a shell hands it over: without quotes, and up to a comment, a pipe or a redirection.
    fn assert_parses(line: &str) {
        let word = Regex::new(r#"'[^']*'|"[^"]*"|\S+"#).unwrap();
        let words = word.find_iter(line).map(|word| word.as_str());
        let words = words.take_while(|word| !["#", "|", ">"].contains(word));
        if let Err(error) =
            Cli::command().try_get_matches_from(words.map(|word| word.trim_matches(['"', '\''])))
        {
            assert!(!error.use_stderr(), "{line}\n{error}");
        }
    }

    fn manual() -> String {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let pages = WalkDir::new(root.join("docs")).into_iter().map(|entry| entry.unwrap().into_path());
        let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
        pages.chain([root.join("README.md")]).map(|path| fs::read_to_string(path).unwrap()).collect()
    }

    #[test]
    fn every_command_has_examples_of_itself_that_parse() {
        Cli::command().debug_assert();
        for (call, command) in commands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples = Vec::from_iter(help.lines().filter_map(|line| line.strip_prefix("  ")));
            assert!(!examples.is_empty(), "`{call}` has no example");
            for example in examples {
                assert!(format!("{example} ").starts_with(&format!("{call} ")), "{call}: {example}");
                assert_parses(example);
            }
        }
    }

    #[test]
    fn every_command_line_of_the_manual_parses() {
        let manual = manual();
        let blocks = manual.split("```").skip(1).step_by(2).flat_map(str::lines);
        let lines = blocks.map(|line| line.trim_start_matches("$ "));
        let lines = Vec::from_iter(lines.filter(|line| line.starts_with("sheetlab ")));
        assert!(!lines.is_empty());
        lines.into_iter().for_each(assert_parses);
    }

    #[test]
    fn every_command_is_listed_under_one_step() {
        let mut program = Cli::command();
        let help = program.render_help().to_string();
        let commands = program.get_subcommands().filter(|command| command.get_name() != "help");
        for command in commands {
            let start = format!("  {} ", command.get_name());
            assert_eq!(help.lines().filter(|line| line.starts_with(&start)).count(), 1, "{start}\n{help}");
        }
    }

    #[test]
    fn every_option_has_help() {
        for (call, command) in commands() {
            for argument in command.get_arguments().filter(|argument| !argument.is_hide_set()) {
                assert!(argument.get_help().is_some(), "`{}` of `{call}` has no help", argument.get_id());
            }
        }
    }
}
