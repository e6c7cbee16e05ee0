# Copy this file into your repository, include it, and extend the job: see docs/guides/ci.md.
# It has never run on GitLab. Its scripts are tested against a mock of the API.
.assay-gate:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - node node_modules/graph-assay/ci/gate.mjs
  # It runs whether the gate passed or not, and cannot change the job's exit code.
  after_script:
    - node node_modules/graph-assay/ci/post.mjs gitlab
  artifacts:
    when: always
    expose_as: gate
    paths:
      - assay-gate.md
    reports:
      junit: assay-gate.xml
