//! The main path: sockets and props, blends, pictures, the commands' manners, and the window.

mod blends;
mod commands;
mod manual;
mod pictures;
mod sockets;
#[cfg(target_os = "linux")]
mod window;
