use super::Shell::{Posix, PowerShell};

#[test]
fn powershell_gets_quotes_around_what_it_would_split_or_expand() {
    for (word, typed) in [
        (r"C:\hlsl\llvm-project.fix", r"C:\hlsl\llvm-project.fix"),
        ("-DLLVM_ENABLE_LLD=ON", "-DLLVM_ENABLE_LLD=ON"),
        ("--filter=a.b", "--filter=a.b"),
        ("-DFOO=a.b", "'-DFOO=a.b'"),
        ("-DFOO:BOOL=ON", "'-DFOO:BOOL=ON'"),
        ("vk,clang-vk", "'vk,clang-vk'"),
        ("@options", "'@options'"),
        ("a;b", "'a;b'"),
        ("$HOME`n", "'$HOME`n'"),
        ("HEAD@{1}", "'HEAD@{1}'"),
        ("it's Zoë’s “x”", "'it''s Zoë’’s “x”'"),
        ("–x", "'–x'"),
        ("", "''"),
    ] {
        assert_eq!(PowerShell.words([word]), typed);
    }
}

#[test]
fn only_a_quoted_program_is_called_with_an_ampersand() {
    let words = [r"C:\Program Files\python.exe", "-m", "a b"];
    let typed = r"'C:\Program Files\python.exe' -m 'a b'";
    assert_eq!(PowerShell.line(words), format!("& {typed}"));
    assert_eq!(PowerShell.words(words), typed);
    assert_eq!(PowerShell.line(["hd", "a b"]), "hd 'a b'");
    assert_eq!(Posix.line(["/a b/hd", "-DA=a.b,c"]), "'/a b/hd' -DA=a.b,c");
}

#[test]
fn each_shell_has_its_own_statements() {
    let statements = |shell: super::Shell| {
        [
            shell.export("A", "x y"),
            shell.unset(["A", "B"]),
            shell.put_on_path("/a b"),
            shell.and_then("a", "b"),
            shell.rename("a[1]", "b"),
        ]
    };
    let posix = [
        "export A='x y'",
        "unset A B",
        "export PATH='/a b':\"$PATH\"",
        "a && b",
        "mv 'a[1]' b",
    ];
    assert_eq!(statements(Posix), posix);
    let powershell = [
        "$env:A = 'x y'",
        "$env:A = $env:B = $null",
        "$env:Path = '/a b;' + $env:Path",
        "a; if ($?) { b }",
        "Move-Item -LiteralPath 'a[1]' b",
    ];
    assert_eq!(statements(PowerShell), powershell);
}

#[test]
fn a_run_line_is_rewritten_for_powershell() {
    for (line, typed) in [
        (
            r#""C:\a b\dxc.exe" -spirv -fspv-target-env=vulkan1.3 -Fo C:\o\t.tmp.o"#,
            r"& 'C:\a b\dxc.exe' -spirv '-fspv-target-env=vulkan1.3' -Fo C:\o\t.tmp.o",
        ),
        (
            r#"not offloader -adapter-regex="a|b" 2>&1 | "c:\filecheck.exe" -DX="\"y\"" 'p,q'"#,
            r#"not offloader '-adapter-regex=a|b' 2>&1 | c:\filecheck.exe '-DX="y"' 'p,q'"#,
        ),
        (r#"dxc "C:\\a\\" \\host"#, r"dxc C:\a\ \\host"),
        (
            r"llc -O2 < C:\t.ll >/dev/null && 'my tool' 2> log",
            r"Get-Content -LiteralPath C:\t.ll | llc -O2 > $null && & 'my tool' 2> log",
        ),
    ] {
        assert_eq!(PowerShell.lit_line(line), typed);
        assert_eq!(Posix.lit_line(line), line);
    }
}
