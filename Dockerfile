# Untested: this image has not been built. See docs/deploy.md.
FROM node:20-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund && rm -rf .next/cache

FROM node:20-bookworm-slim
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json /app/next.config.ts ./
COPY --from=build /app/dist/cli.js dist/
COPY --from=build /app/db/embedded/worker.js /app/db/embedded/create-cluster.js db/embedded/
COPY --from=build /app/db/migrations db/migrations
COPY --from=build /app/public public
COPY --from=build --chown=node /app/.next .next
RUN chmod +x dist/cli.js && ln -s /app/dist/cli.js /usr/local/bin/rotmap && install -d -o node /data
USER node
ENV ROTMAP_DATA_DIR=/data/rotmap
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/api/v1/health').then((reply) => process.exit(reply.ok ? 0 : 1))"]
CMD ["rotmap", "serve", "--host", "0.0.0.0", "--no-demo"]
