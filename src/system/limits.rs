//! The resource limits that a process inherits, as `ulimit` sets them.

#[cfg(unix)]
mod unix {
    use std::sync::LazyLock;

    use nix::libc::{RLIM_INFINITY, rlim_t};
    use nix::sys::resource::{Resource, getrlimit, setrlimit};

    const STACK: rlim_t = 8 << 20;

    /// A limit that can make a sound runtime fail.
    struct ResourceLimit {
        resource: Resource,
        /// `ulimit`'s option for it.
        flag: char,
        /// How much one of `ulimit`'s units is.
        unit: rlim_t,
        /// The least that a usual login has.
        usual: rlim_t,
    }

    impl ResourceLimit {
        const fn new(resource: Resource, flag: char, unit: rlim_t, usual: rlim_t) -> Self {
            Self {
                resource,
                flag,
                unit,
                usual,
            }
        }
    }

    const LIMITS: &[ResourceLimit] = &[
        ResourceLimit::new(Resource::RLIMIT_AS, 'v', 1024, RLIM_INFINITY),
        ResourceLimit::new(Resource::RLIMIT_DATA, 'd', 1024, RLIM_INFINITY),
        ResourceLimit::new(Resource::RLIMIT_FSIZE, 'f', 1024, RLIM_INFINITY),
        ResourceLimit::new(Resource::RLIMIT_CPU, 't', 1, RLIM_INFINITY),
        ResourceLimit::new(Resource::RLIMIT_STACK, 's', 1024, STACK),
        ResourceLimit::new(Resource::RLIMIT_NOFILE, 'n', 1, 1024),
        #[cfg(target_os = "linux")]
        ResourceLimit::new(Resource::RLIMIT_NPROC, 'u', 1, 1024),
    ];

    /// One that is tighter than usual, as this process has inherited it.
    #[derive(Clone, Copy)]
    pub struct TightLimit {
        limit: &'static ResourceLimit,
        soft: rlim_t,
    }

    impl TightLimit {
        fn now(limit: &'static ResourceLimit) -> Option<Self> {
            let (soft, _) = getrlimit(limit.resource).ok()?;
            (soft < limit.usual).then_some(Self { limit, soft })
        }

        /// Such as "ulimit -d 100000".
        pub fn command(self) -> String {
            format!(
                "ulimit -{} {}",
                self.limit.flag,
                self.soft / self.limit.unit
            )
        }

        /// What is left of it after [`set_aside`], which cannot pass a hard limit.
        pub fn remainder(self) -> Option<Self> {
            Self::now(self.limit)
        }

        /// Puts it back in force. It allocates nothing, so it can run between fork and exec.
        pub fn impose(self) {
            if let Ok((_, hard)) = getrlimit(self.limit.resource) {
                let _ = setrlimit(self.limit.resource, self.soft, hard);
            }
        }
    }

    /// Lifts this process's limits, and returns the tight ones that it had when first called.
    /// They are meant for the probes: cldoctor itself must keep working to name them.
    pub fn set_aside() -> &'static [TightLimit] {
        static INHERITED: LazyLock<Vec<TightLimit>> = LazyLock::new(|| {
            let tight = LIMITS.iter().filter_map(TightLimit::now).collect();
            lift();
            tight
        });
        &INHERITED
    }

    /// Lets this process open `count` more files than its limit says, if the hard one allows.
    pub fn allow_more_files(count: rlim_t) {
        if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
            let soft = soft.saturating_add(count).min(hard);
            let _ = setrlimit(Resource::RLIMIT_NOFILE, soft, hard);
        }
    }

    /// Raises the hard limits, where this process has the right. That changes nothing until [`lift`] is called.
    /// It allocates nothing, so it can run between fork and exec.
    pub fn make_liftable() {
        for limit in LIMITS {
            if let Ok((soft, hard)) = getrlimit(limit.resource) {
                let _ = setrlimit(limit.resource, soft, hard.max(limit.usual));
            }
        }
    }

    /// Raises each to the usual, as far as this process has the right.
    pub fn lift() {
        make_liftable();
        for limit in LIMITS {
            if let Ok((soft, hard)) = getrlimit(limit.resource) {
                let _ = setrlimit(limit.resource, soft.max(limit.usual).min(hard), hard);
            }
        }
    }
}

#[cfg(unix)]
pub use unix::*;

#[cfg(windows)]
pub fn lift() {}

/// The memory that this process can still get, within its cgroup's limit and its own.
pub fn memory_within_reach() -> Option<u64> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    let own_id = sysinfo::get_current_pid().ok()?;
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[own_id]), false);
    let process = system.process(own_id)?;

    let mut bounds = Vec::from_iter(Some(system.available_memory()).filter(|bytes| *bytes > 0));
    // A cgroup's "free" memory leaves out its cache of files, which gives way.
    let cgroup = process.cgroup_limits();
    bounds.extend(cgroup.map(|limits| limits.total_memory.saturating_sub(limits.rss)));
    #[cfg(target_os = "linux")]
    {
        use nix::sys::resource::{Resource, getrlimit};
        for (resource, used) in [
            (Resource::RLIMIT_AS, process.virtual_memory()),
            (Resource::RLIMIT_DATA, process.memory()),
        ] {
            bounds.extend(getrlimit(resource).map(|(soft, _)| soft.saturating_sub(used)));
        }
    }
    bounds.into_iter().min()
}
