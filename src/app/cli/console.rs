//! Windows gives a console to a program that is started by a double click or by *Open with*. The window needs none.

/// Closes the console if it was made for this process alone. Says whether it did, after which nobody sees stderr.
#[cfg(windows)]
pub(super) fn close_if_unshared() -> bool {
    use std::io::IsTerminal;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleProcessList(processes: *mut u32, capacity: u32) -> u32;
        safe fn FreeConsole() -> i32;
    }
    let mut processes = [0; 2];
    // SAFETY: the list has room for as many ids as is stated.
    let sharing = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) };
    // A program that starts ours and reads its errors must not be left waiting for a dialog.
    sharing == 1 && std::io::stderr().is_terminal() && FreeConsole() != 0
}

#[cfg(not(windows))]
pub(super) fn close_if_unshared() -> bool {
    false
}

pub(super) fn show_in_a_dialog(error: &impl ToString) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("rigscope");
    dialog.set_description(error.to_string()).show();
}
