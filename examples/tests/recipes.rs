//! Runs each recipe as the manual says to: with Cargo, from the root.

use std::process::{Command, Output};

use hd_testkit::{Repo, Sample, read, write};

fn run(name: &str, args: &[&str]) -> Output {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    cargo
        .args(["run", "--quiet", "--example", name, "--"])
        .args(args);
    // Those of a workspace in which the tests happen to run.
    for (variable, _) in std::env::vars_os() {
        if variable.to_string_lossy().starts_with("HLSL_") {
            cargo.env_remove(variable);
        }
    }
    cargo.output().unwrap()
}

/// What a recipe prints, with its columns closed up.
fn lines(name: &str, args: &[&str]) -> Vec<String> {
    let output = run(name, args);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let close_up = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ");
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(close_up)
        .collect()
}

#[test]
fn resolve() {
    let said = lines("resolve", &[]);
    assert!(said[0].starts_with("offload-test-suite.texture-store builds against "));
    assert!(said[0].ends_with("llvm-project.texture-store"), "{said:?}");
    assert!(said[1].contains("branch"), "{said:?}");

    let sample = Sample::new();
    let alone = sample.add_worktree(Repo::Offload, "alone");
    let said = lines("resolve", &[alone.join("lib").as_str()]);
    assert!(
        said[0].ends_with("llvm-project") && said[1].contains("root"),
        "{said:?}"
    );

    let outside = run("resolve", &[sample.home().as_str()]);
    assert_eq!(outside.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&outside.stderr).contains("error: no workspace"));
}

#[test]
fn list_worktrees() {
    let mut expected = vec![
        "llvm llvm-project main",
        "llvm llvm-project.users-me-fix users/me/fix",
        "dxc DirectXShaderCompiler main",
        "offload offload-test-suite main",
        "golden offload-golden-images main",
    ];
    assert_eq!(lines("list-worktrees", &[]), expected);
    expected.remove(1);
    assert_eq!(
        lines("list-worktrees", &[Sample::new().root().as_str()]),
        expected
    );
}

#[test]
fn hide_gitignore() {
    let expected = [
        r#"added: block true, hidden true, git status """#,
        r#"lifted: block false, hidden false, git status """#,
        r#"put back: block true, hidden true, git status """#,
        r#"restored: block false, hidden false, git status """#,
    ];
    assert_eq!(lines("hide-gitignore", &[]), expected);

    let sample = Sample::new();
    let file = sample.checkout(Repo::Llvm).join(".gitignore");
    write(&file, "my edit");
    let said = lines("hide-gitignore", &[sample.root().as_str()]);
    assert_eq!(
        said[0],
        r#"added: block true, hidden false, git status " M .gitignore""#
    );
    assert_eq!(read(&file), "my edit");
}

#[test]
fn diff_reports() {
    let expected = [
        "regressed clang-vk :: Basic/add.test",
        "fixed clang-vk :: Basic/multiply.test",
        "3 tests are in both reports",
    ];
    assert_eq!(lines("diff-reports", &[]), expected);

    let files = ["PASS", "FAIL"].map(|code| {
        let file = format!("{}/{code}.json", env!("CARGO_TARGET_TMPDIR"));
        let test = format!(r#"{{"name": "OffloadTest-vk :: a.test", "code": "{code}"}}"#);
        write(&file, format!(r#"{{"tests": [{test}]}}"#));
        file
    });
    assert_eq!(
        lines("diff-reports", &[&files[0], &files[1]])[0],
        "regressed vk :: a.test"
    );
}

#[test]
fn list_drivers() {
    let said = lines("list-drivers", &[]);
    assert!(
        said.iter().any(|line| line.starts_with("lavapipe ok /")),
        "{said:?}"
    );
}

#[test]
fn expand_template() {
    let said = lines("expand-template", &[]);
    assert!(
        said.contains(&"-DCMAKE_BUILD_TYPE=Debug".into()),
        "{said:?}"
    );
    assert!(
        !said
            .iter()
            .any(|word| word.contains("HD_") || word.contains("DXC_DIR"))
    );

    let sample = Sample::builder().named("my $work").build();
    let script = sample
        .checkout(Repo::Llvm)
        .join("clang/cmake/caches/HLSL.cmake");
    let said = lines("expand-template", &[sample.root().as_str()]);
    assert_eq!(said[said.len() - 2..], ["-C", script.as_str()]);
}

#[test]
fn run_build() {
    let said = lines("run-build", &[]);
    assert!(said[0].starts_with("plan: configure ") && said[1].starts_with("plan: build "));
    assert!(said[2].ends_with("build-example is built"), "{said:?}");

    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    lines("run-build", &[sample.root().as_str(), "dxv"]);
    assert!(dxc.join("build-example/bin/dxv").exists());
    assert_eq!(
        sample.git_status(&dxc) + &sample.git_status(sample.root()),
        ""
    );
}

#[test]
fn test_worktree() {
    let output = run("test-worktree", &[]);
    assert_eq!(output.status.code(), Some(1));
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("PASS Basic/add.test\n"), "{said}");
    let regressed = Vec::from_iter(said.lines().filter(|it| it.starts_with("regressed")));
    assert_eq!(regressed, ["regressed: Basic/multiply.test"]);
}

#[test]
fn progress_and_cancel() {
    let said = lines("progress-and-cancel", &[]);
    assert!(said.iter().any(|line| line.contains("] 1 of ")), "{said:?}");
    assert!(said.last().unwrap().starts_with("cancelled"), "{said:?}");

    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let said = lines("progress-and-cancel", &[dxc.as_str(), "1000"]);
    assert_eq!(said.last(), Some(&format!("built {dxc}/build")));
}

#[test]
fn list_stale() {
    let said = lines("list-stale", &[]);
    assert_eq!(said.len(), 1, "{said:?}");
    assert!(said[0].starts_with("DirectXShaderCompiler is stale: "));
    assert!(said[0].contains("NEW_OPTION"), "{said:?}");
}
