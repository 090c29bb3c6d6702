use hlsl_build::lit::ShellCommand;

/// Words as a POSIX shell would need them typed.
pub fn shell_line<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let quote = |word: S| {
        let word = word.as_ref();
        // shlex also quotes these, which would make every CMake option harder to read.
        let is_plain = |c: char| c.is_alphanumeric() || "-_=+./:,@%".contains(c);
        let plain = !word.is_empty() && word.chars().all(is_plain);
        match shlex::try_quote(word) {
            Ok(quoted) if !plain => quoted.into_owned(),
            _ => word.into(),
        }
    };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

/// Commands as one line for a shell. `write` quotes each word and file name.
pub(crate) fn shell_text(commands: &[ShellCommand], write: impl Fn(&str) -> String) -> String {
    let mut words = Vec::new();
    for command in commands {
        words.extend(command.argv.iter().map(|it| write(it)));
        let redirects = command.redirects.iter();
        words.extend(redirects.map(|(operator, operand)| operator.clone() + &write(operand)));
        words.push(command.then.clone());
    }
    words.pop();
    words.join(" ")
}
