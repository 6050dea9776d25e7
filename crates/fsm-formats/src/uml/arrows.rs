//! Arrows, and the lines in a state's box, as transitions.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::code;
use super::diagram::{Diagram, Dialect, Shape};
use super::label::Label;
use super::lines::Fragment;
use super::outline::Outline;
use crate::ImportFailure;
use crate::draft::{
    Draft, Events, Function, Key, Kind, Row, STANDS_FOR, Trigger, Type, condition_name, duration,
};

pub struct Arrow<'a> {
    /// Empty for a line in a box.
    pub to: Vec<Key>,
    pub label: Label,
    pub source: Fragment<'a>,
}

pub type Arrows<'a> = BTreeMap<Key, Vec<Arrow<'a>>>;

/// How the arrows that leave one state are taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ExitMode {
    OnEvents,
    ByChoice,
    AllAtOnce,
}

pub fn fill(diagram: &Diagram, outline: &Outline, draft: &mut Draft) -> Result<(), ImportFailure> {
    let mut filler = ArrowImporter {
        ending: outline.ending(draft.tree()),
        dialect: diagram.dialect,
        outline,
        draft,
        events: Events::default(),
        askers: HashMap::new(),
        joined: HashMap::new(),
    };
    let mut arrows = filler.gather(diagram);
    let ways: Vec<ExitMode> = arrows.iter().map(|(&from, all)| filler.leaving(from, all)).collect();
    filler.find_joins(&arrows);
    let mut events = Vec::new();
    for ((&from, arrows), &way) in arrows.iter_mut().zip(&ways) {
        match way {
            ExitMode::OnEvents => {
                filler.put_in_order(arrows)?;
                events.extend(arrows.iter().flat_map(|arrow| filler.awaited(from, arrow)));
            }
            ExitMode::ByChoice => {
                for arrow in arrows {
                    filler.askers.entry(filler.condition_text(arrow)).or_default().insert(from);
                }
            }
            ExitMode::AllAtOnce => {}
        }
    }
    events.retain(|event| filler.built_in(event).is_none());
    filler.events = filler.draft.declare_events(events.iter().map(String::as_str).collect(), false);
    for ((&from, arrows), way) in arrows.iter().zip(ways) {
        match way {
            ExitMode::OnEvents => {
                arrows.iter().try_for_each(|arrow| filler.on_event(from, arrow))?;
            }
            ExitMode::ByChoice => filler.choice(from, arrows)?,
            ExitMode::AllAtOnce => filler.fork(from, arrows)?,
        }
    }
    Ok(())
}

pub struct ArrowImporter<'a> {
    pub outline: &'a Outline<'a>,
    pub draft: &'a mut Draft,
    pub dialect: Dialect,
    events: Events,
    /// The states that can be done.
    ending: HashSet<Key>,
    /// The choices that ask each condition.
    askers: HashMap<String, HashSet<Key>>,
    /// For each join, the sources that it waits for.
    joined: HashMap<Key, Vec<Key>>,
}

impl ArrowImporter<'_> {
    fn leaving(&mut self, from: Key, arrows: &[Arrow]) -> ExitMode {
        let tree = self.draft.tree();
        let is_start = tree[from].parent.and_then(|it| self.outline.starts.get(&it)) == Some(&from);
        match self.outline.shapes.get(&from) {
            _ if is_start => return ExitMode::ByChoice,
            Some(Shape::Choice) => return ExitMode::ByChoice,
            Some(Shape::Fork | Shape::Join) => {}
            _ => return ExitMode::OnEvents,
        }
        if arrows.len() > 1 {
            if tree.enterable(&targets(arrows)).len() == arrows.len() {
                return ExitMode::AllAtOnce;
            }
            let message = "these targets cannot be active together, so only one of them is taken";
            let help = "to enter them all, put each in a `--` region of one block";
            self.draft.warn(arrows[1].source.span(), message, help);
        }
        let has_bare = arrows.iter().any(|arrow| arrow.label.is_bare());
        if has_bare { ExitMode::ByChoice } else { ExitMode::OnEvents }
    }

    fn find_joins(&mut self, arrows: &Arrows) {
        let mut sources: BTreeMap<Key, Vec<Key>> = BTreeMap::new();
        for (&from, arrow) in
            arrows.iter().flat_map(|(from, all)| all.iter().map(move |it| (from, it)))
        {
            for &join in
                arrow.to.iter().filter(|it| self.outline.shapes.get(it) == Some(&Shape::Join))
            {
                sources.entry(join).or_default().push(from);
            }
        }
        for (join, mut sources) in sources {
            sources.dedup();
            let together = self.draft.tree().enterable(&sources);
            if together.len() < sources.len() {
                let message = "the sources of this join cannot all be active together, so it does not wait for them all";
                let help = "put each in a `--` region of one block";
                self.draft.warn(self.draft.tree()[join].origin, message, help);
            }
            self.joined.insert(join, together);
        }
    }

    /// The events that `arrow` names, or for a bare one the name of where it leads. None for `when` and `on done`.
    fn awaited(&self, from: Key, arrow: &Arrow) -> Vec<String> {
        match arrow.to.first() {
            Some(&to) if arrow.label.is_bare() && !self.ending.contains(&from) => {
                vec![format!("to_{}", self.draft.name(to))]
            }
            _ => arrow.label.events.clone(),
        }
    }

    /// The trigger for an event that is not to be declared.
    fn built_in(&self, event: &str) -> Option<Trigger> {
        let on = |word: &str| Some(Trigger::On(word.to_owned()));
        match (self.dialect, event) {
            (Dialect::Exported, "tick" | "done") => on(event),
            (Dialect::Exported, "any event") => on("_"),
            (Dialect::Exported, _)
                if let Some(ticks) = delay(event).filter(|it| it.parse::<u16>().is_ok()) =>
            {
                Some(Trigger::After(ticks.to_owned()))
            }
            (Dialect::StateSmith, _) if event.eq_ignore_ascii_case("do") => on("tick"),
            _ => Some(Trigger::After(duration(delay(event)?)?.0)),
        }
    }

    fn on_event(&mut self, from: Key, arrow: &Arrow) -> Result<(), ImportFailure> {
        let awaited = self.awaited(from, arrow);
        let mut triggers = Vec::new();
        for event in &awaited {
            let trigger =
                self.built_in(event).unwrap_or_else(|| Trigger::On(self.events[event].clone()));
            if let (Trigger::After(_), Some(written), false) =
                (&trigger, delay(event), self.dialect == Dialect::Exported)
            {
                self.draft.warn_of_missing_unit(written, arrow.source.span());
            }
            let is_declared = |it: &str| !["_", "tick", "done"].contains(&it);
            match (triggers.last_mut(), trigger) {
                (Some(Trigger::On(all)), Trigger::On(one))
                    if is_declared(all) && is_declared(&one) =>
                {
                    if all.split(" | ").all(|it| it != one) {
                        all.extend([" | ", &one]);
                    }
                }
                (_, trigger) => triggers.push(trigger),
            }
        }
        if awaited.is_empty() {
            triggers.push(if arrow.label.is_bare() {
                Trigger::On("done".to_owned())
            } else {
                Trigger::When
            });
        }
        let guard = arrow.label.guard.as_deref().filter(|_| !arrow.label.is_else());
        let guard = guard.map(|it| code::guard(self.draft, it));
        triggers.into_iter().try_for_each(|trigger| self.add(from, trigger, guard.clone(), arrow))
    }

    fn choice(&mut self, choice: Key, arrows: &[Arrow]) -> Result<(), ImportFailure> {
        let default = arrows.iter().rposition(|it| it.label.is_bare() || it.label.is_else());
        let mut others =
            Vec::from_iter(arrows.iter().enumerate().filter(|&(at, _)| Some(at) != default));
        others.sort_by_key(|(_, arrow)| arrow.label.order.unwrap_or(u32::MAX));
        for (_, arrow) in others {
            let condition = self.condition(choice, arrow)?;
            self.add(choice, Trigger::When, Some(condition), arrow)?;
        }
        default.map_or(Ok(()), |at| self.add(choice, Trigger::When, None, &arrows[at]))
    }

    /// Out of a choice, text is a condition with or without brackets.
    fn condition_text(&self, Arrow { to, label, .. }: &Arrow) -> String {
        match to.first() {
            Some(&to) if label.is_bare() => format!("to_{}", self.draft.name(to)),
            _ => Vec::from_iter(label.events.iter().chain(&label.guard).cloned()).join(" "),
        }
    }

    /// One choice's "yes" is not another's, so a text that several have is named after each.
    fn condition(&mut self, choice: Key, arrow: &Arrow) -> Result<String, ImportFailure> {
        let code = self.condition_text(arrow);
        let name = condition_name(&code);
        let is_answer = arrow.label.guard.is_none()
            || ["yes", "no", "true", "false"].contains(&&*code.to_lowercase());
        if !(self.askers[&code].len() > 1 && is_answer) && name.starts_with(char::is_alphabetic) {
            return Ok(code::guard(self.draft, &code));
        }
        let path =
            self.draft.counted(self.draft.path(Key::MACHINE, choice), arrow.source.span())?;
        let function = Function {
            purpose: STANDS_FOR,
            code: format!("{path}: {code}"),
            result: Some(Type::Bool),
        };
        Ok(self.draft.supplied(function, &format!("{}_{name}", condition_name(&path))))
    }

    fn fork(&mut self, fork: Key, arrows: &[Arrow]) -> Result<(), ImportFailure> {
        let mut row = Row::new(Trigger::When, targets(arrows), arrows[0].source.span());
        for Arrow { to, label, source } in arrows {
            to.iter().try_for_each(|&to| self.draft.count_target(to, source.span()))?;
            row.entry.actions.extend(code::actions(self.draft, label));
            if !label.is_bare() {
                let reason =
                    "a fork takes all its arrows at once, so this one's text has no effect";
                row.comments.push(self.draft.lost(source.text, source.span(), reason));
            }
        }
        self.draft[fork].rows.push(row);
        Ok(())
    }

    fn add(
        &mut self,
        from: Key,
        trigger: Trigger,
        guard: Option<String>,
        arrow: &Arrow,
    ) -> Result<(), ImportFailure> {
        let tree = self.draft.tree();
        let origin = arrow.source.span();
        let others = arrow.to.iter().filter_map(|to| self.joined.get(to)).flatten();
        let others = others.filter(|&&other| tree.are_in_different_regions(from, other));
        let waits = others.map(|&other| format!("in({})", self.draft.path(from, other)));
        let guard = guard.into_iter().chain(waits).collect::<Vec<_>>().join(" && ");
        // In LogicBlocks a state that returns itself is not left.
        let stays = self.dialect == Dialect::LogicBlocks && arrow.to == [from];
        let targets = tree
            .enterable(&arrow.to)
            .into_iter()
            .filter(|&it| !stays && tree[it].kind != Kind::Machine);
        let mut row = Row::new(trigger, targets.collect(), origin);
        row.stays_inside = arrow.label.stays_inside
            && from != Key::MACHINE
            && row.entry.targets.iter().all(|&it| tree.is_below(it, from));
        row.guard = Some(self.draft.counted(guard, origin)?).filter(|guard| !guard.is_empty());
        row.entry.actions = code::actions(self.draft, &arrow.label);
        self.draft.count_actions(&row.entry.actions, origin)?;
        arrow.to.iter().try_for_each(|&to| self.draft.count_target(to, origin))?;
        self.draft[from].rows.push(row);
        Ok(())
    }
}

fn targets(arrows: &[Arrow]) -> Vec<Key> {
    arrows.iter().flat_map(|arrow| &arrow.to).copied().collect()
}

/// The `1s` of `after 1s` or `after(1s)`.
fn delay(event: &str) -> Option<&str> {
    let rest = event
        .get(.."after".len())
        .filter(|word| word.eq_ignore_ascii_case("after"))
        .map(|word| &event[word.len()..])?;
    let in_parentheses = rest.trim_start().strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    in_parentheses.or(rest.strip_prefix(' ')).map(str::trim)
}
