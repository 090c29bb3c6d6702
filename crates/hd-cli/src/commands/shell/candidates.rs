//! The values that an argument may take, here and now.

use camino::Utf8Path;
use hlsl_build::lit::Suite;
use hlsl_resolve::Key;
use hlsl_vk::Drivers;
use hlsl_worktree::Kind;

use crate::{Context, Failure};

pub type Words = Result<Vec<String>, Failure>;

/// What is being completed.
pub struct Request<'a> {
    pub ctx: &'a Context,
    /// The option's long name; empty for a positional argument.
    pub option: &'a str,
    pub typed: &'a str,
}

pub fn specs(request: &Request) -> Words {
    let kind = request.option.parse::<Kind>().ok();
    let workspace = request.ctx.engine.workspace()?;
    let worktrees = workspace.worktrees().iter();
    let mut words = Vec::new();
    for worktree in worktrees.filter(|found| kind.is_none_or(|kind| found.kind() == kind)) {
        let names = [Some(worktree.name()), worktree.suffix(), worktree.branch()];
        words.extend(names.into_iter().flatten().map(String::from));
    }
    match kind {
        Some(Kind::Llvm) => words.push("system".into()),
        Some(Kind::Dxc) => words.push("prebuilt".into()),
        _ => {}
    }
    words.extend(paths_if_begun(request));
    Ok(words)
}

/// Those of the build tree, or until there is one, the usual ones.
pub fn suites(request: &Request) -> Words {
    let configured = request.ctx.engine.suites(typed_spec().as_deref());
    let mut words = configured.map_or(Vec::new(), |(_, suites)| suites);
    if words.is_empty() {
        words.extend(Suite::usual_names().iter().map(|&name| name.into()));
    }
    // A test may stand first too, but a bare Tab should show just the suites.
    if request.option.is_empty() && !request.typed.is_empty() {
        words.extend(offload_tests(request).unwrap_or_default());
    }
    Ok(words)
}

pub fn offload_tests(request: &Request) -> Words {
    let (checkout, _) = request.ctx.engine.suites(typed_spec().as_deref())?;
    let (tests, cwd) = (checkout.path().join("test"), &request.ctx.cwd);
    let mut words = Vec::new();
    if cwd.starts_with(&tests) {
        words = entries(cwd, request.typed);
    }
    for base in [&*tests, checkout.path(), cwd] {
        if words.is_empty() {
            words = entries(base, request.typed);
        }
    }
    let ends = ["/", ".test", ".yaml"];
    words.retain(|word| ends.iter().any(|end| word.ends_with(end)));
    Ok(words)
}

pub fn source_paths(request: &Request) -> Words {
    let here = entries(&request.ctx.cwd, request.typed);
    match request.ctx.engine.worktree(typed_spec().as_deref()) {
        Ok(target) if here.is_empty() || !request.ctx.cwd.starts_with(target.path()) => {
            Ok([here, entries(target.path(), request.typed)].concat())
        }
        _ => Ok(here),
    }
}

pub fn drivers(request: &Request) -> Words {
    let drivers = Drivers::discover(&request.ctx.env);
    let usable = drivers.all().iter().filter(|d| d.problem().is_none());
    let names = usable.map(|driver| driver.name()).chain(["system"]);
    Ok([names.map(String::from).collect(), paths_if_begun(request)].concat())
}

pub fn profiles(request: &Request) -> Words {
    Ok(request.ctx.engine.profiles()?)
}

pub fn kinds(_: &Request) -> Words {
    Ok(Kind::ALL.iter().map(|kind| kind.name().into()).collect())
}

pub fn pins(_: &Request) -> Words {
    Ok(Key::ALL.iter().map(|key| key.name().into()).collect())
}

/// The worktree that the line typed so far is about.
fn typed_spec() -> Option<String> {
    let line = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    // bash makes three words of `--in=SPEC`.
    let line: Vec<_> = line.filter(|word| word != "=").collect();
    line.windows(2).find_map(|pair| match pair[0].as_str() {
        "--in" => Some(pair[1].clone()),
        word => word.strip_prefix("--in=").map(String::from),
    })
}

fn paths_if_begun(request: &Request) -> Vec<String> {
    match request.typed.starts_with(['.', '/']) {
        true => entries(&request.ctx.cwd, request.typed),
        false => Vec::new(),
    }
}

/// The paths from `base` that go on from `typed` by one component.
fn entries(base: &Utf8Path, typed: &str) -> Vec<String> {
    let (dir, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let all = base.join(dir).read_dir_utf8().into_iter().flatten();
    let is_hidden = |name: &str| start.is_empty() && name.starts_with('.');
    let is_wanted = |name: &str| name.starts_with(start) && !is_hidden(name);
    let wanted = all.flatten().filter(|entry| is_wanted(entry.file_name()));
    let word = |entry: camino::Utf8DirEntry| {
        let end = if entry.path().is_dir() { "/" } else { "" };
        format!("{dir}{}{end}", entry.file_name())
    };
    wanted.map(word).collect()
}
