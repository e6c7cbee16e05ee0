# This action has never run on GitHub. Its steps are tested against a mock of the API, and checked with actionlint.
name: graph-assay gate
description: Fails if a candidate is slower or less correct than a baseline, and posts the verdict.
inputs:
  baseline:
    description: The system to compare with. A built-in name, an endpoint's URL, or a name from assay.yaml.
    required: true
  candidate:
    description: The system to judge.
    required: true
  arguments:
    description: Further arguments of `assay gate`. Quotes keep words together, and nothing is expanded.
    default: ""
  name:
    description: Tells this gate's comment from those of other gates on the same pull request.
    default: gate
  token:
    description: The token for the comment. If it is empty, there is no comment.
    default: ${{ github.token }}
  working-directory:
    description: Where the gate runs, and where it writes assay-gate.md, assay-gate.xml and the ledger.
    default: .
  assay:
    description: The program, from the working directory.
    default: node_modules/.bin/assay
runs:
  using: composite
  steps:
    - name: Run the gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ASSAY_PROGRAM: ${{ inputs.assay }}
        ASSAY_BASELINE: ${{ inputs.baseline }}
        ASSAY_CANDIDATE: ${{ inputs.candidate }}
        ASSAY_ARGUMENTS: ${{ inputs.arguments }}
      run: exec node "$GITHUB_ACTION_PATH/ci/gate.mjs"
    - name: Post the verdict
      if: ${{ !cancelled() }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ASSAY_GATE_NAME: ${{ inputs.name }}
        ASSAY_COMMENT_TOKEN: ${{ inputs.token }}
        ASSAY_PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: node "$GITHUB_ACTION_PATH/ci/post.mjs" github
