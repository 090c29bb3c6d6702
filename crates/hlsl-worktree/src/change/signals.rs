//! The platform's way to spare a child from signals.

use std::process::Command;

/// Keeps Ctrl-C, and any other signal to our process group, from the child.
#[cfg(unix)]
pub(crate) fn shield(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(windows)]
pub(crate) fn shield(command: &mut Command) {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
}
