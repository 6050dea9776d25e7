//! A user's text as comments that it cannot break out of.

/// `text` as `//` lines.
pub fn comment(text: &str) -> String {
    lines(text).iter().map(|line| format!("// {line}\n")).collect()
}

/// A doc comment that quotes `code`, such that rustdoc neither renders nor runs it.
pub fn doc_comment(introduction: &str, code: &str) -> String {
    let lines = lines(code);
    if let [line] = &lines[..]
        && !line.contains('`')
    {
        return format!("/// {introduction} `{line}`\n");
    }
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let quoted: String = lines.iter().map(|line| format!("/// {line}\n")).collect();
    format!("/// {introduction}\n/// {fence}text\n{quoted}/// {fence}\n")
}

/// `text` as a doc comment. Whatever rustdoc would take for code or markup is quoted.
pub fn prose(text: &str) -> String {
    if text.contains(['`', '~', '<', '[']) || text.contains("  ") || text.contains('\t') {
        return doc_comment("Described as", text);
    }
    lines(text).iter().map(|line| format!("/// {line}\n")).collect()
}

/// The lines of `text`, without the indentation that the document around it gave them.
fn lines(text: &str) -> Vec<String> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let lines = || text.trim().lines().map(str::trim_end);
    let common = lines().skip(1).filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    lines().map(|line| escape(&line[indent(line).min(common)..])).collect()
}

fn escape(line: &str) -> String {
    let mut escaped = String::new();
    for c in line.chars() {
        match c {
            '\t' => escaped.push_str("    "),
            // rustc refuses a change of text direction, and editors end a line at the two separators.
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => escaped.extend(c.escape_unicode()),
            _ if c.is_control() => escaped.extend(c.escape_unicode()),
            _ => escaped.push(c),
        }
    }
    escaped
}
