# Programs that only start another. env, sudo, xargs and the shells are in classifier/effects/programs/.
name: [timeout, gtimeout]
values: [-s|--signal, -k|--kill-after]
runs: 2..
wrapper: true
---
name: [command, nohup, setsid, unbuffer, chronic, caffeinate, eatmydata, fakeroot, torsocks, proxychains, dbus-run-session, tini, dumb-init]
runs: 1..
wrapper: true
---
name: [nice, ionice, stdbuf, prlimit]
values: [-n|--adjustment, -c|--class, -i, -o, -e]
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
runs: 2..
wrapper: true
---
name: flock
values: [-w|--timeout, -E]
rules:
  - {if: word -c|--command, shell: -c|--command, wrapper: true}
  - {runs: 2.., wrapper: true}
---
name: watch
values: [-n|--interval]
wrapper: true
rules:
  - {if: word -x|--exec, runs: 1..}
  - {if: "1 like *sh", runs: 1..}
  - {shell: 1..}
---
name: script
shell: -c|--command
---
name: [strace, ltrace, valgrind, xvfb-run, entr, numactl]
values: [-e, -p, -s, -u, -E, -P]
writes: -o
runs: 1..
---
name: [chroot, gosu, su-exec]
does: privilege run
runs: 2..
---
name: nsenter
values: [-t|--target]
does: privilege run
runs: 1..
---
name: [unshare, setpriv]
runs: 1..
---
name: sshpass
values: [-p, -f]
runs: 1..
---
name: systemd-run
values: [-u|--unit, -p|--property, -E|--setenv, --on-calendar, --on-active]
does: persistence schedule
runs: 1..
