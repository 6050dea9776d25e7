//! The names of states, and the arrow between two.

use crate::uml::lines::Fragment;

const DIRECTIONS: [&str; 12] =
    ["left", "right", "down", "up", "le", "ri", "do", "l", "r", "d", "u", ""];

/// The name that `text` starts with, without any quotes, and what follows it.
pub fn name(text: Fragment<'_>) -> Option<(Fragment<'_>, Fragment<'_>)> {
    if let Some(quoted) = text.after("\"") {
        return quoted.split_once("\"");
    }
    if let Some(bar) = text.after("==") {
        let rest = bar.skip(|c| c == '=').split_once("==")?.1.skip(|c| c == '=');
        return Some((text.up_to(rest), rest));
    }
    let is_in_name = |&(at, c): &(usize, char)| match c {
        '.' => at > 0 && text.text[at + 1..].starts_with(char::is_alphanumeric),
        _ => c.is_alphanumeric() || c == '_' || c == '$' || !c.is_ascii() && !c.is_whitespace(),
    };
    let length =
        text.text.char_indices().find(|it| !is_in_name(it)).map_or(text.text.len(), |it| it.0);
    let mark =
        ["[*]", "[H]", "[H*]"].into_iter().find(|mark| text.text[length..].starts_with(mark));
    Some(text.split_at(length + mark.map_or(0, str::len))).filter(|(name, _)| !name.is_empty())
}

/// What follows the arrow that `text` starts with, and whether it points back: `-->`, `-up->`, `<-[#red,dashed]-`.
pub fn arrow(text: Fragment<'_>) -> Option<(Fragment<'_>, bool)> {
    let text = text.after("x-").map_or(text, |_| text.split_at(1).1);
    let tail = text.after("<");
    let mut rest = line(tail.unwrap_or(text))?;
    rest = style(rest);
    let turned = DIRECTIONS.iter().find_map(|direction| {
        let after = style(rest.after(direction)?);
        line(after).or(Some(after).filter(|it| it.text.starts_with('>')))
    });
    rest = turned.unwrap_or(rest);
    match tail {
        Some(_) => Some((rest, true)),
        None => rest.after(">").map(|rest| {
            (rest.after_word("o").filter(|it| name(*it).is_some()).unwrap_or(rest), false)
        }),
    }
}

fn line(text: Fragment<'_>) -> Option<Fragment<'_>> {
    text.text.starts_with(['-', '.']).then(|| text.skip(|c| c == '-' || c == '.'))
}

fn style(text: Fragment<'_>) -> Fragment<'_> {
    let inside = text.after("[").filter(|it| !it.text.starts_with(['*', 'H']));
    inside.and_then(|it| it.split_once("]")).map_or(text, |(_, rest)| rest)
}
