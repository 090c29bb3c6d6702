//! What the offload suite needs of macOS.

use super::check::Check;
use super::host::Host;
use crate::shell_line;

const METAL: &str = "metal";
const HOMEBREW: &str = "vk-homebrew";

/// The suite's `CMakeLists.txt` names this one directory.
const CONVERTER_HEADER: &str = "/usr/local/include/metal_irconverter/metal_irconverter.h";
const CONVERTER: &str = "metal-shaderconverter";

pub(super) fn checks(host: &Host) -> Vec<Check> {
    [metal_converter(host)]
        .into_iter()
        .chain(homebrew(host))
        .collect()
}

/// The suite cannot be built without it, even to test Vulkan alone.
fn metal_converter(host: &Host) -> Check {
    let library = host.find_library("metalirconverter", "/usr/local/lib");
    let message = match (library, host.env.which(CONVERTER)) {
        (None, _) => {
            "libmetalirconverter is missing, so the offload suite cannot be configured".into()
        }
        _ if !host.at(CONVERTER_HEADER).is_file() => {
            format!("{CONVERTER_HEADER} is missing, so the offload suite cannot be built")
        }
        (Some(library), Some(program)) => {
            return Check::ok(METAL, format!("{library} and {program}"));
        }
        (_, None) => format!("{CONVERTER} is not on PATH, so the Metal suites cannot start"),
    };
    let is_off_path =
        host.env.which(CONVERTER).is_none() && host.at("/usr/local/bin").join(CONVERTER).is_file();
    Check::error(METAL, message).fix(match is_off_path {
        true => r#"export PATH="$PATH":/usr/local/bin"#,
        false => "open https://developer.apple.com/metal/shader-converter/",
    })
}

/// Homebrew has the loader and the drivers in separate packages. `None` when it has
/// neither, or the Vulkan SDK serves instead.
fn homebrew(host: &Host) -> Option<Check> {
    let prefixes =
        (host.env.get("HOMEBREW_PREFIX").into_iter()).chain(["/opt/homebrew", "/usr/local"]);
    let prefix = prefixes
        .into_iter()
        .find(|it| host.at(it).join("Cellar").is_dir())?;
    let has_manifests = |base: &str| {
        let entries = host.at(base).join("vulkan/icd.d").read_dir_utf8();
        entries.is_ok_and(|it| {
            it.flatten()
                .any(|entry| entry.path().extension() == Some("json"))
        })
    };
    let share = format!("{prefix}/share");
    let (in_share, in_etc) = (
        has_manifests(&share),
        has_manifests(&format!("{prefix}/etc")),
    );
    let has_loader = host.at(prefix).join("opt/vulkan-loader").is_dir();
    let has_sdk =
        host.env.get("VULKAN_SDK").is_some() || host.at("/usr/local/lib/libvulkan.dylib").is_file();
    // The variable replaces the list that the loader was built with.
    let is_hidden = host.env.get("XDG_DATA_DIRS").is_some()
        && !host
            .path_list("XDG_DATA_DIRS")
            .any(|dir| dir.trim_end_matches('/') == share);
    let warning = |message: &str| Check::warning(HOMEBREW, message);
    Some(match (has_loader, in_share || in_etc) {
        (false, true) if !has_sdk => warning("Homebrew has a Vulkan driver, but no loader")
            .fix("brew install vulkan-loader vulkan-headers"),
        (false, _) => return None,
        (true, false) if !has_manifests("/usr/local/share") => {
            warning("Homebrew has the Vulkan loader, but no driver").fix("brew install molten-vk")
        }
        _ if in_share && is_hidden => {
            warning(&format!("XDG_DATA_DIRS hides the drivers in {share}")).fix(format!(
                r#"export XDG_DATA_DIRS="$XDG_DATA_DIRS":{}"#,
                shell_line([&share])
            ))
        }
        _ => Check::ok(HOMEBREW, format!("the loader in {prefix} has a driver")),
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::CheckStatus::{Error, Ok, Warning};
    use super::super::host::Work;
    use super::super::host::imitation::Imitation;
    use super::*;

    #[test]
    fn the_converter_needs_its_library_its_header_and_its_program() {
        let (machine, work) = (Imitation::of("macos", &[]), &Work::default());
        machine.says(METAL, work, Error, "cannot be configured; open https");
        machine.add("usr/local/lib/libmetalirconverter.dylib");
        machine.says(METAL, work, Error, "metal_irconverter.h is missing");
        machine.add(&CONVERTER_HEADER[1..]);
        machine.says(METAL, work, Error, "cannot start; open https");
        machine.add("usr/local/bin/metal-shaderconverter");
        machine.says(METAL, work, Error, "cannot start; export PATH");
        machine.add("bin/metal-shaderconverter");
        machine.says(METAL, work, Ok, "/usr/local/lib/libmetalirconverter.dylib");
    }

    #[test]
    fn homebrews_loader_needs_a_driver_that_it_can_see() {
        let work = &Work::default();
        let mut machine = Imitation::of("macos", &["opt/homebrew/Cellar/git"]);
        assert_eq!(machine.finding(HOMEBREW, work), None);
        machine.add("opt/homebrew/opt/vulkan-loader/lib");
        machine.says(HOMEBREW, work, Warning, "brew install molten-vk");
        machine.add("opt/homebrew/share/vulkan/icd.d/lvp_icd.json");
        machine.says(HOMEBREW, work, Ok, "/opt/homebrew");
        machine.env.set("XDG_DATA_DIRS", "/usr/share");
        machine.says(
            HOMEBREW,
            work,
            Warning,
            r#""$XDG_DATA_DIRS":/opt/homebrew/share"#,
        );
        machine
            .env
            .set("XDG_DATA_DIRS", "/usr/share:/opt/homebrew/share/");
        machine.says(HOMEBREW, work, Ok, "/opt/homebrew");
    }

    #[test]
    fn a_driver_needs_homebrews_loader_or_the_sdks() {
        let work = &Work::default();
        let files = [
            "usr/local/Cellar/molten-vk",
            "usr/local/etc/vulkan/icd.d/MoltenVK_icd.json",
        ];
        let machine = Imitation::of("macos", &files);
        machine.says(HOMEBREW, work, Warning, "brew install vulkan-loader");
        machine.add("usr/local/lib/libvulkan.dylib");
        assert_eq!(machine.finding(HOMEBREW, work), None);
    }
}
