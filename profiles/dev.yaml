# The default: everyday development. The other profiles extend this one.
#
# `~` is your home folder, and a relative path starts at the workspace. A path that does not exist
# is passed over. Whatever is not listed here is absent from the sandbox.

workspace: write # or read

filesystem:
  read:
    # The system. As root, only what other users could read.
    - /usr
    - /bin
    - /sbin
    - /lib
    - /lib32
    - /lib64
    - /libx32
    - /etc
    - /opt
    - /sys
    - /nix/store
    - /gnu/store
    - /snap
    - /run/current-system
    - /var/cache/fontconfig
    - /var/cache/man
    - /var/lib/apt/lists
    - /var/lib/ca-certificates
    - /var/lib/dpkg
    - /var/lib/rpm
    # Toolchains. Every folder on PATH is added, with the installation that it belongs to.
    - ~/.asdf
    - ~/.local/lib
    - ~/.local/pipx
    - ~/.local/share/fnm
    - ~/.local/share/mise
    - ~/.local/share/pipx
    - ~/.local/share/uv/python
    - ~/.local/share/uv/tools
    - ~/.nix-profile
    - ~/.nvm
    - ~/.pyenv
    - ~/.rbenv
    - ~/.rustup
    - ~/.sdkman
    # Harmless settings. git's are copied in, less anything secret, and the files that they name are added.
    - ~/.config/git/attributes
    - ~/.config/git/ignore
    - ~/.gitignore
    - ~/.gitignore_global
    - ~/.inputrc
    - ~/.tool-versions

# Shut even when a folder above them is open, as credential stores are in every profile.
hidden:
  - /sys/firmware
  - /sys/kernel/debug
  - /sys/kernel/tracing

# Read-only in the workspace, because programs outside the sandbox run or trust them. git's settings, and
# the folder that core.hooksPath names, are guarded as well.
protect:
  - "**/.git/hooks"
  - "**/.git/modules/**/hooks"
  - HEAD # with it, git could take the workspace itself for a repository's records
  - .claude/worktrees/*/.claude
  - .envrc
  - .gatesh.local.yaml
  - .gatesh.yaml
  - .mcp.json
  - opencode.json
  - opencode.jsonc

# Protected too, but git may check out your own versions of the files in these.
editor_folders: [.claude, .codex, .cursor, .devcontainer, .gemini, .idea, .opencode, .vscode, .zed]

# none: loopback only. listed: also `network.allow`, registries and the repository's remotes.
# granted: also whatever else the gate grants a command.
egress: granted

# Besides the usual harmless ones.
devices: [accel, dri, dxg, kfd, "nvidia*"]

# Removed, as are variables that look secret. Most point at sockets that are not there.
drop:
  - CLAUDE_CODE_MESSAGING_*
  - CODEX_SANDBOX*
  - DBUS_SESSION_BUS_ADDRESS
  - DISPLAY
  - GIT_ASKPASS
  - GPG_AGENT_INFO
  - SSH_AGENT_PID
  - SSH_ASKPASS
  - SSH_AUTH_SOCK
  - TMUX
  - VSCODE_GIT_*
  - VSCODE_IPC_*
  - WAYLAND_DISPLAY
  - XAUTHORITY
  - XDG_RUNTIME_DIR
  # The relay uses the proxy on the commands' behalf.
  - ALL_PROXY
  - all_proxy
  - HTTP_PROXY
  - http_proxy
  - HTTPS_PROXY
  - https_proxy
  - NO_PROXY
  - no_proxy
