//! What can go wrong in drawing, and the log that catches wgpu's errors, which would otherwise be panics.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use glam::UVec2;

use crate::progress::Cancelled;

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error(
        "no graphics adapter was found. Install a Vulkan, Metal or DirectX 12 driver; on Debian and Ubuntu, mesa-vulkan-drivers has one that needs no GPU"
    )]
    NoAdapter,
    #[error(
        "the graphics adapter {0} is too limited: it has no storage buffers in vertex shaders. Install a Vulkan driver; on Debian and Ubuntu, mesa-vulkan-drivers"
    )]
    TooLimited(String),
    #[error("the graphics device failed: {0}")]
    Device(String),
    #[error("the graphics device was lost ({0})")]
    DeviceLost(String),
    #[error("the size must be from 1 to {max_side} pixels a side, not {}x{}", size.x, size.y)]
    BadSize { size: UVec2, max_side: u32 },
    #[error("there is not enough memory for a picture of {}x{} pixels", .0.x, .0.y)]
    OutOfMemory(UVec2),
    #[error("no frame has been drawn")]
    NothingDrawn,
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// How many errors a device had raised at some moment. Two marks differ if an error came between them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct ErrorMark(u64);

#[derive(Default)]
struct ErrorState {
    mark: ErrorMark,
    /// The first error since the last was taken. Those that follow it are mostly its consequences.
    first: String,
    is_pending: bool,
}

/// A device's errors and its loss, from whichever thread meets them.
#[derive(Default)]
pub(super) struct ErrorLog {
    errors: Mutex<ErrorState>,
    lost_reason: OnceLock<String>,
    listener: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl ErrorLog {
    /// Takes over the device's callbacks for errors and loss.
    pub fn attach(device: &wgpu::Device) -> Arc<Self> {
        let log = Arc::new(Self::default());
        let for_errors = Arc::clone(&log);
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| for_errors.record(&error.to_string())));
        let for_loss = Arc::clone(&log);
        device.set_device_lost_callback(move |reason, message| {
            for_loss.lost_reason.get_or_init(|| if message.is_empty() { format!("{reason:?}") } else { message });
            for_loss.notify();
        });
        log
    }

    pub fn record(&self, message: &str) {
        let mut errors = self.errors();
        errors.mark.0 += 1;
        if errors.is_pending {
            return;
        }
        // wgpu gives an indented tree of causes, and a message is one line.
        errors.first = message.split_whitespace().collect::<Vec<_>>().join(" ");
        errors.is_pending = true;
        drop(errors);
        self.notify();
    }

    pub fn take(&self) -> Option<RenderError> {
        let mut errors = self.errors();
        std::mem::take(&mut errors.is_pending).then(|| RenderError::Device(errors.first.clone()))
    }

    pub fn mark(&self) -> ErrorMark {
        self.errors().mark
    }

    /// Fails if the device is lost or has raised an error since `mark`. That error then counts as taken.
    pub fn check_since(&self, mark: ErrorMark) -> Result<(), RenderError> {
        if let Some(reason) = self.lost_reason() {
            return Err(RenderError::DeviceLost(reason.to_owned()));
        }
        let mut errors = self.errors();
        if errors.mark == mark {
            return Ok(());
        }
        errors.is_pending = false;
        Err(RenderError::Device(errors.first.clone()))
    }

    pub fn lost_reason(&self) -> Option<&str> {
        self.lost_reason.get().map(String::as_str)
    }

    pub fn set_listener(&self, listener: Box<dyn Fn() + Send + Sync>) {
        self.listener.get_or_init(|| listener);
    }

    fn notify(&self) {
        if let Some(listener) = self.listener.get() {
            listener();
        }
    }

    fn errors(&self) -> MutexGuard<'_, ErrorState> {
        self.errors.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
