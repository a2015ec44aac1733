{heading}
  image: python:3
  variables:
    CONFIG: {config}
    # It signs the cached results. No commit can put a file into .git.
    PUZZLEPIPE_CACHE_KEY_FILE: .git/puzzlepipe-cache-key
  cache:
    key: puzzlepipe
    paths: [.puzzlepipe-cache, .git/puzzlepipe-cache-key]
    when: always
  script:
    - pip install --quiet puzzlepipe=={version}
    - |
      if [ -n "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}" ]; then

        git fetch --quiet --depth 1 origin "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
        puzzlepipe diff --no-exec "FETCH_HEAD:$CONFIG" "$CONFIG" || true
      fi
    - >-
      puzzlepipe run "$CONFIG" --no-exec --check --severity stale-output=error --cache .puzzlepipe-cache
      ${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--since FETCH_HEAD}
      --also gitlab=puzzlepipe-quality.json --also junit=puzzlepipe-levels.xml --also html=puzzlepipe-levels.html
  artifacts:
    when: always
    expose_as: levels
    paths: [puzzlepipe-levels.html]
    reports:
      codequality: puzzlepipe-quality.json
      junit: puzzlepipe-levels.xml
