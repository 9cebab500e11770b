//! The `rigscope` command.

fn main() -> std::process::ExitCode {
    rigscope::run_command_line()
}
