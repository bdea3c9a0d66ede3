//! Keeping the comments above what is removed.

use toml_edit::{Decor, DocumentMut, Item, RawString, Table};

/// Comment lines whose key or table has gone.
pub struct Orphan {
    pub lines: String,
    /// They go before the first table past this position.
    pub after: Option<isize>,
}

pub fn prefix(decor: &Decor) -> &str {
    decor.prefix().and_then(RawString::as_str).unwrap_or("")
}

/// What stands above a key or a table, if there is a comment in it.
pub fn above(decor: &Decor) -> Option<String> {
    let lines = prefix(decor).trim_end_matches([' ', '\t']);
    lines.contains('#').then(|| lines.into())
}

pub fn prepend(decor: &mut Decor, lines: &str) {
    decor.set_prefix(format!("{lines}{}", prefix(decor)));
}

pub fn rehome(document: &mut DocumentMut, orphan: Orphan) {
    let mut later = Vec::new();
    visit_tables(document, &mut |table| {
        later.extend(table.position().filter(|&at| Some(at) > orphan.after));
    });
    let Some(next) = later.into_iter().min() else {
        let trailing = document.trailing().as_str().unwrap_or("");
        let trailing = format!("{}{trailing}", orphan.lines);
        document.set_trailing(trailing);
        return;
    };
    visit_tables(document, &mut |table| {
        if table.position() == Some(next) {
            prepend(table.decor_mut(), &orphan.lines);
        }
    });
}

/// Each table within this one that has a header, in the order of their keys.
pub fn visit_tables(table: &mut Table, visit: &mut dyn FnMut(&mut Table)) {
    for (_, item) in table.iter_mut() {
        let inner: Vec<&mut Table> = match item {
            Item::Table(one) => vec![one],
            Item::ArrayOfTables(many) => many.iter_mut().collect(),
            _ => Vec::new(),
        };
        for one in inner {
            visit_with_own(one, visit);
        }
    }
}

/// As [`visit_tables`], and this one first.
pub fn visit_with_own(table: &mut Table, visit: &mut dyn FnMut(&mut Table)) {
    if !table.is_dotted() && !table.is_implicit() {
        visit(table);
    }
    visit_tables(table, visit);
}
