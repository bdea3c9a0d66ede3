//! SVG and PDF, as far as their bytes tell. `tests/clients` draws them.

use super::{drawing, with_drawings};
use crate::support::Folder;

fn pdf(folder: &Folder) -> String {
    String::from_utf8_lossy(&std::fs::read(folder.path("a.pdf")).unwrap()).into()
}

#[test]
fn each_motif_is_stored_once_as_vectors() {
    let folder = with_drawings();
    folder
        .run("place art/red.svg art/blue.svg --count 10 -o a.svg -o a.pdf")
        .exits(0);
    let svg = folder.text("a.svg");
    assert_eq!(
        (svg.matches("<path").count(), svg.matches("<use").count()),
        (4, 10)
    );
    assert!(!svg.contains("<image") && !pdf(&folder).contains("/Image"));
    assert_eq!(pdf(&folder).matches("/Subtype /Form").count(), 2);
    folder
        .run("place art/red.svg art/blue.svg --count 10 -o a.svg -o a.pdf --verify-outputs")
        .exits(0);
}

#[test]
fn a_page_has_its_size_on_paper_and_both_boxes() {
    let folder = Folder::new();
    let place = "place --count 3 --width 12in --height 12in -o a.pdf";
    folder.run(place).exits(0);
    assert!(pdf(&folder).contains("/MediaBox [0 0 864 864]"));
    folder
        .run(&format!(
            "{place} --bleed 0.125in --wrap --tiles 2x1 --dpi 150"
        ))
        .exits(0);
    assert!(pdf(&folder).contains("/BleedBox [0 0 1746 882]"));
    assert!(pdf(&folder).contains("/TrimBox [9 9 1737 873]"));
    folder
        .run(&format!("{place} --print-width 201in"))
        .exits(2)
        .says("200 in");
}

#[test]
fn a_blur_becomes_pixels_in_a_pdf_with_a_warning() {
    let folder = with_drawings();
    let run = folder
        .run("place art/blurred.svg --count 2 -o a.svg -o a.pdf --report json")
        .exits(0);
    assert!(
        run.json()["warnings"]
            .to_string()
            .contains("blurred.svg: PDF has no filters")
    );
    assert!(pdf(&folder).contains("/Image"));
    assert!(folder.text("a.svg").contains("feGaussianBlur"));
}

#[test]
fn no_script_or_link_reaches_an_output() {
    let folder = Folder::new();
    let nested = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='9' height='9' onload='greet()'%3E%3Crect width='9' height='9' fill='teal'/%3E%3C/svg%3E";
    let content = format!(
        r#"<script>greet()</script><a href="javascript:greet()"><rect id="greet" width="20" height="20" onclick="greet()"/></a>
        <image href="{nested}" width="9" height="9"/>"#
    );
    folder.write("in.svg", drawing(&content));
    folder.run("place in.svg --count 1 -o a.svg").exits(0);
    let svg = folder.text("a.svg");
    assert!(
        svg.contains("#008080") && !svg.contains("greet") && !svg.contains("data:"),
        "{svg}"
    );
}

#[test]
fn vector_art_is_recoloured_and_never_short_of_pixels() {
    let folder = with_drawings();
    let options = "--count 1 --size 1in --width 2in --height 2in --recolour #d03040=teal";
    let run = folder
        .run(&format!("place art/red.svg {options} -o a.png -o a.svg"))
        .exits(0);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    assert!(super::count(&folder, "a.png", [0, 128, 128]) > 30_000);
    let svg = folder.text("a.svg");
    assert!(svg.contains("#008080") && !svg.contains("#d03040") && !svg.contains("<image"));
}
