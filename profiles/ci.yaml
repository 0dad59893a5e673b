# For CI runners. docs/reference/automation.md has the whole story.
extends: dev

# Each command is a step of a job: nobody is asked, the job's variables set the policy, the checkout can only
# tighten it, and the runner's control files and git's tokens are out of reach.
job: true

# No host is granted beyond `network.allow`, the job's registries and the repository's remotes.
egress: listed

# The runners' own tokens, whatever their values look like.
drop:
  - ACTIONS_ID_TOKEN_*
  - ACTIONS_RUNTIME_TOKEN
  - BUILDKITE_AGENT_ACCESS_TOKEN
  - CI_DEPENDENCY_PROXY_PASSWORD
  - CI_DEPLOY_PASSWORD
  - CI_JOB_JWT*
  - CI_JOB_TOKEN
  - CI_REGISTRY_PASSWORD
  - CI_REPOSITORY_URL
  - CIRCLE_OIDC_TOKEN*
  - GH_TOKEN
  - GITHUB_TOKEN
  - SYSTEM_ACCESSTOKEN
