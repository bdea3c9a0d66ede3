//! TIFF's directory of tags, which is also the EXIF of a JPEG or a WebP file.
//!
//! The `tiff` crate's writer goes back to mend offsets, which a stream cannot.

const HEADER: &[u8] = b"II*\0\x08\0\0\0";
const ENTRY_BYTES: usize = 12;
/// A value of up to this length stands in its entry.
const INLINE_BYTES: usize = 4;

const X_RESOLUTION: u16 = 282;
const Y_RESOLUTION: u16 = 283;
const RESOLUTION_UNIT: u16 = 296;
const SOFTWARE: u16 = 305;
const INCH: u16 = 2;
/// The denominator of a resolution.
const PARTS: u32 = 1000;

/// The types of values, as TIFF 6.0 numbers them.
const ASCII: u16 = 2;
const SHORT: u16 = 3;
const LONG: u16 = 4;
const RATIONAL: u16 = 5;

#[derive(Clone)]
struct Entry {
    tag: u16,
    kind: u16,
    count: u32,
    value: Vec<u8>,
}

#[derive(Clone)]
pub struct Tags(Vec<Entry>);

impl Tags {
    /// The resolution, and our name, by which folders and patterns know to skip the file.
    pub fn new(dpi: Option<f64>) -> Self {
        const NAME: &[u8] = b"beans\0";
        let mut tags = Self(Vec::new()).with(SOFTWARE, ASCII, NAME.len(), NAME.into());
        if let Some(dpi) = dpi {
            let ratio = [(dpi * f64::from(PARTS)).round() as u32, PARTS].map(u32::to_le_bytes);
            for tag in [X_RESOLUTION, Y_RESOLUTION] {
                tags = tags.with(tag, RATIONAL, 1, ratio.concat());
            }
            tags = tags.shorts(RESOLUTION_UNIT, &[INCH]);
        }
        tags
    }

    pub fn shorts(self, tag: u16, values: &[u16]) -> Self {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes());
        self.with(tag, SHORT, values.len(), bytes.collect())
    }

    pub fn longs(self, tag: u16, values: &[u32]) -> Self {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes());
        self.with(tag, LONG, values.len(), bytes.collect())
    }

    fn with(mut self, tag: u16, kind: u16, count: usize, value: Vec<u8>) -> Self {
        self.0.push(Entry {
            tag,
            kind,
            count: count as u32,
            value,
        });
        self
    }

    /// The start of a TIFF file. Values come in the order that they were added in, so our name is
    /// near the start.
    pub fn into_bytes(self) -> Vec<u8> {
        let count = (self.0.len() as u16).to_le_bytes();
        let no_next_directory = 0u32.to_le_bytes();
        let first_value =
            HEADER.len() + count.len() + ENTRY_BYTES * self.0.len() + no_next_directory.len();
        let mut entries = self.0;
        let mut values = Vec::new();
        for entry in &mut entries {
            if entry.value.len() > INLINE_BYTES {
                let offset = (first_value + values.len()) as u32;
                values.append(&mut entry.value);
                entry.value.extend(offset.to_le_bytes());
            }
            entry.value.resize(INLINE_BYTES, 0);
        }
        entries.sort_by_key(|entry| entry.tag);

        let mut bytes = [HEADER, &count].concat();
        for entry in entries {
            bytes.extend(entry.tag.to_le_bytes());
            bytes.extend(entry.kind.to_le_bytes());
            bytes.extend(entry.count.to_le_bytes());
            bytes.extend(entry.value);
        }
        bytes.extend(no_next_directory);
        bytes.extend(values);
        bytes
    }
}
