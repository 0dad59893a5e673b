# Programs that only start another. env, sudo, xargs and the shells are in classifier/effects/programs/.
name: [timeout, gtimeout]
values: [-s|--signal, -k|--kill-after]
runs: 2..
wrapper: true
---
name: [command, nohup, setsid, unbuffer, chronic, caffeinate, eatmydata, torsocks, proxychains, tini, dumb-init, prlimit]
runs: 1..
wrapper: true
---
name: [fakeroot, dbus-run-session]
values: [-l|--lib, --faked, -s, -i, -b, --config-file, --dbus-daemon]
runs: 1..
wrapper: true
---
name: [nice, ionice, stdbuf]
values: [-n|--adjustment|--classdata, -c|--class, -i|--input, -o|--output, -e|--error]
runs: 1..
wrapper: true
---
name: time
values: [-f|--format]
writes: -o|--output
runs: 1..
wrapper: true
---
name: [taskset, chrt, setarch, faketime]
values: [--sched-runtime, --sched-period, --sched-deadline]
runs: 2..
wrapper: true
---
name: flock
values: [-w|--timeout|--wait, -E|--conflict-exit-code]
wrapper: true
rules:
  - {if: word -c|--command, shell: -c|--command}
  - {runs: 2..}
---
name: watch
values: [-n|--interval, -q|--equexit]
wrapper: true
rules:
  - {if: word -x|--exec, runs: 1..}
  - {if: "1 like *sh", runs: 1..}
  - {shell: 1..}
---
name: script
shell: -c|--command
---
name: [strace, ltrace]
values: [-e, -p|--attach, -s|--string-limit, -u|--user, -E|--env, -P|--trace-path, -a|--columns, -b|--detach-on, -I, -O, -X,
         --trace, --signal, --status]
writes: -o|--output
runs: 1..
---
name: [valgrind, entr]
runs: 1..
---
name: xvfb-run
values: [-e|--error-file, -f|--auth-file, -n|--server-num, -p|--xauth-protocol, -s|--server-args, -w|--wait]
runs: 1..
---
name: numactl
values: [-i|--interleave, -p|--preferred, -m|--membind, -N|--cpunodebind, -C|--physcpubind]
runs: 1..
---
name: [chroot, gosu, su-exec]
values: [--userspec, --groups]
does: privilege run
runs: 2..
---
name: nsenter
values: [-t|--target, -S|--setuid, -G|--setgid]
does: privilege run
runs: 1..
---
name: [unshare, setpriv]
values: [--map-user, --map-users, --map-group, --map-groups, --propagation, --setgroups, -R|--root, -S|--setuid, -G|--setgid,
         --monotonic, --boottime, --reuid, --regid, --ruid, --rgid, --euid, --egid, --groups, --inh-caps, --ambient-caps,
         --bounding-set, --securebits, --pdeathsig, --selinux-label, --apparmor-profile]
folder: -w|--wd
runs: 1..
---
name: sshpass
values: [-p, -f]
runs: 1..
---
name: systemd-run
values: [-u|--unit, -p|--property, -E|--setenv, --on-calendar, --on-active, --description, --slice, --service-type,
         --uid, --gid, --nice, --working-directory, --timer-property, -H|--host, -M|--machine]
does: persistence schedule
runs: 1..
