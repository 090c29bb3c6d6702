//! Stands in for the `sh` of Git for Windows, which hangs under Wine. It does the two
//! things that git asks of one: to run a simple command, and `git submodule`.

use std::process::{Command, exit};

fn main() {
    let mut arguments = Vec::from_iter(std::env::args().skip(1));
    let words = match &arguments[..] {
        [option, line, rest @ ..] if option == "-c" => split(line, rest.get(1..).unwrap_or(&[])),
        // The script only sorts its options, and leaves the work to git itself.
        [script, rest @ ..] if script.ends_with("git-submodule") => {
            let command = rest.iter().position(|it| !it.starts_with('-'));
            let command = command.map_or("status".into(), |at| arguments.remove(at + 1));
            [&["git".into(), "submodule--helper".into(), command], &arguments[1..]].concat()
        }
        _ => refuse(&arguments.join(" ")),
    };
    let status = Command::new(&words[0]).args(&words[1..]).status();
    exit(status.map_or(127, |it| it.code().unwrap_or(1)));
}

fn split(line: &str, parameters: &[String]) -> Vec<String> {
    let without = line.strip_suffix(r#" "$@""#);
    let (mut words, mut is_quoted) = (vec![String::new()], false);
    let mut characters = without.unwrap_or(line).chars();
    while let Some(character) = characters.next() {
        let word = words.last_mut().unwrap();
        match character {
            '\'' => is_quoted = !is_quoted,
            _ if is_quoted => word.push(character),
            '\\' => word.extend(characters.next()),
            ' ' => words.push(String::new()),
            '"' | '$' | ';' | '|' | '&' | '<' | '>' => refuse(line),
            _ => word.push(character),
        }
    }
    words.extend_from_slice(without.map_or(&[], |_| parameters));
    words
}

fn refuse(what: &str) -> ! {
    eprintln!("this needs a real sh: {what}");
    exit(2)
}
