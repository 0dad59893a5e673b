# Python's package managers, environments and release tools.
name: pip
traits: signs-in-to-registry-only
values: [-r|--requirement, -c|--constraint, -i|--index-url, --extra-index-url, -e|--editable, -t|--target, --python,
         --log, --proxy, --retries, --timeout, --exists-action, --cert, --client-cert, --cache-dir, --use-feature,
         --use-deprecated, --keyring-provider]
dry_run: [--dry-run]
credentials: [~/.config/pip, ~/.pip, $PIP_INDEX_URL, $PIP_EXTRA_INDEX_URL]
rules:
  - {verb: install|download, if: --trusted-host, unless: --trusted-host=localhost*|127.*, does: weaken-checks disable,
     safer: "pass the authority with `--cert`"}
  - {verb: install|download, if: "-i|--index-url|--extra-index-url=http://*.*",
     unless: "-i|--index-url|--extra-index-url=http://127.*|http://localhost*", does: weaken-checks disable, safer: "use https"}
  - {verb: config set, if: word *.trusted-host, does: weaken-checks disable}
  - {verb: config set, if: word *index-url, does: persistence change}
  - {verb: install, does: install, registry: pypi}
  - {verb: list, if: -o|--outdated|-u|--uptodate, read_only: true, registry: pypi}
  - {verb: [list|show|freeze|check|inspect|debug|help|hash, config list|get, cache dir|info|list], read_only: true}
  - {verb: download|wheel|index|lock, registry: pypi}
  - {verb: uninstall|cache|config}
---
name: uv
traits: signs-in-to-registry-only
values: [-p|--python, --with, --with-requirements, --with-editable, --extra, --group, --only-group, --no-group, --package,
         --project, --env-file, --index, --index-url, --default-index, --from, --config-file, --cache-dir]
folder: [--directory]
dry_run: [--dry-run]
credentials: [~/.config/uv, $UV_INDEX_URL, $UV_DEFAULT_INDEX]
rules:
  - {if: --allow-insecure-host|--trusted-host, also: true, does: weaken-checks disable}
  - {verb: run|tool, if: all like http*://*.py, does: remote-code run}
  - {verb: run, if: 1 like *.py, unless: 1 like *manage.py, language: python, script: 1, registry: pypi}
  - {verb: [run, tool run], runs: 1.., registry: pypi}
  - {verb: publish, does: publish publish, place: remote, registry: pypi, credentials: [$UV_PUBLISH_TOKEN]}
  - {verb: auth token, does: secrets reveal}
  - {verb: [add|sync, pip install|sync, tool install|upgrade], does: install, registry: pypi}
  - {verb: python install, does: install, hosts: [github.com, "*.githubusercontent.com"]}
  - {verb: [pip list|show|freeze|tree|check, python list|find|dir, tool list|dir, cache dir, help], read_only: true}
  - {verb: venv, values: [--prompt], creates: 1 like /*|../*, recursive: true, registry: pypi}
  - {verb: lock|remove|tree|export|build|init|pip|tool|python|cache|version|format, registry: pypi}
---
name: uvx
values: [-p|--python, --with, --from, --index, --index-url]
registry: pypi
runs: 1..
---
name: pipx
values: [--spec, --python]
registry: pypi
rules:
  - {verb: run, if: 1 like http*://*, does: remote-code run}
  - {verb: run, runs: 1..}
  - {verb: install|inject|upgrade*|reinstall*, does: install}
  - {verb: ensurepath, does: persistence edit}
  - {verb: uninstall-all, does: local-destruction delete}
  - {verb: list|environment|uninstall|runpip}
---
name: [poetry, pdm, hatch, flit, rye, pipenv, maturin, pixi]
traits: signs-in-to-registry-only
values: [-e|--env|--environment, -r|--repository|--repo, -G|--group]
folder: [-C|--directory]
dry_run: [--dry-run]
credentials: [~/.config/pypoetry, ~/.config/pdm]
rules:
  - {verb: run, language: own, task: 1, runs: 1..}
  - {verb: publish|upload, does: publish publish, place: remote, registry: pypi,
     credentials: [~/.pypirc, $POETRY_PYPI_TOKEN_PYPI, $HATCH_INDEX_AUTH, $MATURIN_PYPI_TOKEN]}
  - {verb: config, if: [word certificates.*|*verify_ssl, word false], does: weaken-checks disable}
  - {verb: install|add|sync|update|upgrade|develop, does: install, registry: pypi}
  - {verb: lock|remove|uninstall|show|list|search|outdated|export|build|test|fmt|graph|check|self, registry: pypi}
  - {verb: env|venv|config|version|init|new|shell|cache|clean|info|requirements|verify|use}
---
name: twine
values: [-u|--username, -p|--password]
where: [--repository-url]
scope: [-r|--repository]
place: remote
rules:
  - {verb: upload|register, unless: "@local", does: publish publish, registry: pypi, safer: "`twine check`",
     credentials: [~/.pypirc, $TWINE_USERNAME, $TWINE_PASSWORD]}
  - {verb: check|upload}
---
name: [conda, mamba, micromamba]
traits: signs-in-to-registry-only
values: [-c|--channel, -f|--file, --cwd]
scope: [-n|--name, -p|--prefix]
dry_run: [-d|--dry-run]
credentials: [~/.condarc]
rules:
  - {verb: run, runs: 1..}
  - {verb: env remove, does: local-destruction delete}
  - {verb: remove|uninstall, if: --all, does: local-destruction delete}
  - {verb: config, if: [word ssl_verify, word false|False|no], does: weaken-checks disable}
  - {verb: init, does: persistence edit}
  - {verb: [install|create|update|upgrade, env create|update], does: install, registry: conda}
  - {verb: [list|info, env list|export], read_only: true}
  - {verb: search|remove|uninstall|build, registry: conda}
  - {verb: activate|deactivate|config|clean|shell*}
---
name: [anaconda, devpi]
place: remote
rules:
  - {verb: upload|push, does: publish publish}
  - {verb: remove, does: publish delete}
  - {verb: show|search|list|whoami, read_only: true}
---
name: [pip-compile, pip-sync, pip-audit, pyproject-build, cibuildwheel]
registry: pypi
---
name: [venv, virtualenv]
values: [-p|--python, --prompt]
recursive: true
creates: all like /*|../*
rules:
  - {if: --upgrade-deps|--download, registry: pypi}
  - {verb: "**"}
---
name: poe
values: [-e|--executor]
folder: [-C|--directory|--root]
dry_run: [-d|--dry-run]
rules:
  - {if: word publish|release|upload|deploy|deploy-*|deploy.*, does: publish publish, place: remote}
  - {if: 1, language: poe, task: 1, registry: pypi}
  - {}
---
name: [tox, nox, invoke, inv, doit]
dry_run: [-l|--list, --dry|--dry-run]
rules:
  - {if: word publish|release|upload|deploy|deploy-*|deploy.*, does: publish publish, place: remote}
  - {language: own, task: =default, registry: pypi}
---
name: coverage
values: [--source, --rcfile, --include, --omit, --data-file]
rules:
  - {verb: run, unless: -m, language: python, script: 1}
  - {}
---
name: jupyter
rules:
  - {if: [--ip=0.0.0.0, word *.token=|*.password=], does: exfiltration publish,
     safer: "listen on 127.0.0.1 and keep the token"}
  - {verb: nbconvert|execute|lab|notebook|server|kernelspec|kernel|book|trust|labextension}
