# Phones, app stores and embedded boards.
name: fastlane
place: remote
rules:
  - {verb: match nuke, does: publish delete}
  - {verb: "** deliver|pilot|supply|upload*|*release*|beta|deploy*|publish*|submit*|*testflight*|*appstore*|app_store|promote*|distribute*|production",
     unless: word build_*|download*|list|builds|init|*validate_only*, does: publish publish}
  - {verb: "** test*|scan|gym|build*|lint|lanes|list|snapshot|screenshots|init|env|actions|action|match"}
---
name: [eas, eas-cli, expo, appcenter, code-push, shorebird]
scope: [--profile, --branch, --channel, --environment]
place: remote
hosts: ["*.expo.dev"]
credentials: [~/.expo, $EXPO_TOKEN]
extends: resource-verbs
rules:
  - {verb: build, if: -s|--auto-submit|--auto-submit-with-profile, does: publish publish}
  - {verb: "submit|update|update:republish|update:roll*|publish|upload:*|release*|patch|distribute|codepush|metadata:push|channel:edit",
     unless: word list, does: publish publish}
  - {verb: "env:list|env:get", if: --include-sensitive, does: secrets reveal}
  - {verb: start, if: --tunnel, does: exfiltration publish}
  - {verb: "start|prebuild|install|export|run:*|lint|customize|build:*", place: local}
---
name: xcrun
rules:
  - {verb: altool|iTMSTransporter, if: word --upload-app|--upload-package|upload, does: publish publish, place: remote}
  - {verb: simctl erase|delete all, does: local-destruction delete}
  - {}
---
name: adb
values: [-s, -t, -H, -P]
rules:
  - {verb: shell, if: word *MASTER_CLEAR*|*FACTORY_RESET*|*--wipe_data*, does: local-destruction delete}
  - {verb: shell, if: [word rm|*-rf*, word */sdcard*|*/storage/*], does: local-destruction delete}
  - {verb: disable-verity|root|remount|sideload, does: privilege grant}
  - {verb: devices|logcat|install*|uninstall|shell|exec-out|pull|push|forward|reverse|*-server|wait-*|connect|version|emu}
---
name: [fastboot, esptool, esptool.py, espefuse, espefuse.py, nrfjprog, st-flash]
rules:
  - {if: word erase*|flash|flashall|format|-w|unlock|burn*|--eraseall|--recover, does: local-destruction delete}
  - {if: word devices|getvar|chip*id|flash*id|summary|read*|version, read_only: true}
---
name: [react-native, ionic, cordova, emulator, avdmanager, sdkmanager, bundletool, apksigner, pio, platformio, idf.py, west]
rules:
  - {verb: "** publish|unpublish", does: publish publish, place: remote}
  - {}
