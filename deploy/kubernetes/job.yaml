# One pod for each run of a job. Set `completions` to the number of runs, which `drench validate` prints, and `image`
# to where you pushed yours. The job comes from: kubectl create configmap drench-job --from-file=job.json
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: drench-results
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 100Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: drench
spec:
  completionMode: Indexed
  completions: 6
  parallelism: 6
  # A run that fails does not stop the others.
  backoffLimitPerIndex: 2
  # A pod that is being evicted holds its run's folder until it has gone.
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      # Pre-emption costs no retry: the next pod carries on from the recording.
      - action: Ignore
        onPodConditions:
          - type: DisruptionTarget
      # Status 2 is bad input, which trying again would not mend.
      - action: FailIndex
        onExitCodes:
          containerName: drench
          operator: In
          values: [2]
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: drench
          image: drench
          imagePullPolicy: IfNotPresent
          args: [run, /job/job.json, --out, /data/results, --index, $(RUN), --export, npz]
          env:
            - name: RUN
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
            - name: DRENCH_THREADS
              valueFrom:
                resourceFieldRef:
                  resource: requests.cpu
          resources:
            requests: { cpu: "1", memory: 1Gi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: job, mountPath: /job, readOnly: true }
            - { name: results, mountPath: /data }
      volumes:
        - name: job
          configMap:
            name: drench-job
        - name: results
          persistentVolumeClaim:
            claimName: drench-results
