//! `beans init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use beans::{Error, Result};
use clap::{Arg, ArgMatches, Command, value_parser};

use super::console::Console;
use super::exit::Exit;

const SCENE: &str = "scene.toml";

/// A sprite of the glade example, which the starter shares.
macro_rules! art {
    ($name:literal) => {
        (
            concat!("art/", $name, ".png"),
            include_bytes!(concat!("../../examples/glade/art/", $name, ".png")),
        )
    };
}

const FILES: &[(&str, &[u8])] = &[
    (SCENE, include_bytes!("starter.toml")),
    art!("birch"),
    art!("bush"),
    art!("daisy"),
    art!("grass"),
    art!("lupin"),
    art!("maple"),
    art!("mushroom"),
    art!("oak"),
    art!("pebble"),
    art!("pine"),
    art!("rock"),
    art!("tent"),
];

pub fn command() -> Command {
    let help = "Where to write scene.toml and art/; created if it is missing [default: the current folder]";
    Command::new("init")
        .about("Write a small working scene, with art, to start from")
        .after_help("Example:\n  beans init meadow && beans place meadow/scene.toml")
        .arg(
            Arg::new("folder")
                .value_name("DIR")
                .value_parser(value_parser!(PathBuf))
                .help(help),
        )
}

pub fn run(matches: &ArgMatches, console: Console) -> Result<Exit> {
    let folder = matches
        .get_one::<PathBuf>("folder")
        .cloned()
        .unwrap_or_default();
    // A link counts even if it leads nowhere.
    if let Some(taken) = FILES
        .iter()
        .map(|(name, _)| folder.join(name))
        .find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Error::content(
            taken,
            "this already exists, and init overwrites nothing; name another folder",
        ));
    }
    let mut created = Vec::new();
    for (name, content) in FILES {
        let path = folder.join(name);
        if let Err(error) = create(&path, content, &mut created) {
            // Half a starter would be refused by the next attempt.
            for path in created {
                fs::remove_file(path).ok();
            }
            return Err(Error::write(path, error));
        }
    }
    let scene = folder.join(SCENE);
    let sprites = FILES.len() - 1;
    let art = folder.join("art");
    console.say(format_args!(
        "wrote {} and {sprites} sprites in {}",
        scene.display(),
        art.display()
    ));
    console.say(format_args!("next: beans place {}", as_argument(&scene)));
    Ok(Exit::Done)
}

/// Writes a file that does not exist yet, and notes it as soon as it does.
fn create(path: &Path, content: &[u8], created: &mut Vec<PathBuf>) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut file = File::create_new(path)?;
    created.push(path.into());
    file.write_all(content)
}

/// A path as it must be typed in a shell.
fn as_argument(path: &Path) -> String {
    let text = path.display().to_string();
    let text = if text.starts_with('-') {
        format!("./{text}")
    } else {
        text
    };
    if text
        .chars()
        .all(|c| c.is_alphanumeric() || std::path::is_separator(c) || "._-:".contains(c))
    {
        text
    } else if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
