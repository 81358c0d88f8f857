# Every optional part of the chart turned on, and both stores external.
image: {registry: registry.example/verse/, tag: "2027.1", pullSecrets: [registry]}
defaults:
  autoscaling: {enabled: true}
  env: {LIANZI_LOG_LEVEL: WARNING, LIANZI_MAX_BODY_BYTES: 1000000}
  nodeSelector: {pool: verse}
  podAnnotations: {example.com/team: verse}
  tolerations: [{key: verse, operator: Exists}]
gateway:
  apiKeysSecret: mine
  trustedProxies: [10.244.0.0/16, "fd00::/8"]
  allowedHosts: [verse.internal]
  env: {LIANZI_DRAIN_SECONDS: "90.5"}
rhyme:
  replicas: 3
  autoscaling: {enabled: false}
translation:
  env:
    LIANZI_TRANSLATION_API_KEY: {secretKeyRef: {name: mine, key: password}}
triton:
  nodeSelector: {pool: gpu}
  gpu: {enabled: true, runtimeClassName: nvidia}
modelCache: {existingClaim: models}
corpus: {existingClaim: poems}
postgresql: {url: "postgresql://poet@db.example:6432/works?sslmode=require", existingSecret: mine}
redis: {url: "rediss://cache.example/0", existingSecret: mine}
ingress:
  enabled: true
  host: poems.example
  className: traefik
  tlsSecret: mine
  annotations: {example.com/timeout: "90"}
grpcTls: {existingSecret: mine}
tracing: {endpoint: "http://collector.monitoring:4318"}
networkPolicy:
  httpFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress}}}]
  grpcFrom: [{podSelector: {matchLabels: {app: batch}}}]
  translationEgress: [{ports: [{port: 3128}]}]
monitoring: {serviceMonitor: true, alerts: true, dashboard: true, labels: {release: prometheus}}
