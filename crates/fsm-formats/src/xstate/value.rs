//! JSON values that know where they stand in their text.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use fsm_chart::{Span, limits};
use serde::de::IgnoredAny;

use crate::{Refusal, json, past_limit, refusal};

/// Each level of states takes two, which leaves as many again for what is in the innermost.
const DEEPEST: usize = 4 * limits::NESTING;

const MOST_VALUES: usize = 1_000_000;

/// In bytes. A key is looked at again for each transition under it.
const LONGEST_KEY: usize = 1000;

pub struct Document<'a> {
    pub root: Json<'a>,
    /// The keys that a later one of the same name replaces.
    pub overridden: Vec<Span>,
}

pub struct Json<'a> {
    pub value: Value<'a>,
    /// As it is written.
    pub source: &'a str,
    pub span: Span,
}

pub enum Value<'a> {
    Null,
    Bool(bool),
    Number,
    Text(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Object(Vec<Member<'a>>),
}

pub struct Member<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Span,
    pub value: Json<'a>,
}

impl Member<'_> {
    pub fn source(&self) -> String {
        format!("{}: {}", self.key, self.value.compact())
    }
}

impl<'a> Json<'a> {
    /// The member `key`, unless that is `null`.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let member = self.members().iter().find(|member| member.key == key)?;
        Some(&member.value).filter(|json| !matches!(json.value, Value::Null))
    }

    /// The first of `keys` that is a member.
    pub fn any(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().find_map(|key| self.get(key))
    }

    pub fn members(&self) -> &[Member<'a>] {
        if let Value::Object(members) = &self.value { members } else { &[] }
    }

    /// What it lists. Anything but a list, or `null`, stands for a list of itself.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// Its text, or its digits: a name or a delay may be either.
    pub fn word(&self) -> Option<&str> {
        self.text().or(matches!(self.value, Value::Number).then_some(self.source))
    }

    /// What an action, a guard or an event is called: a string, or an object's `type`.
    pub fn name(&self) -> Option<&str> {
        self.text().or_else(|| self.get("type")?.text())
    }

    pub fn flag(&self) -> Option<bool> {
        if let Value::Bool(flag) = self.value { Some(flag) } else { None }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    /// Whether it says no more than its absence would.
    pub fn is_blank(&self) -> bool {
        match &self.value {
            Value::Object(members) => members.is_empty(),
            Value::Text(text) => text.is_empty(),
            _ => self.items().is_empty(),
        }
    }

    /// Whether it has anything to say besides the members `known`.
    pub fn has_more_than(&self, known: &[&str]) -> bool {
        self.members().iter().any(|it| !known.contains(&&*it.key) && !it.value.is_blank())
    }

    /// Its JSON on one line, however it was spaced.
    pub fn compact(&self) -> String {
        let value = serde_json::from_str::<serde_json::Value>(self.source);
        value.map_or_else(|_| self.source.to_owned(), |value| value.to_string())
    }

    /// The error for a value that is not `what` it should be.
    pub fn expected(&self, what: &str, example: &str) -> Refusal {
        let message = format!("this is not an XState machine: expected {what}");
        refusal(self.span, message, &format!("write it like `{example}`"))
    }
}

pub fn parse(text: &str) -> Result<Document<'_>, Refusal> {
    let json = text.trim_start_matches('\u{feff}');
    serde_json::from_str::<IgnoredAny>(json).map_err(|error| json::malformed(text, &error))?;
    let mut scanner =
        Scanner { text, at: text.len() - json.len(), values: 0, overridden: Vec::new() };
    Ok(Document { root: scanner.value(0)?, overridden: scanner.overridden })
}

/// Finds the values in a text that is known to be JSON. `serde_json` tells no places.
struct Scanner<'a> {
    text: &'a str,
    at: usize,
    values: usize,
    overridden: Vec<Span>,
}

impl<'a> Scanner<'a> {
    /// Moves on to the next value or closing bracket, and gives its first byte.
    fn peek(&mut self) -> u8 {
        self.skip(|byte| byte.is_ascii_whitespace() || matches!(byte, b',' | b':'));
        self.text.as_bytes()[self.at]
    }

    fn skip(&mut self, mut is_skipped: impl FnMut(u8) -> bool) {
        self.at += self.text.as_bytes()[self.at..].iter().take_while(|&&it| is_skipped(it)).count();
    }

    fn value(&mut self, depth: usize) -> Result<Json<'a>, Refusal> {
        let (first, start) = (self.peek(), self.at);
        if depth > DEEPEST {
            let message = format!("the JSON is nested past the limit of {DEEPEST} levels");
            return Err(past_limit(Span::at(start), message, "move some of it up"));
        }
        self.values += 1;
        if self.values > MOST_VALUES {
            let message = "the JSON is over the limit of 1,000,000 values";
            return Err(past_limit(Span::at(start), message, "split it into several machines"));
        }
        let value = match first {
            b'"' => Value::Text(self.string()),
            b'[' => Value::List(self.list(depth + 1)?),
            b'{' => Value::Object(self.object(depth + 1)?),
            _ => {
                self.skip(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
                match first {
                    b'n' => Value::Null,
                    b't' | b'f' => Value::Bool(first == b't'),
                    _ => Value::Number,
                }
            }
        };
        Ok(Json { value, source: &self.text[start..self.at], span: Span::new(start, self.at) })
    }

    fn string(&mut self) -> Cow<'a, str> {
        let (start, mut is_escaped) = (self.at, true);
        self.skip(|byte| {
            let goes_on = is_escaped || byte != b'"';
            is_escaped = !is_escaped && byte == b'\\';
            goes_on
        });
        self.at += 1;
        let (quoted, inside) = (&self.text[start..self.at], &self.text[start + 1..self.at - 1]);
        // Half of a surrogate pair is no character, so a string with one keeps its escapes.
        let unescaped = inside.contains('\\').then(|| serde_json::from_str(quoted).ok());
        unescaped.flatten().map_or(Cow::Borrowed(inside), Cow::Owned)
    }

    fn list(&mut self, depth: usize) -> Result<Vec<Json<'a>>, Refusal> {
        let mut items = Vec::new();
        self.at += 1;
        while self.peek() != b']' {
            items.push(self.value(depth)?);
        }
        self.at += 1;
        Ok(items)
    }

    fn object(&mut self, depth: usize) -> Result<Vec<Member<'a>>, Refusal> {
        let (mut members, mut places) = (Vec::<Member>::new(), HashMap::new());
        self.at += 1;
        while self.peek() != b'}' {
            let (start, key) = (self.at, self.string());
            let key_span = Span::new(start, self.at);
            if key.len() > LONGEST_KEY {
                let message = "this key is over the limit of 1,000 bytes";
                return Err(past_limit(Span::at(start), message, "shorten it"));
            }
            let member = Member { key: key.clone(), key_span, value: self.value(depth)? };
            match places.entry(key) {
                Entry::Occupied(place) => {
                    let earlier = std::mem::replace(&mut members[*place.get()], member);
                    self.overridden.push(earlier.key_span);
                }
                Entry::Vacant(place) => {
                    place.insert(members.len());
                    members.push(member);
                }
            }
        }
        self.at += 1;
        Ok(members)
    }
}
