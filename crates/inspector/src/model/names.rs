//! What states and values are called where no box around them shows their parents.

use std::collections::HashMap;
use std::fmt;
use std::ops::Index;

use fsm_chart::{Chart, StateId};
use fsm_record::Column;

/// A name on one line, after as much of its path as tells it from others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// Dotted, and empty if the name is enough.
    pub path: String,
    pub own: String,
    /// How many bytes at its start another name has too, in whole words.
    pub shared: usize,
}

impl Name {
    pub fn plain(text: &str) -> Self {
        Self { path: String::new(), own: flattened(text), shared: 0 }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if self.path.is_empty() { "" } else { "." };
        write!(f, "{}{dot}{}", self.path, self.own)
    }
}

/// `text` with one space for each run of spaces, line breaks and control characters.
pub fn flattened(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The name of each state of a chart.
pub struct Names(Vec<Name>);

impl Names {
    pub fn new(chart: &Chart) -> Self {
        let titles = titles(chart);
        let mut names: Vec<Name> = titles.iter().map(|title| Name::plain(title)).collect();
        let mut alike: Vec<StateId> = chart.state_ids().skip(1).collect();
        for levels_up in 1.. {
            alike = repeated(&alike, |state| &names[state.index()]);
            let mut has_grown = false;
            for &state in &alike {
                let above = chart.lineage(state).nth(levels_up).filter(|&it| it != StateId::ROOT);
                let Some(above) = above else { continue };
                let path = &mut names[state.index()].path;
                let title = &titles[above.index()];
                *path = if path.is_empty() { title.clone() } else { format!("{title}.{path}") };
                has_grown = true;
            }
            if !has_grown {
                break;
            }
        }
        mark_shared(&mut names[1..]);
        Self(names)
    }

    /// Several states, with commas between them.
    pub fn list(&self, states: impl IntoIterator<Item = StateId>) -> Name {
        let names: Vec<&Name> = states.into_iter().map(|state| &self[state]).collect();
        match names[..] {
            [only] => only.clone(),
            _ => Name::plain(&names.iter().map(|it| it.to_string()).collect::<Vec<_>>().join(", ")),
        }
    }

    /// A state's variable goes by that state's name and its own.
    pub fn of_column(&self, chart: &Chart, column: &Column) -> Name {
        match column.var.map(|var| &chart[var]).filter(|var| var.state != StateId::ROOT) {
            Some(var) => {
                let state = &self[var.state];
                Name { path: state.to_string(), own: var.decl.name.clone(), shared: state.shared }
            }
            None => Name::plain(column.name),
        }
    }
}

impl Index<StateId> for Names {
    type Output = Name;

    fn index(&self, state: StateId) -> &Name {
        &self.0[state.index()]
    }
}

/// A name with a path is told from those that end alike, and one without from all others.
fn mark_shared(names: &mut [Name]) {
    let mut sorted = Vec::from_iter(names.iter().enumerate().map(|(at, name)| {
        (if name.path.is_empty() { String::new() } else { name.own.clone() }, name.to_string(), at)
    }));
    sorted.sort();
    for [a, b] in sorted.array_windows().filter(|[a, b]| a.0 == b.0) {
        for (name, other) in [(a, b), (b, a)] {
            names[name.2].shared = names[name.2].shared.max(shared_words(&name.1, &other.1));
        }
    }
}

/// The length of the words that `name` and `other` both begin with.
fn shared_words(name: &str, other: &str) -> usize {
    let mut shared = 0;
    let mut before = None::<char>;
    for ((at, letter), others) in name.char_indices().zip(other.chars().chain(['\0'])) {
        let begins_a_word = before.is_some_and(|before| {
            !before.is_alphanumeric()
                || (!before.is_uppercase() && letter.is_uppercase())
                || before.is_numeric() != letter.is_numeric()
        });
        if begins_a_word {
            shared = at;
        }
        if letter != others {
            return shared;
        }
        before = Some(letter);
    }
    0
}

/// No path can tell siblings apart, so those that share a label go by their names.
fn titles(chart: &Chart) -> Vec<String> {
    let mut titles: Vec<_> = chart.states.iter().map(|it| flattened(it.decl.title())).collect();
    let all: Vec<_> = chart.state_ids().collect();
    for twin in repeated(&all, |state| (chart[state].parent, &titles[state.index()])) {
        titles[twin.index()].clone_from(&chart[twin].decl.name);
    }
    titles
}

/// Those of `states` that have the same `key` as another.
fn repeated<K: Eq + std::hash::Hash>(
    states: &[StateId],
    key: impl Fn(StateId) -> K,
) -> Vec<StateId> {
    let mut counts: HashMap<K, usize> = HashMap::new();
    states.iter().for_each(|&state| *counts.entry(key(state)).or_default() += 1);
    states.iter().copied().filter(|&state| counts[&key(state)] > 1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(states: &str) -> String {
        let chart = fsm_chart::analyze(&format!("machine M {{ {states} }}")).chart;
        Names::new(&chart).list(chart.state_ids().skip(1)).to_string()
    }

    #[test]
    fn a_name_has_only_as_much_path_as_it_needs() {
        assert_eq!(
            names(
                "state Idle; state A { state Idle; state X { state Go; state Rest; } }
                state B { state X { state Go; } state Y { state Go; } }"
            ),
            "Idle, A, A.Idle, A.X, A.X.Go, Rest, B, B.X, B.X.Go, Y, Y.Go"
        );
    }

    #[test]
    fn a_name_knows_where_it_begins_to_differ() {
        let states = "state PhaseOne { state Path; } state PhaseTwo { state Path; } state Phase;";
        let names = Names::new(&fsm_chart::analyze(&format!("machine M {{ {states} }}")).chart);
        let differing = Vec::from_iter(
            names.0[1..].iter().map(|name| name.to_string()[name.shared..].to_owned()),
        );
        assert_eq!(differing, ["One", "One.Path", "Two", "Two.Path", "Phase"]);
    }

    #[test]
    fn a_label_is_used_if_it_tells_something() {
        assert_eq!(
            names(
                r#"state A ""; state B " \n"; state C "go\n\thome"; state D "same"; state E "same";"#
            ),
            "A, B, go home, D, E"
        );
    }
}
