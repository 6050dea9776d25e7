//! Imports PlantUML's state diagrams, alone or inside other text.

mod arrow;
mod exported;
mod parse;

use fsm_chart::Span;

use crate::uml::diagram::Dialect;
use crate::uml::lines::{Fragment, Lines};
use crate::{ImportFailure, Imported, refusal, uml, within_limit};

/// The chart that the first state diagram in `text` draws. `name` names it if it has no name or title.
pub fn import(text: &str, name: &str) -> Result<Imported, ImportFailure> {
    within_limit(text)?;
    let all = diagrams(text);
    let mut found = all.iter().filter(|(_, lines)| is_state_diagram(*lines));
    let Some(&(header, lines)) = found.next() else {
        let place = all.first().map_or(Span::at(0), |(header, _)| header.span());
        let help = "one has a line such as `[*] --> Idle` or `state Idle`";
        return Err(refusal(place, "there is no PlantUML state diagram in this file", help));
    };
    let machine = { lines }.find_map(exported::machine_name);
    let has = |is_it: fn(&str) -> bool| { lines }.any(|line| is_it(line.text));
    let dialect = match machine {
        Some(_) => Dialect::Exported,
        None if has(|line| line.contains("$CONFIG") || line.contains("StateSmith")) => {
            Dialect::StateSmith
        }
        None if name.ends_with(".g")
            || has(|line| line.contains(": On") && line.contains(" → ")) =>
        {
            Dialect::LogicBlocks
        }
        None => Dialect::Uml,
    };
    let mut diagram = parse::diagram(header, lines, dialect)?;
    machine.into_iter().for_each(|name| exported::restore(&mut diagram, name));
    uml::import(&diagram, &Vec::from_iter(found.map(|(header, _)| header.span())), text, name)
}

/// Each `@startuml` with the lines up to its end. A file that is meant to be included has neither.
fn diagrams(text: &str) -> Vec<(Fragment<'_>, Lines<'_>)> {
    let mut lines = Lines::new(text);
    let mut found = Vec::new();
    while let Some(header) = lines.find(|line| line.after("@startuml").is_some()) {
        let inside = lines;
        let end = lines.find(|line| line.after("@enduml").is_some());
        found.push((header, end.map_or(inside, |end| inside.up_to(end))));
    }
    if found.is_empty() {
        found.push((Fragment::default(), Lines::new(text)));
    }
    found
}

/// `A -> B` alone is a sequence diagram.
fn is_state_diagram(mut lines: Lines) -> bool {
    lines.any(|line| {
        line.after_word("state").is_some()
            || line.text.contains("[*]")
            || line.after("hide empty description").is_some()
    })
}
