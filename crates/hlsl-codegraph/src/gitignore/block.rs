//! The marked block, as bytes: a `.gitignore` need not be UTF-8.

use std::ops::Range;

const BEGIN: &str = "# >>> codegraph: local index scope, not committed >>>";
const END: &str = "# <<< codegraph <<<";

/// A file taken apart.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Split {
    /// The file as it would be had no block ever been added.
    pub(super) rest: Vec<u8>,
    /// The lines between the markers. `None` when there is no block.
    pub(super) block: Option<Vec<String>>,
}

/// Appends a block, after one line end that goes with it.
pub(super) fn join(rest: &[u8], block: &[String]) -> Vec<u8> {
    let crlf = rest.windows(2).any(|pair| pair == b"\r\n");
    let lines = block.iter().map(String::as_str);
    let lines: Vec<_> = ["", BEGIN]
        .into_iter()
        .chain(lines)
        .chain([END, ""])
        .collect();
    [
        rest,
        lines.join(if crlf { "\r\n" } else { "\n" }).as_bytes(),
    ]
    .concat()
}

/// Takes every block out. `None` when one has no end marker, since the user's
/// lines could then not be told from ours.
pub(super) fn split(file: &[u8]) -> Option<Split> {
    let mut rest = file.to_vec();
    let mut block = None;
    while let Some(begin) = find_line(&rest, 0, BEGIN) {
        let end = find_line(&rest, begin.end, END)?;
        let inside = String::from_utf8_lossy(&rest[begin.end..end.start]);
        block = Some(inside.lines().map(Into::into).collect());

        let before = &rest[..begin.start];
        let crlf = rest[begin].ends_with(b"\r\n") && before.ends_with(b"\r\n");
        let bare = &before[..before.len().saturating_sub(if crlf { 2 } else { 1 })];
        let after = &rest[end.end..];
        // Lines added below the block must not run into an unfinished last line.
        let would_merge = !after.is_empty() && !bare.is_empty() && !bare.ends_with(b"\n");
        rest = [if would_merge { before } else { bare }, after].concat();
    }
    Some(Split { rest, block })
}

/// The first line from `start` on that is `marker`, with its line end.
fn find_line(file: &[u8], mut start: usize, marker: &str) -> Option<Range<usize>> {
    for line in file[start..].split_inclusive(|&byte| byte == b'\n') {
        if line.trim_ascii_end() == marker.as_bytes() {
            return Some(start..start + line.len());
        }
        start += line.len();
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn any_file() -> impl Strategy<Value = Vec<u8>> {
        let piece = prop_oneof![
            Just(b"\n".to_vec()),
            Just(b"\r\n".to_vec()),
            Just(b"\r".to_vec()),
            Just("\u{feff}".into()),
            Just(b"/build*/".to_vec()),
            Just(END.into()),
            prop::collection::vec(any::<u8>(), 0..4),
        ];
        prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
    }

    fn lines() -> Vec<String> {
        vec!["!Target/".into(), "!Coverage/".into()]
    }

    fn rest_of(file: &str) -> String {
        String::from_utf8(split(file.as_bytes()).unwrap().rest).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(4000))]

        #[test]
        fn adding_and_removing_returns_any_file_unchanged(file in any_file()) {
            let expected = Split { rest: file.clone(), block: Some(lines()) };
            prop_assert_eq!(split(&join(&file, &lines())), Some(expected));
        }

        #[test]
        fn a_line_added_below_the_block_stays_a_line(file in any_file()) {
            let edited = [join(&file, &lines()), b"mine\n".to_vec()].concat();
            let rest = split(&edited).unwrap().rest;
            prop_assert!(rest.starts_with(&file));
            prop_assert!(rest == b"mine\n" || rest.ends_with(b"\nmine\n"));
        }
    }

    #[test]
    fn the_block_follows_one_blank_line() {
        let expected = format!("*.o\n\n{BEGIN}\n!Target/\n!Coverage/\n{END}\n");
        assert_eq!(join(b"*.o\n", &lines()), expected.as_bytes());
    }

    #[test]
    fn blocks_that_others_wrote_or_saved_are_removed() {
        let block = format!("\n{BEGIN}\n# a comment\n!Target/\n{END}\n");
        assert_eq!(rest_of(&format!("a\r\n{block}")), "a\r\n");
        assert_eq!(rest_of(&format!("a\n{block}b\n{block}")), "a\nb\n");
        assert_eq!(
            rest_of(&format!("a\n{block}").replace('\n', "\r\n")),
            "a\r\n"
        );
        assert_eq!(rest_of(format!("a\n{block}").trim_end()), "a\n");
        assert_eq!(rest_of(block.trim_start()), "");
    }

    #[test]
    fn a_block_with_no_end_is_not_guessed_at() {
        assert_eq!(split(format!("a\n\n{BEGIN}\nmine\n").as_bytes()), None);
    }
}
