# docs/deploying.md explains the choices. values.schema.json refuses any key that is not here.

# No image is published: build and push them with `make images REGISTRY=...`.
image:
  registry: ""
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# For the gateway, the four services and Triton. Each may set any of these keys for itself.
defaults:
  # With autoscaling, the least.
  replicas: 2
  autoscaling:
    enabled: false
    maxReplicas: 8
    metrics:
      - type: Resource
        resource:
          name: cpu
          target: {type: Utilization, averageUtilization: 70}
  # Variables by name, which win over the chart's own. A value is text, a number or a valueFrom:
  #   LIANZI_LOG_LEVEL: WARNING
  #   HF_TOKEN: {secretKeyRef: {name: hub, key: token}}
  env: {}
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 1Gi}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

gateway:
  resources:
    # Most of the memory is for a large poster, while that is printed.
    requests: {cpu: 500m, memory: 768Mi}
  # A Secret whose key `keys` holds the API keys, with commas between. Without it the API is open.
  apiKeysSecret: ""
  # For each client. 0 turns the limit off.
  rateLimitPerMinute: 60
  # The addresses or CIDRs of the ingress controller's pods, whose X-Forwarded-For is believed.
  trustedProxies: []
  # Host names to answer to, besides the ingress's, the Service's and localhost.
  allowedHosts: []
  # The room that works may take. Keep it to half of the database's volume, for its log and indexes.
  maxStoreSize: 4GiB

rhyme:
  resources:
    requests: {cpu: 250m}
generation:
  resources:
    # With Triton these two use little, but a smaller share of a full node delays every request.
    requests: {cpu: 500m}
    # Without Triton these two run the poet, which takes memory for each core that it may use.
    limits: {cpu: "8", memory: 2Gi}
polishing:
  resources:
    requests: {cpu: 500m}
    limits: {cpu: "8", memory: 2Gi}
translation:
  resources:
    # Room for the pretrained models, should it run them without Triton.
    limits: {memory: 4Gi}

triton:
  # When false, each service runs its models itself, on the CPU.
  enabled: true
  resources:
    requests: {cpu: "1", memory: 2Gi}
    limits: {cpu: "16", memory: 6Gi}
  gpu:
    enabled: false
    # Each replica takes one.
    resource: nvidia.com/gpu
    runtimeClassName: ""
    tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}

# A chat model that composes, polishes and translates: docs/chat.md.
chat:
  # An OpenAI-compatible endpoint, such as https://api.example/v1. Poems are sent to it.
  url: ""
  model: ""
  # A Secret whose key `key` holds its API key.
  apiKeySecret: ""
  extraBody: {}
  # The gateway's deadline becomes 1.5 times this. Your ingress must wait as long.
  timeoutSeconds: 120
  # For each client.
  tokensPerDay: 500000
  # Without gateway.apiKeysSecret, this must say that anyone may use the model.
  public: false
  # In place of `url`, the chart runs vLLM. The default model needs a GPU of 40 GB.
  vllm:
    enabled: false
    image: vllm/vllm-openai:v0.35.0
    model: Qwen/Qwen3-30B-A3B-Instruct-2507-FP8
    args: [--max-model-len=16384]
    replicas: 1
    env: {}
    # Without a claim, each new pod downloads the model.
    existingClaim: ""
    runtimeClassName: ""
    resources:
      requests: {cpu: "2", memory: 16Gi}
      limits: {memory: 48Gi, nvidia.com/gpu: 1}
    nodeSelector: {}
    tolerations:
      - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
    affinity: {}

modelCache:
  # A claim that replicas share (ReadWriteMany). Without it each pod downloads for itself.
  existingClaim: ""

corpus:
  # A claim that holds the index of `lianzi corpus add`, for precedents: docs/looking-up.md.
  # The rhyme service's replicas mount it read-only (ReadOnlyMany or ReadWriteMany).
  existingClaim: ""

postgresql:
  # Your own server, such as postgresql://lianzi@host/lianzi?sslmode=require, with no password.
  # When empty, the chart runs one.
  url: ""
  # A Secret with the key `password`. Without it the bundled server gets a random one.
  existingSecret: ""
  image: postgres:17.10-bookworm
  # Kubernetes cannot change these two after the first install.
  storageSize: 8Gi
  storageClass: ""
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}

redis:
  # Your own server, such as rediss://host:6379/0, with no password. When empty, the chart runs one.
  url: ""
  existingSecret: ""
  image: redis:8.6.2-alpine
  maxMemory: 256mb
  resources:
    requests: {cpu: 100m, memory: 320Mi}
    limits: {memory: 512Mi}

ingress:
  enabled: false
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

grpcTls:
  # A Secret with tls.crt, tls.key and ca.crt, for mutual TLS. The certificate must be good for
  # servers and clients, and name *.NAMESPACE.svc.
  existingSecret: ""

tracing:
  # An OTLP collector's HTTP address, such as http://collector.monitoring:4318.
  endpoint: ""

networkPolicy:
  enabled: true
  # Lists of NetworkPolicy peers. An empty list admits nobody from outside the release.
  httpFrom:
    - namespaceSelector: {}
    # Ingress controllers on the host's network, and load balancers that reach pods directly.
    - ipBlock: {cidr: 0.0.0.0/0}
    - ipBlock: {cidr: "::/0"}
  grpcFrom: []
  metricsFrom:
    - namespaceSelector: {}
  # More egress rules for translation and Triton: a proxy, a mirror, or an engine of your own.
  translationEgress: []

monitoring:
  # These two need the Prometheus Operator.
  serviceMonitor: false
  alerts: false
  # A ConfigMap for Grafana's sidecar.
  dashboard: false
  # What your Prometheus selects by, such as release: kube-prometheus-stack.
  labels: {}
