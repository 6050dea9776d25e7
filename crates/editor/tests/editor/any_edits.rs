//! What holds for any run of edits, on seeded random charts.

use std::collections::BTreeMap;

use egui::pos2;
use fsm_chart::model::Symbol;
use fsm_chart::syntax::ast::{Hook, StateKeyword};
use fsm_chart::{Chart, RowId, StateId, StateKind};
use fsm_editor::model::Session;
use fsm_ide::edit::{Declaration, Edit, Field, Selection, copy};
use fsm_tests::Dice;

use crate::{GUARD, VILLAGER};

/// So few that states keep hiding each other.
const NAMES: [&str; 5] = ["A", "B", "Random", "村", "n"];
const TYPED: [&str; 10] =
    ["", "n > 1", "n = 2", "in(A)", "when", "after 3", "A", "} //", "\"", "n = 1;\n// 村\nm = 2"];

fn any_edit(session: &Session, dice: &mut Dice) -> Edit {
    let chart = session.drawing().chart();
    let any_state = |dice: &mut Dice| StateId::at(dice.below(chart.states.len()));
    let state = any_state(dice);
    let other = any_state(dice);
    let row = (!chart.rows.is_empty()).then(|| RowId::at(dice.below(chart.rows.len())));
    let at = pos2(dice.below(900) as f32, dice.below(600) as f32 - 100.0);
    let name = NAMES[dice.below(NAMES.len())].to_owned();
    let typed = TYPED[dice.below(TYPED.len())].to_owned();
    let kinds = [
        StateKeyword::State,
        StateKeyword::Parallel,
        StateKeyword::Final { failed: false },
        StateKeyword::History { deep: true, keeps: false },
    ];
    let kind = kinds[dice.below(kinds.len())];
    let used = (!chart.references.is_empty())
        .then(|| chart.references[dice.below(chart.references.len())].1);
    match (dice.below(20), row, used) {
        (0, ..) => Edit::AddState { parent: state, kind, at, from: Some(other) },
        (1..=4, ..) => {
            Edit::Nest { states: vec![(state, at), (any_state(dice), at)], parent: other }
        }
        (5, ..) => Edit::SetKind(state, kind),
        (6, ..) => Edit::MakeInitial(state),
        (7, ..) => Edit::AddRow { source: state, target: Some(other) },
        (8, ..) => Edit::Delete(Selection::state(state)),
        (9..=11, ..) => Edit::Set(Field::Name(Symbol::State(state)), name),
        (12, ..) => {
            let roots = Selection::states([state, any_state(dice)]).roots(chart);
            Edit::Paste {
                text: copy(session.document(), &roots, |_| at).unwrap_or_default(),
                parent: other,
                at,
            }
        }
        (13, ..) => Edit::Declare { owner: state, what: Declaration::Var, name: Some(name) },
        (14, ..) => {
            let fields =
                [Field::Docs, Field::Entry, Field::Attributes, |it| Field::Hook(it, Hook::Exit)];
            Edit::Set(fields[dice.below(fields.len())](state), typed)
        }
        (15, Some(row), _) => {
            Edit::MoveRow { row, state, before: chart[state].rows.first().copied() }
        }
        (16, Some(row), _) => {
            Edit::Retarget { row, from: *chart[row].targets.first().unwrap_or(&state), to: other }
        }
        (17, Some(row), _) => {
            let fields = [Field::Trigger, Field::Guard, Field::Targets, Field::Actions];
            Edit::Set(fields[dice.below(fields.len())](row), typed)
        }
        (18, _, Some(symbol)) => Edit::Set(Field::Name(symbol), name),
        _ => Edit::Place(vec![(state, at)]),
    }
}

/// A chart as people might have saved it.
fn any_text(seed: u64) -> String {
    let text = match seed % 7 {
        0 => GUARD.to_owned(),
        1 => VILLAGER.to_owned(),
        _ => fsm_tests::random::chart(seed),
    };
    match seed % 4 {
        0 => text,
        1 => format!("\u{feff}{}", text.replace(";\n", "; // note\n\n").replace('\n', "\r\n")),
        2 => text.replace("    ", "\t").replace("{\n", "{\n/* 村 */\n").trim_end().to_owned(),
        _ => text
            .lines()
            .filter(|line| !line.contains("//"))
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" "),
    }
}

#[test]
fn any_edits_are_undone_and_redone_to_the_same_bytes() {
    let mut made = 0;
    for seed in 0..28 {
        let mut dice = Dice::new(seed);
        let mut session = Session::new(&any_text(seed));
        let mut texts = vec![session.text().to_owned()];
        for _ in 0..14 {
            let edit = any_edit(&session, &mut dice);
            _ = session.edit(&edit, None);
            let text = session.text();
            assert!(!session.is_stale(), "{edit:?} broke\n{text}");
            let returns = text.matches("\r\n").count();
            assert!(
                returns == 0 || returns == text.matches('\n').count(),
                "{edit:?} mixed line ends"
            );
            if text != texts[texts.len() - 1] {
                texts.push(text.to_owned());
            }
        }
        for text in texts.iter().rev() {
            assert_eq!(session.text(), text);
            session.undo();
        }
        assert!(!session.can_undo());
        for text in &texts {
            assert_eq!(session.text(), text);
            session.redo();
        }
        made += texts.len() - 1;
    }
    assert!(made > 200, "only {made} edits were taken");
}

/// What each state's transitions and entry mean, with states known by labels that no edit here changes.
#[derive(Debug)]
struct Meaning {
    targets: Vec<Vec<String>>,
    questions: Vec<String>,
    starts: Option<Vec<String>>,
    entered: Vec<String>,
}

/// `targets`, and the states that their own entries lead on to.
fn entered(chart: &Chart, targets: &[StateId]) -> Vec<StateId> {
    let below = |&target: &StateId| match &chart[target].initial.targets[..] {
        _ if chart[target].kind.is_history() => Vec::new(),
        [] => entered(chart, &chart[target].children),
        next => entered(chart, next),
    };
    targets.iter().copied().chain(targets.iter().flat_map(below)).collect()
}

fn meanings(chart: &Chart) -> BTreeMap<String, Meaning> {
    let labels = |states: &[StateId]| {
        let mut labels: Vec<_> =
            states.iter().map(|&it| chart[it].decl.title().to_owned()).collect();
        labels.sort();
        labels
    };
    let meaning = |state: &fsm_chart::model::State| {
        let guards = state.rows.iter().filter_map(|&row| chart[row].guard_span);
        let asked = guards.flat_map(|guard| chart.references_in(guard));
        let questions = asked.filter(|(span, _)| chart.source[span.end..].starts_with(')'));
        let questions = questions.filter_map(|&(_, symbol)| chart.decl(symbol).label.clone());
        Meaning {
            targets: state.rows.iter().map(|&row| labels(&chart[row].targets)).collect(),
            questions: questions.collect(),
            starts: (state.kind == StateKind::Compound).then(|| labels(&state.initial.targets)),
            entered: labels(&entered(chart, &state.initial.targets)),
        }
    };
    chart.states.iter().filter_map(|it| Some((it.decl.label.clone()?, meaning(it)))).collect()
}

#[test]
fn no_edit_silently_changes_a_target_or_an_initial_state() {
    let mut compared = 0;
    for seed in 0..60 {
        let mut dice = Dice::new(seed);
        let mut document = Session::new(&any_text(seed)).document().clone();
        for state in document.chart.state_ids() {
            let label = Edit::Set(Field::Label(state), format!("#{}", state.0));
            document = label.apply(&document).unwrap().document;
        }
        let mut session = Session::new(document.text());
        for _ in 0..12 {
            let edit = any_edit(&session, &mut dice);
            let is_about_others = matches!(
                edit,
                Edit::Nest { .. }
                    | Edit::SetKind(..)
                    | Edit::Set(Field::Name(_), _)
                    | Edit::Place(_)
            );
            let edited = edit.apply(session.document()).ok().filter(|_| is_about_others);
            // An error is no silent change, but it leaves targets out of the chart.
            let Some(edited) = edited.filter(|it| it.document.first_error().is_none()) else {
                continue;
            };
            let (before, after) =
                (meanings(&session.document().chart), meanings(&edited.document.chart));
            let story = format!("{edit:?}\n{}\n{}", session.text(), edited.document.text());
            assert!(before.keys().eq(after.keys()), "{story}");
            for (was, is) in before.values().zip(after.values()) {
                assert_eq!((&was.targets, &was.questions), (&is.targets, &is.questions), "{story}");
                let is_told = edited.notes.iter().any(|note| note.contains("now starts in"));
                let has_both = was.starts.is_some() && is.starts.is_some();
                let is_kept = was.starts.iter().flatten().all(|start| is.entered.contains(start));
                assert!(is_kept || !has_both || is_told, "{story}");
            }
            session.set_text(edited.document.text(), None);
            compared += 1;
        }
    }
    assert!(compared > 120, "only {compared} edits were compared");
}
