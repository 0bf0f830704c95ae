export type ProblemCode = 'usage' | 'invalid' | 'not_found' | 'conflict' | 'too_large' | 'unavailable';

/** A failure that the user can put right. It is shown as a message, never with a stack trace. */
export class Problem extends Error {
  readonly code: ProblemCode;

  constructor(code: ProblemCode, cause: string, remedy?: string) {
    super(remedy ? `${cause}. ${remedy}.` : cause);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's name for an error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
