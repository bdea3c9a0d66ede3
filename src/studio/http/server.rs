//! Listening, on this computer alone.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use axum::serve::ListenerExt;
use axum::{Router, middleware};
use beans::{Error, Result};

use super::access::{self, Access};
use super::api::{self, Shared};
use super::page;
use crate::studio::export::ExportAll;
use crate::studio::project::Project;
use crate::studio::watch::{Hint, watch};
use crate::studio::workspace::Workspace;

pub struct Server {
    listener: TcpListener,
    access: Access,
    shared: Shared,
}

impl Server {
    /// Takes the port, or any that is free for 0, and starts to place and to watch.
    pub fn bind(project: Project, port: u16, export_all: ExportAll) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(cannot_listen)?;
        let port = listener.local_addr().map_err(cannot_listen)?.port();
        let access = Access::new(port).map_err(cannot_listen)?;

        let (sender, hints) = mpsc::channel();
        let after_run = sender.clone();
        let workspace = Workspace::new(project, move || drop(after_run.send(Hint::RunEnded)));
        let workspace = Arc::new(workspace);
        let watched = Arc::clone(&workspace);
        thread::spawn(move || watch(&watched, sender, &hints));
        Ok(Self {
            listener,
            access,
            shared: Shared::new(workspace, export_all).map_err(cannot_listen)?,
        })
    }

    pub fn address(&self) -> String {
        let Access { token, port } = &self.access;
        format!("http://127.0.0.1:{port}/?token={token}")
    }

    /// Goes on until the process is stopped.
    pub fn serve(self) -> Result<()> {
        let base = format!("/{}", self.access.token);
        let guard = middleware::from_fn_with_state(Arc::new(self.access), access::guard);
        let router = Router::new()
            .nest(&format!("{base}/api"), api::routes(self.shared))
            .merge(page::routes(&base))
            .layer(guard);
        run(self.listener, router).map_err(cannot_listen)
    }
}

fn run(listener: TcpListener, router: Router) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        // Nagle's algorithm would hold back the end of each answer.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, router).await
    })
}

fn cannot_listen(cause: impl std::fmt::Display) -> Error {
    Error::option("port", format!("cannot listen: {cause}"))
}
