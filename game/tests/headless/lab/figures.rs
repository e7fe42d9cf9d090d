//! Reads the tables of measurements in docs/, for the tests that measure them to compare with.

use super::expect_near;

pub const CAPSULE: &str = include_str!("../../../../docs/capsule.md");
pub const FEET: &str = include_str!("../../../../docs/feet.md");
pub const TUNING: &str = include_str!("../../../../docs/tuning.md");

/// The numbers in the row whose first cell is `label`. Cells that start with a word are left out.
fn row(page: &str, label: &str) -> Vec<f32> {
    let start = format!("| {label} |");
    let row = page.lines().find_map(|line| line.strip_prefix(&start));
    let cells = row.unwrap_or_else(|| panic!("no row {start}")).split('|');
    let is_numeric = |c: char| c.is_ascii_digit() || c == '-' || c == '.';
    cells
        .filter(|cell| cell.trim_start().starts_with(is_numeric))
        .flat_map(|cell| cell.split(|c| !is_numeric(c)))
        .filter_map(|number| number.parse().ok())
        .collect()
}

/// Asserts that each of a row's numbers is what was measured. Each measurement is in the table's
/// unit, and comes with its tolerance.
#[track_caller]
pub fn expect_row(page: &str, label: &str, measured: &[(f32, f32)]) {
    let quoted = row(page, label);
    assert_eq!(quoted.len(), measured.len(), "{label}: {quoted:?}");
    for (quoted, (value, tolerance)) in quoted.into_iter().zip(measured) {
        let what = format!("the figure that the docs give as {quoted} for {label}");
        expect_near(&what, *value, quoted, *tolerance);
    }
}
