apiVersion: 1
providers:
  - name: Lianzi
    type: file
    options: {path: /etc/grafana/dashboards}
