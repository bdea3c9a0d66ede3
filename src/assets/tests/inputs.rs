use super::*;

#[test]
fn a_folder_gives_its_art_in_composed_order_and_skips_the_rest() {
    let folder = Folder::new();
    folder.squares(&[
        "f.PNG",
        "e\u{301}.png",
        "bare",
        "._f.png",
        "f.png.bak",
        "output.png",
        "deep/g.png",
    ]);
    folder.file("Thumbs.db", "junk");
    folder.file("f.png.import", "[remap]");
    folder.file("package.json", "{");
    let layout = folder.file(
        "beans.json",
        r#"{"format": "beans-layout", "name": "frames", "frame": {}}"#,
    );
    let mut encoder = png::Encoder::new(
        fs::File::create(folder.file("beans.png", "")).unwrap(),
        1,
        1,
    );
    encoder
        .add_text_chunk("Software".into(), "beans".into())
        .unwrap();
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&[0])
        .unwrap();
    assert_eq!(folder.names("."), ["bare", "f", "\u{e9}"]);
    assert_eq!(folder.names("beans.png"), ["beans"]);
    let reads = Reads::default();
    gather(".", folder.0.path(), Cutting::default(), &|_| false, &reads).unwrap();
    assert!(!reads.contains(&layout) && !reads.contains(&layout.with_extension("png")));
}

#[test]
fn patterns_expand_without_a_shell() {
    let folder = Folder::new();
    folder.squares(&[
        "art/oak1.png",
        "art/oak22.png",
        "art/fir/pine.png",
        "art/fir/old/stump.png",
        "art/.git/x.png",
    ]);
    assert_eq!(folder.names("art/*.png"), ["oak1", "oak22"]);
    assert_eq!(folder.names("art\\oak?.png"), ["oak1"]);
    assert_eq!(folder.names("*/f*"), ["pine"]);
    assert_eq!(folder.names("**/*.png"), ["oak1", "oak22", "pine", "stump"]);
    assert_eq!(folder.names("art/**").len(), 4);
    assert!(
        folder
            .gather("art/oak*:2.5")
            .unwrap()
            .sources
            .iter()
            .all(|source| source.weight == 2.5)
    );
    folder.refuses("art/*.gif", &["*.gif", "found no"]);
    folder.refuses("arts/*.png", &["does not exist", "did you mean"]);
    folder.refuses(".", &["`**`"]);
}

#[test]
fn a_transparent_image_is_an_error_alone_and_a_warning_among_others() {
    let folder = Folder::new();
    folder.squares(&["rock.png"]);
    folder.image("ghost.png", (4, 4), [0; 4]);
    folder.refuses("ghost.png", &["ghost.png", "fully transparent"]);
    let Gathered { sources, warnings } = folder.gather(".").unwrap();
    assert!(sources.len() == 1 && warnings[0].contains("ghost.png"));
    folder.file("torn.png", b"\x89PNG\r\n\x1a\n\0\0");
    folder.refuses(".", &["torn.png", "truncated"]);
}

#[test]
fn a_col_image_collides_in_place_of_its_art() {
    let folder = Folder::new();
    folder.squares(&["ch\u{ea}ne.webp", "lone_col.png"]);
    folder.image("che\u{302}ne_col.png", (16, 16), [6, 12, 10, 16]);
    assert_eq!(folder.names("."), ["ch\u{ea}ne", "lone_col"]);
    let oak = &folder.boxes("ch\u{ea}ne.webp")[0];
    assert!(oak.collider == rectangle([6, 12, 10, 16]) && oak.art_hull.is_some());
    assert_eq!(
        folder.boxes("ch\u{ea}ne.webp#8,8,8,8")[0].collider,
        rectangle([0, 4, 2, 8])
    );
    assert!(folder.names("ch\u{ea}ne_col.png").is_empty());
    folder.image("lone.png", (8, 8), [0, 0, 8, 8]);
    folder.refuses("lone.png", &["lone_col.png", "16 x 16", "8 x 8"]);
    folder.image("lone_col.png", (8, 8), [0; 4]);
    folder.refuses("lone.png", &["lone_col.png", "fully transparent"]);
}

#[test]
fn cells_are_named_by_column_and_row_and_empty_ones_are_skipped() {
    let cells = |input, cell| fixture(input, Some(cell));
    let whole = cells("sheets/cells.png", (32, 24)).unwrap();
    assert!(whole.warnings.is_empty());
    assert_eq!(names(whole), ["cells_0_0", "cells_1_0", "cells_1_1"]);
    assert_eq!(
        names(cells("sheets/cells.png#*_0", (32, 24)).unwrap()),
        ["cells_0_0", "cells_1_0"]
    );
    assert!(cells("sheets/cells.png", (30, 24)).unwrap().warnings[0].contains("does not divide"));
    assert!(
        cells("sheets/cells.png", (65, 1))
            .unwrap_err()
            .to_string()
            .contains("too small")
    );
}

#[test]
fn a_rectangle_must_lie_in_its_image() {
    let folder = Folder::new();
    folder.image("a.png", (16, 16), [4, 4, 8, 8]);
    assert_eq!(
        folder.boxes("a.png#2,3,10,10")[0].collider,
        rectangle([2, 1, 6, 5])
    );
    folder.refuses("a.png#8,8,9,8", &["a.png", "outside", "16 x 16"]);
    folder.refuses("a.png#4294967295,0,2,2", &["outside"]);
    folder.refuses("a.png#8,8,8,8", &["fully transparent"]);
}

#[test]
fn memory_holds_folders_patterns_sheets_and_col_images() {
    let mut memory = MemoryAssets::new();
    for name in ["art/oak.png", "./art/deep/fir.png", "sheets/s.png"] {
        memory.insert_rgba(name, 2, 2, [255; 16]).unwrap();
    }
    let corner = [[255; 4], [0; 4], [0; 4], [0; 4]].concat();
    memory.insert_rgba("art/oak_col.png", 2, 2, corner).unwrap();
    let sheet = r#"{"frames": {"moss": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}}"#;
    memory.insert("sheets/s.json", sheet);
    assert!(memory.insert_rgba("short.png", 2, 2, [0; 15]).is_err());
    assert!(memory.insert_rgba("empty.png", 0, 2, []).is_err());

    let reads = Reads::over(Arc::new(memory));
    let find = |input| gather(input, Path::new(""), Cutting::default(), &|_| false, &reads);
    assert_eq!(names(find("**").unwrap()), ["oak", "fir", "moss"]);
    let oak = &find("sheets/../art").unwrap().sources[0];
    let sprite = oak.fit(&BOX).unwrap().sprite;
    assert_eq!(sprite.collider, rectangle([0, 0, 1, 1]));
    // Drawing asks again, by the absolute path that the layout keeps.
    assert!(read_image(&sprite.image.unwrap(), &reads).is_ok());
    let typo = find("art/oka.png").unwrap_err().to_string();
    assert!(typo.contains("did you mean"), "{typo}");
    let on_disk = find("Cargo.toml").unwrap_err().to_string();
    assert!(on_disk.contains("does not exist"), "{on_disk}");
}
