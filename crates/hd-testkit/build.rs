//! Embeds every file under `projects/`.

use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=projects");
    let mut table = String::from("&[\n");
    for entry in walkdir::WalkDir::new("projects").sort_by_file_name() {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix("projects").unwrap();
            let name = name.to_str().unwrap().replace('\\', "/");
            table += &format!(
                "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/projects/\", {name:?}))),\n"
            );
        }
    }
    let out = std::env::var_os("OUT_DIR").unwrap();
    std::fs::write(Path::new(&out).join("projects.rs"), table + "]").unwrap();
}
