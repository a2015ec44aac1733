packs:
  # The job runs in every pipeline of the project, but never starts one: GitLab makes no pipeline of `.post`
  # alone. That stage exists whatever `stages` lists, and with no needs the job starts at once.
  stage: .post
  needs: []
  rules:
    - when: on_success
  inherit:
    default: [tags]
