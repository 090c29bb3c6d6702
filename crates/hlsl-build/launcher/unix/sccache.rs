//! A compile under sccache.

use std::fs::File;
use std::io;
use std::net::{TcpStream, ToSocketAddrs};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::compiler::Family;
use super::edits::Guard;
use crate::compile::{Attempt, Compile};
use crate::settings::{COMPILER_LOG, TEAM_CACHE_DOWN, key};
use crate::tree::Tree;
use crate::tree::with_suffix;

pub(crate) fn run(
    tree: &Tree,
    mut compile: Compile,
    guard: Option<&Guard>,
    family: Family,
) -> io::Result<Attempt> {
    // Its direct mode can serve one tree's code for another's header.
    compile.set("SCCACHE_DIRECT", "false");
    // sccache tells no client whether it hit, so the compiler logs its own runs.
    // GCC's option also keeps each tree's keys apart.
    let compiler_log = tree.file(COMPILER_LOG);
    if family == Family::Gcc {
        compile.push(format!("-time={}", compiler_log.display()));
    } else if tree.log().is_some() {
        compile.set("CC_PRINT_OPTIONS", "1");
        compile.set("CC_PRINT_OPTIONS_FILE", compiler_log);
    }
    if let Some(guard) = guard {
        let compiler = compile.compiler().to_owned();
        guard.pass_to(&mut compile);
        compile.set("HD_LAUNCHER", &tree.launcher);
        compile.set("HD_COMPILER", &compiler);
        compile.words[0] = stand_in(tree, &compiler)?.into();
    }
    let (program, has_team) = (tree.value(key::PROGRAM), tree.has(key::TEAM_SERVER));
    if !has_team || team_cache_answers(tree) {
        let attempt = compile.behind(program).attempt()?;
        if attempt.status.code() != Some(2) || !attempt.text().contains("sccache: error") {
            if family != Family::Unknown {
                tree.record("sccache_request");
            }
            // A server that was started without the team cache stays without it.
            let statistics = compile.beside(&[program, "--show-stats"]);
            if has_team && statistics.attempt()?.text().contains("Local disk") {
                tree.record("remote_storage_error");
            }
            return Ok(attempt);
        }
    }
    tree.record(["error", "remote_storage_error"][usize::from(has_team)]);
    compile.attempt()
}

/// sccache waits a minute on every compile for storage that is down, so ask first.
fn team_cache_answers(tree: &Tree) -> bool {
    let down = tree.file(TEAM_CACHE_DOWN);
    let since = down.metadata().and_then(|it| it.modified());
    if since.is_ok_and(|time| time.elapsed().is_ok_and(|it| it.as_secs() < 60)) {
        return false;
    }
    let addresses = tree.value(key::TEAM_SERVER).to_socket_addrs().into_iter();
    let connects = |address| TcpStream::connect_timeout(&address, Duration::from_secs(3)).is_ok();
    let answers = addresses.flatten().any(connects);
    if !answers {
        let _ = std::fs::write(down, "\n");
    }
    answers
}

/// What sccache, which has no prefix command, is to take for `compiler`. That
/// file's bytes go into the key. So it has a checksum of the compiler, and cannot
/// be the launcher itself, whose bytes change with each release.
fn stand_in(tree: &Tree, compiler: &Path) -> io::Result<PathBuf> {
    let file = compiler.metadata()?;
    let dir = format!("compilers/{}-{}-{}", file.ino(), file.len(), file.mtime());
    let dir = tree.file(&dir);
    let stand_in = dir.join(compiler.file_name().unwrap_or_default());
    if !stand_in.exists() {
        let checksum = Command::new("cksum")
            .stdin(File::open(compiler)?)
            .output()?;
        let checksum = String::from_utf8_lossy(&checksum.stdout);
        let text =
            format!("#!/bin/sh\n# {checksum}exec \"$HD_LAUNCHER\" \"$HD_COMPILER\" \"$@\"\n");
        let draft = with_suffix(&stand_in, &format!(".{}", std::process::id()));
        std::fs::create_dir_all(dir)?;
        std::fs::write(&draft, text)?;
        std::fs::set_permissions(&draft, PermissionsExt::from_mode(0o755))?;
        std::fs::rename(draft, &stand_in)?;
    }
    Ok(stand_in)
}
