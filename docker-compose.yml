# make .env && docker compose up --build --wait
# docs/deploying.md has the rest.
name: lianzi

x-confined: &confined
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging: {driver: local}

x-lianzi: &lianzi
  <<: *confined
  build: {context: ., dockerfile: deploy/Dockerfile, target: lianzi}
  user: "10001:10001"
  init: true
  stop_grace_period: 70s

# A variable with no value is passed on from .env or the shell, if it is set there.
x-settings: &settings
  LIANZI_HOST: 0.0.0.0
  LIANZI_METRICS_PORT: 9464
  LIANZI_LOG_FORMAT: json
  LIANZI_DRAIN_SECONDS: 60
  LIANZI_LOG_LEVEL:
  LIANZI_WORKERS:
  LIANZI_QUEUE_SIZE:
  OTEL_EXPORTER_OTLP_ENDPOINT:

# Passwords stay out of the URLs, so any character will do.
x-database: &database
  LIANZI_DATABASE_URL: postgresql://lianzi@postgres:5432/lianzi
  PGPASSWORD: &postgres-password ${POSTGRES_PASSWORD:?run make .env to create the passwords}

x-redis: &redis
  LIANZI_REDIS_URL: redis://redis:6379/0
  LIANZI_REDIS_PASSWORD: &redis-password ${REDIS_PASSWORD:?run make .env to create the passwords}

x-health: &health
  interval: 15s
  timeout: 5s
  start_period: 5m

x-get: &get >-
  import sys, urllib.request as web;
  web.build_opener(web.ProxyHandler({})).open(sys.argv[1])

x-service: &service
  <<: *lianzi
  healthcheck:
    <<: *health
    test: [CMD, python, -c, *get, "http://127.0.0.1:9464/readyz"]

x-triton-client: &triton-client
  <<: *settings
  LIANZI_TRITON_URL: triton:8001

x-chat-client: &chat-client
  <<: [*triton-client, *redis]
  LIANZI_CHAT_URL:
  LIANZI_CHAT_MODEL:
  LIANZI_CHAT_API_KEY:
  LIANZI_CHAT_GRAMMAR:
  LIANZI_CHAT_EXTRA_BODY:
  LIANZI_CHAT_TIMEOUT_SECONDS:
  LIANZI_CHAT_TOKENS_PER_DAY:

# Either profile answers at http://chat:8080/v1. Its first start downloads the model.
x-chat-server: &chat-server
  <<: *confined
  networks: {default: {aliases: [chat]}}
  healthcheck:
    <<: *health
    start_period: 60m
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/health"]

services:
  gateway:
    <<: *lianzi
    build: &without-models {context: ., dockerfile: deploy/Dockerfile, target: gateway}
    command: [lianzi, serve, gateway]
    ports: ["127.0.0.1:${GATEWAY_PORT:-8000}:8000"]
    networks: [default, works]
    environment:
      <<: [*settings, *database, *redis]
      LIANZI_RHYME_ADDRESS: rhyme:50051
      LIANZI_GENERATION_ADDRESS: generation:50052
      LIANZI_POLISHING_ADDRESS: polishing:50053
      LIANZI_TRANSLATION_ADDRESS: translation:50054
      # Without these, a web page could reach the published port by DNS rebinding.
      LIANZI_ALLOWED_HOSTS: localhost,127.0.0.1,${LIANZI_ALLOWED_HOSTS:-}
      LIANZI_RATE_LIMIT_PER_MINUTE: ${LIANZI_RATE_LIMIT_PER_MINUTE-60}
      LIANZI_AUTO_MIGRATE: "false"
      LIANZI_API_KEYS:
      LIANZI_CORS_ORIGINS:
      # It never calls the chat model, but waits for it and keeps strangers from it.
      LIANZI_CHAT_URL:
      LIANZI_CHAT_TIMEOUT_SECONDS:
      LIANZI_CHAT_PUBLIC:
      LIANZI_TRUSTED_PROXIES:
      LIANZI_MAX_WORK_BYTES:
      LIANZI_CLIENT_BYTES_PER_DAY:
      LIANZI_MAX_STORE_BYTES:
    healthcheck:
      <<: *health
      test: [CMD, python, -c, *get, "http://127.0.0.1:8000/readyz/gateway"]
    # So that Compose stops the gateway before what its last requests need.
    depends_on:
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_started}
      rhyme: {condition: service_started}
      generation: {condition: service_started}
      polishing: {condition: service_started}
      translation: {condition: service_started}

  rhyme:
    <<: *service
    build: *without-models
    command: [lianzi, serve, rhyme]
    # The folder of `lianzi corpus add --into`, for precedents. The default is an empty volume.
    volumes: ["${CORPUS_DIR:-corpus}:/corpus:ro,z"]
    environment:
      <<: *settings
      LIANZI_CORPUS_DIR: /corpus

  generation:
    <<: *service
    command: [lianzi, serve, generation]
    environment: *chat-client
    depends_on: [triton, redis]

  polishing:
    <<: *service
    command: [lianzi, serve, polishing]
    environment: *chat-client
    depends_on: [triton, redis]

  translation:
    <<: *service
    command: [lianzi, serve, translation]
    environment:
      <<: *chat-client
      LIANZI_TRANSLATION_ENGINE:
      LIANZI_TRANSLATION_URL:
      LIANZI_TRANSLATION_API:
      LIANZI_TRANSLATION_API_KEY:
      LIANZI_TRANSLATION_API_MODEL:
      LIANZI_TRANSLATION_EXTRA_BODY:
      LIANZI_TRANSLATION_TIMEOUT_SECONDS:
    depends_on: [triton, redis]

  triton:
    <<: *lianzi
    build: {context: ., dockerfile: deploy/Dockerfile, target: triton}
    command: [python, -m, lianzi.triton, serve, --http-port=8000]
    shm_size: 512mb
    volumes: ["models:/cache"]
    environment:
      <<: *settings
      LIANZI_THREADS:
      HF_ENDPOINT:
    healthcheck:
      <<: *health
      test: [CMD, python, -c, *get, "http://127.0.0.1:8000/v2/health/ready"]

  migrate:
    <<: *lianzi
    build: *without-models
    command: [lianzi, works, migrate]
    restart: "no"
    networks: [works]
    environment: *database
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    <<: *confined
    image: postgres:17.10-bookworm
    user: "999:999"
    networks: [works]
    tmpfs: [/tmp, "/var/run/postgresql:uid=999,gid=999"]
    volumes: ["works:/var/lib/postgresql/data"]
    stop_grace_period: 90s
    environment:
      POSTGRES_USER: lianzi
      POSTGRES_PASSWORD: *postgres-password
    healthcheck:
      <<: *health
      # By TCP, as the server that sets a new database up listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=lianzi]

  redis:
    <<: *confined
    image: redis:8.6.2-alpine
    user: "999:999"
    entrypoint: [redis-server]
    command:
      [--requirepass, *redis-password, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]

  llama:
    <<: *chat-server
    profiles: [chat]
    image: ghcr.io/ggml-org/llama.cpp:server-b11718
    user: "10001:10001"
    command:
      - --hf-repo
      - ${CHAT_MODEL:-unsloth/Qwen3-30B-A3B-Instruct-2507-GGUF:Q4_K_M}
      - --host
      - 0.0.0.0
      - --ctx-size
      - "16384"
      - --no-slots
    # A new volume takes the mode of the image's folder, and anyone may write in this one.
    volumes: ["llama:/var/tmp"]
    environment:
      HOME: /var/tmp
      HF_ENDPOINT:

  vllm:
    <<: *chat-server
    profiles: [chat-gpu]
    image: vllm/vllm-openai:v0.35.0
    user: "2000:0"
    command: ["${CHAT_MODEL:-Qwen/Qwen3-30B-A3B-Instruct-2507-FP8}", --port=8080, --max-model-len=16384]
    # It compiles kernels there, and loads them.
    tmpfs: ["/tmp:exec"]
    shm_size: 2gb
    volumes: ["vllm:/home/vllm"]
    environment:
      VLLM_NO_USAGE_STATS: "1"
      HF_HUB_DISABLE_TELEMETRY: "1"
      HF_ENDPOINT:
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  prometheus:
    <<: *confined
    profiles: [monitoring]
    image: prom/prometheus:v3.13.1
    user: "65534:65534"
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro,z
      - ./charts/lianzi/files/alerts.yml:/etc/prometheus/alerts.yml:ro,z
      - prometheus:/prometheus

  grafana:
    <<: *confined
    profiles: [monitoring]
    image: grafana/grafana:12.4.3
    user: "472:0"
    volumes:
      - ./deploy/grafana/datasource.yml:/etc/grafana/provisioning/datasources/lianzi.yml:ro,z
      - ./deploy/grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/lianzi.yml:ro,z
      - ./charts/lianzi/files/dashboard.json:/etc/grafana/dashboards/lianzi.json:ro,z
      - grafana:/var/lib/grafana
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run make .env to create the passwords}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/lianzi.json
      # Each of these would call Grafana's makers, or Gravatar.
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
      GF_SECURITY_DISABLE_GRAVATAR: "true"

networks:
  works: {internal: true}

volumes:
  works:
  models:
  corpus:
  llama:
  vllm:
  prometheus:
  grafana:
