//! Logs with a JSON object for each row: one to a line, or in a list, which an object may hold.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde::de::IgnoredAny;
use serde_json::{Deserializer, Map, Value};

use super::columns::{ColumnRole, Columns, bare};
use super::delimited::value_name;
use super::plain::{PlainCell, plain};
use super::question::SAMPLE_ROWS;
use super::table::{Keys, Table};
use super::{OpenError, Progress, Result, quoted};

/// So many objects are looked at to learn the log's keys, and so many lists to find its rows.
const MAX_SURVEYED: usize = 200;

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
    let list = wrapped_list(&table.named, after_filler(&text[start..]));
    let mut rest = list.unwrap_or(&text[start..]);
    let keys = survey(table, after_filler(rest))?;
    for step in 0.. {
        if list.is_some()
            && rest.trim_start_matches(|it: char| it.is_whitespace() || it == ',').starts_with(']')
        {
            if lists(rest).take(MAX_SURVEYED).any(|it| starts_with_row(&table.named, it)) {
                table.warn(
                    text.len() - rest.len(),
                    "only the first list of rows is read, and it ends here",
                );
            }
            break;
        }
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
            Some(Ok(object)) => read_row(table, at, &keys, &object)?,
            Some(Err(error)) if !error.is_eof() && !is_last_and_open(rest) => {
                return Err(malformed(table, at, &error));
            }
            _ => {
                table.warn_of_cut(at);
                break;
            }
        }
        rest = &rest[length..];
    }
    Ok(())
}

fn malformed(table: &Table, at: usize, error: &serde_json::Error) -> OpenError {
    let error = error.to_string();
    let cause = error.rsplit_once(" at line ").map_or(&*error, |(cause, _)| cause);
    table.error(at, format!("this is not valid JSON: {cause}"))
}

/// The text from the first object of each list of objects.
fn lists(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('[')
        .map(|(at, _)| text[at + 1..].trim_start())
        .filter(|it| it.starts_with('{'))
}

fn starts_with_row(named: &Columns, text: &str) -> bool {
    let Some(Ok(object)) = first_object(text).0 else { return false };
    let keys = named.keys(&Vec::from_iter(flattened(&object).iter().map(|it| &*it.0)));
    keys.tick.is_some() && keys.state.is_some()
}

/// Where the rows begin, if `text` starts with an object that only holds them.
fn wrapped_list<'t>(named: &Columns, text: &'t str) -> Option<&'t str> {
    let mut objects = Deserializer::from_str(text).into_iter::<HashMap<String, IgnoredAny>>();
    let outer = objects.next()?.ok();
    let length = if outer.is_some() { objects.byte_offset() } else { mended(text).1 };
    let keys =
        named.keys(&Vec::from_iter(outer.iter().flat_map(HashMap::keys).map(String::as_str)));
    let is_alone = after_filler(&text[length..]).is_empty();
    let inside = || lists(text).take_while(|it| text.len() - it.len() < length).take(MAX_SURVEYED);
    let is_row = keys.tick.is_some() && keys.state.is_some();
    inside()
        .find(|it| starts_with_row(named, it))
        .or_else(|| inside().next().filter(|_| is_alone && outer.is_some() && !is_row))
}

/// The keys of the tick, the agent and the state, as [`bare`] gives them.
fn survey(table: &mut Table, mut rest: &str) -> Result<[String; 3]> {
    let at = table.text.len() - rest.len();
    let mut rows = Vec::new();
    for _ in 0..MAX_SURVEYED {
        rest = after_filler(rest);
        match first_object(rest) {
            (Some(Ok(object)), length) => {
                rows.push(Vec::from_iter(flattened(&object).into_iter().map(|(name, value)| {
                    (name, scalar(value).map_or_else(|| value.to_string(), Cow::into_owned))
                })));
                rest = &rest[length..];
            }
            (Some(Err(error)), _) if rows.is_empty() && rest.starts_with('{') => {
                return Err(malformed(table, table.text.len() - rest.len(), &error));
            }
            _ => rest = rest.split_once('\n').map_or("", |(_, later)| later),
        }
    }
    let mut seen = HashSet::new();
    table.header = rows
        .iter()
        .flatten()
        .map(|it| it.0.clone())
        .filter(|name| seen.insert(name.clone()))
        .collect();
    for row in rows.into_iter().take(SAMPLE_ROWS).map(HashMap::<String, String>::from_iter) {
        table.sample.push(
            table.header.iter().map(|name| row.get(name).cloned().unwrap_or_default()).collect(),
        );
    }
    table.check_header(at)?;
    let keys = table.named.keys(&Vec::from_iter(table.header.iter().map(String::as_str)));
    table.time_column = keys.tick.filter(|_| keys.is_time).map(|place| table.header[place].clone());
    let mut names = [keys.tick, keys.agent, keys.state]
        .map(|key| key.map(|place| bare(&table.header[place])).unwrap_or_default());
    if keys.agent.is_none() && !table.named.0.contains_key(&ColumnRole::Agent) {
        ColumnRole::Agent.name().clone_into(&mut names[1]);
    }
    Ok(names)
}

/// What is in a nested object goes by a dotted name. The parser bounds the depth.
fn flattened(object: &Object) -> Vec<(String, &Value)> {
    let members = object.iter().flat_map(|(name, value)| match value {
        Value::Object(inner) if !inner.is_empty() => flattened(inner)
            .into_iter()
            .map(|(part, value)| (format!("{}.{part}", name.trim()), value))
            .collect(),
        _ => vec![(name.trim().to_owned(), value)],
    });
    members.collect()
}

/// The object that `text` starts with, and its length.
fn first_object(text: &str) -> (Option<serde_json::Result<Object>>, usize) {
    let mut objects = Deserializer::from_str(text).into_iter();
    let object = objects.next();
    if let Some(Err(_)) = object
        && text.starts_with('{')
        && let (json, length) = mended(text)
        && let Ok(object) = serde_json::from_str(&json)
    {
        return (Some(Ok(object)), length);
    }
    (object, objects.byte_offset())
}

/// The object that `text` starts with, and its length. What print statements write is made JSON: `NaN`, `inf`, `True`,
/// or a last comma.
fn mended(text: &str) -> (String, usize) {
    let mut depth = 0;
    let mut out = String::new();
    let mut rest = text;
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
            '{' | '}' | '[' | ']' | ':' | ',' => 1,
            _ => rest.find(['{', '}', '[', ']', ':', ',', '"']).unwrap_or(rest.len()),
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
        depth += i32::from(token == "{") - i32::from(token == "}");
        if depth <= 0 {
            break;
        }
    }
    (out, text.len() - rest.len())
}

fn is_last_and_open(rest: &str) -> bool {
    let rest = rest.trim_end();
    !rest.contains('\n') && !rest.ends_with(['}', ']'])
}

fn read_row(table: &mut Table, at: usize, names: &[String; 3], object: &Object) -> Result<()> {
    let key_of = |name: &str| {
        let name = bare(name);
        names.iter().position(|it| *it == name && !name.is_empty())
    };
    let members = Vec::from_iter(
        flattened(object).into_iter().map(|(name, value)| (key_of(&name), name, value)),
    );
    if !members.iter().any(|it| matches!(it.0, Some(0 | 2))) {
        table.warn_of_noise(at);
        return Ok(());
    }
    let tick_as = members.iter().find(|it| it.0 == Some(0)).map_or("", |it| &it.1);
    let mut keys = [None, None, None];
    for &(key, ref name, value) in &members {
        let Some(key) = key else {
            add_value(table, at, &value_name(name, tick_as), value)?;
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
            table.add_cell(at, column, &scalar(value).unwrap_or_default())
        }
    }
}
