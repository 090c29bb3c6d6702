//! The flake, evaluated offline by the real Nix against a stub of nixpkgs.

mod nix;

use camino::Utf8Path;
use hd_testkit::{Repo, Sample, hd, read, write, write_program};
use hlsl_build::TemplateName;
use serde_json::Value;

use crate::nix::Nix;

const SHELL: &str = "devShells.x86_64-linux.default";
const HD: &str = env!("CARGO_BIN_EXE_hd");

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The arguments of each CMake run that `hd` plans in a shell with `variables`.
fn cmake_runs(sample: &Sample, variables: &Value) -> Vec<Vec<String>> {
    let commands = [
        (Repo::Llvm, "configure"),
        (Repo::Llvm, "dist --separate"),
        (Repo::Dxc, "configure"),
        (Repo::Offload, "configure"),
    ];
    let last_run = |(repo, command): (_, &str)| {
        let mut run = hd!(sample, sample.checkout(repo))
            .args(command.split(' '))
            .arg("--dry-run");
        for name in TemplateName::ALL.map(TemplateName::variable) {
            if let Some(list) = variables[&name].as_str() {
                run = run.env(&name, list);
            }
        }
        let steps = run.json()["steps"].as_array().unwrap().clone();
        let argvs = steps.into_iter().map(|step| step["argv"].clone());
        let mut argvs = argvs.flat_map(serde_json::from_value::<Vec<String>>);
        argvs
            .rfind(|argv| argv.contains(&"-GNinja".into()))
            .unwrap()
    };
    commands.map(last_run).into()
}

#[test]
fn the_exported_lists_expand_as_the_built_in_ones() {
    let nix = Nix::new();
    let shell = nix.eval(&nix.flake, SHELL).ok().json();
    for name in TemplateName::ALL {
        assert!(text(&shell[name.variable()]).contains("$HD_BUILD_TYPE"));
    }
    // The built-in lists ask for these where they find them, as in this shell.
    assert!(text(&shell["stdenv"]).ends_with("clang with /stub/bintools"));
    assert!(shell["packages"].to_string().contains("/stub/clang-tools"));
    for program in ["ld.lld", "clang-tidy"] {
        write_program(nix.sample.bin().join(program), "exit 0");
    }
    let built_in = cmake_runs(&nix.sample, &Value::Null);
    assert_eq!(cmake_runs(&nix.sample, &shell), built_in);
}

#[test]
fn every_output_evaluates_and_the_lock_is_current() {
    let nix = Nix::new();
    for output in ["packages", "devShells", "lib.defaultFlags"] {
        nix.eval(&nix.flake, output).ok();
    }
    let flake = format!("path:{}", nix.flake);
    let metadata = nix.run(["flake", "metadata", "--no-update-lock-file", &flake]);
    metadata.ok().says("github:NixOS/nixpkgs/");
}

#[test]
fn a_workspace_from_the_template_tunes_the_lists() {
    let nix = Nix::new();
    let workspace = nix.workspace_from_template();
    assert_eq!(
        read(workspace.join(".envrc")),
        read(nix.flake.join(".envrc"))
    );
    let template = read(workspace.join("flake.nix"));
    let tuned = |settings: &str| {
        let flake = template.replace("# llvm.extra", &format!("{settings} llvm.extra"));
        write(workspace.join("flake.nix"), flake);
        nix.eval(&workspace, SHELL)
    };

    let shell = tuned(r#"dxc.flags = [ "-GNinja" "-DLIST=a;b" ];"#)
        .ok()
        .json();
    let runs = cmake_runs(&nix.sample, &shell);
    let at = |run: usize, start: &str| runs[run].iter().position(|a| a.starts_with(start));
    assert!(at(0, "-DLLVM_USE_SPLIT_DWARF=ON").unwrap() < at(0, "-C").unwrap());
    assert_eq!(at(1, "-DLLVM_USE_SPLIT_DWARF"), None);
    assert!(at(2, "-DLIST=a;b").is_some() && at(2, "-C").is_none());

    tuned(r#"dxc.extra = [ "-DA=b c" ];"#)
        .exits(1)
        .says("`-DA=b c` has a space");
    tuned("clang.extra = [ ];")
        .exits(1)
        .says("`clang` is not one of the templates");
    tuned("dxc.exrta = [ ];").exits(1).says("exrta");
}

#[test]
fn direnv_exports_the_driver_that_dot_env_selects() {
    let nix = Nix::new();
    let (sample, root) = (&nix.sample, nix.sample.root());
    let shell = nix.eval(&nix.flake, SHELL).ok().json();
    assert_eq!(
        shell["HLSL_DXC_PREBUILT_DIR"],
        "/stub/directx-shader-compiler/bin"
    );
    assert_eq!(shell["HLSL_VK_ICD_DIR"], "/stub/mesa/share/vulkan/icd.d");

    // Debian's Mesa and our hd stand in for those that Nix would build.
    let mesa = "/usr/share/vulkan/icd.d";
    let hook = text(&shell["shellHook"]).replace("/stub/hd/bin/hd", "\"$HD\"");
    let use_flake = format!("use_flake() {{\nexport HLSL_VK_ICD_DIR={mesa}\n{hook}}}");
    write(sample.home().join(".config/direnv/direnvrc"), use_flake);
    write(root.join(".envrc"), read(nix.flake.join(".envrc")));
    sample.run("direnv", root).arg("allow").ok();

    let exported = || {
        let direnv = sample.run("direnv", root).env("HD", HD);
        direnv.args(["export", "json"]).ok().json()
    };
    assert!(text(&exported()["VK_DRIVER_FILES"]).starts_with(&format!("{mesa}/lvp_icd")));
    write(root.join(".env"), "HLSL_VK_DRIVER=radeon\n");
    assert!(text(&exported()["VK_DRIVER_FILES"]).starts_with(&format!("{mesa}/radeon_icd")));
    write(root.join(".env"), "HLSL_VK_DRIVER=system\n");
    assert_eq!(exported()["VK_DRIVER_FILES"], Value::Null);
}

#[test]
fn the_package_installs_completions_and_manual_pages() {
    let nix = Nix::new();
    let package = "packages.x86_64-linux.default.attributes";
    let package = nix.eval(&nix.flake, package).ok().json();
    assert_eq!(package["version"], env!("CARGO_PKG_VERSION"));

    let out = nix.sample.dir().join("out");
    write(out.join("bin/.keep"), "");
    hlsl_fs::symlink(Utf8Path::new(HD), &out.join("bin/hd")).unwrap();
    let installer = "for word; do case $word in hd.*) cat $word;; esac; done";
    write_program(nix.sample.bin().join("installShellCompletion"), installer);
    let script = text(&package["postInstall"]);
    let bash = nix.sample.run("bash", &out).env("out", &out);
    let installed = bash.args(["-ec", script]).ok();
    installed
        .says("complete -o")
        .says("complete --")
        .says("#compdef hd");
    assert!(read(out.join("share/man/man1/hd.1")).contains(".TH hd 1"));
}
