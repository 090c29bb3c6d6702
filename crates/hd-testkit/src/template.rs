//! The repositories are made once with git, then copied for each sample.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Access, Lock};

use crate::machine::{LLVM_PREFIX, target_dir};
use crate::projects::{self, NESTED};
use crate::{Repo, Sample, read, write};

/// Commits after the first, so that a clone of depth 2 is really shallow.
const LATER_COMMITS: usize = 3;

/// The finished template: a directory with `upstream/` and `workspace/`.
pub(crate) fn get(full: bool) -> Utf8PathBuf {
    let templates = hlsl_fs::resolve_path(&target_dir().join("sample-templates"));
    let form = if full { "full" } else { "light" };
    let system = std::env::consts::OS;
    let dir = templates.join(format!("{form}-{system}-{:.12}", projects::fingerprint()));
    let finished = dir.join("finished");
    if !finished.exists() {
        fs_err::create_dir_all(&templates).unwrap();
        let lock = templates.join("lock");
        let _lock = Lock::acquire(&lock, Access::Exclusive, "hd-testkit", |_| {}).unwrap();
        if !finished.exists() {
            hlsl_fs::remove_tree(&dir).unwrap();
            make(&Sample::empty(dir.clone(), "workspace", None), full);
            write(&finished, dir.as_str());
        }
    }
    dir
}

/// Points a copy of the template's workspace at the sample's own upstreams.
pub(crate) fn adopt(sample: &Sample, template: &Utf8Path) {
    let made_at = read(template.join("finished"));
    let nested = format!("{}/modules/external/{NESTED}", Repo::Dxc.directory());
    let modules = Repo::ALL.map(Repo::directory).into_iter().chain([&*nested]);
    let configs = modules.map(|module| format!(".git/modules/{module}/config"));
    for file in configs.chain([".git/config".into(), ".gitmodules".into()]) {
        let file = sample.root().join(file);
        let text = read(&file).replace(&file_url(&made_at), &file_url(sample.dir().as_str()));
        write(&file, text);
    }
    sample.commit_all(sample.root(), "Add the four repositories");
}

pub(crate) fn file_url(path: &str) -> String {
    let path = hlsl_fs::with_slashes(path.into());
    format!("file://{}", path.replace('%', "%25").replace(' ', "%20"))
}

fn make(sample: &Sample, full: bool) {
    let nested = make_upstream(sample, NESTED, full, None);
    let root = sample.root();
    sample.git(root, ["init", "--template="]);
    for repo in Repo::ALL {
        let nested = (repo == Repo::Dxc).then_some(nested.as_str());
        make_upstream(sample, repo.directory(), full, nested);
        let url = sample.url(repo);
        sample.git(root, ["submodule", "add", "--depth=2", &url]);
        let shallow = format!("submodule.{}.shallow", repo.directory());
        sample.git(root, ["config", "-f", ".gitmodules", &shallow, "true"]);
    }
    let dxc = sample.checkout(Repo::Dxc);
    sample.git(&dxc, ["submodule", "update", "--init", "--depth=2"]);
    // Git's example hooks would be most of the files that each sample copies.
    for repo in Repo::ALL {
        let hooks = root.join(format!(".git/modules/{}/hooks", repo.directory()));
        hlsl_fs::remove_tree(&hooks).unwrap();
    }

    tag_releases(sample);
}

fn tag_releases(sample: &Sample) {
    let (llvm, root) = (sample.upstream(Repo::Llvm), sample.root());
    let llvm_config = format!("{LLVM_PREFIX}/bin/llvm-config");
    let installed = match cfg!(windows) {
        true => "22.1.0".into(),
        false => sample.run(llvm_config, root).arg("--version").ok().stdout,
    };
    for (version, commit) in [("21.1.0", "main~3"), (installed.trim(), "main~2")] {
        let tag = format!("llvmorg-{version}");
        sample.git(&llvm, ["tag", "-a", "-m", &tag, &tag, commit]);
    }
}

/// Returns the newest commit.
fn make_upstream(sample: &Sample, name: &str, full: bool, submodule: Option<&str>) -> String {
    let dir = sample.dir().join("upstream").join(name);
    for (path, text) in projects::files(name, full) {
        write(dir.join(path), text);
    }
    sample.git(&dir, ["init", "--template="]);
    if let Some(commit) = submodule {
        let path = format!("external/{NESTED}");
        fs_err::create_dir_all(dir.join(&path)).unwrap();
        let entry = format!("160000,{commit},{path}");
        sample.git(&dir, ["update-index", "--add", "--cacheinfo", &entry]);
    }
    let mut head = sample.commit_all(&dir, "Start the project");
    for number in 1..=LATER_COMMITS {
        head = sample.commit(&dir, "NEWS", format!("Change {number}\n"));
    }
    sample.git(&dir, ["branch", "release", "main~2"]);
    sample.git(&dir, ["repack", "-adq"]);
    head
}
