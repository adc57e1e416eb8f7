/** The kind of a failure, as in the C library. Later releases may add more. */
export type Status = 'ARGUMENT' | 'NOT_FOUND' | 'DATA' | 'UNSUPPORTED' | 'LIMIT' | 'MEMORY' | 'FILE' | 'GRAPHICS';

/** One thing that is wrong with an input. */
export interface Problem {
  severity: 'WARNING' | 'ERROR';
  message: string;
  file: string | null;
  /** From 1, or 0 when unknown. */
  line: number;
  /** From 1, or 0 when unknown. */
  column: number;
}

/** The options of a call that can have warnings. The package itself never prints. */
export interface WarningOptions {
  /** Hears each warning, once the call has succeeded. */
  onWarning?: (problem: Problem) => void;
}

/** What every call throws when it fails. A call that fails changes nothing. */
export class SinewError extends Error {
  /** @internal */
  static override readonly name = 'SinewError';
  override readonly name = 'SinewError';
  readonly status: Status;
  /** Every problem that a load found, warnings included. The message is that of the first error. */
  problems: readonly Problem[] = [];

  constructor(status: Status, message: string) {
    super(message);
    this.status = status;
  }
}
