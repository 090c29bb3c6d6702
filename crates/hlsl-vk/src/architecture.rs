//! Whether a manifest is for another architecture than this program's.

use std::env::consts::ARCH;
use std::io::Read;

use camino::Utf8Path;

struct Architecture {
    /// As Rust spells it.
    name: &'static str,
    /// As in `lvp_icd.<tag>.json`.
    tags: &'static [&'static str],
    elf_machine: u16,
}

#[rustfmt::skip]
const KNOWN: [Architecture; 8] = [
    Architecture { name: "x86_64", tags: &["x86_64", "x64", "amd64"], elf_machine: 62 },
    Architecture { name: "x86", tags: &["i686", "i586", "i386", "x86"], elf_machine: 3 },
    Architecture { name: "aarch64", tags: &["aarch64", "arm64", "armv8"], elf_machine: 183 },
    Architecture { name: "arm", tags: &["arm", "armhf", "armv7", "armv7l", "armv7hl", "armv8l"], elf_machine: 40 },
    Architecture { name: "riscv64", tags: &["riscv64"], elf_machine: 243 },
    Architecture { name: "powerpc64", tags: &["ppc64", "ppc64le", "ppc64el", "powerpc64le"], elf_machine: 21 },
    Architecture { name: "s390x", tags: &["s390x"], elf_machine: 22 },
    Architecture { name: "loongarch64", tags: &["loongarch64"], elf_machine: 258 },
];

/// The foreign architecture that a manifest's file name gives.
pub(crate) fn foreign_by_name(manifest: &Utf8Path) -> Option<String> {
    let (_, tag) = manifest.file_stem()?.rsplit_once('.')?;
    let named = KNOWN.iter().find(|known| known.tags.contains(&tag))?;
    (named.name != ARCH).then(|| tag.into())
}

/// The foreign word size that a manifest's `library_arch` gives.
pub(crate) fn foreign_by_bits(library_arch: &str) -> Option<String> {
    let bits = library_arch.parse::<u32>().ok()?;
    (matches!(bits, 32 | 64) && bits != usize::BITS).then(|| format!("{bits}-bit"))
}

/// The foreign architecture of an ELF library, for manifests that do not say.
pub(crate) fn foreign_by_library(library: &Utf8Path) -> Option<String> {
    let mut header = [0; 20];
    let mut file = std::fs::File::open(library).ok()?;
    file.read_exact(&mut header).ok()?;
    let [0x7f, b'E', b'L', b'F', .., low, high] = header else {
        return None;
    };
    let machine = u16::from_le_bytes([low, high]);
    let built_for = KNOWN.iter().find(|known| known.elf_machine == machine)?;
    (built_for.name != ARCH).then(|| built_for.name.into())
}
