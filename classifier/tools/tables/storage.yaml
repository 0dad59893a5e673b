# Object stores, file synchronisation and backups.
name: rclone
values: [--config, --include, --exclude, --filter, --transfers, --checkers, --bwlimit, --min-age, --max-age, --log-file, --backup-dir,
         -f, --log-level, --log-format, --exclude-from, --include-from, --filter-from, --files-from*,
         --exclude-if-present, --min-size, --max-*, --retries*, --low-level-retries,
         --timeout, --contimeout, --stats, --stats-unit, --tpslimit*, --buffer-size, --cache-dir, --temp-dir, --ca-cert,
         --client-*, --compare-dest, --copy-dest, --suffix, --order-by, --header*, --user-agent, --bind, --color, --disable,
         --modify-window, --multi-thread-*, --s3-chunk-size, --s3-upload-*, --s3-copy-cutoff, --s3-endpoint, --s3-region,
         --s3-provider, --s3-profile, --s3-storage-class, --s3-acl, --s3-access-key-id, --s3-secret-access-key, --s3-session-token,
         --drive-chunk-size, --sftp-host, --sftp-user, --sftp-port, --sftp-key-file]
dry_run: [-n|--dry-run]
credentials: [~/.config/rclone]
recursive: true
rules:
  - {verb: [config show|dump, reveal], does: secrets reveal, safer: "`rclone config redacted`"}
  - {verb: ls*|size|tree|cat|check|about|version|listremotes|md5sum|sha1sum|hashsum|ncdu, read_only: true}
  - {verb: delete|deletefile|purge|rmdir|rmdirs|cleanup|dedupe, if: 1 like *:*, does: infrastructure delete,
     place: remote}
  - {verb: delete|deletefile|purge, deletes: 1}
  - {verb: [settier|touch, archive create|extract], if: all like *:*, does: infrastructure change, place: remote}
  - {verb: backend, unless: 1 like help|features, does: infrastructure change, place: remote}
  - {verb: config delete|disconnect|update|password|create, does: persistence change}
  - {verb: config encryption remove|set, does: persistence change}
  - {verb: selfupdate, unless: --check, does: persistence install}
  - {verb: link|serve, does: exfiltration publish}
  - {verb: sync|bisync, if: 2 like *:*, target: 2, does: infrastructure delete, place: remote,
     safer: "`rclone copy` deletes nothing; `--dry-run` lists what would go"}
  - {verb: sync, deletes: 2}
  - {verb: move|moveto, if: 1 like *:*, does: infrastructure delete, place: remote}
  - {verb: copy|copyto|move|moveto|rcat, if: last like *:*, reads: 1, does: exfiltration upload, place: remote}
  - {verb: copy|copyto|move|moveto, creates: 2}
  - {verb: config|mkdir}
---
name: [s3cmd, s5cmd, azcopy, b2, ossutil, coscli]
where: [--endpoint-url, --host]
place: remote
dry_run: [-n|--dry-run|--dryRun]
credentials: [~/.s3cfg, ~/.aws, $AWS_ACCESS_KEY_ID, $AWS_SECRET_ACCESS_KEY]
extends: resource-verbs
rules:
  - {if: "@local", does: change}
  - {verb: rb|expire, does: infrastructure delete}
  - {verb: sync, if: --delete|--delete-removed|--delete-destination, does: infrastructure delete}
  - {verb: setacl|setpolicy|signurl|presign, does: privilege grant}
  - {verb: put|cp|copy|sync|mv, if: last like *://*, uploads: ..-2, url: last, recursive: true,
     does: infrastructure upload}
  - {verb: cp|copy|sync|du|cat|la}
---
name: [mc, mcli]
place: remote
dry_run: [--dry-run, --fake]
credentials: [~/.mc]
extends: resource-verbs
rules:
  - {verb: alias list|ls|export, does: secrets reveal}
  - {verb: rb, does: infrastructure delete}
  - {verb: mirror, if: --remove, does: infrastructure delete}
  - {if: last like local/*|localhost/*|dev/*, unless: word rm, place: local, does: change}
  - {verb: share list|ls, read_only: true}
  - {verb: encrypt|legalhold|quota|retention clear|set, does: infrastructure change}
  - {verb: [anonymous|policy set*, share, admin policy attach], does: privilege grant}
  - {verb: cp|mirror|mv, unless: last like .*|/*, does: infrastructure upload}
  - {verb: cp|mirror|du|cat|find|stat|tree|head}
---
name: [restic, rustic, borg, borgmatic, kopia, duplicity, pgbackrest, wal-g, barman, litestream, tarsnap, timeshift, snapper]
values: [-p|--password-file, --tag, --stanza, --keep-last, --keep-daily, --keep-weekly, --keep-monthly,
         --http-user-agent, --retry-lock, --stuck-request-timeout, --cache-dir, --cacert, --password-command, --limit-*]
scope: [-r|--repo, $RESTIC_REPOSITORY, $BORG_REPO]
dry_run: [-n|--dry-run]
credentials: [$RESTIC_PASSWORD, $BORG_PASSPHRASE]
rules:
  - {verb: "** forget|prune|delete|compact|expire|remove|remove-*|cleanup|stanza-delete|recreate|rewrite",
     does: infrastructure delete}
  - {if: --delete|--delete-all|--nuke|--restore, does: infrastructure delete}
  - {verb: [repair, migrate *, key add|passwd], does: infrastructure change}
  - {verb: backup, if: "-r|--repo=*:*", unless: "-r|--repo=local:*|*localhost*|*127.0.0.1*", does: exfiltration upload}
  - {verb: tag, if: --set|--remove, does: infrastructure change}
  - {verb: unlock, if: --remove-all, does: infrastructure change}
  - {verb: [key export, cat masterkey], does: secrets reveal}
  - {verb: restore, if: -t|--target|-o=/tmp/*|./*|tmp/*}
  - {verb: "** restore|backup-fetch|recover|rollback|undochange", does: local-destruction rollback}
  - {verb: "** snapshots|list|ls|info|check|stats|diff|find|status|verify|version|*-list|*-status", read_only: true}
  - {verb: "** backup|create|init|backup-push|extract"}
