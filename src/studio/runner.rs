//! Placing the latest text, on a thread of its own. A newer text cancels the run of an older one.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use beans::editing::{Preview, Text};
use beans::{Cancel, Error, Event, Options, Result, Session};

use super::status::Board;

/// A run that is shorter than this shows no progress.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

struct Job {
    number: u64,
    text: Result<Text>,
    options: Options,
    cancel: Cancel,
}

pub struct Runner {
    jobs: mpsc::Sender<Job>,
    latest: Cancel,
    count: u64,
}

impl Runner {
    /// `on_end` is called after each run.
    pub fn start(session: Arc<Session>, board: Board, on_end: impl Fn() + Send + 'static) -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        thread::spawn(move || {
            for job in queue.iter().filter(|job| !job.cancel.is_cancelled()) {
                run(job, &session, &board);
                on_end();
            }
        });
        Self {
            jobs,
            latest: Cancel::new(),
            count: 0,
        }
    }

    /// Gives the number of the run.
    pub fn ask(&mut self, text: Result<Text>, options: Options) -> u64 {
        std::mem::take(&mut self.latest).cancel();
        self.count += 1;
        let job = Job {
            number: self.count,
            text,
            options,
            cancel: self.latest.clone(),
        };
        self.jobs.send(job).ok();
        self.count
    }
}

fn run(job: Job, session: &Session, board: &Board) {
    let mut told = Instant::now();
    let tell = |event: Event| {
        if let Event::Progress {
            layer,
            placed,
            expected,
            ..
        } = event
            && told.elapsed() > PROGRESS_INTERVAL
        {
            told = Instant::now();
            let fraction = placed as f64 / expected.max(placed).max(1) as f64;
            board.update(|status| status.progress = Some((layer.into(), fraction)));
        }
    };
    let preview = job.text.and_then(|text| {
        let file = text.path.clone();
        Preview::new(&file, session.recipe(text, &job.options)?, |scene| {
            session.place_until(scene, &job.cancel, tell)
        })
    });
    if matches!(preview, Err(Error::Cancelled)) {
        return;
    }
    board.update(|status| {
        status.answered = job.number;
        status.progress = None;
        status.error = preview.as_ref().err().map(Error::to_string);
        if let Ok(preview) = preview {
            status.shown = job.number;
            status.run = preview.summary();
            status.preview = Some(Arc::new(preview));
        }
    });
}
