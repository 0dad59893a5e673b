# Secret managers and key tools. What they print is followed, so a secret that goes straight to a program passes.
name: [vault, bao]
single_dash: true
values: [-format, -field, -mount, -namespace]
where: [-address, $VAULT_ADDR]
place: remote
credentials: [~/.vault-token, $VAULT_TOKEN]
rules:
  - {verb: read sys/*|auth/*/role/*, read_only: true}
  - {verb: [read|unwrap, kv get, print token, token create], does: secrets reveal}
  - {verb: [status|list|version|path-help, "* list", kv metadata get, policy read, token lookup|capabilities,
           version-history, operator raft list-peers, pki list-intermediates, plugin info, plugin runtime info|list],
     read_only: true}
  - {verb: login|server|agent}
  - {if: "@local", does: change}
  - {verb: audit disable, does: weaken-checks disable}
  - {verb: [delete, "** delete|destroy|disable|revoke"], does: infrastructure delete}
  - {verb: [policy write, auth enable, write auth/*], does: privilege grant}
  - {verb: operator seal|step-down, does: infrastructure stop}
  - {verb: "*", does: infrastructure change}
---
name: op
values: [--account, --vault, --format, --env-file]
place: remote
hosts: ["*.1password.com"]
credentials: [~/.config/op, $OP_SERVICE_ACCOUNT_TOKEN]
extends: resource-verbs
rules:
  - {verb: run, unless: --no-masking, runs: 1..}
  - {verb: inject|read, if: -o|--out-file, writes: -o|--out-file}
  - {verb: [read|inject|run, document get], does: secrets reveal}
  - {verb: item get, if: --reveal|--fields|--field|--otp|--format, does: secrets reveal}
  - {verb: item share, does: exfiltration publish}
  - {verb: signin|signout}
---
name: [bw, bws, rbw, lpass, keepassxc-cli]
place: remote
rules:
  - {verb: [get|export|show|unlock|clip, list items, secret get|list], does: secrets reveal}
  - {verb: "** delete|rm|remove|purge", does: infrastructure delete}
  - {verb: send|share, does: exfiltration publish}
  - {verb: run, runs: 1..}
  - {verb: status|sync|lock|ls|list|generate}
---
name: [pass, gopass, passage]
rules:
  - {verb: rm|remove|delete, does: local-destruction delete}
  - {verb: insert|generate|mv|cp, if: -f|--force, does: local-destruction change}
  - {verb: ls|list|find|search|version|help|insert|generate|init|git|sync}
  - {if: 1, does: secrets reveal}
  - {read_only: true}
---
name: [doppler, infisical, chamber, berglas, teller, dotenvx, envchain]
values: [-p|--project, --token, --projectId]
scope: [-c|--config, -e|--env]
place: remote
hosts: [api.doppler.com, "*.infisical.com"]
credentials: [~/.doppler, ~/.infisical, $DOPPLER_TOKEN, $INFISICAL_TOKEN]
extends: resource-verbs
rules:
  - {verb: run|exec, if: word printenv|env, does: secrets reveal}
  - {verb: run|exec, if: word prd|prd_*|prod|production|*=prd|*=prod|*=production|*.production, runs: "--",
     shell: --command, inside: remote}
  - {verb: run|exec, runs: "--", shell: --command}
  - {verb: secrets, if: --only-names, read_only: true}
  - {verb: secrets delete, does: infrastructure delete}
  - {verb: [secrets set|upload, write], does: infrastructure change}
  - {verb: [secrets|export|read|env|access|get|decrypt|keypair, configure get token], does: secrets reveal}
  - {verb: encrypt|scan|me|projects|configs|environments, unless: word delete|create|update|rename}
---
name: sops
values: [--input-type, --output-type, --extract, --config, --age, --kms, --pgp]
credentials: [~/.config/sops, $SOPS_AGE_KEY, $SOPS_AGE_KEY_FILE]
rules:
  - {verb: exec-env|exec-file, shell: 2}
  - {verb: decrypt, does: secrets reveal}
  - {if: -d|--decrypt, does: secrets reveal}
  - {}
---
name: [gpg, gpg2]
values: [-r|--recipient, -u|--local-user, --homedir, --keyserver, --keyid-format, --passphrase]
writes: -o|--output
rules:
  - {if: --export-secret-keys|--export-secret-key|--export-secret-subkeys, does: secrets reveal}
  - {if: --delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key|--delete-secret-and-public-keys,
     does: local-destruction delete}
  - {if: --send-keys|--send-key, does: publish publish, place: remote}
  - {if: [-d|--decrypt, all like *secret*|*credential*|*password*|*.env*|*token*], does: secrets reveal}
  - {if: -d|--decrypt, reads: all, output: decoded}
  - {if: -c|--symmetric|-e|--encrypt|--dearmor|--enarmor, reads: all, output: input}
  - {}
---
name: [age, rage]
values: [-r|--recipient, -R, -i|--identity]
reads: all
writes: -o|--output
rules:
  - {if: [-d|--decrypt, all like *secret*|*credential*|*password*|*.env*|*token*], does: secrets reveal}
  - {if: -d|--decrypt, output: decoded}
  - {output: input}
---
name: [git-crypt, git-secret, ejson]
rules:
  - {verb: export-key|cat|decrypt, does: secrets reveal}
  - {verb: add-gpg-user|tell, does: privilege grant}
  - {verb: status|lock|unlock|init|hide|list|encrypt}
---
name: security
rules:
  - {verb: dump-keychain|export, does: secrets reveal}
  - {verb: find-*-password, if: -w|-g, does: secrets reveal}
  - {verb: delete-*, does: local-destruction delete}
  - {verb: add-trusted-cert|authorizationdb, does: weaken-checks grant}
  - {verb: find-*|list-*|show-*|verify-*, read_only: true}
---
name: [secret-tool, keyring, keyctl, kwallet-query, docker-credential-desktop, docker-credential-pass,
       docker-credential-secretservice, docker-credential-osxkeychain, docker-credential-ecr-login, git-credential-manager]
rules:
  - {verb: lookup|search|get|print|read|pipe, does: secrets reveal}
  - {verb: clear|del|erase|purge, does: local-destruction delete}
  - {verb: store|set|list|show}
---
name: keytool
single_dash: true
rules:
  - {if: -delete, does: local-destruction delete}
  - {if: [-import|-importcert, word -cacerts|*/cacerts], does: weaken-checks grant}
  - {}
---
name: [certbot, acme.sh]
dry_run: [--dry-run]
rules:
  - {verb: revoke|delete|unregister, does: infrastructure delete}
  - {if: --revoke|--remove, does: infrastructure delete}
  - {verb: certificates|show_account|plugins, read_only: true}
  - {verb: certonly|renew|run|install, does: infrastructure change}
---
name: mkcert
single_dash: true
rules:
  - {if: -install, does: weaken-checks grant}
  - {}
---
name: [gitleaks, detect-secrets, trufflehog, ggshield]
