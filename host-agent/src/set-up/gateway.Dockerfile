# The image of the gateway and of `sandbox check`. It needs only Node: the agent copies its own program in
# when it makes the container, so an upgrade needs no new image.
ARG BASE_IMAGE=node:24-bookworm-slim
FROM ${BASE_IMAGE}

RUN node -e "process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)"
USER 1000:1000
