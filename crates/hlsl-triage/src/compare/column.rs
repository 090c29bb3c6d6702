use crate::Setup;

/// One suite of one run in a [`Comparison`](crate::Comparison).
#[derive(Clone, Debug)]
pub struct Column<'a> {
    run: usize,
    label: &'a str,
    suite: &'a str,
    setup: Option<&'a Setup>,
}

impl<'a> Column<'a> {
    pub(super) fn new(
        run: usize,
        label: &'a str,
        suite: &'a str,
        setup: Option<&'a Setup>,
    ) -> Self {
        Self {
            run,
            label,
            suite,
            setup,
        }
    }

    /// Its run's label.
    pub fn label(&self) -> &'a str {
        self.label
    }

    /// Its suite.
    pub fn suite(&self) -> &'a str {
        self.suite
    }

    /// The version of the compiler that the suite uses, if it was recorded.
    pub fn compiler_version(&self) -> Option<&'a str> {
        let compilers = &self.setup?.compilers;
        compilers.get(self.compiler().0)?.version.as_deref()
    }

    /// The Vulkan device, if the suite uses one and it was recorded.
    pub fn device(&self) -> Option<&'a str> {
        self.setup?
            .device
            .as_deref()
            .filter(|_| self.api() == Some("vk"))
    }

    /// The suite's compiler: its key among a set-up's compilers, the key of
    /// its checkout, and its name.
    fn compiler(&self) -> (&'static str, &'static str, &'static str) {
        match self.suite.starts_with("clang-") {
            true => ("clang", "llvm", "Clang"),
            false => ("dxc", "dxc", "DXC"),
        }
    }

    pub(super) fn compiler_name(&self) -> &'static str {
        self.compiler().2
    }

    /// The suite less its compiler: `vk`, `warp-d3d12`.
    fn platform(&self) -> &'a str {
        self.suite.strip_prefix("clang-").unwrap_or(self.suite)
    }

    /// `None` for a suite that runs no shaders.
    pub(super) fn api(&self) -> Option<&'a str> {
        self.suite
            .split('-')
            .find(|part| ["vk", "d3d12", "mtl"].contains(part))
    }

    pub(super) fn driver_name(&self) -> &'a str {
        let recorded = self.setup.and_then(|setup| setup.driver.as_deref());
        recorded
            .filter(|_| self.platform() == "vk")
            .unwrap_or(self.platform())
    }

    /// Whether the two are known to use one build of one compiler.
    pub(super) fn same_compiler(&self, other: &Self) -> bool {
        let (program, checkout, _) = self.compiler();
        let build =
            |setup: &'a Setup| (setup.compilers.get(program), setup.checkouts.get(checkout));
        self.compiler() == other.compiler() && self.alike(other, |a, b| build(a) == build(b))
    }

    /// Whether the two are known to run on one driver.
    pub(super) fn same_driver(&self, other: &Self) -> bool {
        let driver = |setup: &'a Setup| (&setup.driver, &setup.device);
        self.platform() == other.platform()
            && self.alike(other, |a, b| {
                self.platform() != "vk" || driver(a) == driver(b)
            })
    }

    fn alike(&self, other: &Self, same: impl Fn(&'a Setup, &'a Setup) -> bool) -> bool {
        self.run == other.run || self.setup.zip(other.setup).is_some_and(|(a, b)| same(a, b))
    }
}
