//! The archive's `run.sh`.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::lit::{Invocation, Script};
use hlsl_triage::{Stage, TestResult};

use super::places::Places;
use crate::quote::{posix_words, shell_text};
use crate::testing::validation::{LAYER, VALIDATOR_OPTIONS};

const TEMPLATE: &str = include_str!("run.sh");

pub(super) struct RunScript {
    /// Each line, and whether it only compiles.
    lines: Vec<(String, bool)>,
    programs: BTreeMap<String, Utf8PathBuf>,
    driver: String,
    has_layer: bool,
    fails_to_compile: bool,
    /// The index of the first line whose failure is the reported one.
    reported: usize,
}

impl RunScript {
    /// The test's lines, as far as the one that failed. `manifest` is the file name
    /// of the Vulkan driver's.
    pub(super) fn of(
        script: &Script,
        places: &Places,
        result: &TestResult,
        manifest: Option<&str>,
    ) -> Self {
        let (steps, reached) = (script.invocations(), result.commands());
        let last = script
            .lines
            .iter()
            .rposition(|it| Some(&it.text.as_str()) == reached.last());
        let (mut lines, mut programs) = (Vec::new(), BTreeMap::new());
        let (mut invalid, mut reported) = (result.invalid_module(), None);
        for (index, line) in script
            .lines
            .iter()
            .enumerate()
            .take(last.map_or(usize::MAX, |it| it + 1))
        {
            let own = Vec::from_iter(steps.iter().filter(|it| it.line == index));
            let all =
                |fits: fn(&Invocation) -> bool| !own.is_empty() && own.iter().all(|it| fits(it));
            // The archive has the parts, which people then edit.
            if all(|it| it.name() == "split-file") {
                continue;
            }
            let text = match line.commands.as_slice() {
                [] => places.hide(&line.text),
                commands => shell_text(commands, |word| posix_words([places.hide(word)])),
            };
            lines.push((
                text,
                all(|it| Stage::of_program(it.name()) == Stage::Compile),
            ));
            let tools = own.iter().filter(|it| is_tool(it));
            programs.extend(tools.map(|it| (it.name().into(), Utf8PathBuf::from(&it.argv[0]))));
            let words = || own.iter().flat_map(|it| &it.argv);
            let written =
                |name: &str| words().find(|it| Utf8Path::new(it).file_name() == Some(name));
            if let Some(module) = invalid.and_then(|it| written(&it.module)) {
                let words = ["spirv-val"].into_iter().chain(VALIDATOR_OPTIONS);
                lines.push((
                    posix_words(words.chain([places.hide(module).as_str()])),
                    false,
                ));
                (invalid, reported) = (None, Some(lines.len() - 1));
            }
        }
        let last = lines.len().saturating_sub(1);
        Self {
            reported: reported.unwrap_or(if result.fails_only_validation() {
                0
            } else {
                last
            }),
            fails_to_compile: !result.fails_only_validation()
                && reported.is_none()
                && lines.last().is_some_and(|it| it.1),
            lines,
            programs,
            driver: manifest.unwrap_or_default().into(),
            has_layer: (script.variables.get("VK_INSTANCE_LAYERS"))
                .is_some_and(|it| it.contains(LAYER)),
        }
    }

    /// The programs that it runs, by the names that it calls them.
    pub(super) fn programs(&self) -> &BTreeMap<String, Utf8PathBuf> {
        &self.programs
    }

    pub(super) fn commands(&self) -> String {
        Vec::from_iter(self.lines.iter().map(|it| it.0.as_str())).join("\n")
    }

    pub(super) fn text(&self) -> String {
        let mut text = TEMPLATE.to_owned();
        if self.fails_to_compile {
            text += "needs_compiler\n";
        }
        if !self.driver.is_empty() {
            text += &format!("use_driver {}\n", posix_words([&self.driver]));
        }
        if self.has_layer {
            text += &format!("export VK_INSTANCE_LAYERS={LAYER}\n");
        }
        for (index, (line, only_compiles)) in self.lines.iter().enumerate() {
            if index == self.reported {
                text += "has_reached_failure=1\n";
            }
            let runner = if *only_compiles { "compile" } else { "run" };
            text += &format!("{runner} {}\n", posix_words([line]));
        }
        text + "echo 'Every command passed: the failure is not reproduced.' >&2\n"
    }
}

/// Any machine has `rm` and its kin.
fn is_tool(step: &Invocation) -> bool {
    let program = Utf8Path::new(&step.argv[0]);
    let is_of_system = program.starts_with("/usr/bin") || program.starts_with("/bin");
    Stage::of_program(step.name()) != Stage::Unknown || program.is_absolute() && !is_of_system
}
