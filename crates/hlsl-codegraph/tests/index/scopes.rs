use hd_testkit::{Repo, Snapshot, read, write};
use hlsl_codegraph::{Error, Origin, Start, generated_files};
use hlsl_worktree::Workspace;

use crate::{Fixture, NEW, OLD, define, finds};

/// Puts a function in each file, and checks which are indexed.
fn assert_scope(fixture: &Fixture, repo: Repo, inside: &[&str], outside: &[&str]) {
    let checkout = fixture.sample.checkout(repo);
    let files = || inside.iter().chain(outside).enumerate();
    for (number, file) in files() {
        define(&checkout, file, &format!("probe{number}"));
    }
    fixture.update(&checkout);
    for (number, file) in files() {
        let found = finds(&checkout, &format!("probe{number}"));
        assert_eq!(found, inside.contains(file), "{file}");
    }
}

#[test]
fn the_built_in_scopes_hold_what_they_should() {
    let fixture = Fixture::new(NEW);
    write(fixture.llvm.join("llvm/debug [1]/CMakeCache.txt"), "");
    let inside = [
        "clang/lib/A.cpp",
        "clang/lib/Headers/a.hlsl",
        "llvm/include/A.def",
        "llvm/lib/Unix/A.inc",
        "llvm/lib/ProfileData/Coverage/A.cpp",
    ];
    let outside = [
        "clang/test/a.cpp",
        "clang/docs/a.cpp",
        "llvm/bindings/a.cpp",
        "llvm/test/Target/a.cpp",
        "llvm/debug [1]/a.cpp",
        "lldb/source/Target/A.cpp",
        "build-dist/a.cpp",
    ];
    assert_scope(&fixture, Repo::Llvm, &inside, &outside);

    let inside = [
        "lib/Target/A.cpp",
        "include/a.h",
        "tools/clang/lib/A.cpp",
        "utils/a.cpp",
        "projects/a.cpp",
        "unittests/a.cpp",
    ];
    let outside = [
        "test/a.cpp",
        "tools/clang/test/a.hlsl",
        "external/SPIRV-Headers/a.h",
        "docs/a.cpp",
        "azure-pipelines/a.cpp",
    ];
    assert_scope(&fixture, Repo::Dxc, &inside, &outside);

    let offload = fixture.sample.checkout(Repo::Offload);
    write(offload.join("asan/CMakeCache.txt"), "");
    let outside = [
        "third-party/a.h",
        "docs/a.cpp",
        ".github/a.cpp",
        "asan/a.cpp",
    ];
    assert_scope(
        &fixture,
        Repo::Offload,
        &["lib/A.cpp", "test/a.hlsl"],
        &outside,
    );
}

#[test]
fn settings_change_the_workspaces_scope_file() {
    let mut fixture = Fixture::new(NEW);
    let script = "{\r\n\"_exclude\": \"a comment\",\r\n\"exclude\": [\"/*\", \"!/lld/\"]}";
    let path = fixture.sample.root().join("scripts/codegraph-llvm.json");
    write(path, format!("\u{feff}{script}"));
    // As the `mask` tasks leave it, which does not make it the user's.
    write(fixture.llvm.join("codegraph.json"), script);
    let settings = r#"{"llvm": {"extra": ["!/mlir/"], "extensions": {".td": "cpp"}}}"#;
    fixture.settings = serde_json::from_str(settings).unwrap();
    assert_scope(
        &fixture,
        Repo::Llvm,
        &["lld/a.cpp", "mlir/a.td"],
        &["llvm/a.cpp"],
    );
}

#[test]
fn a_file_that_the_user_wrote_or_edited_is_kept_and_used() {
    let fixture = Fixture::new(NEW);
    let path = fixture.llvm.join("codegraph.json");
    let ours = include_str!("../fixtures/codegraph-v1.json");
    let overwrites = |contents: &str| {
        write(&path, contents);
        fixture.planned(&fixture.llvm).contains("write the scope")
    };
    assert!(overwrites(ours));
    assert!(!overwrites(&ours.replace("/old/", "/mine/")));

    let own = r#"{"exclude": ["/llvm/"], "extensions": {".def": "CPP"}}"#;
    write(&path, own);
    let report = fixture.update(&fixture.llvm);
    assert!(report.own_scope && !finds(&fixture.llvm, "lowerIntrinsic"));
    assert_eq!(read(&path), own);
    let [warning] = report.warnings.try_into().unwrap();
    assert!(
        warning.ends_with(r#""CPP" is not a supported language"#),
        "{warning}"
    );

    write(&path, ours.replace("\"version\": 1", "\"version\": 2"));
    let refusal = fixture.plan(&fixture.llvm, Start::Best).unwrap_err();
    assert!(refusal.to_string().contains("newer release"), "{refusal}");
}

#[test]
fn a_scope_that_codegraph_would_ignore_is_refused() {
    let fixture = Fixture::new(NEW);
    let files = [
        fixture.llvm.join("codegraph.json"),
        fixture.sample.root().join("scripts/codegraph-llvm.json"),
    ];
    let cases = [
        ("{", "EOF"),
        (r#"{"exclude": "docs"}"#, "expected a sequence"),
        (r#"{"exlude": []}"#, "`exlude`"),
    ];
    fixture.with_indexer(|indexer| {
        for (file, (contents, cause)) in files.iter().flat_map(|f| cases.map(|case| (f, case))) {
            write(file, contents);
            let before = Snapshot::of(&fixture.llvm);
            let refusal = indexer.update(&fixture.worktree(&fixture.llvm), Start::Best, &());
            let message = refusal.unwrap_err().to_string();
            assert!(
                message.contains(file.as_str()) && message.contains(cause),
                "{message}"
            );
            before.assert_unchanged();
        }
    });
}

#[test]
fn an_index_without_the_back_ends_is_an_error() {
    let fixture = Fixture::new(NEW);
    let ignore = fixture.sample.home().join("ignore");
    write(&ignore, "target/\n");
    fixture.sample.git(
        &fixture.llvm,
        ["config", "core.excludesFile", ignore.as_str()],
    );
    match fixture.run(&fixture.llvm, Start::Best, &()) {
        Err(Error::BackEndsMissing { dir }) => assert!(dir.ends_with("llvm/lib/Target")),
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_upgrade_takes_out_the_block_but_no_edit_and_indexes_again() {
    let fixture = Fixture::new(OLD);
    let original = read(fixture.llvm.join(".gitignore"));
    assert!(fixture.update(&fixture.llvm).gitignore.hidden);

    let generated = || {
        let workspace = Workspace::open(fixture.sample.root(), fixture.sample.env()).unwrap();
        generated_files(
            &workspace,
            &fixture.worktree(&fixture.llvm),
            fixture.sample.env(),
        )
    };
    let files = [".codegraph", "codegraph.json", ".gitignore"].map(|it| fixture.llvm.join(it));
    assert_eq!(generated(), files);
    write(&files[1], read(&files[1]).replace("/llvm/docs/", "/mine/"));
    write(&files[2], read(&files[2]) + "mine\n");
    assert_eq!(generated(), files[..1]);

    fixture.install(NEW);
    assert_eq!(fixture.update(&fixture.llvm).origin, Origin::Built);
    assert!(finds(&fixture.llvm, "lowerIntrinsic"));
    assert_eq!(read(fixture.llvm.join(".gitignore")), original + "mine\n");
    let entry = fixture
        .sample
        .git(&fixture.llvm, ["ls-files", "-t", ".gitignore"]);
    assert_eq!(entry, "H .gitignore");
}
