//! The main path: sockets and props, blends, pictures, the commands' manners, and the window.

mod blends;
mod commands;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod drivers;
mod lights;
#[cfg(unix)]
mod manual;
mod pictures;
mod portable;
mod sockets;
mod toon;
mod videos;
#[cfg(target_os = "linux")]
mod window;
