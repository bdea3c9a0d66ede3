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
const FILES: &[(&str, &str)] = files![
    "api.js",
    "controls/control.js",
    "controls/inputs.js",
    "controls/suggestions.js",
    "dom.js",
    "keys.js",
    "main.js",
    "model/actions.js",
    "model/pins.js",
    "model/points.js",
    "model/references.js",
    "model/scene.js",
    "model/shapes.js",
    "model/state.js",
    "model/sync.js",
    "model/values.js",
    "panels/bars.js",
    "panels/contents.js",
    "panels/inspector.js",
    "panels/notices.js",
    "panels/save-dialog.js",
    "panels/sprites.js",
    "panels/variations.js",
    "stage/brush-tools.js",
    "stage/camera.js",
    "stage/pen.js",
    "stage/picture.js",
    "stage/select-tool.js",
    "stage/shape-handles.js",
    "stage/shape-tools.js",
    "stage/sprite-handles.js",
    "stage/stage.js",
    "toast.js",
    "style.css",
];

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

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn every_module_that_the_page_imports_is_served() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/studio/page");
        let real = |path: &Path| root.join(path).canonicalize().unwrap();
        let served: Vec<_> = FILES.iter().map(|(name, _)| real(name.as_ref())).collect();
        for (name, text) in [("index.html", INDEX)].iter().chain(FILES) {
            for module in text.split('"').filter(|quoted| quoted.ends_with(".js")) {
                let path = Path::new(name).with_file_name(module);
                assert!(served.contains(&real(&path)), "{name} imports {module}");
            }
        }
    }
}
