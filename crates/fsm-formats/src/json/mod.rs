//! A chart as JSON, and back. `docs/exporting.md` describes the fields.

mod locate;
mod read;
mod write;

pub use locate::malformed;
pub use read::import;
pub use write::write;

pub const FORMAT: &str = "fsm-chart";
const VERSION: u64 = 1;

/// The imported `source`, as it is best saved at `path`: with no copy of its libraries, if the files that
/// it names from there say the same.
pub fn without_libraries_at_hand<'a>(source: &'a str, path: &std::path::Path) -> &'a str {
    let own = &source[fsm_chart::files(source)[0].span.range()];
    let as_json =
        |source: &str| fsm_chart::analyze(source).into_chart_or_library().ok().map(|it| write(&it));
    let is_same = || {
        as_json(source)
            .is_some_and(|held| Some(held) == as_json(&fsm_chart::with_libraries(own, path)))
    };
    if own != source && is_same() { own } else { source }
}
