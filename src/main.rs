//! The `rigscope` command.

/// Loading touches much fresh memory, which this takes from the system in large pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    rigscope::run_command_line()
}
