//! What differs between the desktops that the window runs on.

/// The key that goes with most shortcuts.
pub(crate) const COMMAND_KEY: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// Whether there is an X server. Nearly every Wayland desktop has one too.
pub(crate) fn offers_x11() -> bool {
    is_set("DISPLAY")
}

/// Whether a file that is dropped on the window arrives. On Wayland alone, winit does not report it.
pub(crate) fn takes_drops() -> bool {
    cfg!(any(test, windows, target_os = "macos")) || offers_x11()
}

/// An invitation to drop a file or, where that cannot work, the other way to do the same.
pub(crate) fn invitation(to_drop: &'static str, otherwise: &'static str) -> &'static str {
    if takes_drops() { to_drop } else { otherwise }
}
