# Two workers on PostgreSQL. Keys come from .env, which also needs POSTGRES_PASSWORD (letters and digits).
services:
  footnote:
    build: .
    env_file: .env
    environment:
      FOOTNOTE_DATABASE_URL: postgresql://footnote:${POSTGRES_PASSWORD:?add it to .env}@database/footnote
      # Each worker gets half of each default. A value in .env takes its place, and also holds for each worker.
      FOOTNOTE_MODEL_CONCURRENCY: ${FOOTNOTE_MODEL_CONCURRENCY:-32}
      FOOTNOTE_MODEL_RATE: ${FOOTNOTE_MODEL_RATE:-1500}
      FOOTNOTE_SEARCH_RATE: ${FOOTNOTE_SEARCH_RATE:-50}
      FOOTNOTE_SHARE_OF_SLACK_RATE: ${FOOTNOTE_SHARE_OF_SLACK_RATE:-0.5}
    deploy:
      replicas: 2
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: footnote
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?add it to .env}
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username footnote
      interval: 5s
    volumes:
      - database:/var/lib/postgresql/data
    restart: unless-stopped

volumes:
  database:
