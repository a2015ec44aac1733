- id: puzzlepipe-check
  name: puzzlepipe check
  description: Check level packs and replay their stored solutions
  entry: puzzlepipe check
  language: rust
  files: (?i)\.(ini|vxl|pdb|voltorb)$
  require_serial: true
- id: puzzlepipe-fix
  name: puzzlepipe fix
  description: Mend broken solutions and unreachable pars in level packs
  entry: puzzlepipe fix
  language: rust
  files: (?i)\.(ini|vxl|pdb|voltorb)$
  require_serial: true
