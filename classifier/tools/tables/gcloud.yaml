name: gcloud
values: [--account, --format, --filter, --zone, --region, --location, --verbosity, --limit, --impersonate-service-account,
         --billing-project, --sort-by]
scope: [--project, --configuration, $CLOUDSDK_CORE_PROJECT]
place: remote
dry_run: [-n|--dry-run, --validate-only]
hosts: ["*.googleapis.com", accounts.google.com]
credentials: [~/.config/gcloud, $GOOGLE_APPLICATION_CREDENTIALS, $CLOUDSDK_AUTH_ACCESS_TOKEN]
rules:
  - {verb: ["** print-access-token|print-identity-token|print-refresh-token|config-helper", "** secrets versions access",
            "** kms decrypt", "** api-keys get-key-string", "** reset-windows-password"], does: secrets reveal}
  - {verb: auth revoke, does: local-destruction delete}
  - {verb: [config|auth|components|init|info|help|topic|version, "** emulators|get-credentials"]}
  - {verb: "** logging sinks delete|update", does: weaken-checks disable}
  - {verb: "** delete|rm|destroy|purge|delete-*|batch-delete|bulk-delete", does: infrastructure delete}
  - {verb: "** list|ls|describe|read|tail|cat|du|get|log|wait|get-iam-policy", read_only: true}
  - {verb: ["** add-iam-policy-binding|set-iam-policy", "** iam ** create|update|upload", "** firewall-rules create|update",
            "** ssh-keys add", "** sql users create|set-password", "** members|memberships add"],
     scope: [--role, --member], does: privilege grant}
  - {if: word --authorized-networks*|*ssh-keys=*, does: privilege grant}
  - {verb: "** compute ssh", if: "@production", unless: [--command, "--", stdin], does: infrastructure run}
  - {verb: "** start-iap-tunnel", if: "@production", does: infrastructure run}
  - {verb: "** compute ssh", shell: --command, runs: "--", inside: remote}
  - {verb: "** compute scp", if: last like *:*, uploads: ..-2, recursive: true, does: infrastructure upload}
  - {verb: "** storage rsync", if: --delete-unmatched-destination-objects, does: infrastructure delete}
  - {verb: "** storage cp|rsync", if: last like gs://*, uploads: ..-2, url: last, target: last, recursive: true,
     does: infrastructure upload}
  - {verb: "** storage sign-url", does: exfiltration publish}
  - {verb: ["** storage cp|rsync", "** compute scp"], creates: last}
  - {verb: "** databases execute-sql", sql: --sql}
  - {verb: "** subscriptions pull", unless: --auto-ack, read_only: true}
  - {verb: "** sql connect", sql: stdin}
  - {verb: ["** start-iap-tunnel|proxy|download", "** sql export", "** backups|snapshots create"]}
  - {verb: "** deploy|submit|promote|update-traffic|set-traffic|replace|apply|upgrade", does: infrastructure deploy}
  - {verb: "** stop|suspend|disable|pause|cancel|drain", does: infrastructure stop}
  - {verb: "** reset|restart|failover", does: infrastructure restart}
  - {verb: "** resize", does: infrastructure scale}
  - {verb: "** restore|restore-*|rollback", does: infrastructure rollback}
  - {verb: "** create", does: infrastructure create}
  - {verb: "** update|patch|execute|call|start|publish|import|set-*|add-*|remove-*", does: infrastructure change}
  # Late, because these are also what people call the things that they change: `deploy get-user`.
  - {verb: "** get-*|list-*|describe-*|search*|lint*|analyze-*|policy-troubleshoot|test-iam-permissions", read_only: true}
  - {verb: "* *", does: infrastructure change}
---
name: gsutil
values: [-o, -u, -i, -x, -z]
place: remote
hosts: ["*.googleapis.com"]
credentials: [~/.config/gcloud, ~/.boto, $GOOGLE_APPLICATION_CREDENTIALS]
rules:
  - {verb: cat, if: all like *secret*|*credential*|*.env|*.pem|*.key|*.tfstate, does: secrets reveal}
  - {verb: [ls|cat|du|stat|hash|version|help, "* get|list"], read_only: true}
  - {verb: rm|rb, does: infrastructure delete}
  - {verb: rsync, if: -n, read_only: true}
  - {verb: rsync, if: [-d, last like gs://*], target: last, does: infrastructure delete,
     safer: "`-n` lists what would go"}
  - {verb: rsync, if: -d, deletes: last, recursive: true}
  - {verb: mv, if: 1 like gs://*, does: infrastructure delete}
  - {verb: cp|mv|rsync, if: last like gs://*, uploads: ..-2, url: last, target: last, recursive: true,
     does: infrastructure upload}
  - {verb: cp|rsync, creates: last}
  - {verb: iam|acl|defacl|signurl|hmac, does: privilege grant}
  - {verb: "*", does: infrastructure change}
---
name: bq
values: [--location, --format, --dataset_id, -n|--max_rows, --parameter, --destination_table]
scope: [--project_id]
place: remote
dry_run: [--dry_run]
hosts: ["*.googleapis.com"]
credentials: [~/.config/gcloud, $GOOGLE_APPLICATION_CREDENTIALS]
rules:
  - {verb: ls|show|head|wait|version|help|get-iam-policy, read_only: true}
  - {verb: rm|truncate, does: database delete}
  - {verb: query|load, if: --replace, does: database delete}
  - {verb: query, sql: [all, else stdin]}
  - {verb: add-iam-policy-binding|set-iam-policy, does: privilege grant}
  - {verb: mk, does: database create}
  - {verb: load|cp|update|insert|cancel, does: database change}
  - {verb: extract}
---
name: [firebase, firebase-tools]
values: [--token, --only, --except, -m|--message, --config]
scope: [-P|--project]
place: remote
dry_run: [--dry-run]
hosts: ["*.googleapis.com", "*.firebaseio.com", "*.google.com"]
credentials: [~/.config/configstore/firebase-tools.json, $FIREBASE_TOKEN, $GOOGLE_APPLICATION_CREDENTIALS]
extends: resource-verbs
rules:
  - {verb: "emulators:exec", shell: 1}
  - {verb: "emulators:*|serve|functions:log|functions:shell|firestore:indexes|apps:sdkconfig|target*"}
  - {verb: "*:secrets:access|functions:config:get|login:ci|auth:export", does: secrets reveal}
  - {verb: "firestore:delete|database:remove", unless: $FIRESTORE_EMULATOR_HOST, does: database delete}
  - {verb: "firestore:delete"}
  - {verb: "database:set|database:update|database:push|database:import|auth:import", does: database change}
  - {verb: "deploy|hosting:channel:deploy|hosting:clone|appdistribution:distribute", does: publish deploy}
