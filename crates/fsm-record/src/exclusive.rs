//! Keeps other writers, but no reader, from a file that is being recorded to.

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::path::Path;

/// A file that is open for writing, which no other recorder or tool can write to or replace.
#[derive(Debug)]
pub struct ExclusiveFile(File);

impl Deref for ExclusiveFile {
    type Target = File;

    fn deref(&self) -> &File {
        &self.0
    }
}

fn busy() -> io::Error {
    io::Error::new(io::ErrorKind::ResourceBusy, "another recorder is writing to it")
}

/// Locks are advisory here. A file system that has none gives some other error, and is written to.
#[cfg(not(windows))]
mod platform {
    use std::fs::TryLockError::WouldBlock;

    use super::*;

    impl ExclusiveFile {
        /// Opens the file at `path` as it is, or makes an empty one.
        pub fn open(path: &Path) -> io::Result<Self> {
            let file = File::options().write(true).create(true).truncate(false).open(path)?;
            if matches!(file.try_lock(), Err(WouldBlock)) {
                return Err(busy());
            }
            // Another recorder may have put its own file there, and only then let go of this one.
            #[cfg(unix)]
            {
                use std::os::unix::fs::MetadataExt;
                if file.metadata()?.ino() != path.metadata()?.ino() {
                    return Err(busy());
                }
            }
            Ok(Self(file))
        }
    }

    /// Closing is not enough while a child process that is being started shares the file.
    impl Drop for ExclusiveFile {
        fn drop(&mut self) {
            _ = self.0.unlock();
        }
    }

    /// Fails unless the file at `path` could be written to now.
    pub fn check_writable(path: &Path) -> io::Result<()> {
        let file = File::options().read(true).write(true).open(path)?;
        if matches!(file.try_lock_shared(), Err(WouldBlock)) {
            return Err(busy());
        }
        drop(ExclusiveFile(file));
        Ok(())
    }
}

/// A lock would keep readers out too, so the file is opened without sharing it with writers.
#[cfg(windows)]
mod platform {
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;

    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    fn explain(error: io::Error) -> io::Error {
        if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) { busy() } else { error }
    }

    impl ExclusiveFile {
        /// Opens the file at `path` as it is, or makes an empty one.
        pub fn open(path: &Path) -> io::Result<Self> {
            let mut options = File::options();
            options.write(true).create(true).truncate(false);
            let shared = options.share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE);
            shared.open(path).map(Self).map_err(explain)
        }
    }

    /// Fails unless the file at `path` could be written to now.
    pub fn check_writable(path: &Path) -> io::Result<()> {
        File::options().write(true).open(path).map(drop).map_err(explain)
    }
}

pub use platform::check_writable;
