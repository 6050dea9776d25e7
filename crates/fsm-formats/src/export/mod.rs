//! A chart in another format.

mod ids;
mod losses;
mod picture;
#[cfg(feature = "xstate")]
mod regions;
#[cfg(feature = "rust")]
mod rust;
#[cfg(feature = "scxml")]
mod scxml;
mod semantics;
mod size;
mod text;
#[cfg(feature = "xstate")]
mod xstate;

use fsm_chart::{Chart, Diagnostic, Diagnostics, Span};
use losses::Losses;

use crate::Format;

/// The writers recurse over the chart, and Rust's code nests several times as deep as that.
const STACK_BYTES: usize = 256 << 20;

/// A chart in another format.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// What the format cannot say, one of each kind. The spans point into the chart's source.
    pub warnings: Vec<Diagnostic>,
}

/// Why a chart could not be exported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The chart has errors.
    #[error("a chart with errors cannot be exported: {}", first_error(.0))]
    Invalid(Diagnostics),
    /// The format would have to repeat too much of the chart.
    #[error("the export would repeat {0} for over 256 MB")]
    TooLarge(&'static str),
    /// The picture cannot be a PNG.
    #[cfg(feature = "png")]
    #[error(transparent)]
    Png(#[from] fsm_layout::PngError),
    /// This crate was built without the format's feature.
    #[error("this program was built without the feature `{}` of fsm-formats", .0.name())]
    Disabled(Format),
    /// The generated code cannot be laid out.
    #[error("the generated Rust cannot be printed: {0}")]
    Rust(String),
}

fn first_error(problems: &Diagnostics) -> &str {
    problems.list().iter().find(|problem| problem.is_error()).map_or("", |error| &error.message)
}

/// A chart in `format`. The same chart always gives the same bytes.
///
/// A picture takes its positions from `given`, which may have more than its text does.
pub fn export(given: &Chart, format: Format) -> Result<Exported, ExportError> {
    // A `Chart` may be what was understood of a broken text, and does not tell.
    let analysis = fsm_chart::analyze(&given.source);
    let chart = match format {
        Format::Scxml | Format::XState => analysis.into_chart(),
        _ => analysis.into_chart_or_library(),
    };
    let chart = &chart.map_err(ExportError::Invalid)?;
    size::check(chart, format)?;
    let mut losses = Losses::new(format);
    if !matches!(format, Format::Json | Format::Rust) {
        note_what_is_expanded(chart, &mut losses);
    }
    if format == Format::XState {
        note_what_is_placed_by_hand(chart, &mut losses);
    }
    let bytes = fsm_chart::with_stack(STACK_BYTES, || write(given, chart, format, &mut losses))?;
    Ok(Exported { bytes, warnings: losses.into_warnings() })
}

fn write(
    #[cfg_attr(not(any(feature = "svg", feature = "png")), expect(unused_variables))] given: &Chart,
    chart: &Chart,
    format: Format,
    losses: &mut Losses,
) -> Result<Vec<u8>, ExportError> {
    Ok(match format {
        #[cfg(feature = "mermaid")]
        Format::Mermaid => picture::mermaid::write(chart, losses).into(),
        #[cfg(feature = "dot")]
        Format::Dot => picture::dot::write(chart, losses).into(),
        #[cfg(feature = "plantuml")]
        Format::PlantUml => picture::plantuml::write(chart, losses).into(),
        #[cfg(feature = "scxml")]
        Format::Scxml => scxml::write(chart, losses).into(),
        #[cfg(feature = "xstate")]
        Format::XState => xstate::write(chart, losses).into(),
        #[cfg(feature = "json")]
        Format::Json => crate::json::write(chart).into(),
        #[cfg(feature = "svg")]
        Format::Svg => fsm_layout::svg(given, &lay_out(given, losses)).into(),
        #[cfg(feature = "png")]
        Format::Png => png(given, losses)?,
        #[cfg(feature = "rust")]
        Format::Rust => rust::write(chart)?.into(),
        #[cfg(not(feature = "all"))]
        _ => return Err(ExportError::Disabled(format)),
    })
}

#[cfg(feature = "png")]
fn png(chart: &Chart, losses: &mut Losses) -> Result<Vec<u8>, ExportError> {
    let png = fsm_layout::png(chart, &lay_out(chart, losses))?;
    let boxes = losses::Loss {
        lack: "shows a box for a character that no installed font has",
        help: "install a font that has it, such as one of Noto's, or export as SVG",
    };
    for &character in &png.missing {
        // A label may spell it with an escape.
        let start = chart.source.find(character);
        losses.add(boxes, start.map_or(Span::at(0), |at| Span::new(at, at + character.len_utf8())));
    }
    Ok(png.bytes)
}

fn note_what_is_expanded(chart: &Chart, losses: &mut Losses) {
    let copied = losses::Loss {
        lack: "has no behaviours, so each use is a copy of its states",
        help: "JSON keeps them, and their libraries",
    };
    let users = chart.state_ids().filter(|&state| !chart.is_definition(state));
    users
        .filter_map(|state| chart[state].behaviour.as_ref())
        .for_each(|it| losses.add(copied, it.span));
}

fn note_what_is_placed_by_hand(chart: &Chart, losses: &mut Losses) {
    let loss =
        losses::Loss { lack: "keeps only the positions in `layout`", help: "JSON keeps all of it" };
    let styled = chart.state_ids().filter(|&state| chart[state].appearance != Default::default());
    styled
        .chain(chart.routes.keys().map(|arrow| arrow.source))
        .for_each(|state| losses.add(loss, chart[state].decl.name_span));
}

/// Also notes what the picture leaves out.
#[cfg(any(feature = "svg", feature = "png"))]
fn lay_out(chart: &Chart, losses: &mut Losses) -> fsm_layout::Diagram {
    const HELP: &str = "the picture is an overview: DOT and PlantUML have the whole text";
    let diagram = fsm_layout::Diagram::new(chart, fsm_layout::ASPECT);
    let cut = losses::Loss { lack: "cuts long text short", help: HELP };
    fsm_layout::shortened(chart, &diagram).for_each(|span| losses.add(cut, span));
    let bare = losses::Loss { lack: "shows only short actions on arrows", help: HELP };
    let of_rows =
        chart.written_rows().iter().filter(|row| !row.targets.is_empty()).map(|row| &row.block);
    let of_rows = of_rows.filter(|block| !fsm_layout::fits_on_an_arrow(&chart.show_block(block)));
    let blocks = of_rows.chain(chart.states.iter().map(|state| &state.initial.block));
    let spans = blocks.filter(|block| !block.actions.is_empty()).filter_map(|block| block.span);
    spans.for_each(|span| losses.add(bare, span));
    diagram
}
