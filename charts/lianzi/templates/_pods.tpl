{{/* A workload's own values over the defaults. */}}
{{- define "lianzi.values" -}}
{{- $values := (first .).Values -}}
{{- mergeOverwrite (deepCopy $values.defaults) (deepCopy (get $values (last .))) | toYaml -}}
{{- end -}}

{{/* Takes `(list $ uid)`. */}}
{{- define "lianzi.restrictedPod" -}}
automountServiceAccountToken: false
{{- /* They would be named LIANZI_*, like the settings. */}}
enableServiceLinks: false
{{- with (first .).Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: {{ last . }}
  runAsGroup: {{ last . }}
  fsGroup: {{ last . }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- end -}}

{{- define "lianzi.restrictedContainer" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end -}}

{{/* Takes a workload's values. */}}
{{- define "lianzi.placement" -}}
{{- pick . "nodeSelector" "tolerations" "affinity" | toYaml -}}
{{- end -}}

{{/* Takes the handlers of `live` and `ready`, in YAML. */}}
{{- define "lianzi.probes" -}}
startupProbe: {{ printf "{%s, periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 150}" .live }}
livenessProbe: {{ printf "{%s, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}" .live }}
readinessProbe: {{ printf "{%s, periodSeconds: 5, timeoutSeconds: 4, failureThreshold: 3}" .ready }}
{{- end -}}
