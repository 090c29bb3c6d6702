//! The released items of `hlsl-build`.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::num::NonZeroUsize;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitStatus;
use std::str::FromStr;
use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::{
    Arguments, Configuration, Error, Event, Guard, Placeholder, Placeholders, Plan, Planner,
    Profile, Refresh, Result, Runner, Staleness, State, Step, StepKind, Stream, Template,
    TemplateName, Tracked, Tree, cache, import, installed, lit, memory, tools,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn free_items() {
    fn plan_alias(it: Plan) -> Vec<Step> {
        it
    }
    fn result_alias<T, E>(it: Result<T, E>) -> std::result::Result<T, E> {
        it
    }
    let _: fn(Result<()>) -> Result<(), Error> = |it| it;
    fn tracked_alias<'a>(it: Tracked<'a>) -> &'a dyn Fn(&Utf8Path) -> std::io::Result<bool> {
        it
    }
    let _: fn(&Utf8Path) -> bool = hlsl_build::is_installed;
}

fn cache_free_items() {
    fn cache_result_alias<T, E>(it: cache::Result<T, E>) -> std::result::Result<T, E> {
        it
    }
    let _: fn(cache::Result<()>) -> cache::Result<(), cache::Error> = |it| it;
}

fn import_free_items() {
    let _: fn(&str) -> std::result::Result<Vec<import::Command>, import::Error> = import::commands;
}

fn installed_free_items() {
    const _: &[&str] = installed::SOURCE_PATHS;
}

fn lit_free_items() {
    const _: &str = lit::OFFLOAD_TOOLS_TARGET;
}

fn memory_free_items() {
    let _: fn(&str) -> Option<memory::KilledJob> = memory::killed_job;
    let _: fn() -> Option<u64> = memory::limit;
    let _: fn(u64, &Arguments) -> Option<String> = memory::link_jobs_argument;
}

fn tools_free_items() {
    let _: fn(&Utf8Path, &hlsl_fs::Environment) -> std::result::Result<(), tools::Fault> =
        tools::check_spirv;
    let _: fn(&Utf8Path) -> std::io::Result<u64> = tools::free_space;
    let _: fn(&Utf8Path) -> Option<String> = tools::required_cmake;
}

fn arguments() {
    implements!(Arguments: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Arguments: Clone + Debug + Default + Eq + PartialEq);
    let _: fn(&Arguments) -> Vec<String> = Arguments::words;
    let _: for<'s> fn(&'s Arguments, &str) -> Option<&'s str> = Arguments::value;
    fn from_iterator<S: Into<String>>() {
        fn has<It: FromIterator<S>, S>() {}
        has::<Arguments, S>();
    }
}

fn configuration() {
    implements!(Configuration: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Configuration: Clone + Debug + Eq + PartialEq);
    fn new(
        source_dir: impl Into<Utf8PathBuf>,
        template: &Template,
        values: &Placeholders,
    ) -> Result<Configuration> {
        Configuration::new(source_dir, template, values)
    }
    let _: fn(&mut Configuration, &[String], &[String]) -> Result<()> = Configuration::remember;
    fn add<S: Into<String>>(it: &mut Configuration, words: impl IntoIterator<Item = S>) {
        Configuration::add(it, words)
    }
    let _: fn(&Configuration) -> &Utf8Path = Configuration::source_dir;
    let _: fn(&Configuration) -> &Arguments = Configuration::arguments;
}

fn error(it: Error) {
    implements!(Error: Send + Sync + Unpin);
    implements!(Error: Debug + Display + From<hlsl_fs::Error> + From<std::io::Error> + std::error::Error);
    match it {
        Error::Fs(a) => {
            let _: hlsl_fs::Error = a;
        }
        Error::UnknownPlaceholder { name, origin, near } => {
            let _: String = name;
            let _: String = origin;
            let _: Vec<String> = near;
        }
        Error::UnclosedPlaceholder { argument, origin } => {
            let _: String = argument;
            let _: String = origin;
        }
        Error::IncompleteArgument { argument, origin } => {
            let _: String = argument;
            let _: String = origin;
        }
        Error::ReservedArgument {
            argument,
            variable,
            origin,
        } => {
            let _: String = argument;
            let _: Option<String> = variable;
            let _: String = origin;
        }
        Error::UnusablePath { path, text } => {
            let _: String = path;
            let _: String = text;
        }
        Error::MissingScript { path } => {
            let _: Utf8PathBuf = path;
        }
        Error::BadProfileName { name } => {
            let _: String = name;
        }
        Error::HoldsSources { dir } => {
            let _: Utf8PathBuf = dir;
        }
        Error::NotABuildTree { dir } => {
            let _: Utf8PathBuf = dir;
        }
        Error::ForeignTree { dir, sources } => {
            let _: Utf8PathBuf = dir;
            let _: Utf8PathBuf = sources;
        }
        Error::Overridden {
            variable,
            wanted,
            found,
            ..
        } => {
            let _: String = variable;
            let _: String = wanted;
            let _: String = found;
        }
        Error::NotConfigured { dir } => {
            let _: Utf8PathBuf = dir;
        }
        Error::MissingProgram { program } => {
            let _: String = program;
        }
        Error::Failed {
            program,
            dir,
            status,
            output,
        } => {
            let _: String = program;
            let _: Utf8PathBuf = dir;
            let _: ExitStatus = status;
            let _: String = output;
        }
        Error::NothingInstalled { prefix } => {
            let _: Utf8PathBuf = prefix;
        }
        Error::Interrupted => {}
        Error::NoSuchTest { selector, near } => {
            let _: String = selector;
            let _: Vec<String> = near;
        }
        Error::BadPattern { selector, cause } => {
            let _: String = selector;
            let _: String = cause;
        }
        Error::NotInLitSuite { path } => {
            let _: Utf8PathBuf = path;
        }
        Error::UnusableLitArgument { argument, why } => {
            let _: String = argument;
            let _: &'static str = why;
        }
        _ => {}
    }
}

fn event<'a>(it: Event<'a>) {
    implements!(Event<'a>: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Event<'a>: Debug);
    match it {
        Event::Waiting(a, b) => {
            let _: &'a Tree = a;
            let _: &'a [String] = b;
        }
        Event::WaitingForOrphans(a, b) => {
            let _: &'a Tree = a;
            let _: &'a [String] = b;
        }
        Event::Started(a) => {
            let _: &'a Step = a;
        }
        Event::Output(a, b) => {
            let _: Stream = a;
            let _: &'a [u8] = b;
        }
        Event::Exited => {}
        _ => {}
    }
}

fn guard() {
    implements!(Guard: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Guard: Debug);
}

fn placeholder(it: Placeholder) {
    implements!(Placeholder: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Placeholder: Clone + Copy + Debug + Eq + Ord + PartialEq + PartialOrd);
    match it {
        Placeholder::BuildType => {}
        Placeholder::BuildDir => {}
        Placeholder::InstallPrefix => {}
        Placeholder::LlvmSrc => {}
        Placeholder::LlvmCmakeDir => {}
        Placeholder::DxcSrc => {}
        Placeholder::DxcBinDir => {}
        Placeholder::OffloadSrc => {}
        Placeholder::GoldenDir => {}
        _ => {}
    }
}

fn placeholders() {
    implements!(Placeholders: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Placeholders: Clone + Debug + Default);
    fn with(it: Placeholders, placeholder: Placeholder, value: impl AsRef<str>) -> Placeholders {
        Placeholders::with(it, placeholder, value)
    }
    let _: fn(&Placeholders, Placeholder) -> Option<&str> = Placeholders::get;
}

fn planner<'a>() {
    implements!(Planner<'a>: Unpin);
    implements!(Planner<'a>: Clone + Copy);
    let _: fn(&Planner<'a>, &Utf8Path) -> Option<Step> = Planner::link_database;
    let _: fn(&Planner<'a>, &Utf8Path) -> Option<Step> = Planner::unlink_database;
    let _: fn(&'a Tree, &'a hlsl_fs::Environment, Tracked<'a>) -> Planner<'a> = Planner::new;
    let _: fn(Planner<'a>, Option<NonZeroUsize>) -> Planner<'a> = Planner::with_jobs;
    let _: fn(&Planner<'a>, &Configuration, Refresh) -> Result<Plan> = Planner::configure;
    let _: fn(&Planner<'a>, &[String]) -> Step = Planner::build;
    let _: fn(&Planner<'a>, &Configuration, Refresh, &[String]) -> Result<Plan> = Planner::update;
    let _: fn(&Planner<'a>, &Configuration, Refresh, &Utf8Path) -> Result<Plan> =
        Planner::distribution;
    let _: fn(&Planner<'a>) -> Result<Plan> = Planner::remove;
    let _: fn(&Planner<'a>, &[lit::Suite], &lit::Selection, &lit::Options) -> Result<Step> =
        Planner::test;
    let _: fn(&Planner<'a>, &[Utf8PathBuf], &lit::Options) -> Result<Step> = Planner::lit;
}

fn profile(it: Profile) {
    implements!(Profile: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Profile: Clone + Debug + Default + DeserializeOwned + Eq + PartialEq);
    let Profile {
        template,
        source,
        flags,
        extra,
        ..
    } = it;
    let _: Option<TemplateName> = template;
    let _: Option<String> = source;
    let _: Option<Vec<String>> = flags;
    let _: Vec<String> = extra;
    let _: fn() -> BTreeMap<String, Profile> = Profile::built_in;
    let _: fn(&str) -> Result<String> = Profile::directory;
    let _: fn(&Profile, Template, &str) -> Result<Template> = Profile::apply;
}

fn refresh(it: Refresh) {
    implements!(Refresh: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Refresh: Clone + Copy + Debug + Eq + PartialEq);
    match it {
        Refresh::IfStale => {}
        Refresh::Always => {}
        Refresh::EmptyCache => {}
        Refresh::Fresh => {}
        _ => {}
    }
}

fn runner<'a>() {
    implements!(Runner<'a>: Unpin);
    fn new<'a>(holder: impl Into<String>, observer: impl Fn(Event<'_>) + 'a) -> Runner<'a> {
        Runner::new(holder, observer)
    }
    let _: fn() -> Runner<'a> = Runner::rehearsal;
    fn with_cancellation<'a>(it: Runner<'a>, cancelled: impl Fn() -> bool + 'a) -> Runner<'a> {
        Runner::with_cancellation(it, cancelled)
    }
    let _: fn(Runner<'a>, bool) -> Runner<'a> = Runner::with_lit_on_stdout;
    let _: fn(&Runner<'a>) -> Option<Plan> = Runner::rehearsed;
    let _: fn(&Runner<'a>, &Tree) -> Result<Guard> = Runner::lock;
    let _: fn(&Runner<'a>, &Tree) -> Result<Guard> = Runner::use_products;
    fn run_own<'a, E>(
        it: &Runner<'a>,
        reason: impl Into<String>,
        work: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        Runner::run_own(it, reason, work)
    }
    let _: fn(&Runner<'a>, Plan, &hlsl_fs::Environment) -> Result<()> = Runner::run_all;
    let _: fn(&Runner<'a>, Step, &hlsl_fs::Environment) -> Result<String> = Runner::run;
}

fn staleness(it: Staleness) {
    implements!(Staleness: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Staleness: Clone + Debug + Display + Eq + PartialEq);
    match it {
        Staleness::Unconfigured => {}
        Staleness::Moved(a) => {
            let _: Utf8PathBuf = a;
        }
        Staleness::Unfinished => {}
        Staleness::Adopted(a) => {
            let _: Vec<String> = a;
        }
        Staleness::Arguments(a) => {
            let _: Vec<String> = a;
        }
        Staleness::Script(a) => {
            let _: Utf8PathBuf = a;
        }
        Staleness::Cache(a) => {
            let _: Vec<String> = a;
        }
        Staleness::Program(a) => {
            let _: Utf8PathBuf = a;
        }
        _ => {}
    }
    let _: fn(&Staleness) -> bool = Staleness::may_change_suites;
}

fn state(it: State) {
    implements!(State: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(State: Clone + Copy + Debug + Display + Eq + PartialEq + Serialize);
    match it {
        State::Unconfigured => {}
        State::Configured => {}
        State::Built => {}
    }
    let _: fn(&Utf8Path) -> State = State::of;
}

fn step() {
    implements!(Step: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Step: Clone + Debug + Serialize);
    let _: fn(&Step) -> &str = Step::reason;
    let _: fn(&Step) -> &[String] = Step::argv;
    let _: fn(&Step) -> Option<&Utf8Path> = Step::cwd;
    let _: fn(&Step) -> StepKind = Step::kind;
}

fn step_kind(it: StepKind) {
    implements!(StepKind: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(StepKind: Clone + Copy + Debug + Eq + PartialEq);
    match it {
        StepKind::Remove => {}
        StepKind::Configure => {}
        StepKind::Build => {}
        StepKind::Install => {}
        StepKind::Link => {}
        StepKind::Test => {}
        StepKind::Other => {}
        _ => {}
    }
}

fn stream(it: Stream) {
    implements!(Stream: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Stream: Clone + Copy + Debug + Eq + PartialEq);
    match it {
        Stream::Stdout => {}
        Stream::Stderr => {}
    }
}

fn template() {
    implements!(Template: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Template: Clone + Debug + Eq + PartialEq);
    let _: fn(TemplateName, &hlsl_fs::Environment) -> Template = Template::built_in;
    fn new<S: Into<String>>(
        name: TemplateName,
        words: impl IntoIterator<Item = S>,
        origin: &str,
    ) -> Result<Template> {
        Template::new(name, words, origin)
    }
    fn add<S: Into<String>>(
        it: &mut Template,
        words: impl IntoIterator<Item = S>,
        origin: &str,
    ) -> Result<()> {
        Template::add(it, words, origin)
    }
    let _: fn(&Template) -> TemplateName = Template::name;
    let _: fn(&Template) -> &Arguments = Template::arguments;
    let _: fn(&Template) -> Option<String> = Template::fixed_build_type;
    let _: fn(&Template, &Placeholders) -> Arguments = Template::expand;
}

fn template_name(it: TemplateName) {
    implements!(TemplateName: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(TemplateName: Clone + Copy + Debug + DeserializeOwned + Display + Eq + Ord + PartialEq + PartialOrd + Serialize);
    match it {
        TemplateName::Llvm => {}
        TemplateName::LlvmDist => {}
        TemplateName::Dxc => {}
        TemplateName::Offload => {}
    }
    const _: [TemplateName; 4] = TemplateName::ALL;
    let _: fn(TemplateName) -> &'static str = TemplateName::name;
    let _: fn(TemplateName) -> String = TemplateName::variable;
    let _: fn(TemplateName) -> &'static str = TemplateName::source_dir;
    let _: fn(TemplateName) -> &'static str = TemplateName::default_build_type;
}

fn tree() {
    implements!(Tree: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Tree: Clone + Debug + Eq + PartialEq);
    let _: fn(&Tree) = Tree::kill_programs;
    let _: fn(&Tree, &Configuration) -> Result<Option<Staleness>> = Tree::staleness;
    fn new(
        dir: impl Into<Utf8PathBuf>,
        checkout: impl Into<Utf8PathBuf>,
        lock_file: impl Into<Utf8PathBuf>,
    ) -> Tree {
        Tree::new(dir, checkout, lock_file)
    }
    let _: fn(&Tree) -> &Utf8Path = Tree::dir;
    let _: fn(&Tree) -> &Utf8Path = Tree::checkout;
    let _: fn(&Tree) -> &Utf8Path = Tree::lock_file;
    let _: fn(&Tree) -> Result<Vec<String>> = Tree::remembered;
    let _: fn(&Tree) -> Result<Vec<String>> = Tree::configured_arguments;
    let _: fn(&Tree) -> Result<Option<String>> = Tree::build_type;
    let _: fn(&Tree) -> Result<Option<Utf8PathBuf>> = Tree::offload_checkout;
    let _: fn(&Tree) -> Utf8PathBuf = Tree::lit_report;
    let _: fn(&Tree) -> Result<Vec<lit::Suite>> = Tree::suites;
    let _: fn(&Tree, &Utf8Path) -> Result<String> = Tree::tools_target;
}

fn cache_choice(it: cache::Choice) {
    implements!(cache::Choice: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(cache::Choice: Clone + Copy + Debug + Default + Display + Eq + FromStr<Err = cache::Error> + PartialEq);
    match it {
        cache::Choice::Auto => {}
        cache::Choice::Ccache => {}
        cache::Choice::Sccache => {}
        cache::Choice::None => {}
        _ => {}
    }
    let _: fn(cache::Choice) -> &'static str = cache::Choice::name;
}

fn cache_compiler_cache() {
    implements!(cache::CompilerCache: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(cache::CompilerCache: Clone + Debug + Default);
    let _: fn(&cache::CompilerCache, &Utf8Path, &Utf8Path) -> cache::Launcher =
        cache::CompilerCache::launcher;
    let _: fn(
        &cache::Settings,
        &Arguments,
        &hlsl_fs::Environment,
    ) -> cache::Result<cache::CompilerCache> = cache::CompilerCache::select;
    let _: fn(&cache::CompilerCache) -> Option<cache::Tool> = cache::CompilerCache::tool;
    let _: fn(&cache::CompilerCache) -> Option<&Utf8Path> = cache::CompilerCache::program;
    let _: fn(&cache::CompilerCache) -> Option<&str> = cache::CompilerCache::own_launcher;
    let _: fn(&cache::CompilerCache, &Utf8Path, &hlsl_fs::Environment) -> bool =
        cache::CompilerCache::shares_with;
    let _: fn(
        &cache::CompilerCache,
        &hlsl_fs::Environment,
    ) -> cache::Result<Option<cache::Statistics>> = cache::CompilerCache::statistics;
}

fn cache_compiles(it: cache::Compiles) {
    implements!(cache::Compiles: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(cache::Compiles: Clone + Debug);
    let cache::Compiles {
        elapsed,
        count,
        hits,
        team_cache_failed,
        ..
    } = it;
    let _: Duration = elapsed;
    let _: usize = count;
    let _: Option<usize> = hits;
    let _: bool = team_cache_failed;
}

fn cache_distributor(it: cache::Distributor) {
    implements!(cache::Distributor: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(cache::Distributor: Clone + Copy + Debug + Default + Display + Eq + FromStr<Err = cache::Error> + PartialEq);
    match it {
        cache::Distributor::None => {}
        cache::Distributor::Distcc => {}
        cache::Distributor::Icecc => {}
        _ => {}
    }
    let _: fn(cache::Distributor) -> &'static str = cache::Distributor::name;
}

fn cache_error(it: cache::Error) {
    implements!(cache::Error: Send + Sync + Unpin);
    implements!(cache::Error: Debug + Display + From<hlsl_fs::Error> + std::error::Error);
    match it {
        cache::Error::Fs(a) => {
            let _: hlsl_fs::Error = a;
        }
        cache::Error::UnknownValue { value, choices } => {
            let _: String = value;
            let _: Vec<&'static str> = choices;
        }
        cache::Error::NotInstalled { program } => {
            let _: &'static str = program;
        }
        cache::Error::TeamCacheWithoutTool => {}
        cache::Error::UnsupportedTeamCache { tool, schemes } => {
            let _: cache::Tool = tool;
            let _: &'static [&'static str] = schemes;
        }
        cache::Error::SccacheCannotDistribute { distributor } => {
            let _: cache::Distributor = distributor;
        }
        cache::Error::NulInSetting => {}
        cache::Error::Statistics { program, cause } => {
            let _: Utf8PathBuf = program;
            let _: String = cause;
        }
        _ => {}
    }
}

fn cache_launcher() {
    implements!(cache::Launcher: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(cache::Launcher: Clone + Debug);
    let _: fn(cache::Launcher, &str, &Utf8Path) -> cache::Launcher =
        cache::Launcher::with_other_worktree;
    let _: fn(&cache::Launcher) -> Vec<String> = cache::Launcher::cmake_arguments;
    let _: fn(&cache::Launcher, &mut hlsl_fs::Environment) = cache::Launcher::apply;
    let _: fn(&cache::Launcher) -> cache::Result<()> = cache::Launcher::install;
}

fn cache_settings(it: cache::Settings) {
    implements!(cache::Settings: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(cache::Settings: Clone + Debug + Default);
    let cache::Settings {
        choice,
        team_cache,
        distributor,
        distcc_hosts,
        ..
    } = it;
    let _: cache::Choice = choice;
    let _: Option<String> = team_cache;
    let _: cache::Distributor = distributor;
    let _: Option<String> = distcc_hosts;
}

fn cache_statistics(it: cache::Statistics) {
    implements!(cache::Statistics: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(cache::Statistics: Clone + Debug);
    let cache::Statistics {
        location,
        remote,
        size,
        max_size,
        hits,
        misses,
        ..
    } = it;
    let _: String = location;
    let _: bool = remote;
    let _: Option<u64> = size;
    let _: Option<u64> = max_size;
    let _: u64 = hits;
    let _: u64 = misses;
}

fn cache_tally() {
    implements!(cache::Tally: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(cache::Tally: Debug);
    let _: fn(&Utf8Path) -> cache::Tally = cache::Tally::start;
    let _: fn(cache::Tally) -> Option<cache::Compiles> = cache::Tally::finish;
}

fn cache_tool(it: cache::Tool) {
    implements!(cache::Tool: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(cache::Tool: Clone + Copy + Debug + Display + Eq + FromStr<Err = cache::Error> + PartialEq);
    match it {
        cache::Tool::Ccache => {}
        cache::Tool::Sccache => {}
        _ => {}
    }
    let _: fn(cache::Tool) -> &'static str = cache::Tool::name;
}

fn import_checkouts(it: import::Checkouts) {
    implements!(import::Checkouts: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(import::Checkouts: Clone + Debug + Default);
    let import::Checkouts {
        llvm, dxc, offload, ..
    } = it;
    let _: Option<Utf8PathBuf> = llvm;
    let _: Option<Utf8PathBuf> = dxc;
    let _: Option<Utf8PathBuf> = offload;
}

fn import_command() {
    implements!(import::Command: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(import::Command: Clone + Debug + Eq + PartialEq);
    let _: fn(&import::Command) -> usize = import::Command::line;
    let _: fn(&import::Command) -> &[String] = import::Command::arguments;
    let _: fn(&import::Command) -> Option<String> = import::Command::source;
    let _: fn(&import::Command) -> Option<TemplateName> = import::Command::template;
    let _: fn(
        &import::Command,
        TemplateName,
        &import::Checkouts,
    ) -> std::result::Result<import::Imported, import::Error> = import::Command::import;
}

fn import_difference(it: import::Difference) {
    implements!(import::Difference: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(import::Difference: Clone + Debug + Eq + PartialEq + Serialize);
    let import::Difference {
        template, profile, ..
    } = it;
    let _: Option<String> = template;
    let _: Option<String> = profile;
}

fn import_error(it: import::Error) {
    implements!(import::Error: Send + Sync + Unpin);
    implements!(import::Error: Debug + Display + From<hlsl_fs::Error> + std::error::Error);
    match it {
        import::Error::NoCommand => {}
        import::Error::UnclosedQuote { line, quote, near } => {
            let _: usize = line;
            let _: char = quote;
            let _: String = near;
        }
        import::Error::MissingValue { line, option } => {
            let _: usize = line;
            let _: String = option;
        }
        import::Error::TooLarge { limit } => {
            let _: u64 = limit;
        }
        import::Error::ProfileExists { path, name } => {
            let _: Utf8PathBuf = path;
            let _: String = name;
        }
        import::Error::Settings { path, cause } => {
            let _: Utf8PathBuf = path;
            let _: String = cause;
        }
        import::Error::Fs(a) => {
            let _: hlsl_fs::Error = a;
        }
        _ => {}
    }
}

fn import_imported() {
    implements!(import::Imported: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(import::Imported: Clone + Debug + Eq + PartialEq);
    let _: fn(&import::Imported) -> TemplateName = import::Imported::template;
    let _: fn(&import::Imported) -> Option<&str> = import::Imported::source;
    let _: fn(&import::Imported) -> &[String] = import::Imported::flags;
    let _: fn(&import::Imported) -> &[import::Note] = import::Imported::notes;
    let _: fn(&import::Imported, &Template) -> Vec<import::Difference> =
        import::Imported::differences;
    let _: fn(
        &import::Imported,
        &Utf8Path,
        &str,
        bool,
    ) -> std::result::Result<String, import::Error> = import::Imported::added_to;
}

fn import_note(it: import::Note) {
    implements!(import::Note: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(import::Note: Clone + Debug + Eq + PartialEq + Serialize);
    let import::Note { kind, argument, .. } = it;
    let _: import::NoteKind = kind;
    let _: String = argument;
}

fn import_note_kind(it: import::NoteKind) {
    implements!(import::NoteKind: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(import::NoteKind: Clone + Copy + Debug + Display + Eq + Ord + PartialEq + PartialOrd + Serialize);
    match it {
        import::NoteKind::MissingFile => {}
        import::NoteKind::OtherGenerator => {}
        import::NoteKind::Stray => {}
        import::NoteKind::Variable => {}
        import::NoteKind::Program => {}
        import::NoteKind::ForeignTriple => {}
        import::NoteKind::MissingPath => {}
        import::NoteKind::Unexpanded => {}
        import::NoteKind::Rejoined => {}
        import::NoteKind::UnknownSource => {}
        _ => {}
    }
}

fn installed_error(it: installed::Error) {
    implements!(installed::Error: Send + Sync + Unpin);
    implements!(installed::Error: Debug + Display + From<hlsl_fs::Error> + From<std::io::Error> + std::error::Error);
    match it {
        installed::Error::BadRequest { request } => {
            let _: String = request;
        }
        installed::Error::NotFound { version, rejected } => {
            let _: Option<String> = version;
            let _: Vec<(Utf8PathBuf, installed::Rejection)> = rejected;
        }
        installed::Error::Unusable { root, why } => {
            let _: Utf8PathBuf = root;
            let _: installed::Rejection = why;
        }
        installed::Error::IncompleteSources { tag, path } => {
            let _: String = tag;
            let _: &'static str = path;
        }
        installed::Error::OtherClang {
            clang,
            found,
            root,
            expected,
        } => {
            let _: Utf8PathBuf = clang;
            let _: String = found;
            let _: Utf8PathBuf = root;
            let _: String = expected;
        }
        installed::Error::FixedResourceDir { clang, dir } => {
            let _: Utf8PathBuf = clang;
            let _: Utf8PathBuf = dir;
        }
        installed::Error::ClangFailed {
            clang,
            arguments,
            output,
        } => {
            let _: Utf8PathBuf = clang;
            let _: String = arguments;
            let _: String = output;
        }
        installed::Error::Fs(a) => {
            let _: hlsl_fs::Error = a;
        }
        _ => {}
    }
}

fn installed_installation() {
    implements!(installed::Installation: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(installed::Installation: Clone + Debug);
    let _: fn(
        Option<&str>,
        &hlsl_fs::Environment,
    ) -> std::result::Result<installed::Installation, installed::Error> =
        installed::Installation::find;
    let _: fn(&installed::Installation) -> &Utf8Path = installed::Installation::root;
    let _: fn(&installed::Installation) -> String = installed::Installation::version;
    let _: fn(&installed::Installation) -> String = installed::Installation::tag;
    let _: fn(&installed::Installation) -> Vec<installed::Limit> = installed::Installation::limits;
}

fn installed_limit(it: installed::Limit) {
    implements!(installed::Limit: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(installed::Limit: Clone + Copy + Debug + Display + Eq + PartialEq);
    match it {
        installed::Limit::NoDirectX => {}
        installed::Limit::NoSpirv => {}
        installed::Limit::NoAssertions => {}
        _ => {}
    }
}

fn installed_rejection(it: installed::Rejection) {
    implements!(installed::Rejection: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(installed::Rejection: Clone + Debug + Display + Eq + PartialEq + std::error::Error);
    match it {
        installed::Rejection::Lacks { names } => {
            let _: Vec<String> = names;
        }
        installed::Rejection::Unreadable { cause } => {
            let _: String = cause;
        }
        installed::Rejection::OtherVersion { version } => {
            let _: String = version;
        }
        installed::Rejection::NotARelease { version } => {
            let _: String = version;
        }
        installed::Rejection::NoBackEnd { version } => {
            let _: String = version;
        }
        _ => {}
    }
}

fn installed_toolchain() {
    implements!(installed::Toolchain: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(installed::Toolchain: Clone + Debug);
    let _: fn(installed::Installation, &Utf8Path) -> installed::Toolchain =
        installed::Toolchain::new;
    let _: fn(&installed::Toolchain) -> &installed::Installation =
        installed::Toolchain::installation;
    let _: fn(&installed::Toolchain) -> &Utf8Path = installed::Toolchain::prefix;
    let _: fn(&installed::Toolchain) -> &Utf8Path = installed::Toolchain::sources;
    let _: fn(&installed::Toolchain) -> bool = installed::Toolchain::has_sources;
    let _: fn(&installed::Toolchain) -> bool = installed::Toolchain::has_prefix;
    fn complete<E: From<installed::Error>>(
        it: &installed::Toolchain,
        env: &hlsl_fs::Environment,
        holder: &str,
        on_wait: impl FnOnce(&[String]),
        fetch: impl FnOnce(&Utf8Path) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        installed::Toolchain::complete(it, env, holder, on_wait, fetch)
    }
}

fn lit_ending(it: lit::Ending) {
    implements!(lit::Ending: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(lit::Ending: Clone + Debug + Eq + PartialEq);
    match it {
        lit::Ending::Finished => {}
        lit::Ending::Interrupted => {}
        lit::Ending::AtLimit => {}
        lit::Ending::EmptyInput(a) => {
            let _: String = a;
        }
        lit::Ending::NothingMatched => {}
        _ => {}
    }
    let _: fn(&str) -> lit::Ending = lit::Ending::of;
}

fn lit_options() {
    implements!(lit::Options: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(lit::Options: Clone + Debug);
    let _: fn(&[String], &hlsl_fs::Environment, &Utf8Path) -> Result<lit::Options> =
        lit::Options::new;
    let _: fn(&lit::Options) -> &[String] = lit::Options::words;
    let _: fn(&lit::Options) -> Option<&Utf8Path> = lit::Options::report_copy;
    let _: fn(&lit::Options) -> bool = lit::Options::narrows;
}

fn lit_selection() {
    implements!(lit::Selection: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(lit::Selection: Clone + Debug);
    let _: fn(&[String], &Utf8Path, &Tree, &Utf8Path) -> Result<lit::Selection> =
        lit::Selection::new;
    let _: fn(&lit::Selection) -> bool = lit::Selection::may_begin_with_suite;
    let _: fn(&lit::Selection) -> Result<()> = lit::Selection::require_paths;
    let _: fn(&lit::Selection) -> bool = lit::Selection::is_everything;
    fn named_suites(it: &lit::Selection) -> impl Iterator<Item = &str> {
        lit::Selection::named_suites(it)
    }
    let _: fn(lit::Selection) -> lit::Selection = lit::Selection::in_any_suite;
    let _: fn(&lit::Selection, &lit::Suite) -> bool = lit::Selection::reaches;
    let _: fn(&lit::Selection, &[lit::Suite]) -> Result<()> = lit::Selection::check;
    let _: fn(&lit::Selection, &[String]) -> Result<()> = lit::Selection::check_ran;
}

fn lit_suite() {
    implements!(lit::Suite: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(lit::Suite: Clone + Debug + Eq + PartialEq);
    let _: fn() -> &'static [&'static str] = lit::Suite::usual_names;
    let _: fn(&Tree, &str) -> lit::Suite = lit::Suite::expected;
    let _: fn(&lit::Suite) -> &str = lit::Suite::name;
    let _: fn(&lit::Suite) -> &Utf8Path = lit::Suite::dir;
    let _: fn(&lit::Suite) -> bool = lit::Suite::needs_dxc;
}

fn memory_killed_job(it: memory::KilledJob) {
    implements!(memory::KilledJob: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(memory::KilledJob: Clone + Debug + Eq + PartialEq);
    let memory::KilledJob {
        output, is_compile, ..
    } = it;
    let _: String = output;
    let _: bool = is_compile;
}

fn tools_fault(it: tools::Fault) {
    implements!(tools::Fault: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(tools::Fault: Clone + Debug + Display + std::error::Error);
    match it {
        tools::Fault::Missing => {}
        tools::Fault::Broken { program, cause, .. } => {
            let _: Utf8PathBuf = program;
            let _: String = cause;
        }
        _ => {}
    }
}

fn tools_program(it: tools::Program) {
    implements!(tools::Program: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(tools::Program: Clone + Debug);
    let tools::Program { path, version, .. } = it;
    let _: Utf8PathBuf = path;
    let _: String = version;
    let _: fn(&str, &hlsl_fs::Environment) -> std::result::Result<tools::Program, tools::Fault> =
        tools::Program::find;
    let _: fn(
        &Utf8Path,
        &hlsl_fs::Environment,
    ) -> std::result::Result<tools::Program, tools::Fault> = tools::Program::at;
    let _: fn(&tools::Program, &str) -> bool = tools::Program::is_at_least;
}

fn tools_python(it: tools::Python) {
    implements!(tools::Python: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(tools::Python: Clone + Debug);
    let tools::Python {
        program,
        missing_packages,
        ..
    } = it;
    let _: tools::Program = program;
    let _: Vec<&'static str> = missing_packages;
}

fn tools_trial(it: tools::Trial) {
    implements!(tools::Trial: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(tools::Trial: Clone + Debug);
    let tools::Trial {
        compiler,
        linker,
        python,
        vulkan_headers,
        ..
    } = it;
    let _: std::result::Result<tools::Program, tools::Fault> = compiler;
    let _: Option<(String, bool)> = linker;
    let _: Option<tools::Python> = python;
    let _: Option<Utf8PathBuf> = vulkan_headers;
    let _: fn(
        &tools::Program,
        &[String],
        &hlsl_fs::Environment,
    ) -> std::result::Result<tools::Trial, tools::Fault> = tools::Trial::run;
}
