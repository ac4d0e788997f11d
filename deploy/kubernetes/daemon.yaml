# The daemon, for `drench submit` and the dashboard. Set `image` to where you pushed yours. Its token comes from:
# kubectl create secret generic drench --from-literal=token="$(openssl rand -hex 24)"
apiVersion: v1
kind: Service
metadata:
  name: drench
spec:
  selector:
    app: drench
  ports:
    - { name: http, port: 8080 }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: drench
spec:
  serviceName: drench
  # One process owns a data folder.
  replicas: 1
  selector:
    matchLabels:
      app: drench
  template:
    metadata:
      labels:
        app: drench
    spec:
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      # Kubernetes would otherwise add DRENCH_* variables of its own, for the Service.
      enableServiceLinks: false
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
          ports:
            - { name: http, containerPort: 8080 }
          env:
            - name: DRENCH_TOKEN
              valueFrom:
                secretKeyRef: { name: drench, key: token }
            - name: DRENCH_THREADS
              valueFrom:
                resourceFieldRef:
                  resource: requests.cpu
          resources:
            requests: { cpu: "4", memory: 8Gi }
            limits: { memory: 8Gi }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: data, mountPath: /data }
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 100Gi
