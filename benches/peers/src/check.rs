//! beans' side of the search for pairs: `Layout::colliding_pairs` on a layout opened beforehand.

mod timing;

use beans::Layout;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let layout = Layout::open(std::env::args().nth(1).ok_or("usage: check LAYOUT")?)?;
    timing::report(|| layout.colliding_pairs().len());
    Ok(())
}
