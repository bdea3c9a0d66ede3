//! The options that say how a layout is drawn and written, which `render` shares with `place`.

use std::path::PathBuf;

use super::Table;
use super::value::Value;
use crate::colour::Colour;
use crate::error::Result;
use crate::files::paths;
use crate::layout::{Background, Filter, Picture};

/// What is written, and how.
#[derive(Clone, Debug, Default)]
pub struct Delivery {
    pub files: Vec<PathBuf>,
    /// Whether `-` was among the outputs.
    pub to_stdout: bool,
    pub debug: bool,
    pub smallest: bool,
    pub bodies: bool,
    pub above: Option<String>,
    pub force: bool,
    pub partial: bool,
    pub verify: bool,
}

impl Delivery {
    /// `usual` are the files that are written if the table names no output.
    pub fn read(table: &Table, usual: &[&str]) -> Result<Self> {
        let (dashes, named): (Vec<_>, Vec<_>) = table
            .list("output")
            .iter()
            .partition(|value| value.text().is_ok_and(|text| text == "-"));
        let mut files = named
            .into_iter()
            .map(Value::path)
            .collect::<Result<Vec<_>>>()?;
        if table.get("output").is_none() {
            files = usual.iter().map(PathBuf::from).collect();
        }
        if files.is_empty() && table.switch("verify-outputs")? {
            return Err(table
                .need("verify-outputs")?
                .error("there is no file to compare; name one as an output"));
        }
        let smallest = table.read("compression", |value| {
            value.choice(&[("fast", false), ("small", true)])
        })?;
        Ok(Self {
            files,
            to_stdout: !dashes.is_empty(),
            debug: table.switch("debug")?,
            smallest: smallest.unwrap_or(false),
            bodies: table.switch("bodies")?,
            above: table.read("above", Value::name)?,
            force: table.switch("force")?,
            partial: table.switch("partial")?,
            verify: table.switch("verify-outputs")?,
        })
    }
}

/// `picture` with the table's picture options in place of its own.
pub fn picture(table: &Table, picture: Picture) -> Result<Picture> {
    Ok(Picture {
        background: table
            .read("background", background)?
            .unwrap_or(picture.background),
        zoom: table
            .read("zoom", |value| value.number(0.0001..=1000.0))?
            .unwrap_or(picture.zoom),
        filter: table
            .read("filter", |value| value.choice(&Filter::NAMED))?
            .unwrap_or(picture.filter),
        dpi: table
            .read("dpi", |value| value.number(1.0..=100_000.0))?
            .or(picture.dpi),
    })
}

fn background(value: &Value) -> Result<Background> {
    let path = value.path()?;
    match value.parsed() {
        _ if value.text()?.eq_ignore_ascii_case("none") => Ok(Background::Transparent),
        Ok(Colour([.., 0])) => Ok(Background::Transparent),
        Ok(colour) => Ok(Background::Colour(colour)),
        Err(error) if !path.is_file() && path.extension().is_none() => Err(error),
        Err(_) => Ok(Background::Image(paths::absolute(
            &paths::existing(&path).map_err(|error| value.blame(error))?,
        ))),
    }
}
