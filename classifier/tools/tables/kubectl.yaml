name: [kubectl, oc, kubecolor]
values: [--kubeconfig, --cluster, --user, --as, --as-group, --token, --request-timeout, -v, -l|--selector,
         -o|--output, -c|--container, --field-selector, --as-uid, --cache-dir, --certificate-authority, --client-certificate,
         --client-key, --tls-server-name, --username, --password, --v, --grace-period, --timeout, --pod-running-timeout,
         --field-manager, --replicas, --current-replicas, --template, --kuberc, --profile, --profile-output,
         --log-flush-frequency, --vmodule]
where: [-s|--server, --context, kube-context]
scope: [-n|--namespace]
place: remote
dry_run: [--dry-run=client|server|true, word --dry-run]
credentials: [~/.kube/config, $KUBECONFIG]
rules:
  - {verb: get, if: -o|--output=*.metadata.name*, unless: -o|--output=*.data*|*annotations*, read_only: true}
  - verb: get secret|secrets|secret/*|secrets/*|secret,*|secrets,*|*,secret*
    if: -o|--output=yaml|json*|go-template*|template*|custom-columns*
    does: secrets reveal
    safer: "`kubectl describe secret` shows the keys without their values"
  - {verb: config view, if: --raw|--flatten, does: secrets reveal, safer: "leave out `--raw`"}
  - {verb: get secret|secrets|secret/*|secrets/*, if: --template, does: secrets reveal}
  - {verb: [create token, view-secret, extract secret/*, serviceaccounts|sa get-token], does: secrets reveal}
  - {verb: whoami, if: -t|--show-token, does: secrets reveal}
  - {verb: config set-cluster, if: --insecure-skip-tls-verify, does: weaken-checks disable}
  - {verb: config delete-*|unset, does: local-destruction delete}
  - {verb: port-forward|proxy, if: --address=0.0.0.0, does: exfiltration publish, safer: "leave out `--address`"}
  # What goes through a tunnel or is typed into a shell is never judged.
  - {verb: port-forward|proxy, if: "@production", does: infrastructure run}
  - {verb: exec|debug, if: ["@production", -i|--stdin, last like sh|bash|ash|zsh|/bin/*sh|console|c|psql|mysql], unless: stdin,
     does: infrastructure run, safer: "give it the command to run"}
  - {verb: debug node/*, unless: "@local", does: privilege grant}
  - {verb: debug, if: [--copy-to, "@remote"], does: infrastructure create}
  - {verb: debug, if: "@production", also: true, does: infrastructure create}
  - {verb: argo rollouts, runs: [=kubectl-argo-rollouts, all]}
  - verb:
      - get|describe|logs|top|explain|events|diff|wait|version|cluster-info|api-*|kustomize|completion|help
      - auth can-i|whoami
      - config view|current-context|get-*
      - rollout status|history
      - apply view-last-applied
      - whoami|status|projects|options|tree|neat
    read_only: true
  - {verb: config|port-forward|proxy|plugin|krew|ctx|ns|project|login|attach}
  - {verb: exec|rsh|debug, runs: ["--", else 2..], inside: remote}
  - {verb: cp, if: last like *:*, unless: "@local", does: infrastructure upload}
  - {verb: cp}
  - verb: create
    if: 1 like job|cronjob|deployment|namespace|ns|configmap|cm|serviceaccount|sa
    also: true
    values: [--image, --from, --from-*, --schedule, --port]
    makes: 1..2
    incidental: [--image, --from, --from-*, --schedule, --port, --replicas]
  - {verb: run, values: [--image, --restart, --env, --port], makes: [=pod, 1], incidental: [--image, --restart, --env, --port, --command],
     also: true}
  - {verb: delete, unmakes: all, incidental: [--wait, --now, --force, --grace-period, --timeout, --ignore-not-found], also: true}
  - {verb: delete, if: ["@local", word *test*|e2e*|tmp*|scratch*|kind-*|k3d-*|--context=kind-*|--context=k3d-*], does: change}
  - verb: delete namespace|namespaces|ns|pvc|pv|persistentvolume*
    does: infrastructure delete
    safer: "`--dry-run=server` shows what would go"
  # A cluster on this machine is there to be played with.
  - {if: "@local", does: change}
  - verb: [create clusterrolebinding|rolebinding|clusterrole|role, certificate approve, adm policy, policy add-*,
           auth reconcile, patch|edit clusterrole*|role|rolebinding*]
    does: privilege grant
    scope: [--clusterrole, --role, --serviceaccount]
  - {verb: delete networkpolic*|netpol|*webhookconfiguration*, does: weaken-checks delete}
  - verb: delete
    reads: -f|--filename
    target: [all, -f|--filename]
    does: infrastructure delete
    safer: "`--dry-run=server` shows what would go"
  - {verb: [drain|cordon|taint, adm drain|cordon], does: infrastructure stop}
  - {verb: scale|autoscale, does: infrastructure scale}
  - {verb: rollout restart, does: infrastructure restart}
  - {verb: rollout undo, does: infrastructure rollback}
  - verb: apply|replace|create|run|expose|new-app|start-build
    reads: -f|--filename
    target: [all, -f|--filename, -k|--kustomize]
    does: infrastructure deploy
    safer: "`kubectl diff` shows what would change"
  - {verb: set image, target: 1, does: infrastructure deploy}
  - {verb: patch|edit|set|label|annotate|uncordon|rollout, values: -p|--patch, does: infrastructure change}
