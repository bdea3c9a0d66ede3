//! beans' side of the search for pairs: `Layout::check` on a layout opened beforehand.

mod timing;

use beans::{FaultKind, Layout};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let layout = Layout::open(std::env::args().nth(1).ok_or("usage: check LAYOUT")?)?;
    timing::report(|| layout.check().faults.iter().filter(|fault| fault.kind == FaultKind::Overlap).count());
    Ok(())
}
