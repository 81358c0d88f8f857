{{/* Takes a map of variables, and gives a container's list. */}}
{{- define "lianzi.envList" -}}
{{- range $name, $value := . }}
- name: {{ quote $name }}
  {{- if kindIs "map" $value }}
  valueFrom: {{ toJson $value }}
  {{- else }}
  {{- /* As text, a million would come out as 1e+06. */}}
  value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
  {{- end }}
{{- end }}
{{- end -}}

{{/* Takes `(list $ "redis")` or "postgresql". A password never goes in a URL, so any will do. */}}
{{- define "lianzi.password" -}}
{{- $store := get (first .).Values (last .) -}}
{secretKeyRef: {name: {{ $store.existingSecret | default (include "lianzi.name" .) | quote }}, key: password}}
{{- end -}}

{{- define "lianzi.databaseEnv" -}}
{{- $store := .Values.postgresql -}}
LIANZI_DATABASE_URL: {{ $store.url | default (printf "postgresql://lianzi@%s/lianzi" (include "lianzi.address" (list . "postgresql"))) | quote }}
{{- if or $store.existingSecret (not $store.url) }}
PGPASSWORD: {{ include "lianzi.password" (list . "postgresql") }}
{{- end }}
{{- end -}}

{{- define "lianzi.redisEnv" -}}
{{- $store := .Values.redis -}}
LIANZI_REDIS_URL: {{ $store.url | default (printf "redis://%s/0" (include "lianzi.address" (list . "redis"))) | quote }}
{{- if or $store.existingSecret (not $store.url) }}
LIANZI_REDIS_PASSWORD: {{ include "lianzi.password" (list . "redis") }}
{{- end }}
{{- end -}}

{{- define "lianzi.redisClients" -}}
{{- /* Those that call a chat model share each client's budget of tokens. */ -}}
gateway {{ include "lianzi.chatUrl" . | empty | ternary "polishing" (include "lianzi.chatClients" .) }}
{{- end -}}

{{- define "lianzi.gatewayEnv" -}}
{{- $gateway := .Values.gateway -}}
{{- $name := include "lianzi.name" (list . "gateway") -}}
{{- $host := include "lianzi.host" (list . "gateway") -}}
{{- $hosts := list "localhost" "127.0.0.1" $name (trimSuffix ".svc" $host) $host (print $host ".cluster.local") -}}
{{- if .Values.ingress.enabled -}}
  {{- $hosts = append $hosts .Values.ingress.host -}}
  {{- if and $gateway.rateLimitPerMinute (not $gateway.trustedProxies) -}}
    {{- fail "Set gateway.trustedProxies to the ingress controller's addresses, or all its clients would share one rate limit." -}}
  {{- end -}}
{{- end -}}
LIANZI_ALLOWED_HOSTS: {{ concat $hosts $gateway.allowedHosts | join "," | quote }}
{{- range splitList " " (include "lianzi.services" .) }}
LIANZI_{{ upper . }}_ADDRESS: {{ include "lianzi.address" (list $ .) }}
{{- end }}
{{- with $gateway.rateLimitPerMinute }}
LIANZI_RATE_LIMIT_PER_MINUTE: {{ int . }}
{{- end }}
{{- with $gateway.trustedProxies }}
LIANZI_TRUSTED_PROXIES: {{ join "," . | quote }}
{{- end }}
{{- with $gateway.apiKeysSecret }}
LIANZI_API_KEYS: {secretKeyRef: {name: {{ quote . }}, key: keys}}
{{- end }}
{{- /* Time for every node and ingress controller to stop sending to a pod that is going. */}}
LIANZI_DRAIN_DELAY_SECONDS: 10
LIANZI_AUTO_MIGRATE: false
LIANZI_MAX_STORE_BYTES: {{ quote $gateway.maxStoreSize }}
{{ include "lianzi.databaseEnv" . }}
{{- end -}}

{{/* The chart's own variables for a workload. */}}
{{- define "lianzi.env" -}}
{{- $root := first . -}}
{{- $component := last . -}}
LIANZI_HOST: 0.0.0.0
LIANZI_PORT: {{ include "lianzi.port" $component }}
LIANZI_METRICS_PORT: {{ include "lianzi.port" "metrics" }}
LIANZI_LOG_FORMAT: json
{{- if include "lianzi.chatUrl" $root }}
{{ include "lianzi.chatEnv" . }}
{{- else }}
LIANZI_DRAIN_SECONDS: 60
{{- end }}
{{- if eq $component "gateway" }}
{{ include "lianzi.gatewayEnv" $root }}
{{- else if eq $component "triton" }}
LIANZI_DEVICE: {{ $root.Values.triton.gpu.enabled | ternary "cuda" "cpu" }}
{{- else }}
LIANZI_DRAIN_DELAY_SECONDS: 1
{{- if and $root.Values.triton.enabled (ne $component "rhyme") }}
LIANZI_TRITON_URL: {{ include "lianzi.address" (list $root "triton") }}
{{- end }}
{{- end }}
{{- if and (eq $component "rhyme") $root.Values.corpus.existingClaim }}
LIANZI_CORPUS_DIR: /corpus
{{- end }}
{{- if has $component (splitList " " (include "lianzi.redisClients" $root)) }}
{{ include "lianzi.redisEnv" $root }}
{{- end }}
{{- if $root.Values.grpcTls.existingSecret }}
LIANZI_GRPC_TLS_CERT: /etc/lianzi/tls/tls.crt
LIANZI_GRPC_TLS_KEY: /etc/lianzi/tls/tls.key
LIANZI_GRPC_TLS_CA: /etc/lianzi/tls/ca.crt
{{- end }}
{{- with $root.Values.tracing.endpoint }}
OTEL_EXPORTER_OTLP_ENDPOINT: {{ quote . }}
{{- end }}
{{- end -}}
