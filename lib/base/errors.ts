/** A failure that the user can act on. It is shown as one line and a hint, never as a stack. */
export class UserError extends Error {
  /** `message` is lower case with the problem first; `hint` is the next step. */
  constructor(message: string, readonly hint?: string) {
    super(message);
  }
}

/** The text of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
