# A secure cluster of three nodes or more. It needs the image from config/Dockerfile, and the Secret
# ringstore-tls. docs/installation.md has the steps for founding and scaling it.

# Gives each pod a name that outlives its IP address. Nodes and clients dial those names.
apiVersion: v1
kind: Service
metadata:
  name: ringstore
  labels: {app.kubernetes.io/name: ringstore}
spec:
  clusterIP: None
  # A node is not ready until it is in a cluster, and needs its peers to get there.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: ringstore}
  ports:
    - {name: grpc, port: 7400}
    - {name: https, port: 7500}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ringstore
  labels: {app.kubernetes.io/name: ringstore}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: ringstore}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: ringstore
  labels: {app.kubernetes.io/name: ringstore}
spec:
  # Raise it to add nodes. Before lowering it, decommission those with the highest numbers.
  replicas: 3
  serviceName: ringstore
  # The founders must run together. Updates still take one pod at a time.
  podManagementPolicy: Parallel
  # Time for peers to find a pod at its new IP address, before an update stops the next.
  minReadySeconds: 30
  selector:
    matchLabels: {app.kubernetes.io/name: ringstore}
  template:
    metadata:
      labels: {app.kubernetes.io/name: ringstore}
    spec:
      # Keep this well above request_timeout, which bounds the drain.
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      enableServiceLinks: false
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: ringstore}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: ringstore
          image: ringstore:0.1.0
          command:
            - bash
            - -ec
            - |
              domain=ringstore.$POD_NAMESPACE.svc.cluster.local
              founders=ringstore-0.$domain,ringstore-1.$domain,ringstore-2.$domain
              # The first three wait for `ringstore cluster init`. Later ones ask them to join.
              case $POD_NAME in *-[012]) key=seeds ;; *) key=join ;; esac
              exec ringstore node start --config /etc/ringstore/ringstore.yaml \
                --set "name=$POD_NAME" --set "advertise=$POD_NAME.$domain" --set "$key=$founders"
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            # A pod whose volume was lost takes its own place, and copies from the other replicas.
            - {name: RINGSTORE_AUTO_REPLACE, value: "true"}
            # Half of the limit below. The rest is for the JVM itself and for the page cache.
            - {name: RINGSTORE_MEMORY, value: 2GiB}
            # Threads for the processors requested below, rather than for all of the machine's.
            # Java and gRPC would each remember a pod's old IP address for 30 seconds.
            - name: RINGSTORE_JAVA_OPTS
              value: -XX:ActiveProcessorCount=2 -Dsun.net.inetaddr.ttl=2 -Dsun.net.inetaddr.negative.ttl=1 -Dnetworkaddress.cache.ttl=2
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
          ports:
            - {name: grpc, containerPort: 7400}
            - {name: https, containerPort: 7500}
          # The port opens only after the store has replayed its log, or has been salvaged.
          startupProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 4320
          livenessProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/ringstore}
            - {name: tls, mountPath: /etc/ringstore/tls, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tls
          secret: {secretName: ringstore-tls, defaultMode: 288} # 0440
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 100Gi}
