FROM python:3.11-slim-bookworm

# TORCH=cpu leaves out CUDA. Without it the image takes PyPI's torch, which runs on a GPU.
ARG TORCH=""
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*
RUN pip install --no-cache-dir uv==0.14.0

WORKDIR /source
COPY pyproject.toml requirements.txt README.md ./
COPY platform platform
COPY loaders loaders
COPY models models
COPY cypher cypher
RUN uv pip install --system --no-cache --compile-bytecode ${TORCH:+--torch-backend $TORCH} \
    --constraints requirements.txt .

# The container runs as the host's user, who has no home in it. Downloads go to the workspace.
ENV IDEAGRAPH_HOME=/workspace HOME=/workspace/cache/home USER=ideagraph
WORKDIR /data
ENTRYPOINT ["platform"]
CMD ["--help"]
