# From the project's folder: docker compose -f deploy/compose.yaml up -d
name: lamplighter
services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: ../.env
    environment:
      METRICS_PORT: "9464"
    volumes:
      - data:/var/lib/lamplighter
    restart: unless-stopped  # the image's paced-start keeps restarts two minutes apart
    init: true
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:9464/healthz')"]
      interval: 60s
      start_period: 150s
volumes:
  data:
