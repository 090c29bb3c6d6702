//! A sample that builds with Clang through a cache of its own. The benchmark
//! uses it too.

use std::net::TcpListener;

use hd_testkit::{Output, Sample, tool};

pub struct Cached(pub Sample);

impl Cached {
    pub fn new(cache: &str) -> Self {
        let mut sample = Sample::new();
        hlsl_fs::symlink(&tool("conda/bin/sccache"), &sample.bin().join("sccache")).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port().to_string();
        let env = sample.env_mut();
        env.set("SCCACHE_SERVER_PORT", port);
        env.set("HLSL_CACHE", cache);
        env.set("CC", "clang-22");
        env.set("CXX", "clang++-22");
        Self(sample)
    }
}

impl Drop for Cached {
    fn drop(&mut self) {
        if self.0.env().get("HLSL_CACHE") == Some("sccache") {
            let sccache = self.0.run("sccache", self.0.dir());
            sccache.arg("--stop-server").output();
        }
    }
}

/// The compiles and the hits of each build that a command reported.
pub fn tallies(output: &Output) -> Vec<(usize, usize)> {
    let number = |text: &str| text.split(' ').next()?.parse().ok();
    let tally = |line: &str| {
        let (_, counts) = line.strip_prefix("==> built in ")?.split_once(": ")?;
        let (compiles, hits) = counts.split_once(", ")?;
        number(compiles).zip(number(hits))
    };
    output.stderr.lines().filter_map(tally).collect()
}
