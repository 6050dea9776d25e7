//! The positions that visual editors save.

use std::collections::HashMap;

use super::Element;
use super::delphi::Corners;
use super::outline::Outline;
use crate::draft::{Draft, Key, POSITION_LIMIT};

/// Editors differ in their title bars and margins, so nested states keep only their places relative
/// to each other: each group starts at the corner of its parent's content area.
pub fn place(draft: &mut Draft, outline: &Outline, by_id: &Corners) {
    let placed = outline.states.iter().filter_map(|&(state, element)| {
        Some((state, draft.tree()[state].parent?, corner(element, by_id)?))
    });
    let placed: Vec<_> = placed.collect();
    let mut origins: HashMap<Key, [f32; 2]> = HashMap::new();
    for &(_, parent, [x, y]) in placed.iter().filter(|(_, parent, _)| *parent != Key::MACHINE) {
        let [left, top] = origins.entry(parent).or_insert([x, y]);
        *left = left.min(x);
        *top = top.min(y);
    }
    for (state, parent, [x, y]) in placed {
        let [left, top] = origins.get(&parent).copied().unwrap_or_default();
        // Adding zero turns -0 into 0.
        draft[state].position = Some([x - left, y - top].map(|distance| distance.round() + 0.0));
    }
}

/// The top left corner of a state's box, in coordinates that it shares with its siblings.
fn corner(state: Element, by_id: &Corners) -> Option<[f32; 2]> {
    let corner = visual_scxml_corner(state)
        .or_else(|| qt_corner(state))
        .or_else(|| scxmlgui_corner(state))
        .or_else(|| by_id.get(state.attribute("id")?).copied())?;
    corner.iter().all(|coordinate| coordinate.abs() <= POSITION_LIMIT).then_some(corner)
}

fn visual_scxml_corner(state: Element) -> Option<[f32; 2]> {
    leading_numbers(state.extension_attribute("xywh")?)
}

/// scxmlgui saves a comment in the state: `node-size-and-position x=20 y=50 w=75 h=75`.
fn scxmlgui_corner(state: Element) -> Option<[f32; 2]> {
    let fields =
        state.comments().find_map(|it| it.trim().strip_prefix("node-size-and-position"))?;
    let field = |name: &str| {
        let number = fields.split_whitespace().find_map(|field| field.strip_prefix(name))?;
        number.replace(',', ".").parse().ok()
    };
    Some([field("x=")?, field("y=")?])
}

/// Qt Creator saves an anchor, then the box: relative to the anchor, or in the scene's coordinates.
fn qt_corner(state: Element) -> Option<[f32; 2]> {
    let info = state.editor_info()?;
    match info.attribute("geometry") {
        Some(geometry) => leading_numbers(geometry).map(|[x, y, left, top]| [x + left, y + top]),
        None => {
            leading_numbers(info.attribute("scenegeometry")?).map(|[_, _, left, top]| [left, top])
        }
    }
}

fn leading_numbers<const N: usize>(list: &str) -> Option<[f32; N]> {
    let numbers = list.split([';', ' ']).filter(|number| !number.is_empty()).take(N);
    numbers.map(|number| number.parse().ok()).collect::<Option<Vec<f32>>>()?.try_into().ok()
}
