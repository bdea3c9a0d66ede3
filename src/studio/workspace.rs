//! The project and its runs, kept in step: whatever changes the one asks for a new one of the other.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use beans::editing::{Preview, Text, paths};
use beans::{Cancel, Session};

use super::change::Change;
use super::dropped;
use super::export::{ExportAll, Exported, export};
use super::history::Direction;
use super::lock::locked;
use super::project::{self, Project};
use super::refusal::Result;
use super::runner::Runner;
use super::status::{Board, Status};

pub struct Workspace {
    session: Arc<Session>,
    pub board: Board,
    desk: Mutex<Desk>,
}

/// What only one request at a time may touch.
struct Desk {
    project: Project,
    runner: Runner,
    /// The text with an edit that is still being made, as while a slider is dragged.
    draft: Option<Text>,
    files_version: u64,
}

impl Workspace {
    /// `on_run_end` is called after each run.
    pub fn new(project: Project, on_run_end: impl Fn() + Send + 'static) -> Self {
        let session = Arc::new(Session::new());
        let board = Board::default();
        let desk = Desk {
            project,
            runner: Runner::start(Arc::clone(&session), board.clone(), on_run_end),
            draft: None,
            files_version: 0,
        };
        let workspace = Self {
            session,
            board,
            desk: Mutex::new(desk),
        };
        workspace.publish(&mut locked(&workspace.desk));
        workspace
    }

    /// Takes in what other programs have changed.
    pub fn look_again(&self) {
        let files_version = self.session.files_version();
        let mut desk = self.current_desk();
        if files_version != desk.files_version {
            desk.files_version = files_version;
            self.publish(&mut desk);
        }
    }

    /// Where a change can matter.
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let mut folders = self.session.folders();
        let scene = paths::real(locked(&self.desk).project.path());
        folders.insert(paths::folder(&scene).into());
        folders
    }

    /// Shows a change without saving it.
    pub fn draft(&self, change: &Change) -> Result<()> {
        let mut desk = self.desk_at(change.revision)?;
        desk.draft = Some(change.text(&desk.project)?);
        self.run(&mut desk);
        Ok(())
    }

    pub fn drop_draft(&self) {
        let mut desk = locked(&self.desk);
        if desk.draft.take().is_some() {
            self.run(&mut desk);
        }
    }

    pub fn commit(&self, change: &Change) -> Result<()> {
        let mut desk = if change.needs_layout() {
            self.desk_after_run(change.revision)?
        } else {
            self.desk_at(change.revision)?
        };
        let (text, rewrites) = change.result(&desk.project, &self.board)?;
        desk.project.commit(change.label.clone(), &text, rewrites)?;
        desk.draft = None;
        self.publish(&mut desk);
        Ok(())
    }

    pub fn go(&self, revision: u64, direction: Direction) -> Result<()> {
        let mut desk = self.desk_at(revision)?;
        desk.project.go(direction)?;
        desk.draft = None;
        self.publish(&mut desk);
        Ok(())
    }

    pub fn save_as(&self, name: &str) -> Result<()> {
        let mut desk = locked(&self.desk);
        desk.project.save_as(name)?;
        self.publish(&mut desk);
        Ok(())
    }

    pub fn adopt(&self, revision: u64, name: &str, bytes: Vec<u8>) -> Result<String> {
        dropped::adopt(&self.desk_at(revision)?.project, name, bytes)
    }

    /// What the scene would give after a change, which is neither saved nor shown.
    pub fn try_out(&self, change: &Change, cancel: &Cancel) -> Result<Preview> {
        let desk = self.desk_at(change.revision)?;
        let text = change.text(&desk.project)?;
        let options = desk.project.flags.options();
        drop(desk);
        let file = text.path.clone();
        let recipe = self.session.recipe(text, &options)?;
        let place = |scene: &beans::Scene| scene.place_until(cancel, |_| ());
        Ok(Preview::new(&file, recipe, place)?)
    }

    pub fn export(&self, revision: u64, all: ExportAll) -> Result<Exported> {
        self.look_again();
        let desk = self.desk_after_run(revision)?;
        let project = &desk.project;
        let preview = self.board.current_preview()?;
        let outline = self.session.outline(project.text()?)?;
        for output in project::outputs(project.path(), &outline, &project.flags) {
            project.bounds.check_output(&output)?;
        }
        let folder = project.folder().to_owned();
        drop(desk);
        export(&preview, &folder, all)
    }

    /// The page cannot do this waiting, since a saved file may start a run that it has not heard of.
    /// The desk is free meanwhile, so that a newer text can still cancel a long run.
    fn desk_after_run(&self, revision: u64) -> Result<MutexGuard<'_, Desk>> {
        loop {
            self.board.wait_for_run();
            let desk = self.desk_at(revision)?;
            if self.board.read(Status::is_caught_up) {
                return Ok(desk);
            }
        }
    }

    fn desk_at(&self, revision: u64) -> Result<MutexGuard<'_, Desk>> {
        let desk = self.current_desk();
        desk.project.check_revision(revision)?;
        Ok(desk)
    }

    fn current_desk(&self) -> MutexGuard<'_, Desk> {
        let mut desk = locked(&self.desk);
        if desk.project.look_again() {
            desk.draft = None;
            self.publish(&mut desk);
        }
        desk
    }

    /// Tells the page of the scene as it is saved, and places it.
    fn publish(&self, desk: &mut Desk) {
        let text = desk.project.text();
        let outline = text.and_then(|text| self.session.outline(text)).ok();
        if let Some(outline) = &outline {
            desk.project.bounds.admit(outline);
        }
        self.board.update(|status| {
            status.file = desk.project.describe();
            status.files = desk.files_version;
            if let Some(outline) = outline {
                status.scene = outline;
            }
            desk.ask(status);
        });
    }

    fn run(&self, desk: &mut Desk) {
        self.board.update(|status| desk.ask(status));
    }
}

impl Desk {
    /// The status is held meanwhile, so that no run can end before it is known to have begun.
    fn ask(&mut self, status: &mut Status) {
        let text = self.draft.clone().map_or_else(|| self.project.text(), Ok);
        status.asked = self.runner.ask(text, self.project.flags.options());
        status.is_draft = self.draft.is_some();
    }
}
