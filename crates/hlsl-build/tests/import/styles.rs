//! Any argument list, printed in any style that can express it, is read back.

use hlsl_build::import::commands;
use hlsl_build::{Template, TemplateName};
use proptest::prelude::*;

/// How one argument is written. `None` when the style cannot express it.
type Quoting = fn(&str) -> Option<String>;

fn is_plain(c: char) -> bool {
    c.is_alphanumeric() || "-_./=:+@".contains(c)
}

fn escape_with(escape: char, argument: &str, needs: impl Fn(char) -> bool) -> String {
    let escaped = |c| needs(c).then_some(escape).into_iter().chain([c]);
    argument.chars().flat_map(escaped).collect()
}

/// The rule of `CommandLineToArgvW`.
fn windows_quotes(argument: &str) -> Option<String> {
    let (mut quoted, mut backslashes) = (String::from('"'), 0);
    for c in argument.chars() {
        if c == '"' {
            quoted += &"\\".repeat(backslashes + 1);
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
        quoted.push(c);
    }
    Some(quoted + &"\\".repeat(backslashes) + "\"")
}

/// As a log prints it: as it is.
fn unescaped(argument: &str) -> Option<String> {
    let is_option = argument.starts_with("-D") && argument.len() > 2;
    let is_clear = !argument.contains(|c: char| c.is_whitespace() || "'\"\\^`{(<".contains(c))
        && !argument.starts_with("::");
    (is_clear && (is_option || argument.chars().all(is_plain)) && !argument.is_empty())
        .then(|| argument.into())
}

/// Each shell's prompt, its continuation mark, and its ways to quote.
const SHELLS: [(&str, char, &[Quoting]); 3] = [
    (
        "$ ",
        '\\',
        &[
            |a| Some(format!("'{}'", a.replace('\'', r"'\''"))),
            |a| {
                Some(format!(
                    "\"{}\"",
                    escape_with('\\', a, |c| "\"\\$`".contains(c))
                ))
            },
            |a| {
                // These would read as a damaged continuation.
                let is_like_mark =
                    a == "#" || a.starts_with([' ', '\t']) || a.ends_with([' ', '\t', '\\']);
                (!a.is_empty() && !is_like_mark).then(|| escape_with('\\', a, |c| !is_plain(c)))
            },
            |a| shlex::try_quote(a).ok().map(Into::into),
            unescaped,
        ],
    ),
    (r"C:\build> ", '^', &[windows_quotes, unescaped]),
    (
        r"PS C:\build> ",
        '`',
        &[
            |a| Some(format!("'{}'", a.replace('\'', "''"))),
            |a| {
                Some(format!(
                    "\"{}\"",
                    escape_with('`', a, |c| "\"$`".contains(c))
                ))
            },
            unescaped,
        ],
    ),
];

const MARGINS: [&str; 6] = [
    "",
    "> ",
    "2026-03-01T10:11:12.1234567Z ",
    "[10:11:12] ",
    "[   42s] ",
    "#9 0.412 ",
];

fn argument() -> impl Strategy<Value = String> {
    let value = r#"[a-cé3 \t;;;'"\\/$(){}~^`%&|<>#*=:,-]{0,12}"#;
    prop_oneof![
        4 => ("[A-Z][A-Z_-]{0,6}(:BOOL)?", value).prop_map(|(key, value)| format!("-D{key}={value}")),
        1 => value,
        1 => Just("-D".to_owned()),
    ]
}

#[test]
fn a_list_may_end_in_a_semicolon_just_before_the_fence() {
    for prompt in ["$ ", r"PS C:\build> "] {
        let text = format!("With cmake:\n```\n{prompt}cmake -GNinja -DA=;\n```\nWho's to blame?\n");
        assert_eq!(
            commands(&text).unwrap()[0].arguments(),
            ["-GNinja", "-DA=;"]
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..<_>::default() })]

    #[test]
    fn a_printed_list_is_read_back(
        list in prop::collection::vec((argument(), any::<prop::sample::Index>(), any::<bool>()), 0..8),
        (prompt, mark, quotings) in prop::sample::select(&SHELLS),
        margin in prop::sample::select(&MARGINS),
        (is_script, is_fenced, is_crlf) in any::<(bool, bool, bool)>(),
    ) {
        // A script has no prompt: only its continuation mark tells its shell.
        let mut command = if is_script {
            format!("cmake -GNinja {mark}\n ")
        } else {
            format!("{prompt}cmake -GNinja")
        };
        let mut expected = vec!["-GNinja".to_owned()];
        for (argument, choice, breaks_line) in list {
            let spellings: Vec<_> = quotings.iter().filter_map(|quote| quote(&argument)).collect();
            if breaks_line {
                command += &format!(" {mark}\n   ");
            }
            command += &format!(" {}", choice.get(&spellings));
            expected.push(argument);
        }
        if is_fenced {
            command = format!("It doesn't build with cmake 3.31:\n```\n{command}\n```\nWho's to blame?");
        }
        let newline = if is_crlf { "\r\n" } else { "\n" };
        let text: String = command.lines().map(|line| format!("{margin}{line}{newline}")).collect();

        let found = commands(&text).map_err(|error| TestCaseError::fail(format!("{error}: {text}")))?;
        prop_assert_eq!(found.len(), 1, "{}", text);
        prop_assert_eq!(found[0].arguments(), expected, "{}", text);
    }

    #[test]
    fn any_text_gives_an_error_or_a_valid_template(text in r#"(cmake |-D|-C|-S |-B|C:\\|\.\./|llvm|\$HD_|[é ;'"\\$(){}^`=/\n>#]){0,30}"#) {
        for command in commands(&text).into_iter().flatten() {
            let template = command.template().unwrap_or(TemplateName::Llvm);
            if let Ok(imported) = command.import(template, &Default::default()) {
                prop_assert!(Template::new(template, imported.flags(), "").is_ok(), "{:?}", imported);
            }
        }
    }
}
