/** Handles `byline agent <agent> <event>` and gives the exit code. */
export function agentEvent(_agent: string, _args: string[]): Promise<number> {
  return Promise.resolve(0);
}
