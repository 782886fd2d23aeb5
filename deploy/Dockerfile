FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY bot bot
COPY cogs cogs
COPY maps maps
COPY migrations migrations
RUN python -m venv /opt/lamplighter && /opt/lamplighter/bin/pip install --no-cache-dir '.[postgres]'

FROM python:3.11-slim
COPY --from=build /opt/lamplighter /opt/lamplighter
COPY deploy/paced-start /usr/local/bin/paced-start
RUN useradd --system --uid 10001 lamplighter && install -d -o lamplighter -m 700 /var/lib/lamplighter
ENV PATH=/opt/lamplighter/bin:$PATH
USER 10001
WORKDIR /var/lib/lamplighter
VOLUME /var/lib/lamplighter
CMD ["paced-start", "lamplighter", "serve"]
