# An image for a coding agent, with byline wired into git. Build it from a folder that holds the
# byline executable and entrypoint.sh, on any base that has glibc and git.
ARG BASE
FROM ${BASE}

COPY byline /opt/byline/bin/byline
COPY entrypoint.sh /usr/local/bin/byline-entrypoint

# Root owns byline and the system config of git and of each agent. The agent's user owns only its
# session, its artifacts and its work.
RUN /opt/byline/bin/byline install \
 && /opt/byline/bin/byline agents install --all --scope system \
 && useradd --create-home agent \
 && install -d -o agent -g agent /var/run/byline /var/lib/byline /work

# On git older than 2.54, only this pin outlasts a repository that sets its own core.hooksPath.
ENV GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/opt/byline/hooks
ENV PATH=/opt/byline/bin:$PATH BYLINE_ARTIFACTS=/var/lib/byline

USER agent
WORKDIR /work
VOLUME /var/lib/byline
HEALTHCHECK --interval=5m --timeout=1m CMD ["byline", "doctor"]
ENTRYPOINT ["/usr/local/bin/byline-entrypoint"]
CMD ["bash"]
