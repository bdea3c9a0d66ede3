//! `--border` and `--cut-lines`.

use super::{count, drawing};
use crate::support::{Folder, distance};

const MM: f64 = 300.0 / 25.4;

type Line = Vec<(f64, f64)>;

/// The points that each cut line of `a.svg` passes through.
fn cut_lines(folder: &Folder) -> Vec<Line> {
    let svg = folder.text("a.svg");
    let (_, group) = svg.split_once(r#"<g id="CutContour""#).unwrap();
    let paths = group
        .lines()
        .filter_map(|line| line.strip_prefix(r#"<path d="M"#));
    let lines = paths.map(|data| {
        let curves = data.strip_suffix(r#" Z"/>"#).unwrap().split('C');
        let ends = curves.map(|curve| {
            let mut numbers = curve
                .split_whitespace()
                .rev()
                .map(|number| number.parse().unwrap());
            let y = numbers.next().unwrap();
            (numbers.next().unwrap(), y)
        });
        ends.collect()
    });
    lines.collect()
}

fn width(line: &Line) -> f64 {
    let xs = || line.iter().map(|point| point.0);
    xs().fold(f64::MIN, f64::max) - xs().fold(f64::MAX, f64::min)
}

fn disc(folder: &Folder) {
    folder.write(
        "disc.svg",
        drawing(r#"<circle cx="50" cy="50" r="20" fill="red"/>"#),
    );
}

#[test]
fn a_border_keeps_its_width_at_every_scale() {
    let folder = Folder::new();
    disc(&folder);
    folder.run("place disc.svg --count 6 --size 60 --scale 1..3 --border 10 --cut-lines -o a.svg -o a.json").exits(0);
    let layout = folder.json("a.json");
    let scales = layout["placements"].as_array().unwrap().iter();
    let mut expected: Vec<f64> = scales
        .map(|placement| 40.0 * placement["scale"].as_f64().unwrap() + 20.0)
        .collect();
    let mut widths: Vec<f64> = cut_lines(&folder).iter().map(width).collect();
    expected.sort_by(f64::total_cmp);
    widths.sort_by(f64::total_cmp);
    assert_eq!(widths.len(), 6);
    assert!(
        widths
            .iter()
            .zip(&expected)
            .all(|(a, b)| (a - b).abs() < 1.0),
        "{widths:?} {expected:?}"
    );
}

#[test]
fn grown_stickers_keep_their_border_their_gap_and_the_sheet() {
    let folder = Folder::new();
    disc(&folder);
    let sheet = "--width 60mm --height 60mm --border 2mm --gap 3mm --margin 2mm --cut-lines";
    folder.run(&format!("place disc.svg --strategy packed --each 4 --grow --effort 0 {sheet} -o a.svg -o a.pdf -o a.json")).exits(0);
    let lines = cut_lines(&folder);
    let scale = folder.json("a.json")["placements"][0]["scale"]
        .as_f64()
        .unwrap();
    assert!(
        lines.len() == 4 && width(&lines[0]) > 25.0 * MM,
        "{}",
        width(&lines[0]) / MM
    );
    assert!((width(&lines[0]) - 40.0 * scale - 4.0 * MM).abs() < 0.15 * MM);
    for (index, line) in lines.iter().enumerate() {
        for &point in line {
            assert!(point.0.min(point.1) >= 2.0 * MM && point.0.max(point.1) <= 58.1 * MM);
            assert!(
                lines[..index]
                    .iter()
                    .flatten()
                    .all(|&other| distance(point, other) >= 3.0 * MM)
            );
        }
    }
    let pdf = std::fs::read(folder.path("a.pdf")).unwrap();
    assert!(String::from_utf8_lossy(&pdf).contains("/Separation /CutContour"));
}

#[test]
fn art_in_pieces_is_one_sticker_whose_border_takes_no_tint() {
    let folder = Folder::new();
    folder.paint("a.png", 60, 20, |x, _| {
        if (20..40).contains(&x) {
            [0; 4]
        } else {
            [255; 4]
        }
    });
    let options = "--count 1 --border 4:blue --tint red --cut-lines --width 90 --height 50";
    folder
        .run(&format!(
            "place a.png {options} -o b.png -o a.svg -o b.tmx -o a.json"
        ))
        .exits(0);
    let lines = cut_lines(&folder);
    assert!(lines.len() == 1 && (width(&lines[0]) - 68.0).abs() < 1.0);
    for picture in ["b.png", "b_sprites/a-ff0000.png"] {
        assert_eq!(count(&folder, picture, [255, 0, 0]), 800);
        assert!(count(&folder, picture, [0, 0, 255]) > 600);
    }
    folder.run("render a.json -o again.png").exits(0);
    assert!(folder.picture("again.png") == folder.picture("b.png"));
}

#[test]
fn cut_lines_need_a_border_and_a_vector_output() {
    let folder = Folder::new();
    disc(&folder);
    folder
        .run("place disc.svg --cut-lines -o a.svg")
        .exits(2)
        .says("--border");
    folder
        .run("place disc.svg --count 1 --border 0 --cut-lines -o a.json")
        .exits(0)
        .says("does nothing");
    folder
        .run("place disc.svg --border 3:nocolour")
        .exits(2)
        .says("not a colour");
}

#[test]
fn a_kept_sheet_keeps_its_stickers_and_a_thin_border_is_warned_of() {
    let folder = Folder::new();
    disc(&folder);
    let sheet = "disc.svg --strategy packed --each 4 --grow --effort 0 --width 60mm --height 60mm \
                 --border 2mm --gap 3mm";
    folder.run(&format!("place {sheet} -o a.json")).exits(0);
    let kept = folder.place(&format!("{sheet} --seed 9 --keep a.json"));
    for part in ["sprites", "placements"] {
        assert_eq!(kept[part], folder.json("a.json")[part]);
    }
    folder.run("render a.json --cut-lines -o a.svg").exits(0);
    assert_eq!(cut_lines(&folder).len(), 4);
    let smaller = format!("place {sheet} --keep a.json --resize disc=0.5 -o -");
    folder.run(&smaller).exits(0).says("% of its width");
}
