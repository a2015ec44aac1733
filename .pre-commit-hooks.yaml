# The config says which files are packs, so no hook is given any. Each runs when a pack is deleted, too.
- id: puzzlepipe-check
  name: puzzlepipe check
  description: Check the packs that puzzlepipe.toml names, and replay their stored solutions. Needs Rust 1.95
  entry: puzzlepipe check
  language: rust
  pass_filenames: false
  always_run: true
- id: puzzlepipe-fix
  name: puzzlepipe fix
  description: Repair broken solutions and unreachable pars in the packs that puzzlepipe.toml names. Needs Rust 1.95
  entry: puzzlepipe fix
  language: rust
  pass_filenames: false
  always_run: true
- id: puzzlepipe-check-installed
  name: puzzlepipe check
  description: The same as puzzlepipe-check with the puzzlepipe that is installed, so that nothing is compiled
  entry: puzzlepipe check
  language: system
  pass_filenames: false
  always_run: true
- id: puzzlepipe-fix-installed
  name: puzzlepipe fix
  description: The same as puzzlepipe-fix with the puzzlepipe that is installed, so that nothing is compiled
  entry: puzzlepipe fix
  language: system
  pass_filenames: false
  always_run: true
