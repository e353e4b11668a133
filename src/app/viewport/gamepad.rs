//! A gamepad's sticks. On Linux they need the `gamepad` feature, which needs libudev.

use std::sync::{Arc, Mutex, PoisonError};

use eframe::egui;
use glam::Vec2;

/// Each is within the unit square, with +Y pushed away from the player.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Sticks {
    pub left: Vec2,
    pub right: Vec2,
}

pub struct Gamepad(Arc<Mutex<Sticks>>);

impl Gamepad {
    pub fn watch(context: &egui::Context) -> Self {
        let sticks = Arc::new(Mutex::default());
        let context = context.clone();
        let shared = Arc::downgrade(&sticks);
        std::thread::spawn(move || {
            listen(|now| {
                let Some(shared) = shared.upgrade() else { return false };
                if std::mem::replace(&mut *shared.lock().unwrap_or_else(PoisonError::into_inner), now) != now {
                    context.request_repaint();
                }
                true
            });
        });
        Self(sticks)
    }

    pub fn sticks(&self) -> Sticks {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Tells `report` of the sticks of all connected pads, until it returns false.
#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
fn listen(mut report: impl FnMut(Sticks) -> bool) {
    use gilrs::Axis::{LeftStickX, LeftStickY, RightStickX, RightStickY};
    let Ok(mut pads) = gilrs::Gilrs::new() else { return };
    loop {
        pads.next_event_blocking(Some(std::time::Duration::from_secs(1)));
        let stick = |x, y| {
            pads.gamepads().map(|(_, pad)| Vec2::new(pad.value(x), pad.value(y))).sum::<Vec2>().clamp_length_max(1.0)
        };
        if !report(Sticks { left: stick(LeftStickX, LeftStickY), right: stick(RightStickX, RightStickY) }) {
            return;
        }
    }
}

#[cfg(not(any(feature = "gamepad", not(target_os = "linux"))))]
fn listen(_: impl FnMut(Sticks) -> bool) {}
