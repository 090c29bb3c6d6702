//! From the texts that people paste to profiles.

use hlsl_build::import::{Checkouts, Error, NoteKind, commands};
use hlsl_build::{Template, TemplateName};

use crate::{import, noted, read, temporary};

const PREFIX: &str = "-DCMAKE_INSTALL_PREFIX=${HD_INSTALL_PREFIX}";

#[test]
fn a_packagers_line_keeps_every_option_in_order() {
    let imported = import(include_str!("../fixtures/packager-report.md"));
    assert_eq!(
        imported.flags(),
        [
            "-GNinja",
            PREFIX,
            PREFIX,
            "-DCMAKE_INSTALL_MANDIR=${HD_INSTALL_PREFIX}/share/man",
            "-DLLVM_TARGETS_TO_BUILD=",
            "-DLLVM_EXPERIMENTAL_TARGETS_TO_BUILD=DirectX;SPIRV;",
            "-DLLVM_LIT_ARGS=-vv;-j;4",
            "-DLLVM_ENABLE_RTTI:BOOL=no",
            "-DLLVM_ENABLE_RTTI=yes",
            "-DCMAKE_C_FLAGS=-O2 -pipe -Wall -ffile-prefix-map=${HD_LLVM_SRC}=.",
            "-Wno-dev",
            "-DDOC-DIR=~/doc",
            "-DBUILT_ON=$(uname -n)",
            "-DTAG=${HD_DOLLAR}HD_LLVM_SRC",
            "-DOLD=/tmp/pkg/work-old/llvm",
            "-DLLVM_HOST_TRIPLE=sparc64-unknown-linux-gnu",
            "-DCMAKE_C_COMPILER=/opt/pkg/bin/sparc64-gcc",
            "-DLLVM_OPTIMIZED_TABLEGEN=ON",
            "-DSTAGE=${HD_BUILD_DIR}/stage;${HD_LLVM_SRC}/clang",
            "-C${HD_LLVM_SRC}/clang/cmake/caches/HLSL.cmake",
        ]
    );
    assert_eq!(
        (imported.template(), imported.source()),
        (TemplateName::Llvm, None)
    );
    assert_eq!(
        noted(&imported, NoteKind::MissingFile),
        [
            "-C/tmp/pkg/work/build/common.cmake",
            "-DCMAKE_TOOLCHAIN_FILE=/tmp/pkg/work/cross.cmake"
        ]
    );
    assert_eq!(noted(&imported, NoteKind::Variable), ["CXX"]);
    assert_eq!(
        noted(&imported, NoteKind::ForeignTriple),
        ["-DLLVM_HOST_TRIPLE=sparc64-unknown-linux-gnu"]
    );
    assert_eq!(
        noted(&imported, NoteKind::Program),
        ["-DCMAKE_C_COMPILER=/opt/pkg/bin/sparc64-gcc"]
    );
    assert_eq!(noted(&imported, NoteKind::Rejoined).len(), 1);
}

#[test]
fn a_subproject_keeps_its_source_directory() {
    for (source, expected) in [
        ("/w/clang", Some("clang")),
        ("-S /w/lld/", Some("lld")),
        ("/w/clang-22.1.0.src", Some("clang")),
        ("../llvm", None),
        ("-Sllvm", None),
        ("..", None),
    ] {
        let imported = import(&format!("cmake -DVENDOR=Some Linux -DX=1 {source}"));
        assert_eq!(imported.source(), expected, "{source}");
        assert_eq!(imported.flags()[1..], ["-DVENDOR=Some Linux", "-DX=1"]);
        assert_eq!(
            noted(&imported, NoteKind::UnknownSource).is_empty(),
            source != ".."
        );
    }
}

#[test]
fn a_windows_bots_line_points_at_our_checkouts() {
    let imported = import(concat!(
        r#"2026-01-02T03:04:05.6Z "C:\Program Files\CMake\bin\cmake.exe" -G "Visual Studio 17 2022" -A x64 "#,
        r"-C D:\a\DXC\cmake\caches\PredefinedParams.cmake -C D:\a\Suite/cmake/caches/sccache.cmake ",
        r"-DHEADERS=D:\a\DXC\external\inc;E:\sdk D:\a\DXC\",
        "\r\n-- The C compiler identification is MSVC\r\n",
    ));
    assert_eq!(imported.template(), TemplateName::Dxc);
    assert_eq!(
        imported.flags()[1..],
        [
            "-C${HD_DXC_SRC}/cmake/caches/PredefinedParams.cmake",
            "-C${HD_OFFLOAD_SRC}/cmake/caches/sccache.cmake",
            r"-DHEADERS=${HD_DXC_SRC}/external/inc;E:\sdk",
        ]
    );
    assert_eq!(
        noted(&imported, NoteKind::OtherGenerator),
        ["-GVisual Studio 17 2022", "-Ax64"]
    );
}

#[test]
fn a_command_ends_where_the_next_thing_begins() {
    for text in [
        "cmake -DA=a;b ../llvm && ninja",
        "cmake -DA=a;b ../llvm; ninja check",
        "mkdir b; (cd b && cmake -DA=a;b ../llvm) 2>&1 | tee log",
        "cmake -DA=a;b ../llvm >log # it's quick",
        "I ran `cmake -DA=a;b ../llvm` and it didn't work.",
        "\u{feff}\x1b[32m$\x1b[0m /usr/bin/cmake -DA=a;b \\ \r\n> ../llvm\r\n-- Configuring",
        "run: >\n  cmake\u{a0}-DA=a;b\n    ../llvm\nshell: bash",
        "cmake\n  -DA=a;b\n  ../llvm\n",
        "+ 'cmake' '-DA=a;b' '../llvm'\n+ cmake --build . -- -k'0",
    ] {
        assert_eq!(read(text), ["-DA=a;b|../llvm"], "{text}");
    }
    assert_eq!(
        read("cmake .. -DA=1; cmake llvm -DB=2;"),
        ["..|-DA=1", "llvm|-DB=2;"]
    );
    let lines = commands("\ncmake \\\n -DA=1\n\ncmake ..\n").unwrap();
    assert_eq!(
        lines
            .iter()
            .map(|command| command.line())
            .collect::<Vec<_>>(),
        [2, 5]
    );
}

#[test]
fn text_that_cannot_be_read_is_refused() {
    for text in [
        "",
        "cmake doesn't like -DX=1",
        "cmake --version\ncmake --build build\ncmake -E touch x\ncmake -DX=1 -P run.cmake",
        "apt install cmake -y; cp -r llvm/cmake /tmp/x; cat site.cmake -DX",
    ] {
        assert!(matches!(commands(text), Err(Error::NoCommand)), "{text}");
    }
    for rest in ["", "\nIt doesn't work", "\n```\nthe bots' log"] {
        let error = commands(&format!("```\ncmake -GNinja \\\n '-DX=1 ..{rest}")).unwrap_err();
        assert_eq!(
            error.to_string(),
            "line 3: the ' before `-DX=1 ..` is never closed"
        );
    }
    let cut_short =
        commands("cmake .. -DX=1 -C").unwrap()[0].import(TemplateName::Llvm, &Checkouts::default());
    assert!(matches!(
        cut_short,
        Err(Error::MissingValue { line: 1, .. })
    ));
    let large = format!("cmake -DX={}", "x".repeat(1 << 20));
    assert!(matches!(commands(&large), Err(Error::TooLarge { .. })));
    let many = |count| commands(&"cmake -E touch a\ncmake -DX=1 ..\n".repeat(count));
    assert_eq!(many(1000).unwrap().len(), 1000);
    assert!(matches!(many(1001), Err(Error::TooManyCommands { .. })));
}

#[test]
fn differences_go_by_meaning_and_by_the_last_value() {
    let template = [
        "-G",
        "Ninja",
        "-DSAME=ON",
        "-DOURS=1",
        "-DBOTH=a",
        "-DCMAKE_INSTALL_PREFIX=$HD_INSTALL_PREFIX",
    ];
    let imported = import("cmake -DSAME=OFF -DSAME:BOOL=yes -DBOTH=b -DTHEIRS= ../llvm");
    let differences =
        imported.differences(&Template::new(TemplateName::Llvm, template, "").unwrap());
    let pairs = differences
        .iter()
        .map(|d| (d.template.as_deref(), d.profile.as_deref()));
    assert_eq!(
        pairs.collect::<Vec<_>>(),
        [
            (Some("-DBOTH=a"), Some("-DBOTH=b")),
            (Some("-DOURS=1"), None),
            (None, Some("-DTHEIRS="))
        ]
    );
}

#[test]
fn saving_changes_no_other_byte() {
    let (_dir, top) = temporary();
    let file = top.join("hd.toml");
    let (first, second) = (
        import("cmake -DA=1 /w/clang"),
        import(r#"cmake '-DB="\' /w/llvm"#),
    );
    for (mark, newline) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let lines = |text: &str| text.replace('\n', newline);
        let own = lines(&format!(
            "{mark}jobs   = 3 # é\n[profiles.mine]\nextra = ['-DX=1']\n# last"
        ));
        hlsl_fs::replace(&file, &own).unwrap();
        let table = format!(
            "[profiles.new]\ntemplate = \"llvm\"\nsource = \"clang\"\nflags = [\n    \"{PREFIX}\",\n    \"-DA=1\",\n]\n"
        );
        let saved = first.added_to(&file, "new", false).unwrap();
        assert_eq!(saved, own.clone() + &lines(&format!("\n\n{table}")));

        let after = lines("# next\n[cmake.dxc]\nextra = []\n");
        hlsl_fs::replace(&file, saved.clone() + &after).unwrap();
        assert_eq!(first.added_to(&file, "new", false).unwrap(), saved + &after);
        assert!(matches!(
            second.added_to(&file, "new", false),
            Err(Error::ProfileExists { .. })
        ));
        let replaced = second.added_to(&file, "new", true).unwrap();
        assert!(
            replaced.starts_with(&own) && replaced.ends_with(&after),
            "{replaced}"
        );
        let document: toml_edit::DocumentMut = replaced.parse().unwrap();
        assert_eq!(
            document["profiles"]["new"]["flags"][1].as_str(),
            Some(r#"-DB="\"#)
        );
        assert!(document["profiles"]["new"].get("source").is_none());
    }
    for unfit in ["jobs = ", "profiles = { a = { extra = [] } }"] {
        hlsl_fs::replace(&file, unfit).unwrap();
        assert!(matches!(
            first.added_to(&file, "new", true),
            Err(Error::Settings { .. })
        ));
    }
}
