# Azure and the smaller clouds.
name: az
values: [-o|--output, --query, -l|--location]
scope: [--subscription, -g|--resource-group, -n|--name]
place: remote
dry_run: [--dry-run|--dryrun, --what-if, --validate]
hosts: ["*.azure.com", "*.microsoftonline.com", "*.windows.net", "*.azure.net", graph.microsoft.com]
credentials: [~/.azure, $AZURE_CLIENT_ID, $AZURE_CLIENT_SECRET, $AZURE_TENANT_ID, $AZURE_DEVOPS_EXT_PAT]
rules:
  - verb: [account get-access-token, keyvault secret show|download|backup, "** keys list", "** credential show",
           "** list-keys|show-connection-string|list-connection-strings|list-publishing-*|generate-sas",
           "** appsettings|connection-string list"]
    unless: --query=*name|*.id|id
    does: secrets reveal
  - {verb: acr login, if: -t|--expose-token, does: secrets reveal}
  - {verb: [login|logout|config|configure|version|extension|bicep|find|upgrade, account set|clear, aks get-credentials, acr login]}
  - {verb: rest, unless: -m|--method=put|post|patch|delete, read_only: true}
  - {verb: rest, if: -m|--method=delete, does: infrastructure delete}
  - {verb: [lock delete, "** lock delete", policy assignment delete, monitor diagnostic-settings delete],
     does: weaken-checks disable}
  - {verb: "** delete|delete-*|purge|remove|rm|untag|flush", does: infrastructure delete}
  - {verb: "** list|show|list-*|show-*|get-*|exists|wait|tail|query|what-if|validate|check-*|export|logs",
     read_only: true}
  - {verb: "** download|download-batch|checkout"}
  - {verb: [role assignment|definition create|update, ad ** create*|add|reset|admin-consent|grant, keyvault set-policy,
            "** nsg rule create|update", "** firewall-rule create|update", vm open-port, vm user update, "** set-permission"],
     does: privilege grant}
  - {verb: repos pr create, does: create}
  - {verb: "** deploy|up|swap|config-zip|upgrade", does: infrastructure deploy}
  - {verb: deployment ** create, does: infrastructure deploy}
  - {verb: "** upload|upload-batch|sync", uploads: -f|--file|-s|--source, recursive: true, does: infrastructure upload}
  - {verb: "** stop|deallocate|cancel|disable", does: infrastructure stop}
  - {verb: "** restart|reboot|redeploy|failover", does: infrastructure restart}
  - {verb: "** scale|resize", does: infrastructure scale}
  - {verb: "** create", does: infrastructure create}
  - {verb: [rest, "* *"], does: infrastructure change}
---
name: [azd, func, swa]
scope: [-e|--environment|--env]
place: remote
dry_run: [--preview, --dry-run]
hosts: ["*.azure.com", "*.microsoftonline.com", "*.azurewebsites.net"]
credentials: [~/.azure, ~/.azd]
extends: resource-verbs
rules:
  - {verb: env get-values, does: secrets reveal}
  - {verb: [env|start|new|package|restore, host start]}
  - {verb: down, does: infrastructure delete}
---
name: doctl
values: [-t|--access-token, -o|--output, --format]
scope: [--context]
place: remote
hosts: ["*.digitalocean.com"]
credentials: [~/.config/doctl, $DIGITALOCEAN_ACCESS_TOKEN]
extends: resource-verbs
rules:
  - {verb: [databases|db connection|conn, "** kubeconfig show", registry docker-config], does: secrets reveal}
  - {verb: ["** kubeconfig save", registry login]}
  - {verb: compute ssh, shell: --ssh-command, inside: remote}
  - {verb: "** firewall|firewalls add-rules|append", does: privilege grant}
  - {verb: "** garbage-collection start", does: infrastructure delete}
---
name: hcloud
values: [-o|--output, -l|--selector]
scope: [--context]
place: remote
hosts: [api.hetzner.cloud, api.hetzner.com]
credentials: [~/.config/hcloud, $HCLOUD_TOKEN]
extends: resource-verbs
rules:
  - {verb: server ssh, shell: 2.., inside: remote}
  - {verb: firewall add-rule|replace-rules, does: privilege grant}
---
name: oci
values: [--region, --output, --query, --config-file]
scope: [--profile]
place: remote
dry_run: [--dry-run]
hosts: ["*.oraclecloud.com"]
credentials: [~/.oci]
extends: resource-verbs
rules:
  - {verb: secrets secret-bundle get*, does: secrets reveal}
  - {verb: iam ** create|update|add-user|upload, does: privilege grant}
  - {verb: "** action|launch|bulk-upload", does: infrastructure change}
---
name: [linode-cli, linode, vultr-cli, scw, civo, exo, upctl, ibmcloud, openstack, yc, govc, ovhcloud, runpodctl, vastai]
values: [-o|--output, --format, --region, --zone]
scope: [--profile, --os-cloud]
place: remote
hosts: [api.linode.com, api.vultr.com, api.scaleway.com, api.civo.com, "*.exoscale.com", api.upcloud.com, "*.cloud.ibm.com"]
extends: resource-verbs
rules:
  - {verb: [token issue, iam oauth-tokens, "** kubeconfig-view", secret version access], does: secrets reveal}
  - {verb: "*.destroy|*.rm|*.remove", does: infrastructure delete}
  - {verb: "*.power", does: infrastructure stop}
---
name: [aliyun, tccli]
ignore_case: true
values: [--region]
scope: [--profile]
place: remote
hosts: ["*.aliyuncs.com", "*.tencentcloudapi.com"]
credentials: [~/.aliyun, ~/.tccli]
rules:
  - {verb: "* getsecretvalue", does: secrets reveal}
  - {verb: "* describe*|list*|get*|query*|ls", read_only: true}
  - {verb: "* delete*|release*|terminate*|destroy*|rm", does: infrastructure delete}
  - {verb: configure}
  - {verb: "* *", does: infrastructure change}
