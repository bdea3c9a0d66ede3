//! JPEG, WebP and TIFF, colour profiles, and art with too few pixels.

use std::fs;
use std::io::Cursor;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageDecoder, ImageEncoder, ImageReader};
use moxcms::ColorProfile;
use tiff::decoder::{Decoder, ifd::Value};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::support::Folder;

const SIDE: u32 = 8;
const PIXELS: usize = (SIDE * SIDE) as usize;

/// The colour in which a square sprite is drawn, and what the run said.
fn drawn(folder: &Folder, name: &str) -> ([u8; 4], String) {
    let command = format!("place {name} --width {SIDE} --height {SIDE} --count 1");
    let said = folder.run(&command).exits(0).stderr;
    (folder.picture("beans.png").get_pixel(4, 4).0, said)
}

#[track_caller]
fn assert_near(found: [u8; 4], wanted: [u8; 4]) {
    let is_near = (0..4).all(|channel| found[channel].abs_diff(wanted[channel]) <= 3);
    assert!(is_near, "{found:?} for {wanted:?}");
}

fn png_with(profile: Vec<u8>, pixel: [u8; 4]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = PngEncoder::new(&mut file);
    encoder.set_icc_profile(profile).unwrap();
    let pixels = pixel.repeat(PIXELS);
    encoder
        .write_image(&pixels, SIDE, SIDE, ExtendedColorType::Rgba8)
        .unwrap();
    file
}

fn cmyk_tiff(inks: [u8; 4], profile: Option<&[u8]>) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut image = encoder.new_image::<colortype::CMYK8>(SIDE, SIDE).unwrap();
    if let Some(profile) = profile {
        image.encoder().write_tag(Tag::IccProfile, profile).unwrap();
    }
    image.write_data(&inks.repeat(PIXELS)).unwrap();
    file.into_inner()
}

/// A press on which cyan prints a middle grey, black prints black, and no other ink shows.
fn odd_press() -> Vec<u8> {
    let mut table = b"mft1\0\0\0\0\x04\x03\x02\0".to_vec();
    table.extend(
        [1u32, 0, 0, 0, 1, 0, 0, 0, 1]
            .iter()
            .flat_map(|one| (one << 16).to_be_bytes()),
    );
    let straight = Vec::from_iter(0..=u8::MAX);
    table.extend(straight.repeat(4));
    table.extend(
        [255, 128]
            .map(|grey| [grey, 128, 128, 0, 128, 128].repeat(4))
            .concat(),
    );
    table.extend(straight.repeat(3));
    let mut profile = vec![0; 128];
    profile[..4].copy_from_slice(&(144 + table.len() as u32).to_be_bytes());
    profile[8..24].copy_from_slice(b"\x02\x10\0\0prtrCMYKLab ");
    profile[36..40].copy_from_slice(b"acsp");
    profile.extend(b"\0\0\0\x01A2B0\0\0\0\x90");
    profile.extend((table.len() as u32).to_be_bytes());
    [profile, table].concat()
}

#[test]
fn every_raster_format_shows_the_picture_and_says_its_resolution() {
    for background in ["transparent", "linen"] {
        let folder = Folder::new();
        let outputs = "-o a.png -o a.jpg -o a.webp -o a.tif";
        let place = format!("place --width 1in --height 2in --dpi 150 --background {background}");
        let place = format!("{place} --size 0.3in {outputs}");
        let said = folder.run(&place).exits(0).stderr;
        assert_eq!(
            said.contains("background is white"),
            background == "transparent"
        );
        folder.run(&format!("{place} --verify-outputs")).exits(0);
        let picture = folder.picture("a.png");
        assert!(folder.picture("a.webp") == picture && folder.picture("a.tif") == picture);
        let jpeg = folder.picture("a.jpg");
        let errors = picture.pixels().zip(jpeg.pixels()).map(|(ours, theirs)| {
            let on_white = 255.0 - f64::from(255 - ours[1]) * f64::from(ours[3]) / 255.0;
            (on_white - f64::from(theirs[1])).abs()
        });
        assert!(errors.sum::<f64>() / (150.0 * 300.0) < 2.0);

        for name in ["a.jpg", "a.webp", "a.tif"] {
            let mut decoder = ImageReader::open(folder.path(name))
                .unwrap()
                .into_decoder()
                .unwrap();
            let tags = match name {
                "a.tif" => fs::read(folder.path(name)).unwrap(),
                _ => decoder.exif_metadata().unwrap().unwrap(),
            };
            let ratio = [150_000u32, 1000].map(u32::to_le_bytes).concat();
            assert!(
                tags.windows(ratio.len()).any(|bytes| bytes == ratio),
                "{name}"
            );
        }
        let mut tiff = Decoder::new(fs::File::open(folder.path("a.tif")).unwrap()).unwrap();
        assert_eq!(
            tiff.get_tag(Tag::YResolution).unwrap(),
            Value::Rational(150_000, 1000)
        );
        // None of them becomes a sprite by accident.
        folder.run("place .").exits(2).says("found no");
    }
}

#[test]
fn a_profile_changes_the_picture_but_not_the_layout() {
    let folder = Folder::new();
    let pixel = [200, 100, 50, 180];
    let mut layouts = Vec::new();
    for (profile, wanted) in [
        (ColorProfile::new_display_p3(), [215, 93, 31, 180]),
        (ColorProfile::new_adobe_rgb(), [227, 100, 42, 180]),
        (ColorProfile::new_srgb(), pixel),
    ] {
        folder.write("art.png", png_with(profile.encode().unwrap(), pixel));
        let (found, said) = drawn(&folder, "art.png");
        assert_near(found, wanted);
        assert!(!said.contains("warning"), "{said}");
        layouts.push(folder.place("art.png --count 9 --inside art.png#alpha"));
    }
    assert!(layouts[0] == layouts[1] && layouts[1] == layouts[2]);
    assert_eq!(drawn(&folder, "art.png").0, pixel);

    folder.write("art.png", png_with(vec![7; 300], pixel));
    let (found, said) = drawn(&folder, "art.png");
    assert!(
        found == pixel && said.contains("profile is damaged"),
        "{said}"
    );
}

#[test]
fn inks_are_converted_by_their_profile_or_warned_of() {
    let folder = Folder::new();
    folder.write("art.tif", cmyk_tiff([255, 0, 0, 0], Some(&odd_press())));
    let (found, said) = drawn(&folder, "art.tif");
    assert_near(found, [119, 119, 119, 255]);
    assert!(!said.contains("warning"), "{said}");
    folder.write("art.tif", cmyk_tiff([255, 0, 0, 0], None));
    let (found, said) = drawn(&folder, "art.tif");
    assert_eq!(found, [0, 255, 255, 255]);
    assert!(said.contains("CMYK without a colour profile"), "{said}");
}

#[test]
fn a_tiff_is_read_with_straight_alpha_and_joins_no_folder_that_had_other_art() {
    let folder = Folder::with_art();
    let before = folder.place("art --count 9");
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut image = encoder.new_image::<colortype::RGBA8>(SIDE, SIDE).unwrap();
    image
        .encoder()
        .write_tag(Tag::ExtraSamples, &[1u16][..])
        .unwrap();
    image.write_data(&[100, 50, 0, 128].repeat(PIXELS)).unwrap();
    folder.write("art/scan.tif", file.get_ref());
    folder.write("scans/scan.TIFF", file.get_ref());
    for input in ["art/scan.tif", "art/*.tif", "scans"] {
        assert_near(drawn(&folder, input).0, [199, 100, 0, 128]);
    }
    assert_eq!(folder.place("art --count 9"), before);
}

#[test]
fn a_tiff_may_have_a_palette_or_grey_with_alpha() {
    let folder = Folder::new();
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut image = encoder.new_image::<colortype::Gray8>(SIDE, SIDE).unwrap();
    let map = Vec::from_iter((0..768u16).map(|index| (index % 256 + index / 256) << 8));
    image
        .encoder()
        .write_tag(Tag::PhotometricInterpretation, 3u16)
        .unwrap();
    image.encoder().write_tag(Tag::ColorMap, &map[..]).unwrap();
    image.write_data(&[40; PIXELS]).unwrap();
    folder.write("palette.tif", file.get_ref());
    assert_eq!(drawn(&folder, "palette.tif").0, [40, 41, 42, 255]);

    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut image = encoder.new_image::<colortype::Gray8>(SIDE, SIDE).unwrap();
    image
        .extra_samples(&[tiff::tags::ExtraSamples::UnassociatedAlpha])
        .unwrap();
    image.write_data(&[40, 200].repeat(PIXELS)).unwrap();
    folder.write("grey.tif", file.get_ref());
    assert_eq!(drawn(&folder, "grey.tif").0, [40, 40, 40, 200]);
}

#[test]
fn art_with_too_few_pixels_is_warned_of_only_on_paper() {
    let folder = Folder::new();
    folder.paint("rose.png", 50, 50, |_, _| [200, 0, 0, 255]);
    let said = |options: &str| {
        let run = folder.run(&format!("place rose.png --count 1 {options}"));
        run.exits(0).stderr
    };
    let paper = "--width 1in --height 1in --size 0.5in";
    let warning = "`rose` is drawn 3.0 times as large as its file, so it really has 100 dpi";
    assert!(said(paper).contains(warning));
    assert!(said(&format!("{paper} -o a.svg")).contains(warning));
    for options in [
        &format!("{paper} --dpi 100"),
        &format!("{paper} --filter nearest"),
        &format!("{paper} -o a.json"),
        "--width 200 --height 200 --scale 3",
    ] {
        assert!(!said(options).contains("warning"), "{options}");
    }
}
