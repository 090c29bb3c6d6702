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
