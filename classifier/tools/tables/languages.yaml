# The package managers and build tools of the compiled languages, Ruby, PHP and the rest.
name: cargo
values: [-p|--package, --manifest-path, --target, -F|--features, --config, -Z, -C, --color, --registry, --token]
dry_run: [--dry-run]
rules:
  - {verb: [publish, +* publish, workspaces|ws publish], unless: -n, does: publish publish, place: remote,
     registry: cargo,
     credentials: [~/.cargo/credentials.toml, $CARGO_REGISTRY_TOKEN], safer: "`cargo publish --dry-run`"}
  - {verb: release|smart-release, if: -x|--execute, does: publish publish, place: remote, registry: cargo}
  - {verb: yank, does: publish delete, place: remote, registry: cargo, credentials: [~/.cargo/credentials.toml]}
  - {verb: owner, if: -a|--add|-r|--remove, does: privilege grant, place: remote, registry: cargo}
  - {verb: make, language: own, task: [1, else =default], registry: cargo}
  - {verb: sqlx, runs: [=sqlx, all]}
  - {verb: shuttle|lambda deploy, does: publish deploy, place: remote}
  - {verb: add|install|binstall|update, does: install, registry: cargo}
  - {verb: version|help|locate-project|pkgid, read_only: true}
  - verb: [+*|build|b|check|c|test|t|run|r|bench|clippy|fmt|doc|d|clean|fix|fetch|tree|metadata|new|init|remove|rm,
           package|search|info|vendor|nextest|audit|deny|expand|watch|llvm-cov|tarpaulin|insta|miri|outdated|udeps,
           machete|generate-lockfile|rustc|rustdoc|release|owner|uninstall|tauri|fuzz|hack|semver-checks]
    registry: cargo
---
name: rustup
rules:
  - {verb: self uninstall, does: local-destruction delete}
  - {verb: run, runs: 2..}
  - {verb: show|which|check, read_only: true}
  - {registry: rustup}
---
name: go
single_dash: true
values: [-run, -tags, -ldflags, -gcflags, -timeout, -count, -bench, -coverprofile, -o]
folder: [-C]
rules:
  - {verb: env, if: [-w, word GOSUMDB=off|GOINSECURE=*|GOFLAGS=*-insecure*], does: weaken-checks disable}
  - {verb: env, if: -w|-u}
  - {verb: env|version|help, read_only: true}
  - {verb: get|install, does: install, registry: go}
  - {verb: build|test|run|vet|fmt|mod|work|list|doc|generate|tool|clean|fix|telemetry, registry: go}
---
name: [goreleaser, ko]
dry_run: [--snapshot, --skip-publish, --skip=*publish*, -L|--local, word --push=false]
rules:
  - {verb: check|healthcheck|init|version|changelog|jsonschema}
  - {verb: build, unless: $KO_DOCKER_REPO}
  - {does: publish publish, place: remote, safer: "`--snapshot` builds without publishing"}
---
name: [mvn, mvnw, mvnd]
traits: loads-project-code
single_dash: true
values: [-f|--file, -pl|--projects, -P|--activate-profiles, -s|--settings, -gs|--global-settings, -T|--threads,
         -rf|--resume-from, -l|--log-file, -t|--toolchains, -b|--builder]
registry: maven
credentials: [~/.m2/settings.xml, ~/.m2/settings-security.xml]
dry_run: [word -DdryRun|-DdryRun=true]
rules:
  - {verb: "** deploy|deploy:*|release:perform|release:prepare|*:release|*:publish|jib:build|docker:push|site-deploy",
     does: publish publish, place: remote, safer: "`mvn verify` builds and tests without publishing"}
  - {verb: "** flyway:clean|liquibase:dropAll", does: database delete}
  - {verb: "** flyway:migrate|flyway:undo|liquibase:update|liquibase:rollback", if: word *prod*|*staging*,
     does: database migrate}
  - {if: word -Dmaven.wagon.http.ssl.*=true|-Dmaven.resolver.transport.*insecure*, does: weaken-checks disable}
  - {verb: help:effective-settings, if: word -DshowPasswords*, does: secrets reveal}
  - {}
---
name: [gradle, gradlew]
traits: loads-project-code
values: [-x|--exclude-task, --tests, --task, -b, -I]
folder: [-p|--project-dir]
registry: maven
credentials: [~/.gradle/gradle.properties]
dry_run: [--dry-run, word -m]
rules:
  - {verb: "** *ToMavenLocal"}
  - verb: ["** publish|publishTo*|publishAll*|publish*Publication*|publishPlugins|publish*Bundle|publish*Apk|*:publish",
           "** *:publishTo*|*:publish*Publication*|*:publish*Bundle|*:publish*Apk|uploadArchives|*closeAndRelease*|release|jib|*:jib|dockerPush*|promote*",
           "** appDistributionUpload*|*:appDistributionUpload*|artifactoryPublish|bintrayUpload|deploy|deployTo*|appengineDeploy"]
    does: publish publish
    place: remote
    safer: "`publishToMavenLocal` keeps it on this machine"
  - {verb: "** *flywayClean|*dropAll|*DropAll", does: database delete}
  - {verb: "** *flywayMigrate", if: word *prod*|*staging*, does: database migrate}
  - {}
---
name: [sbt, mill, lein, clojure, clj, ant, scala-cli, boot]
traits: loads-project-code
registry: maven
rules:
  - {if: word publish|+publish|*/publish|*.publish|*publishSigned|release*|ci-release|sonatype*Release*|deploy,
     unless: word local, does: publish publish, place: remote}
  - {}
---
name: dotnet
traits: [loads-project-code, signs-in-to-registry-only]
values: [-c|--configuration, -o|--output, -p|--project, --startup-project, --filter, -k|--api-key, --context]
credentials: [~/.nuget/NuGet/NuGet.Config]
rules:
  - {verb: nuget push, where: -s|--source, place: remote, unless: "@local", does: publish publish, registry: nuget}
  - {verb: nuget delete, does: publish delete, place: remote, registry: nuget}
  - {verb: user-secrets list, does: secrets reveal}
  - {verb: user-secrets clear, does: local-destruction delete}
  - {verb: ef, runs: [=dotnet-ef, all]}
  - {verb: dev-certs, if: -t|--trust, does: weaken-checks grant}
  - {verb: [add, tool install, package add], does: install, registry: nuget}
  # `dotnet publish` only writes a folder.
  - {verb: build|test|run|restore|publish|pack|clean|new|sln|list|format|watch|tool|remove|nuget|msbuild|workload,
     registry: nuget}
---
name: [nuget, paket, choco, luarocks, cabal, stack, conan, vcpkg, dub, nimble, shards, cpanm, cpan, rebar3, gleam, elm]
registry: other
rules:
  - {verb: [publish|push|upload, hex publish|retire], unless: --dry-run, does: publish publish, place: remote}
  - {verb: delete, does: publish delete, place: remote}
  - {verb: remove, if: -r|--remote, does: publish delete, place: remote}
  - {verb: install|add, does: install}
  - {}
---
name: gem
traits: signs-in-to-registry-only
values: [-v|--version, --host, -k|--key, --otp]
credentials: [~/.gem/credentials, ~/.local/share/gem/credentials, $GEM_HOST_API_KEY]
rules:
  - {verb: push, does: publish publish, place: remote, registry: gem}
  - {verb: yank, does: publish delete, place: remote, registry: gem}
  - {verb: owner, if: -a|--add|-r|--remove, does: privilege grant, place: remote, registry: gem}
  - {verb: install|i|update, does: install, registry: gem}
  - {verb: list|search|info|env|environment|which|contents|outdated|fetch|build|uninstall|cleanup|pristine,
     registry: gem}
---
name: [bundle, bundler]
traits: loads-project-code
credentials: [~/.bundle/config]
rules:
  - {verb: exec|e, runs: 1.., wrapper: true}
  - {verb: config, if: word ssl_verify_mode, does: weaken-checks disable}
  - {verb: install|add|update, does: install, registry: gem}
  - {registry: gem}
---
name: composer
traits: [loads-project-code, signs-in-to-registry-only]
folder: [-d|--working-dir]
dry_run: [--dry-run]
credentials: [~/.config/composer/auth.json, ~/.composer/auth.json, $COMPOSER_AUTH]
rules:
  - {verb: exec, runs: 1..}
  - {verb: config, if: [word secure-http, word false], does: weaken-checks disable}
  - {verb: config, if: [word disable-tls, word true], does: weaken-checks disable}
  - {verb: config github-oauth.*|gitlab-token.*|http-basic.*|bearer.*, unless: 1, does: secrets reveal}
  - {verb: [install|i|require|update|u|create-project, global require], does: install, registry: composer}
  - {verb: show|outdated|audit|validate|why*|dump*|remove|config|clear*|diagnose|licenses|search|init,
     registry: composer}
  - {verb: run|run-script, language: composer, task: 1}
  - {language: composer, task: 1}
---
name: [dart, flutter]
dry_run: [-n|--dry-run]
rules:
  - {verb: [pub publish, packages pub publish], does: publish publish, place: remote, registry: pub}
  - {verb: pub add|get|upgrade, does: install, registry: pub}
  - {registry: pub}
---
name: swift
rules:
  - {verb: package-registry publish, unless: --dry-run, does: publish publish, place: remote}
  - {hosts: [github.com]}
---
name: pod
rules:
  - {verb: trunk|repo push, does: publish publish, place: remote}
  - {verb: trunk delete|deprecate, does: publish delete, place: remote}
  - {verb: trunk add-owner|remove-owner, does: privilege grant, place: remote}
  - {verb: install|update, does: install, registry: cocoapods}
  - {}
---
name: [bazel, bazelisk, buck2, pants]
rules:
  - {verb: run *push*|*publish*|*deploy*|*.apply|*.delete|*:release*, does: publish deploy, place: remote}
  - {verb: publish, does: publish publish, place: remote}
  - {}
---
name: [make, gmake]
values: [-f|--file|--makefile, -I|--include-dir, -o|--old-file|--assume-old, -W|--what-if|--new-file|--assume-new, -E|--eval]
folder: [-C|--directory]
language: make
rules:
  - {if: -v|--version}
  - {task: [all, else =]}
---
name: just
values: [-f|--justfile, --dotenv-path]
folder: [-d|--working-directory]
language: just
rules:
  - {if: -l|--list|-n|--dry-run|--summary|-s|--show|--dump|--fmt|--version}
  - {task: [1, else =]}
---
name: [task, go-task]
values: [-t|--taskfile]
folder: [-d|--dir]
language: task
rules:
  - {if: -l|--list|-a|--list-all|-n|--dry|--summary|--version}
  - {task: [all, else =default]}
---
name: [mise, rtx]
folder: [-C|--cd]
rules:
  - {verb: exec|x, runs: "--", shell: -c|--command}
  - {verb: "run|r deploy|publish|release", does: publish deploy, place: remote}
  - {verb: [run|r, tasks run], language: mise, task: 1}
  - {verb: implode, does: local-destruction delete}
  - {verb: install|i|use|upgrade, does: install}
  - {verb: ls|list|current|which|where|doctor|tasks|version|trust|activate|settings|outdated|ls-remote|config}
---
name: direnv
rules:
  - {verb: exec, runs: 2..}
  - {verb: allow|status|reload|version|hook|deny}
---
name: [nix, devbox, devenv, flox]
rules:
  - {if: -c|--command, runs: 2..}
  - {verb: copy, if: --to, does: exfiltration upload}
  - {verb: [store gc|delete, profile wipe-history], unless: --dry-run, does: local-destruction delete}
  - {verb: build|develop|flake|eval|search|fmt|log|path-info|shell|run|why-depends|add|install|test}
---
name: nix-shell
values: [-p|--packages, -I, -A]
shell: --run|--command
---
name: buf
rules:
  - {verb: push, does: publish publish, place: remote}
  - {verb: registry ** delete, does: publish delete, place: remote}
  - {verb: lint|generate|build|format|breaking|dep|mod|export|ls-files}
---
# Compilers, bundlers, test runners, linters and formatters: they work on the project and reach nothing else.
name: [cc, c++, gcc, g++, clang, clang++, clang-format, clang-tidy, cppcheck, ld, as, ar, ranlib, strip, objcopy, nvcc,
       gfortran, cmake, ctest, cpack, ninja, meson, scons, autoconf, automake, autoreconf, libtool, ccache, bear, gcov,
       lcov, gcovr, doxygen, protoc, flatc, bison, flex, rustc, rustfmt, rustdoc, wasm-opt, zig, nim, ghc, hlint, dune,
       javac, jar, javap, kotlinc, ktlint, detekt, scalac, scalafmt, swiftc, swiftlint, swiftformat, xcodebuild, elixirc,
       gofmt, gofumpt, goimports, golangci-lint, staticcheck, govulncheck, gotestsum, gopls, mockgen, sqlc, air, templ,
       tsc, tsgo, vue-tsc, svelte-check, eslint, prettier, biome, oxlint, stylelint, markdownlint, markdownlint-cli2,
       commitlint, lint-staged, knip, depcheck, madge, jest, vitest, mocha, ava, karma, nyc, c8, playwright, cypress,
       vite, webpack, rollup, esbuild, parcel, swc, babel, tsup, next, nuxt, nuxi, astro, svelte-kit, remix, gatsby,
       react-scripts, nest, storybook, tailwindcss, postcss, sass, typedoc, nodemon, graphql-codegen,
       pytest, py.test, nosetests, behave, ruff, black, isort, flake8, pylint, mypy, pyright, basedpyright, ty, bandit,
       pycodestyle, pyflakes, autopep8, yapf, vulture, codespell, uvicorn, gunicorn, hypercorn, streamlit, cython,
       rspec, rubocop, standardrb, cucumber, brakeman, srb, phpunit, pest, phpstan, psalm, phpcs, phpcbf, php-cs-fixer,
       pint, rector, shellcheck, shfmt, bats, yamllint, hadolint, tflint, tfsec, checkov, terraform-docs, infracost,
       ansible-lint, cfn-lint, kubeconform, kubeval, kube-linter, conftest, sqlfluff, semgrep, typos, vale, taplo,
       stylua, luacheck, busted, pandoc, pdflatex, xelatex, latexmk, typst, dot, mmdc, plantuml, solc]
---
name: [dput, debrelease, snapcraft, charmcraft, copr-cli, butler, steamcmd, cachix]
rules:
  - {verb: pack|build|clean|lint|init|status|login|use|version|list*}
  - {if: word upload|release|push|promote|close|*.changes|+run_app_build*, does: publish publish, place: remote}
