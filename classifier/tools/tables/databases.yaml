# Database clients. The statements that they are given are judged where they are read, by what they do and where.
name: [psql, pgcli, ysqlsh, vsql]
values: [-U|--username, -p|--port, -v|--set|--variable, -P|--pset, -F|--field-separator, -R|--record-separator,
         -T|--table-attr, -L|--log-file]
where: [-h|--host, -d|--dbname like *://*|*host=*|$*, all like *://*|*host=*|$*, -d|--dbname after service=,
        all after service=, $PGHOST, $PGSERVICE]
scope: [-d|--dbname, 1, $PGDATABASE]
credentials: [~/.pgpass, ~/.pg_service.conf, $PGPASSWORD]
writes: -o|--output
sql: [-c|--command, stdin]
sql_file: -f|--file
---
name: [pg_dump, pg_dumpall]
values: [-U|--username, -p|--port, -F|--format, --table, -T|--exclude-table, -n|--schema, -j|--jobs, -Z|--compress,
         -E|--encoding, -N|--exclude-schema, --exclude-table-data, -e|--extension, --extra-float-digits, --include-foreign-data,
         --lock-wait-timeout, --restrict-key, --role, --rows-per-insert, --section, --snapshot, -S|--superuser]
where: [-h|--host, -d|--dbname like *://*, all like *://*, -d|--dbname after service=, all after service=, $PGHOST,
        $PGSERVICE]
credentials: [~/.pgpass, ~/.pg_service.conf, $PGPASSWORD]
writes: -f|--file
---
name: [pg_isready, pg_basebackup, vacuumdb, reindexdb]
values: [-U|--username, -p|--port, -t|--table, -j|--jobs]
where: [-h|--host, -d|--dbname like *://*, all like *://*, -d|--dbname after service=, all after service=, $PGHOST,
        $PGSERVICE]
credentials: [~/.pgpass, ~/.pg_service.conf, $PGPASSWORD]
---
name: createdb
values: [-U|--username, -p|--port, --maintenance-db, -O|--owner, -T|--template, -E|--encoding, -l|--locale]
where: [-h|--host, $PGHOST, $PGSERVICE]
credentials: [~/.pgpass, ~/.pg_service.conf, $PGPASSWORD]
makes: 1
incidental: [-O|--owner, -T|--template, -E|--encoding, -l|--locale, -e|--echo]
---
name: [dropdb, dropuser, pg_dropcluster, pg_resetwal]
values: [-U|--username, -p|--port, --maintenance-db]
where: [-h|--host, $PGHOST, $PGSERVICE]
credentials: [~/.pgpass, $PGPASSWORD]
unmakes: all
incidental: [-f|--force, --if-exists, -e|--echo]
rules:
  - {if: ["@local", 1 like test*|*_test*|*-test*|*.test*|*tmp*|*scratch*], does: change}
  - {does: database delete}
---
name: createuser
values: [-U|--username, -p|--port]
where: [-h|--host, $PGHOST, $PGSERVICE]
makes: all
incidental: [-d|--createdb, -l|--login, -e|--echo]
rules:
  - {if: "@local", does: create}
  - {does: privilege grant}
---
name: [pg_restore, pgbench]
values: [-U|--username, -p|--port, -j|--jobs, -t|--table, -n|--schema, -F|--format, -f|--file, -I|--index, -L|--use-list,
         -P|--function, -T|--trigger, --exclude-schema, --restrict-key, --role, --section, --superuser]
where: [-h|--host, -d|--dbname like *://*|*host=*|$*, -d|--dbname after service=, $PGHOST, $PGSERVICE]
target: -d|--dbname
credentials: [~/.pgpass, $PGPASSWORD]
rules:
  - {if: -l|--list, read_only: true}
  - {if: ["@local", -d|--dbname=test*|*_test*|*-test*|*.test*|*tmp*|*scratch*|*restore*], does: change}
  - {if: [-c|--clean, -d|--dbname], does: database discard, safer: "restore into a new database"}
  - {if: "@remote", does: database change}
  - {does: change}
---
name: [pg_ctl, pg_ctlcluster]
values: [-l|--log, -o|--options, -m|--mode, -t|--timeout, -p]
rules:
  - {if: -D|--pgdata=/tmp/*|.*|tmp/*}
  - {verb: "** stop|restart|kill|promote", does: process-kill stop}
  - {}
---
name: [mysql, mariadb, mycli]
values: [-u|--user, -P|--port, -S|--socket, --defaults-file, --defaults-extra-file]
where: [-h|--host, all like *://*, --login-path, $MYSQL_HOST]
scope: [-D|--database, 1]
credentials: [~/.my.cnf, ~/.mylogin.cnf, $MYSQL_PWD]
# The password is joined to its flag, so its letters are no flags.
attached: -p
sql: [-e|--execute, stdin]
---
name: [mysqldump, mariadb-dump, mysqlshow, mysqlcheck]
values: [-u|--user, -P|--port]
attached: -p
where: [-h|--host, $MYSQL_HOST]
credentials: [~/.my.cnf, ~/.mylogin.cnf, $MYSQL_PWD]
---
name: [mysqladmin, mariadb-admin]
values: [-u|--user, -P|--port]
attached: -p
where: [-h|--host, $MYSQL_HOST]
credentials: [~/.my.cnf, $MYSQL_PWD]
rules:
  - {verb: create, makes: all, also: true}
  - {verb: drop, unmakes: all, incidental: -f|--force, also: true}
  - {verb: drop, if: ["@local", 1 like test*|*_test*|*-test*|*.test*], does: change}
  - {verb: drop, does: database delete}
  - {verb: shutdown|kill|stop-*, does: database stop}
  - {verb: password, does: privilege change}
  - {verb: ping|status|version|processlist|variables|extended-status|create}
---
name: [sqlite3, sqlite, litecli, duckdb]
single_dash: true
values: [-separator, -nullvalue, -newline, -mmap, -vfs]
where: [1, "else =:memory:"]
rules:
  - {if: -readonly|-version, read_only: true}
  - {sql: [2.., -cmd|-c|-s|-e, stdin], sql_file: -init|-f}
---
name: sqlite-utils
where: [1]
rules:
  - {verb: drop-table|drop-view, unless: 1 like /tmp/*|test*|*_test*|*-test*|*.test*, does: database delete}
  - {verb: query, sql: 2}
  - {verb: tables|views|schema|rows|indexes|dump|memory|insert|upsert|create-*|add-*}
  - {sql: 2}
---
name: [sqlcmd, mssql-cli, osql]
values: [-U, -P, -o, -s, -v, -h]
where: [-S|--server, $SQLCMDSERVER]
scope: [-d]
credentials: [$SQLCMDPASSWORD]
sql: [-Q|-q|--query, stdin]
sql_file: -i
---
name: [sqlplus, sql, sqlcl]
single_dash: true
where: [1 after @]
sql: stdin
sql_file: 2.. after @
---
name: mysqlsh
values: [-u|--user, -P|--port, -S|--socket]
attached: -p
where: [-h|--host, --uri, all like *@*]
scope: [-D|--schema|--database]
rules:
  - {if: --sql|--sqlc, sql: [-e|--execute, stdin], sql_file: -f|--file}
---
name: crash
where: [--hosts]
sql: [-c|--command, stdin]
---
name: rqlite
where: [-H|--host]
sql: stdin
---
name: db2
sql: [all, stdin]
sql_file: -f
---
name: [cloud-sql-proxy, cloud_sql_proxy, alloydb-auth-proxy]
place: remote
rules:
  - {if: "word *prod|*prod-*|*prod:*|*production*", does: infrastructure run}
---
name: usql
where: [1]
sql: [-c|--command, stdin]
sql_file: -f|--file
---
name: [clickhouse-client, clickhouse]
values: [-u|--user, --password, --port, --format]
where: [-h|--host]
scope: [-d|--database]
rules:
  - {verb: local|server}
  - {sql: [-q|--query, stdin], sql_file: --queries-file}
---
name: cockroach
where: [--url, --host, $COCKROACH_URL]
scope: [-d|--database]
rules:
  - {verb: sql, sql: [-e|--execute, stdin], sql_file: -f|--file}
  - {verb: node decommission|drain, does: infrastructure stop}
  - {verb: [start*|demo|version|init, node status|ls]}
---
name: [cqlsh, ycqlsh]
values: [-u|--username, -p|--password]
where: [1, $CQLSH_HOST]
scope: [-k|--keyspace]
sql: [-e|--execute, stdin]
sql_file: -f|--file
---
name: nodetool
values: [-p|--port, -u]
where: [-h|--host]
rules:
  - {verb: decommission|removenode|assassinate|clearsnapshot|truncatehints, does: database delete}
  - {verb: drain|stopdaemon|disable*, does: database stop}
  - {verb: status|info|ring|version|*stats|describe*|get*|list*, read_only: true}
---
name: [snowsql, snow]
scope: [-c|--connection, -d|--dbname|--database, -a|--accountname]
place: remote
hosts: ["*.snowflakecomputing.com"]
credentials: [~/.snowsql, ~/.snowflake, $SNOWSQL_PWD, $SNOWFLAKE_PASSWORD]
extends: resource-verbs
rules:
  - {verb: sql, sql: [-q|--query, stdin], sql_file: -f|--filename}
  - {unless: 1, sql: [-q|--query, stdin], sql_file: -f|--filename}
---
name: [trino, presto, beeline, hive, spark-sql, impala-shell]
where: [--server, -u]
scope: [--catalog, --schema, --database]
sql: [-e|--execute|-q, stdin]
sql_file: -f|--file
---
name: cypher-shell
values: [-u|--username, -p|--password, --format]
where: [-a|--address|--uri, $NEO4J_URI]
rules:
  - {if: word *DELETE*|*DROP*|*delete*, does: database delete}
  - {if: ["@remote", word *CREATE*|*MERGE*|*SET*|*REMOVE*], does: database change}
  - {}
---
name: [mongosh, mongo]
values: [-u|--username, -p|--password, --port, --authenticationDatabase]
where: [--host, 1 like *://*|*/*|$*]
scope: [1]
language: mongo
sql: [--eval, stdin]
sql_file: [-f|--file, all like *.js]
---
name: [mongorestore, mongoimport]
values: [-u|--username, -p|--password, --port]
where: [-h|--host, --uri, all like mongodb*://*]
scope: [-d|--db, -c|--collection]
dry_run: [--dryRun]
rules:
  - {if: ["@local", -d|--db=test*|*_test*|*-test*|*.test*], does: change}
  - {if: --drop, does: database discard}
  - {if: "@remote", does: database change}
  - {does: change}
---
name: [mongodump, mongoexport, mongostat, mongotop]
where: [-h|--host, --uri, all like mongodb*://*]
---
name: [redis-cli, valkey-cli, keydb-cli]
values: [-p, -a|--pass, --user, -n, -r, -i, -s, --pattern, --count, --cacert, --cert, --key, --rdb, -t, -d, -D, --sni,
         --cacertdir, --tls-ciphers, --tls-ciphersuites, --name, --cursor, --top, --eval, --functions-rdb, --pipe-timeout,
         --quoted-pattern, --show-pushes, --keystats-samples, --memkeys-samples,
         --intrinsic-latency, --lru-test, --vset-recall*]
where: [-h, -u]
credentials: [$REDISCLI_AUTH]
language: redis
ignore_case: true
rules:
  - {if: --scan|--bigkeys|--memkeys|--stat|--latency|--version, read_only: true}
  - {if: --cluster=del-node|reshard|fix|rebalance|call, does: database change}
  - {verb: [flushall|flushdb, script|function flush, cluster reset|forget|flushslots], does: database delete}
  - {verb: config get requirepass|masterauth, does: secrets reveal}
  - {verb: [shutdown, debug segfault|sleep|restart], unless: "@local", does: database stop}
  - {verb: acl setuser|deluser, unless: "@local", does: privilege grant}
  - verb: [ping|info|get|mget|keys|*scan|type|ttl|pttl|exists|dbsize|monitor|*len|*card|hget|hgetall|hmget|hkeys|hvals|echo,
           smembers|sismember|zscore|zrank|zcount|lindex|xinfo|xpending|xread|*subscribe|pubsub|object|memory|time|role|lastsave,
           getrange|lrange|xrange|xrevrange|zrange|zrangeby*|zrevrange*|zrevrank|zmscore|zlexcount|zdiff|zinter|zunion,
           sdiff|sinter|sunion|smismember|*randmember|hrandfield|randomkey|*expiretime|httl|hpttl|touch|dump|digest|lolwut,
           getbit|bitcount|bitpos|substr|lcs|lpos|pfcount|*_ro|geopos|geohash|geodist|geosearch,
           arget|armget|argetrange|arcount|arinfo|arnext|arop|argrep|arlastitems, slowlog get|len|help,
           latency|json.get|ft.search|ft.info|hexists, config get, client list|info, cluster info|nodes|slots, acl list|whoami|cat|users]
    read_only: true
  - {verb: acl log, unless: 1 like reset, read_only: true}
  - {verb: del|unlink|hdel|getdel|hgetdel|zrem*|xtrim|ltrim|ft.dropindex, if: "@remote", does: database delete}
  - {verb: "*", if: "@remote", does: database change}
  - {verb: "*", does: change}
  - {if: [--eval, "@remote"], does: database change}
  - {sql: stdin}
---
name: etcdctl
values: [--cacert, --cert, --key, --user, -w|--write-out, --password, --command-timeout, --dial-timeout,
         --keepalive-time, --keepalive-timeout, -d|--discovery-srv, --discovery-srv-name]
where: [--endpoints, $ETCDCTL_ENDPOINTS]
extends: resource-verbs
rules:
  - {verb: get /registry/secrets*, unless: --keys-only, does: secrets reveal}
  - {verb: del, if: "@local", unless: --prefix|--from-key, does: change}
  - {verb: auth disable, does: weaken-checks disable}
  - {verb: [compaction|defrag|move-leader, auth enable, alarm disarm], if: "@remote", does: database change}
  - {verb: [endpoint, snapshot save]}
---
name: influx
single_dash: true
where: [--host, $INFLUX_HOST]
credentials: [~/.influxdbv2, $INFLUX_TOKEN]
extends: resource-verbs
rules:
  - {if: -execute, sql: -execute}
  - {verb: query|ping, read_only: true}
---
name: turso
place: remote
hosts: ["*.turso.tech", "*.turso.io"]
credentials: [~/.config/turso, $TURSO_API_TOKEN]
extends: resource-verbs
rules:
  - {verb: db shell, sql: [2.., stdin]}
  - {verb: db tokens invalidate, does: infrastructure change}
---
name: [pscale, neonctl, neon, xata, upstash, aiven, avn, cbt]
values: [--org, -o|--output, --format]
scope: [--project-id, --project]
place: remote
hosts: ["*.planetscale.com", "*.neon.tech", api.aiven.io]
credentials: [~/.config/planetscale, ~/.config/neonctl, $PLANETSCALE_SERVICE_TOKEN, $NEON_API_KEY]
extends: resource-verbs
rules:
  - {verb: [connection-string|cs, password|service-token create], does: secrets reveal}
  - {verb: shell, sql: stdin}
  - {verb: delete*, does: database delete}
  - {verb: [connect, branch|branches create]}
---
name: [elasticdump, pgloader, pgsync, pgcopydb]
where: [--output, --to, --target, last like *://*]
rules:
  - {if: "@remote", does: database change}
  - {does: change}
---
name: [gh-ost, pt-online-schema-change, pt-archiver, pt-kill, pg_repack]
where: [-h|--host]
dry_run: [--dry-run, --print]
rules:
  - {if: --execute|--purge|--kill|--dest, does: database change}
  - {if: "@remote", unless: --alter, does: database change}
  - {}
---
name: [neo4j-admin, curator, curator_cli, couchbase-cli, solr, zkCli.sh, gel, edgedb, surreal]
where: [-c|--cluster, --host, -server, -e|--endpoint]
dry_run: [--dry-run]
extends: resource-verbs
rules:
  - {verb: "** deleteall|rmr|*-flush", does: database delete}
  - {if: --overwrite-destination, does: database discard}
---
name: [dbsqlcli, athenacli]
place: remote
sql: [-e|--execute, stdin]
---
name: ksql
where: [1]
sql: [-e|--execute, stdin]
sql_file: -f|--file
---
name: dolt
rules:
  - {verb: sql, sql: [-q|--query, stdin], sql_file: -f|--file}
  - {verb: push, if: -f|--force, does: database force-push, place: remote}
