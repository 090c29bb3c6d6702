//! Changes the options that would fetch from the network, or that collide with
//! the user's choice of linker.

use std::env::consts::EXE_SUFFIX;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use crate::cmake_cache::{CmakeCache, is_on};
use crate::{Arguments, Configuration, Placeholder, Placeholders, Result, Tree};

/// Each option that makes LLVM clone and build a project, unless a variable names
/// each of its programs; and what is lost without them.
const FETCHING: [(&str, &[&str], &str); 2] = [
    (
        "LLVM_INCLUDE_SPIRV_TOOLS_TESTS",
        &["spirv-val", "spirv-dis", "spirv-as", "spirv-link"],
        "LLVM's SPIR-V tests validate nothing; install SPIRV-Tools",
    ),
    (
        "LLVM_INCLUDE_DXIL_TESTS",
        &["dxil-dis"],
        "the tests that run it are unsupported; `hd build llvm-dis` in a DXC worktree makes it",
    ),
];

const CHOSEN_LINKER: &str = "LLVM_USE_LINKER";

impl Configuration {
    /// Has the tests' helper programs taken from `PATH` or from the DXC in `values`,
    /// and turns off the tests whose programs are missing. Gives a note for each
    /// of those. An option that the tree remembers is left as the user gave it.
    pub fn use_local_programs(&mut self, values: &Placeholders, env: &Environment) -> Vec<String> {
        let mut notes = Vec::new();
        for (option, programs, loss) in FETCHING {
            if !self.is_on(option) {
                continue;
            }
            let variable = |program: &str| program.to_uppercase().replace('-', "_");
            let unnamed = programs.iter().filter(|it| !self.is_on(&variable(it)));
            let found = Vec::from_iter(unnamed.map(|&it| (it, find(it, values, env))));
            match found.iter().find(|it| it.1.is_none()) {
                Some(_) if self.is_remembered(option) => {}
                Some((missing, _)) => {
                    self.arguments.define(option, "OFF");
                    notes.push(format!("there is no {missing}, so {loss}"));
                }
                None => (found.iter()).for_each(|(program, path)| {
                    let path = path.as_deref().map_or("", Utf8Path::as_str);
                    self.arguments
                        .define(&variable(program), &path.replace('\\', "/"));
                }),
            }
        }
        notes
    }

    /// Drops the request for LLD if a linker is named in the arguments, in a `-C`
    /// script, or by hand in the tree's cache. LLVM refuses to have both.
    pub fn yield_to_chosen_linker(&mut self, tree: &Tree) -> Result<()> {
        if !self.is_on("LLVM_ENABLE_LLD") && !self.is_on("CMAKE_LINKER_TYPE") {
            return Ok(());
        }
        let names_one = |script: &str| {
            let text = hlsl_fs::read_text(&tree.dir().join(script));
            text.is_ok_and(|it| it.is_some_and(|it| it.contains(&format!("({CHOSEN_LINKER} "))))
        };
        let was_given = Arguments::from_iter(tree.configured_arguments()?);
        let cache = CmakeCache::read(tree.dir())?.unwrap_or_default();
        let by_hand =
            (cache.get(CHOSEN_LINKER)).filter(|_| was_given.value(CHOSEN_LINKER).is_none());
        if self.is_on(CHOSEN_LINKER)
            || by_hand.is_some_and(is_on)
            || self.arguments.scripts().any(names_one)
        {
            // A cache may have the first from before, so it is turned off and not left out.
            if self.is_on("LLVM_ENABLE_LLD") && !self.is_remembered("LLVM_ENABLE_LLD") {
                self.arguments.define("LLVM_ENABLE_LLD", "OFF");
            }
            if self.arguments.value("CMAKE_LINKER_TYPE") == Some("LLD")
                && !self.is_remembered("CMAKE_LINKER_TYPE")
            {
                self.arguments.undefine("CMAKE_LINKER_TYPE");
            }
        }
        Ok(())
    }
}

fn find(program: &str, values: &Placeholders, env: &Environment) -> Option<Utf8PathBuf> {
    // In a directory that is no DXC's own build, `llvm-dis` would be LLVM's.
    let name = match (program, values.get(Placeholder::DxcSrc)) {
        ("dxil-dis", Some(_)) => "llvm-dis",
        _ => program,
    };
    let dxc = values.get(Placeholder::DxcBinDir).map(Utf8Path::new);
    let in_dxc = dxc.map(|dir| dir.join(format!("{name}{EXE_SUFFIX}")));
    let found = in_dxc
        .filter(|it| it.is_file())
        .or_else(|| env.which(program))?;
    // With a build tree on `PATH`, LLVM would link the program to itself.
    let own = values.get(Placeholder::BuildDir);
    Some(match own.is_some_and(|dir| found.starts_with(dir)) {
        true => hlsl_fs::resolve_path(&found),
        false => found,
    })
}
