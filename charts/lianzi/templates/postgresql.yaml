{{- if not .Values.postgresql.url }}
{{- $this := list . "postgresql" }}
{{- $values := .Values.postgresql }}
apiVersion: v1
kind: Service
metadata:
  {{- include "lianzi.metadata" $this | nindent 2 }}
spec:
  selector:
    {{- include "lianzi.selector" $this | nindent 4 }}
  ports:
    - {name: postgresql, port: {{ include "lianzi.port" "postgresql" }}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "lianzi.metadata" $this | nindent 2 }}
spec:
  replicas: 1
  serviceName: {{ include "lianzi.name" $this }}
  selector:
    matchLabels:
      {{- include "lianzi.selector" $this | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "lianzi.selector" $this | nindent 8 }}
    spec:
      {{- include "lianzi.restrictedPod" (list . 999) | nindent 6 }}
      {{- include "lianzi.placement" .Values.defaults | nindent 6 }}
      terminationGracePeriodSeconds: 90
      containers:
        - name: postgresql
          image: {{ $values.image }}
          {{- include "lianzi.restrictedContainer" . | nindent 10 }}
          env:
            - {name: POSTGRES_USER, value: lianzi}
            - {name: POSTGRES_PASSWORD, valueFrom: {{ include "lianzi.password" $this }}}
            {{- /* The volume's own root belongs to root, and may hold lost+found. */}}
            - {name: PGDATA, value: /var/lib/postgresql/data/cluster}
          ports:
            - {name: postgresql, containerPort: {{ include "lianzi.port" "postgresql" }}}
          {{- /* By TCP, as the server that sets a new database up listens only on a socket. */}}
          {{- $probe := "exec: {command: [pg_isready, --host=127.0.0.1, --username=lianzi]}" }}
          {{- include "lianzi.probes" (dict "live" $probe "ready" $probe) | nindent 10 }}
          resources:
            {{- toYaml $values.resources | nindent 12 }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: run, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: run, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $values.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ $values.storageSize }}}
{{- end }}
