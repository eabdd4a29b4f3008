# From the repository's root:
#   docker build -f deploy/Dockerfile -t sightline .
#   docker run --rm --gpus all sightline doctor
FROM golang:1.26-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends libegl-dev libgl-dev
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN go build -trimpath -o /sightline ./cmd/sightline

FROM debian:bookworm-slim
# libegl1 is glvnd's loader. NVIDIA's driver, which the runtime mounts, needs the two X libraries.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates libegl1 libx11-6 libxext6 \
    && rm -rf /var/lib/apt/lists/*
# Older runtimes mount the driver but not the file that tells the loader about it.
RUN mkdir -p /usr/share/glvnd/egl_vendor.d \
    && echo '{"file_format_version": "1.0.0", "ICD": {"library_path": "libEGL_nvidia.so.0"}}' \
    >/usr/share/glvnd/egl_vendor.d/10_nvidia.json
# This list replaces the default one. Without "graphics" the runtime mounts no EGL driver.
ENV NVIDIA_DRIVER_CAPABILITIES=graphics,compute,utility
COPY --from=build /sightline /usr/local/bin/sightline
WORKDIR /data
ENTRYPOINT ["sightline"]
