name: npm
traits: signs-in-to-registry-only
values: [-w|--workspace, --registry, --userconfig, --cache, --loglevel, --tag, --access, --otp, --scope,
         --globalconfig, --proxy, --https-proxy, --noproxy, --ca, --cafile, --cert, --key, --auth-type, --user-agent, --before,
         --omit, --include, --install-strategy, --script-shell, --node-options, --logs-dir, --logs-max, --location, --cidr,
         --fetch-*, --maxsockets, --audit-level, --depth, --preid, --message, --pack-destination, --save-prefix]
folder: [-C|--prefix]
dry_run: [--dry-run]
credentials: [~/.npmrc, $NPM_TOKEN, $NODE_AUTH_TOKEN]
language: npm
rules:
  - {verb: &install [install|i|in|ins|inst|insta|instal|isnt*|add|install-test|it,
                     ci|clean-install|ic|install-clean|install-ci-test|cit|clean-install-test|sit],
     unless: [1, --ignore-scripts], task: =install, also: true}
  - {if: word --strict-ssl=false|--no-strict-ssl, also: true, does: weaken-checks disable}
  - {verb: publish|unpublish, if: --registry=*//localhost*|*//127.*}
  - {verb: run|run-script|rum|urn, task: 1}
  - {verb: test|t|tst, task: =test}
  - {verb: start, task: =start}
  - {verb: stop, task: =stop}
  - {verb: restart, task: =restart}
  - {verb: exec|x, values: -p|--package, runs: 1.., shell: -c|--call, registry: npm}
  - {verb: *install, if: "--registry=http://*.*", unless: "--registry=http://127.*|http://localhost*", does: weaken-checks disable,
     safer: "use https"}
  - {verb: *install, does: install, registry: npm}
  - {verb: update|up|upgrade|udpate|u, does: install, registry: npm}
  - {verb: [audit fix, "uninstall|remove|rm|r|un|prune|dedupe|ddp|rebuild|rb|link|ln|init|innit|create|pack"], registry: npm}
  - {verb: [publish|pu|pub|publ|publi|publis, stage publish|approve], does: publish publish, place: remote, registry: npm, safer: "`npm publish --dry-run`"}
  - {verb: [unp*, stage reject], does: publish delete, place: remote, registry: npm}
  - {verb: [depr*|undep*, dist-tag|dist-tags add|a|set|s|rm|r|del|d|remove], does: publish change, place: remote,
     registry: npm}
  - verb: [owner|author add|rm|remove, access grant|revoke|set|public|restricted, team|org|ogr add|set|rm|create|destroy,
           token create|revoke|rm|remove|delete, trust github|gitlab|circleci|revoke, profile set|enable*]
    does: privilege grant
    place: remote
    registry: npm
  - {verb: [config|c set, set], if: word strict-ssl*, unless: word *true, does: weaken-checks disable}
  - {verb: [config|c set, set], if: word registry|registry=*, unless: word *//localhost*|*//127.*,
     does: persistence change}
  - {verb: profile disable*, does: weaken-checks disable, place: remote}
  - {verb: [config|c get, get], if: word *_auth*|*_password, does: secrets reveal}
  - {verb: view|v|info|show|search|outdated|audit|ping|whoami|doctor|dist-tag|owner|access|token,
     read_only: true, registry: npm}
  - {verb: ["ls|list|ll|la|why|explain|root|prefix|bin|fund|help|query|get", config|c get|list|ls, pkg get],
     read_only: true}
  - {verb: version|pkg|config|c|set|cache|login|logout|unlink|sbom|diff|shrinkwrap|docs|repo}
