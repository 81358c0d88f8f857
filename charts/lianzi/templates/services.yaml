{{- range $component := splitList " " (include "lianzi.workloads" .) }}
{{- $this := list $ $component }}
{{- $protocol := eq $component "gateway" | ternary "http" "grpc" }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "lianzi.metadata" $this | nindent 2 }}
spec:
  {{- if eq $protocol "grpc" }}
  {{- /* A cluster IP would pin a client's one connection to one pod. Clients balance instead,
  and check health themselves, so they may as well learn of a pod before it is ready. */}}
  clusterIP: None
  publishNotReadyAddresses: true
  {{- end }}
  selector:
    {{- include "lianzi.selector" $this | nindent 4 }}
  ports:
    - {name: {{ $protocol }}, port: {{ include "lianzi.port" $component }}, targetPort: {{ $protocol }}}
    - {name: metrics, port: {{ include "lianzi.port" "metrics" }}, targetPort: metrics}
{{- end }}
