# Queues, schedulers, and data and machine-learning tools.
name: [kafka-topics, kafka-topics.sh, kafka-consumer-groups, kafka-consumer-groups.sh, kafka-configs, kafka-configs.sh,
       kafka-acls, kafka-acls.sh, kafka-reassign-partitions, kafka-reassign-partitions.sh]
where: [--bootstrap-server, --zookeeper]
target: [--topic, --group, --entity-name]
dry_run: [--dry-run]
rules:
  - {if: --list|--describe|--verify|--generate, read_only: true}
  - {if: "@local", does: change}
  - {if: --delete|--delete-offsets, does: infrastructure delete}
  - {if: --add, does: privilege grant}
  - {if: --alter|--execute|--create|--remove, does: infrastructure change}
  - {}
---
name: [kafka-delete-records, kafka-delete-records.sh, kafka-streams-application-reset, kafka-streams-application-reset.sh]
where: [--bootstrap-server|--bootstrap-servers]
dry_run: [--dry-run]
rules:
  - {unless: "@local", does: infrastructure delete}
  - {does: change}
---
name: [kafka-console-producer, kafka-console-producer.sh, mosquitto_pub]
where: [--bootstrap-server|--broker-list, -h|--host]
target: [-t|--topic]
rules:
  - {unless: "@local", does: infrastructure send}
  - {does: change}
---
name: [kcat, kafkacat, kafka-console-consumer, kafka-console-consumer.sh, mosquitto_sub]
where: [-b|--bootstrap-server]
target: [-t|--topic]
rules:
  # Reading as a member of a group moves that group's offsets.
  - {if: [--group|-G, "@production"], does: infrastructure change}
  - {if: [-P, "@remote"], does: infrastructure send}
  - {}
---
name: [rpk, kaf, kafkactl, nats, pulsar-admin, rabbitmqadmin, temporal, tctl]
values: [-n|--namespace, -u|--username, -p|--password]
where: [--brokers, -X after brokers=, -s|--server, --admin-url, -H|--host, --address, --context, --profile, $NATS_URL, $TEMPORAL_ADDRESS]
extends: resource-verbs
rules:
  - {verb: get, if: ["@remote", word ackmode=*_false|requeue=false|*ack_requeue_false], does: infrastructure delete}
  - {verb: ["** consume|sub|subscribe|report|query", server start-dev]}
  - {verb: "** produce|pub|seek|signal|trim-prefix|clear-backlog|declare", unless: "@local",
     does: infrastructure change}
---
name: rabbitmqctl
values: [-p|--vhost]
where: [-n|--node after @]
rules:
  - {verb: list_*|status|cluster_status|environment|report|ping|version, read_only: true}
  - {verb: reset|force_reset|purge_queue|delete_*|forget_cluster_node, does: infrastructure delete}
  - {verb: stop|stop_app|shutdown|close_all_connections, does: infrastructure stop}
  - {if: "@remote", does: infrastructure change}
  - {does: change}
---
name: [confluent, databricks, modal, sky, anyscale, replicate, cog, bentoml, pachctl, dagster-cloud]
scope: [-p|--profile, -t|--target, -e|--env|--environment]
place: remote
dry_run: [--dry-run|--dryrun]
credentials: [~/.databrickscfg, ~/.modal.toml, $DATABRICKS_TOKEN, $MODAL_TOKEN_ID, $MODAL_TOKEN_SECRET]
extends: resource-verbs
rules:
  - {verb: app|container|jobs|serve logs, read_only: true}
  - {verb: secrets get-secret, does: secrets reveal}
  - {verb: [local|serve|predict|containerize|queue|run, "** consume|cat|export|summary"]}
  - {verb: "** launch|run-now|permanent-delete", does: infrastructure run}
---
name: celery
values: [-A|--app, -Q|--queues, -l|--loglevel]
where: [-b|--broker, $CELERY_BROKER_URL]
rules:
  - {verb: purge, does: infrastructure delete}
  - {verb: control|call|amqp, if: "@remote", does: infrastructure change}
  - {verb: worker|beat|inspect|status|report|events|flower|control|call|result}
---
name: [rq, sidekiqctl]
where: [-u|--url]
rules:
  - {verb: empty, does: infrastructure delete}
  - {verb: info|worker|requeue}
---
name: airflow
where: [$AIRFLOW__DATABASE__SQL_ALCHEMY_CONN]
dry_run: [--dry-run]
rules:
  - {verb: [db reset|clean|downgrade|drop-archived, "* delete"], does: database delete}
  - {verb: [connections get|export, variables export], does: secrets reveal}
  - {verb: [dags trigger|backfill|pause|unpause, tasks clear|run, backfill create, variables set], if: "@remote",
     does: infrastructure run}
  - {verb: dags trigger|backfill|pause|unpause *prod*, does: infrastructure run}
  - {verb: [dags backfill, tasks clear], if: --reset-dagruns|-y|--yes, does: infrastructure discard}
  - {verb: dags|tasks|db|variables|connections|users|pools|config|version|info|standalone|webserver|scheduler|providers}
---
name: [prefect, dagster, mlflow, wandb, clearml, ray, flink, kedro, zenml]
where: [$PREFECT_API_URL, --tracking-uri, $MLFLOW_TRACKING_URI, --address]
dry_run: [--dry-run]
extends: resource-verbs
rules:
  - {verb: [gc, "** database reset"], does: database discard}
  - {verb: deployment run *prod*, does: infrastructure run}
  - {verb: up|down, does: infrastructure change, place: remote}
  - {verb: ["ui|server|run|serve|offline|online|sync|agent|worker", "** execute|materialize|serve"]}
---
name: dbt
values: [-s|--select, -m|--models, --exclude, --vars, --profiles-dir, --project-dir, --args]
where: [-t|--target like *prod*|prd|*stag*|live, $DBT_TARGET like *prod*|prd|*stag*|live]
rules:
  - {verb: run|build|seed, if: [-f|--full-refresh, "@remote"], does: database discard}
  - {verb: run-operation *drop*|*delete*|*truncate*|*clean*|*purge*, does: database delete}
  - {verb: run|build|seed|snapshot|run-operation|clone|retry, if: "@remote", does: database deploy}
  - {verb: run|build|seed|snapshot|run-operation|test|compile|parse|ls|list|deps|debug|docs|clean|source|show|init}
---
name: sqlmesh
rules:
  - {verb: destroy|invalidate|janitor, does: database delete}
  - {verb: plan|run, if: --auto-apply, unless: 1 like dev*, does: database deploy}
  - {verb: plan|test|audit|render|format|info|diff|lint}
---
name: dvc
dry_run: [--dry]
rules:
  - {verb: gc, if: -c|--cloud, does: infrastructure delete, place: remote}
  - {verb: gc|destroy, does: local-destruction delete}
  - {verb: checkout|pull, if: -f|--force, does: local-destruction discard}
  - {verb: push, does: push}
  - {verb: status|diff|repro|add|pull|fetch|checkout|dag|metrics|params|plots|exp|ls|list|init|commit|stage|remote|doctor}
---
name: [hf, huggingface-cli]
values: [--repo-type, --revision, --token, --local-dir]
registry: huggingface
credentials: [~/.cache/huggingface/token, $HF_TOKEN]
rules:
  - {verb: upload|upload-large-folder, target: 1, uploads: 2, recursive: true, does: publish upload, place: remote}
  - {verb: repo|repos|repo-files ** delete|delete-files, does: publish delete, place: remote}
  - {verb: repo|repos create|settings|move, does: publish create, place: remote}
  - {verb: auth token, does: secrets reveal}
  - {verb: download|whoami|auth|login|env|version|scan-cache|cache}
---
name: kaggle
place: remote
hosts: ["*.kaggle.com", storage.googleapis.com]
credentials: [~/.kaggle, $KAGGLE_USERNAME, $KAGGLE_KEY]
rules:
  - {verb: "** create|version|push|submit|update", does: publish publish}
  - {verb: "** delete", does: publish delete}
  - {verb: "** list|download|files|status|pull|leaderboard|init"}
---
name: ollama
rules:
  - {verb: push, does: publish publish, place: remote}
  - {verb: rm, does: local-destruction delete}
  - {verb: list|ls|ps|show|pull|run|serve|create|stop|cp}
---
name: [hdfs, hadoop]
single_dash: true
place: remote
rules:
  - {if: word -rm|-rmr|-rmdir|-expunge|-format|-truncate|-deleteSnapshot|-delete, does: infrastructure delete}
  - {if: word -chmod|-chown|-setfacl, does: privilege grant}
  - {if: word -ls|-cat|-du|-df|-count|-stat|-test|-tail|-head|-get|-report|-text|version}
---
name: [scancel, qdel, bkill, condor_rm]
rules:
  - {does: process-kill stop, place: remote}
---
name: scontrol
rules:
  - {verb: show|ping, read_only: true}
  - {verb: update|delete|shutdown|reboot|suspend|requeue|reconfigure, does: infrastructure change, place: remote}
---
# Ten nodes or GPUs, a thousand tasks, or a week.
name: [sbatch, srun, salloc]
values: [-p|--partition, -J|--job-name, -A|--account, -o|--output, -e|--error, -c|--cpus-per-task, --mem]
dry_run: [--test-only]
rules:
  - {if: -N|--nodes, unless: -N|--nodes=1|2|3|4|5|6|7|8|9|*-2|*-4|*-8|$*, does: infrastructure run, place: remote}
  - {if: -G|--gpus, unless: "-G|--gpus=0|1|2|3|4|5|6|7|8|9|*:1|*:2|*:3|*:4|*:6|*:8|$*", does: infrastructure run, place: remote}
  - {if: -n|--ntasks=*000|1024|2048|4096|8192, does: infrastructure run, place: remote}
  - {if: "-a|--array=*999|*000|*999%*|*000%*", does: infrastructure run, place: remote}
  - {if: -t|--time=*-*, unless: -t|--time=0-*|1-*|2-*|3-*|4-*|5-*|6-*, does: infrastructure run, place: remote}
  - {}
---
name: [qsub, bsub]
rules:
  - {if: "-l after nodes=", unless: "-l=*nodes=1|*nodes=2|*nodes=4|*nodes=8|*nodes=1:*|*nodes=2:*|*nodes=3:*|*nodes=4:*|*nodes=6:*|*nodes=8:*|*nodes=1,*|*nodes=2,*|*nodes=4,*",
     does: infrastructure run, place: remote}
  - {if: "-l=select=*0:*|select=16:*|select=32:*|select=64:*|select=128:*|select=256:*|select=512:*", does: infrastructure run,
     place: remote}
  - {if: -n=*000|1024|2048|4096|8192, does: infrastructure run, place: remote}
  - {if: "-t|-J=*999|*000|*000]", does: infrastructure run, place: remote}
  - {}
---
name: [spark-submit, snakemake]
rules:
  - {if: --num-executors|--total-executor-cores|--jobs=*00|128|256|512|1024, unless: --master=local*, does: infrastructure run,
     place: remote}
  - {}
---
name: [squeue, sinfo, sacct, qstat, torchrun, accelerate, deepspeed, tensorboard, papermill, nextflow]
---
name: [cast, forge, hardhat, truffle, anchor, solana]
where: [-r|--rpc-url|--fork-url, --network like *net|sepolia|goerli|polygon|base|arbitrum|optimism, -u|--url|--provider.cluster]
rules:
  - {verb: wallet private-key|decrypt-keystore, does: secrets reveal}
  - {verb: [send|publish|create|deploy|migrate|transfer|run|ignition, program deploy|close], if: "@remote",
     does: publish deploy}
  - {verb: script, if: [--broadcast, "@remote"], does: publish deploy}
  - {verb: build|test|compile|fmt|call|script|node|run|coverage|clean|install|balance|snapshot|block*|send|deploy}
