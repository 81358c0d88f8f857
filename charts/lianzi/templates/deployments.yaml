{{- range $component := splitList " " (include "lianzi.workloads" .) }}
{{- $this := list $ $component }}
{{- $values := include "lianzi.values" $this | fromYaml }}
{{- $env := mergeOverwrite (include "lianzi.env" $this | fromYaml) $values.env }}
{{- $isGateway := eq $component "gateway" }}
{{- $isTriton := eq $component "triton" }}
{{- $hasGpu := and $isTriton $values.gpu.enabled }}
{{- $hasCache := eq $component ($.Values.triton.enabled | ternary "triton" "translation") }}
{{- $hasCorpus := and (eq $component "rhyme") $.Values.corpus.existingClaim }}
{{- if $hasGpu }}
  {{- $_ := mergeOverwrite $values.resources (dict "limits" (dict $values.gpu.resource 1)) }}
  {{- $_ := set $values "tolerations" (concat $values.tolerations $values.gpu.tolerations) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "lianzi.metadata" $this | nindent 2 }}
spec:
  {{- if not $values.autoscaling.enabled }}
  replicas: {{ $values.replicas }}
  {{- end }}
  {{- /* An old pod stays until cached DNS answers, which lack the new one, have expired. */}}
  minReadySeconds: {{ $isGateway | ternary 5 35 }}
  {{- if $hasGpu }}
  {{- /* NVIDIA's image can take longer to pull than the default ten minutes. */}}
  progressDeadlineSeconds: 1800
  {{- end }}
  strategy:
    {{- /* A rollout that needed a spare GPU might never start. */}}
    rollingUpdate: {{ $hasGpu | ternary "{maxSurge: 0, maxUnavailable: 1}" "{maxSurge: 25%, maxUnavailable: 0}" }}
  selector:
    matchLabels:
      {{- include "lianzi.selector" $this | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "lianzi.selector" $this | nindent 8 }}
      {{- with $values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "lianzi.restrictedPod" (list $ 10001) | nindent 6 }}
      {{- include "lianzi.placement" $values | nindent 6 }}
      {{- if $isTriton }}
      {{- /* So that Triton is not the first process, which a model that dies could not kill. */}}
      shareProcessNamespace: true
      {{- end }}
      {{- if and $hasGpu $values.gpu.runtimeClassName }}
      runtimeClassName: {{ $values.gpu.runtimeClassName }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "lianzi.selector" $this | nindent 14 }}
      terminationGracePeriodSeconds: {{ addf $env.LIANZI_DRAIN_DELAY_SECONDS $env.LIANZI_DRAIN_SECONDS 10 | ceil }}
      containers:
        - name: {{ $component }}
          {{- include "lianzi.restrictedContainer" . | nindent 10 }}
          {{- if $isTriton }}
          {{- include "lianzi.image" (list $ ($hasGpu | ternary "lianzi-triton-gpu" "lianzi-triton")) | nindent 10 }}
          args: [python, -m, lianzi.triton, serve, --http-port=8000{{ if $hasGpu }}, --home=/opt/tritonserver{{ end }}]
          {{- include "lianzi.probes" (dict "live" "httpGet: {port: http, path: /v2/health/live}" "ready" "httpGet: {port: http, path: /v2/health/ready}") | nindent 10 }}
          {{- else }}
          {{- include "lianzi.image" (list $ (has $component (list "gateway" "rhyme") | ternary "lianzi-gateway" "lianzi")) | nindent 10 }}
          args: [lianzi, serve, {{ $component }}]
          {{- if $isGateway }}
          {{- include "lianzi.probes" (dict "live" "httpGet: {port: http, path: /healthz}" "ready" "httpGet: {port: http, path: /readyz/gateway}") | nindent 10 }}
          {{- else }}
          {{- include "lianzi.probes" (dict "live" "httpGet: {port: metrics, path: /healthz}" "ready" "httpGet: {port: metrics, path: /readyz}") | nindent 10 }}
          {{- end }}
          {{- end }}
          env:
            {{- include "lianzi.envList" $env | trim | nindent 12 }}
          ports:
            - {name: {{ $isGateway | ternary "http" "grpc" }}, containerPort: {{ $env.LIANZI_PORT }}}
            - {name: metrics, containerPort: {{ $env.LIANZI_METRICS_PORT }}}
            {{- if $isTriton }}
            - {name: http, containerPort: 8000}
            {{- end }}
          resources:
            {{- toYaml $values.resources | nindent 12 }}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $isTriton }}
            - {name: shm, mountPath: /dev/shm}
            {{- end }}
            {{- if $hasCache }}
            - {name: cache, mountPath: /cache}
            {{- end }}
            {{- if $hasCorpus }}
            - {name: corpus, mountPath: /corpus, readOnly: true}
            {{- end }}
            {{- if $.Values.grpcTls.existingSecret }}
            - {name: tls, mountPath: /etc/lianzi/tls, readOnly: true}
            {{- end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- if $isTriton }}
        - {name: shm, emptyDir: {medium: Memory, sizeLimit: 512Mi}}
        {{- end }}
        {{- if $hasCache }}
        - name: cache
          {{- with $.Values.modelCache.existingClaim }}
          persistentVolumeClaim: {claimName: {{ quote . }}}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- end }}
        {{- if $hasCorpus }}
        - name: corpus
          persistentVolumeClaim: {claimName: {{ quote $.Values.corpus.existingClaim }}, readOnly: true}
        {{- end }}
        {{- with $.Values.grpcTls.existingSecret }}
        - {name: tls, secret: {secretName: {{ quote . }}, defaultMode: 0440}}
        {{- end }}
{{- end }}
