//! Commands as manuals and CI files write them.

use hlsl_build::TemplateName;
use hlsl_build::import::NoteKind::{self, *};

use crate::{import, noted, read};

const HLSL: &str = "-C${HD_LLVM_SRC}/clang/cmake/caches/HLSL.cmake";

/// Asserts the flags, but for the install prefix, and every note.
#[track_caller]
fn gives(text: &str, flags: &[&str], notes: &[(NoteKind, &str)]) {
    let imported = import(text);
    for value in ["sh -c 'echo a'", "sh -c 'cmake -E true'", "cmd /c 'a'"] {
        let option = format!("-DRUN={value}");
        assert_eq!(read(&format!("cmake \"{option}\"")), [option]);
    }
    let own = (imported.flags().iter()).filter(|it| !it.starts_with("-DCMAKE_INSTALL_PREFIX"));
    assert_eq!(Vec::from_iter(own), flags, "{text}");
    let found = imported.notes().iter().map(|it| (it.kind, &*it.argument));
    assert_eq!(Vec::from_iter(found), notes, "{text}");
}

#[test]
fn a_stand_in_for_the_checkout_becomes_ours() {
    for top in [
        "<where you cloned it>",
        "<the team's copy & yours>",
        "$TOP",
        "${TOP:-/src}",
        "$(git rev-parse --show-toplevel)",
        "`pwd`",
        "%TOP%",
        "!TOP!",
        "$env:TOP",
        "${{ github.workspace }}",
        "$(Build.SourcesDirectory)",
        "${{ parameters.top }}",
        "$CI_PROJECT_DIR",
        "$[[ inputs.top ]]",
        "{{ top }}",
    ] {
        for quote in ["", "\""] {
            let path = |rest: &str| format!("{quote}{top}/{rest}{quote}");
            let (cache, docs) = (path("clang/cmake/caches/HLSL.cmake"), path("docs"));
            let text = format!("cmake {} -C {cache} -DDOCS={docs}", path("llvm"));
            gives(&text, &[HLSL, "-DDOCS=${HD_LLVM_SRC}/docs"], &[]);
        }
    }
}

#[test]
fn what_a_manual_leaves_to_its_reader_is_left_out_and_named() {
    gives(
        "cmake [..] -DCMAKE_BUILD_TYPE=<Debug or Release> -DA=1 <any other options...> \\
           -D<name>=<value> -DZLIB_ROOT=\"<zlib>/x\" -B <output> [-DB=2] <top>/llvm",
        &["-DA=1"],
        &[
            (NoValue, "[..]"),
            (NoValue, "-DCMAKE_BUILD_TYPE=<Debug or Release>"),
            (NoValue, "<any other options...>"),
            (NoValue, "-D<name>=<value>"),
            (NoValue, "-DZLIB_ROOT=<zlib>/x"),
            (NoValue, "[-DB=2]"),
        ],
    );
    let suite = import("cmake -DA=1 <more flags> <your copy of the offload test suite>");
    assert_eq!(suite.template(), TemplateName::Offload);
    assert_eq!(
        noted(&suite, GuessedSource),
        ["<your copy of the offload test suite>"]
    );
    gives(
        "cmake -C <clang's sources>/cmake/caches/HLSL.cmake llvm",
        &[HLSL],
        &[],
    );
}

#[test]
fn angle_brackets_that_mean_something_else_keep_their_meaning() {
    for redirection in [
        "</dev/null >log",
        "< /dev/null > log",
        "<in >out",
        "<<EOF",
        "< in.txt >out",
    ] {
        assert_eq!(read(&format!("cmake -DA=1 .. {redirection}")), ["-DA=1|.."]);
    }
    for value in [
        "Us <us@example.org>",
        "$<CONFIG>",
        "<CMAKE_AR> qc <TARGET> <OBJECTS>",
    ] {
        let imported = import(&format!("cmake '-DA={value}' llvm"));
        assert_eq!(imported.flags()[1..], [format!("-DA={value}")]);
    }
}

#[test]
fn a_variable_with_no_value_is_left_out_where_it_cannot_be_text() {
    gives(
        "cmake -G Ninja $(moreFlags) -DCMAKE_BUILD_TYPE=$(config) -DCMAKE_C_COMPILER=%CC% \
         -DLTO=${{ inputs.lto && 'Thin' || 'Off' }} -DTAG=%TAG% llvm $@",
        &["-GNinja", "-DTAG=%TAG%"],
        &[
            (NoValue, "$(moreFlags)"),
            (NoValue, "-DCMAKE_BUILD_TYPE=$(config)"),
            (NoValue, "-DCMAKE_C_COMPILER=%CC%"),
            (NoValue, "-DLTO=${{ inputs.lto && 'Thin' || 'Off' }}"),
            (NoValue, "$@"),
            (Unexpanded, "-DTAG=%TAG%"),
        ],
    );
    gives(
        "cmake -B -DA=1 -G Ninja stray llvm",
        &["-DA=1", "-GNinja"],
        &[(Stray, "stray")],
    );
}

#[test]
fn a_variable_that_the_text_defines_once_is_filled_in() {
    for text in [
        "kind=Debug\nexport MORE=\"-DA=1 -DB=2\"\ncmake -DKIND=\"$kind\" ${MORE} llvm",
        "K=Debug\nmore=(\n  -DKIND=$K\n  '-DA=1' # why\n  -DB=2\n)\ncmake \"${more[@]}\" llvm",
        "set KIND=Debug\r\nset \"MORE=-DA=1 -DB=2\"\r\ncmake -DKIND=%KIND% %MORE% llvm",
        "$env:KIND = 'Debug'\n$more = @('-DA=1', \"-DB=2\")\ncmake -DKIND=$env:KIND @more llvm",
        "ARG KIND=Debug\nENV MORE \"-DA=1 -DB=2\"\nRUN cmake -DKIND=${KIND} $MORE llvm",
        "env:\n  MORE: -DA=1 -DB=2 # why\n  KIND: Debug\nrun: cmake -DKIND=${{ env.KIND }} $MORE llvm",
        "- bash: cmake -DKIND=$(kind) $(more) llvm\nvariables:\n  kind: 'Debug'\n  more: \"-DA=1 -DB=2\"",
    ] {
        let imported = import(text);
        assert_eq!(
            imported.flags()[1..],
            ["-DKIND=Debug", "-DA=1", "-DB=2"],
            "{text}"
        );
        assert!(!noted(&imported, FilledIn).is_empty(), "{text}");
    }
    gives(
        "X=\"a b\"\ncmake -DA=\"$X\" llvm",
        &["-DA=a b"],
        &[(FilledIn, "-DA=$X is -DA=a b")],
    );
}

#[test]
fn a_variable_whose_value_is_not_certain_stays_as_written() {
    for before in [
        "X=1\nX=2",
        "X=1\nif true; then X=2; fi",
        "X=1\nX+=2",
        "X=1\nfor X in 2 3; do",
        "X=1 true",
        "X=$X",
        "X=`pwd`/a",
        "a:\n  X: 1\nb:\n  X: 2",
        "X: [1, 2]",
        "$X = Get-Date",
    ] {
        gives(
            &format!("{before}\ncmake -DA=$X llvm"),
            &["-DA=$X"],
            &[(Unexpanded, "-DA=$X")],
        );
    }
    gives(
        "cmake -DA=$X llvm\nX=1",
        &["-DA=$X"],
        &[(Unexpanded, "-DA=$X")],
    );
    gives(
        "X=1\ncmake '-DA=$X' llvm",
        &["-DA=$X"],
        &[(Unexpanded, "-DA=$X")],
    );
}

#[test]
fn variables_that_multiply_stop_at_the_limit_of_the_text() {
    let level = |name: &str, inner: &str| format!("{name}=\"{}\"\n", inner.repeat(500));
    let text = [
        level("A", "a"),
        level("B", "$A"),
        level("C", "$B"),
        level("D", "$C"),
    ]
    .concat();
    assert!(read(&(text + "cmake -DX=$D llvm"))[0].len() < 2 << 20);
}

#[test]
fn a_command_is_taken_out_of_what_hands_it_on() {
    for text in [
        r#"cmd /c "cd b && "C:\Program Files\cmake.exe" "-G" "Ninja" "-DA=a b" "llvm"""#,
        r#"C:\Windows\system32\cmd.exe /D /S /C ""C:\x\cmake.exe" -G Ninja -DA="a b" llvm""#,
        r#"cmd /c "C:\Program Files\cmake.exe" -G Ninja "-DA=a b" llvm"#,
        r#"cmd /k "call "C:\VS 2022\vcvars64.bat" && cmake -G Ninja \"-DA=a b\" llvm && ninja""#,
        r#"cmd /c cmake -G Ninja "-DA=a b" llvm"#,
        r#"docker run it bash -lc 'cd b && cmake -G Ninja '\''-DA=a b'\'' llvm'"#,
        "sh -c \"\n  cd b\n  cmake -G Ninja \\\n  -DA=\\\"a b\\\" llvm\n\"",
        r#"pwsh -NoProfile -Command "cmake -G Ninja '-DA=a b' llvm""#,
        r#"  run: "cmake -G Ninja -DA=\"a b\" llvm""#,
        "  - 'cmake -G Ninja -DA=''a b'' llvm'\n  - ninja",
        "RUN [\"cmake\", \"-G\", \"Ninja\", \\\n     \"-DA=a b\", \"llvm\"]",
        "argv: [b'/usr/bin/cmake', b'-G', b'Ninja', b'-DA=a b', b'llvm']",
        "- task: CMake@1\n  inputs:\n    cmakeArgs: '-G Ninja -DA=\"a b\" llvm'",
        r#"I ran "cmake -G Ninja -DA="a b" llvm", and it didn't work."#,
        "Run ``cmake -G Ninja '-DA=a b' llvm`` first.",
        r#""%CMAKE_EXE%" -G Ninja "-DA=a b" llvm"#,
        "cmake –G Ninja “-DA=a b” llvm",
    ] {
        assert_eq!(read(text), ["-G|Ninja|-DA=a b|llvm"], "{text}");
    }
    let own = "cmake -DA=1 \\\n '-DRUN=/bin/cmake -DB=2' -D \"ENV=/bin/cmake -E env\" llvm";
    assert_eq!(
        read(own),
        ["-DA=1|-DRUN=/bin/cmake -DB=2|-D|ENV=/bin/cmake -E env|llvm"]
    );
}

#[test]
fn a_command_does_not_run_on_into_the_next() {
    for after in [
        " \\\n\nninja -C build",
        " \\\n# now build\n$ ninja llc",
        " \\ # done\nls -l",
        "\n  ./build.sh",
        "\n  $NINJA -C build",
        "\n  OUT=$PWD/out",
        " \\\n```\nThen pass -DB=2.",
        "\n-- Configuring done\n[1/9] c++ -DB=2 x.cpp",
    ] {
        gives(&format!("cmake llvm -DA=1{after}"), &["-DA=1"], &[]);
    }
}

#[test]
fn options_in_a_comment_or_after_the_end_are_named() {
    gives(
        "cmake llvm -DA=1 \\\n#  -DB=2 \\\n  -DC=3 2>&1 -DD=4 \\\n  -DE=5\n\n  -DF=6\n\nAlso try -DG=7.",
        &["-DA=1", "-DC=3"],
        &[
            (Comment, "-DB=2"),
            (AfterEnd, "-DD=4"),
            (AfterEnd, "-DE=5"),
            (AfterEnd, "-DF=6"),
        ],
    );
}
