//! What the page can ask for. Whatever may take time is done off the server's thread.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use beans::editing::Window;
use beans::{Cancel, Point};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use serde::Deserialize;
use serde_json::json;

use super::settings;
use crate::studio::change::Change;
use crate::studio::export::ExportAll;
use crate::studio::history::Direction;
use crate::studio::palette::Palette;
use crate::studio::refusal::{Refusal, Result};
use crate::studio::workspace::Workspace;

/// Of a file that is dropped on the page.
const MOST_BYTES: usize = 256 << 20;
/// How long the page is kept waiting for news, before it is told that there is none.
const LONGEST_WAIT: Duration = Duration::from_secs(25);

pub struct Shared {
    workspace: Arc<Workspace>,
    palette: Palette,
    /// Threads of its own, so that the picture can be panned during a long run.
    painters: ThreadPool,
    export_all: ExportAll,
}

impl Shared {
    pub fn new(
        workspace: Arc<Workspace>,
        export_all: ExportAll,
    ) -> std::result::Result<Self, ThreadPoolBuildError> {
        Ok(Self {
            workspace,
            palette: Palette::default(),
            painters: ThreadPoolBuilder::new().build()?,
            export_all,
        })
    }

    fn status(&self) -> Response {
        self.workspace
            .board
            .read(|status| Json(status).into_response())
    }
}

type Studio = State<Arc<Shared>>;

pub fn routes(shared: Shared) -> Router {
    Router::new()
        .route("/settings", get(async || Json(settings::all())))
        .route("/status", get(status))
        .route("/palette", get(palette))
        .route("/thumbnail", get(thumbnail))
        .route("/draw", post(draw))
        .route("/point", post(point))
        .route("/variation", post(variation))
        .route("/draft", post(draft).delete(drop_draft))
        .route("/change", post(change))
        .route("/history", post(history))
        .route("/art", post(art))
        .route("/save", post(save))
        .route("/export", post(export))
        .layer(DefaultBodyLimit::max(MOST_BYTES))
        .with_state(Arc::new(shared))
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let code = match self {
            Self::Outdated => StatusCode::CONFLICT,
            Self::Outside(_) | Self::Unused(_) => StatusCode::FORBIDDEN,
            Self::Invalid(_) | Self::Beans(_) => StatusCode::BAD_REQUEST,
        };
        (code, self.to_string()).into_response()
    }
}

async fn blocking<T: IntoResponse>(
    State(shared): Studio,
    work: impl FnOnce(&Shared) -> Result<T> + Send + 'static,
) -> Response {
    let task = tokio::task::spawn_blocking(move || work(&shared).into_response());
    let failed = |_| StatusCode::INTERNAL_SERVER_ERROR.into_response();
    task.await.unwrap_or_else(failed)
}

/// Answers with the status after the work.
async fn changing(
    studio: Studio,
    work: impl FnOnce(&Workspace) -> Result<()> + Send + 'static,
) -> Response {
    blocking(studio, |shared| {
        work(&shared.workspace).map(|()| shared.status())
    })
    .await
}

#[derive(Deserialize)]
struct Since {
    after: u64,
}

async fn status(State(shared): Studio, Query(Since { after }): Query<Since>) -> Response {
    let news = shared.workspace.board.passed(after);
    tokio::time::timeout(LONGEST_WAIT, news).await.ok();
    shared.status()
}

async fn palette(studio: Studio) -> Response {
    blocking(studio, |shared| {
        let preview = shared.workspace.board.preview()?;
        shared.palette.list(&preview).map(Json)
    })
    .await
}

#[derive(Deserialize)]
struct Input {
    input: String,
}

async fn thumbnail(studio: Studio, Query(Input { input }): Query<Input>) -> Response {
    blocking(studio, move |shared| {
        let preview = shared.workspace.board.preview()?;
        let png = shared.palette.thumbnail(&preview, &input)?;
        Ok(([(header::CONTENT_TYPE, "image/png")], png))
    })
    .await
}

async fn draw(studio: Studio, Json(window): Json<Window>) -> Response {
    blocking(studio, move |shared| {
        let preview = shared.workspace.board.preview()?;
        Ok(shared.painters.install(|| preview.draw(&window))?)
    })
    .await
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Pointer {
    At {
        at: Point,
        slack: f64,
        hidden: Vec<String>,
    },
    Pin {
        pin: usize,
    },
}

async fn point(studio: Studio, Json(pointer): Json<Pointer>) -> Response {
    blocking(studio, move |shared| {
        let preview = shared.workspace.board.preview()?;
        Ok(Json(json!(match pointer {
            Pointer::At { at, slack, hidden } => preview.sprite_at(at, slack, &hidden),
            Pointer::Pin { pin } => preview.sprite_of_pin(pin),
        })))
    })
    .await
}

#[derive(Deserialize)]
struct Variation {
    change: Change,
    window: Window,
}

/// A request is dropped when the page no longer waits for it.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

async fn variation(studio: Studio, Json(variation): Json<Variation>) -> Response {
    let cancel = Cancel::new();
    let _while_wanted = CancelOnDrop(cancel.clone());
    blocking(studio, move |shared| {
        let preview = shared.workspace.try_out(&variation.change, &cancel)?;
        Ok(preview.draw(&variation.window)?)
    })
    .await
}

async fn draft(studio: Studio, Json(change): Json<Change>) -> Response {
    changing(studio, move |workspace| workspace.draft(&change)).await
}

async fn drop_draft(studio: Studio) -> Response {
    changing(studio, |workspace| {
        workspace.drop_draft();
        Ok(())
    })
    .await
}

async fn change(studio: Studio, Json(change): Json<Change>) -> Response {
    changing(studio, move |workspace| workspace.commit(&change)).await
}

#[derive(Deserialize)]
struct Move {
    revision: u64,
    direction: Direction,
}

async fn history(studio: Studio, Json(step): Json<Move>) -> Response {
    changing(studio, move |workspace| {
        workspace.go(step.revision, step.direction)
    })
    .await
}

#[derive(Deserialize)]
struct File {
    revision: u64,
    name: String,
}

async fn art(studio: Studio, Query(file): Query<File>, bytes: Bytes) -> Response {
    blocking(studio, move |shared| {
        let path = shared
            .workspace
            .adopt(file.revision, &file.name, bytes.into());
        path.map(Json)
    })
    .await
}

#[derive(Deserialize)]
struct Name {
    name: String,
}

async fn save(studio: Studio, Json(Name { name }): Json<Name>) -> Response {
    changing(studio, move |workspace| workspace.save_as(&name)).await
}

#[derive(Deserialize)]
struct Revision {
    revision: u64,
}

async fn export(studio: Studio, Json(Revision { revision }): Json<Revision>) -> Response {
    blocking(studio, move |shared| {
        shared
            .workspace
            .export(revision, shared.export_all)
            .map(Json)
    })
    .await
}
