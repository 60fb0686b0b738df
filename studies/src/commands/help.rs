//! The examples in `--help`.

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
        let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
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
    fn every_option_has_help_and_is_in_the_manual() {
        let manual = manual();
        let option = Regex::new("--([a-z][a-z-]*)").unwrap();
        let named = Vec::from_iter(option.find_iter(&manual).map(|option| &option.as_str()[2..]));
        for (call, command) in commands() {
            for argument in command.get_arguments().filter(|argument| !argument.is_hide_set()) {
                let id = argument.get_id();
                assert!(argument.get_help().is_some(), "`{id}` of `{call}` has no help");
                assert!(argument.get_long().is_none_or(|long| named.contains(&long)), "`{id}` of `{call}`");
            }
        }
    }
}
