//! Logs with a JSON object for each row: one to a line, or in an array.

use std::borrow::Cow;

use serde_json::{Deserializer, Map, Value};

use super::delimited::{key_of, value_name};
use super::plain::{PlainCell, plain};
use super::table::{Keys, Table};
use super::{Progress, Result, quoted};

type Object = Map<String, Value>;

/// Passes over what may stand between two objects.
fn after_filler(text: &str) -> &str {
    text.trim_start_matches(|it: char| it.is_whitespace() || ",[]\u{feff}\u{1e}".contains(it))
}

/// Whether `text` starts with an object.
pub fn begins(text: &str) -> bool {
    let inside = after_filler(&text[..text.floor_char_boundary(256)]).strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with('"'))
}

/// Reads from the byte `start`.
pub fn read(table: &mut Table, start: usize, progress: &mut Progress) -> Result<()> {
    let text = table.text;
    let mut rest = &table.text[start..];
    let mut first_stranger = None;
    for step in 0.. {
        rest = after_filler(rest);
        let at = text.len() - rest.len();
        progress.at(step, at, text.len())?;
        if rest.is_empty() {
            break;
        }
        if !rest.starts_with('{') {
            table.warn_of_noise(at);
            rest = rest.split_once('\n').map_or("", |(_, later)| later);
            continue;
        }
        let (object, length) = first_object(rest);
        match object {
            Some(Ok(object)) if object.keys().any(|key| matches!(key_of(key), Some(0 | 2))) => {
                read_row(table, at, &object)?;
            }
            Some(Ok(_)) => {
                first_stranger.get_or_insert(at);
                table.warn_of_noise(at);
            }
            Some(Err(error)) if !error.is_eof() && !is_last_and_open(rest) => {
                let error = error.to_string();
                let cause = error.rsplit_once(" at line ").map_or(&*error, |(cause, _)| cause);
                return Err(table.error(at, format!("this is not valid JSON: {cause}")));
            }
            _ => {
                table.warn_of_cut(at);
                break;
            }
        }
        rest = &rest[length..];
    }
    match first_stranger.filter(|_| table.rows.is_empty()) {
        Some(at) => Err(table.error(at, "a log's objects have the keys `tick` and `state`")),
        None => Ok(()),
    }
}

/// The object that `text` starts with, and its length.
fn first_object(text: &str) -> (Option<serde_json::Result<Object>>, usize) {
    let mut objects = Deserializer::from_str(text).into_iter();
    let object = objects.next();
    if let Some(Err(_)) = object
        && let Some(line) = text.lines().next()
        && let Ok(object) = serde_json::from_str(&mended(line))
    {
        return (Some(Ok(object)), line.len());
    }
    (object, objects.byte_offset())
}

/// Makes JSON of what print statements write for it: `NaN`, `inf`, `True`, or a last comma.
fn mended(line: &str) -> String {
    let mut out = String::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => {
                let mut is_escaped = true;
                let close = rest.bytes().position(|byte| {
                    let was_escaped = std::mem::take(&mut is_escaped);
                    is_escaped = byte == b'\\' && !was_escaped;
                    byte == b'"' && !was_escaped
                });
                close.map_or(rest.len(), |close| close + 1)
            }
            _ => rest.find(['{', '}', '[', ']', ':', ',', '"']).unwrap_or(rest.len()).max(1),
        };
        let (token, later) = rest.split_at(length);
        match plain(token.trim()) {
            Some(PlainCell::Bool(_) | PlainCell::Decimal(..)) => {
                out += &format!("\"{}\"", token.trim());
            }
            _ if token == ","
                && later.trim_start().chars().next().is_none_or(|it| "}]".contains(it)) => {}
            _ => out += token,
        }
        rest = later;
    }
    out
}

fn is_last_and_open(rest: &str) -> bool {
    let rest = rest.trim_end();
    !rest.contains('\n') && !rest.ends_with(['}', ']'])
}

fn read_row(table: &mut Table, at: usize, object: &Object) -> Result<()> {
    let tick_as = object.keys().find(|key| key_of(key) == Some(0)).map_or("", String::as_str);
    let mut keys = [None, None, None];
    for (name, value) in object {
        let Some(key) = key_of(name) else {
            add_value(table, at, &value_name(name.trim(), tick_as), value)?;
            continue;
        };
        let text = match value {
            // The leaves of a parallel state.
            Value::Array(leaves) if key == 2 => {
                leaves.iter().map(scalar).collect::<Option<Vec<_>>>().map(|it| it.join("+").into())
            }
            _ => scalar(value),
        };
        let refuse = |cause| table.error(at, format!("{} {cause}", quoted(name)));
        let text = text.ok_or_else(|| refuse("must be a text or a number"))?;
        if keys[key].replace(text).is_some() {
            return Err(refuse("is there twice"));
        }
    }
    let [tick, agent, state] = keys.each_ref().map(Option::as_deref);
    let [tick, state] = [tick, state].map(Option::unwrap_or_default);
    table.end_row(at, &Keys { tick, agent, state })
}

fn scalar(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::Null => Some("".into()),
        Value::String(text) => Some(text.into()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string().into()),
        Value::Array(_) | Value::Object(_) => None,
    }
}

/// What is nested goes by a dotted name. The parser bounds the depth.
fn add_value(table: &mut Table, at: usize, name: &str, value: &Value) -> Result<()> {
    let mut add = |part: &str, inner| add_value(table, at, &format!("{name}.{part}"), inner);
    match value {
        Value::Object(object) => object.iter().try_for_each(|(key, inner)| add(key, inner)),
        Value::Array(list) => (0..).zip(list).try_for_each(|(n, inner)| add(&n.to_string(), inner)),
        _ => {
            let column = table.column(at, name)?;
            table.add_cell(at, column, &scalar(value).unwrap_or_default());
            Ok(())
        }
    }
}
