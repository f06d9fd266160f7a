# byline from its package alone. The image is built, and run, with no network.
ARG BASE
FROM ${BASE}
COPY package /tmp/package
RUN cd /tmp/package && sha256sum --check ./*.sha256 && tar -xzf ./*.tar.gz \
 && ./byline-*/byline install && rm -r /tmp/package
ENV PATH=/opt/byline/bin:$PATH BYLINE_ARTIFACTS=/artifacts HOME=/nonexistent
USER nobody
