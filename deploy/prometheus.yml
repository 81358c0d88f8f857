global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [/etc/prometheus/alerts.yml]

scrape_configs:
  - job_name: lianzi
    # By DNS, so that every replica of a scaled service is found.
    dns_sd_configs:
      - names: [gateway, rhyme, generation, polishing, translation, triton]
        type: A
        port: 9464
    relabel_configs:
      - {source_labels: [__meta_dns_name], target_label: component}
