//! The environment variables that steer a cache, and what the user has already
//! decided in that cache's own configuration.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use super::{Error, Result, Settings, Tool};

/// Room for about ten configurations of LLVM and Clang with debug info. The
/// tools' own defaults hold one or two.
const SIZE_FOR_LLVM: &str = "50G";

/// The user's variables that an editor's build needs to reach the same cache.
const CCACHE_KEPT: [&str; 5] = [
    "CCACHE_DIR",
    "CCACHE_CONFIGPATH",
    "CCACHE_MAXSIZE",
    "CCACHE_SLOPPINESS",
    "CCACHE_COMPILERCHECK",
];
const SCCACHE_KEPT: [&str; 5] = [
    "SCCACHE_DIR",
    "SCCACHE_CONF",
    "SCCACHE_CACHE_SIZE",
    "SCCACHE_SERVER_PORT",
    "SCCACHE_SERVER_UDS",
];

const CCACHE_SCHEMES: &[&str] = &["redis://", "redis+unix:", "http://", "file:"];
const SCCACHE_SCHEMES: &[&str] = &["redis://", "rediss://", "http://", "https://"];

type Variable = (&'static str, String);

#[derive(Clone, Debug, Default)]
pub(super) struct Variables {
    /// Set unless the build's own environment has them.
    pub defaults: Vec<Variable>,
    /// Always set.
    pub fixed: Vec<Variable>,
    /// The `host:port` that the launcher checks before it calls sccache.
    pub sccache_server: Option<String>,
    /// Whether ccache's files name a command to compile through.
    pub ccache_has_prefix: bool,
    /// Whether sccache is set up to send the compiler to other machines.
    pub sccache_distributes: bool,
}

impl Variables {
    pub(super) fn new(
        tool: Option<&(Tool, Utf8PathBuf)>,
        settings: &Settings,
        env: &Environment,
    ) -> Result<Self> {
        let mut variables = Self::default();
        let team_cache = settings.team_cache.as_deref();
        match tool {
            Some((Tool::Ccache, program)) => variables.add_ccache(program, team_cache, env)?,
            Some((Tool::Sccache, _)) => variables.add_sccache(team_cache, env)?,
            None => {}
        }
        if let Some(hosts) = &settings.distcc_hosts {
            variables.fixed.push(("DISTCC_HOSTS", hosts.clone()));
        }
        Ok(variables)
    }

    /// Sets all of them in `env`, as the launcher does.
    pub(super) fn apply(&self, env: &mut Environment) {
        for (name, value) in self.defaults.iter().chain(&self.fixed) {
            env.set(name, value);
        }
    }

    pub(super) fn hold_a_password(&self) -> bool {
        let mut urls = self.fixed.iter();
        urls.any(|(_, url)| url.contains('@') || url.contains("token"))
    }

    fn add_ccache(
        &mut self,
        program: &Utf8Path,
        team_cache: Option<&str>,
        env: &Environment,
    ) -> Result<()> {
        self.keep(&CCACHE_KEPT, env);
        // An editor's locale often differs from the shell's.
        let mut wanted = vec![
            ("CCACHE_MAXSIZE", "max_size", SIZE_FOR_LLVM),
            ("CCACHE_SLOPPINESS", "sloppiness", "locale"),
        ];
        if let Some(url) = team_cache {
            check_scheme(url, Tool::Ccache, CCACHE_SCHEMES)?;
            // The second is its name before ccache 4.7.
            let names = ["CCACHE_REMOTE_STORAGE", "CCACHE_SECONDARY_STORAGE"];
            self.fixed.extend(names.map(|name| (name, url.into())));
            // By default the key holds the compiler's mtime, which each machine has its own of.
            wanted.push(("CCACHE_COMPILERCHECK", "compiler_check", "content"));
        }
        let configured = ccache_keys(program, env);
        self.ccache_has_prefix = configured.iter().any(|it| it.starts_with("prefix_command"));
        for (name, key, value) in wanted {
            if env.get(name).is_none() && !configured.iter().any(|set| set == key) {
                self.defaults.push((name, value.into()));
            }
        }
        Ok(())
    }

    fn add_sccache(&mut self, team_cache: Option<&str>, env: &Environment) -> Result<()> {
        self.keep(&SCCACHE_KEPT, env);
        self.sccache_distributes = sccache_configures("dist", env);
        // The variable would also override a directory set in the file.
        if env.get("SCCACHE_CACHE_SIZE").is_none() && !sccache_configures("cache", env) {
            let size = ("SCCACHE_CACHE_SIZE", SIZE_FOR_LLVM.into());
            self.defaults.push(size);
        }
        if let Some(url) = team_cache {
            check_scheme(url, Tool::Sccache, SCCACHE_SCHEMES)?;
            let name = if url.starts_with("redis") {
                "SCCACHE_REDIS"
            } else {
                "SCCACHE_WEBDAV_ENDPOINT"
            };
            self.fixed.push((name, url.into()));
            self.sccache_server = Some(server_of(url));
        }
        Ok(())
    }

    fn keep(&mut self, names: &[&'static str], env: &Environment) {
        let set = |name: &&'static str| Some((*name, env.get(name)?.into()));
        self.defaults.extend(names.iter().filter_map(set));
    }
}

fn check_scheme(url: &str, tool: Tool, schemes: &'static [&'static str]) -> Result<()> {
    let known = schemes.iter().any(|scheme| url.starts_with(scheme));
    known
        .then_some(())
        .ok_or(Error::UnsupportedTeamCache { tool, schemes })
}

fn server_of(url: &str) -> String {
    let (scheme, rest) = url.split_once("://").unwrap_or_default();
    let authority = rest.split(['/', '?']).next().unwrap_or_default();
    let server = authority.rsplit('@').next().unwrap_or_default();
    match scheme {
        // An IPv6 address has colons of its own, inside its brackets.
        _ if server.contains(':') && !server.ends_with(']') => server.into(),
        "http" => format!("{server}:80"),
        "https" => format!("{server}:443"),
        _ => format!("{server}:6379"),
    }
}

/// The keys set in ccache's files. Asking ccache would cost every build a process.
fn ccache_keys(program: &Utf8Path, env: &Environment) -> Vec<String> {
    let variable = |name| env.get(name).map(Utf8PathBuf::from);
    let files = if let Some(only) = variable("CCACHE_CONFIGPATH") {
        vec![only]
    } else {
        let legacy = variable("HOME").map(|home| home.join(".ccache"));
        let own = variable("CCACHE_DIR").or(legacy.filter(|dir| dir.is_dir()));
        let users = own.map_or_else(|| config_dirs("ccache", env), |dir| vec![dir]);
        let system = ["/etc".into(), program.with_file_name("../etc")];
        let dirs = users.into_iter().chain(system);
        dirs.map(|dir| dir.join("ccache.conf")).collect()
    };
    let texts: Vec<String> = files.iter().filter_map(|file| read(file)).collect();
    let lines = texts.iter().flat_map(|text| text.lines());
    lines
        .filter_map(|line| Some(line.split_once('=')?.0.trim().into()))
        .collect()
}

fn sccache_configures(table: &str, env: &Environment) -> bool {
    let files = match env.get("SCCACHE_CONF") {
        Some(file) => vec![file.into()],
        None => ["sccache", "Mozilla.sccache", "Mozilla/sccache/config"]
            .iter()
            .flat_map(|name| config_dirs(name, env))
            .map(|dir| dir.join("config"))
            .collect::<Vec<_>>(),
    };
    files
        .iter()
        .filter_map(|file| read(file)?.parse::<toml_edit::DocumentMut>().ok())
        .any(|config| config.contains_key(table))
}

/// Where this platform keeps a program's configuration.
fn config_dirs(program: &str, env: &Environment) -> Vec<Utf8PathBuf> {
    let below = |name, path| env.get(name).map(|dir| Utf8Path::new(dir).join(path));
    let dirs = if cfg!(windows) {
        [below("LOCALAPPDATA", ""), below("APPDATA", "")]
    } else if cfg!(target_os = "macos") {
        let library = ["Library/Preferences", "Library/Application Support"];
        library.map(|path| below("HOME", path))
    } else {
        let home = below("HOME", ".config");
        [below("XDG_CONFIG_HOME", "").or(home), None]
    };
    let dirs = dirs.into_iter().flatten();
    dirs.map(|dir| dir.join(program)).collect()
}

/// A file that cannot be read is the tool's to complain of.
fn read(file: &Utf8Path) -> Option<String> {
    hlsl_fs::read_text(file).ok()?
}

#[test]
fn a_server_has_its_schemes_port_unless_it_names_one() {
    assert_eq!(server_of("redis://:p@ss@host/1"), "host:6379");
    assert_eq!(server_of("https://[::1]/a:b"), "[::1]:443");
    assert_eq!(server_of("http://[::1]:8080"), "[::1]:8080");
}
