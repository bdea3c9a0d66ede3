use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, Rgb, RgbImage};

use super::*;

const FORMATS: [ImageFormat; 5] = [
    ImageFormat::Png,
    ImageFormat::Jpeg,
    ImageFormat::WebP,
    ImageFormat::Gif,
    ImageFormat::Bmp,
];

/// White on the left and black on the right.
fn flag() -> RgbImage {
    RgbImage::from_fn(32, 16, |x, _| Rgb([if x < 16 { 255 } else { 0 }; 3]))
}

fn encoded(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    flag().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn decoded(bytes: &[u8]) -> Result<RgbaImage> {
    read_image(&Folder::new().file("flag.png", bytes), &Reads::default())
}

#[test]
fn every_format_is_told_by_its_content() {
    for format in FORMATS {
        let image = decoded(&encoded(format)).unwrap();
        assert!(
            image.dimensions() == (32, 16) && image[(4, 4)][0] > 250 && image[(28, 4)][0] < 5,
            "{format:?}"
        );
    }
}

#[test]
fn a_truncated_image_is_refused_by_name_wherever_it_ends() {
    for format in FORMATS {
        let bytes = encoded(format);
        let whole = decoded(&bytes).unwrap();
        for length in 0..bytes.len() {
            match decoded(&bytes[..length]) {
                Ok(image) => assert!(
                    image == whole && length + 20 > bytes.len(),
                    "{format:?} at {length}"
                ),
                Err(error) => assert!(error.to_string().contains("flag.png"), "{error}"),
            }
        }
    }
}

#[test]
fn a_photograph_is_turned_upright() {
    const TURN_CLOCKWISE: &[u8] =
        b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    encoder.set_exif_metadata(TURN_CLOCKWISE.into()).unwrap();
    encoder.encode_image(&flag()).unwrap();
    bytes.extend(b"a camera's trailer");
    let image = decoded(&bytes).unwrap();
    assert!(image.dimensions() == (16, 32) && image[(4, 4)][0] > 250 && image[(4, 28)][0] < 5);
}

#[test]
fn a_small_file_that_declares_a_huge_size_meets_the_limit() {
    for (width, height) in [
        (16_385, 16_384),
        (2_000_000_000, 2_000_000_000),
        (1, 1 << 30),
    ] {
        let mut bytes = Vec::new();
        png::Encoder::new(&mut bytes, width, height)
            .write_header()
            .unwrap()
            .write_chunk(png::chunk::IDAT, &[0])
            .unwrap();
        let message = decoded(&bytes).unwrap_err().to_string();
        assert!(
            message.contains("flag.png") && message.contains("2^28"),
            "{message}"
        );
    }
}

#[test]
fn an_image_that_git_has_not_fetched_is_explained() {
    assert!(
        decoded(b"version https://git-lfs.github.com/spec/v1")
            .unwrap_err()
            .to_string()
            .contains("git lfs pull")
    );
}

#[test]
fn an_animation_gives_its_first_frame_and_not_its_default_image() {
    for is_separate in [true, false] {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
        encoder
            .set_animated(1 + u32::from(!is_separate), 0)
            .unwrap();
        encoder.set_sep_def_img(is_separate).unwrap();
        let mut writer = encoder.write_header().unwrap();
        writer.write_image_data(&[10; 4]).unwrap();
        writer.set_frame_dimension(1, 2).unwrap();
        writer.set_frame_position(1, 0).unwrap();
        writer.write_image_data(&[20; 2]).unwrap();
        writer.finish().unwrap();

        let image = decoded(&bytes).unwrap();
        let row = [image[(0, 1)].0, image[(1, 1)].0];
        if is_separate {
            assert_eq!(row, [[0; 4], [20, 20, 20, 255]]);
        } else {
            assert_eq!(row, [[10, 10, 10, 255]; 2]);
        }
    }
}
