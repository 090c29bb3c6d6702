//! Completion in the real bash, zsh and fish, and the manual pages.

use camino::Utf8Path;
use hd_testkit::{Repo, Sample, Snapshot, hd, read, write};

/// Calls the registered function as bash does on Tab.
const BASH: &str = r#"
source "$SCRIPT"
read -ra COMP_WORDS <<<"$LINE"
[[ $LINE == *' ' ]] && COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
[[ $(complete -p hd) =~ -F\ ([^ ]+) ]]
"${BASH_REMATCH[1]}" hd "${COMP_WORDS[COMP_CWORD]}"
printf '%s\n' "${COMPREPLY[@]}"
"#;

const FISH: &str = r#"source $SCRIPT; complete --do-complete $LINE"#;

/// Types the line, Tab and Enter at an interactive zsh, whose `hd` prints its
/// last argument. `$LOAD` loads the script.
const ZSH: &str = r#"
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell 'autoload -U compinit; eval $LOAD; hd() { print -r "got <$@[-1]> end" }; print READY$?'
zpty -r shell output '*READY0*'
zpty -w shell "$LINE"$'\t'
zpty -r shell output '*got <*> end*'
zpty -d shell
output=${output##*got <}
print -r -- ${output%%> end*}
"#;

/// Writes a shell's script, from a copy of `hd` in an awkward place. The `hd`
/// on `PATH` is another program.
fn script(sample: &Sample, shell: &str) -> String {
    let program = sample.dir().join("it's a $VAR dir/hd");
    if !program.exists() {
        fs_err::create_dir(program.parent().unwrap()).unwrap();
        // Not fs::copy: another thread's child could hold the file open for writing.
        let copy = sample.run("cp", sample.dir()).arg(env!("CARGO_BIN_EXE_hd"));
        copy.arg(&program).ok();
    }
    let printed = sample
        .run(&program, sample.dir())
        .args(["completions", shell])
        .ok();
    let file = sample.dir().join(shell).join("_hd");
    write(&file, printed.stdout);
    file.into()
}

/// What the shell offers at the end of `line`, less the options.
fn offers(sample: &Sample, shell: &str, dir: &Utf8Path, line: &str) -> Vec<String> {
    let run = sample.run(shell, dir).env("SCRIPT", script(sample, shell));
    let driver = if shell == "fish" { FISH } else { BASH };
    let output = run.env("LINE", line).args(["-c", driver]).ok().stdout;
    let words = output.lines().filter_map(|line| line.split('\t').next());
    let values = words.filter(|word| !word.is_empty() && !word.starts_with('-'));
    values.map(String::from).collect()
}

#[test]
fn bash_and_fish_complete_specs_suites_tests_and_drivers() {
    let sample = Sample::new();
    sample.add_worktree(Repo::Llvm, "me/texture");
    let other = sample.add_worktree(Repo::Offload, "mesh");
    write(other.join("test/Basic/mesh.test"), "");
    let (root, offload) = (sample.root(), &*sample.checkout(Repo::Offload));
    let (llvm, feature) = (
        &*sample.checkout(Repo::Llvm),
        &*offload.join("test/Feature"),
    );
    let before = Snapshot::of(root);
    let cases: &[(&Utf8Path, &str, &[&str])] = &[
        (root, "hd confi", &["configure"]),
        (root, "hd build --llvm me", &["me-texture", "me/texture"]),
        (root, "hd build --llvm sy", &["system"]),
        (root, "hd build --offload me", &["mesh"]),
        (
            root,
            "hd info --in offload-t",
            &["offload-test-suite", "offload-test-suite.mesh"],
        ),
        (root, "hd rm mes", &["mesh"]),
        (root, "hd fetch-history d", &["dxc"]),
        (root, "hd test --vk-driver lav", &["lavapipe"]),
        (root, "hd vk-use sys", &["system"]),
        (offload, "hd test clang-m", &["clang-mtl"]),
        (offload, "hd test Fea", &["Feature/"]),
        (
            offload,
            "hd test vk ",
            &["Basic/", "Feature/", "Graphics/", "Unit/"],
        ),
        (offload, "hd test vk test/Basic/a", &["test/Basic/add.test"]),
        (feature, "hd test vk w", &["wave.test"]),
        (llvm, "hd test vk Basic/m", &["Basic/multiply.test"]),
        (root, "hd test --in mesh vk Basic/me", &["Basic/mesh.test"]),
        (
            llvm,
            "hd lit clang/test/CodeGenHLSL/a",
            &["clang/test/CodeGenHLSL/add.hlsl"],
        ),
        (root, "hd lit --in me-texture cla", &["clang/"]),
        (&sample.home(), "hd build --llvm me", &[]),
    ];
    for shell in ["bash", "fish"] {
        for (dir, line, expected) in cases {
            assert_eq!(
                offers(&sample, shell, dir, line),
                *expected,
                "{shell}: {line}"
            );
        }
    }
    before.assert_unchanged();
}

#[test]
fn a_configured_tree_offers_its_own_suites() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    hd!(sample, llvm, "configure").ok();
    assert_eq!(
        offers(&sample, "bash", &llvm, "hd test "),
        ["clang-vk", "unit", "vk"]
    );
}

#[test]
fn zsh_completes_on_the_first_tab_and_no_branch_becomes_a_command() {
    let sample = Sample::new();
    sample.add_worktree(Repo::Llvm, "odd;$(x)");
    let offload = sample.checkout(Repo::Offload);
    assert_eq!(
        offers(&sample, "bash", &offload, "hd build --llvm od"),
        [""; 0]
    );

    for load in [
        "compinit -u -D; source $SCRIPT",
        "fpath=($SCRIPT:h $fpath); compinit -u -D",
    ] {
        for (line, expected) in [
            ("hd build --llvm od", "odd;$(x)"),
            ("hd test clang-m", "clang-mtl"),
            ("hd test vk Basic/a", "Basic/add.test"),
            ("hd test --vk-driver lav", "lavapipe"),
        ] {
            let zsh = sample
                .run("zsh", &offload)
                .env("SCRIPT", script(&sample, "zsh"));
            let zsh = zsh.env("LOAD", load).env("LINE", line);
            let got = zsh.args(["-f", "-c", ZSH]).ok().stdout;
            assert_eq!(got.trim(), expected, "{load}");
        }
    }
}

#[test]
fn powershells_script_names_this_program() {
    let sample = Sample::builder().upstreams_only().build();
    let call = format!("& '{}/it''s a `$VAR dir/hd' -- ", sample.dir());
    assert!(read(script(&sample, "powershell")).contains(&call));
    hd!(sample, sample.dir(), "completions", "csh")
        .exits(2)
        .says("powershell");
}

#[test]
fn man_shows_a_page_for_each_command() {
    let sample = Sample::builder().upstreams_only().build();
    let dir = sample.dir();
    hd!(sample, dir, "manual-pages", "man/man1", "--dry-run").ok();
    assert!(!dir.join("man").exists());
    hd!(sample, dir, "manual-pages", "man/man1").ok();
    let man = |page| sample.run("man", dir).args(["-M", "man", page]);
    man("hd")
        .ok()
        .says("hd-configure(1)")
        .never_says("manual-pages");
    man("hd-test").ok().says("--lit-args").says("--json");
}
