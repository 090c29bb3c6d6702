//! The features that the suite's `lit.cfg.py` defines, and what excludes what.

use crate::condition::Expr;

pub(crate) const COMPILERS: [&str; 2] = ["Clang", "DXC"];
pub(crate) const APIS: [&str; 3] = ["DirectX", "Vulkan", "Metal"];
pub(crate) const VENDORS: [&str; 4] = ["AMD", "Intel", "NV", "QC"];
pub(crate) const SOFTWARE_DEVICES: [&str; 2] = ["WARP", "Lavapipe"];
/// A driver's name is a feature on macOS only.
pub(crate) const MAC_DRIVERS: [&str; 2] = ["MoltenVK", "KosmicKrisp"];
pub(crate) const SYSTEMS: [&str; 3] = ["Windows", "Linux", "Darwin"];
pub(crate) const WARP_ARCHITECTURES: [&str; 4] = ["x64", "x86", "arm64", "arm"];
pub(crate) const INTEL_GENERATIONS: [&str; 2] = ["Intel-Gen-Current", "Intel-Gen-10"];
pub(crate) const INTEL_UHD: &str = "Intel-Memory-Coherence-Issue-226";
pub(crate) const HOSTS: [&str; 2] = ["host-arm64", "AVX512"];
pub(crate) const CAPABILITIES: [&str; 11] = [
    "Half",
    "Double",
    "Int16",
    "Int64",
    "Int64GroupSharedAtomics",
    "Int64TypedResourceAtomics",
    "VulkanInt64BufferAtomics",
    "DerivativesInCompute",
    "MeshShader",
    "acceleration-structure",
    "raytracing-pipeline",
];
/// These are followed by a number.
pub(crate) const NUMBERED: [&str; 3] = ["AppleM", "SM_6_", "WaveSize_"];

/// Which relations between features to assume.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rules {
    /// Those that the configuration enforces.
    Certain,
    /// Also those that merely hold on every machine known, such as that
    /// lavapipe is a Vulkan device of no vendor.
    Usual,
}

pub(crate) fn is_numbered(name: &str, prefix: &str) -> bool {
    let number = name.strip_prefix(prefix);
    number.is_some_and(|n| !n.is_empty() && n.bytes().all(|b| b.is_ascii_digit()))
}

fn is_vendor(name: &str) -> bool {
    VENDORS.contains(&name) || is_numbered(name, "AppleM")
}

pub(crate) fn is_device(name: &str) -> bool {
    is_vendor(name) || SOFTWARE_DEVICES.contains(&name)
}

/// Whether no machine has both.
pub(crate) fn excludes(a: &str, b: &str, rules: Rules) -> bool {
    let both_in = |group: &[&str]| group.contains(&a) && group.contains(&b);
    let certain = || {
        both_in(&COMPILERS)
            || both_in(&APIS)
            || both_in(&SYSTEMS)
            || both_in(&WARP_ARCHITECTURES)
            || both_in(&INTEL_GENERATIONS)
            || (is_vendor(a) && is_vendor(b))
    };
    let usual = || both_in(&MAC_DRIVERS) || (is_device(a) && is_device(b));
    a != b && (certain() || (rules == Rules::Usual && usual()))
}

/// The features that come with `name`.
pub(crate) fn implied_by(name: &str, rules: Rules) -> &'static [&'static str] {
    match name {
        INTEL_UHD => &["Intel", "DirectX"],
        "VulkanInt64BufferAtomics" => &["Vulkan"],
        _ if name.starts_with("VK_") => &["Vulkan"],
        _ if INTEL_GENERATIONS.contains(&name) => &["Intel"],
        _ if WARP_ARCHITECTURES.contains(&name) => &["WARP"],
        _ if rules == Rules::Certain => &[],
        "WARP" => &["DirectX"],
        "Lavapipe" => &["Vulkan"],
        "Metal" => &["Darwin"],
        _ if MAC_DRIVERS.contains(&name) => &["Vulkan", "Darwin"],
        _ if is_numbered(name, "WaveSize_") => &["DirectX"],
        _ => &[],
    }
}

/// What every machine meets, as far as it bears on `names`, which are distinct.
pub(crate) fn constraints(mut names: Vec<&str>, rules: Rules) -> Expr {
    let absent = |name| Expr::name(name).negated();
    let mut clauses = Vec::new();
    let mut next = 0;
    while let Some(&name) = names.get(next) {
        for &implied in implied_by(name, rules) {
            clauses.push(Expr::any([absent(name), Expr::name(implied)]));
            if !names.contains(&implied) {
                names.push(implied);
            }
        }
        let rivals = names[..next].iter().filter(|o| excludes(name, o, rules));
        clauses.extend(rivals.map(|&rival| Expr::any([absent(name), absent(rival)])));
        next += 1;
    }
    for group in [&COMPILERS[..], &APIS] {
        // If one goes unmentioned, it can be the one that the machine has.
        if group.iter().all(|member| names.contains(member)) {
            clauses.push(Expr::any(group.iter().map(|member| Expr::name(member))));
        }
    }
    Expr::all(clauses)
}

/// Whether lit itself adds `name`, for every LLVM suite.
pub(crate) fn is_from_lit(name: &str) -> bool {
    const NAMES: &str = "shell native symlinks non-root-user asan hwasan msan tsan ubsan zlib \
        zstd long_tests reverse_iteration x86_64-linux x86_64-apple";
    const PREFIXES: [&str; 4] = ["system-", "host=", "target=", "target-"];
    NAMES.split(' ').any(|known| known == name) || PREFIXES.iter().any(|p| name.starts_with(p))
}
