#!/bin/sh
# shellcheck disable=SC3013,SC2195 # every sh has -ef; install fills in each @WORD@
# Written by `byline install`: runs the repository's own hook, then byline if it has work.
# The common path uses shell built-ins alone.
#
# It shares a shell with other people's scripts and passes its environment on to them, so it sets
# no shell option, works under any, and prefixes its names. Its role is one of:
#   chain   git runs it through core.hooksPath, which hides the repository's hook
#   beside  git or a hook manager runs it as well as the repository's hook
#   block   the repository's hook sources it
byline_name=@NAME@ byline_role=@ROLE@ byline_prefix=@PREFIX@ byline_previous=@PREVIOUS@

byline_git=${GIT_DIR:-.git}
[ -d "$byline_git" ] || byline_git=$(git rev-parse --git-dir 2>/dev/null) || exit 0
byline_common=${GIT_COMMON_DIR:-$byline_git}
if [ -z "${GIT_COMMON_DIR-}" ] && [ -f "$byline_git/commondir" ]; then
  IFS= read -r byline_common <"$byline_git/commondir" || :
  case $byline_common:$byline_git in
    ../..:*/worktrees/*) byline_common=${byline_git%/worktrees/*} ;;
    /*) ;;
    *) byline_common=$byline_git/$byline_common ;;
  esac
fi

# Most calls end here, before the shell has read the rest.
byline_idle=
case $byline_name in
  reference-transaction | post-index-change | pre-commit | *update | *-receive) byline_idle=1 ;;
esac
case $byline_idle:$byline_previous${GIT_CONFIG_COUNT-}${GIT_CONFIG_PARAMETERS-} in
  1:) [ -e "$byline_common/hooks/$byline_name" ] || exit 0 ;;
esac

# Whether byline has work. The executable decides again; this only spares it a start.
byline_session=${BYLINE_SESSION-}@AGENT_SESSIONS@
[ ! -s "${BYLINE_SESSION_FILE:-@SESSION_FILE@}" ] || byline_session=1
byline_rebase=$byline_git/rebase-merge byline_work=
case $byline_name in
  applypatch-msg) [ -e "$byline_git/rebase-apply/rebasing" ] || byline_work=$byline_session ;;
  prepare-commit-msg)
    # A clean pick is made without `git commit`, which would have set the author's date.
    if [ -n "${GIT_AUTHOR_DATE-}" ] || [ ! -e "$byline_rebase/author-script" ] ||
      [ -e "$byline_rebase/amend" ] || [ -s "$byline_rebase/current-fixups" ]; then
      byline_work=$byline_session
    fi
    ;;
  # An editor can have moved the tag.
  commit-msg) [ "${GIT_EDITOR-}" = : ] || byline_work=$byline_session ;;
  post-commit)
    [ ! -e "$byline_common/byline/writes" ] || [ -d "$byline_rebase" ] || byline_work=1
    [ ! -e "$byline_git/BYLINE_UNCHECKED" ] || byline_work=1
    ;;
  post-rewrite)
    [ ! -e "$byline_common/byline/linked" ] || byline_session=1
    # The rebase reports its fixups again when it ends.
    [ "${1-}" = amend ] && [ -s "$byline_rebase/current-fixups" ] || byline_work=$byline_session
    ;;
  pre-push) byline_work=1 ;;
esac

# Most of the other calls end here.
case $byline_role:$byline_name:$byline_work$byline_previous${GIT_CONFIG_COUNT-}${GIT_CONFIG_PARAMETERS-} in
  chain:*-msg: | chain:post-*:)
    [ -e "$byline_common/hooks/$byline_name" ] || [ -d "$byline_common/lfs" ] || exit 0
    ;;
esac

# The hook that git would have run without byline.
byline_hook=
case $byline_role in
  block) byline_hook=$0 ;;
  chain)
    byline_folder=${byline_previous:-$byline_common/hooks}
    if [ -n "${GIT_CONFIG_COUNT-}${GIT_CONFIG_PARAMETERS-}" ]; then
      # The environment may pin byline's folder over any other. A plain value is read here, since a
      # git process for each hook would double the time of a rebase; anything else is left to git.
      byline_ask='' byline_count=${GIT_CONFIG_COUNT:-0}
      case ${GIT_CONFIG_PARAMETERS-} in *[Hh][Oo][Oo][Kk][Ss][Pp]* | *[Ii]nclude*) byline_ask=1 ;; esac
      while [ "$byline_count" -gt 0 ]; do
        byline_count=$((byline_count - 1))
        eval "byline_line=\${GIT_CONFIG_KEY_$byline_count-}=\${GIT_CONFIG_VALUE_$byline_count-}"
        # shellcheck disable=SC2154 # set by eval
        case $byline_line in
          *="$byline_prefix/hooks") ;;
          *[Hh][Oo][Oo][Kk][Ss][Pp]* | [Ii]nclude*) byline_ask=1 ;;
        esac
      done
      for byline_file in "${GIT_CONFIG_GLOBAL-${XDG_CONFIG_HOME:-${HOME-}/.config}/git/config}" \
        "${GIT_CONFIG_GLOBAL-${HOME-}/.gitconfig}" "$byline_common/config" "$byline_git/config.worktree"; do
        [ -r "$byline_file" ] || continue
        byline_section=
        while [ -z "$byline_ask" ] && { IFS=' 	' read -r byline_line || [ -n "$byline_line" ]; }; do
          case $byline_line in \[*) byline_section=${byline_line%%]*} ;; esac
          case "$byline_section $byline_line" in
            "[core hooksPath = $byline_prefix/hooks" | '[byline '*) ;;
            '[core hooksPath = '*[!A-Za-z0-9_./-]* | \[[Ii][Nn][Cc]* | *\\) byline_ask=1 ;;
            '[core hooksPath = '?*) byline_folder=${byline_line#*= } ;;
            *[Hh][Oo][Oo][Kk][Ss][Pp]*) byline_ask=1 ;;
          esac
          # Past this many lines, git reads faster than the shell.
          [ $((byline_count += 1)) -lt 100 ] || byline_ask=1
        done <"$byline_file"
      done
      if [ -n "$byline_ask" ]; then
        byline_folder=$(git config --type=path --get-all core.hooksPath | {
          byline_folder=${byline_previous:-$byline_common/hooks}
          while IFS= read -r byline_line; do
            [ "$byline_line" = "$byline_prefix/hooks" ] || byline_folder=${byline_line:-/dev/null}
          done
          printf '%s' "$byline_folder"
        })
      fi
    fi
    byline_hook=$byline_folder/$byline_name
    [ "$byline_folder" != ./hooks ] || byline_hook=hooks/$byline_name
    if [ ! -e "$byline_hook" ] || [ "$byline_hook" -ef "$0" ]; then
      byline_hook=
    elif [ ! -x "$byline_hook" ]; then
      [ "$(git config --type=bool advice.ignoredHook)" = false ] ||
        printf '%s\n' "hint: The '$byline_hook' hook was ignored because it's not set as executable." >&2
      byline_hook=
    fi
    ;;
esac

[ "$byline_idle:$byline_hook" != 1: ] || exit 0

# The repository's hook may be, or call, this launcher. That is told from a new git command inside
# the hook by PATH, to which each git adds its own folder once more.
byline_call=$byline_name:$PWD: byline_line=:${PATH-}:
while case $byline_line in *":${GIT_EXEC_PATH:-?}:"*) ;; *) false ;; esac; do
  byline_call=$byline_call+ byline_line=:${byline_line#*":$GIT_EXEC_PATH:"}
done
if [ "${BYLINE_CHAINED-}" = "$byline_call" ]; then
  [ "$byline_role" != block ] || return 0
  exit 0
fi

# After a change to its config, lefthook would reinstall itself into byline's folder.
if [ "$byline_role" = chain ] && [ -f "$byline_common/info/lefthook.checksum" ]; then
  export LEFTHOOK_NO_AUTO_INSTALL=1
fi

# Git LFS cannot install its hooks where byline's or a hook manager's are, and without them a push
# loses the objects.
byline_lfs=
case $byline_role:$byline_name:${byline_hook:+own} in
  chain:pre-push:* | block:pre-push:* | chain:post-checkout: | chain:post-commit: | chain:post-merge:)
    if { [ "$byline_name" = pre-push ] || [ -d "$byline_common/lfs" ]; } &&
      [ "${byline_folder-}" != /dev/null ] && command -v git-lfs >/dev/null; then
      if [ -d "$byline_common/lfs/objects" ] ||
        { [ "$byline_name" = pre-push ] && git config lfs.storage >/dev/null; }; then
        { [ -n "$byline_hook" ] && grep -q 'git.lfs' "$byline_hook"; } || byline_lfs=1
      fi
    fi
    ;;
esac

# The repository's hook may move the tag too.
[ "$byline_role:$byline_name:${byline_hook:+own}" != chain:commit-msg:own ] || byline_work=$byline_session
[ "${BYLINE_HOOKS-}" != 0 ] || byline_work=
# The hook in byline's folder does the work when that folder is in effect, unless root's lefthook
# has renamed it.
if [ "$byline_role:${byline_work:+1}" = beside:1 ] && [ ! -e "$byline_prefix/hooks/$byline_name.old" ] &&
  [ "$(git rev-parse --git-path hooks)/$byline_name" -ef "$byline_prefix/hooks/$byline_name" ]; then
  byline_work=
fi

if [ -z "$byline_work$byline_lfs" ]; then
  [ "$byline_role" != block ] || return 0
  if [ -n "$byline_hook" ]; then
    export BYLINE_CHAINED="$byline_call"
    exec "$byline_hook" "$@"
  fi
  # The mere presence of this hook switches off what git does by itself, so byline does that.
  [ "$byline_name" = push-to-checkout ] || exit 0
fi

# Git's input is kept in memory, which a full or read-only disk cannot cut short. The full stop
# protects its last newlines.
byline_input=
case ${byline_hook:+own}$byline_lfs:$byline_name in
  ?*:pre-push | ?*:post-rewrite) byline_input=$(command -p cat && echo .) ;;
esac

byline_feed() {
  printf '%s' "${byline_input%.}" 2>/dev/null || :
}

# Runs a command as git would have, and ends the launcher if it fails. A signal can be passed on
# only to a background job, which the shell makes deaf to Ctrl-C unless GNU env undoes that.
byline_chain() {
  if [ "${1#*=}" = "$1" ] && env --default-signal true 2>/dev/null; then
    trap 'kill $! 2>/dev/null || :; exit 143' HUP INT TERM
    byline_feed | BYLINE_CHAINED=$byline_call env --default-signal=INT,QUIT "$@" &
    wait $! || exit
    trap - HUP INT TERM
  else
    byline_feed | BYLINE_CHAINED=$byline_call "$@" || exit
  fi
}
[ -z "$byline_hook" ] || byline_chain "$byline_hook" "$@"
[ -z "$byline_lfs" ] || byline_chain git lfs "$byline_name" "$@"
[ -n "$byline_work" ] || [ "$byline_name" = push-to-checkout ] || exit 0

# These variables, which agents leak, can kill the runtime. byline puts them back once it runs.
[ -z "${NODE_OPTIONS-}" ] || export BYLINE_KEPT_NODE_OPTIONS="$NODE_OPTIONS"
[ -z "${NODE_CHANNEL_FD-}" ] || export BYLINE_KEPT_NODE_CHANNEL_FD="$NODE_CHANNEL_FD"
[ -z "${DENO_V8_FLAGS-}" ] || export BYLINE_KEPT_DENO_V8_FLAGS="$DENO_V8_FLAGS"
unset NODE_OPTIONS NODE_CHANNEL_FD DENO_V8_FLAGS

# A message hook needs git's command line, which Deno 2 may not open for itself.
case $byline_name in *-msg)
  if [ -r "/proc/$PPID/cmdline" ]; then exec <"/proc/$PPID/cmdline"; else exec </dev/null; fi
  ;;
esac

# byline speaks on stdout here, so that the noise of a dying runtime can be dropped.
set -- "$byline_prefix/bin/byline" launched "$PPID" "$byline_name" "$@"
byline_status=0
{
  if [ -n "$byline_input" ]; then byline_feed | "$@"; else "$@"; fi ||
    byline_status=$?
} >&2 2>/dev/null
case $byline_status in
  0) exit 0 ;;
  @STOP_CODE@) exit 1 ;;
esac

byline_line="cannot run '$1' (exit code $byline_status): $byline_name went on without byline"
printf 'byline: %s\n' "$byline_line" >&2
byline_folder=${BYLINE_ARTIFACTS:-${XDG_STATE_HOME:-${HOME-}/.local/state}/byline}
case $byline_folder in /*)
  (umask 077 && mkdir -p "$byline_folder" && printf '%s\t%s\t%s\t%s\n' "$(date -u +%Y-%m-%dT%H:%M:%SZ)" \
    "$byline_name" "$PWD" "$byline_line" >>"$byline_folder/hooks.log") 2>/dev/null || :
  ;;
esac
[ "$byline_name" != push-to-checkout ] || exit 1
exit 0
