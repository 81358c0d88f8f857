# Publishes the monitoring profile's Grafana, on loopback.
services:
  grafana:
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
