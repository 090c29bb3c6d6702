use hlsl_build::installed::{Error, Limit, Rejection};

use crate::machine::*;

#[test]
fn debians_is_found_by_its_versioned_name() {
    let mut machine = Machine::new();
    let config = format!("{DEBIAN}/bin/llvm-config");
    link(config.as_ref(), &machine.root.join("bin/llvm-config-22"));
    machine.set_path(&["bin"]);
    let found = machine.find(Some("22")).unwrap();
    assert_eq!(found.root(), DEBIAN);
    let version = succeed(machine.env.command("llvm-config-22").arg("--version"));
    assert_eq!(found.tag(), format!("llvmorg-{}", version.trim()));
    assert_eq!(found.limits(), [Limit::NoDirectX, Limit::NoAssertions]);
}

#[test]
fn the_newest_match_wins_and_then_the_first_on_path() {
    let mut machine = Machine::new();
    machine.install_as("old", "21.1.9");
    machine.install_as("first", "22.1.10");
    machine.install_as("second", "22.1.10");
    machine.install_as("patch", "22.1.2");
    machine.install_as("snapshot", "23.0.0");
    let dirs = [
        "old/bin",
        "patch/bin",
        "snapshot/bin",
        "first/bin",
        "second/bin",
    ];
    machine.set_path(&dirs);
    for (request, expected) in [
        (None, "first"),
        (Some("22"), "first"),
        (Some("21"), "old"),
        (Some("22.1.2"), "patch"),
    ] {
        let found = machine.find(request).unwrap();
        assert_eq!(found.root(), machine.root.join(expected), "{request:?}");
    }
    for request in ["2", "22.1.1", "23"] {
        let error = machine.find(Some(request)).unwrap_err();
        assert!(matches!(error, Error::NotFound { .. }), "{error}");
    }
}

#[test]
fn finding_none_says_what_is_wrong_with_each() {
    let mut machine = Machine::new();
    let bare = machine.install("bare");
    for file in ["bin/clang", "bin/FileCheck", "lib/libLLVMSupport.a"] {
        fs_err::remove_file(bare.join(file)).unwrap();
    }
    let x86 = machine.install_as("x86", "22.1.0");
    set(&x86, "LLVM_TARGETS_TO_BUILD", "X86");
    let snapshot = machine.install_as("snapshot", "22.0.0git");
    let old = machine.install_as("old", "21.1.0");
    machine.set_path(&["bare/bin", "x86/bin", "snapshot/bin", "old/bin"]);
    let expected = format!(
        "no usable LLVM 22 is installed\n  \
         {bare}: it has no clang, no FileCheck, no static libraries\n  \
         {x86}: version 22.1.0 has neither the SPIR-V nor the DirectX back end\n  \
         {snapshot}: version 22.0.0git is not a release, so no tag has its headers\n  \
         {old}: it is version 21.1.0"
    );
    assert_eq!(machine.find(Some("22")).unwrap_err().to_string(), expected);
}

#[test]
fn a_request_is_a_version_or_an_absolute_path() {
    let machine = Machine::new();
    for request in ["", "llvm", "./llvm", "22.", "-22", "~/llvm"] {
        let error = machine.find(Some(request)).unwrap_err();
        assert!(matches!(error, Error::BadRequest { .. }), "{error}");
    }
    let Err(Error::Unusable { why, .. }) = machine.find(Some(machine.root.as_str())) else {
        panic!("an empty directory is no installation");
    };
    let names = vec![CONFIG.to_owned()];
    assert_eq!(why, Rejection::Lacks { names });
}

#[test]
fn limits_and_tag_are_the_installations_own() {
    let machine = Machine::new();
    let root = machine.install_as("own", "23.1.0-rc2");
    set(&root, "LLVM_TARGETS_TO_BUILD", "X86;DirectX");
    set(&root, "LLVM_ENABLE_ASSERTIONS", "yes");
    let found = machine.find(Some(root.as_str())).unwrap();
    assert_eq!(found.limits(), [Limit::NoSpirv]);
    assert_eq!(found.tag(), "llvmorg-23.1.0-rc2");
}

#[test]
fn homebrews_is_found_off_path() {
    let mut machine = Machine::new();
    let keg = machine.install("brew/Cellar/llvm/22");
    link(&keg, &machine.root.join("brew/opt/llvm@22"));
    machine.set_path(&["brew/bin"]);
    assert_eq!(machine.find(None).unwrap().root(), keg);
}

#[test]
fn conda_forges_test_tools_are_in_libexec() {
    let machine = Machine::new();
    let root = machine.install("conda");
    for tool in TOOLS {
        relocate(
            &root.join("bin").join(tool),
            &root.join("libexec/llvm").join(tool),
        );
    }
    let toolchain = machine.toolchain(&root);
    machine.complete(&toolchain).unwrap();
    let tool = toolchain.prefix().join("bin/FileCheck");
    assert!(succeed(machine.env.command(tool).arg("--version")).contains("LLVM version 22"));
}

#[test]
fn nixs_is_gathered_from_its_store_paths() {
    let mut machine = Machine::new();
    let out = machine.install("llvm");
    let [dev, lib, clang, wrapper] =
        ["dev", "lib", "clang", "wrapper"].map(|d| machine.root.join(d));
    set(&out, "LLVM_INSTALL_PREFIX", &format!("\"{out}\""));
    set(&out, "LLVM_MAIN_INCLUDE_DIR", &format!("\"{dev}/include\""));
    set(&out, "LLVM_LIBRARY_DIR", &format!("\"{lib}/lib\""));
    for (path, package) in [
        ("lib/cmake", &dev),
        ("include", &dev),
        ("bin/llvm-config", &dev),
        ("lib", &lib),
        ("bin/clang", &clang),
    ] {
        relocate(&out.join(path), &package.join(path));
    }
    fs_err::create_dir_all(wrapper.join("bin")).unwrap();
    fs_err::copy("/bin/false", wrapper.join("bin/clang")).unwrap();
    write(&wrapper.join("nix-support/orig-cc"), format!("{clang}\n"));
    machine.set_path(&["wrapper/bin", "dev/bin"]);

    assert_eq!(machine.find(None).unwrap().root(), dev);
    let toolchain = machine.toolchain(&dev);
    machine.complete(&toolchain).unwrap();
    assert_compiles_shaders(toolchain.prefix());
}
