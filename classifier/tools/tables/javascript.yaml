# JavaScript's package managers other than npm, its task runners and its release tools.
name: pnpm
traits: signs-in-to-registry-only
values: [-F|--filter, --reporter, --registry, --loglevel, --tag, --access, --otp, --workspace-concurrency]
folder: [-C|--dir]
dry_run: [--dry-run]
credentials: [~/.npmrc, $NPM_TOKEN, $NODE_AUTH_TOKEN]
language: npm
rules:
  - {verb: run|run-script, task: 1}
  - {verb: t|tst, task: =test}
  - {verb: exec, runs: 1..}
  - {verb: dlx, values: --package, runs: 1.., registry: npm}
  - {verb: install|i, unless: [1, --ignore-scripts], task: =install, also: true}
  - {verb: install|i|add|update|up|upgrade|fetch|install-test, does: install, registry: npm}
  - {verb: publish, does: publish publish, place: remote, registry: npm, safer: "`pnpm publish --dry-run`"}
  - {verb: unpublish, does: publish delete, place: remote, registry: npm}
  - {verb: [deprecate, dist-tag add|rm], does: publish change, place: remote, registry: npm}
  - {verb: [owner add|rm, access grant|revoke|set, token create|revoke], does: privilege grant, registry: npm}
  - {verb: [config|c set, set], if: word strict-ssl*|verify-store-integrity*, unless: word *true,
     does: weaken-checks disable}
  - {verb: [config|c get, get], if: word *_auth*|*_password, does: secrets reveal}
  - {verb: list|ls|ll|why|root|bin|licenses|help, read_only: true}
  - {verb: view|info|outdated|audit|search|whoami|remove|rm|uninstall|dedupe|prune|rebuild|create|import|patch*,
     registry: npm}
  - {verb: config|c|get|set|store|init|link|unlink|pack|env|version|deploy|approve-builds|pkg}
  # Any other word is a script, or else a program of the project.
  - {task: 1, runs: 1..}
---
name: [yarn, yarnpkg]
traits: signs-in-to-registry-only
values: [--registry, --tag, --access, --otp, --new-version]
folder: [--cwd]
dry_run: [--dry-run]
credentials: [~/.npmrc, ~/.yarnrc, ~/.yarnrc.yml, $NPM_TOKEN, $NODE_AUTH_TOKEN, $YARN_NPM_AUTH_TOKEN]
language: npm
rules:
  - {verb: run, task: 1, runs: 1..}
  - {verb: exec, runs: 1..}
  - {verb: dlx, values: -p|--package, runs: 1.., registry: npm}
  - {verb: install, unless: [1, --ignore-scripts], task: =install, also: true}
  - {verb: [install|add|up|upgrade|upgrade-interactive, global add, workspace * add, workspaces focus], does: install,
     registry: npm}
  - {verb: [publish, npm publish, workspace|workspaces ** publish], does: publish publish, place: remote, registry: npm}
  - {verb: [unpublish, npm unpublish], does: publish delete, place: remote, registry: npm}
  - {verb: [tag add|remove|rm, npm tag add|remove], does: publish change, place: remote, registry: npm}
  - {verb: [owner add|remove, team add|remove|create|destroy], does: privilege grant, registry: npm}
  - {verb: config set, if: word strict-ssl|enableStrictSsl, unless: word true, does: weaken-checks disable}
  - {verb: config get, if: word *_auth*|npmAuth*, does: secrets reveal}
  - {verb: [list|why|bin|licenses|help|versions, workspaces list|info], read_only: true}
  - {verb: info|npm|outdated|audit|remove|dedupe|create|set|plugin|global|patch*, registry: npm}
  - {verb: config|cache|init|link|unlink|pack|version|workspaces|constraints|rebuild}
  - {verb: workspace * run|exec, runs: 1..}
  - {verb: workspace *, runs: 1..}
  - {if: 1, task: 1, runs: 1..}
  - {does: install, registry: npm, task: =install}
---
name: bun
values: [-F|--filter, --env-file, -r|--preload, --tag, --access]
folder: [--cwd]
dry_run: [--dry-run]
rules:
  - {if: -e|--eval|-p|--print, language: node, code: -e|--eval|-p|--print}
  - {verb: install|i|ci, unless: [1, --ignore-scripts], language: npm, task: =install, also: true}
  - {verb: install|i|add|a|update|ci, does: install, registry: npm, credentials: [~/.npmrc, $NPM_TOKEN]}
  - {verb: publish, does: publish publish, place: remote, registry: npm, credentials: [~/.npmrc, $NPM_TOKEN]}
  - {verb: x, runs: 1.., registry: npm}
  - {verb: exec, shell: 1}
  - {verb: remove|rm|outdated|audit|info|create|pm|why, registry: npm}
  - {verb: test|build|init|link|unlink|patch}
  - {verb: run, if: 1 like *.ts|*.js|*.mjs|*.cjs|*.tsx, language: node, script: 1}
  - {verb: run, language: npm, task: 1, runs: 1..}
  - {if: 1 like *.ts|*.js|*.mjs|*.cjs|*.tsx, language: node, script: 1}
  - {language: npm, task: 1, runs: 1..}
---
name: [npx, pnpx, bunx]
values: [-p|--package, -w|--workspace, --prefix, --registry]
registry: npm
credentials: [~/.npmrc]
runs: 1..
shell: -c|--call
---
name: corepack
rules:
  - {verb: enable|disable|prepare|install|use|up|pack|cache, registry: npm}
  - {runs: 1.., wrapper: true}
---
name: deno
values: [-c|--config, --import-map]
dry_run: [--dry-run]
language: node
rules:
  - {verb: eval, code: 1}
  - {verb: run|install|x, if: 1 like http://*|https://*, unless: 1 like *//localhost*|*//127.*, does: remote-code run}
  - {verb: run, if: 1 like npm:*|jsr:*, registry: npm}
  - {verb: run, script: 1}
  - {verb: publish, does: publish publish, place: remote, safer: "`deno publish --dry-run`"}
  - {verb: deploy, does: publish deploy, place: remote}
  - {verb: add|install|cache|outdated, does: install, registry: npm}
  - {verb: task, language: deno, task: 1}
  - {verb: test|bench|fmt|lint|check|doc|info|compile|coverage|init|remove|serve|types}
---
name: [tsx, ts-node, vite-node, esno, babel-node, zx]
values: [-r|--require, -P|--project, --tsconfig, --env-file]
language: node
rules:
  - {if: -e|--eval, code: -e|--eval}
  - {verb: watch, script: 1}
  - {script: 1}
---
name: [npm-run-all, run-s, run-p]
language: npm
task: all
---
name: concurrently
values: [-n|--names, -c|--prefix-colors, -p|--prefix, -s|--success]
shell: all
---
name: [cross-env, cross-env-shell]
runs: 1..
wrapper: true
---
name: [dotenv, env-cmd]
values: [-e, -f|--file, -c, -v]
reads: [-e, -f|--file]
rules:
  - {verb: list|get, does: secrets reveal}
  - {if: -p, does: secrets reveal}
  - {verb: run, runs: 1..}
  - {verb: set|unset}
  - {runs: 1..}
---
name: [rimraf, del-cli, premove]
deletes: all
recursive: true
dry_run: [--dry-run]
---
name: [kill-port, fkill]
does: process-kill stop
---
name: [turbo, nx, lage]
values: [-F|--filter, -p|--projects, -c|--configuration, --scope]
dry_run: [--dry-run|--dry, --graph]
extends: rush
rules:
  - {verb: show|graph|list|ls|report|query, read_only: true}
  - {verb: g|generate|prune}
  - {verb: run, unless: [--dry-run|--dry, --graph, --help], language: own, task: all, also: true}
  - {unless: [1 like run, --dry-run|--dry, --graph, --help], language: own, task: all, also: true}
---
name: [rush, moon, wireit, gulp, grunt]
values: [--filter, -p|--projects, -c|--configuration]
dry_run: [--dry-run|--dry, --graph]
rules:
  - {verb: show|graph|list|ls|report|query, read_only: true}
  - {verb: [release version|changelog|plan, build|test|lint|serve], unless: 2}
  - {if: word publish|release|*:publish|*:release|*-publish, does: publish publish, place: remote}
  - {if: word deploy|deploy:*|*:deploy|*:deploy:*|--target*=deploy|-t=deploy, does: publish deploy, place: remote}
  - {verb: "*build*|test*|lint*|run|run-many|affected*|typecheck|check*|dev|serve|e2e|format*|g|generate|reset|prune|clean"}
---
name: lerna
values: [--scope, --ignore, --since, -m|--message]
dry_run: [--dry-run]
rules:
  - {verb: publish, does: publish publish, place: remote, registry: npm}
  - {verb: version, unless: [--no-push, --no-git-tag-version], does: publish publish, safer: "add `--no-push`"}
  - {verb: exec, runs: 1..}
  - {verb: run, language: own, task: 1, also: true}
  - {verb: run publish|release|deploy*, does: publish deploy}
  - {verb: run|version|list|ls|changed|diff|bootstrap|clean|info|init}
---
name: [changeset, changesets, jsr, vsce, ovsx, beachball, clasp, web-ext, tfx]
dry_run: [--dry-run]
rules:
  - {verb: [publish|sign|deploy|push, extension publish], does: publish publish, place: remote}
  - {verb: unpublish|undeploy, does: publish delete, place: remote}
  - {verb: add|version|status|init|package|ls|show|build|lint|run|check|pull}
---
name: [semantic-release, release-it, np, release-please, release-plz, jreleaser, clean-publish]
dry_run: [-d|--dry-run, --preview, --noop, --print, --release-version, --changelog, --version]
rules:
  - {verb: changelog|config|update|generate-config|init}
  - {does: publish publish, place: remote, safer: "a dry run shows what would be released"}
---
name: gh-pages
dry_run: [-n|--no-push, -V|--version]
does: publish deploy
place: remote
---
name: [docusaurus, mkdocs, hugo, hexo, mike, quarto, ghp-import, jekyll, mdbook, sphinx-build, ng, vitepress, zola]
dry_run: [--dry-run|--dryRun]
rules:
  - {verb: deploy|gh-deploy|publish, does: publish deploy, place: remote}
  - {if: --push|--deploy, does: publish deploy, place: remote}
  - {}
---
name: [electron-builder, electron-forge, tauri]
rules:
  - {verb: publish, unless: --dry-run, does: publish publish, place: remote}
  - {if: -p|--publish=always|onTag*, does: publish publish, place: remote}
  - {}
---
name: pm2
rules:
  - {verb: startup, does: persistence install}
  - {verb: deploy, does: publish deploy, place: remote}
  - {verb: [kill, stop|delete|del|restart all], does: process-kill stop, safer: "name the one process that you started"}
  - {verb: start|stop|restart|reload|delete|del|flush|scale, if: "@remote", does: infrastructure restart}
  - {verb: env, output: environment, read_only: true}
  - {verb: list|ls|status|logs|describe|show|jlist|monit|pid|ping, read_only: true}
  - {verb: start|stop|restart|reload|delete|flush|save}
---
name: [nvm, fnm, volta, n, pyenv, rbenv, nodenv, goenv, jenv, asdf, rvm, sdk, tfenv, tenv, ghcup, opam, juliaup, fvm]
rules:
  - {verb: exec, runs: ["--", else 1..]}
  - {verb: implode|nuke, does: local-destruction delete}
  - {verb: install|add, does: install}
  - {verb: list|ls|current|which|versions|version|where|whence|root|prefix, read_only: true}
  - {}
