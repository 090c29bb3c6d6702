use hlsl_build::installed::Error;

use crate::Failure;

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        const PACKAGES: &str = "Debian and Ubuntu need clang-22, llvm-22-dev and llvm-22-tools; \
                                conda-forge, clang and llvmdev; Homebrew, llvm";
        const FORMS: &str = "name one as in --llvm system:22 or --llvm system:/usr/lib/llvm-22";
        const GET: &str = "hd bootstrap --llvm system";
        match error {
            Error::Fs(error) => error.into(),
            Error::BadRequest { .. } => Self::refused("spec", error).hint(FORMS),
            Error::NotFound { version, .. } => (version.is_none().then_some(GET).into_iter())
                .fold(Self::refused("missing", error), |it, command| {
                    it.suggest("get one, with no root", command)
                })
                .hint(PACKAGES)
                .hint("name one whose llvm-config is not on PATH with --llvm system:PREFIX"),
            Error::Unusable { .. } => Self::refused("missing", error).hint(PACKAGES),
            _ => Self::failed("system-llvm", error)
                .hint("choose another with --llvm system:VERSION or --llvm system:PREFIX"),
        }
    }
}
