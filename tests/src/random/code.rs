//! Random guards and actions.

use crate::Dice;

pub struct Coder<'a> {
    pub dice: &'a mut Dice,
    /// The paths of the states that it can ask about.
    pub states: &'a [String],
    /// Whether it may use functions, `if` values, `since` and presets.
    pub reuses: bool,
    /// Whether it stands in the machine, and so sees the presets.
    pub has_presets: bool,
    /// The share of actions that raise or send, in percent.
    pub posts: usize,
    /// The `i32` names in view besides the machine's own.
    pub numbers: Vec<String>,
}

impl Coder<'_> {
    pub fn block(&mut self, depth: usize) -> String {
        let in_view = self.numbers.len();
        let actions: Vec<String> = (0..=self.dice.below(3)).map(|_| self.action(depth)).collect();
        self.numbers.truncate(in_view);
        format!("{{ {} }}", actions.join(" "))
    }

    fn action(&mut self, depth: usize) -> String {
        if self.dice.percent(self.posts) {
            let event = if self.dice.percent(25) {
                format!("hit({})", self.number(1))
            } else {
                self.dice.pick(&["a", "b", "c"]).to_owned()
            };
            return match self.dice.below(7) {
                0..=2 => format!("raise {event};"),
                3 => format!("send {event};"),
                4..=5 => format!(
                    "send {event} after {};",
                    self.dice.pick(&["0", "1", "2", "3", "roll() % 5"])
                ),
                _ => format!("cancel {};", self.dice.pick(&["a", "b", "hit"])),
            };
        }
        if self.reuses && self.dice.percent(20) {
            return match self.dice.below(if self.has_presets { 4 } else { 2 }) {
                0 => format!("bump({});", self.number(1)),
                1 => self
                    .dice
                    .pick(&["become default;", "f = sqrt(abs(f)) + pow(f, 2.0);"])
                    .to_owned(),
                _ => format!("become {};", self.dice.pick(&["Big", "Small"])),
            };
        }
        match self.dice.below(10) {
            0..=1 if depth < 2 => {
                let branches: Vec<_> = (0..=self.dice.below(2))
                    .map(|_| format!("if {} {}", self.condition(1), self.block(depth + 1)))
                    .collect();
                branches.join(" else ")
                    + &if self.dice.percent(50) {
                        format!(" else {}", self.block(depth + 1))
                    } else {
                        String::new()
                    }
            }
            0..=3 => format!("note({}, mood);", self.number(1)),
            4 => {
                let name = self.dice.pick(&["x", "y"]);
                let value = self.number(2);
                self.numbers.push(name.to_owned());
                format!("let {name} = {value};")
            }
            5 => format!("up = {};", self.condition(1)),
            6 => self
                .dice
                .pick(&[
                    "mood = Mood::Cross;",
                    "mood = Mood::Calm;",
                    "f = f * 2.0 - n as f32;",
                    "f /= m as f32;",
                ])
                .to_owned(),
            _ => {
                let name = Some(self.name())
                    .filter(|name| name != "power" && !name.starts_with("arg"))
                    .unwrap_or("n".to_owned());
                format!(
                    "{name} {} {};",
                    self.dice.pick(&["=", "=", "+=", "-=", "*=", "/=", "%="]),
                    self.number(2)
                )
            }
        }
    }

    fn name(&mut self) -> String {
        if !self.numbers.is_empty() && self.dice.percent(60) {
            self.dice.pick(&self.numbers)
        } else {
            self.dice.pick(&["n", "m"]).to_owned()
        }
    }

    pub fn number(&mut self, depth: usize) -> String {
        if self.reuses && depth > 0 && self.dice.percent(25) {
            return match self.dice.below(4) {
                0 => format!("ratio({}, {})", self.number(depth - 1), self.number(depth - 1)),
                1 => format!(
                    "(if {} {{ {} }} else {{ {} }})",
                    self.dice.pick(&["flip()", "up", "is_calm()"]),
                    self.number(depth - 1),
                    self.number(0)
                ),
                2 => format!("min(since({}), 9)", self.dice.pick(self.states)),
                _ => "LEVEL".to_owned(),
            };
        }
        match self.dice.below(if depth == 0 { 5 } else { 9 }) {
            0..=1 => self.name(),
            2..=4 => self
                .dice
                .pick(&[
                    "0",
                    "1",
                    "3",
                    "TWO",
                    "-1",
                    "roll()",
                    "elapsed()",
                    "(f as i32)",
                    "(up as i32)",
                ])
                .to_owned(),
            5 => format!(
                "{}({}, {})",
                self.dice.pick(&["min", "max"]),
                self.number(depth - 1),
                self.number(depth - 1)
            ),
            6 => format!("-abs({})", self.number(depth - 1)),
            _ => {
                let [first, second] =
                    [(); 2].map(|()| self.dice.pick(&["+", "-", "*", "+", "-", "/", "%"]));
                format!(
                    "({} {first} {} {second} {})",
                    self.number(depth - 1),
                    self.number(0),
                    self.number(0)
                )
            }
        }
    }

    pub fn condition(&mut self, depth: usize) -> String {
        match self.dice.below(if depth == 0 { 7 } else { 10 }) {
            0..=1 => "flip()".to_owned(),
            2 => format!("in({})", self.dice.pick(self.states)),
            3 => {
                self.dice.pick(&["up", "!up", "mood == Mood::Cross", "f < 1.0", "false"]).to_owned()
            }
            4..=6 => format!(
                "{} {} {}",
                self.number(1),
                self.dice.pick(&["<", "<=", "==", "!=", ">", ">="]),
                self.number(0)
            ),
            7 => format!("!({})", self.condition(depth - 1)),
            _ => format!(
                "({} {} {})",
                self.condition(depth - 1),
                self.dice.pick(&["&&", "||"]),
                self.condition(depth - 1)
            ),
        }
    }
}
