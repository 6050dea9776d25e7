//! Arrows as rows.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::diagram::{DOT, Diagram, Shape, StatementKind};
use super::lines::Fragment;
use super::outline::Outline;
use super::text::label;
use crate::ImportFailure;
use crate::draft::{Draft, Entry, Function, Key, Row, STANDS_FOR, Trigger, Type, condition_name};

struct Arrow<'a> {
    to: Key,
    /// Empty for a bare arrow.
    text: String,
    source: Fragment<'a>,
}

/// How the arrows that leave one state are taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ExitMode {
    OnEvents,
    ByChoice,
    AllAtOnce,
}

pub fn fill(diagram: &Diagram, outline: &Outline, draft: &mut Draft) -> Result<(), ImportFailure> {
    let arrows = gather(diagram, outline, draft);
    let mut filler = ArrowImporter {
        ending: outline.ending(draft.tree()),
        outline,
        draft,
        askers: HashMap::new(),
        joined: HashMap::new(),
    };
    let ways: Vec<ExitMode> = arrows.iter().map(|(&from, all)| filler.leaving(from, all)).collect();
    filler.find_joins(&arrows);
    let mut events = Vec::new();
    for ((&from, arrows), &way) in arrows.iter().zip(&ways) {
        for arrow in arrows {
            match way {
                ExitMode::OnEvents => events.extend(filler.event(from, arrow)),
                ExitMode::ByChoice => {
                    _ = filler.askers.entry(filler.text(arrow)).or_default().insert(from);
                }
                ExitMode::AllAtOnce => {}
            }
        }
    }
    let events = filler.draft.declare_events(events.iter().map(String::as_str).collect(), false);
    for ((&from, arrows), way) in arrows.iter().zip(ways) {
        match way {
            ExitMode::OnEvents => arrows.iter().try_for_each(|arrow| {
                let event = filler.event(from, arrow).map_or("done", |event| &events[&event]);
                filler.add(from, Trigger::On(event.to_owned()), None, arrow)
            })?,
            ExitMode::ByChoice => filler.choice(from, arrows)?,
            ExitMode::AllAtOnce => filler.fork(from, arrows)?,
        }
    }
    Ok(())
}

/// The arrows that become rows, by the state that they leave. The others become `initial`.
fn gather<'a>(
    diagram: &Diagram<'a>,
    outline: &Outline,
    draft: &mut Draft,
) -> BTreeMap<Key, Vec<Arrow<'a>>> {
    let mut arrows: BTreeMap<Key, Vec<Arrow>> = BTreeMap::new();
    for statement in &diagram.statements {
        let StatementKind::Arrow { from, to, text } = statement.kind else { continue };
        let holder = outline.holder(statement.block);
        let source = statement.source;
        let target = if to == DOT { outline.ends[&holder] } else { outline.states[to] };
        let arrow = Arrow { to: target, text: label(text), source };
        if from != DOT {
            arrows.entry(outline.states[from]).or_default().push(arrow);
        } else if !outline.can_start(draft.tree(), holder, to) {
            let reason = "this state lives in another block, so this one cannot start in it";
            draft.set_aside(holder, source.text, source.span(), reason);
        } else if let Some(&choice) = outline.starts.get(&holder) {
            if draft[holder].initial.replace(Entry::to(vec![choice])).is_none() {
                let message =
                    "there are several start arrows, so a state is added to choose among them";
                draft.warn(
                    source.span(),
                    message,
                    "a `fn` of the game's decides, or keep only one",
                );
            }
            arrows.entry(choice).or_default().push(arrow);
        } else {
            draft[holder].initial = Some(Entry::to(vec![target]));
            if !arrow.text.is_empty() {
                let reason = "a start arrow is always taken, so its text has no effect";
                draft.set_aside(holder, source.text, source.span(), reason);
            }
        }
    }
    arrows
}

struct ArrowImporter<'a> {
    outline: &'a Outline<'a>,
    draft: &'a mut Draft,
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
            None => return ExitMode::OnEvents,
            Some(Shape::Choice) => return ExitMode::ByChoice,
            Some(Shape::Fork | Shape::Join) => {}
        }
        if arrows.len() > 1 {
            if tree.enterable(&targets(arrows)).len() == arrows.len() {
                return ExitMode::AllAtOnce;
            }
            let message = "these targets cannot be active together, so only one of them is taken";
            let help = "to enter them all, put each in a `--` region of one block";
            self.draft.warn(arrows[1].source.span(), message, help);
        }
        let has_bare = arrows.iter().any(|arrow| arrow.text.is_empty());
        if has_bare { ExitMode::ByChoice } else { ExitMode::OnEvents }
    }

    fn find_joins(&mut self, arrows: &BTreeMap<Key, Vec<Arrow>>) {
        let mut sources: BTreeMap<Key, Vec<Key>> = BTreeMap::new();
        for (&from, arrow) in
            arrows.iter().flat_map(|(from, all)| all.iter().map(move |it| (from, it)))
        {
            if self.outline.shapes.get(&arrow.to) == Some(&Shape::Join) {
                sources.entry(arrow.to).or_default().push(from);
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

    /// The arrow's text, or for a bare one the name of where it leads.
    fn text(&self, arrow: &Arrow) -> String {
        match arrow.text.is_empty() {
            true => format!("to_{}", self.draft.name(arrow.to)),
            false => arrow.text.clone(),
        }
    }

    /// The event that `arrow` waits for, unless that is `done`.
    fn event(&self, from: Key, arrow: &Arrow) -> Option<String> {
        (!arrow.text.is_empty() || !self.ending.contains(&from)).then(|| self.text(arrow))
    }

    fn choice(&mut self, choice: Key, arrows: &[Arrow]) -> Result<(), ImportFailure> {
        let is_default = |arrow: &Arrow| {
            let word = arrow.text.trim_matches(['[', ']', ' ']);
            ["", "else", "otherwise"].iter().any(|it| it.eq_ignore_ascii_case(word))
        };
        let default = arrows.iter().rposition(is_default);
        for (_, arrow) in arrows.iter().enumerate().filter(|&(at, _)| Some(at) != default) {
            let condition = self.condition(choice, arrow)?;
            self.add(choice, Trigger::When, Some(condition), arrow)?;
        }
        default.map_or(Ok(()), |at| self.add(choice, Trigger::When, None, &arrows[at]))
    }

    /// One choice's "yes" is not another's, so a text that several have is named after each.
    fn condition(&mut self, choice: Key, arrow: &Arrow) -> Result<String, ImportFailure> {
        let mut code = self.text(arrow);
        let mut name = condition_name(&code);
        if self.askers[&code].len() > 1 || !name.starts_with(char::is_alphabetic) {
            let path =
                self.draft.counted(self.draft.path(Key::MACHINE, choice), arrow.source.span())?;
            name = format!("{}_{name}", condition_name(&path));
            code = format!("{path}: {code}");
        }
        Ok(self
            .draft
            .supplied(Function { purpose: STANDS_FOR, code, result: Some(Type::Bool) }, &name))
    }

    fn fork(&mut self, fork: Key, arrows: &[Arrow]) -> Result<(), ImportFailure> {
        let mut row = Row::new(Trigger::When, targets(arrows), arrows[0].source.span());
        for Arrow { to, text, source } in arrows {
            self.draft.count_target(*to, source.span())?;
            if !text.is_empty() {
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
        let others = self.joined.get(&arrow.to).into_iter().flatten();
        let others = others.filter(|&&other| tree.are_in_different_regions(from, other));
        let waits = others.map(|&other| format!("in({})", self.draft.path(from, other)));
        let guard = guard.into_iter().chain(waits).collect::<Vec<_>>().join(" && ");
        let guard = Some(self.draft.counted(guard, origin)?).filter(|guard| !guard.is_empty());
        self.draft.count_target(arrow.to, origin)?;
        self.draft[from].rows.push(Row { guard, ..Row::new(trigger, vec![arrow.to], origin) });
        Ok(())
    }
}

fn targets(arrows: &[Arrow]) -> Vec<Key> {
    arrows.iter().map(|arrow| arrow.to).collect()
}
