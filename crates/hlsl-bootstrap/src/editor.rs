//! Changes to a store. The list of tools is replaced last on an install and first on a
//! removal, so a kill at any moment leaves only a prefix that nobody uses.

use camino::Utf8PathBuf;
use hlsl_fs::{Access, Environment, Lock};
use hlsl_process::CancelToken;

use crate::record::{Entry, Record};
use crate::{Conda, Error, Result, Store, Tool, shelf};

/// Between a tool's name and the random end of its prefix's. `cmake-master` could be a user's.
const OWN_MARK: &str = "-hd-";

/// The sole right to change a [`Store`].
#[derive(Debug)]
pub struct Editor {
    store: Store,
    holder: String,
    cancel: CancelToken,
    _lock: Lock,
}

impl Store {
    /// Refuses a place that the tools could not be used from.
    pub fn check_path(&self) -> Result<()> {
        // These would split a list of paths, `LDFLAGS`, or a line of Clang's configuration.
        let splits = |c: char| c.is_whitespace() || ",:;'\"\\$#".contains(c);
        match cfg!(unix) && self.dir().as_str().contains(splits) {
            true => Err(Error::UnusablePath(self.dir().into())),
            false => Ok(()),
        }
    }

    /// Waits until nobody else is changing it. A damaged list of tools is begun anew.
    /// `holder` and `on_wait` are as for [`Lock::acquire`].
    pub fn edit(
        &self,
        holder: &str,
        on_wait: impl FnOnce(&[String]),
        cancel: &CancelToken,
    ) -> Result<Editor> {
        let file = self.dir().join("locks/editor.lock");
        let is_cancelled = || cancel.is_cancelled();
        let mut lock = Lock::wait(&file, Access::Exclusive, holder, on_wait, is_cancelled)?;
        lock.mark_recovered()?;
        match Record::read(self.dir()) {
            Err(Error::Damaged(..)) => Record::default().write(self.dir())?,
            read => drop(read?),
        }
        Ok(Editor {
            store: self.clone(),
            holder: holder.into(),
            cancel: cancel.clone(),
            _lock: lock,
        })
    }
}

impl Editor {
    /// Installs `tool`, unless it is there, whole and current. From now on it is offered in
    /// place of the program that `env` has for it.
    pub fn install(&self, tool: Tool, env: &Environment) -> Result<()> {
        self.store.check_path()?;
        let mut env = env.clone();
        self.store.withdraw(&mut env);
        let mut all = self.store.installed()?.into_iter();
        let mut entry = match all.find(|it| it.tool() == tool) {
            Some(old) if old.is_current() && old.is_whole() => old.entry,
            old => Entry {
                displaces: old.map(|it| it.entry.displaces).unwrap_or_default(),
                ..self.create(tool, &Conda::find(&env)?, &env)?
            },
        };
        let mut rivals = tool.rivals_in(&env);
        rivals.retain(|it| !entry.displaces.contains(it));
        entry.displaces.extend(rivals);
        let mut record = Record::read(self.store.dir())?;
        record.tools.insert(tool.name().into(), entry);
        record.write(self.store.dir())
    }

    /// Waits until no command uses a tool, and removes these; with none named, all.
    pub fn remove(&self, tools: &[Tool], on_wait: impl FnOnce(&[String])) -> Result<()> {
        let (file, is_cancelled) = (self.store.users_lock(), || self.cancel.is_cancelled());
        let lock = Lock::wait(
            &file,
            Access::Exclusive,
            &self.holder,
            on_wait,
            is_cancelled,
        );
        let mut lock = lock?;
        lock.mark_recovered()?;
        let mut record = Record::read(self.store.dir())?;
        let stays = |name: &str| !tools.is_empty() && tools.iter().all(|it| it.name() != name);
        // A later release's tool is among these, and would not be known for a leftover.
        let unlisted = record.tools.extract_if(.., |name, _| !stays(name));
        let unlisted = Vec::from_iter(unlisted.map(|it| self.store.prefixes().join(it.1.prefix)));
        record.write(self.store.dir())?;
        for prefix in unlisted.into_iter().chain(self.store.leftovers()?) {
            if prefix.exists() {
                fs_err::remove_dir_all(prefix)?;
            }
        }
        Ok(())
    }

    /// Deletes what an interrupted install or an upgrade has left, unless a tool is in use.
    pub fn tidy(&self) -> Result<()> {
        let file = self.store.users_lock();
        if let Some(_lock) = Lock::try_acquire(&file, Access::Exclusive, &self.holder)? {
            for prefix in self.store.leftovers()? {
                // A killed command's conda may still be writing there. The next one tries again.
                let _ = fs_err::remove_dir_all(prefix);
            }
        }
        Ok(())
    }

    fn create(&self, tool: Tool, conda: &Conda, env: &Environment) -> Result<Entry> {
        // A prefix cannot be renamed. So each attempt has a name of its own, which also
        // keeps it from the conda of an attempt that was killed.
        fs_err::create_dir_all(self.store.prefixes())?;
        let name = tempfile::Builder::new()
            .prefix(&format!("{tool}{OWN_MARK}"))
            .tempdir_in(self.store.prefixes())?;
        let prefix = hlsl_fs::canonicalize(&name)?;
        name.close()?;
        let made = conda.create(tool, &prefix, &[], env, &self.cancel);
        let file = made.and_then(|_| shelf::stock(tool, &prefix));
        Ok(Entry {
            file: file.inspect_err(|_| drop(fs_err::remove_dir_all(&prefix)))?,
            prefix: prefix.file_name().unwrap_or_default().into(),
            packages: Vec::from_iter(tool.packages().iter().map(|&it| it.into())),
            displaces: Vec::new(),
        })
    }
}

impl Store {
    /// The prefixes that it has made, and that belong to no tool. Whatever else is in their
    /// directory, which may be a link to another disk, is not its own.
    pub fn leftovers(&self) -> Result<Vec<Utf8PathBuf>> {
        let record = Record::read(self.dir())?;
        let is_listed = |name: &str| record.tools.values().any(|it| it.prefix == name);
        let entries = self.prefixes().read_dir_utf8().into_iter().flatten();
        let unlisted = entries.flatten().filter(|it| !is_listed(it.file_name()));
        let own = unlisted.filter(|it| {
            names_a_prefix(it.file_name()) && it.file_type().is_ok_and(|it| it.is_dir())
        });
        Ok(own.map(|it| it.into_path()).collect())
    }
}

fn names_a_prefix(name: &str) -> bool {
    let random = name
        .rsplit_once(OWN_MARK)
        .filter(|it| Tool::named(it.0).is_some());
    random.is_some_and(|it| it.1.len() == 6)
}
