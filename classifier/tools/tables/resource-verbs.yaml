# The verbs that most clients of a service share, however they are spelled: `delete`, `delete-topic`, `apps:delete`.
# A table that extends this one states only what is particular to its tool.
name: resource-verbs
rules:
  - {verb: "config|context|contexts|profile|profiles|alias|plugin|plugins|plugins:*|cache|completion|telemetry|help"}
  - verb: ["** delete|destroy|remove|rm|del|purge|drop|terminate|uninstall|teardown|wipe|prune|truncate|flush|empty",
           "** delete-*|destroy-*|remove-*|purge-*|drop-*|terminate-*|*-delete|*-remove|delete_*|purge_*|deregister",
           "** *:delete|*:destroy|*:remove|*:rm|*:purge|*:clear|*:drop|*:wipe|*:uninstall|*:delete:*"]
    does: infrastructure delete
  - verb: ["auth token|print-*token", "** print-*token|get-token|show-token|access-token|auth:token|get-password|reveal",
           "** token|tokens|api-key|api-keys|apikey|access-key|access-keys create|generate|new"]
    does: secrets reveal
  - {if: word --show-secret*|--reveal|--show-password*|--show-sensitive|--show-token|--with-decryption|--decrypt,
     does: secrets reveal}
  - verb: ["** list|ls|get|show|describe|info|status|view|inspect|logs|log|tail|history|whoami|diff|plan|validate|lint",
           "** *:list|*:get|*:info|*:show|*:status|*:view", search|check|preview|events|top|wait|list-*|get-*|describe-*]
    read_only: true
  - {verb: "login|logout|auth|auth:*|init|link|unlink|open|docs|dev|build|test|use|switch|configure|setup|generate"}
  - {verb: "** download|pull"}
  - {if: "@local", does: change}
  - verb: ["** grant|invite|add-member|add-user|add-role|*-policy-binding|grant-*|*:grant|*:invite",
           "** member*|user|users|role|roles|acl|acls|permission*|collaborator*|team|teams|iam|ssh-key* add|create|set|assign"]
    does: privilege grant
  - {verb: "** deploy|up|redeploy|promote|release|rollout|install|upgrade|apply|sync|*:deploy|*:promote",
     does: infrastructure deploy}
  - {verb: "** publish|push|*:publish|*:push", does: publish publish}
  - {verb: "** rollback|revert|undo|restore|*:rollback|*:restore", does: infrastructure rollback}
  - {verb: "** reset|rebuild|reinstall|reimage|reset-*|*:reset", does: infrastructure discard}
  - verb: ["** stop|down|kill|shutdown|poweroff|power-off|halt|suspend|pause|cancel|abort|drain|disable|deactivate",
           "** stop-*|disable-*|cancel-*|*:stop|*:kill|*:disable|*:cancel|*:pause"]
    does: infrastructure stop
  - {verb: "** restart|reboot|power-cycle|failover|*:restart", does: infrastructure restart}
  - {verb: "** scale|resize|autoscale|*:scale|*:resize", does: infrastructure scale}
  - {verb: "** create|add|new|provision|create-*|add-*|*:create|*:add", does: infrastructure create}
  - verb: ["** update|set|unset|edit|patch|put|modify|alter|replace|rename|move|transfer|import|attach|detach|assign|unassign",
           "** rotate|revoke|enable|resume|unpause|start|trigger|migrate|upload|update-*|set-*|reset_*|set_*|change-*",
           "** *:set|*:unset|*:update|*:rename|*:transfer|*:rotate|*:import|*:clone|*:detach|*:attach"]
    does: infrastructure change
  # Last, because these are also what people call the things that they change: `stop metrics`, `deploy get-user`.
  - verb: ["** search|version|preview|check|doctor|top|stats|usage|metrics|events|watch|wait|explain|count|exists",
           "** list-*|get-*|show-*|describe-*|*-list|*-status|*-info|list_*"]
    read_only: true
