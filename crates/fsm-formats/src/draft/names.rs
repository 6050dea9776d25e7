//! Valid, distinct names for whatever another format calls things.

use std::collections::{HashMap, HashSet};

use unicode_ident::{is_xid_continue, is_xid_start};
use unicode_normalization::UnicodeNormalization;

/// In characters. A name is repeated wherever it is used, so the rest is left to the label.
pub const MAX_NAME_LENGTH: usize = 100;

/// Signs that tell one condition from another, the longer ones first.
const SIGNS: [(&str, &str); 19] = [
    ("===", " eq "),
    ("!==", " ne "),
    ("~=", " ne "),
    ("=>", " to "),
    ("<=", " le "),
    (">=", " ge "),
    ("!=", " ne "),
    ("==", " eq "),
    ("->", " to "),
    ("&&", " and "),
    ("||", " or "),
    ("<", " lt "),
    (">", " gt "),
    ("=", " eq "),
    ("≤", " le "),
    ("≥", " ge "),
    ("≠", " ne "),
    ("¬", " not "),
    (" !", " not "),
];

/// A name in the chart, and the original if that could not be used as it was.
#[derive(Clone, Debug, Default)]
pub struct Name {
    pub word: String,
    pub label: Option<String>,
}

/// One namespace.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    last_suffix: HashMap<String, usize>,
}

impl Names {
    pub fn avoiding<'a>(reserved: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: reserved.into_iter().map(str::to_owned).collect(), ..Self::default() }
    }

    /// A free name like `original`, or like `fallback` if nothing of the original can be used.
    pub fn claim(&mut self, original: &str, fallback: &str) -> Name {
        let stem = word_from(original).unwrap_or_else(|| fallback.to_owned());
        let mut word = stem.clone();
        while !self.taken.insert(word.clone()) {
            let suffix = self.last_suffix.entry(stem.clone()).or_insert(1);
            *suffix += 1;
            word = format!("{stem}_{suffix}");
        }
        let label = (word != original && !original.is_empty()).then(|| original.to_owned());
        Name { word, label }
    }

    /// A name for each original, in order. Those that are valid as they stand choose first.
    pub fn claim_all(&mut self, originals: &[&str], fallback: &str) -> Vec<Name> {
        let mut order: Vec<usize> = (0..originals.len()).collect();
        order.sort_by_cached_key(|&at| word_from(originals[at]).as_deref() != Some(originals[at]));
        let mut names = vec![Name::default(); originals.len()];
        for at in order {
            names[at] = self.claim(originals[at], fallback);
        }
        names
    }
}

fn word_from(text: &str) -> Option<String> {
    let text: String = text.nfc().take(MAX_NAME_LENGTH).collect();
    // At either end, a sign is decoration.
    let inner = text.trim_start_matches(|c| !is_xid_continue(c) && c != '!');
    let text = spelt(inner.trim_end_matches(|c| !is_xid_continue(c)));
    let text: String = text.trim_start().chars().take(MAX_NAME_LENGTH).collect();
    let pieces: Vec<&str> =
        text.split(|c| !is_xid_continue(c)).filter(|piece| !piece.is_empty()).collect();
    let word = pieces.join("_");
    match word.chars().next()? {
        '_' => (word != "_").then_some(word),
        first if is_xid_start(first) => Some(word),
        _ => Some(format!("_{word}")),
    }
}

/// `text` with words for its signs, so that `hp < 20` and `hp > 20` get names that tell them apart.
fn spelt(text: &str) -> String {
    let spaced = format!(" {}", text.replace(['[', '('], " "));
    SIGNS.iter().fold(spaced, |text, (sign, word)| text.replace(sign, word))
}

/// A name for the function that answers whether `condition` holds.
pub fn condition_name(condition: &str) -> String {
    const WORDS: usize = 10;
    match fsm_chart::syntax::is_name(condition) {
        true => condition.to_owned(),
        false => snake_case(&spelt(condition), WORDS),
    }
}

/// The first few words of `code` in snake case, to name the function that stands for it.
pub fn summary(code: &str) -> String {
    snake_case(code, 4)
}

/// The words of `text` in snake case, up to `most` of them.
fn snake_case(text: &str, most: usize) -> String {
    let is_in_word = |c: char| c != '_' && (c.is_alphanumeric() || is_xid_continue(c));
    let text: String = text.nfc().collect();
    let words = text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()).take(most);
    let words =
        Vec::from_iter(words.map(|word| &word[..word.floor_char_boundary(MAX_NAME_LENGTH)]));
    heck::ToSnakeCase::to_snake_case(&*words.join(" "))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_accent_stays_in_a_name_however_it_is_encoded() {
        assert_eq!(
            ["ouvrir(cl\u{e9})", "ouvrir(cle\u{301})"].map(super::summary),
            ["ouvrir_cl\u{e9}"; 2]
        );
    }
}
