# For CI runners: no host is granted beyond `network.allow`, the job's registries and the repository's
# remotes.
extends: dev
egress: listed
