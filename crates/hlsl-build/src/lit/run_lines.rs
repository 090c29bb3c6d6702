//! The programs that a test of LLVM or DXC runs, as far as its text shows.
//!
//! Everything here is a list of what is known. Whatever is on no list might run
//! any program of the tree, or depend on one being there.

use std::collections::BTreeSet;

use camino::Utf8Path;

/// Programs that start no other. Each is a target of the same name, or the system's.
#[rustfmt::skip]
const SELF_CONTAINED: [&str; 59] = [
    "FileCheck", "count", "split-file", "opt", "llc", "obj2yaml", "yaml2obj", "llvm-as",
    "llvm-dis", "llvm-link", "llvm-extract", "llvm-bcanalyzer", "llvm-cxxfilt", "llvm-mc",
    "llvm-nm", "llvm-objcopy", "llvm-objdump", "llvm-readobj", "llvm-dwarfdump", "llvm-pdbutil",
    "spirv-val", "spirv-dis", "spirv-as", "spirv-link", "llvm-spirv", "dxil-dis",
    "dxc", "dxv", "dxa", "dxl", "dxr", "dxopt",
    "cat", "cd", "chmod", "cmp", "cp", "cut", "diff", "echo", "false", "grep", "head", "ln",
    "ls", "mkdir", "mv", "od", "printf", "rm", "sed", "sort", "tail", "test", "touch", "tr",
    "true", "uniq", "wc",
];

/// What Clang's driver may start for HLSL, besides DXC's validator.
const HLSL_DRIVER: [&str; 3] = ["clang", "llvm-objcopy", "spirv-val"];

/// Substitutions that stand for a path or a word, and run nothing.
#[rustfmt::skip]
const PLAIN_SUBSTITUTIONS: [&str; 12] = [
    "", "s", "S", "t", "T", "p", "basename_t", "itanium_abi_triple", "ms_abi_triple",
    "target_triple", "resource_dir", "hlsl_headers",
];

/// Features that do not depend on which programs are built. One that ends in `-`
/// or `=` is the start of a name.
#[rustfmt::skip]
const PLAIN_FEATURES: [&str; 19] = [
    "*", "asserts", "debug", "expensive_checks", "shell", "zlib", "zstd", "default_triple",
    "object-emission", "spirv", "spirv-tools", "metal", "dxc_dxil_dll_path", "true", "false",
    "system-", "target=", "dxil-", "dxilval-",
];

/// The programs that the test at `path` runs, by their targets' names. The error is
/// the word that is in doubt.
pub(super) fn programs(test: &str, path: &Utf8Path) -> Result<BTreeSet<&'static str>, String> {
    let (mut programs, mut script) = (BTreeSet::new(), String::new());
    for line in test.lines() {
        let after = |keyword| Some(line.split_once(keyword)?.1.trim());
        if let Some(command) = after("RUN:") {
            script += &match command.strip_suffix('\\') {
                Some(start) => format!("{start} "),
                None => format!("{command}\n"),
            };
        } else if after("DEFINE:").is_some() {
            return Err("DEFINE:".into());
        }
        for condition in ["REQUIRES:", "UNSUPPORTED:", "XFAIL:"]
            .into_iter()
            .filter_map(after)
        {
            check_features(condition, &mut programs)?;
        }
    }
    for line in script.lines() {
        if let Some(nesting) = ["$(", "`", "<("].into_iter().find(|it| line.contains(it)) {
            return Err(nesting.into());
        }
        for command in commands(&line.replace("%{ ", "; ").replace("%}", ";")) {
            check_command(command, path, &mut programs)?;
        }
    }
    Ok(programs)
}

/// Splits a line at the operators that are outside quotes.
fn commands(line: &str) -> impl Iterator<Item = &str> {
    let (mut quote, mut previous) = (None, ' ');
    line.split(move |character| {
        let before = std::mem::replace(&mut previous, character);
        match (character, quote) {
            _ if before == '\\' && quote != Some('\'') => {}
            ('"' | '\'', None) => quote = Some(character),
            (_, Some(open)) if character == open => quote = None,
            ('|' | ';', None) => return true,
            ('&', None) => return before != '>',
            _ => {}
        }
        false
    })
}

fn check_command(
    command: &str,
    test: &Utf8Path,
    programs: &mut BTreeSet<&'static str>,
) -> Result<(), String> {
    let is_wrapper = |word: &&str| {
        ["not", "--crash", "env", "%else"].contains(word)
            || word
                .find('=')
                .is_some_and(|at| at > 0 && !word.starts_with('%'))
    };
    let mut words = command.split_whitespace().skip_while(is_wrapper);
    let (Some(name), next) = (words.next(), words.next().unwrap_or_default()) else {
        return Ok(());
    };
    match name {
        "%if" => return check_features(&command.replacen(name, "", 1), programs),
        "%clang_cc1" => programs.extend(["clang"]),
        "%clang_dxc" | "clang-dxc" => programs.extend(HLSL_DRIVER),
        "%clang" if test.extension() == Some("hlsl") => programs.extend(HLSL_DRIVER),
        "%clang" if next == "-cc1" => programs.extend(["clang"]),
        "%python" if is_plain_script(next, test) => {}
        "%listparts" => programs.extend(["dxa"]),
        "%md5sum" => {}
        _ => {
            let bare = name.strip_prefix('%').filter(|it| it.starts_with("dx"));
            programs.insert(self_contained(bare.unwrap_or(name)).ok_or(name)?);
        }
    }
    let arguments = command.replacen(name, "", 1);
    let substitutions = arguments.split('%').skip(1).map(|rest| {
        let rest = rest.trim_start_matches('/');
        rest.split(|it: char| !it.is_ascii_alphabetic() && !"_{".contains(it))
            .next()
            .unwrap_or(rest)
    });
    // A name such as `%t_out` is `%t` with an ending.
    let is_plain = |it: &&str| PLAIN_SUBSTITUTIONS.contains(it) || it.starts_with("t_");
    let mut unknown = substitutions.filter(|it| !is_plain(it));
    unknown
        .next()
        .map_or(Ok(()), |name| Err(format!("%{name}")))
}

/// Whether `word` names a Python script beside the test that starts no program.
fn is_plain_script(word: &str, test: &Utf8Path) -> bool {
    const MODULES: [&str; 7] = ["os", "sys", "pathlib", "re", "json", "struct", "hashlib"];
    const STARTERS: [&str; 6] = ["system", "popen", "spawn", "exec", "eval", "__import__"];
    let file = word
        .strip_prefix("%S/")
        .map(|name| test.with_file_name(name));
    let is_plain = |script: String| {
        let mut imports = script.lines().filter(|line| line.contains("import "));
        imports.all(|line| {
            line.strip_prefix("import ")
                .is_some_and(|it| MODULES.contains(&it))
        }) && !STARTERS.iter().any(|it| script.contains(it))
    };
    file.is_some_and(|file| std::fs::read_to_string(file).is_ok_and(is_plain))
}

fn check_features(condition: &str, programs: &mut BTreeSet<&'static str>) -> Result<(), String> {
    let names = condition.split([' ', '\t', ',', '!', '&', '|', '(', ')']);
    for name in names.filter(|it| !it.is_empty()) {
        let fits = |known: &&str| {
            *known == name || (known.ends_with(['-', '=']) && name.starts_with(known))
        };
        match self_contained(name) {
            Some(program) => programs.extend([program]),
            None if PLAIN_FEATURES.iter().any(fits) || name.ends_with("-registered-target") => {}
            None => return Err(name.into()),
        }
    }
    Ok(())
}

pub(super) fn self_contained(name: &str) -> Option<&'static str> {
    SELF_CONTAINED.into_iter().find(|known| *known == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_programs_of_usual_lines_are_found() {
        for (test, expected) in [
            (
                "// RUN: %clang_cc1 -verify \\\r\n// RUN:  %s 2>&1|FileCheck %s",
                "FileCheck clang",
            ),
            (
                "; RUN: not --crash llc %s -o %t1.o && env A=b opt < %/t",
                "llc opt",
            ),
            (
                "; RUN: %if spirv-tools %{ llc %s | spirv-val %}",
                "llc spirv-val",
            ),
            ("// RUN: %dxc %s | grep 'a|lli' ; count 1", "count dxc grep"),
            (
                "// REQUIRES: spirv-val, directx-registered-target",
                "spirv-val",
            ),
            ("// RUN: %clang %s", "clang llvm-objcopy spirv-val"),
        ] {
            let found = Vec::from_iter(programs(test, "a.hlsl".into()).unwrap());
            assert_eq!(found.join(" "), expected, "{test}");
        }
    }

    #[test]
    fn a_script_is_in_doubt_if_it_could_start_a_program() {
        let dir = tempfile::tempdir().unwrap();
        let test = Utf8Path::from_path(dir.path()).unwrap().join("a.test");
        let is_known = |script: &str| {
            fs_err::write(test.with_file_name("check.py"), script).unwrap();
            programs("RUN: %python %S/check.py %t", &test).is_ok()
        };
        assert!(is_known("import os\r\nimport sys\r\nos.stat(sys.argv[1])"));
        assert!(!is_known("import os\nos.system('lli')"));
        assert!(!is_known("from subprocess import run"));
    }

    #[test]
    fn whatever_might_run_another_program_is_in_doubt() {
        for (test, word) in [
            ("RUN: %python %S/check.py", "%python"),
            ("RUN: opt %s|lli", "lli"),
            ("RUN: true\nRUN: sh -c 'opt'", "sh"),
            ("RUN: %clang %s", "%clang"),
            ("RUN: opt -load %llvmshlibdir/Bye.so", "%llvmshlibdir"),
            ("RUN: echo $(lli --version)", "$("),
            ("RUN: %if host-supports-jit %{ true %}", "host-supports-jit"),
            ("REQUIRES: asserts && lld", "lld"),
            ("REDEFINE: %{run} = lli", "DEFINE:"),
            ("RUN: cp a %t && %t", "%t"),
        ] {
            assert_eq!(programs(test, "a.c".into()), Err(word.into()), "{test}");
        }
    }
}
