//! A diagram as PNG: its SVG, rendered.

use std::collections::BTreeSet;

use fsm_chart::Chart;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Group, Node, Options, Tree};

use crate::Diagram;
use crate::svg::view_box;

/// Twice the size of the SVG, so that it stays sharp on a dense screen.
const SCALE: f32 = 2.0;

/// A larger picture is scaled down to this many pixels, as long as it could still be read.
const MAX_PIXELS: f32 = 64e6;
const MIN_SCALE: f32 = 0.5;

/// Why a chart could not be made a PNG.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PngError {
    /// Its text would be too small to read.
    #[error("the picture is over the limit of 64 megapixels; export it as SVG")]
    TooLarge,
    #[error("the picture is too large for this browser; export it as SVG")]
    TooLargeForBrowser,
    #[error("the picture cannot be rendered: {0}")]
    Rendering(String),
}

/// A chart's picture in pixels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Png {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// The characters that no font has, which are drawn as boxes.
    pub missing: BTreeSet<char>,
}

/// The picture of `chart`, as a PNG file.
///
/// It uses the apps' own fonts. For scripts that those lack, such as Chinese, it uses the system's.
pub fn png(chart: &Chart, diagram: &Diagram) -> Result<Png, PngError> {
    let scale = SCALE.min((MAX_PIXELS / view_box(diagram).area()).sqrt());
    if scale < MIN_SCALE {
        return Err(PngError::TooLarge);
    }
    render(chart, diagram, scale)
}

/// As [`png`], but shrunk until no side has more pixels than `longest`, however hard that is to read.
pub fn thumbnail(chart: &Chart, diagram: &Diagram, longest: u16) -> Result<Png, PngError> {
    render(chart, diagram, SCALE.min(f32::from(longest) / view_box(diagram).size().max_elem()))
}

fn render(chart: &Chart, diagram: &Diagram, scale: f32) -> Result<Png, PngError> {
    let svg = crate::svg(chart, diagram);
    let Some(page) = fsm_platform::page() else { return render_svg(&svg, scale) };
    // A page cannot read the system's fonts, but its browser can draw with them.
    let bytes = match needs_system_fonts(&svg) {
        true => page.render_svg_in_browser(&svg, scale),
        false => page.render_svg_in_worker(&svg, scale),
    };
    Ok(Png { bytes: bytes.ok_or(PngError::TooLargeForBrowser)?, missing: BTreeSet::new() })
}

fn needs_system_fonts(svg: &str) -> bool {
    svg.chars().any(|c| !c.is_ascii() && c != '…')
}

/// Renders what [`svg`](crate::svg()) has written, on this thread.
pub fn render_svg(svg: &str, scale: f32) -> Result<Png, PngError> {
    let mut options = Options::default();
    for font in [epaint_default_fonts::HACK_REGULAR, epaint_default_fonts::UBUNTU_LIGHT] {
        options.fontdb_mut().load_font_data(font.to_vec());
    }
    if needs_system_fonts(svg) {
        options.fontdb_mut().load_system_fonts();
    }
    let tree =
        Tree::from_str(svg, &options).map_err(|cause| PngError::Rendering(cause.to_string()))?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let mut picture =
        Pixmap::new((width * scale) as u32, (height * scale) as u32).ok_or(PngError::TooLarge)?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut picture.as_mut());
    let bytes = picture.encode_png().map_err(|cause| PngError::Rendering(cause.to_string()))?;
    Ok(Png { bytes, missing: missing_in(tree.root()) })
}

fn missing_in(group: &Group) -> BTreeSet<char> {
    let of_node = |node: &Node| match node {
        Node::Group(inner) => missing_in(inner),
        Node::Text(text) => {
            let glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            // In every font, glyph 0 stands for a character that it lacks.
            glyphs.filter(|glyph| glyph.id.0 == 0).flat_map(|glyph| glyph.text.chars()).collect()
        }
        _ => BTreeSet::new(),
    };
    group.children().iter().flat_map(of_node).collect()
}
