# docs/self-hosting.md explains this file. Settings go into .env; see .env.example.
name: linspector

x-linspector: &linspector
  build: .
  restart: unless-stopped
  init: true
  stop_grace_period: 20s
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://linspector:{password}@database:5432/linspector
    CELERY_BROKER_URL: amqp://linspector:{password}@broker:5672//
    LINSPECTOR_PASSWORD_FILE: /secrets/password
    LINSPECTOR_HOME: /data
    DJANGO_SETTINGS_MODULE: linspector_web.settings
  volumes:
    - data:/data
    - secrets:/secrets:ro

x-after-web: &after-web
  depends_on:
    web: { condition: service_healthy }
  healthcheck:
    # A worker counts as alive when it has answered the scheduler, through the broker.
    test: [CMD, django-admin, shell, -v0, -c, "assert Worker.alive()"]
    interval: 30s
    start_period: 60s

services:
  web:
    <<: *linspector
    command: [linspector, serve, --only, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${LINSPECTOR_BIND:-127.0.0.1:8000}:8000
    depends_on:
      database: { condition: service_healthy }
      broker: { condition: service_healthy }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/static/icon.svg')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: [*linspector, *after-web]
    command: [linspector, serve, --only, worker]

  # With `--profile gpu`. LINSPECTOR_QUEUES=steps,vectors in .env leaves all models to it.
  gpu-worker:
    <<: [*linspector, *after-web]
    profiles: [gpu]
    build:
      context: .
      args: { TORCH_INDEX: "" }
    command: [linspector, serve, --only, worker, -Q, models]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }

  scheduler:
    <<: [*linspector, *after-web]
    command: [linspector, serve, --only, scheduler]

  # Makes the password of the database and the broker, once. Only these services mount it.
  secrets:
    build: .
    command:
      - sh
      - -c
      - test -s /secrets/password || python -c "import secrets; print(secrets.token_hex(32))" > /secrets/password
    volumes:
      - secrets:/secrets

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: linspector
      POSTGRES_PASSWORD_FILE: /secrets/password
    command: [postgres, -c, max_connections=300]
    volumes:
      - database:/var/lib/postgresql/data
      - secrets:/secrets:ro
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, linspector]
      interval: 5s
      start_period: 60s

  broker:
    image: rabbitmq:4.2
    restart: unless-stopped
    hostname: broker
    environment:
      RABBITMQ_DEFAULT_USER: linspector
    command:
      - sh
      - -c
      - RABBITMQ_DEFAULT_PASS=$$(cat /secrets/password) exec docker-entrypoint.sh rabbitmq-server
    volumes:
      - broker:/var/lib/rabbitmq
      - secrets:/secrets:ro
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      # Not rabbitmq-diagnostics: run as root during start-up, it leaves an unreadable cookie.
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/5672"]
      interval: 5s
      start_period: 60s

volumes:
  data:
  database:
  broker:
  secrets:
