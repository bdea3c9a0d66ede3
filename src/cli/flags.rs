//! Flags from the library's declarations of options, and back.

use std::path::PathBuf;

use beans::{Error, Options, Result, Setting, Takes};
use clap::{Arg, ArgAction, ArgMatches, value_parser};

/// The flags for the options that `wanted` picks.
pub fn for_settings(wanted: impl Fn(&Setting) -> bool) -> impl Iterator<Item = Arg> {
    let settings = Setting::ALL.iter();
    settings.filter(move |setting| wanted(setting)).map(flag)
}

fn flag(setting: &Setting) -> Arg {
    let mut flag = Arg::new(setting.name)
        .long(setting.name)
        .help(setting.help)
        .help_heading(setting.group.title());
    if setting.name == "output" {
        flag = flag.short('o');
    }
    match setting.takes {
        Takes::One(value) => flag
            .value_name(value)
            .allow_hyphen_values(may_be_negative(value)),
        Takes::Many(value) => flag
            .value_name(value)
            .action(ArgAction::Append)
            .help(format!("{}. Repeat the flag for more", setting.help)),
        // The value must follow `=`, or a flag without one would swallow the next input.
        Takes::Optional(value) => flag
            .value_name(value)
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true"),
        _ => flag
            .action(ArgAction::Set)
            .num_args(0)
            .default_missing_value("true"),
    }
}

/// Whether a value that help shows in this way may start with a minus sign.
fn may_be_negative(value_name: &str) -> bool {
    ["N", "F", "DEG", "A[..B]", "TEXT"].contains(&value_name) || value_name.ends_with("X,Y")
}

/// Each flag that was given, with its values.
pub fn given(matches: &ArgMatches) -> impl Iterator<Item = (&'static Setting, Vec<String>)> {
    Setting::ALL.iter().filter_map(|setting| {
        // It is an error to ask for a flag that this command does not have.
        let values = matches.try_get_many::<String>(setting.name).ok()??;
        Some((setting, values.cloned().collect()))
    })
}

/// The options that were given as flags.
pub fn options(matches: &ArgMatches) -> Options {
    let mut options = Options::new();
    for (setting, values) in given(matches) {
        for value in values {
            options = options.set(setting.name, value);
        }
    }
    options
}

/// `--report json`.
pub fn report() -> Arg {
    let help = "Print the result as one JSON object on stdout";
    Arg::new("report")
        .long("report")
        .value_name("FORMAT")
        .value_parser(["json"])
        .ignore_case(true)
        .help(help)
}

/// Whether [`report`] was given, which it may not be if the layout goes `to_stdout`.
pub fn wants_report(matches: &ArgMatches, to_stdout: bool) -> Result<bool> {
    match matches.contains_id("report") {
        true if to_stdout => Err(Error::option(
            "report",
            "this and `-o -` both need stdout; write the layout to a file",
        )),
        wanted => Ok(wanted),
    }
}

/// The layout file that a command works on.
pub fn layout() -> Arg {
    Arg::new("layout")
        .value_name("LAYOUT")
        .required(true)
        .value_parser(value_parser!(PathBuf))
        .help("A layout file, or a dressed map")
}

/// The path given for [`layout`].
pub fn layout_path(matches: &ArgMatches) -> PathBuf {
    matches
        .get_one::<PathBuf>("layout")
        .cloned()
        .unwrap_or_default()
}
