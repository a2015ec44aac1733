//! The `puzzlepipe` command.

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    give_large_blocks_back();
    puzzlepipe::main(puzzlepipe::builtin())
}

/// Makes glibc return large blocks to the system. By default it keeps freed blocks of up to 32 MiB,
/// so a search that frees many holds twice what it has leased, and breaks `--memory`: 343 MiB under
/// a cap of 300, against 193 with these settings.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn give_large_blocks_back() {
    // SAFETY: `mallopt` takes no pointers, and no other thread exists yet to be in the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 16 << 20);
    }
}
