# No shell at all: each hook is the executable itself.
ARG BASE
FROM ${BASE}
COPY byline /opt/byline/bin/byline
RUN ["rm", "/bin/sh", "/bin/dash", "/bin/bash", "/bin/busybox"]
RUN ["/opt/byline/bin/byline", "install", "--launcher", "none"]
ENV PATH=/opt/byline/bin:$PATH
