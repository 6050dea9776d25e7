//! A diagram as SVG, in the look of the apps' canvas on a white page.

use std::fmt::{self, Write};

use emath::{Pos2, Rect, vec2};
use fsm_chart::{Chart, StateId, StateKind};

use crate::metrics::{CODE_FONT, INSET, TITLE_FONT, TITLE_HEIGHT};
use crate::{Arrow, Diagram, Hue, Hues, Node, arrowhead};

const MARGIN: f32 = 16.0;

const BACKGROUND: &str = "#fff";
const CARD: &str = "#f5f6f9";
const FOREGROUND: &str = "#4c5260";

const NOTE: &str = r##" font-style="italic" fill="#8c7608""##;

/// The `diagram` of `chart`, as an SVG document. Its text stays text.
pub fn svg(chart: &Chart, diagram: &Diagram) -> String {
    let mut page = Page(String::new());
    page.draw(chart, diagram).expect("writing to a string cannot fail");
    page.0
}

pub(crate) fn view_box(diagram: &Diagram) -> Rect {
    let page = diagram.bounds.expand(MARGIN);
    Rect::from_min_max(page.min.floor(), page.max.ceil())
}

/// Each element has a line of its own and none is nested, so that a browser can draw a few at a time.
struct Page(String);

impl Page {
    fn draw(&mut self, chart: &Chart, diagram: &Diagram) -> fmt::Result {
        let page = view_box(diagram);
        let x = page.left();
        let y = page.top();
        let width = page.width();
        let height = page.height();
        write!(
            self.0,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}""#
        )?;
        writeln!(
            self.0,
            r#" font-family="Hack, Menlo, Consolas, monospace" font-size="{CODE_FONT}" fill="{FOREGROUND}">"#
        )?;
        writeln!(self.0, "<title>{}</title>", escape(chart[StateId::ROOT].decl.title()))?;
        self.rect(page, 0.0, &format!(r#"fill="{BACKGROUND}""#))?;
        for ((state, node), hue) in
            chart.state_ids().zip(&diagram.nodes).zip(Hues::default().assign(chart))
        {
            if node.is_drawn {
                self.node(chart, state, node, hue)?;
            }
        }
        diagram.arrows.iter().try_for_each(|arrow| self.arrow(&arrow.path))?;
        diagram
            .arrows
            .iter()
            .filter(|arrow| !arrow.label.is_empty())
            .try_for_each(|arrow| self.label(arrow))?;
        writeln!(self.0, "</svg>")
    }

    fn label(&mut self, arrow: &Arrow) -> fmt::Result {
        if let Some([from, to]) = arrow.leader() {
            let ends = format!("{:.1},{:.1} {:.1},{:.1}", from.x, from.y, to.x, to.y);
            writeln!(
                self.0,
                r#"<polyline points="{ends}" stroke="{FOREGROUND}" stroke-dasharray="2 3"/>"#
            )?;
        }
        self.rect(arrow.label_rect, 4.0, &format!(r#"fill="{BACKGROUND}" fill-opacity="0.9""#))?;
        arrow
            .label_lines()
            .try_for_each(|(at, line)| self.text(at, CODE_FONT, line, r#" text-anchor="middle""#))
    }

    fn node(&mut self, chart: &Chart, state: StateId, node: &Node, hue: Hue) -> fmt::Result {
        let kind = chart[state].kind;
        let [r, g, b] = hue.on_light;
        let colour = if kind.is_history() {
            FOREGROUND.to_owned()
        } else {
            format!("#{r:02x}{g:02x}{b:02x}")
        };
        let title = format!(
            r#" font-family="Ubuntu, Helvetica, Arial, sans-serif" font-size="{TITLE_FONT}" fill="{colour}""#
        );
        if let Some(mark) = node.start_mark() {
            let dot = mark.left_center() + vec2(4.0, 0.0);
            let (ring, tail) = match node.is_initial {
                true => (String::new(), dot),
                false => (format!(r#" fill="none" stroke="{FOREGROUND}""#), dot + vec2(3.5, 0.0)),
            };
            writeln!(self.0, r#"<circle cx="{:.1}" cy="{:.1}" r="3.5"{ring}/>"#, dot.x, dot.y)?;
            self.arrow(&[tail, mark.right_center()])?;
        }
        let dashes = if chart.is_region(state) && !kind.is_leaf() {
            r#" stroke-dasharray="6 4""#
        } else {
            ""
        };
        let fill = if chart[state].children.is_empty() || chart[state].appearance.is_collapsed {
            CARD
        } else {
            "none"
        };
        let border =
            format!(r#"stroke="{colour}" stroke-opacity="0.6" stroke-width="1.2"{dashes}"#);
        let radius = if kind.is_history() { node.rect.width() / 2.0 } else { 7.0 };
        self.rect(node.rect, radius, &format!(r#"fill="{fill}" {border}"#))?;
        if kind == StateKind::Final {
            self.rect(node.rect.shrink(3.0), 4.0, &format!(r#"fill="none" {border}"#))?;
        }
        if let Some((caption, place)) = node.caption.as_ref().zip(node.caption_rect()) {
            self.text(place.center(), CODE_FONT, caption, r#" text-anchor="middle""#)?;
        }
        if kind.is_history() {
            return self.text(
                node.rect.center(),
                TITLE_FONT,
                &node.title,
                &(title + r#" text-anchor="middle""#),
            );
        }
        self.text(
            node.rect.left_top() + vec2(INSET, TITLE_HEIGHT / 2.0),
            TITLE_FONT,
            &node.title,
            &title,
        )?;
        let mut lines = node.lines.iter().enumerate();
        lines.try_for_each(|(at, line)| {
            self.text(
                node.line_rect(at).left_center() + vec2(INSET, 0.0),
                CODE_FONT,
                &line.text,
                if line.is_note { NOTE } else { "" },
            )
        })
    }

    fn rect(&mut self, rect: Rect, radius: f32, paint: &str) -> fmt::Result {
        let x = rect.left();
        let y = rect.top();
        let width = rect.width();
        let height = rect.height();
        writeln!(
            self.0,
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius}" {paint}/>"#
        )
    }

    /// Text whose middle is at the height of `at`. Not every viewer knows `dominant-baseline`.
    fn text(&mut self, at: Pos2, size: f32, text: &str, style: &str) -> fmt::Result {
        writeln!(
            self.0,
            r#"<text x="{:.1}" y="{:.1}"{style}>{}</text>"#,
            at.x,
            at.y + 0.35 * size,
            escape(text)
        )
    }

    fn arrow(&mut self, path: &[Pos2]) -> fmt::Result {
        let (shaft, head) = arrowhead(path.to_vec(), 8.2);
        let points = |points: &[Pos2]| {
            points
                .iter()
                .map(|Pos2 { x, y }| format!("{x:.1},{y:.1}"))
                .collect::<Vec<_>>()
                .join(" ")
        };
        writeln!(
            self.0,
            r#"<polyline points="{}" fill="none" stroke="{FOREGROUND}" stroke-width="1.2"/>"#,
            points(&shaft)
        )?;
        writeln!(self.0, r#"<polygon points="{}"/>"#, points(&head))
    }
}

/// Text as XML's character data, which has no way to write some characters.
fn escape(text: &str) -> String {
    let text = text.replace(|c| matches!(c, '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}'), " ");
    html_escape::encode_text(&text).into_owned()
}
