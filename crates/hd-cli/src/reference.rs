//! Keeps `docs/commands.md` what `--help` says.

use std::fmt::Write;

use clap::CommandFactory;

use crate::cli::Cli;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/commands.md");

const INTRODUCTION: &str = "\
# Commands

Generated from `--help`; `HD_BLESS=1 cargo test --bin hd` rewrites it.
";

#[test]
fn the_command_reference_is_current() {
    let mut hd = Cli::command().term_width(80);
    hd.build();
    let mut page = format!("{INTRODUCTION}\n```text\n{}```\n", hd.render_help());
    describe_commands(&mut hd, "hd", &mut page);
    if std::env::var_os("HD_BLESS").is_some() {
        fs_err::write(PAGE, &page).unwrap();
    }
    let written = fs_err::read_to_string(PAGE).unwrap();
    assert!(written == page, "{INTRODUCTION}");
}

fn describe_commands(parent: &mut clap::Command, name: &str, page: &mut String) {
    for command in parent.get_subcommands_mut() {
        if !command.is_hide_set() && !["help", "agents"].contains(&command.get_name()) {
            let (name, help) = (
                format!("{name} {}", command.get_name()),
                command.render_help(),
            );
            writeln!(page, "\n## {name}\n\n```text\n{help}```").unwrap();
            describe_commands(command, &name, page);
        }
    }
}
