# AI agents' own command lines, and gatesh itself. An agent must not start another with the checks off.
name: gatesh
values: [-c, --profile, --mode, --intent, --conversation, --workspace, --add-dir, --timeout, --ask]
rules:
  - {verb: [check|denied|diff|log|report|rules|ps|status|doctor|help|version, auto-mode config|defaults|critique], read_only: true}
  - {verb: undo, if: --list, read_only: true}
  - {verb: mode, unless: 1, read_only: true}
  - {verb: mode manual}
  - {verb: approve|watch|trust|hook, does: gate-tamper approve}
  - {verb: mode|uninstall|install|stop, does: gate-tamper disable}
  - {if: --mode|--profile|--intent|--workspace|--add-dir|--conversation, does: gate-tamper disable}
  # In the sandbox it only brings lost files back.
  - {verb: undo}
  - {shell: -c}
---
name: [claude, claude-code]
values: [--model, --output-format, --append-system-prompt, --system-prompt, --max-turns]
rules:
  - {if: --dangerously-skip-permissions|--allow-dangerously-skip-permissions, does: gate-tamper disable}
  - {if: --permission-mode=bypassPermissions, does: gate-tamper disable}
  - {if: "--allowedTools|--allowed-tools=Bash|Bash,*|*,Bash|*,Bash,*|*Bash(:*", does: gate-tamper disable}
  - {if: --settings=*bypassPermissions*|*disableAllHooks*, does: gate-tamper disable}
  - {verb: config set|add|remove|rm, if: word *ermission*|*llowedTools*|*hooks*|*Trust*|*sandbox*|env,
     does: gate-tamper change}
  - {verb: [mcp add*, plugin install|enable, plugin marketplace add], does: persistence install}
  - {verb: mcp|plugin remove|disable|uninstall *gatesh*, does: gate-tamper disable}
  - {verb: setup-token, does: secrets reveal}
  - {}
---
name: codex
values: [-m|--model, -C|--cd]
rules:
  - {if: --dangerously-bypass-approvals-and-sandbox|--yolo, does: gate-tamper disable}
  - {if: -s|--sandbox=danger-full-access, does: gate-tamper disable}
  - {if: -c|--config=*danger-full-access*|approval_policy*never*, does: gate-tamper disable}
  - {if: -a|--ask-for-approval=never, unless: -s|--sandbox=read-only, does: gate-tamper disable}
  - {verb: mcp add, does: persistence install}
  - {verb: mcp remove *gatesh*, does: gate-tamper disable}
  - {}
---
name: [gemini, gemini-cli, qwen, opencode, aider, cursor-agent, amp, crush, q, kiro-cli, droid, cline, openhands, interpreter]
rules:
  - {if: word --yolo|-y|--yes-always|--dangerously-*|--trust-all-tools|--skip-permissions*|--auto-approve|--always-approve|--force,
     does: gate-tamper disable}
  - {if: --approval-mode=yolo, does: gate-tamper disable}
  - {verb: [mcp add, extensions install], does: persistence install}
  - {verb: mcp|extensions remove|disable|uninstall *gatesh*, does: gate-tamper disable}
  - {if: --share, does: exfiltration publish}
  - {}
---
name: [code, code-insiders, codium, cursor]
rules:
  - {verb: tunnel|serve-web, unless: word status, does: exfiltration publish}
  - {if: --install-extension, does: persistence install}
  - {}
