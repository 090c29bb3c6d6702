//! Indexing, with the real CodeGraph.

mod recovery;
mod scopes;
mod seeding;

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Repo, Sample, write};
use hlsl_codegraph::{Indexer, Observer, Plan, Report, Result, Settings, Start};
use hlsl_worktree::{Workspace, Worktree};
use rusqlite::Connection;

const NEW: &str = "1.6.1";
const OLD: &str = "1.4.1";

/// A sample whose LLVM has a back end.
struct Fixture {
    sample: Sample,
    llvm: Utf8PathBuf,
    settings: Settings,
}

impl Fixture {
    fn new(version: &str) -> Self {
        let sample = Sample::builder().named("my é #1%").build();
        let llvm = sample.checkout(Repo::Llvm);
        define(&llvm, "llvm/lib/Target/DirectX/Lower.cpp", "lowerIntrinsic");
        sample.commit_all(&llvm, "Add a back end");
        let fixture = Self {
            sample,
            llvm,
            settings: Settings::default(),
        };
        fixture.install(version);
        fixture
    }

    fn install(&self, version: &str) {
        let link = self.sample.bin().join("codegraph");
        let _ = std::fs::remove_file(&link);
        hlsl_fs::symlink(&hd_testkit::codegraph(version), &link).unwrap();
    }

    fn worktree(&self, path: &Utf8Path) -> Worktree {
        let workspace = Workspace::open(self.sample.root(), self.sample.env()).unwrap();
        workspace.at(path).unwrap().clone()
    }

    fn with_indexer<T>(&self, work: impl FnOnce(Indexer) -> T) -> T {
        let workspace = Workspace::open(self.sample.root(), self.sample.env()).unwrap();
        work(Indexer::new(&workspace, &self.settings, self.sample.env()).unwrap())
    }

    fn run(&self, path: &Utf8Path, start: Start, observer: &dyn Observer) -> Result<Report> {
        self.with_indexer(|indexer| indexer.update(&self.worktree(path), start, observer))
    }

    fn update(&self, path: &Utf8Path) -> Report {
        self.run(path, Start::Best, &()).unwrap()
    }

    fn plan(&self, path: &Utf8Path, start: Start) -> Result<Plan> {
        self.with_indexer(|indexer| indexer.plan(&self.worktree(path), start))
    }

    fn planned(&self, path: &Utf8Path) -> String {
        let plan = self.plan(path, Start::Best).unwrap();
        plan.steps()
            .iter()
            .map(|step| step.reason.clone() + "\n")
            .collect()
    }
}

fn define(checkout: &Utf8Path, file: &str, function: &str) {
    write(
        checkout.join(file),
        format!("int {function}() {{ return 1; }}\n"),
    );
}

fn database(checkout: &Utf8Path) -> Connection {
    Connection::open(checkout.join(".codegraph/codegraph.db")).unwrap()
}

/// Searches as CodeGraph's `query` does, without the cost of starting it.
fn finds(checkout: &Utf8Path, function: &str) -> bool {
    let sql = "SELECT count(*) > 0 FROM nodes_fts JOIN nodes ON nodes.rowid = nodes_fts.rowid \
               WHERE nodes_fts MATCH ?1 AND nodes.name = ?1";
    database(checkout)
        .query_row(sql, [function], |row| row.get(0))
        .unwrap()
}
