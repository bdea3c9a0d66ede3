use super::*;

const ATLAS: &str = include_str!("../../../fixtures/atlases/old.atlas");
const PLIST: &str = include_str!("../../../fixtures/atlases/cocos3.plist");

/// A folder with a solid `s.png`, 16 pixels wide and high, and this `s.atlas` after its first line.
fn atlas(text: &str) -> Folder {
    let folder = Folder::new();
    folder.squares(&["s.png"]);
    folder.file("s.atlas", format!("s.png\n{text}"));
    folder
}

/// Likewise with an `s.plist` of one frame, which has these keys and strings.
fn plist(members: &[(&str, &str)]) -> Folder {
    let members = members.iter();
    let members = members.map(|(key, value)| format!("<key>{key}</key><string>{value}</string>"));
    let frame = format!("<key>a</key><dict>{}</dict>", members.collect::<String>());
    let folder = Folder::new();
    folder.squares(&["s.png"]);
    let text = format!("<plist><dict><key>frames</key><dict>{frame}</dict></dict></plist>");
    folder.file("s.plist", text);
    folder
}

fn visible_pixels(source: &Source) -> Vec<Option<Rgba<u8>>> {
    let sprite = source.fit(&BOX).unwrap().sprite;
    let file = ArtFile::open(&source.image, None, &[&sprite], &Reads::default()).unwrap();
    let pixels = file.artwork(&sprite).unwrap().into_sample().unwrap();
    let pixels = pixels.pixels();
    pixels
        .map(|&pixel| (pixel[3] > 0).then_some(pixel))
        .collect()
}

#[test]
fn trimmed_and_turned_frames_give_back_the_pictures_that_were_packed() {
    for sheet in ["old.atlas", "new.atlas", "cocos2.plist", "cocos3.plist"] {
        let sources = fixture(&format!("atlases/{sheet}"), None).unwrap().sources;
        assert_eq!(sources.len(), 3);
        for source in sources {
            let original = fixture(&format!("sprites/{}.png", source.name), None).unwrap();
            let is_same = visible_pixels(&source) == visible_pixels(&original.sources[0]);
            assert!(is_same, "{} of {sheet}", source.name);
        }
    }
}

#[test]
fn frames_of_one_name_are_told_apart_by_their_index() {
    let text =
        "walk\nbounds:0,0,4,4\nindex:0\n\nwalk\nbounds:4,0,4,4\nindex:1\nidle\nbounds:0,0,4,4";
    let folder = atlas(&text.replace('\n', "\r\n"));
    assert_eq!(folder.names("s.atlas"), ["walk_0", "walk_1", "idle"]);
    assert_eq!(folder.names("s.atlas#walk"), ["walk_0", "walk_1"]);
    assert_eq!(folder.gather("s.atlas").unwrap().warnings, [""; 0]);
}

#[test]
fn an_empty_line_starts_a_page() {
    let folder = atlas("a\nbounds:0,0,4,4\n\nt.png\nsize:16,16\nb\nbounds:0,0,4,4\n");
    folder.refuses("s.atlas", &["picture is missing", "t.png"]);
    folder.squares(&["t.png"]);
    let sources = folder.gather("s.atlas").unwrap().sources;
    assert!(sources[0].image.ends_with("s.png") && sources[1].image.ends_with("t.png"));
}

#[test]
fn premultiplied_colours_are_restored() {
    let folder = atlas("pma: true\na\nbounds:0,0,1,1\n");
    let picture = RgbaImage::from_pixel(1, 1, Rgba([51, 20, 0, 51]));
    picture.save(folder.file("s.png", "")).unwrap();
    let source = &folder.gather("s.atlas").unwrap().sources[0];
    assert_eq!(visible_pixels(source), [Some(Rgba([255, 100, 0, 51]))]);
}

#[test]
fn polygons_are_refused_and_overlaps_are_warned_of() {
    atlas("a\nbounds:0,0,4,4\nrotate:180\n").refuses("s.atlas", &["polygons"]);
    let overlapping = atlas("a\nbounds:0,0,8,8\nb\nbounds:1,8,2,2\nc\nbounds:7,7,4,4\n");
    overlapping.warns("s.atlas", &["`a` and `c` overlap"]);
    let frame = [("frame", "{{0,0},{4,4}}"), ("triangles", "0 1 2")];
    plist(&frame).refuses("s.plist", &["polygons"]);
}

#[test]
fn a_folder_still_gives_the_picture_whole_and_says_so() {
    let folder = atlas("a\nbounds:0,0,4,4\n");
    assert_eq!(folder.names("."), ["s"]);
    folder.warns(".", &["s.atlas", "name the sheet"]);
    assert_eq!(folder.names("*.atlas"), ["a"]);
    folder.file("s.atlas.txt", "s.png\nb\nbounds:0,0,4,4\n");
    assert_eq!(folder.names("*.atlas.txt"), ["b"]);
}

#[test]
fn a_plist_gives_anchors_aliases_and_the_numbers_of_format_0() {
    let sources = fixture("atlases/cocos3.plist#oak.png", None)
        .unwrap()
        .sources;
    assert_eq!(sources[0].name, "tree");
    assert_eq!(sources[0].pivot, Some(Point::new(24.0, 64.0)));
    let keys = "x y width height offsetX offsetY originalWidth originalHeight".split(' ');
    let members: Vec<_> = keys.zip("2 2 4 4 1 2 10 10".split(' ')).collect();
    assert_eq!(
        plist(&members).boxes("s.plist")[0].collider,
        rectangle([4, 1, 8, 5])
    );
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let folder = atlas("a\nbounds:0,0,4\nb\nbounds:0,0,4,4\n");
    folder.refuses("s.atlas", &["`bounds` must be 4 numbers", "s.atlas:3"]);
    atlas("a\nbounds:9,9,9,9\n").refuses("s.atlas", &["`a` reaches outside"]);
    plist(&[("frame", "{{0,0},{4}}")]).refuses("s.plist", &["4 numbers", "s.plist:1"]);
    folder.file("b.plist", b"bplist00\xd1\x01\x02\0");
    folder.refuses("b.plist", &["binary", "plutil"]);
}

#[test]
fn a_file_that_is_cut_off_says_so() {
    let folder = Folder::new();
    let last_region = ATLAS.find("tree").unwrap();
    for length in last_region + 1..ATLAS.len() - "-1\n".len() {
        folder.file("s.atlas", &ATLAS[..length]);
        folder.refuses("s.atlas", &["s.atlas", "truncated"]);
    }
    for length in 1..PLIST.trim_end().len() {
        folder.file("s.plist", &PLIST[..length]);
        folder.refuses("s.plist", &["s.plist", "truncated"]);
    }
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let inflated = "a\nbounds:0,0,4,4\noffsets:0,0,40000,40000\n";
    atlas(inflated).refuses("s.atlas", &["area of the frames", "2^30"]);
    atlas(&"a\nbounds:0,0,1,1\n".repeat(70_000)).refuses("s.atlas", &["65,535"]);
    let frame = [("frame", "{{0,0},{4,4}}"), ("sourceSize", "{40000,40000}")];
    plist(&frame).refuses("s.plist", &["area of the frames", "2^30"]);
}
