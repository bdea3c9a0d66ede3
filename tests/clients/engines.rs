//! The recipes of `docs/engines.md` draw a layout like our own PNG. `make test-engines` runs them.

use std::fs;
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::screen::{assert_alike, run, run_on_screen};
use crate::support::{Folder, repo};

/// Where what the engines build is kept from run to run.
const CACHE: &str = env!("CARGO_TARGET_TMPDIR");

/// As large as macroquad's window. Crowns overlap, and the second layer lies under the first.
const SCENE: &str = r#"
    width = 800
    height = 600
    background = "white"
    output = ["level.json", "ours.png"]
    [[layer]]
    name = "trees"
    sprites = ["art/tree.png"]
    count = 120
    z = 1
    footprint = 0.2
    flip = "x"
    tint = ["white", "gold", "teal"]
    [[layer]]
    name = "stones"
    sprites = ["art/rock.png", "art/crescent.png"]
    count = 40
    z = 0
    ignore = ["trees"]
    rotate = "0..360"
    scale = "0.8..1.4"
    flip = "both"
    pivot = "0.2,0.9"
"#;

/// Chromium prints the page once it is idle, by when this has put the game's picture in it.
const PHASER_PAGE: &str = r#"<body><script src="node_modules/phaser/dist/phaser.min.js"></script>
<script src="recipe.js"></script><script>
const game = new Phaser.Game({ type: Phaser.WEBGL, width: 800, height: 600, backgroundColor: 0xffffff,
  fps: { forceSetTimeOut: true }, scene: Level });
game.events.on("postrender", () => {
  if (!game.scene.scenes[0]?.children?.length) return;
  document.body.textContent = game.canvas.toDataURL();
  game.loop.stop();
});
</script></body>"#;

/// The page's block of code in this language.
fn recipe(language: &str) -> String {
    let page = fs::read_to_string(repo("docs/engines.md")).unwrap();
    let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
    rest.split("```").next().unwrap().into()
}

fn level() -> Folder {
    let folder = Folder::with_art();
    folder.write("scene.toml", SCENE);
    folder.run("place scene.toml").exits(0);
    folder
}

#[track_caller]
fn assert_drawn_alike(folder: &Folder) {
    let pictures = ["ours.png", "theirs.png"].map(|name| folder.picture(name));
    assert_alike(&pictures, 0.2, 60);
}

#[test]
#[ignore = "needs Xvfb and OpenGL, and builds macroquad"]
fn macroquad() {
    let folder = level();
    let package = "[package]\nname = \"level\"\nedition = \"2024\"\n[profile.dev]\ndebug = false\n";
    folder.write("Cargo.toml", format!("{package}{}", recipe("toml")));
    let screenshot = "get_screen_data().export_png(\"theirs.png\"); break;";
    folder.write(
        "src/main.rs",
        recipe("rust").replace("next_frame().await;", screenshot),
    );
    let built = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--target-dir", CACHE])
        .current_dir(folder.path(""))
        .status();
    assert!(built.unwrap().success());
    fs::copy(format!("{CACHE}/debug/level"), folder.path("level")).unwrap();
    run_on_screen(&folder, "./level");
    assert_drawn_alike(&folder);
}

#[test]
#[ignore = "needs npm and Chromium"]
fn phaser() {
    let folder = level();
    folder.write("recipe.js", recipe("js"));
    folder.write("index.html", PHASER_PAGE);
    run(
        &folder,
        "npm install --prefix . --prefer-offline --no-audit phaser@4.3.0",
    );
    // Chromium's sandbox cannot start as root.
    let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
    let sandbox = if is_root { "--no-sandbox" } else { "" };
    let page = run(
        &folder,
        &format!(
            "chromium --headless {sandbox} --user-data-dir=profile --no-first-run --disable-sync \
             --disable-background-networking --disable-component-update --enable-unsafe-swiftshader \
             --allow-file-access-from-files --virtual-time-budget=60000 --dump-dom index.html"
        ),
    );
    let (_, picture) = page.split_once("base64,").expect("Phaser drew nothing");
    let picture = STANDARD.decode(picture.split('<').next().unwrap()).unwrap();
    folder.write("theirs.png", picture);
    assert_drawn_alike(&folder);
}
