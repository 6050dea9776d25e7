//! The text that a diagram shows for a label.

/// In bytes. The end of a tag or an entity is looked for no further.
const MAX_MARKUP_LENGTH: usize = 120;

/// The tags that only change how their text looks.
const STYLING: &str = "b back big center code color em font i p s size small span strong sub sup u";

/// `written` with its line breaks and entities turned into what they stand for.
pub fn shown(written: &str) -> String {
    let mut shown = String::new();
    let mut rest = written;
    while let Some(first) = rest.chars().next() {
        let near = &rest[..rest.floor_char_boundary(MAX_MARKUP_LENGTH)];
        let markup = match first {
            '<' => tag(near),
            '#' | '&' => entity(near),
            '\\' => match near[1..].chars().next() {
                Some('n' | 'l' | 'r') => Some((Some('\n'), 2)),
                Some('\n' | '\r') => Some((None, 2 + usize::from(near[1..].starts_with("\r\n")))),
                _ => None,
            },
            _ => None,
        };
        let (meaning, length) = markup.unwrap_or((Some(first), first.len_utf8()));
        shown.extend(meaning);
        rest = &rest[length..];
    }
    shown
}

/// As [`shown`], on one line. A break in a label is there to make the picture narrow.
pub fn label(written: &str) -> String {
    shown(written).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What the tag at the start of `text` shows, and its length.
fn tag(text: &str) -> Option<(Option<char>, usize)> {
    let (inside, _) = text[1..].split_once('>')?;
    if let Some(digits) = inside.strip_prefix("U+") {
        return Some((
            Some(char::from_u32(u32::from_str_radix(digits, 16).ok()?)?),
            inside.len() + 2,
        ));
    }
    let name = inside.trim_start_matches('/').split([' ', '/', ':']).next()?.to_ascii_lowercase();
    let is_styling = STYLING.split(' ').any(|tag| tag == name)
        && (!inside.contains(' ') || inside.contains(['"', '\'']));
    (name == "br" || is_styling).then(|| ((!is_styling).then_some('\n'), inside.len() + 2))
}

/// The character for the entity at the start of `text`, and its length. Mermaid writes `#` for `&`.
fn entity(text: &str) -> Option<(Option<char>, usize)> {
    let (written, _) = text.split_once(';')?;
    let name = written.strip_prefix("&#").unwrap_or(&written[1..]);
    let code = match name.strip_prefix(['x', 'X']) {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => name.parse(),
    };
    let named = || {
        let entity = format!("&{name};");
        html_escape::decode_html_entities(&entity).parse().ok()
    };
    Some((Some(code.ok().and_then(char::from_u32).or_else(named)?), written.len() + 1))
}
