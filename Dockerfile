FROM node:22-bookworm-slim AS node

FROM python:3.11-slim-bookworm AS build
COPY --from=node /usr/local /opt/node
ENV PATH="/opt/venv/bin:$PATH:/opt/node/bin"
RUN python -m venv /opt/venv
WORKDIR /src
COPY requirements.txt .
# The CPU build is a fraction of the size. With an empty index it is PyPI's, which brings CUDA.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-cache-dir ${TORCH_INDEX:+--index-url $TORCH_INDEX} "$(grep '^torch==' requirements.txt)"
COPY . .
RUN pip install --no-cache-dir --constraint requirements.txt ".[models,onnx]"

FROM python:3.11-slim-bookworm
# Volumes take their owner from these folders.
RUN useradd --uid 1000 --create-home linspector \
    && install --directory --owner linspector /data /secrets
COPY --from=build /opt/venv /opt/venv
ENV PATH="/opt/venv/bin:$PATH" \
    LINSPECTOR_HOME=/data \
    HF_HOME=/data/huggingface \
    DJANGO_SETTINGS_MODULE=linspector_web.settings
USER linspector
WORKDIR /data
EXPOSE 8000
CMD ["linspector", "serve", "--host", "0.0.0.0"]
