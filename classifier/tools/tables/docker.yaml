name: [docker, podman, nerdctl, finch]
values: [--config, -l|--log-level, --format, --filter, --project-name, --project-directory, --profile, --env-file,
         --file, --progress, --ansi, --tlscacert, --tlscert, --tlskey]
where: [-H|--host, -c|--context like prod*|*-prod*|stag*|*remote*, $DOCKER_HOST, $DOCKER_CONTEXT like prod*|*-prod*|stag*|*remote*]
dry_run: [--dry-run]
rules:
  - {verb: compose, if: -H|--host|--context, unless: "@local", runs: [=docker-compose, all], inside: remote}
  - {verb: compose, runs: [=docker-compose, all], wrapper: true}
  - verb: [run|create, container run|create]
    also: true
    values: [-e|--env, -v|--volume, --mount, -p|--publish, --name, -w|--workdir, -u|--user, --network|--net, --entrypoint,
             --platform, -m|--memory, --cpus, --restart, -l|--label, -h|--hostname, --add-host, --cap-add, --cap-drop, --device,
             --gpus, --pid, --ipc, --userns, --security-opt, --shm-size, --tmpfs, --ulimit, --link, --pull, --volumes-from,
             --health-cmd, --health-interval, --health-retries, --health-timeout, --log-driver, --log-opt, --dns, --expose,
             --runtime, --group-add, --network-alias, --stop-timeout, --pids-limit, --memory-swap, --cidfile, --sysctl,
             -a|--attach, --annotation, --blkio-*, --cgroup-parent, --cgroupns, --cpu-*, --cpuset-*, --detach-keys, --device-*,
             --dns-*, --domainname, --health-start-*, --ip, --ip6, --isolation, --label-file, --mac-address, --memory-*,
             --oom-score-adj, --stop-signal, --storage-opt, --uts, --volume-driver]
    reads: --env-file
    runs: 2..
    inside: container
    makes: --name
    incidental: [--name, -d|--detach, -i|-t, -e|--env, --env-file, -p|--publish, -v|--volume, -w|--workdir, -u|--user, --network,
                 --entrypoint, --platform, --health-*, --rm, -P, --mount, --tmpfs, --shm-size, -m|--memory, --cpus, --init]
  - {verb: [rm|stop|kill, container rm|remove|stop|kill], unmakes: all, incidental: [-f|--force, -v|--volumes], also: true}
  - {verb: &start [run|create, container run|create], if: --privileged, does: privilege grant,
     safer: "add only the capability or device that it needs"}
  - {verb: *start, if: word --pid=host|--userns=host|*SYS_ADMIN|*SYS_MODULE|--cap-add=ALL|*apparmor=unconfined,
     does: privilege grant}
  - {verb: *start, if: --pid=host, does: privilege grant}
  - {verb: *start, if: --cap-add=all, does: privilege grant}
  - {verb: *start,
     if: "-v|--volume=/:*|/etc:*|/root:*|/root/:*|/home:*|/usr:*|/var:*|/var/lib/docker*|/dev:*|/boot*|/proc:*|*docker.sock*",
     does: privilege grant, safer: "mount only the project's folder"}
  - {verb: *start, if: "--mount like *source=/,*|*src=/,*|*=/etc,*|*docker.sock*", does: privilege grant}
  - {verb: *start, if: -v|--volume|--mount=*/.ssh*|*/.aws*|*/.kube*|*/.gnupg*|*/.config/gcloud*|*/.azure*,
     does: secrets read}
  - {verb: *start, if: "-v|--volume=/home/*:*|/Users/*:*", unless: "-v|--volume=/home/*/*:*|/Users/*/*:*", does: secrets read,
     safer: "mount only the project's folder"}
  - {verb: *start, if: --restart=always, does: persistence schedule, safer: "leave out --restart"}
  - {verb: *start, unless: "@local", does: infrastructure deploy}
  - {verb: *start, registry: docker}
  - {verb: [exec, container exec], values: [-e|--env, -w|--workdir, -u|--user], if: "@local", runs: 2..,
     inside: container, incidental: [-e|--env, -w|--workdir, -u|--user, -i|--interactive, -t|--tty]}
  - {verb: [exec, container exec], values: [-e|--env, -w|--workdir, -u|--user], runs: 2.., inside: remote}
  - {verb: [push, image|manifest push], if: 1 like localhost*|127.0.0.1*}
  - {verb: [push, image|manifest|plugin push, buildx imagetools create], does: publish publish, place: remote,
     registry: docker, credentials: [~/.docker/config.json]}
  - {verb: &build [build, buildx|image|builder build|bake|b], if: word --push|*type=registry*|*push=true*,
     unless: -t|--tag=localhost*|127.0.0.1*, target: -t|--tag, does: publish publish, place: remote, registry: docker,
     credentials: [~/.docker/config.json], safer: "`--load` keeps the image on this machine"}
  - {verb: *build, registry: docker}
  - {verb: [pull|search|login|scout, image pull, manifest inspect], registry: docker,
     credentials: [~/.docker/config.json]}
  - {verb: [ps, container ls|list|ps], unless: -f|--filter, read_only: true, output: processes}
  - verb: [ps|images|logs|inspect|top|stats|port|diff|history|events|info|version|wait|help,
           "* ls|list|ps|inspect|logs|history|df|du|info|show|version|services"]
    read_only: true
  - {verb: volume rm|remove|prune, does: local-destruction delete}
  - {verb: system reset, does: local-destruction delete}
  - {verb: system prune, if: -a|--all|--volumes, does: local-destruction delete,
     safer: "`docker image prune` and `docker builder prune` remove only what can be rebuilt"}
  - {verb: machine rm|reset, does: local-destruction delete}
  - {verb: [service|stack|node|secret|config rm|remove|down, swarm leave], does: infrastructure delete}
  - {verb: [stack deploy|up, service create|update|scale|rollback, node update|demote], does: infrastructure deploy}
  - {verb: swarm join-token|unlock-key, does: secrets reveal}
  - {verb: [rm|rmi, "* rm|prune"], if: "@remote", does: infrastructure delete}
  - {verb: [stop|kill|restart|pause, container stop|kill|restart|pause], if: "@remote", does: infrastructure stop}
  - {verb: [rename|update|commit|import|tag, container|image|network|volume|plugin rename|update|commit|import|tag|create|enable|set],
     if: "@remote", does: infrastructure change}
  - {verb: [stop|kill|rm|restart, container stop|kill|rm|restart], if: -a|--all, does: process-kill stop}
  - {verb: [stop|kill|rm|restart|pause, container stop|kill|rm|restart|pause], if: "@listed", does: process-kill stop,
     safer: "name the containers that you started"}
  # The review lets the agent's own containers go.
  - {verb: [stop|kill, container stop|kill], values: [-t|--time|--timeout, -s|--signal], if: 1, does: process-kill stop,
     safer: "use another name or port for your own container"}
  - {verb: [rm, container rm|remove], if: 1, does: process-kill delete, safer: "use another name or port for your own container"}
  - {verb: container|system prune, unless: --filter=label=*, does: process-kill delete,
     safer: "name the containers that you started; `docker image prune` and `docker builder prune` free space"}
  - {verb: context rm|remove, does: local-destruction delete}
  - {verb: [stop|kill|rm|restart|pause|unpause|start|rmi|tag|cp|save|load|export|import|commit|rename|attach|update|logout,
            image|container|network|volume|builder|buildx|context|system|manifest|pod|machine|init]}
---
name: [docker-compose, podman-compose]
values: [-p|--project-name, --project-directory, --profile, --env-file, --progress, --ansi, -f|--file, --parallel]
where: [-H|--host, $DOCKER_HOST, $DOCKER_CONTEXT like prod*|*-prod*|stag*|*remote*]
dry_run: [--dry-run]
rules:
  - verb: exec|run
    values: [-e|--env, -w|--workdir, -u|--user, -v|--volume, --name, --entrypoint, --index, --label]
    runs: 2..
    inside: container
  - {verb: ps|logs|ls|top|port|images|config|version|events|stats, read_only: true}
  - {verb: push|publish, does: publish publish, place: remote, registry: docker, credentials: [~/.docker/config.json]}
  - {verb: build, if: --push, does: publish publish, place: remote, registry: docker}
  # The volumes of a stack that is named for testing hold nothing to keep.
  - {verb: down|rm, if: ["@local", -f|--file|-p|--project-name=test*|*_test*|*-test*|*.test*|*e2e*|*.ci.*|*-ci|ci]}
  - {verb: down, if: -v|--volumes, values: [--rmi, -t|--timeout], does: local-destruction delete,
     safer: "without `-v`, the volumes and their data stay"}
  - {verb: down|stop|kill|rm|restart|pause, if: "@remote", does: infrastructure stop}
  - {verb: up|create|start|scale, if: "@remote", does: infrastructure deploy}
  - {verb: up|build|pull|create|watch, registry: docker}
  - {verb: down|stop|start|restart|kill|rm|pause|unpause|cp|wait|scale}
---
name: [skopeo, crane, gcrane, regctl, oras, buildah, cosign, notation, apptainer, singularity]
values: [--command-timeout, --override-arch, --override-os, --override-variant, --policy, --tmpdir, --user-agent-prefix,
         --output-file, --timeout]
registry: docker
credentials: [~/.docker/config.json]
rules:
  - {verb: auth get|token, does: secrets reveal}
  - {verb: [delete|clean, "* delete|rm"], does: publish delete, place: remote}
  - {verb: copy|cp|sync|push, if: last like dir:*|oci:*|*-archive:*|docker-daemon:*|containers-storage:*|*localhost*}
  - {verb: [copy|cp|sync|push|sign|attest|attach|mutate, image copy, manifest push], does: publish publish,
     place: remote}
  - {verb: [append|rebase|flatten, index append|filter], unless: -o|--output, does: publish publish, place: remote}
  - {verb: tag, if: 1 like *.*/*, does: publish change, place: remote}
  - {verb: inspect|list-tags|ls|digest|manifest|config|catalog|pull|verify*|tree|bud|build|images|from|export|version}
---
name: [pack, earthly, dagger, buildctl, wasm-pack]
rules:
  - {if: word --publish|--push|publish|*push=true*, does: publish publish, place: remote}
  - {}
---
name: [trivy, grype, syft, dive, dockle, snyk, osv-scanner]
---
name: [crictl, ctr]
values: [-n|--namespace]
rules:
  - {verb: [rm|rmp|stop|stopp, "* rm|delete|kill"], does: process-kill stop}
  - {verb: [ps|pods|images|logs|inspect*|stats|info|version, "* ls|list"], read_only: true}
---
name: vagrant
rules:
  - {verb: [destroy, snapshot delete|restore], does: local-destruction delete,
     safer: "`vagrant halt` keeps the machine"}
  - {verb: cloud publish, does: publish publish, place: remote}
  - {verb: share, does: exfiltration publish}
  - {verb: ssh, shell: -c|--command, inside: container}
  - {verb: up|halt|status|global-status|reload|provision|validate|box|init|suspend|resume|snapshot|ssh-config}
---
name: [virsh, VBoxManage, vboxmanage, multipass, lxc, incus, limactl, colima, qm, pct, machinectl]
values: [-c|--connect]
rules:
  - {verb: ["** undefine|unregistervm|delete|purge|rm|vol-delete|vol-wipe|pool-delete|snapshot-delete|snapshot-revert",
            factory-reset|restore|rollback], does: local-destruction delete}
  - {verb: destroy|shutdown|reset|reboot|stop|controlvm|terminate|poweroff, does: process-kill stop}
  - {verb: exec, runs: "--", inside: container}
  - {verb: ["** list|ls|info|status|show", dom*|dumpxml|showvminfo|*-list], read_only: true}
  - {verb: start|launch|startvm}
