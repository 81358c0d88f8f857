{{- if not .Values.redis.url }}
{{- $this := list . "redis" }}
{{- $values := .Values.redis }}
apiVersion: v1
kind: Service
metadata:
  {{- include "lianzi.metadata" $this | nindent 2 }}
spec:
  selector:
    {{- include "lianzi.selector" $this | nindent 4 }}
  ports:
    - {name: redis, port: {{ include "lianzi.port" "redis" }}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "lianzi.metadata" $this | nindent 2 }}
spec:
  replicas: 1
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
      containers:
        - name: redis
          image: {{ $values.image }}
          {{- include "lianzi.restrictedContainer" . | nindent 10 }}
          command: [redis-server]
          args: [--requirepass, $(PASSWORD), --save, "", --maxmemory, {{ quote $values.maxMemory }}, --maxmemory-policy, allkeys-lru]
          env:
            - {name: PASSWORD, valueFrom: {{ include "lianzi.password" $this }}}
          ports:
            - {name: redis, containerPort: {{ include "lianzi.port" "redis" }}}
          {{- include "lianzi.probes" (dict "live" "tcpSocket: {port: redis}" "ready" "tcpSocket: {port: redis}") | nindent 10 }}
          resources:
            {{- toYaml $values.resources | nindent 12 }}
{{- end }}
