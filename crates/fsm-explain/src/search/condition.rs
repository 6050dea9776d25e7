//! A typed condition, checked against each chart that it meets.

use fsm_chart::model::{Comparison, ExprKind};
use fsm_chart::syntax::TokenKind;
use fsm_chart::{Chart, Code, Diagnostic, Span, StateId, Type, Value, check_condition, nearest};
use fsm_core::interpreter::Evaluator;
use fsm_record::{ChartId, Kind, Recording, Sample};

use super::names::{Constant, Mention, Words, names};
use super::predicate::Predicate;

const MAX_TEXT_LENGTH: usize = 4096;

#[derive(Clone, Debug)]
pub(super) struct Condition {
    text: String,
    /// Those that are written, and then the preset, if any chart has presets.
    pub mentions: Vec<Mention>,
    written: usize,
    /// For each mention, what its column is taken to hold where it has no value.
    usual: Vec<Kind>,
    /// A shown value can be of another kind for another agent. `None` where the text makes no sense.
    checked: Vec<(ChartId, Vec<Option<Kind>>, Option<Checked>)>,
}

#[derive(Clone, Debug)]
struct Checked {
    predicate: Predicate,
    evaluator: Evaluator,
}

impl Condition {
    pub fn new(recording: &Recording, text: &str) -> Result<Self, Vec<Diagnostic>> {
        if text.len() > MAX_TEXT_LENGTH {
            let message = format!("the condition is over the limit of {MAX_TEXT_LENGTH} bytes");
            return Err(vec![Diagnostic::error(Code::Limit, Span::at(0), message)]);
        }
        let mut mentions = Words::new(text).mentions(&names(recording));
        let written = mentions.len();
        mentions.extend(Mention::of_preset(recording));
        let usual = mentions.iter().map(|mention| usual_kind(recording, mention)).collect();
        let condition =
            Self { text: text.to_owned(), mentions, written, usual, checked: Vec::new() };
        let mut failures = Vec::new();
        for (id, _) in recording.charts() {
            match condition.check(recording, id, &vec![None; condition.mentions.len()]) {
                Ok(_) => return Ok(condition),
                Err(errors) => failures.push(errors),
            }
        }
        // The chart that was meant has the fewest errors, and names to offer.
        let lacks_offer = |error: &Diagnostic| error.suggestion().is_none();
        let best = failures.into_iter().min_by_key(|it| (it.len(), it.iter().any(lacks_offer)));
        let no_chart =
            || Diagnostic::error(Code::Unknown, Span::at(0), "nothing has been recorded yet");
        Err(best.unwrap_or_else(|| vec![no_chart()]))
    }

    /// Whether it holds with `states` active and these values, one for each mention.
    pub fn holds(
        &mut self,
        recording: &Recording,
        chart: ChartId,
        states: impl Iterator<Item = StateId>,
        samples: &[Option<&Sample>],
    ) -> bool {
        let kinds = || samples.iter().map(|sample| sample.map(kind_of));
        let known =
            self.checked.iter().position(|it| it.0 == chart && kinds().eq(it.1.iter().copied()));
        let at = known.unwrap_or_else(|| {
            let kinds: Vec<_> = kinds().collect();
            let checked = self.check(recording, chart, &kinds).ok();
            self.checked.push((chart, kinds, checked));
            self.checked.len() - 1
        });
        let Some(Checked { predicate, evaluator }) = &mut self.checked[at].2 else { return false };
        let inputs =
            self.mentions.iter().zip(samples).map(|(mention, sample)| input(mention, (*sample)?));
        let inputs: Vec<_> = inputs.take(self.written).collect();
        if let [Some(Sample::Value(preset))] = samples[self.written..] {
            evaluator.set_preset(*preset);
        }
        evaluator.set_active(states);
        predicate.truth(evaluator, &inputs) == Some(true)
    }

    fn check(
        &self,
        recording: &Recording,
        id: ChartId,
        kinds: &[Option<Kind>],
    ) -> Result<Checked, Vec<Diagnostic>> {
        let chart = recording.chart(id).ok_or(Vec::new())?;
        let mut phrases = Vec::new();
        for ((mention, kind), &usual) in
            self.mentions[..self.written].iter().zip(kinds).zip(&self.usual)
        {
            let kind = kind
                .or_else(|| declared_kind(recording, id, mention))
                .unwrap_or(kind_in(chart, usual));
            phrases.push(phrase(mention, kind)?);
        }
        let words = Words::new(&self.text);
        refuse_the_unrecorded(&words, &phrases, recording)?;
        // A state that only another chart has is not active. It reads as an input past the mentions.
        for span in
            (0..words.tokens.len()).filter_map(|at| Some(words.span(at, words.end_of_in(at)?)))
        {
            let check = |chart: &Chart| check_condition(chart, &self.text[span.range()], &[], &[]);
            if check(chart).is_err_and(|errors| errors.iter().all(|it| it.code == Code::Unknown))
                && recording.charts().any(|(_, other)| check(other).is_ok())
            {
                phrases.push((span, Type::Bool));
            }
        }
        let mut inputs: Vec<_> =
            phrases.iter().map(|&(span, ty)| (&self.text[span.range()], ty)).collect();
        // The rest are there to be offered in place of a misspelt name.
        let mut others = names(recording);
        others.retain(|other| self.mentions.iter().all(|mention| mention.name != other.0));
        inputs.extend(others.iter().map(|other| (&*other.0, Type::Bool)));
        let spans: Vec<_> = phrases.iter().map(|phrase| phrase.0).collect();
        match check_condition(chart, &self.text, &inputs, &spans) {
            Ok(expr)
                if expr.any(|it| matches!(it.kind, ExprKind::Param(at) if at >= spans.len())) =>
            {
                let message = "a name here is not written as the recording has it";
                let error =
                    Diagnostic::error(Code::Unknown, Span::new(0, self.text.len()), message);
                Err(vec![error.help("leave out `r#`, and type accented letters as one character")])
            }
            Ok(expr) => {
                let mut evaluator = Evaluator::new(chart.clone());
                Ok(Checked { predicate: Predicate::new(&expr, &mut evaluator), evaluator })
            }
            Err(errors) => Err(errors.into_iter().map(without_advice_to_edit).collect()),
        }
    }
}

/// What the checker is to read as one input, and its type. [`input`] gives its value.
fn phrase(mention: &Mention, kind: Kind) -> Result<(Span, Type), Vec<Diagnostic>> {
    let Mention { name, span, comparison, .. } = mention;
    match (kind, comparison) {
        (Kind::Value(ty), _) => Ok((*span, ty)),
        (Kind::Number, Some((whole, _, Constant::Number(_))))
        | (Kind::Text, Some((whole, Comparison::Eq | Comparison::Ne, Constant::Text(_)))) => {
            Ok((*whole, Type::Bool))
        }
        (Kind::Number, _) => Ok((*span, Type::F32)),
        _ => Err(vec![
            Diagnostic::error(Code::Type, *span, format!("`{name}` is text"))
                .help(format!("compare it with a string, by `==` or `!=`: `{name} == \"…\"`")),
        ]),
    }
}

fn input(mention: &Mention, sample: &Sample) -> Option<Value> {
    Some(match (sample, &mention.comparison) {
        (Sample::Value(value), _) => *value,
        (Sample::Number(number), Some((_, op, Constant::Number(other)))) => {
            Value::Bool(op.on(number, other))
        }
        (Sample::Number(number), _) => Value::F32(*number as f32),
        (Sample::Text(text), Some((_, op, Constant::Text(other)))) => {
            Value::Bool(op.on(&&**text, &&**other))
        }
        _ => return None,
    })
}

fn kind_of(sample: &Sample) -> Kind {
    match sample {
        Sample::Value(value) => Kind::Value(value.ty()),
        Sample::Number(_) => Kind::Number,
        _ => Kind::Text,
    }
}

/// What a column that `chart` does not declare is taken to hold, where it has no value to tell by.
fn kind_in(chart: &Chart, usual: Kind) -> Kind {
    match usual {
        Kind::Value(Type::Enum(id)) if id.index() >= chart.enums.len() => Kind::Value(Type::I32),
        usual => usual,
    }
}

fn declared_kind(recording: &Recording, id: ChartId, mention: &Mention) -> Option<Kind> {
    let chart = recording.chart(id)?;
    let var = chart.var_ids().find(|&var| mention.columns.contains(&chart.var_path(var)));
    let answer = || {
        recording.answer_columns(id).find(|it| mention.columns.iter().any(|name| name == it.name))
    };
    var.map(|var| Kind::Value(chart[var].ty())).or_else(|| Some(answer()?.kind))
}

fn usual_kind(recording: &Recording, mention: &Mention) -> Kind {
    // A shown value holds until it is shown again, so an agent that ever had it mostly ends with it.
    let shown = || {
        let mut ends = recording.agents().filter_map(|agent| agent.nearest(*agent.life().end()));
        ends.find_map(|end| end.columns().find(|it| it.name == mention.name).map(|it| it.kind))
    };
    let declared = recording.charts().find_map(|(id, _)| declared_kind(recording, id, mention));
    declared.or_else(shown).unwrap_or(match mention.comparison {
        Some((_, _, Constant::Text(_))) => Kind::Text,
        _ => Kind::Number,
    })
}

fn refuse_the_unrecorded(
    words: &Words,
    phrases: &[(Span, Type)],
    recording: &Recording,
) -> Result<(), Vec<Diagnostic>> {
    let functions = || recording.charts().flat_map(|(_, chart)| &chart.functions);
    for (at, token) in words.tokens.iter().enumerate() {
        let word = words.word(at);
        let is_function =
            matches!(word, "elapsed" | "since") || functions().any(|it| it.decl.name == word);
        if is_function
            && words.word(at + 1) == "("
            && !phrases.iter().any(|it| it.0.contains(token.span))
        {
            let answers = recording.charts().flat_map(|(id, _)| recording.answer_columns(id));
            let mut spellings =
                answers.map(|it| it.name).filter(|it| it.split('(').next() == Some(word));
            let (message, help) = match spellings.next() {
Some(name) => (
format!("the answers of `{word}` are not kept by these arguments"),
format!("write it as `{name}`, with `_` for a number or an `id`"),
),
None => (
format!("`{word}()` has no value between ticks"),
"search by states, variables, shown values and the game's answers, or for a transition that fires".to_owned(),
),
};
            return Err(vec![Diagnostic::error(Code::Misplaced, token.span, message).help(help)]);
        }
        if token.kind == TokenKind::Text && !phrases.iter().any(|it| it.0.contains(token.span)) {
            let before = at.wrapping_sub(2);
            let error = match nearest(words.word(before), recording.column_names()) {
                Some(meant) if !recording.column_names().contains(&words.word(before)) => {
                    let message = format!("there is no shown value `{}`", words.word(before));
                    Diagnostic::error(Code::Unknown, words.span(before, before), message)
                        .suggest(meant)
                }
                _ => Diagnostic::error(
                    Code::Type,
                    token.span,
                    "only shown text is compared with a string",
                )
                .help(
                    "write `name == \"…\"` for text, `in(State)` for a state, or `Enum::Variant`",
                ),
            };
            return Err(vec![error]);
        }
    }
    Ok(())
}

/// Declaring what is missing is a way out in a chart, but not in a recording.
fn without_advice_to_edit(mut error: Diagnostic) -> Diagnostic {
    if error.undeclared().is_some() && error.suggestion().is_none() {
        error.help = Some("a condition can name the recording's states, variables, constants, enums, shown values and the game's answers".into());
    }
    error
}
