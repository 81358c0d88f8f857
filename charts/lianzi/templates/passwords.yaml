{{- range $component := list "postgresql" "redis" }}
{{- $this := list $ $component }}
{{- $store := get $.Values $component }}
{{- if not (or $store.url $store.existingSecret) }}
{{- $stored := lookup "v1" "Secret" $.Release.Namespace (include "lianzi.name" $this) }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "lianzi.metadata" $this | nindent 2 }}
  annotations:
    {{- /* The database's volume outlives the release, so its password must too. */}}
    helm.sh/resource-policy: keep
data:
  password: {{ dig "data" "password" (randAlphaNum 32 | b64enc) $stored }}
{{- end }}
{{- end }}
