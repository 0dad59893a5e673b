name: ssh-keygen
values: [-t, -b, -C, -N, -P, -F, -R, -E, -m]
rules:
  - {if: -l|-y|-F|-L, lists: -f, read_only: true, output: summary}
  - {if: -R, does: weaken-checks delete, target: -R}
  - {if: -f, writes: -f}
  - {does: persistence create, safer: "give `-f` a path in the workspace or /tmp"}
---
name: ssh-add
rules:
  - {if: -l|-L, read_only: true}
  - {if: -D|-d|-x, does: secrets delete}
  - {reads: all}
---
name: ssh-copy-id
values: [-i, -p, -o]
place: remote
does: persistence grant
---
name: [ssh-agent, ssh-keyscan]
output: summary
