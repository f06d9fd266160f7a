# Another git in place of the distribution's. The context's git/ was installed for /opt/git.
ARG BASE
FROM ${BASE}
ARG INSTALL_FLAGS
COPY git /opt/git
RUN rm /usr/bin/git && ln -s /opt/git/bin/git /usr/bin/git
COPY byline /opt/byline/bin/byline
RUN /opt/byline/bin/byline install ${INSTALL_FLAGS}
ENV PATH=/opt/byline/bin:$PATH
