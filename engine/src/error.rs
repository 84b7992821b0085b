//! The engine's one error type.

use std::any::Any;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The result of anything in the engine that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, worded for the person running the program.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no Vulkan driver, or no device that will do.
    #[error("{0}")]
    NoDevice(String),
    /// The device stopped responding. Nothing more can run on it.
    #[error("the GPU was lost: its driver crashed, was reset or was unplugged")]
    DeviceLost,
    /// A resource did not fit. Dropping others and trying again may work.
    #[error("out of memory for the GPU: {0}")]
    OutOfMemory(String),
    /// Any other failure in Vulkan, or a message from its validation layer.
    #[error("Vulkan: {0}")]
    Vulkan(String),
    /// The window could not be opened or drawn to.
    #[error("window: {0}")]
    Window(String),
    /// There is no headset, or its runtime has failed.
    #[error("OpenXR: {0}")]
    Headset(String),
    /// A value is out of range or a call is out of place.
    #[error("{0}")]
    Invalid(String),
    /// A file could not be read, understood or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file at fault.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A job panicked, or its pool shut down before it ran.
    #[error("a job {0}")]
    Job(String),
}

impl Error {
    /// Returns the error of a job or a thread that panicked with this payload.
    pub(crate) fn of_panic(panic: &(dyn Any + Send)) -> Self {
        let message = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        Self::Job(format!("panicked: {}", message.unwrap_or("no message")))
    }

    #[doc(hidden)]
    pub fn in_file<C: Display>(path: &Path) -> impl Fn(C) -> Self {
        move |cause| Self::File { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// Returns [`Error::Invalid`] with the message unless the condition holds. NaN fails any comparison.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use require;
