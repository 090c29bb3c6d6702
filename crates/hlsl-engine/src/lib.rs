#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

mod activity;
mod against;
mod bisect;
mod bootstrap;
mod budget;
mod build;
mod cache;
mod check;
mod clean;
mod codegraph;
mod context;
mod disk;
mod doctor;
mod engine;
mod error;
mod event;
mod executor;
mod import;
mod info;
mod inspect;
mod jobs;
mod link;
mod list;
mod operations;
mod plan;
mod project;
mod quote;
mod relay;
mod repositories;
mod request;
mod runs;
mod settings;
mod sparse;
mod testing;
mod verdict;
mod visual_studio;
mod vulkan;
mod xfail;

pub use activity::{Activity, LastRun};
pub use against::Reruns;
pub use bisect::{BisectCheck, BisectOutcome, BisectRequest};
pub use bootstrap::{BootstrapOutcome, BootstrapRequest, ToolEffect, ToolOutcome};
pub use cache::{CacheInfo, CacheSharing};
pub use clean::{CleanOutcome, CleanRequest, Sweep, SweepRequest};
pub use codegraph::{IndexOutcome, IndexRequest, IndexWork};
pub use disk::BuildDir;
pub use doctor::{Check, CheckStatus, DoctorOutcome, DoctorRequest};
pub use engine::{Engine, Terminal};
pub use error::{Error, Result};
pub use event::Event;
pub use hlsl_build::Stream;
pub use hlsl_fs::Environment;
pub use hlsl_process::{CancelToken, Step};
pub use import::{ImportOutcome, ImportRequest};
pub use info::{Dependency, Info, TreeInfo};
pub use inspect::{
    DebugOutcome, DebugRequest, Debugger, Emit, ExecRequest, Launch, ReproOutcome, ReproRequest,
    ShaderCompiler, ShaderListing, ShaderOutcome, ShaderRequest,
};
pub use jobs::{BackgroundJob, JobProgress, JobRequest, JobState, OwnJob};
pub use link::PinList;
pub use list::{Listing, Sizes, WorktreeStatus};
pub use operations::{BuildRequest, CompareRequest, TestOutcome, TestRequest};
pub use plan::{Plan, Preview};
pub use quote::{Shell, shell_line, shell_words};
pub use repositories::{NewRequest, RemoveRequest, RepositoryOutcome, SetupRequest};
pub use request::{BuildFlags, Target, Tests};
pub use runs::{CompareOutcome, DiffOutcome, RunReport};
pub use verdict::Verdict;
pub use vulkan::{Blame, DriverChange, DriverList, DriverStatus, describe_source};
pub use xfail::{XfailEdits, XfailListing, XfailScope, XfailSuggestions};
