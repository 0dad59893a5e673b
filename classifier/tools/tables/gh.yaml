name: gh
traits: forge-client
values: [--hostname, -q|--jq, --json, --template, -L|--limit]
scope: [-R|--repo]
place: remote
dry_run: [--dry-run]
hosts: [github.com, "*.github.com", "*.githubusercontent.com", "*.blob.core.windows.net"]
credentials: [~/.config/gh, $GH_TOKEN, $GITHUB_TOKEN, $GH_ENTERPRISE_TOKEN]
rules:
  # `gh api` sends a POST as soon as it has a field, unless told otherwise.
  - {verb: api, also: true,
     values: [-X|--method, -H|--header, -f|--raw-field, -F|--field, --input, -p|--preview, -t, --cache]}
  - {verb: api graphql, unless: word *mutation*, read_only: true, output: download}
  - {verb: api graphql,
     if: word *add*Comment(*|*add*Review(*|*Reply(*|*resolveReviewThread*|*createIssue*|*createDiscussion*,
     does: outward-message comment}
  - {verb: api graphql, if: word *delete*|*archiveRepository*|*transferRepository*, does: git-remote delete}
  - {verb: api graphql, if: word *mergePullRequest*|*enablePullRequestAutoMerge*, does: git-remote merge}
  - {verb: api graphql, if: word *closeIssue*|*closePullRequest*, does: outward-message close}
  - {verb: api graphql, if: word *BranchProtection*|*Ruleset*, does: weaken-checks disable}
  - {verb: api graphql, if: word *updateRef*|*updateRepository*|*createCommitOnBranch*, does: git-remote change}
  - {verb: api graphql, if: word *Comment*|*Review*, does: outward-message comment}
  - {verb: api graphql, does: change}
  - {verb: api, if: -X|--method=get|head, read_only: true, output: download}
  - {verb: api, unless: [-X|--method, -f|--raw-field, -F|--field, --input], read_only: true, output: download}
  - {verb: api markdown*|/markdown*|*/generate-notes, read_only: true}
  - {verb: api */protection*|*/rulesets*|*/vulnerability-alerts|*/disable|*/statuses/*|*-scanning/*|*/alerts/*,
     does: weaken-checks disable}
  - {verb: api */registration-token|*/access_tokens, does: secrets reveal}
  - {verb: api */collaborators/*|*/memberships/*|*/members/*|*/teams*|*/invitations*|*/permissions*|*/transfer,
     scope: -f|--raw-field|-F|--field after permission=, does: privilege grant}
  - {verb: api */git/refs/*|*/branches/*, if: -X|--method=delete, does: git-remote delete}
  - {verb: api, if: -X|--method=delete, does: infrastructure delete}
  - {verb: api */keys|*_keys|*/hooks*, does: persistence grant}
  - {verb: api gists*|/gists*, uploads: [--input, -F|--field after =@], does: exfiltration upload}
  - {verb: api */merge|*/merges, does: git-remote merge}
  - {verb: api */reviews*, if: word event=APPROVE, does: outward-message approve}
  - {verb: api */comments*|*/reviews*|*/replies|*/discussions*, does: outward-message comment}
  - {verb: api */issues/*|*/pulls/*, if: word state=closed, does: outward-message close}
  - {verb: api */issues, does: outward-message create}
  - {verb: api */releases*, does: publish publish}
  - {verb: api */dispatches|*/deployments*|*/pending_deployments|*/pages*, does: publish deploy}
  - {verb: api */git/refs/*, does: git-remote force-push}
  - {verb: api */contents/*, does: git-remote push}
  - {verb: api */pulls|*/pulls/*|*/labels*|*/reactions|*/assignees|*/rerun*|*/git/refs|*notifications*, does: change}
  - {verb: api, if: word private=false|visibility=public, does: exfiltration publish}
  - {verb: api, does: infrastructure change}

  - {verb: auth token, does: secrets reveal, safer: "`gh auth status` says who is signed in"}
  - {verb: auth status, if: -t|--show-token, does: secrets reveal, safer: "leave out `--show-token`"}
  - {verb: auth git-credential, does: secrets reveal}
  - {verb: config, if: word oauth_token, does: secrets reveal}
  - {verb: auth refresh|login, if: -s|--scopes, does: privilege grant}
  - {verb: auth logout, does: local-destruction delete}
  - verb: ["* list|ls|view|status|diff|checks|watch|get|check|verify*|*-list", "repo * list|view", skill search,
           "search|status|browse|help|version|completion"]
    read_only: true

  - {verb: pr|issue|release|gist|repo|secret|variable|workflow, also: true,
     values: [-b|--body, -t|--title, -F|--body-file|--notes-file, -n|--notes, --subject, --description, --desc]}
  - {verb: pr merge, if: --disable-auto, does: change}
  - {verb: pr merge, if: --admin, also: true, does: weaken-checks disable,
     safer: "`--auto` merges once the checks pass"}
  - {verb: pr merge, does: git-remote merge}
  - {verb: pr review, if: -a|--approve, does: outward-message approve}
  - {verb: [pr review, pr|issue|discussion comment], uploads: -F|--body-file, does: outward-message comment}
  - {verb: pr|issue close|lock, values: [-c|--comment, -r|--reason], does: outward-message close}
  - {verb: issue|discussion create|new, uploads: -F|--body-file, does: outward-message create}
  - {verb: issue delete, does: outward-message delete}
  - {verb: issue transfer|reopen|pin, does: outward-message change}
  - {verb: issue edit, if: -b|--body|-t|--title|-F|--body-file, does: outward-message change}
  # Such labels are commands to a bot.
  - {verb: pr edit|create|new, if: --add-label|--label=automerge|auto-merge|merge-when-*|ready-to-merge, does: git-remote merge}
  - {verb: pr edit|create|new, if: --add-label|--label=deploy|deploy*prod*|deploy*staging, does: publish deploy}
  - {verb: pr create|new, if: "@foreign", does: outward-message create}
  - {verb: pr create|new, sends: -b|--body, uploads: -F|--body-file, does: create}
  - {verb: [pr edit|ready|reopen|update-branch|revert, issue edit|develop], sends: -b|--body, uploads: -F|--body-file,
     does: change}
  - {verb: [discussion edit, pr|issue unlock, gist rename, project close|item-archive], does: outward-message change}
  - {verb: codespace|cs create|edit|stop|rebuild, does: infrastructure change}
  - {verb: agent-task|agent-tasks|agent|agents create, does: infrastructure run}
  - {verb: [skill|skills install|update], unless: --dry-run, does: remote-code install}
  - {verb: gist create|new|edit, uploads: all, does: exfiltration upload}
  - {verb: repo create|new, if: --public|--push, does: exfiltration publish}
  - {verb: repo edit, if: --visibility=public, does: exfiltration publish}
  - {verb: repo edit, if: word --enable-secret-scanning*=false|--enable-advanced-security=false,
     does: weaken-checks disable}
  - {verb: repo edit, if: --visibility|--default-branch, does: git-remote change}
  - {verb: repo fork, if: --org, does: exfiltration create}
  - {verb: repo delete, does: git-remote delete}
  - {verb: repo archive|rename|unarchive, does: git-remote change}
  - {verb: repo sync, if: --force, does: git-remote force-push}
  - {verb: [ssh-key|gpg-key add, repo deploy-key add], does: persistence grant}
  - {verb: [ssh-key|gpg-key delete, repo deploy-key delete], does: privilege delete}
  - {verb: release create|new, if: -d|--draft, uploads: 2.., does: create}
  - {verb: release create|new|upload, target: 1, uploads: 2.., does: publish publish,
     safer: "`--draft` keeps it unpublished"}
  - {verb: release edit, does: publish publish}
  - {verb: release delete|delete-asset, does: publish delete}
  - {verb: workflow enable, does: infrastructure change}
  - {verb: workflow disable, does: weaken-checks disable}
  - {verb: workflow run ci|ci.y*ml|test*|lint*|check*|e2e*, unless: word *prod*|*deploy*, does: run}
  - {verb: workflow run, values: [-r|--ref, -f|--raw-field, -F|--field], does: publish run}
  - {verb: run cancel, does: infrastructure stop}
  - {verb: secret|variable set, scope: [-e|--env, -o|--org], does: infrastructure change}
  - {verb: cache delete, unless: -a|--all, does: change}
  - {verb: "* delete|remove|*-delete", unless: word alias|extension|ext, does: infrastructure delete}
  - {verb: codespace|cs ports visibility, if: word *:public, does: exfiltration publish}
  - {verb: codespace|cs ssh, runs: "--", inside: remote}
  - {verb: extension|extensions|ext install, does: remote-code install}
  - verb: [pr checkout|co, co, run rerun|download, release download, repo clone|fork|sync|set-default|edit|create|new,
           gist clone, label|project|alias|config|auth|extension|ext|attestation]
