//! The server: who may ask, what the page is, and what it can ask for.

mod access;
mod api;
mod page;
mod server;
mod settings;

pub use server::Server;
