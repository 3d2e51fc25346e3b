# Untested: this has not been run. See docs/deploy.md. Settings come from a .env file beside this one.
services:
  rotmap:
    build: .
    restart: unless-stopped
    env_file: .env
    environment:
      DATABASE_URL: postgres://rotmap:${POSTGRES_PASSWORD:?set it in .env}@postgres/rotmap
      ROTMAP_TEAM: "1"
      ROTMAP_URL: ${ROTMAP_URL:?set it in .env}
      ROTMAP_SECRET: ${ROTMAP_SECRET:?set it in .env}
      ROTMAP_TRUST_PROXY: "1"
    # Only the reverse proxy on this machine can reach it.
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["files:/data"]
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: rotmap
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    shm_size: 256mb
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "rotmap"]
      interval: 5s
      retries: 12

volumes:
  files:
  postgres:
