//! A scratch folder to run `beans` in, and ways to read what it wrote.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

/// A file of the repository.
pub fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The build that Cargo made for the tests, unless `BEANS_UNDER_TEST` names another.
pub fn binary() -> PathBuf {
    std::env::var_os("BEANS_UNDER_TEST").map_or(env!("CARGO_BIN_EXE_beans").into(), PathBuf::from)
}

pub struct Folder(TempDir);

/// A finished run.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder with the fixture sprites in `art/`.
    pub fn with_art() -> Self {
        let folder = Self::new();
        folder.copy(&repo("fixtures/sprites"), "art");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Copies a file or a whole folder in.
    pub fn copy(&self, source: &Path, name: &str) {
        if source.is_file() {
            return self.write(name, fs::read(source).unwrap());
        }
        for entry in fs::read_dir(source).unwrap().map(Result::unwrap) {
            self.copy(
                &entry.path(),
                &format!("{name}/{}", entry.file_name().to_str().unwrap()),
            );
        }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// Paints an image pixel by pixel.
    pub fn paint(&self, name: &str, width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        image::RgbaImage::from_fn(width, height, |x, y| image::Rgba(pixel(x, y)))
            .save(self.path(name))
            .unwrap();
    }

    /// `beans`, set to run here.
    pub fn command(&self) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(binary());
        command.current_dir(self.0.path());
        command
    }

    /// Runs `beans` with these arguments, split at spaces.
    pub fn run(&self, line: &str) -> Run {
        self.run_args(&line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn run_args(&self, args: &[&str]) -> Run {
        Run::of(self.command().args(args))
    }

    /// [`Folder::run`] with its memory capped, where the system can do that.
    pub fn run_in_a_gigabyte(&self, line: &str) -> Run {
        if !cfg!(target_os = "linux") {
            return self.run(line);
        }
        let mut shell = assert_cmd::Command::new("sh");
        shell
            .args(["-c", "ulimit -v 1000000 && exec \"$@\"", "sh"])
            .arg(binary())
            .args(line.split_whitespace());
        Run::of(
            shell
                .current_dir(self.0.path())
                .env("RAYON_NUM_THREADS", "2"),
        )
    }

    /// The layout that `beans place` makes with these arguments. It must succeed.
    #[track_caller]
    pub fn place(&self, arguments: &str) -> Value {
        self.run(&format!("place {arguments} -o -")).exits(0).json()
    }
}

impl Run {
    pub fn of(command: &mut assert_cmd::Command) -> Self {
        let (output, text) = (command.output().unwrap(), |bytes| {
            String::from_utf8(bytes).unwrap()
        });
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        self
    }

    /// Asserts that stderr has this text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no `{text}` in:\n{}",
            self.stderr
        );
        self
    }

    /// What it printed on stdout.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

pub fn placements(layout: &Value) -> &[Value] {
    layout["placements"].as_array().unwrap()
}

pub fn position(placement: &Value) -> (f64, f64) {
    (
        placement["x"].as_f64().unwrap(),
        placement["y"].as_f64().unwrap(),
    )
}

pub fn positions(layout: &Value) -> Vec<(f64, f64)> {
    placements(layout).iter().map(position).collect()
}

/// The least distance between two of the points.
pub fn closest_pair(points: &[(f64, f64)]) -> f64 {
    let mut points = points.to_vec();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut closest = f64::MAX;
    for (index, &a) in points.iter().enumerate() {
        let reach = closest;
        for &b in points[index + 1..].iter().take_while(|b| b.0 - a.0 < reach) {
            closest = closest.min(distance(a, b));
        }
    }
    closest
}

pub fn distance(a: (f64, f64), b: (f64, f64)) -> f64 {
    libm::hypot(a.0 - b.0, a.1 - b.1)
}

pub const STRATEGIES: [&str; 5] = ["random", "grid", "clustered", "poisson", "packed"];
/// Those that place tens of thousands in no time, even in a build for tests.
pub const QUICK_STRATEGIES: [&str; 4] = ["random", "grid", "clustered", "poisson"];
