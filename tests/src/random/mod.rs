//! Random valid charts, which between them use the whole language.

mod code;

use std::fmt::Write;

use fsm_chart::Code;

use crate::Dice;
use code::Coder;

const DECLARATIONS: &str = "
    const TWO = 2;
    enum Mood { Calm, Cross }
    var n: i32 = 0; var m: i32 = TWO; var up: bool = false; var f: f32 = 0.5; var mood: Mood = Mood::Calm;
    event a; event b; event c; event hit(power: i32);
    fn flip() -> bool; fn roll() -> i32; fn note(what: i32, how: Mood);
";

/// The chart for `seed`, in the canonical form. Its machine is called `Random`.
pub fn chart(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    loop {
        let text = Writer::new(&mut dice).chart();
        let errors: Vec<_> =
            fsm_chart::analyze(&text).diagnostics.into_iter().filter(|it| it.is_error()).collect();
        // Only circles are left to chance. Any other error is a mistake here or in the checker.
        assert!(
            errors.iter().all(|error| matches!(error.code, Code::Cycle | Code::History)),
            "{text}\n{errors:#?}"
        );
        if errors.is_empty() {
            return fsm_chart::format(&text).expect("it has no syntax errors");
        }
    }
}

/// A state called `S` and its index. The first is the machine.
struct Node {
    keyword: &'static str,
    parent: usize,
    children: Vec<usize>,
    /// One past its last descendant.
    end: usize,
}

struct Writer<'a> {
    dice: &'a mut Dice,
    nodes: Vec<Node>,
    /// In percent. Charts differ in these, so that some are plain enough for exact outcome enums.
    parallels: usize,
    posts: usize,
}

impl<'a> Writer<'a> {
    fn new(dice: &'a mut Dice) -> Self {
        Self {
            parallels: dice.pick(&[0, 30, 55]),
            posts: dice.pick(&[0, 12, 35]),
            dice,
            nodes: Vec::new(),
        }
    }

    fn chart(mut self) -> String {
        self.grow("machine", 0, 0);
        let capacity = self.dice.pick(&[1, 2, 4, 16]);
        let body = self.body(0, &[]);
        let lints = fsm_chart::Lint::ALL.map(fsm_chart::Lint::name).join(", ");
        format!(
            "#[allow({lints})] #[capacity({capacity})] machine Random {{ {DECLARATIONS} {body} }}"
        )
    }

    fn grow(&mut self, keyword: &'static str, parent: usize, depth: usize) -> usize {
        let id = self.nodes.len();
        self.nodes.push(Node { keyword, parent, children: Vec::new(), end: 0 });
        let is_parent = matches!(keyword, "machine" | "parallel")
            || (keyword == "state"
                && id < 14
                && self.dice.percent([0, 55, 50, 25, 0][depth.min(4)]));
        for place in 0..if is_parent { 2 + self.dice.below(2) } else { 0 } {
            let child = match () {
                () if keyword != "parallel"
                    && place > 0
                    && self.dice.percent(if depth == 0 { 6 } else { 35 }) =>
                {
                    "final"
                }
                () if depth < 3 && id < 10 && self.dice.percent(self.parallels / (depth + 1)) => {
                    "parallel"
                }
                () => "state",
            };
            let child = self.grow(child, id, depth + 1);
            self.nodes[id].children.push(child);
        }
        while is_parent && self.dice.percent(if depth == 0 { 8 } else { 35 }) {
            let history = self.dice.pick(&["history", "history deep"]);
            let child = self.grow(history, id, depth + 1);
            self.nodes[id].children.push(child);
        }
        self.nodes[id].end = self.nodes.len();
        id
    }

    fn coder(&mut self, numbers: &[String]) -> Coder<'_> {
        Coder {
            dice: self.dice,
            states: self.nodes.len(),
            posts: self.posts,
            numbers: numbers.to_vec(),
        }
    }

    fn body(&mut self, id: usize, numbers: &[String]) -> String {
        let mut text = String::new();
        let mut numbers = numbers.to_vec();
        if id > 0 && self.dice.percent(15) {
            _ = write!(text, "var v{id}: i32 = {};", self.coder(&numbers).number(1));
            numbers.push(format!("v{id}"));
        }
        for hook in ["enter", "exit", "update"] {
            if self.dice.percent(25) {
                _ = write!(text, "{hook} {}", self.coder(&numbers).block(0));
            }
        }
        if !self.nodes[id].children.is_empty() && self.dice.percent(25) {
            _ = write!(text, "initial {} {}", self.targets_below(id), self.ending(&numbers));
        }
        for _ in 0..self.dice.below(if self.nodes[id].children.is_empty() { 5 } else { 3 }) {
            text += &self.row(id, &numbers);
        }
        for child in self.nodes[id].children.clone() {
            let rest = match self.nodes[child].keyword.starts_with("history") {
                true if self.dice.percent(50) => {
                    format!("-> {} {}", self.targets_below(id), self.ending(&numbers))
                }
                true => ";".to_owned(),
                false => format!("{{ {} }}", self.body(child, &numbers)),
            };
            _ = write!(text, "{} S{child} {rest}", self.nodes[child].keyword);
        }
        text
    }

    fn row(&mut self, id: usize, numbers: &[String]) -> String {
        let mut numbers = numbers.to_vec();
        let has_children = !self.nodes[id].children.is_empty();
        let trigger = match self.dice.below(20) {
            0..=7 if has_children && self.dice.percent(45) => "on done".to_owned(),
            0..=7 => self
                .dice
                .pick(&[
                    "on a",
                    "on b",
                    "on c",
                    "on a",
                    "on b",
                    "on a | hit",
                    "on c | tick",
                    "on _",
                ])
                .to_owned(),
            8..=9 => {
                numbers.push("power".to_owned());
                "on hit(power)".to_owned()
            }
            10..=11 => "on tick".to_owned(),
            12 => format!(
                "on tick if {} for {}",
                self.coder(&numbers).condition(1),
                self.dice.pick(&["2", "3", "roll()", "2 / n"])
            ),
            13..=16 => format!(
                "after {}",
                self.dice.pick(&["1", "2", "TWO", "3", "20ms", "roll() % 4", "3 / n"])
            ),
            _ => format!(
                "when {}",
                if self.dice.percent(20) {
                    "true".to_owned()
                } else {
                    self.coder(&numbers).condition(1)
                }
            ),
        };
        let takes_guard = !trigger.starts_with("when") && !trigger.contains(" if ");
        let guard = if takes_guard && self.dice.percent(40) {
            format!("if {}", self.coder(&numbers).condition(2))
        } else {
            String::new()
        };
        let targets = match self.dice.below(10) {
            0..=1 if !trigger.starts_with("when") || self.dice.percent(20) => String::new(),
            2..=4 if has_children => format!("-> .{}", self.targets_below(id)),
            0..=6 => format!("-> {}", self.targets_below(self.nodes[id].parent)),
            _ => format!("-> {}", self.targets_below(0)),
        };
        format!("{trigger} {guard} {targets} {}", self.ending(&numbers))
    }

    fn ending(&mut self, numbers: &[String]) -> String {
        if self.dice.percent(45) { self.coder(numbers).block(0) } else { ";".to_owned() }
    }

    /// One state below `id`, or one in each of two regions of a parallel state there.
    fn targets_below(&mut self, id: usize) -> String {
        let first = id + 1 + self.dice.below(self.nodes[id].end - id - 1);
        let parallel = if self.nodes[id].keyword == "parallel" { id } else { first };
        if self.nodes[parallel].keyword != "parallel" || self.dice.percent(55) {
            return format!("S{first}");
        }
        let [a, b] = [1, 0].map(|region| {
            let region = self.nodes[parallel].children[region];
            region + self.dice.below(self.nodes[region].end - region)
        });
        format!("S{a}, S{b}")
    }
}
