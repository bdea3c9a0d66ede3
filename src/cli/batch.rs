//! `beans place` with many maps.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use beans::Recipe;
use serde_json::{Value, json};

use super::console::{Console, counted};
use super::exit::Exit;
use super::outcome;
use super::progress::Progress;

/// How one map came out.
struct Done {
    exit: Exit,
    report: Value,
    transcript: String,
}

/// Runs the maps on every core, and tells of them in order. Returns the worst exit code, and the report.
pub fn run(recipe: &Recipe, is_scene: bool, console: Console) -> (Exit, Value) {
    let maps = recipe.maps();
    let is_quiet = console.is_quiet;
    let run_map = |index: usize| dress(recipe, &maps[index], is_scene, is_quiet);
    let mut worst = Exit::Done;
    let mut failed = Vec::new();
    let mut reports = Vec::new();
    let threads = if recipe.takes_turns() {
        1
    } else {
        rayon::current_num_threads()
    };
    let mut progress = Progress::new(console, "placing");
    in_order(maps.len(), threads, run_map, |index, done| {
        let name = maps[index].display().to_string();
        progress.aside(|| {
            if done.exit == Exit::Done {
                console.say(format_args!("{name}:"));
            } else {
                console.error(format_args!("{name} failed:"));
                failed.push(name);
            }
            console.pass_on(&done.transcript);
        });
        progress.update("maps", index as u64 + 1, maps.len() as u64);
        worst = worst.max(done.exit);
        reports.push(done.report);
    });
    drop(progress);
    let all = counted(maps.len(), "map");
    if failed.is_empty() {
        console.say(format_args!("{all} done"));
    } else {
        console.error(format_args!(
            "{} of {all} failed: {}",
            failed.len(),
            failed.join(", ")
        ));
    }
    (worst, json!({"ok": failed.is_empty(), "maps": reports}))
}

fn dress(recipe: &Recipe, map: &Path, is_scene: bool, is_quiet: bool) -> Done {
    let transcript = RefCell::default();
    let console = Console {
        is_quiet,
        transcript: Some(&transcript),
    };
    let scene = recipe.scene_for(map);
    let (exit, mut report) = match scene.and_then(|scene| outcome::place(&scene, is_scene, console))
    {
        Ok((ok, report)) => (Exit::met(ok), report),
        Err(error) => {
            console.error(&error);
            (
                Exit::of_error(&error),
                json!({"ok": false, "error": error.to_string()}),
            )
        }
    };
    report["map"] = map.to_string_lossy().into();
    report["exit"] = (exit as u8).into();
    Done {
        exit,
        report,
        transcript: transcript.into_inner(),
    }
}

/// Does `count` jobs side by side, and hands over their results in order, each as soon as it can.
///
/// These are threads of their own: one of rayon's would start another map while it waits within one.
fn in_order<T: Send>(
    count: usize,
    threads: usize,
    job: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(usize, T),
) {
    // The first reads the art for all.
    take(0, job(0));
    let next = AtomicUsize::new(1);
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        for sender in vec![sender; threads] {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let results = indices
                .take_while(|&index| index < count)
                .map(|index| (index, job(index)));
            scope.spawn(move || results.for_each(|result| drop(sender.send(result))));
        }
        let mut waiting = BTreeMap::new();
        let mut due = 1;
        for (index, result) in receiver {
            waiting.insert(index, result);
            while let Some(result) = waiting.remove(&due) {
                take(due, result);
                due += 1;
            }
        }
    });
}
