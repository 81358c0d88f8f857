{{- $monitoring := .Values.monitoring }}
{{- /* A job for each release, so that its alerts see only its own pods. */}}
{{- $job := printf "%s/%s" .Release.Namespace (include "lianzi.fullname" .) }}
{{- if $monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "lianzi.metadata" (list . "metrics") | nindent 2 }}
    {{- range $name, $value := $monitoring.labels }}
    {{ quote $name }}: {{ quote $value }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "lianzi.releaseSelector" . | nindent 6 }}
  endpoints:
    - port: metrics
      {{- /* The operator's `service` label would otherwise displace the metrics' own. */}}
      honorLabels: true
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ quote $job }}}
        - action: replace
          targetLabel: component
          sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
{{- end }}
{{- if $monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "lianzi.metadata" (list . "alerts") | nindent 2 }}
    {{- range $name, $value := $monitoring.labels }}
    {{ quote $name }}: {{ quote $value }}
    {{- end }}
spec:
  {{- .Files.Get "files/alerts.yml" | replace "job=\"lianzi\"" (printf "job=%q" $job) | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "lianzi.metadata" (list . "dashboard") | nindent 2 }}
    grafana_dashboard: "1"
data:
  lianzi.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
