//! Changes to the miniature sources. None is committed, and each works on any
//! checkout, an upstream included.

use camino::{Utf8Path, Utf8PathBuf};

use crate::{Sample, read, write};

/// The one source file that decides what each repository's program does.
const MAIN_SOURCES: [&str; 3] = [
    "llvm/lib/Target/SPIRV/SPIRVSelector.c",
    "lib/HLSL/DxilSelector.c",
    "lib/API/Device.c",
];

/// What an added offload test does, with either compiler.
#[derive(Clone, Copy, Debug)]
pub enum Outcome {
    /// `PASS`
    Passes,
    /// `FAIL`, with a diagnostic from the compiler.
    FailsToCompile,
    /// `FAIL`, with the validator's complaint.
    FailsToValidate,
    /// `FAIL` in `offloader`, since the light form's compilers make an invalid module.
    MakesInvalidModule,
    /// `FAIL`, because `offloader` cannot make the pipeline.
    FailsToRun,
    /// `FAIL`, with other values than expected.
    FailsToCompare,
    /// `XPASS`
    PassesUnexpectedly,
}

impl Sample {
    /// The C file that the other edits change in an llvm, dxc or offload checkout.
    #[track_caller]
    pub fn main_source(&self, checkout: impl AsRef<Utf8Path>) -> Utf8PathBuf {
        let files = MAIN_SOURCES.map(|file| checkout.as_ref().join(file));
        files.into_iter().find(|file| file.exists()).unwrap()
    }

    /// Changes the [`label`](crate::Ran::label) of the checkout's program.
    #[track_caller]
    pub fn set_label(&self, checkout: impl AsRef<Utf8Path>, label: &str) {
        self.define(checkout.as_ref(), "LABEL", &format!("{label:?}"));
    }

    /// Makes the checkout's program fail `Basic/multiply.test` and no other
    /// offload test, at the comparison.
    #[track_caller]
    pub fn plant_regression(&self, checkout: impl AsRef<Utf8Path>) {
        self.define(checkout.as_ref(), "REGRESSED", "1");
    }

    /// Makes the checkout's program fail to compile, or compile again.
    #[track_caller]
    pub fn set_buildable(&self, checkout: impl AsRef<Utf8Path>, buildable: bool) {
        self.define(
            checkout.as_ref(),
            "BUILDS",
            if buildable { "1" } else { "0" },
        );
    }

    /// Adds a test, such as `Bugs/new.test`, to an offload checkout.
    #[track_caller]
    pub fn add_test(&self, offload: impl AsRef<Utf8Path>, name: &str, outcome: Outcome) {
        let (from, to) = match outcome {
            Outcome::Passes => ("", ""),
            Outcome::FailsToCompile => ("Buf[GI] + 3", "Missing + 3"),
            Outcome::FailsToValidate => ("Buf[GI] + 3", "Buf[GI] % 0"),
            Outcome::MakesInvalidModule => ("Buf[GI] + 3", "Buf[GI] & 3"),
            Outcome::FailsToRun => ("Entry: main", "Entry: absent"),
            Outcome::FailsToCompare => ("Buf[GI] + 3", "Buf[GI] + 4"),
            Outcome::PassesUnexpectedly => ("#--- end\n", "#--- end\n# XFAIL: *\n"),
        };
        let tests = offload.as_ref().join("test");
        let passing = read(tests.join("Basic/add.test"));
        write(tests.join(name), passing.replace(from, to));
    }

    #[track_caller]
    fn define(&self, checkout: &Utf8Path, name: &str, value: &str) {
        let file = self.main_source(checkout);
        let text = read(&file);
        let start = format!("#define {name} ");
        let line = text.lines().find(|line| line.starts_with(&start)).unwrap();
        write(&file, text.replace(line, &format!("{start}{value}")));
    }
}
