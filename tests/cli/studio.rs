//! How `beans studio` starts. `tests/studio/` drives its page in a browser.

use std::net::TcpListener;

use crate::support::Folder;

#[test]
fn what_the_page_could_not_mend_is_refused_at_once() {
    let dir = Folder::with_art();
    dir.write("scene.toml", "width = 100");
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    for (line, words) in [
        ("sceen.toml", "did you mean `scene.toml`"),
        ("scene.toml --count many", "--count"),
        ("art/missing.png", "does not exist"),
        ("scene.toml art/tree.png", "must be the only input"),
        (&format!("scene.toml --port {port}"), "cannot listen"),
    ] {
        let run = dir.run(&format!("studio --no-open {line}"));
        run.exits(2).says(words);
    }
}
