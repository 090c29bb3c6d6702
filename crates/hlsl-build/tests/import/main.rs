//! Reading pasted cmake commands.

mod damage;
mod documents;
mod profiles;
mod styles;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::TemplateName;
use hlsl_build::import::{Checkouts, Imported, NoteKind, commands};

fn temporary() -> (tempfile::TempDir, Utf8PathBuf) {
    let dir = tempfile::tempdir().unwrap();
    let path = Utf8Path::from_path(dir.path()).unwrap().into();
    (dir, path)
}

fn import(text: &str) -> Imported {
    let (_dir, top) = temporary();
    for file in [
        "l/lld/CMakeLists.txt",
        "l/clang/cmake/caches/HLSL.cmake",
        "d/cmake/caches/PredefinedParams.cmake",
        "o/cmake/caches/sccache.cmake",
    ] {
        hlsl_fs::replace(&top.join(file), "").unwrap();
    }
    let mut checkouts = Checkouts::default();
    checkouts.llvm = Some(top.join("l"));
    checkouts.dxc = Some(top.join("d"));
    checkouts.offload = Some(top.join("o"));
    let [command] = &commands(text).unwrap()[..] else {
        panic!("not one command: {:?}", commands(text));
    };
    let template = command.template().unwrap_or(TemplateName::Llvm);
    command.import(template, &checkouts).unwrap()
}

fn noted(imported: &Imported, kind: NoteKind) -> Vec<&str> {
    let notes = imported.notes().iter().filter(|note| note.kind == kind);
    notes.map(|note| &*note.argument).collect()
}

/// The commands of `text`, each with `|` between its arguments.
fn read(text: &str) -> Vec<String> {
    let found = commands(text).unwrap_or_else(|error| panic!("{error}: {text}"));
    found
        .iter()
        .map(|command| command.arguments().join("|"))
        .collect()
}
