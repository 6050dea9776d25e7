//! Undoes what our own export does to draw a chart.

use std::collections::HashSet;

use crate::uml::diagram::{Diagram, Id, Shape, StatementKind};
use crate::uml::lines::Fragment;

/// The machine's name, if `line` is the comment with which an export starts.
pub fn machine_name(line: Fragment<'_>) -> Option<&str> {
    let (name, rest) = line.after("' machine ")?.split_once(", at ")?;
    rest.text.ends_with(" ticks a second").then_some(name.text)
}

pub fn restore<'a>(diagram: &mut Diagram<'a>, name: &'a str) {
    diagram.title = Some(name);
    let at_top = diagram.statements.iter().filter(|it| it.block.owner.is_none());
    let has_start =
        at_top.clone().any(|it| matches!(it.kind, StatementKind::Arrow { from: Id::Dot, .. }));
    // A machine that does something itself is drawn as a box around all else.
    let machine = at_top.filter(|_| !has_start).find_map(|it| match it.kind {
        StatementKind::State { id: Id::Named(id), has_block: true, .. } => Some(id),
        _ => None,
    });
    let parallels = HashSet::<&str>::from_iter(
        diagram.statements.iter().filter(|it| it.block.region > 0).filter_map(|it| it.block.owner),
    );
    let shaped = |id, shape| StatementKind::State {
        id,
        description: None,
        shape: Some(shape),
        has_block: false,
    };
    let own = |id| if machine.is_some_and(|it| id == Id::Named(it)) { Id::Machine } else { id };
    // The parallel state whose `initial` has just been read.
    let mut starting = None;
    for statement in &mut diagram.statements {
        starting =
            starting.filter(|_| matches!(statement.kind, StatementKind::Arrow { text: "", .. }));
        statement.block.region = 0;
        statement.block.owner = statement.block.owner.filter(|&it| Some(it) != machine);
        statement.kind = match statement.kind {
            StatementKind::State { id, description, .. } if own(id) == Id::Machine => {
                StatementKind::State { id: Id::Machine, description, shape: None, has_block: false }
            }
            StatementKind::State {
                id: id @ Id::Named(word), description, has_block: true, ..
            } if parallels.contains(word) => StatementKind::State {
                id,
                description,
                shape: Some(Shape::Parallel),
                has_block: true,
            },
            StatementKind::Arrow { from, to: Id::Dot, .. } => shaped(from, Shape::Final),
            StatementKind::Arrow { from: Id::Named(from), to, text }
                if text == "initial"
                    || text.starts_with("initial /")
                    || text.is_empty() && starting == Some(from) =>
            {
                starting = Some(from);
                statement.block.owner = Some(from);
                StatementKind::Arrow { from: Id::Dot, to, text }
            }
            StatementKind::Arrow { from, to, text } => {
                StatementKind::Arrow { from: own(from), to, text }
            }
            StatementKind::Line { id, text: "parallel" } => shaped(id, Shape::Parallel),
            StatementKind::Line { id, text: "history" } => {
                shaped(id, Shape::History { deep: false })
            }
            StatementKind::Line { id, text: "deep history" | "history keep" } => {
                shaped(id, Shape::History { deep: true })
            }
            StatementKind::Line { id, text } => StatementKind::Line { id: own(id), text },
            _ => continue,
        };
    }
    let is_drawing = |kind: &StatementKind| matches!(kind, StatementKind::Styling);
    diagram.statements.retain(|it| !is_drawing(&it.kind) && machine_name(it.source).is_none());
}
