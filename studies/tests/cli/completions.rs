//! `sheetlab completions`

use crate::lab::Lab;

#[test]
fn each_shell_gets_a_script_with_commands_and_options() {
    for (shell, own) in [
        ("bash", "complete -F _sheetlab"),
        ("zsh", "#compdef sheetlab"),
        ("fish", "complete -c sheetlab"),
        ("PowerShell", "Register-ArgumentCompleter -Native -CommandName 'sheetlab'"),
        ("elvish", "edit:completion:arg-completer[sheetlab]"),
    ] {
        let run = Lab::empty().run(&format!("completions {shell}"));
        assert_eq!(run.status, 0, "{run:?}");
        assert!([own, "gradebook", "second-rater"].iter().all(|part| run.stdout.contains(part)), "{shell}");
    }
}
