//! Adding, retargeting and moving transitions.

use fsm_chart::{RowId, StateId};

use super::fragment::Fragment;
use super::lines::Section;
use super::rewrite::Rewrite;
use super::{Edited, Result, Selection, refuse};

impl Edited {
    pub(super) fn add_row(&mut self, source: StateId, target: Option<StateId>) -> Result<()> {
        let old = self.current();
        let chart = &old.chart;
        let text = match target {
            Some(StateId::ROOT) => return refuse("the machine itself cannot be a target"),
            Some(target) if chart[source].kind.is_history() => {
                return self.lead_entry_to(source, target);
            }
            // A timer needs nothing declared, so the chart runs as soon as it is drawn.
            Some(target) => {
                let seconds = chart[source].timers.len() + 1;
                format!("after {seconds}s -> {};", old.spell_targets(source, &[target], &[])?)
            }
            None => "on tick;".to_owned(),
        };
        old.require_body(source)?;
        let mut rewrite = Rewrite::new(&old);
        rewrite.add(source, Section::Rows, &Fragment::new(&text));
        self.restructure(rewrite)?;
        self.selection = self.document.chart[source].rows.last().copied().map(Selection::row);
        Ok(())
    }

    pub(super) fn retarget(&mut self, row: RowId, from: StateId, to: StateId) -> Result<()> {
        let old = self.current();
        let written = &old.chart[row];
        let Some(span) = written.targets_span.filter(|_| from != to) else { return Ok(()) };
        if to == StateId::ROOT {
            return refuse("the machine itself cannot be a target");
        }
        let mut targets = written.targets.clone();
        targets.retain(|&target| target != from && target != to);
        targets.insert(targets.partition_point(|&target| target < to), to);
        let mut rewrite = Rewrite::new(&old);
        rewrite.replace(span, old.spell_targets(written.source, &targets, &old.row(row).targets)?);
        self.selection = Some(Selection::row(row));
        self.commit(rewrite).map(drop)
    }

    pub(super) fn move_row(
        &mut self,
        row: RowId,
        state: StateId,
        before: Option<RowId>,
    ) -> Result<()> {
        let old = self.current();
        old.require_body(state)?;
        let mut from_here = old.chart[state].rows.iter().copied().skip_while(|&it| it != row);
        if before == Some(row) || (from_here.next().is_some() && from_here.next() == before) {
            return Ok(());
        }
        let mut rewrite = Rewrite::new(&old);
        let lifted = rewrite.lift(old.chart[row].span);
        match before {
            Some(next) => rewrite.add_before(old.chart[next].span, &lifted),
            None => rewrite.add(state, Section::Rows, &lifted),
        }
        let Some(moved) = self.restructure(rewrite)?.row(row) else { return Ok(()) };
        if old.is_dotted(row) && !self.document.is_dotted(moved) {
            self.notes
                .push("the transition lost its dot, as its target is no longer inside".to_owned());
        }
        self.selection = Some(Selection::row(moved));
        Ok(())
    }
}
