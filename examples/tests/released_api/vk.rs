//! The released items of `hlsl-vk`.

use std::ffi::OsString;
use std::fmt::{Debug, Display};
use std::io::Write;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_vk::{
    Culprit, Device, Driver, Drivers, EnvFile, Error, Layer, Probe, ProbeStatus, Prober, Problem,
    Result, Selection, Source,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn free_items() {
    fn result_alias<T, E>(it: Result<T, E>) -> std::result::Result<T, E> {
        it
    }
    let _: fn(Result<()>) -> Result<(), Error> = |it| it;
    fn answer_probe(stdout: impl Write) -> std::io::Result<()> {
        hlsl_vk::answer_probe(stdout)
    }
}

fn culprit(it: Culprit) {
    implements!(Culprit: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Culprit: Clone + Debug);
    match it {
        Culprit::Driver(a, b) => {
            let _: Driver = a;
            let _: Probe = b;
        }
        Culprit::Layer(a, b) => {
            let _: Layer = a;
            let _: Probe = b;
        }
        _ => {}
    }
}

fn device(it: Device) {
    implements!(Device: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Device: Clone + Debug + DeserializeOwned + Eq + PartialEq + Serialize);
    let Device {
        name,
        driver,
        driver_version,
        api_version,
        ..
    } = it;
    let _: String = name;
    let _: String = driver;
    let _: String = driver_version;
    let _: String = api_version;
}

fn driver() {
    implements!(Driver: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Driver: Clone + Debug + Eq + PartialEq);
    let _: fn(&Driver) -> &str = Driver::name;
    let _: fn(&Driver) -> &Utf8Path = Driver::manifest;
    let _: fn(&Driver) -> Option<&Utf8Path> = Driver::library;
    let _: fn(&Driver) -> Option<&Problem> = Driver::problem;
}

fn drivers() {
    implements!(Drivers: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Drivers: Clone + Debug);
    let _: fn(&hlsl_fs::Environment) -> Drivers = Drivers::discover;
    let _: fn(&Drivers) -> &[Driver] = Drivers::all;
    let _: for<'s> fn(&'s Drivers, &str) -> Option<&'s Driver> = Drivers::find;
}

fn env_file() {
    implements!(EnvFile: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(EnvFile: Clone + Debug);
    fn new(path: impl Into<Utf8PathBuf>) -> EnvFile {
        EnvFile::new(path)
    }
    let _: fn(&EnvFile) -> &Utf8Path = EnvFile::path;
    let _: fn(&EnvFile, &hlsl_fs::Environment) -> Result<Option<String>> = EnvFile::driver;
    let _: fn(&EnvFile, &str) -> Result<bool> = EnvFile::would_change;
    let _: fn(&EnvFile, &str, &Utf8Path) -> Result<()> = EnvFile::record;
}

fn error(it: Error) {
    implements!(Error: Send + Sync + Unpin);
    implements!(Error: Debug + Display + From<hlsl_fs::Error> + std::error::Error);
    match it {
        Error::NoSuchDriver {
            name,
            chosen_by,
            near,
            available,
            ..
        } => {
            let _: String = name;
            let _: Source = chosen_by;
            let _: Vec<String> = near;
            let _: Vec<String> = available;
        }
        Error::Unusable {
            manifest,
            problem,
            chosen_by,
            ..
        } => {
            let _: Utf8PathBuf = manifest;
            let _: Problem = problem;
            let _: Source = chosen_by;
        }
        Error::Unrecordable { path, value, .. } => {
            let _: Utf8PathBuf = path;
            let _: String = value;
        }
        Error::Probe(a) => {
            let _: std::io::Error = a;
        }
        Error::Fs(a) => {
            let _: hlsl_fs::Error = a;
        }
        _ => {}
    }
}

fn layer() {
    implements!(Layer: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Layer: Clone + Debug + Eq + PartialEq);
    let _: fn(&Layer) -> &str = Layer::name;
    let _: fn(&Layer) -> &Utf8Path = Layer::manifest;
    let _: fn(&Layer) -> &str = Layer::disable_variable;
}

fn probe() {
    implements!(Probe: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Probe: Clone + Debug + DeserializeOwned + Serialize);
    let _: fn(&Probe) -> ProbeStatus = Probe::status;
    let _: fn(&Probe) -> &[Device] = Probe::devices;
    let _: for<'s> fn(&'s Probe, &hlsl_fs::Environment) -> Option<&'s Device> = Probe::suite_device;
    let _: fn(&Probe) -> Option<&str> = Probe::loader_version;
    let _: fn(&Probe) -> bool = Probe::lacks_loader;
    let _: fn(&Probe) -> Option<&str> = Probe::detail;
}

fn probe_status(it: ProbeStatus) {
    implements!(ProbeStatus: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(ProbeStatus: Clone + Copy + Debug + DeserializeOwned + Display + Eq + PartialEq + Serialize);
    match it {
        ProbeStatus::Ok => {}
        ProbeStatus::NoDevice => {}
        ProbeStatus::Failed => {}
        ProbeStatus::Crashed => {}
        ProbeStatus::Hung => {}
        _ => {}
    }
    let _: fn(ProbeStatus) -> bool = ProbeStatus::is_fatal;
}

fn prober() {
    implements!(Prober: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Prober: Clone + Debug);
    let _: fn(&Prober, &hlsl_fs::Environment) -> Result<Vec<Culprit>> = Prober::find_culprits;
    fn new(
        program: impl Into<OsString>,
        arguments: impl IntoIterator<Item: Into<OsString>>,
    ) -> Prober {
        Prober::new(program, arguments)
    }
    let _: fn(Prober, Duration) -> Prober = Prober::with_time_limit;
    let _: fn(&Prober, &hlsl_fs::Environment) -> Result<Probe> = Prober::probe;
    let _: fn(&Prober, &[Driver], &hlsl_fs::Environment) -> Result<Vec<Probe>> = Prober::probe_each;
}

fn problem(it: Problem) {
    implements!(Problem: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Problem: Clone + Debug + Display + Eq + PartialEq + std::error::Error);
    match it {
        Problem::Missing => {}
        Problem::Unreadable(a) => {
            let _: String = a;
        }
        Problem::Malformed(a) => {
            let _: String = a;
        }
        Problem::MissingLibrary(a) => {
            let _: Utf8PathBuf = a;
        }
        Problem::OtherArchitecture(a) => {
            let _: String = a;
        }
        Problem::NotJson => {}
        Problem::SeparatorInPath => {}
        _ => {}
    }
}

fn selection() {
    implements!(Selection: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Selection: Clone + Debug);
    let _: fn(
        Option<&str>,
        Option<&EnvFile>,
        &Utf8Path,
        &hlsl_fs::Environment,
    ) -> Result<Selection> = Selection::resolve;
    let _: fn(&str, &Utf8Path, &hlsl_fs::Environment) -> Result<Selection> = Selection::named;
    let _: fn(&str) -> bool = Selection::is_path;
    let _: fn(&hlsl_fs::Environment) -> Vec<&'static str> = Selection::overriding_variables;
    let _: fn(&Selection) -> &str = Selection::name;
    let _: fn(&Selection) -> &Source = Selection::source;
    let _: fn(&Selection) -> Option<&Driver> = Selection::driver;
    let _: fn(&Selection, &mut hlsl_fs::Environment) = Selection::apply;
    let _: fn(&Selection) -> Vec<(&'static str, Option<&str>)> = Selection::exports;
}

fn source(it: Source) {
    implements!(Source: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Source: Clone + Debug + Eq + PartialEq);
    match it {
        Source::Flag => {}
        Source::Env(a) => {
            let _: &'static str = a;
        }
        Source::File(a) => {
            let _: Utf8PathBuf = a;
        }
        Source::Default => {}
        Source::DefaultMissing => {}
        _ => {}
    }
}
