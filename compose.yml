# Two workers on PostgreSQL. Keys come from .env, which also needs POSTGRES_PASSWORD (letters and digits).
services:
  footnote:
    build: .
    env_file: .env
    environment:
      FOOTNOTE_DATABASE_URL: postgresql://footnote:${POSTGRES_PASSWORD:?add it to .env}@database/footnote
      FOOTNOTE_SHARE_OF_SLACK_RATE: "0.5"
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
