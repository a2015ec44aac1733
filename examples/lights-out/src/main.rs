//! puzzlepipe's whole command line, with the plugins of this example.

fn main() -> std::process::ExitCode {
    puzzlepipe::main(lights_out::plugins(puzzlepipe::builtin()))
}
