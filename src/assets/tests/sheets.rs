use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::*;

pub fn area([x, y, w, h]: [i64; 4]) -> Value {
    json!({"x": x, "y": y, "w": w, "h": h})
}

pub fn frame(name: &str, rectangle: [i64; 4]) -> Value {
    json!({"filename": name, "frame": area(rectangle)})
}

/// A folder with a solid `s.png`, 16 pixels wide and high, and this `s.json`.
pub fn sheet(json: Value) -> Folder {
    let folder = Folder::new();
    folder.squares(&["s.png"]);
    folder.file("s.json", json.to_string());
    folder
}

#[test]
fn trimmed_and_turned_frames_give_back_the_pictures_that_were_packed() {
    let read = |path: &Path| read_image(path, &Reads::default()).unwrap();
    for sheet in ["sheets/garden.json", "sheets/garden.xml"] {
        let sources = fixture(sheet, None).unwrap().sources;
        let sprites: Vec<Sprite> = sources
            .iter()
            .map(|source| source.fit(&BOX).unwrap().sprite)
            .collect();
        assert_eq!(
            (sprites.len(), &sprites[0].collider),
            (3, &rectangle([16, 56, 32, 64]))
        );
        assert_eq!(sprites[0].pivot, Point::new(24.0, 64.0));
        for Sprite {
            name,
            image,
            frame,
            width,
            height,
            ..
        } in sprites
        {
            let original = &fixture(&format!("sprites/{name}.png"), None)
                .unwrap()
                .sources[0];
            let visible = |image: RgbaImage| {
                image
                    .pixels()
                    .map(|&pixel| (pixel[3] > 0).then_some(pixel))
                    .collect::<Vec<_>>()
            };
            assert!(
                visible(
                    frame
                        .unwrap()
                        .cut(&read(&image.unwrap()), width, height)
                        .unwrap()
                ) == visible(read(&original.image))
            );
        }
    }
}

#[test]
fn a_folder_gives_a_sheets_frames_once_and_not_its_picture() {
    assert_eq!(
        names(fixture("sheets", None).unwrap()),
        ["cells", "tree", "rock", "bush"]
    );
}

#[test]
fn frames_are_picked_by_name_or_pattern() {
    for pick in ["rock", "rock.png", "r*:3"] {
        assert_eq!(
            names(fixture(&format!("sheets/garden.json#{pick}"), None).unwrap()),
            ["rock"]
        );
    }
    let refusal = |pick| {
        fixture(&format!("sheets/garden.json#{pick}"), None)
            .unwrap_err()
            .to_string()
    };
    assert!(
        refusal("rokc").contains("did you mean `rock`") && refusal("0,0,4,4").contains("by name")
    );
}

#[test]
fn tags_count_places_where_the_names_say_nothing_else() {
    let at = json!({"frame": area([0, 0, 4, 4])});
    let folder = sheet(
        json!({"frames": {"9": at, "10": at, "11": at}, "meta": {"frameTags": [{"name": "run", "from": 0, "to": 1}]}}),
    );
    assert_eq!(folder.names("s.json#run"), ["9", "10"]);
}

#[test]
fn inner_padding_is_left_out() {
    let padded = json!({"frame": area([0, 0, 6, 7]), "spriteSourceSize": area([3, 2, 4, 5]), "sourceSize": {"w": 10, "h": 10.0}, "anchor": {"x": 0.5, "y": 1}});
    let sprite = &sheet(json!({"frames": [padded]})).boxes("s.json")[0];
    assert_eq!(
        sprite.frame,
        Some(Frame {
            offset: [3, 2],
            ..Frame::plain([1, 1, 4, 5])
        })
    );
    assert_eq!(
        (&sprite.collider, sprite.pivot),
        (&rectangle([3, 2, 7, 7]), Point::new(5.0, 10.0))
    );
}

#[test]
fn the_slices_of_a_lone_frame_are_the_sprites_and_other_slices_give_pivots() {
    let slice = |name, bounds| json!({"name": name, "keys": [{"frame": 0, "bounds": area(bounds), "pivot": {"x": 1, "y": 2}}]});
    let meta = json!({"slices": [slice("left", [2, 0, 6, 8]), slice("right", [16, 10, 8, 8])]});
    let trimmed = json!({"frame": area([0, 0, 16, 16]), "spriteSourceSize": area([4, 4, 16, 16]), "sourceSize": {"w": 24, "h": 24}});
    let slices = sheet(json!({"frames": [trimmed], "meta": meta})).boxes("s.json");
    assert_eq!((slices.len(), slices[0].pivot), (2, Point::new(1.0, 2.0)));
    assert_eq!(
        [&slices[0].collider, &slices[1].collider],
        [&rectangle([2, 4, 6, 8]), &rectangle([0, 0, 4, 8])]
    );
    let animation = sheet(json!({"frames": [trimmed, trimmed], "meta": meta}));
    assert_eq!(
        animation
            .boxes("s.json")
            .iter()
            .map(|sprite| sprite.pivot)
            .collect::<Vec<_>>(),
        [Point::new(3.0, 2.0); 2]
    );
    assert_eq!(animation.names("s.json#right"), ["right"]);
}

#[test]
fn every_page_of_a_sheet_is_read_once() {
    let page = |image, name| json!({"image": image, "frames": [frame(name, [0, 0, 4, 4])]});
    let folder = sheet(json!({"textures": [page("s.png", "a"), page("t.png", "b")]}));
    folder.squares(&["t.png"]);
    assert_eq!(folder.names("s.json"), ["a", "b"]);
    for (file, name, other) in [("s.json", "c", "t.json"), ("t.json", "d", "s.json")] {
        folder.file(
            file,
            json!({"frames": [frame(name, [0, 0, 4, 4])], "meta": {"related_multi_packs": [other]}}).to_string(),
        );
    }
    assert_eq!(folder.names("s.json"), ["c", "d"]);
    assert_eq!(folder.names("."), ["c", "d"]);
}

#[test]
fn a_misnamed_picture_is_looked_for_beside_the_sheet() {
    let folder = Folder::new();
    folder.squares(&["s.png", "t.png"]);
    let atlas = |image| {
        format!(
            r#"<TextureAtlas imagePath="{image}"><SubTexture name="a" x="0" y="0" width="4" height="4"/></TextureAtlas>"#
        )
    };
    for (written, found) in [("sprites.png", "s.png"), (r"C:\art\t.png", "t.png")] {
        folder.file("s.xml", atlas(written));
        assert!(
            folder.gather("s.xml").unwrap().sources[0]
                .image
                .ends_with(found)
        );
    }
    folder.file("lost.xml", atlas("gone.png"));
    folder.refuses("lost.xml", &["lost.xml", "gone.png", "missing"]);
}

#[test]
fn both_kinds_of_xml_give_pivots_and_turned_frames() {
    let folder = Folder::new();
    folder.squares(&["s.png"]);
    folder.file(
        "s.xml",
        r#"<TextureAtlas>
            <sprite n="a.png" x="0" y="0" w="6" h="4" r="y" oX="1" oY="2" oW="10" oH="10" pX="0.2" pY="1"/>
            <SubTexture name="run0000" x="0" y="0" width="4.0" height="4" pivotX="0.75" pivotY="4"/>
            <SubTexture name="run0001" x="4" y="0" width="4" height="4"/>
            <SubTexture name="sit0000" x="8" y="0" width="4" height="4"/>
        </TextureAtlas>"#,
    );
    let sprites = folder.boxes("s.xml");
    assert_eq!(sprites[0].collider, rectangle([1, 2, 5, 8]));
    let pivots: Vec<[f64; 2]> = sprites.iter().map(|sprite| sprite.pivot.into()).collect();
    assert_eq!(pivots, [[2.0, 10.0], [1.0, 4.0], [1.0, 4.0], [2.0, 2.0]]);
}

#[test]
fn a_faulty_sheet_is_refused_with_its_cause() {
    let at = area([0, 0, 4, 4]);
    let one = |record: Value| json!({"frames": [record]}).to_string();
    let xml =
        |attributes| format!("<TextureAtlas><SubTexture name='a' {attributes}/></TextureAtlas>");
    let cases = [
        (one(frame("a", [14, 0, 4, 4])), "outside"),
        (one(frame("a", [-1, 0, 4, 4])), "outside"),
        (one(frame("a", [0, 0, -4, 4])), "out of range"),
        (
            one(
                json!({"frame": at, "sourceSize": {"w": 4_000_000_000_u32, "h": 4_000_000_000_u32}}),
            ),
            "limit",
        ),
        (
            one(json!({"frame": at, "pivot": {"x": 1e308, "y": 0}})),
            "pivot",
        ),
        (one(json!({"frame": at, "vertices": []})), "polygons"),
        (one(frame("a", [0, 0, 4, 4]))[..30].into(), "truncated"),
        ("{}".into(), "no frames"),
        (" ".into(), "empty"),
        (format!("{{\"extra\": {}", "[".repeat(100_000)), "truncated"),
        ("<a>".repeat(100_000), "truncated"),
        (xml("x='0' y='0' width='4'"), "no `height`"),
        (
            xml("x='NaN' y='0' width='4' height='4'"),
            "`x` must be a number",
        ),
        (xml("x=0"), "broken XML"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><a/>".into(), "entities"),
    ];
    let folder = sheet(Value::Null);
    for (text, cause) in cases {
        folder.file("s.json", text);
        folder.refuses("s.json", &["s.json", cause]);
    }
}

#[test]
fn a_cropped_frame_is_whole_wherever_it_came_from() {
    let cropped = json!({
        "frame": area([1, 1, 12, 10]),
        "spriteSourceSize": area([7, 4, 12, 10]),
        "sourceSize": {"w": 12, "h": 10},
        "pivot": {"x": 0.25, "y": 0.8},
    });
    let folder = sheet(json!({"frames": [cropped]}));
    folder.file(
        "s.xml",
        "<TextureAtlas><sprite n='a' x='1' y='1' w='12' h='10' oX='7' oY='4' oW='12' oH='10' \
         pX='0.25' pY='0.8'/></TextureAtlas>",
    );
    for input in ["s.json", "s.xml"] {
        let sprite = &folder.boxes(input)[0];
        assert_eq!(sprite.collider, rectangle([0, 0, 12, 10]));
        assert_eq!(sprite.pivot, Point::new(3.0, 8.0));
    }
}

#[test]
fn a_frame_that_its_offset_cuts_off_is_named() {
    let pushed = json!({
        "filename": "moss",
        "frame": area([0, 0, 8, 8]),
        "spriteSourceSize": area([4, 0, 8, 8]),
        "sourceSize": {"w": 10, "h": 10},
    });
    sheet(json!({"frames": [pushed]})).warns("s.json", &["moss", "cut off"]);
}

#[test]
fn booleans_and_numbers_may_be_quoted() {
    let at = json!({"x": "0", "y": "0", "w": "4", "h": "6.0"});
    let turned = |rotated: Value| {
        let folder = sheet(json!({"frames": [{"frame": at, "rotated": rotated}]}));
        folder
            .gather("s.json")
            .map(|found| found.sources[0].frame.unwrap().rotated)
    };
    for no in [json!("false"), json!("False"), json!(0), Value::Null] {
        assert!(!turned(no).unwrap());
    }
    assert!(turned(json!("true")).unwrap() && turned(json!(1)).unwrap());
    assert!(turned(json!("sideways")).is_err());
}

#[test]
fn the_first_version_of_sparrow_is_read() {
    let folder = sheet(Value::Null);
    let atlas = "<TextureAtlas><SubTexture name='a' x='2' y='0' w='5' h='7'/></TextureAtlas>";
    folder.file("s.xml", atlas);
    assert_eq!(
        folder.boxes("s.xml")[0].frame,
        Some(Frame::plain([2, 0, 5, 7]))
    );
}

#[test]
fn an_embedded_picture_is_read_from_the_sheet() {
    let folder = Folder::new();
    folder.image("packed.png", (16, 16), [1, 2, 3, 4]);
    let picture = fs::read(folder.0.path().join("packed.png")).unwrap();
    let address = format!("data:image/png;base64,{}", STANDARD.encode(picture));
    let page = |image: &str| json!({"image": image, "frames": [frame("a", [0, 0, 8, 8])]});
    let path = folder.file("s.json", json!({"textures": [page(&address)]}).to_string());
    let sprite = &folder.boxes("s.json")[0];
    assert_eq!(sprite.collider, rectangle([1, 2, 3, 4]));
    assert_eq!(sprite.image.as_ref(), Some(&path));
    assert_eq!(read_image(&path, &Reads::default()).unwrap().width(), 16);

    for pages in [
        json!([page(&address), page(&address)]),
        json!([page("data:;base64,!")]),
    ] {
        folder.file("s.json", json!({"textures": pages}).to_string());
        let message = folder.gather("s.json").unwrap_err().to_string();
        assert!(
            message.contains("embedded") && !message.contains("iVBOR"),
            "{message}"
        );
    }
}

#[test]
fn an_empty_frame_with_a_wild_offset_is_left_out() {
    for wild in [
        json!(4_294_967_294_u32),
        json!(i32::MIN),
        json!(1e300),
        Value::Null,
    ] {
        let empty = json!({
            "filename": "empty",
            "frame": area([15, 15, 1, 1]),
            "spriteSourceSize": {"x": wild, "y": wild, "w": 1, "h": 1},
        });
        let folder = sheet(json!({"frames": [frame("a", [0, 0, 4, 4]), empty]}));
        folder.image("s.png", (16, 16), [0, 0, 4, 4]);
        assert_eq!(folder.names("s.json"), ["a"]);
        folder.warns("s.json", &["`empty`", "left out"]);
    }
}

#[test]
fn frames_follow_a_picture_that_was_scaled_but_not_one_that_was_padded() {
    let trimmed = json!({
        "frame": area([8, 2, 8, 6]),
        "spriteSourceSize": area([2, 4, 8, 6]),
        "sourceSize": {"w": 12, "h": 12},
    });
    let folder = sheet(json!({"frames": [trimmed], "meta": {"size": {"w": 16, "h": 8}}}));
    let read = |size, solid| {
        folder.image("s.png", size, solid);
        let sprite = folder.boxes("s.json").remove(0);
        let warnings = folder.gather("s.json").unwrap().warnings.concat();
        (sprite.width, sprite.collider, warnings)
    };
    let (width, collider, warnings) = read((32, 16), [16, 4, 32, 16]);
    assert_eq!((width, collider), (24, rectangle([4, 8, 20, 20])));
    assert!(warnings.contains("32 x 16"), "{warnings}");
    let (width, collider, _) = read((8, 4), [4, 1, 8, 4]);
    assert_eq!((width, collider), (6, rectangle([1, 2, 5, 5])));

    let as_packed = (12, rectangle([2, 4, 10, 10]), String::new());
    assert_eq!(read((32, 16), [8, 2, 16, 8]), as_packed);
    assert_eq!(read((16, 11), [8, 2, 16, 11]), as_packed);
    assert!(read((32, 32), [0, 0, 32, 32]).2.contains("stretched"));
}

#[test]
fn a_normal_map_is_no_sprite() {
    let frames = json!([frame("a", [0, 0, 4, 4])]);
    for json in [
        json!({"textures": [{"image": "s.png", "normalMap": "s_n.png", "frames": frames}]}),
        json!({"frames": frames, "meta": {"normalMap": "s_n.png"}}),
    ] {
        let folder = sheet(json);
        assert_eq!(folder.names("."), ["a"]);
        folder.squares(&["s_n.png", "fern_n.png"]);
        assert_eq!(folder.names("."), ["fern_n", "a"]);
    }
}
