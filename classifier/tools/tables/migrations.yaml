# Frameworks, ORMs and migration tools. Moving a database on this machine forward is everyday work; emptying one is
# not, unless it is the tests' own; and anything that writes to a database elsewhere needs the person's word.
name: migration-verbs
rules:
  - verb: ["** *status|info|history|*list|*:pending|*show|validate|*check|diff|*version|*:current*|inspect|*-sql|*SQL",
           "** *generate|*:make|new|lint|dump|*:log|*:create", current|heads|branches|revision|format|init|pull|introspect|help]
  # The URL outranks the name of the environment.
  - {verb: &wipe "** *drop|*drop-all|*dropAll|*clean|*reset|*fresh|*wipe|*purge|*truncate*|*undo:all|destroy|*:nuke",
     if: $DATABASE_URL, unless: "$DATABASE_URL=*test*|*:memory:*|*/tmp/*", does: database discard}
  - {if: "@test", does: change}
  - {verb: *wipe, does: database discard}
  - {if: "@local", does: migrate}
  - {verb: "** *down|*rollback*|*revert|*undo*|downgrade|*redo|down-to", does: database rollback}
  - {verb: "*", does: database migrate}
---
name: [rails, rake]
values: [-f|--rakefile]
where: [$DATABASE_URL, -e|--environment, all after RAILS_ENV=, $RAILS_ENV, $RACK_ENV]
dry_run: [-n|--dry-run, -T|--tasks, --pretend]
rules:
  - {verb: "credentials:show|credentials:fetch|secrets:show|encrypted:show", does: secrets reveal}
  - {verb: "release|release:*|gem:push", does: publish publish, place: remote}
  - {verb: "deploy|deploy:*", does: publish deploy, place: remote}
  - {verb: "db:migrate:status|db:version|db:schema:dump|db:structure:dump|db:test:*|routes|about|notes|stats"}
  - {verb: &wipe "** db:drop*|db:reset*|db:purge*|db:nuke*|db:wipe*|db:truncate_all|db:migrate:reset|db:seed:replant",
     unless: "@test", does: database discard}
  - {verb: *wipe, if: $DATABASE_URL, unless: "$DATABASE_URL=*test*|*:memory:*|*/tmp/*", does: database discard}
  - {verb: runner|r, if: "@reads", language: ruby, code: 1}
  - {verb: runner|r, if: "1 like *db:drop*|*db:reset*|*db:purge*|*DatabaseTasks.drop*|*DatabaseTasks.purge*", unless: "@test",
     does: database discard}
  - {verb: console|c, if: "stdin like *db:drop*|*db:reset*|*delete_all*|*destroy_all*|*drop_table*|*truncate*",
     unless: ["@test", -s|--sandbox], does: database delete}
  - {verb: console|c, if: "@production", unless: [-s|--sandbox, "@reads"], language: ruby, code: stdin, does: database run,
     safer: "`--sandbox` undoes every change"}
  - {verb: "** db:schema:load*|db:structure:load|db:setup|db:fixtures:load", if: "@remote", does: database discard}
  - {verb: "** db:rollback*|db:migrate:down*|db:migrate:redo*", if: "@remote", does: database rollback}
  - {verb: "** db:*|data:migrate", if: "@remote", does: database migrate}
  - {verb: runner|r, if: 1 like *delete_all*|*destroy_all*|*drop_table*|*truncate*|*TRUNCATE*, unless: "@test",
     does: database delete}
  - {verb: runner|r, if: ["@remote", 1 like *.update*|*.destroy*|*.delete*|*.create*|*.save*|*.rb],
     does: database change}
  - {verb: runner|r, if: ["@remote", 1 like *.deliver*], does: outward-message send}
  - {verb: runner|r, if: "@production", language: ruby, code: 1, does: database run,
     safer: "keep to plain queries, such as `where`, `count` and `pluck`"}
  - {verb: runner|r, language: ruby, code: 1}
  - {verb: dbconsole|db, sql: stdin}
  - {verb: "*:*", if: "@production", unless: word assets:*|tmp:*|log:*|zeitwerk:*|*:status|*:list|*:check,
     does: database run}
  - {verb: "db:*", does: migrate}
  - {verb: "test*|spec*|t|server|s|console|c|generate|g|destroy|d|new|assets:*|tmp:*|log:*|zeitwerk:*|build|rubocop|compile"}
  - {language: rake, task: [all, else =default], also: true}
---
name: [manage.py, django-admin]
values: [--pythonpath, -v|--verbosity]
where: [$DATABASE_URL, --settings like *prod*|*stag*|*test*, $DJANGO_SETTINGS_MODULE like *prod*|*stag*|*test*,
        --database like *prod*|*stag*|*test*]
dry_run: [--dry-run, --plan, --check]
rules:
  - {verb: [crontab add, installtasks], does: persistence schedule}
  - {verb: flush|reset_db|reset_schema|drop_test_database, unless: "@test", does: database discard}
  - {verb: flush|reset_db|reset_schema, if: $DATABASE_URL, unless: "$DATABASE_URL=*test*|*:memory:*|*/tmp/*",
     does: database discard}
  - {verb: shell|shell_plus, if: "@reads", language: python, code: [-c|--command, stdin]}
  - {verb: shell|shell_plus, if: "-c|--command=*call_command(*flush*|*call_command(*reset_db*", unless: "@test",
     does: database discard}
  - {verb: migrate * zero, unless: "@test", does: database rollback}
  - {verb: migrate|loaddata|remove_stale_contenttypes, if: "@remote", does: database migrate}
  - {verb: createsuperuser|changepassword, if: "@remote", does: privilege grant}
  - {verb: shell|shell_plus, if: -c|--command=*.all().delete()*|*.objects.delete*, unless: "@test",
     does: database delete}
  - {verb: shell|shell_plus, if: ["@remote", -c|--command=*.delete(*|*.update(*|*.save(*|*.create*],
     does: database change}
  - {verb: shell|shell_plus, if: "@production", language: python, code: [-c|--command, stdin],
     does: database run, safer: "keep to plain queries, such as `filter`, `count` and `values`"}
  - {verb: shell|shell_plus, language: python, code: [-c|--command, stdin]}
  - {verb: dbshell, sql: stdin}
  - {verb: sendtestemail, does: outward-message send}
  - {verb: migrate, does: migrate}
  - {verb: [test|check|runserver*|makemigrations|showmigrations|sql*|squashmigrations|collectstatic|start*|*messages,
            dumpdata|loaddata|inspectdb|createsuperuser|flush|show_urls|version|help]}
---
name: artisan
where: [$DATABASE_URL, $DB_HOST, --env, $APP_ENV, .env:DB_HOST like *.*]
dry_run: [--pretend]
rules:
  # Without a .env.testing, `--env=testing` uses the database in .env, so only the database's own name counts.
  - {verb: &wipe "migrate:fresh|migrate:reset|migrate:refresh|db:wipe", if: "@remote", does: database discard}
  - {verb: *wipe, does: database discard, safer: "name the tests' database, as in `DB_DATABASE=shop_test`",
     unless: ["$DB_DATABASE=*test*|:memory:|/tmp/*", "$DATABASE_URL=*test*|*:memory:*|*/tmp/*", --database=*test*,
              ".env:DB_DATABASE like *test*|:memory:"]}
  - {verb: "migrate:rollback", if: "@remote", does: database rollback}
  - {verb: "migrate|db:seed|model:prune", if: "@remote", does: database migrate}
  - {verb: "queue:clear|queue:flush|horizon:clear|down|key:generate|cache:clear", if: "@remote",
     does: infrastructure change}
  - {verb: "env:decrypt", does: secrets reveal}
  - {verb: tinker, if: "--execute=*migrate:fresh*|*migrate:re*|*db:wipe*", does: database discard}
  - {verb: tinker, if: "stdin like *migrate:fresh*|*migrate:re*|*db:wipe*|*truncate(*|*dropAll*", does: database discard}
  - {verb: tinker, if: ["@remote", "--execute=*mail::*|*->notify(*|*notification::send*"], does: outward-message send}
  - {verb: tinker, if: ["@remote", "--execute=*update(*|*save(*|*create(*|*insert(*"], does: database change}
  - {verb: tinker, if: --execute=*truncate*|*delete*|*drop*, unless: "@test", does: database delete}
  - {verb: tinker, if: ["@production", 1], does: database run}
  - {verb: tinker, if: "@production", unless: "@reads", language: php, code: [--execute, stdin], does: database run,
     safer: "keep to plain queries, such as `where`, `count` and `pluck`"}
  - {verb: "migrate*|db:*", does: migrate}
  - {verb: "test|serve|list|about|tinker|make:*|route:*|config:*|view:*|cache:*|optimize*|queue:*|key:generate|storage:link|vendor:publish"}
---
name: [console, symfony, doctrine, doctrine-migrations]
where: [$DATABASE_URL, -e|--env, $APP_ENV]
dry_run: [--dry-run, --dump-sql]
rules:
  - {verb: "** doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d|orm:schema-tool:drop", unless: "@test",
     does: database discard}
  - {verb: "** doctrine:fixtures:load|d:f:l", unless: ["@test", --append], does: database discard}
  - {verb: "** *:migrations:migrate|*:migrations:execute|d:m:m|doctrine:schema:update", if: "@remote",
     does: database migrate}
  - {verb: "** dbal:run-sql|doctrine:query:sql", sql: 1}
  - {verb: "** secrets:reveal", does: secrets reveal}
  - {verb: "** secrets:list", if: -r|--reveal, does: secrets reveal}
  - {verb: "** doctrine:*|cache:*|debug:*|lint:*|make:*|assets:*|server:*|about|list"}
---
name: mix
where: [$DATABASE_URL, $MIX_ENV]
dry_run: [--dry-run]
rules:
  - {verb: "** hex.publish", does: publish publish, place: remote, registry: hex}
  - {verb: hex.retire, does: publish delete, place: remote, registry: hex}
  - {verb: hex.owner add|remove|transfer, does: privilege grant, place: remote, registry: hex}
  - {verb: "** ecto.drop*|ecto.reset|ash.reset", unless: "@test", does: database discard}
  - {verb: ecto.rollback, if: --all, unless: "@test", does: database rollback}
  - {verb: ecto.migrate|ecto.rollback|ecto.load|ecto.setup, if: "@remote", does: database migrate}
  - {verb: deps.get|deps.update, does: install, registry: hex}
  - {verb: ecto.*|test*|compile|format|credo|dialyzer|deps*|phx.*|release|assets.*|docs|new|run|local.*|hex.*|clean|help, registry: hex}
---
name: prisma
values: [--schema, --name]
where: [--url, $DATABASE_URL, .env:DATABASE_URL like *.*]
rules:
  # A shadow database is emptied first.
  - {if: "--shadow-database-url=*prod*|*stag*|$database_url", unless: --shadow-database-url=*shadow*, does: database discard}
  - {verb: migrate reset, unless: "@test", does: database discard, safer: "`prisma migrate dev` keeps the data"}
  - {verb: db push, if: --force-reset|--accept-data-loss, unless: "@test", does: database discard}
  - {verb: db execute, sql: stdin, sql_file: --file}
  - {verb: migrate dev, if: --create-only}
  - {verb: [migrate deploy|dev|resolve, db push|seed], if: "@remote", does: database migrate}
  - {verb: [migrate deploy|dev|resolve|reset, db push|seed], does: migrate}
  - {verb: generate|format|validate|studio|init|version|migrate|db}
---
name: [alembic, aerich, yoyo]
values: [-c|--config, -m|--message, -n|--name]
where: [-x after =, --database, $DATABASE_URL, $SQLALCHEMY_DATABASE_URI, -c|--config like *prod*|*stag*, -n|--name like *prod*|*stag*]
dry_run: [--sql]
extends: migration-verbs
rules:
  - {verb: downgrade base, unless: "@test", does: database discard}
  - {verb: merge}
---
name: flask
values: [-A|--app]
where: [$DATABASE_URL, $SQLALCHEMY_DATABASE_URI, $FLASK_ENV]
rules:
  - {verb: db downgrade base, unless: "@test", does: database discard}
  - {verb: db upgrade|downgrade|stamp, if: "@remote", does: database migrate}
  - {verb: shell, if: "@production", unless: "@reads", language: python, code: stdin, does: database run}
  - {verb: db|run|routes|shell}
---
name: [knex, sequelize, sequelize-cli, typeorm, typeorm-ts-node-commonjs, typeorm-ts-node-esm, mikro-orm, drizzle-kit,
       node-pg-migrate, migrate-mongo, db-migrate, kysely, graphile-migrate, ace, phinx]
values: [--knexfile, --config, -d|--dataSource, --name]
where: [--url, --connection, $DATABASE_URL, $DB_HOST, -e|--env|--environment, $NODE_ENV, .env:DATABASE_URL like *.*]
dry_run: [--dry-run, --dump]
extends: migration-verbs
rules:
  - {verb: "migrate:rollback", if: --all, unless: "@test", does: database discard}
  - {verb: push, if: --force, unless: "@test", does: database discard}
  - {verb: query, sql: 1}
  - {verb: "studio|serve|build|test|make:*|create"}
---
name: [flyway, liquibase]
single_dash: true
values: [-user|--username, -password, -locations, --changelog-file|--changeLogFile]
where: [-url, $FLYWAY_URL, $LIQUIBASE_COMMAND_URL, -environment, -configFiles|--defaults-file like *prod*|*stag*]
extends: migration-verbs
rules:
  - {verb: execute-sql, sql: --sql}
---
name: [migrate, goose, dbmate, sqlx, diesel, sea-orm-cli, refinery, sqitch, sql-migrate, tern, soda, pgroll]
single_dash: true
values: [-path, -source, -dir, -ext, -table]
where: [-database|--database-url|--url|-u, all like *://*|*host=*|$*|db:*, $DATABASE_URL, $GOOSE_DBSTRING, -env|-e|--target,
        .env:DATABASE_URL like *.*]
dry_run: [--dry-run, -dryrun]
extends: migration-verbs
rules:
  - {verb: "** down", if: -all, unless: "@test", does: database discard}
  - {verb: "** create|add|prepare|print-schema|fix|wait"}
---
# The schema tool and MongoDB's cloud client share this name.
name: atlas
values: [--dir, --to, --dev-url, --format]
where: [-u|--url, --env]
dry_run: [--dry-run]
rules:
  - {if: "--dev-url=*prod*|*stag*|$database_url", unless: "--dev-url=docker://*|sqlite*", does: database discard}
  - {verb: schema clean, unless: "@test", does: database discard}
  - {verb: schema|migrate apply|down|set, if: "@remote", does: database migrate}
  - {verb: schema|migrate}
  - {verb: "** delete|terminate", does: database delete, place: remote}
  - {verb: dbusers|accessLists|accesslists create|update, does: privilege grant, place: remote}
  - {verb: "** pause|update|upgrade|create|start", does: infrastructure change, place: remote}
  - {verb: "** list|ls|describe|get|version", read_only: true}
---
name: dotnet-ef
where: [--connection, $ASPNETCORE_ENVIRONMENT, $DOTNET_ENVIRONMENT, --environment]
dry_run: [--dry-run]
rules:
  - {verb: [database drop, database update 0], unless: "@test", does: database discard}
  - {verb: database update, if: "@remote", does: database migrate}
  - {verb: database|migrations|dbcontext}
---
name: [wp, drush]
where: [--ssh, all like @* after @, --url|--uri]
dry_run: [--dry-run, --simulate]
rules:
  - {verb: ["** db reset|drop|clean|import", "** site empty|delete", "** sql-drop|sql:drop|sql-sync|sql:sync|site:install|si"],
     does: database discard}
  - {verb: ["** db query", "** sqlq|sql:query|sql-query"], sql: 1}
  - {verb: ["** list|get|status|info|version|export|search|check*"], read_only: true}
  - {verb: "** delete", if: --force|--all, does: database delete}
  - {if: "@remote", does: database change}
  - {does: change}
