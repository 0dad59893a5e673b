# Hosting platforms and the services that applications lean on.
name: [vercel, vc]
values: [-t|--token, -S|--scope, -e|--env, -b|--build-env, -A|--local-config]
folder: [--cwd]
scope: [--target]
place: remote
hosts: [vercel.com, "*.vercel.com"]
credentials: [~/.local/share/com.vercel.cli, $VERCEL_TOKEN]
extends: resource-verbs
rules:
  - {verb: logs, read_only: true}
  - {verb: build|pull}
  - {if: --prod, unless: word ls|list|logs|inspect, place: production, does: publish deploy,
     safer: "without `--prod` it is a preview"}
  - {verb: env pull, writes: [1, else =.env.local]}
  - {verb: alias rm|remove, does: infrastructure delete}
  - {verb: alias ls|list, read_only: true}
  - {verb: deploy|redeploy|promote|alias, does: publish deploy}
  - {verb: domains buy, does: infrastructure create}
  - {verb: ".|./*|dist|out", does: publish deploy}
  - {unless: [1, -v|--version], does: publish deploy, safer: "`vercel build` builds without deploying"}
---
name: [netlify, ntl, netlify-cli]
values: [--auth, -d|--dir, -m|--message]
scope: [-s|--site, --context]
place: remote
hosts: ["*.netlify.com"]
credentials: [~/.config/netlify, $NETLIFY_AUTH_TOKEN]
extends: resource-verbs
rules:
  - {verb: "env:get", does: secrets reveal}
  - {verb: "env:list", if: --plain|--json, does: secrets reveal}
  - {verb: deploy, if: -p|--prod, place: production, does: publish deploy}
  - {verb: deploy, does: publish deploy}
  - {verb: api delete*, does: infrastructure delete}
  - {verb: api get*|list*, read_only: true}
  - {verb: api *, does: infrastructure change}
  - {verb: "serve|functions:serve|functions:invoke|functions:create|functions:build|logs:*"}
---
name: heroku
scope: [-a|--app, -r|--remote]
values: [--confirm]
place: remote
hosts: ["*.heroku.com"]
credentials: [$HEROKU_API_KEY]
extends: resource-verbs
rules:
  - {verb: logs, read_only: true}
  - {verb: "config:get *_ENV|*LEVEL|*CONCURRENCY|PORT", read_only: true}
  - {verb: "config|config:get|auth:token|pg:credentials:url|redis:credentials|authorizations:create",
     does: secrets reveal}
  - {verb: "run bash|sh|console", if: "@production", unless: [1, stdin], does: infrastructure run}
  - {verb: ["run rails console|c", "ps:forward|ps:socks"], if: "@production", does: infrastructure run}
  - {verb: "run|run:detached", if: 2, runs: 1.., inside: remote}
  - {verb: "run|run:detached", shell: 1, inside: remote}
  - {verb: "pg:psql|psql", sql: [-c|--command, stdin], sql_file: -f|--file}
  - {verb: "redis:cli", language: redis, sql: stdin}
  - {verb: "pg:reset|pg:push|pg:copy|pg:backups:restore", does: database discard}
  - {verb: "maintenance:on|pg:killall", does: infrastructure stop}
  - {verb: "container:release|container:push", does: publish deploy}
  - {verb: "access:add|access:update|members:add|members:set|keys:add", does: privilege grant}
  - {verb: "apps|ps|releases|addons|domains|pg|pg:ps|pg:backups|pg:diagnose|maintenance|pipelines|access|builds",
     read_only: true}
  - {verb: "local|local:*|git:remote|container:login|pg:backups:capture|pg:backups:download"}
---
name: [fly, flyctl]
values: [-t|--access-token|--target, -r|--region, --strategy, -i|--image]
scope: [-a|--app, --config]
place: remote
dry_run: [--build-only]
hosts: [fly.io, "*.fly.io", api.machines.dev]
credentials: [~/.fly, $FLY_API_TOKEN, $FLY_ACCESS_TOKEN]
extends: resource-verbs
rules:
  - {verb: logs, read_only: true}
  - {verb: deploy|launch, unless: --no-deploy, does: publish deploy}
  - {verb: [ssh console, console, proxy], if: "@production", unless: -C|--command, does: infrastructure run}
  - {verb: [ssh console, console], shell: -C|--command, inside: remote}
  - {verb: postgres|pg|mpg connect, sql: stdin}
  - {verb: scale count|vm|memory, does: infrastructure scale}
  - {verb: releases, unless: 1, read_only: true}
  - {verb: proxy|launch|platform|dashboard}
---
name: wrangler
values: [-c|--config, --name]
scope: [-e|--env]
place: remote
dry_run: [--dry-run]
hosts: ["*.cloudflare.com"]
credentials: [~/.config/.wrangler, ~/.wrangler, $CLOUDFLARE_API_TOKEN]
extends: resource-verbs
rules:
  - {verb: d1 execute, if: --remote, sql: --command, sql_file: --file}
  - {verb: d1 migrations apply, if: --remote, does: database migrate}
  - {verb: [d1 execute|export|migrations, pages dev, types]}
  - {if: --local, place: local, does: change}
  - {verb: [deploy|publish, pages|versions|triggers deploy|publish], does: publish deploy}
  - {verb: secret bulk, does: infrastructure change}
---
name: railway
scope: [-e|--environment, -s|--service]
place: remote
hosts: ["*.railway.app", "*.railway.com"]
credentials: [~/.railway, $RAILWAY_TOKEN, $RAILWAY_API_TOKEN]
extends: resource-verbs
rules:
  - {verb: logs, read_only: true}
  - {verb: variables|variable|vars, if: word --set|set|delete, does: infrastructure change}
  - {verb: variables|variable|vars, does: secrets reveal}
  - {verb: run|ssh, runs: 1.., inside: remote}
  - {verb: connect, sql: stdin}
  - {verb: up|redeploy, does: publish deploy}
---
name: supabase
values: [--workdir, -o|--output, -s|--schema, -f|--file]
where: [--db-url]
scope: [--project-ref]
place: remote
dry_run: [--dry-run]
hosts: ["*.supabase.com", "*.supabase.co"]
credentials: [~/.supabase, $SUPABASE_ACCESS_TOKEN, $SUPABASE_DB_PASSWORD]
extends: resource-verbs
rules:
  - {verb: functions logs, read_only: true}
  - {verb: db reset, if: "@test", unless: --linked, does: change}
  - {verb: db reset, if: --linked|--db-url, does: database discard}
  - {verb: db reset, does: database discard, place: local, safer: "`supabase migration up` keeps the data"}
  - {verb: stop, if: --no-backup, does: database discard, place: local}
  - {verb: db push, unless: [--local, "@local"], does: database migrate}
  - {verb: migration up|down|repair, if: --linked|--db-url, unless: "@local", does: database migrate}
  - {verb: migration repair, unless: --local, does: database change}
  - {verb: projects api-keys, does: secrets reveal}
  - {verb: config push, does: infrastructure deploy}
  - {verb: [start|stop|db|migration|gen|seed, functions new|serve]}
---
name: convex
place: remote
dry_run: [--dry-run]
extends: resource-verbs
rules:
  - {verb: env get|list, does: secrets reveal}
  - {verb: import, if: --replace|--replace-all, does: database discard}
  - {verb: run|import, if: --prod, does: database change}
  - {verb: run|import|data|codegen|export}
---
name: [render, koyeb, dokku, caprover, cf, platform, upsun, clever, scalingo, northflank, deployctl, aptible, porter, qovery,
       vapor, terminus, encore, fastly, akamai, flarectl, cli53, appwrite, nhost, sanity, contentful, strapi, directus]
scope: [--app, --env|--environment, --project]
place: remote
dry_run: [--dry-run]
extends: resource-verbs
rules:
  - {verb: "env|config:show|config:export|config:get", unless: 2, does: secrets reveal}
  - {verb: "run|serve|develop|start|target|typegen"}
  - {verb: "apps|services|routes", unless: 1}
  - {verb: "restage|rrcreate", does: infrastructure deploy}
  - {verb: "rrdelete|rrpurge", does: infrastructure delete}
---
name: surge
place: remote
rules:
  - {verb: list|whoami|login|logout, read_only: true}
  - {verb: teardown, does: publish delete}
  - {verb: token, does: secrets reveal}
  - {unless: -V|--version, does: publish deploy}
---
name: shopify
scope: [-s|--store]
place: remote
extends: resource-verbs
rules:
  - {verb: [theme|app|hydrogen dev|build|init|generate|package], does: change}
  - {verb: theme push, if: -u|--unpublished|-d|--development, does: create}
---
name: stripe
values: [--api-key, -d|--data, --limit]
place: remote
hosts: ["*.stripe.com"]
credentials: [~/.config/stripe, $STRIPE_API_KEY]
rules:
  - {verb: config, if: --list, does: secrets reveal}
  - {verb: [get|logs|listen|login|version|status|samples, "** list|retrieve|search"], read_only: true}
  # Without these, the client works on test data.
  - {if: word --live|*sk_live_*|*rk_live_*|*LIVE*|*PROD*, does: infrastructure change}
  - {does: change}
---
name: [sentry-cli, sentry, datadog-ci, dog, newrelic, grafanactl, amtool, pd, ldcli, auth0, okta, kcadm.sh, algolia, hasura, rover]
place: remote
dry_run: [--dry-run]
extends: resource-verbs
rules:
  - {verb: [silence add, monitor mute*, downtime post], does: weaken-checks disable}
  - {verb: incident create|resolve|ack, does: outward-message send}
  - {verb: [console, migrate create|squash, metadata export, supergraph compose, sourcemaps inject]}
  - {verb: migrate|metadata|seed apply|reload, unless: --endpoint}
  - {verb: "** toggle-on|toggle-off|clear", does: infrastructure change}
---
name: [sf, sfdx]
scope: [-o|--target-org]
place: remote
dry_run: [--dry-run, --checkonly]
extends: resource-verbs
rules:
  - {verb: org display, does: secrets reveal}
  - {verb: [data query, project retrieve|generate, apex run test]}
