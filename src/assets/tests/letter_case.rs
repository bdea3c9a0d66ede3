use std::ffi::OsString;
use std::io::{self, Read};

use super::*;
use crate::files::{AssetKind, Assets};

/// Files as Windows and macOS keep them: found in any case, and listed in their own.
struct IgnoringCase(MemoryAssets);

impl IgnoringCase {
    fn stored(&self, path: &Path) -> PathBuf {
        let mut stored = PathBuf::new();
        for part in path {
            let names = self.0.list(&stored).unwrap();
            let name = names.iter().find(|name| name.eq_ignore_ascii_case(part));
            stored.push(name.map_or(part, OsString::as_os_str));
        }
        stored
    }
}

impl Assets for IgnoringCase {
    fn kind(&self, path: &Path) -> Option<AssetKind> {
        self.0.kind(&self.stored(path))
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.0.open(&self.stored(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        self.0.list(&self.stored(folder))
    }
}

/// What an input gives from these images, which must be the same whether or not case is ignored.
#[track_caller]
fn outcome(images: &[&str], input: &str) -> String {
    let mut memory = MemoryAssets::new();
    for image in images {
        memory.insert_rgba(image, 1, 1, [255; 4]).unwrap();
    }
    let ignoring: Arc<dyn Assets> = Arc::new(IgnoringCase(memory.clone()));
    let [ignoring, minding] = [ignoring, Arc::new(memory)].map(|assets| {
        match gather(
            input,
            Path::new(""),
            Cutting::default(),
            &|_| false,
            &Reads::over(assets),
        ) {
            Ok(found) => {
                let sources = found.sources.iter();
                let pairs = sources.map(|source| (&source.name, source.stand_in.is_some()));
                format!(
                    "{:?} {}",
                    pairs.collect::<Vec<_>>(),
                    found.warnings.concat()
                )
            }
            Err(error) => error.to_string(),
        }
    });
    assert_eq!(ignoring, minding);
    ignoring
}

#[test]
fn a_path_in_the_wrong_case_is_refused_with_the_right_one() {
    for input in ["Art/oak.png", "art/Oak.png", "Art/Oak.PNG", "art/*.png"] {
        let message = outcome(&["Art/Oak.png"], input);
        assert!(message.contains("did you mean `Art"), "{message}");
    }
    assert_eq!(
        outcome(&["Art/Oak.png"], "Art/Oak.png"),
        r#"[("Oak", false)] "#
    );
}

#[test]
fn a_col_image_pairs_by_the_case_of_its_stem_but_not_of_its_extension() {
    assert_eq!(
        outcome(&["oak.png", "oak_col.Png"], "."),
        r#"[("oak", true)] "#
    );
    for other in ["Oak_col.png", "oak_COL.png"] {
        let found = outcome(&["oak.png", other], ".");
        assert_eq!(found.matches("false").count(), 2, "{found}");
        assert!(found.contains("differ in case"), "{found}");
    }
}
