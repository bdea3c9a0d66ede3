use super::aseprite_writer::*;
use super::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];
const COL: Layer = Layer {
    name: "col",
    ..HIDDEN
};

/// A folder with this `a.aseprite`.
fn saved(file: &File) -> Folder {
    let folder = Folder::new();
    folder.file("a.aseprite", file.bytes());
    folder
}

fn pixels(file: &File) -> Vec<[u8; 4]> {
    let folder = saved(file);
    let picture = read_picture(&folder.0.path().join("a.aseprite"), &Reads::default()).unwrap();
    picture.pixels().map(|pixel| pixel.0).collect()
}

fn maple(pick: &str) -> Vec<String> {
    names(fixture(&format!("aseprite/maple.aseprite{pick}"), None).unwrap())
}

#[test]
fn frames_are_picked_by_name_number_and_tag() {
    assert_eq!(maple(""), ["maple_1", "maple_2", "maple_3"]);
    assert_eq!(maple("#2"), ["maple_2"]);
    assert_eq!(maple("#maple_3"), ["maple_3"]);
    assert_eq!(maple("#autumn"), ["maple_2", "maple_3"]);
    assert_eq!(maple("#foot"), ["foot"]);
    let error = fixture("aseprite/maple.aseprite#autum", None).unwrap_err();
    assert!(
        error.to_string().contains("did you mean `autumn`"),
        "{error}"
    );
}

#[test]
fn a_slice_gives_the_pivot_and_the_col_layer_collides() {
    for source in fixture("aseprite/maple.aseprite", None).unwrap().sources {
        let sprite = source.fit(&BOX).unwrap().sprite;
        assert_eq!(sprite.pivot, Point::new(12.0, 29.0));
        assert_eq!(sprite.collider, rectangle([9, 26, 15, 30]));
    }
}

#[test]
fn the_slices_of_a_lone_frame_are_the_sprites() {
    let sources = fixture("aseprite/stones.aseprite", None).unwrap().sources;
    let sprites = sources
        .iter()
        .map(|source| source.fit(&BOX).unwrap().sprite);
    let found: Vec<_> = sprites
        .map(|sprite| (sprite.name, sprite.height, sprite.pivot.y))
        .collect();
    assert_eq!(
        found,
        [("boulder".into(), 16, 14.0), ("cobble".into(), 8, 8.0)]
    );
}

#[test]
fn a_slice_is_cut_from_the_first_frame_that_shows_it() {
    let keys = [[0; 7], [1, 1, 0, 1, 1, 0, 1], [2, 0, 0, 0, 0, 0, 0]];
    let mut file = File::new(
        [4, 2],
        [SHOWN.chunk(), slice("late", &keys), on(0).pixel(RED)],
    );
    file.frames.push(vec![on(0).at(1, 0).link(0)]);
    file.frames.push(vec![on(0).link(0)]);
    let folder = saved(&file);
    assert_eq!(
        folder.boxes("a.aseprite#late")[0].cutout.frame_number,
        Some(2)
    );
    let sprites = folder.boxes("a.aseprite");
    let pivots: Vec<f64> = sprites.iter().map(|sprite| sprite.pivot.x).collect();
    assert_eq!(pivots, [2.0, 1.0, 2.0]);
}

#[test]
fn frames_are_cut_into_cells_and_rectangles() {
    let cells = fixture("aseprite/maple.aseprite#summer", Some((24, 16))).unwrap();
    let colliders = cells
        .sources
        .iter()
        .map(|source| source.fit(&BOX).unwrap().sprite.collider);
    // The upper cell has nothing of the `col` layer, so its art collides.
    let expected = [rectangle([1, 1, 23, 16]), rectangle([9, 10, 15, 14])];
    assert_eq!(colliders.collect::<Vec<_>>(), expected);
    assert_eq!(names(cells), ["maple_1_0_0", "maple_1_0_1"]);
    assert_eq!(maple("#8,8,4,4")[2], "maple_3_8_8_4_4");
}

#[test]
fn hidden_layers_their_members_references_and_col_are_not_drawn() {
    let layers = [
        HIDDEN,
        Layer { flags: 0, ..GROUP },
        MEMBER,
        Layer { flags: 65, ..SHOWN },
        Layer { flags: 1, ..COL },
        Layer {
            opacity: 0,
            ..GROUP
        },
        MEMBER,
    ];
    let mut chunks = layers.map(Layer::chunk).to_vec();
    for (x, layer) in (0..).zip([0, 2, 3, 4, 6]) {
        chunks.push(on(layer).at(x, 0).pixel(RED));
    }
    assert_eq!(
        pixels(&File::new([5, 1], chunks)),
        [CLEAR, CLEAR, CLEAR, CLEAR, RED]
    );
}

#[test]
fn the_col_of_a_hidden_group_counts_only_if_there_is_no_other() {
    let hidden_group = Layer { flags: 0, ..GROUP };
    let mut chunks = [SHOWN, hidden_group, Layer { level: 1, ..COL }]
        .map(Layer::chunk)
        .to_vec();
    chunks.extend([on(0).image([3, 1], &[255; 12]), on(2).pixel(RED)]);
    let collider = |chunks: &[Chunk]| {
        saved(&File::new([3, 1], chunks)).boxes("a.aseprite")[0]
            .collider
            .clone()
    };
    assert_eq!(collider(&chunks), rectangle([0, 0, 1, 1]));
    chunks.extend([
        Layer { opacity: 0, ..COL }.chunk(),
        on(3).at(2, 0).pixel(RED),
    ]);
    assert_eq!(collider(&chunks), rectangle([2, 0, 3, 1]));
}

#[test]
fn a_col_image_beside_the_file_collides() {
    let folder = saved(&File::new(
        [2, 1],
        [SHOWN.chunk(), on(0).image([2, 1], &[255; 8])],
    ));
    folder.image("a_col.png", (2, 1), [1, 0, 2, 1]);
    assert_eq!(
        folder.boxes("a.aseprite")[0].collider,
        rectangle([1, 0, 2, 1])
    );
}

#[test]
fn a_group_fades_as_a_whole_if_the_file_says_so() {
    let faded = Layer {
        opacity: 128,
        ..GROUP
    };
    let mut chunks = [faded, MEMBER, MEMBER].map(Layer::chunk).to_vec();
    chunks.extend([on(1).pixel(RED), on(2).pixel(BLUE)]);
    let mut file = File::new([1, 1], chunks);
    assert_eq!(pixels(&file), [BLUE]);
    file.flags = 3;
    assert_eq!(pixels(&file), [[0, 0, 255, 128]]);
}

#[test]
fn a_z_index_lifts_a_cel_and_what_overhangs_is_cut_off() {
    let lifted = Cel {
        z_index: 1,
        ..on(0)
    };
    let cels = [
        lifted.raw([1, 1], &RED),
        on(1).at(-1, 0).image([4, 1], &BLUE.repeat(4)),
    ];
    let chunks = [[SHOWN.chunk(), SHOWN.chunk()], cels].concat();
    assert_eq!(pixels(&File::new([2, 1], chunks)), [RED, BLUE]);
}

#[test]
fn every_blend_mode_gives_the_colour_of_its_formula() {
    // By the W3C's formulas in real numbers, so within a level.
    let expected: [[u8; 3]; 19] = [
        [60, 180, 120],
        [47, 71, 19],
        [213, 209, 141],
        [171, 141, 38],
        [60, 100, 40],
        [200, 180, 120],
        [255, 255, 76],
        [21, 35, 0],
        [94, 164, 38],
        [177, 125, 38],
        [140, 80, 80],
        [166, 139, 122],
        [20, 180, 100],
        [181, 106, 61],
        [46, 166, 106],
        [214, 114, 54],
        [255, 255, 160],
        [140, 0, 0],
        [255, 142, 85],
    ];
    for (mode, expected) in (0..).zip(expected) {
        let layers = [SHOWN.chunk(), Layer { mode, ..SHOWN }.chunk()];
        let cels = [
            on(0).pixel([200, 100, 40, 255]),
            on(1).pixel([60, 180, 120, 255]),
        ];
        let found = pixels(&File::new([1, 1], [layers, cels].concat()))[0];
        let mut pairs = found.iter().zip(expected);
        assert!(
            pairs.all(|(a, b)| a.abs_diff(b) <= 1),
            "mode {mode}: {found:?}"
        );
    }
}

#[test]
fn the_transparent_index_is_a_colour_only_on_the_background() {
    for (flags, first) in [(1, CLEAR), (9, RED)] {
        let layer = Layer { flags, ..SHOWN }.chunk();
        let chunks = [
            palette(&[RED, [0, 0, 255, 99]]),
            layer,
            on(0).image([2, 1], &[0, 1]),
        ];
        let file = File {
            bits: 8,
            ..File::new([2, 1], chunks)
        };
        assert_eq!(pixels(&file), [first, [0, 0, 255, 99]]);
    }
}

#[test]
fn tiles_are_transposed_and_then_flipped() {
    let greys = [[0; 8], [1, 255, 2, 255, 3, 255, 4, 255]].concat();
    let entries = [
        1,
        1 | 1 << 31,
        1 | 1 << 30,
        1 | 1 << 29,
        1 | 1 << 29 | 1 << 31,
        7,
    ];
    let layer = Layer { kind: 2, ..SHOWN }.chunk();
    let chunks = [tileset(2, 2, &greys), layer, on(0).tiles(&entries)];
    let file = File {
        bits: 16,
        ..File::new([12, 1], chunks)
    };
    let top_row: Vec<u8> = pixels(&file).iter().map(|pixel| pixel[1]).collect();
    assert_eq!(top_row, [1, 2, 2, 1, 3, 4, 1, 3, 3, 1, 0, 0]);
}

#[test]
fn a_colour_profile_is_applied() {
    let icc = moxcms::ColorProfile::new_display_p3().encode().unwrap();
    let chunks = [
        profile(&icc),
        SHOWN.chunk(),
        on(0).pixel([200, 100, 40, 255]),
    ];
    let [red, green, blue, _] = pixels(&File::new([1, 1], chunks))[0];
    assert!(
        red > 210 && green < 100 && blue < 30,
        "{red} {green} {blue}"
    );
}

#[test]
fn a_folder_takes_them_only_if_it_has_no_other_art() {
    let folder = saved(&File::new([1, 1], [SHOWN.chunk(), on(0).pixel(RED)]));
    folder.file("swatches.ase", b"ASEF\0\x01\0\0\0\0\0\0");
    assert_eq!(folder.names("."), ["a"]);
    folder.refuses("swatches.ase", &["Adobe's swatches"]);
    folder.squares(&["b.png"]);
    assert_eq!(folder.names("."), ["b"]);
    assert_eq!(folder.names("*.aseprite"), ["a"]);
}

#[test]
fn a_file_whose_length_spells_a_signature_is_still_read() {
    let mut bytes = File::new([1, 1], [SHOWN.chunk(), on(0).pixel(RED)]).bytes();
    bytes[..2].copy_from_slice(b"BM");
    let folder = Folder::new();
    folder.file("a.ase", bytes);
    assert_eq!(folder.names("a.ase"), ["a"]);
}

#[test]
fn wide_pixels_and_a_col_in_capitals_are_warned_of() {
    let layer = Layer {
        name: "Col",
        ..SHOWN
    }
    .chunk();
    let file = File {
        pixel_ratio: [2, 1],
        ..File::new([1, 1], [layer, on(0).pixel(RED)])
    };
    saved(&file).warns("a.aseprite", &["2:1", "`Col` is not the collider"]);
}

#[test]
fn a_file_that_is_cut_off_anywhere_says_so() {
    let whole = include_bytes!("../../../fixtures/aseprite/maple.aseprite");
    let folder = Folder::new();
    for length in 1..whole.len() {
        folder.file("a.aseprite", &whole[..length]);
        folder.refuses("a.aseprite", &["a.aseprite", "truncated"]);
    }
}

#[test]
fn no_damaged_byte_is_a_panic() {
    let whole = include_bytes!("../../../fixtures/aseprite/stones.aseprite");
    let folder = Folder::new();
    let mut refused = 0;
    for (at, byte) in (0..whole.len()).flat_map(|at| [(at, 0), (at, 0xff)]) {
        let mut damaged = whole.to_vec();
        damaged[at] = byte;
        folder.file("a.aseprite", damaged);
        if let Err(error) = folder.gather("a.aseprite") {
            assert!(error.to_string().contains("a.aseprite"), "{error}");
            refused += 1;
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let refuses = |file: File, words: &[&str]| saved(&file).refuses("a.aseprite", words);
    let with = |chunk| File::new([1, 1], [SHOWN.chunk(), chunk]);
    let bomb = on(0).image([1, 1], &vec![0; 1 << 22]);
    refuses(with(bomb), &["`art` inflate past their stated size"]);
    refuses(with(on(0).image([2, 2], &RED)), &["`art` end too soon"]);
    refuses(File::new([9000, 9000], []), &["the canvas", "2^26"]);
    refuses(with(on(0).image([9000, 9000], &[])), &["a cel", "2^26"]);
    refuses(with(tileset(16, u32::MAX, &[])), &["a tileset", "2^26"]);
    refuses(
        with(
            Layer {
                level: 100,
                ..SHOWN
            }
            .chunk(),
        ),
        &["100 deep"],
    );
    let mut linked = with(on(0).image([8000, 8000], &[]));
    linked.frames.extend(vec![vec![on(0).link(0)]; 20]);
    refuses(linked, &["frames and cels", "2^30"]);
}

#[test]
fn a_tileset_in_another_file_is_named() {
    let chunks = [Layer { kind: 2, ..SHOWN }.chunk(), on(0).tiles(&[1])];
    saved(&File::new([1, 1], chunks)).refuses("a.aseprite", &["tileset of the layer `art`"]);
}
