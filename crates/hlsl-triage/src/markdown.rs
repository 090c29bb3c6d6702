//! GitHub-flavoured Markdown. Whatever a test or a user wrote goes in a code span
//! or block, where no link, mention or HTML comes alive.

const MOST_LINE_CHARS: usize = 240;

pub(crate) fn table(header: Vec<String>, body: impl Iterator<Item = Vec<String>>) -> String {
    let rule = vec!["---".into(); header.len()];
    let lines = [header, rule].into_iter().chain(body).map(|cells| {
        // In a table a `|` ends the cell even inside a code span.
        let cells: Vec<_> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
        format!("| {} |\n", cells.join(" | "))
    });
    lines.collect()
}

pub(crate) fn span(text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text) + 1);
    let padding = if fence.len() > 1 { " " } else { "" };
    match one_line(text).as_str() {
        "" => String::new(),
        text => format!("{fence}{padding}{text}{padding}{fence}"),
    }
}

pub(crate) fn block(text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    let lines = text.lines().map(|line| {
        let line: String = one_line(line).chars().take(MOST_LINE_CHARS).collect();
        line + "\n"
    });
    format!("{fence}text\n{}{fence}\n", lines.collect::<String>())
}

pub(crate) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
