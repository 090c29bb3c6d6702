//! Each tool's errors, in the forms that it prints them.

use hlsl_build::Diagnostic;

fn read(output: &str) -> Vec<String> {
    let found = Diagnostic::all_in(output, "/w/llvm/build".into(), "/w/llvm/llvm".into());
    let number = |it: Option<u32>| it.map_or(String::new(), |it| format!(":{it}"));
    let words = |it: Diagnostic| {
        let (file, line, column) = (
            it.file.unwrap_or_default(),
            number(it.line),
            number(it.column),
        );
        // Windows gives the path a drive.
        let file = hlsl_fs::with_slashes(&file);
        let file = file
            .get(1..)
            .and_then(|it| it.strip_prefix(':'))
            .filter(|_| cfg!(windows))
            .unwrap_or(&file);
        format!("{file}{line}{column}|{:?}|{}", it.severity, it.message)
    };
    found.into_iter().map(words).collect()
}

#[test]
fn each_tools_form_is_read() {
    for (said, expected) in [
        (
            "In file included from ../a.c:1:\n\x1b[1m../my dir/a.h:2:3: \x1b[0;1;31mfatal error: \x1b[0mno: x\n    2 | b.c:1:1: error: quoted\n../a.c:1:2: note: here\n1 error generated.",
            &[
                "/w/llvm/my dir/a.h:2:3|Error|no: x",
                "/w/llvm/a.c:1:2|Note|here",
            ][..],
        ),
        (
            "/w/a.c: In function 'f':\n/w/a.c:4: warning: old",
            &["/w/a.c:4|Warning|old"],
        ),
        (
            "/w/Attr.td:9:12: error: Couldn't find class 'X'",
            &["/w/Attr.td:9:12|Error|Couldn't find class 'X'"],
        ),
        (
            "/w/a.cpp(12,5): error C2065: 'x': undeclared identifier",
            &["/w/a.cpp:12:5|Error|C2065: 'x': undeclared identifier"],
        ),
        (
            "/w/a.cpp(1): fatal error C1083: Cannot open",
            &["/w/a.cpp:1|Error|C1083: Cannot open"],
        ),
        (
            "a.obj : error LNK2019: unresolved external symbol f",
            &["|Error|LNK2019: unresolved external symbol f"],
        ),
        (
            "ld.lld: error: undefined symbol: f()\n>>> referenced by a.cpp:7 (/w/a.cpp:7)\n>>>               a.o:(main)\nclang: error: linker command failed with exit code 1",
            &["/w/a.cpp:7|Error|undefined symbol: f()"],
        ),
        (
            "/usr/bin/ld: a.o: in function `main':\n/w/a.c:3: undefined reference to `f'\na.c:(.text+0x1e): undefined reference to `g'\ncollect2: error: ld returned 1 exit status",
            &[
                "/w/a.c:3|Error|undefined reference to `f'",
                "|Error|undefined reference to `g'",
            ],
        ),
        (
            "/usr/bin/ld: cannot find -lz: No such file",
            &["|Error|cannot find -lz: No such file"],
        ),
        (
            "Undefined symbols for architecture arm64:\n  \"_f\", referenced from:",
            &["|Error|\"_f\", referenced from"],
        ),
        (
            "<command line>:1:9: error: macro name",
            &[":1:9|Error|macro name"],
        ),
    ] {
        let output = format!(
            "[1/3] ok.o\n/w/ok.c:1:1: warning: passed\n[2/3] a.o\nFAILED: a.o\ncc -Wno: error: x\n{said}\n\
             [3/3] b.o\n/w/b.c:1:1: warning: passed\nninja: build stopped: subcommand failed."
        );
        assert_eq!(read(&output), expected);
    }
}

#[test]
fn cmake_and_ninja_speak_outside_any_job() {
    let output = "-- Found x\nCMake Error at lib/CMakeLists.txt:4 (add_library):\n  Cannot find source file:\n\n    a.cpp\n\n\
        Call Stack (most recent call first):\n  x.cmake:1 (f)\nCMake Error: no generator\nninja: error: unknown target 'x'";
    assert_eq!(
        read(output),
        [
            "/w/llvm/llvm/lib/CMakeLists.txt:4|Error|Cannot find source file: a.cpp",
            "|Error|no generator",
            "|Error|unknown target 'x'"
        ]
    );
}

#[test]
fn no_number_of_warnings_or_notes_hides_an_error() {
    let many = |kind| String::from_iter((1..200).map(|it| format!("/a.c:{it}: {kind}: x\n")));
    let (warnings, notes) = (many("warning"), many("note"));
    let again = "/b.h:1: error: one\n/c.c:1: note: other\n";
    let found = read(&format!(
        "FAILED: a\ncc\n{warnings}/b.h:1: error: one\n{notes}{again}/b.h:2: error: two\n/a.c:1: note: x"
    ));
    assert_eq!((found.len(), &*found[0]), (100, "/b.h:1|Error|one"));
    assert_eq!(
        found[50..53],
        ["/b.h:2|Error|two", "/a.c:1|Note|x", "/a.c:1|Warning|x"]
    );
}

#[test]
fn gccs_error_in_a_template_names_the_use_of_it() {
    let said = "FAILED: a.o\ng++ a.cpp\n\
        /w/ops.h: In instantiation of 'bool less(T, T) [with T = P]':\n\
        /w/algo.h:18:14:   required from 'void sort(T, T) [with T = P]'\n\
        ../a.cpp:3:62:   required from here\n\
        /w/ops.h:45:23: error: no match for 'operator<'\n";
    assert_eq!(
        read(said),
        [
            "/w/ops.h:45:23|Error|no match for 'operator<'",
            "/w/llvm/a.cpp:3:62|Note|required from here"
        ]
    );
}
