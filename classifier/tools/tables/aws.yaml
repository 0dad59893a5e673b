name: aws
values: [--region, --output, --query, --color, --ca-bundle, --cli-read-timeout, --cli-connect-timeout, --cli-binary-format,
         --include, --exclude, --acl, --cache-control, --content-type, --storage-class, --sse, --metadata, --expires-in]
where: [--endpoint-url, $AWS_ENDPOINT_URL]
scope: [--profile, $AWS_PROFILE]
place: remote
dry_run: [--dry-run, --dryrun, --no-execute-changeset, --generate-cli-skeleton]
hosts: ["*.amazonaws.com", "*.amazonaws.com.cn", "*.api.aws", "*.awsapps.com"]
credentials: [~/.aws, $AWS_ACCESS_KEY_ID, $AWS_SECRET_ACCESS_KEY, $AWS_SESSION_TOKEN]
rules:
  - {verb: [help, "* help", "* * help"], read_only: true}
  - {verb: configure get *secret*|*token*, does: secrets reveal}
  - {verb: configure export-credentials, does: secrets reveal}
  - {verb: [configure|login|logout|history, sso login|logout, eks update-kubeconfig]}
  # An emulator on this machine holds nothing real.
  - {if: "@local", does: change}
  - verb:
      - secretsmanager get-secret-value|batch-get-secret-value
      - sts get-session-token|get-federation-token|assume-role*
      - ecr|ecr-public get-login*|get-authorization-token
      - codeartifact get-authorization-token
      - kms decrypt|generate-data-key
      - "* get-token|get-role-credentials|get-cluster-credentials*|generate-db-auth-token|get-password-data"
      - "* get-credentials-for-identity|download-default-key-pair|get-instance-access-details|*-master-user-password"
      - "* get-*-credentials|get-credentials|get-*-credentials-for-*|get-*access-token*|get-*auth-token|get-*oauth2-token"
      - "* get-federation-token|get-authorization-token|get-*data-access|get-session-endpoint|get-compute-access"
      - "* get-challenge-password|describe-chap-credentials"
      - datazone get-connection
    does: secrets reveal
  - {verb: ssm get-parameter*, if: --with-decryption, does: secrets reveal, safer: "leave out `--with-decryption`"}
  - {verb: apigateway get-api-key*, if: --include-value|--include-values, does: secrets reveal}
  - {verb: lambda get-function*, if: --query=*Environment*, does: secrets reveal}

  - {verb: s3 ls, read_only: true}
  - {verb: s3 rm|rb, does: infrastructure delete, safer: "`--dryrun` lists what would go"}
  - {verb: s3 presign, does: exfiltration publish}
  - {verb: s3|s3api, if: --acl=public-*|authenticated-read, does: exfiltration publish}
  - {verb: s3 sync, if: [--delete, last like s3://*], target: last, does: infrastructure delete,
     safer: "`--dryrun` lists what would go"}
  - {verb: s3 mv, if: 1 like s3://*, does: infrastructure delete}
  - {verb: s3 cp|mv|sync, if: [1 like s3://*, last like s3://*], does: infrastructure upload}
  - {verb: s3 cp|mv|sync, if: last like s3://*, uploads: 1, url: last, target: last, recursive: true,
     does: infrastructure upload}
  - {verb: s3 sync, if: --delete, deletes: last, recursive: true}
  - {verb: s3 cp, if: [last like -, 1 like *secret*|*credential*|*.env|*.pem|*.key|*.tfstate], does: secrets reveal}
  - {verb: s3 cp, if: last like -, read_only: true, output: download}
  - {verb: s3 cp|sync, creates: last}
  - verb:
      - "* describe*|list*|get*|head-*|search*|lookup-*|batch-get-*|batch-describe-*|query|scan|wait|validate-*|estimate-*"
      - "* simulate-*|filter-*|tail|select-*|check-*|preview-*|detect-*|count-*|download-*|generate-*-report|ls|view-*"
      - "* test-event-pattern|test-metric-filter|test-dns-answer|test-render-*|test-function|test-transformer|test-connection"
      - logs start-query|stop-query|start-live-tail
      - sqs receive-message
      - sts decode-authorization-message
    read_only: true
  - {verb: athena start-query-execution, sql: --query-string}
  - {verb: rds-data|redshift-data|dynamodb execute-statement, sql: --sql|--statement}
  - {verb: [cloudformation package|create-change-set, codeartifact login, bedrock-runtime, kms encrypt|verify,
            "* create-snapshot|create-db-snapshot|create-db-cluster-snapshot|create-backup"], does: create}

  - verb:
      - cloudtrail stop-logging|delete-trail|update-trail|put-event-selectors
      - guardduty|securityhub|macie2|inspector2|configservice|accessanalyzer delete-*|disable*|stop-*|update-detector
      - ec2 delete-flow-logs|disable-ebs-encryption-by-default
      - s3api|s3control delete-public-access-block|delete-bucket-encryption
      - cloudwatch disable-alarm-actions
      - iam deactivate-mfa-device
    does: weaken-checks disable
  - verb:
      - iam attach-*|put-*|add-*|create-*|update-assume-role-policy|update-login-profile|set-default-policy-version
      - sso-admin|identitystore|lakeformation|ram create-*|attach-*|put-*|grant-*|associate-*
      - ec2 authorize-security-group-*|modify-snapshot-attribute|modify-image-attribute|import-key-pair|create-key-pair
      - "* add-permission|put-*-policy|set-*-policy|put-*-acl|create-grant|modify-db-*snapshot-attribute"
      - "* put-public-access-block|create-access-entry|associate-access-policy|admin-add-user-to-group"
    does: privilege grant
  - {if: --publicly-accessible, does: privilege grant}
  - {verb: [ses|sesv2 send-*, sns publish*, pinpoint* send-*], does: outward-message send}
  - verb: "* delete*|terminate-*|purge-*|remove-*|deregister-*|batch-delete-*|admin-delete-*|release-*|schedule-key-deletion|close-account"
    does: infrastructure delete
  - {verb: "* stop-*|cancel-*|suspend-*|disable-*|abort-*", does: infrastructure stop}
  - {verb: "* reboot-*|restart-*|failover-*|test-failover", does: infrastructure restart}
  - {verb: "* set-desired-capacity|update-auto-scaling-group|update-nodegroup-config", does: infrastructure scale}
  - {verb: ecs update-service, if: --desired-count, does: infrastructure scale}
  - {verb: "* deploy|update-function-code|update-service|*-stack|execute-change-set|*-deployment|start-pipeline-execution|publish-*",
     does: infrastructure deploy}
  - {verb: "* restore-*|rollback-*", does: infrastructure rollback}
  - {verb: [lambda invoke, ssm send-command|start-session, ecs execute-command|run-task, "* start-*|submit-*"],
     does: infrastructure run}
  - {verb: "* create-*|run-instances|mb|allocate-*|purchase-*|register-*|request-*", does: infrastructure create}
  - {verb: "* *", does: infrastructure change}
---
# Wrappers that point a tool at an emulator on this machine.
name: [awslocal, cdklocal, tflocal, samlocal, localstack, azurite]
---
name: [aws-vault, saml2aws, granted]
credentials: [~/.aws]
rules:
  - {verb: exec, if: "--", runs: "--"}
  - {verb: exec|export|script|credential-process, does: secrets reveal}
  - {verb: remove|rm|rotate, does: local-destruction delete}
  - {verb: list|ls|login|clear}
---
name: [cdk, aws-cdk, cdktf, sam, serverless, sls, sst, amplify, ampx, copilot, eb, chalice, zappa]
values: [-r|--region, -c|--context, -a|--app, -t|--template, --config-file]
scope: [-s|--stage, --profile, $AWS_PROFILE, --env, --config-env, --stack-name]
place: remote
dry_run: [--dry-run, --no-execute, --no-execute-changeset, --noDeploy]
hosts: ["*.amazonaws.com"]
credentials: [~/.aws, $AWS_ACCESS_KEY_ID, $AWS_SECRET_ACCESS_KEY, $AWS_SESSION_TOKEN]
extends: resource-verbs
rules:
  - {if: word --allow-all-tools|--allow-all|--yolo, does: gate-tamper disable}
  - {verb: [printenv, secret list], does: secrets reveal}
  - {verb: [synth|synthesize|package|print|local|offline|context|codegen|mock|health|drift, invoke local]}
  - {verb: undeploy|gc, does: infrastructure delete}
  - {verb: bootstrap|watch|swap|setenv, does: infrastructure deploy}
  - {verb: [invoke, remote invoke], does: infrastructure run}
