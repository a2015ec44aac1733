name: puzzlepipe
description: Check Vexed, Ball Sort and Voltorb Flip level packs, and annotate what is wrong
branding:
  icon: grid
  color: purple
inputs:
  config:
    description: The config to run
    default: puzzlepipe.toml
  args:
    description: More flags for `puzzlepipe run`, with spaces between them
    default: ""
  exec:
    description: Whether the config may run programs, which a pull request could then change
    default: "false"
runs:
  using: composite
  steps:
    - id: fetch
      shell: bash
      env:
        REF: ${{ github.action_ref }}
        RELEASES: ${{ github.server_url }}/${{ github.action_repository }}/releases/download
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" fetch'
    - id: built
      if: steps.fetch.outputs.build
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/puzzlepipe/bin
        key: ${{ steps.fetch.outputs.build }}
    - if: steps.fetch.outputs.build && steps.built.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" build'
    - if: steps.fetch.outputs.build && steps.built.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/puzzlepipe/bin
        key: ${{ steps.fetch.outputs.build }}
    - id: results
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/puzzlepipe/results
        key: puzzlepipe-results-${{ hashFiles(inputs.config) }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: |
          puzzlepipe-results-${{ hashFiles(inputs.config) }}-
          puzzlepipe-results-
    - shell: bash
      env:
        CONFIG: ${{ inputs.config }}
        ARGUMENTS: ${{ inputs.args }}
        EXEC: ${{ inputs.exec }}
        BASE: ${{ github.event.pull_request.base.sha }}
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" check'
    # The searches of a failed or cancelled check are as good as any.
    - if: always() && steps.results.outputs.cache-primary-key
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/puzzlepipe/results
        key: ${{ steps.results.outputs.cache-primary-key }}
