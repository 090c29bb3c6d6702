use camino::Utf8PathBuf;
use hd_testkit::{Repo, Sample, write};
use hlsl_fs::{Environment, canonicalize};
use hlsl_worktree::{Error, Kind, Spec, Workspace};
use proptest::prelude::*;

use crate::open;

#[test]
fn each_form_names_a_worktree() {
    let sample = Sample::new();
    let fix = sample.add_worktree(Repo::Llvm, "users/me/fix");
    let clang = sample.add_worktree(Repo::Llvm, "clang");
    let offload = sample.add_worktree(Repo::Offload, "users/me/fix");
    let outside = sample.dir().join("outside");
    sample.git(sample.dir(), ["clone", &sample.url(Repo::Llvm), "outside"]);
    let (workspace, cwd) = (open(&sample), sample.checkout(Repo::Llvm));
    let find = |text: &str| workspace.find(Kind::Llvm, &Spec::new(text), &cwd);
    let name = "llvm-project.users-me-fix";
    for text in [
        fix.as_str(),
        &format!("../{name}"),
        &format!("{name}/"),
        "users-me-fix",
        "users/me/fix",
    ] {
        assert_eq!(find(text).unwrap().path(), fix, "{text}");
    }
    // The directory `clang` in `cwd` is no checkout, so it does not shadow.
    assert_eq!(find("clang").unwrap().path(), clang);
    assert_eq!(find("../../outside").unwrap().path(), outside);
    for text in ["", offload.as_str(), "./clang"] {
        assert!(matches!(find(text), Err(Error::NoMatch { .. })), "{text}");
    }
    assert!(matches!(find("clnag"), Err(Error::NoMatch { near, .. }) if near == ["clang"]));
    let here = workspace.find_any(&Spec::new("."), &fix.join("clang"));
    assert_eq!(here.unwrap().path(), fix);
}

const WORDS: [&str; 6] = ["a", "1234", "a-b", "a/b", "true", "llvm-project.a"];
const KINDS: [Kind; 2] = [Kind::Llvm, Kind::Offload];

#[derive(Clone, Debug)]
struct Model {
    kind: Kind,
    suffix: String,
    branch: Option<&'static str>,
}

impl Model {
    fn name(&self) -> String {
        format!("{}.{}", self.kind.directory(), self.suffix)
    }

    fn rank(&self, spec: &str) -> Option<usize> {
        let fits = [
            self.name() == spec,
            self.suffix == spec,
            self.branch == Some(spec),
        ];
        fits.iter().position(|fits| *fits)
    }

    /// The least that counts as a plain clone.
    fn create(&self, root: &Utf8PathBuf) {
        let dir = root.join(self.name());
        let files: &[&str] = match self.kind {
            Kind::Llvm => &["llvm/CMakeLists.txt", "clang/x"],
            _ => &["tools/offloader/x", "lib/API/x"],
        };
        files.iter().for_each(|file| write(dir.join(file), ""));
        let head = self
            .branch
            .map(|branch| format!("ref: refs/heads/{branch}\n"));
        write(dir.join(".git/HEAD"), head.unwrap_or("1".repeat(40)));
    }
}

fn best(models: &[Model], kind: Kind, spec: &str) -> Vec<String> {
    let of_kind = || models.iter().filter(|model| model.kind == kind);
    let top = of_kind().filter_map(|model| model.rank(spec)).min();
    let best = of_kind().filter(|model| top.is_some() && model.rank(spec) == top);
    best.map(Model::name).collect()
}

fn names(found: Result<hlsl_worktree::Worktree, Error>) -> Vec<String> {
    match found {
        Ok(worktree) => vec![worktree.name().into()],
        Err(Error::NoMatch { .. }) => Vec::new(),
        Err(Error::Ambiguous { matches, .. }) if matches.len() > 1 => matches
            .iter()
            .map(|path| path.file_name().unwrap().into())
            .collect(),
        Err(other) => panic!("{other}"),
    }
}

fn model() -> impl Strategy<Value = Model> {
    let word = || prop::sample::select(&WORDS[..]);
    let parts = (
        prop::sample::select(&KINDS[..]),
        word(),
        prop::option::of(word()),
    );
    parts.prop_map(|(kind, suffix, branch)| Model {
        kind,
        suffix: suffix.replace('/', "-"),
        branch,
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, failure_persistence: None, ..Default::default() })]

    #[test]
    fn lookups_agree_with_the_model(mut models in prop::collection::vec(model(), 1..7), here: usize) {
        models.sort_by_key(Model::name);
        models.dedup_by_key(|model| model.name());
        let temp = tempfile::tempdir().unwrap();
        let root = canonicalize(temp.path()).unwrap();
        models.iter().for_each(|model| model.create(&root));
        let workspace = Workspace::open(&root, &Environment::default()).unwrap();
        let here = models.get(here % (models.len() + 1));
        let cwd = here.map_or(root.join("nowhere"), |model| root.join(model.name()));

        for text in WORDS {
            let spec = Spec::new(text);
            for kind in KINDS {
                prop_assert_eq!(names(workspace.find(kind, &spec, &cwd)), best(&models, kind, text));
            }
            let own = here.map(|model| best(&models, model.kind, text));
            let expected = match own.filter(|own| !own.is_empty()) {
                _ if models.iter().any(|model| model.name() == text) => vec![text.into()],
                Some(own) => own,
                None => KINDS.iter().flat_map(|kind| best(&models, *kind, text)).collect(),
            };
            prop_assert_eq!(names(workspace.find_any(&spec, &cwd)), expected);
        }
    }
}
