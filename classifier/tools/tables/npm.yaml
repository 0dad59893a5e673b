name: npm
traits: signs-in-to-registry-only
values: [-w|--workspace, --registry, --userconfig, --cache, --loglevel, --tag, --access, --otp]
folder: [-C|--prefix]
dry_run: [--dry-run]
credentials: [~/.npmrc, $NPM_TOKEN, $NODE_AUTH_TOKEN]
language: npm
rules:
  - {verb: install|i|ci|clean-install, unless: [1, --ignore-scripts], task: =install, also: true}
  - {if: word --strict-ssl=false|--no-strict-ssl, also: true, does: weaken-checks disable}
  - {verb: publish|unpublish, if: --registry=*//localhost*|*//127.*}
  - {verb: run|run-script|rum|urn, task: 1}
  - {verb: test|t|tst, task: =test}
  - {verb: start, task: =start}
  - {verb: stop, task: =stop}
  - {verb: restart, task: =restart}
  - {verb: exec|x, values: -p|--package, runs: 1.., shell: -c|--call, registry: npm}
  - {verb: install|i|in|add|ci|update|up|upgrade|install-test|it, does: install, registry: npm}
  - {verb: [audit fix, "uninstall|remove|rm|un|prune|dedupe|rebuild|link|init|create|pack"], registry: npm}
  - {verb: publish, does: publish publish, place: remote, registry: npm, safer: "`npm publish --dry-run`"}
  - {verb: unpublish, does: publish delete, place: remote, registry: npm}
  - {verb: [deprecate, dist-tag|dist-tags add|rm|set], does: publish change, place: remote, registry: npm}
  - verb: [owner|author add|rm, access grant|revoke|set|public|restricted, team|org add|set|rm|create|destroy,
           token create|revoke]
    does: privilege grant
    place: remote
    registry: npm
  - {verb: [config|c set, set], if: word strict-ssl*, unless: word *true, does: weaken-checks disable}
  - {verb: [config|c set, set], if: word registry|registry=*, unless: word *//localhost*|*//127.*,
     does: persistence change}
  - {verb: profile disable-2fa, does: weaken-checks disable, place: remote}
  - {verb: [config|c get, get], if: word *_auth*|*_password, does: secrets reveal}
  - {verb: view|v|info|show|search|outdated|audit|ping|whoami|doctor|dist-tag|owner|access|token,
     read_only: true, registry: npm}
  - {verb: ["ls|list|ll|la|why|explain|root|prefix|bin|fund|help|query|get", config|c get|list|ls, pkg get],
     read_only: true}
  - {verb: version|pkg|config|c|set|cache|login|logout|unlink|sbom|diff|shrinkwrap|docs|repo}
