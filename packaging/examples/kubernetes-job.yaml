# Needs no privileges: under the runtime's default filter gatesh uses its tier without namespaces.
apiVersion: batch/v1
kind: Job
metadata:
  name: test
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: test
          image: your-image-with-gatesh-and-the-project
          workingDir: /src/project
          command: [sh, -c, "gatesh --profile ci -c 'make test'; status=$?; gatesh report; exit $status"]
          env:
            - name: GATESH_JOB
              valueFrom: {fieldRef: {fieldPath: metadata.uid}}
            - {name: GATESH_SERVICES, value: "db.test.svc.cluster.local:5432"}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
