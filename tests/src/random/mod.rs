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

/// What a chart that reuses has besides.
const REUSED: &str = "
    const LEVEL = TWO + 1;
    var level = LEVEL;
    task work(load: i32, how: Mood);
    task rest();
    fn ratio(x: i32, y: i32) -> i32 { let sum = x + y; sum / y }
    fn is_calm() -> bool { mood == Mood::Calm && ratio(n, ratio(2, m)) < 3 }
    fn bump(by: i32) { if by > LEVEL { raise c; } else { n += ratio(by, 1); } }
";
const PRIORITY: usize = 0;
const CHOOSE: usize = 1;
const BUFFER: usize = 2;
const KEEP: usize = 3;

const PRESETS: &str = "preset Big { TWO = 4; } preset Small { LEVEL = 0; }";

/// The chart for `seed`, in the canonical form. Its machine is called `Random`. One in three reuses.
pub fn chart(seed: u64) -> String {
    write(seed, seed % 3 == 2)
}

/// As [`chart`], with only what the formats of other tools have.
pub fn plain_chart(seed: u64) -> String {
    write(seed, false)
}

/// As [`chart`], always with behaviours, arguments, tasks, presets and functions, and often with
/// priority, choices, buffers and histories that keep.
pub fn reusing_chart(seed: u64) -> String {
    write(seed, true)
}

/// As [`reusing_chart`], as the text of the library `library_SEED.fsm` and that of a machine which uses it.
pub fn library_and_chart(seed: u64) -> (String, String) {
    let text = reusing_chart(seed);
    let (library, machine) =
        text.split_at(text.rfind("#[allow").expect("the machine has this attribute"));
    (library.to_owned(), format!("use \"library_{seed}.fsm\";\n\n{machine}"))
}

fn write(seed: u64, reuses: bool) -> String {
    let mut dice = Dice::new(seed);
    loop {
        let text = Writer::new(&mut dice, reuses, Vec::new()).chart();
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
    /// Whether it has an argument, which has a default.
    has_argument: bool,
    /// The behaviour that it uses.
    behaviour: Option<usize>,
    chooses: bool,
}

struct Writer<'a> {
    dice: &'a mut Dice,
    nodes: Vec<Node>,
    /// In percent. Charts differ in these, so that some are plain enough for exact outcome enums.
    parallels: usize,
    posts: usize,
    reuses: bool,
    /// In percent: how often each of `priority`, `choose`, `buffer` and `history keep` is used where it can be.
    timings: [usize; 4],
    /// By the behaviours that it may use: the name of one of that one's states.
    behaviours: Vec<String>,
    /// The paths that `in(…)` and `since(…)` can take.
    paths: Vec<String>,
    is_machine: bool,
}

impl<'a> Writer<'a> {
    fn new(dice: &'a mut Dice, reuses: bool, behaviours: Vec<String>) -> Self {
        Self {
            parallels: dice.pick(&[0, 30, 55]),
            posts: dice.pick(&[0, 12, 35]),
            timings: [20, 50, 25, 60]
                .map(|share| if reuses { dice.pick(&[0, share, share]) } else { 0 }),
            dice,
            nodes: Vec::new(),
            reuses,
            behaviours,
            paths: Vec::new(),
            is_machine: false,
        }
    }

    fn chart(mut self) -> String {
        let lints = fsm_chart::Lint::ALL.map(fsm_chart::Lint::name).join(", ");
        let mut behaviours = String::new();
        for number in 0..if self.reuses { 2 } else { 0 } {
            let body = Writer::new(self.dice, true, self.behaviours.clone())
                .tree(2, &["arg".to_owned(), "arg_b".to_owned()]);
            _ = write!(
                behaviours,
                "#[allow({lints})] behaviour B{number}(arg: i32, arg_b: i32 = LEVEL) {{ {body} }}"
            );
            self.behaviours.push("S1".to_owned());
        }
        self.is_machine = true;
        let (capacity, body) = self.machine();
        let machine = format!("#[allow({lints})] #[capacity({capacity})] machine Random");
        match self.reuses {
            true => format!(
                "{} {behaviours} {machine} {{ {PRESETS} {body} }}",
                [DECLARATIONS, REUSED].concat()
            ),
            false => format!("{machine} {{ {DECLARATIONS} {body} }}"),
        }
    }

    fn machine(&mut self) -> (usize, String) {
        self.plant(0);
        (self.dice.pick(&[1, 2, 4, 16]), self.body(0, &[]))
    }

    /// The body of a behaviour, which is as shallow as a state at `depth`.
    fn tree(mut self, depth: usize, numbers: &[String]) -> String {
        self.plant(depth);
        self.body(0, numbers)
    }

    fn plant(&mut self, depth: usize) {
        self.grow("machine", 0, depth);
        self.paths = (1..self.nodes.len()).map(|id| format!("S{id}")).collect();
        let inner = self
            .nodes
            .iter()
            .enumerate()
            .filter_map(|(id, it)| Some(format!("S{id}.{}", self.behaviours[it.behaviour?])));
        self.paths.extend(Vec::from_iter(inner));
    }

    fn grow(&mut self, keyword: &'static str, parent: usize, depth: usize) -> usize {
        let id = self.nodes.len();
        let has_argument =
            self.reuses && id > 0 && !keyword.starts_with("history") && self.dice.percent(25);
        self.nodes.push(Node {
            keyword,
            parent,
            children: Vec::new(),
            end: 0,
            has_argument,
            behaviour: None,
            chooses: false,
        });
        let is_parent = matches!(keyword, "machine" | "parallel")
            || (keyword == "state"
                && id < 14
                && self.dice.percent([0, 55, 50, 25, 0][depth.min(4)]));
        if keyword == "state" && !is_parent && !self.behaviours.is_empty() && self.dice.percent(20)
        {
            self.nodes[id].behaviour = Some(self.dice.below(self.behaviours.len()));
        }
        for place in 0..if is_parent { 2 + self.dice.below(2) } else { 0 } {
            let child = match () {
                () if keyword != "parallel"
                    && place > 0
                    && self.dice.percent(if depth == 0 { 6 } else { 35 }) =>
                {
                    if self.reuses && self.dice.percent(35) { "final failed" } else { "final" }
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
            let history = if id > 0 && self.uses(KEEP) { "history keep" } else { history };
            let child = self.grow(history, id, depth + 1);
            self.nodes[id].children.push(child);
        }
        self.nodes[id].end = self.nodes.len();
        self.nodes[id].chooses = is_parent && keyword != "parallel" && self.uses(CHOOSE);
        id
    }

    /// A plain chart throws no dice for these.
    fn uses(&mut self, construct: usize) -> bool {
        self.reuses && self.dice.percent(self.timings[construct])
    }

    /// Any `score`, `choose` and `buffer` of a state. A score sees the `outer` numbers.
    fn rules(&mut self, id: usize, outer: &[String], numbers: &[String]) -> String {
        let mut text = String::new();
        let parent = &self.nodes[self.nodes[id].parent];
        let is_first = parent.children.first() == Some(&id);
        if id > 0 && parent.chooses && self.dice.percent(80) {
            let score = format!("{} as f32", self.coder(outer).number(1));
            let condition = format!(" if {}", self.coder(outer).condition(1));
            let condition = if is_first { "" } else { self.dice.pick(&["", &condition]) };
            _ = write!(
                text,
                "score {}{condition};",
                self.dice.pick(&[&score, &score, "1.0", "f", "f / f"])
            );
        }
        if self.nodes[id].chooses {
            let methods = [
                "best",
                "best every 2",
                "best every roll() % 4 margin 1.0",
                "best every 3 / n margin f",
                "random f",
                "random (roll() % 4) as f32 / 3.0",
            ];
            _ = write!(text, "choose {};", self.dice.pick(&methods));
        }
        if self.uses(BUFFER) {
            let ticks = format!(" for {}", self.coder(numbers).number(1));
            _ = write!(
                text,
                "buffer {}{};",
                self.dice.pick(&["a", "b | hit", "hit", "c | a"]),
                self.dice.pick(&["", " for 2", &ticks])
            );
        }
        text
    }

    fn coder(&mut self, numbers: &[String]) -> Coder<'_> {
        Coder {
            dice: self.dice,
            states: &self.paths,
            reuses: self.reuses,
            has_presets: self.is_machine,
            posts: self.posts,
            numbers: numbers.to_vec(),
        }
    }

    fn body(&mut self, id: usize, numbers: &[String]) -> String {
        let mut text = String::new();
        let outer = numbers;
        let mut numbers = numbers.to_vec();
        let is_use = self.nodes[id].behaviour.is_some();
        let is_state = id > 0 || !self.is_machine;
        numbers.extend(self.nodes[id].has_argument.then(|| format!("arg{id}")));
        if is_state && !is_use && self.dice.percent(15) {
            _ = write!(text, "var v{id}: i32 = {};", self.coder(&numbers).number(1));
            numbers.push(format!("v{id}"));
        }
        if self.reuses && is_state && !is_use && self.dice.percent(35) {
            let work = format!("work({}, mood)", self.coder(&numbers).number(1));
            _ = write!(text, "run {};", self.dice.pick(&["rest()", &work]));
        }
        for hook in ["enter", "exit", "update"] {
            if self.dice.percent(25) {
                let mut block = self.coder(&numbers).block(0);
                if self.reuses && hook != "exit" && self.dice.percent(40) {
                    block.insert_str(
                        1,
                        if hook == "enter" {
                            "note(resumed() as i32, mood);"
                        } else {
                            "m += dt_ticks(); f += dt();"
                        },
                    );
                }
                _ = write!(text, "{hook} {block}");
            }
        }
        text += &self.rules(id, outer, &numbers);
        if !self.nodes[id].children.is_empty() && !self.nodes[id].chooses && self.dice.percent(25) {
            _ = write!(text, "initial {} {}", self.targets_below(id, id), self.ending(&numbers));
        }
        for _ in 0..self.dice.below(if self.nodes[id].children.is_empty() { 5 } else { 3 }) {
            text += &self.row(id, &numbers);
        }
        for child in self.nodes[id].children.clone() {
            let rest = match self.nodes[child].keyword.starts_with("history") {
                true if self.dice.percent(50) => {
                    format!("-> {} {}", self.targets_below(id, id), self.ending(&numbers))
                }
                true => ";".to_owned(),
                false => {
                    format!("{} {{ {} }}", self.header(child, &numbers), self.body(child, &numbers))
                }
            };
            _ = write!(text, "{} S{child} {rest}", self.nodes[child].keyword);
        }
        text
    }

    /// The argument of a state, and the behaviour that it uses.
    fn header(&mut self, id: usize, numbers: &[String]) -> String {
        let own = self.nodes[id].has_argument.then(|| format!("arg{id}"));
        let mut text: String = own.iter().map(|name| format!("({name}: i32 = TWO)")).collect();
        if let Some(behaviour) = self.nodes[id].behaviour {
            let numbers = [numbers, own.as_slice()].concat();
            let first = self.coder(&numbers).number(1);
            let second = format!(", arg_b: {}", self.coder(&numbers).number(0));
            _ = write!(text, " = B{behaviour}({first}{})", self.dice.pick(&["", &second]));
        }
        text
    }

    fn row(&mut self, id: usize, numbers: &[String]) -> String {
        let mut numbers = numbers.to_vec();
        let has_children = !self.nodes[id].children.is_empty();
        let trigger = match self.dice.below(20) {
            0..=7 if self.reuses && self.dice.percent(45) => {
                self.dice.pick(&["on done", "on failed", "on done | failed"]).to_owned()
            }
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
            2..=4 if has_children => format!("-> .{}", self.targets_below(id, id)),
            0..=6 => format!("-> {}", self.targets_below(self.nodes[id].parent, id)),
            _ => format!("-> {}", self.targets_below(0, id)),
        };
        let target = targets.rsplit_once('S').and_then(|(_, id)| id.parse::<usize>().ok());
        let takes_value =
            target.is_some_and(|it| self.nodes[it].has_argument) && self.dice.percent(70);
        let targets = if takes_value {
            format!("{targets}({})", self.coder(&numbers).number(1))
        } else {
            targets
        };
        let priority =
            if !trigger.starts_with("after") && self.uses(PRIORITY) { "priority" } else { "" };
        format!("{priority} {trigger} {guard} {targets} {}", self.ending(&numbers))
    }

    fn ending(&mut self, numbers: &[String]) -> String {
        if self.dice.percent(45) { self.coder(numbers).block(0) } else { ";".to_owned() }
    }

    /// Targets below `id` that `source` may name. A `history keep` is a likely one, since few can name it.
    fn targets_below(&mut self, id: usize, source: usize) -> String {
        let nodes = &self.nodes;
        let keeps = (id + 1..nodes[id].end).filter(|&it| nodes[it].keyword == "history keep");
        let (inside, outside): (Vec<_>, Vec<_>) = keeps
            .partition(|&it| (nodes[it].parent..nodes[nodes[it].parent].end).contains(&source));
        if !outside.is_empty() && self.dice.percent(50) {
            return format!("S{}", self.dice.pick(&outside));
        }
        loop {
            let targets = self.any_targets_below(id);
            if targets.split(", ").all(|name| inside.iter().all(|it| name != format!("S{it}"))) {
                return targets;
            }
        }
    }

    /// One state below `id`, or one in each of two regions of a parallel state there.
    fn any_targets_below(&mut self, id: usize) -> String {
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
