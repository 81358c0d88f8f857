{{- range $component := splitList " " (include "lianzi.workloads" .) }}
{{- $this := list $ $component }}
{{- $values := include "lianzi.values" $this | fromYaml }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "lianzi.metadata" $this | nindent 2 }}
spec:
  maxUnavailable: 1
  {{- /* Otherwise pods that wait for Triton would block the draining of their node. */}}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "lianzi.selector" $this | nindent 6 }}
{{- if $values.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "lianzi.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "lianzi.name" $this }}}
  minReplicas: {{ $values.replicas }}
  maxReplicas: {{ $values.autoscaling.maxReplicas }}
  metrics:
    {{- toYaml $values.autoscaling.metrics | nindent 4 }}
{{- end }}
{{- end }}
