# What shell scripts meet on a Mac: bash as /bin/sh, tools without GNU's options, a home with a
# space in it, and no root. The context's shell/ holds bash and its libraries, or nothing.
ARG BASE
FROM ${BASE}
RUN mkdir /Users && useradd --create-home --home-dir "/Users/Some One" someone
COPY shell /opt/shell
RUN { test -e /opt/shell/bash || cp /bin/bash /opt/shell; } \
 && find /opt/shell -name '*.so*' -exec cp {} /lib \; \
 && for tool in $(busybox --list); do \
      test "$tool" = busybox || test ! -e "/usr/bin/$tool" || busybox ln -sf busybox "/usr/bin/$tool"; \
    done \
 && ln -sf /opt/shell/bash /bin/bash && ln -sf /opt/shell/bash /bin/sh

COPY byline /tmp/byline
USER someone
WORKDIR "/Users/Some One"
RUN /tmp/byline install --scope global --prefix "$HOME/Library/Application Support/byline"
ENV PATH="/Users/Some One/Library/Application Support/byline/bin:$PATH"
