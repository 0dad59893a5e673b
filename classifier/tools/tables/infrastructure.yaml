# Infrastructure as code, and configuration management.
name: [terraform, tofu, opentofu, terragrunt, terramate, atmos]
single_dash: true
values: [-var, -out, -state, -lock-timeout, -parallelism, -backend-config]
folder: [-chdir, --terragrunt-working-dir|--working-dir]
scope: [$TF_WORKSPACE, -chdir, -var-file, -target]
place: remote
dry_run: [-dry-run]
credentials: [~/.terraform.d/credentials.tfrc.json, ~/.terraformrc, $TF_TOKEN_app_terraform_io]
registry: terraform
rules:
  - {verb: output, if: [-raw, 1 like *secret*|*password*|*token*|*_key|*credential*|*kubeconfig*|*connection_string*],
     does: secrets reveal}
  - {verb: output, if: [-json, 1 like *secret*|*password*|*token*|*_key|*credential*|*kubeconfig*],
     does: secrets reveal}
  - {verb: state pull, does: secrets reveal, safer: "`state list` and `state show` hide sensitive values"}
  - {verb: [output|show|version|graph|validate, state list|show, workspace list|show], read_only: true}
  - {verb: init, if: -force-copy, does: infrastructure change, safer: "without it, a state is not overwritten unasked"}
  - {verb: logout, does: local-destruction delete}
  - {verb: [plan|init|fmt|get|providers|console|login|hclfmt|hcl|render*, workspace new|select, run-all|run plan|init|validate|output]}
  # A test applies its configuration for real, unless each of its runs says `command = plan`.
  - {verb: [test, run-all|run test], does: infrastructure create, safer: "`validate` or `plan`"}
  - {verb: "** destroy|destroy-all", does: infrastructure delete, safer: "`plan -destroy` shows what would go"}
  - {verb: "** apply", if: -destroy, does: infrastructure delete, safer: "`plan -destroy` shows what would go"}
  - {verb: "** apply|apply-all|deploy", does: infrastructure deploy, safer: "`plan` shows what would change"}
  - {verb: [state rm|remove, workspace delete], does: infrastructure delete}
  - {verb: [state mv|push|replace-provider, import|taint|untaint|force-unlock|refresh], does: infrastructure change}
---
name: pulumi
values: [-m|--message, -t|--target, --config-file]
folder: [-C|--cwd]
scope: [-s|--stack]
place: remote
dry_run: [--preview-only]
hosts: ["*.pulumi.com"]
credentials: [~/.pulumi/credentials.json, $PULUMI_ACCESS_TOKEN, $PULUMI_CONFIG_PASSPHRASE]
rules:
  - {if: --show-secrets, does: secrets reveal, safer: "leave out `--show-secrets`"}
  - {verb: [env open, config get *secret*|*assword*|*oken*|*Key], does: secrets reveal}
  - {verb: [destroy|down|dn, stack rm, state delete, env rm], does: infrastructure delete, safer: "`--preview-only`"}
  - {verb: up|update|watch, does: infrastructure deploy, safer: "`pulumi preview`"}
  - {verb: [import|cancel|state|refresh, stack import|rename|change-secrets-provider], does: infrastructure change}
  - {verb: preview|pre|stack|config|whoami|about|logs|version|login|new|plugin|install}
---
name: packer
single_dash: true
rules:
  - {verb: build, does: infrastructure create, place: remote, safer: "`packer validate`"}
  - {verb: validate|fmt|init|inspect|version}
---
name: ansible-playbook
values: [-e|--extra-vars, -t|--tags, --skip-tags, -u|--user, --private-key, --vault-password-file, -f|--forks]
scope: [-i|--inventory, -l|--limit]
place: remote
dry_run: [-C|--check, --syntax-check, --list-tasks, --list-hosts, --list-tags, --version]
rules:
  - {if: -c|--connection=local, unless: -b|--become|-K, place: local, does: run}
  - {does: infrastructure deploy, safer: "`--check --diff` shows what would change"}
---
name: ansible
values: [-e|--extra-vars, -u|--user, -f|--forks, -m|--module-name, -a|--args]
scope: [-i|--inventory, -l|--limit]
place: remote
dry_run: [-C|--check, --list-hosts, --version]
rules:
  - {if: -m|--module-name=*ping|*setup|*stat|*_facts|*_info|*debug, read_only: true}
  - {if: -m|--module-name=*shell|*command|*raw, shell: -a|--args, inside: remote}
  - {unless: -m|--module-name, shell: -a|--args, inside: remote}
  - {if: -a|--args=*state=absent*, does: infrastructure delete}
  - {does: infrastructure change}
---
name: ansible-vault
rules:
  - {verb: view|decrypt, does: secrets reveal}
  - {verb: encrypt|encrypt_string|create|edit|rekey}
---
name: [ansible-galaxy, ansible-inventory, ansible-doc, ansible-config, molecule, kitchen]
rules:
  - {verb: [collection publish, role import|delete], does: publish publish, place: remote}
  - {}
---
name: [salt, salt-ssh, salt-call]
place: remote
dry_run: [word test=True|test=true]
rules:
  - {verb: "** test.*|grains.*|status.*|disk.usage|state.show*|*.status|*.list*|*.version", read_only: true}
  - {verb: "** pillar.*", does: secrets reveal}
  - {verb: "** cmd.run|cmd.shell", shell: 1, inside: remote}
  - {verb: "** *.*", does: infrastructure change}
---
name: [knife, puppet, bolt, chef-client, salt-key, juju, pyinfra, colmena]
place: remote
dry_run: [--noop, -W|--why-run, --dry]
extends: resource-verbs
rules:
  - {verb: parser|module|lookup|facts}
  - {verb: [agent|ssh|bootstrap, command|task|script|plan run], does: infrastructure change}
---
name: [cap, mina, dep, kamal, fab, envoy, shipit]
scope: [-d|--destination]
place: remote
dry_run: [-n|--dry-run, -T|--tasks, -l|--list, --plan]
extends: resource-verbs
rules:
  - {verb: secrets print|extract|fetch, does: secrets reveal}
  - {verb: app|server|accessory exec, shell: last, inside: remote}
  - {verb: "** *:check|details|containers|images|audit", read_only: true}
  - {verb: ["** deploy|deploy:*|boot", setup, build push|deliver], unless: word *:rollback, does: publish deploy}
---
name: [cloud-nuke, aws-nuke]
rules:
  - {verb: inspect-*|resource-types|version|explain-config}
  - {unless: --dry-run, does: infrastructure delete, place: remote}
---
name: [octodns-sync, dnscontrol, nsupdate]
place: remote
rules:
  - {verb: preview|check|get-zones|version|fmt, read_only: true}
  - {if: --config-file, unless: --doit, read_only: true}
  - {does: infrastructure change}
---
name: [ipmitool, racadm]
values: [-I, -U, -P]
where: [-H|-r]
rules:
  - {verb: "** off|cycle|reset|soft|powerdown|powercycle|hardreset", does: infrastructure stop}
  - {verb: "** status|list|info|print|elist", read_only: true}
---
name: [patronictl, repmgr, pg_autoctl]
values: [-c|--config-file, -f]
dry_run: [--dry-run]
extends: resource-verbs
place: remote
rules:
  - {verb: "** switchover|reinit|edit-config", does: database change}
  - {verb: topology, read_only: true}
---
name: [jenkins-cli, jf, jfrog, bk, drone, woodpecker-cli, spacectl, waypoint, harness, octopus, cloudsmith, package_cloud]
place: remote
dry_run: [--dry-run]
extends: resource-verbs
rules:
  - {verb: "** upload|u", does: publish publish}
  - {verb: yank, does: publish delete}
  - {verb: "** approve|confirm", does: infrastructure approve}
  - {verb: build *deploy*|*release*|*prod*, does: publish deploy}
---
name: [tsh, step]
rules:
  - {verb: ssh, if: "1 like *prod|*prod-*|*prod.*|*production*", unless: [2, stdin], does: infrastructure run, place: remote}
  - {verb: ssh, shell: 2.., inside: remote}
  - {verb: certificate install, does: weaken-checks grant}
  - {verb: ca revoke, does: infrastructure delete}
  - {verb: [ls|status|login|version, certificate inspect|create|verify]}
