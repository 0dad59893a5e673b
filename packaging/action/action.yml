name: gatesh
description: Lets a job run its steps under gatesh, and posts what they did as the job summary.
inputs:
  from:
    description: The path of gatesh's .deb, its tarball or an installed or built program. By default, the gatesh on PATH.
    default: ""
  policy:
    description: The job's configuration, as YAML text.
    default: ""
  learn:
    description: Lets through what would be asked about or is not listed, and prints the policy that the job needs.
    default: "false"
  services:
    description: The service containers that steps may reach.
    default: ${{ toJSON(job.services) }}
runs:
  using: node24
  main: set-up.js
  post: conclude.js
