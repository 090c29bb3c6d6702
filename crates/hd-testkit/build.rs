//! Embeds every file under `projects/`, with the real LLVM's place filled in.

use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=projects");
    let llvm = llvm_prefix();
    println!("cargo::rustc-env=HD_LLVM_PREFIX={llvm}");
    let mut table = String::from("&[\n");
    for entry in walkdir::WalkDir::new("projects").sort_by_file_name() {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix("projects").unwrap();
            let name = name.to_str().unwrap().replace('\\', "/");
            let text = std::fs::read_to_string(entry.path()).unwrap();
            let text = text.replace("@LLVM_PREFIX@", &llvm);
            table += &format!("({name:?}, {text:?}),\n");
        }
    }
    let out = std::env::var_os("OUT_DIR").unwrap();
    std::fs::write(Path::new(&out).join("projects.rs"), table + "]").unwrap();
}

fn llvm_prefix() -> String {
    let crate_dir = std::env::var("CARGO_MANIFEST_DIR").unwrap();
    let top = Path::new(&crate_dir).ancestors().nth(2).unwrap();
    let own = top.join("target/tools/llvm-22").canonicalize();
    let prefix = own.unwrap_or("/usr/lib/llvm-22".into());
    // A path that is missing counts as changed, so this runs again once one is installed.
    if cfg!(target_os = "linux") {
        println!("cargo::rerun-if-changed={}/utils/lit", prefix.display());
    }
    prefix.to_str().unwrap().into()
}
