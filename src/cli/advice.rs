//! The library words its advice for `beans place`. Other commands say whose flags it names.

use clap::Command;

use super::studio;

/// A line for each flag in `message` that the command `name` lacks and another has.
pub fn on_foreign_flags(message: &str, name: &str, beans: &Command) -> Vec<String> {
    let words = message.split(|c: char| !c.is_ascii_alphabetic() && c != '-');
    let mut notes = Vec::new();
    for flag in words.filter_map(|word| word.strip_prefix("--")) {
        let mut owners: Vec<&str> = beans
            .get_subcommands()
            .filter(|command| has_flag(command, flag))
            .map(Command::get_name)
            .collect();
        let is_own = owners.contains(&name);
        // The studio only takes those of `place`.
        owners.retain(|&owner| owner != studio::NAME);
        if is_own || owners.is_empty() {
            continue;
        }
        let note = format!(
            "--{flag} is an option of `beans {}`",
            owners.join("` and `beans ")
        );
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    notes
}

fn has_flag(command: &Command, flag: &str) -> bool {
    command
        .get_arguments()
        .any(|known| known.get_long() == Some(flag))
}
