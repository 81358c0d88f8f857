# docker compose -f docker-compose.yml -f docker-compose.gpu.yml up --build --wait
services:
  triton:
    build: {dockerfile: deploy/Dockerfile.gpu}
    command: [python, -m, lianzi.triton, serve, --http-port=8000, --home=/opt/tritonserver]
    environment:
      LIANZI_DEVICE: cuda
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}
