# The tools around Kubernetes. kubectl has a file of its own.
name: helm
values: [--kubeconfig, -f|--values, --set, --set-string, --set-file, --version, --timeout, -o|--output, --repo, --revision,
         --kube-as-group, --kube-as-user, --kube-ca-file, --kube-tls-server-name, --kube-token, --burst-limit, --qps,
         --color|--colour, --content-cache, --registry-config, --repository-cache, --repository-config]
where: [--kube-apiserver, --kube-context, $HELM_KUBECONTEXT, kube-context]
scope: [-n|--namespace]
place: remote
dry_run: [word --dry-run|--dry-run=client|--dry-run=server|--dry-run=true]
credentials: [~/.kube/config, $KUBECONFIG, ~/.config/helm]
rules:
  - {verb: secrets decrypt|dec|view, does: secrets reveal}
  - {verb: list|ls|status|history|hist|get|show|inspect|search|template|lint|diff|version|env|verify|help,
     read_only: true}
  - {verb: push|cm-push, does: publish publish}
  - {verb: plugin install, does: remote-code install}
  - {verb: test, if: "@production", does: infrastructure run}
  - {verb: repo|dependency|dep|package|pull|fetch|create|plugin|registry|unittest|test|completion, registry: helm}
  - {verb: install, if: 2, makes: 1, incidental: [-f|--values, --set, --set-string, --version, --wait, --timeout], also: true}
  - {verb: uninstall|delete|del|un, unmakes: all, incidental: [--wait, --timeout], also: true}
  - {if: "@local", does: change}
  - {verb: uninstall|delete|del|un, does: infrastructure delete}
  - {verb: rollback, target: 1, does: infrastructure rollback}
  - {verb: [install|upgrade, secrets install|upgrade], target: 1, does: infrastructure deploy,
     safer: "`--dry-run` or `helm template` shows what would change"}
---
name: [helmfile, skaffold, tilt, devspace, kapp, tk, garden, werf, kpt, timoni, okteto]
values: [-f|--file|--filename, -l|--selector]
where: [--kube-context, --context, kube-context]
scope: [-n|--namespace, -e|--environment|--env, -p|--profile]
place: remote
dry_run: [--dry-run, --diff-run]
credentials: [~/.kube/config, $KUBECONFIG]
rules:
  - {verb: diff|template|lint|list|ls|status|render|diagnose|inspect|show|logs|get|version|eval|fmt|plan|validate,
     read_only: true}
  - {verb: build, if: --push, does: publish publish}
  - {verb: build|deps|repos|init}
  - {if: "@local", does: change}
  - {verb: [destroy|delete|down|purge|prune|dismiss|cleanup, live destroy], does: infrastructure delete}
  - {verb: [apply|sync|run|deploy|dev|up|ci|converge, live apply], does: infrastructure deploy}
---
name: [kustomize, kubectx, kubens, stern, kubetail, k9s, popeye, kube-score, pluto, ytt, jsonnet, cue, opa]
credentials: [~/.kube/config, $KUBECONFIG]
---
name: kubeseal
credentials: [~/.kube/config, $KUBECONFIG]
rules:
  - {if: --recovery-unseal, does: secrets reveal}
  - {output: summary}
---
# Clusters on this machine are made to be thrown away, one at a time.
name: [kind, k3d, minikube]
rules:
  - {verb: "** delete", if: -A|--all|-a|--purge, does: local-destruction delete}
  - {verb: kubectl, runs: [=kubectl, =--context=minikube, all]}
  - {}
---
name: [k3s, microk8s, k0s, kubeadm, rke2]
rules:
  - {verb: kubectl, runs: [=kubectl, all]}
  - {verb: reset|remove-node|leave, unless: --dry-run, does: infrastructure delete}
  - {verb: [token create|list, config], does: secrets reveal}
  - {verb: [init|join|server|agent|stop, upgrade apply|node, certs renew], unless: --dry-run,
     does: infrastructure change}
  - {verb: [status|version|inspect, upgrade plan, certs check-expiration], read_only: true}
---
name: argocd
values: [--auth-token, -o|--output, --revision]
where: [--server, $ARGOCD_SERVER]
place: remote
dry_run: [--dry-run]
credentials: [~/.config/argocd, $ARGOCD_AUTH_TOKEN]
extends: resource-verbs
rules:
  - {verb: [account generate-token, admin initial-password|export, proj role create-token], does: secrets reveal}
  - {verb: app manifests|resources|wait|logs|history, read_only: true}
  - {verb: proj role add-*|create, does: privilege grant}
  - {verb: app sync, does: infrastructure deploy, safer: "`argocd app diff`"}
  - {verb: app terminate-op|actions, unless: word list, does: infrastructure change}
---
name: [flux, istioctl, linkerd, cilium, velero, argo, tkn, kn, cmctl, calicoctl, kubectl-argo-rollouts, virtctl, knative]
values: [--kubeconfig, -o|--output]
where: [--context, --kubecontext, kube-context]
scope: [-n|--namespace]
place: remote
dry_run: [--dry-run, --export]
credentials: [~/.kube/config, $KUBECONFIG]
extends: resource-verbs
rules:
  - {verb: [logs|watch, backup|restore|task|taskrun|tr|pipeline|pipelinerun|pr logs], read_only: true}
  - {verb: [analyze|proxy-status|ps|proxy-config|pc|tree|trace|build|inject|viz|stats|export|dashboard, manifest generate],
     read_only: true}
  - {if: "@local", does: change}
  - {verb: [backup create, create backup], does: create}
  - {verb: bootstrap|reconcile|submit|resubmit|retry, does: infrastructure deploy}
---
name: [eksctl, kops, clusterctl, talosctl, rancher, rosa]
values: [-r|--region, -o|--output, -f|--config-file]
scope: [--cluster, --profile]
place: remote
dry_run: [--dry-run]
hosts: ["*.amazonaws.com"]
credentials: [~/.aws, ~/.kube/config, ~/.talos, $AWS_ACCESS_KEY_ID, $AWS_SECRET_ACCESS_KEY, $AWS_SESSION_TOKEN]
extends: resource-verbs
rules:
  - {verb: create iamidentitymapping|accessentry|iamserviceaccount, does: privilege grant}
  - {verb: [utils write-kubeconfig|describe-*, export kubeconfig, kubeconfig|health|dmesg]}
  - {verb: update|rolling-update cluster, unless: -y|--yes|--approve, read_only: true}
  - {verb: rolling-update, does: infrastructure restart}
---
name: nomad
single_dash: true
where: [-address, $NOMAD_ADDR]
scope: [-namespace]
place: remote
credentials: [$NOMAD_TOKEN]
extends: resource-verbs
rules:
  - {verb: [logs, alloc logs], read_only: true}
  - {verb: [var get, acl bootstrap, acl token info|self], does: secrets reveal}
  - {verb: acl ** create|apply|update, does: privilege grant}
  - {verb: [run, job run|dispatch|revert], unless: "@local", does: infrastructure deploy}
  - {verb: [job eval, job periodic force, var lock, volume register, node eligibility, alloc signal, deployment fail|unblock],
     unless: "@local", does: infrastructure change}
  - {verb: server force-leave, unless: "@local", does: infrastructure stop}
  - {verb: system gc, unless: "@local", does: infrastructure delete}
  - {verb: agent|fmt}
---
name: consul
single_dash: true
where: [-http-addr, $CONSUL_HTTP_ADDR]
place: remote
credentials: [$CONSUL_HTTP_TOKEN]
extends: resource-verbs
rules:
  - {verb: [members|catalog|monitor, kv export, snapshot save], read_only: true}
  - {verb: acl ** create|update|bootstrap, does: privilege grant}
  - {verb: config delete, unless: "@local", does: infrastructure delete}
  - {verb: [config write, reload|exec|event], unless: "@local", does: infrastructure change}
  - {verb: leave|force-leave|maint, unless: "@local", does: infrastructure stop}
  - {verb: agent}
