//! Works out where the reporter's sources, build tree and prefix were.

use camino::{Utf8Path, Utf8PathBuf};

use super::argument::Argument;
use super::places::{Places, tidy};
use super::stand_in;
use crate::TemplateName;

/// Variables that name another checkout, with the placeholder for ours.
const DEPENDENCIES: [(&str, &str); 3] = [
    ("LLVM_EXTERNAL_OFFLOADTEST_SOURCE_DIR", "${HD_OFFLOAD_SRC}"),
    ("GOLDENIMAGE_DIR", "${HD_GOLDEN_DIR}"),
    ("DXC_DIR", "${HD_DXC_BIN_DIR}"),
];

/// Our checkouts, which tell which of the reporter's files exist here too.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checkouts {
    /// The top of llvm-project.
    pub llvm: Option<Utf8PathBuf>,
    /// The top of DirectXShaderCompiler.
    pub dxc: Option<Utf8PathBuf>,
    /// The top of offload-test-suite.
    pub offload: Option<Utf8PathBuf>,
}

impl Checkouts {
    fn of(&self, template: TemplateName) -> (&'static str, Option<&Utf8Path>) {
        match template {
            TemplateName::Dxc => ("${HD_DXC_SRC}", self.dxc.as_deref()),
            TemplateName::Offload => ("${HD_OFFLOAD_SRC}", self.offload.as_deref()),
            _ => ("${HD_LLVM_SRC}", self.llvm.as_deref()),
        }
    }
}

pub(super) struct Layout<'a> {
    checkouts: &'a Checkouts,
    template: TemplateName,
    /// LLVM's subproject, when the command shows it.
    pub subproject: Option<String>,
    places: Places,
    /// Apart, since a prefix of `/usr` also holds their compiler.
    prefixes: Places,
}

impl<'a> Layout<'a> {
    pub(super) fn new(
        arguments: &[Argument],
        source: Option<&str>,
        template: TemplateName,
        checkouts: &'a Checkouts,
    ) -> Self {
        let (mut places, mut prefixes) = (Places::default(), Places::default());
        let source = tidy(source.unwrap_or(""));
        let (top, checkout) = checkouts.of(template);
        let is_llvm = template == TemplateName::Llvm;
        let split = is_llvm.then(|| split_subproject(&source, checkout));
        match split {
            None => places.add(&source, top),
            Some(None) => places.add(&source, &format!("{top}/llvm")),
            Some(Some((their_top, subproject))) => {
                places.add(their_top, top);
                places.add(&source, &format!("{top}/{subproject}"));
            }
        }
        for argument in arguments {
            if let Some(build) = argument.value_of("-B") {
                places.add(build, "${HD_BUILD_DIR}");
            }
            let Some((name, value)) = argument.variable() else {
                continue;
            };
            match name {
                "CMAKE_INSTALL_PREFIX" => prefixes.add(value, "${HD_INSTALL_PREFIX}"),
                "LLVM_MAIN_SRC_DIR" if !is_llvm => places.add(value, "${HD_LLVM_SRC}/llvm"),
                "LLVM_DIR" | "CMAKE_PREFIX_PATH" if template == TemplateName::Offload => {
                    let dirs = value
                        .split(';')
                        .filter(|dir| tidy(dir).ends_with("/cmake/llvm"));
                    dirs.for_each(|dir| places.add(dir, "${HD_LLVM_CMAKE_DIR}"));
                }
                _ => (DEPENDENCIES.iter().filter(|(known, _)| *known == name))
                    .for_each(|(_, ours)| places.add(value, ours)),
            }
        }
        Self {
            checkouts,
            template,
            subproject: split.flatten().map(|(_, subproject)| subproject.into()),
            places,
            prefixes,
        }
    }

    /// The value of the variable or option `name`, as our template holds it.
    pub(super) fn relocate(&self, name: &str, value: &str) -> String {
        let dependency = DEPENDENCIES.iter().find(|(known, _)| *known == name);
        let installed = self.prefixes.relocate(value);
        match dependency {
            Some((_, ours)) if !value.is_empty() => (*ours).into(),
            _ if name == "CMAKE_INSTALL_PREFIX" => "${HD_INSTALL_PREFIX}".into(),
            _ if name.contains("INSTALL") && installed.contains("${HD_INSTALL_PREFIX}") => {
                installed
            }
            _ => self.places.relocate(value),
        }
    }

    /// Our name for a file that cmake must read, if it can be had here.
    pub(super) fn find_file(&self, theirs: &str) -> Option<String> {
        let relocated = self.places.relocate(theirs);
        let path = tidy(theirs);
        let order = [
            self.template,
            TemplateName::Llvm,
            TemplateName::Offload,
            TemplateName::Dxc,
        ];
        let in_checkout = order.into_iter().find_map(|template| {
            let (top, checkout) = self.checkouts.of(template);
            let below_top = relocated
                .strip_prefix(top)
                .map(|rest| rest.trim_start_matches('/'));
            // A cache script is known by its place in any copy of its checkout.
            let scripts = tails(&path).filter(|tail| tail.contains("cmake/"));
            // `<path to clang>/cmake/…` names its subproject only in words.
            let described = ["clang", "llvm"].into_iter().filter_map(|subproject| {
                let place = stand_in::leading(&path)?;
                let names_it = place.to_ascii_lowercase().contains(subproject);
                names_it.then(|| format!("{subproject}{}", &path[place.len()..]))
            });
            let mut candidates =
                (below_top.into_iter().chain(scripts).map(String::from)).chain(described);
            let tail = candidates.find(|tail| {
                !tail.contains("..") && checkout.is_some_and(|top| top.join(tail).is_file())
            })?;
            Some(format!("{top}/{tail}"))
        });
        let here = Utf8Path::new(theirs);
        in_checkout.or_else(|| {
            (here.is_absolute() && here.is_file()).then(|| Places::default().relocate(theirs))
        })
    }
}

/// `c`, `b/c` and `a/b/c` for `/a/b/c`. No checkout is deeper than this goes.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    let starts = path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
    let tails = starts.take(8).map(|start| &path[start..]);
    tails.filter(|tail| !Utf8Path::new(tail).has_root())
}

/// `/src/llvm-project` and `clang` for `/src/llvm-project/clang`.
fn split_subproject<'a>(source: &'a str, ours: Option<&Utf8Path>) -> Option<(&'a str, &'a str)> {
    tails(source).find_map(|tail| {
        // Release tarballs unpack as `clang-22.1.0.src`.
        let unversioned = tail
            .strip_suffix(".src")
            .and_then(|name| name.rsplit_once('-'));
        let subproject = unversioned.map_or(tail, |(name, _)| name);
        let exists = ours.is_some_and(|top| top.join(subproject).join("CMakeLists.txt").is_file());
        let is_ours = matches!(subproject, "llvm" | "clang") || exists;
        (is_ours && !subproject.contains(".."))
            .then(|| (&source[..source.len() - tail.len()], subproject))
    })
}
