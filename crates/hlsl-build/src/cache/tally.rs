use std::collections::HashSet;
use std::time::{Duration, Instant};

use camino::{Utf8Path, Utf8PathBuf};

use super::launcher_settings::{CACHE_LOG, COMPILER_LOG, DIRECTORY, TEAM_CACHE_DOWN};

/// Counts what one run of Ninja compiles. A cache's own counters cannot tell
/// that, as other builds move them too.
#[derive(Debug)]
pub struct Tally {
    build_dir: Utf8PathBuf,
    ninja_log: String,
    started: Instant,
}

/// What one run of Ninja compiled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiles {
    /// How long the run took.
    pub elapsed: Duration,
    /// Objects made from C and C++ sources, by the compiler or from the cache.
    pub count: usize,
    /// How many came from the cache. `None` when no cache was asked.
    pub hits: Option<usize>,
    /// Whether a compile went without the team cache that was asked for.
    pub team_cache_failed: bool,
}

impl Tally {
    /// Starts counting, just before Ninja and with the build directory locked.
    pub fn start(build_dir: &Utf8Path) -> Self {
        // These fail where there is no launcher, and a build needs none of them.
        for stale in [COMPILER_LOG, TEAM_CACHE_DOWN] {
            let _ = std::fs::remove_file(build_dir.join(DIRECTORY).join(stale));
        }
        let _ = std::fs::write(build_dir.join(DIRECTORY).join(CACHE_LOG), "");
        Self {
            build_dir: build_dir.into(),
            ninja_log: read(&build_dir.join(".ninja_log")),
            started: Instant::now(),
        }
    }

    /// Stops counting. `None` when nothing was compiled.
    pub fn finish(self) -> Option<Compiles> {
        let elapsed = self.started.elapsed();
        let count = new_objects(&self.ninja_log, &read(&self.build_dir.join(".ninja_log")));
        if count == 0 {
            return None;
        }
        let log = read(&self.log(CACHE_LOG));
        let logged = |events: &[&str]| log.lines().filter(|line| events.contains(line)).count();
        let sccache_hits =
            logged(&["sccache_request"]).saturating_sub(real_runs(&read(&self.log(COMPILER_LOG))));
        let hits = sccache_hits + logged(&["direct_cache_hit", "preprocessed_cache_hit"]);
        Some(Compiles {
            elapsed,
            count,
            hits: (!log.is_empty()).then_some(hits.min(count)),
            team_cache_failed: logged(&["remote_storage_error", "remote_storage_timeout"]) > 0,
        })
    }

    fn log(&self, name: &str) -> Utf8PathBuf {
        self.build_dir.join(DIRECTORY).join(name)
    }
}

impl Drop for Tally {
    fn drop(&mut self) {
        for name in [CACHE_LOG, COMPILER_LOG] {
            let _ = std::fs::remove_file(self.log(name));
        }
    }
}

fn read(path: &Utf8Path) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into()
}

/// Compares entries, not lengths, as Ninja also compacts its log. It rewrites
/// the mtimes when CMake regenerates, so those do not count.
fn new_objects(before: &str, after: &str) -> usize {
    if let Some(appended) = after.strip_prefix(before) {
        return objects(appended).count();
    }
    let old: HashSet<_> = objects(before).collect();
    objects(after).filter(|entry| !old.contains(entry)).count()
}

/// The start, end and path of each object. CMake gives assembly no launcher.
fn objects(ninja_log: &str) -> impl Iterator<Item = [&str; 3]> {
    ninja_log.lines().filter_map(|line| {
        let mut fields = line.split('\t');
        let [start, end, _mtime, path] = [(); 4].map(|()| fields.next().unwrap_or_default());
        let (source, extension) = path.rsplit_once('.')?;
        let assembly = [".S", ".s", ".asm"].iter().any(|end| source.ends_with(end));
        (matches!(extension, "o" | "obj") && !assembly).then_some([start, end, path])
    })
}

/// The compiler runs that made code, in Clang's `CC_PRINT_OPTIONS` log or GCC's
/// `-time` log. The others only preprocessed, which sccache does for a hit too.
fn real_runs(compiler_log: &str) -> usize {
    let by_gcc = compiler_log.lines().filter(|line| {
        let mut words = line.split(' ').skip(2);
        matches!(words.next(), Some("cc1" | "cc1plus")) && words.next() != Some("-E")
    });
    let by_clang = ["\"-emit-obj\"", "\"-emit-llvm-bc\"", "\"-S\""];
    let by_clang = by_clang.map(|action| compiler_log.matches(action).count());
    by_gcc.count() + by_clang.iter().sum::<usize>()
}
