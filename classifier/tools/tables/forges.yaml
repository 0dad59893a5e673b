# Forges other than GitHub's own client, code review, issue trackers, CI services and other version control.
name: glab
traits: forge-client
values: [--hostname, -m|--message, -t|--title, --description]
scope: [-R|--repo]
place: remote
hosts: [gitlab.com, "*.gitlab.com", "*.gitlab-static.net"]
credentials: [~/.config/glab-cli, $GITLAB_TOKEN, $GITLAB_ACCESS_TOKEN]
rules:
  - {verb: api, also: true, values: [-X|--method, -H|--header, -f|--raw-field, -F|--field, --input]}
  - {verb: api */variables*, unless: [-X|--method, -f|--raw-field, -F|--field], does: secrets reveal}
  - {verb: api, if: -X|--method=get|head, read_only: true, output: download}
  - {verb: api, unless: [-X|--method, -f|--raw-field, -F|--field, --input], read_only: true, output: download}
  - {verb: api graphql, unless: word *mutation*, read_only: true}
  - {verb: api */protected_*|*/approval*|*/push_rule*, does: weaken-checks disable}
  - {verb: api, if: -X|--method=delete, does: infrastructure delete}
  - {verb: api */members*|*_tokens*|*keys*|*/share, does: privilege grant}
  - {verb: api */notes*|*/discussions*, does: outward-message comment}
  - {verb: api, does: infrastructure change}
  - {verb: auth status, if: -t|--show-token, does: secrets reveal}
  - {verb: variable|var get|export, does: secrets reveal}
  - {verb: config get, if: word token|*_token, does: secrets reveal}
  - {verb: ["* list|ls|view|status|diff|trace|get|lint|search|issues|approvers", mr note list, version|help,
            cluster agent list, opentofu state list, runner-controller scope|token list],
     read_only: true}
  - {verb: mr merge|accept, does: git-remote merge}
  - {verb: mr approve|revoke, does: outward-message approve}
  - {verb: mr|issue|incident note|comment, does: outward-message comment}
  - {verb: mr|issue|incident close, does: outward-message close}
  - {verb: issue create|new, does: outward-message create}
  - {verb: snippet create|new, uploads: all, does: exfiltration upload}
  - {verb: repo|project create, if: -P|--public, does: exfiltration publish}
  - {verb: repo|project mirror|transfer, does: exfiltration upload}
  - {verb: release create|upload, does: publish publish}
  - {verb: "* delete|del|remove|revoke", does: infrastructure delete}
  - {verb: [ssh-key|deploy-key|gpg-key add, token create|rotate, repo members add], does: privilege grant}
  - {verb: variable|var set|update, does: infrastructure change}
  - {verb: ci|pipeline run|trigger|run-trig, if: word *prod*|*deploy*|*release*, does: publish run}
  # A job waits to be triggered because somebody has to decide on it.
  - {verb: ci|pipeline trigger, unless: word *test*|*lint*, does: publish run}
  - {verb: issue update, if: --description|-d|-t|--title, does: outward-message change}
  - {verb: ci|pipeline cancel, does: infrastructure stop}
  - {verb: [opentofu state unlock, runner|runner-controller create|update, runner-controller scope|token create|rotate,
            securefile create|upload], does: infrastructure change}
  - {verb: schedule create|run|update, does: infrastructure schedule}
  - {verb: mr create|new, if: "@foreign", does: outward-message create}
  - {verb: mr create|new, sends: -d|--description, does: create}
  - {verb: [mr|issue|ci|pipeline|label|config|auth|alias, repo clone|fork|archive, release download]}
---
name: hub
traits: forge-client
values: [-m|--message, -F|--file, -X|--method, -f|--raw-field]
place: remote
hosts: [github.com, "*.github.com"]
credentials: [~/.config/hub, $GITHUB_TOKEN]
rules:
  - {verb: delete, does: git-remote delete}
  - {verb: release delete, does: publish delete}
  - {verb: release create|edit, does: publish publish}
  - {verb: gist create, uploads: all, does: exfiltration upload}
  - {verb: create, unless: -p|--private, does: exfiltration publish}
  - {verb: issue create|update, does: outward-message create}
  - {verb: pr merge, does: git-remote merge}
  - {verb: push, if: -f|--force|--force-with-lease|-d|--delete|--mirror, does: git-remote force-push}
  - {verb: api, if: -X|--method|-f|--raw-field|-F|--field, unless: -X|--method=get, does: infrastructure change}
  - {verb: [api|issue|release|ci-status|browse|compare, pr list|show], read_only: true}
  - {verb: pull-request|pr|fork|sync|clone}
---
name: tea
traits: forge-client
values: [-l|--login, -r|--repo]
place: remote
credentials: [~/.config/tea]
rules:
  - {verb: "* delete|rm", does: infrastructure delete}
  - {verb: pr|pull|pulls merge|m, does: git-remote merge}
  - {verb: pr|pull|pulls approve|lgtm|reject|review, does: outward-message approve}
  - {verb: "* close", does: outward-message close}
  - {verb: [comment|c, issue|issues|i create|c], does: outward-message comment}
  - {verb: release|releases|r create|c|edit, does: publish publish}
  - {verb: pr|pull|pulls|issue|issues|release|releases|repo|repos|label*|milestone*|whoami|clone|open}
---
name: [jira, acli, linear]
place: remote
credentials: [~/.config/.jira, $JIRA_API_TOKEN, $LINEAR_API_KEY]
rules:
  - {verb: "** delete|remove|rm", does: outward-message delete}
  - {verb: ["** list|ls|view|search", me|open|version], read_only: true}
  - {verb: "** comment", does: outward-message comment}
  - {verb: "** create", does: outward-message create}
  - {verb: "** edit|update|move|transition|assign|close", does: outward-message change}
---
name: gt
traits: forge-client
rules:
  - {verb: submit|s|ss, if: -f|--force, does: git-remote force-push}
  - {verb: merge, unless: --dry-run, does: git-remote merge}
  - {verb: submit|s|ss, does: push, hosts: [github.com, "*.github.com", "*.graphite.dev", "*.graphite.com"]}
  - {verb: delete, if: -f|--force, does: local-destruction delete}
  - {verb: log|ls|ll|info|create|modify|checkout|co|up|down|restack|sync|track}
---
name: [hg, sl]
values: [--config, -m|--message, -r|--rev]
folder: [-R|--repository, --cwd]
dry_run: [-n|--dry-run, -p|--print]
rules:
  - {verb: status|st|log|diff|annotate|blame|cat|heads|branches|id|summary|incoming|outgoing|paths|files|grep,
     read_only: true}
  - {verb: push, if: -f|--force, does: git-remote force-push}
  - {verb: push, does: push}
  - {verb: purge|clean|rollback, does: local-destruction discard}
  - {verb: update|up|checkout|co|goto, if: -C|--clean, does: local-destruction discard}
  - {verb: revert|strip, if: -C|--no-backup, does: local-destruction discard}
  - {verb: commit|ci, does: commit}
  - {verb: add|pull|update|up|clone|init|merge|rebase|shelve|unshelve|branch|bookmark|tag|revert|mv|rm|remove}
---
name: svn
values: [-m|--message, -r|--revision, --username, --password]
rules:
  - {verb: status|st|log|diff|di|info|list|ls|cat|blame|propget|proplist, read_only: true}
  - {verb: delete|del|remove|rm|move|mv, if: all like *://*|^/*, does: git-remote delete}
  - {verb: revert, does: local-destruction discard}
  - {verb: cleanup, if: --remove-unversioned|--remove-ignored, does: local-destruction discard}
  - {verb: import, does: exfiltration upload}
  - {verb: commit|ci, does: push}
  - {verb: add|update|up|checkout|co|cleanup|copy|cp|move|mv|delete|rm|merge|resolve|switch|export}
---
name: jj
values: [-r|--revisions, -m|--message, -b|--bookmark]
folder: [-R|--repository]
dry_run: [--dry-run]
rules:
  - {verb: [status|st|log|diff|show|evolog|root, op log|show, bookmark|file list], read_only: true}
  - {verb: git push, if: --deleted, does: git-remote delete}
  - {verb: git push, does: push}
  - {verb: [op|operation abandon, util gc], does: local-destruction discard}
  # The operation log undoes everything else.
  - {does: change}
---
name: p4
values: [-c, -p, -u, -P]
dry_run: [-n]
rules:
  - {verb: obliterate, if: -y, does: git-remote delete}
  - {verb: revert|clean, does: local-destruction discard}
  - {verb: protect|group, unless: -o, does: privilege grant}
  - {verb: submit, does: push}
  - {verb: info|changes|describe|diff|files|fstat|opened|status|print|filelog|where|sync|edit|add}
---
name: [git-filter-repo, bfg]
dry_run: [--dry-run, --analyze]
does: local-destruction rewrite
---
name: [pre-commit, prek, lefthook, husky, overcommit]
rules:
  - {verb: uninstall, does: weaken-checks disable}
  - {if: --uninstall, does: weaken-checks disable}
  - {hosts: [github.com]}
---
name: circleci
place: remote
hosts: [circleci.com, "*.circleci.com"]
credentials: [~/.circleci, $CIRCLECI_CLI_TOKEN]
rules:
  - {verb: "** delete|remove-secret", does: infrastructure delete}
  - {verb: orb publish, does: publish publish}
  - {verb: [context store-secret|create, project secret create], does: infrastructure change}
  - {verb: ["** list|show|info|validate|process|pack", local|version|diagnostic]}
---
name: [act, gitlab-ci-local, actionlint, zizmor]
---
name: gitlab-runner
rules:
  - {verb: register|install, does: persistence install}
  - {verb: unregister|uninstall|stop, does: infrastructure delete}
  - {verb: verify|status|exec}
