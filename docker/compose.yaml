# Start it with `make docker-up`, which first writes the password that this file reads.
name: ideagraph

x-platform: &platform
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args:
      TORCH: cpu
  user: "${HOST_USER:?run make docker-up first}"
  depends_on:
    neo4j:
      condition: service_healthy
  environment:
    NEO4J_URI: bolt://neo4j:7687
    NEO4J_HTTP_URL: ${NEO4J_HTTP_URL:?run make docker-up first}
    NEO4J_USERNAME: neo4j
    NEO4J_PASSWORD: ${NEO4J_PASSWORD:?run make docker-up first}
  volumes:
    - ${HOST_WORKSPACE:?run make docker-up first}:/workspace
    - ..:/data

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    ports:
      - "127.0.0.1:${HTTP_PORT:-7474}:7474"
      - "127.0.0.1:${BOLT_PORT:-7687}:7687"
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?run make docker-up first}
      # In a setting's name a dot becomes one underscore, and an underscore two.
      NEO4J_server_bolt_advertised__address: localhost:${BOLT_PORT:-7687}
      NEO4J_server_memory_heap_max__size: ${HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${PAGE_CACHE:-1g}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_internal_dbms_tx__log_fail__on__corrupted__log__files: "false"
      NEO4J_dbms_security_http__access__control__allow__origin: http://localhost:${HTTP_PORT:-7474}
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; script-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline';
        font-src 'self'; base-uri 'none'; object-src 'none'; frame-ancestors 'none';
        connect-src 'self' ws://localhost:${BOLT_PORT:-7687} ws://127.0.0.1:${BOLT_PORT:-7687}
        http://localhost:${GUIDE_PORT:-7475}
      NEO4J_browser_remote__content__hostname__whitelist: localhost,127.0.0.1
      NEO4J_browser_post__connect__cmd: >-
        config autoComplete: false; style ${BROWSER_STYLE:?run make docker-up first};
        play http://localhost:${GUIDE_PORT:-7475}/ideagraph.html
    depends_on:
      - guide
    volumes:
      - neo4j:/data
    healthcheck:
      test: ["CMD-SHELL", 'NEO4J_USERNAME=neo4j NEO4J_PASSWORD="$${NEO4J_AUTH#*/}" cypher-shell "RETURN 1"']
      interval: 10s
      timeout: 20s
      retries: 12

  # The image's Browser is one jar, which can serve no guide of ours. This serves that page, and nothing else.
  guide:
    image: python:3.11-slim-bookworm
    restart: unless-stopped
    init: true
    user: "${HOST_USER:?run make docker-up first}"
    working_dir: /cypher
    command: [python, -B, -m, ideagraph_cypher.guide_server, 0.0.0.0, "7475", "http://localhost:${HTTP_PORT:-7474}"]
    ports:
      - "127.0.0.1:${GUIDE_PORT:-7475}:7475"
    volumes:
      - ../cypher:/cypher:ro

  platform:
    <<: *platform
    profiles: [cpu]

  platform-gpu:
    <<: *platform
    profiles: [gpu]
    build:
      context: ..
      dockerfile: docker/Dockerfile
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

volumes:
  neo4j:
