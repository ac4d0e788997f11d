# DRENCH_TOKEN=... docker compose -f deploy/compose.yaml up -d
name: drench

services:
  drench:
    image: drench
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      DRENCH_TOKEN: ${DRENCH_TOKEN:?set DRENCH_TOKEN, for example to the output of openssl rand -hex 24}
    ports:
      - 127.0.0.1:8080:8080
    volumes:
      - data:/data
    restart: unless-stopped
    stop_grace_period: 1m
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
