# GitLab has no setting for the shell, so the job calls gatesh itself. The image must have it installed.
test:
  image: your-image-with-gatesh
  services:
    - {name: "postgres:17", alias: db}
  variables:
    POSTGRES_HOST_AUTH_METHOD: trust
    GATESH_SERVICES: "db:5432"
  script:
    - gatesh --profile ci -eo pipefail -c 'make test'
  after_script:
    - gatesh report -o gatesh-report.html
    - gatesh job end
  artifacts:
    when: always
    paths: [gatesh-report.html]
