# From the top of the repository: docker build -f config/deploy/Dockerfile -t vimp-host .

# The full image has a C compiler, for the compiled loops.
FROM python:3.12 AS build
WORKDIR /source
COPY pyproject.toml setup.py README.md ./
COPY config config
COPY plugins plugins
COPY vimp_host vimp_host
RUN python -m venv /opt/vimp-host && /opt/vimp-host/bin/pip install --no-cache-dir '.[postgres]'

FROM python:3.12-slim
COPY --from=build /opt/vimp-host /opt/vimp-host
RUN useradd --uid 10000 --create-home --home-dir /data vimp
USER 10000
WORKDIR /data
ENV PATH=/opt/vimp-host/bin:$PATH VIMP_HOST=0.0.0.0 VIMP_LOG_FORMAT=json
VOLUME /data
EXPOSE 3002
# With no shell in between, SIGTERM reaches the server. Give `docker stop` a timeout of 45 s.
ENTRYPOINT ["vimp-host", "serve"]
CMD ["tanks"]
