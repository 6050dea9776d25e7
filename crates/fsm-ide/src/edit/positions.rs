//! The `layout` block.

use std::collections::HashMap;

use emath::Pos2;
use fsm_chart::{Span, StateId};

use super::fragment::Fragment;
use super::rewrite::Rewrite;
use super::{Edited, Result};

/// The furthest that the language lets a position be.
const MAX_COORDINATE: f32 = 1e7;

impl Edited {
    pub(super) fn place(&mut self, states: &[(StateId, Pos2)]) -> Result<()> {
        let old = self.current();
        let entries = old.layout().map_or(&[][..], |layout| &layout.entries);
        // Of two entries for one state the later counts, here as in the checker.
        let written: HashMap<_, _> =
            entries.iter().filter_map(|it| Some((old.state_named(&it.path)?, it))).collect();
        let mut rewrite = Rewrite::new(&old);
        let mut missing = Vec::new();
        for &(state, at) in states.iter().filter(|&&(state, _)| state != StateId::ROOT) {
            let [x, y] =
                [at.x, at.y].map(|it| it.clamp(-MAX_COORDINATE, MAX_COORDINATE).round() as i32);
            let place = format!(": {x}, {y};");
            match written.get(&state) {
                Some(entry) if [entry.x, entry.y] == [x as f32, y as f32] => {}
                Some(entry) => {
                    rewrite.replace(Span::new(entry.path.span.end, entry.span.end), place);
                }
                None => missing.push(old.chart.path(state) + &place),
            }
        }
        let new = Fragment::new(&missing.join("\n"));
        match (old.layout(), entries.last()) {
            _ if missing.is_empty() => {}
            (_, Some(last)) => rewrite.add_after(last.span, &new, false),
            (Some(layout), None) => rewrite.fill(layout.body, &new),
            (None, None) => {
                let end = Span::at(old.file().source.span.end);
                let newline = old.newline();
                let gap =
                    newline.repeat(if old.text()[..end.start].ends_with('\n') { 1 } else { 2 });
                rewrite.open_up(end, &format!("{gap}layout "), &new);
                rewrite.replace(end, newline);
            }
        }
        self.commit(rewrite).map(drop)
    }
}
