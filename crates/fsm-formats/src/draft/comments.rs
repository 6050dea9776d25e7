//! A user's text as the text of comments.

/// Docs that quote `code`, such that rustdoc neither renders nor runs it.
pub fn quoted(introduction: &str, code: &str) -> String {
    let lines = dedented(code);
    if let [line] = &lines[..]
        && !line.contains('`')
    {
        return format!("{introduction} `{line}`");
    }
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{introduction}\n{fence}text\n{}\n{fence}", lines.join("\n"))
}

/// `text` as docs, unless it is blank. Whatever rustdoc would take for code or markup is quoted.
pub fn prose(text: &str) -> Option<String> {
    if text.contains(['`', '~', '<', '[', '\t']) || text.contains("  ") {
        return Some(quoted("Described as", text));
    }
    Some(dedented(text).join("\n")).filter(|text| !text.is_empty())
}

/// The lines of `text`, without the indentation that the document around it gave them.
pub fn dedented(text: &str) -> Vec<String> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let lines = || text.trim().lines().map(str::trim_end);
    let common = lines().skip(1).filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    lines().map(|line| line[indent(line).min(common)..].replace('\t', "    ")).collect()
}
