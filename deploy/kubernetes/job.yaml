# One pod for each run of a job. Set `completions` to the number of runs, which `drench validate` prints, and each
# `image` to where you pushed yours. The job comes from: kubectl create configmap drench-job --from-file=job.json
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
# Kubernetes applies fsGroup to a ReadWriteMany volume only if its driver asks for that, and such a volume often starts
# out writable by root alone. This does the same by hand, once. It is a Job of its own, so that the runs never need root.
apiVersion: batch/v1
kind: Job
metadata:
  name: drench-open-volume
  labels:
    needs-root: "true"
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 3600
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsUser: 0
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: open-volume
          image: drench
          imagePullPolicy: IfNotPresent
          workingDir: /data
          command: [sh, -c, "chgrp 10001 . && chmod g+rwxs ."]
          resources:
            requests: { cpu: 100m, memory: 64Mi }
            limits: { memory: 64Mi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
              add: [CHOWN, DAC_OVERRIDE, FOWNER]
          volumeMounts:
            - { name: results, mountPath: /data }
      volumes:
        - name: results
          persistentVolumeClaim:
            claimName: drench-results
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
      # No run can write.
      - action: FailJob
        onExitCodes:
          containerName: await-volume
          operator: In
          values: [2]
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
      initContainers:
        - name: await-volume
          image: drench
          imagePullPolicy: IfNotPresent
          workingDir: /data
          command:
            - sh
            - -c
            - |
              timeout "$PATIENCE" sh -c 'until test -w .; do sleep 1; done' && exit
              echo "user 10001 cannot write to the volume: see the Job drench-open-volume, or give its root to group 10001" >&2
              exit 2
          env:
            - { name: PATIENCE, value: 10m }
          resources:
            requests: { cpu: 100m, memory: 64Mi }
            limits: { memory: 64Mi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: results, mountPath: /data }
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
