use fsm_chart::model::Comparison;
use fsm_core::interpreter::DynHost;
use fsm_core::{FnId, Value};

/// What a function answers from now on.
#[derive(Clone, Debug)]
pub struct Answer {
    /// A function with a result, or a task.
    pub function: FnId,
    /// The arguments that it is for. One that is `None` or missing may be anything.
    pub args: Vec<Option<Value>>,
    /// The answer.
    pub value: Value,
}

/// Stands in for the game. It gives the answer that was last set for a function and its arguments, and
/// counts the calls.
#[derive(Clone, Debug, Default)]
pub struct MockHost {
    answers: Vec<Answer>,
    counts: Vec<i32>,
}

impl MockHost {
    /// Until then the answer is zero, `false`, `none`, an enum's first variant or `running`.
    pub fn set(&mut self, answer: Answer) {
        self.answers.push(answer);
    }

    /// How often `function` has been called.
    pub fn calls(&self, function: FnId) -> i32 {
        self.counts.get(function.index()).copied().unwrap_or(0)
    }
}

impl DynHost for MockHost {
    fn call(&mut self, function: FnId, args: &[Value]) -> Option<Value> {
        self.counts.resize(self.counts.len().max(function.index() + 1), 0);
        self.counts[function.index()] = self.calls(function).saturating_add(1);
        let fits = |(wanted, &given): (&Option<Value>, &Value)| {
            wanted.is_none_or(|wanted| Comparison::Eq.apply(wanted, given))
        };
        let mut answers = self.answers.iter().filter(|answer| answer.function == function);
        answers.rfind(|answer| answer.args.iter().zip(args).all(fits)).map(|answer| answer.value)
    }
}
