# Where credentials are kept, and what goes with them. The gate and the walls both read this (base/credentials.h).

# Hidden from commands even when a folder above them is open, and reading one needs the person's word. Every file
# that a table lists under `credentials` is one too, unless it is only a package manager's settings. The walls
# follow a `*` only in an open folder of the home, so the usual name is listed beside it.
stores:
  - ~/.cargo/credentials
  - ~/.cargo/credentials*
  - ~/.claude/.credentials.json
  - ~/.claude.json
  - ~/.codex/auth.json
  - ~/.config/containers/auth.json
  - ~/.config/gh/hosts.yml
  - ~/.config/git/credentials
  - ~/.config/helm/registry
  - ~/.config/pypoetry/auth.toml
  - ~/.gemini/oauth_creds.json
  - ~/.git-credentials
  - ~/.gnupg
  - ~/.gradle/gradle.properties
  - ~/.kube
  - ~/.local/share/keyrings
  - ~/.local/share/opencode/*auth.json
  - ~/.local/share/opencode/auth.json
  - ~/.m2/settings*
  - ~/.m2/settings.xml
  - ~/.netrc
  - ~/.npmrc
  - ~/.password-store
  - ~/.pulumi/credentials*
  - ~/.ssh
  - ~/.terraform.d/credentials*
  - ~/.yarnrc.yml
  - ~/Library/Keychains
  - /etc/gshadow*
  - /etc/kubernetes/*.conf
  - /etc/kubernetes/pki
  - /etc/letsencrypt
  - /etc/rancher/k3s/k3s.yaml
  - /etc/shadow*
  - /etc/ssh/ssh_host_*_key
  - /etc/ssl/private
  - /etc/wireguard
  - /run/secrets
  - /var/run/secrets

# Hidden whole, though all in them but the stores above is ordinary.
mixed: [~/.claude, ~/.codex, ~/.config/gh, ~/.docker, ~/.gemini, ~/.terraform.d]

# What a store holds that is no secret.
public:
  - "*.pub"
  - "*/.aws/config"
  - "*/.config/gcloud/active_config"
  - "*/.config/gcloud/configurations*"
  - "*/.gnupg/*.conf"
  - "*/.ssh/allowed_signers"
  - "*/.ssh/authorized_keys"
  - "*/.ssh/config"
  - "*/.ssh/known_hosts*"

# For any tool whose table lists the credential:
#   servers      variables with which the person points it at a server of their own
#   format       the file names such servers, and perhaps more files: kubeconfig, gh or aws
#   names_files  the variable holds paths
#   live         it keeps databases there, so it needs the folder itself and not a copy of each file
uses:
  ~/.aws: {format: aws}
  ~/.azure: {live: true}
  ~/.config/gcloud: {live: true}
  ~/.config/gh: {format: gh}
  ~/.kube/config: {format: kubeconfig}
  $ARGOCD_AUTH_TOKEN: {servers: ARGOCD_SERVER}
  $AWS_ACCESS_KEY_ID: {servers: [AWS_ENDPOINT_URL, AWS_ENDPOINT_URL_S3]}
  $CONSUL_HTTP_TOKEN: {servers: CONSUL_HTTP_ADDR}
  $DATABRICKS_TOKEN: {servers: DATABRICKS_HOST}
  $GH_TOKEN: {servers: GH_HOST}
  $GITLAB_TOKEN: {servers: [GITLAB_HOST, GITLAB_URI]}
  $GOOGLE_APPLICATION_CREDENTIALS: {names_files: true}
  $HF_TOKEN: {servers: HF_ENDPOINT}
  $KUBECONFIG: {names_files: true, format: kubeconfig}
  $NOMAD_TOKEN: {servers: NOMAD_ADDR}
  $SOPS_AGE_KEY_FILE: {names_files: true}
  $VAULT_TOKEN: {servers: VAULT_ADDR}

# For each kind that a table gives as its `registry`. No host is known here: the person's settings name them, and
# the defaults are what the package managers report.
#   settings           files that name registries, each with the variable that points the tool at another file
#   variables          variables that name registries
#   netrc              it signs in with ~/.netrc
#   reached_by_others  a daemon or root reaches it, never a command in the sandbox
registries:
  cargo:
    settings: [~/.cargo/config, ~/.cargo/config.toml]
    variables: CARGO_REGISTRIES_*_INDEX
  composer:
    settings: ~/.config/composer/config.json
  conda:
    settings: [~/.condarc $CONDARC, ~/.mambarc $MAMBARC]
    variables: [CONDA_CHANNEL_ALIAS, CONDA_CHANNELS, MAMBA_CHANNEL_ALIAS]
    netrc: true
  docker:
    reached_by_others: true
  gem:
    settings: [~/.gemrc, ~/.bundle/config $BUNDLE_USER_CONFIG]
  go:
    settings: ~/.config/go/env $GOENV
    variables: [GOPROXY, GOSUMDB]
    netrc: true
  helm:
    settings: ~/.config/helm/repositories.yaml $HELM_REPOSITORY_CONFIG
  hex:
    variables: HEX_MIRROR
  maven:
    settings: [~/.m2/settings.xml, ~/.gradle/gradle.properties, ~/.gradle/init.gradle]
    variables: MVNW_REPOURL
  npm:
    settings: [~/.npmrc $NPM_CONFIG_USERCONFIG, ~/.yarnrc, ~/.yarnrc.yml, ~/.bunfig.toml, ~/.config/pnpm/rc]
    variables: [NPM_CONFIG_REGISTRY, npm_config_registry, YARN_REGISTRY, YARN_NPM_REGISTRY_SERVER, BUN_CONFIG_REGISTRY,
                COREPACK_NPM_REGISTRY]
  nuget:
    settings: ~/.nuget/NuGet/NuGet.Config
  pub:
    variables: PUB_HOSTED_URL
  pypi:
    settings: [~/.pip/pip.conf $PIP_CONFIG_FILE, ~/.config/pip/pip.conf $PIP_CONFIG_FILE, ~/.config/uv/uv.toml $UV_CONFIG_FILE,
               ~/.config/pypoetry/config.toml, ~/.config/pdm/config.toml]
    variables: [PIP_INDEX_URL, PIP_EXTRA_INDEX_URL, PIP_FIND_LINKS, UV_INDEX, UV_INDEX_URL, UV_DEFAULT_INDEX,
                UV_EXTRA_INDEX_URL, TWINE_REPOSITORY_URL]
    netrc: true
  rustup:
    variables: [RUSTUP_DIST_SERVER, RUSTUP_UPDATE_ROOT]
  system:
    reached_by_others: true
