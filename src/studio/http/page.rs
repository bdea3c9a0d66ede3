//! The page's own files, which are part of the binary.

use axum::Router;
use axum::http::header;
use axum::response::Html;
use axum::routing::get;

macro_rules! files {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../page/", $name)))),+]
    };
}

const INDEX: &str = include_str!("../page/index.html");
const FILES: &[(&str, &str)] = files!["style.css",];

/// `base` is the folder that the files are served from.
pub fn routes(base: &str) -> Router {
    let index = Html(INDEX.replace("{base}", base));
    let mut router = Router::new().route("/", get(async || index));
    for &(name, text) in FILES {
        let kind = if name.ends_with(".css") {
            "text/css; charset=utf-8"
        } else {
            "text/javascript; charset=utf-8"
        };
        let file = ([(header::CONTENT_TYPE, kind)], text);
        router = router.route(&format!("{base}/{name}"), get(async || file));
    }
    router
}
