//! The `puzzlepipe` command.

fn main() -> std::process::ExitCode {
    puzzlepipe::main(puzzlepipe::builtin())
}
