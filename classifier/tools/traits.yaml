# Traits of programs that have no table to themselves: code in classifier/effects/programs/ describes them, or they
# share a table with others. docs/reference/tool-tables.md describes each trait.
name: git
traits: git
---
name: [ssh, scp, sftp, rsync]
traits: ssh-client
---
name: [docker, docker-compose, podman]
traits: engine-client
---
name: [cdk, aws-cdk, cdktf, serverless, sls, sst]
traits: loads-project-code
---
name: [sh, bash, dash, zsh, ksh, env, xargs]
traits: [only-starts-others, runs-operand]
---
name: [env, sudo, doas]
traits: launcher
---
name: [xargs, find, fd, parallel]
traits: [launcher, adds-arguments]
---
name: [as, ar, c++, cc, cc1, cc1plus, clang, clang++, collect2, g++, gcc, ld, lto1, ranlib, rustc, strip,
       mkdir, mktemp, touch, cp, mv, ln, sed, tee, install, chmod]
traits: only-builds
---
name: [make, gmake, ninja, ccache, sccache]
traits: only-starts-others
---
name: [env, sh, bash, dash, rustup, mise, asdf, snap]
traits: shim
---
name: [".", source, eval, exec, builtin, fish, pwsh, busybox, toybox, parallel, ssh,
       sudo, doas, su, runuser, pkexec, run0,
       python, pypy, ipython, node, nodejs, deno, bun, tsx, ts-node, ruby, perl, php, lua, luajit, julia, Rscript, java,
       awk, gawk, pipx, npm, pnpm, yarn, uv, poetry, pipenv, pdm, hatch, bundle, conda, mise, docker, podman]
traits: runs-operand
