//! Flags from the library's table of options, and back.

use std::path::PathBuf;

use beans::{Error, Group, Options, Result, Setting, Takes};
use clap::{Arg, ArgAction, ArgMatches, value_parser};

/// The flags for the options that `wanted` picks.
pub fn for_settings(wanted: impl Fn(&Setting) -> bool) -> impl Iterator<Item = Arg> {
    Setting::ALL
        .iter()
        .filter(move |setting| wanted(setting))
        .map(|setting| {
            let flag = Arg::new(setting.name)
                .long(setting.name)
                .help(setting.help)
                .help_heading(heading(setting.group));
            let flag = if setting.name == "output" {
                flag.short('o')
            } else {
                flag
            };
            // A value may be left out only after `=`, or it would swallow the next input.
            let optional = |flag: Arg| {
                flag.num_args(0..=1)
                    .require_equals(true)
                    .default_missing_value("true")
            };
            let is_numeric = |value: &str| {
                ["N", "F", "DEG", "A[..B]", "TEXT"].contains(&value) || value.ends_with("X,Y")
            };
            match setting.takes {
                Takes::One(value) => flag
                    .value_name(value)
                    .allow_hyphen_values(is_numeric(value)),
                Takes::Many(value) => flag
                    .value_name(value)
                    .action(ArgAction::Append)
                    .help(format!("{}. Repeat the flag for more", setting.help)),
                Takes::Optional(value) => optional(flag).value_name(value),
                _ => flag
                    .action(ArgAction::Set)
                    .num_args(0)
                    .default_missing_value("true"),
            }
        })
}

fn heading(group: Group) -> &'static str {
    match group {
        Group::Canvas => "Canvas",
        Group::Layer => "How many, and in what pattern",
        Group::Sprites => "Sprites",
        Group::Where => "Where sprites may go",
        Group::Picture => "Picture",
        _ => "Output",
    }
}

/// The options that were given as flags.
pub fn options(matches: &ArgMatches) -> Options {
    let values = |setting: &Setting| {
        matches
            .try_get_many::<String>(setting.name)
            .ok()
            .flatten()
            .into_iter()
            .flatten()
    };
    let given = Setting::ALL
        .iter()
        .flat_map(|setting| values(setting).map(|value| (setting.name, value)));
    given.fold(Options::new(), |options, (name, value)| {
        options.set(name, value)
    })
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
        .help("A layout file")
}

/// The path given for [`layout`].
pub fn layout_path(matches: &ArgMatches) -> PathBuf {
    matches
        .get_one::<PathBuf>("layout")
        .cloned()
        .unwrap_or_default()
}
