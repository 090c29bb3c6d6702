//! What Vulkan's validation layer objected to.

use crate::TestResult;

/// How `offloader` and the layer itself head a message, before the id of its rule.
pub(crate) const ERROR: &str = "Validation Error: [ ";
const WARNING: &str = "Validation Warning: [ ";

/// How old and new layers say that their own copy of the validator rejects a module.
const INVALID_MODULE: [&str; 2] = ["SPIR-V module not valid", "spirv-val produced an error"];

impl TestResult {
    /// Whether its output has an objection of Vulkan's validation layer.
    pub fn has_layer_objection(&self) -> bool {
        [ERROR, WARNING].iter().any(|it| self.output().contains(it))
    }

    /// Whether that layer called one of its modules invalid.
    pub fn layer_rejects_module(&self) -> bool {
        self.has_layer_objection() && INVALID_MODULE.iter().any(|it| self.output().contains(it))
    }
}

/// The first message, with its rule. Warnings make `offloader`'s calls fail too.
pub(super) fn complaint(printed: &[&str]) -> Option<String> {
    [ERROR, WARNING].iter().find_map(|heading| {
        let start = printed.iter().position(|line| line.contains(heading))?;
        let (_, rest) = printed[start].split_once(heading)?;
        let (rule, rest) = rest.split_once(" ]")?;
        let lines = std::iter::once(rest).chain(printed[start + 1..].iter().copied());
        // Older layers repeat the heading, and list objects before the text.
        let texts = lines.map(|line| match line.split_once("MessageID = ") {
            Some((_, rest)) => rest.split_once(" | ").map_or("", |(_, text)| text),
            None => line,
        });
        let mut texts = texts.map(str::trim).filter(|it| !it.is_empty());
        let first = texts.next().unwrap_or_default();
        let text = match first.ends_with(':') {
            true => format!("{first} {}", texts.next().unwrap_or_default()),
            false => first.into(),
        };
        let text = text.split("The Vulkan spec states").next()?.trim();
        Some(format!("{text} [{rule}]"))
    })
}
